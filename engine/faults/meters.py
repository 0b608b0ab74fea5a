"""The checks of a building's meters: against a healthy period, and against the opening hours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.faults import excess
from engine.faults.assignment import assigned, days_of, main_fuel, unit_questions
from engine.faults.channels import OUTDOOR, TOTAL
from engine.faults.checks import OUTSIDE_HOURS, SCHEDULES, UNEXPLAINED
from engine.faults.days import Days
from engine.faults.diagnose import chosen_periods, diagnose, suggested_periods
from engine.faults.fields import COMPARE, HEALTHY
from engine.faults.finding import Diagnosis, Finding, Trace, stored
from engine.faults.levels import FAULTS
from engine.faults.model import FaultModel
from engine.faults.schedules.closed_hours import ClosedHours
from engine.inputs.problems import InputError, Row
from engine.inputs.words import counted
from engine.site.opening_hours import Opening
from engine.site.series.fields import periods_in
from engine.site.series.readings import ZONE_WANTED, Readings

_SUGGESTED = (
    "The healthy period is only a suggestion: a fault that was there from the start is not seen."
)
_NO_OUTDOOR = "No channel is chosen for the outdoor temperature."
_ENOUGH_DAYS = 35  # six weeks, less their holidays and gaps


def meter_diagnosis(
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
    daily = stored(days[TOTAL].mean(axis=1))
    return Diagnosis(
        [*unchecked(FAULTS), *schedules, *unchecked([UNEXPLAINED])],
        excess.span_of(days, days.known(TOTAL)),
        first_day=int(days.numbers[0]),
        daily=Trace(TOTAL, daily, stored(np.full(len(daily), np.nan))),
    )
