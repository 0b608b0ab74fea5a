"""A table's readings as tracks: a column for each, or rows told apart by a label, or both."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from engine.inputs.fields import as_text
from engine.inputs.words import key
from engine.meters.series.channel import DAY, Floats, Ticks
from engine.meters.series.formats.day_rows import Slots, find_slots, slot_times
from engine.meters.series.formats.header import is_number
from engine.meters.series.formats.numbers import read_numbers
from engine.meters.series.formats.table import Column, Table
from engine.meters.series.tracks import Track
from engine.meters.series.units import bare_name, is_known_unit, measure_of, unit_in
from engine.sheets.delimited import _GUARDED_FORMULA
from engine.sheets.grid import check_size

if TYPE_CHECKING:
    from engine.meters.series.formats.timing import Timing

_NAMES = r"(meter|channel|point|sensor|tag|variable|parameter|series|compteur|canal|trend|entity)"
_LABELS = tuple(
    map(
        re.compile,
        (
            rf"{_NAMES}(name)?|name|(station|site|building|device|object)name|location|description",
            rf"({_NAMES}|station|site|building|device|account|service|register|climate)"
            r"(id|no|number|code|serial)?|id|mpan|mprn|nmi|esiid|serial(no|number)?",
        ),
    )
)
_BOOKKEEPING = re.compile(
    r"no|row(no)?|record(no)?|line(no)?|unnamed\d*|year|month|day|hour|minute|annee|mois|jour|"
    r"latitude.?|longitude.?|elevation|post(al)?code|zip(code)?|status|quality|flags?|"
    r"(interval)?(duration|length)\w*|m\dcode\d"
)
_UNITS = ("units", "unit", "uom", "unitofmeasure", "unitofmeasurement", "unite", "engineeringunits")
_ANY_VALUE = re.compile(r"|val(ue|eur)?s?|(present|data)value|reading|amount|quantity|state|data")
_A_USE = re.compile(r"usage|consumption|consommation|energy|use|import|export|demand|power|total")


def unguarded(text: str) -> str:
    return text[1:] if _GUARDED_FORMULA.match(text) else text


def is_bookkeeping(header: str) -> bool:
    """A column of numbers that are no readings."""
    return bool(_BOOKKEEPING.fullmatch(key(header)) or _LABELS[1].fullmatch(key(header)))


@dataclass(frozen=True, eq=False)
class _Quantity:
    name: str
    unit: str
    values: Floats
    """A row for each of the table's, and for a day's intervals a column for each."""
    slots: Slots | None = None


def read_tracks(table: Table, timing: Timing, title: str = "") -> list[Track]:
    """`title` names the readings of a table that is one of several in its file."""
    units = table.named(*_UNITS)
    quantities, others = _quantities(table, timing, units)
    labels = _labels(others, timing, len(quantities))
    lone_label = next((c for c in others if _LABELS[0].fullmatch(c.key)), None)
    takers = [q for q in quantities if _is_generic(q.name)] or quantities[: len(quantities) == 1]
    takers = [q for q in takers if not q.unit or _ANY_VALUE.fullmatch(key(q.name))]
    if units and not (takers and any(is_known_unit(as_text(c)) for c in units.sample())):
        units = units if takers and labels else None
    naming = labels or [lone_label] * any(_ANY_VALUE.fullmatch(key(q.name)) for q in quantities)
    named_by = [column for column in naming if column]
    table.remarks.unused += [
        c.title for c in others if c not in (*named_by, units) and (c.header or c.filled.any())
    ]
    tracks = []
    groups = _groups([*named_by, *[units] * bool(units)] if units else named_by, len(table.rows))
    check_size(table.name, 1, len(groups) * len(quantities) // 10)
    for texts, rows in groups.items():
        label = " ".join(filter(None, texts[: len(named_by)])) or title
        part = timing.part(rows) if len(groups) > 1 else timing
        for quantity in quantities:
            name = _name(
                label, quantity, alone=len(quantities) == 1, labelled=bool(labels or title)
            )
            stated = texts[-1] if units and quantity in takers else ""
            unit = stated or quantity.unit or unit_in(name) or _unit_above(table, quantities)
            track = _track(part, name, measure_of(unit).symbol, quantity, quantity.values[rows])
            if not np.isnan(track.values).all():
                tracks.append(track)
    return _distinct(tracks)


def _quantities(
    table: Table, timing: Timing, units: Column | None
) -> tuple[list[_Quantity], list[Column]]:
    """What the table measures, and its other columns."""

    def numbers(column: Column) -> tuple[Floats, str] | None:
        found = read_numbers(
            replace(column, unit=column.unit or unit_in(column.header)), table.decimal
        )
        if found.is_text:
            return None
        table.remarks.bad_cells(table, column, found.bad, "is not a reading")
        return found.values, found.unit or column.unit or unit_in(column.header)

    daily = not (timing.stamps % DAY).any()
    groups = find_slots(table, timing.columns) if daily else []
    quantities, others = [], []
    for group in groups:
        blank = (np.full(len(table.rows), np.nan), "")
        values = np.column_stack([(numbers(column) or blank)[0] for column in group.columns])
        if not np.isnan(values).all():
            unit = group.columns[0].unit or unit_in(group.name)
            quantities.append(_Quantity(group.name, unit, values, group))
    taken = timing.columns | {column.index for group in groups for column in group.columns}
    for column in (c for c in table.columns if c.index not in taken):
        label = _LABELS[0].fullmatch(column.key) or is_bookkeeping(column.header)
        found = (
            None if label or groups or column is units or _counts_rows(column) else numbers(column)
        )
        if found and not np.isnan(found[0]).all():
            quantities.append(_Quantity(column.title, found[1], found[0]))
        else:
            others.append(column)
    if not quantities:  # a lone column headed Meter holds readings after all
        last = (c for c in others[::-1] if re.fullmatch(_NAMES + "|register", c.key))
        for column in (c for c in last if all(map(is_number, c.sample()))):
            if found := numbers(column):
                others.remove(column)
                return [_Quantity(column.title, found[1], found[0])], others
    return quantities, others


def _counts_rows(column: Column) -> bool:
    numbered = column.key in ("", "index") and column.cells.dtype == float
    return numbered and column.index == 0 and bool((np.diff(column.cells) == 1).all())


def _labels(columns: list[Column], timing: Timing, quantities: int) -> list[Column]:
    """The columns that tell the rows of one time apart, or that name several meters."""

    def rank(column: Column) -> int:
        return next((at for at, kind in enumerate(_LABELS) if kind.fullmatch(column.key)), 2)

    def repeats(chosen: list[Column]) -> int:
        keys = pd.DataFrame({-1: timing.stamps, **{c.index: codes[c] for c in chosen}})
        return int(keys.duplicated().sum())

    codes = {c: pd.factorize(c.cells)[0] for c in columns if c.key not in _UNITS or quantities > 1}
    varied = sorted((c for c in codes if codes[c].max(initial=0) > 0), key=rank)
    chosen: list[Column] = []
    left = repeats(chosen) if varied else 0
    while varied and left > len(timing.stamps) / 10:
        counts = {column: repeats([*chosen, column]) for column in varied}
        best = min(varied, key=lambda c: (rank(c) > 1 or counts[c] > 0.9 * left, counts[c]))
        if counts[best] > 0.9 * left:
            break
        chosen, left = [*chosen, best], counts[best]
    named = (c for c in varied if re.match(_NAMES + "|mpan|mprn", c.key) and rank(c) < 2)
    return chosen or [c for c in named if codes[c].max() <= len(timing.stamps) / 2][:1]


def _groups(columns: list[Column], count: int) -> dict[tuple[str, ...], Ticks | slice]:
    """The rows under each set of labels, whatever their letter case, in the file's order."""
    if not columns:
        return {(): slice(None)}
    joint, spelled = np.zeros(count, np.int64), []
    for column in columns:
        codes, cells = pd.factorize(column.cells)
        texts = [*(unguarded(as_text(cell)) for cell in cells), ""]
        alike = pd.factorize(np.array([text.casefold() for text in texts], object))[0]
        joint = pd.factorize(joint * len(texts) + alike[codes])[0]
        spelled.append((texts, codes))
    rows = np.split(np.argsort(joint, kind="stable"), np.cumsum(np.bincount(joint))[:-1])
    return {tuple(texts[codes[its[0]]] for texts, codes in spelled): its for its in rows}


