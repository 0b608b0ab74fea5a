"""The fields that a column's header may mean, by its spelling or by its words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from engine.inputs.fields import Choice, Code, Field, Name
from engine.inputs.numeric_fields import FRACTION, Amount, Number, Share, Year
from engine.inputs.schema import Schema
from engine.inputs.terms import Lexicon, Terms, each_term, pieces, terms_of
from engine.inputs.units import AREA, FLOW, MONEY, VOLUME, Quantity, Unit, UnitSystem
from engine.inputs.words import IN_BRACKETS, key, words

# Which fields a column header can mean, and in what unit.

_is_date_pattern = re.compile(r"(?=.*(?:yy|aa))[djmyahs]+").fullmatch
_MONEY = re.compile(r"[(\[]\s*\$\s*[)\]]|^\$ | \$$")
_SQUARE_OR_CUBIC = re.compile(
    r"(?:(?P<square>sq(?:uare)?)|cu(?:bic)?)(?:(?P<feet>ft|feet|foot(?:age)?)|m(?:et(?:er|re)s?)?)"
)
_PRICE_UNIT = re.compile(r"(?i)[(\[]?(?:\$|(¢|cents?))\s*(?:/|per )\s*([^()\[\]]+)[)\]]?$")
LONGEST_HEADER = 120
OWN_NAME, OTHER_SPELLING, BY_WORDS, AMONG_UNKNOWN_WORDS, BY_VALUES = range(5)


@dataclass(frozen=True)
class Meaning:
    field: Field
    rank: int
    """How surely: one of the ranks above, of which the lowest is the surest."""
    unit: Unit | None = None
    remark: str = ""
    """Words in brackets that are no known unit."""
    yes: str = ""
    """The option that `yes` stands for under this header."""
    per: str = ""
    """What follows each bare number of a column of prices, such as `¢/kWh`."""
    merit: tuple[int, ...] = ()
    """Between equal ranks, the greater is the better claim."""


def _names(schema: Schema) -> Iterator[tuple[str, Meaning]]:
    for field in schema:
        own, other = Meaning(field, OWN_NAME), Meaning(field, OTHER_SPELLING)
        yield from ((name, own) for name in (field.name, field.label) if name)
        yield from ((name, other) for name in dict.fromkeys(field.spellings.split("|")) if name)
        for option in field.options if isinstance(field, Choice) else ():
            asked = filter(None, option.asked_as.split("|"))
            yield from ((name, replace(other, yes=option.code)) for name in asked)


@cache
def _spellings(schema: Schema) -> dict[str, list[Meaning]]:
    table: dict[str, list[Meaning]] = {}
    for name, meaning in _names(schema):
        table.setdefault(key(name), []).append(meaning)
    return table


def units_of(field: Field | None) -> tuple[Unit, ...]:
    units = field.quantity.units if isinstance(field, Number) and field.quantity else ()
    return (*units, FRACTION) if isinstance(field, Share) else units


def unit_of(field: Field, text: str) -> Unit | None:
    if isinstance(field, Share) and key(text) in ("fraction", "ratio", "01"):
        return FRACTION
    if not isinstance(field, Number) or not field.quantity:
        return None
    return field.quantity.find(text) or field.quantity.find(_with_powers(text))


@lru_cache(maxsize=4096)
def _with_powers(text: str) -> str:
    """`Square footage` is `ft2`, and `Cubic Meter` is `m3`."""
    return _SQUARE_OR_CUBIC.sub(
        lambda unit: ("ft" if unit["feet"] else "m") + ("2" if unit["square"] else "3"), key(text)
    )


@lru_cache(maxsize=4096)
def meanings(schema: Schema, header: str) -> tuple[Meaning, ...]:
    """By the known spellings alone."""
    if len(header) > LONGEST_HEADER:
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
    if not found and (bracket := IN_BRACKETS.search(header)):
        for m in meanings(schema, IN_BRACKETS.sub(" ", header, count=1)):
            if _is_only_a_gloss(m.field, bracket[1]):
                found.append(m)
            elif isinstance(m.field, Number) and not m.unit:
                found.append(Meaning(m.field, BY_WORDS, remark=bracket[1]))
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


# Which fields a header's words point to, in any order, abbreviated or run together.

_NEUTRAL = each_term(
    "building site total primary main gross reported self selected actual current existing pre "
    "approx approximate overall client operation value code description record epa calculated "
    "portfolio manager pm data all living finished space geometry aggregated what "
    "conditioned or 1"
)
"""They leave what a column holds as it is."""
_OF_A_PLACE = each_term("parcel situs location place physical civic civique full unparsed us")
_NEUTRAL_FOR: dict[type[Field], Terms] = {
    Field: each_term("unit") | _OF_A_PLACE,
    Choice: each_term("unit type sub use count largest source has above grade"),
    Name: each_term("address name") | _OF_A_PLACE,
    Code: each_term("address") | _OF_A_PLACE,
    Year: each_term("date program compliance benchmark"),
    Number: each_term("unit count average size above grade"),
    Amount: each_term("size annual use year energy purchased billed metered"),
}
_CHANGES_THE_MEANING = each_term(
    "post target baseline new old previous prior last predicted modelled modeled hot2000 expected "
    "normalized weather adjusted median national pct share score rating rank intensity emission "
    "ghg carbon co water heater dhw garage lot land parking deck porch pool onestorey tax parent "
    "custom owner mail mailing billing contact tenant vacant backup supplementary remodel "
    "renovated thou thousand million "
    "saving change demand peak green renewable per min max age condition quality bin band meter "
    "account phone county day daily week month monthly january february march april may june july "
    "august september october november december jan feb mar apr jun jul aug sep oct nov dec"
)
_OF_ANOTHER_USE = each_term("second third secondary nd rd")
_VAGUE = each_term("type use fuel name id area size year unit cost price") | _NEUTRAL
"""Alone among unknown words they tell nothing: `Dryer fuel`, `Permit ID`."""
_LIKED = {"primary": 2, "main": 2, "self": 2, "reported": 2, "building": 2, "total": 1}
"""Between like columns: the main one, the owner's own word, the buildings without their parking."""
_IMPLIED_BY_UNIT: dict[Quantity | None, str] = {AREA: "area", VOLUME: "volume", FLOW: "flow"}
_SITE_EUI = "reported_site_eui_kwh_m2"
_NAMESPACE = re.compile(r"([A-Za-z]{1,4})[._](?=[A-Za-z])")
_LONGEST_UNIT_PIECES = 7
is_a_year = re.compile(r"(?:19|20)\d\d").fullmatch


