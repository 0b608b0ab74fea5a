"""Splitting data so that look-alikes stay together."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray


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
    large_first = np.argsort(sizes[shuffled] * 4 * count < len(members), kind="stable")
    filled, fold_of = [0] * count, np.empty(len(sizes), np.intp)
    for group in shuffled[large_first].tolist():
        fold_of[group] = emptiest = filled.index(min(filled))
        filled[emptiest] += int(sizes[group])
    return fold_of[members]
