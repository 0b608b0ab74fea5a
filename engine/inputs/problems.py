"""What is wrong with an input, and where."""

from dataclasses import dataclass

from engine.inputs.attachments import Attachment
from engine.inputs.words import capitalised


class InputError(Exception):
    """A whole file or request is refused. The message is written for the user."""


def column_letter(index: int) -> str:
    """A spreadsheet's name for a zero-based column: 0 is A, 26 is AA."""
    rest, last = divmod(index, 26)
    return (column_letter(rest - 1) if rest else "") + chr(ord("A") + last)


def column_index(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**i for i, letter in enumerate(letters[::-1])) - 1


@dataclass(frozen=True, slots=True)
class Place:
    """A cell as the user's spreadsheet program numbers it."""

    sheet: str
    row: int
    column: str

    def __str__(self) -> str:
        return f"{self.sheet}, row {self.row}, column {self.column}"


@dataclass(frozen=True, slots=True)
class Problem:
    """An entry that could not be used. It stands in the cell, so what was typed is not lost."""

    text: str
    message: str
    place: Place | None = None

    @property
    def sentence(self) -> str:
        return capitalised(self.message)

    def describe(self, label: str) -> str:
        where = f" ({self.place})" if self.place else ""
        return f"{label}{where}: {self.message} It was left out."


Value = float | int | str
Cell = Value | Attachment | Problem | None
"""A checked value in SI, an entry that failed its check, or nothing. Missing is never zero."""

Row = dict[str, Cell]
Columns = dict[str, list[Cell]]


def with_cells(row: Row, cells: Row) -> Row:
    """A changed copy. A row holds no blanks."""
    return {name: cell for name, cell in (row | cells).items() if cell is not None}
