"""The shapes of a table of readings: a column for each channel, or stacked channels."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from engine.inputs.fields import as_text
from engine.inputs.words import key
from engine.readers.grid import check_size
from engine.readers.importing import is_total, may_be_total
from engine.readers.series.headers import (
    find_labels,
    groups_of,
    is_no_reading,
    is_number,
    names_a_time,
    names_rows,
)
from engine.readers.series.numbers import read_numbers
from engine.readers.series.table import Column, Rows, Table
from engine.readers.series.times import Slots, Timing, find_slots, slot_times, time_columns
from engine.site.series.channel import DAY, Floats, Track
from engine.site.series.units import bare_name, is_known_unit, measure_of, unit_in

# A table's readings as tracks: a column for each, or rows told apart by a label, or both.

_UNIT_COLUMN = (
    "units",
    "unit",
    "uom",
    "unitofmeasure",
    "unitofmeasurement",
    "unite",
    "engineeringunits",
)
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
    units = table.named(*_UNIT_COLUMN)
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


# Files of several tables: points one under another, or side by side with their own times.

_POINT = re.compile(r"(?i)(point|object|trend|sensor|channel|tag|meter)( ?(name|id|number|no))?")
_UNITS = re.compile(r"(?i)(engineering )?units?")
_RULE = re.compile(r"(?i)[\W_]*(end of report|no data.*)?[\W_]*")
_MOST_INTERLUDES = 50_000


def side_by_side(table: Table) -> list[Table]:
    """`Time, Supply, Time, Return`: each time column serves the columns after it."""
    starts = [c.index for c, kind in time_columns(table).items() if kind == "moments"]
    headers = {re.sub(r"[\d\W]", "", table.columns[at].key) for at in starts}
    if len(starts) < 2 or len(headers) > 1 or min(np.diff(starts)) < 2:
        return [table]
    edges = [0, *starts[1:], len(table.columns)]
    return [replace(table, columns=table.columns[a:b]) for a, b in pairwise(edges)]


def _pairs(rows: Rows) -> list[tuple[str, str]]:
    """Each row as a label and what follows it: `Point Name:, AHU1` or `Point Name: AHU1`."""
    filled = ([text for cell in row if (text := as_text(cell))] for row in rows)
    split = (texts if len(texts) > 1 else texts[0].split(":", 1) for texts in filled if texts)
    return [(parts[0].strip(" :"), "".join(parts[1:2]).strip()) for parts in split]


def stacked(table: Table, timing: Timing) -> Iterator[tuple[Table, Timing, str]]:
    """The rows with a time, parted wherever a new point or header begins, each with its title."""
    loose = np.flatnonzero(~timing.known & np.any([c.filled for c in table.columns], axis=0))
    time = table.columns.index(next(c for c in table.columns if c.index == timing.main.index))
    bad = np.zeros(len(table.rows), bool)
    bad[loose[_MOST_INTERLUDES:]] = True
    interludes: dict[int, Rows] = {0: list(table.above)}
    counts = np.cumsum(timing.known)
    for at in loose[:_MOST_INTERLUDES]:
        row = table.row(at)
        first = next(filter(None, map(as_text, row)), "")
        if (may_be_total(first) or is_total(first)) and any(map(is_number, row)):
            table.remarks.notes.append(f"{table.name}: row {table.rows[at]} is a total, left out.")
        elif any(map(is_number, row)) and not first.endswith(":") and not _POINT.fullmatch(first):
            bad[at] = True
        elif not _RULE.fullmatch(first):
            interludes.setdefault(int(counts[at]), []).append(row)
    table.remarks.bad_cells(table, timing.main, bad, "is not a date and time")
    if not timing.known.all():
        table, timing = table.part(timing.known), timing.part(timing.known)
    headed = {
        start: rows
        for start, rows in interludes.items()
        if start == 0 or _title(rows, lone=False) or _own_header(rows, time)
    }
    headed = {start: rows for start, rows in headed.items() if start < len(table.rows)}
    titles = [_title(rows, lone=True) for rows in headed.values()]
    headers = {tuple(_own_header(rows, time)) for rows in headed.values()} - {()}
    own = tuple(column.header for column in table.columns)
    titled = (
        len(set(titles)) > 1 and all(titles) and not any(re.match("(?i)page", t) for t in titles)
    )
    if not titled and headers <= {own}:
        unnamed = not any(own) or "value" in map(str.lower, own)
        yield table, timing, _title(table.above, lone=False) * unnamed
        return
    edges = pairwise([*headed, len(table.rows)])
    for (start, end), rows, title in zip(edges, headed.values(), titles, strict=True):
        said = _pairs(rows)
        named = [at for at, (label, _) in enumerate(said) if _POINT.fullmatch(label)]
        said = said[named[-1] :] if named else said
        unit = next((text for label, text in said if _UNITS.fullmatch(label)), "")
        part = table.part(slice(start, end))
        names = _own_header(rows, time) if start else own
        columns = [
            replace(column, header=name, unit=unit or column.unit * (name == column.header))
            for column, name in zip(part.columns, names or own, strict=True)
        ]
        held = any(re.search(r"(?i)\bcov\b|change of value", text) for _, text in said)
        its_timing = replace(timing.part(slice(start, end)), held=held)
        yield replace(part, columns=columns, above=[]), its_timing, title * titled


def _own_header(rows: Rows, time: int) -> list[str]:
    found = [[as_text(cell) for cell in row] for row in rows[-1:] if time < len(row)]
    is_header = found and names_a_time(found[0][time]) and not found[0][time].endswith(":")
    return found[0] if is_header and sum(map(bool, found[0])) > 1 else []


def _title(rows: Rows, *, lone: bool) -> str:
    """The last point that the rows name; with `lone`, else their last line of a single cell."""
    said = _pairs(rows)
    named = [text for label, text in said if _POINT.fullmatch(label) and not names_a_time(text)]
    alone = [label for label, text in said if not text and not is_known_unit(label)]
    return (named or alone * lone or [""])[-1]
