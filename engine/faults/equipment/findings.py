"""From the classifier's answer to findings of the six equipment faults."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.faults import excess
from engine.faults.channels import COOLING, EXHAUST_FAN, FAN, HEATING, LABELS, LIGHTS, LOGGERS, ZONE
from engine.faults.checks import CHECKS
from engine.faults.equipment.features import FAN_PER_COOLING, SHORTEST_DAYS, Case, Evidence
from engine.faults.finding import Excess, Finding, Trace
from engine.faults.levels import (
    CONDENSER,
    EXHAUST,
    FILTER,
    LIGHTING,
    SCALES,
    SEVERITIES,
    THERMOSTAT,
    UNDERCHARGE,
)
from engine.faults.model import FaultModel
from engine.inputs.words import listed

# Whether a record can show a fault at all. What it cannot show is never called clear.

_TWO_WEEKS = 14  # the fewest healthy days whose scatter can be judged
_LEAST_COOLING_HOURS, _LEAST_COOLING_SHARE = 0.04, 0.03  # an hour a day; a meter's accuracy
_FEWEST_DAYS = 5  # a working week
_NEAR_K = 2.5  # how far past the healthy weather the reference still holds
_STEADY_FAN = 0.15  # the coefficient of variation of a fan that ignores the load
_LEAST_SWING = 0.25  # of the lights' full power, for them to have gone off
_DELAY_ERROR = 0.02  # hours for each departure: about a minute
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
        or (reference.days.known(channel) & reference.healthy).sum() < _TWO_WEEKS
    ]


def too_short(evidence: Evidence) -> str:
    reference = evidence.reference
    if reference.healthy.sum() < _TWO_WEEKS or reference.checked.sum() < SHORTEST_DAYS:
        return f"It takes {_TWO_WEEKS} healthy days, and {SHORTEST_DAYS} to check."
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
    if fault == LIGHTING and not case.features.get("lights swing", 0) > _LEAST_SWING:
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
        if unlike:
            return "The fan follows the weather, which is unlike the healthy period's."
    if fault == CONDENSER and not ratio and features["beyond"] > _NEAR_K:
        mild = features[f"healthy {COOLING} hours"] < 0.6 * features[f"{COOLING} hours"]
        if mild:
            return "The healthy period had much less cooling to compare with."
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


# The six faults: from the models' probabilities to findings with their evidence.

LIKELY, LIKELY_WHEN_UNSURE, CLEAR = 0.5, 0.85, 0.08
POSSIBLE = dict.fromkeys(SCALES, 0.25) | {UNDERCHARGE: 0.15}  # twice its share of the training
AFFECTED_METERS = {
    THERMOSTAT: (COOLING, HEATING, FAN),
    UNDERCHARGE: (COOLING, FAN),
    FILTER: (FAN,),
    CONDENSER: (COOLING, FAN),
    EXHAUST: (EXHAUST_FAN,),
    LIGHTING: (LIGHTS,),
}
_CLEAR = {
    THERMOSTAT: "The room is kept at the same temperature as before.",
    UNDERCHARGE: "The compressor draws no less while it runs.",
    FILTER: "The supply fan shows no sign of more resistance.",
    CONDENSER: "The cooling shows no sign of a dirty outdoor coil.",
    EXHAUST: "The exhaust fan draws the same power as before.",
    LIGHTING: "The lights show no sign of a longer delay.",
}


def equipment_finding(
    evidence: Evidence, fault: str, case: Case, model: FaultModel, caveat: str
) -> Finding:
    """`caveat` says how the building is unlike the simulated ones. Nothing is then likely."""
    if why := hidden(evidence, fault, case):
        return Finding(fault, "not_checked", why)
    chance = float(model.probability(fault, [case.features])[0])
    caveat = caveat or wrong_season(fault, case)
    if chance < POSSIBLE[fault]:
        why = faint(fault, case) or caveat
        if not why and model.unlike_training(fault, case.features):
            why = "The readings are unlike any that the model was trained on."
        if why or chance >= CLEAR:
            return Finding(fault, "not_checked", why or "A mild case cannot be ruled out.")
        return Finding(fault, "clear", _CLEAR[fault] + _limit(fault, case), probability=chance)
    if not caveat and model.unlike_training(fault, case.features):
        caveat = "The change is unlike the simulated cases of this fault, so it may be another."
    grades = model.severity(fault, [case.features])[0]
    typical_day, daily = _traces(evidence, fault, case)
    return Finding(
        fault,
        "likely" if chance >= _likely_from(fault, case) and not caveat else "possible",
        f"{_seen(fault, case)} {caveat}".strip(),
        severity=SEVERITIES[grades.argmax()],
        probability=chance,
        severity_probability=float(grades.max()),
        span=excess.span_of(evidence.reference.days, case.window),
        excess=_excess(evidence, fault, case),
        typical_day=typical_day,
        daily=daily,
        ended=excess.has_ended(case.window, evidence.reference.checked),
    )


def _likely_from(fault: str, case: Case) -> float:
    """More is asked of a sign that drift, humid weather or a noisy meter could have made."""
    unsure = case.lead == COOLING or noisy(fault, case)
    return LIKELY_WHEN_UNSURE if unsure else LIKELY


def _limit(fault: str, case: Case) -> str:
    """The mildest fan wear is as small as a logger's drift."""
    smallest_pct = 100 * 2 * case.features[f"{case.lead} scatter"]  # two standard deviations
    if fault == EXHAUST and smallest_pct > 2:
        return f" A rise under {smallest_pct:.0f} % could go unseen."
    return ""


