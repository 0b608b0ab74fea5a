"""Changes of schedule against the healthy period."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.faults import excess
from engine.faults.channels import COOLING, FAN, HEATING, LABELS, LIGHTS, TOTAL
from engine.faults.checks import BASE_LOAD, EARLY, LATE, NIGHT, SCHEDULES, WEEKEND
from engine.faults.finding import STATUSES, Excess, Finding, Status
from engine.faults.healthy.reference import CLOSED_DAY_RISE, DayTypes, Reference, on_share
from engine.faults.signals import Signal
from engine.inputs.frames import Flags, Floats, Ints

# The parts of a healthy working day: the busy hours, the night, and the hours between them.

WINDOW_HOURS = 4
_LEAST_SWING = 0.15
_FEWEST_BUSY_HOURS, _FEWEST_QUIET_HOURS = 4, 5
_USUAL_BUSY, _USUAL_NIGHT = np.arange(8, 18), np.arange(2, 5)


@dataclass(frozen=True, eq=False)
class Shape:
    working: Flags
    """By day; the other days are closed ones."""
    profile: Floats
    """Of a working day."""
    busy: Ints
    """Hours, from opening to closing. They may run through midnight, as may the night's."""
    night: Ints
    distinct: bool
    """Whether the meter shows the hours. If not, those of an office are assumed."""
    in_spells: bool
    """Short spells of use, such as prayers, move with the season."""

    @property
    def on(self) -> Floats:
        return on_share(self.profile)

    @property
    def swing(self) -> float:
        return float(max(np.ptp(self.profile), _LEAST_SWING * self.profile.mean()))

    def windows(self, step: int) -> Ints:
        """The first hour of each window into which the day could stretch.

        They lie at the building's own edge and at an office's, since a flat or night-time load
        hides its closing. `step` is 1 for the evening and -1 for the morning.
        """
        edges = [busy[::step][-1] for busy in (self.busy, _USUAL_BUSY)]
        nearest = np.add.outer(edges, step * np.arange(WINDOW_HOURS))
        return np.unique((nearest - (step < 0) * (WINDOW_HOURS - 1)) % 24)


def shape_of(values: Floats, types: DayTypes, healthy: Flags) -> Shape | None:
    """None for a meter that reads nothing."""
    profiles = types.profiles(values, healthy)
    if profiles.max() <= 0:
        return None
    rise = np.sort(profiles, axis=1)[:, -7:-1].mean(axis=1) - profiles.min()
    closed = (rise < CLOSED_DAY_RISE * rise.max()) & (rise.max() > _LEAST_SWING * profiles.mean())
    working = ~closed[types.of_day]
    profile = values[working & healthy & np.isfinite(values[:, 0])].mean(axis=0)
    ordered = np.sort(profile)
    low, high = ordered[1:5].mean(), ordered[-6:-1].mean()
    raised = profile >= (low + high) / 2
    quiet = _longest_run(~raised)
    busy = (quiet[-1] + 1 + np.arange(24 - len(quiet))) % 24 if len(quiet) else quiet
    swings = bool(high - low > _LEAST_SWING * profile.mean())
    spells = swings and len(busy) > 0 and raised[busy].mean() < 0.7 and low < 0.4 * high
    if not swings or len(busy) < _FEWEST_BUSY_HOURS or len(quiet) < _FEWEST_QUIET_HOURS:
        return Shape(working, profile, _USUAL_BUSY, _USUAL_NIGHT, False, bool(spells))
    middle = round(0.54 * len(quiet)) - 1
    night = quiet[middle : middle + 2 + (len(quiet) > 12)]
    return Shape(working, profile, busy, night, True, bool(spells))


def _longest_run(hours: Flags) -> Ints:
    """The longest unbroken stretch of these hours, through midnight if need be."""
    firsts = np.flatnonzero(hours & ~np.roll(hours, 1))
    runs = ((first + np.arange(np.argmin(np.roll(hours, -first)))) % 24 for first in firsts)
    return max(runs, key=len, default=firsts)


# Where in the day a meter has risen above its healthy pattern.
#
# A part of the day is set against the rest of it, so that weather and drift, which lift whole
# days, do not look like longer hours.

