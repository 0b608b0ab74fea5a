"""A level for each hour of the week, and temperature curves that vary with the time of day."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.baseline.hourly.hours import Hours
from engine.baseline.meter.days import HOLIDAY
from engine.inputs.frames import Floats

_SLOTS = 24 * (HOLIDAY + 1)
_FINE, _COARSE = (0.005, 0.1, 0.3, 0.5, 0.7, 0.9, 0.995), (0.005, 0.3, 0.7, 0.995)
_RIDGE = 50
_SLOW_DAYS, _SLOW_DISCOUNT = 15, 0.6
_REACH_K = 5


@dataclass(frozen=True)
class Regression:
    knots_c: tuple[Floats, ...]
    busy: Floats
    """For each slot, from -0.5 at the quietest to 0.5."""
    levels: Floats
    coefficients: Floats

    def predict(self, hours: Hours) -> Floats:
        curves = _terms(hours, self.knots_c, self.busy) @ self.coefficients
        return np.asarray(self.levels[hours.slot] + curves)


def fit(hours: Hours, use: Floats) -> Regression:
    """Slow changes count for less in the curves: a season is weaker evidence of what the weather
    does than a cold spell, since terms and holidays follow the seasons too."""
    known = np.isfinite(use)
    slot, use = hours.slot[known], use[known]
    knots = tuple(
        _knots(hours.outdoor_c[known, column], shares)
        for column, shares in enumerate((_COARSE, _FINE, _COARSE))
    )
    usual = _slot_means(slot, use[:, None])[:, 0]
    busy = (usual - usual.min()) / (np.ptp(usual) or 1) - 0.5
    table = np.column_stack([_terms(hours, knots, busy)[known], use])
    means = _slot_means(slot, table)
    table -= means[slot]

    day, numbers = hours.day[known], hours.days.numbers
    grid = np.zeros((len(numbers), 24, table.shape[1]))
    grid[day, hours.hour[known]] = table
    near = np.exp(-0.5 * ((numbers[:, None] - numbers) / _SLOW_DAYS) ** 2)
    slow = (near / near.sum(axis=1)[:, None]) @ grid.reshape(len(numbers), -1)
    table -= _SLOW_DISCOUNT * slow.reshape(grid.shape)[day, hours.hour[known]]

    gram = table.T @ table
    coefficients = np.linalg.solve(gram[:-1, :-1] + _RIDGE * np.eye(len(gram) - 1), gram[:-1, -1])
    return Regression(knots, busy, means[:, -1] - means[:, :-1] @ coefficients, coefficients)


def _knots(temperatures_c: Floats, shares: tuple[float, ...]) -> Floats:
    """At least a kelvin apart, even where the weather never changed."""
    steps = np.arange(len(shares))
    return np.asarray(np.maximum.accumulate(np.quantile(temperatures_c, shares) - steps) + steps)


def _slot_means(slot: np.ndarray, table: Floats) -> Floats:
    """A slot that was never seen takes its hour's mean. Holidays, being few, lean on Sundays."""
    members = sparse.csr_array(
        (np.ones(len(slot)), (slot, np.arange(len(slot)))), (_SLOTS, len(slot))
    )
    sums = (members @ table).reshape(HOLIDAY + 1, 24, -1)
    counts = np.bincount(slot, minlength=_SLOTS).reshape(HOLIDAY + 1, 24, 1)
    slight = 1e-9
    of_hour = (sums.sum(axis=0) + slight * table.mean(axis=0)) / (counts.sum(axis=0) + slight)
    means = (sums + slight * of_hour) / (counts + slight)
    means[HOLIDAY] = (sums[HOLIDAY] + means[HOLIDAY - 1]) / (counts[HOLIDAY] + 1)
    return np.asarray(means).reshape(_SLOTS, -1)


def _terms(hours: Hours, knots_c: tuple[Floats, ...], busy: Floats) -> Floats:
    now, recent, past_day = (_hats(hours.outdoor_c[:, i], at) for i, at in enumerate(knots_c))
    angle = hours.hour[:, None] * (2 * np.pi / 24)
    curves = np.hstack([now, recent, past_day])
    waves = [recent * (wave(angle) / 2) for wave in (np.cos, np.sin)]
    return np.hstack([curves, curves * busy[hours.slot, None], *waves])


def _hats(temperatures_c: Floats, knots_c: Floats) -> Floats:
    """A broken line's basis. Its ends run on for a few kelvin, then level off."""
    reached = np.clip(temperatures_c, knots_c[0] - _REACH_K, knots_c[-1] + _REACH_K)
    left = np.clip(np.searchsorted(knots_c, reached) - 1, 0, len(knots_c) - 2)
    share = (reached - knots_c[left]) / np.diff(knots_c)[left]
    hats, rows = np.zeros((len(reached), len(knots_c))), np.arange(len(reached))
    hats[rows, left], hats[rows, left + 1] = 1 - share, share
    return hats
