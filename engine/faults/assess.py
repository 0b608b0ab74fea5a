"""From records to their diagnoses: the checks of the meters, and those of the trends."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.faults import excess
from engine.faults.assignment import assigned, days_of, main_fuel, unit_questions
from engine.faults.channels import OUTDOOR, TOTAL
from engine.faults.checks import OUTSIDE_HOURS, SCHEDULES, UNEXPLAINED
from engine.faults.custom.diagnosis import custom_diagnosis
from engine.faults.days import Days
from engine.faults.diagnose import chosen_periods, diagnose, suggested_periods
from engine.faults.fields import (
    AIRFLOWS,
    BUILDING,
    COIL_COOLING,
    COIL_HEAT,
    COMPARE,
    HEALTHY,
    POINTS,
    TRENDS,
    design_airflows,
)
from engine.faults.finding import Diagnosis, Finding, Trace
from engine.faults.levels import FAULTS
from engine.faults.model import FaultModel
from engine.faults.schedules.closed_hours import ClosedHours
from engine.faults.trends.diagnose import trend_findings
from engine.faults.trends.equipment import mapped, units_of
from engine.faults.trends.roles import corrections_in
from engine.faults.trends.symptoms import Plant
from engine.inputs.dates import day_of
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Row
from engine.inputs.records import Record
from engine.inputs.words import counted
from engine.progress import Progress
from engine.results.pending import one_by_one
from engine.site.fields import OPENING_HOURS
from engine.site.opening_hours import Opening, openings
from engine.site.prices import prices_of
from engine.site.series.channel import DAY
from engine.site.series.fields import periods_in
from engine.site.series.readings import ZONE_WANTED, Readings
from engine.site.series.stored import readings_in
from engine.site.weather import daily_temperatures_c

_SUGGESTED = (
    "The healthy period is only a suggestion: a fault that was there from the start is not seen."
)
_NOTHING_TO_CHECK = (
    "No channel is chosen for the main meter (total_kwh), and there are no trends to examine."
)
_NO_OUTDOOR = "No channel is chosen for the outdoor temperature (outdoor_c)."
_ENOUGH_DAYS = 35  # six weeks, less their holidays and gaps
_A_NORMAL_YEAR = day_of(dt.date(2101, 1, 1))
"""No record reaches it, so its weather is the place's normal year."""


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
    prices = {fuel: price.per_kwh for fuel, price in prices_of(record.values).items()}
    found = diagnosis.found
    return {
        **replace(diagnosis, prices=prices).cells(),
        **({"model": model.file.id} if diagnosis.channels else {}),
        "likely": sum(finding.status == "likely" for finding in found),
        "possible": sum(finding.status == "possible" for finding in found),
        "remarks": "\n".join(diagnosis.remarks),
    }


def diagnosis_for(values: Row, model: FaultModel) -> Diagnosis:
    """Raises `InputError` when neither the meters nor the trends can be answered."""
    if model.custom:
        return custom_diagnosis(values, model.custom)
    readings = readings_in(values)
    text = values.get(OPENING_HOURS.name)
    hours = openings(text) if isinstance(text, str) else []
    trends = _of_trends(values, readings, hours) if values.get(TRENDS.name) == "yes" else None
    if TOTAL not in values:
        if not trends:
            raise InputError(_NOTHING_TO_CHECK)
        return trends
    try:
        meters = _of_meters(values, readings, hours, model)
    except InputError as refusal:
        if not trends:
            raise
        return replace(trends, remarks=[str(refusal), *trends.remarks])
    if not trends:
        return meters
    return replace(
        meters,
        findings=meters.findings + trends.findings,
        remarks=list(dict.fromkeys(meters.remarks + trends.remarks)),
        units=trends.units,
        trended=trends.trended,
    )