def _excess(evidence: Evidence, fault: str, case: Case) -> Excess:
    """A sign that is itself in kWh is free of the weather, so it is the better measure."""
    reference = evidence.reference
    if fault == LIGHTING:
        signal = evidence.signs.signals[case.lead]
        return excess.excess_of(signal, reference.healthy, case.window, _DELAY_ERROR)
    meters = AFFECTED_METERS[fault]
    if fault == THERMOSTAT and COOLING not in reference.days:
        meters = ()
    return excess.excess_on(reference, meters, case.window)


def _traces(evidence: Evidence, fault: str, case: Case) -> tuple[Trace, Trace]:
    reference = evidence.reference
    if fault != THERMOSTAT:
        channel = FAN if fault == UNDERCHARGE else AFFECTED_METERS[fault][0]
        working = case.window & (reference.types.of_day == 0)
        return excess.meter_traces(reference, channel, working if working.any() else case.window)
    usual = reference.profiles(ZONE)[reference.types.of_day]
    return excess.traces(ZONE, reference.days[ZONE], usual, case.window)


def _seen(fault: str, case: Case) -> str:
    features, value = case.features, case.features["lead"]
    if fault == THERMOSTAT:
        value = value if case.lead.startswith("room") else features.get("room busy", np.nan)
        way = "colder" if value < 0 else "warmer"
        return (
            f"The room is held {abs(value):.1f} °C ({1.8 * abs(value):.1f} °F) {way} than it was."
        )
    if fault == LIGHTING:
        return (
            f"The lights stay on about {max(60 * value, 1):.0f} minutes longer after people leave."
        )
    if fault == EXHAUST:
        return f"The exhaust fan draws {_more(value)} while it runs."
    if fault == FILTER:
        when = "for the same running of the unit" if case.lead.startswith("fan per") else "at full"
        return f"The supply fan uses {_more(value)} {when}."
    if case.lead == FAN_PER_COOLING:
        return f"The compressor draws {_more(1 / (1 + value) - 1)} while it runs, {_fan(features)}"
    return f"Cooling uses {_more(value)} than in the healthy period, weather allowed for."


def _fan(features: Mapping[str, float]) -> str:
    return f"and the fan that runs with it uses {_more(features[FAN])}."


def _more(share: float) -> str:
    return f"{100 * abs(share):.0f} % {'more' if share >= 0 else 'less'}"


def reconciled(findings: list[Finding]) -> list[Finding]:
    """Of two faults on one meter the likelier carries the energy, and a large one hides a small."""
    masked = any(f.found and f.check in (FILTER, CONDENSER) for f in findings)
    taken: set[str] = set()
    priced = {}
    for finding in sorted(findings, key=lambda f: -(f.probability or 0)):
        meters = set(AFFECTED_METERS[finding.check])
        if finding.found and AFFECTED_METERS[finding.check][0] in taken:
            note = f"{finding.note} Its energy is counted under the other fault on this meter."
            finding = replace(finding, excess=None, note=note)
        elif masked and finding.check == UNDERCHARGE and not finding.found:
            finding = Finding(UNDERCHARGE, "not_checked", "The unit's other fault would hide it.")
        elif finding.status == "likely":
            taken |= meters
        priced[finding.check] = finding
    return [priced[fault] for fault in SCALES]
