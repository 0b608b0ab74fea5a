"""Fitting a baseline to hours, days or bills, and whether its period covers enough."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.baseline import guideline14
from engine.baseline.guideline14 import autocorrelation, independent_share
from engine.baseline.use import Use
from engine.inputs.dates import day_in_words
from engine.inputs.frames import Flags, Floats, Ints
from engine.inputs.problems import InputError
from engine.inputs.words import counted, listed
from engine.site import change_point
from engine.site.change_point import ChangePoint
from engine.site.days import HOLIDAY, describe, place_of

# Change-point curves of daily use or of bills: one for all days, or one for each routine.

EVERY_KIND = tuple(range(HOLIDAY + 1))
_FEWEST_DAYS = 8


@dataclass(frozen=True)
class Curve:
    kinds: tuple[int, ...]
    """The kinds of day that it is for."""
    model: ChangePoint


@dataclass(frozen=True)
class Rates:
    """Use a day and its weather, for days or bills."""

    per_day: Floats
    temperatures_c: Floats
    days: Floats
    kind: Ints
    """Of the day. Bills all have the same."""

    def only(self, kept: Flags) -> "Rates":
        return Rates(*(values[kept] for values in vars(self).values()))


def parameter_count(curves: list[Curve]) -> int:
    return sum(curve.model.parameters for curve in curves)


def predict_curves(curves: list[Curve], rates: Rates) -> Floats:
    predicted = np.full(len(rates.kind), np.nan)
    for curve in curves:
        its = np.isin(rates.kind, curve.kinds)
        predicted[its] = curve.model.predict(rates.temperatures_c[its])
    return predicted


def split_totals(curves: list[Curve], rates: Rates) -> Floats:
    """Base load, heating and cooling over all the periods."""
    parts = np.zeros(3)
    for curve in curves:
        its = rates.only(np.isin(rates.kind, curve.kinds))
        split = curve.model.split(its.temperatures_c)
        parts += np.array([split.base, split.heating, split.cooling]) @ its.days
    return parts


def fit_curves(rates: Rates) -> list[Curve]:
    """The days of the week are grouped by their use: a shop may be quiet on Mondays."""
    whole = _fitted(rates, [EVERY_KIND], 1)
    left = rates.per_day - predict_curves(whole, rates)
    seen = np.unique(rates.kind)
    if len(seen) == 1:
        return whole
    offsets = np.array([left[rates.kind == kind].mean() for kind in seen])
    worth = independent_share(autocorrelation(left - offsets[np.searchsorted(seen, rates.kind)]))
    rivals = [_fitted(rates, groups, worth) for groups in _groupings(rates.kind, seen, offsets)]

    def criterion(curves: list[Curve]) -> float:
        variance = np.mean((rates.per_day - predict_curves(curves, rates)) ** 2)
        floor = 1e-12 * np.mean(rates.per_day**2) + np.finfo(float).tiny
        return float(
            len(left) * np.log(variance + floor) + parameter_count(curves) * np.log(len(left))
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


def _fitted(rates: Rates, groups: list[tuple[int, ...]], worth: float) -> list[Curve]:
    parts = ((kinds, rates.only(np.isin(rates.kind, kinds))) for kinds in groups)
    return [
        Curve(kinds, change_point.fit(its.temperatures_c, its.per_day, its.days, worth))
        for kinds, its in parts
    ]


# A baseline fitted to the baseline period, and run over the whole record on its weather.

FEWEST_DAYS, FEWEST_BILLS = 56, 6
MONTH_DAYS = 365.25 / 12


@dataclass(frozen=True)
class Baseline:
    predicted: Floats
    fit: guideline14.Fit
    curves: list[Curve]
    """The baseline itself or, beside an hourly one, a description of its days."""
    place: str
    days: float
    """With readings."""
    per_day: float
    after_day: int
    wander: float
    """How far its months stray from the curves, as a share of the mean use."""


def rates_of(use: Use, amounts: Floats, kept: Flags, place: str) -> tuple[Ints, Rates]:
    """Bills as they are, and otherwise days, each after its number. Part of a day stands for the
    whole, with a smaller weight."""
    if use.kind == "bills":
        days, kind = use.days[kept], np.zeros(kept.sum(), np.int64)
        return use.first_day[kept], Rates(
            amounts[kept] / days, use.temperatures_c[kept], days, kind
        )
    numbers, day = np.unique(use.first_day[kept], return_inverse=True)
    days, total, degrees = (
        np.bincount(day, values[kept]).astype(float)
        for values in (use.days, amounts, use.outdoor_c * use.days)
    )
    return numbers, Rates(
        total / days, (degrees / days)[:, None], days, describe(numbers, place).kind
    )


def fit(use: Use, baseline: Flags, place: str | None = None) -> Baseline:
    """`baseline` marks the intervals to fit; the model is given no other reading."""
    seen = np.where(baseline, use.measured, np.nan)
    _check(use, baseline)
    if place is None:
        place = "" if use.kind == "bills" else place_of(pd.Series(seen, use.starts))
    numbers, rates = rates_of(use, seen, baseline, place)
    whole = rates.days >= min(0.9, np.median(rates.days))
    fitted = fit_curves(rates.only(whole))
    if use.kind == "hourly":
        predicted, parameters = _hourly(use, seen, place)
    else:
        every = rates_of(use, seen, np.ones(len(seen), bool), place)[1]
        predicted, parameters = predict_curves(fitted, every) * use.days, parameter_count(fitted)
        predicted = np.maximum(predicted, min(np.nanmin(seen), 0))
    return Baseline(
        predicted,
        guideline14.fit_of(seen[baseline], predicted[baseline], parameters),
        fitted,
        place,
        float(use.days[baseline].sum()),
        float(seen[baseline].sum() / use.days[baseline].sum()),
        int(use.after_day[baseline].max()),
        _wander(numbers[whole], rates.only(whole), fitted),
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


def _hourly(use: Use, seen: Floats, place: str) -> tuple[Floats, int]:
    from engine.baseline import hourly  # bills and days need no XGBoost, which loads slowly

    first, last = np.flatnonzero(np.isfinite(seen))[[0, -1]]
    outdoor_c, span = pd.Series(use.outdoor_c, use.starts), slice(first, last + 1)
    fitted = hourly.fit(pd.Series(seen, use.starts).iloc[span], outdoor_c.iloc[span], place)
    return np.asarray(fitted.predict(outdoor_c)), fitted.parameters


def _wander(numbers: Ints, rates: Rates, fitted: list[Curve]) -> float:
    left = (rates.per_day - predict_curves(fitted, rates)) * rates.days
    freedom = 1 - parameter_count(fitted) / len(left)
    mean = np.average(np.abs(rates.per_day), weights=rates.days)
    return float(monthly_rms(numbers, rates.days, left) / np.sqrt(freedom) / mean)


def monthly_rms(numbers: Ints, days: Floats, amounts: Floats) -> float:
    """Of the amount a day in each month or bill."""
    since = (numbers - numbers[0]) / MONTH_DAYS
    month = np.arange(len(days)) if np.median(days) > MONTH_DAYS / 2 else since.astype(int)
    lengths, totals = np.bincount(month, days), np.bincount(month, amounts)
    return float(np.sqrt(np.sum(totals[lengths > 0] ** 2 / lengths[lengths > 0]) / days.sum()))


# Whether a baseline has seen enough, and the weather that it is asked about.

FULL_YEAR_DAYS = 328
"""Nine tenths of a year."""
FEWEST_REPORTING_DAYS = 7
_MARGIN_K, _MARGIN_SHARE = 2, 0.1
_ODD_BILL = 5
_WARNED, _REFUSED, _MISSING = 0.05, 0.25, 0.1


def outside(use: Use, baseline: Baseline, reporting: Flags) -> float:
    """The share of the reporting period that is colder or warmer than the baseline ever was."""
    coldest = min(curve.model.coldest_c for curve in baseline.curves)
    warmest = max(curve.model.warmest_c for curve in baseline.curves)
    margin = max(_MARGIN_K, _MARGIN_SHARE * (warmest - coldest))
    _, day = np.unique(use.first_day[reporting], return_inverse=True)
    days = np.bincount(day, use.days[reporting])
    means_c = np.bincount(day, (use.outdoor_c * use.days)[reporting]) / days
    return float(
        days[(means_c < coldest - margin) | (means_c > warmest + margin)].sum() / days.sum()
    )


def baseline_remarks(use: Use, baseline: Baseline, fitted: Flags) -> list[str]:
    remarks = []
    if baseline.days < FULL_YEAR_DAYS:
        remarks.append(
            f"The baseline has only {baseline.days:.0f} days of readings, so it misses part of the "
            "year, and a saving is less sure."
        )
    if use.kind == "bills":
        misses = np.abs(use.measured - baseline.predicted)[fitted] / use.days[fitted]
        odd = misses > max(_ODD_BILL * np.quantile(misses, 0.75), baseline.per_day / 2)
        if days := [day_in_words(day) for day in use.first_day[fitted][odd][:3]]:
            remarks.append(
                f"Check the baseline's bill{'s' * (len(days) > 1)} from {listed(days)}: far from "
                "what the weather explains, as a misread or an estimate would be."
            )
    return remarks


def reporting_remarks(use: Use, baseline: Baseline, reporting: Flags) -> list[str]:
    """Refuses a period that the baseline cannot speak for."""
    days = use.days[reporting].sum()
    if round(days, 1) < FEWEST_REPORTING_DAYS:
        raise InputError(
            f"The reporting period has {counted(int(days), 'day')} of readings with weather. "
            f"A saving needs {FEWEST_REPORTING_DAYS} at the least."
        )
    share = outside(use, baseline, reporting)
    unseen = f"{share:.0%} of the reporting period is colder or warmer than the baseline ever was"
    unseen = unseen.replace("%", " %")
    if share > _REFUSED:
        raise InputError(
            f"No saving is given: {unseen}. Lengthen the baseline, or report on a period with "
            "weather like its own."
        )
    if baseline.predicted[reporting].sum() <= 0:
        raise InputError("No saving is given: the baseline expects no use in the reporting period.")
    remarks = [f"{unseen}, so the model is stretched there."] * (share > _WARNED)
    span = use.after_day[reporting].max() - use.first_day[reporting].min()
    if days < (1 - _MISSING) * span:
        remarks.append(
            f"Only {days:,.0f} of the reporting period's {span:,} days have readings and weather. "
            "The saving counts those alone."
        )
    return remarks
