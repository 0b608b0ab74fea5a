"""What each meter would have read, had the building gone on as in its healthy period."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.faults.channels import (
    COOLING,
    EXHAUST_FAN,
    FAN,
    HEATING,
    LIGHTS,
    OUTDOOR,
    PLUGS,
    TOTAL,
)
from engine.faults.days import Days
from engine.faults.healthy import regression
from engine.faults.healthy.day_types import DayTypes, find_day_types, holidays, on_share
from engine.inputs.frames import Flags, Floats

FEWEST_HEALTHY_DAYS = 3
_POWER_PER_K = 0.022  # a packaged unit's power for the same load, as the outdoor air warms
_NEAR_K, _FAR_K = 3.0, 10.0
_HEATING_C, _COOLING_C = 10.0, 18.0  # daily means past which a slope is surely one or the other
_WEATHER_SHARE_PER_K = 0.015


@dataclass(frozen=True, eq=False)
class Reference:
    days: Days
    healthy: Flags
    checked: Flags
    """Neither holds holidays, or days without the main meter or the weather."""
    types: DayTypes
    busy: Flags
    """By day and hour."""
    expected: Mapping[str, Floats]
    responds: tuple[bool, bool]
    """Whether the main meter showed heating, and cooling, in the healthy period."""

    def departure(self, channel: str) -> Floats:
        return self.days[channel] - self.expected[channel]

    def profiles(self, channel: str) -> Floats:
        return self.types.profiles(self.days[channel], self.healthy)

    def at_full(self, channel: str) -> Flags:
        """The hours in which the channel is usually near its highest."""
        profiles = self.profiles(channel)
        return np.asarray(profiles >= 0.75 * profiles.max())[self.types.of_day]

    @cached_property
    def beyond_k(self) -> Floats:
        """How much warmer (or colder, negative) each day was than nearly all the healthy ones."""
        daily = self.days.mean_outdoor_c
        return daily - np.clip(daily, *np.quantile(daily[self.healthy], [0.05, 0.95]))

    @cached_property
    def comparable(self) -> Flags:
        """Days whose weather the healthy period can speak for."""
        lowest, highest = np.quantile(self.days.mean_outdoor_c[self.healthy], [0.2, 0.8])
        heated, cooled = (
            self.responds[0] and lowest < _HEATING_C,
            self.responds[1] and highest > _COOLING_C,
        )
        cold = _FAR_K if heated else np.clip(lowest - _COOLING_C, _NEAR_K, _FAR_K)
        return np.asarray(
            (self.beyond_k >= -cold) & (self.beyond_k <= (_FAR_K if cooled else _NEAR_K))
        )


def fit_reference(days: Days, healthy: Flags, checked: Flags) -> Reference:
    """A channel with too few healthy days is dropped."""
    healthy, checked = healthy & days.usable, checked & days.usable
    days = days.only(
        {c for c in days.hourly if (healthy & days.known(c)).sum() >= FEWEST_HEALTHY_DAYS}
    )
    types = find_day_types(days, healthy)
    ordinary = ~holidays(days, types, healthy)
    if all((healthy & ordinary & days.known(c)).sum() >= FEWEST_HEALTHY_DAYS for c in days.hourly):
        healthy = healthy & ordinary
    checked = checked & ordinary
    busy = (on_share(types.profiles(days[TOTAL], healthy)) > 0.45)[types.of_day]
    expected = {
        channel: types.profiles(days[channel], healthy)[types.of_day]
        for channel in (EXHAUST_FAN, LIGHTS, PLUGS)
        if channel in days
    }
    fits = _Fits(days, healthy, types, busy)
    expected |= {c: fits.thermal(c) for c in (COOLING, HEATING) if c in days}
    expected[TOTAL], responds = fits.weather(TOTAL)
    if COOLING in days:
        thermal = [expected[c] for c in (COOLING, HEATING) if c in days]
        expected |= {c: fits.following(c, thermal) for c in (TOTAL, FAN) if c in days}
    elif FAN in days:
        expected[FAN] = fits.weather(FAN)[0]
    return Reference(days, healthy, checked, types, busy, expected, responds)


class _Fits:
    def __init__(self, days: Days, healthy: Flags, types: DayTypes, busy: Flags) -> None:
        self.days, self.healthy, self.busy, self.cells = days, healthy, busy.ravel(), types.cells
        lagged = (days[OUTDOOR], days.lagged_outdoor_c(6), days.lagged_outdoor_c(40))
        self.outdoor_c = np.column_stack([one.ravel() for one in lagged])
        self.felt_c = self.outdoor_c @ [0.4, 0.3, 0.3]
        self.strain = np.exp(_POWER_PER_K * (np.clip(self.outdoor_c[:, 0], 18, 46) - 30))

    def _rows(self, channel: str) -> Flags:
        return np.repeat(self.healthy & self.days.known(channel), 24)

    def thermal(self, channel: str) -> Floats:
        """Cooling or heating above its stand-by power."""
        rows, values = self._rows(channel), self.days[channel].ravel()
        standby = np.quantile(values[rows], 0.02)
        standby *= standby < 0.05 * np.quantile(values[rows], 0.99)
        strain, sign = (self.strain, 1) if channel == COOLING else (1.0, -1)
        load = regression.censored(
            (values - standby) / strain, sign * self.outdoor_c, self.cells.ravel(), rows
        )
        return np.asarray(load * strain + standby).reshape(-1, 24)

    def following(self, channel: str, thermal: list[Floats]) -> Floats:
        """A meter that holds, or runs with, the cooling and the heating."""
        drivers = [one.ravel() for one in thermal]
        if channel == FAN:
            drivers[0] = drivers[0] / np.sqrt(self.strain)
        drivers.append(np.maximum(14 - self.felt_c, 0))  # heating that is not sub-metered
        both = np.column_stack(drivers)
        split = np.hstack([both * self.busy[:, None], both * ~self.busy[:, None]])
        values, rows = self.days[channel].ravel(), self._rows(channel)
        fitted = regression.with_drivers(
            values, split if channel == FAN else both, self.cells.ravel(), rows
        )
        return np.asarray(np.maximum(fitted, 0)).reshape(-1, 24)

    def weather(self, channel: str) -> tuple[Floats, tuple[bool, bool]]:
        """Busy and quiet hours each have their own balance points."""
        values, rows = self.days[channel].ravel(), self._rows(channel)
        fitted, per_k = np.full(len(values), np.nan), np.zeros(2)
        for hours in (self.busy, ~self.busy):
            if rows[hours].any():
                fitted[hours], sides = regression.with_balance_points(
                    values[hours], self.felt_c[hours], self.cells.ravel()[hours], rows[hours]
                )
                per_k += np.multiply(sides, hours.mean())
        cold, warm = per_k > _WEATHER_SHARE_PER_K * values[rows].mean()
        return np.maximum(fitted, 0).reshape(-1, 24), (bool(cold), bool(warm))
