"""The parts of a regression trained on a user's buildings: imputation, terms and spread.

The fields of these dataclasses are the keys of the model file's tables.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.benchmarking.mixes import Mix
from engine.benchmarking.survey.regression import HIGH, LEVELS, LOW
from engine.benchmarking.uses import MIXED, USES
from engine.inputs.frames import Flags, Floats, look_up
from engine.learning.scoring import weighted_quantiles

# Regression imputation: a blank input becomes its regression on the inputs that are given.
#
# One mean and covariance, found by expectation-maximisation (Dempster, Laird and Rubin, 1977), hold
# that regression for every pattern of blanks. It never sees the outcome.

Indices = NDArray[np.intp]
_CELLS_AT_ONCE, _CELLS_TO_SPEND, _PASSES = 2_000_000, 3_000_000, (1, 12)
"""These bound the memory and the time. A large table settles in few passes."""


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

    def variance(self, values: Floats, slopes: Floats) -> Floats:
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

    def estimate(filled: Floats, scatter: Floats) -> Imputer:
        centre = filled.mean(axis=0)
        scores = (filled - centre) / sizes
        covariance = (scores.T @ scores + scatter + prior * np.eye(width)) / (count + prior)
        return Imputer(centre, sizes, np.linalg.inv(covariance))

    imputer = estimate(np.where(blank, means, values), np.diag(blank.sum(axis=0) * 1.0))
    cells = int((blank.sum(axis=1) ** 2).sum()) + 2 * blank.size
    for _ in range(np.clip(_CELLS_TO_SPEND // cells, *_PASSES) if blank.any() else 0):
        imputer = estimate(imputer.fill(values), _conditional_scatter(imputer, blank))
    return imputer


def _conditional_scatter(imputer: Imputer, blank: Flags) -> Floats:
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


# From a building's entries to the numbers that a user's model takes. Unknown is NaN.

MIX, AREA = "mix", "floor_area_m2"
DENSITY_AREA_M2 = 100


@cache
def is_within(use: str, broader: str) -> bool:
    if MIXED in (use, broader):
        return use == broader
    return broader in (use, USES[use].survey_type) or use in USES[broader].parts


def kind_of(mix: Mix) -> str:
    """The broad type of the main use. Empty if no use is known."""
    main = mix[0][0] if mix else ""
    return main if main in ("", MIXED) else USES[main].survey_type or main


def kinds_of(buildings: pd.DataFrame) -> list[str]:
    return [kind_of(mix) for mix in buildings[MIX]]


@dataclass(frozen=True)
class Term:
    column: str
    level: str = ""
    """If given, the term is 1 for this word and 0 for another, or a use's share of the area."""
    vague: Sequence[str] = ()
    """Uses too broad to tell whether the level applies."""
    per_area: bool = False
    log_after: float | None = None
    """If given, it is added and the logarithm taken."""
    low: float = 0.0
    high: float = 1.0
    """A value beyond the limits counts as the nearer one."""
    blank: float | None = None
    """What a blank means, where it means something."""

    def numbers(self, buildings: pd.DataFrame) -> Floats:
        values = buildings[self.column].to_numpy(float)
        if self.per_area:
            values = values * DENSITY_AREA_M2 / buildings[AREA].to_numpy(float)
        if self.log_after is not None:
            values = np.log(np.maximum(values + self.log_after, np.finfo(float).tiny))
        return values

    def flags(self, distinct: Sequence[str | Mix]) -> Floats:
        return np.array([self._flag(entry) for entry in distinct], float)

    def _flag(self, entry: str | Mix) -> float:
        if isinstance(entry, str):
            return entry == self.level if entry else np.nan
        if not entry or any(use in self.vague for use, _ in entry):
            return np.nan
        return sum(share for use, share in entry if is_within(use, self.level))


