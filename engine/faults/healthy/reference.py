"""What each channel would read in the healthy building, by kind of day, hour and weather."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from engine.faults.channels import COOLING, EXHAUST_FAN, FAN, HEATING, LIGHTS, OUTDOOR, PLUGS, TOTAL
from engine.faults.days import Days
from engine.inputs.frames import Flags, Floats, Ints
from engine.learning.ridge import solve_normal_equations

# Which weekdays run alike, which hours are busy, and which days were holidays.

_FEWEST_OF_A_WEEKDAY = 2
CLOSED_DAY_RISE = 0.55
"""A day whose load rises by less than this share of a working day's is a closed one."""


@dataclass(frozen=True, eq=False)
class DayTypes:
    of_day: Ints
    """Each day's type. Type 0 has the most weekdays."""
    count: int

    @property
    def cells(self) -> Ints:
        """A number for each type and hour, by day and hour."""
        return self.of_day[:, None] * 24 + np.arange(24)

    def profiles(self, values: Floats, chosen: Flags) -> Floats:
        """The mean of the chosen days by type and hour. A type with none takes that of all."""
        chosen = chosen & np.isfinite(values[:, 0])
        alike = (chosen & (self.of_day == kind) for kind in range(self.count))
        return np.array([values[days if days.any() else chosen].mean(axis=0) for days in alike])


def on_share(profiles: Floats) -> Floats:
    """0 at the week's lowest hour and 1 at its highest."""
    return np.asarray((profiles - profiles.min()) / max(np.ptp(profiles), 1e-9))


def find_day_types(days: Days, healthy: Flags) -> DayTypes:
    """Weekdays are pooled unless their healthy days differ by more than chance and a little."""
    differ = np.zeros((7, 7), bool)
    for channel in {TOTAL, LIGHTS} & set(days.hourly):
        differ |= _differing(days[channel], days.weekdays, healthy & days.known(channel))
    groups: list[list[int]] = []
    for weekday in np.argsort(differ.sum(axis=1), kind="stable"):
        group = next((g for g in groups if differ[weekday, g].mean() < 0.5), None)
        if group is None:
            groups.append(group := [])
        group.append(int(weekday))
    of_weekday = np.zeros(7, np.int64)
    for kind, group in enumerate(sorted(groups, key=len, reverse=True)):
        of_weekday[group] = kind
    return DayTypes(of_weekday[days.weekdays], len(groups))


def _differing(values: Floats, weekdays: Ints, chosen: Flags) -> Flags:
    shapes, weekdays = values[chosen] - values[chosen].mean(axis=1, keepdims=True), weekdays[chosen]
    counts = np.bincount(weekdays, minlength=7)
    if not counts.all() or len(shapes) < 7:
        return np.zeros((7, 7), bool)
    typical = np.array([np.median(shapes[weekdays == day], axis=0) for day in range(7)])
    if counts.min() < _FEWEST_OF_A_WEEKDAY:  # only a closed day stands out from one week
        quiet = typical.std(axis=1) < CLOSED_DAY_RISE * np.median(typical.std(axis=1))
        return np.asarray(quiet[:, None] != quiet)
    scatter = np.median(((shapes - typical[weekdays]) ** 2).mean(axis=1))
    chance = scatter * (1 / (counts[:, None] - 1) + 1 / (counts - 1))
    distance = ((typical[:, None] - typical) ** 2).mean(axis=2)
    return np.asarray(distance > 4 * chance + 0.02 * typical.var(axis=1).max())


def holidays(days: Days, types: DayTypes, healthy: Flags) -> Flags:
    """Working days that hardly rose above the night, when their neighbours did."""
    channel = LIGHTS if LIGHTS in days else TOTAL
    values, closed = days[channel], np.zeros(len(healthy), bool)
    busy = on_share(types.profiles(values, healthy)) > 0.5
    for kind in np.flatnonzero((busy.sum(axis=1) >= 4) & (busy.sum(axis=1) <= 20)):
        alike = np.flatnonzero((types.of_day == kind) & days.known(channel))
        by_day = values[alike][:, busy[kind]].mean(axis=1)
        rise = by_day - values[alike][:, ~busy[kind]].mean(axis=1)
        around = pd.DataFrame({"day": by_day, "rise": rise}).rolling(21, 1, center=True).median()
        usual_day, usual_rise = around.to_numpy().T
        low = (rise < 0.3 * usual_rise) & (by_day < usual_day - 0.6 * usual_rise)
        closed[alike] = low & (usual_rise > 0.25 * usual_day)
    return closed


