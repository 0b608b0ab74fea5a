"""Fuels, the units that they are billed in, and their heat content.

Heat contents are those of EPA's Thermal Energy Conversions (2015), in kBtu for the US and for
Canada. Where no country is known, metric units take Canada's figure and the others the US one.
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from engine.inputs.fields import Option
from engine.inputs.units import FOOT_M, US_GALLON_L, Quantity, Unit
from engine.inputs.words import key, words

KWH_PER_KBTU = 1 / 3.412141633
KWH_PER_GJ = 1000 / 3.6
_POUND_KG = 0.45359237
_UK_GALLON_L = 4.54609
_ENERGY = (
    Unit("kWh", 1, "kilowatt hours|kWh (thousand Watt-hours)|ekWh|kWh/yr|kWh/year|kWh per year"),
    Unit("kBtu", KWH_PER_KBTU, "kBtu (thousand Btu)|thousand Btu|kBtu/yr|kBtu/year"),
    Unit("MWh", 1000, "MWh (million Watt-hours)|megawatt hours"),
    Unit("Wh", 0.001),
    Unit("GJ", KWH_PER_GJ, "gigajoule|gigajoules|GJ/yr"),
    Unit("MJ", 1 / 3.6, "megajoule|megajoules"),
    Unit("therms", 100 * KWH_PER_KBTU, "therm|thm|therms/yr"),
    Unit("Dth", 1000 * KWH_PER_KBTU, "dekatherm|dekatherms|decatherm|decatherms"),
    Unit("MMBtu", 1000 * KWH_PER_KBTU, "million Btu|MBtu (million Btu)|MBtu/MMBtu (million Btu)"
         "|MBtu/MMBtu/Dth (million Btu/dekatherm)"),
    Unit("Btu", KWH_PER_KBTU / 1000),
)  # fmt: skip
ENERGY = Quantity(_ENERGY, canadian="GJ")
_MEASURES = {
    "m³": "cubic meters|cubic metres|cu m|cm (cubic meters)|cm (cubic metres)|mètres cubes",
    "ft³": "cf|cubic feet|cu ft|cf (cubic feet)",
    "ccf": "hcf|hundred cubic feet|ccf (hundred cubic feet)",
    "kcf": "thousand cubic feet|kcf (thousand cubic feet)|Mcf (thousand cubic feet)",
    "MMcf": "million cubic feet|MCF (million cubic feet)",
    "L": "litre|litres|liter|liters",
    "US gal": "gal|gals|gallon|gallons|US gallons|Gallons (US)",
    "UK gal": "imperial gallons|imp gal|Gallons (UK)",
    "lb": "lbs|pound|pounds|Lbs. (pounds)",
    "klb": "klbs|thousand pounds|kLbs. (thousand pounds)",
    "MMlb": "million pounds|MLbs. (million pounds)",
    "kg": "kilogram|kilograms|kg (kilograms)",
    "tonnes": "t|tonne|metric tons|Tonnes (metric)",
    "US tons": "tons|ton|short tons",
    "cords": "cord",
    "ton-hours": "ton hour|ton hr|ton hrs|ton h",
}
_METRIC = ("m³", "L", "UK gal", "kg", "tonnes")
UNITS = Quantity((*_ENERGY, *(Unit(symbol, 1, names) for symbol, names in _MEASURES.items())))
"""Every unit that a bill may name. Only the symbols count: `kwh_per_unit` converts."""
_AMBIGUOUS = {"mcf": "kcf or MMcf", "mbtu": "kBtu or MMBtu", "mlb": "klb or MMlb"}

_US_UNITS = {"electricity": "kWh", "solar": "kWh", "export": "kWh", "gas": "therms"}
_CANADIAN_UNITS = {"electricity": "kWh", "solar": "kWh", "export": "kWh", "gas": "m³", "oil": "L",
                   "propane": "L"}  # fmt: skip
GAS_VOLUMES_M3 = {"m³": 1.0} | {
    unit: cubic_feet * FOOT_M**3
    for unit, cubic_feet in (("ft³", 1), ("ccf", 100), ("kcf", 1e3), ("MMcf", 1e6))
}
Contents = dict[str, tuple[float, float]]
"""The kBtu in each unit, in the US and in Canada."""


def _times(content: tuple[float, float], factor: float) -> tuple[float, float]:
    return content[0] * factor, content[1] * factor


def _liquid(us: float, canada: float) -> Contents:
    """From kBtu in a US gallon."""
    litre = _times((us, canada), 1 / US_GALLON_L)
    return {"US gal": (us, canada), "L": litre, "UK gal": _times(litre, _UK_GALLON_L)}


def _by_weight(kbtu_per_lb: float) -> Contents:
    pounds = {"lb": 1, "klb": 1e3, "MMlb": 1e6, "kg": 1 / _POUND_KG, "tonnes": 1000 / _POUND_KG}
    return {unit: (kbtu_per_lb * size,) * 2 for unit, size in pounds.items()}


_CCF = (102.6, 103.143)
_GAS = {"m³": (36.303, 36.425), "ccf": _CCF} | {
    unit: _times(_CCF, size) for unit, size in (("ft³", 0.01), ("kcf", 10), ("MMcf", 10_000))
}
_LIGHT_OIL, _STEAM = _liquid(138, 139.21), _by_weight(1.194)
# Not in EPA's table: the usual 17.48 million Btu for a short ton of dry wood, and 20 for a cord.
_WOOD = _by_weight(17_480 / 2000) | {"US tons": (17_480, 17_480), "cords": (20_000, 20_000)}


@dataclass(frozen=True, eq=False)
class Fuel:
    code: str
    label: str
    family: str
    """Fuels of a family share their factors."""
    spellings: str
    contents: Contents | None = None
    delivered: bool = False
    """Into a tank or a store, so that a bill gives a day and not a period."""

    @property
    def names(self) -> list[str]:
        return list(
            dict.fromkeys([self.code, self.label, *filter(None, self.spellings.split("|"))])
        )

    @cached_property
    def quantity(self) -> Quantity:
        """Its units, in kWh."""
        measures = (
            Unit(symbol, kwh_per_unit(self.code, symbol) or 0, _MEASURES[symbol])
            for symbol in self.contents or ()
        )
        return Quantity((*_ENERGY, *measures))

    @cached_property
    def yearly_quantity(self) -> Quantity:
        """The same, shown in the units that US and Canadian auditors use for a year of it."""
        first, *others = self.quantity.units
        in_the_us = self.quantity.find(_US_UNITS.get(self.code, "kBtu")) or first
        units = (first, in_the_us, *(unit for unit in others if unit is not in_the_us))
        return Quantity(units, canadian=_CANADIAN_UNITS.get(self.family, "GJ"))


FUELS = {fuel.code: fuel for fuel in (
    Fuel("electricity", "Electricity", "electricity",
         "electric|elec|electrical|power|hydro|grid electricity|electric grid|electricity grid"
         "|électricité|electricity grid purchase|electricity grid purchased"
         "|purchased electricity"),
    Fuel("gas", "Natural gas", "gas", "nat gas|ng|gaz|gaz naturel", _GAS),
    Fuel("fuel_oil", "Fuel oil", "oil",
         "oil|heating oil|light oil|fuel oil #2|fuel oil 2|#2 oil|#2 fuel oil|mazout", _LIGHT_OIL,
         True),
    Fuel("propane", "Propane", "propane", "lpg|liquid propane|lp gas", _liquid(92, 90.809), True),
    Fuel("district_heat", "District heat", "district_heat", "district heating|purchased heat",
         _STEAM),
    Fuel("chilled_water", "District cooling", "district_cooling",
         "district chilled water|district cool|purchased chilled water"
         "|district chilled water electric|district chilled water other"
         "|district chilled water absorption|district chilled water engine"
         "|district chilled water electric driven chiller"
         "|district chilled water absorption chiller using natural gas"
         "|district chilled water engine driven chiller natural gas", {"ton-hours": (12, 12)}),
    Fuel("wood", "Wood", "wood", "wood pellets|pellets|wood chips|firewood|biomass|bois", _WOOD,
         True),
    Fuel("solar", "On-site solar", "solar",
         "pv|solar pv|solar generation|on-site renewables|electric solar|electric wind|solaire"
         "|electricity generated from onsite renewable systems"
         "|electricity generated from onsite renewable systems and used onsite"),
    Fuel("export", "Solar exported", "export",
         "exports|exported|electricity exported|exported electricity|solar export"
         "|electricity export"),
    Fuel("steam", "District steam", "district_heat", "purchased steam|phurchased steam|vapeur",
         _STEAM),
    Fuel("hot_water", "District hot water", "district_heat", "purchased hot water"),
    Fuel("diesel", "Diesel", "oil", "diesel #2", _LIGHT_OIL, True),
    Fuel("kerosene", "Kerosene", "oil", "", _LIGHT_OIL, True),
    Fuel("fuel_oil_1", "Fuel oil No. 1", "oil", "", _LIGHT_OIL, True),
    Fuel("fuel_oil_4", "Fuel oil No. 4", "oil", "", _liquid(146, 139.21), True),
    Fuel("fuel_oil_6", "Fuel oil No. 5 and 6", "oil",
         "fuel oil #5 & 6|fuel oil no 5 and no 6|fuel oil #6|fuel oil #5|heavy oil",
         _liquid(150, 152.485), True),
    Fuel("coal", "Coal", "coal", "coal anthracite|coal bituminous|coke", None, True),
)}  # fmt: skip
OPTIONS = tuple(Option(fuel.code, fuel.label, fuel.spellings) for fuel in FUELS.values())
FUEL_OF_UNIT = {
    "kWh": "electricity",
    "MWh": "electricity",
    "ton-hours": "chilled_water",
} | dict.fromkeys(("therms", "Dth", *_GAS), "gas")
"""What a bill that names no fuel must be."""
WATER = "water"
"""Stands for whatever is billed and is not energy."""
_is_not_energy = re.compile(
    r"\b(water|eau|potable|reclaimed|irrigation|sewer(age)?|waste(water)?|stormwater|trash|refuse"
    r"|disposed|recycl(ed|ing)|composted|donated|other (indoor|outdoor|mixed))\b"
).search
_uses_energy_on_water = re.compile(r"\b(hot|heat(er|ers|ing)?|pumps?|boiler|chill(ed|er))\b").search
_BY_KEY = {key(name): fuel.code for fuel in FUELS.values() for name in fuel.names}
_LONGEST_NAME = 4
"""Words. Longer names are known only whole."""


@lru_cache(maxsize=4096)
def fuels_named(text: str) -> tuple[str, ...]:
    """The fuels that a phrase names, and `WATER`: `Natural gas billing`, `Electric - Unknown`."""
    if whole := _BY_KEY.get(key(text)):
        return (whole,)
    rest, found = list(words(text)), []
    for length in range(_LONGEST_NAME, 0, -1):
        for at in range(len(rest) - length + 1):
            if code := _BY_KEY.get("".join(rest[at : at + length])):
                found.append(code)
                rest[at : at + length] = ["?"] * length
    left = " ".join(rest)
    if _is_not_energy(left) and not _uses_energy_on_water(left):
        found.append(WATER)
    # The narrower name wins: `propane gas`, `electric export`.
    wider = {"propane": "gas", "fuel_oil": "gas", "solar": "electricity", "export": "electricity"}
    passed = {wider.get(code) for code in found} | {"solar" if "export" in found else None}
    return tuple(code for code in dict.fromkeys(found) if code not in passed)


@cache
def kwh_per_unit(fuel: str, unit: str, country: str = "") -> float | None:
    """None if the fuel is not sold in that unit. `country` is `US`, `CA` or anything else."""
    if energy := next((one for one in _ENERGY if one.symbol == unit), None):
        return energy.in_si
    content = (FUELS[fuel].contents or {}).get(unit)
    canadian = country == "CA" or (country != "US" and unit in _METRIC)
    return content[canadian] * KWH_PER_KBTU if content else None


def why_ambiguous(unit: str) -> str:
    """Why a unit cannot be read, if it is one whose M is a thousand here and a million there."""
    instead = _AMBIGUOUS.get(unit.lower().rstrip("s."))
    return (
        f"“{unit}” means a thousand on many bills and a million in Portfolio Manager. "
        f"Write {instead}."
        if instead
        else ""
    )
