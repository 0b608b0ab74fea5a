"""From records to their diagnoses."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.faults import excess
from engine.faults.assignment import assigned, days_of
from engine.faults.channels import TOTAL
from engine.faults.checks import SCHEDULES, UNEXPLAINED
from engine.faults.custom.diagnosis import custom_diagnosis
from engine.faults.days import Days
from engine.faults.diagnose import diagnose
from engine.faults.fields import BUILDING, COMPARE, HEALTHY
from engine.faults.finding import Diagnosis, Finding, Trace
from engine.faults.healthy.periods import chosen_periods, suggested_periods
from engine.faults.levels import FAULTS
from engine.faults.model import FaultModel
from engine.faults.schedules.closed_hours import ClosedHours
from engine.inputs.problems import InputError, Row
from engine.inputs.records import Record
from engine.inputs.words import counted
from engine.progress import Progress
from engine.results.pending import one_by_one
from engine.site.fields import OPENING_HOURS
from engine.site.opening_hours import openings
from engine.site.prices import prices_of
from engine.site.series.fields import periods_in
from engine.site.series.stored import readings_in

_SUGGESTED = (
    "The healthy period is only a suggestion: a fault that was there from the start is not seen."
)
_ENOUGH_DAYS = 42


def calculated(
    records: Sequence[Record], progress: Progress, model: FaultModel
) -> tuple[Record, ...]:
    def result_for(values: Row, its_progress: Progress) -> Row:
        its_progress(0, "Diagnosing")
        return _result(Record(values), model)

    return one_by_one(records, result_for, progress)


def _result(record: Record, model: FaultModel) -> Row:
    try:
        if HEALTHY.name in record.problems:  # a suggested period must not stand in for it
            raise InputError(f"Correct the {BUILDING[HEALTHY.name].label.lower()}.")
        diagnosis = diagnosis_for(record.values, model)
    except InputError as refusal:
        return {"remarks": str(refusal)}
    found, price = diagnosis.found, prices_of(record.values).get("electricity")
    return {
        **({"price_per_kwh": price.per_kwh} if price else {}),
        **diagnosis.cells(),
        "model": model.file.id,
        "likely": sum(finding.status == "likely" for finding in found),
        "possible": sum(finding.status == "possible" for finding in found),
        "remarks": "\n".join(diagnosis.remarks),
    }


def diagnosis_for(values: Row, model: FaultModel) -> Diagnosis:
    """Raises `InputError` when the record cannot be answered."""
    if model.own:
        return custom_diagnosis(values, model.own)
    readings = readings_in(values)
    names = assigned(values)
    days = days_of(readings, names)
    if not days.usable.any():
        raise InputError("No day has a whole set of main meter and outdoor temperature readings.")
    entered, text = periods_in(values.get(HEALTHY.name)), values.get(OPENING_HOURS.name)
    periods = None
    if values.get(COMPARE.name) != "hours":
        periods = chosen_periods(days, entered[0]) if entered else suggested_periods(days, model)
    checked = (periods[1] if periods else True) & days.usable
    closed = ClosedHours(days, checked, openings(text)) if isinstance(text, str) else None
    diagnosis = diagnose(days, *periods, model) if periods else _by_hours(days, closed)
    remarks = list(diagnosis.remarks)
    if periods and not entered:
        remarks.insert(0, _SUGGESTED)
    if periods and (count := int((periods[0] & days.usable).sum())) < _ENOUGH_DAYS - 7:
        remarks.append(
            f"The healthy period has only {counted(count, 'day')}; six weeks are better."
        )
    *named, rest = diagnosis.findings
    return replace(
        diagnosis,
        findings=[*named, *([closed.outside_hours()] if closed else []), rest],
        suggested=bool(periods and not entered),
        channels=names,
        remarks=remarks,
    )


def _by_hours(days: Days, closed: ClosedHours | None) -> Diagnosis:
    def unchecked(checks: Sequence[str], why: str) -> list[Finding]:
        return [Finding(check, "not_checked", why) for check in checks]

    why, neither = "It takes a healthy period.", "It takes a healthy period or the opening hours."
    schedules = closed.findings() if closed else unchecked(SCHEDULES, neither)
    daily = excess.stored(days[TOTAL].mean(axis=1))
    return Diagnosis(
        [*unchecked(FAULTS, why), *schedules, *unchecked([UNEXPLAINED], why)],
        excess.span_of(days, days.usable),
        first_day=int(days.numbers[0]),
        daily=Trace(TOTAL, daily, excess.stored(np.full(len(daily), np.nan))),
        remarks=[]
        if closed
        else ["Nothing can be checked without a healthy period or opening hours."],
    )