# Hourly regressions with a level for each day type and hour, made to extrapolate in weather.

_BALANCE_POINTS_C = np.arange(2.0, 27.0, 3.0)
_LEAST_SHARE_BEYOND = 0.1  # of the hours, for a slope past a balance point to be trusted
_SECOND_HINGE = 0.97  # a second slope must explain 3 % more to be worth having


def cell_means(values: Floats, cells: Ints, count: int) -> Floats:
    """The mean of each column of `values` in each cell; 0 in an empty one."""
    rows = np.maximum(np.bincount(cells, minlength=count), 1)
    return np.column_stack([np.bincount(cells, column, count) / rows for column in values.T])


def rising_slopes(x: Floats, y: Floats, ridge: float = 1e-3) -> Floats:
    """Least-squares slopes that are not negative."""
    gram = x.T @ x
    return solve_normal_equations(gram, x.T @ y, ridge * np.diag(gram) + 1e-9, nonnegative=True)


def with_drivers(y: Floats, drivers: Floats, cells: Ints, fitted: Flags) -> Floats:
    """Each cell's level plus a share of each driver. Arrays are flat, a row to an hour."""
    table = np.column_stack([y, drivers])
    means = cell_means(table[fitted], cells[fitted], cells.max() + 1)
    centred = table - means[cells]
    slopes = rising_slopes(centred[fitted, 1:], centred[fitted, 0])
    return np.asarray(means[cells, 0] + centred[:, 1:] @ slopes)


def with_balance_points(
    y: Floats, felt_c: Floats, cells: Ints, fitted: Flags
) -> tuple[Floats, tuple[float, float]]:
    """Each cell's level, plus heating below one temperature and cooling above another.

    Also returns what a kelvin adds on the cold side and on the warm side.
    """
    beyond = felt_c[:, None] - _BALANCE_POINTS_C
    hinges = np.maximum(np.hstack([-beyond, beyond]), 0)
    means = cell_means(np.column_stack([y, hinges])[fitted], cells[fitted], cells.max() + 1)
    x = hinges - means[cells, 1:]
    gram, moments = x[fitted].T @ x[fitted], x[fitted].T @ (y - means[cells, 0])[fitted]
    seen = ((hinges[fitted] > 0).mean(axis=0) >= _LEAST_SHARE_BEYOND) & (np.diag(gram) > 1e-6)
    count = len(_BALANCE_POINTS_C)
    cold, warm = np.flatnonzero(seen[:count]), np.flatnonzero(seen[count:]) + count
    slopes = _best_hinges(gram, moments, cold, warm)
    sides = float(slopes[:count].sum()), float(slopes[count:].sum())
    return means[cells, 0] + x @ slopes, sides


def _best_hinges(gram: Floats, moments: Floats, cold: Ints, warm: Ints) -> Floats:
    """The slopes of the one hinge, or the cold and the warm one, that explain the most."""
    count = len(_BALANCE_POINTS_C)
    singles = np.concatenate([cold, warm])[:, None]
    pairs = np.array([(c, w) for c, w in product(cold, warm) if c <= w - count], int).reshape(-1, 2)
    best, slopes = 0.0, np.zeros(2 * count)
    for choices, handicap in ((singles, 1.0), (pairs, _SECOND_HINGE)):
        grams, chosen_moments = gram[choices[:, :, None], choices[:, None]], moments[choices]
        found = (np.linalg.pinv(grams, hermitian=True) @ chosen_moments[:, :, None])[:, :, 0]
        gains = np.where(found.min(axis=1) > 0, handicap * (found * chosen_moments).sum(axis=1), 0)
        if gains.max(initial=0) > best:
            best, slopes = gains.max(), np.zeros(2 * count)
            slopes[choices[gains.argmax()]] = found[gains.argmax()]
    return slopes


