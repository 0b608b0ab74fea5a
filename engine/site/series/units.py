"""The units that meters and loggers write, and the unit and fuel that a name holds."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise

from engine.inputs.units import TEMPERATURE, ZERO_C_K
from engine.inputs.words import key, phrase_of, words
from engine.site import fuels

KWH, CELSIUS = "kWh", "°C"
REGISTER, INTERVAL = "register", "interval"
NOT_USE = ("$", "kvarh", "kVAh")
"""They add up, and are no use of a fuel."""


class Kind(StrEnum):
    ENERGY = "energy"
    POWER = "power"
    TEMPERATURE = "temperature"
    AMOUNT = "amount"
    """Adds up, but is not energy as it stands: gas by volume, money, reactive energy."""
    OTHER = "other"


@dataclass(frozen=True)
class MeterUnit:
    symbol: str
    kind: Kind = Kind.OTHER
    scale: float = 1.0
    """To kWh, kW or °C."""
    spellings: str = ""
    zero: float = 0.0

    @property
    def inside(self) -> str:
        """The unit of a channel that was written in this one."""
        converted = {Kind.ENERGY: KWH, Kind.POWER: KWH, Kind.TEMPERATURE: CELSIUS}
        return converted.get(self.kind, self.symbol)

    def to(self, other: "MeterUnit", value: float) -> float:
        """NaN if they do not measure the same thing."""
        if self.kind is not other.kind or self.inside != other.inside:
            return float("nan")
        return (value - self.zero) * self.scale / other.scale + other.zero


def _billed(symbol: str, kind: Kind, spellings: str = "") -> MeterUnit:
    """A unit of the table of fuels, with what meters write besides. A year's total is none."""
    unit = fuels.UNITS.find(symbol)
    assert unit
    known = [one for one in unit.spellings.split("|") if not re.search("yr|year", one)]
    return MeterUnit(symbol, kind, unit.in_si, "|".join([*known, spellings]))


_KBTU = fuels.KWH_PER_KBTU
_TON_HOUR = fuels.kwh_per_unit("chilled_water", "ton-hours") or 0
_MJ = _billed("MJ", Kind.ENERGY)
_FAHRENHEIT = TEMPERATURE.find("°F")
assert _FAHRENHEIT
METER_UNITS = (
    _billed(KWH, Kind.ENERGY, "kW hr|kW hour|kilowatt hour|kwatt hour|kilowattheure"),
    _billed("Wh", Kind.ENERGY, "watt hour|Whr"),
    *(_billed(one, Kind.ENERGY) for one in ("MWh", "GJ", "Btu", "kBtu", "MMBtu", "Dth", "therms")),
    _MJ,
    MeterUnit("kJ", Kind.ENERGY, _MJ.scale / 1e3),
    MeterUnit("J", Kind.ENERGY, _MJ.scale / 1e6, "joules"),
    replace(_billed("ton-hours", Kind.ENERGY), scale=_TON_HOUR),
    MeterUnit("kW", Kind.POWER, 1, "kilowatt|kwatt|kWh/h|kWh/hr"),
    MeterUnit("kWh/day", Kind.POWER, 1 / 24, "kWh/d|kWh per day"),
    MeterUnit("W", Kind.POWER, 0.001, "watt|wattage"),
    MeterUnit("MW", Kind.POWER, 1000, "megawatt"),
    MeterUnit("Btu/h", Kind.POWER, _KBTU / 1000, "Btu/hr"),
    MeterUnit("kBtu/h", Kind.POWER, _KBTU, "kBtu/hr|MBH"),
    MeterUnit("MMBtu/h", Kind.POWER, _KBTU * 1000, "MMBtu/hr"),
    MeterUnit(CELSIUS, Kind.TEMPERATURE, 1, "deg C|celsius|degrees C|degrees celsius|ºC|oC"),
    MeterUnit(
        "°F",
        Kind.TEMPERATURE,
        _FAHRENHEIT.in_si,
        "deg F|fahrenheit|degrees F|degrees fahrenheit|ºF",
        _FAHRENHEIT.zero,
    ),
    MeterUnit("K", Kind.TEMPERATURE, 1, "kelvin", ZERO_C_K),
    _billed("ft³", Kind.AMOUNT, "scf"),
    *(_billed(one, Kind.AMOUNT) for one in ("m³", "ccf", "kcf", "L", "gal")),
    MeterUnit("Mcf", Kind.AMOUNT),
    MeterUnit("kvarh", Kind.AMOUNT),
    MeterUnit("kVAh", Kind.AMOUNT),
    MeterUnit("$", Kind.AMOUNT),
    MeterUnit("%", spellings="percent|%RH"),
    MeterUnit("W/m²"),
    MeterUnit("Wh/m²"),
    MeterUnit("kWh/m²"),
    MeterUnit("m³/h", spellings="m³/hr|cmh"),
    MeterUnit("L/s", spellings="lps"),
    MeterUnit("m/s"),
    MeterUnit("km/h", spellings="kph"),
    MeterUnit("in. w.c.", spellings="inH2O"),
    *map(MeterUnit, ("kVA", "kvar", "ppm", "lux", "Pa", "kPa", "hPa", "cfm", "acfm", "gpm", "psi")),
    *map(MeterUnit, ("mph", "mm", "Hz")),
)
_SPELLED = {
    key(spelling) or spelling: unit
    for unit in METER_UNITS
    for spelling in (unit.symbol, *filter(None, unit.spellings.split("|")))
}
_BRACKETS = re.compile(r"\s*[(\[]([^)\]]*)[)\]]")
_AFTER_A_COMMA = re.compile(r",\s*([^,(\[]+)")
_NOT_A_UNIT = re.compile(r"(?i).*(s/n|n/a|on/off|\d/\d|:).*")
_OF_TEMPERATURE = re.compile(
    r"te?mp|dew|bulb|outdoor|outside|indoor|ambient|setp|exterieur"
    r"|\b(oat?|[smrd]at|t|t(min|max|avg|mean|out|in))\b"
)
NO_USE = re.compile(
    r"\b(cost|charges?|price|rate|factor|pct|temp\w*|hours|days|estimated?|status|humidity|rh)\b"
)
"""The words of a column that stands beside a meter's and is no energy."""
_OF_A_METER = re.compile(
    r"phase|build|bldg|block|wing|meter|panel|site|current|volt|power|energy|kw|valve|damper"
)


