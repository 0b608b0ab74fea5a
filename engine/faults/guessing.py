"""Which channel of new readings plays each role in a diagnosis."""

import re

from engine.faults.channels import COOLING, FAN, HEATING, LIGHTS, METERS, OUTDOOR, TOTAL, ZONE
from engine.faults.fields import CHANNEL_FIELDS
from engine.inputs.problems import Row
from engine.inputs.words import key, words
from engine.meters.series.channel import Channel
from engine.meters.series.readings import Readings
from engine.meters.series.roles import main_meters, may_be_outdoor_air, outdoor_airs, spoken

_SPELLINGS = {
    field.name: {" ".join(words(one)) for one in (field.label, *field.spellings.split("|"))}
    for field in CHANNEL_FIELDS
    if field.name not in (TOTAL, OUTDOOR)
}
_NOT_A_READING = r"set ?point|sp|status|command|cmd|and|plus"
_SOMETHING_ELSE = {
    COOLING: r"air compressor|compressed|tower|pumps?|fridge|freezer|refrigeration|walk in",
    HEATING: r"water|dhw|pumps?|gas|pool|crankcase",
    FAN: r"exhaust|return|relief|condenser|tower|ceiling|hood|kitchen|toilet|garage",
    LIGHTS: r"exterior|outdoor|outside|parking|emergency|street",
    ZONE: r"supply|discharge|return|dew|wet|max|min|boiler|plant|server|cold",
}


def guess_channels(readings: Readings) -> Row:
    """By name, where there is no rival. A lone meter is the main one, and a lone temperature with
    no other name outdoors."""
    named = {TOTAL: main_meters(readings), OUTDOOR: outdoor_airs(readings)}
    named |= {role: _named(role, readings) for role in _SPELLINGS}
    found: dict[str, str] = {}
    for role, names in named.items():
        names = [one.name for one in readings if key(one.name) == key(role)] or names
        if len(names) == 1:
            found[role] = names[0]
    spare = [channel for channel in readings if channel.name not in found.values()]
    meters = [c for c in spare if c.is_energy] or [c for c in spare if not c.unit]
    if TOTAL not in found and len(meters) == 1:
        found[TOTAL] = spare.pop(spare.index(meters[0])).name
    for role in _SPELLINGS.keys() - found.keys():
        if len(names := [one.name for one in spare if _only_role(one) == role]) == 1:
            found[role] = names[0]
    airs = [c for c in spare if c.is_temperature and c.name not in found.values()]
    if len(airs) == 1 and may_be_outdoor_air(airs[0]):
        found.setdefault(OUTDOOR, airs[0].name)
    return {field.name: found[field.name] for field in CHANNEL_FIELDS if field.name in found}


def suits(channel: Channel, role: str) -> bool:
    return not channel.unit or (channel.is_energy if role in METERS else channel.is_temperature)


def _named(role: str, readings: Readings) -> list[str]:
    keys = set(map(key, _SPELLINGS[role]))
    return [one.name for one in readings if key(spoken(one)) in keys and suits(one, role)]


def _only_role(channel: Channel) -> str:
    """The one whose words a longer name holds, as `RTU-1 Compressor` does. It takes a unit."""
    name = spoken(channel)

    def holds(pattern: str) -> bool:
        return bool(re.search(rf"\b({pattern})\b", name))

    roles = [
        role
        for role, spellings in _SPELLINGS.items()
        if suits(channel, role)
        and holds("|".join(spellings))
        and not holds(_SOMETHING_ELSE.get(role, _NOT_A_READING))
    ]
    return roles[0] if channel.unit and len(roles) == 1 and not holds(_NOT_A_READING) else ""
