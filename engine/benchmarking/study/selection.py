"""The paper's selection of terms, and its outliers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import fdtrc

from engine.benchmarking.energy.fields import EUI
from engine.benchmarking.study.design import Design
from engine.benchmarking.study.least_squares import Influence, influence
from engine.benchmarking.study.sample import Prepared
from engine.inputs.frames import Floats, Rows
from engine.inputs.units import UnitSystem
from engine.learning.study import Suspect

# Choosing a regression's terms: forward, backward, stepwise, by Mallows' Cp, or by components.
#
# Terms go in and out by sweeping one matrix of correlations (Goodnight, 1979), so a step costs the
# same for any number of buildings.

SIGNIFICANCE = 0.05
BUILDINGS_FOR_A_TERM, ALL_SUBSETS_UP_TO = 3, 10
_OWN_SHARE, _EXACT = 0.01, 1e-10
"""A term enters only if the others leave this share of its variance. Nearer copies get large and
opposite coefficients, which go wild on a new building."""


class _Sweep:
    def __init__(self, correlations: Floats) -> None:
        self._matrix = correlations.copy()
        self.inside = np.zeros(len(correlations) - 1, bool)

    def toggle(self, term: int) -> None:
        matrix = self._matrix
        pivot, column = matrix[term, term], matrix[:, term].copy()
        row = matrix[term] / pivot
        matrix -= np.outer(column, row)
        matrix[term], matrix[:, term], matrix[term, term] = row, -column / pivot, 1 / pivot
        self.inside[term] ^= True

    @property
    def terms(self) -> list[int]:
        return np.flatnonzero(self.inside).tolist()

    @property
    def unexplained(self) -> float:
        return max(float(self._matrix[-1, -1]), _EXACT)

    def is_new(self, term: int) -> bool:
        return bool(self._matrix[term, term] > _OWN_SHARE)

    def changes(self) -> Floats:
        """In `unexplained`, for toggling each term. Zero for one that others already say."""
        own = np.diag(self._matrix)[:-1]
        gains = self._matrix[:-1, -1] ** 2 / np.where(own > _OWN_SHARE, own, np.inf)
        return np.where(self.inside, gains, -gains)


@dataclass(frozen=True)
class Selector:
    inputs: Floats
    outcome: Floats
    weights: Floats
    count: float
    """How many independent buildings the rows are worth. It gives the degrees of freedom."""

    @cached_property
    def _moments(self) -> tuple[Floats, Floats, Floats]:
        both = np.column_stack([self.inputs, self.outcome])
        means = np.average(both, axis=0, weights=self.weights)
        scaled = (both - means) * np.sqrt(self.weights / self.weights.sum())[:, None]
        covariance = scaled.T @ scaled
        sizes = np.sqrt(np.diag(covariance))
        sizes = np.where(sizes > 1e-9, sizes, 1.0)
        return means, sizes, covariance / np.outer(sizes, sizes)

    @property
    def _most(self) -> int:
        return int(self.count // BUILDINGS_FOR_A_TERM)

    def _swept(self, terms: Iterable[int]) -> _Sweep:
        sweep = _Sweep(self._moments[2])
        for term in terms:
            sweep.toggle(term)
        return sweep

    def fullest(self, most: int) -> list[int]:
        """Every term that says something new. If they are too many, the best correlated."""
        closeness = np.abs(self._moments[2][:-1, -1])
        sweep = self._swept([])
        for term in np.argsort(-closeness.round(9), kind="stable").tolist():
            if sweep.is_new(term) and sweep.inside.sum() < most:
                sweep.toggle(term)
        return sweep.terms

    @cached_property
    def full(self) -> list[int]:
        return self.fullest(self._most)

    def _p(self, change: float, unexplained: float, terms: int) -> float:
        """Of the partial F test, given the larger of the two regressions."""
        freedom = self.count - terms - 1
        return float(fdtrc(1, freedom, abs(change) * freedom / max(unexplained, _EXACT)))

    def _add(self, sweep: _Sweep) -> bool:
        changes, size = sweep.changes(), len(sweep.terms)
        if size >= min(self._most, len(changes)):
            return False
        best = int(np.where(sweep.inside, np.inf, changes).argmin())
        if self._p(changes[best], sweep.unexplained + changes[best], size + 1) >= SIGNIFICANCE:
            return False
        sweep.toggle(best)
        return True

    def _drop(self, sweep: _Sweep) -> bool:
        if not (terms := sweep.terms):
            return False
        changes = sweep.changes()
        worst = terms[changes[terms].argmin()]
        if self._p(changes[worst], sweep.unexplained, len(terms)) <= SIGNIFICANCE:
            return False
        sweep.toggle(worst)
        return True

    def forward(self) -> list[int]:
        sweep = self._swept([])
        while self._add(sweep):
            pass
        return sweep.terms

    def backward(self) -> list[int]:
        sweep = self._swept(self.full)
        while self._drop(sweep):
            pass
        return sweep.terms

    def stepwise(self) -> list[int]:
        sweep, met = self._swept([]), set()
        while tuple(sweep.terms) not in met:
            met.add(tuple(sweep.terms))
            self._add(sweep)
            while self._drop(sweep):
                pass
        return sweep.terms

    @cached_property
    def _variance(self) -> float:
        return self._swept(self.full).unexplained / max(self.count - len(self.full) - 1, 1)

    def _cp(self, unexplained: float, terms: int) -> float:
        return unexplained / self._variance - self.count + 2 * (terms + 1)

    def cp(self, terms: list[int]) -> float:
        return self._cp(self._swept(terms).unexplained, len(terms))

    def lowest_cp(self) -> list[int]:
        """By descent from the other methods' choices, and of all subsets if the terms are few."""
        starts = [[], self.stepwise(), self.backward(), self.full]
        if len(self.full) <= ALL_SUBSETS_UP_TO:
            starts.append(self._best_subset())
        return min(map(self._descent, starts), key=self.cp)

    def _best_subset(self) -> list[int]:
        sweep = self._swept([])
        best = (self.cp([]), sweep.terms)
        for step in range(1, 2 ** len(self.full)):  # a Gray code: one term changes at a time
            sweep.toggle(self.full[(step & -step).bit_length() - 1])
            terms = sweep.terms
            best = min(best, (self._cp(sweep.unexplained, len(terms)), terms))
        return best[1]

    def _descent(self, start: list[int]) -> list[int]:
        sweep = self._swept(start)
        while True:
            entry = 2 if sweep.inside.sum() < len(self.full) else np.inf
            steps = sweep.changes() / self._variance + np.where(sweep.inside, -2, entry)
            if steps.min(initial=0) > -1e-3:
                return sweep.terms
            sweep.toggle(int(steps.argmin()))

    def components(self) -> Floats:
        """The leading principal components, as many as generalised cross-validation prefers."""
        _, sizes, correlations = self._moments
        variances, axes = np.linalg.eigh(correlations[:-1, :-1])
        leading = np.flatnonzero(variances > _OWN_SHARE)[::-1][: self._most]
        explained = (axes[:, leading].T @ correlations[:-1, -1]) ** 2 / variances[leading]
        freedom = self.count - 1 - np.arange(len(leading) + 1)
        errors = (1 - np.r_[0, explained.cumsum()]) / np.maximum(freedom, 1e-3) ** 2
        return np.asarray(axes[:, leading[: errors.argmin()]] / sizes[:-1, None])

    def basis(self, choose: Callable[["Selector"], list[int]]) -> Floats:
        """A column for each chosen term, as `components` has one for each component."""
        return np.eye(self.inputs.shape[1])[:, choose(self)]

    def line(self, basis: Floats) -> tuple[float, Floats]:
        """The intercept, and a slope for every term."""
        means, sizes, correlations = self._moments
        scaled = basis * sizes[:-1, None]
        scaled = scaled / np.linalg.norm(scaled, axis=0)
        along = np.linalg.solve(
            scaled.T @ correlations[:-1, :-1] @ scaled, scaled.T @ correlations[:-1, -1]
        )
        slopes = scaled @ along * sizes[-1] / sizes[:-1]
        return float(means[-1] - means[:-1] @ slopes), slopes


