"""Fitting a baseline to hours, days or bills, and whether its period covers enough."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from engine.baseline import guideline14
from engine.baseline.guideline14 import autocorrelation, independent_share
from engine.baseline.use import Use
from engine.inputs.frames import Flags, Floats, Ints
from engine.inputs.problems import InputError
from engine.inputs.words import counted
from engine.site import change_point
from engine.site.change_point import ChangePoint
from engine.site.days import HOLIDAY, describe, holidays_of

EVERY_KIND = tuple(range(HOLIDAY + 1))
_FEWEST_DAYS = 8
"""For a group of days to have a curve of its own."""


@dataclass(frozen=True)
class Curve:
    """A change-point curve of daily use or of bills: for all days, or for those of one routine."""

    kinds: tuple[int, ...]
    """The kinds of day that it is for."""
    model: ChangePoint
    t_values: dict[str, float] = field(default_factory=dict)
    """Of the slopes `heating`, `cooling` and `variable`, with the balance points taken as known."""

    @property
    def constant(self) -> float:
        """Use a day with no degree-days, and with the second variable at zero."""
        return self.model.level - self.model.variable_slope * self.model.variable_mean


@dataclass(frozen=True)
class Rates:
    """Use a day and its weather, for days or bills."""

    per_day: Floats
    temperatures_c: Floats
    days: Floats
    kind: Ints
    """Of the day. Bills all have the same."""
    variable: Floats | None = None

    def only(self, kept: Flags) -> "Rates":
        return Rates(
            self.per_day[kept], self.temperatures_c[kept], self.days[kept], self.kind[kept],
            None if self.variable is None else self.variable[kept],
        )  # fmt: skip


def parameter_count(curves: list[Curve]) -> int:
    return sum(curve.model.parameters for curve in curves)


def predict_curves(curves: list[Curve], rates: Rates) -> Floats:
    predicted = np.full(len(rates.kind), np.nan)
    for curve in curves:
        rows = np.isin(rates.kind, curve.kinds)
        of_curve = rates.only(rows)
        predicted[rows] = curve.model.predict(of_curve.temperatures_c, of_curve.variable)
    return predicted


def degree_days(curves: list[Curve], rates: Rates) -> Floats:
    """A row below the heating point and one above the cooling point of each period's curve."""
    degrees = np.zeros((2, len(rates.kind)))
    for curve in curves:
        rows, model = np.isin(rates.kind, curve.kinds), curve.model
        has_term = np.array([[model.heating_slope != 0], [model.cooling_slope != 0]])
        degrees[:, rows] = np.where(has_term, model.degrees(rates.temperatures_c[rows]), 0)
    return degrees * rates.days


def fit_curves(rates: Rates, shape: str = "") -> list[Curve]:
    """The days of the week are grouped by their use: a shop may be quiet on Mondays."""
    whole = _fitted(rates, [EVERY_KIND], 1, shape)
    residuals = rates.per_day - predict_curves(whole, rates)
    seen = np.unique(rates.kind)
    if len(seen) == 1:
        return whole
    offsets = np.array([residuals[rates.kind == kind].mean() for kind in seen])
    share = independent_share(
        autocorrelation(residuals - offsets[np.searchsorted(seen, rates.kind)])
    )
    rivals = [
        _fitted(rates, groups, share, shape) for groups in _groupings(rates.kind, seen, offsets)
    ]

    def criterion(curves: list[Curve]) -> float:
        """The Bayesian information criterion."""
        variance = np.mean((rates.per_day - predict_curves(curves, rates)) ** 2)
        floor = 1e-12 * np.mean(rates.per_day**2) + np.finfo(float).tiny
        return float(
            len(residuals) * np.log(variance + floor)
            + parameter_count(curves) * np.log(len(residuals))
        )

    return min(rivals, key=criterion)


def _groupings(kind: Ints, seen: Ints, offsets: Floats) -> list[list[tuple[int, ...]]]:
    """All days together, then parted at the widest gap between their levels, then at two."""
    order = np.argsort(-offsets)
    cuts = np.argsort(np.diff(offsets[order]))[:2] + 1
    groupings = [[EVERY_KIND]]
    for count in range(1, len(cuts) + 1):
        groups = [part.tolist() for part in np.split(seen[order], np.sort(cuts[:count]))]
        if all(np.isin(kind, group).sum() >= _FEWEST_DAYS for group in groups):
            like_sunday = next((group for group in groups if HOLIDAY - 1 in group), groups[0])
            like_sunday += set(EVERY_KIND) - set(seen.tolist())
            groupings.append([tuple(sorted(group)) for group in groups])
    return groupings


