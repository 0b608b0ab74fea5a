"""Hourly regressions with a level for each day type and hour, made to extrapolate in weather."""

from itertools import product

import numpy as np
from scipy.optimize import nnls

from engine.inputs.frames import Flags, Floats, Ints

_BALANCE_POINTS_C = np.arange(2.0, 27.0, 3.0)
_LEAST_SHARE_BEYOND = 0.1


def cell_means(values: Floats, cells: Ints, count: int) -> Floats:
    """The mean of each column of `values` in each cell; 0 in an empty one."""
    rows = np.maximum(np.bincount(cells, minlength=count), 1)
    return np.column_stack([np.bincount(cells, column, count) / rows for column in values.T])


def rising(x: Floats, y: Floats, ridge: float = 1e-3) -> Floats:
    """Least-squares slopes that are not negative."""
    gram = x.T @ x
    gram += np.diag(ridge * np.diag(gram) + 1e-9)
    root = np.linalg.cholesky(gram)
    return np.asarray(nnls(root.T, np.linalg.solve(root, x.T @ y))[0])


def with_drivers(y: Floats, drivers: Floats, cells: Ints, fitted: Flags) -> Floats:
    """Each cell's level plus a share of each driver. Arrays are flat, a row to an hour."""
    table = np.column_stack([y, drivers])
    means = cell_means(table[fitted], cells[fitted], cells.max() + 1)
    centred = table - means[cells]
    slopes = rising(centred[fitted, 1:], centred[fitted, 0])
    return np.asarray(means[cells, 0] + centred[:, 1:] @ slopes)


def with_balance_points(
    y: Floats, felt_c: Floats, cells: Ints, fitted: Flags
) -> tuple[Floats, tuple[float, float]]:
    """Each cell's level, plus heating below one temperature and cooling above another.

    Also returns what a kelvin adds on the cold side and on the warm side.
    """
    beyond = felt_c[:, None] - _BALANCE_POINTS_C
    hinges = np.maximum(np.hstack([-beyond, beyond]), 0)
    means = cell_means(np.column_stack([y, hinges])[fitted], cells[fitted], cells.max() + 1)
    x = hinges - means[cells, 1:]
    gram, pull = x[fitted].T @ x[fitted], x[fitted].T @ (y - means[cells, 0])[fitted]
    seen = ((hinges[fitted] > 0).mean(axis=0) >= _LEAST_SHARE_BEYOND) & (np.diag(gram) > 1e-6)
    count = len(_BALANCE_POINTS_C)
    cold, warm = np.flatnonzero(seen[:count]), np.flatnonzero(seen[count:]) + count
    choices = [[one] for one in (*cold, *warm)]
    choices += [[c, w] for c, w in product(cold, warm) if c <= w - count]
    best, slopes = 0.0, np.zeros(2 * count)
    for choice in choices:
        found = _solve(gram, pull, choice)
        gain = float(found @ pull[choice]) * (1.0 if len(choice) == 1 else 0.97)
        if gain > best and found.min() > 0:
            best, slopes = gain, np.zeros(2 * count)
            slopes[choice] = found
    sides = float(slopes[:count].sum()), float(slopes[count:].sum())
    return means[cells, 0] + x @ slopes, sides


def _solve(gram: Floats, pull: Floats, choice: list[int]) -> Floats:
    a, b = choice[0], choice[-1]
    if a == b:
        return np.array([pull[a] / gram[a, a]])
    determinant = max(gram[a, a] * gram[b, b] - gram[a, b] ** 2, 1e-9)
    first = gram[b, b] * pull[a] - gram[a, b] * pull[b]
    return np.array(
        [first / determinant, (gram[a, a] * pull[b] - gram[a, b] * pull[a]) / determinant]
    )


def censored(y: Floats, drivers: Floats, cells: Ints, fitted: Flags) -> Floats:
    """A load that is each cell's level plus the drivers, or zero when that would be negative.

    This is how a thermostat behaves: an hour that needed no cooling in spring needs some in
    summer. An idle hour only says that the load was at most zero.
    """
    count, x, seen, place = cells.max() + 1, drivers[fitted], y[fitted], cells[fitted]
    idle = seen <= 0.02 * np.quantile(seen, 0.99)
    if idle.mean() > 0.98:
        return np.asarray(cell_means(seen[:, None], place, count)[cells, 0])
    used, levels, slopes = np.ones(len(seen), bool), np.zeros(count), np.zeros(x.shape[1])
    for _ in range(5):
        means = cell_means(np.column_stack([seen, x])[used], place[used], count)
        centred = np.column_stack([seen, x])[used] - means[place[used]]
        slopes = rising(centred[:, 1:], centred[:, 0], ridge=0.02)
        filled = np.bincount(place[used], minlength=count) > 0
        levels = np.where(filled, means[:, 0] - means[:, 1:] @ slopes, levels)
        used = ~idle | (levels[place] + x @ slopes > 0)
    never = np.bincount(place, ~idle, count) == 0
    levels[never] = np.minimum(levels[never], -np.max(x @ slopes))
    return np.asarray(np.maximum(levels[cells] + drivers @ slopes, 0))
