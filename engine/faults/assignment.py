"""Which channel plays each role in a diagnosis, and those channels by day and hour."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.faults.channels import (
    COOLING,
    EXHAUST_FAN,
    FAN,
    HEATING,
    LABELS,
    LIGHTS,
    METERS,
    OUTDOOR,
    PLUGS,
    TOTAL,
    ZONE,
)
from engine.faults.days import Days, by_day
from engine.faults.fields import CHANNEL_FIELDS, METER_FUEL, POINTS, TRENDS
from engine.faults.trends.equipment import (
    MOST_DAYS,
    TOO_LONG,
    grouped,
    in_celsius,
    mapped,
    scales_that_fit,
    units_of,
)
from engine.faults.trends.roles import Point, corrections_cell, corrections_in
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Row
from engine.inputs.words import key, listed, words
from engine.site.series.channel import DAY, Channel
from engine.site.series.quality import quality_of
from engine.site.series.readings import Readings
from engine.site.series.roles import fuel_of, main_meters, may_be_outdoor_air, outdoor_airs, spoken
from engine.site.series.stored import readings_in

_SPELLINGS = {
    field.name: {" ".join(words(one)) for one in (field.label, *field.spellings.split("|"))}
    for field in CHANNEL_FIELDS
    if field.name not in (TOTAL, OUTDOOR)
}
_NOT_A_READING = r"set ?point|sp|status|command|cmd|and|plus"
_SOMETHING_ELSE = {
    COOLING: r"air compressor|compressed|tower|pumps?|fridge|freezer|refrigeration|walk in",
    HEATING: r"water|dhw|pumps?|gas|pool|crankcase",
    FAN: r"exhaust|return|relief|condenser|tower|ceiling|hood|kitchen|toilet|garage",
    LIGHTS: r"exterior|outdoor|outside|parking|emergency|street",
    ZONE: r"supply|discharge|return|dew|wet|max|min|boiler|plant|server|cold",
}


def guess_channels(readings: Readings) -> Row:
    """By name, where there is no rival. A lone meter is the main one, unless it is among trends,
    and a lone temperature with no other name is outdoors."""
    named = {TOTAL: main_meters(readings), OUTDOOR: outdoor_airs(readings)}
    named |= {role: _named(role, readings) for role in _SPELLINGS}
    found: dict[str, str] = {}
    for role, names in named.items():
        names = [one.name for one in readings if key(one.name) == key(role)] or names
        if len(names) == 1:
            found[role] = names[0]
    spare = [channel for channel in readings if channel.name not in found.values()]
    meters = [c for c in spare if c.is_energy] or [c for c in spare if not c.unit]
    if TOTAL not in found and len(meters) == 1 and not grouped(mapped(readings, {})):
        found[TOTAL] = spare.pop(spare.index(meters[0])).name
    for role in _SPELLINGS.keys() - found.keys():
        if len(names := [one.name for one in spare if _only_role(one) == role]) == 1:
            found[role] = names[0]
    airs = [c for c in spare if c.is_temperature and c.name not in found.values()]
    if len(airs) == 1 and may_be_outdoor_air(airs[0]):
        found.setdefault(OUTDOOR, airs[0].name)
    return {field.name: found[field.name] for field in CHANNEL_FIELDS if field.name in found}


def suits(channel: Channel, role: str) -> bool:
    return not channel.unit or (channel.is_energy if role in METERS else channel.is_temperature)


def _named(role: str, readings: Readings) -> list[str]:
    keys = set(map(key, _SPELLINGS[role]))
    return [one.name for one in readings if key(spoken(one)) in keys and suits(one, role)]


def _only_role(channel: Channel) -> str:
    """The one whose words a longer name holds, as `RTU-1 Compressor` does. It takes a unit."""
    name = spoken(channel)

    def holds(pattern: str) -> bool:
        return bool(re.search(rf"\b({pattern})\b", name))

    roles = [
        role
        for role, spellings in _SPELLINGS.items()
        if suits(channel, role)
        and holds("|".join(spellings))
        and not holds(_SOMETHING_ELSE.get(role, _NOT_A_READING))
    ]
    return roles[0] if channel.unit and len(roles) == 1 and not holds(_NOT_A_READING) else ""


_HOUR = pd.Timedelta("1h")
_STUCK_DAYS = 5  # no meter or weather stands still for longer than a long weekend


def assigned(values: Row) -> dict[str, str]:
    """The file's name for each channel in use."""
    names = {f.name: name for f in CHANNEL_FIELDS if isinstance(name := values.get(f.name), str)}
    for name in names.values():
        if len(roles := [LABELS[role].lower() for role in names if names[role] == name]) > 1:
            raise InputError(f"“{name}” is chosen as the {listed(roles)}. It can be only one.")
    return names


