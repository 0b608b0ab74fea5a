"""A column of readings as numbers: decimal marks, units in the cell, states, and bad cells."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.inputs import numbers
from engine.inputs.fields import as_text, means_not_known
from engine.inputs.frames import Flags
from engine.inputs.words import key
from engine.readers.series.cells import is_number
from engine.readers.series.questions import Question
from engine.readers.series.table import Cells, Column, Table
from engine.site.series.channel import Floats
from engine.site.series.units import Kind, is_known_unit, is_metered, meter_unit

NO_READING = ("", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "null", "NULL", "No Data", "Data Loss")
_GAPS = {"dataloss", "none", "missing", "m", "nil", "novalue", "offline", "unavailable"}
"""What loggers write for no reading, besides the words that any table uses."""
_STATES = {
    word: float(level)
    for level, names in enumerate(
        ("off false no closed unoccupied unocc inactive stop stopped disabled non faux cool",
         "on true yes open occupied occ active run running enabled oui vrai heat")
    )
    for word in names.split()
}  # fmt: skip
_PLACEHOLDERS = (-999, -999.9, -9_999, -9_999.9, -99_999, -32_768)
_LARGEST = 1e15
_TEXTS_SAMPLED = 2_000


@dataclass(frozen=True)
class Numbers:
    values: Floats
    bad: Flags
    unit: str = ""
    """Written in the cells."""
    is_text: bool = False
    """Most of its entries are words, so it is no column of readings."""


def stated_decimal(texts: Sequence[str], separator: str) -> str | None:
    """The mark that a file's first rows show. None if the whole file must be searched."""
    marked = [text for text in texts if ("," in text or "." in text) and is_number(text)]
    plain = separator != ";" and not any("," in text for text in marked)
    plain |= any(re.fullmatch(r"[-+]\d{4},\d", text) for text in marked)  # NOAA's value and quality
    return "." if plain and marked else numbers.decimal_mark(marked)


def settle_decimal(table: Table, answer: str | None, separator: str) -> str:
    """`1.250` needs asking only in a file with semicolons."""
    texts = {
        column: [
            cell
            for cell in pd.unique(column.cells)[: 50 * _TEXTS_SAMPLED]
            if isinstance(cell, str) and len(cell) < 40 and ":" not in cell
        ]
        for column in table.columns
        if column.cells.dtype == object
    }
    marked = {
        column: list(filter(is_number, [t for t in its if "," in t or "." in t][:_TEXTS_SAMPLED]))
        for column, its in texts.items()
    }
    if marks := numbers.marks_told(text for its in marked.values() for text in its):
        return marks.most_common(1)[0][0]
    for column, its in marked.items():
        unclear = (t for t in its if numbers.has_two_readings(t) and ("," in t or separator == ";"))
        if text := next(unclear, None):
            if answer:
                return answer
            if sum(t.isdigit() and len(t) == 3 for t in texts[column]) >= 2:  # 987 beside 1,250
                return "." if "," in text else ","
            both = numbers.readings((numbers.split_unit(text) or ("",))[0])
            raise Question(
                f"{table.place(int((column.cells == text).argmax()), column)}: “{text}” could be "
                f"{both['.']:g} or {both[',']:g}.",
                "decimal",
                {mark: f"It is {value:g}" for mark, value in both.items()},
                "--decimal . or --decimal ,",
            )
    return "."


def read_numbers(column: Column, decimal: str) -> Numbers:
    if column.cells.dtype == float:
        values = column.cells.astype(float)
        bad = _is_placeholder(values)
        return Numbers(np.where(bad, np.nan, values), bad)
    codes, cells = pd.factorize(column.cells)
    values = np.full(len(cells) + 1, np.nan)  # the last one is for blanks
    quick = [
        (c if decimal == "." else c.replace(".", "?").replace(",", ".")) if type(c) is str else c
        for c in cells
    ]
    plain = np.array([c if isinstance(c, str | float | int) else "" for c in quick], object)
    values[:-1] = pd.to_numeric(plain, errors="coerce")
    bad, words = np.zeros(len(values), bool), np.zeros(len(values), bool)
    units: dict[int, str] = {}  # of each cell that is no plain number
    for at in np.flatnonzero(np.isnan(values[:-1])).tolist():
        values[at], units[at] = _read_cell(text := as_text(cells[at]), decimal)
        bad[at] = np.isnan(values[at]) and not (means_not_known(text) or key(text) in _GAPS)
        words[at] = bad[at] and isinstance(cells[at], str) and not text.startswith("#")
    if _is_measured(column, values):  # a thermocouple's `OPEN` is not 1 °C
        bad[[at for at in units if key(as_text(cells[at])) in _STATES]] = True
    unit = column.unit or next(filter(None, units.values()), "")
    for at, its_unit in units.items():
        if its_unit and its_unit != unit:
            values[at] = meter_unit(its_unit).to(meter_unit(unit), values[at])
            bad[at] = np.isnan(values[at])
    bad |= _is_placeholder(values)
    values = np.where(bad, np.nan, values)[codes]
    is_text = words[codes].sum() > np.isfinite(values).sum()
    return Numbers(values, bad[codes], unit if any(units.values()) else "", bool(is_text))


def _is_measured(column: Column, values: Floats) -> bool:
    """Whether it holds temperatures or a meter's figures, rather than a switch named after them."""
    has_unit = is_metered(column.unit) or meter_unit(column.unit).kind is Kind.TEMPERATURE
    return has_unit and not np.isin(values[~np.isnan(values)], (0, 1)).all()


def _is_placeholder(values: Floats) -> Flags:
    return (np.abs(values) > _LARGEST) | np.isin(values, _PLACEHOLDERS)


def parted_from_units(column: Column, decimal: str) -> tuple[Column, Cells] | None:
    """A column that holds `72 °F` for one point and `40 %` for another, as its numbers and their
    units. None if its cells measure one thing."""

    def parted(cell: object) -> tuple[object, object]:
        value, unit = _read_cell(as_text(cell), decimal)
        return (cell, np.nan) if np.isnan(value) else (value, unit or np.nan)

    texts = {cell for cell in column.sample() if isinstance(cell, str) and not numbers.PLAIN(cell)}
    written = (parted(text)[1] for text in texts)
    if len({meter_unit(unit).inside for unit in written if isinstance(unit, str)}) < 2:
        return None
    codes, cells = pd.factorize(column.cells)
    values, units = np.array([*map(parted, cells), (np.nan, np.nan)], object)[codes].T
    return replace(column, cells=values), units


def _read_cell(text: str, decimal: str) -> tuple[float, str]:
    if (state := _STATES.get(key(text))) is not None:
        return state, ""
    text = unicodedata.normalize("NFKC", text)
    if money := re.fullmatch(r"(-?)[$£€]\s*(.*)", text):
        text = f"{money[1]}{money[2]} {'$' if '$' in text else ''}"
    text = numbers.credit_as_minus(text)
    digits, unit = numbers.split_unit(text[:60].lstrip("'")) or ("", "")
    if not digits or (
        unit and not ((is_known_unit(unit) and text.rstrip().endswith(unit)) or "$" in text)
    ):
        return np.nan, ""
    return numbers.readings(digits).get(decimal, np.nan), meter_unit(unit).symbol
