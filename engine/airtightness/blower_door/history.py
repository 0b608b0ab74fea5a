"""A house's earlier tests. They stand in one cell, a line each, as an auditor could type them:

Day of the test: 2024-03-02 | Measured ACH50: 5.2 | Operator: J. Roy
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from engine.inputs.fields import Field, Unusable, as_text
from engine.inputs.numbers import trimmed
from engine.inputs.problems import Cell, Problem, Row
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import key

_BETWEEN = "|"


@dataclass(frozen=True, eq=False, kw_only=True)
class EarlierTests(Field):
    parts: tuple[Field, ...]
    """What a test holds. An entry without a label is the day, and then the ACH50."""

    @cached_property
    def _by_label(self) -> dict[str, Field]:
        return {key(name): part for part in self.parts for name in (part.name, part.label)}

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        if raw is None or isinstance(raw, Problem):
            return raw
        text = as_text(raw)
        try:
            self._read(text)
        except Unusable as reason:
            return Problem(text, str(reason))
        return text or None

    def tests(self, cell: Cell) -> list[Row]:
        """From the first to the latest."""
        tests = self._read(cell) if isinstance(cell, str) else []
        return sorted(tests, key=lambda test: as_text(test.get("tested_on", test.get("test_year"))))

    def with_test(self, cell: Cell, test: Mapping[str, Cell]) -> Cell:
        entries = (
            f"{part.label}: {_written(part, test[part.name])}"
            for part in self.parts
            if test.get(part.name) is not None
        )
        return self.parse(f"{as_text(cell)}\n{f' {_BETWEEN} '.join(entries)}")

    def _read(self, text: str) -> list[Row]:
        return [self._test(line) for line in text.splitlines() if line.strip()]

    def _test(self, line: str) -> Row:
        test: Row = {}
        unlabelled = [self._by_label[key(name)] for name in ("tested_on", "ach50")]
        for entry in line.split(_BETWEEN):
            label, _, text = entry.partition(":")
            part = self._by_label.get(key(label)) if text else None
            if part is None:
                if text or not unlabelled:
                    raise Unusable(f"“{entry.strip()}” is not part of a test. {self._how}")
                part, text = unlabelled.pop(0), label
            cell = part.parse(text, decimal=".")
            if isinstance(cell, Problem):
                raise Unusable(f"{cell.message} {self._how}")
            if cell is not None:
                test[part.name] = cell
        return test

    @property
    def _how(self) -> str:
        return f"Write each on a line, like 2024-03-02 {_BETWEEN} 5.2."

    def accepts(self, system: UnitSystem) -> str:
        return "A line for each test: its day, a bar and its ACH50"


def _written(part: Field, cell: Cell) -> str:
    value = part.export(cell, UnitSystem.SI)
    text = trimmed(value, 5) if isinstance(value, float) else as_text(value)
    unit = part.unit(UnitSystem.SI)
    if unit and unit.symbol not in part.label:
        text += f" {unit.symbol}"
    return " ".join(text.replace(_BETWEEN, "/").split())
