"""A meter's use beside the weather, by the hour, the day or the bill."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from engine.baseline.meter.days import day_numbers
from engine.inputs.frames import Flags, Floats, Ints
from engine.inputs.problems import InputError
from engine.inputs.units import Unit
from engine.meters.change_point import padded
from engine.meters.series.channel import DAY, HOUR, Channel, spell_step, ticks
from engine.meters.series.readings import Readings

Kind = Literal["hourly", "daily", "bills"]
_BRIDGED = {"hourly": 24, "daily": 2}
"""The longest gap in the weather that a straight line fills, in intervals."""
_KNOWN_DAYS_OF_A_BILL = 0.8


@dataclass(frozen=True, eq=False)
class Use:
    kind: Kind
    unit: str
    """kWh for energy, else the file's own."""
    starts: pd.DatetimeIndex
    days: Floats
    """The length of each interval."""
    measured: Floats
    temperatures_c: Floats
    """A row for each interval: its mean or, for a bill with daily weather, those of its days."""
    billed_in: Unit | None = None
    costs: Floats | None = None

    @property
    def shown(self) -> Unit:
        return self.billed_in or Unit(self.unit)

    @cached_property
    def first_day(self) -> Ints:
        return day_numbers(self.starts)

    @cached_property
    def after_day(self) -> Ints:
        """The first day that each interval does not touch."""
        return self.first_day + np.maximum(np.round(self.days), 1).astype(np.int64)

    @cached_property
    def outdoor_c(self) -> Floats:
        return np.asarray(pd.DataFrame(self.temperatures_c).mean(axis=1))

    def within(self, start: float, end: float) -> Flags:
        """The intervals that lie wholly between two days' numbers."""
        return (self.first_day >= start) & (self.after_day <= end)


def from_readings(readings: Readings, target: str, temperature: str) -> Use:
    meter, weather = readings[target], readings[temperature]
    if meter.is_temperature or meter is weather:
        raise InputError(f"“{meter.name}” is a temperature, not a meter.")
    if meter.unit and not meter.is_amount:
        raise InputError(
            f"“{meter.name}” is in {meter.unit}, which does not add up as energy does. "
            "Correct its unit, or make an ARX model of it."
        )
    if meter.values.empty:
        raise InputError(f"“{meter.name}” has no readings.")
    if meter.step.total_seconds() > DAY:
        starts = meter.times
        days: Floats = np.round((meter.ends - meter.starts) / DAY).astype(float)
        temperatures_c = of_bills(readings, temperature, starts, days)
        return Use("bills", meter.unit, starts, days, np.asarray(meter.values), temperatures_c)
    if weather.step.total_seconds() > DAY:
        raise InputError(
            f"“{weather.name}” has a reading every {spell_step(weather.step)}. "
            "Add daily or hourly weather."
        )
    kind: Kind = "hourly" if meter.step.total_seconds() <= HOUR else "daily"
    step = "1h" if kind == "hourly" else "1D"
    table = readings.frame([target, temperature], step, summed=[target])
    outdoor_c = _bridged(table[temperature], _BRIDGED[kind])
    table = table.assign(**{temperature: outdoor_c})[_span(table.index, meter, step)]
    days = np.full(len(table), 1 / 24 if kind == "hourly" else 1.0)
    columns = table[target].to_numpy(), table[[temperature]].to_numpy()
    return Use(kind, meter.unit, pd.DatetimeIndex(table.index), days, *columns)


def _span(times: pd.Index, meter: Channel, step: str) -> Flags:
    """A weather file may reach years beyond the meter."""
    after_start = ticks(times) > meter.starts[0] - pd.Timedelta(step).total_seconds() / 2
    return np.asarray(after_start & (ticks(times) < meter.ends[-1]))


def _bridged(outdoor_c: "pd.Series[float]", longest: int) -> "pd.Series[float]":
    gap = outdoor_c.isna().groupby(outdoor_c.notna().cumsum()).transform("sum")
    filled = outdoor_c.interpolate(limit_direction="both")
    return outdoor_c.fillna(filled.where(gap <= longest))


def daily_weather(readings: Readings, temperature: str) -> "pd.Series[float]":
    """Daily means by the day's number."""
    daily = _bridged(readings.frame([temperature], "1D")[temperature], _BRIDGED["daily"])
    return daily.set_axis(day_numbers(daily.index))


def of_bills(
    readings: Readings, temperature: str, starts: pd.DatetimeIndex, days: Floats
) -> Floats:
    """Each bill's own days. A bill with too few of them has no weather."""
    daily = daily_weather(readings, temperature)
    spans = zip(day_numbers(starts), days.astype(int), strict=True)
    rows = padded(
        [np.asarray(daily.reindex(range(first, first + count))) for first, count in spans]
    )
    rows[np.isfinite(rows).sum(axis=1) < _KNOWN_DAYS_OF_A_BILL * days] = np.nan
    return rows
