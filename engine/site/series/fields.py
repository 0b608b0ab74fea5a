"""The fields of a record that holds readings, and kinds of field for a channel and a period."""

import datetime as dt
import re
import zoneinfo
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Literal

from engine.inputs.dates import YEARS
from engine.inputs.fields import Field, Unusable, as_text
from engine.inputs.problems import Cell, Row, Value
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import counted, key
from engine.site.places import locate, place_of

DATA = "Bills and readings"
Period = tuple[dt.datetime, dt.datetime]
"""On the building's clock. The start is inside it and the end is not."""

_REGIONS = {
    "eastern": "EST5EDT", "central": "CST6CDT", "mountain": "MST7MDT", "pacific": "PST8PDT",
    "atlantic": "America/Halifax", "newfoundland": "America/St_Johns",
}  # fmt: skip
_OFFSET = re.compile(r"(?i)(?:utc|gmt)?\s*([-+−])(\d{1,2})(?::?(\d\d))?")


@cache
def zone_names() -> list[str]:
    names = zoneinfo.available_timezones()
    return ["UTC", *sorted(n for n in names if "/" in n and not n.startswith(("Etc", "SystemV")))]


def zone_of(name: str) -> dt.tzinfo | None:
    """`America/Toronto`, `UTC-05:00`, `Eastern`, or a town like `Washington, DC`."""
    if (offset := _OFFSET.fullmatch(name)) and int(offset[2]) <= 14:
        size = dt.timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return dt.timezone(size if offset[1] == "+" else -size)
    try:
        return zoneinfo.ZoneInfo(_REGIONS.get(key(name).removesuffix("time"), name))
    except (LookupError, ValueError, OSError):
        place = locate(name)
        if place.timezone or place.remark:
            return zoneinfo.ZoneInfo(place.timezone) if place.timezone else None
        named = (n for n in zone_names() if key(name) in (key(n), key(n.rpartition("/")[2])))
        return next(map(zoneinfo.ZoneInfo, named), None)


def zone_name_in(values: Row) -> str:
    """A site's time zone: the one that was typed, or else its town's. Empty if neither tells."""
    return as_text(values.get(TIMEZONE.name)) or place_of(values).timezone


def not_a_zone(text: str) -> str:
    how = "Name a town like “Washington, DC”, or a zone like America/Toronto."
    return f"“{text}” is not a time zone. {locate(text).remark or how}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Zone(Field):
    keeps_any_words: ClassVar[bool] = False

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        if zone := zone_of(text):
            return str(zone)
        raise Unusable(not_a_zone(text))

    def accepts(self, system: UnitSystem) -> str:
        return "A town, or like America/Toronto or UTC-05:00"


@dataclass(frozen=True, eq=False, kw_only=True)
class ChannelName(Field):
    """One of the record's channels. The form shows a drop-down with the `prefers` kind first."""

    prefers: Literal["energy", "temperature", ""] = ""

    def accepts(self, system: UnitSystem) -> str:
        return "The name of a channel"


def periods_in(cell: Cell) -> list[Period]:
    pairs = (part.split("/") for part in cell.split(";")) if isinstance(cell, str) else ()
    read = dt.datetime.fromisoformat
    return [(read(start.strip()), read(end.strip())) for start, end in pairs]


def spell_moment(moment: dt.datetime) -> str:
    return moment.isoformat(" ", "minutes").removesuffix(" 00:00")


def periods_cell(periods: Iterable[Period]) -> Cell:
    """In order, with overlapping ones joined."""
    joined: list[Period] = []
    for start, end in sorted(periods):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return "; ".join("/".join(map(spell_moment, period)) for period in joined) or None


def periods_without(periods: Iterable[Period], cut: Period) -> list[Period]:
    pieces = (((start, min(end, cut[0])), (max(start, cut[1]), end)) for start, end in periods)
    return [(start, end) for pair in pieces for start, end in pair if start < end]


@dataclass(frozen=True, eq=False, kw_only=True)
class Periods(Field):
    """`2024-03-01/2024-03-08; 2024-05-02 06:00/2024-05-02 18:00`. It can be dragged on the plot."""

    single: bool = False
    keeps_any_words: ClassVar[bool] = False

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        try:
            periods = periods_in(re.sub(r"\s+to\s+|\.\.", "/", text).strip("; "))
        except ValueError:
            periods = []
        moments = [moment for period in periods for moment in period]
        if not moments or any(m.tzinfo or m.year not in YEARS for m in moments):
            raise Unusable(f"write “{text}” like 2024-03-01/2024-03-08.")
        if any(start >= end for start, end in periods):
            raise Unusable(
                "a period must end after it starts. Its end is the first day outside it."
            )
        if self.single and len(periods) > 1:
            raise Unusable(f"give one period, not {counted(len(periods), 'period')}.")
        return str(periods_cell(periods))

    def accepts(self, system: UnitSystem) -> str:
        return f"Like 2024-03-01/2024-03-08{'' if self.single else ', between semicolons'}"


def corrections_in(cell: Cell) -> dict[str, str]:
    """The user's own units, by channel."""
    lines = cell.splitlines() if isinstance(cell, str) else []
    return {name.strip(): unit.strip() for name, _, unit in (n.rpartition("=") for n in lines)}


def corrections_cell(units: Mapping[str, str]) -> Cell:
    return "\n".join(f"{name}={unit}" for name, unit in units.items()) or None


READINGS = Field("readings", "Readings", "Meter, logger, trend and weather files.", group=DATA)
TIMEZONE = Zone(
    "timezone",
    "Time zone",
    "The building's, if its town does not tell. Times without an offset are read in it.",
    group=DATA,
    hint="The town's",
)
UNITS = Field("channel_units", "Corrected units", "Units that replace the files' own.", group=DATA)
EXCLUDED = Periods(
    "excluded",
    "Excluded periods",
    "Readings in these periods are not used. A period's end is the first moment outside it.",
    group=DATA,
    hint="Drag on the plot",
)
SERIES_FIELDS = (READINGS, TIMEZONE, UNITS, EXCLUDED)
