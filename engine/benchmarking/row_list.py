"""A field whose one cell holds a short list of records, such as a building's spaces.

The cell is JSON text, so it is saved, exported and undone like any other.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from engine.inputs.fields import Field
from engine.inputs.problems import Cell, Problem, Row
from engine.inputs.schema import Schema
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import counted

KEY = "key"
"""The entry that names a row for good, whatever is added or removed around it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class RowList(Field):
    schema: Schema

    def rows(self, cell: Cell) -> list[Row]:
        """With their bad entries, each as a `Problem`."""
        return [
            {name: Problem(*one) if isinstance(one, list) else one for name, one in row.items()}
            for row in (json.loads(cell) if isinstance(cell, str) else ())
        ]

    def cell(self, rows: Iterable[Row]) -> Cell:
        plain = [
            {n: [c.text, c.message] if isinstance(c, Problem) else c for n, c in row.items()}
            for row in rows
        ]
        return json.dumps(plain, ensure_ascii=False) if plain else None

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        """A workbook that Wattwalk wrote imports again. Every entry is checked anew."""
        if raw is None or isinstance(raw, Problem):
            return raw
        if not (text := str(raw).strip()):
            return None
        try:
            return self.cell([self._checked(row) for row in self.rows(text)])
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            return Problem(text, f"enter each {self.schema.noun} in the window.")

    def _checked(self, row: Row) -> Row:
        def checked(name: str, cell: Cell) -> Cell:
            if name == KEY:
                return str(cell)
            field = self.schema[name]
            return (
                cell
                if isinstance(cell, Problem)
                else field.parse(field.export(cell, UnitSystem.SI))
            )

        return {name: checked(name, cell) for name, cell in row.items()}

    def show(self, cell: Cell, system: UnitSystem) -> str:
        return counted(len(self.rows(cell)), self.schema.noun) if cell else ""

    def accepts(self, system: UnitSystem) -> str:
        return "Entered in the window"
