"""The terms of an ARX model, their moments and their least-squares fit.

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
    """One channel, transformed and shifted in time."""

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
        return self.lag + (self.span - 1 if self.kind == "mean" else self.span)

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


# Least squares from cross-products, so that hundreds of models cost one pass over the rows.

_CHUNK_CELLS = 3_000_000
_FLAT = 1e-9
_RIDGE = 1e-12


@dataclass(frozen=True)
class Moments:
    """Means and cross-products about them: all that least squares needs of some rows."""

    count: int
    mean: Floats
    products: Floats

    @classmethod
    def of(cls, terms: Sequence[Term], channels: Channels, rows: NDArray[np.intp]) -> "Moments":
        """Taken a part at a time, so that memory does not grow with the record."""
        total = cls(0, np.zeros(len(terms)), np.zeros((len(terms), len(terms))))
        for part in np.array_split(rows, 1 + len(rows) * len(terms) // _CHUNK_CELLS):
            values = table(terms, channels, part)
            mean = values.mean(axis=1)
            values -= mean[:, None]
            total += cls(len(part), mean, values @ values.T)
        return total

    def __add__(self, other: "Moments") -> "Moments":
        """By the pairwise update of Chan, Golub and LeVeque (1979)."""
        count, gap = self.count + other.count, other.mean - self.mean
        between = np.outer(gap, gap) * self.count * other.count / count
        mean = self.mean + gap * other.count / count
        return Moments(count, mean, self.products + other.products + between)

    @property
    def varies(self) -> NDArray[np.bool_]:
        spread: Floats = np.sqrt(self.products.diagonal() / self.count)
        return np.asarray(spread > _FLAT * (1 + np.abs(self.mean)))

    def only(self, members: Sequence[int]) -> "Moments":
        at = np.array(members)
        return Moments(self.count, self.mean[at], self.products[at[:, None], at])

    @property
    def correlations(self) -> Floats:
        spread = np.sqrt(self.products.diagonal())
        return np.asarray(self.products / np.outer(spread, spread))

    def regression(self) -> "LinearFit":
        """The last variable on the others, with an intercept."""
        spread, correlations = np.sqrt(self.products.diagonal()), self.correlations
        # The inverse's diagonal holds the VIFs. The ridge makes those of exactly collinear terms
        # enormous, where they would be an error.
        inverse = np.linalg.inv(correlations[:-1, :-1] + _RIDGE * np.eye(len(spread) - 1))
        slopes = inverse @ correlations[-1, :-1] * spread[-1] / spread[:-1]
        return LinearFit(
            slopes,
            float(self.mean[-1] - slopes @ self.mean[:-1]),
            np.abs(inverse.diagonal()),
            inverse / np.outer(spread[:-1], spread[:-1]),
        )

    def squared_error(self, model: "LinearFit") -> float:
        """Summed over these rows, which need not be those that the model was fitted to."""
        weights = np.append(-model.slopes, 1)
        bias = weights @ self.mean - model.intercept
        return max(0.0, float(weights @ self.products @ weights + self.count * bias**2))

    def adjusted_r2(self, squared_error: float, terms: int) -> float:
        unexplained = squared_error / float(self.products[-1, -1])
        return 1 - unexplained * (self.count - 1) / (self.count - terms - 1)


@dataclass(frozen=True)
class LinearFit:
    slopes: Floats
    intercept: float
    vif: Floats
    inverse_products: Floats
