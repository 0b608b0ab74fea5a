"""Fields that hold numbers: one with its unit, a year, or a short table of pairs."""

import datetime as dt
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, cast

from engine.inputs import numbers
from engine.inputs.dates import date_readings, with_year_first
from engine.inputs.fields import Field, Unusable, as_text
from engine.inputs.problems import Cell, Problem, Value
from engine.inputs.units import LENGTH, PERCENT, THERMAL_RESISTANCE, Quantity, Unit, UnitSystem
from engine.inputs.words import counted, key, listed

_LARGE_UNIT = 100
_FEET_AND_INCHES = re.compile(r"(\d+) ?(?:['’]|ft|pi)[ -]?(\d\d?) ?(?:[\"”]|in|po)?")
_ROUGHLY = re.compile(
    r"(?i)^[~≈]|\(?\b(?:approx\w*|about|around|roughly|est(?:imated?)?|env(?:iron)?)\b\.?\)?"
    r"|(?<=\d) ?(?:±|\+/-|\?|-?ish)$"
)
_R_VALUE_AMONG_WORDS = re.compile(r"(?:[^\d+]|2 ?x ?\d+)*?\b(R(?:SI)?[ -]?[\d.]+)[^\d+]*").fullmatch
"""`2x4 wall, R-12 batts`. With a second figure, the layers would have to be added."""
_DECADE = re.compile(r"(?i)(?:(early|mid|late)[ -]?)?(\d{3})0['’]?s").fullmatch
_YEAR_OF_DECADE = {"early": 2, "late": 8}
_SPAN = re.compile(r"(\d{4})\s?(?:[-–]|to|à)\s?(\d{4}|[1-9]\d)").fullmatch
_YEARS_OF_A_PERIOD = range(4, 31)
"""A shorter span is a fiscal year or a slip, and a longer one tells too little."""
_FIRST_SERIAL_YEAR = 1990
"""Smaller numbers with five digits are likelier slips, like 20015, than a spreadsheet's days."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Field):
    low: float
    high: float
    quantity: Quantity | None = None
    decimals: int = 2
    usual: tuple[float, float] | None = None
    """Where a survey's median lies, in SI. It tells the unit when a header names none."""
    zero_words: str = ""
    """Words that mean zero, such as `none` for insulation, separated by `|`."""
    too_high: str = ""
    """The likely cause of a value above `high`."""
    too_low: str = ""
    unit_beside: bool = False
    """Another column may name the unit, so a header need not."""
    keeps_any_words: ClassVar[bool] = False

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        plain = type(raw) is str and (decimal == "." or "." not in raw) and numbers.PLAIN(raw)
        if plain or type(raw) is float:  # nearly every cell of a large file
            number = float(cast("str | float", raw))
            value = unit.to_si(number) if unit else number
            if self.low <= value <= self.high:
                return value
        return super().parse(raw, unit, decimal)

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        if isinstance(raw, float):
            decimal = "."
        unit = unit or self.unit(UnitSystem.SI)
        if self.zero_words and key(text) in self.zero_words.split("|"):
            return 0.0
        height = _FEET_AND_INCHES.fullmatch(text) if self.quantity is LENGTH else None
        inches = height and (str(12 * int(height[1]) + int(height[2])), "in")
        figure = _ROUGHLY.sub("", text)
        if self.quantity is THERMAL_RESISTANCE and (among := _R_VALUE_AMONG_WORDS(text)):
            figure = among[1]
        digits, written_unit = inches or numbers.split_unit(figure) or ("", "")
        found = numbers.readings(digits) if digits else {}
        if written_unit:
            unit = self.quantity.find(written_unit) if self.quantity else None
        if not found or (written_unit and not unit):
            symbols = dict.fromkeys(u.symbol for u in self.quantity.units) if self.quantity else ()
            units = listed(symbols, "or") if symbols else ""
            raise Unusable(f"“{text}” is not a number{f' in {units}' if units else ''}.")
        candidates = {found[decimal]} if decimal in found else set(found.values())
        values = sorted(unit.to_si(v) if unit else v for v in candidates)
        if unit is PERCENT.si and not written_unit:  # a spreadsheet holds 92 % as 0.92
            values = [round(100 * v, 9) if v < self.low else v for v in values]
        possible = [v for v in values if math.isfinite(v) and self.low <= v <= self.high]
        # Nobody gives a round figure three decimals, unless its unit is large: 1,250 MWh.
        if len(possible) > 1 and (self.decimals or (unit and unit.in_si > _LARGE_UNIT)):
            raise Unusable(
                f"“{text}” could be {min(candidates):g} or {max(candidates):g}. "
                "Write it without a thousands separator."
            )
        if not possible:
            cause = self.too_high if values[0] > self.high else self.too_low
            raise Unusable(f"“{text}” is outside {self._limits(unit)}. {cause}".strip())
        return possible[-1]

    def _limits(self, unit: Unit | None) -> str:
        low, high = (
            numbers.trimmed(unit.from_si(v) if unit else v, self.decimals, grouped=True)
            for v in (self.low, self.high)
        )
        return f"{low} to {high}{f' {unit.symbol}' if unit else ''}"

    def unit(self, system: UnitSystem) -> Unit | None:
        return self.quantity.shown_in(system) if self.quantity else None

    def export(self, cell: Cell, system: UnitSystem) -> Value | None:
        if isinstance(cell, float | int) and (unit := self.unit(system)):
            return unit.from_si(cell)
        return super().export(cell, system)

    def show(self, cell: Cell, system: UnitSystem) -> str:
        value = self.export(cell, system)
        return numbers.trimmed(value, self.decimals) if isinstance(value, float) else as_text(value)

    def accepts(self, system: UnitSystem) -> str:
        return self._limits(self.unit(system))


