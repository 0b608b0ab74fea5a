"""Telling the outdoor air and the main meter among a building's channels, by their names."""

import re
from collections.abc import Sequence

from engine.inputs.words import words
from engine.site.fuels import FUELS
from engine.site.series.channel import Channel
from engine.site.series.readings import Readings
from engine.site.series.units import bare_name

_UNIT_WORDS = re.compile(r"( (k?wh?|energy|power|(deg ?)?[cf]))+$")
_OUTDOOR = (
    re.compile(r"^(out ?(door|side)|oat|dry ?bulb)( ?air)?( ?temp(erature)?)?$"),
    re.compile(r"\b(outdoor|outside|oat\b|ext(erior|erieur\w*)?\b|weather|dry ?bulb)"),
    re.compile(r"\b(out|oa|ambient|tavg)\b|\b(mean|avg|average) temp|^t(emp\w*)? ?(out|avg|mean)"),
    re.compile(r"^temp(erature)?$"),
)
_NOT_OUTDOOR_AIR = re.compile(
    r"\b(dew|wet|t?max|t?min|set ?point|humid|rh\b|enthalpy|damper|flow|cfm|fan|light|indoor|zone"
    r"|room|space|supply|return|mixed|water|c?hw|coil|wall)"
)
_WHOLE = "total|mains?|whole|incoming|utility"
_ANY_METER = "meter|building|site|electric(ity|al)?|use|usage|consumption|demand|load"
_MAIN = (
    re.compile(rf"^(({_ANY_METER}) ?)*({_WHOLE})( ?({_WHOLE}|{_ANY_METER}))*$"),
    re.compile(r"\b(main meter|whole building)$"),
    re.compile(r"^(meter|building|electricity)$"),
)


def spoken(channel: Channel) -> str:
    """Its name as plain words, without its unit."""
    return _UNIT_WORDS.sub("", " ".join(words(bare_name(channel.name))))


def may_be_outdoor_air(channel: Channel) -> bool:
    suits = channel.is_temperature or not channel.unit
    return suits and not _NOT_OUTDOOR_AIR.search(spoken(channel))


def outdoor_airs(readings: Readings) -> list[str]:
    """Those that are most plainly named so. More than one is a question for the user."""
    return _plainest(list(filter(may_be_outdoor_air, readings)), _OUTDOOR)


def main_meters(readings: Readings) -> list[str]:
    """Likewise. `Total lighting` and `Main chiller` are not among them."""
    return _plainest([one for one in readings if one.is_energy or not one.unit], _MAIN)


def _plainest(channels: Sequence[Channel], patterns: Sequence[re.Pattern[str]]) -> list[str]:
    found = ([one.name for one in channels if pattern.search(spoken(one))] for pattern in patterns)
    return next(filter(None, found), [])


def fuel_of(channel: Channel) -> str:
    """The one that its name or its unit tells, or nothing: any fuel can be metered in kWh."""
    name = f" {' '.join(words(channel.name))} "
    named = {
        fuel.code
        for fuel in FUELS.values()
        for spelling in (fuel.code, fuel.label, *fuel.spellings.split("|"))
        if spelling and f" {' '.join(words(spelling))} " in name
    }
    if len(named) == 1:
        return named.pop()
    return "gas" if channel.written_in.startswith(("therm", "Dth")) else ""