def _is_generic(name: str) -> bool:
    bare = key(bare_name(name))
    return bool(_ANY_VALUE.fullmatch(bare) or _A_USE.fullmatch(bare) or is_known_unit(name))


def _name(label: str, quantity: _Quantity, *, alone: bool, labelled: bool) -> str:
    own = "" if re.fullmatch(r"Column [A-Z]+", quantity.name) and label else quantity.name
    if label and (_ANY_VALUE.fullmatch(key(bare_name(own))) or (alone and labelled)):
        return label
    return f"{label * labelled} {own}".strip() or quantity.unit or "Value"


def _unit_above(table: Table, quantities: list[_Quantity]) -> str:
    """A title like `Hourly use (kWh)`, or `Units:, kWh`, over a table of one quantity."""
    if len(quantities) > 1:
        return ""
    texts = [as_text(cell) for row in table.above for cell in row]
    found = {unit for text in texts if is_known_unit(unit := unit_in(text)) and len(text) > 1}
    return found.pop() if len(found) == 1 else ""


def _track(timing: Timing, name: str, unit: str, quantity: _Quantity, values: Floats) -> Track:
    if not (slots := quantity.slots):
        return timing.track(name, unit, values)
    count = values.shape[1]
    last = count - np.isnan(values)[:, ::-1].argmin(axis=1)
    last = np.where(np.isnan(values).all(axis=1), 0, last)
    if slots.clocks is None:
        clocks = slot_times(np.arange(count, dtype=float), last[:, None], slots.step)
    else:
        clocks = np.broadcast_to(slots.clocks, values.shape)
    order = np.argsort(timing.stamps, kind="stable")
    stamps, values = (timing.stamps[:, None] + clocks.astype(np.int64))[order], values[order]
    inside = clocks[order] < DAY
    spread = replace(timing, stamps=stamps[inside], ending=False, lengths=None)
    return replace(spread, numbered=slots.clocks is None).track(name, unit, values[inside])


def _distinct(tracks: list[Track]) -> list[Track]:
    """Namesakes are told apart by their units, or else counted."""
    names = Counter(key(track.name) for track in tracks)
    pairs = Counter((key(track.name), track.unit) for track in tracks)
    seen: Counter[str] = Counter()
    renamed = []
    for track in tracks:
        seen[name := key(track.name)] += 1
        by_unit = pairs[name, track.unit] == 1 and track.unit
        suffix = f" ({track.unit if by_unit else seen[name]})" * (names[name] > 1)
        renamed.append(replace(track, name=track.name + suffix))
    return renamed
