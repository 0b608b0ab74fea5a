"""Where in the day a meter has risen above its healthy pattern.

A part of the day is set against the rest of it, so that weather and drift, which lift whole
days, do not look like longer hours.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.faults.channels import FAN, TOTAL
from engine.faults.checks import BASE_LOAD, EARLY, LATE, NIGHT, WEEKEND
from engine.faults.healthy.reference import Reference
from engine.faults.schedules.shapes import WINDOW_HOURS, Shape, shape_of
from engine.faults.signals import Signal
from engine.inputs.frames import Flags, Floats

# How a day strays in ways that the healthy weeks did not show, as shares of the rise from night to
# day: in level, in the size of that rise, and hour by hour.
_LEVEL, _RISE, _HOURLY = 10.0, 0.5, 0.33
_WINDOWS = (np.arange(24) - np.arange(24)[:, None]) % 24 < WINDOW_HOURS  # by first hour and hour
_STEADY_FAN = 0.15


@dataclass(frozen=True, eq=False)
class Edge:
    """What else could make an evening or an early morning stand out."""

    moved: Signal
    """What the other end of the day lost, if the whole day has only moved."""
    lifted: Signal
    """The rise of the busy hours. A cooling fault lifts them, and the evening unevenly."""
    falls: Floats
    """In kW, by day and window. Beside a window that fell, the others seem to have risen."""
    closed: bool
    """Whether the meter shows that the building used to be closed in this window."""


@dataclass(frozen=True, eq=False)
class Measure:
    check: str
    channel: str
    shape: Shape
    size: Signal
    """As a share of the rise from night to day; for the base load, of the night's load."""
    kwh: Signal
    edge: Edge | None = None


def measures(reference: Reference, channel: str, departure: Floats) -> Iterator[Measure]:
    shape = shape_of(reference.days[channel], reference.types, reference.healthy)
    if shape is None or (channel == FAN and _follows_weather(reference)):
        return
    night, day = (departure[:, hours].mean(axis=1) for hours in (shape.night, shape.busy))
    if channel == TOTAL:
        base = reference.expected[channel][:, shape.night].mean(axis=1)
        rise = night - np.maximum(np.abs(day - night) - 0.4 * np.abs(night), 0)  # as much by day
        yield Measure(
            BASE_LOAD, channel, shape, Signal.of(rise, base), Signal.of(24 * rise, 24 * base)
        )
    if shape.in_spells or not (shape.distinct or channel == TOTAL):
        return
    weekdays = shape.working & (reference.days.weekdays < 5)  # weekends often keep their own hours
    enough = min((weekdays & days).sum() for days in (reference.healthy, reference.checked)) >= 10
    regular = replace(shape, working=weekdays) if enough and channel == TOTAL else shape
    yield from _edges(channel, regular, departure, reference.healthy, LATE, 1)
    yield from _edges(channel, regular, departure, reference.healthy, EARLY, -1)
    if shape.distinct:
        lift, off = np.maximum(day, 0), shape.working[:, None] * (1 - shape.on)
        size = _on_working_days(shape, night - lift)
        kwh = Signal.of((departure - lift[:, None]) * (off > 0.3), off * shape.swing)
        yield Measure(NIGHT, channel, shape, size, kwh)
    if not shape.working.all():
        yield _closed_days(reference, channel, shape, departure - night[:, None])


def _follows_weather(reference: Reference) -> bool:
    """A fan that cycles with the load says nothing of its time clock."""
    at_full = reference.expected[FAN][reference.at_full(FAN) & reference.healthy[:, None]]
    return bool(at_full.std() > _STEADY_FAN * at_full.mean())


def _on_working_days(shape: Shape, kw: Floats) -> Signal:
    return Signal.of(kw * shape.working, np.where(shape.working, shape.swing, 0.0))


def _edges(
    channel: str, shape: Shape, departure: Floats, healthy: Flags, check: str, step: int
) -> Iterator[Measure]:
    """Each window's rise over what the rest of its day foretells: generalised least squares."""
    night = departure[:, shape.night].mean(axis=1)
    other_end = shape.busy[::step][0]
    far_edge = (other_end + step * np.arange(-1, 2)) % 24
    lowest = np.minimum(night, departure[:, shape.busy].mean(axis=1))
    moved = _on_working_days(shape, lowest - departure[:, far_edge].mean(axis=1))
    lifted = _on_working_days(
        shape, departure[:, shape.busy[: len(shape.busy) // 2 + 1]].mean(axis=1)
    )
    precision = _precision(shape, departure[healthy & shape.working & np.isfinite(night)])
    weights = _WINDOWS @ precision
    rises = departure @ weights.T / (weights * _WINDOWS).sum(axis=1)
    falls = np.minimum(-rises, night[:, None] - departure @ _WINDOWS.T / WINDOW_HOURS)
    for first in shape.windows(step):
        around = (first + np.arange(-2, WINDOW_HOURS + 2)) % 24
        # The day may have stretched or shrunk at its other end too.
        unknown = np.union1d(around, (other_end + step * np.arange(-4, 2)) % 24)
        by_hour = np.linalg.solve(precision[np.ix_(unknown, unknown)], precision[unknown])
        size = _on_working_days(shape, rises[:, first])
        kwh = _on_working_days(shape, departure @ by_hour[np.isin(unknown, around)].sum(axis=0))
        closed = shape.distinct and _WINDOWS[first, shape.busy].sum() <= WINDOW_HOURS / 2
        yield Measure(check, channel, shape, size, kwh, Edge(moved, lifted, falls, bool(closed)))


def _precision(shape: Shape, healthy: Floats) -> Floats:
    """The inverse covariance of a day's 24 departures, from those of the healthy days."""
    seen = healthy.T @ healthy / (max(len(healthy), 1) * shape.swing**2)
    unseen = _LEVEL**2 + _RISE**2 * np.outer(shape.on, shape.on) + _HOURLY**2 * np.eye(24)
    return np.asarray(np.linalg.inv(seen + unseen))


def _closed_days(reference: Reference, channel: str, shape: Shape, extra: Floats) -> Measure:
    """Against what a working day would add, less what the week's working days gained anyway."""
    closed = ~shape.working
    gap = np.maximum(shape.profile - reference.profiles(channel)[reference.types.of_day], 0)
    weeks = (reference.days.numbers - reference.days.numbers[0]) // 7
    by_day = extra[:, shape.busy].mean(axis=1)
    known = shape.working & np.isfinite(by_day)
    gained = np.bincount(weeks, np.where(known, by_day, 0)) / np.maximum(
        np.bincount(weeks, known), 1
    )
    rise = by_day - np.maximum(gained[weeks], 0)
    full = gap[:, shape.busy].mean(axis=1) * closed
    hours = len(shape.busy)
    size, kwh = Signal.of(rise * closed, full), Signal.of(hours * rise * closed, hours * full)
    return Measure(WEEKEND, channel, shape, size, kwh)
