"""Change-point models of use against outdoor temperature, with one to five parameters.

Every shape is `level + heating × degrees below one point + cooling × degrees above another`.
Given a bill's daily temperatures, the degrees are averaged over its days, so a mild month with a
cold week is not mistaken for one without heating.

The shapes are those of ASHRAE Guideline 14 and of the Inverse Modeling Toolkit (Kissock, Haberl and
Claridge, ASHRAE research project 1050). As there, balance points are searched on a grid, and the
rest is least squares. Meters are fitted side by side, along the first axis of every array, since a
portfolio fitted one meter at a time spends most of its time calling numpy.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np

from engine.inputs.frames import Flags, Floats, Ints

_STEP_K = 0.25  # between the balance points that are tried
_MOST_POINTS = 120  # beyond this many the step widens, since pairs are tried
_SINGULAR = 1e-12  # keeps a term that never varies from dividing by zero
_PERIODS_FOR_A_PARAMETER = 2.4  # twelve bills allow five
_SMALLEST_SIDE = 0.08  # of the periods, on each side of a balance point
_ROUNDING = 1e-9  # of the mean use: a base load this far below zero is zero
_PERFECT = 1e-12  # of the mean square: what is left below this is rounding
_NARROWEST_K = 1  # temperatures that span less than this show no slope
_NUMBERS_AT_ONCE = 100_000  # in a batch's largest array, so that it stays in the processor's cache

Numbers = TypeVar("Numbers", float, Floats)


@dataclass(frozen=True)
class Split:
    """Use a day, for each period."""

    base: Floats
    heating: Floats
    cooling: Floats


@dataclass(frozen=True)
class ChangePoint:
    """Use a day, in the unit that it was fitted in. Slopes are per day and kelvin."""

    shape: str
    level: float
    heating_slope: float
    heating_below_c: float
    cooling_slope: float
    cooling_above_c: float
    coldest_c: float
    warmest_c: float
    variable_slope: float = 0
    """For one more of a second variable, such as occupancy."""
    variable_mean: float = 0
    """The value of that variable at which the rest of the model holds."""

    @property
    def parameters(self) -> int:
        return int(self.shape[0]) + bool(self.variable_slope)

    @property
    def balance_points_c(self) -> tuple[float, ...]:
        """Where the line bends."""
        points = {self.heating_below_c} if self.heating_slope else set()
        points |= {self.cooling_above_c} if self.cooling_slope else set()
        return tuple(sorted(points)) if self.shape not in ("1P", "2P") else ()

    def degrees(self, temperatures_c: Floats) -> tuple[Floats, Floats]:
        """Each period's mean degrees below the heating point, and above the cooling point. Beyond
        the temperatures seen a slope rises on but falls no further, so that end holds them."""
        held, (_, lowest_c) = _rows(temperatures_c), self._lowest()
        if lowest_c == self.coldest_c:
            held = np.maximum(held, lowest_c)
        if lowest_c == self.warmest_c:
            held = np.minimum(held, lowest_c)
        below, above = self.heating_below_c - held, held - self.cooling_above_c
        return row_means(np.maximum(below, 0)), row_means(np.maximum(above, 0))

    def predict(self, temperatures_c: Floats, variable: Floats | None = None) -> Floats:
        below, above = self.degrees(temperatures_c)
        use = self.level + self.heating_slope * below + self.cooling_slope * above
        if variable is None:
            return use
        return use + self.variable_slope * (variable - self.variable_mean)

    def split(self, temperatures_c: Floats) -> Split:
        """The base load is the lowest use within the temperatures seen, and never below zero. What
        colder weather adds is heating, and what warmer weather adds is cooling."""
        days_c, (lowest, lowest_c) = _rows(temperatures_c), self._lowest()
        base = max(lowest, 0)
        extra = np.maximum(self._curve(days_c) - base, 0)
        parts = base + 0 * days_c, extra * (days_c < lowest_c), extra * (days_c > lowest_c)
        return Split(*map(row_means, parts))

    @property
    def corners_c(self) -> Floats:
        return np.array([self.coldest_c, *self.balance_points_c, self.warmest_c])

    def _lowest(self) -> tuple[float, float]:
        """The least use within the temperatures seen, and the coldest temperature that has it."""
        corners_c = (self.coldest_c, *self.balance_points_c, self.warmest_c)
        return min((self._curve(corner_c), corner_c) for corner_c in corners_c)

    def _curve(self, outdoor_c: Numbers) -> Numbers:
        below, above = self.heating_below_c - outdoor_c, outdoor_c - self.cooling_above_c
        heating, cooling = self.heating_slope * below, self.cooling_slope * above
        return self.level + heating * (below > 0) + cooling * (above > 0)


def padded(periods: Sequence[Floats]) -> Floats:
    """Each period's daily temperatures as a row, filled out with NaN."""
    rows = np.full((len(periods), max(map(len, periods), default=1)), np.nan)
    for row, days in zip(rows, periods, strict=True):
        row[: len(days)] = days
    return rows