@dataclass(frozen=True, eq=False, kw_only=True)
class Amount(Number):
    """Energy or money, which may be of any size. Unless its file shows otherwise, `1,850` is
    1850 and `1.850` is 1.85."""

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        raw = numbers.credit_as_minus(raw) if isinstance(raw, str) else raw
        return super().parse(raw, unit, decimal or ".")


ANY_AMOUNT = Amount("", "", low=-math.inf, high=math.inf)
"""Reads a figure before its field is known."""
FRACTION = Unit("fraction", 100)


@dataclass(frozen=True, eq=False, kw_only=True)
class Share(Number):
    """A part of a whole, kept in percent. `0.4`, `40` and `40 %` are the same."""

    low: float = 0
    high: float = 100
    quantity: Quantity | None = PERCENT
    decimals: int = 1

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        cell = super().parse(raw, unit, decimal)
        if unit is not FRACTION and isinstance(cell, float) and cell < 1 and "%" not in str(raw):
            return FRACTION.to_si(cell)
        return cell

    def export(self, cell: Cell, system: UnitSystem) -> Value | None:
        small = isinstance(cell, float) and 0 < cell < 2  # bare, it would read as a fraction
        return f"{cell:g} %" if small else super().export(cell, system)


@dataclass(frozen=True, eq=False, kw_only=True)
class Year(Field):
    """A year, given alone or inside a date in any spelling: the order of day and month is moot.
    A decade or a period stands for its middle."""

    low: int
    high: int
    keeps_any_words: ClassVar[bool] = False

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        plain = re.fullmatch(r"(\d)[,.\s'’]?(\d{3})(?:[.,]0+)?", text)
        if plain:
            years = [plain[1] + plain[2]]
        elif middle := _middle_of_a_period(text):
            years = [str(middle)]
        elif re.fullmatch(r"\d{4}[.,]\d+|[-−]\d+|\d{4}'?s|\d{4}\s?[-–/]\s?(1[3-9]|[2-9]\d)", text):
            years = []  # a fraction, a century or a span of years
        else:
            years = re.findall(r"(?<!\d)(\d{4})(?:[01]\d[0-3]\d)?(?!\d)", text.split(":")[0])
            years = years or _years_of_a_short_date(text)
        if len(years) != 1 or re.search(r"(?i)[<>]|\b(pre|post|before|after|avant|après)\b", text):
            is_serial = re.match(r"\d{5}\b", text)
            serial = " If it is a date, format the cell as one." if is_serial else ""
            raise Unusable(f"“{text}” is not one year with four digits.{serial}")
        if not self.low <= int(years[0]) <= self.high:
            raise Unusable(f"“{text}” is outside {self.low} to {self.high}.")
        return int(years[0])

    def accepts(self, system: UnitSystem) -> str:
        return f"A year from {self.low} to {self.high}, or a date"


