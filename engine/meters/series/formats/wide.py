"""A table's readings as tracks: a column for each, or rows told apart by a label, or both."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from engine.inputs.fields import as_text
from engine.inputs.words import key
from engine.meters.series.channel import DAY, Floats
from engine.meters.series.formats.day_rows import Slots, find_slots, slot_times
from engine.meters.series.formats.labels import (
    find_labels,
    groups_of,
    is_no_reading,
    names_rows,
)
from engine.meters.series.formats.numbers import read_numbers
from engine.meters.series.formats.table import Column, Table
from engine.meters.series.formats.timing import Timing
from engine.meters.series.tracks import Track
from engine.meters.series.units import bare_name, is_known_unit, measure_of, unit_in
from engine.sheets.grid import check_size

_UNITS = ("units", "unit", "uom", "unitofmeasure", "unitofmeasurement", "unite", "engineeringunits")
_ANY_VALUE = re.compile(r"|val(ue|eur)?s?|(present|data)value|reading|amount|quantity|state|data")
_A_USE = re.compile(r"usage|consumption|consommation|energy|use|import|export|demand|power|total")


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
    nameless = any(_ANY_VALUE.fullmatch(key(bare_name(q.name))) for q in quantities)
    could_label = [c for c in others if c is not units or len(quantities) > 1]
    labels = [] if title else find_labels(could_label, timing.stamps, nameless)
    takers = [q for q in quantities if _is_generic(q.name)] or quantities[: len(quantities) == 1]
    takers = [q for q in takers if not q.unit or _ANY_VALUE.fullmatch(key(q.name))]
    if units and not (takers and any(is_known_unit(as_text(c)) for c in units.sample())):
        units = units if takers and labels else None
    named_by = labels or [column for column in others if names_rows(column)][:nameless]
    table.remarks.unused += [
        c.title
        for c in others
        if c not in (*named_by, units) and (c.header or (c.filled.any() and not title))
    ]
    tracks = []
    groups = groups_of([*named_by, units] if units else named_by, len(table.rows))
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
        found = None if groups or column is units or is_no_reading(column) else numbers(column)
        if found and not np.isnan(found[0]).all():
            quantities.append(_Quantity(column.title, found[1], found[0]))
        else:
            others.append(column)
    return quantities, others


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
    names = Counter(track.name.casefold() for track in tracks)
    pairs = Counter((track.name.casefold(), track.unit) for track in tracks)
    seen: Counter[str] = Counter()
    renamed = []
    for track in tracks:
        seen[name := track.name.casefold()] += 1
        by_unit = pairs[name, track.unit] == 1 and track.unit
        suffix = f" ({track.unit if by_unit else seen[name]})" * (names[name] > 1)
        renamed.append(replace(track, name=track.name + suffix))
    return renamed
