"""The paper's regressions: their terms, the ways of selecting them, their tests and outliers."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import fdtrc
from statsmodels.regression.linear_model import OLS, WLS
from statsmodels.stats.outliers_influence import OLSInfluence

from engine.benchmarking.custom.columns import PREFIX
from engine.benchmarking.custom.model import filled
from engine.benchmarking.custom.regression import (
    AREA,
    MIX,
    Imputer,
    Term,
    fit_imputer,
    is_within,
    values_of,
)
from engine.benchmarking.energy.fields import EUI
from engine.benchmarking.study.training_set import COUNTS, YEAR, BuildingRecords, BuildingSample
from engine.benchmarking.uses import USES
from engine.inputs.frames import Floats, Rows
from engine.inputs.units import UnitSystem
from engine.learning.ridge import solve_normal_equations
from engine.learning.study import Suspect
from engine.results.wording import significant

# From the rows that a fit may see: its terms, and the regressions that fill their blanks.

FEWEST_FOR_A_TERM, MOST_OWN_COLUMNS = 3, 20
_FEWEST_NUMBERS, _MOST_WORDS, _BUILDINGS_FOR_AN_OWN_COLUMN = 8, 25, 6
_SKEWED = 1.0
"""The skewness above which a column is taken by its logarithm."""
_FENCE = 1.5
"""Tukey's factor, here on the span from the 5th to the 95th percentile."""
_LEAST_NEW_VARIANCE = 0.05
"""Keeps a near copy of a known field from looking important."""


@dataclass(frozen=True)
class Design:
    terms: Sequence[Term]
    imputer: Imputer
    values: Floats
    """With their blanks."""
    whole: Floats

    def read(self, buildings: pd.DataFrame) -> Floats:
        return filled(self.terms, self.imputer, values_of(self.terms, buildings))


def design_of(sample: BuildingSample, terms: Sequence[Term]) -> Design:
    values = values_of(terms, sample.buildings)
    imputer = fit_imputer(values)
    return Design(terms, imputer, values, filled(terms, imputer, values))


def terms_for(sample: BuildingSample, columns: Sequence[str]) -> list[Term]:
    buildings, terms = sample.buildings, []
    once = np.unique(sample.identities, return_index=True)[1]
    for name in columns:
        if name == MIX:
            terms += _uses(buildings[MIX].iloc[once])
        elif buildings[name].dtype == object:
            terms += _words(name, buildings[name].iloc[once])
        else:
            terms += _number(name, buildings)
    return _with_the_best_own_columns(terms, sample)


def as_given(terms: Sequence[Term], buildings: pd.DataFrame) -> list[Term]:
    """Without logarithms and densities, as in the paper."""
    return [
        term if term.level else _limited(Term(term.column, blank=term.blank), buildings)
        for term in terms
    ]


def _uses(mixes: pd.Series) -> list[Term]:
    """A term for each use that is common enough, unless a narrower one says the same."""
    counts = Counter(use for mix in mixes for use, _ in mix)
    terms: dict[frozenset[str], Term] = {}
    for level in sorted(USES, key=lambda code: sum(is_within(use, code) for use in USES)):
        members = frozenset(use for use in counts if is_within(use, level))
        if sum(counts[use] for use in members) >= FEWEST_FOR_A_TERM and members != set(counts):
            vague = [use for use in USES if use not in counts and is_within(level, use)]
            terms.setdefault(members, Term(MIX, level, [use for use in vague if use != level]))
    return list(terms.values())


def _words(name: str, cells: pd.Series) -> list[Term]:
    counts = cells[cells != ""].value_counts()
    words = counts[(counts >= FEWEST_FOR_A_TERM) & (counts <= counts.sum() - FEWEST_FOR_A_TERM)]
    if len(counts) == 2 and len(words):
        return [Term(name, "yes" if "yes" in words else str(words.index[-1]))]
    return [Term(name, str(word)) for word in words.index[:_MOST_WORDS]]