def _middle_of_a_period(text: str) -> int | None:
    """Of `1950s` or `1946-60`. `1900s` may be a whole century."""
    if (decade := _DECADE(text)) and (decade[1] or not decade[2].endswith(("80", "90"))):
        first = 10 * int(decade[2])
        middle = first + _YEAR_OF_DECADE.get((decade[1] or "").lower(), 5)
        return min(middle, max(first, dt.date.today().year))
    if (span := _SPAN(text)) and not re.fullmatch(r"\d{4}-1[012]", text):  # that is a month
        first, last = int(span[1]), int(span[1][: 4 - len(span[2])] + span[2])
        return (first + last + 1) // 2 if last - first in _YEARS_OF_A_PERIOD else None
    return None


def _years_of_a_short_date(text: str) -> list[str]:
    """Of `14-Mar-24`, `3/14/24` or a spreadsheet's day. `24-03-14` has two."""
    dates = [*date_readings(text).values()]
    if "-" in text:
        dates += date_readings(with_year_first(text)).values()
    first = _FIRST_SERIAL_YEAR if re.match(r"\d{5}", text) else 0
    return sorted({str(d.year) for d in dates if first <= d.year <= dt.date.today().year + 1})


# A field whose one cell holds a short table of paired numbers, such as a test's readings.
#
# The cell is text, `-50 310; -45 277 out`, so it is saved, exported and undone like any other.

_BLANK, _OUT = "?", "out"


class Entry(NamedTuple):
    x: Cell
    y: Cell
    used: bool = True


def _word(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.10g}"
    return re.sub(r"[\s;]", "_", as_text(cell)) or _BLANK


@dataclass(frozen=True, eq=False, kw_only=True)
class PointList(Field):
    x: Number
    y: Number
    keeps_any_words: ClassVar[bool] = False

    def entries(self, cell: Cell) -> list[Entry]:
        """The rows of a cell, bad and half-typed ones included."""
        rows = ([*row.split(), _BLANK] for row in as_text(cell).split(";") if row.strip())
        return [
            Entry(self.x.parse(x, decimal="."), self.y.parse(y, decimal="."), _OUT not in rest)
            for x, y, *rest in rows
        ]

    def points(self, cell: Cell) -> list[tuple[float, float, bool]]:
        """The complete rows."""
        entries = self.entries(cell) if isinstance(cell, str) else []
        return [
            (x, y, used) for x, y, used in entries if isinstance(x, float) and isinstance(y, float)
        ]

    def cell(self, entries: Iterable[Entry]) -> Cell:
        rows = (e for e in entries if e.x is not None or e.y is not None)
        return self.parse(
            "; ".join(f"{_word(x)} {_word(y)}{'' if used else f' {_OUT}'}" for x, y, used in rows)
        )

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        if any(set(row.split()[2:]) - {_OUT} for row in text.split(";")):
            raise Unusable(f"write them as {self.accepts(UnitSystem.SI).lower()}.")
        for number, entry in enumerate(self.entries(text), 1):
            for cell in entry[:2]:
                if isinstance(cell, Problem):
                    raise Unusable(f"in reading {number}, {cell.message}")
        return text

    def show(self, cell: Cell, system: UnitSystem) -> str:
        return counted(len(self.entries(cell)), "reading") if cell else ""

    def accepts(self, system: UnitSystem) -> str:
        x, y = (field.header(UnitSystem.SI) for field in (self.x, self.y))
        return f"Pairs of {x} and {y} between semicolons, with “{_OUT}” after one to exclude"
