"""What a building's channels are: the outdoor air, and its meters with their fuel and flow."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from engine.inputs.words import phrase_of
from engine.site.fuels import WATER
from engine.site.series.channel import Channel, Floats, Ticks
from engine.site.series.readings import Readings
from engine.site.series.units import (
    NOT_USE,
    REGISTER,
    Kind,
    bare_name,
    fuel_in,
    is_known_unit,
    meter_unit,
)

_UNIT_WORDS = re.compile(r"( (k?wh?|energy|power|(deg ?)?[cf]))+$")
_OUTDOOR = (
    re.compile(r"^(out ?(door|side)|oat|dry ?bulb)( ?air)?( ?temp(erature)?)?$"),
    re.compile(r"\b(outdoor|outside|oat\b|ext(erior|erieur\w*)?\b|weather|dry ?bulb)"),
    re.compile(
        r"\b(out|oa|ambient|tavg|t2m)\b|\b(mean|avg|average) temp|^t(emp\w*)? ?(out|avg|mean)"
    ),
    re.compile(r"^(air )?te?mp(erature|[cf])?( 2 ?m)?( (mean|avg|moy(enne)?))?$"),
)
_NOT_OUTDOOR_AIR = re.compile(
    r"\b(dew|wet|t?max|t?min|set ?point|humid|rh\b|enthalpy|damper|flow|cfm|fan|light|indoor|zone"
    r"|room|space|supply|return|mixed|water|c?hw|coil|wall)"
)
_CONTROL_POINT = re.compile(
    r"\b(valve|vlv|damper|status|command|cmd|position|speed|set ?point|temp(erature)?"
    r"|pressure|humidity|rh|co2|mode|alarm)\b"
)
_WHOLE = "total|mains?|whole|incoming|utility"
_ANY_METER = "meter|building|site|electric(ity|al)?|use|usage|consumption|demand|load"
_MAIN = (
    re.compile(rf"^(({_ANY_METER}) ?)*({_WHOLE})( ?({_WHOLE}|{_ANY_METER}))*$"),
    re.compile(r"\b(main meter|whole building)$"),
    re.compile(r"^(meter|building|electricity)$"),
)
Direction = Literal["delivered", "exported", "generated", "net"]
_DIRECTIONS: dict[Direction, re.Pattern[str]] = {
    "net": re.compile(r"\bnet\b"),
    "exported": re.compile(
        r"\b(export\w*|received|returned|inject\w+|outflow|surplus|rev(erse)?"
        r"|to (the )?grid|feed in|rcvd|kwh? rec$|^rec kwh?$)\b"
    ),
    "generated": re.compile(r"\b(generat(ion|ed)|produc(tion|ed)|solar|pv)\b"),
}
"""As utilities speak: what they receive, the building has exported."""
TARIFF_PERIOD = re.compile(
    r"\b(((super )?off|on|mid|part(ial)?) ?peak|peak|shoulder|ultra low|overnight)\b"
)
_INWARD = re.compile(r"\b(delivered|import(ed)?|inflow|fwd|forward)\b")
_OF_THE_BUILDING = re.compile(
    rf"(({_ANY_METER}|{_WHOLE}|k?wh?|energy|power|net|real|active|average|avg|value|interval|used"
    r"|delivered|import(ed)?|inflow|fwd|forward|hourly"
    r"|consumed|consommation|from|grid|register|reading)( |$))*"
)
_PARTS_COMPARED, _SAME_WITHIN = 8, 0.03
"""Two records of one meter differ by rounding, and by which end of an interval bears its time."""


def spoken(channel: Channel) -> str:
    """Its name as plain words, without its unit."""
    return _UNIT_WORDS.sub("", phrase_of(bare_name(channel.name)))


def may_be_outdoor_air(channel: Channel) -> bool:
    suits = channel.is_temperature or not channel.unit
    return suits and not _NOT_OUTDOOR_AIR.search(spoken(channel))


def may_be_a_meter(channel: Channel) -> bool:
    """It has no unit, and is not named as a point of a control system."""
    return not channel.unit and not _CONTROL_POINT.search(spoken(channel))


def outdoor_airs(readings: Readings) -> list[str]:
    """Those that are most plainly named so. More than one is a question for the user."""
    return _plainest(list(filter(may_be_outdoor_air, readings)), _OUTDOOR)


def main_meters(readings: Readings) -> list[str]:
    """Likewise. `Total lighting` and `Main chiller` are not among them."""
    meters = [one for one in distinct_meters(readings) if one.is_energy]
    if named := _plainest([*meters, *(one for one in readings if not one.unit)], _MAIN):
        return named
    electric = [one for one in meters if fuel_of(one) in ("", "electricity")]
    general = [one.name for one in electric if _OF_THE_BUILDING.fullmatch(spoken(one))]
    return general if len(general) == 1 else []


def _plainest(channels: Sequence[Channel], patterns: Sequence[re.Pattern[str]]) -> list[str]:
    found = ([one.name for one in channels if pattern.search(spoken(one))] for pattern in patterns)
    return next(filter(None, found), [])


def fuel_of(channel: Channel) -> str:
    """The one that its name, its unit or its file tells, or nothing."""
    return "" if (fuel := _metered(channel)) == WATER else fuel


def _metered(channel: Channel) -> str:
    return fuel_in(channel.name, _written(channel)) or channel.fuel


def _written(channel: Channel) -> str:
    return channel.written_in.removesuffix(REGISTER).strip() or channel.unit


def direction_of(channel: Channel) -> Direction:
    name = phrase_of(channel.name)
    if "deliver" in name and "receiv" in name:  # one less the other
        return "net"
    found = (direction for direction, pattern in _DIRECTIONS.items() if pattern.search(name))
    return next(found, "delivered")


def distinct_meters(readings: Readings) -> list[Channel]:
    """The meters of energy used, each once, in the order of their files. Left out are exports,
    generation and water, and whatever only restates another meter. Sub-meters stay, so they
    must not be added to the main meter."""
    amounts = [c for c in readings if c.is_amount and c.unit not in NOT_USE and len(c.values)]
    used = [c for c in amounts if direction_of(c) in ("delivered", "net") and _metered(c) != WATER]

    def indirectness(channel: Channel) -> tuple[object, ...]:
        as_power = meter_unit(_written(channel)).kind is Kind.POWER
        net, counted = direction_of(channel) == "net", channel.written_in.endswith(REGISTER)
        part = bool(TARIFF_PERIOD.search(spoken(channel)))
        return not channel.is_energy, part, net, as_power, counted, channel.step, channel.name

    kept: list[Channel] = []
    for channel in sorted(used, key=indirectness):
        if not any(_restates(channel, other) for other in kept):
            kept.append(channel)
    return [channel for channel in used if channel in kept]


def _restates(channel: Channel, other: Channel) -> bool:
    """Net use beside what was delivered, demand beside use, gas by volume beside its heat, or the
    same use written another way. Twin meters in one file are both real."""
    if len(fuels := {_metered(channel), _metered(other)} - {""}) > 1:
        return False
    beside = channel.source == other.source
    if channel.unit != other.unit:
        return (
            beside and _metered(other) == "gas" and _without_units(channel) == _without_units(other)
        )
    if beside and TARIFF_PERIOD.search(spoken(channel)):
        return bool(_OF_THE_BUILDING.fullmatch(spoken(other)))
    electric = fuels <= {"electricity"}
    of_the_building = all(_OF_THE_BUILDING.fullmatch(spoken(one)) for one in (channel, other))
    if beside and electric and of_the_building:
        kinds = {meter_unit(_written(one)).kind for one in (channel, other)}
        if direction_of(channel) != direction_of(other) or kinds == {Kind.ENERGY, Kind.POWER}:
            return True
        if any(_INWARD.search(spoken(one)) for one in (channel, other)):
            return is_same_use(channel, other)
    alike = (channel.written_in, channel.step) == (other.written_in, other.step)
    same_flow = direction_of(channel) == direction_of(other)
    return not (beside and alike and same_flow) and is_same_use(channel, other)


def _without_units(channel: Channel) -> set[str]:
    return {word for word in spoken(channel).split() if not is_known_unit(word)} - {"gas", "usage"}


def is_same_use(one: Channel, other: Channel) -> bool:
    """Whether their totals agree over most parts of the time that both cover."""
    fine, coarse = sorted((one, other), key=lambda channel: channel.step)
    inside = (coarse.starts >= fine.starts[0]) & (coarse.ends <= fine.ends[-1])
    if not inside.any():
        return False
    edges = np.append(coarse.starts[inside], coarse.ends[inside][-1])
    edges = edges[np.unique(np.linspace(0, len(edges) - 1, _PARTS_COMPARED + 1).astype(int))]
    ours, theirs = (
        np.diff(np.interp(edges, *_running_total(channel))) for channel in (fine, coarse)
    )
    agree = np.abs(ours - theirs) <= _SAME_WITHIN * np.abs(theirs)
    used = (ours != 0) | (theirs != 0)
    return bool(used.any() and agree[used].mean() > 0.5)


def _running_total(channel: Channel) -> tuple[Ticks, Floats]:
    after = np.nancumsum(channel.values.to_numpy(float))
    totals = np.column_stack([np.append(0, after[:-1]), after])
    return np.column_stack([channel.starts, channel.ends]).ravel(), totals.ravel()
