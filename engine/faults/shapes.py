"""The parts of a healthy day: the busy hours, the night, and the fall and rise between them."""

from dataclasses import dataclass

import numpy as np

from engine.faults.day_types import DayTypes
from engine.faults.days import Mask
from engine.inputs.frames import Floats

SHIFT_HOURS = 3
_LEAST_SWING = 0.12
_FEWEST_BUSY_HOURS, _FEWEST_QUIET_HOURS = 4, 5


@dataclass(frozen=True, eq=False)
class Shape:
    """By day type, or by day type and hour."""

    open: Mask
    """The types with one clear busy stretch and a night."""
    closed: Mask
    swing: Floats
    """From the night's level to the day's."""
    on: Floats
    """0 at the night's level, 1 at the day's."""
    core: Mask
    night: Mask
    if_late: Floats
    """What staying on for `SHIFT_HOURS` more would add, as a share of the swing."""
    if_early: Floats


def shape_of(profiles: Floats, types: DayTypes) -> Shape | None:
    """None for a meter that reads nothing."""
    if profiles.max() <= 0:
        return None
    ordered = np.sort(profiles, axis=1)
    low, high = ordered[:, 1:5].mean(axis=1), ordered[:, -6:-1].mean(axis=1)
    swing = high - low
    on = np.clip((profiles - low[:, None]) / np.maximum(swing, 1e-9)[:, None], 0, 1)
    closed = (swing < 0.35 * swing.max()) & (high < low.min() + 0.5 * swing.max())
    closed &= swing.max() > _LEAST_SWING * high.max()
    opened = np.zeros(types.count, bool)
    core, night = np.zeros((2, *on.shape), bool)
    if_late, if_early = np.zeros((2, *on.shape))
    for kind, day in enumerate(on):
        quiet = _longest_run(day < 0.5)
        busy = np.setdiff1d(np.arange(24), quiet)
        night[kind, np.argsort(profiles[kind])[:4]] = True
        if closed[kind] or swing[kind] < _LEAST_SWING * high[kind]:
            continue
        if len(busy) < _FEWEST_BUSY_HOURS or len(quiet) < _FEWEST_QUIET_HOURS:
            continue
        if (day[busy] >= 0.5).mean() < 0.7:  # short spells, such as prayers, move with the season
            continue
        opened[kind] = True
        middle = round(len(quiet) * 0.58)
        dark = quiet[max(middle - 1 - len(quiet) // 14, 0) : middle + 1 + len(quiet) // 12]
        night[kind] = np.isin(np.arange(24), dark)
        after = (quiet[0] + np.arange(-4, list(quiet).index(dark[0]))) % 24
        before = (dark[-1] + np.arange(1, list(quiet)[::-1].index(dark[-1]) + 4)) % 24
        for added, hours, step in ((if_late, after, 1), (if_early, before, -1)):
            held = np.max([np.roll(day, step * h) for h in range(SHIFT_HOURS + 1)], axis=0)
            added[kind, hours] = np.where(held - day > 0.1, held - day, 0)[hours]
        moving = (if_late[kind] > 0) | (if_early[kind] > 0)
        core[kind] = (day > 0.7) & ~moving if ((day > 0.7) & ~moving).any() else day > 0.7
    night[closed] = night[swing.argmax()]
    return Shape(opened, closed, swing, on, core, night, if_late, if_early)


def _longest_run(hours: Mask) -> list[int]:
    """The longest unbroken stretch of these hours, through midnight if need be."""
    longest: list[int] = []
    for first in np.flatnonzero(hours & ~np.roll(hours, 1)):
        length = int(np.argmin(np.roll(hours, -first)))
        if length > len(longest):
            longest = [(first + step) % 24 for step in range(length)]
    return longest
