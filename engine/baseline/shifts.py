"""Sudden, lasting changes of a meter against its baseline."""

from dataclasses import dataclass, replace

import numpy as np

from engine.baseline.guideline14 import autocorrelation, independent_share
from engine.inputs.frames import Floats, Ints

_LARGE, _SMALLEST = 0.15, 0.07
"""Of the predicted use. A shift between the two must stand twice as far out of the scatter."""
_LOWEST_LEVEL = 0.15
"""Keeps the size of a rise from next to nothing finite."""
_SHORTEST_DAYS, _FEWEST_POINTS = 35, 3
_SUDDEN_DAYS, _SUDDEN_SHARE = 14, 0.6
"""So much of a shift must be done within so many days."""
_STANDARD_ERRORS = 4
"""High, since the best of hundreds of days is picked."""
_MOST_SPLITS = 2
_BACK_WITHIN = 0.05
_LONGEST_DIP_DAYS = 122
"""Four months. A lower level that lasted longer was the building's normal one."""


@dataclass(frozen=True)
class Shift:
    day: int
    """The number of the first day at the new level."""
    size: float
    """As a share of the level before it."""
    per_day: float
    level: float = 1
    """Measured over predicted use after it."""
    error: float = 0
    """The standard error of the change in that level."""
    dip_from: int | None = None
    """Of a rise that ends a dip: the day on which the dip began. `size` and `per_day` are then
    against the level before the dip."""

    @property
    def is_lasting(self) -> bool:
        """Not merely the return from a dip."""
        return self.dip_from is None or self.size >= _BACK_WITHIN


@dataclass(frozen=True)
class Totals:
    """Days or bills in order: their numbers and lengths, and their totals."""

    numbers: Ints
    days: Floats
    measured: Floats
    predicted: Floats

    def part(self, kept: slice) -> "Totals":
        return Totals(*(values[kept] for values in vars(self).values()))

    @property
    def level(self) -> float:
        return float(self.measured.sum() / self.predicted.sum())


def find(totals: Totals, splits: int = _MOST_SPLITS) -> list[Shift]:
    """In order. A rise that ends a dip is measured from the level before the dip, which at the
    start of the period is the baseline's."""
    if not (found := _segmented(totals, splits)):
        return []
    start = int(totals.numbers[0])
    level_before, level = 1.0, totals.part(slice(_place(totals, found))).level
    shifts = []
    for shift in found:
        after_a_dip = level < level_before and shift.day - start <= _LONGEST_DIP_DAYS
        if after_a_dip and shift.level > max(level, level_before - _BACK_WITHIN):
            lasting_share = (shift.level - level_before) / (shift.level - level)
            size, per_day = shift.level / level_before - 1, lasting_share * shift.per_day
            shifts.append(replace(shift, size=size, per_day=per_day, dip_from=start))
        else:
            shifts.append(shift)
        level_before, level, start = level, shift.level, shift.day
    return shifts


def _place(totals: Totals, shifts: list[Shift]) -> int | None:
    """The row at which the first of them starts."""
    return int(np.searchsorted(totals.numbers, shifts[0].day)) if shifts else None


def _segmented(totals: Totals, splits: int) -> list[Shift]:
    """By binary segmentation of measured over predicted use, which a measure that only saves in
    one season leaves level, where their difference would step twice a year."""
    at = _best_split(totals) if splits else None
    if at is None:
        return []
    before, after = totals.part(slice(at)), totals.part(slice(at, None))
    earlier, later = _segmented(before, splits - 1), _segmented(after, splits - 1)
    # Its neighbours are the segments up to the next shifts, if there are any.
    before = before.part(slice(_place(before, earlier[-1:]), None))
    after = after.part(slice(_place(after, later)))
    step, error = after.level - before.level, _standard_error(before, after)
    clear = _STANDARD_ERRORS * error * (1 if abs(step) >= _LARGE else 2)
    if abs(step) < max(_SMALLEST, clear) or not _is_sudden(before, after):
        return earlier + later
    per_day = float(step * after.predicted.sum() / after.days.sum())
    size = step / max(before.level, _LOWEST_LEVEL)
    return [*earlier, Shift(int(after.numbers[0]), size, per_day, after.level, error), *later]


def _best_split(totals: Totals) -> int | None:
    days, measured, predicted = (
        np.cumsum(values) for values in (totals.days, totals.measured, totals.predicted)
    )
    count = np.arange(1, len(days) + 1)
    if not len(days) or predicted[-1] <= 0:
        return None
    share = predicted / predicted[-1]
    possible = (
        (np.minimum(days, days[-1] - days) >= _SHORTEST_DAYS)
        & (np.minimum(count, count[-1] - count) >= _FEWEST_POINTS)
        & (np.abs(share - 0.5) < 0.45)  # a twentieth of the predicted use on each side
    )
    if not possible.any():
        return None
    gain = (measured - share * measured[-1])[possible] ** 2 / (share * (1 - share))[possible]
    return int(count[possible][gain.argmax()])


def _standard_error(before: Totals, after: Totals) -> float:
    """Of the difference between their levels, from the scatter on either side."""
    sides = before, after
    errors = np.concatenate([side.measured - side.level * side.predicted for side in sides])
    variance = errors @ errors / (len(errors) - 2) / independent_share(autocorrelation(errors))
    return float(np.sqrt(variance * sum(len(s.days) / s.predicted.sum() ** 2 for s in sides)))


def _is_sudden(before: Totals, after: Totals) -> bool:
    """Mostly done within two weeks or two bills."""
    near = max(round(_SUDDEN_DAYS / after.days.mean()), 2)
    last, first = before.part(slice(-near, None)), after.part(slice(near))
    if min(last.predicted.sum(), first.predicted.sum()) <= 0:
        return False
    return (first.level - last.level) / (after.level - before.level) >= _SUDDEN_SHARE
