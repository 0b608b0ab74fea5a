"""One building's checked days against its healthy ones."""

import numpy as np

from engine.faults import excess
from engine.faults.channels import FAN, LIGHTS, SUB_METERS, TOTAL
from engine.faults.days import Days
from engine.faults.equipment import findings
from engine.faults.equipment.features import Case, Evidence
from engine.faults.equipment.findings import AFFECTED_METERS, equipment_finding, reconciled
from engine.faults.finding import Diagnosis, Finding
from engine.faults.healthy.reference import Reference, fit_reference
from engine.faults.levels import CONDENSER, EXHAUST, FAULTS, UNDERCHARGE
from engine.faults.model import FaultModel
from engine.faults.schedules.findings import schedule_findings
from engine.faults.unexplained import Suspects, unexplained_finding
from engine.inputs.frames import Flags, Floats
from engine.inputs.words import counted

_LARGEST_MEAN_KW = 250
_MOST_SUB_METERED = 1.25


def diagnose(days: Days, healthy: Flags, checked: Flags, model: FaultModel) -> Diagnosis:
    """Both periods must hold usable days, the healthy one at least three."""
    reference = fit_reference(days, healthy, checked)
    evidence, caveat = Evidence(reference), _caveat(reference)
    cases: dict[str, Case] = {}
    if short := findings.too_short(evidence):
        faults = [Finding(fault, "not_checked", short) for fault in FAULTS]
    else:
        cases = {fault: evidence.case(fault) for fault in FAULTS}
        faults = reconciled(
            [equipment_finding(evidence, f, case, model, caveat) for f, case in cases.items()]
        )
    likely = [finding for finding in faults if finding.status == "likely"]
    departures = _without(reference, likely, cases)
    schedules, explained_kwh = schedule_findings(reference, departures)
    left_kwh = departures[TOTAL].sum(axis=1) - explained_kwh
    others = bool(likely or explained_kwh.any())
    rest = unexplained_finding(reference, left_kwh, _suspects(evidence, cases, model), others)
    return Diagnosis(
        [*faults, *schedules, rest],
        excess.span_of(days, checked & days.usable),
        excess.span_of(days, healthy & days.usable),
        first_day=int(days.numbers[0]),
        daily=excess.meter_traces(reference, TOTAL, reference.checked)[1],
        remarks=[*filter(None, [caveat]), *_remarks(reference, days)],
    )


def _without(
    reference: Reference, likely: list[Finding], cases: dict[str, Case]
) -> dict[str, Floats]:
    """The departures, less the likely faults' own meters. A fault with none takes all its days'."""
    departures = {c: reference.departure(c) for c in (TOTAL, LIGHTS, FAN) if c in reference.days}
    taken = {channel: np.zeros(len(reference.healthy), bool) for channel in SUB_METERS}

    for finding in likely:
        meters = AFFECTED_METERS[finding.check]
        if meters[0] in reference.days:
            for meter in meters:
                taken[meter] |= cases[finding.check].window
        else:
            departures[TOTAL] = departures[TOTAL] * ~cases[finding.check].window[:, None]
    for meter, days in taken.items():
        if meter in reference.days and days.any():
            own = np.nan_to_num(reference.departure(meter)) * days[:, None]
            departures[TOTAL] = departures[TOTAL] - own
            if meter in departures:
                departures[meter] = np.where(days[:, None], np.nan, departures[meter])
    return departures


def _suspects(evidence: Evidence, cases: dict[str, Case], model: FaultModel) -> Suspects:
    return {
        fault: (float(model.probability(fault, [case.features])[0]), lacking)
        for fault, case in cases.items()
        if fault != EXHAUST  # far too small for a main meter
        and (lacking := findings.missing(evidence, fault))
        and not (fault in (CONDENSER, UNDERCHARGE) and findings.out_of_season(case.features))
    }


def _caveat(reference: Reference) -> str:
    """How the building is unlike the simulated ones, if it is."""
    days, healthy = reference.days, reference.healthy
    meters = [np.nanmean(days[meter][healthy]) for meter in SUB_METERS if meter in days]
    mean_kw = days[TOTAL][healthy].mean()
    if sum(meters) > _MOST_SUB_METERED * mean_kw:
        return "The sub-meters add up to more than the main meter: check the channels and units."
    if meters and mean_kw > _LARGEST_MEAN_KW:
        return "The building is far larger than those with packaged units that the model knows."
    return ""


def _remarks(reference: Reference, days: Days) -> list[str]:
    remarks = []
    if unlike := int((reference.checked & ~reference.comparable).sum()):
        remarks.append(
            f"The weather was unlike the healthy period's on {counted(unlike, 'day')}, which the "
            "checks of the main meter leave out."
        )
    return remarks
