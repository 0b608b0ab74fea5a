"""Schedule checks: where in the day the load has risen above the healthy pattern.

Each day's rise by night and by day is taken out first, so that weather and drift, which lift
whole days, do not look like longer hours.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.faults import excess
from engine.faults.channels import FAN, LABELS, LIGHTS, TOTAL
from engine.faults.checks import BASE_LOAD, EARLY, LATE, NIGHT, SCHEDULES, WEEKEND
from engine.faults.days import Mask
from engine.faults.finding import STATUSES, Finding, Status
from engine.faults.reference import Reference
from engine.faults.shapes import SHIFT_HOURS, Shape, shape_of
from engine.faults.signals import Signal
from engine.inputs.frames import Floats


@dataclass(frozen=True)
class Limits:
    """The size from which a change is possible and likely, and how many times its scatter."""

    possible: float
    likely: float
    times: float = 3.0


LIMITS = {  # set on the training buildings and the real meters of the tuning sites
    LATE: Limits(0.34, 0.45),  # 1 is three hours at the day's level
    EARLY: Limits(0.4, 0.55),
    NIGHT: Limits(0.4, 0.6),  # 1 is the day's level
    WEEKEND: Limits(0.4, 0.6),
    BASE_LOAD: Limits(0.12, 0.2, 3.5),  # a share of the night's load
}
_CLEAR = {
    LATE: "The load falls when it did.",
    EARLY: "The load rises when it did.",
    NIGHT: "The load still falls at night.",
    WEEKEND: "The load still stays down on closed days.",
    BASE_LOAD: "The night's load has not risen beyond its scatter.",
}
_NO_PATTERN = {
    WEEKEND: "The healthy period has no closed day to compare.",
    BASE_LOAD: "The healthy period has no quiet hours to compare.",
}


@dataclass(frozen=True, eq=False)
class Measure:
    check: str
    channel: str
    size: Signal
    """In the unit of the check's limits."""
    kwh: Signal
    hours: Signal | None = None
    """How long the load stayed at the day's level."""


def measures(reference: Reference, channel: str, departure: Floats) -> Iterator[Measure]:
    shape = shape_of(reference.profiles(channel), reference.types)
    if shape is None:
        return
    of_day, expected = reference.types.of_day, reference.expected[channel]
    night, day = (_mean(departure, hours[of_day]) for hours in (shape.night, shape.core))
    if channel == TOTAL:
        base = _mean(expected, shape.night[of_day])
        rise = np.minimum(night, np.where(np.isnan(day), night, day + 0.25 * night))
        yield Measure(BASE_LOAD, channel, Signal.of(rise, base), Signal.of(24 * rise, 24 * base))
    if not shape.open.any():
        return
    swing = _mean(expected, shape.core[of_day]) - _mean(expected, shape.night[of_day])
    swing = np.maximum(swing, 0.6 * shape.swing[of_day])
    lift = night[:, None] + (day - night)[:, None] * shape.on[of_day]
    gain = np.clip(1 + (day - night) / swing, 1, 3)
    for check, would_add in ((LATE, shape.if_late), (EARLY, shape.if_early)):
        weights, extra = would_add[of_day], departure - lift
        full = (swing * gain)[:, None] * weights
        kwh = np.where(weights > 0, extra, 0)
        yield Measure(
            check,
            channel,
            Signal.of(extra * weights, full * weights),
            Signal.of(kwh, full),
            Signal.of(kwh, np.where(weights.any(axis=1), swing * gain, 0)),
        )
    off = 1 - shape.on[of_day]
    closing = night - np.maximum(day, 0)
    yield Measure(
        NIGHT,
        channel,
        Signal.of(closing, swing),
        Signal.of((departure - np.maximum(day, 0)[:, None]) * off, swing[:, None] * off),
    )
    if shape.closed.any():
        yield _closed_days(reference, shape, channel, departure - night[:, None])


def _closed_days(reference: Reference, shape: Shape, channel: str, extra: Floats) -> Measure:
    working = int(shape.swing.argmax())
    hours = shape.closed[reference.types.of_day][:, None] * shape.on[working]
    full = hours * shape.swing[working]
    size = Signal.of(extra * hours, full * hours)
    return Measure(WEEKEND, channel, size, Signal.of(extra * (hours > 0.2), full))