def values_of(terms: Sequence[Term], buildings: pd.DataFrame) -> Floats:
    """A column for each term."""
    values = np.empty((len(buildings), len(terms)))
    coded: dict[str, tuple[np.ndarray, list[str | Mix]]] = {}
    for index, term in enumerate(terms):
        if not term.level:
            values[:, index] = np.clip(term.numbers(buildings), term.low, term.high)
            if term.blank is not None:
                values[np.isnan(values[:, index]), index] = term.blank
            continue
        if term.column not in coded:
            cells = buildings[term.column]
            found = pd.factorize(cells.map(tuple) if term.column == MIX else cells)
            coded[term.column] = found[0], list(found[1])
        codes, distinct = coded[term.column]
        values[:, index] = term.flags(distinct)[codes]
    return values


# How buildings scatter about a user's model, from its errors on buildings that it had not seen.

_BUILDINGS_FOR_HALF_TRUST = {"type": 30, "area": 150}
"""With so many buildings, a type's own scatter, or the trend of the scatter with the area, counts
for half. The rest is the pooled scatter, or no trend."""
_NARROWEST, _WINSORISED_ABOVE = 0.005, 0.95


@dataclass(frozen=True)
class Spread:
    scatter: dict[str, float]
    """By broad type, as a standard deviation of the log EUI. Other types are under `""`."""
    narrows: float
    """The scatter goes with the floor area to the power of minus this."""
    log_areas: list[float]
    """The lowest, the usual and the highest."""
    shape: list[float]
    """The errors at each of `LEVELS`, in units of the scale."""

    def scale(self, kinds: list[str], log_areas: Floats) -> Floats:
        low, usual, high = self.log_areas
        deviation = np.nan_to_num(np.clip(log_areas, low, high) - usual)
        by_kind = look_up(kinds, self.scatter, self.scatter[""])
        return np.asarray(by_kind * np.exp(-self.narrows * deviation))

    def curves(
        self, centre: Floats, kinds: list[str], log_areas: Floats, variance: Floats | float = 0.0
    ) -> Floats:
        scale = np.sqrt(self.scale(kinds, log_areas) ** 2 + variance)
        return np.asarray(np.exp(centre[:, None] + np.outer(scale, [*self.shape, 0])))


def fit_spread(
    errors: Floats, kinds: list[str], log_areas: Floats, weights: Floats, count: float
) -> Spread:
    """`count` is the effective number of independent buildings. The mean absolute error of a
    normal distribution, times √(π/2), is its standard deviation."""
    sizes = np.clip(np.abs(errors), 0, np.quantile(np.abs(errors), _WINSORISED_ABOVE)) + _NARROWEST
    known = log_areas[~np.isnan(log_areas)]
    limits = [known.min(), known.mean(), known.max()] if len(known) else [0.0] * 3
    deviation = np.nan_to_num(log_areas - limits[1])
    slope = deviation @ np.log(sizes + sizes.mean() / 5) / (deviation @ deviation + 1)
    narrows = -float(slope) * count / (count + _BUILDINGS_FOR_HALF_TRUST["area"])
    sizes = sizes * np.exp(narrows * deviation) * np.sqrt(np.pi / 2)
    pooled = float(np.average(sizes, weights=weights))
    scatter, of_row = {"": pooled}, np.array(kinds)
    for kind in sorted(set(kinds) - {""}):
        rows = of_row == kind
        effective = rows.mean() * count
        of_kind = np.average(sizes[rows], weights=weights[rows])
        trust = effective / (effective + _BUILDINGS_FOR_HALF_TRUST["type"])
        scatter[kind] = float(pooled + trust * (of_kind - pooled))
    spread = Spread(scatter, narrows, [float(limit) for limit in limits], [])
    levels = (LEVELS * (count + 1) - 0.5) / count  # the next building may lie beyond those seen
    shape = weighted_quantiles(errors / spread.scale(kinds, log_areas), weights, levels)
    shape = np.where(LEVELS[LOW] >= LEVELS, np.minimum(shape, 0), shape)
    shape = np.where(LEVELS[HIGH] <= LEVELS, np.maximum(shape, 0), shape)
    shape += _NARROWEST * (LEVELS - 0.5)  # so that it rises, and the range holds the estimate
    return Spread(scatter, narrows, spread.log_areas, shape.tolist())
