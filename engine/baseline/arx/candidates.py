"""A record's channels on the target's grid of times, and the terms that a search may choose."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.baseline.arx import fields
from engine.baseline.arx.terms import Channels, Term
from engine.inputs.fields import as_text
from engine.inputs.frames import Floats
from engine.inputs.problems import InputError, Row
from engine.inputs.words import listed
from engine.site.series.channel import on_the_clock
from engine.site.series.readings import Readings
from engine.site.series.units import CELSIUS, is_amount

_TRAINING_SHARE = 0.8
_RESTING_SHARE = 0.01
"""A channel that is exactly zero this often rests there, as a flow does."""
_LONGEST_STEP = pd.Timedelta(days=7)
_MOST_STEPS = 1440


def horizon(step_hours: float) -> int:
    """The intervals in a day; in a week, for daily readings."""
    return min(_MOST_STEPS, max(1, round((24 if step_hours < 24 else 168) / step_hours)))


@dataclass(frozen=True)
class TimeGrid:
    target: str
    step: pd.Timedelta
    times: pd.DatetimeIndex
    """The record's intervals, then those that a forecast may need."""
    channels: Channels
    units: dict[str, str]
    length: int
    """Of the record."""
    end: int
    """The first interval that is not for training."""
    notes: list[str]

    @property
    def step_hours(self) -> float:
        return self.step.total_seconds() / 3600

    @property
    def never_negative(self) -> bool:
        """Whether the target is an amount, or rests at zero as a flow does, and is never less."""
        values = self.training[self.target]
        values, unit = values[np.isfinite(values)], self.units[self.target]
        rests = unit != CELSIUS and np.mean(values == 0) >= _RESTING_SHARE
        return bool(values.min() >= 0 and (rests or is_amount(unit)))

    @property
    def training(self) -> Channels:
        return {name: values[: self.end] for name, values in self.channels.items()}


def grid_of(values: Row, readings: Readings) -> TimeGrid:
    target = readings[as_text(values[fields.TARGET.name])]
    if target.values.count() < 2:
        raise InputError(f"“{target.name}” has no readings outside the excluded periods.")
    if target.step > _LONGEST_STEP:
        raise InputError(f"“{target.name}” is read too seldom for an ARX model: use a baseline.")
    named = as_text(values.get(fields.LEFT_OUT.name)).split(";")
    left_out = {readings[name.strip()].name for name in named if name.strip()} - {target.name}
    coarse = [c.name for c in readings if c.is_amount and c.step > target.step]
    notes = [f"Left out, as read less often than the target: {listed(coarse)}."] if coarse else []
    names = [name for name in readings.names if name not in left_out and name not in coarse]
    frame = readings.frame(names, target.step)

    hours = target.step.total_seconds() / 3600
    ahead = horizon(hours)
    times = _extended(pd.DatetimeIndex(frame.index), target.step, ahead)
    channels = {name: np.append(frame[name].to_numpy(float), [np.nan] * ahead) for name in names}
    if day := as_text(values.get(fields.TRAIN_END.name)):
        end = int(frame.index.searchsorted(readings.moment(day)))
    else:
        known = np.flatnonzero(np.isfinite(channels[target.name]))
        end = int(known[int(_TRAINING_SHARE * len(known))]) if len(known) else 0
    units = {name: readings[name].unit for name in names}
    return TimeGrid(
        target.name,
        target.step,
        times,
        channels | clock(times, hours),
        units,
        len(frame),
        end,
        notes,
    )


def _extended(times: pd.DatetimeIndex, step: pd.Timedelta, count: int) -> pd.DatetimeIndex:
    daily = step >= pd.Timedelta(days=1)  # calendar days, whatever the clock does
    last = times[-1].tz_localize(None) if daily else times[-1]
    more = pd.date_range(last, periods=count + 1, freq=step)[1:]
    return pd.DatetimeIndex(times.append(on_the_clock(more, times.tz) if daily else more))


# The terms that a search may choose from, and the training rows that hold all of them.

FEWEST_ROWS = 60
_LAG_HOURS = (1, 2, 6, 12, 24)
_MEAN_HOURS = (1, 3, 8, 24, 72)
_WEEK_HOURS = 168
_LONGEST_DEFAULT = 1500
_SHORT_REACH = 4
_REACHES_IN_A_RECORD = 20
"""A term looks back at most a twentieth of the training rows, or four intervals."""
_KEPT_SHARE = 0.75
"""Of the target's rows, which the gaps of all the terms together must leave."""
_MOST_CHANNELS = 60
_COPY = 1 - 1e-9
CLOCK = "\0"
"""Starts the names of the channels made from the clock, so that no file's name is taken."""


def clock(times: pd.DatetimeIndex, step_hours: float) -> dict[str, Floats]:
    """Channels that are known for any time, on the building's own clock."""
    hour = np.asarray(times.hour + times.minute / 60, dtype=float)
    weekend = np.asarray(times.day_of_week >= 5)
    made = {"weekend (1 or 0)": weekend.astype(float)}
    if step_hours < 12:
        office_hours = ~weekend & (hour >= 8) & (hour < 18)
        made["weekday 08:00 to 18:00 (1 or 0)"] = office_hours.astype(float)
        for period in (24, 12, 8):
            if period > 2 * step_hours:
                made[f"sine of the {period} h cycle"] = np.sin(2 * np.pi * hour / period)
                made[f"cosine of the {period} h cycle"] = np.cos(2 * np.pi * hour / period)
    return {CLOCK + name: values for name, values in made.items()}


@dataclass(frozen=True)
class CandidateTerms:
    terms: list[Term]
    rows: NDArray[np.intp]
    notes: list[str]


