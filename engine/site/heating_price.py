"""A survey's one price column, which is for whatever fuel heats each house."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from engine.inputs.fields import Field, Unusable
from engine.inputs.numeric_fields import Number
from engine.inputs.problems import Cell, Problem, Row, Value
from engine.inputs.units import Quantity, Unit, UnitSystem
from engine.site import prices
from engine.site.fuels import FUELS

HEATING_FUELS = {
    "electricity": "electricity", "natural_gas": "gas", "oil": "fuel_oil", "propane": "propane",
    "wood": "wood",
}  # fmt: skip
"""A house's heating fuel, by its code in the table of fuels."""
SOLD_BY = {
    "kwh": "kWh", "m3": "m³", "gj": "GJ", "therm": "therms", "litre": "L", "us_gallon": "US gal",
    "cord": "cords",
}  # fmt: skip
_BARE = {
    "electricity": ("kWh", 0.015, 2.0), "gas": ("m³", 0.08, 1.0), "fuel_oil": ("L", 0.3, 2.6),
    "propane": ("L", 0.2, 2.0), "wood": ("cords", 60, 1_200),
}  # fmt: skip
"""The unit of a price that names none, and the span in which no other unit is as likely: gas at
1.20 could as well be for a therm, and oil at 3.50 for a gallon."""
_PER_UNIT = Quantity((
    Unit("$", 1, "CAD|dollars"),
    *(Unit(f"$/{prices.one_of(unit)}", 1, f"per {prices.one_of(unit)}")
      for unit in SOLD_BY.values()),
))  # fmt: skip
_LOOSE = ("fuel_price", "fuel_price_per", "emission_factor_g_kwh")


@dataclass(frozen=True, eq=False, kw_only=True)
class HeatingPrice(Number):
    """A number, or text with the unit where the cell or its header names one."""

    low: float = 0.001
    high: float = 2_000
    quantity: Quantity | None = _PER_UNIT
    decimals: int = 4
    unit_beside: bool = True
    keeps_any_words: ClassVar[bool] = False

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        return Field.parse(self, raw, unit, decimal)

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        amount, symbol = prices.written_price(text, "." if isinstance(raw, float) else decimal)
        symbol = symbol or (unit.symbol.partition("/")[2] if unit else "")
        if not self.low <= amount <= self.high:
            raise Unusable(f"“{text}” cannot be the price of a unit of fuel.")
        return f"{amount:.10g}/{prices.one_of(symbol)}" if symbol else amount

    def unit(self, system: UnitSystem) -> Unit | None:
        return None

    def accepts(self, system: UnitSystem) -> str:
        return "A price, best with its unit, like 0.14/kWh, 14¢ or 12/GJ"


def settled(values: Row) -> Row:
    """A house's entries with that price, and the like emission factor, moved to its heating
    fuel's own field. There they keep their meaning when the house changes its fuel."""
    if values.keys().isdisjoint(_LOOSE):
        return values
    fuel = HEATING_FUELS.get(str(values.get("heating_fuel")))
    if fuel is None:
        return values
    moved = {
        prices.FIELDS[fuel].name: _price_of(values, fuel),
        f"{FUELS[fuel].family}_g_kwh": values.get("emission_factor_g_kwh"),
    }
    kept = {name: cell for name, cell in values.items() if name not in _LOOSE}
    return {name: cell for name, cell in moved.items() if cell is not None} | kept


def _price_of(values: Mapping[str, Cell], fuel: str) -> Cell:
    price, per = values.get("fuel_price"), values.get("fuel_price_per")
    if price is None or isinstance(price, Problem):
        return price
    if isinstance(per, Problem):
        return Problem(f"{price}/{per.text}", per.message, per.place)
    return _priced(price, SOLD_BY.get(str(per), ""), fuel)


@lru_cache(maxsize=1024)
def _priced(price: Value, unit: str, fuel: str) -> Cell:
    field = prices.FIELDS[fuel]
    if isinstance(price, str):
        return field.parse(price, decimal=".")
    usual, low, high = _BARE[fuel]
    unit = unit or (usual if low <= price <= high else "")
    return field.parse(f"{price:.10g}/{unit}" if unit else f"{price:.10g}", decimal=".")
