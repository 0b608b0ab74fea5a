"""Which channels of new readings are meters, and which is the outdoor air."""

import re

from engine.baseline import fields
from engine.inputs.problems import Row
from engine.inputs.words import words
from engine.meters.series.readings import Readings
from engine.meters.series.units import bare_name

_OUTDOOR = re.compile(
    r"\b(out(door|side)?|oat?|ext(erior|erieur)?|ambient|weather|dry ?bulb|mean temp|tavg)\b"
    r"|^temp(erature)?( (deg )?[cf])?$"
)
_NOT_AIR = re.compile(r"\b(dew|wet|max|min|set ?point|humid)")


def meters_in(readings: Readings) -> list[str]:
    """Those that add up or, where no channel does, those without a unit."""
    amounts = [c.name for c in readings if c.is_amount and c.unit not in ("$", "kvarh", "kVAh")]
    return amounts or [c.name for c in readings if not c.unit and not _is_outdoor(c.name)]


def guess_channels(readings: Readings) -> Row:
    """Only where there is no rival."""
    airs = [c.name for c in readings if (c.is_temperature or not c.unit) and _is_outdoor(c.name)]
    meters = [name for name in meters_in(readings) if readings[name].unit]
    guesses = ((fields.TARGET, meters), (fields.TEMPERATURE, airs))
    return {field.name: names[0] for field, names in guesses if len(names) == 1}


def _is_outdoor(name: str) -> bool:
    spoken = " ".join(words(bare_name(name)))
    return bool(_OUTDOOR.search(spoken)) and not _NOT_AIR.search(spoken)
