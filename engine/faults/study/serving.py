"""A diagnosis by a user's model: its own channels and faults, and no more than it has earned."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.faults.fields import HEALTHY
from engine.faults.finding import Diagnosis, Finding
from engine.faults.study.features import hourly, shares_by_day
from engine.faults.study.matching import matched
from engine.faults.study.model import OwnModel
from engine.faults.study.reach import Strangeness
from engine.faults.study.status import JudgedDays, lasts, status_of
from engine.inputs.dates import day_of
from engine.inputs.frames import Flags, Floats, Ints
from engine.inputs.problems import InputError, Row
from engine.inputs.words import counted, some_of
from engine.site.fields import OPENING_HOURS
from engine.site.series.channel import DAY
from engine.site.series.fields import periods_in
from engine.site.series.stored import readings_in


def own_diagnosis(values: Row, model: OwnModel) -> Diagnosis:
    """Raises `InputError` when the record cannot be answered."""
    reach = model.reach
    channels, remarks = matched(readings_in(values), values, reach)
    frame = hourly(channels).reindex(columns=list(reach.units))
    hours = pd.Series(frame.index // DAY)
    frame = frame[hours.groupby(hours).transform("size").to_numpy() >= reach.fewest_hours]
    if frame.empty:
        raise InputError(
            f"No day has the {reach.fewest_hours} hours of readings that the model needs."
        )
    table, day_of_hour = model.features(frame), frame.index.to_numpy() // DAY
    numbers, strange = np.unique(day_of_hour), reach.strangeness(frame)
    healthy, asked = _periods(numbers, values)
    shares = shares_by_day(day_of_hour, model.fault.predict(table), len(model.classes))
    days = JudgedDays(numbers, shares, asked, healthy, strange.share)
    findings = [_finding(name, model, days, table, day_of_hour) for name in model.record.faults]
    remarks += _strange_days(list(reach.units), strange, days)
    if values.get(OPENING_HOURS.name):
        remarks.append("The opening hours are not used: only the bundled model checks schedules.")
    return Diagnosis(
        findings,
        _span(numbers[asked]),
        _span(numbers[healthy]) if healthy.any() else None,
        first_day=int(numbers[0]),
        channels={name: channel.name for name, channel in channels.items()},
        remarks=[*filter(None, [model.record.weakness]), *remarks],
        own_model=holds_for(model.record.held_out_by),
    )


def holds_for(held_out_by: str) -> str:
    if held_out_by == "building":
        return "Buildings and equipment like those of the model's records, and its faults only."
    return (
        "The very buildings and equipment of the model's records, and its faults only. It was "
        f"checked on other {held_out_by}s of those, never on another building."
    )


def _span(numbers: Ints) -> tuple[int, int]:
    return int(numbers[0]), int(numbers[-1]) + 1


def _periods(numbers: Ints, values: Row) -> tuple[Flags, Flags]:
    """The model needs no healthy period. Given one, it checks the other days."""
    if not (entered := periods_in(values.get(HEALTHY.name))):
        return np.zeros(len(numbers), bool), np.ones(len(numbers), bool)
    first, end = (day_of(moment.date()) for moment in entered[0])
    asked = numbers >= end if (numbers >= end).any() else numbers < first
    if not asked.any():
        raise InputError("The healthy period covers all the readings, so no day is left to check.")
    return (numbers >= first) & (numbers < end), asked


def _finding(name: str, model: OwnModel, days: JudgedDays, table: Floats, hours: Ints) -> Finding:
    code, record = model.classes.index(name), model.record
    if not days.judged.any():
        return Finding(name, "not_checked", "The readings are too unlike the model's records.")
    named = days.shares[:, code] >= record.faults[name].share
    status, why = status_of(named, days, record.faults[name], record)
    hits = named & days.judged
    note = f"Named on {hits.sum():,} of {counted(int(days.judged.sum()), 'day')}. {why}"
    if status not in ("likely", "possible"):
        return Finding(name, status, note)
    finding = Finding(name, status, note, span=_span(days.numbers[hits]))
    if record.weakness or not record.faults[name].found or not lasts(named[days.familiar]):
        return finding
    return replace(
        finding,
        severity=model.grade(table[np.isin(hours, days.numbers[named & days.familiar])], code),
        probability=record.faults[name].probability,
        severity_probability=record.severity_accuracy,
    )


def _strange_days(names: list[str], strange: Strangeness, days: JudgedDays) -> list[str]:
    remarks = []
    for flags, what in (
        (strange.lacking, "Channels that the model reads are missing"),
        (strange.outside, "Readings lie far outside those of the model's records"),
    ):
        if count := int(flags[days.asked].any(axis=1).sum()):
            heaviest = np.argsort(-strange.weights, kind="stable")
            which = [names[at] for at in heaviest if flags[days.asked, at].any()]
            remarks.append(f"{what} on {counted(count, 'day')}: {some_of(which)}.")
    if remarks:
        lost = int((days.asked & ~days.judged).sum())
        fate = f" {counted(lost, 'day')} could not be checked at all." * bool(lost)
        remarks.append(f"Such days make no fault likely and clear none.{fate}")
    return remarks