def candidates(
    channels: Channels,
    target: str,
    step_hours: float,
    *,
    own_past: bool,
    lags: Sequence[int] | None = None,
    temperatures: Collection[str] = (),
) -> CandidateTerms:
    """`channels` end where training ends, so nothing later can sway the choice."""
    known = np.isfinite(channels[target])
    inputs, notes = _inputs(channels, target, known)
    proposed = [Term(name, kind="clock") for name in channels if name.startswith(CLOCK)]
    for name in [target, *inputs] if own_past else inputs:
        knot = None
        if name in temperatures and name != target and np.isfinite(channels[name][known]).any():
            knot = float(np.round(np.nanmedian(channels[name][known])))
        proposed += _of_channel(name, step_hours, lags, knot, own_past, is_target=name == target)
    if not lags:  # slow terms fit a short record by chance
        longest = max(_SHORT_REACH, known.sum() / _REACHES_IN_A_RECORD)
        proposed = [t for t in proposed if t.reach <= longest or t.channel == target]
    terms, complete = _affordable(list(dict.fromkeys(proposed)), channels, known)
    used = {term.channel for term in terms}
    if patchy := [name for name in inputs if name not in used]:
        notes.append(f"Left out, with too many gaps in the training rows: {listed(patchy)}.")
    if lost := sorted(set(lags or ()) - {0} - {term.lag for term in terms}):
        notes.append(f"Left out, as too long for these readings: lag {listed(map(str, lost))}.")
    return CandidateTerms(terms, np.flatnonzero(complete), notes)


def _inputs(
    channels: Channels, target: str, known: NDArray[np.bool_]
) -> tuple[list[str], list[str]]:
    strength, flat, brief = {}, [], []
    goal = channels[target][known]
    others = {n: x for n, x in channels.items() if n != target and not n.startswith(CLOCK)}
    counts = {name: np.isfinite(x).sum() for name, x in others.items()}
    for name, values in others.items():
        both = np.isfinite(values[known])
        x, y = values[known][both], goal[both]
        if len(x) and np.ptp(x) == 0:
            flat.append(name)
        elif counts[name] < max(counts.values()) / 2:  # it would leave most of the record blank
            brief.append(name)
        else:
            strength[name] = abs(np.corrcoef(x, y)[0, 1]) if len(x) and np.ptp(y) else 0
    copies = [name for name in strength if strength[name] > _COPY]
    strength = {name: r for name, r in strength.items() if name not in copies}
    kept = set(sorted(strength, key=lambda name: -strength[name])[:_MOST_CHANNELS])
    causes = {"constant": flat, "read for too short a time": brief, "a copy of the target": copies}
    notes = [f"Left out, as {why}: {listed(names)}." for why, names in causes.items() if names]
    if len(strength) > len(kept):
        notes.append(f"Of {len(strength)} channels, the {len(kept)} nearest the target were tried.")
    return [name for name in strength if name in kept], notes


def _steps(hours: Sequence[int], step_hours: float) -> list[int]:
    counts = {round(span / step_hours) for span in hours}
    return sorted(count for count in counts if 1 < count <= _LONGEST_DEFAULT)


def _of_channel(
    name: str,
    step_hours: float,
    given: Sequence[int] | None,
    knot: float | None,
    own_past: bool,
    *,
    is_target: bool,
) -> Iterator[Term]:
    """A prediction uses earlier readings only; a virtual sensor may use those of the moment."""
    if given:
        lags = sorted(lag for lag in set(given) if lag or not is_target)
    else:
        hours = (*_LAG_HOURS, _WEEK_HOURS) if is_target else _LAG_HOURS
        lags = sorted({int(own_past), 1, 2, 3, *_steps(hours, step_hours)})
    yield from (Term(name, lag) for lag in lags)
    if is_target and not given:  # how the same moment began a day and a week ago
        yield from (Term(name, lag, "change", 1) for lag in _steps((24, _WEEK_HOURS), step_hours))
    elif not given:
        yield from (Term(name, lags[0], "mean", span) for span in _steps(_MEAN_HOURS, step_hours))
    # Neighbouring lags are nearly collinear; a level and a change say the same and are not.
    # Another channel gets only two short changes: since its second lag, and since its fourth.
    for earlier in lags[1:] if is_target else lags[1:4:2]:
        yield Term(name, lags[0], "change", earlier - lags[0])
    if is_target and len(lags) > 2:
        yield Term(name, lags[1], "change", lags[2] - lags[1])
    if knot is not None:
        yield Term(name, lags[0], "above", knot=knot)


def _affordable(
    terms: list[Term], channels: Channels, known: NDArray[np.bool_]
) -> tuple[list[Term], NDArray[np.bool_]]:
    """Terms join, those with fewest gaps first, while most of the target's rows stay complete."""
    rows = np.flatnonzero(known)
    first = max(0, rows[0] - max(term.reach for term in terms))
    part = {name: values[first : rows[-1] + 1] for name, values in channels.items()}
    wanted = known[first : rows[-1] + 1]
    masks = [np.packbits(np.isfinite(term.values(part)) & wanted) for term in terms]
    counts = [int(np.bitwise_count(mask).sum()) for mask in masks]
    complete, kept = np.packbits(wanted), []
    for i in sorted(range(len(terms)), key=lambda i: -counts[i]):
        narrower = complete & masks[i]
        if np.bitwise_count(narrower).sum() >= max(_KEPT_SHARE * len(rows), FEWEST_ROWS):
            complete = narrower
            kept.append(i)
    whole = np.zeros(len(known), dtype=bool)
    whole[first : rows[-1] + 1] = np.unpackbits(complete, count=len(wanted))
    return [terms[i] for i in sorted(kept)], whole