def meter_unit(text: str) -> MeterUnit:
    """A unit that is not known is kept as it was written."""
    return _known(text) or MeterUnit(text.strip())


def is_amount(unit: str) -> bool:
    return meter_unit(unit).kind in (Kind.ENERGY, Kind.AMOUNT)


def is_metered(unit: str) -> bool:
    """Whether a meter of some fuel could read in it."""
    return (is_amount(unit) or meter_unit(unit).kind is Kind.POWER) and unit not in NOT_USE


def _known(text: str) -> MeterUnit | None:
    if text.startswith("$/"):
        return None
    spelled = key(text) or text.strip()
    singular = (
        _SPELLED.get(spelled.removesuffix("s")) if len(spelled) > 3 and "/" not in text else None
    )
    return _SPELLED.get(spelled) or singular


def is_known_unit(text: str) -> bool:
    return _known(text) is not None


@lru_cache(maxsize=4096)
def unit_in(name: str) -> str:
    """The unit that a name holds: `Temp (°F)`, `Temp, °F`, `temp_f`, `kWh delivered`."""
    unit, spoken = meter_unit(_written_in(name)), phrase_of(name)
    if unit.kind is Kind.TEMPERATURE and re.search(r"delta|diff|δ|deg(ree)? days|[hc]dd", spoken):
        return f"{unit.symbol} difference"
    if unit.kind is Kind.POWER and re.search(r"\b(peak|max|maximum|min|limit)\b", spoken):
        return f"{unit.symbol} at an instant"
    return unit.symbol


def _written_in(name: str) -> str:
    set_apart = [t.strip() for t in _BRACKETS.findall(name) + _AFTER_A_COMMA.findall(name)]
    for text in filter(None, set_apart):
        if (found := _known(text)) and (len(text) > 1 or _letter_fits(name, found)):
            return found.symbol
    others = (text for text in set_apart if re.search("[/°µ²³]", text) and len(text) < 12)
    other = next((text for text in others if not _NOT_A_UNIT.fullmatch(text)), "")
    phrases = (_in_words(text) for text in set_apart if len(words(text)) > 1)
    spelled_out = next((one for one in phrases if one and one.kind is not Kind.OTHER), None)
    return other or (_in_words(name) or spelled_out or MeterUnit("")).symbol


