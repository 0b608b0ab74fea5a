"""The charts of a diagnosis: its timeline, each finding's evidence, and the auditor's own."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from statistics import fmean

import numpy as np

from engine.faults import wording
from engine.faults.channels import LABELS, ZONE
from engine.faults.checks import OUTSIDE_HOURS
from engine.faults.fields import CHARTS
from engine.faults.finding import Diagnosis, Finding, Plot, Trace, Values
from engine.faults.trends.equipment import INCH_OF_WATER_PA
from engine.faults.trends.roles import ROLES, is_set_point
from engine.faults.views import CARPET, OVER_TIME, SCATTER, View, labelled, paired, views_in
from engine.inputs.dates import day_in_words
from engine.inputs.problems import InputError, Row
from engine.inputs.units import FLOW, TEMPERATURE, Quantity, Unit, UnitSystem
from engine.results.axes import around
from engine.results.blocks import (
    KINDS,
    Axis,
    Band,
    Bars,
    Chart,
    Heatmap,
    Layer,
    Line,
    Points,
    Role,
    Series,
    Spans,
    series,
)
from engine.results.wording import rounded
from engine.site.series import traces
from engine.site.series.channel import DAY
from engine.site.series.stored import readings_in
from engine.site.series.units import bare_name

_MOST_DAYS_DRAWN = 400
_HOURS = Axis("Hour of the day", 0, 24, ticks=tuple((h, f"{h:02}:00") for h in range(0, 25, 6)))


def timeline(diagnosis: Diagnosis) -> Chart | None:
    found = [f for f in diagnosis.found if f.span and f.check != OUTSIDE_HOURS and not f.equipment]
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
    days = 7 if len(trace.measured) > _MOST_DAYS_DRAWN else 1
    trace = replace(
        trace, measured=_means(trace.measured, days), expected=_means(trace.expected, days)
    )
    measured, expected, y = _lines(trace, system, scale, "kWh a day")
    x = series(diagnosis.first_day + days * (at + 0.5) for at in range(len(measured)))
    layers: list[Layer] = [*_healthy(diagnosis)]
    if finding and finding.span:
        layers.append(Spans(series(finding.span[:1]), series(finding.span[1:]), "warning"))
    if any(value is not None for value in trace.expected):
        layers.append(Line(x, expected, "estimated", "If healthy", dashed=True, thin=True))
    layers.append(Line(x, measured, "measured", "Measured", thin=True))
    if lone := _lone(measured):
        places, values = (series(one[day] for day in lone) for one in (x, measured))
        layers.append(Points(places, values, "measured"))
    step = "week by week" if days > 1 else "day by day"
    return Chart(f"{_name(trace)}, {step}", _dates(diagnosis), y, tuple(layers))


def _means(values: Values, days: int) -> Values:
    """Of each run of so many days. A week that lacks two days has none."""
    runs = (values[first : first + days] for first in range(0, len(values), days))
    known = ([value for value in run if value is not None] for run in runs)
    return [fmean(run) if len(run) > 0.8 * days else None for run in known]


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


def evidence(finding: Finding, diagnosis: Diagnosis, system: UnitSystem) -> list[Chart]:
    """At most two, which stand side by side."""
    if finding.plot:
        drawn = _worst_day(finding.plot, system)
        return ([chart for chart in drawn if _moves(chart)] or drawn)[:2]
    charts = []
    if finding.typical_day:
        compared = diagnosis.healthy and finding.check != OUTSIDE_HOURS
        against = "If healthy" if compared else "If down to the base load"
        charts.append(typical_day(finding.typical_day, system, against))
    if finding.daily:
        charts.append(by_day(finding.daily, diagnosis, system, finding))
    return charts


_SIGNALS = Quantity((Unit("%", 0.01),))
_DUCT_PRESSURE = Quantity((Unit("Pa"), Unit("in. w.c.", INCH_OF_WATER_PA)), canadian="in. w.c.")
_PLOTTED_AS = {
    "air": ("Temperatures", TEMPERATURE), "water": ("Temperatures", TEMPERATURE),
    "command": ("Signals", _SIGNALS), "state": ("Signals", _SIGNALS),
    "pressure": ("Pressure", _DUCT_PRESSURE), "flow": ("Airflow", FLOW),
}  # fmt: skip


def _worst_day(plot: Plot, system: UnitSystem) -> list[Chart]:
    """One chart for each kind of point, with the hours of the symptom shaded."""
    alike = defaultdict(list)
    for role, values in plot.curves.items():
        if any(value is not None for value in values):
            alike[_PLOTTED_AS[ROLES[role].signal]].append(role)
    starts, ends = (series(pair[end] for pair in plot.marked) for end in (0, 1))
    hours, charts = series(hour or 0 for hour in plot.hours), []
    for (name, quantity), roles in alike.items():
        unscaled = plot.unscaled and quantity in (_DUCT_PRESSURE, FLOW)
        unit = Unit("As logged") if unscaled else quantity.shown_in(system)
        lines = [
            Line(
                hours,
                series(math.nan if one is None else unit.from_si(one) for one in plot.curves[role]),
                colour,
                ROLES[role].label.removesuffix(" temperature"),
                dashed=is_set_point(role),
            )
            for role, colour in zip(roles, cycle(KINDS))
        ]
        y = (
            Axis("%", -4, 104)
            if quantity is _SIGNALS
            else _around(unit.symbol, *(n.y for n in lines))
        )
        title = f"{name} on {day_in_words(plot.day)}"
        charts.append(
            Chart(title, _HOURS, y, (Spans(starts, ends, "warning", "When it showed"), *lines))
        )
    return charts


def _moves(chart: Chart) -> bool:
    """Level lines add nothing to the sentence."""
    lines = (layer.y for layer in chart.layers if isinstance(layer, Line))
    return any(np.nanmax(line) > np.nanmin(line) for line in lines)


def _around(label: str, *values: Sequence[float]) -> Axis:
    """The auditor may have chosen days that have no readings."""
    known = [value for some in values for value in some if not math.isnan(value)]
    return around(label, known or [0])


_POINTS_ON_PAPER = 700


def chosen_charts(values: Row, system: UnitSystem) -> list[Chart]:
    """Those that the auditor put in the report, as far as their readings are still there."""
    if not (views := views_in(values.get(CHARTS.name))):
        return []
    try:
        readings = readings_in(values)
    except InputError:
        return []
    charts = []
    for view in views:
        channels = [readings.find(name) for name in view.channels]
        drawn = [traces.Trace(one, system) for one in channels if one and len(one.values)]
        if len(drawn) == len(channels) and any(
            t.start < view.end and view.start < t.end for t in drawn
        ):
            draw = {OVER_TIME: _over_time, CARPET: _carpet, SCATTER: _scatter}
            charts += draw.get(view.picture, _typical_week)(view, drawn)
    return charts


def _over_time(view: View, drawn: Sequence[traces.Trace]) -> list[Chart]:
    """Channels in different units get a chart each, over the same days."""
    charts, x = [], Axis("", view.start / DAY, view.end / DAY, dates=True)
    for unit in dict.fromkeys(trace.unit for trace in drawn):
        alike = [trace for trace in drawn if trace.unit == unit]
        lines = [
            Line(
                *_joined(trace, view),
                colour,
                bare_name(trace.name) if len(alike) > 1 else "",
                thin=True,
            )
            for trace, colour in zip(alike, cycle(KINDS))
        ]
        title = view._replace(channels=tuple(trace.name for trace in alike)).title
        y = _around(unit, *(line.y for line in lines))
        charts.append(Chart(title, x, y, tuple(lines), narrow=False))
    return charts


def _joined(trace: traces.Trace, view: View) -> tuple[Series, Series]:
    """The plot's strokes as one line, broken at the gaps."""
    gaps = trace.marks(view.start, view.end, _POINTS_ON_PAPER).get("Gap", [])
    strokes = trace.strokes(view.start, view.end, _POINTS_ON_PAPER)
    steps = [one for one in strokes if one[0] != one[2]] or strokes
    points = [point for one in steps for point in (one[:2], one[2:])]
    points += [((start + end) / 2, math.nan) for start, end in gaps]
    points.sort(key=lambda point: point[0])
    return series(time / DAY for time, _ in points), series(value for _, value in points)


