"""Finding a sheet's header, and the fields that its words may mean."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from engine.inputs import numbers
from engine.inputs.fields import Choice, Field, as_text, means_not_known
from engine.inputs.numeric_fields import FRACTION, Number, Share
from engine.inputs.schema import Schema
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import key, words
from engine.readers.grid import Grid

# Which fields a column header can mean, and in what unit.

_BRACKETS = re.compile(r"[(\[]([^)\]]*)[)\]]")
_is_date_pattern = re.compile(r"(?=.*(?:yy|aa))[djmyahs]+").fullmatch
_MONEY = re.compile(r"[(\[]\s*\$\s*[)\]]|^\$ | \$$")
_LONGEST_HEADER = 120


@dataclass(frozen=True)
class Meaning:
    field: Field
    rank: int
    """0 for the field's own name or label, 1 for another spelling."""
    unit: Unit | None = None
    remark: str = ""
    """Words in brackets that are no known unit."""


@cache
def _spellings(schema: Schema) -> dict[str, list[Meaning]]:
    table: dict[str, list[Meaning]] = {}
    for field in schema:
        for rank, names in enumerate(([field.name, field.label], field.spellings.split("|"))):
            for name in filter(None, names):
                table.setdefault(key(name), []).append(Meaning(field, rank))
    return table


def units_of(field: Field | None) -> tuple[Unit, ...]:
    units = field.quantity.units if isinstance(field, Number) and field.quantity else ()
    return (*units, FRACTION) if isinstance(field, Share) else units


def unit_of(field: Field, text: str) -> Unit | None:
    if isinstance(field, Share) and key(text) in ("fraction", "ratio", "01"):
        return FRACTION
    return field.quantity.find(text) if isinstance(field, Number) and field.quantity else None


def unit_in_header(field: Field, header: str) -> Unit | None:
    """The unit that ends a header, whatever the words before it."""
    parts = words(header)
    endings = ("".join(parts[start:]) for start in range(len(parts)))
    return next(filter(None, (unit_of(field, ending) for ending in endings)), None)


@lru_cache(maxsize=4096)
def meanings(schema: Schema, header: str) -> tuple[Meaning, ...]:
    """Only known spellings match: a near miss is left for the user rather than guessed."""
    if len(header) > _LONGEST_HEADER:
        return ()
    if _MONEY.search(header):  # `Gas ($)` is no amount of gas
        bare = _MONEY.sub(" ", header)
        tries = (meanings(schema, text) for text in (bare, f"{bare} cost"))
        found = [m for each in tries for m in each if unit_of(m.field, "$") and not m.remark]
        return tuple(replace(m, unit=unit_of(m.field, "$")) for m in found[:1])
    spellings, parts = _spellings(schema), words(header)
    whole = spellings.get(key(header), [])
    found = [
        Meaning(m.field, min(w.rank for w in (m, *whole) if w.field is m.field), unit)
        for name, unit_text in _splits(parts)
        for m in spellings.get(name, ())
        if (unit := unit_of(m.field, unit_text))
    ]
    found += [_as_named(m, header) for m in whole if all(m.field is not f.field for f in found)]
    if not found and (bracket := _BRACKETS.search(header)):
        for m in meanings(schema, _BRACKETS.sub(" ", header)):
            if _is_only_a_gloss(m.field, bracket[1]):
                found.append(m)
            elif isinstance(m.field, Number) and not m.unit:
                found.append(Meaning(m.field, 2, remark=bracket[1]))
    return tuple({m.field: m for m in sorted(found, key=lambda m: -m.rank)}.values())


def _as_named(meaning: Meaning, header: str) -> Meaning:
    """A field's own name holds its SI unit, unless the name is also a bare label."""
    field = meaning.field
    own_name = key(header) == key(field.name) != key(field.label)
    return replace(meaning, unit=field.unit(UnitSystem.SI)) if own_name else meaning


