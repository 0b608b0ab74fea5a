"""What a file says around its readings, in titles, a preamble or a column of types: their unit,
their fuel and their clock."""

import re
import zoneinfo
from collections.abc import Iterable
from itertools import pairwise

from engine.inputs.fields import as_text
from engine.inputs.words import phrase_of, words
from engine.readers.grid import Rows
from engine.site.series.clocks import REGIONS, is_abbreviation
from engine.site.series.units import Kind, fuel_in, is_known_unit, is_metered, meter_unit, unit_in

_RULE = re.compile(r"(?i)[\W_]*(end of report|no data.*)?[\W_]*")
_OF_A_KIND = re.compile(
    r"\b(type|kind|service|resource|fuel|commodity|utility|title|measure(ment)?|metric|quantity"
    r"|description|channel|register|flow|direction)\b"
)
_USE_OF = re.compile(r"(?i)((?:\w+ )?\w+) (?:usage|use|consumption|meter|interval|readings)")
_OF_A_CUSTOMER = re.compile(r"(?i)([\w ]*(name|address|customer|holder|location)|for)\s*(:|$)")
_DEFINITION = re.compile(r"[#\s]*(\w+)(?:\s{2,}|\s*[:=]\s*)(.+[)\]])")
_A_RATING = re.compile(r"\d\s*[kM]?W\b")
_REGION = re.compile(
    r"(?i)\b(eastern|central|mountain|pacific|atlantic|newfoundland|alaska|hawaii)\b"
    r"(?! (?:euro|afri|asia|austr|america))(?: (standard|daylight))?"
)
_PREVAILING = re.compile(r"\b([ECMP])PT\b|(?:^|[\s(\[_])([ECMP])T(?:[)\]]|$)")
_ZONE_NAME = re.compile(r"\b[A-Z][A-Za-z]+(?:/[A-Z][A-Za-z_]+)+")


def is_rule(text: str) -> bool:
    """A line that only parts a report, or ends it."""
    return bool(_RULE.fullmatch(text))


def labelled(rows: Rows) -> list[tuple[str, str]]:
    """Each row as a label and what follows it: `Point Name:, AHU1` or `Point Name: AHU1`."""
    filled = ([text for cell in row if (text := as_text(cell))] for row in rows)
    split = (
        texts if len(texts) > 1 else texts[0].split(":", 1)
        for texts in filled
        if texts and not all(map(is_rule, texts))
    )
    return [(parts[0].strip(" :"), "".join(parts[1:2]).strip()) for parts in split]


def stated(rows: Rows, label: str) -> str:
    """What follows a label that matches the pattern or, in a row of labels, stands under it."""
    texts = [row for cells in rows if any(row := [as_text(cell) for cell in cells])]
    for row, below in pairwise([*texts, []]):
        for at, text in enumerate(row):
            if found := re.search(rf"(?i)(?:{label})", text):
                if sum(map(bool, row)) > 3 and at < len(below):
                    return below[at]
                return " ".join([text[found.end() :], *row[at + 1 :]]).strip(" :=")
    return ""


def names_a_kind(header: str) -> bool:
    """Whether a column or a line says what kind of readings these are."""
    return bool(_OF_A_KIND.search(phrase_of(header)))


def unit_stated(texts: Iterable[str]) -> str:
    """The one that titles like `Hourly use (kWh)` or `UOM, kWh` agree on. `A 10 kW array` and
    `Peak demand, 45 kW` describe the site, not its readings."""
    found = {
        unit
        for text in texts
        if len(text) > 1 and is_known_unit(unit := unit_in(text[:200]))
        if not (meter_unit(unit).kind is Kind.POWER and _A_RATING.search(text))
    }
    metered = {unit for unit in found if is_metered(unit)}  # `Cost ($)` is no rival to `kWh`
    return next((units.pop() for units in (found, metered) if len(units) == 1), "")


def cells_of(rows: Rows) -> list[str]:
    return [text for row in rows for cell in row if (text := as_text(cell))]


def unit_above(rows: Rows) -> str:
    """The unit that a preamble states. A customer's initials are none: `Name, MJ`."""
    lines = (cells_of([row]) for row in rows)
    return unit_stated(
        t for line in lines if line and not _OF_A_CUSTOMER.match(line[0]) for t in line
    )


def units_defined(rows: Rows) -> dict[str, str]:
    """From a legend whose lines start with a column's name: `T2M  Temperature at 2 m (C)`."""
    lines = (_DEFINITION.fullmatch(" ".join(cells_of([row]))[:200]) for row in rows)
    units = {found[1]: unit_in(found[2]) for found in lines if found}
    return {name: unit for name, unit in units.items() if is_known_unit(unit)}


def tells_of_use(rows: Rows, unit: str) -> bool:
    """Whether one title says both that the table is of use, and in that unit."""
    return any(
        _USE_OF.search(text[:200]) and unit_in(text[:200]) == unit for text in cells_of(rows)
    )


def fuel_stated(rows: Rows, types: Iterable[str], unit: str) -> str:
    """By `Type: Electric`, or a title like `Natural gas usage`. A customer's name tells nothing."""
    kinds = [text for label, text in labelled(rows) if names_a_kind(label)]
    titles = [found for label, _ in labelled(rows) for found in _USE_OF.findall(label[:200])]
    return fuel_in(" ".join([*types, *kinds, *titles]), unit)


def clock_named(text: str) -> str:
    """A zone's name, or an abbreviation like `EST` where the text holds only one of its two."""
    for name in _ZONE_NAME.findall(text):
        try:
            return str(zoneinfo.ZoneInfo(name))
        except (LookupError, ValueError, OSError):
            continue
    short = {word.upper() for word in words(text) if is_abbreviation(word.upper())}
    if len(regions := {name[:-2] for name in short}) == 1:
        return short.pop() if len(short) == 1 else REGIONS[regions.pop()]
    if found := _REGION.search(text):
        region = "AK" if found[1].lower() == "alaska" else found[1][0].upper()
        return f"{region}{found[2][0].upper()}T" if found[2] else REGIONS[region]
    found = _PREVAILING.search(text)
    return REGIONS[found[1] or found[2]] if found else ""
