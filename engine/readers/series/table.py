"""The rows of a file under their header, as columns that know their place."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.inputs.fields import as_text
from engine.inputs.frames import Flags
from engine.inputs.problems import Place, column_letter
from engine.inputs.words import key, some_of
from engine.readers.grid import Rows
from engine.site.series.channel import Ticks

Cells = NDArray[Any]
"""Floats where every cell is a plain number, else objects. A blank is NaN, so
`cells == cells` finds the filled ones of either kind."""
_SAMPLED = 40
_CELLS_NAMED, _COLUMNS_NAMED = 10, 20
_FREED_AT_A_TIME = 1_100_000
"""More than a sheet has rows: only the columns of long text files are worth the trouble."""


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    header: str
    cells: Cells
    unit: str = ""
    """From a row of units, or from what the file is known to be."""

    @property
    def key(self) -> str:
        return key(self.header)

    @property
    def title(self) -> str:
        return self.header or f"Column {column_letter(self.index)}"

    @property
    def filled(self) -> Flags:
        return np.asarray(self.cells == self.cells)

    def sample(self) -> list[object]:
        """Some filled cells, from the top and from all the way down."""
        cells = np.append(self.cells[:_SAMPLED], self.cells[:: len(self.cells) // _SAMPLED + 1])
        return list(cells[cells == cells].tolist() or self.cells[self.filled][:_SAMPLED].tolist())


@dataclass
class FileRemarks:
    """What the user is told of one file."""

    notes: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    _bad: list[str] = field(default_factory=list)
    _bad_count: int = 0

    def bad_cells(self, table: "Table", column: Column, bad: Flags, why: str) -> None:
        found = np.flatnonzero(bad)
        self._bad_count += len(found)
        for at in found[: _CELLS_NAMED - len(self._bad)]:
            cell = column.cells[at]
            text = as_text(cell)[:60] if cell == cell else ""
            what = getattr(cell, "message", f"“{text}” {why}." if text else "the cell is empty.")
            self._bad.append(f"{table.place(at, column)}: {what} It was left out.")

    def all(self, name: str) -> tuple[str, ...]:
        said = list(self._bad)
        if more := self._bad_count - len(self._bad):
            said.append(f"{name}: {more:,} more cells could not be read.")
        said += dict.fromkeys(self.notes)
        if unused := list(dict.fromkeys(self.unused)):
            said.append(f"{name}: unused columns: {some_of(unused, _COLUMNS_NAMED)}.")
        return tuple(said)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: Sequence[Column]
    rows: Ticks
    """Each row's number in the file."""
    top: Rows
    """The file's first rows as they were written, from row 1."""
    remarks: FileRemarks
    above: Rows = field(default_factory=list)
    """The titles and legends over the header."""
    decimal: str = "."

    def place(self, at: int, column: Column) -> Place:
        return Place(self.name, int(self.rows[at]), column_letter(column.index))

    def named(self, *keys: str) -> Column | None:
        return next((c for wanted in keys for c in self.columns if c.key == wanted), None)

    def part(self, rows: Flags | slice | Ticks) -> "Table":
        columns = [replace(column, cells=column.cells[rows]) for column in self.columns]
        return replace(self, columns=columns, rows=self.rows[rows])

    def release(self) -> None:
        """Freeing millions of texts in one step would hold up the window. Call it last."""
        for cells in (column.cells for column in self.columns):
            if cells.dtype == object and len(cells) > _FREED_AT_A_TIME:
                for at in range(0, len(cells), _FREED_AT_A_TIME):
                    cells[at : at + _FREED_AT_A_TIME] = np.nan

    def row(self, at: int) -> list[object]:
        return [cell if (cell := column.cells[at]) == cell else "" for column in self.columns]
