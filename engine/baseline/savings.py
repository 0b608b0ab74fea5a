"""A saving against the baseline, its range with drift, and its size in a typical year."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

import resources
from engine.baseline import fields, fitting, guideline14
from engine.baseline.fitting import MONTH_DAYS, Baseline, Rates, monthly_rms, rates_of
from engine.baseline.outcome import Adjustment, Reported, Saving
from engine.baseline.periods import entered_day, period_days
from engine.baseline.use import Use
from engine.inputs.dates import DAYS_IN_MONTH
from engine.inputs.fields import Unusable
from engine.inputs.frames import Flags, Floats
from engine.inputs.problems import InputError, Row
from engine.inputs.words import counted
from engine.learning.scoring import Z_90
from engine.results.wording import percent
from engine.site import change_point
from engine.site.fuels import kwh_per_unit
from engine.site.places import place_of
from engine.site.prices import prices_of, typed_price
from engine.site.weather import Normals, check_same_place

# How far a building with no measure strays from its baseline, nine times in ten.

CALIBRATION = resources.ROOT / "models" / "baseline_drift.json"
MONTHS = (0.25, 1, 3, 6, 12)
TERMS = (*(f"{months:g} months" for months in MONTHS), "monthly_cv", "scatter", "wait", "shortfall")
_USUAL_CV = 0.05
"""Only centres a term."""
_LONGEST_WAIT = 6
"""In months, to the middle of a period. The meters' errors grew no further within the year."""
_STRAYING = (0.015, 0.3)
"""Few real meters lie outside, so the range is not followed beyond."""


def traits(use: Use, baseline: Baseline, reporting: Flags) -> Floats:
    """A value for each of `TERMS`: the reporting period's length, shared between its neighbours in
    `MONTHS`; how the baseline's months strayed; how much more the reporting months do; how long
    after the baseline the period's middle comes; and how far the baseline falls short of a year."""
    days = use.days[reporting]
    months = days.sum() / MONTH_DAYS
    length = [np.interp(np.log(months), np.log(MONTHS), at) for at in np.eye(len(MONTHS))]
    monthly_cv = np.clip(baseline.monthly_cv, *_STRAYING)
    scatter = np.log(np.clip(_scatter(use, baseline, reporting), *_STRAYING) / monthly_cv)
    middle = np.average((use.first_day + use.after_day)[reporting] / 2, weights=days)
    wait = min((middle - baseline.after_day) / MONTH_DAYS, _LONGEST_WAIT)
    return np.array([
        *length,
        np.log(monthly_cv / _USUAL_CV),
        scatter * np.interp(months, (2, 6), (0, 1)),  # a few months show little of it
        np.log((wait + 1) / (_LONGEST_WAIT + 1)),
        np.log(max(365 / baseline.days, 1)),
    ])  # fmt: skip


def _scatter(use: Use, baseline: Baseline, reporting: Flags) -> float:
    """Of the reporting months about their own level, so a steady saving leaves it unchanged."""
    measured, predicted = use.measured[reporting], baseline.predicted[reporting]
    if measured.sum() <= 0:
        return np.inf
    residuals = measured / measured.sum() - predicted / predicted.sum()
    days = use.days[reporting]
    return float(monthly_rms(use.first_day[reporting], days, residuals) * days.sum())


@cache
def _bundled(kind: str) -> Floats:
    stored = json.loads(CALIBRATION.read_text("utf-8"))[kind]
    return np.array([stored[term] for term in TERMS])


def drift(use: Use, baseline: Baseline, reporting: Flags) -> float:
    """Half of the range of the logarithm of the use without a measure over the predicted use."""
    return float(np.exp(_bundled(use.kind) @ traits(use, baseline, reporting)))


def low_load_factor(baseline_per_day: float, expected_per_day: float) -> float:
    """An error is a larger share of a period that expects little, as a gas meter's summer does.
    The root lies halfway between an error that is a fixed share and one that is a fixed amount."""
    return float(np.sqrt(max(baseline_per_day / expected_per_day, 1)))


