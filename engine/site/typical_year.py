"""The kind of field that holds a weather file's climate."""

from dataclasses import dataclass
from typing import ClassVar

from engine.inputs.fields import Field, Unusable, as_text
from engine.inputs.problems import Cell, Value
from engine.inputs.units import Unit, UnitSystem


@dataclass(frozen=True, eq=False)
class OwnClimate(Field):
    """A weather file's monthly means, kept in the job so that it does not need the file again."""

    keeps_any_words: ClassVar[bool] = False

    @staticmethod
    def write(name: str, temperatures_c: list[float], winds_m_s: list[float]) -> str:
        return f"{name} | " + " ".join(f"{value:.2f}" for value in temperatures_c + winds_m_s)

    @staticmethod
    def read(text: str) -> tuple[str, list[float]]:
        """The name, and twelve temperatures followed by twelve winds."""
        name, _, numbers = text.rpartition(" | ")
        return name, [float(number) for number in numbers.split()]

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        try:
            values = self.read(text)[1]
        except ValueError:
            values = []
        if (
            len(values) != 24
            or not all(abs(value) <= 70 for value in values)
            or min(values[12:]) < 0
        ):
            raise Unusable("load an EPW file to fill this, or clear it.")
        return text

    def show(self, cell: Cell, system: UnitSystem) -> str:
        return self.read(cell)[0] if isinstance(cell, str) else as_text(cell)

    def accepts(self, system: UnitSystem) -> str:
        return "Filled from an EPW file"
