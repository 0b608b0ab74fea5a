"""The saving in a typical year's weather, rather than in the weather that happened to occur."""

import numpy as np
import pandas as pd

from engine.baseline import fields
from engine.baseline.fit.curves import Rates
from engine.inputs.day_numbers import DAYS_IN_MONTH
from engine.inputs.fields import as_text
from engine.inputs.frames import Floats
from engine.inputs.problems import InputError, Row
from engine.inputs.words import key
from engine.meters import change_point
from engine.meters.typical_year.fields import OwnClimate
from engine.meters.typical_year.stations import stations

_FEWEST_DAYS = 270
_FARTHEST_K = 4


def typical_months(values: Row) -> tuple[str, Floats] | None:
    """The name and the twelve mean temperatures of the typical year that a meter asks for."""
    if isinstance(own := values.get(fields.CLIMATE.name), str):
        name, numbers = OwnClimate.read(own)
        return name, np.array(numbers[:12])
    if named := as_text(values.get(fields.STATION.name)):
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