def _of_trends(values: Row, readings: Readings, hours: list[Opening]) -> Diagnosis | None:
    points = mapped(readings, corrections_in(values.get(POINTS.name)))
    units, remarks = units_of(readings, points, as_text(values.get(OUTDOOR)))
    if not units:
        if remarks and TOTAL not in values:
            raise InputError(" ".join(remarks))
        return None
    if hours and not readings.on_local_clock:
        hours, remarks = [], [*remarks, ZONE_WANTED]
    remarks += [
        f"“{unit.channels[role].name}” behaves as per cent closed, and is read so."
        for unit in units
        for role in unit.reversed
        if points[unit.channels[role].name].reversed is None
    ]
    plant = Plant(
        as_text(values.get(COIL_HEAT.name)),
        as_text(values.get(COIL_COOLING.name)) or "electricity",
        daily_temperatures_c(values, _A_NORMAL_YEAR, _A_NORMAL_YEAR + 365),
    )
    findings = trend_findings(units, plant, hours, design_airflows(values.get(AIRFLOWS.name)))
    span = min(int(u.wall[0]) for u in units) // DAY, max(int(u.wall[-1]) for u in units) // DAY + 1
    names = [unit.name for unit in units]
    return Diagnosis(findings, span, remarks=remarks, units=names, trended=span)


def _of_meters(
    values: Row, readings: Readings, hours: list[Opening], model: FaultModel
) -> Diagnosis:
    names = assigned(values)
    questions = unit_questions(readings, names)
    if TOTAL in questions:
        raise InputError(questions[TOTAL])
    names = {role: name for role, name in names.items() if role not in questions}
    remarks = list(questions.values())
    days = days_of(readings, names)
    entered, periods = periods_in(values.get(HEALTHY.name)), None
    compares = values.get(COMPARE.name) != "hours"
    if compares and OUTDOOR not in names:
        if not hours:
            raise InputError(f"{_NO_OUTDOOR} Without it, only opening hours can be checked.")
        remarks.append(f"{_NO_OUTDOOR} A comparison with a healthy period takes it.")
    if not days.known(TOTAL).any() or (compares and not days.usable.any()):
        raise InputError("No day has a whole set of main meter and outdoor temperature readings.")
    if compares and OUTDOOR in names:
        periods = chosen_periods(days, entered[0]) if entered else suggested_periods(days, model)
    checked = periods[1] & days.usable if periods else days.known(TOTAL)
    closed = ClosedHours(days, checked, hours) if hours and readings.on_local_clock else None
    why = ZONE_WANTED if hours else "It takes a healthy period or the opening hours."
    diagnosis = diagnose(days, *periods, model) if periods else _by_hours(days, closed, why)
    if periods:
        remarks += _on_the_healthy_period(int((periods[0] & days.usable).sum()), bool(entered))
    remarks += diagnosis.remarks
    if not readings.on_local_clock:
        remarks.append(ZONE_WANTED)
    elif not (periods or hours):
        remarks.append("The meter cannot be checked without a healthy period or opening hours.")
    *named, rest = diagnosis.findings
    if hours:
        named.append(
            closed.outside_hours() if closed else Finding(OUTSIDE_HOURS, "not_checked", why)
        )
    return replace(
        diagnosis,
        findings=[*named, rest],
        suggested=bool(periods and not entered),
        channels=names,
        remarks=remarks,
        fuel=main_fuel(values, readings, names),
    )


def _on_the_healthy_period(count: int, vouched_for: bool) -> Iterator[str]:
    if not vouched_for:
        yield _SUGGESTED
    if count < _ENOUGH_DAYS:
        yield f"The healthy period has only {counted(count, 'day')}; six weeks are better."


def _by_hours(days: Days, closed: ClosedHours | None, why_not: str) -> Diagnosis:
    def unchecked(checks: Sequence[str], why: str = "It takes a healthy period.") -> list[Finding]:
        return [Finding(check, "not_checked", why) for check in checks]

    schedules = closed.findings() if closed else unchecked(SCHEDULES, why_not)
    daily = excess.stored(days[TOTAL].mean(axis=1))
    return Diagnosis(
        [*unchecked(FAULTS), *schedules, *unchecked([UNEXPLAINED])],
        excess.span_of(days, days.known(TOTAL)),
        first_day=int(days.numbers[0]),
        daily=Trace(TOTAL, daily, excess.stored(np.full(len(daily), np.nan))),
    )
