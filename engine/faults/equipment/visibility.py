"""Whether a record can show a fault at all. What it cannot show is never called clear."""

from collections.abc import Mapping

import numpy as np

from engine.faults.channels import COOLING, LABELS, LOGGERS
from engine.faults.checks import CHECKS
from engine.faults.equipment.features import FAN_PER_COOLING, SHORTEST_DAYS, Case, Evidence
from engine.faults.levels import CONDENSER, EXHAUST, FILTER, LIGHTING, THERMOSTAT, UNDERCHARGE
from engine.inputs.words import listed

FEWEST_HEALTHY_DAYS = 14
_LEAST_COOLING_HOURS, _LEAST_COOLING_SHARE = 0.04, 0.03
_FEWEST_DAYS, _NEAR_K, _STEADY_FAN = 5, 2.5, 0.15
_MEDIUM = {  # about what a medium case does to each fault's first sign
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
        for period, days in (("healthy", reference.healthy), ("checked", reference.checked)):
            if not np.nanmax(values[days]) > 0:
                return f"{LABELS[channel]} reads nothing in the {period} period."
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


def wrong_season(fault: str, case: Case) -> str:
    """Why the weather may mimic the fault, or hide it. Empty if the sign is free of the weather."""
    features = case.features
    if fault == THERMOSTAT and (case.lead != "room" or features["lead days"] < _FEWEST_DAYS):
        return "The two periods share too few hours of cooling, or of heating, to be sure."
    ratio = case.lead.startswith("fan per") and features["lead days"] >= _FEWEST_DAYS
    if fault == FILTER and not ratio and features["fan unsteady"] > _STEADY_FAN:
        unlike = abs(features["beyond"]) > _NEAR_K or case.lead.startswith("fan per")
        return "The fan follows the weather, which is unlike the healthy period's." * unlike
    if fault == CONDENSER and not ratio and features["beyond"] > _NEAR_K:
        mild = features[f"healthy {COOLING} hours"] < 0.6 * features[f"{COOLING} hours"]
        return "The healthy period had much less cooling to compare with." * mild
    return ""


def noisy(fault: str, case: Case) -> bool:
    times = 10 if fault == UNDERCHARGE else 4  # it is read from two meters, and either may drift
    return not times * case.features[f"{case.lead} scatter"] < _MEDIUM[fault]


def faint(fault: str, case: Case) -> str:
    """Why the fault's absence proves nothing, though it could have been seen. Empty if it does."""
    if fault == UNDERCHARGE and noisy(fault, case):
        return "There is no sign of it, but its sign is as small as these readings' drift."
    if 2 * case.features[f"{case.lead} scatter"] < _MEDIUM[fault]:
        return ""
    return "The readings scatter too much in the healthy period to show it."
