"""Every unit's symptoms, reasoned down to their causes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.faults.checks import CHECKS
from engine.faults.finding import STATUSES, Excess, Finding
from engine.faults.trends import opportunities
from engine.faults.trends.air_handlers import EXPLAINS, AirHandler
from engine.faults.trends.equipment import Unit
from engine.faults.trends.symptoms import Plant, Symptom, judged
from engine.inputs.frames import Flags
from engine.inputs.words import key, natural_order, some_of
from engine.site.opening_hours import Opening

MOST_FOR_A_UNIT = 5
ZONES = "Boxes"


def trend_findings(
    units: Sequence[Unit], plant: Plant, hours: Sequence[Opening], design_l_s: Mapping[str, float]
) -> list[Finding]:
    """`design_l_s` is by the key of a unit's name. An empty one stands for a lone air handler."""
    handlers = [unit for unit in units if unit.kind == "air handler"]
    lone = handlers[0] if len(handlers) == 1 else None
    findings, zones = [], []
    for unit in units:
        dead = opportunities.dead_sensor(unit)
        if unit.kind == "air handler":
            design = design_l_s.get(key(unit.name), design_l_s.get("", np.nan) if lone else np.nan)
            handler = AirHandler(unit, design)
            symptoms = [*handler.symptoms(), dead, *opportunities.of_an_air_handler(handler, hours)]
            findings += _causes(unit, symptoms, plant)
        elif unit.kind == "zone":
            zones.append(_causes(unit, [dead, *opportunities.of_a_zone(unit, lone)], plant))
        else:
            findings += _causes(unit, [dead, *opportunities.of_a_plant(unit)], plant)
    return findings + [_of_all_zones(alike) for alike in zip(*zones, strict=True)]


def _causes(unit: Unit, symptoms: Sequence[Symptom], plant: Plant) -> list[Finding]:
    """In order of rank, with at most five that were found."""
    findings: list[Finding] = []
    causes: list[tuple[Finding, Flags]] = []
    for symptom in symptoms:
        finding, steps = judged(unit, symptom, plant)
        for cause, its_steps in causes:
            explained = symptom.check in EXPLAINS.get(cause.check, ())
            weaker = (cause.status, finding.status) == ("possible", "likely")
            if finding.found and explained and not weaker:
                symptom = symptom.without(its_steps)
                finding, steps = judged(unit, symptom, plant)
                if not finding.found:
                    why = f"It shows only with another fault: {CHECKS[cause.check].title.lower()}."
                    finding = Finding(symptom.check, "not_checked", why, equipment=unit.name)
        findings.append(finding)
        if steps.any():
            causes.append((finding, steps))
    for finding in sorted((one for one in findings if one.found), key=_rank)[MOST_FOR_A_UNIT:]:
        why = "There is a sign of it too. Look again once the findings above it are put right."
        findings[findings.index(finding)] = Finding(
            finding.check, "not_checked", why, equipment=unit.name
        )
    return findings


def _rank(finding: Finding) -> tuple[bool, int]:
    return CHECKS[finding.check].kind != "fault", STATUSES.index(finding.status)


def _of_all_zones(alike: Sequence[Finding]) -> Finding:
    """One finding names all the boxes that share it, with the hours and the chart of the worst."""
    worst = min(alike, key=lambda one: (STATUSES.index(one.status), one.ended, -(one.hours or 0)))
    if not worst.found:
        checked = sum(one.status == "clear" for one in alike)
        note = worst.note
        if 0 < checked < len(alike):
            note += f" Only {checked} of the {len(alike)} could be checked."
        return replace(worst, note=note, equipment=ZONES if len(alike) > 1 else worst.equipment)
    rest = [
        one
        for one in alike
        if one is not worst and (one.status, one.ended) == (worst.status, worst.ended)
    ]
    names = sorted((one.equipment for one in (worst, *rest)), key=natural_order)
    merged = replace(worst, equipment=some_of(names))
    priced = [(one.excess, one.times_a_year) for one in (worst, *rest) if one.excess]
    if not worst.excess or len(priced) <= len(rest):
        return replace(merged, excess=None, unmeasured=worst.unmeasured or bool(priced))
    kwh, low, high = np.sum([(one.kwh, one.low, one.high) for one, _ in priced], axis=0).tolist()
    year = sum(one.kwh * (times or 0) for one, times in priced)
    excess = Excess(kwh, low, high, max(one.days for one, _ in priced))
    return replace(merged, excess=excess, times_a_year=year / kwh or None)
