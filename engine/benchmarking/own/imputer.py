"""Regression imputation: a blank input becomes its regression on the inputs that are given.

One mean and covariance, found by expectation-maximisation, hold that regression for every pattern
of blanks. It never sees the outcome.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.inputs.frames import Flags, Floats

Indices = NDArray[np.intp]
_CELLS_AT_ONCE, _CELLS_TO_SPEND, _PASSES = 2_000_000, 3_000_000, (1, 12)


def _batches(blank: Flags) -> Iterator[tuple[Indices, Indices]]:
    """Rows with equally many blanks, and for each the columns of its blanks."""
    counts = blank.sum(axis=1)
    for count in np.unique(counts[counts > 0]).tolist():
        alike, step = np.flatnonzero(counts == count), max(_CELLS_AT_ONCE // count**2, 1)
        for start in range(0, len(alike), step):
            rows = alike[start : start + step]
            yield rows, np.nonzero(blank[rows])[1].reshape(len(rows), count)


@dataclass(frozen=True)
class Imputer:
    means: Floats
    sizes: Floats
    precision: Floats
    """The inverse covariance of the inputs, each divided by its size."""

    def among(self, columns: Indices) -> Floats:
        return self.precision[columns[:, :, None], columns[:, None, :]]

    def fill(self, values: Floats) -> Floats:
        blank = np.isnan(values)
        scores = np.where(blank, 0, (values - self.means) / self.sizes)
        pulls = scores @ self.precision
        for rows, columns in _batches(blank):
            pull = pulls[rows[:, None], columns, None]
            scores[rows[:, None], columns] = -np.linalg.solve(self.among(columns), pull)[:, :, 0]
        return np.where(blank, self.means + self.sizes * scores, values)

    def doubt(self, values: Floats, slopes: Floats) -> Floats:
        """The variance that each row's blanks add to a regression with these slopes."""
        variance = np.zeros(len(values))
        for rows, columns in _batches(np.isnan(values)):
            open_slopes = (slopes * self.sizes)[columns][:, :, None]
            carried = np.linalg.solve(self.among(columns), open_slopes)
            variance[rows] = (open_slopes * carried).sum(axis=(1, 2))
        return variance

    def explained(self) -> Floats:
        """For each input, the R² of its regression on all the others."""
        spread = np.diag(np.linalg.inv(self.precision)) * np.diag(self.precision)
        return np.asarray(1 - 1 / spread)

    def stored(self) -> dict[str, Any]:
        return {name: values.round(7).tolist() for name, values in vars(self).items()}

    @classmethod
    def restored(cls, table: dict[str, Any]) -> "Imputer":
        means, sizes = (np.array(table[name], float) for name in ("means", "sizes"))
        return cls(
            means, sizes, np.array(table["precision"], float).reshape(len(means), len(means))
        )


def fit_imputer(values: Floats) -> Imputer:
    """The covariance leans towards none by half a row for each input, so that few rows do not
    make wild regressions. A column with nothing in it is filled with zeros."""
    blank, (count, width) = np.isnan(values), values.shape
    given = np.maximum(count - blank.sum(axis=0), 1)
    means = np.nansum(values, axis=0) / given
    sizes = np.sqrt(np.nansum((values - means) ** 2, axis=0) / given)
    sizes = np.where(sizes > 1e-5, sizes, 1.0)
    prior = 1 + width / 2

    def estimate(filled: Floats, unseen: Floats) -> Imputer:
        centre = filled.mean(axis=0)
        scores = (filled - centre) / sizes
        covariance = (scores.T @ scores + unseen + prior * np.eye(width)) / (count + prior)
        return Imputer(centre, sizes, np.linalg.inv(covariance))

    imputer = estimate(np.where(blank, means, values), np.diag(blank.sum(axis=0) * 1.0))
    cells = int((blank.sum(axis=1) ** 2).sum()) + 2 * blank.size
    for _ in range(np.clip(_CELLS_TO_SPEND // cells, *_PASSES) if blank.any() else 0):
        imputer = estimate(imputer.fill(values), _unseen(imputer, blank))
    return imputer


def _unseen(imputer: Imputer, blank: Flags) -> Floats:
    """The scatter that filled values lack, summed over the rows."""
    _, first, repeats = np.unique(
        np.packbits(blank, axis=1), axis=0, return_index=True, return_counts=True
    )
    width = blank.shape[1]
    total = np.zeros(width**2)
    for rows, columns in _batches(blank[first]):
        left = np.linalg.inv(imputer.among(columns)) * repeats[rows, None, None]
        places = columns[:, :, None] * width + columns[:, None, :]
        total += np.bincount(places.ravel(), left.ravel(), width**2)
    return total.reshape(width, width)
