"""A meter's use beside the weather, by the hour, the day or the bill."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd

from engine.inputs.dates import date_of
from engine.inputs.fields import as_text
from engine.inputs.frames import Flags, Floats, Ints
from engine.inputs.problems import InputError
from engine.inputs.units import Unit
from engine.inputs.words import listed
from engine.site import change_point
from engine.site.bills import Bill
from engine.site.change_point import padded
from engine.site.days import day_numbers
from engine.site.fuels import FUELS, kwh_per_unit
from engine.site.ledger import Meter, Period, ledger, rows_in_words
from engine.site.series.channel import DAY, HOUR, Channel, spell_step, ticks
from engine.site.series.quality import Stretches, quality_of
from engine.site.series.readings import Readings
from engine.site.series.units import KWH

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
    fuel: str = ""
    """Known for bills."""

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


# One fuel's bills as a meter's use.


def from_bills(
    bills: Sequence[Bill], fuel: str, weather: tuple[Readings, str] | None
) -> tuple[Use, list[str]]:
    """With what was odd about them. Without `weather`, the bills' own temperatures serve."""
    book = ledger([b for b in bills if not fuel or b.fuel == fuel or not isinstance(b.fuel, str)])
    meter = _chosen(book.meters, fuel, book.remarks)
    periods, overlaps = _apart(meter.periods or _between(meter.deliveries))
    if not periods:
        raise InputError(" ".join(["None of the bills can be used.", *book.remarks[:3]]))
    starts = pd.DatetimeIndex([date_of(period.start) for period in periods])
    days = np.array([period.days for period in periods], float)
    if weather:
        temperatures_c = of_bills(*weather, starts, days)
    else:
        temperatures_c = np.array([[period.temperature_c] for period in periods], float)
        if np.isnan(temperatures_c).all():
            raise InputError(
                "The bills need the weather that really occurred. Give each its mean temperature, "
                "or add a weather file and choose its outdoor temperature."
            )
    symbols = {as_text(period.bill.unit) for period in periods}
    symbol = symbols.pop() if len(symbols) == 1 else KWH
    use = Use(
        "bills", KWH, starts, days, np.array([period.kwh for period in periods]), temperatures_c,
        Unit(symbol, kwh_per_unit(meter.fuel, symbol) or 1),
        meter.fuel,
    )  # fmt: skip
    return use, [*book.remarks, *(dispute.sentence for dispute in meter.disputes), *overlaps]


def _chosen(meters: list[Meter], fuel: str, remarks: list[str]) -> Meter:
    meters = [meter for meter in meters if meter.fuel == fuel or not fuel]
    if not meters:
        named = FUELS[fuel].label.lower() if fuel else "a known fuel"
        raise InputError(" ".join([f"There is no bill for {named}.", *remarks[:3]]))
    if len(meters) > 1:
        several_fuels = len({meter.fuel for meter in meters}) > 1
        cure = "Choose the fuel." if several_fuels else "Give the meter number."
        raise InputError(f"The bills are for {listed(f'“{m.label}”' for m in meters)}. {cure}")
    return meters[0]


def _between(deliveries: list[Period]) -> list[Period]:
    """A delivery that fills the tank replaces what was burned since the last one."""
    by_day: dict[int, Period] = {}
    for drop in deliveries:
        if same := by_day.get(drop.start):
            cost = None if same.cost is None or drop.cost is None else same.cost + drop.cost
            drop = drop._replace(kwh=same.kwh + drop.kwh, cost=cost)
        by_day[drop.start] = drop
    pairs = pairwise(by_day.values())
    return [later._replace(start=earlier.start, end=later.start) for earlier, later in pairs]


def _apart(periods: list[Period]) -> tuple[list[Period], list[str]]:
    """Each bill keeps its own days, so a slip of a few days is harmless; more counts use twice."""
    kept: list[Period] = []
    remarks = []
    for period in periods:
        if kept and kept[-1].end - period.start > min(period.days, kept[-1].days) / 4:
            rows = rows_in_words([kept[-1], period])
            remarks.append(f"The bills in {rows} overlap. The second was left out.")
        else:
            kept.append(period)
    return kept, remarks


# Readings that a meter gave while it was not measuring: dropouts, flat runs and spikes.

