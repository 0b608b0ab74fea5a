"""Rebuild the calibration of the savings range: python packaging/models/baseline_drift.py METERS

Each meter's baseline, by the hour, the day and the month, predicts later periods in which no
measure is known. A quantile regression gives the error that nine in ten stay within.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from baseline_meters import meters
from sklearn.linear_model import QuantileRegressor

from engine.baseline import fitting, guideline14, savings
from engine.baseline.use import Use, from_readings
from engine.inputs.frames import Flags, Floats
from engine.inputs.problems import InputError
from engine.site.days import day_numbers
from engine.site.series.readings import Readings
from engine.site.weather import daily_means

_BASELINES = (
    ("2016-01-01", "2017-01-01"), ("2016-04-01", "2017-01-01"), ("2016-07-01", "2017-01-01"),
    ("2016-07-01", "2017-07-01"), ("2016-01-01", "2016-07-01"), ("2016-03-01", "2016-06-01"),
)  # fmt: skip
_USUAL, _USUAL_WEIGHT = (_BASELINES[0], 12, 0), 8
"""A year straight after a year counts as much as all the others of its length."""
_KNOWN_HOURS_OF_A_BILL = 0.95


def uses(hours: pd.DataFrame) -> Iterator[Use]:
    """The meter as it is, as a daily meter, and as calendar bills."""
    units = {"use": "kWh", "outdoor_c": "°C"}
    readings = Readings.from_frame(hours, units)
    yield from_readings(readings, *units)
    yield from_readings(Readings.from_frame(readings.frame(step="1D"), units), *units)
    months = hours["use"].resample("MS")
    known = months.count() >= _KNOWN_HOURS_OF_A_BILL * months.size()
    billed = (months.mean() * months.size()).where(known)
    starts = pd.DatetimeIndex(billed.index)
    days = starts.days_in_month.to_numpy(float)
    first = day_numbers(starts)
    spans = np.column_stack([first, first + starts.days_in_month])
    weather = daily_means(readings, "outdoor_c").days_of_bills(spans)
    yield Use("bills", "kWh", starts, days, billed.to_numpy(), weather)


def _between(use: Use, start: pd.Timestamp, end: pd.Timestamp) -> Flags:
    numbers = ((day - pd.Timestamp(0)).days for day in (start, end))
    return use.within(*numbers) & np.isfinite(use.measured + use.outdoor_c)


def _periods(use: Use, after: pd.Timestamp) -> Iterator[tuple[float, int, Flags]]:
    for months in savings.MONTHS[1:] if use.kind == "bills" else savings.MONTHS:
        for wait in range(0, 18, 3 if months >= 6 else 4):
            start = after + pd.DateOffset(months=wait)
            length = pd.DateOffset(months=int(months)) if months >= 1 else pd.DateOffset(days=7)
            period = _between(use, start, start + length)
            if use.days[period].sum() >= 0.7 * months * fitting.MONTH_DAYS:
                yield months, wait, period


def trials(folder: Path) -> pd.DataFrame:
    """A row for each meter, kind of data, baseline and later period that Wattwalk would answer."""
    rows = []
    for name, hours in meters(folder):
        for use in uses(hours):
            for dates in _BASELINES:
                start, end = map(pd.Timestamp, dates)
                try:
                    baseline = fitting.fit(use, _between(use, start, end))
                except InputError:
                    continue
                for months, wait, period in _periods(use, end):
                    try:
                        savings.check_reporting(use, baseline, period)
                    except InputError:
                        continue
                    error = np.log(use.measured[period].sum() / baseline.predicted[period].sum())
                    band = guideline14.uncertainty(
                        baseline.fit, use.kind, period.sum(), months, 0.9
                    )
                    about = name.split("_")[0], use.kind, months, (dates, months, wait) == _USUAL
                    rows.append([*about, abs(error), band, *savings.traits(use, baseline, period)])
    names = ["site", "kind", "months", "usual", "error", "guideline", *savings.TERMS]
    return pd.DataFrame(rows, columns=names)


def calibrated(rows: pd.DataFrame) -> Floats:
    """A coefficient for each of `savings.TERMS`, from the rows of one kind of data."""
    weights = np.where(rows["usual"], _USUAL_WEIGHT, 1)
    line = QuantileRegressor(quantile=0.9, alpha=0, fit_intercept=False, solver="highs-ipm")
    line.fit(rows[list(savings.TERMS)], np.log(rows["error"] + 1e-6), weights)
    found = np.array(line.coef_)
    found[-1] = max(found[-1], 0)  # a short baseline never earns a narrower range
    if rows["months"].min() >= 1:  # no bill is a week long
        found[0] = found[1]
    return found


if __name__ == "__main__":
    stored: dict[str, object] = {"source": "Fitted to Building Data Genome 2 (CC BY-SA 4.0)."}
    for kind, its in trials(Path(sys.argv[1])).groupby("kind"):
        stored[str(kind)] = dict(zip(savings.TERMS, calibrated(its).round(3).tolist(), strict=True))
    savings.CALIBRATION.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")
