"""A meter's use beside the weather, by the hour, the day or the bill."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from engine.inputs.fields import as_text
from engine.inputs.frames import Flags, Floats, Ints
from engine.inputs.problems import InputError, Row
from engine.inputs.units import Unit
from engine.site import change_point
from engine.site.bills import kwh_in_unit
from engine.site.change_point import row_means
from engine.site.days import day_numbers
from engine.site.meters import Meter
from engine.site.places import place_of
from engine.site.series.channel import DAY, HOUR, Channel, on_the_clock, ticks
from engine.site.series.quality import quality_of
from engine.site.series.readings import Readings
from engine.site.series.units import KWH
from engine.site.weather import bridged, weather_of_bills

Kind = Literal["hourly", "daily", "bills"]
_BRIDGED = {"hourly": 24, "daily": 2}
"""The longest gap in the weather that a straight line fills, in intervals."""
_KNOWN_DAYS_OF_A_MONTH = 0.8
_SHORTEST_MONTH_DAYS = 14
"""Of the part of a month in which a period starts or ends."""


class DailyMeans(NamedTuple):
    numbers: Ints
    days: Floats
    """How much of each day was read, or the length of each bill."""
    per_day: Floats
    outdoor_c: Floats


@dataclass(frozen=True, eq=False)
class Use:
    kind: Kind
    unit: str
    """kWh for energy, else the file's own, or empty."""
    starts: pd.DatetimeIndex
    days: Floats
    """The length of each interval."""
    measured: Floats
    temperatures_c: Floats
    """A row for each interval: its mean or, for a bill with daily weather, those of its days."""
    read_in: Unit | None = None
    """The unit on the bills or in the file, where that is not kWh."""
    fuel: str = ""
    has_several_units: bool = False
    """So that an amount without a unit could be in any of them."""
    variable: Floats | None = None
    """The second variable: its mean, or its count a day."""
    weather: str = "the site's weather file"
    weather_question: str = ""
    weather_error_k: float = 0
    """The standard error of temperatures that stand in for the site's own."""

    @property
    def shown(self) -> Unit:
        return self.read_in or Unit(self.unit)

    @cached_property
    def first_day(self) -> Ints:
        return day_numbers(self.starts)

    @cached_property
    def after_day(self) -> Ints:
        """The first day that each interval does not touch."""
        return self.first_day + np.maximum(np.round(self.days), 1).astype(np.int64)

    @cached_property
    def outdoor_c(self) -> Floats:
        return row_means(self.temperatures_c)

    def within(self, start: float, end: float) -> Flags:
        """The intervals that lie wholly between two days' numbers."""
        return (self.first_day >= start) & (self.after_day <= end)

    def by_day(self, amounts: Floats, kept: Flags) -> DailyMeans:
        """The kept intervals, gathered by the day on which they start."""
        numbers, day = np.unique(self.first_day[kept], return_inverse=True)
        days, totals, degree_days = (
            np.bincount(day, values[kept]).astype(float)
            for values in (self.days, amounts, self.outdoor_c * self.days)
        )
        return DailyMeans(numbers, days, totals / days, degree_days / days)


def from_readings(readings: Readings, target: str, temperature: str, *, daily: bool = False) -> Use:
    """By the hour, the day or the reading, whichever is finest. The weather is left unknown without
    `temperature`, and for readings over a day apart, which `with_bill_weather` serves."""
    meter = readings[target]
    if meter.is_temperature or (temperature and meter is readings[temperature]):
        raise InputError(f"“{meter.name}” is a temperature, not a meter.")
    if meter.unit and not meter.is_amount:
        raise InputError(
            f"“{meter.name}” is in {meter.unit}, which does not add up as energy does. "
            "Correct its unit, or make an ARX model of it."
        )
    if meter.values.empty:
        raise InputError(f"“{meter.name}” has no readings.")
    if meter.step.total_seconds() > DAY:
        days: Floats = np.round((meter.ends - meter.starts) / DAY).astype(float)
        return Use("bills", meter.unit, meter.times, days, np.asarray(meter.values), _unknown(days))
    kind: Kind = "hourly" if meter.step.total_seconds() <= HOUR and not daily else "daily"
    step = "1h" if kind == "hourly" else "1D"
    table = readings.frame([target, temperature] if temperature else [target], step, [target])
    days = np.full(len(table), 1 / 24 if kind == "hourly" else 1.0)
    outdoor_c = _unknown(days)
    if temperature:
        outdoor_c = bridged(table[temperature].to_numpy(), _BRIDGED[kind])[:, None]
    times = ticks(table.index)  # a weather file may reach years beyond the meter
    read = (times > meter.starts[0] - days * DAY / 2) & (times < meter.ends[-1])
    starts, measured = pd.DatetimeIndex(table.index[read]), table[target].to_numpy()[read]
    return Use(kind, meter.unit, starts, days[read], measured, outdoor_c[read])


