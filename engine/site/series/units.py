"""The units that meters and loggers write, and finding one in a channel's name."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from engine.inputs.words import key, words

KWH, CELSIUS = "kWh", "°C"
REGISTER, INTERVAL = "register", "interval"
_KBTU = 0.29307107017


class Kind(StrEnum):
    ENERGY = "energy"
    POWER = "power"
    TEMPERATURE = "temperature"
    AMOUNT = "amount"
    """Adds up, but is not energy as it stands: gas by volume, money, reactive energy."""
    OTHER = "other"


@dataclass(frozen=True)
class Measure:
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

    def to(self, other: "Measure", value: float) -> float:
        """NaN if they do not measure the same thing."""
        if self.kind is not other.kind or self.inside != other.inside:
            return float("nan")
        return (value - self.zero) * self.scale / other.scale + other.zero


MEASURES = (
    Measure(KWH, Kind.ENERGY, 1, "kW h|kW hr|kWhr|kilowatt hours|kilowatt hour"),
    Measure("Wh", Kind.ENERGY, 0.001, "watt hours|Whr"),
    Measure("MWh", Kind.ENERGY, 1000),
    Measure("MJ", Kind.ENERGY, 1 / 3.6),
    Measure("GJ", Kind.ENERGY, 1000 / 3.6),
    Measure("kJ", Kind.ENERGY, 1 / 3600),
    Measure("J", Kind.ENERGY, 1 / 3.6e6, "joules"),
    Measure("Btu", Kind.ENERGY, _KBTU / 1000),
    Measure("kBtu", Kind.ENERGY, _KBTU),
    Measure("MMBtu", Kind.ENERGY, _KBTU * 1000, "Dth|dekatherms"),
    Measure("therms", Kind.ENERGY, _KBTU * 100, "therm|thm"),
    Measure("ton-hours", Kind.ENERGY, _KBTU * 12, "ton h|ton hr|ton hrs|ton hour"),
    Measure("kW", Kind.POWER, 1, "kilowatts|kilowatt|kWh/h|kWh/hr"),
    Measure("kWh/day", Kind.POWER, 1 / 24, "kWh/d|kWh per day"),
    Measure("W", Kind.POWER, 0.001, "watts|watt"),
    Measure("MW", Kind.POWER, 1000),
    Measure("Btu/h", Kind.POWER, _KBTU / 1000, "Btu/hr"),
    Measure("kBtu/h", Kind.POWER, _KBTU, "kBtu/hr|MBH"),
    Measure("MMBtu/h", Kind.POWER, _KBTU * 1000, "MMBtu/hr"),
    Measure(CELSIUS, Kind.TEMPERATURE, 1, "deg C|celsius|degrees C|degrees celsius|ºC|oC"),
    Measure("°F", Kind.TEMPERATURE, 5 / 9, "deg F|fahrenheit|degrees F|degrees fahrenheit|ºF", 32),
    Measure("K", Kind.TEMPERATURE, 1, "kelvin", 273.15),
    Measure("m³", Kind.AMOUNT, 1, "cubic metres|cubic meters"),
    Measure("ft³", Kind.AMOUNT, 1, "scf|cf|cubic feet|cu ft"),
    Measure("ccf", Kind.AMOUNT, 1, "hcf"),
    Measure("Mcf", Kind.AMOUNT, 1, "kcf"),
    Measure("L", Kind.AMOUNT, 1, "litres|liters"),
    Measure("gal", Kind.AMOUNT, 1, "gallons"),
    Measure("kvarh", Kind.AMOUNT),
    Measure("kVAh", Kind.AMOUNT),
    Measure("$", Kind.AMOUNT),
    Measure("%", spellings="percent|%RH"),
    Measure("W/m²"),
    Measure("Wh/m²"),
    Measure("kWh/m²"),
    Measure("m³/h", spellings="m³/hr|cmh"),
    Measure("L/s", spellings="lps"),
    Measure("m/s"),
    Measure("km/h", spellings="kph"),
    Measure("in. w.c.", spellings="inH2O"),
    *map(Measure, ("kVA", "kvar", "ppm", "lux", "Pa", "kPa", "hPa", "cfm", "acfm", "gpm", "psi")),
    *map(Measure, ("mph", "mm", "Hz")),
)
_SPELLED = {
    key(spelling) or spelling: measure
    for measure in MEASURES
    for spelling in (measure.symbol, *filter(None, measure.spellings.split("|")))
}
_BRACKETS = re.compile(r"\s*[(\[]([^)\]]*)[)\]]")
_AFTER_A_COMMA = re.compile(r",\s*([^,(\[]+)")
_NOT_A_UNIT = re.compile(r"(?i).*(s/n|n/a|on/off|\d/\d|:).*")
_OF_TEMPERATURE = re.compile(
    r"temp|dew|bulb|outdoor|outside|indoor|ambient|setp|exterieur"
    r"|\b(oat?|[smrd]at|t|t(min|max|avg|mean|out|in))\b"
)
_OF_A_METER = re.compile(
    r"phase|build|bldg|block|wing|meter|panel|site|current|volt|power|energy|kw"
)


def measure_of(text: str) -> Measure:
    """A unit that is not known is kept as it was written."""
    return _known(text) or Measure(text.strip())


def is_amount(unit: str) -> bool:
    return measure_of(unit).kind in (Kind.ENERGY, Kind.AMOUNT)


def _known(text: str) -> Measure | None:
    return None if text.startswith("$/") else _SPELLED.get(key(text) or text.strip())


def is_known_unit(text: str) -> bool:
    return _known(text) is not None


@lru_cache(maxsize=4096)
def unit_in(name: str) -> str:
    """The unit that a name holds: `Temp (°F)`, `Temp, °F`, `temp_f`, `kWh delivered`."""
    measure, spoken = measure_of(_written_in(name)), " ".join(words(name))
    if measure.kind is Kind.TEMPERATURE and re.search(
        r"delta|diff|δ|deg(ree)? days|[hc]dd", spoken
    ):
        return f"{measure.symbol} difference"
    if measure.kind is Kind.POWER and re.search(r"\b(peak|max|maximum|min|limit)\b", spoken):
        return f"{measure.symbol} at an instant"
    return measure.symbol


def _written_in(name: str) -> str:
    set_apart = [t.strip() for t in _BRACKETS.findall(name) + _AFTER_A_COMMA.findall(name)]
    for text in filter(None, set_apart):
        if (found := _known(text)) and (len(text) > 1 or _letter_fits(name, found)):
            return found.symbol
    others = (text for text in set_apart if re.search("[/°µ²³]", text) and len(text) < 12)
    other = next((text for text in others if not _NOT_A_UNIT.fullmatch(text)), "")
    return other or (_in_words(name) or Measure("")).symbol


def _in_words(name: str) -> Measure | None:
    parts = words(
        re.sub(r"(?i)(?<=[a-z])(?=k(wh?|btu)\b)|(?<=temp)(?=[cf]\b)", " ", _BRACKETS.sub("", name))
    )
    if "per" in parts or re.search(r"\$\s*/|/\s*(kwh?|m2|m²|ft2|ft²|ton)\b", name, re.IGNORECASE):
        return _known(name.split()[-1])
    for count in range(min(3, len(parts)), 0, -1):
        text = "".join(parts[-count:])
        if (found := _known(text)) and (len(text) > 1 or _letter_fits(name, found, bare=True)):
            spelled_out = count == 1 or len(parts[-count]) > 1 or found.kind is Kind.OTHER
            if spelled_out and text not in ("oc", "cf", "pa", "mm"):
                return found
    anywhere = (_known(part) for part in parts if len(part) > 1 and part not in ("mw", "mj", "wh"))
    return next((m for m in anywhere if m and m.kind in (Kind.ENERGY, Kind.POWER)), None)


def _letter_fits(name: str, measure: Measure, bare: bool = False) -> bool:
    """One letter is often a wing, a phase or a side: `Building C`, `BHMB.CO.W`."""
    spoken = " ".join(words(name))
    if measure.kind is Kind.TEMPERATURE:
        if measure.symbol == "K":
            return not bare and "temp" in spoken
        set_apart = not bare or name.lower().endswith(("_c", "_f"))
        clear = "°" in name or _OF_TEMPERATURE.search(spoken)
        return bool(clear or (set_apart and not _OF_A_METER.search(spoken)))
    if measure.kind is Kind.POWER:
        return not bare or name.endswith("_w") or bool(re.search(r"power|demand|load", spoken))
    return not bare


def bare_name(name: str) -> str:
    """`Temp` of `Temp (°F)` and `Temp, °F`."""
    return _AFTER_A_COMMA.sub("", _BRACKETS.sub("", name)).strip() or name


def corrections_offered() -> dict[str, str]:
    """What a user can say that a channel holds, with the words for it."""
    offered = {CELSIUS: "Temperature, °C", "°F": "Temperature, °F"}
    offered |= {unit: f"Power, {unit}" for unit in ("kW", "W", "MW", "Btu/h", "kBtu/h")}
    for unit in (KWH, "Wh", "MWh", "MJ", "GJ", "kBtu", "MMBtu", "therms", "ton-hours", "m³", "ccf"):
        offered[f"{unit} {INTERVAL}"] = f"{unit} in each interval"
        offered[f"{unit} {REGISTER}"] = f"{unit}, cumulative register"
    return offered | {"%": "Percent", "number": "A plain number"}
