"""From matched sheets to checked columns, with each bad cell kept and placed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from pathlib import Path

from engine.inputs.dates import READ_YEAR_FIRST, Date, date_readings, with_year_first
from engine.inputs.fields import as_text
from engine.inputs.numbers import decimal_mark
from engine.inputs.numeric_fields import Amount, Number
from engine.inputs.other_columns import MOST_COLUMNS, OTHER_COLUMNS, folded
from engine.inputs.problems import Cell, Columns, InputError, Place, Problem, column_letter
from engine.inputs.schema import Schema
from engine.inputs.words import counted, listed, some_of
from engine.readers.answers import NO_ANSWERS, TableAnswers
from engine.readers.cells import CellReader, UnknownWord, also_said
from engine.readers.grid import is_filled
from engine.readers.headers import BY_WORDS
from engine.readers.layout import Layout, find_layouts
from engine.readers.opening import read_grids
from engine.readers.record_rows import SortedRows, sort_rows

_ROWS_NAMED = 20
HOW_TO_SUPPLY = 'Give --column "HEADER=FIELD" if a column holds it, or else --for-all FIELD=VALUE.'
_SHIFTED = "the row has more cells than the header, so they may have shifted. Check its separators."


@dataclass
class Imported:
    columns: Columns = field(default_factory=dict)
    count: int = 0
    notes: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    """Where each record stands in its sheet, from 1."""
    unknown: Counter[UnknownWord] = field(default_factory=Counter)
    """How many cells hold each word that is none of its field's choices."""
    explained: Counter[UnknownWord] = field(default_factory=Counter)
    """The same, of the words that the user's answers settled."""

    def extend(self, other: "Imported") -> None:
        for name in self.columns | other.columns:
            cells = self.columns.setdefault(name, [None] * self.count)
            cells += other.columns.get(name, [None] * other.count)
        self.count += other.count
        self.notes += other.notes
        self.rows += other.rows
        self.unknown += other.unknown
        self.explained += other.explained

    def word_notes(self) -> list[str]:
        """For a command: each unknown word once, with the option that explains it."""
        words = self.unknown.most_common()
        notes = [
            f"“{one.text}” under “{one.header}” is unknown or unclear, in {counted(rows, 'row')}. "
            f'Say what it means with an option such as --means "{one.text}={one.likeliest}".'
            for one, rows in words[:_ROWS_NAMED]
        ]
        more = len(words) - len(notes)
        return [*notes, f"So are {counted(more, 'rarer word')}."] if more else notes


def import_file(path: Path, schema: Schema, answers: TableAnswers = NO_ANSWERS) -> Imported:
    """Read a file with nobody to ask: whatever the answers leave open is refused by name."""
    return import_unasked(find_layouts(read_grids(path, answers), schema, answers), schema, path)


def require_answers(layouts: Sequence[Layout]) -> None:
    """Refuse with each open question, and the option that answers it."""
    wanted = [layout for layout in layouts if layout.wanted]
    if asked := [f"{one.text} Give {one.options}." for layout in wanted for one in layout.asked]:
        raise InputError(" ".join(dict.fromkeys(asked)))


def import_unasked(layouts: Sequence[Layout], schema: Schema, path: Path) -> Imported:
    require_answers(layouts)
    imported = import_layouts(layouts, schema)
    if not imported.count:
        raise InputError(nothing_found(path, layouts, schema))
    if missing := schema.lacks(imported.columns):
        raise InputError(" ".join([f"{path.name} has {missing}.", HOW_TO_SUPPLY, *imported.notes]))
    imported.notes += imported.word_notes() if schema.lists_sites else []
    return imported


def nothing_found(path: Path, layouts: Sequence[Layout], schema: Schema) -> str:
    if any(len(layout.fields) > 1 for layout in layouts):
        return f"{path.name} has a header but no {schema.noun}s under it."
    needed = listed([field.name for field in schema if field.needed])
    return f"{path.name} has no header row for {schema.noun}s. Expected columns such as {needed}."


def import_layouts(layouts: Sequence[Layout], schema: Schema) -> Imported:
    imported = Imported()
    wanted = [layout for layout in layouts if layout.wanted]
    for layout in wanted:
        sheet = _import_layout(layout, schema)
        if schema.named_by_sheet and len(wanted) > 1:
            sheet.columns.setdefault(schema.identity.name, [layout.grid.name] * sheet.count)
        imported.extend(sheet)
    imported.notes += sheets_not_read(layouts)
    names = Counter(imported.columns.get(schema.identity.name, ()) if schema.unique_names else ())
    if twice := [as_text(name) for name, count in names.items() if name and count > 1]:
        imported.notes.append(f"On more than one row, all kept: {some_of(twice, 5)}.")
    return imported


def sheets_not_read(layouts: Sequence[Layout]) -> list[str]:
    """A note, if there are any. The later tables of such a sheet go without saying."""
    names = [one.grid.name for one in layouts if not (one.wanted or one.read_otherwise)]
    sheets = [name for name in names if name.rpartition(" from row ")[0] not in names]
    return [f"Sheets not read: {listed(sheets)}."] if sheets else []


