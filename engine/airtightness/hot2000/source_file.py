"""The field that names a house's HOT2000 file, or holds the reason why it could not be read."""

from engine.inputs.fields import Field, as_text
from engine.inputs.problems import Cell, Problem, Value
from engine.inputs.units import Unit, UnitSystem

_NOT_READ = " | not read: "


class SourceFile(Field):
    """Parsing the name again cannot find the reason, so a workbook carries it in the cell."""

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        if isinstance(raw, str) and _NOT_READ in raw:
            name, reason = raw.split(_NOT_READ, 1)
            return Problem(name, reason)
        return super().parse(raw, unit, decimal)

    def export(self, cell: Cell, system: UnitSystem) -> Value | None:
        if isinstance(cell, Problem):
            return f"{cell.text}{_NOT_READ}{cell.message}"
        return super().export(cell, system)

    def show(self, cell: Cell, system: UnitSystem) -> str:
        return as_text(cell)
