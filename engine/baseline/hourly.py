"""The hourly baseline: a regression, boosted trees, and the seasons that the regression leaves.

The regression is of the time-of-week-and-temperature kind. Its settings, and those of the trees,
were chosen on three sites of Building Data Genome 2; packaging/models/baseline_weights.py learns
the weights of the parts from the same sites.
"""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

import resources
from engine.inputs.frames import Floats, Ints
from engine.learning.boosting import xgboost
from engine.learning.ridge import solve_normal_equations
from engine.site.days import HOLIDAY, Days, day_numbers, describe, holidays_of

HALF_LIVES_H = (0, 3, 24, 48)


@dataclass(frozen=True)
class Hours:
    """What the baseline may know of an hour: its place in the calendar, and the weather."""

    days: Days
    day: Ints
    """Each hour's row in `days`."""
    hour: Ints
    outdoor_c: Floats
    """A column for each of `HALF_LIVES_H`: the air as a building of that mass feels it."""

    @classmethod
    def of(cls, outdoor_c: "pd.Series[float]", place: str) -> "Hours":
        """From a regular hourly series. Its gaps are bridged, so the caller leaves them out."""
        times = pd.DatetimeIndex(outdoor_c.index)
        numbers, day = np.unique(day_numbers(times), return_inverse=True)
        air = outdoor_c.reset_index(drop=True).interpolate(limit_direction="both")
        felt = [air.ewm(halflife=life).mean() if life else air for life in HALF_LIVES_H]
        return cls(describe(numbers, place), day, times.hour.to_numpy(np.int64), np.array(felt).T)

    @property
    def slot(self) -> Ints:
        """The hour of a week that has an eighth day for holidays."""
        return self.days.kind[self.day] * 24 + self.hour

    def daily(self, values: Floats) -> Floats:
        """Each day's mean."""
        return np.asarray(np.bincount(self.day, values) / np.bincount(self.day))

    def by_day(self, values: Floats) -> Floats:
        """A row of 24 for each day, NaN where missing. A repeated hour is averaged."""
        known, size = np.isfinite(values), 24 * len(self.days.numbers)
        cells = (24 * self.day + self.hour)[known]
        counts = np.bincount(cells, minlength=size)
        means = np.bincount(cells, values[known], size) / np.where(counts, counts, np.nan)
        return np.asarray(means).reshape(-1, 24)


# Each kernel is a way in which two days can be alike. Their weighted sum is the covariance of the
# Gaussian process below (Rasmussen and Williams, 2006).

KERNELS = (
    "same day", "kind of day", "weather", "weather, same routine", "year end", "holiday",
    "week of the year", "week of the year, working", "month of the year",
    "month of the year, working", "date", "date, working", "spell", "spell, working", "month",
    "month, working", "season", "season, same kind", "lasting", "lasting, working",
)  # fmt: skip
PASSING = np.array([name.startswith(("same day", "spell")) for name in KERNELS])
"""Those that fade within days."""
_YEAR = 365.25


def kernels(hours: Hours, rows: Ints, others: Hours, columns: Ints) -> NDArray[np.float32]:
    """For each of `KERNELS`, a matrix from 0 to 1 between some days of `hours` and of `others`."""
    these, those = hours.days, others.days

    def squared_gap(column: int, scale_k: float) -> NDArray[np.float32]:
        here = hours.daily(hours.outdoor_c[:, column])[rows].astype("f4")
        there = others.daily(others.outdoor_c[:, column])[columns].astype("f4")
        return np.asarray(((here[:, None] - there) / scale_k) ** 2)

    lag = np.abs(these.numbers[rows, None] - those.numbers[columns])
    lags = np.arange(lag.max() + 1)
    years = np.round(lags / _YEAR) * _YEAR
    by_date, by_weekday = np.abs(lags - np.round(years)), np.abs(lags - 7 * np.round(years / 7))

    def fading(distance: np.ndarray, days: float) -> NDArray[np.float32]:
        return np.asarray(np.exp(-distance / days).astype("f4")[lag])

    kind = these.kind[rows, None] == those.kind[columns]
    routine = these.working[rows, None] == those.working[columns]
    working = these.working[rows, None] & those.working[columns]
    year_end = these.year_end[rows, None] & those.year_end[columns] & routine
    names = np.concatenate([these.holiday[rows], those.holiday[columns]])
    codes = np.where(names == "", np.nan, np.unique(names, return_inverse=True)[1])
    holiday = codes[: len(rows), None] == codes[len(rows) :]
    weather = np.exp(-0.5 * (squared_gap(0, 6) + squared_gap(3, 10)))
    matrices = [lag == 0, kind, weather, weather * routine, year_end, holiday]
    for distance, days, narrower in (
        (by_weekday, 3, working),  # week of the year
        (by_weekday, 15, working),  # month of the year
        (by_date, 15, working),  # date
        (lags, 3, working),  # spell
        (lags, 20, working),  # month
        (lags, 100, kind),  # season
        (lags, 1000, working),  # lasting
    ):
        near = fading(distance, days)
        matrices += [near, near * narrower]
    return np.array(matrices, "f4")


