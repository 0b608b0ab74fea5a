"""The parts of a healthy working day: the busy hours, the night, and the hours between them."""

from dataclasses import dataclass

import numpy as np

from engine.faults.healthy.day_types import DayTypes, on_share
from engine.inputs.frames import Flags, Floats, Ints

WINDOW_HOURS = 4
_LEAST_SWING = 0.15
_FEWEST_BUSY_HOURS, _FEWEST_QUIET_HOURS = 4, 5
_USUAL_BUSY, _USUAL_NIGHT = np.arange(8, 18), np.arange(2, 5)


@dataclass(frozen=True, eq=False)
class Shape:
    working: Flags
    """By day; the other days are closed ones."""
    profile: Floats
    """Of a working day."""
    busy: Ints
    """Hours, from opening to closing. They may run through midnight, as may the night's."""
    night: Ints
    distinct: bool
    """Whether the meter shows the hours. If not, those of an office are assumed."""
    in_spells: bool
    """Short spells of use, such as prayers, move with the season."""

    @property
    def on(self) -> Floats:
        return on_share(self.profile)

    @property
    def swing(self) -> float:
        return float(max(np.ptp(self.profile), _LEAST_SWING * self.profile.mean()))

    def windows(self, step: int) -> Ints:
        """The first hour of each window into which the day could stretch.

        They lie at the building's own edge and at an office's, since a flat or night-time load
        hides its closing. `step` is 1 for the evening and -1 for the morning.
        """
        edges = [busy[::step][-1] for busy in (self.busy, _USUAL_BUSY)]
        nearest = np.add.outer(edges, step * np.arange(WINDOW_HOURS))
        return np.unique((nearest - (step < 0) * (WINDOW_HOURS - 1)) % 24)


def shape_of(values: Floats, types: DayTypes, healthy: Flags) -> Shape | None:
    """None for a meter that reads nothing."""
    profiles = types.profiles(values, healthy)
    if profiles.max() <= 0:
        return None
    rise = np.sort(profiles, axis=1)[:, -7:-1].mean(axis=1) - profiles.min()
    closed = (rise < 0.55 * rise.max()) & (rise.max() > _LEAST_SWING * profiles.mean())
    working = ~closed[types.of_day]
    profile = values[working & healthy & np.isfinite(values[:, 0])].mean(axis=0)
    ordered = np.sort(profile)
    low, high = ordered[1:5].mean(), ordered[-6:-1].mean()
    raised = profile >= (low + high) / 2
    quiet = _longest_run(~raised)
    busy = (quiet[-1] + 1 + np.arange(24 - len(quiet))) % 24 if len(quiet) else quiet
    swings = bool(high - low > _LEAST_SWING * profile.mean())
    spells = swings and len(busy) > 0 and raised[busy].mean() < 0.7 and low < 0.4 * high
    if not swings or len(busy) < _FEWEST_BUSY_HOURS or len(quiet) < _FEWEST_QUIET_HOURS:
        return Shape(working, profile, _USUAL_BUSY, _USUAL_NIGHT, False, bool(spells))
    middle = round(0.54 * len(quiet)) - 1
    night = quiet[middle : middle + 2 + (len(quiet) > 12)]
    return Shape(working, profile, busy, night, True, bool(spells))


def _longest_run(hours: Flags) -> Ints:
    """The longest unbroken stretch of these hours, through midnight if need be."""
    firsts = np.flatnonzero(hours & ~np.roll(hours, 1))
    runs = ((first + np.arange(np.argmin(np.roll(hours, -first)))) % 24 for first in firsts)
    return max(runs, key=len, default=firsts)