def days_of(readings: Readings, names: dict[str, str]) -> Days:
    if OUTDOOR in names:
        readings = readings.with_outdoor(names[OUTDOOR])
    chosen = Readings(tuple(_cleaned(role, readings[name]) for role, name in names.items()))
    hourly = chosen.frame(list(names), _HOUR, summed=METERS)
    if len(hourly) > 24 * MOST_DAYS:
        raise InputError(TOO_LONG)
    if OUTDOOR in names and hourly[[TOTAL, OUTDOOR]].dropna().empty:
        raise InputError("The main meter and the outdoor temperature have no hour in common.")
    lights = None
    if LIGHTS in names and chosen[LIGHTS].step < _HOUR:
        minutes = next(m for m in (10, 15, 20, 30, 60) if chosen[LIGHTS].step <= _HOUR * m / 60)
        lights = chosen.frame([LIGHTS], f"{minutes}min", summed=METERS)[LIGHTS]
    return by_day(hourly, lights)


def _cleaned(role: str, channel: Channel) -> Channel:
    """Under its standard name, without false zeros, and without days on which it was stuck."""
    if not suits(channel, role):
        kind = "energy or power" if role in METERS else "a temperature"
        raise InputError(f"{LABELS[role]}: “{channel.name}” is in {channel.unit}, not {kind}.")
    if role in METERS and channel.step > _HOUR:
        raise InputError(
            f"A diagnosis needs hourly readings or finer, and “{channel.name}” has not."
        )
    if role == ZONE and not channel.unit:
        channel = in_celsius(channel, *scales_that_fit(channel, ZONE))
    if role in (TOTAL, OUTDOOR, ZONE):
        quality, bad = quality_of(channel), np.zeros(len(channel.values), bool)
        flat = zip(*quality.flat_runs, strict=True) if role != ZONE else ()
        stuck = [(start, end) for start, end in flat if end - start >= _STUCK_DAYS * DAY]
        for span in (*stuck, *zip(*quality.dropouts, strict=True)):
            bad[slice(*np.searchsorted(channel.starts, span))] = True
        channel = channel.keeping(~bad) if bad.any() else channel
    return replace(channel, name=role)


def unit_questions(readings: Readings, names: Mapping[str, str]) -> dict[str, str]:
    """By role, for each meter and room temperature whose unit nothing tells."""
    questions = {}
    for role, name in names.items():
        channel = readings[name]
        if not channel.unit and role in METERS:
            questions[role] = channel.unit_wanted
        elif not channel.unit and role == ZONE and len(scales_that_fit(channel, ZONE)) != 1:
            questions[role] = (
                f"Is “{name}” in °C or °F? Choose its unit on the Building tab, or give "
                f'--unit "{name}=C".'
            )
    return questions


def main_fuel(values: Row, readings: Readings, names: Mapping[str, str]) -> str:
    """What the auditor or the meter says. Failing that, it is electricity if it is logged in watts
    or has electric sub-meters. Any fuel can be metered in kWh, so it may stay unknown."""
    main = readings[names[TOTAL]]
    electric = key(main.name) == key(TOTAL) or main.written_in in ("W", "kW", "MW")
    electric |= any(role in names for role in (FAN, EXHAUST_FAN, LIGHTS, PLUGS))
    stated = as_text(values.get(METER_FUEL.name)) or fuel_of(main)
    return stated or ("electricity" if electric else "")


def can_be_diagnosed(readings: Readings, roles: Row) -> bool:
    """Whether the main meter among `roles` can be electricity, and is read at least hourly."""
    main = readings[name] if isinstance(name := roles.get(TOTAL), str) else None
    return main is not None and main.step <= _HOUR and fuel_of(main) in ("", "electricity")


def points_as_read(values: Row) -> dict[str, Point]:
    """Each channel's equipment and role, and whether its signal was taken as per cent closed."""
    readings = readings_in(values)
    points = mapped(readings, corrections_in(values.get(POINTS.name)))
    units = units_of(readings, points)[0]
    turned = {unit.channels[role].name for unit in units for role in unit.reversed}
    return {name: point._replace(reversed=name in turned) for name, point in points.items()}


def first_cells(readings: Readings, remembered: Mapping[str, Point] | None = None) -> Row:
    """What new readings settle by themselves: the outdoor temperature, the role of each channel
    where the main meter can be diagnosed, and whether there are trends to examine. `remembered`
    are corrections of points that the auditor made at other buildings."""
    cells = guess_channels(readings)
    if not can_be_diagnosed(readings, cells):
        cells = {role: name for role, name in cells.items() if role == OUTDOOR}
    known = {name: point for name, point in (remembered or {}).items() if name in readings.names}
    if grouped(mapped(readings, known)):
        cells[TRENDS.name] = "yes"
        if known:
            cells[POINTS.name] = corrections_cell(known)
    return cells
