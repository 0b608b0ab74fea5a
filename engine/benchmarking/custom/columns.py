"""A user's own columns, which no form has a field for.

A building keeps them in one entry, `own_columns`, as `occupancy = 90; chiller age = 12`.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.inputs.fields import YES_OR_NO, Choice, Name, as_text
from engine.inputs.numeric_fields import Number
from engine.inputs.problems import Cell, Row
from engine.inputs.schema import Schema
from engine.inputs.words import key

ENTRY, PREFIX = "own_columns", "own:"
CustomColumns = Mapping[str, Sequence[str] | None]
"""For each header, the words that the model knows. None for a column of numbers."""
_GROUP, _LARGEST = "Your model's columns", 1e30
_YES_OR_NO = Choice("", "", options=YES_OR_NO)


def plain_word(text: str) -> str:
    """What the spellings of one answer share."""
    if not key(text):
        return text.strip()
    answer = _YES_OR_NO.parse(text)
    return answer if isinstance(answer, str) else key(text)


def _field(header: str, words: Sequence[str] | None) -> Name | Number:
    if words is None:
        return Number(PREFIX + header, header, group=_GROUP, low=-_LARGEST, high=_LARGEST)
    return Name(PREFIX + header, header, group=_GROUP)


def widened(schema: Schema, columns: CustomColumns) -> Schema:
    """The schema to import with. The rows then go through `folded`."""
    fields = tuple(_field(*one) for one in columns.items())
    return replace(schema, fields=(*schema.fields, *fields)) if fields else schema


def _without_marks(text: str) -> str:
    return re.sub(r"[;=\n]", " ", text)


def folded(values: Row) -> Row:
    """With the cells of `widened`'s fields in the one entry."""
    pairs = [
        f"{_without_marks(name.removeprefix(PREFIX))} = {_without_marks(as_text(cell))}"
        for name, cell in values.items()
        if name.startswith(PREFIX)
    ]
    if not pairs:
        return values
    rest = {name: cell for name, cell in values.items() if not name.startswith(PREFIX)}
    return rest | {ENTRY: "; ".join(filter(None, [as_text(values.get(ENTRY)), *pairs]))}


def unfolded(entry: str, columns: CustomColumns) -> tuple[Row, list[str]]:
    """The cells by column, and the parts of the entry that the model cannot use."""
    headers = {key(header): header for header in columns}
    cells: Row = {}
    unused = []
    for part in filter(str.strip, re.split(r"[;\n]", entry)):
        name, _, text = part.partition("=")
        header = headers.get(key(name))
        cell = None if header is None else _cell(text, header, columns[header])
        if cell is not None:
            cells[f"{PREFIX}{header}"] = cell
        elif text.strip() or header is None:
            unused.append(part.strip())
    return cells, unused


def _cell(text: str, header: str, words: Sequence[str] | None) -> Cell:
    if words is not None:
        return plain_word(text) if plain_word(text) in words else None
    number = _field(header, None).parse(text, decimal=".")
    return number if isinstance(number, float) else None