_STUCK_DAYS = 5
_SEASON_DAYS = 2
_DEAD = 0.75
_SPIKE = 20
"""Times the reading that one in a hundred exceeds."""
_IMPOSSIBLE_C = 60
_FLOOR, _EXPLAINED = 0.1, 0.4


def suspect(use: Use, meter: Channel, before: float) -> Flags:
    """Among the intervals before a day's number, and judged on those alone."""
    among = use.within(-np.inf, before)
    found = np.zeros(len(among), bool)
    if use.kind == "bills" or not among.any():
        return found
    starts = ticks(use.starts)
    ends = starts + np.round(use.days * DAY)
    doubts = _doubts(meter.keeping(meter.starts < ends[among][-1]))
    first, after = (
        np.searchsorted(ends, doubts.starts, "right"),
        np.searchsorted(starts, doubts.ends),
    )
    days = _zero_days(use, among)
    runs = [*map(slice, first, after), *_dead_spells(use, days)]
    for run in runs:
        found[run] = True
    known = np.isfinite(use.measured + use.outdoor_c)
    sound = among & known & ~found
    if sound.sum() <= _FLOOR * (among & known).sum():  # a steady load is flat by nature
        return found & False
    for run in _seasons_off(
        use, sound, [r for r in runs if (known * use.days)[r].sum() >= _SEASON_DAYS]
    ):
        found[run] = False
    by_weekday = days.groupby(days.index % 7).mean()
    closed = by_weekday.index[(by_weekday > _DEAD) & (by_weekday.min() < _FLOOR)]
    found &= ~np.isin(use.first_day % 7, closed)  # off every weekend
    size = np.abs(use.measured)
    if usual := np.quantile(size[sound], 0.99):
        found |= size > _SPIKE * usual
    return found & among & np.isfinite(use.measured)


def _zero_days(use: Use, among: Flags) -> "pd.Series[float]":
    """The share of each day's readings that are zero, by the day's number."""
    read = among & np.isfinite(use.measured)
    return pd.Series(use.measured[read] == 0, dtype=float).groupby(use.first_day[read]).mean()


def _dead_spells(use: Use, zero_days: "pd.Series[float]") -> list[slice]:
    """Days on end of little but zeros, from a meter that otherwise runs around the clock."""
    dead = zero_days >= _DEAD
    if dead.all() or zero_days[~dead].median() > 0:
        return []
    spells = zero_days.index[dead].to_series().groupby((~dead).cumsum()[dead]).agg(["min", "max"])
    spells = spells[spells["max"] - spells["min"] + 1 >= _STUCK_DAYS]
    first, after = np.searchsorted(use.first_day, [spells["min"], spells["max"] + 1])
    return list(map(slice, first, after))


def _doubts(channel: Channel) -> Stretches:
    quality = quality_of(channel)
    stuck = quality.flat_runs.ends - quality.flat_runs.starts >= _STUCK_DAYS * DAY
    pairs = zip(quality.dropouts, quality.flat_runs, strict=True)
    return Stretches(*(np.append(dropped, flat[stuck]) for dropped, flat in pairs))


def sound_weather(weather: Channel) -> Channel:
    """Without false zeros, a stuck sensor, and codes for a missing value such as -99."""
    kept = np.abs(weather.values.to_numpy()) < _IMPOSSIBLE_C
    for span in zip(*_doubts(weather), strict=True):
        kept[slice(*np.searchsorted(weather.starts, span))] = False
    return weather.keeping(kept)


def _seasons_off(use: Use, sound: Flags, runs: list[slice]) -> list[slice]:
    """The runs at the meter's floor in weather that asks for little: a boiler in summer."""
    if not runs:
        return []
    _, day = np.unique(use.first_day[sound], return_inverse=True)
    outdoor_c, daily = (
        np.bincount(day, values[sound]) / np.bincount(day)
        for values in (use.outdoor_c, use.measured)
    )
    curve = change_point.fit(outdoor_c, daily)

    def explained(run: slice) -> bool:
        level = np.nanmean(use.measured[run])
        expected = curve.predict(np.array([np.nanmean(use.outdoor_c[run])]))[0]
        return bool(
            level <= np.quantile(daily, _FLOOR) and expected - level < _EXPLAINED * daily.mean()
        )

    return list(filter(explained, runs))
