"""The charts of an ARX model: its fit, its forecast, its residuals and the searches' fronts."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.baseline.arx.alarms import ALONE, IN_A_ROW
from engine.baseline.arx.forecast import horizon
from engine.baseline.arx.outcome import Chosen, Tried
from engine.baseline.arx.wording import Words, method_name
from engine.inputs.frames import Floats
from engine.meters.series.channel import DAY, ticks
from engine.results.axes import around, over_days
from engine.results.blocks import (
    KINDS,
    Band,
    Chart,
    Layer,
    Line,
    Points,
    Role,
    Spans,
    series,
)

_MOST_POINTS = 700
_CLOSE_UP_HORIZONS = 4


def _days(words: Words) -> Floats:
    return ticks(words.outcome.times.tz_localize(None)) / DAY


def _groups(values: Floats) -> Floats:
    """Neighbours in rows, so that a chart need not draw more points than it can show."""
    size = -(-len(values) // _MOST_POINTS)
    return np.append(values, [np.nan] * (-len(values) % size)).reshape(-1, size)


def _means(values: Floats) -> Floats:
    groups = _groups(values)
    count = np.isfinite(groups).sum(axis=1)
    means: Floats = np.nansum(groups, axis=1) / np.where(count, count, np.nan)
    return means


def _bands(x: Floats, low: Floats, high: Floats, role: Role, label: str) -> list[Layer]:
    """One for each stretch without a gap."""
    edges = np.flatnonzero(np.diff(np.isfinite(low), prepend=False, append=False)).reshape(-1, 2)
    return [
        Band(series(x[a:b]), series(low[a:b]), series(high[a:b]), role, "" if i else label)
        for i, (a, b) in enumerate(edges)
    ]


def _training(words: Words, days: Floats) -> list[Layer]:
    known = np.flatnonzero(np.isfinite(words.outcome.series["measured"][: words.outcome.end]))
    return [Spans(series(days[known[:1]]), series(days[known[-1:] + 1]), "context", "Training")]


def _over_time(words: Words, title: str, part: slice, lines: dict[str, str], note: str) -> Chart:
    """`lines` names the model's series. The first has the range."""
    stored, days = words.outcome.series, _days(words)
    x = _means(days[part])
    shown = {name: words.levels(_means(stored[name][part])) for name in ("measured", *lines)}
    ends = words.outcome.ends(stored["predicted"][part], stored["half_range"][part])
    low, high = (words.levels(_means(end)) for end in ends)
    layers = _training(words, days) if (part.start or 0) < words.outcome.end else []
    layers += _bands(x, low, high, "estimated", "90 % range")
    layers.append(Line(series(x), series(shown["measured"]), "measured", "Measured", thin=True))
    roles: tuple[Role, ...] = ("estimated", "warning")
    for (name, label), role in zip(lines.items(), roles, strict=False):
        if np.isfinite(shown[name]).any():
            layers.append(Line(series(x), series(shown[name]), role, label, True, thin=True))
    if (size := _groups(days[part]).shape[1]) > 1:
        note = f"{note} Each point is the mean of {words.duration(size)}.".strip()
    y = around(words.titled(words.target), *shown.values(), low, high)
    return Chart(title, over_days(x), y, tuple(layers), note, narrow=False)


def fit_charts(words: Words) -> list[Chart]:
    """The whole record, then the last days that have both a reading and an estimate."""
    outcome = words.outcome
    lines = {"predicted": "One step ahead", "free_running": "Free-running"}
    if outcome.virtual:
        lines = {"predicted": "Virtual sensor"}
    charts = [_over_time(words, "The whole record", slice(outcome.length), lines, "")]
    last = np.flatnonzero(np.isfinite(outcome.series["measured"] - outcome.series["predicted"]))[-1]
    span = _CLOSE_UP_HORIZONS * horizon(outcome.step_hours)
    if outcome.length > 3 * span:
        part = slice(max(0, last - span), last + 1)
        charts.append(_over_time(words, "The last readings, close up", part, lines, ""))
    return charts


