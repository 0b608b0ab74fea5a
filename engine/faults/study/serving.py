"""A diagnosis by a user's model: its own channels and faults, and no more than it has earned."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from engine.faults.days import Mask, Whole
from engine.faults.fields import HEALTHY, HOURS
from engine.faults.finding import Diagnosis, Finding, Status, day_of
from engine.faults.study.features import hourly, shares_by_day
from engine.faults.study.matching import matched
from engine.faults.study.model import OwnModel
from engine.faults.study.reach import Strangeness
from engine.faults.study.track_record import Tally
from engine.inputs.frames import Floats
from engine.inputs.problems import InputError, Row
from engine.inputs.words import counted
from engine.learning.screening import some_of
from engine.meters.series.channel import DAY
from engine.meters.series.fields import periods_in
from engine.meters.series.stored import readings_in

_TOO_STRANGE = 0.25
_BEYOND_CHANCE, _LIKE_CHANCE, _DAYS_IN_A_ROW = 0.05, 0.3, 7
_MOSTLY = 0.8


@dataclass(frozen=True)
class _Days:
    """The days of a record, with what the model made of their hours."""

    numbers: Whole
    shares: Floats
    asked: Mask
    """Those to check."""
    healthy: Mask
    strangeness: Floats

    @property
    def judged(self) -> Mask:
        return self.asked & (self.strangeness <= _TOO_STRANGE)

    @property
    def familiar(self) -> Mask:
        return self.asked & (self.strangeness == 0)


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
    days = _Days(numbers, shares, asked, healthy, strange.share)
    findings = [_finding(name, model, days, table, day_of_hour) for name in model.record.faults]
    remarks += _strange_days(list(reach.units), strange, days)
    if values.get(HOURS.name):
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


def _span(numbers: Whole) -> tuple[int, int]:
    return int(numbers[0]), int(numbers[-1]) + 1


def _periods(numbers: Whole, values: Row) -> tuple[Mask, Mask]:
    """The model needs no healthy period. Given one, it checks the other days."""
    if not (entered := periods_in(values.get(HEALTHY.name))):
        return np.zeros(len(numbers), bool), np.ones(len(numbers), bool)
    first, end = (day_of(moment.date()) for moment in entered[0])
    asked = numbers >= end if (numbers >= end).any() else numbers < first
    if not asked.any():
        raise InputError("The healthy period covers all the readings, so no day is left to check.")
    return (numbers >= first) & (numbers < end), asked


def _finding(name: str, model: OwnModel, days: _Days, table: Floats, hours: Whole) -> Finding:
    code, record = model.classes.index(name), model.record
    tally = record.faults[name]
    if not days.judged.any():
        return Finding(name, "not_checked", "The readings are too unlike the model's records.")
    named = days.shares[:, code] >= tally.share
    status, why = _status(named, days, tally, sound=not record.weakness)
    hits = named & days.judged
    note = f"Named on {hits.sum():,} of {counted(int(days.judged.sum()), 'day')}. {why}"
    if status not in ("likely", "possible"):
        return Finding(name, status, note)
    severity = model.grade(table[np.isin(hours, days.numbers[hits])], code)
    vouched = not record.weakness and (named & days.familiar).any() and tally.found
    return Finding(
        name,
        status,
        note,
        severity if vouched else None,
        tally.probability if vouched else None,
        record.severity_accuracy if severity and vouched else None,
        _span(days.numbers[hits]),
    )


def _status(named: Mask, days: _Days, tally: Tally, *, sound: bool) -> tuple[Status, str]:
    rate = max(tally.false_rate, named[days.healthy].mean() if days.healthy.any() else 0)

    def chance(among: Mask) -> float:
        """That false alarms alone would name it as often. A long unbroken spell is no chance."""
        edges = np.flatnonzero(np.diff(named[among], prepend=False, append=False))
        spell = int(np.diff(edges)[::2].max(initial=0))
        if spell >= _DAYS_IN_A_ROW and among.sum() * rate**spell < _BEYOND_CHANCE**2:
            return 0.0
        return float(bdtrc(named[among].sum() - 1, among.sum(), rate)) if spell else 1.0

    if chance(days.judged) < _LIKE_CHANCE:
        times = counted(tally.found + tally.false, "held-out day")
        why = f"In training it was named on {times}, rightly on {tally.found:,}."
        sure = sound and tally.can_be_likely() and chance(days.familiar) < _BEYOND_CHANCE
        return "likely" if sure else "possible", why
    if named[days.healthy].sum() > days.healthy.sum() / 4:
        return "not_checked", "The model names it in the healthy period too."
    seen = f"{tally.found:,} of its {counted(tally.found + tally.missed, 'held-out day')}"
    if not (sound and tally.can_be_cleared()):
        return "not_checked", f"The model cannot rule it out: in training it found {seen}."
    if days.familiar.sum() < _MOSTLY * days.asked.sum():
        return "not_checked", "Too many days are unlike the model's records to rule it out."
    few = "False alarms would do as much. " * bool((named & days.judged).any())
    return "clear", f"{few}In training the model found {seen}."


def _strange_days(names: list[str], strange: Strangeness, days: _Days) -> list[str]:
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
