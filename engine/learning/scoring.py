"""How well estimates match measurements, and how rows are held out to find that."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from engine.inputs.frames import Floats, Rows

Z_90, Z_95 = 1.645, 1.96
"""Standard errors either side of a 90 % and of a 95 % interval."""


def weighted_quantiles(values: Floats, weights: Floats, levels: Floats | float) -> Floats:
    """Each value stands at the middle of its weight, as in Hazen's plotting position."""
    order = np.argsort(values)
    reached = np.cumsum(weights[order]) - weights[order] / 2
    return np.asarray(np.interp(levels, reached / weights.sum(), values[order]))


def effective_count(weights: Floats, groups: Rows) -> float:
    """How many independent, equally weighted groups the rows are worth (Kish, 1965)."""
    totals = np.bincount(groups, weights)
    return float(totals.sum() ** 2 / (totals @ totals))


def r_squared(measured: Floats, estimate: Floats, weights: Floats | None = None) -> float:
    """Centred. NaN where the measurements do not vary."""
    if not np.ptp(measured):
        return np.nan
    variance = np.average((measured - np.average(measured, weights=weights)) ** 2, weights=weights)
    return float(1 - np.average((estimate - measured) ** 2, weights=weights) / variance)


def rmse(
    measured: Floats, predicted: Floats, parameters: int = 0, weights: Floats | None = None
) -> float:
    """The root mean squared error on n - p degrees of freedom, for a model with p `parameters`
    that was fitted to these very rows. On held-out rows p is 0."""
    squared = np.average((measured - predicted) ** 2, weights=weights)
    return float(np.sqrt(squared * _freedom_factor(len(measured), parameters)))


def mean_bias(
    measured: Floats, predicted: Floats, parameters: int = 0, weights: Floats | None = None
) -> float:
    """Measured less predicted, as in ASHRAE Guideline 14: positive when the model is too low."""
    error = np.average(measured - predicted, weights=weights)
    return float(error * _freedom_factor(len(measured), parameters))


def cv_rmse(
    measured: Floats, predicted: Floats, parameters: int = 0, weights: Floats | None = None
) -> float:
    """CV(RMSE) of ASHRAE Guideline 14: the `rmse` as a share of the mean measurement."""
    mean = np.average(measured, weights=weights)
    return float(rmse(measured, predicted, parameters, weights) / mean)


def nmbe(
    measured: Floats, predicted: Floats, parameters: int = 0, weights: Floats | None = None
) -> float:
    """NMBE of ASHRAE Guideline 14: the `mean_bias` as a share of the mean measurement."""
    mean = np.average(measured, weights=weights)
    return float(mean_bias(measured, predicted, parameters, weights) / mean)


def _freedom_factor(rows: int, parameters: int) -> float:
    return rows / max(rows - parameters, 1)


def paired_z_score(gains: Floats, groups: Rows, weights: Floats | None = None) -> float:
    """The mean of one model's gains on another, in standard errors clustered by group (Liang and
    Zeger, 1986)."""
    shares = np.full(len(gains), 1 / len(gains)) if weights is None else weights / weights.sum()
    gain = shares @ gains
    return float(gain / max(np.linalg.norm(np.bincount(groups, (gains - gain) * shares)), 1e-12))


@dataclass(frozen=True)
class Scores:
    count: int
    r2: float
    median_error_pct: float
    inside_pct: float


def score(measured: Floats, estimate: Floats, low: Floats, high: Floats) -> Scores:
    """R² is centred and on the measured scale; an error is relative to the measurement."""
    return Scores(
        count=len(measured),
        r2=r_squared(measured, estimate),
        median_error_pct=float(100 * np.median(np.abs(estimate / measured - 1))),
        inside_pct=float(100 * np.mean((low <= measured) & (measured <= high))),
    )


def split_by_group(groups: pd.Series, shares: Sequence[float], seed: int) -> NDArray[np.intp]:
    """For each row, the index of its part: one for each share, then the rest.

    `groups` are whole numbers from zero. A group's part depends only on its number and the seed,
    so adding houses moves none across the split.
    """
    draws = np.random.default_rng(seed).random(int(groups.max()) + 1)[groups.to_numpy()]
    return np.searchsorted(np.cumsum(shares), draws, side="right")


def linked_groups(keys: Iterable[ArrayLike]) -> NDArray[np.intp]:
    """Number the rows so that those which share any key share a number. NaN links nothing."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    codes = [pd.factorize(np.asarray(key))[0] for key in keys]
    count = len(codes[0])
    rows = np.concatenate([np.flatnonzero(code >= 0) for code in codes])
    nodes = np.concatenate([code[code >= 0] + count * (i + 1) for i, code in enumerate(codes)])
    size = count * (len(codes) + 1)
    links = coo_array((np.ones(len(rows)), (rows, nodes)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1][:count], np.intp)


def folds_by_group(groups: ArrayLike, count: int, seed: int) -> NDArray[np.intp]:
    """For each row, one of `count` folds of about equal size. A group stays whole, and with at
    least as many groups as folds none is empty."""
    members = pd.factorize(np.asarray(groups))[0]
    sizes = np.bincount(members)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    # A group above a quarter of a fold goes in first, or nothing would be left to balance it.
    large_first = np.argsort(sizes[shuffled] < len(members) / count / 4, kind="stable")
    filled, fold_of = [0] * count, np.empty(len(sizes), np.intp)
    for group in shuffled[large_first].tolist():
        fold_of[group] = emptiest = filled.index(min(filled))
        filled[emptiest] += int(sizes[group])
    return fold_of[members]
