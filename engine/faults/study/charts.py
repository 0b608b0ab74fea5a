"""The charts of a fault study."""

import math
from collections.abc import Mapping
from itertools import cycle

import numpy as np

from engine.inputs.frames import Ints
from engine.results.axes import around
from engine.results.blocks import KINDS, Axis, Chart, Heatmap, Labels, Layer, Line, Points, series

Curves = Mapping[str, Mapping[int, float]]
_ACCURACY = "Balanced accuracy, %"
_MARKERS = "os^Dv<>p"


def against_time(points: Mapping[str, tuple[float, float]]) -> Chart:
    """Each classifier's seconds and accuracy."""
    x = series(math.log10(max(seconds, 1e-3)) for seconds, _ in points.values())
    y = series(accuracy for _, accuracy in points.values())
    low, high = math.floor(min(x)), math.floor(max(x)) + 1
    ticks = tuple((float(power), f"{10.0**power:g}") for power in range(low, high + 1))
    return Chart(
        "Accuracy against run time",
        Axis("Seconds for one fit", low, high, ticks=ticks),
        _accuracy_axis(list(y)),
        tuple(
            Points(x[at : at + 1], y[at : at + 1], role, name, marker)
            for at, (name, role, marker) in enumerate(zip(points, cycle(KINDS), cycle(_MARKERS)))
        ),
        "On held-out hours. Higher and further left is better.",
    )


def _accuracy_axis(values: list[float]) -> Axis:
    """At least ten points high, so that differences of chance do not look large."""
    axis = around(_ACCURACY, [min(values) - 4.5, max(values) + 4.5])
    return Axis(_ACCURACY, max(axis.low, 0), min(axis.high, 102))


def curves(title: str, label: str, lines: Curves, note: str) -> Chart:
    """The values of x stand evenly apart."""
    places = list(next(iter(lines.values())))
    x = series(range(len(places)))
    layers = tuple(
        Line(x, series(line.values()), role, name, dashed=at >= len(KINDS))
        for at, (role, (name, line)) in enumerate(zip(cycle(KINDS), lines.items()))
    )
    ticks = tuple(zip(x, map(str, places), strict=True))
    y = _accuracy_axis([value for line in lines.values() for value in line.values()])
    return Chart(title, Axis(label, -0.2, len(x) - 0.8, ticks=ticks), y, layers, note)


def confusion(title: str, classes: list[str], matrix: Ints, *, numbers: bool) -> Chart:
    """Each true class's hours in %, the first class at the top."""
    count = len(classes)
    shares = (100 * matrix / matrix.sum(axis=1, keepdims=True))[::-1]
    layers: list[Layer] = [Heatmap(tuple(map(series, shares)), 0, 100, role="estimated")]
    if numbers:
        rows, columns = np.nonzero(shares >= 0.5)
        texts = tuple(f"{share:.0f}" for share in shares[rows, columns])
        layers.append(Labels(series(columns), series(rows), texts))
    shown = range(0, count, 1 if numbers else -(-count // 10))
    across = tuple((float(at), str(at + 1)) for at in shown)
    down = tuple((float(count - 1 - at), f"{at + 1}  {classes[at]}") for at in shown)
    return Chart(
        title,
        Axis("Named as, % of the row's hours", -0.5, count - 0.5, ticks=across),
        Axis("", -0.5, count - 0.5, ticks=down),
        tuple(layers),
    )
