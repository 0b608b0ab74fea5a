"""Sudden, lasting changes of a meter against its baseline."""

from dataclasses import dataclass

import numpy as np

from engine.baseline.guideline14 import autocorrelation, independent_share
from engine.inputs.frames import Floats, Ints

SMALLEST = 0.15
"""Of the predicted use."""
_SHORTEST_DAYS, _FEWEST_POINTS = 35, 3
_SUDDEN_DAYS, _SUDDEN_SHARE = 14, 0.6
_STANDARD_ERRORS = 4
_MOST_SPLITS = 2


@dataclass(frozen=True)
class Shift:
    day: int
    """The number of the first day at the new level."""
    size: float
    """As a share of the level before it."""
    per_day: float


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
    """By binary segmentation of measured over predicted use, which a measure that only saves in
    one season leaves level, where their difference would step twice a year."""
    at = _best_split(totals) if splits else None
    if at is None:
        return []
    before, after = totals.part(slice(at)), totals.part(slice(at, None))
    earlier, later = find(before, splits - 1), find(after, splits - 1)
    # Its neighbours are the stretches up to the next shifts, if there are any.
    before = before.part(
        slice(np.searchsorted(before.numbers, earlier[-1].day) if earlier else 0, None)
    )
    after = after.part(slice(np.searchsorted(after.numbers, later[0].day) if later else None))
    size = after.level - before.level
    if not _stands_out(before, after, size):
        return earlier + later
    per_day = size * after.predicted.sum() / after.days.sum()
    return [
        *earlier,
        Shift(int(after.numbers[0]), size / max(before.level, SMALLEST), float(per_day)),
        *later,
    ]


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
        & (np.abs(share - 0.5) < 0.45)
    )
    if not possible.any():
        return None
    gain = (measured - share * measured[-1])[possible] ** 2 / (share * (1 - share))[possible]
    return int(count[possible][gain.argmax()])


def _stands_out(before: Totals, after: Totals, size: float) -> bool:
    """Large, beyond the scatter on either side, and mostly done within two weeks or a bill."""
    sides = before, after
    errors = np.concatenate([side.measured - side.level * side.predicted for side in sides])
    variance = errors @ errors / (len(errors) - 2) / independent_share(autocorrelation(errors))
    error = np.sqrt(variance * sum(len(side.days) / side.predicted.sum() ** 2 for side in sides))
    near = max(round(_SUDDEN_DAYS / after.days.mean()), 2)
    edges = before.part(slice(-near, None)), after.part(slice(near))
    if min(edge.predicted.sum() for edge in edges) <= 0:
        return False
    sudden = (edges[1].level - edges[0].level) * np.sign(size) >= _SUDDEN_SHARE * abs(size)
    return bool(abs(size) >= max(SMALLEST, _STANDARD_ERRORS * float(error)) and sudden)
