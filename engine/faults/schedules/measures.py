"""Where in the day a meter has risen above its healthy pattern.

A part of the day is set against the parts beside it, so that weather and drift, which lift whole
days, do not look like longer hours.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from engine.faults.channels import FAN, TOTAL
from engine.faults.checks import BASE_LOAD, EARLY, LATE, NIGHT, WEEKEND
from engine.faults.healthy.reference import Reference
from engine.faults.schedules.shapes import Shape, shape_of
from engine.faults.signals import Signal
from engine.inputs.frames import Floats

_FORTNIGHT = 15
_STEADY_FAN = 0.15


@dataclass(frozen=True, eq=False)
class Measure:
    check: str
    channel: str
    shape: Shape
    size: Signal
    """As a share of the rise from night to day; for the base load, of the night's load."""
    kwh: Signal
    moved: Signal | None = None
    """What the other end of the day lost, if the whole day has only moved."""
    lifted: Signal | None = None
    """The rise of the busy hours. A cooling fault lifts them, and the evening unevenly."""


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
    yield from _edges(channel, regular, departure, LATE, 1)
    yield from _edges(channel, regular, departure, EARLY, -1)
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
    channel: str, shape: Shape, departure: Floats, check: str, step: int
) -> Iterator[Measure]:
    night = departure[:, shape.night].mean(axis=1)
    far_edge = (shape.busy[::step][0] + step * np.arange(-1, 2)) % 24
    lowest = np.minimum(night, departure[:, shape.busy].mean(axis=1))
    moved = _on_working_days(shape, lowest - departure[:, far_edge].mean(axis=1))
    lifted = _on_working_days(
        shape, departure[:, shape.busy[: len(shape.busy) // 2 + 1]].mean(axis=1)
    )
    for window, before in shape.windows(step):
        day = departure[:, before].mean(axis=1)
        lately = uniform_filter1d(np.nan_to_num(day - night) * shape.working, _FORTNIGHT)
        on = shape.on[window].mean()  # a rise by day reaches further into the window than a fall
        carried = night + (day - night) * np.where(lately > 0, max(on, 0.7), on / 2)
        size = _on_working_days(shape, departure[:, window].mean(axis=1) - carried)
        around = (window[0] + step * np.arange(-2, 6)) % 24
        around = np.setdiff1d(around, np.r_[shape.night, before])
        usual = night[:, None] + (day - night)[:, None] * shape.on[around]
        kwh = _on_working_days(shape, (departure[:, around] - usual).sum(axis=1))
        yield Measure(check, channel, shape, size, kwh, moved, lifted)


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