def _fitted(rates: Rates, groups: list[tuple[int, ...]], share: float, shape: str) -> list[Curve]:
    curves = []
    for kinds in groups:
        group = rates.only(np.isin(rates.kind, kinds))
        model = change_point.fit(
            group.temperatures_c, group.per_day, group.days, share, shape, group.variable
        )
        curves.append(Curve(kinds, model, t_values(model, group, share)))
    return curves


def t_values(model: ChangePoint, rates: Rates, share: float = 1) -> dict[str, float]:
    """Each slope over its standard error in weighted least squares, where a period counts for
    `share` of an independent one. Empty for a perfect fit."""
    below, above = model.degrees(rates.temperatures_c)
    terms = {
        "heating": (model.heating_slope, below),
        "cooling": (model.cooling_slope, above),
        "variable": (model.variable_slope, rates.variable),
    }
    used = {name: term for name, term in terms.items() if term[0]}
    residuals = rates.per_day - model.predict(rates.temperatures_c, rates.variable)
    variance = rates.days @ residuals**2 / max(len(residuals) - model.parameters, 1) / share
    if not used or np.allclose(residuals, 0, atol=1e-6 * np.abs(rates.per_day).mean()):
        return {}
    design = np.column_stack([np.ones(len(residuals)), *(np.asarray(x) for _, x in used.values())])
    errors = np.sqrt(variance * np.linalg.pinv((design.T * rates.days) @ design).diagonal()[1:])
    return {name: float(used[name][0] / error) for name, error in zip(used, errors, strict=True)}


# A baseline fitted to the baseline period, and run over the whole record on its weather.

FEWEST_DAYS, FEWEST_BILLS = 56, 6
MONTH_DAYS = 365.25 / 12
_WHOLE_DAY = 0.9


@dataclass(frozen=True)
class Baseline:
    predicted: Floats
    fit: guideline14.Fit
    curves: list[Curve]
    """The baseline itself or, beside an hourly one, a description of its days."""
    holidays: str
    days: float
    """With readings."""
    per_day: float
    after_day: int
    monthly_cv: float
    """How far its months stray from the curves, as a share of the mean use."""


def rates_of(use: Use, amounts: Floats, kept: Flags, holidays: str = "") -> tuple[Ints, Rates]:
    """Bills as they are, and otherwise days, each after its number. Part of a day stands for the
    whole, with a smaller weight."""
    variable = None if use.variable is None else use.variable[kept]
    if use.kind == "bills":
        days, kind = use.days[kept], np.zeros(kept.sum(), np.int64)
        rates = Rates(amounts[kept] / days, use.temperatures_c[kept], days, kind, variable)
        return use.first_day[kept], rates
    numbers, days, per_day, outdoor_c = use.by_day(amounts, kept)
    kind = describe(numbers, holidays).kind
    return numbers, Rates(per_day, outdoor_c[:, None], days, kind, variable)


def whole_days(days: Floats) -> Flags:
    """Those that a curve is fitted to. A day with much of it unread would tilt the curve."""
    return np.asarray(days >= min(_WHOLE_DAY, np.median(days)))


def fit(use: Use, baseline: Flags, holidays: str | None = None, shape: str = "") -> Baseline:
    """`baseline` marks the intervals to fit; the model is given no other reading. `holidays` is as
    `days.describe` takes it; without it they are looked for."""
    seen = np.where(baseline, use.measured, np.nan)
    _check(use, baseline)
    if use.kind == "bills":
        holidays = ""
    elif holidays is None:
        holidays = holidays_of(pd.Series(seen, use.starts))
    numbers, rates = rates_of(use, seen, baseline, holidays)
    whole = whole_days(rates.days)
    fitted = fit_curves(rates.only(whole), shape)
    if use.kind == "hourly":
        predicted, parameters = _hourly(use, seen, holidays)
    else:
        every = rates_of(use, seen, np.ones(len(seen), bool), holidays)[1]
        predicted, parameters = predict_curves(fitted, every) * use.days, parameter_count(fitted)
        predicted = np.maximum(predicted, min(np.nanmin(seen), 0))
    return Baseline(
        predicted,
        guideline14.fit_of(seen[baseline], predicted[baseline], parameters),
        fitted,
        holidays,
        float(use.days[baseline].sum()),
        float(seen[baseline].sum() / use.days[baseline].sum()),
        int(use.after_day[baseline].max()),
        _monthly_cv(numbers[whole], rates.only(whole), fitted),
    )


