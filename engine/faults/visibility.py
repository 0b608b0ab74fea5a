"""Whether a record can show a fault at all. What it cannot show is never called clear."""

from collections.abc import Mapping

import numpy as np

from engine.faults.channels import COOLING, EXHAUST_FAN, FAN, HEATING, LABELS, LIGHTS, LOGGERS, ZONE
from engine.faults.checks import CHECKS
from engine.faults.features import FAN_PER_COOLING, SHORTEST_DAYS, Case, Evidence
from engine.faults.levels import CONDENSER, EXHAUST, FILTER, LIGHTING, THERMOSTAT, UNDERCHARGE
from engine.inputs.words import listed

FEWEST_HEALTHY_DAYS = 14
_LEAST_COOLING_HOURS, _LEAST_COOLING_SHARE = 0.04, 0.03
_MILDEST = {  # what the lowest of the paper's medium levels does to each fault's first sign
    THERMOSTAT: 2.0,
    UNDERCHARGE: 0.08,
    FILTER: 0.6,
    CONDENSER: 0.3,
    EXHAUST: 0.13,
    LIGHTING: 0.5,
}


def missing(evidence: Evidence, fault: str) -> list[str]:
    """The channels that the fault needs and that the record lacks, in either period."""
    reference = evidence.reference
    return [
        channel
        for channel in CHECKS[fault].needs
        if channel not in reference.days
        or (reference.days.known(channel) & reference.checked).sum() < SHORTEST_DAYS
        or (reference.days.known(channel) & reference.healthy).sum() < FEWEST_HEALTHY_DAYS
    ]


def too_short(evidence: Evidence) -> str:
    reference = evidence.reference
    if reference.healthy.sum() < FEWEST_HEALTHY_DAYS or reference.checked.sum() < SHORTEST_DAYS:
        return f"It takes {FEWEST_HEALTHY_DAYS} healthy days, and {SHORTEST_DAYS} to check."
    return ""


def hidden(evidence: Evidence, fault: str, case: Case) -> str:
    """Why the fault can be neither named nor cleared. Empty if it can."""
    if lacking := missing(evidence, fault):
        return f"It takes {listed([LOGGERS[channel] for channel in lacking])}."
    reference = evidence.reference
    for channel in CHECKS[fault].needs:
        values = reference.days[channel]
        stuck = channel == ZONE and np.nanstd(values[reference.checked]) == 0 < np.nanstd(values)
        if channel != ZONE and not np.nanmax(values[reference.healthy]) > 0:
            return f"{LABELS[channel]} reads nothing in the healthy period."
        if channel != ZONE and not np.nanmax(values[reference.checked]) > 0:
            return f"{LABELS[channel]} reads nothing in the checked period."
        if stuck and np.nanmean(values[reference.checked]) == 0:
            return "The room temperature logger reads nothing."
    if fault in (CONDENSER, UNDERCHARGE) and (idle := out_of_season(case.features)):
        return idle
    if fault == UNDERCHARGE and case.lead != FAN_PER_COOLING:
        return (
            "The supply fan does not stop with the compressor, so the longer running that a low "
            "charge causes does not show. It takes refrigerant readings."
        )
    if fault == LIGHTING and not case.features.get("lights swing", 0) > 0.25:
        return "The lights did not go off in the healthy period."
    return ""


def out_of_season(features: Mapping[str, float]) -> str:
    for prefix, period in (("healthy ", "healthy"), ("", "checked")):
        hours = features[f"{prefix}{COOLING} hours"]
        share = features.get(f"{prefix}{COOLING} share", 1)
        if hours < _LEAST_COOLING_HOURS or share < _LEAST_COOLING_SHARE:
            return f"There was too little cooling in the {period} period."
    return ""


def faint(evidence: Evidence, fault: str, case: Case) -> str:
    """Why the fault's absence proves nothing, though it could have been seen. Empty if it does."""
    features = case.features
    if fault == THERMOSTAT and case.lead != "room":
        return "The two periods share too few hours of cooling, or of heating, to compare the room."
    if fault == FILTER and features["fan unsteady"] > 0.3 and abs(features["beyond"]) > 5:
        steady = {FAN_PER_COOLING, f"fan per {HEATING}"}
        if case.lead not in steady:
            return "The fan follows the weather, which is unlike the healthy period's."
    if not 2 * features[f"{case.lead} scatter"] < _MILDEST[fault]:
        channel = {FILTER: FAN, EXHAUST: EXHAUST_FAN, LIGHTING: LIGHTS}.get(fault)
        what = f"{LABELS[channel]} scatters" if channel else "The readings scatter"
        return f"{what} too much in the healthy period to show it."
    return ""
