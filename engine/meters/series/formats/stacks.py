"""Files of several tables: points one under another, or side by side with their own times."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.inputs.fields import as_text
from engine.meters.series.formats.header import is_number, names_a_time
from engine.meters.series.formats.table import Rows, Table
from engine.meters.series.formats.time_columns import time_columns
from engine.meters.series.formats.timing import Timing
from engine.meters.series.units import is_known_unit
from engine.sheets.totals import is_total, may_be_total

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
