"""What the user says of a table where the table itself does not tell."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.inputs.dates import Order


@dataclass(frozen=True, eq=False)
class TableAnswers:
    """Each applies to whichever sheets it fits, so one set serves all the files of a command."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """For a header or a column's letter: `FIELD`, `UNIT`, `FIELD:UNIT`, or nothing if unused."""
    words: Mapping[str, str] = field(default_factory=dict)
    """For a cell's text, or `FIELD:TEXT`: what to read in its place, or nothing for a blank."""
    for_all: Mapping[str, str] = field(default_factory=dict)
    """For a field: its entry in every row that has none."""
    order: Order | None = None
    year_first: bool = False
    decimal: str | None = None
    header_row: int | None = None
    """The header's last row, from 1."""
    sheets: tuple[str, ...] = ()
    """The only ones to read, of a file that has any of them."""
    used: set[tuple[str, str]] = field(default_factory=set)
    """The option and the name of each answer that has fitted a sheet, so that a slip is noticed."""

    def unused(self) -> list[str]:
        given = {
            "--column": self.columns,
            "--means": self.words,
            "--for-all": self.for_all,
            "--sheet": self.sheets,
        }
        causes = {
            "--column": "no column has that header, or the field or unit is unknown",
            "--means": "no cell holds that, or its column has no such choice",
            "--for-all": "there is no such field, or it cannot hold that",
            "--sheet": "there is no such sheet",
        }
        return [
            f"{option} “{name}”: {causes[option]}."
            for option, names in given.items()
            for name in names
            if (option, name) not in self.used
        ]


NO_ANSWERS = TableAnswers()