class Observed(NamedTuple):
    """A meter's periods. Every period needs a temperature and a use."""

    temperatures_c: Floats
    """A mean for each period, or a row of daily means (see `padded`)."""
    use_per_day: Floats
    days: Floats | None = None
    """They weight bills by their length."""
    variable: Floats | None = None
    """A second variable, whose slope is fitted with the rest."""


def fit(
    temperatures_c: Floats,
    use_per_day: Floats,
    days: Floats | None = None,
    independent_share: float = 1,
    shape: str = "",
    variable: Floats | None = None,
) -> ChangePoint:
    """`fit_each` for one meter."""
    meter = Observed(temperatures_c, use_per_day, days, variable)
    return fit_each([meter], independent_share, shape)[0]


def fit_each(
    meters: Sequence[Observed], independent_share: float = 1, shape: str = ""
) -> list[ChangePoint]:
    """For each meter, the best model of the shape that is asked for or, if the data allow none of
    it, of the shape that they justify by the Bayesian information criterion.

    `independent_share` is what a period counts for as an observation, below 1 when neighbours err
    alike. Unless some use is negative, no curve falls below zero within the temperatures seen.
    """
    rows_c = [_rows(meter.temperatures_c) for meter in meters]
    points_c = [_candidate_points(row_means(rows)) for rows in rows_c]
    alike: dict[tuple[int, ...], list[int]] = {}
    for at, (rows, points) in enumerate(zip(rows_c, points_c, strict=True)):
        alike.setdefault((*rows.shape, len(points)), []).append(at)
    models: dict[int, ChangePoint] = {}
    for (periods, days, points_each), members in alike.items():
        size = max(_NUMBERS_AT_ONCE // ((points_each + 1) * max(periods * days, points_each)), 1)
        for batch in (members[at : at + size] for at in range(0, len(members), size)):
            search = _Search(
                np.array([rows_c[at] for at in batch]),
                np.array([points_c[at] for at in batch]),
                _Sample([meters[at] for at in batch]),
            )
            models.update(zip(batch, search.best(independent_share, shape), strict=True))
    return [models[at] for at in range(len(meters))]


def _candidate_points(means_c: Floats) -> Floats:
    """Balance points that leave enough periods on each side."""
    ordered = sorted(means_c.tolist())
    side = min(max(2, round(_SMALLEST_SIDE * len(ordered))), len(ordered))
    low, high = ordered[side - 1], ordered[-side]
    step = _STEP_K * max(1, math.ceil((high - low) / _STEP_K / _MOST_POINTS))
    return np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step


class _Sample:
    """The use of some meters that have the same number of periods. A second variable is regressed
    out of it and of every term, which gives the slopes of the joint fit (the theorem of Frisch,
    Waugh and Lovell). A figure for each meter is a column, so that it spreads along any row."""

    def __init__(self, meters: Sequence[Observed]) -> None:
        use = np.array([meter.use_per_day for meter in meters], float)
        weights, variable = np.ones(use.shape), np.zeros(use.shape)
        for at, meter in enumerate(meters):
            if meter.days is not None:
                weights[at] = meter.days
            if (second := meter.variable) is not None and not np.allclose(
                second, second[0], atol=0
            ):
                variable[at] = second
        self.periods = use.shape[1]
        self.weights = (weights / weights.sum(axis=1, keepdims=True))[:, None]
        self.has_variable = np.array([[meter.variable is not None] for meter in meters])
        self.variable_mean = self.mean_of(variable[:, None])
        self._variable = (variable - self.variable_mean)[:, None]
        self.mean, self.variable_slope, self.residuals = self.regressed(use[:, None])
        self.mean_square = self.mean_of(use[:, None] ** 2)
        self.variance = self.mean_of(self.residuals**2)
        self.least = np.where(use.min(axis=1, keepdims=True) >= 0, -_ROUNDING * self.mean, -np.inf)
        """That a curve may reach."""

    def mean_of(self, values: Floats) -> Floats:
        """Over the periods, which are the last of three axes."""
        return np.asarray(values @ self.weights.mT)[..., 0]

    def regressed(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Of each row: its mean, its slope on the second variable, and what the two leave."""
        means = self.mean_of(values)
        centred = values - means[..., None]
        if not self._variable.any():
            return means, np.zeros(means.shape), centred
        spread = self.mean_of(self._variable**2)
        slopes = self.mean_of(values * self._variable) / np.where(spread, spread, 1)
        return means, slopes, centred - slopes[..., None] * self._variable


class _Term:
    """Each period's mean degrees below (`side` -1) or above (1) each balance point."""

    def __init__(self, points_c: Floats, side: int, rows_c: Floats, sample: _Sample) -> None:
        beyond = (side * rows_c)[:, None] - (side * points_c)[..., None, None]
        known_days = np.isfinite(rows_c).sum(axis=2)[:, None]
        degrees = np.einsum("...d->...", np.fmax(beyond, 0, out=beyond)) / known_days
        self.points_c = points_c
        self.mean, self.variable_slope, self.residuals = sample.regressed(degrees)
        self.variance = np.maximum(sample.mean_of(self.residuals**2), _SINGULAR)
        self.with_use = sample.mean_of(self.residuals * sample.residuals)
        """The covariance."""


class _Candidates(NamedTuple):
    """Curves of one shape, a row of them for each meter. `below` and `above` say which balance
    point each takes of the heating term and of the cooling term."""

    shape: str
    below: Ints
    heating_slope: Floats
    above: Ints
    cooling_slope: Floats
    explained: Floats
    """The variance that each takes away."""
    allowed: Flags


class _Search:
    """One or two slopes have a closed form in the covariances of the degree-days, so every balance
    point, and every pair, is solved at once."""

    def __init__(self, rows_c: Floats, points_c: Floats, use: _Sample) -> None:
        self.use, self.points = use, points_c.shape[1]
        self.coldest_c = np.fmin.reduce(rows_c, axis=(1, 2))[:, None]
        self.warmest_c = np.fmax.reduce(rows_c, axis=(1, 2))[:, None]
        # One more balance point, at the far end of the temperatures, gives a straight line.
        self.heating = _Term(np.hstack([points_c, self.warmest_c]), -1, rows_c, use)
        self.cooling = _Term(np.hstack([points_c, self.coldest_c]), 1, rows_c, use)

    def best(self, independent_share: float, shape: str) -> list[ChangePoint]:
        use, heating, cooling = self.use, self.heating, self.cooling
        meters = np.arange(len(use.mean))
        shapes, *columns = zip(*map(_best_in_each_row, self._candidates()), strict=True)
        below, heats, above, cools, explained, allowed = (np.array(c).T for c in columns)
        allowed[:, 1:] &= self.warmest_c - self.coldest_c >= _NARROWEST_K
        on_heating, on_cooling = (meters[:, None], below), (meters[:, None], above)
        level = use.mean - heats * heating.mean[on_heating] - cools * cooling.mean[on_cooling]
        variable_slope = use.variable_slope - (
            heats * heating.variable_slope[on_heating] + cools * cooling.variable_slope[on_cooling]
        )
        below_c, above_c = heating.points_c[on_heating], cooling.points_c[on_cooling]
        below_c[:, :1], above_c[:, :1] = self.coldest_c, self.warmest_c  # of the constant

        parameters = np.array([int(name[0]) for name in shapes]) + (variable_slope != 0)
        asked = allowed & (np.array(shapes) == shape) & (parameters < use.periods)
        most = np.maximum(1 + use.has_variable, use.periods / _PERIODS_FOR_A_PARAMETER)
        eligible = np.where(asked.any(axis=1, keepdims=True), asked, allowed & (parameters <= most))
        floor = _PERFECT * use.mean_square + np.finfo(float).tiny
        left = np.maximum(use.variance - explained, floor)
        criterion = _information_criterion(left, parameters, use.periods, independent_share)
        chosen = np.where(eligible, criterion, np.inf).argmin(axis=1)

        numbers = np.broadcast_arrays(
            level, heats, below_c, cools, above_c, self.coldest_c, self.warmest_c, variable_slope,
            use.variable_mean,
        )  # fmt: skip
        rows = np.array(numbers)[:, meters, chosen].T.tolist()
        return [ChangePoint(shapes[at], *row) for at, row in zip(chosen, rows, strict=True)]

    def _candidates(self) -> Iterator[_Candidates]:
        """The constant comes first."""
        first, flat = np.zeros(1, np.int64), np.zeros(self.use.mean.shape)
        yield _Candidates("1P", first, flat, first, flat, flat, flat == 0)
        line, bends = np.array([self.points]), np.arange(self.points)
        for term, bent in ((self.heating, "3PH"), (self.cooling, "3PC")):
            yield self._one_slope("2P", term, line)
            if self.points:
                yield self._one_slope(bent, term, bends)
        if self.points:
            between = (self.heating.residuals * self.use.weights) @ self.cooling.residuals.mT
            yield self._two_slopes("4P", bends, bends, between)
        if self.points > 1:
            yield self._two_slopes("5P", *_pairs(self.points), between)

    def _one_slope(self, shape: str, term: _Term, at: Ints) -> _Candidates:
        mean, variance, with_use = _at_points(term, at)
        slope = with_use / variance
        allowed = (slope > 0) & (self.use.mean - slope * mean >= self.use.least)
        used, unused = (at, slope), (np.zeros_like(at), np.zeros(slope.shape))
        heating, cooling = (used, unused) if term is self.heating else (unused, used)
        return _Candidates(shape, *heating, *cooling, slope * with_use, allowed)

    def _two_slopes(self, shape: str, below: Ints, above: Ints, between: Floats) -> _Candidates:
        """By Cramer's rule. `between` holds the covariances of the heating and cooling terms."""
        heating_mean, of_heating, heating_use = _at_points(self.heating, below)
        cooling_mean, of_cooling, cooling_use = _at_points(self.cooling, above)
        shared = between.reshape(len(between), -1).take(below * between.shape[2] + above, axis=1)
        determinant = np.maximum(of_heating * of_cooling - shared**2, _SINGULAR)
        heats = (heating_use * of_cooling - cooling_use * shared) / determinant
        cools = (cooling_use * of_heating - heating_use * shared) / determinant
        lowest = self.use.mean - heats * heating_mean - cools * cooling_mean
        if shape == "5P":
            sloped = (heats > 0) & (cools > 0)
        else:  # one slope may fall, so long as the line steepens away from mild weather
            sloped, bend_c = heats + cools > 0, self.heating.points_c[:, below]
            ends = heats * (bend_c - self.coldest_c), cools * (self.warmest_c - bend_c)
            lowest += np.minimum(np.minimum(*ends), 0)
        explained = heats * heating_use + cools * cooling_use
        allowed = sloped & (lowest >= self.use.least)
        return _Candidates(shape, below, heats, above, cools, explained, allowed)


def _at_points(term: _Term, at: Ints) -> Iterator[Floats]:
    return (figures.take(at, axis=1) for figures in (term.mean, term.variance, term.with_use))


def _best_in_each_row(curves: _Candidates) -> _Candidates:
    at = np.where(curves.allowed, curves.explained, -np.inf).argmax(axis=1)
    best = np.arange(len(at)), at
    return _Candidates(
        curves.shape, curves.below[at], curves.heating_slope[best], curves.above[at],
        curves.cooling_slope[best], curves.explained[best], curves.allowed[best],
    )  # fmt: skip


def _information_criterion(
    variance: Floats, parameters: Ints, periods: int, independent_share: float
) -> Floats:
    """Schwarz's, with the correction for few periods that the corrected AIC has (Hurvich and Tsai,
    1989). A parameter never costs less than the 2 of the AIC."""
    count = periods * independent_share
    for_few = periods / np.maximum(periods - parameters - 1, 1)
    return np.asarray(count * np.log(variance) + for_few * parameters * max(math.log(count), 2))


@cache
def _pairs(count: int) -> tuple[Ints, Ints]:
    """Every two of so many balance points, the lower first."""
    lower, higher = np.triu_indices(count, 1)
    return lower, higher


def _rows(temperatures_c: Floats) -> Floats:
    given = np.asarray(temperatures_c, float)
    return given[:, None] if given.ndim == 1 else given


def row_means(rows: Floats) -> Floats:
    """Of each row's numbers; NaN for a row without any."""
    if rows.shape[1] == 1:  # as most bills have, and many times quicker
        return rows[:, 0]
    known = np.isfinite(rows).sum(axis=1)
    return np.asarray(np.nansum(rows, axis=1) / np.where(known, known, np.nan))
