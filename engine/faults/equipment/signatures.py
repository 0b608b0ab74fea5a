"""The physical signs of the faults, each as a daily change from the healthy period."""

from dataclasses import dataclass, field

import numpy as np

from engine.faults.channels import (
    COOLING,
    EXHAUST_FAN,
    FAN,
    HEATING,
    LIGHTS,
    TOTAL,
    ZONE,
)
from engine.faults.equipment.fan_signs import FEWEST_HOURS, fan_signs
from engine.faults.healthy import regression
from engine.faults.healthy.day_types import on_share
from engine.faults.healthy.reference import Reference
from engine.faults.signals import Signal
from engine.inputs.frames import Flags


@dataclass
class Signatures:
    signals: dict[str, Signal] = field(default_factory=dict)
    traits: dict[str, float] = field(default_factory=dict)
    """Of the building in its healthy period."""
    running: dict[str, Flags] = field(default_factory=dict)
    """The hours with cooling and with heating: metered, or else guessed from the weather."""


def signatures(reference: Reference) -> Signatures:
    found, days = Signatures(), reference.days
    for channel, expected in reference.expected.items():
        departure = reference.departure(channel)
        found.signals[channel] = Signal.of(departure, expected)
        if channel in (TOTAL, COOLING, FAN, EXHAUST_FAN, LIGHTS):
            full = reference.at_full(channel)
            inner = full & np.roll(full, 1, axis=1) & np.roll(full, -1, axis=1)
            if channel == EXHAUST_FAN and inner.any():  # its start and stop may move
                full = inner
            found.signals[f"{channel} at full"] = Signal.of(departure * full, expected * full)
    outdoor_c = days.mean_outdoor_c[:, None]
    for channel, guess in ((COOLING, outdoor_c > 19), (HEATING, outdoor_c < 8)):
        found.running[channel] = _running(reference, channel, guess & reference.busy)
    if FAN in days:
        signals, traits = fan_signs(reference, found.running)
        found.signals |= signals
        found.traits |= traits
    if ZONE in days:
        _room(reference, found)
    for channel in {TOTAL, LIGHTS} & set(days.hourly):
        _after_departures(reference, found, channel)
    if LIGHTS in days:
        _departures(reference, found)
    return found


def _running(reference: Reference, channel: str, guess: Flags) -> Flags:
    if channel not in reference.days:
        return guess
    days = reference.days
    top = np.nanquantile(days[channel][reference.healthy], 0.98)
    return np.asarray(days[channel] > max(0.12 * top, 0.03 * days[TOTAL][reference.healthy].mean()))


def _room(reference: Reference, found: Signatures) -> None:
    """A thermostat shows only while it is in control, so like hours are set against like."""
    room, cells = reference.days[ZONE], reference.types.cells
    count, known = reference.types.count * 24, np.isfinite(room)
    both = np.zeros((2, *room.shape))
    for channel, hours in {**found.running, "busy": reference.busy}.items():
        fitted = hours & known & reference.healthy[:, None]
        if fitted.sum() < FEWEST_HOURS:
            continue
        usual = regression.cell_means(room[fitted][:, None], cells[fitted], count)[:, 0]
        seen = np.bincount(cells[fitted], minlength=count) >= 3
        if channel != "busy" and seen.any():  # set-back hours say less, and drift with the season
            sign = 1 if channel == COOLING else -1
            seen &= sign * usual <= np.quantile(sign * usual[seen], 0.15) + 1
        alike = hours & known & seen[cells]
        change = np.where(alike, room - usual[cells], 0)
        found.signals[f"room {channel}"] = Signal.of(change, alike.astype(float))
        if channel != "busy":
            both += [change, alike]
    found.signals["room"] = Signal.of(both[0], both[1])


def _after_departures(reference: Reference, found: Signatures, channel: str) -> None:
    """Extra use just after the load falls, in hours for which the fallen load stayed on."""
    profiles, of_day = reference.profiles(channel), reference.types.of_day
    fall = np.maximum(np.roll(profiles, 1, axis=1) - profiles, 0)
    tail = fall > 0.06 * np.ptp(profiles)
    later = (np.roll(tail, 1, axis=1) | np.roll(tail, 2, axis=1)) & ~tail
    later &= on_share(profiles) < 0.3
    on = on_share(profiles)
    steady = (on > 0.7) & (np.roll(on, -1, axis=1) > 0.6) & ~tail  # a delay cannot add to these
    values, expected = reference.days[channel], reference.expected[channel]
    plain = values - expected
    level = (expected * steady[of_day]).sum(axis=1)
    gain = np.where(level > 0, (values * steady[of_day]).sum(axis=1) / np.maximum(level, 1e-9), 1)
    scaled = values / np.maximum(gain, 0.2)[:, None] - expected
    fallen = (fall * tail)[of_day]
    found.signals[f"{channel} tail"] = Signal.of(scaled * tail[of_day], fallen)
    found.signals[f"{channel} later"] = Signal.of(scaled * later[of_day], fallen)
    if channel == LIGHTS:
        found.signals["lights all day"] = Signal.of(plain, fallen)
        found.traits["lights steady hours"] = float(steady[0].sum())


def _departures(reference: Reference, found: Signatures) -> None:
    """Extra hours of light for each time that the lights go off, wherever in the day that is."""
    days, healthy = reference.days, reference.healthy & reference.days.known(LIGHTS)
    power = days[LIGHTS] if days.fine_lights is None else days.fine_lights
    if np.isnan(power[healthy]).all():
        power = days[LIGHTS]
    low, high = np.nanquantile(power[healthy], [0.05, 0.97])
    lit = power > low + 0.35 * (high - low)
    offs = (lit & ~np.roll(lit, -1, axis=1)).sum(axis=1, keepdims=True).astype(float)
    usual = reference.types.profiles(offs, healthy)[reference.types.of_day, 0]
    found.signals["lights per departure"] = Signal.of(
        reference.departure(LIGHTS), usual * (high - low)
    )
    found.traits |= {
        "lights departures": float(usual.max()),
        "lights swing": float((high - low) / max(high, 1e-9)),
        "lights steps": power.shape[1] / 24,
    }
