"""Least squares from cross-products, so that hundreds of models cost one pass over the rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.baseline.arx.terms import Channels, Term, table
from engine.inputs.frames import Floats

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
        """Taken a stretch at a time, so that memory does not grow with the record."""
        total = cls(0, np.zeros(len(terms)), np.zeros((len(terms), len(terms))))
        for part in np.array_split(rows, 1 + len(rows) * len(terms) // _CHUNK_CELLS):
            values = table(terms, channels, part)
            mean = values.mean(axis=1)
            values -= mean[:, None]
            total += cls(len(part), mean, values @ values.T)
        return total

    def __add__(self, other: "Moments") -> "Moments":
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

    def regression(self) -> "Regression":
        """The last variable on the others, with an intercept."""
        spread, correlations = np.sqrt(self.products.diagonal()), self.correlations
        # The ridge gives exactly collinear terms an enormous VIF instead of an error.
        inverse = np.linalg.inv(correlations[:-1, :-1] + _RIDGE * np.eye(len(spread) - 1))
        slopes = inverse @ correlations[-1, :-1] * spread[-1] / spread[:-1]
        return Regression(
            slopes,
            float(self.mean[-1] - slopes @ self.mean[:-1]),
            np.abs(inverse.diagonal()),
            inverse / np.outer(spread[:-1], spread[:-1]),
        )

    def squared_error(self, model: "Regression") -> float:
        """Summed over these rows, which need not be those that the model was fitted to."""
        weights = np.append(-model.slopes, 1)
        bias = weights @ self.mean - model.intercept
        return max(0.0, float(weights @ self.products @ weights + self.count * bias**2))

    def adjusted_r2(self, squared_error: float, terms: int) -> float:
        unexplained = squared_error / float(self.products[-1, -1])
        return 1 - unexplained * (self.count - 1) / (self.count - terms - 1)


@dataclass(frozen=True)
class Regression:
    slopes: Floats
    intercept: float
    vif: Floats
    inverse_products: Floats
