"""Avoided energy: what the baseline expects in the reporting period, less what was measured."""

from dataclasses import replace

import numpy as np

from engine.baseline import fields
from engine.baseline.fit import coverage, guideline14
from engine.baseline.fit.fitting import MONTH_DAYS, Baseline, rates_of
from engine.baseline.meter.entries import entered_day
from engine.baseline.meter.use import Use
from engine.baseline.outcome import Reported, Saving
from engine.baseline.saving import drift, normalised
from engine.inputs.frames import Flags, Floats
from engine.inputs.problems import InputError, Row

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
    remarks = coverage.reporting_remarks(use, baseline, reporting)
    days, points = float(use.days[reporting].sum()), int(reporting.sum())
    band_68, band_90 = [
        guideline14.uncertainty(baseline.fit, use.kind, points, days / MONTH_DAYS, confidence)
        for confidence in (0.68, 0.9)
    ]
    expected, measured = (float(one[reporting].sum()) for one in (baseline.predicted, use.measured))
    half = max(drift.half_width(use, baseline, reporting), float(np.log1p(band_90)))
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
    reported = Reported(saving, days, band_68, band_90, added, *_price(values, use, reporting))
    try:
        return _with_typical_year(reported, values, use, baseline, reporting), remarks
    except InputError as reason:
        return reported, [*remarks, str(reason)]


def _price(values: Row, use: Use, reporting: Flags) -> tuple[float | None, bool]:
    """And whether it is the bills' average."""
    if isinstance(typed := values.get(fields.PRICE.name), int | float):
        return typed / use.shown.in_si, False
    if use.costs is not None:
        priced = reporting & np.isfinite(use.costs)
        if min(cost := use.costs[priced].sum(), amount := use.measured[priced].sum()) > 0:
            return float(cost / amount), True
    return None, False


def _with_typical_year(
    reported: Reported, values: Row, use: Use, baseline: Baseline, reporting: Flags
) -> Reported:
    if not (typical := normalised.typical_months(values)):
        return reported
    numbers, measured = rates_of(use, use.measured, reporting, "")
    predicted = rates_of(use, baseline.predicted, reporting, "")[1]
    daily = use.kind != "bills" or use.temperatures_c.shape[1] > 1
    yearly = normalised.yearly_use(numbers, measured, predicted, typical[1], daily=daily)
    if yearly[0] <= 0:
        raise InputError("The baseline expects no use in the typical year.")
    return replace(
        reported, typical_name=typical[0], typical=Saving(*yearly, reported.saving.drift)
    )
