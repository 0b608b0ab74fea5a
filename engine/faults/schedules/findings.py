"""Schedule checks against the healthy period: from the measures to findings."""

import math
from dataclasses import dataclass

import numpy as np

from engine.faults import excess
from engine.faults.channels import FAN, LABELS, LIGHTS, TOTAL
from engine.faults.checks import BASE_LOAD, EARLY, LATE, NIGHT, SCHEDULES, WEEKEND
from engine.faults.finding import STATUSES, Finding, Status
from engine.faults.healthy.reference import Reference
from engine.faults.schedules.measures import Measure, measures
from engine.faults.schedules.shapes import WINDOW_HOURS
from engine.inputs.frames import Flags, Floats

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
_LIFT, _FALL = 0.3, 0.85  # the least size, as shares of the busy hours' rise and of a fall
_AN_HOUR_AND_MORE = 1.35 / WINDOW_HOURS  # up to an hour is a sensor's delay or a clock change
_CLEAR = {
    LATE: "The load falls when it did.",
    EARLY: "The load rises when it did.",
    NIGHT: "The load still falls at night.",
    WEEKEND: "The load still stays down on closed days.",
    BASE_LOAD: "The night's load has not risen beyond its scatter.",
}


@dataclass(frozen=True, eq=False)
class _Reading:
    measure: Measure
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
        edge = self.measure.edge
        small = self.size < _AN_HOUR_AND_MORE
        return bool(edge and small and edge.moved.over(self.days) > 0.4 * self.size)

    @property
    def rank(self) -> tuple[int, bool, float]:
        """A sub-meter's evidence is the sharper, but only the main meter can clear a check."""
        main, found = self.measure.channel == TOTAL, self.status in ("likely", "possible")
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
        for m in measures(reference, c, departures[c])
    ]
    readings = [reading for measure in every if (reading := _read(reference, measure))]
    findings = {check: _finding(reference, check, every, readings) for check in SCHEDULES}
    explained = np.zeros((len(SCHEDULES), len(reference.healthy)))
    for reading in (one for one in readings if one.size >= _POSSIBLE * one.needed):
        row = explained[SCHEDULES.index(reading.measure.check)]
        np.maximum(row, reading.measure.kwh.amount * reading.days, out=row)
    if (night := findings[NIGHT]).status == "likely" and night.span:
        for check in (LATE, EARLY, BASE_LOAD):
            first, end = findings[check].span or night.span
            if first < night.span[1] and end > night.span[0]:
                findings[check] = Finding(check, "not_checked", "The load runs all night.")
    return list(findings.values()), explained.sum(axis=0)


def _finding(
    reference: Reference, check: str, every: list[Measure], read: list[_Reading]
) -> Finding:
    own = [measure for measure in every if measure.check == check]
    readings = [reading for reading in read if reading.measure.check == check]
    if not readings:
        return Finding(check, "not_checked", _why_not(reference, check, own))
    best = min(readings, key=lambda reading: reading.rank)
    if best.status == "clear":
        return Finding(check, "clear", _CLEAR[check])
    if best.status == "not_checked":
        return Finding(check, "not_checked", "The healthy days are too few or too uneven.")
    measure, days = best.measure, best.days
    kwh = excess.excess_of(measure.kwh, reference.healthy, days, 0.1 * measure.kwh.over(days))
    shown = measure.size.counts(days)
    typical_day, daily = excess.meter_traces(reference, measure.channel, shown)
    return Finding(
        check,
        best.status,
        f"{LABELS[measure.channel]}: {_seen(best)}",
        excess.graded(kwh, reference.days, days),
        span=excess.span_of(reference.days, shown),
        excess=None if best.only_moved else kwh,
        typical_day=typical_day,
        daily=daily,
    )


def _why_not(reference: Reference, check: str, own: list[Measure]) -> str:
    if not own:
        lacks = "closed day" if check == WEEKEND else "clear opening and closing"
        return f"The healthy period has no {lacks} to compare."
    if any(m.size.counts(reference.checked & ~reference.comparable).any() for m in own):
        return "The weather is unlike the healthy period's."
    return "There are too few days of this kind."


def _read(reference: Reference, measure: Measure) -> _Reading | None:
    """Medians, so that one late event in either period decides nothing."""
    size, check, checked = measure.size, measure.check, reference.checked
    if measure.channel != LIGHTS and check != LATE:
        checked = checked & reference.comparable
    healthy, count = size.counts(reference.healthy), int(size.counts(checked).sum())
    if not count or healthy.sum() < 3:
        return None
    daily = size.amount / np.maximum(size.weight, 1e-9)
    usual = np.median(daily[healthy])
    scatter = 1.48 * float(np.median(np.abs(daily[healthy] - usual)))
    least, times = LIMITS[check]
    steady = measure.channel != TOTAL and daily[healthy].std() < 0.06
    shortest = 1 if steady else min(count // 2 + 1, 6 if check == WEEKEND else 25)
    days = size.shifted(float(usual)).stretch(healthy, checked, 1, shortest)
    few = 1 + 2 / size.counts(days).sum() + 2 / healthy.sum()
    profile = measure.shape.profile
    floor = math.hypot(0.14 * np.ptp(profile), 0.007 * profile.mean()) / measure.shape.swing
    if check == BASE_LOAD:
        weather = size.weight[healthy].std() / size.weight[healthy].mean()  # faults scale with it
        floor = math.hypot(
            size.scatter(healthy), weather, 3 * excess.weather_error(reference, days)
        )
    if measure.channel != TOTAL:
        least = max(least, _AN_HOUR_AND_MORE / (1 if steady else _POSSIBLE))
    if edge := measure.edge:
        fall = np.median(edge.falls[size.counts(days)], axis=0).max() / measure.shape.swing
        least = max(least, 0.1 + _LIFT * edge.lifted.over(days), _FALL * fall)
    needed = max(least, times * float(np.hypot(few * scatter, floor)))
    rise = float(np.median(daily[size.counts(days)]) - usual)
    costs_nothing = edge and measure.kwh.over(days) <= 0
    return _Reading(measure, days, 0.0 if costs_nothing else rise, needed)


def _seen(reading: _Reading) -> str:
    measure, percent = reading.measure, 100 * reading.size
    if measure.check == BASE_LOAD:
        return f"the load at night is {percent:.0f} % higher, and it stays up by day."
    if measure.check in (NIGHT, WEEKEND):
        when = "at night" if measure.check == NIGHT else "on closed days"
        return f"{min(percent, 100):.0f} % of the load that used to be off {when} is now on."
    late = measure.check == LATE
    if reading.only_moved:
        return f"the whole day has moved {'later' if late else 'earlier'}. Check the time zone."
    if not (measure.edge and measure.edge.closed):
        return f"the load has risen in the {'evening' if late else 'early morning'} alone."
    hours = max(measure.kwh.over(reading.days), WINDOW_HOURS * reading.size)
    when = "after closing" if late else "before opening"
    return f"the extra load {when} equals about {hours:.1f} busy hours a day."
