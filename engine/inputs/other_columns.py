"""The columns of a user's table that no field reads, kept in one entry so that none is lost."""

import json
from collections.abc import Mapping, Sequence

from engine.inputs.fields import Field, as_text, never
from engine.inputs.problems import Cell, Row

_as_json = json.JSONEncoder(ensure_ascii=False).encode
MOST_COLUMNS = 40
"""More than anyone types beside a survey. A city's disclosure has hundreds, of no use here."""
OTHER_COLUMNS = Field(
    "other_columns", "Other columns",
    "What an imported table held beside the fields. An exported workbook has it as columns again.",
    applies=never, in_template=False, is_label=True,
)  # fmt: skip


def folded(columns: Mapping[str, Sequence[object]]) -> list[Cell]:
    """For each row, a JSON object of its filled cells by header. Numbers stay numbers."""
    members = [_members(header, cells) for header, cells in columns.items()]
    rows = (", ".join(filter(None, row)) for row in zip(*members, strict=True))
    return [f"{{{row}}}" if row else None for row in rows]


def _members(header: str, cells: Sequence[object]) -> list[str]:
    name = _as_json(header)
    written = {
        cell: f"{name}: {_as_json(cell if type(cell) is float else text)}"
        for cell in set(cells)
        if (text := as_text(cell))
    }
    return [written.get(cell, "") for cell in cells]


def other_columns(values: Row) -> dict[str, float | str]:
    """A row's cells by their headers, in the order of the user's table."""
    if OTHER_COLUMNS.name not in values:
        return {}
    try:
        cells = json.loads(as_text(values[OTHER_COLUMNS.name]))
    except (ValueError, RecursionError):
        return {}
    items = cells.items() if isinstance(cells, dict) else ()
    return {header: cell for header, cell in items if isinstance(cell, float | str)}
