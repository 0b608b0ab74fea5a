"""A first pass over a workbook's XML: its size, and what the fast reader does not tell."""

from dataclasses import dataclass, field

from engine.inputs.problems import Problem
from engine.sheets.grid import Merge

NO_SAVED_VALUE = "the formula has no saved value. Open the workbook in Excel and save it again."


@dataclass
class Scan:
    """Of one sheet."""

    cells: dict[tuple[int, int], str | Problem] = field(default_factory=dict)
    """By row and column: formulas with no saved value, and a 7 that is shown as 007."""
    merges: list[Merge] = field(default_factory=list)
