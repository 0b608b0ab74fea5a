"""The six faults: from the models' probabilities to findings with their evidence."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.faults import excess
from engine.faults.channels import COOLING, EXHAUST_FAN, FAN, HEATING, LIGHTS, ZONE
from engine.faults.equipment import visibility
from engine.faults.equipment.features import FAN_PER_COOLING, Case, Evidence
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

LIKELY, LIKELY_WHEN_UNSURE, CLEAR = 0.5, 0.85, 0.08
POSSIBLE = dict.fromkeys(SCALES, 0.25) | {UNDERCHARGE: 0.15}  # twice its share of the training
OWN_METERS = {
    THERMOSTAT: (COOLING, HEATING, FAN),
    UNDERCHARGE: (COOLING, FAN),
    FILTER: (FAN,),
    CONDENSER: (COOLING, FAN),
    EXHAUST: (EXHAUST_FAN,),
    LIGHTING: (LIGHTS,),
}
_CLEAR = {
    THERMOSTAT: "The room is held where it was.",
    UNDERCHARGE: "The compressor draws no less while it runs.",
    FILTER: "The supply fan shows no sign of more resistance.",
    CONDENSER: "Cooling shows no sign of it.",
    EXHAUST: "The exhaust fan draws what it did.",
    LIGHTING: "The lights show no sign of a longer delay.",
}


def equipment_finding(
    evidence: Evidence, fault: str, case: Case, model: FaultModel, doubt: str
) -> Finding:
    """`doubt` says how the building is unlike the simulated ones. Nothing is then likely."""
    if why := visibility.hidden(evidence, fault, case):
        return Finding(fault, "not_checked", why)
    chance = float(model.probability(fault, [case.features])[0])
    doubt = doubt or visibility.wrong_season(fault, case)
    if chance < POSSIBLE[fault]:
        why = visibility.faint(fault, case) or doubt
        if not why and model.unlike_training(fault, case.features):
            why = "The readings are unlike any that the model was trained on."
        if why or chance >= CLEAR:
            return Finding(fault, "not_checked", why or "A mild case cannot be ruled out.")
        return Finding(fault, "clear", _CLEAR[fault] + _limit(fault, case), probability=chance)
    if not doubt and model.unlike_training(fault, case.features):
        doubt = "The change is unlike the simulated cases of this fault, so it may be another."
    grades = model.severity(fault, [case.features])[0]
    typical_day, daily = _traces(evidence, fault, case)
    return Finding(
        fault,
        "likely" if chance >= _likely_from(fault, case) and not doubt else "possible",
        f"{_seen(fault, case)} {doubt}".strip(),
        SEVERITIES[grades.argmax()],
        chance,
        float(grades.max()),
        excess.span_of(evidence.reference.days, case.stretch),
        _excess(evidence, fault, case),
        typical_day,
        daily,
    )


def _likely_from(fault: str, case: Case) -> float:
    """More is asked of a sign that drift, humid weather or a noisy meter could have made."""
    unsure = case.lead == COOLING or visibility.noisy(fault, case)
    return LIKELY_WHEN_UNSURE if unsure else LIKELY


def _limit(fault: str, case: Case) -> str:
    """The mildest fan wear is as small as a logger's drift."""
    smallest = 200 * case.features[f"{case.lead} scatter"]
    return f" A rise under {smallest:.0f} % might not show." * (fault == EXHAUST and smallest > 2)


def _excess(evidence: Evidence, fault: str, case: Case) -> Excess:
    """A sign that is itself in kWh is free of the weather, so it is the better measure."""
    reference = evidence.reference
    if fault == LIGHTING:
        signal = evidence.signs.signals[case.lead]
        return excess.excess_of(signal, reference.healthy, case.stretch, 0.02)
    meters = OWN_METERS[fault]
    if fault == THERMOSTAT and COOLING not in reference.days:
        meters = ()
    return excess.excess_on(reference, meters, case.stretch)


def _traces(evidence: Evidence, fault: str, case: Case) -> tuple[Trace, Trace]:
    reference = evidence.reference
    if fault != THERMOSTAT:
        channel = FAN if fault == UNDERCHARGE else OWN_METERS[fault][0]
        working = case.stretch & (reference.types.of_day == 0)
        return excess.meter_traces(reference, channel, working if working.any() else case.stretch)
    usual = reference.profiles(ZONE)[reference.types.of_day]
    return excess.traces(ZONE, reference.days[ZONE], usual, case.stretch)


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
        meters = set(OWN_METERS[finding.check])
        if finding.found and OWN_METERS[finding.check][0] in taken:
            note = f"{finding.note} Its energy is counted under the other fault on this meter."
            finding = replace(finding, excess=None, note=note)
        elif masked and finding.check == UNDERCHARGE and not finding.found:
            finding = Finding(UNDERCHARGE, "not_checked", "The unit's other fault would hide it.")
        elif finding.status == "likely":
            taken |= meters
        priced[finding.check] = finding
    return [priced[fault] for fault in SCALES]
