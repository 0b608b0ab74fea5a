"""A saving against the baseline, its range with drift, and its size in a typical year."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

import resources
from engine.baseline import fields, fitting, guideline14
from engine.baseline.fitting import MONTH_DAYS, Baseline, Rates, monthly_rms, rates_of
from engine.baseline.outcome import Reported, Saving
from engine.baseline.periods import entered_day
from engine.baseline.use import Use
from engine.inputs.dates import DAYS_IN_MONTH
from engine.inputs.fields import Unusable, as_text
from engine.inputs.frames import Flags, Floats
from engine.inputs.problems import InputError, Row
from engine.inputs.words import key
from engine.site import change_point
from engine.site import fields as site
from engine.site.fuels import kwh_per_unit
from engine.site.places import place_of
from engine.site.prices import prices_of, typed_price
from engine.site.stations import stations
from engine.site.typical_year import OwnClimate

# How far a building with no measure strays from its baseline, nine times in ten.

CALIBRATION = resources.ROOT / "models" / "baseline_drift.json"
MONTHS = (0.25, 1, 3, 6, 12)
TERMS = (*(f"{months:g} months" for months in MONTHS), "wander", "scatter", "wait", "shortfall")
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
    wander = np.clip(baseline.wander, *_STRAYING)
    scatter = np.log(np.clip(_scatter(use, baseline, reporting), *_STRAYING) / wander)
    middle = np.average((use.first_day + use.after_day)[reporting] / 2, weights=days)
    return np.array([
        *length,
        np.log(wander / 0.05),
        scatter * np.interp(months, (2, 6), (0, 1)),  # a few months show little of it
        np.log((min((middle - baseline.after_day) / MONTH_DAYS, _LONGEST_WAIT) + 1) / 7),
        np.log(max(365 / baseline.days, 1)),
    ])  # fmt: skip


def _scatter(use: Use, baseline: Baseline, reporting: Flags) -> float:
    """Of the reporting months about their own level, so a steady saving leaves it unchanged."""
    measured, predicted = use.measured[reporting], baseline.predicted[reporting]
    if measured.sum() <= 0:
        return np.inf
    left = measured / measured.sum() - predicted / predicted.sum()
    days = use.days[reporting]
    return float(monthly_rms(use.first_day[reporting], days, left) * days.sum())


@cache
def _bundled(kind: str) -> Floats:
    stored = json.loads(CALIBRATION.read_text("utf-8"))[kind]
    return np.array([stored[term] for term in TERMS])


def half_width(use: Use, baseline: Baseline, reporting: Flags) -> float:
    """Of the logarithm of the use without a measure over the predicted use."""
    return float(np.exp(_bundled(use.kind) @ traits(use, baseline, reporting)))


# The saving in a typical year's weather, rather than in the weather that happened to occur.

_FEWEST_DAYS = 270
_FARTHEST_K = 4


def typical_months(values: Row) -> tuple[str, Floats] | None:
    """The name and the twelve mean temperatures of the typical year that a meter asks for."""
    if isinstance(own := values.get(site.TYPICAL_CLIMATE.name), str):
        name, numbers = OwnClimate.read(own)
        return name, np.array(numbers[:12])
    if named := as_text(values.get(site.TYPICAL_STATION.name)):
        known = stations()
        for name, months in zip(known.names, known.months, strict=True):
            if key(name) == key(named):
                return name, months[:12]
        raise InputError(f"“{named}” is not among the weather stations. Use an EPW file instead.")
    return None


def yearly_use(
    first_days: np.ndarray, measured: Rates, predicted: Rates, months_c: Floats, *, daily: bool
) -> tuple[float, float]:
    """Without the measure and with it. A change-point curve is fitted to each over the reporting
    period, so both have seen the same weather and are carried to the typical year alike."""
    if measured.days.sum() < _FEWEST_DAYS:
        raise InputError("A typical year needs nine months of reporting readings.")
    year = _typical_days(first_days, measured, months_c, daily=daily)
    without, with_it = (
        change_point.fit(its.temperatures_c, its.per_day, its.days).predict(year) @ DAYS_IN_MONTH
        for its in (predicted, measured)
    )
    return float(without), float(with_it)


def _typical_days(first_days: np.ndarray, seen: Rates, months_c: Floats, *, daily: bool) -> Floats:
    """A row for each month: its typical mean, with the day-to-day spread that really occurred."""
    dates = first_days[:, None] + np.arange(seen.temperatures_c.shape[1])
    if not daily:
        dates = dates + seen.days[:, None].astype(int) // 2
    month = dates.ravel().astype("M8[D]").astype("M8[M]").astype(int) % 12
    by_month = pd.Series(seen.temperatures_c.ravel()).groupby(month)
    means = by_month.mean().dropna()
    if abs(offset := float(np.mean(means - months_c[means.index]))) > _FARTHEST_K:
        raise InputError(
            f"The typical year is much {'colder' if offset > 0 else 'warmer'} than the weather "
            "that occurred, so it is probably of another place."
        )
    if not daily:
        return months_c
    spreads = {at: (days.dropna() - days.mean()).to_numpy() for at, days in by_month if at in means}
    return change_point.padded([spreads.get(at, np.zeros(1)) + months_c[at] for at in range(12)])


# Avoided energy: what the baseline expects in the reporting period, less what was measured.

_BEYOND_A_MEASURE = 0.5
_CALIBRATED_DAYS = 548


def adjustment(values: Row, use: Use, reporting: Flags) -> Floats:
    """The auditor's non-routine adjustment, for each interval."""
    per_day = values.get(fields.ADJUSTMENT.name)
    if not isinstance(per_day, int | float):
        return np.zeros(len(reporting))
    since = use.after_day - entered_day(values, fields.ADJUSTMENT_START, -np.inf)
    share = np.clip(since / (use.after_day - use.first_day), 0, 1)
    return np.asarray(per_day * use.shown.in_si * use.days * share * reporting)


