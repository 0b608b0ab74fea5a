"""What a table of records shows in each cell, and in which order. No Qt: it runs in any thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from engine.inputs.fields import Field
from engine.inputs.numeric_fields import Number, Year
from engine.inputs.problems import Cell
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.units import Quantity, UnitSystem
from engine.inputs.words import key, natural_order


@dataclass(frozen=True)
class TableColumn:
    """An entry, or with `text`, something worked out from the record."""

    name: str
    width: int
    header: str = ""
    text: Callable[[Record], str] | None = None
    estimated: bool = False
    quantity: Quantity | None = None
    """Without `text`: a result in SI, shown in the job's units, which join its header."""
    decimals: int = 0
    words: bool = False
    """`text` gives words, to be sorted as such."""


@dataclass(frozen=True)
class Arrangement:
    search: str = ""
    only_problems: bool = False
    sorted_by: TableColumn | None = None
    descending: bool = False


@dataclass(frozen=True)
class Rows:
    schema: Schema
    records: Sequence[Record] = ()
    system: UnitSystem = UnitSystem.SI

    def header(self, column: TableColumn) -> str:
        if column.quantity:
            return f"{column.header} ({column.quantity.shown_in(self.system).symbol})"
        return column.header or self.schema[column.name].header(self.system)

    def is_numeric(self, column: TableColumn) -> bool:
        if column.text or column.quantity:
            return not column.words
        return isinstance(self.schema[column.name], Number | Year)

    def text(self, column: TableColumn, record: Record) -> str:
        if column.text:
            return column.text(record)
        if column.quantity:
            unit, value = column.quantity.shown_in(self.system), record.number(column.name)
            return "" if value is None else f"{unit.from_si(value):,.{column.decimals}f}"
        return self.schema[column.name].show(record.values.get(column.name), self.system)

    def arranged(self, wanted: Arrangement) -> list[int]:
        """The record that each row shows."""
        records = self.records
        rows = list(range(len(records)))
        if wanted.only_problems:
            rows = [row for row in rows if records[row].problems or records[row].remarks]
        if wanted.search:
            rows = self._found(rows, key(wanted.search))
        if wanted.sorted_by:
            keys = self._sort_keys(wanted.sorted_by)
            known = [row for row in rows if keys[row] is not None]
            known.sort(key=keys.__getitem__, reverse=wanted.descending)
            rows = known + [row for row in rows if keys[row] is None]  # blanks last, either way
        return rows

    def _found(self, rows: list[int], search: str) -> list[int]:
        def matches(field: Field, cell: Cell) -> bool:
            code = isinstance(cell, str) and search == cell.lower()
            return code or search in key(field.show(cell, self.system))

        found: set[int] = set()
        used = {name for row in rows for name in self.records[row].values}
        for field in self.schema:
            if field.name in used and not isinstance(field, Number):
                cells = [self.records[row].values.get(field.name) for row in rows]
                hits = {cell for cell in set(cells) if matches(field, cell)}
                found.update(row for row, cell in zip(rows, cells, strict=True) if cell in hits)
        return sorted(found)

    def _sort_keys(self, column: TableColumn) -> list[Any]:
        if self.is_numeric(column):
            return [record.number(column.name) for record in self.records]
        order = cache(lambda text: natural_order(text) if text else None)
        return [order(text) for text in map(partial(self.text, column), self.records)]
