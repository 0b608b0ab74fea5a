"""Units of measure. Values are SI inside and converted at the edges."""

from contextvars import ContextVar
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from engine.inputs.words import key

FOOT_M = 0.3048
CFM_L_S = 1000 * FOOT_M**3 / 60
US_GALLON_L = 3.785411784
ZERO_C_K = 273.15


class UnitSystem(StrEnum):
    SI = "SI"
    US = "US"
    CA = "CA"
    """Canadian practice: feet, R-values and cfm, with °C and GJ."""


CURRENCIES = ("$", "C$", "US$", "€", "£")
"""Those whose unit is near enough to a dollar for the limits on prices to hold."""
CURRENCY = ContextVar("currency", default=CURRENCIES[0])
"""The symbol that money is shown with. It converts nothing."""


@dataclass(frozen=True)
class Unit:
    symbol: str
    in_si: float = 1.0
    spellings: str = ""
    """Other ways to write it, separated by `|`."""
    zero: float = 0.0
    """What it reads where the SI unit reads zero."""

    def to_si(self, value: float) -> float:
        return value if self.in_si == 1 else _without_noise((value - self.zero) * self.in_si)

    def from_si(self, value: float) -> float:
        return value if self.in_si == 1 else value / self.in_si + self.zero


def _without_noise(value: float) -> float:
    """Drop the last binary digits, so that converting there and back changes nothing."""
    return round(float(f"{value:.12g}"), 11)


@dataclass(frozen=True)
class Quantity:
    """The units of one kind of measure: the SI one, the US one, then any others."""

    units: tuple[Unit, ...]
    canadian: str = ""
    """The symbol of the unit that Canadian practice uses, if that is not the SI one."""

    @property
    def si(self) -> Unit:
        return self.units[0]

    def shown_in(self, system: UnitSystem) -> Unit:
        if system is UnitSystem.CA and self.canadian:
            return self.find(self.canadian) or self.si
        unit = self.units[1] if system is UnitSystem.US and len(self.units) > 1 else self.si
        if "$" in unit.symbol and CURRENCY.get() != "$":
            return replace(unit, symbol=unit.symbol.replace("$", CURRENCY.get()))
        return unit

    @cached_property
    def _by_spelling(self) -> dict[str, Unit]:
        spellings = ((u, s) for u in self.units for s in (u.symbol, *u.spellings.split("|")))
        return {key(spelling) or spelling: unit for unit, spelling in spellings if spelling}

    def find(self, text: str) -> Unit | None:
        return self._by_spelling.get(key(text) or text.strip())


VOLUME = Quantity((
    Unit("m³", 1, "cu m|cubic m|cubic metres|cubic meters|mètres cubes|cbm"),
    Unit("ft³", FOOT_M**3, "cu ft|cubic ft|cubic feet|cf|cft|pi3|pi cu|pieds cubes"),
    Unit("yd³", (3 * FOOT_M) ** 3, "cu yd|cubic yards"),
    Unit("L", 0.001, "litres|liters"),
), canadian="ft³")  # fmt: skip
AREA = Quantity((
    Unit("m²", 1, "sq m|square m|square metres|square meters|mètres carrés"),
    Unit("ft²", FOOT_M**2, "sq ft|square ft|square feet|sf|pi2|pi ca|pieds carrés"),
), canadian="ft²")  # fmt: skip
LENGTH = Quantity((
    Unit("m", 1, "metres|meters"),
    Unit("ft", FOOT_M, "feet|foot|pi|pieds|'|’"),
    Unit("in", FOOT_M / 12, 'inch|inches|po|pouces|"|”'),
    Unit("cm", 0.01),
    Unit("mm", 0.001),
), canadian="ft")  # fmt: skip
THERMAL_RESISTANCE = Quantity((
    Unit("RSI", 1, "RSI value|valeur RSI|m²K/W|K m²/W|m² °C/W|RSI m²K/W|RSI value m²K/W"),
    Unit("R", 0.1761101837, "R-value|valeur R|h ft² °F/Btu|ft² °F h/Btu|hr ft² °F/Btu"),
), canadian="R")  # fmt: skip
DEGREE_DAYS = Quantity((Unit("°C·day", 1, "°C days|K day|K d|°C d|°C"),))
ANGLE = Quantity((Unit("°", 1, "deg|degrees"),))
AIR_CHANGES = Quantity((Unit("ACH50", 1, "ACH|1/h|h-1|per hour|ACH at 50 Pa|ACH @ 50 Pa|CAH"),))
SMALL_AREA = Quantity((Unit("cm²", 1, "sq cm"), Unit("in²", 6.4516, "sq in|po2")))
FLOW = Quantity((
    Unit("L/s", 1, "lps|litres per second|liters per second"),
    Unit("cfm", CFM_L_S, "ft³/min|pcm"),
    Unit("m³/h", 1 / 3.6, "m³/hr|cmh"),
    Unit("m³/s", 1000),
), canadian="cfm")  # fmt: skip
PRESSURE = Quantity((Unit("Pa", 1, "pascal|pascals"),))
TEMPERATURE = Quantity((
    Unit("°C", 1, "deg C|celsius"),
    Unit("°F", 5 / 9, "deg F|fahrenheit", zero=32),
))  # fmt: skip
PERCENT = Quantity((Unit("%", 1, "percent"),))
MONEY = Quantity((Unit("$", 1, "CAD|USD|dollars|C$|US$|€|£"),))
EMISSION_FACTOR = Quantity((Unit("g/kWh", 1, "g CO2e/kWh"),))