def report(
    values: Row, use: Use, baseline: Baseline, reporting: Flags, added: float
) -> tuple[Reported, list[str]]:
    """With remarks. `baseline` predicts with the adjustment, whose total is `added`."""
    remarks = fitting.reporting_remarks(use, baseline, reporting)
    days, points = float(use.days[reporting].sum()), int(reporting.sum())
    band_68, band_90 = [
        guideline14.uncertainty(baseline.fit, use.kind, points, days / MONTH_DAYS, confidence)
        for confidence in (0.68, 0.9)
    ]
    expected, measured = (float(one[reporting].sum()) for one in (baseline.predicted, use.measured))
    half = max(half_width(use, baseline, reporting), float(np.log1p(band_90)))
    quiet = np.sqrt(max(baseline.per_day * days / expected, 1))  # a gas meter in summer
    saving = Saving(expected, measured, float(half * quiet))
    if abs(saving.percent[0]) > 100 * _BEYOND_A_MEASURE:
        remarks.append(
            "Use changed by more than half, which few measures achieve. Check the meter; if the "
            "building is not used as before, the saving needs a non-routine adjustment."
        )
    if use.after_day[reporting].max() - baseline.after_day > _CALIBRATED_DAYS:
        remarks.append(
            "The reporting period reaches over 18 months past the baseline. The range was "
            "calibrated on shorter waits, so the building may have drifted further."
        )
    reported = Reported(saving, days, band_68, band_90, added, *_price(values, use, remarks))
    try:
        return _with_typical_year(reported, values, use, baseline, reporting), remarks
    except InputError as reason:
        return reported, [*remarks, str(reason)]


def _price(values: Row, use: Use, remarks: list[str]) -> tuple[float | None, bool]:
    """For one of the meter's own units, and whether it is the bills' average."""
    fuel, country = use.fuel or as_text(values.get(fields.FUEL.name)), place_of(values).country
    try:
        own = typed_price(values.get(fields.PRICE.name), fuel, country)
    except Unusable as reason:
        remarks.append(f"No cost is given: {reason}")
        return None, False
    prices = prices_of(values)
    price = own if fields.PRICE.name in values else prices.get(fuel)
    if price and price.unit == use.shown.symbol:
        return price.amount / use.shown.in_si, price.origin != "typed"
    size = kwh_per_unit(fuel or "electricity", use.unit, country) if price and use.unit else None
    if price and size and (fuel or kwh_per_unit("electricity", price.unit)):
        return price.per_kwh * size, price.origin != "typed"
    if price or (prices and not fuel):
        remarks.append("No cost is given until the meter's fuel and unit are known.")
    return None, False


def _with_typical_year(
    reported: Reported, values: Row, use: Use, baseline: Baseline, reporting: Flags
) -> Reported:
    if not (typical := typical_months(values)):
        return reported
    numbers, measured = rates_of(use, use.measured, reporting, "")
    predicted = rates_of(use, baseline.predicted, reporting, "")[1]
    daily = use.kind != "bills" or use.temperatures_c.shape[1] > 1
    yearly = yearly_use(numbers, measured, predicted, typical[1], daily=daily)
    if yearly[0] <= 0:
        raise InputError("The baseline expects no use in the typical year.")
    return replace(
        reported, typical_name=typical[0], typical=Saving(*yearly, reported.saving.drift)
    )