def _carpet(view: View, drawn: Sequence[traces.Trace]) -> list[Chart]:
    cells = drawn[0].carpet
    first = max(math.floor((view.start - cells.start) / DAY), 0)
    end = min(math.ceil((view.end - cells.start) / DAY), cells.days)
    shades = np.frombuffer(cells.shades, np.uint8).reshape(cells.rows, -1)[:, first:end]
    rows = tuple(map(series, np.where(shades > 0, shades, np.nan)))
    ends = f"{rounded(cells.high)} {drawn[0].unit} or more"
    x = Axis("", cells.start / DAY + first, cells.start / DAY + end, dates=True)
    return [Chart(view.title, x, _HOURS, (Heatmap(rows, 1, traces.SHADES, ends),), narrow=False)]


def _typical_week(view: View, drawn: Sequence[traces.Trace]) -> list[Chart]:
    slots = drawn[0].typical_week(view.start, view.end, [])
    x = series((start + end) / 2 / DAY for start, end, *_ in slots)
    low, middle, high = (series(slot[at] for slot in slots) for at in (2, 3, 4))
    days = tuple(enumerate(("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")))
    layers = (
        Band(x, low, high, "measured", "8 weeks in 10"),
        Line(x, middle, "measured", "Median"),
    )
    week = Axis("", 0, 7, ticks=tuple((at + 0.5, name) for at, name in days))
    return [Chart(view.title, week, _around(drawn[0].unit, low, high), layers, narrow=False)]


def _scatter(view: View, drawn: Sequence[traces.Trace]) -> list[Chart]:
    pairs = paired(drawn[0], drawn[1], view.start, view.end)
    x, y = (series(pair[at] for pair in pairs) for at in (0, 1))
    up, across = (labelled(trace.name, trace.unit) for trace in drawn)
    dots = Points(x, y, "measured", marker=".")
    return [Chart(view.title, _around(across, x), _around(up, y), (dots,))]
