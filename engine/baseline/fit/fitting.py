"""A baseline fitted to the baseline period, and run over the whole record on its weather."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.baseline.fit import curves, guideline14
from engine.baseline.fit.curves import Curve, Rates
from engine.baseline.meter.days import describe, place_of
from engine.baseline.meter.use import Use
from engine.inputs.frames import Flags, Floats, Ints
from engine.inputs.problems import InputError
from engine.inputs.words import counted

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
    fitted = curves.fit(rates.only(whole))
    if use.kind == "hourly":
        predicted, parameters = _hourly(use, seen, place)
    else:
        every = rates_of(use, seen, np.ones(len(seen), bool), place)[1]
        predicted, parameters = curves.predict(fitted, every) * use.days, curves.parameters(fitted)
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
    from engine.baseline.hourly import model  # bills and days need no XGBoost, which loads slowly

    first, last = np.flatnonzero(np.isfinite(seen))[[0, -1]]
    outdoor_c, span = pd.Series(use.outdoor_c, use.starts), slice(first, last + 1)
    fitted = model.fit(pd.Series(seen, use.starts).iloc[span], outdoor_c.iloc[span], place)
    return np.asarray(fitted.predict(outdoor_c)), fitted.parameters


def _wander(numbers: Ints, rates: Rates, fitted: list[Curve]) -> float:
    left = (rates.per_day - curves.predict(fitted, rates)) * rates.days
    freedom = 1 - curves.parameters(fitted) / len(left)
    mean = np.average(np.abs(rates.per_day), weights=rates.days)
    return float(monthly_rms(numbers, rates.days, left) / np.sqrt(freedom) / mean)


def monthly_rms(numbers: Ints, days: Floats, amounts: Floats) -> float:
    """Of the amount a day in each month or bill."""
    since = (numbers - numbers[0]) / MONTH_DAYS
    month = np.arange(len(days)) if np.median(days) > MONTH_DAYS / 2 else since.astype(int)
    lengths, totals = np.bincount(month, days), np.bincount(month, amounts)
    return float(np.sqrt(np.sum(totals[lengths > 0] ** 2 / lengths[lengths > 0]) / days.sum()))