def weather_uncertainty(use: Use, baseline: Baseline, reporting: Flags) -> float:
    """Half of the 90 % range that stand-in temperatures add, as a share of the predicted use."""
    if not use.weather_error_k:
        return 0
    rates = rates_of(use, use.measured, reporting)[1]
    colder, warmer = (
        fitting.predict_curves(baseline.curves, replace(rates, temperatures_c=moved)) @ rates.days
        for moved in (rates.temperatures_c + side * use.weather_error_k for side in (-1, 1))
    )
    return float(Z_90 * abs(colder - warmer) / 2 / baseline.predicted[reporting].sum())


# The saving in a typical year's weather, rather than in the weather that happened to occur.

_FEWEST_DAYS = 270


def in_typical_year(
    saving: Saving, normals: Normals, use: Use, baseline: Baseline, reporting: Flags
) -> Saving:
    """A change-point curve is fitted to the baseline and to the meter over the reporting period, so
    both have seen the same weather and are carried to the typical year alike."""
    numbers, measured = rates_of(use, use.measured, reporting)
    if measured.days.sum() < _FEWEST_DAYS:
        raise InputError("A typical year needs nine months of reporting readings.")
    daily = use.kind != "bills" or use.temperatures_c.shape[1] > 1
    year = _typical_days(numbers, measured, normals, daily=daily)

    def typical_use(rates: Rates) -> float:
        curve = change_point.fit(rates.temperatures_c, rates.per_day, rates.days)
        return float(curve.predict(year) @ DAYS_IN_MONTH)

    expected = typical_use(rates_of(use, baseline.predicted, reporting)[1])
    if expected <= 0:
        raise InputError("The baseline expects no use in the typical year.")
    return Saving(expected, typical_use(measured), saving.drift)


def _typical_days(first_days: np.ndarray, seen: Rates, normals: Normals, *, daily: bool) -> Floats:
    """A row for each month: its typical mean, with the day-to-day spread that really occurred."""
    dates = first_days[:, None] + np.arange(seen.temperatures_c.shape[1])
    if not daily:
        dates = dates + seen.days[:, None].astype(int) // 2
    month = dates.ravel().astype("M8[D]").astype("M8[M]").astype(int) % 12
    by_month = pd.Series(seen.temperatures_c.ravel()).groupby(month)
    means = by_month.mean().dropna()
    months_c = normals.months_c
    check_same_place(normals, float(np.mean(means - months_c[means.index])))
    if not daily:
        return months_c
    spreads = {at: (days.dropna() - days.mean()).to_numpy() for at, days in by_month if at in means}
    return change_point.padded([spreads.get(at, np.zeros(1)) + months_c[at] for at in range(12)])


# Non-routine adjustments: changes that have nothing to do with the measure.


def adjustments(values: Row, use: Use, reporting: Flags) -> tuple[list[Adjustment], Floats]:
    """The auditor's, and what they add to each interval, in the baseline period too."""
    found, added = [], np.zeros(len(reporting))
    for number, entries in enumerate(fields.ADJUSTMENTS):
        if not isinstance(cell := values.get(entries.amount.name), str | int | float):
            continue
        per_day = _in_meter_unit(*entries.amount.read(cell), use, values)
        start = entered_day(values, entries.start, period_days(values).reporting_start)
        end = entered_day(values, entries.end, np.inf)
        if start == np.inf:
            continue
        if end <= start:
            raise InputError("An adjustment must end after it starts.")
        shared = np.minimum(use.after_day, end) - np.maximum(use.first_day, start)
        amounts = per_day * use.days * np.maximum(shared, 0) / (use.after_day - use.first_day)
        ends = None if end == np.inf else int(end)
        found.append(Adjustment(number, per_day, int(start), ends, float(amounts[reporting].sum())))
        added += amounts
    return found, added


