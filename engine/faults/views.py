"""The charts of a building's readings that the auditor chose for the report."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from engine.inputs.problems import Cell
from engine.inputs.words import listed

OVER_TIME, CARPET, TYPICAL_WEEK, SCATTER = "Over time", "Carpet", "Typical week", "Scatter"
PICTURES = (OVER_TIME, CARPET, TYPICAL_WEEK, SCATTER)
MOST_CHANNELS = 6


class View(NamedTuple):
    picture: str
    channels: tuple[str, ...]
    """For a scatter, the first is set against the second."""
    start: float
    end: float
    """In seconds since 1970 on the building's clock."""

    @property
    def title(self) -> str:
        if self.picture == SCATTER:
            return " against ".join(self.channels)
        what = {OVER_TIME: "", CARPET: ", by day and hour", TYPICAL_WEEK: " in a typical week"}
        return listed(self.channels) + what[self.picture]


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