def _import_layout(layout: Layout, schema: Schema) -> Imported:
    # An amount that is merged over two rows is not billed twice.
    shared = [i for i, match in enumerate(layout.matches) if not isinstance(match.field, Amount)]
    grid = layout.grid.unmerged(layout.first_row, shared)
    kinds = sort_rows(replace(layout, grid=grid))
    rows = kinds.records
    raw = [list(column) for column in zip_longest(*(grid.rows[row] for row in rows))]
    raw += [[None] * len(rows) for _ in range(len(layout.matches) - len(raw))]
    used = [(i, m, m.field) for i, m in enumerate(layout.matches) if m.field and not m.question]
    numbers = (raw[index] for index, _, its_field in used if isinstance(its_field, Number))
    texts = [cell for cell in dict.fromkeys(chain.from_iterable(numbers)) if type(cell) is str]
    decimal = layout.answers.decimal or _decimal(texts, grid.separator)
    shifted = _shifted_rows(layout, rows)
    imported = Imported({}, len(rows), _notes(layout, raw, kinds), [row + 1 for row in rows])
    columns, understood = imported.columns, []
    for index, match, its_field in sorted(used, key=lambda column: column[1].added):
        reader = CellReader(match, its_field, schema, layout.answers, decimal)
        if isinstance(its_field, Date):
            raw[index] = _in_the_sheets_order(raw[index], layout)
        cells = reader.column(raw[index], raw[match.unit_column] if match.unit_column else None)
        imported.unknown += reader.unknown
        imported.explained += reader.explained
        understood += reader.understood
        for at in shifted if index else ():  # the first cell of a row cannot have shifted
            cells[at] = Problem(as_text(raw[index][at]), _SHIFTED)
        if reader.has_problems or shifted:
            cells = _placed(cells, grid.name, rows, column_letter(index))
        if match.added and its_field.name in columns:
            cells = list(map(summed, columns[its_field.name], cells))
        columns[its_field.name] = cells
    for name, others in _for_blanks(layout, schema, raw, len(rows)):
        pairs = zip(columns.get(name, others), others, strict=True)
        columns[name] = [other if cell is None else cell for cell, other in pairs]
    if understood:
        imported.notes.append(f"{grid.name}: understood {some_of(understood, _ROWS_NAMED)}.")
    return imported


def _in_the_sheets_order(dates: list[object], layout: Layout) -> list[object]:
    if layout.year_first:
        dates = list(map(with_year_first, dates))
    if order := layout.order:
        dates = [date_readings(cell).get(order, cell) for cell in dates]
    return dates


def _for_blanks(
    layout: Layout, schema: Schema, raw: list[list[object]], count: int
) -> Iterator[tuple[str, list[Cell]]]:
    """Columns that count only where a field's own column is blank or absent."""
    for match, cells in zip(layout.matches, raw, strict=False):
        if match.field and not match.question:
            yield from also_said(match.field, cells, schema)
    for its_field, text in layout.for_all.items():
        yield its_field.name, [its_field.parse(text)] * count
    if OTHER_COLUMNS in schema.fields and (others := _other_columns(layout, raw)):
        yield OTHER_COLUMNS.name, folded(others)


def summed(first: Cell, second: Cell) -> Cell:
    """A blank adds nothing, and a bad entry spoils the sum."""
    if isinstance(first, float) and isinstance(second, float):
        return first + second
    if first is None or type(second) is Problem:
        return second
    if second is None or type(first) is Problem:
        return first
    if {first, second} <= {"yes", "no"}:
        return "yes" if "yes" in (first, second) else "no"
    both = f"{as_text(first)} + {as_text(second)}"
    return Problem(both, f"“{both}” cannot be added up. Write the sum.")


def _unused(layout: Layout, raw: list[list[object]]) -> list[tuple[int, str]]:
    return [
        (at, match.header or f"column {column_letter(at)}")
        for at, match in enumerate(layout.matches)
        if not match.field and not match.spent and (match.header or is_filled(raw[at]))
    ]


def _other_columns(layout: Layout, raw: list[list[object]]) -> dict[str, list[object]]:
    others: dict[str, list[object]] = {}
    for at, header in _unused(layout, raw)[:MOST_COLUMNS]:
        others[f"{header} ({column_letter(at)})" if header in others else header] = raw[at]
    return others


def _decimal(texts: list[str], separator: str) -> str | None:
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
    return [at for at, c in enumerate(cells) if len(c) > width and is_filled(c[width:])]


def _notes(layout: Layout, raw: list[list[object]], kinds: SortedRows) -> list[str]:
    name = layout.grid.name
    notes = [f"{name}: “{m.header}” {m.note}." for m in layout.matches if m.field and m.note]
    if by_words := [
        f"“{m.header}” as {m.field.label}"
        for m in layout.matches
        if m.field and m.rank >= BY_WORDS and not m.question
    ]:
        notes.append(f"{name}: read {listed(by_words)}.")
    for at, taken in enumerate(layout.matches):
        passed_over = [
            f"“{m.header}”" for m in layout.matches if m.rival == at and not (m.field or m.spent)
        ]
        if passed_over and taken.field:
            notes.append(
                f"{name}: {taken.field.label} was read from “{taken.header}”, "
                f"not from {some_of(passed_over, 3, 'or')}."
            )
    if unused := [
        header + (f" [{note}]" if (note := layout.matches[at].note) else "")
        for at, header in _unused(layout, raw)
    ]:
        notes.append(f"{name}: unused columns: {', '.join(unused)}.")
    if layout.dates.year_first:
        notes.append(f"{name}: {READ_YEAR_FIRST}")
    for kind, rows in (("totals", kinds.totals), ("remarks", kinds.remarks)):
        if named := [str(row + 1) for row in rows]:
            notes.append(f"{name}: left out as {kind}: row {some_of(named, _ROWS_NAMED)}.")
    return notes