# How a day strays in ways that the healthy weeks did not show, as shares of the rise from night to
# day: in level, in the size of that rise, and hour by hour.
_LEVEL, _RISE, _HOURLY = 10.0, 0.5, 0.33
_WINDOWS = (np.arange(24) - np.arange(24)[:, None]) % 24 < WINDOW_HOURS  # by first hour and hour
_STEADY_FAN = 0.15


@dataclass(frozen=True, eq=False)
class Edge:
    """What else could make an evening or an early morning stand out."""

    moved: Signal
    """What the other end of the day lost, if the whole day has only moved."""
    lifted: Signal
    """The rise of the busy hours. A cooling fault lifts them, and the evening unevenly."""
    falls: Floats
    """In kW, by day and window. Beside a window that fell, the others seem to have risen."""
    closed: bool
    """Whether the meter shows that the building used to be closed in this window."""


@dataclass(frozen=True, eq=False)
class Indicator:
    """What one check watches on one meter, day by day."""

    check: str
    channel: str
    shape: Shape
    size: Signal
    """As a share of the rise from night to day; for the base load, of the night's load."""
    kwh: Signal
    hours: Ints
    """Those of the day in which the extra load lies."""
    edge: Edge | None = None


def indicators(reference: Reference, channel: str, departure: Floats) -> Iterator[Indicator]:
    shape = shape_of(reference.days[channel], reference.types, reference.healthy)
    if shape is None or (channel == FAN and _follows_weather(reference)):
        return
    night, day = (departure[:, hours].mean(axis=1) for hours in (shape.night, shape.busy))
    if channel == TOTAL:
        base = reference.expected[channel][:, shape.night].mean(axis=1)
        rise = night - np.maximum(np.abs(day - night) - 0.4 * np.abs(night), 0)  # as much by day
        size, kwh = Signal.of(rise, base), Signal.of(24 * rise, 24 * base)
        yield Indicator(BASE_LOAD, channel, shape, size, kwh, np.arange(24))
    if shape.in_spells or not (shape.distinct or channel == TOTAL):
        return
    weekdays = shape.working & (reference.days.weekdays < 5)  # weekends often keep their own hours
    enough = min((weekdays & days).sum() for days in (reference.healthy, reference.checked)) >= 10
    regular = replace(shape, working=weekdays) if enough and channel == TOTAL else shape
    yield from _edges(channel, regular, departure, reference.healthy, LATE, 1)
    yield from _edges(channel, regular, departure, reference.healthy, EARLY, -1)
    if shape.distinct:
        lift, off = np.maximum(day, 0), shape.working[:, None] * (1 - shape.on)
        size = _on_working_days(shape, night - lift)
        kwh = Signal.of((departure - lift[:, None]) * (off > 0.3), off * shape.swing)
        yield Indicator(NIGHT, channel, shape, size, kwh, np.flatnonzero(shape.on < 0.7))
    if not shape.working.all():
        yield _closed_days(reference, channel, shape, departure - night[:, None])


def _follows_weather(reference: Reference) -> bool:
    """A fan that cycles with the load says nothing of its time clock."""
    at_full = reference.expected[FAN][reference.at_full(FAN) & reference.healthy[:, None]]
    return bool(at_full.std() > _STEADY_FAN * at_full.mean())


def _on_working_days(shape: Shape, kw: Floats) -> Signal:
    return Signal.of(kw * shape.working, np.where(shape.working, shape.swing, 0.0))


