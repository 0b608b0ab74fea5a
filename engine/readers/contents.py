"""Telling what a file holds from its first rows: bills, readings, or a table of sites."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from engine.inputs.dates import (
    ORDERS,
    SHORTEST_BILL_DAYS,
    Date,
    dates_in_order,
    steps_in_days,
)
from engine.inputs.problems import InputError
from engine.inputs.schema import Schema
from engine.inputs.words import key
from engine.readers import green_button
from engine.readers.answers import TableAnswers
from engine.readers.bills import bill_layouts
from engine.readers.delimited import decode, read_delimited
from engine.readers.grid import Grid, column_of
from engine.readers.layout import Layout, find_layout
from engine.readers.opening import is_workbook, read_grids, read_members
from engine.site.bills import BILL

_HEAD_BYTES, _ROWS_JUDGED = 60_000, 200
_TIME_OF_DAY = re.compile(r"\d:\d\d")
_MONTH = BILL["month"]
_SIGNS = ("start", "days", "delivered", "fuel", "cost", "demand_kw", "reading")


def holds_sites(path: Path, schema: Schema) -> bool:
    """Whether it has a column that only a table of such sites would."""
    try:
        grids = [] if green_button.is_green_button(path) else filter(Grid.has_cells, _heads(path))
        layouts = [find_layout(grid, schema) for grid in grids]
    except InputError:
        return False
    return any(len(one.fields) > 1 and any(f.needed for f in one.fields) for one in layouts)


def holds_bills(path: Path) -> bool:
    """Whether its rows are periods of a week or more with a start and an end, or read dates."""
    try:
        if green_button.is_green_button(path):
            return not green_button.read_green_button(path).meters
        return any(map(_is_bills, bill_layouts(_heads(path), TableAnswers(order="day first"))))
    except InputError:
        return False  # the reader of series says what is wrong with it


def _heads(path: Path) -> list[Grid]:
    (_, content), *others = read_members(path)
    if others or is_workbook(content) or len(content) <= _HEAD_BYTES:
        return read_grids(path)
    head = decode(content[:_HEAD_BYTES], path.name).rpartition("\n")[0]
    return [read_delimited(head.encode(), path.name)]


def _is_bills(layout: Layout) -> bool:
    named = {match.field.name: match.header for match in layout.matches if match.field}
    only_dated = key(named.get("end", named.get("month", "date"))) == "date"
    by_time_of_day = sum(bool(_TIME_OF_DAY.search(match.header)) for match in layout.matches) > 1
    if by_time_of_day or (only_dated and not named.keys() & set(_SIGNS)):
        return False
    has_periods = "end" in named and ("start" in named or "days" in named)
    if not (layout.wanted or has_periods):
        return False
    rows = layout.grid.rows[layout.first_row :][:_ROWS_JUDGED]
    dated = [at for at, match in enumerate(layout.matches) if isinstance(match.field, Date)]
    monthly = [at for at, match in enumerate(layout.matches) if match.field is _MONTH]
    columns = (column_of(rows, at) for at in dated or monthly)
    if len(rows) == 1 and layout.wanted:
        return True
    if len(dated) > 1 and _far_apart(
        [row[at] for row in rows[:1] for at in dated if at < len(row)]
    ):
        return True
    return any(_far_apart(cells if dated else list(map(_MONTH.parse, cells))) for cells in columns)


def _far_apart(cells: Sequence[object]) -> bool:
    for order in ORDERS:
        dates = dates_in_order(cells, order)
        steps = [days for days in steps_in_days(dates) if days]
        if steps and 2 * len(dates) > len(cells) and median(steps) >= SHORTEST_BILL_DAYS:
            return True
    return False
