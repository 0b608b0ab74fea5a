"""Which rows under a header hold records, rather than totals, remarks or the header again."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field

from engine.inputs.dates import Date, date_readings
from engine.inputs.fields import Choice, Name, as_text
from engine.inputs.numeric_fields import ANY_AMOUNT, Number
from engine.inputs.words import has_letters
from engine.readers.layout import Layout

_WORD = (
    r"(?:(?:grand|sub|sous)[ -]?)?(?:totals?|totaux|tot|sum|somme|averages?|avg|mean|moyenne|moy"
    r"|m[eé]diane?|min(?:imum)?|max(?:imum)?|count|st(?:an)?d(?:ard)?\.? ?dev(?:iation)?)"
)
_FILLER = (
    r"annual|annuel(?:le)?|yearly|monthly|daily|year|ytd|overall|g[eé]n[eé]ral|weighted|portfolio"
    r"|all|of|for|(?:fy ?)?\d{4}"
)
is_total = re.compile(
    rf"(?i)\W*(?:(?:{_FILLER})\W+)*{_WORD}(?:\W+(?:{_FILLER}|{_WORD}))*\W*"
).fullmatch
"""`Total`, `Annual average:`, `2023 total`: words that are hardly anything's name."""
may_be_total = re.compile(rf"(?i)\W*{_WORD}\b|.*[ _-](?:sub-?)?(?:totals?|average)\W*$").match
"""Also `Total Fitness` and `B1 Total`, where the rest of the row must tell."""
is_remark = re.compile(
    r"(?i)\*|#\s|(?:notes?|sources?|remarques?|legend)\s*(?:\d\s*)?(?::|$)"
    r"|(?:prepared|printed|generated|exported|checked|approved|préparé) (?:by|on|at|par|le)\b"
    r"|page \d+(?: ?(?:of|de|/) ?\d+)?$|end of (?:report|file|data)|.*:$"
).match


_says_something = re.compile(r"[^\W_]").search  # unlike a blank, or a rule of dashes
_WORDS_OF_A_SENTENCE = 4


@dataclass
class SortedRows:
    """Indexes in the grid."""

    records: list[int] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)
    remarks: list[int] = field(default_factory=list)


def sort_rows(layout: Layout) -> SortedRows:
    return _Sorter(layout).sort()


def _texts(cells: list[object]) -> list[str]:
    return list(filter(_says_something, map(as_text, cells)))


def _first_text(cells: list[object]) -> str:
    if cells and type(first := cells[0]) is str and first.isalnum():  # nearly always, and quicker
        return first
    return next(filter(_says_something, map(as_text, cells)), "")


class _Sorter:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._grid = layout, layout.grid
        fields = {at: match.field for at, match in enumerate(layout.matches) if match.field}
        self._fields = fields
        self._kinds = [at for at, f in fields.items() if f.needed and isinstance(f, Choice | Name)]
        self._dates = [at for at, f in fields.items() if isinstance(f, Date)]
        self._telling = self._kinds + self._dates
        """Columns that a record fills and a total does not."""
        self._gappy = {
            row
            for at in self._telling or fields
            for row, cells in enumerate(self._grid.rows)
            if at >= len(cells) or cells[at] is None or cells[at] == ""
        }

    def sort(self) -> SortedRows:
        rows, start = self._grid.rows, self._layout.first_row
        above = [texts for cells in rows[:start] if (texts := _texts(cells))]
        openings = {texts[0] for texts in above}
        firsts = list(map(_first_text, rows[start:]))
        uses = Counter(firsts)
        doubtful = {text for text in uses if text in openings or may_be_total(text)}
        found = SortedRows()
        for row, first in enumerate(firsts, start):
            if not first:
                continue
            if first not in doubtful and row not in self._gappy:
                found.records.append(row)
            elif (texts := _texts(rows[row])) in above:
                continue
            elif self._is_total(row, texts, uses[first] > 1):
                found.totals.append(row)
            elif self._is_remark(row, texts, set_apart=row > start and not firsts[row - start - 1]):
                found.remarks.append(row)
            else:
                found.records.append(row)
        if len(found.records) > 2 and self._adds_up(found.records[-1], found.records[:-1]):
            found.totals = sorted([*found.totals, found.records.pop()])
        return found

    def _tells(self, row: int, column: int) -> bool:
        """An average of storeys may happen to be a choice, so a kind must be in words."""
        cell = self._grid.cell(row, column)
        if column in self._dates:
            return bool(date_readings(cell))
        return bool(has_letters(as_text(cell))) and type(self._fields[column].parse(cell)) is str

    def _is_total(self, row: int, texts: list[str], repeated: bool) -> bool:
        if is_total(texts[0]):
            others = (at for at in self._kinds if as_text(self._grid.cell(row, at)) != texts[0])
            return not any(self._tells(row, at) for at in others)
        if self._telling:
            described = any(self._tells(row, at) for at in self._telling)
            return not described and bool(may_be_total(texts[0]) or any(map(is_total, texts)))
        checked = [at for at, one in self._fields.items() if isinstance(one, Choice | Number)]
        if any(self._tells(row, at) for at in checked):
            return False
        mislaid = any(is_total(as_text(self._grid.cell(row, at))) for at in checked)
        return mislaid or (bool(may_be_total(texts[0])) and not repeated)

    def _is_remark(self, row: int, texts: list[str], *, set_apart: bool) -> bool:
        """A record with nothing but its name is none: it stays, to be told what it lacks."""
        if len(texts) > 2:
            return False
        sentence = len(texts[0].split()) >= _WORDS_OF_A_SENTENCE and not texts[0][0].isdigit()
        return bool(is_remark(texts[0])) or (set_apart and sentence and len(texts) == 1)

    def _adds_up(self, row: int, others: list[int]) -> bool:
        """A last row without a label, whose numbers are the sums of those above."""
        cells = {at: c for at, c in enumerate(self._grid.rows[row]) if _says_something(as_text(c))}
        if any(has_letters(as_text(cell)) for cell in cells.values()) or row not in self._gappy:
            return False
        columns = [at for at in cells if isinstance(self._fields.get(at), Number)]
        return 2 * sum(self._is_sum(row, others, at) for at in columns) >= max(len(columns), 1)

    def _is_sum(self, row: int, others: list[int], column: int) -> bool:
        last, *rest = (ANY_AMOUNT.parse(self._grid.cell(at, column)) for at in (row, *others))
        parts = [cell for cell in rest if isinstance(cell, float) and cell]
        return (
            isinstance(last, float)
            and len(parts) > 1
            and math.isclose(last, math.fsum(parts), rel_tol=1e-3)
        )
