"""Columns that are no readings: those that say whose reading a row holds, and bookkeeping."""

import re

import numpy as np
import pandas as pd

from engine.inputs.fields import as_text
from engine.inputs.words import key, words
from engine.meters.series.channel import Ticks
from engine.meters.series.formats.header import is_number
from engine.meters.series.formats.table import Column
from engine.sheets.delimited import unguarded

_NAMES = r"(meter|channel|point|sensor|tag|variable|parameter|series|compteur|canal|trend|entity)"
_LABELS = tuple(
    map(
        re.compile,
        (
            rf"{_NAMES}(name)?|name|(station|site|building|device|object)name|location|description",
            rf"({_NAMES}|station|site|building|device|account|contra[c]?t|service|register|climate)"
            r"(id|no|number|code|serial)?|id|mpan|mprn|nmi|esiid|serial(no|number)?",
        ),
    )
)
_REMARKS = re.compile("status|quality|flag|note|comment")
_BOOKKEEPING = re.compile(
    r"no|row(no)?|record(no)?|line(no)?|unnamed\d*|year|month|day|hour|minute|annee|mois|jour|"
    r"latitude.?|longitude.?|elevation|post(al)?code|zip(code)?|status|quality|flags?|"
    r"epoch|unix(time)?|timestamp|(interval)?(duration|length)\w*|m\dcode\d"
)


def is_bookkeeping(header: str) -> bool:
    """A column of numbers that are no readings."""
    return bool(_BOOKKEEPING.fullmatch(key(header)) or _LABELS[1].fullmatch(key(header)))


def is_label(header: str) -> bool:
    return any(kind.fullmatch(key(header)) for kind in _LABELS)


def names_rows(column: Column) -> bool:
    return bool(_LABELS[0].fullmatch(column.key))


def is_no_reading(column: Column) -> bool:
    """A column headed Meter may hold a meter's readings rather than its number."""
    if re.fullmatch(f"{_NAMES}|register|building|site", column.key):
        if not all(map(is_number, sample := column.sample())):
            return True
        fractions = any(re.search(r"[.,]", as_text(cell)) for cell in sample)
        return not fractions and len(pd.unique(column.cells)) <= len(column.cells) ** 0.5
    return names_rows(column) or is_bookkeeping(column.header) or _counts_rows(column)


def _counts_rows(column: Column) -> bool:
    numbered = column.key in ("", "index") and column.cells.dtype == float
    return numbered and column.index == 0 and bool((np.diff(column.cells) == 1).all())


def find_labels(columns: list[Column], stamps: Ticks, nameless: bool) -> list[Column]:
    """The columns that tell the rows of one time apart, or that name several meters. Beside a
    `nameless` column of values, so does one that changes from row to row."""

    def rank(column: Column) -> int:
        return next((at for at, kind in enumerate(_LABELS) if kind.fullmatch(column.key)), 2)

    def repeats(chosen: list[Column]) -> int:
        keys = pd.DataFrame({-1: stamps, **{c.index: codes[c] for c in chosen}})
        return int(keys.duplicated().sum())

    codes = {c: pd.factorize(c.cells)[0] for c in columns if not _REMARKS.search(c.key)}
    varied = sorted((c for c in codes if codes[c].max(initial=0) > 0), key=rank)
    chosen: list[Column] = []
    left = repeats(chosen) if varied else 0
    while varied and left > len(stamps) / 10:
        counts = {column: repeats([*chosen, column]) for column in varied}
        best = min(varied, key=lambda c: (rank(c) > 1 or counts[c] > 0.9 * left, counts[c]))
        if counts[best] > 0.9 * left:
            break
        chosen, left = [*chosen, best], counts[best]
    named = [c for c in varied if re.match(_NAMES + "|mpan|mprn", c.key) and rank(c) < 2]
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
        alike = pd.factorize(np.array([" ".join(words(text)) for text in texts], object))[0]
        joint = pd.factorize(joint * len(texts) + alike[codes])[0]
        spelled.append((texts, codes))
    rows = np.split(np.argsort(joint, kind="stable"), np.cumsum(np.bincount(joint))[:-1])
    return {tuple(texts[codes[its[0]]] for texts, codes in spelled): its for its in rows}
