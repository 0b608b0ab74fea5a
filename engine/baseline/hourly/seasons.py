"""What the regression leaves, carried to other days by a Gaussian process.

Part of it returns each year, as school holidays do; part lasts, as a new tenant does; the rest
passes. A day's level and its 24-hour shape each have their own weights.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from engine.baseline.hourly.hours import Hours
from engine.baseline.hourly.likeness import PASSING, likeness
from engine.inputs.frames import Floats, Ints

JITTER = 1e-2
_FEWEST_HOURS = 12
_DAYS_AT_ONCE = 128


@dataclass(frozen=True)
class Seasons:
    hours: Hours
    known: Ints
    weights: Floats
    """A row for the level and one for the shape, a column for each way of being alike."""
    solved: tuple[Floats, ...]

    def predict(self, hours: Hours) -> Floats:
        """Without what passes, so that the baseline's own days are not simply repeated."""
        weights, count = (self.weights * ~PASSING).astype("f4"), len(hours.days.numbers)
        days = np.zeros((count, 24))
        for rows in np.array_split(np.arange(count), 1 + count // _DAYS_AT_ONCE):
            links = np.tensordot(weights, likeness(hours, rows, self.hours, self.known), 1)
            days[rows] = sum(link @ part for link, part in zip(links, self.solved, strict=True))
        return days[hours.day, hours.hour]


def level_and_shape(by_day: Floats) -> tuple[Floats, Floats]:
    level = np.nanmean(by_day, axis=1, keepdims=True)
    return level, np.nan_to_num(by_day - level)


def fit(hours: Hours, left: Floats, weights: Floats) -> Seasons:
    by_day = hours.by_day(left)
    counts = np.isfinite(by_day).sum(axis=1)
    known = np.flatnonzero(counts >= min(_FEWEST_HOURS, counts.max()))
    covariances = np.tensordot(weights.astype("f4"), likeness(hours, known, hours, known), 1)
    solved = tuple(
        linalg.cho_solve(linalg.cho_factor(covariance + JITTER * np.eye(len(known))), part)
        for covariance, part in zip(covariances, level_and_shape(by_day[known]), strict=True)
    )
    return Seasons(hours, known, weights, solved)