def _unknown(days: Floats) -> Floats:
    return np.full((len(days), 1), np.nan)


def from_bills(meter: Meter, values: Row) -> Use:
    """Shown in the unit of most of its bills, at their usual heat content."""
    periods = meter.uses
    symbols = Counter(as_text(period.bill.unit) for period in periods)
    symbol = symbols.most_common(1)[0][0]
    country = place_of(values).country
    sizes = [kwh_in_unit(p.bill, meter.fuel, country) for p in periods if p.bill.unit == symbol]
    use = Use(
        "bills", KWH, _dates([period.start for period in periods]),
        np.array([period.days for period in periods], float),
        np.array([period.kwh for period in periods]), np.empty(0),
        Unit(symbol, float(np.median([size or 1 for size in sizes] or [1]))), meter.fuel,
        has_several_units=len(symbols) > 1,
    )  # fmt: skip
    return with_bill_weather(use, values, [period.temperature_c for period in periods])


def _dates(days: Sequence[int]) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(np.array(days, "M8[D]"))


def with_bill_weather(use: Use, values: Row, stated_c: Sequence[float | None] = ()) -> Use:
    spans = list(zip(use.first_day.tolist(), use.after_day.tolist(), strict=True))
    found = weather_of_bills(values, spans, stated_c)
    if np.isnan(found.means_c).all():
        raise InputError(f"A baseline needs the weather that really occurred. {found.question}")
    return replace(
        use, temperatures_c=found.temperatures_c, weather=found.origin,
        weather_question=found.question, weather_error_k=found.uncertainty_k,
    )  # fmt: skip


def by_month(use: Use, sound: Flags, cuts: Iterable[float] = ()) -> Use:
    """Hours or days as calendar months, also parted at the days of `cuts`. A month with a few
    days missing is scaled up to its length, and one with more is NaN."""
    first, after = int(use.first_day[0]), int(use.after_day[-1])
    firsts = np.arange(first, after).astype("M8[D]").astype("M8[M]").astype("M8[D]").astype(int)
    inner = (int(day) for day in (*firsts, *cuts) if first < day < after)
    edges = np.array(sorted({first, *inner, after}))
    month, lengths = np.searchsorted(edges, use.first_day[sound], "right") - 1, np.diff(edges)
    known, totals, degree_days = (
        np.bincount(month, values[sound], len(lengths))
        for values in (use.days, use.measured, use.outdoor_c * use.days)
    )
    whole = (known >= _KNOWN_DAYS_OF_A_MONTH * lengths) & (lengths >= _SHORTEST_MONTH_DAYS)
    known = np.where(whole, known, np.nan)
    return replace(
        use, kind="bills", starts=_dates(edges[:-1].tolist()), days=lengths.astype(float),
        measured=totals * lengths / known, temperatures_c=(degree_days / known)[:, None],
        variable=None,
    )  # fmt: skip


def with_variable(use: Use, channel: Channel, *, is_count: bool) -> Use:
    """Of days or bills. An interval that the channel does not cover gets NaN."""

    def moments(days: Ints) -> Ints:
        return ticks(on_the_clock(_dates(days.tolist()), channel.times.tz))

    starts, ends = moments(use.first_day), moments(use.after_day)
    if use.kind == "bills":  # which may leave gaps or overlap
        spans = np.column_stack([starts, ends])
        found = np.concatenate([channel.between(span, is_count) for span in spans])
    else:
        found = channel.between(np.append(starts, ends[-1]), is_count)
    return replace(use, variable=np.asarray(found / use.days if is_count else found, float))


# Readings that a meter gave while it was not measuring: dropouts, flat runs and spikes.

_STUCK_DAYS = 5
"""Longer than any long weekend."""
_SEASON_DAYS = 2
"""The shortest run that the weather may explain as a plant switched off."""
_DEAD = 0.75
"""The share of zeros among a day's readings at which the meter counts as off all day."""
_SPIKE = 20
"""Times the reading that one in a hundred exceeds."""
_FLOOR = 0.1
"""The lowest tenth of a meter's days is its floor."""
_EXPLAINED = 0.4
"""Of the mean use: weather that asks for less than this explains a meter at its floor."""
_WEEKS_AROUND, _WEEKS_ALIKE = (-2, -1, 1, 2), 2
"""Zeros are a habit when two of the four nearest weeks have them at the same time."""