def _splits(parts: tuple[str, ...]) -> list[tuple[str, str]]:
    """Every way to read the words as a name with a unit after it, before it, or both."""
    splits = []
    for start in range(min(3, len(parts))):
        for end in range(len(parts), start, -1):
            if unit := "".join(parts[:start] + parts[end:]):
                splits.append(("".join(parts[start:end]), unit))
    return splits + _after_in(parts)


def _after_in(parts: tuple[str, ...]) -> list[tuple[str, str]]:
    """`Volume in m3`, `Volume en m3`."""
    joins = [i for i, word in enumerate(parts[:-1]) if word in ("in", "en")]
    return [("".join(parts[:i]), "".join(parts[i + 1 :])) for i in joins]


def _is_only_a_gloss(field: Field, text: str) -> bool:
    """Brackets that do not change what the column holds, unlike `(after retrofit)`."""
    harmless = {"required", "optional", "yyyy", "year", "yr", "yn", "yesno", "code", "abovegrade"}
    names = {key(name) for name in (field.name, field.label, *field.spellings.split("|"))}
    is_harmless = key(text) in harmless or _is_date_pattern(key(text))
    return key(text) in names or (bool(is_harmless) and not isinstance(field, Number))


# Finding a sheet's header, which may stand under titles and take several rows.

_ROWS_SEARCHED = 100
_ROWS_COMPARED = 10
_LONGEST_UNIT = 12
_is_like_a_unit = re.compile(r"[(\[].*|\S{1,2}|\S*[/°%²³]\S*|[kM]?(?:Wh?|Btu|Pa)|cfm|ppm").fullmatch


def find_header(grid: Grid, schema: Schema, last_row: int | None = None) -> tuple[int, list[str]]:
    """The index of its last row, which the user may have named, and a header for each column."""
    width = max(map(len, grid.rows))
    start = next((row for row, cells in enumerate(grid.rows) if any(map(as_text, cells))), 0)
    start = start if last_row is None else max(last_row - 1, 0)
    top = [
        [" ".join(as_text(grid.cell(row, column)).split()) for column in range(width)]
        for row in range(start, min(len(grid.rows), start + _ROWS_SEARCHED) + 1)
    ]
    single = [(row, top[row]) for row in range(len(top) - 1)]
    double = [
        (row, _joined(top[row - 1], top[row], schema))
        for row in range(1, len(top) - 1)
        if _can_be_a_header(top[row])
    ]
    options = [o for o in single + double if last_row in (None, start + o[0])] or single

    def worth(headers: list[str]) -> tuple[int, int]:
        found = [meanings(schema, header) for header in headers]
        fields = {m.field for each in found for m in each}
        return len(fields), sum(any(m.unit for m in each) for each in found) if fields else 0

    row, headers = max(options, key=lambda option: worth(option[1]))
    if last_row is not None:
        return start + row, headers
    if worth(headers)[0] < 2:
        row, headers = max(single, key=lambda option: sum(map(bool, option[1])))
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
        fields = [meaning.field for meaning in meanings(schema, header)]
        if meanings(schema, f"{header} {text}"):
            signs += 1
        elif any(isinstance(f, Choice | Number) and f.suits(text) for f in fields):
            return False
        elif len(text) <= _LONGEST_UNIT and (cells := [row[at] for row in below if row[at]]):
            signs += all(map(_is_number, cells)) and not fields
    return signs > 0


def _is_number(text: str) -> bool:
    return text.lstrip("-−$")[:1].isdigit() and bool(numbers.split_unit(text))


def _joined(upper: list[str], lower: list[str], schema: Schema) -> list[str]:
    """Two header rows as one: names over units, or a merged heading over its names."""
    headers, heading = [], ""
    for above, below in zip(upper, lower, strict=True):
        heading = above or heading
        if not below or below in ("-", "–") or below == above or f"({below})" in above:
            headers.append(above or below)
            continue
        aside = f"{above} ({below.strip('()[]')})" if above else below
        tries = (f"{heading} {below}", f"{below} {heading}", below, aside)
        unknown = aside if _is_like_a_unit(below) else f"{above} {below}".strip()
        headers.append(next((text for text in tries if meanings(schema, text)), unknown))
    return headers
