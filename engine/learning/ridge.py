"""Weighted, penalised least squares, and a ridge regression that finds its own penalty."""

import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import ThreadpoolController

from engine.inputs.frames import Floats

_PENALTIES = np.geomspace(0.01, 1e6, 49)
"""From next to none to one that leaves nothing, six to a decade."""
_PENALTY_PRIOR_LOG_SD = 1.5
"""The penalty is expected within a factor of about 20 of the usual one."""
_FEWEST_ROWS, _MOST_CATEGORIES = 3, 100
_KNOT_QUANTILES = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)
_SLOPE_SCALE, _BEND_SCALE = 0.5, 0.25
"""Standard deviations, beside a category's 0 or 1. Half makes a number comparable with a flag
(Gelman, 2008), and a bend is less likely than a slope."""
_BLAS_LIMITED = threading.Lock()
"""The limit is the whole process's. Two threads that set it at once could not both restore it."""


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For products of matrices so small that waking more threads costs more than it saves. A
    program that imports the engine has its own number of threads back afterwards."""
    with _BLAS_LIMITED, _thread_pools().limit(limits=1, user_api="blas"):
        yield


def least_squares(
    design: Floats,
    targets: Floats,
    *,
    weights: Floats | None = None,
    penalty: ArrayLike = 0.0,
    nonnegative: bool = False,
) -> Floats:
    """The b that minimises Σ weight (target - design b)² + Σ penalty b² (Hoerl and Kennard, 1970).

    `design` has a row for each case, and gets no intercept unless it has a column of ones.
    `penalty` is one number, or one for each column. With none, columns that repeat each other
    share their effect. `targets` may have several columns, each fitted by itself.
    """
    if weights is not None:
        root = np.sqrt(weights)
        design, targets = (design.T * root).T, (targets.T * root).T
    if not np.any(penalty) and not nonnegative:
        return np.asarray(np.linalg.lstsq(design, targets)[0], float)
    gram, moments = design.T @ design, design.T @ targets
    return solve_normal_equations(gram, moments, penalty, nonnegative=nonnegative)


def solve_normal_equations(
    gram: Floats, moments: Floats, penalty: ArrayLike = 0.0, *, nonnegative: bool = False
) -> Floats:
    """`least_squares` for a caller that already has X'WX (`gram`) and X'Wy (`moments`).

    The penalised `gram` must be positive definite. `nonnegative` takes a single target.
    """
    penalised = gram + np.diag(np.broadcast_to(penalty, len(gram)))
    if not nonnegative:
        return np.asarray(np.linalg.solve(penalised, moments))
    from scipy.optimize import nnls  # slow to import, and few callers need it

    root = np.linalg.cholesky(penalised)
    return np.asarray(nnls(root.T, np.linalg.solve(root, moments))[0])


class BasisFunction(NamedTuple):
    """A number held between two limits or, when they are equal, the flag of a category."""

    column: int
    low: float
    high: float
    mean: float = 0.0
    weight: float = 1.0

    def of(self, inputs: NDArray[np.float32]) -> Floats:
        raw = inputs[:, self.column].astype(float)
        values = raw == self.low if self.low == self.high else np.clip(raw, self.low, self.high)
        return np.where(np.isnan(raw), 0, self.weight * (values - self.mean))


@dataclass(frozen=True)
class Ridge:
    """A piecewise-linear regression that can learn from a few dozen rows. A blank counts as the
    average, and a number beyond those seen as the nearest seen."""

    intercept: float
    terms: Sequence[BasisFunction]

    def predict(self, inputs: NDArray[np.float32]) -> Floats:
        return sum((term.of(inputs) for term in self.terms), np.full(len(inputs), self.intercept))


def fit_ridge(
    inputs: NDArray[np.float32],
    targets: Floats,
    types: Sequence[str],
    usual_penalty: float,
    falling: Collection[int] = (),
) -> Ridge:
    """`types` has `c` for a category. The result never rises with a `falling` column.

    `usual_penalty` is the variance of the errors over that of a category's effect, as it is
    expected to be. Many rows overrule it; a few dozen cannot.
    """
    terms = [
        term
        for column, kind in enumerate(types)
        for term in _terms(inputs[:, column], column, kind, bends=column not in falling)
    ]
    mean = float(targets.mean())
    design = np.array([term.of(inputs) for term in terms]).reshape(len(terms), len(inputs))
    gram, moments = design @ design.T, design @ (targets - mean)
    kept, total = np.arange(len(terms)), float(len(targets) * targets.var())
    while len(kept) and total:
        among = gram[np.ix_(kept, kept)]
        weights = solve_by_evidence(among, moments[kept], total, len(targets), usual_penalty)
        rising = np.array([terms[i].column in falling for i in kept]) & (weights > 0)
        if not rising.any():
            fitted = zip(kept.tolist(), weights.tolist(), strict=True)
            return Ridge(mean, [terms[i]._replace(weight=terms[i].weight * w) for i, w in fitted])
        kept = kept[~rising]
    return Ridge(mean, [])


def _terms(raw: NDArray[np.float32], column: int, kind: str, *, bends: bool) -> list[BasisFunction]:
    known = raw[~np.isnan(raw)].astype(float)
    values, counts = np.unique(known, return_counts=True)
    if len(values) < 2 or len(known) < _FEWEST_ROWS:
        return []
    if kind == "c":
        return [
            BasisFunction(column, float(values[i]), float(values[i]), float(counts[i] / len(known)))
            for i in np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
            if counts[i] >= _FEWEST_ROWS
        ]
    knots = np.unique(np.quantile(known, _KNOT_QUANTILES)).tolist()
    spans = [(knots[0], knots[-1], _SLOPE_SCALE)]
    if bends and len(values) > 2:
        spans += [(low, high, _BEND_SCALE) for low, high in pairwise(knots)]
    held = ((low, high, scale, np.clip(known, low, high)) for low, high, scale in spans)
    return [
        BasisFunction(column, lo, hi, float(x.mean()), scale / float(x.std()))
        for lo, hi, scale, x in held
    ]


def solve_by_evidence(
    gram: Floats, moments: Floats, total: float, count: float, usual_penalty: float
) -> Floats:
    """Ridge coefficients under the penalty of greatest marginal likelihood (MacKay, 1992), which
    needs no rows held out.

    `total` is the targets' centred sum of squares, and `count` how many independent rows they are.
    """
    eigenvalues, axes = np.linalg.eigh(gram)
    along, penalised = axes.T @ moments, np.maximum(eigenvalues, 0) + _PENALTIES[:, None]
    unexplained = np.maximum(total - (along**2 / penalised).sum(axis=1), 1e-12 * total)
    cost = (count - 1) * np.log(unexplained)
    cost += np.log(penalised / _PENALTIES[:, None]).sum(axis=1)
    cost += (np.log(_PENALTIES / usual_penalty) / _PENALTY_PRIOR_LOG_SD) ** 2
    return np.asarray(axes @ (along / penalised[cost.argmin()]))
