"""The charts of a building's readings that the auditor chose for the report."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from engine.inputs.problems import Cell
from engine.inputs.words import listed
from engine.site.series.units import bare_name

if TYPE_CHECKING:
    from engine.site.series.traces import Trace

OVER_TIME, CARPET, TYPICAL_WEEK, SCATTER = "Over time", "Carpet", "Typical week", "Scatter"
PICTURES = (OVER_TIME, CARPET, TYPICAL_WEEK, SCATTER)
MOST_CHANNELS, MOST_DOTS = 6, 2_000


class View(NamedTuple):
    picture: str
    channels: tuple[str, ...]
    """For a scatter, the first is set against the second."""
    start: float
    end: float
    """In seconds since 1970 on the building's clock."""

    @property
    def title(self) -> str:
        names = [bare_name(name) for name in self.channels]
        if self.picture == SCATTER:
            return " against ".join(names)
        what = {OVER_TIME: "", CARPET: ", by day and hour", TYPICAL_WEEK: " in a typical week"}
        return listed(names) + what[self.picture]


def views_in(cell: Cell) -> list[View]:
    """Raises `ValueError` for a text that holds none."""
    try:
        saved = json.loads(cell) if isinstance(cell, str) and cell else []
        views = [View(p, tuple(map(str, names)), float(a), float(b)) for p, names, a, b in saved]
    except TypeError:
        raise ValueError("These are no charts.") from None
    for view in views:
        counts = {OVER_TIME: range(1, MOST_CHANNELS + 1), SCATTER: (2,)}.get(view.picture, (1,))
        if view.picture not in PICTURES or len(view.channels) not in counts:
            raise ValueError("These are no charts.")
    return views


def views_cell(views: Sequence[View]) -> str | None:
    return json.dumps(list(dict.fromkeys(views)), ensure_ascii=False) if views else None


def labelled(name: str, unit: str) -> str:
    """A channel's name with the unit that it is shown in, which may not be its file's."""
    return f"{bare_name(name)} ({unit})" if unit else name


def paired(up: Trace, across: Trace, start: float, end: float) -> list[tuple[float, float]]:
    """Readings of the same moment, as x and y, at even steps through the period."""
    step = max(up.step, across.step)
    start, end = max(start, up.start, across.start), min(end, up.end, across.end)
    count = int((end - start) // step)
    stride = math.ceil(count / MOST_DOTS)
    if stride % 2 == 0:  # an even one could keep to a few hours of the day
        stride += 1
    moments = (start + step * (at + 0.5) for at in range(0, count, max(stride, 1)))
    readings = ((across.reading_at(time), up.reading_at(time)) for time in moments)
    return [(x[1], y[1]) for x, y in readings if x and y]
