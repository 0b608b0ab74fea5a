"""Splitting data so that look-alikes stay together, and scoring predictions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from engine.inputs.frames import Floats


def split_by_group(groups: pd.Series, shares: Sequence[float], seed: int) -> NDArray[np.intp]:
    """For each row, the index of its part: one for each share, then the rest.

    `groups` are whole numbers from zero. A group's part depends only on its number and the seed,
    so adding houses moves none across the split.
    """
    draws = np.random.default_rng(seed).random(int(groups.max()) + 1)[groups.to_numpy()]
    return np.searchsorted(np.cumsum(shares), draws, side="right")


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
        r2=fit_figures(measured, estimate)["r2"],
        median_error_pct=float(100 * np.median(np.abs(estimate / measured - 1))),
        inside_pct=float(100 * np.mean((low <= measured) & (measured <= high))),
    )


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
    large_first = np.argsort(sizes[shuffled] * 4 * count < len(members), kind="stable")
    filled, fold_of = [0] * count, np.empty(len(sizes), np.intp)
    for group in shuffled[large_first].tolist():
        fold_of[group] = emptiest = filled.index(min(filled))
        filled[emptiest] += int(sizes[group])
    return fold_of[members]


def fit_figures(measured: Floats, estimate: Floats) -> dict[str, float]:
    """Centred R², RMSE, CV(RMSE) and the mean bias, which is positive for estimates too high."""
    rmse = float(np.sqrt(np.mean((estimate - measured) ** 2)))
    return {
        "r2": 1 - rmse**2 / float(np.var(measured)) if np.ptp(measured) else np.nan,
        "rmse": rmse,
        "cvrmse_pct": 100 * rmse / float(np.mean(measured)),
        "mbe": float(np.mean(estimate - measured)),
    }