def censored(y: Floats, drivers: Floats, cells: Ints, fitted: Flags) -> Floats:
    """A load that is each cell's level plus the drivers, or zero when that would be negative.

    This is a censored regression, and how a thermostat behaves: an hour that needed no cooling in
    spring needs some in summer. An idle hour only says that the load was at most zero.
    """
    count, x, seen, place = cells.max() + 1, drivers[fitted], y[fitted], cells[fitted]
    idle = seen <= 0.02 * np.quantile(seen, 0.99)
    if idle.mean() > 0.98:
        return np.asarray(cell_means(seen[:, None], place, count)[cells, 0])
    used, levels, slopes = np.ones(len(seen), bool), np.zeros(count), np.zeros(x.shape[1])
    for _ in range(5):
        means = cell_means(np.column_stack([seen, x])[used], place[used], count)
        centred = np.column_stack([seen, x])[used] - means[place[used]]
        slopes = rising_slopes(centred[:, 1:], centred[:, 0], ridge=0.02)
        filled = np.bincount(place[used], minlength=count) > 0
        levels = np.where(filled, means[:, 0] - means[:, 1:] @ slopes, levels)
        used = ~idle | (levels[place] + x @ slopes > 0)
    never = np.bincount(place, ~idle, count) == 0
    levels[never] = np.minimum(levels[never], -np.max(x @ slopes))
    return np.asarray(np.maximum(levels[cells] + drivers @ slopes, 0))


# What each meter would have read, had the building gone on as in its healthy period.

FEWEST_HEALTHY_DAYS = 3
_POWER_PER_K = 0.022  # a packaged unit's power for the same load, as the outdoor air warms
_NEAR_K, _FAR_K = 3.0, 10.0  # how far past its weather a meter holds without a slope, and with one
_HEATING_C, _COOLING_C = 10.0, 18.0  # daily means past which a slope is surely one or the other
_WEATHER_SHARE_PER_K = 0.015  # of the mean use: with a smaller slope a meter ignores the weather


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
        self.power_per_load = np.exp(_POWER_PER_K * (np.clip(self.outdoor_c[:, 0], 18, 46) - 30))

    def _rows(self, channel: str) -> Flags:
        return np.repeat(self.healthy & self.days.known(channel), 24)

    def thermal(self, channel: str) -> Floats:
        """Cooling or heating above its stand-by power."""
        rows, values = self._rows(channel), self.days[channel].ravel()
        standby = float(np.quantile(values[rows], 0.02))
        if standby >= 0.05 * np.quantile(values[rows], 0.99):  # it never stops
            standby = 0.0
        power_per_load, sign = (self.power_per_load, 1) if channel == COOLING else (1.0, -1)
        load = censored(
            (values - standby) / power_per_load, sign * self.outdoor_c, self.cells.ravel(), rows
        )
        return np.asarray(load * power_per_load + standby).reshape(-1, 24)

    def following(self, channel: str, thermal: list[Floats]) -> Floats:
        """A meter that holds, or runs with, the cooling and the heating."""
        drivers = [one.ravel() for one in thermal]
        if channel == FAN:
            drivers[0] = drivers[0] / np.sqrt(self.power_per_load)
        drivers.append(np.maximum(14 - self.felt_c, 0))  # heating that is not sub-metered
        both = np.column_stack(drivers)
        split = np.hstack([both * self.busy[:, None], both * ~self.busy[:, None]])
        values, rows = self.days[channel].ravel(), self._rows(channel)
        fitted = with_drivers(values, split if channel == FAN else both, self.cells.ravel(), rows)
        return np.asarray(np.maximum(fitted, 0)).reshape(-1, 24)

    def weather(self, channel: str) -> tuple[Floats, tuple[bool, bool]]:
        """Busy and quiet hours each have their own balance points."""
        values, rows = self.days[channel].ravel(), self._rows(channel)
        fitted, per_k = np.full(len(values), np.nan), np.zeros(2)
        for hours in (self.busy, ~self.busy):
            if rows[hours].any():
                fitted[hours], sides = with_balance_points(
                    values[hours], self.felt_c[hours], self.cells.ravel()[hours], rows[hours]
                )
                per_k += np.multiply(sides, hours.mean())
        cold, warm = per_k > _WEATHER_SHARE_PER_K * values[rows].mean()
        return np.maximum(fitted, 0).reshape(-1, 24), (bool(cold), bool(warm))
