"""Files of several tables: points one under another, or side by side with their own times."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from engine.inputs.fields import as_text
from engine.inputs.words import key
from engine.readers.grid import Rows
from engine.readers.record_rows import is_total, may_be_total
from engine.readers.series.cells import is_number, names_a_time
from engine.readers.series.table import Table
from engine.readers.series.times import Timing, time_columns
from engine.readers.series.titles import is_rule, labelled, unit_above
from engine.site.series.channel import Ticks
from engine.site.series.units import bare_name, is_known_unit

_POINT = re.compile(
    r"(?i)(point|object|trend|sensor|channel|tag|meter|history)( ?(name|id|number|no))?"
)
_PATH = re.compile(r"/?(\s*[^\W\d][^/]+/){2,}[^/]+")
"""A point named by its place in a control system: `Floor 1 / VAV-1 / Zone Temp`."""
_UNITS = re.compile(r"(?i)(engineering )?units?")
_MOST_INTERLUDES = 50_000


def side_by_side(table: Table) -> list[Table]:
    """`Time, Supply, Time, Return`: each time column serves the columns after it."""
    starts = [c.index for c, kind in time_columns(table).items() if kind == "moments"]
    headers = {re.sub(r"[\d\W]", "", table.columns[at].key) for at in starts}
    if len(starts) < 2 or len(headers) > 1 or min(np.diff(starts)) < 2:
        return [table]
    edges = [0, *starts[1:], len(table.columns)]
    return [replace(table, columns=table.columns[a:b]) for a, b in pairwise(edges)]


@dataclass
class _Section:
    """The rows of one point or meter, which may stand in several blocks, such as one a day."""

    title: str
    headers: tuple[str, ...]
    unit: str
    held: bool
    above: Rows = field(compare=False)
    blocks: list[Ticks] = field(compare=False)
    stamps: set[int] = field(compare=False)


def stacked(table: Table, timing: Timing) -> Iterator[tuple[Table, Timing, str]]:
    """The rows with a time, parted wherever a new point or header begins, each with its title."""
    interludes = _interludes(table, timing)
    if not timing.known.all():
        table, timing = table.part(timing.known), timing.part(timing.known)
    time = next(at for at, c in enumerate(table.columns) if c.index == timing.main.index)
    headed = {
        start: rows
        for start, rows in interludes.items()
        if start < len(table.rows)
        if start == 0 or _title(rows, lone=False) or _own_header(rows, time)
    }
    own = tuple(column.header for column in table.columns)
    sections = _sections(headed, timing.stamps, own, time) if len(headed) > 1 else []
    if len(sections) < 2:
        unnamed = not any(own) or "value" in (key(bare_name(header)) for header in own)
        yield table, timing, _title(table.above, lone=False) if unnamed else ""
        return
    for section in sections:
        part = table.part(rows := np.concatenate(section.blocks))
        columns = [
            replace(c, header=name, unit=section.unit or (c.unit if name == c.header else ""))
            for c, name in zip(part.columns, section.headers, strict=True)
        ]
        speaks = section.title or unit_above(section.above)
        part = replace(part, columns=columns, above=section.above if speaks else table.above)
        yield part, replace(timing.part(rows), held=section.held), section.title


def _interludes(table: Table, timing: Timing) -> dict[int, Rows]:
    """The rows of words among the readings, by how many readings come before them."""
    loose = np.flatnonzero(~timing.known & np.any([c.filled for c in table.columns], axis=0))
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
        elif not is_rule(first):
            interludes.setdefault(int(counts[at]), []).append(row)
    table.remarks.bad_cells(table, timing.main, bad, "is not a date and time")
    return interludes


def _sections(
    headed: dict[int, Rows], stamps: Ticks, own: tuple[str, ...], time: int
) -> list[_Section]:
    """Like blocks that carry on in time are one section. One that repeats the times is another."""
    blocks = [np.arange(start, end) for start, end in pairwise([*headed, len(stamps)])]
    spans = sorted((stamps[block].min(), stamps[block].max()) for block in blocks)
    overlap = any(later[0] < earlier[1] or later == earlier for earlier, later in pairwise(spans))
    titles = [_title(rows, lone=overlap) for rows in headed.values()]
    if len(set(titles)) < 2 or not all(titles) or any(re.match("(?i)page", t) for t in titles):
        titles = [""] * len(titles)
    sections: list[_Section] = []
    for block, rows, title in zip(blocks, headed.values(), titles, strict=True):
        said = labelled(rows)
        named = [at for at, (label, _) in enumerate(said) if _POINT.fullmatch(label)]
        said = said[named[-1] :] if named else said
        unit = next((text for label, text in said if _UNITS.fullmatch(label)), "")
        held = any(re.search(r"(?i)\bcov\b|change of value", text) for _, text in said)
        headers = tuple(_own_header(rows, time)) if block[0] else own
        above = rows[:-1] if block[0] and headers else rows
        new = _Section(
            title, headers or own, unit, held, above, [block], set(stamps[block].tolist())
        )
        like = (s for s in sections if s == (new if title or unit else replace(new, unit=s.unit)))
        if found := next(
            (s for s in like if 2 * len(s.stamps & new.stamps) <= len(new.stamps)), None
        ):
            found.blocks.append(block)
            found.stamps |= new.stamps
        else:
            sections.append(new)
    return sections


def _own_header(rows: Rows, time: int) -> list[str]:
    found = [[as_text(cell) for cell in row] for row in rows[-1:] if time < len(row)]
    is_header = found and names_a_time(found[0][time]) and not found[0][time].endswith(":")
    return found[0] if is_header and sum(map(bool, found[0])) > 1 else []


def _title(rows: Rows, *, lone: bool) -> str:
    """The last point that the rows name; with `lone`, else their last line of a single cell."""
    said = labelled(rows)
    named = [text for label, text in said if _POINT.fullmatch(label) and not names_a_time(text)]
    named = named or [
        label for label, text in said if not text and len(label) < 200 and _PATH.fullmatch(label)
    ]
    alone = [label for label, text in said if not text and not is_known_unit(label)]
    return (named or (alone if lone else []) or [""])[-1]
