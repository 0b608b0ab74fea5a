"""A field is declared once. Forms, templates, import checks and docs all read the declaration."""

import datetime as dt
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from engine.inputs.attachments import Attachment
from engine.inputs.problems import Cell, Problem, Row, Value
from engine.inputs.terms import Lexicon, Terms, each_term, pieces, terms, terms_of
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import key, listed

MAX_TEXT_LENGTH = 2_000
_NOT_KNOWN = frozenset(map(key, (
    "", "n/a", "nan", "null", "unknown", "not known", "don't know", "tbd", "not available",
    "not entered", "not reported", "not recorded", "not sure", "unsure", "unk", "no data", "tbc",
    "not applicable", "withheld for confidentiality", "withheld to protect confidentiality",
    "inconnu", "inconnue", "s/o", "n/d",
)))  # fmt: skip
_SPREADSHEET_ERRORS = frozenset((
    "#DIV/0!", "#N/A", "#NAME?", "#NOM?", "#NULL!", "#NUM!", "#NOMBRE!", "#REF!", "#VALUE!",
    "#VALEUR!", "#SPILL!", "#CALC!",
))  # fmt: skip

_UNSEEN = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u00a0\u202f\u2028\u2029\ud800-\udfff\ufffe\uffff]"
)
_NO_WIDTH = re.compile(r"[\u200b\ufeff]|\r(?=\n)")
"""Text copied from a web page or a database holds spaces that do not break, some without width,
and control characters, which no workbook or report can hold."""


class Unusable(ValueError):
    """Raised by a field's conversion, with the sentence for the user."""


def as_text(raw: object) -> str:
    """A raw cell as the user saw it: 7.0 is `7`, a midnight is its date."""
    if isinstance(raw, str):
        if not raw.isprintable():
            raw = _UNSEEN.sub(" ", _NO_WIDTH.sub("", raw))
        if not raw.isascii():
            raw = unicodedata.normalize("NFC", raw)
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


def never(row: Row) -> bool:
    """The `applies` of a field that the form shows only once a file has filled it in."""
    return False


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
        if text in _SPREADSHEET_ERRORS:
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
        if unit and unit.symbol not in self.label:
            return f"{self.label} ({unit.symbol})"
        return self.label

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
    """Each list is separated by `|`."""

    code: str
    label: str
    spellings: str = ""
    topic: str = ""
    """One phrase may answer all the choices of a topic: `Gas furnace` is a fuel and a system."""
    cues: str = ""
    """Words that point to it in any phrase on its topic, in any order."""
    hints: str = ""
    """Cues that count only where no other does: a bungalow is detached unless it is a semi."""
    asked_as: str = ""
    """Headers under which `yes` means this option."""


_HARMLESS = each_term(
    "building general commercial public municipal private standard related administrative "
    "large small medium total main primary type system only"
)
"""Words that change no choice. Others may: a food bank is no bank."""
_CLAUSE_ENDS = re.compile(r"(?i)[,;()+]|\b(?:with|w/|but|avec)")
_is_about_something_else = re.compile(
    r"(?i)\b(?:no|not|none|without|w/o|sans|pas|aucune?|former(?:ly)?|was|removed|replaced"
    r"|proposed|planned|wants?|needs?|back[ -]?up|auxiliary|supplementa\w+|secondary|dhw"
    r"|garage)\b"
).search
_MOST_CHOICES_NAMED = 13
_NEAR_ENOUGH = 82
"""Of 100: about one slip in six letters."""
Phrases = list[tuple[Terms, str]]
"""Each with the code of its option."""


def _without_accents(text: str) -> str:
    """Accented letters are left out whole, as a file's wrong encoding may have garbled them."""
    return key(text.encode("ascii", "ignore").decode())


