"""The readings that a user's model has seen, and how far a day lies from them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.inputs.frames import Flags, Floats
from engine.site.series.channel import DAY

_MARGIN, _HOURS_OUTSIDE = 0.25, 0.25
_USUAL_SET = 0.02


@dataclass(frozen=True)
class Strangeness:
    """By day and channel."""

    lacking: Flags
    outside: Flags
    weights: Floats

    @property
    def share(self) -> Floats:
        """Of what the model leans on, how much each day lacks or has out of range."""
        return np.asarray((self.lacking | self.outside) @ self.weights)


@dataclass(frozen=True)
class Reach:
    units: dict[str, str]
    """By channel. The lists below are in its order."""
    ranges: list[list[float]]
    """Of the hourly means."""
    weights: list[float]
    """How much the model leans on each. They add up to one."""
    sets: list[list[bool]]
    """The combinations of channels that the records' days had: units differ in their sensors."""
    timed: bool
    step_s: int
    fewest_hours: int

    def strangeness(self, frame: pd.DataFrame) -> Strangeness:
        weights, (low, high) = np.array(self.weights, float), np.array(self.ranges, float).T
        room = _MARGIN * (high - low)
        beyond = (frame < low - room) | (frame > high + room)
        outside = beyond.groupby(frame.index // DAY).mean().to_numpy() >= _HOURS_OUTSIDE
        gaps = np.array(self.sets, bool)[None] & ~_present(frame)[:, None]
        nearest = (gaps @ weights).argmin(axis=1)
        return Strangeness(gaps[np.arange(len(gaps)), nearest], outside, weights)


def _present(frame: pd.DataFrame) -> Flags:
    return frame.notna().groupby(frame.index // DAY).any().to_numpy()


def usual_sets(frame: pd.DataFrame) -> list[list[bool]]:
    """A day on which a logger happened to fail does not make its channel optional."""
    sets, counts = np.unique(_present(frame), axis=0, return_counts=True)
    usual: list[list[bool]] = sets[
        counts >= min(max(_USUAL_SET * counts.sum(), 3), counts.max())
    ].tolist()
    return usual
