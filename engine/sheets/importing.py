"""Turning matched grids into checked columns, with each bad cell kept and placed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from pathlib import Path

from engine.inputs.dates import Date, date_readings, with_year_first
from engine.inputs.fields import as_text, map_distinct
from engine.inputs.numbers import decimal_mark
from engine.inputs.numeric_fields import Amount, Number
from engine.inputs.problems import Cell, Columns, InputError, Place, Problem, column_letter
from engine.inputs.schema import Schema
from engine.inputs.words import listed, some_of
from engine.sheets.layout import Layout, find_layouts
from engine.sheets.rows import Rows, sort_rows

_ROWS_NAMED = 20
_SHIFTED = "the row has more cells than the header, so they may have shifted. Check its separators."


@dataclass
class Imported:
    columns: Columns = field(default_factory=dict)
    count: int = 0
    notes: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    """Where each record stands in its sheet, from 1."""

    def extend(self, other: "Imported") -> None:
        for name in self.columns | other.columns:
            cells = self.columns.setdefault(name, [None] * self.count)
            cells += other.columns.get(name, [None] * other.count)
        self.count += other.count
        self.notes += other.notes
        self.rows += other.rows


def import_file(path: Path, schema: Schema) -> Imported:
    """Read a file with nobody to ask: whatever is ambiguous is refused by name."""
    from engine.sheets.reading import read_grids  # the window starts without the file readers

    return import_unasked(find_layouts(read_grids(path), schema), schema, path)


def require_answers(layouts: Sequence[Layout]) -> None:
    if questions := [q for layout in layouts if layout.wanted for q in layout.questions]:
        raise InputError(" ".join(questions))


def import_unasked(layouts: Sequence[Layout], schema: Schema, path: Path) -> Imported:
    require_answers(layouts)
    imported = import_layouts(layouts, schema)
    if not imported.count:
        raise InputError(_nothing_found(path, layouts, schema))
    if missing := schema.lacks(imported.columns):
        raise InputError(" ".join([f"{path.name} has {missing}.", *imported.notes]))
    return imported


def _nothing_found(path: Path, layouts: Sequence[Layout], schema: Schema) -> str:
    if any(len(layout.fields) > 1 for layout in layouts):
        return f"{path.name} has a header but no {schema.noun}s under it."
    needed = listed([field.name for field in schema if field.needed])
    return f"{path.name} has no header row for {schema.noun}s. Expected columns such as {needed}."


def import_layouts(layouts: Sequence[Layout], schema: Schema) -> Imported:
    imported = Imported()
    wanted = [layout for layout in layouts if layout.wanted]
    for layout in wanted:
        sheet = _import_layout(layout)
        if schema.named_by_sheet and len(wanted) > 1:
            sheet.columns.setdefault(schema.identity.name, [layout.grid.name] * sheet.count)
        imported.extend(sheet)
    if skipped := [layout.grid.name for layout in layouts if not layout.wanted]:
        imported.notes.append(f"Sheets not read: {listed(skipped)}.")
    names = Counter(imported.columns.get(schema.identity.name, ()) if schema.unique_names else ())
    if twice := [as_text(name) for name, count in names.items() if name and count > 1]:
        imported.notes.append(f"On more than one row, all kept: {some_of(twice, 5)}.")
    return imported


def _import_layout(layout: Layout) -> Imported:
    # An amount that is merged over two rows is not billed twice.
    shared = [i for i, match in enumerate(layout.matches) if not isinstance(match.field, Amount)]
    grid = layout.grid.unmerged(layout.first_row, shared)
    kinds = sort_rows(replace(layout, grid=grid))
    rows = kinds.records
    raw = [list(column) for column in zip_longest(*(grid.rows[row] for row in rows))]
    raw += [[None] * len(rows) for _ in range(len(layout.matches) - len(raw))]
    used = [(i, m, m.field) for i, m in enumerate(layout.matches) if m.field and not m.question]
    numbers = (raw[index] for index, _, its_field in used if isinstance(its_field, Number))
    decimal = _decimal({c for cells in numbers for c in cells if type(c) is str}, grid.separator)
    shifted = _shifted_rows(layout, rows)
    imported = Imported({}, len(rows), _notes(layout, raw, kinds), [row + 1 for row in rows])
    for index, match, its_field in used:
        if isinstance(its_field, Date) and layout.year_first:
            raw[index] = list(map(with_year_first, raw[index]))
        if isinstance(its_field, Date) and (order := layout.order):
            raw[index] = [date_readings(cell).get(order, cell) for cell in raw[index]]
        cells = map_distinct(partial(its_field.parse, unit=match.unit, decimal=decimal), raw[index])
        for at in shifted if index else ():
            cells[at] = Problem(as_text(raw[index][at]), _SHIFTED)
        imported.columns[its_field.name] = _placed(cells, grid.name, rows, column_letter(index))
    return imported


def _decimal(texts: set[str], separator: str) -> str | None:
    """Files with semicolons, and some with tabs, come from where 1.850 may be 1850."""
    if mark := decimal_mark(texts):
        return mark
    tabs_alone = separator == "\t" and not any("," in text for text in texts)
    return "either" if separator == ";" or tabs_alone else None


def _placed(cells: list[Cell], sheet: str, rows: list[int], letter: str) -> list[Cell]:
    return [
        replace(cell, place=Place(sheet, row + 1, letter)) if type(cell) is Problem else cell
        for cell, row in zip(cells, rows, strict=True)
    ]


def _shifted_rows(layout: Layout, rows: list[int]) -> list[int]:
    if not layout.grid.separator:
        return []
    width = len(layout.grid.rows[layout.first_row - 1])
    cells = (layout.grid.rows[row] for row in rows)
    return [at for at, c in enumerate(cells) if len(c) > width and any(map(as_text, c[width:]))]


def _notes(layout: Layout, raw: list[list[object]], kinds: Rows) -> list[str]:
    name = layout.grid.name
    notes = [f"{name}: “{m.header}” {m.note}." for m in layout.matches if m.field and m.note]
    unused = [
        (m.header or f"column {column_letter(i)}") + (f" [{m.note}]" if m.note else "")
        for i, m in enumerate(layout.matches)
        if not m.field and (m.header or any(map(as_text, raw[i])))
    ]
    if unused:
        notes.append(f"{name}: unused columns: {', '.join(unused)}.")
    if layout.dates.year_first:
        notes.append(f"{name}: dates were read year first, the only way in which they follow on.")
    for kind, rows in (("totals", kinds.totals), ("remarks", kinds.remarks)):
        if named := [str(row + 1) for row in rows]:
            notes.append(f"{name}: left out as {kind}: row {some_of(named, _ROWS_NAMED)}.")
    return notes
