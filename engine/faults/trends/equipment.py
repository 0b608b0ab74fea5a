"""A building's trended points, gathered by equipment, in SI units and on one grid of times."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from engine.faults.trends.naming import AIR_HANDLER, Kind, identified, is_standard, kind_of
from engine.faults.trends.roles import ROLES, Point, is_set_point
from engine.inputs.frames import Flags, Floats, Ints
from engine.inputs.problems import InputError
from engine.inputs.units import CFM_L_S
from engine.inputs.words import natural_order, some_of
from engine.site.series.channel import DAY, HOUR, Channel, ticks, times_at
from engine.site.series.readings import Readings
from engine.site.series.units import CELSIUS

# Guideline 36-2021, 5.16.14: five-minute means, and 30 minutes both to settle and to last.
STEP_S, SETTLING_S = 300, 1_800
SHUT, OPEN, FULL = 0.02, 0.05, 0.9
"""A signal within 2 % of its end is there (APAR). From 90 % a valve has all its authority."""
STEADY = 0.02
"""A signal that moves by less has not moved."""
INCH_OF_WATER_PA = 249.09
MOST_DAYS = 3_700
TOO_LONG = "The readings span more than ten years. Exclude the oldest."

_TO_SI = {
    "pressure": {"Pa": 1.0, "kPa": 1e3, "hPa": 100.0, "in. w.c.": INCH_OF_WATER_PA},
    "flow": {"L/s": 1.0, "cfm": CFM_L_S, "acfm": CFM_L_S, "m³/h": 1 / 3.6, "m³/s": 1e3},
}
_NAMED_UNITS = {"_inwc": "in. w.c.", "_pa": "Pa", "_l_s": "L/s", "_c": CELSIUS}
_POSSIBLE_C = {"air": (-55, 85), "water": (-30, 150), "indoors": (-10, 55)}
_INDOORS = ("return_c", "zone_c")
_USUAL_C = {
    "return_c": (8, 36), "zone_c": (8, 36), "zone_sp_c": (8, 36), "zone_heat_sp_c": (8, 36),
    "zone_cool_sp_c": (8, 36), "mixed_c": (2, 36), "supply_c": (5, 45), "supply_sp_c": (5, 45),
    "hot_supply_c": (25, 100), "hot_return_c": (22, 90), "chilled_supply_c": (2, 25),
    "chilled_return_c": (2, 25),
}  # fmt: skip
"""Where a median lies in a building that is in use. It tells °C from °F where only one fits."""
_OF_A_METERED_BUILDING = {"outdoor_c", "zone_c", "supply_fan_kw", "return_fan_kw"}
_LEAST_OF_ITS_HIGHEST = 0.1  # of a pressure, flow or power, for the fan to be moving air
_HALF_SPEED = 0.5
_LARGEST_SHARE = 1.5  # a signal that goes higher is in per cent
_LEAP_K = 8.0  # weather does not move so far between two readings, and then as far again
_VALVE = "heat_valve_cmd"
_EITHER_WORKS = {_VALVE, "oa_damper_cmd", "compressor_on", "boiler_on", "pump_on"}
"""Of two points in one of these roles the higher counts, as with a preheat and a reheat coil."""


@dataclass(frozen=True, eq=False)
class Unit:
    """One air handler, box or plant. A role that it lacks reads NaN, which passes no test."""

    name: str
    kind: Kind
    times: Ints
    """The start of each step, in seconds since 1970."""
    wall: Ints
    """The same on the building's clock."""
    step_s: int
    values: Mapping[str, Floats]
    channels: Mapping[str, Channel]
    """Its own points as they were logged, with commands from 0 to 1."""
    impossible: Mapping[str, Flags] = field(default_factory=dict)
    """When each sensor read what no air or water could be. `values` are NaN then."""
    unscaled: frozenset[str] = frozenset()
    """Pressures, flows and powers in no known unit. They compare only with their like."""
    reversed: frozenset[str] = frozenset()

    def __contains__(self, role: str) -> bool:
        return role in self.values

    def __getitem__(self, role: str) -> Floats:
        return self.values.get(role, self.unknown)

    @cached_property
    def unknown(self) -> Floats:
        return np.full(len(self.times), np.nan)

    def first(self, *roles: str) -> Floats:
        return next((self[role] for role in roles if role in self), self.unknown)

    def in_si(self, role: str) -> Floats:
        return self.unknown if role in self.unscaled else self[role]

    @cached_property
    def day(self) -> Ints:
        """Of each step, counted from the first."""
        return np.asarray(self.wall // DAY - self.wall[0] // DAY)

    @cached_property
    def _midnights(self) -> Ints:
        return np.flatnonzero(np.diff(self.day, prepend=-1))

    def hours_by_day(self, when: Flags) -> Floats:
        return np.add.reduceat(when, self._midnights, dtype=np.int32) * (self.step_s / HOUR)

    def daily_range(self, values: Floats, when: Flags | None = None) -> Floats:
        """For each step, how far the values moved on its day."""
        values = values if when is None else np.where(when, values, np.nan)
        high, low = (edge.reduceat(values, self._midnights) for edge in (np.fmax, np.fmin))
        return np.asarray((high - low)[self.day])

    def daily_mean(self, values: Floats, when: Flags | bool = True) -> Floats:
        """For each day."""
        known = np.isfinite(values) & when
        sums = np.add.reduceat(np.where(known, values, 0), self._midnights)
        counts = np.add.reduceat(known, self._midnights, dtype=np.int32)
        return np.asarray(sums / np.where(counts > 0, counts, np.nan))

    def _steps(self, seconds: int) -> int:
        return -(-seconds // self.step_s)

    def settled(self, when: Flags, seconds: int = SETTLING_S) -> Flags:
        """Where it has been so for that long already."""
        settled = when.copy()
        for back in range(1, self._steps(seconds) + 1):
            settled[back:] &= when[:-back]
            settled[:back] = False
        return settled

    def lasting(self, when: Flags) -> Flags:
        """Without the spells that are too short to count."""
        ends = self.settled(when, SETTLING_S - self.step_s)
        whole = ends.copy()
        for back in range(1, self._steps(SETTLING_S)):
            whole[:-back] |= ends[back:]
        return whole

    def steady(self, values: Floats, within: float = STEADY) -> Flags:
        """Where it has not moved for an hour."""
        still = self.settled(np.abs(np.diff(values, prepend=np.nan)) < within, HOUR)
        return still & (np.abs(values - np.roll(values, self._steps(HOUR))) < within)

    def per_hour(self, events: Ints) -> Floats:
        """How many of these moments lie in the hour around each step."""
        middle = self.times + self.step_s // 2
        before, after = (np.searchsorted(events, middle + half * HOUR // 2) for half in (-1, 1))
        return (after - before).astype(float)

    @cached_property
    def logged(self) -> Flags:
        """A state or a set point stands through a gap in the trends, but a measurement does not."""
        own = [role for role in self.channels if not _holds(role)] or list(self.channels)
        known = [np.isfinite(self[role]) | self.impossible.get(role, False) for role in own]
        return np.asarray(np.any(known, axis=0))

    @cached_property
    def _airflow_signs(self) -> list[Floats]:
        """Each measure of the fan's work, as a share of the most that it should be."""
        signs = []
        for role in ("duct_pa", "supply_flow_l_s", "supply_fan_kw"):
            known = self[role][np.isfinite(self[role])]
            wanted = np.nanmax(self["duct_sp_pa"], initial=0) if role == "duct_pa" else 0
            if len(known) and (most := max(np.quantile(known, 0.98), wanted)) > 0:
                signs.append(self[role] / most)
        return signs

    @cached_property
    def no_airflow(self) -> Flags:
        """Where the pressure, flow and power that are trended all say so."""
        signs = np.fmax.reduce([self.unknown, *self._airflow_signs])
        return np.asarray(signs < _LEAST_OF_ITS_HIGHEST)

    @cached_property
    def fan_called(self) -> Flags:
        """By its status or speed. Failing those, by its work, its mode or an open valve."""
        if "fan_on" in self:
            return self.logged & (self["fan_on"] > FULL)
        if "fan_speed_cmd" in self:  # a drive at rest may report its least speed
            speed = self["fan_speed_cmd"]
            return (speed > OPEN) & (~self.no_airflow | (speed > _HALF_SPEED))
        if self._airflow_signs:
            return np.asarray(np.fmax.reduce(self._airflow_signs) >= _LEAST_OF_ITS_HIGHEST)
        if "occupied" in self:
            return self.logged & (self["occupied"] > FULL)
        signals = ("cool_valve_cmd", "oa_damper_cmd", "compressor_on", "zone_damper_cmd")
        return np.asarray(np.any([self[role] > OPEN for role in signals], axis=0))

    @cached_property
    def running(self) -> Flags:
        """Air has been moving for long enough that its temperatures mean something."""
        return self.settled(self.fan_called & ~self.no_airflow)


def _holds(role: str) -> bool:
    return is_set_point(role) or ROLES[role].signal == "state"


def mapped(readings: Readings, corrections: Mapping[str, Point]) -> dict[str, Point]:
    """Each channel's equipment and role: the auditor's, or what its name, unit and values tell."""
    guessed = identified(readings.names, {channel.name: channel.unit for channel in readings})
    return {
        channel.name: corrections.get(channel.name)
        or (point if point.role and _suits(channel, point.role) else point._replace(role=""))
        for channel, point in zip(readings, guessed, strict=True)
    }


def _suits(channel: Channel, role: str) -> bool:
    signal, unit = ROLES[role].signal, channel.unit
    if channel.values.empty:
        return False
    if signal in ("air", "water"):
        return unit in ("", CELSIUS)
    if signal in ("command", "state"):
        return unit in ("", "%") and -5 <= channel.values.median() <= 105
    if signal == "power":
        return channel.is_energy or not unit
    return not (channel.is_temperature or channel.is_amount or unit in ("%", "psi", "gpm"))


def grouped(points: Mapping[str, Point]) -> dict[str, dict[str, list[str]]]:
    """The channels in each role of each unit that has enough of them to be examined."""
    units: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, point in points.items():
        if point.role:
            units[point.equipment or AIR_HANDLER][point.role].append(name)
    names = sorted(units, key=natural_order)
    return {name: dict(units[name]) for name in names if _can_be_examined(set(units[name]))}


def _can_be_examined(roles: set[str]) -> bool:
    """A boiler's status is enough. Other equipment takes two points, one of them a control
    system's, and a supply temperature beside a building's loggers is not yet that."""
    of_controls = roles - _OF_A_METERED_BUILDING
    return "boiler_on" in roles or (len(roles) > 1 and bool(of_controls - {"supply_c"}))


def units_of(
    readings: Readings, points: Mapping[str, Point], outdoor: str = ""
) -> tuple[list[Unit], list[str]]:
    """The units, air handlers first, and the questions that must be answered to use the rest.
    `outdoor` is the building's own channel, for a unit without one."""
    groups = grouped(points)
    if not groups:
        return [], []
    roles = {name: point.role for name, point in points.items() if point.role}
    if outdoor in readings:
        roles = {readings[outdoor].name: "outdoor_c"} | roles
    channels, unclear = _with_units({name: readings[name] for name in roles}, roles)
    airs = [channels[name] for name in channels if roles[name] == "outdoor_c"]
    units = []
    for name, group in groups.items():
        own = {role: [channels[n] for n in names if n in channels] for role, names in group.items()}
        if own := {role: rivals for role, rivals in own.items() if rivals}:
            units.append(_unit(name, own, airs[:1], points))
    questions = [
        f"{unit.name} is logged less often than hourly, which is too seldom to examine."
        for unit in units
        if unit.step_s > HOUR
    ]
    if unclear:
        questions.append(
            f"Are {some_of([f'“{name}”' for name in unclear], 4)} in °C or °F? Choose the unit on "
            f'the Building tab, or give --unit "{unclear[0]}=F".'
        )
    units = sorted((u for u in units if u.step_s <= HOUR), key=lambda u: u.kind != "air handler")
    return units, questions


def scales_that_fit(channel: Channel, role: str) -> set[str]:
    low, high = _USUAL_C.get(role, _POSSIBLE_C["air"])
    middle = float(channel.values.median())
    as_read = {CELSIUS: middle, "°F": (middle - 32) / 1.8}
    return {scale for scale, celsius in as_read.items() if low <= celsius <= high}


def in_celsius(channel: Channel, scale: str) -> Channel:
    values = channel.values if scale == CELSIUS else (channel.values - 32) / 1.8
    return replace(channel, unit=CELSIUS, values=values)


def _with_units(
    channels: dict[str, Channel], roles: Mapping[str, str]
) -> tuple[dict[str, Channel], list[str]]:
    """A temperature without a unit takes the one scale that fits it, or that fits the other such
    temperatures of its file. Those that are still unclear are named and left out."""
    for name, channel in channels.items():
        named = (unit for end, unit in _NAMED_UNITS.items() if name.lower().endswith(end))
        if is_standard(name):
            channels[name] = replace(channel, unit=channel.unit or next(named, ""))
    fits = {
        name: scales_that_fit(channel, roles[name])
        for name, channel in channels.items()
        if not channel.unit and _is_temperature(roles[name])
    }
    told: dict[str, set[str]] = defaultdict(set)
    for name, scales in fits.items():
        if len(scales) == 1 and roles[name] in _USUAL_C:
            told[channels[name].source] |= scales
    unclear = []
    for name, scales in fits.items():
        its_file = told[channels[name].source]
        scales = its_file if len(its_file) == 1 else scales
        if len(scales) == 1:
            channels[name] = in_celsius(channels[name], *scales)
        else:
            unclear.append(channels.pop(name).name)
    return channels, unclear


def _unit(
    name: str,
    rivals: Mapping[str, Sequence[Channel]],
    outdoor: Sequence[Channel],
    points: Mapping[str, Point],
) -> Unit:
    best = {role: max(some, key=_usefulness) for role, some in rivals.items()}
    times, wall, step_s = _grid([c for r, c in best.items() if not _holds(r)] or [*best.values()])
    in_percent = any(
        c.values.max() > _LARGEST_SHARE for r, c in best.items() if ROLES[r].signal == "command"
    )
    unscaled = {role for role, channel in best.items() if _factor(channel, role) is None}
    for pair in ({"duct_pa", "duct_sp_pa"}, {"supply_flow_l_s", "supply_flow_sp_l_s"}):
        if pair & unscaled:  # a set point is in its sensor's unit
            unscaled |= pair

    def prepared(channel: Channel, role: str) -> Channel:
        values = np.asarray(channel.values, float)
        if ROLES[role].signal == "command":
            values = _as_share(values, in_percent and not is_standard(channel.name))
            values = 1 - values if points[channel.name].reversed else values
        elif ROLES[role].signal == "state":
            values = (values > 0).astype(float)
        elif role in unscaled or (factor := _factor(channel, role) or 1) == 1:
            return channel
        else:
            values = values * factor
        return replace(channel, values=pd.Series(values, channel.values.index))

    channels = {role: prepared(channel, role) for role, channel in best.items()}
    every = {"outdoor_c": outdoor[0]} | channels if outdoor else channels
    values = {role: _sampled(c, times, step_s, _holds(role)) for role, c in every.items()}
    for role in (role for role in rivals.keys() & _EITHER_WORKS if len(rivals[role]) > 1):
        each = (_sampled(prepared(c, role), times, step_s, _holds(role)) for c in rivals[role])
        values[role] = np.fmax.reduce(list(each))
    impossible = {role: _impossible(values[role], role) for role in values if _is_temperature(role)}
    unit = Unit(
        name,
        kind_of(name, set(channels)),
        times,
        wall,
        step_s,
        values | {role: np.where(bad, np.nan, values[role]) for role, bad in impossible.items()},
        channels,
        {role: bad for role, bad in impossible.items() if role in best and not is_set_point(role)},
        frozenset(unscaled),
        frozenset(role for role, channel in best.items() if points[channel.name].reversed),
    )
    valve = best.get(_VALVE)
    unsettled = valve and points[valve.name].reversed is None and not is_standard(valve.name)
    if unsettled and unit.kind == "air handler" and _is_per_cent_closed(unit):
        turned = {**unit.values, _VALVE: 1 - unit[_VALVE]}
        return replace(unit, values=turned, reversed=unit.reversed | {_VALVE})
    return unit


def _grid(channels: Sequence[Channel]) -> tuple[Ints, Ints, int]:
    """The times of its steps, those on the building's clock, and the step that most points have."""
    steps = sorted(int(channel.step.total_seconds()) for channel in channels)
    step_s = min(max(steps[(len(steps) - 1) // 2], STEP_S), DAY)
    start = min(int(channel.starts[0]) for channel in channels) // step_s * step_s
    end = max(int(channel.ends[-1]) for channel in channels)
    if end - start > MOST_DAYS * DAY:
        raise InputError(TOO_LONG)
    times, zone = np.arange(start, end, step_s), channels[0].times.tz
    return times, ticks(times_at(times, zone).tz_localize(None)) if zone else times, step_s


def _is_temperature(role: str) -> bool:
    return ROLES[role].signal in ("air", "water")


def _impossible(celsius: Floats, role: str) -> Flags:
    low, high = _POSSIBLE_C["indoors" if role in _INDOORS else ROLES[role].signal]
    wrong = np.asarray((celsius < low) | (celsius > high))
    if role == "outdoor_c":  # a control system may put a fixed value in its place
        change = np.abs(np.diff(celsius, prepend=celsius[0], append=celsius[-1]))
        edges = np.union1d(np.flatnonzero(change > 0), [0, len(celsius)])
        leaps = change[edges] > _LEAP_K
        wrong |= np.repeat(leaps[:-1] & leaps[1:], np.diff(edges))
    return wrong


def _usefulness(channel: Channel) -> tuple[bool, int]:
    """Of two points in one role, the one that moves, and then the one logged more."""
    return bool(np.ptp(channel.values.to_numpy()) > 0), len(channel.values)


def _factor(channel: Channel, role: str) -> float | None:
    """To SI. None if its unit is not known."""
    signal = ROLES[role].signal
    if signal == "power":
        return HOUR / channel.step.total_seconds() if channel.is_energy else None
    return _TO_SI[signal].get(channel.unit) if signal in _TO_SI else 1.0


def _as_share(values: Floats, others_in_percent: bool) -> Floats:
    """From 0-100, or from 0-1. One that barely opens is in per cent if its unit's others are."""
    top = np.nanmax(values)
    if top > _LARGEST_SHARE or (others_in_percent and top != 1):
        values = values / 100
    return np.where(np.abs(values - 0.5) <= 0.5 + OPEN, np.clip(values, 0, 1), np.nan)


def _sampled(channel: Channel, times: Ints, step_s: int, holds: bool) -> Floats:
    """The mean of each step's readings, or else the last reading while it can be trusted."""
    values, starts = np.asarray(channel.values, float), channel.starts
    if len(starts) == len(times) and np.array_equal(starts, times):
        return values
    last = np.searchsorted(starts, times + step_s) - 1
    stands = (last >= 0) & (holds | (times < channel.ends[last] + SETTLING_S))
    sampled = np.where(stands, values[last], np.nan)
    place = (starts - times[0]) // step_s
    inside = (place >= 0) & (place < len(times)) & np.isfinite(values)
    counts = np.bincount(place[inside], minlength=len(times))
    sums = np.bincount(place[inside], values[inside], len(times))
    return np.asarray(np.where(counts > 1, sums / np.maximum(counts, 1), sampled))


def _is_per_cent_closed(unit: Unit) -> bool:
    """A normally open heating valve is often trended by its signal, of which 100 % is shut.

    Shut is the end at which it rests while no heat is wanted or given. Failing that, the air warms
    as it opens. Failing that too, it is shut while the fan is stopped.
    """
    signal, running = unit["heat_valve_cmd"], unit.running
    rise = unit.first("heat_coil_c", "supply_c") - unit["mixed_c"]
    warm_enough = unit["supply_c"] > unit.first("supply_heat_sp_c", "supply_sp_c") - 1
    cooling = unit["cool_valve_cmd"]
    idle = running & (rise < 2.5) & (warm_enough | ((cooling > OPEN) & (cooling < FULL)))
    at_top, at_bottom = (idle & (signal > 1 - OPEN)).sum(), (idle & (signal < OPEN)).sum()
    if max(at_top, at_bottom) * unit.step_s >= HOUR:
        return bool(at_top > at_bottom)
    both = running & np.isfinite(signal + rise)
    varies = both.sum() > 5 and signal[both].std() > OPEN and rise[both].std() > 0
    if varies and abs(correlation := np.corrcoef(signal[both], rise[both])[0, 1]) > 0.5:
        return bool(correlation < 0)
    if unit.hours_by_day(running & (signal > 1 - OPEN) & (rise > 5)).sum() >= 1:
        return False
    stopped = signal[~unit.fan_called & np.isfinite(signal)]
    return bool(len(stopped) and np.median(stopped) > 1 - OPEN)
