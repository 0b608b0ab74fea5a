"""Columns that are no readings: those that say whose reading a row holds, and bookkeeping."""

import re

import numpy as np
import pandas as pd

from engine.inputs.fields import as_text
from engine.inputs.words import key, phrase_of, words
from engine.readers.delimited import unguarded
from engine.readers.series.cells import is_number
from engine.readers.series.table import Column
from engine.site.series.channel import Ticks
from engine.site.series.units import unit_in

_NAMES = (
    r"(meter|channel|point|sensor|tag|variable|parameter|series|compteur|canal|trend|entity|field"
    r"|metric)"
)
_NUMBERS_IT = ("id", "no", "nbr", "num", "number")
_NAMES_A_METER = re.compile(
    rf"{_NAMES}(name)?|name|(station|site|building|device|object)name|location|description"
).fullmatch
_NUMBERS_A_METER = re.compile(
    rf"({_NAMES}|station|site|building|device|account|contra[c]?t|service|register|climate)"
    r"(id|no|number|code|serial)?|id|mpan|mprn|nmi|esiid|serviceagreement|serial(no|number)?"
).fullmatch
_BY_NAME, _BY_NUMBER, _NO_LABEL = range(3)
"""How a header labels rows, best first."""
_LEAST_ACCOUNT = 100_000
_REMARKS = re.compile("status|quality|flag|note|comment")
_BOOKKEEPING = re.compile(
    r"no|row(no)?|record(no)?|line(no)?|table|unnamed\d*|year|month|day|hour|minute|annee|mois|jour|"
    r"latitude.?|longitude.?|elevation|post(al)?code|zip(code)?|status|quality|flags?|"
    r"epoch|unix(time)?|timestamp|(interval)?(duration|length)\w*|interval(min|sec)\w*|"
    r"m\dcode\d"
)


def is_bookkeeping(header: str) -> bool:
    """A column of numbers that are no readings."""
    numbers_something = len(words(header)) > 1 and words(header)[-1] in _NUMBERS_IT
    listed = _BOOKKEEPING.fullmatch(key(header)) or _NUMBERS_A_METER(key(header))
    return bool(listed) or (numbers_something and not unit_in(header))


def is_label(header: str) -> bool:
    return bool(_NAMES_A_METER(key(header)) or _NUMBERS_A_METER(key(header)))


def names_rows(column: Column) -> bool:
    return bool(_NAMES_A_METER(column.key))


def is_no_reading(column: Column) -> bool:
    """A column headed Meter may hold a meter's readings rather than its number."""
    if re.fullmatch(f"{_NAMES}|register|building|site", column.key):
        if not all(map(is_number, sample := column.sample())):
            return True
        fractions = any(re.search(r"[.,]", as_text(cell)) for cell in sample)
        return not fractions and len(pd.unique(column.cells)) <= len(column.cells) ** 0.5
    return names_rows(column) or is_bookkeeping(column.header) or _numbers_rows(column)


def _numbers_rows(column: Column) -> bool:
    """A first column that counts the rows, or one long number in every row: an account's."""
    cells = column.cells[column.filled]
    if cells.dtype != float or not len(cells) or column.unit or unit_in(column.header):
        return False
    if column.index == 0 and (np.diff(cells) == 1).all():
        return column.key in ("", "index") or (cells[0] <= 1 and len(cells) > 3)
    return bool(
        len(cells) > 3 and cells[0] >= _LEAST_ACCOUNT and not cells[0] % 1 and not np.ptp(cells)
    )


def is_quality(column: Column) -> bool:
    """Whether it says how far each row's reading can be trusted. `Fan status` is a reading."""
    status = re.fullmatch(r"(read(ing)?|data|value|interval|tag|point)?status(code)?", column.key)
    return bool(status or {"quality", "reliability"} & set(words(column.header)))


def find_labels(
    columns: list[Column], stamps: Ticks, nameless: bool, whole_numbers: list[Column]
) -> list[Column]:
    """The columns that tell the rows of one time apart, or that name several meters. Beside a
    `nameless` column of values, so does one that changes from row to row. Where no words tell
    them apart, one of the `whole_numbers` may: it is the meter's number, whatever its header."""

    def rank(column: Column) -> int:
        if names_rows(column):
            return _BY_NAME
        return _BY_NUMBER if is_label(column.header) else _NO_LABEL

    def repeats(chosen: list[Column]) -> int:
        """How many rows have the time and the labels of an earlier one."""
        keys = pd.DataFrame({-1: stamps, **{c.index: codes[c] for c in chosen}})
        return int(keys.duplicated().sum())

    codes = {c: pd.factorize(c.cells)[0] for c in columns if not _REMARKS.search(c.key)}
    varied = sorted((c for c in codes if codes[c].max(initial=0) > 0), key=rank)
    chosen: list[Column] = []
    left = repeats(chosen) if varied or whole_numbers else 0
    while varied and left > len(stamps) / 10:
        counts = {column: repeats([*chosen, column]) for column in varied}
        best = min(
            varied, key=lambda c: (rank(c) == _NO_LABEL or counts[c] > 0.9 * left, counts[c])
        )
        if counts[best] > 0.9 * left:
            break
        chosen, left = [*chosen, best], counts[best]
    if whole_numbers and left > len(stamps) / 10:
        codes |= {column: pd.factorize(column.cells)[0] for column in whole_numbers}
        most_meters = 2 * np.unique(stamps, return_counts=True)[1].max()
        few = (c for c in whole_numbers if codes[c].max() < most_meters)
        unique = [c for c in few if repeats([*chosen, c]) <= len(stamps) / 100]
        if number := min(unique, key=lambda column: codes[column].max(), default=None):
            chosen = [number] if repeats([number]) <= len(stamps) / 100 else [*chosen, number]
    named = [c for c in varied if re.match(_NAMES + "|mpan|mprn", c.key) and is_label(c.header)]
    named += [
        c for c in varied if nameless and (np.diff(codes[c]) != 0).sum() > 8 + 0.6 * len(stamps)
    ]
    return chosen or [c for c in named if codes[c].max() <= len(stamps) / 2][:1]


def groups_of(columns: list[Column], count: int) -> dict[tuple[str, ...], Ticks | slice]:
    """The rows under each set of labels, whatever their letter case, in the file's order."""
    if not columns:
        return {(): slice(None)}
    joint, spelled = np.zeros(count, np.int64), []
    for column in columns:
        codes, cells = pd.factorize(column.cells)
        texts = [*(unguarded(" ".join(as_text(cell).split())) for cell in cells), ""]
        alike = pd.factorize(np.array([phrase_of(text) for text in texts], object))[0]
        joint = pd.factorize(joint * len(texts) + alike[codes])[0]
        spelled.append((texts, codes))
    rows = np.split(np.argsort(joint, kind="stable"), np.cumsum(np.bincount(joint))[:-1])
    return {tuple(texts[codes[its[0]]] for texts, codes in spelled): its for its in rows}