def _mean(values: Floats, hours: Mask) -> Floats:
    counts = hours.sum(axis=1)
    return np.asarray((values * hours).sum(axis=1) / np.where(counts, counts, np.nan))


def schedule_findings(reference: Reference, departures: dict[str, Floats]) -> list[Finding]:
    """`departures` are those of the main meter, the lights and the fan, less the named faults."""
    best: dict[str, Finding] = {}
    for channel in (c for c in (LIGHTS, FAN, TOTAL) if c in departures):
        for measure in measures(reference, channel, departures[channel]):
            finding = _judge(reference, measure)
            if _rank(finding, channel) < _rank(best.get(finding.check), ""):
                best[finding.check] = finding
    flat = "The healthy days have no clear opening and closing to compare."
    findings = {
        c: best.get(c) or Finding(c, "not_checked", _NO_PATTERN.get(c, flat)) for c in SCHEDULES
    }
    if (night := findings[NIGHT]).status == "likely":
        for check in (LATE, EARLY, BASE_LOAD):
            if not findings[check].found or _overlap(findings[check], night):
                findings[check] = Finding(check, "not_checked", "The load runs all night.")
    return list(findings.values())


def _overlap(one: Finding, other: Finding) -> bool:
    return bool(
        one.span and other.span and one.span[0] < other.span[1] > other.span[0] < one.span[1]
    )


def _rank(finding: Finding | None, channel: str) -> float:
    """Of two that agree, a sub-meter's evidence is kept. Only the main meter can clear them all."""
    if finding is None:
        return np.inf
    if not finding.found and channel == TOTAL:
        return 1.5
    return STATUSES.index(finding.status)


def _judge(reference: Reference, measure: Measure) -> Finding:
    check, size, limits = measure.check, measure.size, LIMITS[measure.check]
    checked = reference.checked & (True if measure.channel == LIGHTS else reference.comparable)
    count = int(size.counts(checked).sum())
    if not count:
        unlike = size.counts(reference.checked).any()
        why = "The weather is unlike the healthy period's." if unlike else "No such day follows."
        return Finding(check, "not_checked", why)
    healthy = reference.healthy
    steady = size.scatter(healthy, 1) < limits.likely / 10
    shortest = 1 if steady else min(count // 3 + 1, 4 if check == WEEKEND else 14)
    days = size.stretch(healthy, checked, 1, shortest)
    value, stray = size.over(days), excess.uncertainty(size, healthy, days)
    if check == BASE_LOAD:
        stray = float(np.hypot(stray, 2 * excess.weather_error(reference, days)))
    status: Status | None = None
    if value >= max(limits.likely, limits.times * stray):
        status = "likely"
    elif value >= max(limits.possible, 0.7 * limits.times * stray):
        status = "possible"
    if status is None:
        if 0.7 * limits.times * stray > 1 or np.isnan(size.scatter(healthy)):
            return Finding(check, "not_checked", "The healthy days are too few or too uneven.")
        return Finding(check, "clear", _CLEAR[check])
    amount = excess.excess_of(measure.kwh, healthy, days, 0.1 * value)
    typical_day, daily = excess.meter_traces(reference, measure.channel, size.counts(days))
    return Finding(
        check,
        status,
        f"{LABELS[measure.channel]}: {_seen(measure, days)}",
        excess.graded(amount, reference.days, days),
        span=excess.span_of(reference.days, size.counts(days)),
        excess=amount,
        typical_day=typical_day,
        daily=daily,
    )


def _seen(measure: Measure, days: Mask) -> str:
    value = measure.size.over(days)
    if measure.hours:
        hours = max(measure.hours.over(days), SHIFT_HOURS * value / 2)
        when = "falls about {} later" if measure.check == LATE else "rises about {} earlier"
        return f"the load {when.format(f'{hours:.1f} h')} than in the healthy period."
    if measure.check == BASE_LOAD:
        return f"the load at night is {100 * value:.0f} % higher, and it stays up by day."
    when = "at night" if measure.check == NIGHT else "on closed days"
    return f"{100 * min(value, 1):.0f} % of the load that used to be off {when} is now on."