def _in_meter_unit(amount: float, unit: str, use: Use, values: Row) -> float:
    """A bare number is in the meter's unit, where it has only one."""
    if unit == use.shown.symbol or not (unit or use.has_several_units):
        return amount * use.shown.in_si
    country, fuel = place_of(values).country, use.fuel or "electricity"
    size, of_meter = (kwh_per_unit(fuel, one, country) if one else None for one in (unit, use.unit))
    if size and of_meter:
        return amount * size / of_meter
    example = f"{amount:g} {use.shown.symbol}".strip()
    raise InputError(f"Write the adjustment in the meter's unit, like “{example}”.")


# Avoided energy: what the baseline expects in the reporting period, less what was measured.

FEWEST_REPORTING_DAYS = 7
_MOST_OUTSIDE = 0.25
"""Of the reporting period, in weather that the baseline never saw."""


def check_reporting(use: Use, baseline: Baseline, reporting: Flags) -> None:
    """Refuses a period that the baseline cannot speak for."""
    days = use.days[reporting].sum()
    if round(days, 1) < FEWEST_REPORTING_DAYS:
        raise InputError(
            f"The reporting period has {counted(int(days), 'day')} of readings with weather. "
            f"A saving needs {FEWEST_REPORTING_DAYS} at the least."
        )
    if (share := fitting.share_outside(use, baseline, reporting)) > _MOST_OUTSIDE:
        raise InputError(
            f"No saving is given: {percent(share)} of the reporting period is colder or warmer "
            "than the baseline ever was. Lengthen the baseline, or report on a period with "
            "weather like its own."
        )
    if baseline.predicted[reporting].sum() <= 0:
        raise InputError("No saving is given: the baseline expects no use in the reporting period.")


def reported(use: Use, baseline: Baseline, reporting: Flags, added: Floats) -> Reported:
    """Without a price. `baseline` predicts with the adjustments, which are `added`."""
    check_reporting(use, baseline, reporting)
    days, points = float(use.days[reporting].sum()), int(reporting.sum())
    band_68, band_90 = [
        guideline14.uncertainty(baseline.fit, use.kind, points, days / MONTH_DAYS, confidence)
        for confidence in (0.68, 0.9)
    ]
    expected, measured, adjustment = (
        float(amounts[reporting].sum()) for amounts in (baseline.predicted, use.measured, added)
    )
    half = max(drift(use, baseline, reporting), float(np.log1p(band_90)))
    half *= low_load_factor(baseline.per_day, expected / days)
    half = float(np.hypot(half, weather_uncertainty(use, baseline, reporting)))
    by_curves = None
    if use.kind == "hourly":
        rates = rates_of(use, use.measured, reporting, baseline.holidays)[1]
        average = float(fitting.predict_curves(baseline.curves, rates) @ rates.days) + adjustment
        by_curves = Saving(average, measured, half) if average > 0 else None
    return Reported(
        Saving(expected, measured, half),
        days,
        band_68,
        band_90,
        adjustment,
        price=None,
        price_from_bills=False,
        by_curves=by_curves,
    )


def price_of(values: Row, use: Use) -> tuple[float | None, bool]:
    """For one of the meter's own units, and whether it comes from the bills. Refuses a price that
    cannot be told to be for this meter."""
    fuel, country = use.fuel, place_of(values).country
    try:
        own = typed_price(values.get(fields.PRICE.name), fuel, country)
    except Unusable as reason:
        raise InputError(f"No cost is given: {reason}") from None
    prices = prices_of(values)
    price = own if fields.PRICE.name in values else prices.get(fuel)
    if price and use.unit and price.unit == use.shown.symbol:
        return price.amount / use.shown.in_si, price.origin != "typed"
    size = kwh_per_unit(fuel or "electricity", use.unit, country) if price and use.unit else None
    if price and size and (fuel or kwh_per_unit("electricity", price.unit)):
        return price.per_kwh * size, price.origin != "typed"
    if price or (prices and not fuel):
        raise InputError("No cost is given until the meter's fuel and unit are known.")
    return None, False