# What the regression leaves, carried to other days by a Gaussian process.
#
# Part of it returns each year, as school holidays do; part lasts, as a new tenant does; the rest
# passes. A day's level and its 24-hour shape each have their own weights.

JITTER = 1e-2  # keeps the covariance invertible
_FEWEST_HOURS = 12  # for a day to show its level
_DAYS_AT_ONCE = 128  # bounds the memory of a long prediction


@dataclass(frozen=True)
class Seasons:
    hours: Hours
    known: Ints
    weights: Floats
    """A row for the level and one for the shape, a column for each kernel."""
    solved: tuple[Floats, ...]

    def predict(self, hours: Hours) -> Floats:
        """Without what passes, so that the baseline's own days are not simply repeated."""
        weights, count = (self.weights * ~PASSING).astype("f4"), len(hours.days.numbers)
        days = np.zeros((count, 24))
        for rows in np.array_split(np.arange(count), 1 + count // _DAYS_AT_ONCE):
            links = np.tensordot(weights, kernels(hours, rows, self.hours, self.known), 1)
            days[rows] = sum(link @ part for link, part in zip(links, self.solved, strict=True))
        return days[hours.day, hours.hour]


def level_and_shape(by_day: Floats) -> tuple[Floats, Floats]:
    level = np.nanmean(by_day, axis=1, keepdims=True)
    return level, np.nan_to_num(by_day - level)


def fit_seasons(hours: Hours, residuals: Floats, weights: Floats) -> Seasons:
    by_day = hours.by_day(residuals)
    counts = np.isfinite(by_day).sum(axis=1)
    known = np.flatnonzero(counts >= min(_FEWEST_HOURS, counts.max()))
    covariances = np.tensordot(weights.astype("f4"), kernels(hours, known, hours, known), 1)
    solved = tuple(
        solve_normal_equations(covariance, part, JITTER)
        for covariance, part in zip(covariances, level_and_shape(by_day[known]), strict=True)
    )
    return Seasons(hours, known, weights, solved)


# A level for each hour of the week, and temperature curves that vary with the time of day.

_SLOTS = 24 * (HOLIDAY + 1)
_FINE, _COARSE = (0.005, 0.1, 0.3, 0.5, 0.7, 0.9, 0.995), (0.005, 0.3, 0.7, 0.995)
"""Quantiles of the temperature at which the curves bend."""
_RIDGE = 50
"""In hours: a piece of curve needs about so many to move."""
_SLOW_DAYS, _SLOW_DISCOUNT = 15, 0.6
"""This share of what changes more slowly than over so many days is kept from the curves."""
_EXTRAPOLATED_K = 5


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


def fit_regression(hours: Hours, use: Floats) -> Regression:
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
    coefficients = solve_normal_equations(gram[:-1, :-1], gram[:-1, -1], _RIDGE)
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
    reached = np.clip(temperatures_c, knots_c[0] - _EXTRAPOLATED_K, knots_c[-1] + _EXTRAPOLATED_K)
    left = np.clip(np.searchsorted(knots_c, reached) - 1, 0, len(knots_c) - 2)
    share = (reached - knots_c[left]) / np.diff(knots_c)[left]
    hats, rows = np.zeros((len(reached), len(knots_c))), np.arange(len(reached))
    hats[rows, left], hats[rows, left + 1] = 1 - share, share
    return hats


# Boosted trees, for what a sum of curves misses: plant that switches, terms that start.

_ROUNDS = 20
_SETTINGS = {"max_depth": 6, "eta": 0.3, "max_bin": 64, "min_child_weight": 20, "nthread": 1}
"""Neither rows nor columns are sampled. XGBoost draws them with the C++ library, whose draws from
one seed differ between Windows, macOS and Linux, and so would the saving."""


def fit_trees(hours: Hours, use: Floats) -> xgboost.Booster:
    known = np.isfinite(use)
    rows = xgboost.QuantileDMatrix(_inputs(hours)[known], use[known], max_bin=64, nthread=1)
    return xgboost.train(_SETTINGS, rows, _ROUNDS)


def predict_trees(trees: xgboost.Booster, hours: Hours) -> Floats:
    return np.asarray(trees.inplace_predict(_inputs(hours)), float)


def _inputs(hours: Hours) -> np.ndarray:
    days = hours.days
    season = days.numbers % _YEAR
    from_july = (season + 183) % _YEAR  # so that one split can take a whole winter
    of_days = np.column_stack([days.kind, days.working, season, from_july])
    return np.column_stack([hours.hour, of_days[hours.day], hours.outdoor_c[:, :3]]).astype("f4")


# The regression, trees and seasons together. They predict from the calendar and the weather alone.

WEIGHTS = resources.ROOT / "models" / "baseline_weights.json"
_SMALLEST_SCALE = 0.05


@dataclass(frozen=True)
class Weights:
    kernels: Floats
    trees: float
    seasons: float


@cache
def bundled_weights() -> Weights:
    stored = json.loads(WEIGHTS.read_text("utf-8"))
    by_kernel = np.array([stored["ways"][name] for name in KERNELS]).T
    return Weights(by_kernel, stored["trees"], stored["seasons"])


@dataclass(frozen=True)
class HourlyModel:
    place: str
    size: float
    """The parts are fitted to use divided by this, so that its unit changes nothing."""
    least: float
    regression: Regression
    trees: xgboost.Booster
    seasons: Seasons

    @property
    def parameters(self) -> int:
        """Those of the regression. Among thousands of hours the others change no statistic."""
        return len(self.regression.levels) + len(self.regression.coefficients)

    def predict(self, outdoor_c: "pd.Series[float]") -> "pd.Series[float]":
        """For each hour of a regular series; NaN where it has no temperature."""
        hours, weights = Hours.of(outdoor_c, self.place), bundled_weights()
        usual = self.regression.predict(hours)
        use = (
            usual
            + weights.trees * (predict_trees(self.trees, hours) - usual)
            + weights.seasons * scale(hours, usual) * self.seasons.predict(hours)
        )
        predicted = pd.Series(np.maximum(use * self.size, self.least), outdoor_c.index)
        return predicted.where(outdoor_c.notna())


def scale(hours: Hours, usual: Floats) -> Floats:
    """Departures grow with a day's use: a boiler that ran hard in winter adds little in July."""
    return np.asarray(np.maximum(hours.daily(np.abs(usual)), _SMALLEST_SCALE)[hours.day])


def fit(
    use: "pd.Series[float]", outdoor_c: "pd.Series[float]", place: str | None = None
) -> HourlyModel:
    """From two series on one regular hourly index, with NaN for what is missing.

    `place` names the public holidays (see `days.describe`); without it they are looked for.
    """
    place = holidays_of(use) if place is None else place
    hours, known = Hours.of(outdoor_c, place), np.asarray(use.where(outdoor_c.notna()), float)
    size = float(np.nanmean(np.abs(known))) or 1
    relative = known / size
    regression = fit_regression(hours, relative)
    usual = regression.predict(hours)
    seasons = fit_seasons(
        hours, (relative - usual) / scale(hours, usual), bundled_weights().kernels
    )
    least = min(float(np.nanmin(known)), 0)
    return HourlyModel(place, size, least, regression, fit_trees(hours, relative), seasons)
