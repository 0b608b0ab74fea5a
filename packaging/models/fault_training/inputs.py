"""Which features each fault's models read. A fan's model never sees the lights, and so on."""

from engine.faults.channels import COOLING, EXHAUST_FAN, FAN, HEATING, LIGHTS, PLUGS, TOTAL
from engine.faults.equipment.features import FAN_PER_COOLING, FAN_PER_HEATING
from engine.faults.levels import CONDENSER, EXHAUST, FILTER, LIGHTING, THERMOSTAT, UNDERCHARGE


def _with_scatter(*signs: str) -> list[str]:
    return [name for sign in signs for name in (sign, f"{sign} scatter")]


def _parts(channel: str) -> list[str]:
    return [f"{channel} {part}" for part in ("trend", "seasonal", "residual")]


_LEAD = ["lead", "lead size", "lead z", "lead is", "lead days", "lead step"]
_MAIN = [
    *_with_scatter(TOTAL),
    f"{TOTAL} at full",
    f"{TOTAL} tail",
    f"{TOTAL} later",
    *_parts(TOTAL),
]
_SEASON = [
    f"{period}{name}"
    for period in ("", "healthy ")
    for name in ("outdoor", f"{COOLING} hours", f"{HEATING} hours", f"{COOLING} share")
] + ["warmer", "beyond"]
_ROOM = [
    *_with_scatter("room", "room busy"),
    *(f"room {hours} {part}" for hours in ("busy", COOLING) for part in ("low", "middle", "high")),
    *(f"{period}room {hours} spread" for period in ("", "healthy ") for hours in ("busy", COOLING)),
]
_UNIT_SIGNS = [
    *_with_scatter(COOLING, FAN, f"{FAN} at full", FAN_PER_COOLING),
    *(f"{COOLING} at full", FAN_PER_HEATING, HEATING, f"fan follows {COOLING}", "fan unsteady"),
]
_UNIT = [*_UNIT_SIGNS, *_parts(COOLING)]
_GAINS = [LIGHTS, PLUGS, EXHAUST_FAN]
_COOLING = [*_LEAD, *_UNIT, "room", "room busy low", "room busy high", *_GAINS, *_SEASON, *_MAIN]
_FAN = [*_LEAD, *_with_scatter(f"{EXHAUST_FAN} at full", EXHAUST_FAN), f"{EXHAUST_FAN} daily"]
_LIGHTS = [
    *_LEAD,
    *_with_scatter(f"{LIGHTS} tail", "lights per departure", LIGHTS),
    *(f"{LIGHTS} at full", f"{LIGHTS} later", "lights all day", "lights steady hours"),
    *("lights departures", "lights swing", "lights steps"),
]

INPUTS = {
    THERMOSTAT: [*_LEAD, *_ROOM, COOLING, HEATING, FAN, FAN_PER_COOLING, *_SEASON, *_MAIN],
    UNDERCHARGE: _COOLING,
    FILTER: _COOLING,
    CONDENSER: _COOLING,
    EXHAUST: _FAN,
    LIGHTING: [*_LIGHTS, *_MAIN],
}
SEVERITY_INPUTS = {
    THERMOSTAT: ["lead size", "lead is", *_ROOM, "warmer"],
    UNDERCHARGE: [
        "lead",
        "lead z",
        "lead step",
        f"{FAN} at full",
        COOLING,
        FAN,
        TOTAL,
        f"fan follows {COOLING}",
        "warmer",
        "outdoor",
    ],
    FILTER: ["lead", "lead is", *_UNIT_SIGNS, "warmer", "outdoor"],
    CONDENSER: ["lead", "lead is", *_UNIT_SIGNS, "room", "warmer", "outdoor"],
    EXHAUST: ["lead", EXHAUST_FAN, "lead step"],
    LIGHTING: _LIGHTS,
}
RISING = {  # a larger sign never makes the fault less likely (or, with -1, more likely)
    THERMOSTAT: {},
    UNDERCHARGE: {},
    FILTER: {FAN_PER_COOLING: 1, f"{FAN} at full": 1, FAN_PER_HEATING: 1},
    CONDENSER: {FAN_PER_COOLING: -1, COOLING: 1, f"{COOLING} at full": 1},
    EXHAUST: {"lead": 1, f"{EXHAUST_FAN} at full": 1, "lead step": 1},
    LIGHTING: {},
}
WATCHED = {  # outside their trained range, the diagnosis holds back
    THERMOSTAT: ["room", "room scatter"],
    UNDERCHARGE: [f"{FAN_PER_COOLING} scatter"],
    FILTER: [FAN_PER_COOLING],
    CONDENSER: [FAN_PER_COOLING],
    EXHAUST: [f"{EXHAUST_FAN} at full"],
    LIGHTING: [f"{LIGHTS} at full"],
}
