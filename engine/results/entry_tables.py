"""What was entered and what was wrong with it, as tables. The same for every subject."""

from collections.abc import Collection, Sequence
from functools import cache, partial

from engine.inputs.fields import Field
from engine.inputs.numbers import trimmed
from engine.inputs.numeric_fields import Number
from engine.inputs.other_columns import OTHER_COLUMNS, other_columns
from engine.inputs.problems import Cell, Problem, Value
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.units import UnitSystem
from engine.results.blocks import Column, Section, Table, facts, from_rows, sheet_of

_PRINTED_ELSEWHERE = ("client", "notes", OTHER_COLUMNS.name)


def names(schema: Schema, records: Sequence[Record]) -> list[str]:
    """Each record's name; one without a name goes by its position."""
    return [schema.name_of(r.values) or str(position) for position, r in enumerate(records, 1)]


def named(schema: Schema, records: Sequence[Record]) -> list[tuple[str, Record]]:
    return list(zip(names(schema, records), records, strict=True))


def sheets(schema: Schema, records: Sequence[Record], system: UnitSystem) -> list[Section]:
    """A workbook's Inputs and Problems."""
    tables = inputs_table(schema, records, system), problems_table(schema, records)
    return list(map(sheet_of, tables))


def inputs_table(schema: Schema, records: Sequence[Record], system: UnitSystem) -> Table:
    """The fields in use, in a form that imports again unchanged."""
    used = {name for record in records for name in record.values}
    columns = []
    for field in schema:
        if field is OTHER_COLUMNS:
            continue
        if field.name in used or field.needed or field is schema.identity:
            export = cache(partial(field.export, system=system))
            values = [export(record.values.get(field.name)) for record in records]
            decimals = field.decimals if isinstance(field, Number) else None
            columns.append(Column(field.header(system), values, decimals, help=field.help))
    return Table("Inputs", (*columns, *own_columns(records, [one.header for one in columns])))


def own_columns(records: Sequence[Record], taken: Collection[str]) -> list[Column]:
    """Those of the user's table that Wattwalk does not read. `taken` headers are told apart."""
    rows = [other_columns(record.values) for record in records]
    return [
        Column(
            f"{header} (yours)" if header in taken else header, [row.get(header) for row in rows]
        )
        for header in dict.fromkeys(header for row in rows for header in row)
    ]


def entries(schema: Schema, record: Record, system: UnitSystem) -> list[tuple[str, str]]:
    """One record's entries, each with its label."""
    return [
        (field.header(system), _printed(field, cell, system))
        for field in schema
        if (cell := record.values.get(field.name)) is not None
        if field.name not in _PRINTED_ELSEWHERE
    ]


def _printed(field: Field, cell: Cell, system: UnitSystem) -> str:
    value = field.export(cell, system)
    if isinstance(field, Number) and isinstance(value, float):
        return trimmed(value, field.decimals, grouped=True)
    text = field.show(cell, system)
    return f"{text} (not used)" if isinstance(cell, Problem) else text


def entries_tables(
    schema: Schema, record: Record, system: UnitSystem, title: str = "Inputs"
) -> list[Table]:
    """One record's entries, in two halves that stand side by side."""
    pairs = entries(schema, record, system)
    half = (len(pairs) + 1) // 2
    halves = ((title, pairs[:half]), (title and " ", pairs[half:]))
    return [facts(its_title, part, narrow=True) for its_title, part in halves if part]


def problems_table(schema: Schema, records: Sequence[Record]) -> Table:
    rows: list[tuple[Value | None, ...]] = []
    labels = {field.name: field.label for field in schema}
    for name, record in named(schema, records):
        for field, problem in record.problems.items():
            if field not in labels:
                continue
            place = problem.place
            where = (place.sheet, place.row, place.column) if place else (None, None, None)
            rows.append((name, *where, labels[field], problem.text, problem.sentence))
        rows += [(name, *[None] * 5, remark) for remark in record.remarks]
    headers = (schema.identity.label, "Sheet", "Row", "Column", "Field", "Entry", "Problem")
    return from_rows("Problems", headers, rows)
