"""Tables one under another in a sheet, where the later ones have other columns or units."""

from dataclasses import replace
from itertools import pairwise

from engine.inputs.fields import as_text
from engine.inputs.words import key
from engine.sheets.grid import Grid

_MOST_HEADERS = 200
Header = list[list[str]]
"""The keys of its one or two rows."""


def tables_of(grid: Grid) -> list[Grid]:
    """Each keeps the sheet's row numbers. Under the same header again, a table simply goes on."""
    headers: list[Header] = []
    first_cells: list[object] = []
    starts, gap = [0], 0
    for row, cells in enumerate(grid.rows):
        opens_filled = len(cells) > 1 and cells[0] and cells[1]  # nearly always, and quicker
        if not opens_filled and len(cells) - cells.count(None) - cells.count("") < 2:
            continue
        if (gap < row or not row or cells[0] in first_cells) and (header := _header_at(grid, row)):
            like = [earlier for earlier in headers if _resembles(header[0], earlier[0])]
            if like and header != like[-1]:
                starts.append(gap)
            if len(headers) < _MOST_HEADERS and like[-1:] != [header]:
                headers.append(header)
                first_cells += filter(None, cells[:1])
        gap = row + 1
    if len(starts) == 1:
        return [grid]
    return [_part(grid, start, end) for start, end in pairwise([*starts, len(grid.rows)])]


def _header_at(grid: Grid, row: int) -> Header:
    """One or two rows of words alone, over a row with numbers."""
    rows = [[as_text(cell) for cell in cells] for cells in grid.rows[row : row + 3]]
    numeric = [any(text.lstrip("-$")[:1].isdigit() for text in texts) for texts in rows]
    words = rows[: numeric.index(True)] if any(numeric) else []
    return [list(map(key, texts)) for texts in words if any(texts)]


def _resembles(row: list[str], earlier: list[str]) -> bool:
    own, other = set(row) - {""}, set(earlier) - {""}
    return 2 * len(own & other) >= max(len(own), len(other), 3)


def _part(grid: Grid, start: int, end: int) -> Grid:
    name = f"{grid.name} from row {start + 1}" if start else grid.name
    return replace(grid, name=name, rows=[[] for _ in range(start)] + grid.rows[start:end])
