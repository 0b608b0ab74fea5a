"""The user's table for a study: the columns that the subject knows, and all the others too."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from engine.inputs.fields import Field, Name, as_text
from engine.inputs.numbers import split_unit
from engine.inputs.numeric_fields import Number
from engine.inputs.problems import Columns, InputError, Problem, column_letter
from engine.inputs.schema import Schema
from engine.inputs.units import Quantity, Unit
from engine.inputs.words import counted
from engine.readers.answers import NO_ANSWERS, TableAnswers
from engine.readers.columns import Match
from engine.readers.grid import Grid
from engine.readers.importing import import_layouts, require_answers
from engine.readers.layout import Layout, find_layouts

OTHER = "Other columns"
"""The group of the fields that are made for columns which the subject does not know."""
_CELLS_SAMPLED, _MOSTLY_NUMBERS = 300, 0.8
"""A column is one of numbers when most of a sample of its cells are. The rest become blanks."""
_LARGEST = 1e30
"""Within the single precision that XGBoost works in."""


@dataclass(frozen=True)
class TrainingTable:
    name: str
    """The file's."""
    schema: Schema
    """The study's fields, then a `Number` or a `Name` for each other column, named by its header.
    `to_frame(records.fields, records.columns)` gives the table to calculate on."""
    columns: Columns
    notes: Sequence[str] = ()
    """On the reading, bad cells included. They are shown before the study's own."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """What the file calls each column."""
    prepared: dict[str, Any] = field(default_factory=dict, init=False, compare=False, repr=False)
    """A study may keep here what it made of the table, so that the run need not repeat the plan."""

    @property
    def count(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @property
    def stem(self) -> str:
        return Path(self.name.removesuffix(".gz")).stem

    @property
    def fields(self) -> list[Field]:
        """Those that the table has."""
        return [one for one in self.schema if one.name in self.columns]

    @property
    def others(self) -> list[str]:
        return [one.name for one in self.fields if one.group == OTHER]

    def header(self, name: str) -> str:
        return self.headers.get(name, name)


def read_any_table(path: Path, answers: TableAnswers = NO_ANSWERS) -> list[Grid]:
    from engine.readers.opening import read_grids  # the window starts without the file readers

    return read_grids(path, answers)


def lay_out(
    name: str, grids: list[Grid], schema: Schema, answers: TableAnswers = NO_ANSWERS
) -> tuple[Schema, list[Layout]]:
    """The sheets with every column matched, and the schema that has grown to hold them all."""
    layouts = find_layouts(grids, schema, answers)
    if not layouts:
        raise InputError(f"{name} is empty.")
    if not any(layout.wanted for layout in layouts):
        longest = max(layouts, key=lambda layout: len(layout.grid.rows))
        layouts = [replace(layout, wanted=layout is longest) for layout in layouts]
    others: dict[str, Field] = {}
    layouts = [_with_others(layout, schema, others) for layout in layouts]
    return replace(schema, fields=(*schema.fields, *others.values())), layouts


def _with_others(layout: Layout, schema: Schema, others: dict[str, Field]) -> Layout:
    taken, matches = {one.name for one in schema}, list(layout.matches)
    for column, match in enumerate(layout.matches):
        if match.header and not match.field and not match.given:
            name = match.header
            if name in taken:
                name = f"{name} ({column_letter(column)})"
            taken.add(name)
            if name not in others:
                others[name] = _field_for(name, layout, column)
            # Why a column of words did not fit a known field is no news once it is the user's own.
            note = match.note if isinstance(others[name], Number) else ""
            matches[column] = Match(match.header, others[name], note=note)
    return replace(layout, matches=tuple(matches))


def _field_for(name: str, layout: Layout, column: int) -> Field:
    rows = range(layout.first_row, len(layout.grid.rows))
    spread = rows[:: max(len(rows) // _CELLS_SAMPLED, 1)]
    raws = (layout.grid.cell(row, column) for part in (spread, rows) for row in part)
    unit = _unit_in_cells([as_text(layout.grid.cell(row, column)) for row in spread])
    quantity = Quantity((Unit(unit),)) if unit else None
    number = Number(
        name, name, group=OTHER, low=-_LARGEST, high=_LARGEST, decimals=4, quantity=quantity
    )
    cells = (number.parse(raw, decimal=".") for raw in raws if as_text(raw))
    kinds = Counter(map(type, islice((c for c in cells if c is not None), _CELLS_SAMPLED)))
    numeric = kinds[float] >= _MOSTLY_NUMBERS * kinds.total()
    return number if numeric else Name(name, name, group=OTHER)


def _unit_in_cells(texts: list[str]) -> str:
    """What follows every number, as in `12.5 m`. Before a number it may be a name: `Zone 2`."""
    split = [(text, parts[1]) for text in texts if (parts := split_unit(text))]
    units = {unit if text.endswith(f" {unit}") else "" for text, unit in split}
    return units.pop() if len(units) == 1 else ""


def training_table(name: str, schema: Schema, layouts: Sequence[Layout]) -> TrainingTable:
    """`schema` and `layouts` are those of `lay_out`, with whatever the user has changed."""
    require_answers(layouts)
    imported = import_layouts(layouts, schema)
    if not imported.count:
        raise InputError(f"{name} has no rows under its header.")
    headers = {
        match.field.name: match.header
        for layout in layouts
        for match in layout.matches
        if layout.wanted and match.field
    }
    notes = list(imported.notes)
    for column, cells in imported.columns.items():
        if bad := [cell for cell in cells if type(cell) is Problem]:
            note, more = bad[0].describe(schema[column].label), len(bad) - 1
            if more:
                note += f" So {'was' if more == 1 else 'were'} {counted(more, 'other cell')}."
            notes.append(note)
    return TrainingTable(name, schema, imported.columns, notes, headers)