def _check(use: Use, baseline: Flags) -> None:
    count, days = int(baseline.sum()), round(use.days[baseline].sum())
    if use.kind == "bills" and count < FEWEST_BILLS:
        raise InputError(
            f"The baseline has {counted(count, 'bill')} with weather. It needs {FEWEST_BILLS} "
            "at the least, and should have a year of them."
        )
    if days < FEWEST_DAYS:
        raise InputError(
            f"The baseline has {counted(days, 'day')} of readings with weather. It needs "
            f"{FEWEST_DAYS} at the least, and should have a year."
        )
    if use.measured[baseline].sum() <= 0:
        raise InputError(
            "The meter's total over the baseline is not above zero, so there is no use to save."
        )


def _hourly(use: Use, seen: Floats, holidays: str) -> tuple[Floats, int]:
    from engine.baseline import hourly  # bills and days need no XGBoost, which loads slowly

    first, last = np.flatnonzero(np.isfinite(seen))[[0, -1]]
    outdoor_c, span = pd.Series(use.outdoor_c, use.starts), slice(first, last + 1)
    model = hourly.fit(pd.Series(seen, use.starts).iloc[span], outdoor_c.iloc[span], holidays)
    return np.asarray(model.predict(outdoor_c)), model.parameters


def _monthly_cv(numbers: Ints, rates: Rates, fitted: list[Curve]) -> float:
    residuals = (rates.per_day - predict_curves(fitted, rates)) * rates.days
    freedom = 1 - parameter_count(fitted) / len(residuals)
    mean = np.average(np.abs(rates.per_day), weights=rates.days)
    return float(monthly_rms(numbers, rates.days, residuals) / np.sqrt(freedom) / mean)


def monthly_rms(numbers: Ints, days: Floats, amounts: Floats) -> float:
    """Of the amount a day in each month or bill."""
    since = (numbers - numbers[0]) / MONTH_DAYS
    month = np.arange(len(days)) if np.median(days) > MONTH_DAYS / 2 else since.astype(int)
    lengths, totals = np.bincount(month, days), np.bincount(month, amounts)
    return float(np.sqrt(np.sum(totals[lengths > 0] ** 2 / lengths[lengths > 0]) / days.sum()))


# Whether a baseline has seen enough, and the weather that it is asked about.

_MARGIN_K, _MARGIN_SHARE = 2, 0.1
"""A curve is trusted this far beyond the temperatures that it has seen, or this share of them."""
_ODD_BILL = 5
"""Times the miss that three bills in four stay within."""


def share_outside(use: Use, baseline: Baseline, reporting: Flags) -> float:
    """The share of the reporting period that is colder or warmer than the baseline ever was."""
    coldest = min(curve.model.coldest_c for curve in baseline.curves)
    warmest = max(curve.model.warmest_c for curve in baseline.curves)
    margin = max(_MARGIN_K, _MARGIN_SHARE * (warmest - coldest))
    daily = use.by_day(use.measured, reporting)
    outside = (daily.outdoor_c < coldest - margin) | (daily.outdoor_c > warmest + margin)
    return float(daily.days[outside].sum() / daily.days.sum())


def odd_bills(use: Use, baseline: Baseline, fitted: Flags) -> Ints:
    """The first days of those that are far from what the weather explains."""
    if use.kind != "bills":
        return np.empty(0, np.int64)
    misses = np.abs(use.measured - baseline.predicted)[fitted] / use.days[fitted]
    odd = misses > max(_ODD_BILL * np.quantile(misses, 0.75), baseline.per_day / 2)
    return use.first_day[fitted][odd]
