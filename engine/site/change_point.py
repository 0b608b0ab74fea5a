"""Change-point models of use against outdoor temperature, with one to five parameters.

Every shape is `level + heating × degrees below one point + cooling × degrees above another`.
Given a bill's daily temperatures, the degrees are averaged over its days, so a mild month with a
cold week is not mistaken for one without heating.

The shapes are those of ASHRAE Guideline 14 and of the Inverse Modeling Toolkit (Kissock, Haberl and
Claridge, ASHRAE research project 1050). As there, balance points are searched on a grid, and the
rest is least squares.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.inputs.frames import Floats, Ints

_STEP_K = 0.25  # between the balance points that are tried
_MOST_POINTS = 120  # beyond this many the step widens, since pairs are tried
_SINGULAR = 1e-12  # keeps a term that never varies from dividing by zero
_PERIODS_FOR_A_PARAMETER = 2.4  # twelve bills allow five
_SMALLEST_SIDE = 0.08  # of the periods, on each side of a balance point
_ROUNDING = 1e-9  # of the mean use: a base load this far below zero is zero
_PERFECT = 1e-12  # of the mean square: what is left below this is rounding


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
        lowest_c = self._lowest_c
        held = np.clip(
            _rows(temperatures_c),
            self.coldest_c if lowest_c == self.coldest_c else -np.inf,
            self.warmest_c if lowest_c == self.warmest_c else np.inf,
        )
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
        days, lowest_c = _rows(temperatures_c), self._lowest_c
        base = np.maximum(self._curve(lowest_c), 0)
        extra = np.maximum(self._curve(days) - base, 0)
        parts = base + 0 * days, extra * (days < lowest_c), extra * (days > lowest_c)
        return Split(*map(row_means, parts))

    @property
    def corners_c(self) -> Floats:
        return np.array([self.coldest_c, *self.balance_points_c, self.warmest_c])

    @property
    def _lowest_c(self) -> Floats:
        return np.asarray(self.corners_c[self._curve(self.corners_c).argmin()])

    def _curve(self, temperatures_c: Floats) -> Floats:
        heating = self.heating_slope * np.maximum(self.heating_below_c - temperatures_c, 0)
        cooling = self.cooling_slope * np.maximum(temperatures_c - self.cooling_above_c, 0)
        return self.level + heating + cooling


def padded(periods: Sequence[Floats]) -> Floats:
    """Each period's daily temperatures as a row, filled out with NaN."""
    rows = np.full((len(periods), max(map(len, periods), default=1)), np.nan)
    for row, days in zip(rows, periods, strict=True):
        row[: len(days)] = days
    return rows


def fit(
    temperatures_c: Floats,
    use_per_day: Floats,
    days: Floats | None = None,
    independent_share: float = 1,
    shape: str = "",
    variable: Floats | None = None,
) -> ChangePoint:
    """The best model of the shape that is asked for or, if the data allow none of it, of the shape
    that they justify by the Bayesian information criterion.

    `temperatures_c` holds a mean for each period, or a row of daily means (see `padded`); every
    period needs one, and a use. `days` weights bills by their length. `independent_share` is what
    a period counts for as an observation, below 1 when neighbours err alike. `variable` is a
    second variable, whose slope is fitted with the rest. Unless some use is negative, no curve
    falls below zero within the temperatures seen.
    """
    rows = _rows(temperatures_c)
    weights = np.ones(len(rows)) if days is None else np.asarray(days, float)
    weights = weights / weights.sum()
    count = len(rows) * independent_share
    floor = _PERFECT * (weights @ use_per_day**2) + np.finfo(float).tiny

    def criterion(candidate: tuple[float, ChangePoint]) -> float:
        variance, model = candidate
        few = len(rows) / max(len(rows) - model.parameters - 1, 1)  # as in the corrected AIC
        penalty = few * model.parameters * np.log(max(count, np.e**2))
        return float(count * np.log(max(variance, floor)) + penalty)

    most = max(1 + (variable is not None), len(rows) / _PERIODS_FOR_A_PARAMETER)
    fits = list(_best_of_each_shape(rows, _Sample(use_per_day, weights, variable)))
    asked = [one for one in fits if one[1].shape == shape and one[1].parameters < len(rows)]
    return min(asked or (one for one in fits if one[1].parameters <= most), key=criterion)[1]


