"""Change-point models of use against outdoor temperature, with one to five parameters.

Every shape is `level + heating × degrees below one point + cooling × degrees above another`.
Given a bill's daily temperatures, the degrees are averaged over its days, so a mild month with a
cold week is not mistaken for one without heating.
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
_STEP_K = 0.25
_MOST_POINTS = 120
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
        return _mean(np.maximum(self._curve(_rows(temperatures_c)), self._curve(self._lowest_c)))

    def split(self, temperatures_c: Floats) -> Split:
        """The base load is the lowest use within the temperatures seen. What colder weather adds
        is heating, and what warmer weather adds is cooling. The three sum to the prediction."""
        days, lowest_c = _rows(temperatures_c), self._lowest_c
        base = self._curve(lowest_c)
        extra = np.maximum(self._curve(days) - base, 0)
        parts = base + 0 * days, extra * (days < lowest_c), extra * (days > lowest_c)
        return Split(*map(_mean, parts))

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
    temperatures_c: Floats, use_per_day: Floats, days: Floats | None = None, worth: float = 1
) -> ChangePoint:
    """The shape that the data justify, by the Bayesian information criterion.

    `temperatures_c` holds a mean for each period, or a row of daily means (see `padded`); every
    period needs one, and a use. `days` weights bills by their length. `worth` is the share of an
    independent observation that a period counts for, below 1 when neighbours err alike.
    """
    rows = _rows(temperatures_c)
    weights = np.ones(len(rows)) if days is None else np.asarray(days, float)
    weights = weights / weights.sum()
    count = len(rows) * worth
    floor = _PERFECT * (weights @ use_per_day**2) + np.finfo(float).tiny

    def criterion(candidate: tuple[float, ChangePoint]) -> float:
        variance, model = candidate
        few = len(rows) / max(len(rows) - model.parameters - 1, 1)  # as in the corrected AIC
        penalty = few * model.parameters * np.log(max(count, np.e**2))
        return float(count * np.log(max(variance, floor)) + penalty)

    most = max(1, len(rows) / _PERIODS_FOR_A_PARAMETER)
    fits = _best_of_each_shape(rows, use_per_day, weights)
    return min((one for one in fits if one[1].parameters <= most), key=criterion)[1]


def _best_of_each_shape(
    rows: Floats, use: Floats, weights: Floats
) -> Iterator[tuple[float, ChangePoint]]:
    """With the variance that each leaves. All pairs of balance points are solved at once."""
    seen = float(np.nanmin(rows)), float(np.nanmax(rows))
    mean = float(weights @ use)
    variance = float(weights @ (use - mean) ** 2)
    yield variance, ChangePoint("1P", mean, 0, seen[0], 0, seen[1], *seen)
    if seen[1] - seen[0] < 1:
        return
    inner = _candidate_points(_mean(rows))
    points = np.concatenate([inner, seen[::-1]])  # the last two give straight lines
    below = np.nanmean(np.maximum(points[:, None, None] - rows, 0), axis=2)
    above = below - (points[:, None] - _mean(rows))
    degrees = np.vstack([below[:-1], above[:-2], above[-1:]])
    size = len(inner) + 1
    means = degrees @ weights
    centred = degrees - means[:, None]
    gram, link = (centred * weights) @ centred.T, centred @ (weights * use)
    own = np.maximum(gram.diagonal(), 1e-12)
    heat_at, cool_at = np.append(inner, seen[1]), np.append(inner, seen[0])

    def model(shape: str, cold: int, heating: float, warm: int, cooling: float) -> ChangePoint:
        level = mean - heating * means[cold] - cooling * means[size + warm]
        numbers = level, heating, heat_at[cold], cooling, cool_at[warm]
        return ChangePoint(shape, *map(float, (*numbers, *seen)))

    alone = np.maximum(link, 0) / own
    gain = alone * link
    for line, heats in ((size - 1, True), (2 * size - 1, False)):
        bent = line - len(inner) + int(gain[line - len(inner) : line + 1].argmax())
        for shape, best in (("2P", line), ("3PH" if heats else "3PC", bent)):
            if alone[best] and (shape == "2P" or best != line):
                terms = (best, alone[best], 0, 0) if heats else (0, 0, best - size, alone[best])
                yield variance - gain[best], model(shape, *terms)
    cold, warm = np.triu_indices(len(inner))
    cross, pair = gram[cold, size + warm], size + warm
    determinant = np.maximum(own[cold] * own[pair] - cross**2, 1e-12)
    heating = (link[cold] * own[pair] - link[pair] * cross) / determinant
    cooling = (link[pair] * own[cold] - link[cold] * cross) / determinant
    gain = heating * link[cold] + cooling * link[pair]
    bowl = heating + cooling > 0  # the slope may only steepen away from mild weather
    allowed = {"4P": (cold == warm) & bowl, "5P": (cold < warm) & (heating > 0) & (cooling > 0)}
    for shape, among in allowed.items():
        if among.any():
            at = int(np.where(among, gain, -np.inf).argmax())
            yield variance - gain[at], model(shape, cold[at], heating[at], warm[at], cooling[at])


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


def _mean(rows: Floats) -> Floats:
    """Of each row's numbers; NaN for a row without any."""
    known = np.isfinite(rows).sum(axis=1)
    return np.asarray(np.nansum(rows, axis=1) / np.where(known, known, np.nan))
