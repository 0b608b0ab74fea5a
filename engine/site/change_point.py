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

import numpy as np

from engine.inputs.frames import Floats

SHAPES = {
    "1P": "constant",
    "2P": "a straight line",
    "3PH": "heating below a balance point",
    "3PC": "cooling above a balance point",
    "4P": "two slopes that meet",
    "5P": "heating, a flat part, then cooling",
}
_STEP_K = 0.25  # between the balance points that are tried
_MOST_POINTS = 120  # beyond this many the step widens, since pairs are tried
_SINGULAR = 1e-12  # keeps a term that never varies from dividing by zero
_PERIODS_FOR_A_PARAMETER = 2.4  # twelve bills allow five
_SMALLEST_SIDE = 0.08  # of the periods, on each side of a balance point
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

    @property
    def parameters(self) -> int:
        return int(self.shape[0])

    @property
    def balance_points_c(self) -> tuple[float, ...]:
        """Where the line bends."""
        points = {self.heating_below_c} if self.heating_slope else set()
        points |= {self.cooling_above_c} if self.cooling_slope else set()
        return tuple(sorted(points)) if self.parameters > 2 else ()

    def predict(self, temperatures_c: Floats) -> Floats:
        """Beyond the temperatures seen, a slope rises on but falls no further."""
        return row_means(
            np.maximum(self._curve(_rows(temperatures_c)), self._curve(self._lowest_c))
        )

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
) -> ChangePoint:
    """The best model of the shape that is asked for or, if the data allow none of it, of the shape
    that they justify by the Bayesian information criterion.

    `temperatures_c` holds a mean for each period, or a row of daily means (see `padded`); every
    period needs one, and a use. `days` weights bills by their length. `independent_share` is what
    a period counts for as an observation, below 1 when neighbours err alike.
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

    most = max(1, len(rows) / _PERIODS_FOR_A_PARAMETER)
    fits = list(_best_of_each_shape(rows, use_per_day, weights))
    asked = [one for one in fits if one[1].shape == shape and one[1].parameters < len(rows)]
    return min(asked or (one for one in fits if one[1].parameters <= most), key=criterion)[1]


def _best_of_each_shape(
    rows: Floats, use: Floats, weights: Floats
) -> Iterator[tuple[float, ChangePoint]]:
    """With the variance that each leaves. One or two slopes have a closed form in the covariances
    of the degree-days, so every balance point, and every pair, is solved at once."""
    coldest, warmest = float(np.nanmin(rows)), float(np.nanmax(rows))
    mean_use = float(weights @ use)
    variance = float(weights @ (use - mean_use) ** 2)
    yield variance, ChangePoint("1P", mean_use, 0, coldest, 0, warmest, coldest, warmest)
    if warmest - coldest < 1:
        return
    points = _candidate_points(row_means(rows))
    line = len(points)  # a balance point at the far end of the temperatures gives a straight line
    heating = _Term(np.append(points, warmest), -1, rows, use, weights)
    cooling = _Term(np.append(points, coldest), 1, rows, use, weights)

    def model(shape: str, below: int, heats: float, above: int, cools: float) -> ChangePoint:
        level = mean_use - heats * heating.mean[below] - cools * cooling.mean[above]
        numbers = level, heats, heating.points_c[below], cools, cooling.points_c[above]
        return ChangePoint(shape, *map(float, (*numbers, coldest, warmest)))

    for term, bent in ((heating, "3PH"), (cooling, "3PC")):
        slopes = np.maximum(term.with_use, 0) / term.variance
        explained = slopes * term.with_use
        for at in sorted({line, int(explained.argmax())}, reverse=True):
            if slopes[at]:
                terms = (at, slopes[at], 0, 0) if term is heating else (0, 0, at, slopes[at])
                yield variance - explained[at], model("2P" if at == line else bent, *terms)

    below, above = np.triu_indices(len(points))
    between = ((heating.centred * weights) @ cooling.centred.T)[below, above]
    of_heating, of_cooling = heating.variance[below], cooling.variance[above]
    heating_use, cooling_use = heating.with_use[below], cooling.with_use[above]
    determinant = np.maximum(of_heating * of_cooling - between**2, _SINGULAR)
    heats = (heating_use * of_cooling - cooling_use * between) / determinant
    cools = (cooling_use * of_heating - heating_use * between) / determinant
    explained = heats * heating_use + cools * cooling_use
    allowed = {
        "4P": (below == above) & (heats + cools > 0),  # it may only steepen away from mild weather
        "5P": (below < above) & (heats > 0) & (cools > 0),
    }
    for shape, among in allowed.items():
        if among.any():
            at = int(np.where(among, explained, -np.inf).argmax())
            yield variance - explained[at], model(shape, below[at], heats[at], above[at], cools[at])


class _Term:
    """Each period's mean degrees below (`side` -1) or above (1) each balance point."""

    def __init__(
        self, points_c: Floats, side: int, rows: Floats, use: Floats, weights: Floats
    ) -> None:
        known = np.isfinite(rows)
        beyond = np.fmax(side * (rows - points_c[:, None, None]), 0)
        degrees = beyond.sum(axis=2) / known.sum(axis=1)
        self.points_c = points_c
        self.mean = degrees @ weights
        self.centred = degrees - self.mean[:, None]
        self.variance = np.maximum(self.centred**2 @ weights, _SINGULAR)
        self.with_use = self.centred @ (weights * use)
        """The covariance."""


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
    known = np.isfinite(rows).sum(axis=1)
    return np.asarray(np.nansum(rows, axis=1) / np.where(known, known, np.nan))