def _number(name: str, buildings: pd.DataFrame) -> list[Term]:
    """A long tail of high values is drawn in by the logarithm."""
    term = Term(name, per_area=name in COUNTS and bool(buildings[AREA].notna().mean() > 0.5))
    values = pd.Series(term.numbers(buildings)).dropna()
    if len(values) < _FEWEST_NUMBERS or (values != values.median()).sum() < FEWEST_FOR_A_TERM:
        return []
    if name == AREA or (values.min() >= 0 and values.nunique() > 3 and _skew(values) > _SKEWED):
        small = float(values[values > 0].quantile(0.1))
        term = replace(term, log_after=0.0 if values.min() > 0 else significant(small, 2))
    return [_limited(replace(term, blank=float(values.max())) if name == YEAR else term, buildings)]


def _skew(values: pd.Series) -> float:
    scores = (values - values.mean()) / values.std()
    return float((scores**3).mean())


def _limited(term: Term, buildings: pd.DataFrame) -> Term:
    """To the values seen, less any so far out that they would decide the slope alone."""
    values = term.numbers(buildings)
    lowest, low, high, highest = np.nanquantile(values, [0, 0.05, 0.95, 1]).tolist()
    room = _FENCE * (high - low) or np.inf
    return replace(term, low=max(lowest, low - room), high=min(highest, high + room))