class Vocabulary:
    """The terms of a schema's headers."""

    def __init__(self, schema: Schema) -> None:
        spelled = [(one, pieces(name)) for name, one in _names(schema)]
        self._names = [
            (one, said)
            for one, said in dict.fromkeys((one, terms_of(parts)) for one, parts in spelled)
            if said - _NEUTRAL
        ]
        self._own: dict[Field | str, set[str]] = {}
        for one, said in self._names:
            self._own.setdefault(_subject_of(one.field), set()).update(said)
        self._all = frozenset().union(*self._own.values())
        units = dict.fromkeys(unit for field in schema for unit in units_of(field))
        written = (one for unit in units for one in (unit.symbol, *unit.spellings.split("|")))
        self.lexicon = Lexicon([
            *(word for _, parts in spelled for word in parts),
            *(word for one in written for word in words(one) if len(word) < 12),
            *_NEUTRAL, *_CHANGES_THE_MEANING, *_OF_ANOTHER_USE,
            *(word for neutral in _NEUTRAL_FOR.values() for word in neutral),
        ])  # fmt: skip

    def terms(self, header: str) -> Terms:
        return terms_of(self.lexicon.read(header))

    def is_about_something_else(self, header: str, field: Field) -> bool:
        """By a word that changes its meaning, or that belongs to another field."""
        return self._misleads(self.terms(header) - _neutral_for(field), field)

    def _misleads(self, others: Terms, field: Field) -> bool:
        foreign = (others & self._all) - self._own.get(_subject_of(field), set())
        return bool(foreign or others & _CHANGES_THE_MEANING or others & _OF_ANOTHER_USE)

    def meanings(self, header: str) -> tuple[Meaning, ...]:
        parts = self.lexicon.read(header)
        if (whole := terms_of(parts)) & _OF_ANOTHER_USE:
            return ()
        hoped = whole | {*_IMPLIED_BY_UNIT.values(), "eui"}
        named = [(known, name) for known, name in self._names if name <= hoped]
        found = filter(None, (self._meaning(known, name, parts) for known, name in named))
        best_last = sorted(found, key=lambda m: (-m.rank, m.merit))
        return tuple({m.field: m for m in best_last}.values())

    def _meaning(self, known: Meaning, name: Terms, parts: tuple[str, ...]) -> Meaning | None:
        field = known.field
        unit, rest = unit_among(field, parts)
        if isinstance(field, Number) and not unit and parts[-1:] == ("in",):  # inches of insulation
            return None
        if unit and (again := unit_among(field, rest))[0] is unit:  # `sqft (ft2)`
            rest = again[1]
        said = terms_of(rest)
        by_unit = name - said - terms_of(parts)
        if by_unit and not (unit and by_unit == {_implied(field, parts)}):
            return None
        years = frozenset(filter(is_a_year, said) if isinstance(field, Number) else ())
        others = said - name - years - _neutral_for(field)
        if self._misleads(others, field):
            return None
        unknown = others - self._own[_subject_of(field)]
        is_vague_name = name <= _VAGUE and "id" not in name and not (field.needed or by_unit)
        if unknown and (is_vague_name or (by_unit and "sf" in parts)):  # SF is a supply fan too
            return None
        year = max(map(int, years), default=0)
        liking = sum(_LIKED.get(term, 0) for word in rest for term in each_term(word))
        merit = (year, -len(unknown), len(name), liking)
        rank = AMONG_UNKNOWN_WORDS if unknown else BY_WORDS
        return replace(known, rank=rank, unit=unit, merit=merit)


