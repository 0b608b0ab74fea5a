"""Charts that more than one study draws."""

from collections.abc import Mapping

import numpy as np

from engine.inputs.frames import Floats
from engine.results.blocks import Axis, Bars, Chart, Line, Points, Role, series

_MOST_POINTS, _MOST_BARS = 1_500, 12


def predicted_against_measured(title: str, measured: Floats, predicted: Floats, unit: str) -> Chart:
    top = round(1.05 * float(np.quantile(measured, 0.995)), 2)
    inside = np.flatnonzero((measured <= top) & (predicted <= top) & (predicted >= 0))
    shown = np.sort(np.random.default_rng(0).permutation(inside)[:_MOST_POINTS])
    return Chart(
        title,
        Axis(f"Measured, {unit}", 0, top),
        Axis(f"Predicted, {unit}", 0, top),
        (
            Line((0, top), (0, top), "context"),
            Points(series(measured[shown]), series(predicted[shown]), "estimated"),
        ),
        f"{len(shown):,} of {len(measured):,} held-out rows. A perfect model lies on the line.",
    )


def ranked_bars(
    title: str, values: Mapping[str, float], label: str, note: str = "", role: Role = "estimated"
) -> Chart:
    """Named values, the largest at the top."""
    names = sorted(values, key=values.__getitem__)[-_MOST_BARS:]
    ends = [values[name] for name in names]
    return Chart(
        title,
        Axis(label, min(0, 1.1 * min(ends)), max(1.1 * max(ends), 0.01)),
        Axis("", -0.6, len(names) - 0.4, ticks=tuple(enumerate(names))),
        (Bars(series(range(len(names))), series(ends), role, horizontal=True),),
        note,
    )
