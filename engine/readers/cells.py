"""A matched column's cells, understood as their author meant them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.inputs.fields import YES_OR_NO, Choice, Field, as_text
from engine.inputs.numeric_fields import Year
from engine.inputs.problems import Cell, Problem
from engine.inputs.schema import Schema
from engine.inputs.words import key
from engine.readers.answers import TableAnswers
from engine.readers.columns import Match, on_the_same_topic, priced
from engine.readers.headers import unit_of

_YES_OR_NO = Choice("", "", options=YES_OR_NO)


class UnknownWord(NamedTuple):
    field: Choice
    text: str
    header: str

    @property
    def name(self) -> str:
        """Under which `TableAnswers.words` answers it for this field alone."""
        return f"{self.field.name}:{key(self.text)}"

    @property
    def likeliest(self) -> str:
        return next((self.field.labels[code] for code in self.field.likeliest(self.text)), "CHOICE")


def _words_counted(field: Choice, header: str, cells: Iterable[object]) -> Counter[UnknownWord]:
    """Spellings that differ only in case or punctuation are one word."""
    counts: Counter[UnknownWord] = Counter()
    spellings: dict[str, str] = {}
    for text, count in Counter(map(as_text, cells)).items():
        if key(text) and not text.startswith(("#", "=")):  # a spreadsheet's error is no word
            counts[UnknownWord(field, spellings.setdefault(key(text), text), header)] += count
    return counts


class CellReader:
    def __init__(
        self, match: Match, field: Field, schema: Schema, answers: TableAnswers, decimal: str | None
    ) -> None:
        self._match, self._field, self._answers, self._decimal = match, field, answers, decimal
        self._others = on_the_same_topic(field, schema)
        self._answered = {key(name): name for name in answers.words}
        self.has_problems = False
        self.unknown: Counter[UnknownWord] = Counter()
        self.explained: Counter[UnknownWord] = Counter()
        """The words that the user's answers settled."""
        self._explained: set[object] = set()
        self.understood: list[str] = []
        """The phrases that are no known spelling, each with what it was taken for."""

    def column(self, raw: list[object], units: list[object] | None = None) -> list[Cell]:
        """`units` are the cells of the column that names each row's unit."""
        if units:
            cells = list(map(self._with_unit, raw, units))
            self.has_problems = Problem in map(type, cells)
            return cells
        if self._match.per:
            raw = [priced(one, self._match.per) for one in raw]
        cells = self._each_entry_once(raw)
        if isinstance(self._field, Choice) and self.has_problems:
            bad = (one for one, cell in zip(raw, cells, strict=True) if type(cell) is Problem)
            self.unknown = _words_counted(self._field, self._match.header, bad)
        if isinstance(self._field, Choice) and self._explained:
            self.explained = _words_counted(
                self._field, self._match.header, filter(self._explained.__contains__, raw)
            )
        self.understood.sort()
        return cells

    def _each_entry_once(self, raw: list[object]) -> list[Cell]:
        needs_judging = self._answered or isinstance(self._field, Choice | Year)
        read = self._as_meant if needs_judging else self._parse

        @lru_cache(maxsize=None, typed=True)  # True and 1 are different entries
        def cell_of(entry: object) -> Cell:
            cell = read(entry)
            self.has_problems |= type(cell) is Problem
            return cell

        return list(map(cell_of, raw))

    def _parse(self, raw: object) -> Cell:
        return self._field.parse(raw, self._match.unit, self._decimal)

    def _with_unit(self, raw: object, written: object) -> Cell:
        text, unit_text = as_text(raw), as_text(written)
        unit = unit_of(self._field, unit_text)
        cell = self._field.parse(raw, unit, self._decimal)
        if unit or not cell or type(cell) is Problem:
            return cell
        cause = (
            f"“{unit_text}” is not a unit of {self._field.label}" if unit_text else "it has no unit"
        )
        return Problem(f"{text} {unit_text}".strip(), f"{cause}. Write the unit after the number.")

    def _as_meant(self, raw: object) -> Cell:
        cell, text, field = self._parse(raw), as_text(raw), self._field
        if name := self._answer_for(text, is_unread=type(cell) is Problem):
            answered = self._parse(self._answers.words[name])
            if type(answered) is not Problem:
                self._answers.used.add(("--means", name))
                self._explained.add(raw)
                return answered
        if self._match.yes and (said := _YES_OR_NO.parse(raw)) == "yes":
            return self._match.yes
        if self._match.yes and said == "no" and type(no := self._parse("no")) is str:
            return no
        if type(cell) is Problem:
            return None if self._answers_another_field(text) else cell
        if isinstance(field, Choice) and isinstance(cell, str) and not field.is_spelling(text):
            self.understood.append(f"“{text}” as {field.labels[cell]}")
        elif isinstance(field, Year) and cell and str(cell) not in text and text.endswith("s"):
            self.understood.append(f"“{text}” as {cell}")
        return cell

    def _answer_for(self, text: str, *, is_unread: bool) -> str | None:
        """An answer that names no field is only for cells that could not be read."""
        if not self._answered or not key(text):
            return None
        for_the_field = self._answered.get(key(f"{self._field.name}:{text}"))
        return for_the_field or (self._answered.get(key(text)) if is_unread else None)

    def _answers_another_field(self, text: str) -> bool:
        """`Gas`, under `Heating`, names the fuel and leaves the system open."""
        if not isinstance(self._field, Choice) or self._field.needed or self._field.readings(text):
            return False
        return any(len(other.cued(text)) == 1 for other in self._others)


def also_said(field: Field, raw: list[object], schema: Schema) -> Iterator[tuple[str, list[Cell]]]:
    """What a column's phrases say of other fields: `Bungalow` is a type, and one storey."""
    others = on_the_same_topic(field, schema)
    if not others or not isinstance(field, Choice):
        return
    # The field's own codes and labels say no more, so that an export imports again unchanged.
    own = {*field.labels, *field.labels.values()}
    phrases = [one for one in set(raw) if type(one) is str and one not in own]
    for other in others:
        said = {one: codes[0] for one in phrases if len(codes := other.cued(as_text(one))) == 1}
        if said:
            yield other.name, [said.get(one) if type(one) is str else None for one in raw]