def _in_words(name: str) -> MeterUnit | None:
    parts = words(
        re.sub(
            r"(?i)(?<=[a-z])(?=k(wh?|btu)\b)|(?:(?<=temp)|(?<=tmp))(?=[cf]\b)",
            " ",
            _BRACKETS.sub("", name),
        )
    )
    if "per" in parts or re.search(r"\$\s*/|/\s*(kwh?|m2|m²|ft2|ft²|ton)\b", name, re.IGNORECASE):
        return _known(name.split()[-1])
    for count in range(min(3, len(parts)), 0, -1):
        text = "".join(parts[-count:])
        if (found := _known(text)) and (len(text) > 1 or _letter_fits(name, found, bare=True)):
            spelled_out = count == 1 or len(parts[-count]) > 1 or found.kind is Kind.OTHER
            if spelled_out and text not in ("oc", "cf", "pa", "mm"):
                return found
    pairs = ["".join(pair) for pair in pairwise(parts) if pair[1] in ("hour", "hours", "hr", "hrs")]
    # `WH` is a water heater, and only `Wh` a unit.
    initials = ("mw", "mj") if re.search(r"(?<![A-Za-z])Wh(?![a-z])", name) else ("mw", "mj", "wh")
    anywhere = (_known(p) for p in (*pairs, *parts) if len(p) > 1 and p not in initials)
    return next((m for m in anywhere if m and m.kind in (Kind.ENERGY, Kind.POWER)), None)


def _letter_fits(name: str, unit: MeterUnit, bare: bool = False) -> bool:
    """One letter is often a wing, a phase or a side: `Building C`, `BHMB.CO.W`."""
    spoken = phrase_of(name)
    if unit.kind is Kind.TEMPERATURE:
        if unit.symbol == "K":
            return not bare and "temp" in spoken
        set_apart = not bare or name.lower().endswith(("_c", "_f"))
        clear = "°" in name or _OF_TEMPERATURE.search(spoken)
        return bool(clear or (set_apart and not _OF_A_METER.search(spoken)))
    if unit.kind is Kind.POWER:
        return not bare or name.endswith("_w") or bool(re.search(r"power|demand|load", spoken))
    return not bare


def bare_name(name: str) -> str:
    """`Temp` of `Temp (°F)` and `Temp, °F`."""
    return _AFTER_A_COMMA.sub("", _BRACKETS.sub("", name)).strip() or name


@lru_cache(maxsize=4096)
def fuel_in(text: str, unit: str = "") -> str:
    """The code of the one fuel that some words or a unit tell, `WATER`, or nothing: any fuel can
    be metered in kWh."""
    spoken = f" {phrase_of(text)} "
    named = {
        fuel.code
        for fuel in fuels.FUELS.values()
        for spelling in (fuel.code, fuel.label, *fuel.spellings.split("|"))
        if spelling and f" {phrase_of(spelling)} " in spoken
    }
    if len(named) == 1:
        return named.pop()
    if meter_unit(unit).kind is Kind.AMOUNT and re.search(" (water|eau|irrigation) ", spoken):
        return fuels.WATER
    return "gas" if unit in ("therms", "Dth") else ""


def unit_of_correction(correction: str) -> str:
    """`kWh` of `kWh register`. Empty where the correction leaves the file's unit as it is."""
    return re.sub(rf"\s*\b({REGISTER}|{INTERVAL})$", "", correction.strip())


def lacking(correction: str, names: list[str]) -> list[str]:
    """Among channels without a unit, those that one given for the whole file is meant for."""
    warm = [name for name in names if _OF_TEMPERATURE.search(phrase_of(name))]
    if meter_unit(unit_of_correction(correction)).kind is Kind.TEMPERATURE:
        return warm or (names if len(names) == 1 else [])
    return [n for n in names if n not in warm and not NO_USE.search(phrase_of(n))]


def corrections_offered() -> dict[str, str]:
    """What a user can say that a channel holds, with the words for it."""
    offered = {CELSIUS: "Temperature, °C", "°F": "Temperature, °F"}
    offered |= {unit: f"Power, {unit}" for unit in ("kW", "W", "MW", "Btu/h", "kBtu/h")}
    for unit in (KWH, "Wh", "MWh", "MJ", "GJ", "kBtu", "MMBtu", "therms", "ton-hours", "m³", "ccf"):
        offered[f"{unit} {INTERVAL}"] = f"{unit} in each interval"
        offered[f"{unit} {REGISTER}"] = f"{unit}, cumulative register"
    return offered | {"%": "Percent", "number": "A plain number"}
