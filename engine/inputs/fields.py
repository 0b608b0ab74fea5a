"""A field is declared once. Forms, templates, import checks and docs all read the declaration."""

import datetime as dt
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import ClassVar

from engine.inputs.attachments import Attachment
from engine.inputs.problems import Cell, Problem, Row, Value
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import key, listed

MAX_TEXT_LENGTH = 2_000
_NOT_KNOWN = frozenset(
    key(word)
    for word in [
        "",
        "n/a",
        "nan",
        "null",
        "unknown",
        "not known",
        "don't know",
        "tbd",
        "not available",
        "not entered",
        "not applicable",
        "withheld for confidentiality",
        "withheld to protect confidentiality",
        "inconnu",
        "inconnue",
        "s/o",
        "n/d",
    ]
)
_SPREADSHEET_ERROR = re.compile(
    r"#(DIV/0!|N/A|NAME\?|NOM\?|NULL!|NUM!|NOMBRE!|REF!|VALUE!|VALEUR!|SPILL!|CALC!)"
)

_UNSEEN = str.maketrans("\u00a0\u202f", "  ", "\u200b\ufeff")
"""Text copied from a web page holds spaces that do not break, and some without width."""


class Unusable(ValueError):
    """Raised by a field's conversion, with the sentence for the user."""


def as_text(raw: object) -> str:
    """A raw cell as the user saw it: 7.0 is `7`, a midnight is its date."""
    if isinstance(raw, str):
        if not raw.isascii():
            raw = unicodedata.normalize("NFC", raw).translate(_UNSEEN)
        return raw.strip()
    if isinstance(raw, Problem):
        return raw.text
    if isinstance(raw, float) and raw.is_integer():
        return str(int(raw))
    if isinstance(raw, dt.datetime) and raw.time() == dt.time():
        return raw.date().isoformat()
    return "" if raw is None else str(raw)


def means_not_known(text: str) -> bool:
    return key(text) in _NOT_KNOWN


@dataclass(frozen=True, eq=False)
class Field:
    """Free text, and the base of the other kinds."""

    name: str
    label: str
    help: str = ""
    spellings: str = ""
    """Other column headers that mean this field, separated by `|`."""
    group: str = ""
    """The part of the form that it sits in."""
    needed: bool = False
    hint: str = ""
    """Shown in the empty box of a form."""
    in_template: bool = True
    """False keeps a rarely surveyed field out of the blank workbook. It imports all the same."""

    applies: Callable[[Row], bool] | None = None
    """Whether a form shows it for these entries. One that is filled in is always shown."""
    is_label: bool = False
    """No analysis reads it, so an edit of it leaves every result as it was reported."""

    keeps_any_words: ClassVar[bool] = True
    """Whether `n/a` and `unknown` are answers rather than blanks."""

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        """Check what was typed or found in a cell. `unit` applies when the cell names none."""
        if raw is None or isinstance(raw, Problem):
            return raw
        text = as_text(raw)
        if _SPREADSHEET_ERROR.fullmatch(text):
            return Problem(text, f"the cell holds the spreadsheet error {text}.")
        if len(text) > MAX_TEXT_LENGTH:
            return Problem(text, f"the entry is longer than {MAX_TEXT_LENGTH:,} characters.")
        if not text or (not self.keeps_any_words and self._means_not_known(text)):
            return None
        try:
            return self._convert(raw, text, unit, decimal)
        except Unusable as reason:
            return Problem(text, str(reason))

    def suits(self, raw: object, unit: Unit | None = None) -> bool:
        """Whether the cell speaks for this field, where a header could mean several."""
        return not isinstance(self.parse(raw, unit), Problem)

    def _means_not_known(self, text: str) -> bool:
        return means_not_known(text)

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        return text

    def unit(self, system: UnitSystem) -> Unit | None:
        return None

    def header(self, system: UnitSystem) -> str:
        """The label with its unit, as a column header."""
        unit = self.unit(system)
        return (
            f"{self.label} ({unit.symbol})"
            if unit and unit.symbol not in self.label
            else self.label
        )

    def export(self, cell: Cell, system: UnitSystem) -> Value | None:
        """The cell as a workbook holds it: unrounded, and read back unchanged by `parse`."""
        return as_text(cell) if isinstance(cell, Problem | Attachment) else cell

    def show(self, cell: Cell, system: UnitSystem) -> str:
        """The cell as a form or a report shows it."""
        return as_text(self.export(cell, system))

    def accepts(self, system: UnitSystem) -> str:
        """What may be entered, for help pages."""
        return "Text"


@dataclass(frozen=True, eq=False, kw_only=True)
class Code(Field):
    """Text with a fixed shape, kept in capitals."""

    pattern: str
    example: str
    keeps_any_words: ClassVar[bool] = False

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        code = " ".join(text.upper().split())
        if not re.fullmatch(self.pattern, code):
            raise Unusable(f"“{text}” does not look like {self.example}.")
        return code

    def accepts(self, system: UnitSystem) -> str:
        return f"Like {self.example}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Name(Field):
    """Free text that a calculation looks up, so `unknown` is a blank."""

    keeps_any_words: ClassVar[bool] = False


@dataclass(frozen=True)
class Option:
    code: str
    label: str
    spellings: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Field):
    options: tuple[Option, ...]
    filler: str = ""
    """Words that add nothing to an answer, such as `storeys` in `2 storeys`, separated by `|`."""
    keeps_any_words: ClassVar[bool] = False

    def _key(self, text: str) -> str:
        return re.sub(self.filler, "", key(text)) if self.filler else key(text)

    @cached_property
    def _codes(self) -> dict[str, str]:
        spelled = ((o, s) for o in self.options for s in (o.code, o.label, *o.spellings.split("|")))
        return {self._key(spelling): option.code for option, spelling in spelled if spelling}

    @cached_property
    def labels(self) -> dict[str, str]:
        return {option.code: option.label for option in self.options}

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        code = self._codes.get(self._key(text))
        if code is None or re.match(r"[-−]\d", text):
            raise Unusable(f"“{text}” is not one of the choices. {self._suggestion(text)}")
        return code

    def _suggestion(self, text: str) -> str:
        near = get_close_matches(
            self._key(text), self._codes, n=4, cutoff=0.6 if len(text) > 3 else 1
        )
        if labels := dict.fromkeys(self.labels[self._codes[spelling]] for spelling in near):
            return f"Did you mean {listed(labels, 'or')}?"
        return f"They are: {self.accepts(UnitSystem.SI)}."

    def export(self, cell: Cell, system: UnitSystem) -> Value | None:
        return (
            self.labels.get(cell, cell) if isinstance(cell, str) else super().export(cell, system)
        )

    def accepts(self, system: UnitSystem) -> str:
        return "; ".join(self.labels.values())


YES_OR_NO = (
    Option("no", "No", "0|0.0|n|false|non|faux|none|aucun|aucune"),
    Option("yes", "Yes", "1|1.0|y|true|oui|vrai|x"),
)


def map_distinct(convert: Callable[[object], Cell], cells: list[object]) -> list[Cell]:
    """Convert a column, doing the work once for each distinct entry."""
    if bool not in set(map(type, cells)):
        plain = {cell: convert(cell) for cell in set(cells)}
        return [plain[cell] for cell in cells]
    typed = list(zip(map(type, cells), cells, strict=True))  # True and 1 are different entries
    converted = {entry: convert(entry[1]) for entry in set(typed)}
    return [converted[entry] for entry in typed]
