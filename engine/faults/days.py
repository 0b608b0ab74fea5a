"""A building's channels as tables of days by hours, on its own clock."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from engine.faults.channels import LIGHTS, METERS, OUTDOOR, TOTAL
from engine.inputs.dates import day_of
from engine.inputs.frames import Flags, Floats, Ints, spells
from engine.inputs.problems import InputError
from engine.site.series.channel import DAY
from engine.site.series.fields import Period

_MOST_HOURS_FILLED = 4


@dataclass(frozen=True, eq=False)
class Days:
    """Consecutive days. In each channel a day is whole, or all NaN."""

    numbers: Ints
    """Days since 1970-01-01."""
    hourly: Mapping[str, Floats]
    fine_lights: Floats | None = None
    """Lighting power by day and step, where it was logged more often than hourly."""

    def __contains__(self, channel: str) -> bool:
        return channel in self.hourly

    def __getitem__(self, channel: str) -> Floats:
        return self.hourly[channel]

    @property
    def weekdays(self) -> Ints:
        """Monday is 0."""
        return (self.numbers + 3) % 7

    def known(self, channel: str) -> Flags:
        return np.asarray(np.isfinite(self[channel][:, 0]))

    @property
    def usable(self) -> Flags:
        return self.known(TOTAL) & self.known(OUTDOOR if OUTDOOR in self else TOTAL)

    @cached_property
    def mean_outdoor_c(self) -> Floats:
        return np.asarray(self[OUTDOOR].mean(axis=1))

    def lagged_outdoor_c(self, hours: float) -> Floats:
        """Outdoor temperature as a mass with this time constant feels it. A gap starts it anew."""
        lagged, taken = np.full_like(self[OUTDOOR], np.nan), 1 - np.exp(-1 / hours)
        for first, end in spells(self.known(OUTDOOR)):
            run = self[OUTDOOR][first:end].ravel()
            from_first_mean = pd.Series(np.append(run[:24].mean(), run))
            felt = from_first_mean.ewm(alpha=taken, adjust=False).mean()
            lagged[first:end] = felt.to_numpy()[1:].reshape(-1, 24)
        return lagged

    def only(self, channels: set[str]) -> "Days":
        return replace(self, hourly={c: v for c, v in self.hourly.items() if c in channels})


def healthy_and_checked(numbers: Ints, usable: Flags, period: Period) -> tuple[Flags, Flags]:
    """The days after the healthy ones are checked, or those before when there are none after."""
    first, end = (day_of(moment.date()) for moment in period)
    checked = numbers >= end if (usable & (numbers >= end)).any() else numbers < first
    if not (checked & usable).any():
        raise InputError("The healthy period covers all the readings, so no day is left to check.")
    return (numbers >= first) & (numbers < end), checked


def by_day(hourly: pd.DataFrame, lights: "pd.Series[float] | None" = None) -> Days:
    """From hourly channels under their standard names, and lighting at its own finer step.

    A main meter at or below zero has dropped out. Up to four missing hours of a day are filled
    from their neighbours, as is the hour that the clock skips in spring.
    """
    first, last = _wall_seconds(hourly.index)[[0, -1]] // DAY
    numbers = np.arange(first, last + 1)
    tables = {str(name): _table(hourly[name], numbers, 24) for name in hourly}
    tables[TOTAL][tables[TOTAL] <= 0] = np.nan
    for name, table in tables.items():
        gaps = np.isnan(table)
        if gaps.any() and not gaps.all():
            table[gaps] = np.interp(np.flatnonzero(gaps), np.flatnonzero(~gaps), table[~gaps])
        table[gaps.sum(axis=1) > _MOST_HOURS_FILLED] = np.nan
        if name in METERS:
            np.maximum(table, 0, out=table)
    fine = None
    if lights is not None and LIGHTS in tables and len(lights) > 1:
        steps = DAY // int((lights.index[1] - lights.index[0]).total_seconds())
        fine = _table(lights, numbers, steps) * steps / 24
    return Days(numbers, tables, fine)


def _wall_seconds(times: pd.Index) -> Ints:
    wall = pd.DatetimeIndex(times).tz_localize(None)
    return np.asarray(wall.to_numpy("datetime64[s]").astype(np.int64))


def _table(values: "pd.Series[float]", numbers: Ints, steps: int) -> Floats:
    table = np.full(len(numbers) * steps, np.nan)
    places = _wall_seconds(values.index) // (DAY // steps) - numbers[0] * steps
    inside = (places >= 0) & (places < len(table))
    table[places[inside]] = values.to_numpy(float)[inside]
    return table.reshape(-1, steps)
