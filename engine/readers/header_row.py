"""Finding a sheet's header, which may stand under titles and take several rows."""

import re
from typing import NamedTuple

from engine.inputs import numbers
from engine.inputs.fields import Choice, as_text, means_not_known
from engine.inputs.numeric_fields import Number
from engine.inputs.schema import Schema
from engine.readers.grid import Grid, is_filled
from engine.readers.headers import BY_WORDS, likely_meanings, meanings, unit_of

_ROWS_SEARCHED = 100
_ROWS_COMPARED = 10
_FIELDS_OF_A_SURE_HEADER = 4
_LONGEST_UNIT = 12
_is_like_a_unit = re.compile(r"[(\[].*|\S{1,2}|\S*[/°%²³]\S*|[kM]?(?:Wh?|Btu|Pa)|cfm|ppm").fullmatch


class _Worth(NamedTuple):
    """Of a row as the header: how many fields it names, and how many units."""

    fields: int
    units: int


class _Candidate(NamedTuple):
    row: int
    headers: list[str]


def find_header(grid: Grid, schema: Schema, last_row: int | None = None) -> tuple[int, list[str]]:
    """The index of its last row, which the user may have named, and a header for each column."""
    width = max(map(len, grid.rows))
    start = next((row for row, cells in enumerate(grid.rows) if is_filled(cells)), 0)
    start = start if last_row is None else max(last_row - 1, 0)
    top = [
        [" ".join(as_text(grid.cell(row, column)).split()) for column in range(width)]
        for row in range(start, min(len(grid.rows), start + _ROWS_SEARCHED) + 1)
    ]
    single = [_Candidate(row, top[row]) for row in range(len(top) - 1)]
    double = [
        _Candidate(row, _joined(top[row - 1], top[row], schema))
        for row in range(1, len(top) - 1)
        if _can_be_a_header(top[row])
    ]
    options = [o for o in single + double if last_row in (None, start + o.row)] or single

    # Judging headers by their words is slow, so only the first rows of words are judged that way.
    wordy = [cells for _, cells in options if _can_be_a_header(cells)][:_ROWS_COMPARED]

    def worth(headers: list[str]) -> _Worth:
        read = likely_meanings if any(headers is one for one in wordy) else meanings
        found = [[m for m in read(schema, header) if m.rank <= BY_WORDS] for header in headers]
        fields = {m.field for each in found for m in each}
        return _Worth(len(fields), sum(any(m.unit for m in each) for each in found))

    if any(worth(cells).fields >= _FIELDS_OF_A_SURE_HEADER for cells in wordy):
        options = [option for option in options if _can_be_a_header(option.headers)]  # for speed
    row, headers = max(options, key=lambda option: worth(option.headers))
    if last_row is not None:
        return start + row, headers
    if worth(headers).fields < 2:
        row, headers = max(single, key=lambda option: sum(map(bool, option.headers)))
    if row and headers == top[row] and any(header.startswith(("(", "[")) for header in headers):
        headers = _joined(top[row - 1], headers, schema)  # units, under names that no field has
    if _goes_on(headers, top[row + 1 :][:_ROWS_COMPARED], schema):
        return start + row + 1, _joined(headers, top[row + 1], schema)
    return start + row, headers


def _can_be_a_header(cells: list[str]) -> bool:
    return any(cells) and not any(cell[:1].isdigit() and cell[-1].isdigit() for cell in cells)


def _goes_on(headers: list[str], rows: list[list[str]], schema: Schema) -> bool:
    """Whether the first of the rows is still header: units, or the second words of names."""
    lower, *below = rows
    if not _can_be_a_header(lower) or any(_is_number(text) and "/" not in text for text in lower):
        return False
    signs = 0
    for at, (header, text) in enumerate(zip(headers, lower, strict=True)):
        if not header or means_not_known(text) or text.startswith(("#", "=")):
            continue
        fields = [meaning.field for meaning in likely_meanings(schema, header)]
        if meanings(schema, f"{header} {text}") or any(unit_of(f, text) for f in fields if text):
            signs += 1
        elif any(isinstance(f, Choice | Number) and f.suits(text) for f in fields):
            return False
        elif len(text) <= _LONGEST_UNIT and (cells := [row[at] for row in below if row[at]]):
            signs += all(map(_is_number, cells)) and not fields
    return signs > 0


def _is_number(text: str) -> bool:
    return numbers.starts_like_a_number(text) and bool(numbers.split_unit(text))


def _joined(upper: list[str], lower: list[str], schema: Schema) -> list[str]:
    """Two header rows as one: names over units, or a merged heading over its names."""
    headers, heading = [], ""
    for above, below in zip(upper, lower, strict=True):
        heading = above or heading
        meanings_above = likely_meanings(schema, above) if 0 < len(below) <= _LONGEST_UNIT else ()
        units = ((m.unit, unit_of(m.field, below)) for m in meanings_above)
        repeats = below == above or f"({below})" in above or any(a and a is b for a, b in units)
        if not below or below in ("-", "–") or repeats:
            headers.append(above or below)
            continue
        aside = f"{above} ({below.strip('()[]')})" if above else below
        tries = (f"{heading} {below}", f"{below} {heading}", below, aside)
        unknown = aside if _is_like_a_unit(below) else f"{above} {below}".strip()
        headers.append(next((text for text in tries if meanings(schema, text)), unknown))
    return headers
