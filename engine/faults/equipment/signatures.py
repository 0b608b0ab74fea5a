"""The daily signs that each equipment fault leaves in the channels."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from engine.faults.channels import COOLING, EXHAUST_FAN, FAN, HEATING, LIGHTS, OUTDOOR, TOTAL, ZONE
from engine.faults.healthy.reference import Reference, cell_means, on_share
from engine.faults.signals import Signal
from engine.inputs.frames import Flags, Floats

# While a unit runs, its compressor (or heater) and its fan draw power in a fixed ratio.
#
# That ratio hardly depends on the load, so it holds in weather that the healthy period never had.
# It can be read only in the hours when the fan stops with the compressor.

FEWEST_HOURS = 30
CYCLING = 0.65
"""A fan that follows the compressor at least this closely runs only when the compressor does."""
_DRAW_PER_K = 0.011  # a running compressor's power, as the outdoor air warms


def fan_signs(
    reference: Reference, running: Mapping[str, Flags]
) -> tuple[dict[str, Signal], dict[str, float]]:
    """The change in the fan's energy for each kWh of cooling and of heating, and its traits."""
    days, healthy, full = reference.days, reference.healthy[:, None], reference.at_full(FAN)
    fan, signals = days[FAN], {}
    top = fan[full & healthy & np.isfinite(fan)]
    traits = {"fan unsteady": float(top.std() / max(top.mean(), 1e-9))}
    spare = ~(full | np.roll(full, 1, axis=1) | np.roll(full, -1, axis=1))
    for channel, other in ((COOLING, HEATING), (HEATING, COOLING)):
        if channel not in days:
            continue
        hours = running[channel] & (fan > 0)
        if other in days:
            hours &= ~(days[other] > 0.05 * days[channel])
        warmth = np.clip(days[OUTDOOR], 18, 46) * (channel == COOLING)
        power = days[channel] * np.exp(-_DRAW_PER_K * warmth)
        at_full, overall, in_spare = (
            _follows(fan[chosen], power[chosen], reference.expected[channel][chosen])
            for chosen in (hours & healthy & part for part in (full, True, spare))
        )
        follows = traits[f"fan follows {channel}"] = overall if np.isnan(at_full) else at_full
        if not follows > CYCLING:
            # It may still cycle while the building is shut.
            hours, follows = hours & spare, in_spare
        if follows > CYCLING:
            signals[f"fan per {channel}"] = _ratio(fan, power, warmth, hours, hours & healthy)
    return signals, traits


def _follows(fan: Floats, power: Floats, expected: Floats) -> float:
    """1 when the fan's energy is in proportion to the compressor's, 0 when it stays the same.

    Hours are sorted by what was expected of them, so that noise does not do the sorting.
    """
    if len(fan) < FEWEST_HOURS:
        return np.nan
    low, high = np.array_split(np.argsort(expected), 2)
    rise = np.log(power[high].mean() / power[low].mean())
    return float(np.log(fan[high].mean() / fan[low].mean()) / rise) if rise > 0.05 else np.nan


def _ratio(fan: Floats, power: Floats, warmth: Floats, hours: Flags, fitted: Flags) -> Signal:
    """The unit's own response to warm air corrects the usual one, as far as it is known."""
    logs, weights = np.log(power[fitted] / fan[fitted]), fan[fitted] / fan[fitted].mean()
    spread = warmth[fitted] - np.average(warmth[fitted], weights=weights)
    slope = (weights * spread) @ logs / ((weights * spread) @ spread + 3 * len(logs))
    power = power * np.exp(-np.clip(slope, -0.008, 0.008) * warmth)
    implied = power * fan[fitted].sum() / power[fitted].sum()
    return Signal.of(np.where(hours, fan - implied, 0), np.where(hours, implied, 0))


# The physical signs of the faults, each as a daily change from the healthy period.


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
        usual = cell_means(room[fitted][:, None], cells[fitted], count)[:, 0]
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
