"""A term of a model: one channel, transformed and shifted in time.

Channels lie on a regular grid with NaN in its gaps, and time runs along the last axis. A lag is
therefore always the reading exactly that long before, or missing: never the row across a gap.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.inputs.frames import Floats

Channels = Mapping[str, Floats]
Kind = Literal["level", "change", "mean", "above", "clock"]
_KNOWN_SHARE_OF_A_MEAN = 0.9


@dataclass(frozen=True)
class Term:
    channel: str
    lag: int = 0
    """In intervals."""
    kind: Kind = "level"
    span: int = 0
    """The intervals over which a change or a mean is taken, ending at the lag."""
    knot: float = 0.0
    """The level from which `above` counts."""

    @property
    def reach(self) -> int:
        """How many intervals back it looks."""
        return self.lag + self.span - (self.kind == "mean")

    def values(self, channels: Channels) -> Floats:
        x = channels[self.channel]
        if self.kind == "change":
            x = x - shifted(x, self.span)
        elif self.kind == "mean":
            x = _trailing_mean(x, self.span)
        elif self.kind == "above":
            x = np.maximum(x - self.knot, 0)
        return shifted(x, self.lag)


def shifted(x: Floats, lag: int) -> Floats:
    if not lag:
        return x
    moved = np.empty_like(x)
    moved[..., :lag] = np.nan
    moved[..., lag:] = x[..., :-lag]
    return moved


def _trailing_mean(x: Floats, span: int) -> Floats:
    def window_sum(values: Floats) -> Floats:
        running = np.cumsum(values, axis=-1)
        running[..., span:] -= running[..., :-span].copy()
        return running

    known = np.isfinite(x)
    count = window_sum(known.astype(float))
    count[count < _KNOWN_SHARE_OF_A_MEAN * span] = np.nan
    count[..., : span - 1] = np.nan
    return window_sum(np.where(known, x, 0)) / count


def table(terms: Sequence[Term], channels: Channels, rows: NDArray[np.intp]) -> Floats:
    """One row for each term, one column for each of the rising positions `rows`."""
    first = max(0, rows[0] - max(term.reach for term in terms))
    part = {name: values[first : rows[-1] + 1] for name, values in channels.items()}
    inside = rows - first
    found = np.empty((len(terms), len(rows)))
    for term, line in zip(terms, found, strict=True):
        term.values(part).take(inside, out=line, mode="clip")
    return found


def feedback(terms: Sequence[Term], coefficients: Sequence[float], target: str) -> dict[int, float]:
    """The weight of each of the target's own lags."""
    weights: dict[int, float] = {}
    for term, coefficient in zip(terms, coefficients, strict=True):
        if term.channel == target:
            weights[term.lag] = weights.get(term.lag, 0) + coefficient
            if term.kind == "change":
                weights[term.reach] = weights.get(term.reach, 0) - coefficient
    return weights
