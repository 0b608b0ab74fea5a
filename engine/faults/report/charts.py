"""The timeline of a diagnosis, and each finding's evidence."""

import math

from engine.faults import wording
from engine.faults.channels import LABELS, ZONE
from engine.faults.checks import OUTSIDE_HOURS
from engine.faults.finding import Diagnosis, Finding, Trace, Values
from engine.inputs.units import TEMPERATURE, UnitSystem
from engine.results.blocks import (
    Axis,
    Bars,
    Chart,
    Layer,
    Line,
    Points,
    Role,
    Series,
    Spans,
    series,
)

_HOURS = Axis("Hour of the day", 0, 24, ticks=tuple((h, f"{h:02}:00") for h in range(0, 25, 6)))


def timeline(diagnosis: Diagnosis) -> Chart | None:
    found = [f for f in diagnosis.found if f.span and f.check != OUTSIDE_HOURS]
    if not found or not (diagnosis.healthy or diagnosis.own_model):
        return None
    rows = {finding.check: len(found) - 1 - place for place, finding in enumerate(found)}
    layers: list[Layer] = [*_healthy(diagnosis)]
    roles: dict[str, Role] = {"likely": "warning", "possible": "b"}
    for status, role in roles.items():
        if bars := [(rows[f.check], *f.span) for f in found if f.status == status and f.span]:
            places, starts, ends = map(series, zip(*bars, strict=True))
            label, width = wording.STATUS_WORDS[status], min(0.6, 0.18 * len(found))
            layers.append(Bars(places, ends, role, label, starts, width, horizontal=True))
    names = tuple((float(rows[finding.check]), wording.title(finding)) for finding in found)
    y = Axis("", -0.6, len(found) - 0.4, ticks=names)
    return Chart("Timeline of findings", _dates(diagnosis), y, tuple(layers))


def by_day(
    trace: Trace, diagnosis: Diagnosis, system: UnitSystem, finding: Finding | None = None
) -> Chart:
    scale = 1 if trace.channel == ZONE else 24
    measured, expected, y = _lines(trace, system, scale, "kWh a day")
    x = series(diagnosis.first_day + 0.5 + day for day in range(len(measured)))
    layers: list[Layer] = [*_healthy(diagnosis)]
    if finding and finding.span:
        layers.append(Spans(series(finding.span[:1]), series(finding.span[1:]), "warning"))
    if any(value is not None for value in trace.expected):
        layers.append(Line(x, expected, "estimated", "If healthy", dashed=True, thin=True))
    layers.append(Line(x, measured, "measured", "Measured", thin=True))
    if lone := _lone(measured):
        days, values = (series(one[day] for day in lone) for one in (x, measured))
        layers.append(Points(days, values, "measured"))
    return Chart(f"{_name(trace)}, day by day", _dates(diagnosis), y, tuple(layers))


def typical_day(trace: Trace, system: UnitSystem, against: str) -> Chart:
    measured, expected, y = _lines(trace, system, 1, "kW")
    x = series(hour + 0.5 for hour in range(24))
    lines = (
        Line(x, expected, "estimated", against, dashed=True),
        Line(x, measured, "measured", "Measured"),
    )
    return Chart(f"{_name(trace)} on a typical day", _HOURS, y, lines)


def _name(trace: Trace) -> str:
    return LABELS.get(trace.channel, trace.channel)


def _lone(values: Series) -> list[int]:
    """The days between two gaps, which a line would not show."""
    known = [False, *(not math.isnan(value) for value in values), False]
    return [day for day in range(len(values)) if known[day : day + 3] == [False, True, False]]


def _lines(trace: Trace, system: UnitSystem, scale: int, unit: str) -> tuple[Series, Series, Axis]:
    degrees = TEMPERATURE.shown_in(system) if trace.channel == ZONE else None

    def shown(values: Values) -> Series:
        plain = (math.nan if value is None else scale * value for value in values)
        return series(map(degrees.from_si, plain) if degrees else plain)

    measured, expected = shown(trace.measured), shown(trace.expected)
    known = [value for value in measured + expected if not math.isnan(value)] or [0.0]
    if degrees:
        return measured, expected, Axis(degrees.symbol, min(known) - 1, max(known) + 1)
    return measured, expected, Axis(unit, 0, 1.08 * max(known) or 1)


def _healthy(diagnosis: Diagnosis) -> list[Spans]:
    span = diagnosis.healthy
    return [Spans(series(span[:1]), series(span[1:]), "context", "Healthy period")] if span else []


def _dates(diagnosis: Diagnosis) -> Axis:
    ends = [*diagnosis.checked, *(diagnosis.healthy or ())]
    return Axis("", min(ends), max(ends), dates=True)