def suspect(use: Use, meter: Channel, before: float) -> Flags:
    """Among the intervals before a day's number, and judged on those alone. Zeros that repeat with
    the week or follow the weather are real."""
    among = use.within(-np.inf, before)
    found = np.zeros(len(among), bool)
    if not among.any():
        return found
    if use.kind == "bills":
        runs = [slice(at, at + 1) for at in np.flatnonzero(among & (use.measured == 0))]
    else:
        dead = _dead_spells(use, among)
        runs = [*_dropouts_and_flat_runs(use, meter, among), *dead]
    for run in runs:
        found[run] = True
    known = np.isfinite(use.measured + use.outdoor_c)
    sound = among & known & ~found
    if sound.sum() <= _FLOOR * (among & known).sum():  # a steady load is flat by nature
        return np.zeros_like(found)
    long_runs = [run for run in runs if (known * use.days)[run].sum() >= _SEASON_DAYS]
    for run in _seasons_off(use, sound, long_runs):
        found[run] = False
    if use.kind != "bills":
        weekly = _weekly_zeros(use, among)
        for run in dead:  # whose stray readings part it into short spells
            weekly[run] = False
        found &= ~weekly
    size = np.abs(use.measured)
    if usual := np.quantile(size[sound], 0.99):
        found |= size > _SPIKE * usual
    return found & among & np.isfinite(use.measured)


def _dropouts_and_flat_runs(use: Use, meter: Channel, among: Flags) -> list[slice]:
    """The intervals that touch one. A run is flat when its value stood for days."""
    starts = ticks(use.starts)
    ends = starts + np.round(use.days * DAY)
    quality = quality_of(meter.keeping(meter.starts < ends[among][-1]))
    dropouts, flat = quality.dropouts, quality.flat_runs
    stuck = flat.ends - flat.starts >= _STUCK_DAYS * DAY
    first = np.searchsorted(ends, np.append(dropouts.starts, flat.starts[stuck]), "right")
    after = np.searchsorted(starts, np.append(dropouts.ends, flat.ends[stuck]))
    return list(map(slice, first, after))


def _dead_spells(use: Use, among: Flags) -> list[slice]:
    """Days on end of little but zeros, from a meter that otherwise runs around the clock."""
    read = among & np.isfinite(use.measured)
    zeros = pd.Series(use.measured[read] == 0, dtype=float).groupby(use.first_day[read]).mean()
    dead = zeros >= _DEAD
    if dead.all() or zeros[~dead].median() > 0:
        return []
    spells = zeros.index[dead].to_series().groupby((~dead).cumsum()[dead]).agg(["min", "max"])
    spells = spells[spells["max"] - spells["min"] + 1 >= _STUCK_DAYS]
    first, after = np.searchsorted(use.first_day, [spells["min"], spells["max"] + 1])
    return list(map(slice, first, after))


def _weekly_zeros(use: Use, among: Flags) -> Flags:
    """Short spells of zeros that return at the same time of the week: a plant that is switched off
    on Sundays or at night, perhaps only since the measure."""
    zero = among & (use.measured == 0)
    spell = np.cumsum(~zero)
    short = zero & (np.bincount(spell, zero * use.days)[spell] < _STUCK_DAYS)
    week = round(7 / use.days[0])
    around = np.pad(short, 2 * week)
    alike = sum(around[(2 + weeks) * week :][: len(short)].astype(int) for weeks in _WEEKS_AROUND)
    return np.asarray(short & (alike >= _WEEKS_ALIKE))


def _seasons_off(use: Use, sound: Flags, runs: list[slice]) -> list[slice]:
    """The runs at the meter's floor in weather that asks for little: a boiler in summer."""
    if not runs:
        return []
    _, _, daily, outdoor_c = use.by_day(use.measured, sound)
    curve = change_point.fit(outdoor_c, daily)

    def explained(run: slice) -> bool:
        level = np.nanmean(use.measured[run] / use.days[run])
        expected = curve.predict(np.array([np.nanmean(use.outdoor_c[run])]))[0]
        return bool(
            level <= np.quantile(daily, _FLOOR) and expected - level < _EXPLAINED * daily.mean()
        )

    return list(filter(explained, runs))
