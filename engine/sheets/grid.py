"""A sheet's cells before anything is made of them."""

from dataclasses import dataclass

from engine.inputs.problems import InputError

MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_CELLS = 30_000_000
_ROWS_ABOVE_THE_DATA = 100


@dataclass(frozen=True)
class Grid:
    name: str
    rows: list[list[object]]
    """From row 1 and column A, so an index is a place. Rows may differ in length."""
    separator: str = ""
    """Of a text file, where a stray separator shifts the rest of its row."""

    def cell(self, row: int, column: int) -> object:
        cells = self.rows[row] if row < len(self.rows) else []
        return cells[column] if column < len(cells) else None

    def with_cell(self, row: int, column: int, value: object) -> "Grid":
        cells = self.rows[row] + [None] * (column + 1 - len(self.rows[row]))
        cells[column] = value
        return Grid(self.name, [*self.rows[:row], cells, *self.rows[row + 1 :]], self.separator)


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