class _Sample:
    """The periods' use. A second variable is regressed out of it and of every term, which gives
    the slopes of the joint fit (the theorem of Frisch, Waugh and Lovell)."""

    def __init__(self, use: Floats, weights: Floats, variable: Floats | None) -> None:
        if variable is not None and np.allclose(variable, variable[0], atol=0):
            variable = None
        self.weights = weights
        self.variable_mean = 0.0 if variable is None else float(weights @ variable)
        self._variable = 0 * use if variable is None else variable - self.variable_mean
        mean, slope, self.residuals = self.regressed(use)
        self.mean, self.variable_slope = float(mean), float(slope)
        self.variance = float(weights @ self.residuals**2)
        self.least = -_ROUNDING * self.mean if use.min() >= 0 else -np.inf
        """That a curve may reach."""

    def regressed(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Of each row: its mean, its slope on the second variable, and what the two leave."""
        means = np.asarray(values @ self.weights)
        spread = self.weights @ self._variable**2
        if not spread:
            return means, 0 * means, values - means[..., None]
        slopes = np.asarray(values @ (self.weights * self._variable) / spread)
        return means, slopes, values - means[..., None] - slopes[..., None] * self._variable


class _Term:
    """Each period's mean degrees below (`side` -1) or above (1) each balance point."""

    def __init__(self, points_c: Floats, side: int, rows: Floats, sample: _Sample) -> None:
        beyond = np.fmax(side * (rows - points_c[:, None, None]), 0)
        degrees = beyond.sum(axis=2) / np.isfinite(rows).sum(axis=1)
        self.points_c = points_c
        self.mean, self.variable_slope, self.residuals = sample.regressed(degrees)
        self.variance = np.maximum(self.residuals**2 @ sample.weights, _SINGULAR)
        self.with_use = self.residuals @ (sample.weights * sample.residuals)
        """The covariance."""


def _best_of_each_shape(rows: Floats, use: _Sample) -> Iterator[tuple[float, ChangePoint]]:
    """With the variance that each leaves. One or two slopes have a closed form in the covariances
    of the degree-days, so every balance point, and every pair, is solved at once."""
    coldest, warmest = float(np.nanmin(rows)), float(np.nanmax(rows))
    flat = ChangePoint(
        "1P", use.mean, 0, coldest, 0, warmest, coldest, warmest, use.variable_slope,
        use.variable_mean,
    )  # fmt: skip
    yield use.variance, flat
    if warmest - coldest < 1:
        return
    points = _candidate_points(row_means(rows))
    line = len(points)  # a balance point at the far end of the temperatures gives a straight line
    heating = _Term(np.append(points, warmest), -1, rows, use)
    cooling = _Term(np.append(points, coldest), 1, rows, use)

    def model(shape: str, below: int, heats: float, above: int, cools: float) -> ChangePoint:
        level = use.mean - heats * heating.mean[below] - cools * cooling.mean[above]
        shared = heats * heating.variable_slope[below] + cools * cooling.variable_slope[above]
        numbers = level, heats, heating.points_c[below], cools, cooling.points_c[above]
        rest = coldest, warmest, use.variable_slope - shared, use.variable_mean
        return ChangePoint(shape, *map(float, (*numbers, *rest)))

    for term, bent in ((heating, "3PH"), (cooling, "3PC")):
        slopes = term.with_use / term.variance
        possible = (slopes > 0) & (use.mean - slopes * term.mean >= use.least)
        explained = np.where(possible, slopes * term.with_use, -np.inf)
        for shape, at in (("2P", line), (bent, int(explained[:line].argmax()) if line else line)):
            if possible[at] and (shape == "2P" or line):
                terms = (at, slopes[at], 0, 0) if term is heating else (0, 0, at, slopes[at])
                yield use.variance - explained[at], model(shape, *terms)

    below, above = _pairs(len(points))
    between = ((heating.residuals * use.weights) @ cooling.residuals.T)[below, above]
    of_heating, of_cooling = heating.variance[below], cooling.variance[above]
    heating_use, cooling_use = heating.with_use[below], cooling.with_use[above]
    determinant = np.maximum(of_heating * of_cooling - between**2, _SINGULAR)
    heats = (heating_use * of_cooling - cooling_use * between) / determinant
    cools = (cooling_use * of_heating - heating_use * between) / determinant
    explained = heats * heating_use + cools * cooling_use
    levels = use.mean - heats * heating.mean[below] - cools * cooling.mean[above]
    at_an_end = np.minimum(heats * (points[below] - coldest), cools * (warmest - points[above]))
    possible = levels + np.minimum(at_an_end, 0) >= use.least
    allowed = {
        "4P": (below == above) & (heats + cools > 0),  # it may only steepen away from mild weather
        "5P": (below < above) & (heats > 0) & (cools > 0),
    }
    for shape, among in allowed.items():
        if (among & possible).any():
            at = int(np.where(among & possible, explained, -np.inf).argmax())
            found = model(shape, below[at], heats[at], above[at], cools[at])
            yield use.variance - explained[at], found


@cache
def _pairs(count: int) -> tuple[Ints, ...]:
    """Every two of so many balance points, the lower first, and each with itself."""
    return np.triu_indices(count)


def _candidate_points(means_c: Floats) -> Floats:
    """Balance points that leave enough periods on each side."""
    ordered = np.sort(means_c)
    side = min(max(2, round(_SMALLEST_SIDE * len(ordered))), len(ordered))
    low, high = ordered[side - 1], ordered[-side]
    step = _STEP_K * max(1, np.ceil((high - low) / _STEP_K / _MOST_POINTS))
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step


def _rows(temperatures_c: Floats) -> Floats:
    given = np.asarray(temperatures_c, float)
    return given[:, None] if given.ndim == 1 else given


def row_means(rows: Floats) -> Floats:
    """Of each row's numbers; NaN for a row without any."""
    if rows.shape[1] == 1:  # as most bills have, and many times quicker
        return rows[:, 0]
    known = np.isfinite(rows).sum(axis=1)
    return np.asarray(np.nansum(rows, axis=1) / np.where(known, known, np.nan))