def is_vague(header: str) -> bool:
    return terms_of(pieces(header)) <= _VAGUE


def _implied(field: Field, parts: tuple[str, ...]) -> str:
    """`Sq Ft` says area by its unit alone. A bare `ft` or `L` says too little."""
    if parts[-1] in ("m", "ft", "l") and not {"sq", "square", "cu", "cubic"} & set(parts):
        return ""
    if field.name == _SITE_EUI:
        # A bare kWh/m² may be of electricity alone.
        return "eui" if re.search("btu|ekwh|total", "".join(parts)) else ""
    return _IMPLIED_BY_UNIT.get(field.quantity, "") if isinstance(field, Number) else ""


def _subject_of(field: Field) -> Field | str:
    return field.topic if isinstance(field, Choice) and field.topic else field


def _neutral_for(field: Field) -> Terms:
    kind = next(kind for kind in type(field).__mro__ if kind in _NEUTRAL_FOR)
    is_money = isinstance(field, Number) and field.quantity is MONEY
    return (_NEUTRAL | _NEUTRAL_FOR[kind]) - ({"unit"} if is_money else set())


@lru_cache(maxsize=4096)
def unit_among(field: Field, parts: tuple[str, ...]) -> tuple[Unit | None, tuple[str, ...]]:
    """The longest run of pieces that is a unit of the field, and the pieces around it."""
    for length in range(min(len(parts), _LONGEST_UNIT_PIECES), 0, -1) if units_of(field) else ():
        for start in range(len(parts) - length, -1, -1):
            text = "".join(one for one in parts[start : start + length] if one != "per")
            is_last = start + length == len(parts)
            if not is_last and (text == "in" or (len(text) == 1 and text != "r")):
                continue
            # Data portals drop the raised figure of ft² from their column names.
            squared = unit_of(field, f"{text}2") if is_last and text.endswith(("ft", "m")) else None
            if text and (unit := unit_of(field, text) or squared):
                return unit, parts[:start] + parts[start + length :]
    return None, parts


vocabulary = cache(Vocabulary)


def without_namespaces(schema: Schema, headers: Sequence[str]) -> list[str]:
    """A database starts many of its names alike, as in `char_yrblt`. A word that the schema does
    not know tells nothing there."""
    starts = [_NAMESPACE.match(header) for header in headers]
    uses = Counter(found[1] for found in starts if found)
    known = vocabulary(schema).lexicon
    idle = {
        start
        for start, count in uses.items()
        if count > max(2, len(headers) / 4) and start.lower() not in known
        if not any(unit_of(field, start) for field in schema)
    }
    return [
        header[found.end() :] if found and found[1] in idle else header
        for header, found in zip(headers, starts, strict=True)
    ]


@lru_cache(maxsize=4096)
def likely_meanings(schema: Schema, header: str) -> tuple[Meaning, ...]:
    """By the known spellings or, in a table of sites, by its words. The values must bear it out."""
    known = meanings(schema, header)
    if not schema.lists_sites or not header or len(header) > LONGEST_HEADER:
        return known
    if any(not meaning.remark for meaning in known):
        return known
    if per := _PRICE_UNIT.search(header):
        named = likely_meanings(schema, header[: per.start()].strip())
        if prices := [
            m for m in named if m.field.name.endswith("_price") and not units_of(m.field)
        ]:
            return (replace(prices[0], per=f"{'¢' if per[1] else ''}/{per[2].strip()}"),)
    by_words = vocabulary(schema).meanings(header)
    return tuple(m for m in by_words if m.rank == BY_WORDS) or known or by_words