def _fullest_within(said: Terms, phrases: Phrases) -> list[str]:
    """The codes of the phrases that a text holds, unless a fuller one holds them: `End townhouse`
    names one option, though `townhouse` alone could be two."""
    found = [(own, code) for own, code in phrases if own <= said]
    kept = (code for own, code in found if not any(own < other for other, _ in found))
    return list(dict.fromkeys(kept))


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Field):
    options: tuple[Option, ...]
    filler: str = ""
    """Words that add nothing to an answer, such as `storeys` in `2 storeys`, separated by `|`."""
    keeps_any_words: ClassVar[bool] = False

    def _key(self, text: str) -> str:
        return re.sub(self.filler, "", key(text)) if self.filler else key(text)

    @cached_property
    def _spelled(self) -> list[tuple[str, str]]:
        spelled = ((o, s) for o in self.options for s in (o.code, o.label, *o.spellings.split("|")))
        return [(spelling, option.code) for option, spelling in spelled if spelling]

    @cached_property
    def _codes(self) -> dict[str, str]:
        return {self._key(spelling): code for spelling, code in self._spelled}

    @cached_property
    def _accented(self) -> dict[str, str]:
        return {_without_accents(one): code for one, code in self._spelled if not one.isascii()}

    @cached_property
    def _names(self) -> Phrases:
        return [(own, code) for one, code in self._spelled if (own := terms(one)) - _HARMLESS]

    @cached_property
    def _cues(self) -> Phrases:
        return [(terms(cue), o.code) for o in self.options for cue in o.cues.split("|") if cue]

    @cached_property
    def _hints(self) -> Phrases:
        return [(terms(hint), o.code) for o in self.options for hint in o.hints.split("|") if hint]

    @cached_property
    def _lexicon(self) -> Lexicon:
        phrases = (*self._names, *self._cues, *self._hints)
        return Lexicon(term for own, _ in phrases for term in own)

    @cached_property
    def labels(self) -> dict[str, str]:
        return {option.code: option.label for option in self.options}

    @property
    def topic(self) -> str:
        return self.options[0].topic if self.options else ""

    def _terms(self, text: str) -> Terms:
        return terms_of([self._lexicon.mended(word) for word in pieces(text)])

    def is_spelling(self, text: str) -> bool:
        return self._key(text) in self._codes

    def cued(self, text: str, *, hints: bool = True) -> list[str]:
        """The options that a phrase on this topic points to. What it denies is passed over."""
        clauses = (one for one in _CLAUSE_ENDS.split(text) if not _is_about_something_else(one))
        said = self._terms(" ".join(clauses))
        codes = _fullest_within(said, self._cues)
        if hints and not codes:
            codes = _fullest_within(said, self._hints)
        return [] if "or" in said and len(codes) == 1 else codes

    def readings(self, text: str) -> list[str]:
        """The codes of what the text may mean: one if it is clear, none if it is unknown."""
        if re.match(r"[-−]\d", text):
            return []
        if re.fullmatch(r"\d(?:\.\d+)?[eE][-+]?\d\d?", text):
            text = f"{float(text):g}"
        if code := self._codes.get(self._key(text)):
            return [code]
        if not re.search(r"[^\W\d_]{2}", text):
            return []
        if not text.isascii() and (code := self._accented.get(_without_accents(text))):
            return [code]
        said = self._terms(text)
        if self.topic and (cued := self.cued(text)):
            return cued
        telling = said - _HARMLESS
        return _fullest_within(said, [(own, code) for own, code in self._names if telling <= own])

    def suits(self, raw: object, unit: Unit | None = None) -> bool:
        return super().suits(raw, unit) or bool(self.readings(as_text(raw)))

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        codes = self.readings(text)
        if len(codes) == 1:
            return codes[0]
        if codes:
            could_be = listed([f"“{self.labels[code]}”" for code in codes], "or")
            raise Unusable(f"“{text}” could be {could_be}. Choose one.")
        raise Unusable(f"“{text}” is not one of the choices. {self._suggestion(text)}".strip())

    def likeliest(self, text: str) -> list[str]:
        """The codes to offer first for a cell that could not be read."""
        said = self._terms(text)
        within = _fullest_within(said, self._names)
        denies = _is_about_something_else(text)
        return self.readings(text) or self._near_spellings(text) or ([] if denies else within)

    def _near_spellings(self, text: str) -> list[str]:
        """A slip of the hand seldom changes the first letter, and `non` before a word does."""
        from rapidfuzz import fuzz, process  # the window starts without it

        typed = self._key(text)
        alike = [one for one in self._codes if one[:1] == typed[:1]] if len(typed) > 3 else []
        near = process.extract(typed, alike, scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH, limit=3)
        return list(dict.fromkeys(self._codes[spelling] for spelling, *_ in near))

    def _suggestion(self, text: str) -> str:
        if near := self._near_spellings(text):
            return f"Did you mean {listed([self.labels[code] for code in near], 'or')}?"
        few = len(self.options) <= _MOST_CHOICES_NAMED
        return f"They are: {self.accepts(UnitSystem.SI)}." if few else ""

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
