"""From a record's readings to the diagnosis's channels."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.faults.channels import LABELS, LIGHTS, METERS, OUTDOOR, TOTAL, ZONE
from engine.faults.days import Days, by_day
from engine.faults.fields import CHANNEL_FIELDS
from engine.faults.guessing import suits
from engine.inputs.problems import InputError, Row
from engine.inputs.units import TEMPERATURE, UnitSystem
from engine.inputs.words import listed
from engine.meters.series.channel import DAY, Channel
from engine.meters.series.quality import quality_of
from engine.meters.series.readings import Readings
from engine.meters.series.units import CELSIUS

MOST_DAYS = 3_700
_HOUR = pd.Timedelta("1h")
_STUCK_DAYS = 5
_WARMEST_ROOM_C = 45


def assigned(values: Row) -> dict[str, str]:
    """The file's name for each channel in use."""
    names = {f.name: name for f in CHANNEL_FIELDS if isinstance(name := values.get(f.name), str)}
    if lacking := [f"{LABELS[c].lower()} ({c})" for c in (TOTAL, OUTDOOR) if c not in names]:
        raise InputError(f"No channel is chosen for the {listed(lacking)}.")
    for name in names.values():
        if len(roles := [LABELS[role].lower() for role in names if names[role] == name]) > 1:
            raise InputError(f"“{name}” is chosen as the {listed(roles)}. It can be only one.")
    return names


def days_of(readings: Readings, names: dict[str, str]) -> Days:
    readings = readings.with_outdoor(names[OUTDOOR])
    chosen = Readings(tuple(_cleaned(role, readings[name]) for role, name in names.items()))
    hourly = chosen.frame(list(names), _HOUR, summed=METERS)
    if len(hourly) > 24 * MOST_DAYS:
        raise InputError("The readings span more than ten years. Exclude the oldest.")
    if hourly[[TOTAL, OUTDOOR]].dropna().empty:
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
        unit = TEMPERATURE.shown_in(UnitSystem.US)
        values = channel.values
        values = (values - unit.zero) * unit.in_si if values.median() > _WARMEST_ROOM_C else values
        channel = replace(channel, unit=CELSIUS, values=values)
    if role in (TOTAL, OUTDOOR, ZONE):
        quality, bad = quality_of(channel), np.zeros(len(channel.values), bool)
        flat = zip(*quality.flat_runs, strict=True) if role != ZONE else ()
        stuck = [(start, end) for start, end in flat if end - start >= _STUCK_DAYS * DAY]
        for span in (*stuck, *zip(*quality.dropouts, strict=True)):
            bad[slice(*np.searchsorted(channel.starts, span))] = True
        channel = channel.keeping(~bad) if bad.any() else channel
    return replace(channel, name=role)