# The paper's test of extraordinary points: Cook's distance and deleted studentized residuals.

MOST_COOK, MOST_DELETED = 0.5, 3
_BUILDINGS_FOR_A_TERM = 5


@dataclass(frozen=True)
class Outliers:
    influence: Influence
    rows: Rows
    """Places in the sample, the farthest out first."""


def find_outliers(prepared: Prepared, design: Design) -> Outliers:
    """Unweighted, since an error is one whatever the building's weight."""
    sample = prepared.sample
    logs = np.log(sample.eui)
    selector = Selector(design.whole, logs, np.ones(len(logs)), sample.distinct)
    terms = selector.fullest(sample.distinct // _BUILDINGS_FOR_A_TERM)
    found = influence(design.whole[:, terms], logs)
    rows = np.flatnonzero((found.cook > MOST_COOK) | (np.abs(found.deleted) > MOST_DELETED))
    return Outliers(found, rows[np.argsort(-np.abs(found.deleted[rows]), kind="stable")])


def suspects(prepared: Prepared, outliers: Outliers, system: UnitSystem) -> list[Suspect]:
    sample, found, unit = prepared.sample, outliers.influence, EUI.shown_in(system)
    names = prepared.names()
    return [
        Suspect(
            int(sample.buildings.index[row]),
            names[row],
            f"{unit.from_si(sample.eui[row]):,.1f} {unit.symbol}, where buildings like it use "
            f"about {unit.from_si(np.exp(found.without[row])):,.0f} (deleted residual "
            f"{found.deleted[row]:+.1f}, Cook's distance {found.cook[row]:.2f}).",
        )
        for row in outliers.rows.tolist()
    ]