def _edges(
    channel: str, shape: Shape, departure: Floats, healthy: Flags, check: str, step: int
) -> Iterator[Indicator]:
    """Each window's rise over what the rest of its day foretells: generalised least squares."""
    night = departure[:, shape.night].mean(axis=1)
    other_end = shape.busy[::step][0]
    far_edge = (other_end + step * np.arange(-1, 2)) % 24
    lowest = np.minimum(night, departure[:, shape.busy].mean(axis=1))
    moved = _on_working_days(shape, lowest - departure[:, far_edge].mean(axis=1))
    lifted = _on_working_days(
        shape, departure[:, shape.busy[: len(shape.busy) // 2 + 1]].mean(axis=1)
    )
    precision = _precision(shape, departure[healthy & shape.working & np.isfinite(night)])
    weights = _WINDOWS @ precision
    rises = departure @ weights.T / (weights * _WINDOWS).sum(axis=1)
    falls = np.minimum(-rises, night[:, None] - departure @ _WINDOWS.T / WINDOW_HOURS)
    for first in shape.windows(step):
        around = (first + np.arange(-2, WINDOW_HOURS + 2)) % 24
        # The day may have stretched or shrunk at its other end too.
        unknown = np.union1d(around, (other_end + step * np.arange(-4, 2)) % 24)
        by_hour = np.linalg.solve(precision[np.ix_(unknown, unknown)], precision[unknown])
        size = _on_working_days(shape, rises[:, first])
        kwh = _on_working_days(shape, departure @ by_hour[np.isin(unknown, around)].sum(axis=0))
        closed = shape.distinct and _WINDOWS[first, shape.busy].sum() <= WINDOW_HOURS / 2
        edge, hours = Edge(moved, lifted, falls, bool(closed)), np.setdiff1d(around, shape.busy)
        yield Indicator(check, channel, shape, size, kwh, hours, edge)


def _precision(shape: Shape, healthy: Floats) -> Floats:
    """The inverse covariance of a day's 24 departures, from those of the healthy days."""
    seen = healthy.T @ healthy / (max(len(healthy), 1) * shape.swing**2)
    unseen = _LEVEL**2 + _RISE**2 * np.outer(shape.on, shape.on) + _HOURLY**2 * np.eye(24)
    return np.asarray(np.linalg.inv(seen + unseen))


def _closed_days(reference: Reference, channel: str, shape: Shape, extra: Floats) -> Indicator:
    """Against what a working day would add, less what the week's working days gained anyway."""
    closed = ~shape.working
    gap = np.maximum(shape.profile - reference.profiles(channel)[reference.types.of_day], 0)
    weeks = (reference.days.numbers - reference.days.numbers[0]) // 7
    by_day = extra[:, shape.busy].mean(axis=1)
    known = shape.working & np.isfinite(by_day)
    gained = np.bincount(weeks, np.where(known, by_day, 0)) / np.maximum(
        np.bincount(weeks, known), 1
    )
    rise = by_day - np.maximum(gained[weeks], 0)
    full = gap[:, shape.busy].mean(axis=1) * closed
    hours = len(shape.busy)
    size, kwh = Signal.of(rise * closed, full), Signal.of(hours * rise * closed, hours * full)
    return Indicator(WEEKEND, channel, shape, size, kwh, shape.busy)


# Schedule checks against the healthy period: from the indicators to findings.

# The least size that is likely, and the least it must be in the healthy days' scatter. Set on the
# training buildings and the real meters of the tuning sites. Three quarters is possible.
LIMITS = {
    LATE: (0.15, 1.25),
    EARLY: (0.3, 2.05),
    NIGHT: (0.55, 2.0),
    WEEKEND: (0.55, 2.0),
    BASE_LOAD: (0.2, 2.0),
}
_POSSIBLE = 0.75
_MODEL_ERROR = 0.1  # of the energy: the edges of the hours that it lies in are not sharp
_MAD_TO_SIGMA = 1.48
_STEADY_SUB_METER = 0.06  # with less scatter it is on a time clock, and one day can show a change
_DRIFT_OF_SWING, _DRIFT_OF_MEAN = 0.14, 0.007  # the least that any meter's pattern strays
_LIFT, _FALL = 0.3, 0.85  # the least size, as shares of the busy hours' rise and of a fall
_AN_HOUR_AND_MORE = 1.35 / WINDOW_HOURS  # up to an hour is a sensor's delay or a clock change
_CLEAR = {
    LATE: "The load falls at the same time of day as before.",
    EARLY: "The load rises at the same time of day as before.",
    NIGHT: "The load still falls at night.",
    WEEKEND: "The load still stays down on closed days.",
    BASE_LOAD: "The load at night has not clearly risen.",
}


@dataclass(frozen=True, eq=False)
class _Reading:
    """An indicator over the days on which it stands out."""

    indicator: Indicator
    days: Flags
    size: float
    needed: float
    """The size from which it is likely, for this building and these days."""

    @property
    def status(self) -> Status:
        if self.size >= _POSSIBLE * self.needed:
            return "likely" if self.size >= self.needed and not self.only_moved else "possible"
        return "clear" if self.needed < 1 else "not_checked"

    @property
    def only_moved(self) -> bool:
        edge = self.indicator.edge
        small = self.size < _AN_HOUR_AND_MORE
        return bool(edge and small and edge.moved.over(self.days) > 0.4 * self.size)

    @property
    def rank(self) -> tuple[int, bool, float]:
        """A sub-meter's evidence is the sharper, but only the main meter can clear a check."""
        main, found = self.indicator.channel == TOTAL, self.status in ("likely", "possible")
        return STATUSES.index(self.status) if found else 2, main == found, -self.size / self.needed


def schedule_findings(
    reference: Reference, departures: dict[str, Floats]
) -> tuple[list[Finding], Floats]:
    """With the kWh of each day that they account for.

    `departures` are those of the main meter, the lights and the fan, less the named faults.
    """
    every = [
        m
        for c in (LIGHTS, FAN, TOTAL)
        if c in departures
        for m in indicators(reference, c, departures[c])
    ]
    readings = [reading for indicator in every if (reading := _read(reference, indicator))]
    findings = {
        check: _finding(reference, departures, check, every, readings) for check in SCHEDULES
    }
    explained = np.zeros((len(SCHEDULES), len(reference.healthy)))
    for reading in (one for one in readings if one.size >= _POSSIBLE * one.needed):
        row = explained[SCHEDULES.index(reading.indicator.check)]
        np.maximum(row, reading.indicator.kwh.amount * reading.days, out=row)
    for finding, row in zip(findings.values(), explained, strict=True):
        if finding.excess and 0 < row.sum() < finding.excess.kwh:  # more ran than a sub-meter shows
            row *= finding.excess.kwh / row.sum()
    if (night := findings[NIGHT]).status == "likely" and night.span:
        for check in (LATE, EARLY, BASE_LOAD):
            first, end = findings[check].span or night.span
            if first < night.span[1] and end > night.span[0]:
                findings[check] = Finding(check, "not_checked", "The load runs all night.")
    return list(findings.values()), explained.sum(axis=0)


def _finding(
    reference: Reference,
    departures: dict[str, Floats],
    check: str,
    every: list[Indicator],
    read: list[_Reading],
) -> Finding:
    of_check = [indicator for indicator in every if indicator.check == check]
    readings = [reading for reading in read if reading.indicator.check == check]
    if not readings:
        return Finding(check, "not_checked", _why_not(reference, check, of_check))
    best = min(readings, key=lambda reading: reading.rank)
    if best.status == "clear":
        return Finding(check, "clear", _CLEAR[check])
    if best.status == "not_checked":
        return Finding(check, "not_checked", "The healthy days are too few or too uneven.")
    indicator, days = best.indicator, best.days
    kwh = _caused(reference, departures, best)
    shown = indicator.size.counts(days)
    typical_day, daily = excess.meter_traces(reference, indicator.channel, shown)
    return Finding(
        check,
        best.status,
        f"{LABELS[indicator.channel]}: {_seen(best)}",
        excess.graded(kwh, reference.days, days),
        span=excess.span_of(reference.days, shown),
        excess=None if best.only_moved else kwh,
        typical_day=typical_day,
        daily=daily,
        ended=excess.has_ended(days, indicator.size.counts(_judged(reference, indicator))),
    )


def _caused(reference: Reference, departures: dict[str, Floats], reading: _Reading) -> Excess:
    """A sub-meter shows when the hours changed, but not all that ran in them. A fan brings its
    unit's heating and cooling, and the main meter counts wherever it clearly rose by more."""
    indicator, days, healthy = reading.indicator, reading.days, reference.healthy
    own = excess.excess_of(indicator.kwh, healthy, days, _MODEL_ERROR * indicator.kwh.over(days))
    if indicator.channel == TOTAL:
        return own
    counted = indicator.size.counts(days | healthy)

    def in_those_hours(departure: Floats) -> Excess:
        kwh = Signal.of(departure[:, indicator.hours].sum(axis=1) * counted, counted.astype(float))
        kwh = kwh.shifted(kwh.over(healthy))
        return excess.excess_of(kwh, healthy, days, _MODEL_ERROR * kwh.over(days))

    coils = [
        one for one in (COOLING, HEATING) if indicator.channel == FAN and one in reference.days
    ]
    if coils:
        unit = in_those_hours(departures[FAN] + np.sum([*map(reference.departure, coils)], axis=0))
        own = max(own, unit, key=lambda one: one.kwh)
    whole = in_those_hours(departures[TOTAL])
    coils_unmetered = indicator.channel == FAN and not coils
    return whole if (whole.kwh if coils_unmetered else whole.low) > own.kwh else own


def _why_not(reference: Reference, check: str, of_check: list[Indicator]) -> str:
    if not of_check and check == WEEKEND:
        return "In the healthy period, no day of the week uses much less than the others."
    if not of_check:
        return "The healthy period has no clear opening and closing to compare."
    if any(m.size.counts(reference.checked & ~reference.comparable).any() for m in of_check):
        return "The weather is unlike the healthy period's."
    return "There are too few days of this kind."


def _judged(reference: Reference, indicator: Indicator) -> Flags:
    """Lights and late evenings can be judged in any weather."""
    if indicator.channel == LIGHTS or indicator.check == LATE:
        return reference.checked
    return reference.checked & reference.comparable


def _read(reference: Reference, indicator: Indicator) -> _Reading | None:
    """Medians, so that one late event in either period decides nothing."""
    size, check, checked = indicator.size, indicator.check, _judged(reference, indicator)
    healthy, count = size.counts(reference.healthy), int(size.counts(checked).sum())
    if not count or healthy.sum() < 3:
        return None
    daily = size.amount / np.maximum(size.weight, 1e-9)
    usual = np.median(daily[healthy])
    scatter = _MAD_TO_SIGMA * float(np.median(np.abs(daily[healthy] - usual)))
    least, times = LIMITS[check]
    steady = indicator.channel != TOTAL and daily[healthy].std() < _STEADY_SUB_METER
    shortest = 1 if steady else min(count // 2 + 1, 6 if check == WEEKEND else 25)
    days = size.shifted(float(usual)).fault_window(healthy, checked, 1, shortest)
    small_sample = 1 + 2 / size.counts(days).sum() + 2 / healthy.sum()
    profile = indicator.shape.profile
    floor = math.hypot(_DRIFT_OF_SWING * np.ptp(profile), _DRIFT_OF_MEAN * profile.mean())
    floor /= indicator.shape.swing
    if check == BASE_LOAD:
        weather = size.weight[healthy].std() / size.weight[healthy].mean()  # faults scale with it
        floor = math.hypot(
            size.scatter(healthy), weather, 3 * excess.weather_error(reference, days)
        )
    if indicator.channel != TOTAL:
        least = max(least, _AN_HOUR_AND_MORE / (1 if steady else _POSSIBLE))
    if edge := indicator.edge:
        fall = np.median(edge.falls[size.counts(days)], axis=0).max() / indicator.shape.swing
        least = max(least, 0.1 + _LIFT * edge.lifted.over(days), _FALL * fall)
    needed = max(least, times * float(np.hypot(small_sample * scatter, floor)))
    rise = float(np.median(daily[size.counts(days)]) - usual)
    costs_nothing = edge and indicator.kwh.over(days) <= 0
    return _Reading(indicator, days, 0.0 if costs_nothing else rise, needed)


def _seen(reading: _Reading) -> str:
    indicator, percent = reading.indicator, 100 * reading.size
    if indicator.check == BASE_LOAD:
        return f"the load at night is {percent:.0f} % higher, and it stays up by day."
    if indicator.check in (NIGHT, WEEKEND):
        when = "at night" if indicator.check == NIGHT else "on closed days"
        return f"{min(percent, 100):.0f} % of the load that used to be off {when} is now on."
    late = indicator.check == LATE
    if reading.only_moved:
        return f"the whole day has moved {'later' if late else 'earlier'}. Check the time zone."
    if not (indicator.edge and indicator.edge.closed):
        return f"the load has risen in the {'evening' if late else 'early morning'} alone."
    hours = max(indicator.kwh.over(reading.days), WINDOW_HOURS * reading.size)
    when = "after closing" if late else "before opening"
    return f"the extra use {when} is like staying open about {hours:.1f} hours longer each day."
