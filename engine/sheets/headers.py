"""Which fields a column header can mean, and in what unit."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from engine.inputs.fields import Field
from engine.inputs.numeric_fields import FRACTION, Number, Share
from engine.inputs.schema import Schema
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import key, words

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