def _with_the_best_own_columns(terms: list[Term], sample: BuildingSample) -> list[Term]:
    """Of many, those that tell most about what the known fields leave unexplained."""
    own = np.array([term.column.startswith(PREFIX) for term in terms], bool)
    most = min(MOST_OWN_COLUMNS, sample.distinct // _BUILDINGS_FOR_AN_OWN_COLUMN)
    names = [term.column for term in terms if term.column.startswith(PREFIX)]
    if len(set(names)) <= most:
        return terms
    values = np.column_stack([values_of(terms, sample.buildings), np.log(sample.eui)])
    scores = np.nan_to_num(values - np.nanmean(values, axis=0))
    scores /= np.maximum(np.linalg.norm(scores, axis=0), 1e-12)
    related, known, rest = scores.T @ scores, np.r_[~own, False], np.r_[own, True]
    across, penalty = related[np.ix_(known, rest)], known.sum() / sample.distinct
    slopes = solve_normal_equations(related[np.ix_(known, known)], across, penalty)
    left = related[np.ix_(rest, rest)] - across.T @ slopes
    gains = pd.Series(left[:-1, -1] ** 2 / (np.diag(left)[:-1] + _LEAST_NEW_VARIANCE), names)
    best = gains.groupby(level=0).max().nlargest(most).index
    return [
        term for term, is_own in zip(terms, own, strict=True) if not is_own or term.column in best
    ]


# Choosing a regression's terms: forward, backward, stepwise, by Mallows' Cp, or by components.
#
# Terms go in and out by sweeping one matrix of correlations (Goodnight, 1979), so a step costs the
# same for any number of buildings.

SIGNIFICANCE = 0.05
BUILDINGS_FOR_A_TERM, ALL_SUBSETS_UP_TO = 3, 10
_TOLERANCE, _EXACT = 0.01, 1e-10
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
        return bool(self._matrix[term, term] > _TOLERANCE)

    def changes(self) -> Floats:
        """In `unexplained`, for toggling each term. Zero for one that others already say."""
        own = np.diag(self._matrix)[:-1]
        gains = self._matrix[:-1, -1] ** 2 / np.where(own > _TOLERANCE, own, np.inf)
        return np.where(self.inside, gains, -gains)


@dataclass(frozen=True)
class Selector:
    inputs: Floats
    outcome: Floats
    weights: Floats
    count: float
    """The effective number of independent buildings, which gives the degrees of freedom."""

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
        """Mallows' (1973) Cp: SSE / s² − n + 2p, with s² from the fullest regression."""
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
        """The leading principal components, as many as generalised cross-validation prefers
        (Craven and Wahba, 1979)."""
        _, sizes, correlations = self._moments
        variances, axes = np.linalg.eigh(correlations[:-1, :-1])
        leading = np.flatnonzero(variances > _TOLERANCE)[::-1][: self._most]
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
        along = solve_normal_equations(
            scaled.T @ correlations[:-1, :-1] @ scaled, scaled.T @ correlations[:-1, -1]
        )
        slopes = scaled @ along * sizes[-1] / sizes[:-1]
        return float(means[-1] - means[:-1] @ slopes), slopes


# A fitted regression's F and t tests.


@dataclass(frozen=True)
class OlsResult:
    coefficients: Floats
    """The intercept comes first, here and in the next three."""
    errors: Floats
    t: Floats
    p: Floats
    adjusted_r2: float
    f: float
    f_p: float


def is_unweighted(weights: Floats, buildings: Rows) -> bool:
    """Whether each row is one building, and all count alike."""
    return not np.ptp(weights) and len(np.unique(buildings)) == len(buildings)


def _standardised(inputs: Floats) -> tuple[Floats, Floats]:
    """With an intercept, and each column's divisor. Areas beside flags would cost precision."""
    sizes = np.r_[1, inputs.std(axis=0)]
    return np.column_stack([np.ones(len(inputs)), inputs]) / sizes, sizes


def ols_result(inputs: Floats, outcome: Floats, weights: Floats, buildings: Rows) -> OlsResult:
    """With survey weights or repeated buildings, the errors are clustered by building."""
    design, sizes = _standardised(inputs)
    clustered = {"cov_type": "cluster", "cov_kwds": {"groups": pd.factorize(buildings)[0]}}
    covariance = {} if is_unweighted(weights, buildings) else clustered
    with warnings.catch_warnings(action="ignore"):  # a test that cannot be made comes out blank
        fit = WLS(outcome, design, weights).fit(use_t=True, **covariance)
        f, f_p = (fit.fvalue, fit.f_pvalue) if inputs.shape[1] else (np.nan, np.nan)
        return OlsResult(
            fit.params / sizes,
            fit.bse / sizes,
            fit.tvalues,
            fit.pvalues,
            float(fit.rsquared_adj),
            float(f),
            float(f_p),
        )


# The paper's test of extraordinary points: Cook's distance and deleted studentized residuals.

MOST_COOK, MOST_DELETED = 0.5, 3
"""The paper's limits."""
_BUILDINGS_FOR_A_SCREENING_TERM = 5


@dataclass(frozen=True)
class Influence:
    without: Floats
    """Each row's estimate when it is left out of the fit."""
    deleted: Floats
    """The deleted studentized residuals."""
    cook: Floats


def influence(inputs: Floats, outcome: Floats) -> Influence:
    """A row that alone decides a coefficient, or any row of an exact fit, gets zeros."""
    fit = OLS(outcome, _standardised(inputs)[0]).fit()
    found, freedom = OLSInfluence(fit), fit.df_resid
    judged = (found.hat_matrix_diag < 1 - 1e-8) & (fit.ssr > _EXACT)
    with np.errstate(divide="ignore", invalid="ignore"):
        press, studentized, cook = np.where(
            judged, [found.resid_press, found.resid_studentized, found.cooks_distance[0]], 0
        )
    # statsmodels refits once for each row to get these. The identity is Atkinson's (1985).
    deleted = studentized * np.sqrt((freedom - 1) / np.maximum(freedom - studentized**2, _EXACT))
    return Influence(outcome - press, deleted, cook)


@dataclass(frozen=True)
class Outliers:
    influence: Influence
    rows: Rows
    """Places in the sample, the farthest out first."""


def find_outliers(prepared: BuildingRecords, design: Design) -> Outliers:
    """Unweighted, since an error is one whatever the building's weight."""
    sample = prepared.sample
    logs = np.log(sample.eui)
    selector = Selector(design.whole, logs, np.ones(len(logs)), sample.distinct)
    terms = selector.fullest(sample.distinct // _BUILDINGS_FOR_A_SCREENING_TERM)
    found = influence(design.whole[:, terms], logs)
    rows = np.flatnonzero((found.cook > MOST_COOK) | (np.abs(found.deleted) > MOST_DELETED))
    return Outliers(found, rows[np.argsort(-np.abs(found.deleted[rows]), kind="stable")])


def suspects(prepared: BuildingRecords, outliers: Outliers, system: UnitSystem) -> list[Suspect]:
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
