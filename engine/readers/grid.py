"""A sheet's cells before anything is made of them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.inputs.fields import as_text
from engine.inputs.problems import InputError

MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_CELLS = 30_000_000
_ROWS_ABOVE_THE_DATA = 100
Rows = list[list[object]]


class Merge(NamedTuple):
    """A cell that reaches down over the rows below it."""

    column: int
    first: int
    last: int


@dataclass(frozen=True)
class Grid:
    name: str
    rows: Rows
    """From row 1 and column A, so an index is a place. Rows may differ in length."""
    separator: str = ""
    """Of a text file, where a stray separator shifts the rest of its row."""
    merges: Sequence[Merge] = ()

    def cell(self, row: int, column: int) -> object:
        return cell_at(self.rows[row], column) if row < len(self.rows) else None

    def has_cells(self, from_row: int = 0) -> bool:
        return any(map(is_filled, self.rows[from_row:]))

    def with_cell(self, row: int, column: int, value: object) -> "Grid":
        rows = list(self.rows)
        put(rows, row, column, value)
        return replace(self, rows=rows)

    def unmerged(self, first_row: int, columns: Collection[int]) -> "Grid":
        """In those columns, a merged cell under the header is written in each of its rows."""
        if not (merges := [m for m in self.merges if m.first >= first_row and m.column in columns]):
            return self
        rows = list(self.rows)
        for column, first, last in merges:
            for row in range(first + 1, min(last + 1, len(rows))):
                if self.cell(row, column) is None and any(c is not None for c in self.rows[row]):
                    put(rows, row, column, self.cell(first, column))
        return replace(self, rows=rows)


def cell_at(row: list[object], column: int) -> object:
    return row[column] if column < len(row) else None


def column_of(rows: Rows, column: int) -> list[object]:
    """Its cells, in the rows that reach it."""
    return [row[column] for row in rows if column < len(row)]


def is_filled(cells: Iterable[object]) -> bool:
    return any(map(as_text, cells))


def put(rows: Rows, row: int, column: int, value: object) -> None:
    """The row is replaced rather than changed, since another grid may share it."""
    rows.extend([] for _ in range(row + 1 - len(rows)))
    rows[row] = rows[row] + [None] * (column + 1 - len(rows[row]))
    rows[row][column] = value


def check_size(name: str, rows: int, columns: int, max_rows: int = MAX_ROWS) -> None:
    if (
        rows > max_rows + _ROWS_ABOVE_THE_DATA
        or columns > MAX_COLUMNS
        or rows * columns > MAX_CELLS
    ):
        raise InputError(
            f"{name} reaches row {rows:,} and column {columns:,}. The limits are "
            f"{max_rows:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells: split it, "
            "or delete stray cells."
        )
