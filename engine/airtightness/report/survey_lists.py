"""What was entered for a survey's houses and what was wrong with it, for a printed report."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.airtightness.fields import HOUSE
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from engine.results.blocks import Block, Column, Message, Section, Table, from_rows
from engine.results.entry_tables import entries, names

_FEWEST_SHARING = 4
_LETTERS_IN_A_LINE, _LETTERS_BETWEEN_COLUMNS = 124, 3
_SHORTEST_HEADER_LINE = 8
_PRINTED_ELSEWHERE = ("house_id", "address")


def problems_of(record: Record) -> list[str]:
    return HOUSE.problems(record) + record.text("cost_notes").splitlines()


def _by_kind(record: Record) -> dict[str, str]:
    """Each problem's sentence, under what it would be without the place of its cell."""
    unplaced = {name: replace(problem, place=None) for name, problem in record.problems.items()}
    kinds = problems_of(Record(record.values | unplaced, record.result))
    return dict(zip(kinds, problems_of(record), strict=True))


def problems_section(records: Sequence[Record]) -> list[Section]:
    """What many houses share is said once. No section if there are no problems."""
    found = list(zip(names(HOUSE, records), map(_by_kind, records), strict=True))
    houses: dict[str, list[str]] = {}
    for name, kinds in found:
        for kind in kinds:
            houses.setdefault(kind, []).append(name)
    shared = {kind: its for kind, its in houses.items() if len(its) >= _FEWEST_SHARING}
    blocks: list[Block] = [
        Message(f"{kind} {counted(len(its), 'house')}: {', '.join(its)}.")
        for kind, its in shared.items()
    ]
    rows = [
        (name, " ".join(sentence for kind, sentence in kinds.items() if kind not in shared))
        for name, kinds in found
    ]
    if rows := [row for row in rows if row[1]]:
        blocks.append(from_rows("", ("House", "Problems"), rows))
    return [Section("Problems", blocks, part="Survey problems")] if blocks else []


def inputs_section(records: Sequence[Record], system: UnitSystem) -> Section:
    """As many tables as the width of the columns needs, each with the houses that have an entry."""
    entered = [dict(_entries(record, system)) for record in records]
    used = set().union(*entered)
    columns = [
        _narrow(header, [one.get(header, "") for one in entered])
        for header in dict.fromkeys(field.header(system) for field in HOUSE)
        if header in used
    ]
    houses, tables = Column("House", names(HOUSE, records)), []
    for group in _side_by_side(columns, _LETTERS_IN_A_LINE - _width(houses)):
        rows = [row for row in range(len(records)) if any(c.values[row] for c in group)]
        cut = (Column(c.header, [c.values[row] for row in rows]) for c in (houses, *group))
        tables.append(Table("", tuple(cut)))
    return Section("Inputs", tables, part="Survey inputs")


def entries_in_a_line(record: Record, system: UnitSystem) -> str:
    pairs = _entries(record, system, left_out=_PRINTED_ELSEWHERE[:1])
    return "; ".join(f"{label}: {text}" for label, text in pairs)


def _entries(
    record: Record, system: UnitSystem, left_out: Sequence[str] = _PRINTED_ELSEWHERE
) -> list[tuple[str, str]]:
    kept = {name: cell for name, cell in record.values.items() if name not in left_out}
    return entries(HOUSE, Record(kept), system)


def _narrow(header: str, texts: list[str]) -> Column:
    """With its header broken into lines no longer than its entries need."""
    room = max(_SHORTEST_HEADER_LINE, *map(len, texts))
    return Column(textwrap.fill(header, room, break_long_words=False), texts)


def _width(column: Column) -> int:
    return max(map(len, (*column.header.splitlines(), *column.texts()))) + _LETTERS_BETWEEN_COLUMNS


def _side_by_side(columns: Sequence[Column], room: int) -> Iterator[list[Column]]:
    group: list[Column] = []
    left = room
    for column in columns:
        if group and _width(column) > left:
            yield group
            group, left = [], room
        group.append(column)
        left -= _width(column)
    if group:
        yield group
