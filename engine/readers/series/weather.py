"""The downloads of Environment Canada and NOAA: their temperatures, units and clocks."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.inputs.fields import as_text
from engine.inputs.frames import Flags
from engine.readers.series.numbers import read_numbers
from engine.readers.series.table import Column, Table
from engine.readers.series.times import Timing
from engine.site.series.channel import DAY, HOUR, Clock, Floats
from engine.site.series.units import CELSIUS

Parts = list[tuple[Table, Timing]]
_FAHRENHEIT = "°F"
_SCALES = {"degreesfahrenheit": _FAHRENHEIT, "degreescelsius": CELSIUS}
_CANADIAN = ("climateid", "idclimatologique", "climateidentifier", "tempflag", "meantempflag")
_CANADIAN_TEMPERATURES = (
    "tempc", "temp", "meantempc", "tempmoyc", "meantemperature", "maxtempc", "tempmaxc",
    "maxtemperature", "mintempc", "tempminc", "mintemperature", "dewpointtempc", "dewpointtemp",
    "pointderoseec",
)  # fmt: skip
_HUMIDITIES = (
    "relhumpct", "humrelpct", "humidrelpct", "relativehumidity", "hourlyrelativehumidity",
)  # fmt: skip
_STATIONS = ("stationname", "nomdelastation", "name", "station")
_SOUND = frozenset(("", "nan", *"01459AIMPR"))
"""NOAA's quality codes for a value that passed its checks, or that a person accepted. Any other
digit marks it as suspect or wrong, and any other letter names the check that it failed."""
_WHOLE_DEGREES, _EDITED = "C", "U"
"""Sound in the Integrated Surface Data. GHCN hourly also gives these letters to rare failures."""
_RARE = 0.05
_COLDEST_F, _HOTTEST_F, _WIDEST_SWING_F = -80, 135, 45
"""Whole numbers past the US records, or with a wider usual day, are tenths of a °C and not °F."""


def weather_parts(table: Table, timing: Timing) -> Parts | None:
    """Only the temperatures and the humidity are kept. None if it is no such download."""
    hourly = (_canadian, _local_climate, _early_local_climate, _surface_hourly)
    for recognise in (*hourly, _daily_summaries, _global_days):
        if found := recognise(table, timing):
            source, parts = found
            table.remarks.notes.append(f"{table.name} is {source}.")
            return [_observed(*part) for part in parts]
    return None


def _keeping(table: Table, columns: Iterable[Column]) -> Table:
    station = table.named(*_STATIONS)
    several = station and len(pd.unique(station.cells)) > 1
    labels = [replace(station, header="Station name")] if station and several else []
    return replace(table, columns=[*labels, *columns], above=[])


def _as(table: Table, unit: str, *keys: str) -> list[Column]:
    """Those of the columns that the table has. A value flagged as suspect is no number."""
    found = filter(None, map(table.named, keys))
    return [replace(c, unit=unit, cells=read_numbers(c, table.decimal).values) for c in found]


def _observed(table: Table, timing: Timing) -> tuple[Table, Timing]:
    """Reports come at any minute, some twice over. Each stands for an hour or until the next."""
    numbers = [column for column in table.columns if column.unit or column.cells.dtype == float]
    rows = np.flatnonzero(np.any([column.filled for column in numbers], axis=0))
    keys = pd.DataFrame({0: timing.stamps[rows], 1: table.columns[0].cells[rows]})
    rows = rows[~keys.duplicated([0] if table.columns[0] in numbers else [0, 1]).to_numpy()]
    daily = not (timing.stamps[rows] % DAY).any()
    lengths = np.full(len(rows), DAY if daily else HOUR)
    timing = replace(timing.part(rows), columns=frozenset(), lengths=lengths, ending=False)
    return table.part(rows), replace(timing, clock=Clock.LOCAL, zone="") if daily else timing


def _canadian(table: Table, timing: Timing) -> tuple[str, Parts] | None:
    columns = _as(table, CELSIUS, *_CANADIAN_TEMPERATURES) if table.named(*_CANADIAN) else []
    if not columns:
        return None
    clock = Clock.UTC if timing.clock is Clock.UTC else Clock.STANDARD
    kept = _keeping(table, columns + _as(table, "%", *_HUMIDITIES))
    return "an Environment Canada download", [(kept, replace(timing, clock=clock))]


def _local_climate(table: Table, timing: Timing) -> tuple[str, Parts] | None:
    hourly = ("hourlydrybulbtemperature", "hourlydewpointtemperature")
    daily = [f"daily{kind}drybulbtemperature" for kind in ("average", "maximum", "minimum")]
    if not (main := table.named(hourly[0], daily[0])):
        return None
    pressures = _as(table, "", "hourlystationpressure", "hourlyaltimetersetting")
    pressure = next((np.nanmedian(c.cells) for c in pressures if c.filled.any()), None)
    metric = _has_decimals(table, main) if pressure is None else pressure > 100  # hPa, not inches
    unit = CELSIUS if metric else _FAHRENHEIT
    hours = _as(table, unit, *hourly) + _as(table, "%", *_HUMIDITIES)
    parts = [
        (hours, replace(timing, clock=Clock.STANDARD)),
        (_as(table, unit, *daily), replace(timing, stamps=timing.stamps // DAY * DAY)),
    ]
    source = f"NOAA’s Local Climatological Data, in {unit} and standard time"
    return source, [(_keeping(table, columns), its) for columns, its in parts if columns]


def _early_local_climate(table: Table, timing: Timing) -> tuple[str, Parts] | None:
    """Older downloads give each temperature in both scales."""
    if not (columns := _as(table, _FAHRENHEIT, "hourlydrybulbtempf", "hourlydewpointtempf")):
        return None
    kept = _keeping(table, columns + _as(table, "%", *_HUMIDITIES))
    source = "NOAA’s Local Climatological Data, in °F and standard time"
    return source, [(kept, replace(timing, clock=Clock.STANDARD))]


def _surface_hourly(table: Table, timing: Timing) -> tuple[str, Parts] | None:
    columns = []
    if table.named("station") and table.named("reporttype", "wnd"):
        for column in filter(None, map(table.named, ("tmp", "dew"))):
            columns.append(replace(column, unit=CELSIUS, cells=_tenths_with_quality(column)))
    is_ghcn = all(
        map(table.named, ("stationid", "stationname", "dewpointtemperature", "elevation"))
    )
    if not columns and (is_ghcn or table.named("temperaturequalitycode")):
        for column in _as(table, CELSIUS, "temperature", "dewpointtemperature"):
            codes = table.named(f"{column.key}qualitycode")
            suspect = (
                _is_suspect(codes) & column.filled if codes else np.zeros(len(table.rows), bool)
            )
            table.remarks.bad_cells(table, column, suspect, "is flagged by NOAA as suspect")
            columns.append(replace(column, cells=np.where(suspect, np.nan, column.cells)))
    if not columns:
        return None
    in_utc = replace(timing, clock=Clock.UTC, zone="UTC")
    return "NOAA’s hourly surface data, in UTC", [(_keeping(table, columns), in_utc)]


def _is_suspect(codes: Column) -> Flags:
    texts = pd.Series([as_text(code) for code in codes.cells.tolist()])
    in_whole_degrees = {_WHOLE_DEGREES} if (texts == _WHOLE_DEGREES).mean() > _RARE else set()
    return ~texts.isin(_SOUND | in_whole_degrees).to_numpy()


def _tenths_with_quality(column: Column) -> Floats:
    """`+0155,1` is 15.5 °C that passed its checks."""
    sound = _SOUND | {_WHOLE_DEGREES, _EDITED}
    parts = (re.fullmatch(r"([-+]?\d+),(\w)", as_text(cell)) for cell in column.cells.tolist())
    return np.array(
        [int(p[1]) / 10 if p and p[2] in sound and int(p[1]) != 9999 else np.nan for p in parts]
    )


def _daily_summaries(table: Table, timing: Timing) -> tuple[str, Parts] | None:
    """They come in whole °F, in °C with a decimal, or in whole tenths of a °C."""
    keys = [f"{name}{scale}" for scale in ("", *_SCALES) for name in ("tavg", "tmax", "tmin")]
    found = {c.key[:4]: c for c in _as(table, "", *keys) if c.filled.any()}
    stated = next((_SCALES[c.key[4:]] for c in found.values() if c.key[4:]), "")
    if not found or not (stated or table.named("station")):
        return None
    for name, column in found.items():
        if flags := table.named(f"{name}attributes"):
            failed = [
                bool(re.match(r"[^,]*,[A-Z]", as_text(cell))) for cell in flags.cells.tolist()
            ]
            found[name] = replace(column, cells=np.where(failed, np.nan, column.cells))
    every = np.concatenate([column.cells for column in found.values()]).astype(float)
    both = "tmax" in found and "tmin" in found
    swing = pd.Series(found["tmax"].cells - found["tmin"].cells).dropna().median() if both else 0
    if stated:
        unit, scale, words = stated, 1, stated
    elif any(_has_decimals(table, column) for column in found.values()):
        unit, scale, words = CELSIUS, 1, CELSIUS
    elif np.nanmax(every) > _HOTTEST_F or np.nanmin(every) < _COLDEST_F or swing > _WIDEST_SWING_F:
        unit, scale, words = CELSIUS, 10, "tenths of a °C"
    else:
        unit, scale, words = _FAHRENHEIT, 1, _FAHRENHEIT
    if both:
        middle = (found["tmax"].cells + found["tmin"].cells) / 2
        mean = found.get("tavg") or Column(len(table.columns), "TAVG", middle * np.nan)
        if not mean.filled.all():
            words += ". A day without TAVG takes the mean of TMAX and TMIN"
        found.pop("tavg", None)
        found = {"tavg": replace(mean, cells=np.where(mean.filled, mean.cells, middle)), **found}
    columns = [replace(c, unit=unit, cells=c.cells / scale) for c in found.values()]
    return f"NOAA’s Daily Summaries, in {words}", [(_keeping(table, columns), timing)]


def _global_days(table: Table, timing: Timing) -> tuple[str, Parts] | None:
    if not (table.named("station") and table.named("temp") and table.named("frshtt", "dewp")):
        return None
    found = _as(table, _FAHRENHEIT, "temp", "max", "min", "dewp")
    columns = [replace(c, cells=np.where(c.cells > 9_000, np.nan, c.cells)) for c in found]
    return "NOAA’s Global Summary of the Day, in °F", [(_keeping(table, columns), timing)]


def _has_decimals(table: Table, column: Column) -> bool:
    """As it was written: `5.0` has one."""
    written = (
        row[column.index] for row in table.top[table.rows[0] - 1 :] if column.index < len(row)
    )
    in_text = any(re.search(r"\d[.,]\d", cell) for cell in written if isinstance(cell, str))
    return in_text or bool(np.nan_to_num(read_numbers(column, table.decimal).values % 1).any())
