"""A sheet of bills while its columns are being matched, with their words and their values."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from engine.inputs import numbers
from engine.inputs.fields import Field, as_text, means_not_known
from engine.inputs.numeric_fields import Amount
from engine.inputs.units import Unit
from engine.inputs.words import listed
from engine.readers.bill_words import Words, words_of
from engine.readers.columns import MOST, Match
from engine.readers.grid import cell_at, put
from engine.readers.layout import Layout
from engine.site.bills import BILL
from engine.site.fuels import fuels_named

_ROWS_JUDGED, _CELLS_JUDGED = 200, 30


@dataclass(eq=False)
class BillColumn:
    at: int
    match: Match
    """What the header's spelling alone gave."""
    words: Words
    cells: list[object]

    @cached_property
    def filled(self) -> list[object]:
        return [cell for cell in self.cells if as_text(cell)]

    @cached_property
    def _judged(self) -> list[object]:
        """Without the header, where it is repeated down the sheet."""
        return [cell for cell in self.filled[:_CELLS_JUDGED] if as_text(cell) != self.match.header]

    def mostly(self, suits: Callable[[object], object]) -> bool:
        allowed = round((1 - MOST) * len(self._judged))
        unsuited = (cell for cell in self._judged if not suits(cell))
        return bool(self._judged) and len(list(islice(unsuited, allowed + 1))) <= allowed

    def holds(self, field: Field) -> bool:
        return self.mostly(lambda cell: isinstance(field.parse(cell), str | float))

    def figures(self, decimal: str | None = None) -> list[float | None]:
        return [figure_in(cell, decimal) for cell in self.cells]

    @property
    def size(self) -> float:
        return sum(abs(figure or 0) for figure in self.figures())

    @property
    def is_figures(self) -> bool:
        """A spelled header is trusted over cells that are all blank or bad."""
        if self.match.field and isinstance(self.match.field, Amount):
            return not self.mostly(lambda cell: fuels_named(as_text(cell)))
        return self.mostly(lambda cell: figure_in(cell) is not None)


def figure_in(cell: object, decimal: str | None = None) -> float | None:
    parsed = BILL["amount"].parse(cell, None, decimal)
    if isinstance(parsed, str):
        return float(parsed.split()[0])
    parsed = parsed if isinstance(parsed, float) else BILL["cost"].parse(cell, None, decimal)
    return parsed if isinstance(parsed, float) else None


class BillSheet:
    """Matches the columns one kind at a time. A column that is worked out joins the grid."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.matches = list(layout.matches)
        rows = layout.grid.rows[layout.first_row :]
        step = len(rows) // _ROWS_JUDGED + 1
        self.is_sampled = step > 1
        self.columns = [
            BillColumn(
                at, match, words_of(match.header), [cell_at(row, at) for row in rows[::step]]
            )
            for at, match in enumerate(layout.matches)
        ]

    def free(self) -> list[BillColumn]:
        return [
            c for c in self.columns if not (self.matches[c.at].field or self.matches[c.at].spent)
        ]

    def matched(self, name: str) -> BillColumn | None:
        return next((c for c in self.columns if self.matches[c.at].field is BILL[name]), None)

    def has(self, name: str) -> bool:
        return any(m.field is BILL[name] for m in self.matches) or BILL[name] in self.layout.for_all

    def take(
        self, column: BillColumn, name: str, unit: Unit | None = None, note: str = "", ask: str = ""
    ) -> None:
        if not any(match.field is BILL[name] for match in self.matches):
            self.matches[column.at] = Match(column.match.header, BILL[name], unit, ask, note)

    def ask(self, column: BillColumn, question: str) -> None:
        self.matches[column.at] = replace(self.matches[column.at], question=question)

    def release(self, column: BillColumn) -> None:
        self.matches[column.at] = Match(column.match.header)

    def spend(self, column: BillColumn) -> None:
        """What it says is read from another column."""
        self.matches[column.at] = Match(column.match.header, spent=True)

    def derive(self, match: Match, cell_of: Callable[[list[object]], object]) -> None:
        """Add a column whose cells follow from their rows."""
        grid, first, at = self.layout.grid, self.layout.first_row, len(self.matches)
        rows = list(grid.rows)
        put(rows, first - 1, at, match.header)
        for row in range(first, len(rows)):
            if (cell := cell_of(rows[row])) is not None:
                put(rows, row, at, cell)
        self.layout = replace(self.layout, grid=replace(grid, rows=rows))
        self.matches.append(match)

    def add_up(self, parts: Sequence[BillColumn], name: str, unit: Unit | None = None) -> None:
        texts = (as_text(cell) for part in parts for cell in part.filled)
        decimal = self.layout.answers.decimal or numbers.decimal_mark(texts)

        def total(row: list[object]) -> object:
            cells = [
                cell
                for part in parts
                if not means_not_known(as_text(cell := cell_at(row, part.at)))
            ]
            figures = [figure_in(cell, decimal) for cell in cells]
            if None in figures:
                return cells[figures.index(None)]
            return math.fsum(filter(None, figures)) if figures else None

        note = f"is the sum of {headers_of(parts)}"
        self.derive(Match(BILL[name].label, BILL[name], unit, note=note), total)
        for part in parts:
            self.spend(part)


def headers_of(columns: Iterable[BillColumn]) -> str:
    return listed(f"“{column.match.header}”" for column in columns)