def forecast_chart(words: Words, start: int, note: str) -> Chart:
    stored, days = words.outcome.series, _days(words)
    values = words.levels(stored["forecast"])
    ends = words.outcome.ends(stored["forecast"], stored["forecast_half_range"])
    low, high = map(words.levels, ends)
    before, x = slice(max(0, start - 2 * len(values)), start), days[start : start + len(values)]
    measured = words.levels(stored["measured"][before])
    layers = (
        Line(series(days[before]), series(measured), "measured", "Measured", thin=True),
        Line(series(x), series(values), "estimated", "Forecast", dashed=True),
        *_bands(x, low, high, "estimated", "90 % range"),
    )
    y = around(words.titled(words.target), measured, low, high)
    whole = over_days(np.append(days[before], x))
    return Chart(f"A {words.ahead} ahead", whole, y, layers, note, narrow=False)


def residual_chart(words: Words, chosen: Chosen) -> Chart:
    stored, days, scale = words.outcome.series, _days(words), words.unit.in_si
    residuals = (stored["measured"] - stored["predicted"]) / scale
    known = np.flatnonzero(np.isfinite(residuals))
    part = slice(known[0], known[-1] + 1)
    x, groups = _means(days[part]), _groups(residuals[part])
    extremes = np.column_stack([np.fmin.reduce(groups, axis=1), np.fmax.reduce(groups, axis=1)])
    limit = _means(stored["alarm_limit"][part]) / scale
    layers = _bands(x, -limit, limit, "estimated", "Within the alarm limit")
    layers.append(Line(series(x.repeat(2)), series(extremes.ravel()), "measured", thin=True))
    if chosen.alarms:
        peaks = [a + int(np.nanargmax(np.abs(residuals[a:b]))) for a, b in chosen.alarms]
        layers.append(Points(series(days[peaks]), series(residuals[peaks]), "warning", "Alarm"))
    if words.outcome.end < part.stop:
        layers += _training(words, days)
    y = around(words.titled("Measured − model"), extremes, -limit, limit)
    note = (
        f"An alarm is {IN_A_ROW} readings in a row beyond the limit, or one beyond {ALONE} times "
        "the limit, which widens while the inputs are unusual."
    )
    return Chart("Residuals", over_days(x), y, tuple(layers), note, narrow=False)


def search_charts(words: Words) -> list[Chart]:
    """The paper's two objectives, and beside them the accuracy that decides."""
    front = _by_search(
        words,
        "The Pareto front",
        ("Correlation between inputs, summed (f1)", "With the target, summed (f2)"),
        lambda one: (one.overlap, one.relevance),
        "Up and to the left is better.",
    )
    accuracy = _by_search(
        words,
        "Accuracy of each model",
        ("Terms", "Adjusted R², later rows"),
        lambda one: (len(one.terms), max(one.later_r2, 0)),
        "On the last quarter of the training rows. Below zero is drawn as zero.",
    )
    return [front, accuracy]


def _by_search(
    words: Words,
    title: str,
    labels: tuple[str, str],
    place: Callable[[Tried], tuple[float, float]],
    note: str,
) -> Chart:
    outcome = words.outcome
    x, y = np.array([place(one) for one in outcome.tried], dtype=float).T
    layers: list[Layer] = []
    for search, role, marker in zip(outcome.searches, KINDS, "os^v", strict=False):
        its = np.array([one.method == search.method for one in outcome.tried])
        name = method_name(search.method)
        layers.append(Points(series(x[its]), series(y[its]), role, name, marker))
    if outcome.chosen:
        layers.append(Points(series(x[:1]), series(y[:1]), "measured", "Chosen", "D"))
    across = replace(around(labels[0], x), whole=bool((x == x.round()).all()))
    return Chart(title, across, around(labels[1], y), tuple(layers), note)
