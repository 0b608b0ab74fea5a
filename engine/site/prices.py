"""What a site pays for each fuel. A price never travels without its unit."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Literal, NamedTuple

from engine.inputs import numbers
from engine.inputs.fields import Field, Unusable
from engine.inputs.numeric_fields import Number
from engine.inputs.problems import Cell, Row, Value
from engine.inputs.units import Quantity, Unit, UnitSystem
from engine.inputs.words import listed
from engine.site.bills import bills_in, unit_named
from engine.site.fuels import FUELS, kwh_per_unit
from engine.site.ledger import ledger
from engine.site.places import place_of

GROUP = "Prices"
PRICED = ("electricity", "gas", "fuel_oil", "propane", "district_heat", "chilled_water", "wood")
"""The fuels with a field for their price. The others take that of the first of their family."""

_POSSIBLE_PER_KWH = {
    "electricity": (0.015, 2.0),  # from a hydro bulk rate to a diesel-fed Arctic grid
    "gas": (0.004, 0.3),  # $1.10 to $83 a GJ: the commodity alone in a glut, to Europe in 2022
    "oil": (0.02, 0.45),  # $0.21 to $4.80 a litre
    "propane": (0.02, 0.5),  # $0.14 to $3.50 a litre
    "district_heat": (0.008, 0.5),
    "district_cooling": (0.008, 0.6),
    "wood": (0.002, 0.2),  # $12 to $1,200 a cord
}
"""Dollars for a kWh of each family of fuels. The limits are judgements, wide enough for any real
tariff and narrow enough to catch cents for dollars or a price for the wrong unit."""
_ANY_FUEL_PER_KWH = (0.002, 2.0)
_USUAL_UNITS = {
    "electricity": ("kWh", "MWh"), "gas": ("m³", "therms", "GJ"), "oil": ("L", "US gal"),
    "propane": ("L", "US gal"), "district_heat": ("GJ", "klb"),
    "district_cooling": ("ton-hours", "GJ"), "wood": ("cords", "tonnes"),
}  # fmt: skip
_WRITTEN = re.compile(
    r"(?i)(?:(?:US|CA?)?\$|USD|CAD)?\s*(?P<digits>[\d.,]+)\s*(?:\$|dollars?)?"
    r"(?P<cents>¢|(?:cents?|c)(?![a-z]))?\s*(?:/|per\b|par\b|an?\b)?\s*(?P<unit>.*)"
)
_YEAR_DAYS = 365

Origin = Literal["typed", "bills", "yearly cost"]


class Price(NamedTuple):
    """Dollars for one `unit` of a fuel."""

    amount: float
    unit: str
    per_kwh: float
    origin: Origin = "typed"

    def __str__(self) -> str:
        return f"${_dollars(self.amount)} per {one_of(self.unit)}"


def _dollars(amount: float) -> str:
    return f"{amount:,.4f}".removesuffix("0").removesuffix("0") if amount < 10 else f"{amount:,.2f}"


def one_of(unit: str) -> str:
    """`therm` for `therms`."""
    return unit.removesuffix("s")


def is_possible(fuel: str, per_kwh: float) -> bool:
    """Whether a kWh of the fuel can cost that. Without a fuel, whether a kWh of any can."""
    family = FUELS[fuel].family if fuel else ""
    low, high = _POSSIBLE_PER_KWH.get(family, _ANY_FUEL_PER_KWH)
    return low <= per_kwh <= high


def checked_price(amount: float, unit: str, fuel: str, country: str = "") -> Price:
    """Raises `Unusable` if the fuel is not sold in that unit, or cannot cost that."""
    fuels = [fuel] if fuel else list(FUELS)
    sizes = {code: size for code in fuels if (size := kwh_per_unit(code, unit, country))}
    name = FUELS[fuel].label.lower() if fuel else "energy"
    if not sizes:
        raise Unusable(f"{name} is not sold by the {one_of(unit)}.")
    for code, size in sizes.items():
        if is_possible(code, amount / size):
            return Price(amount, unit, amount / size)
    raise Unusable(
        f"{name} cannot cost ${_dollars(amount)} per {one_of(unit)}. Is that in cents, or for "
        f"another unit? Write it like {_examples(fuel)}."
    )


def _examples(fuel: str, amount: str = "") -> str:
    if not amount:
        return {"electricity": "0.14/kWh or 14¢", "gas": "0.40/m³, 1.20/therm or 11/GJ"}.get(
            fuel, "0.14/kWh, 0.40/m³ or 1.50/L"
        )
    units = _USUAL_UNITS.get(FUELS[fuel].family, ("GJ",)) if fuel else ("kWh", "m³", "therms")
    return listed([f"{amount}/{one_of(unit)}" for unit in units], "or")


def written_price(text: str, decimal: str | None = None) -> tuple[float, str]:
    """The dollars and the unit, if any, of `$0.14/kWh`, `14¢` or `0,40 $ par m³`."""
    found = _WRITTEN.fullmatch(text.strip())
    amounts = numbers.readings(found["digits"]) if found else {}
    unit = unit_named(found["unit"]) if found else None
    if not found or not amounts or (found["unit"] and not unit):
        raise Unusable(f"“{text}” is not a price. Write it like {_examples('')}.")
    amount = amounts.get(decimal or ".", min(amounts.values()))
    return amount / (100 if found["cents"] else 1), unit.symbol if unit else ""


@dataclass(frozen=True, eq=False, kw_only=True)
class PriceField(Field):
    """Kept as text with its unit, like `0.4/m³`, so that no later bill can change its meaning."""

    fuel: str = ""
    """Empty where it depends on the meter."""
    keeps_any_words: ClassVar[bool] = False

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        amount, symbol = written_price(text, decimal)
        symbol = symbol or (unit.symbol if unit else "kWh" if self.fuel == "electricity" else "")
        if not symbol:
            raise Unusable(f"for what unit? Write it like {_examples(self.fuel, f'{amount:g}')}.")
        checked_price(amount, symbol, self.fuel)
        return f"{amount:.10g}/{one_of(symbol)}"

    def accepts(self, system: UnitSystem) -> str:
        return f"Dollars with the unit, like {_examples(self.fuel)}"


def _price_field(code: str) -> PriceField:
    fuel = FUELS[code]
    names = dict.fromkeys([code, fuel.label, *filter(None, fuel.spellings.split("|"))])
    return PriceField(
        f"{code}_price",
        f"{fuel.label} price",
        "Without fixed charges. If blank, the average of the latest year's bills.",
        "|".join(f"{name} {word}" for name in names for word in ("price", "rate", "unit cost")),
        GROUP,
        hint="From the bills",
        in_template=False,
        fuel=code,
    )


FIELDS = {code: _price_field(code) for code in PRICED}
DEMAND_PRICE = Number(
    "demand_price", "Demand price", "For each kW of a month's peak.", "demand charge|demand rate",
    GROUP, in_template=False, quantity=Quantity((Unit("$/kW"),)), low=0, high=200,
)  # fmt: skip


def typed_price(cell: Cell, fuel: str, country: str = "") -> Price | None:
    """Of a `PriceField`'s cell. Raises `Unusable` if it does not suit this fuel."""
    return checked_price(*written_price(cell), fuel, country) if isinstance(cell, str) else None


def prices_of(values: Row) -> dict[str, Price]:
    """The one rule: a typed price, or else the bills', or else a year's cost over its use.
    A fuel whose typed price is wrong has none, since the auditor did not want the bills'."""
    country = place_of(values).country
    bills = values.get("bills")
    prices = _yearly(values) | (_billed(bills, country) if isinstance(bills, str) else {})
    every = prices | typed_prices(values, country)
    return {fuel: price for fuel, price in every.items() if price}


def typed_prices(values: Row, country: str) -> dict[str, Price | None]:
    """For each fuel of a family whose price is typed. None where that entry is wrong."""
    return {
        fuel.code: typed_price(values[field.name], code, country)
        for code, field in FIELDS.items()
        if field.name in values
        for fuel in FUELS.values()
        if fuel.family == FUELS[code].family
    }


def _yearly(values: Row) -> dict[str, Price]:
    pairs = ((code, values.get(f"{code}_cost"), values.get(f"{code}_kwh")) for code in PRICED)
    return {
        code: Price(cost / kwh, "kWh", cost / kwh, "yearly cost")
        for code, cost, kwh in pairs
        if isinstance(cost, float) and isinstance(kwh, float)
        if kwh and is_possible(code, cost / kwh)
    }


@lru_cache(maxsize=64)
def _billed(bills: str, country: str) -> dict[str, Price]:
    """Over each fuel's latest twelve months of bills that give a cost, in the unit most billed."""
    meters, prices = ledger(bills_in(bills), country).meters, {}
    for fuel in dict.fromkeys(meter.fuel for meter in meters):
        every = (p for m in meters if m.fuel == fuel for p in (*m.periods, *m.deliveries))
        priced = [period for period in every if period.cost and period.kwh > 0]
        latest = max((period.end for period in priced), default=0)
        if year := [period for period in priced if period.end > latest - _YEAR_DAYS]:
            per_kwh = sum(period.cost or 0 for period in year) / sum(period.kwh for period in year)
            units = [str(period.bill.unit) for period in year]
            unit = max(units, key=units.count)
            if is_possible(fuel, per_kwh):
                size = kwh_per_unit(fuel, unit, country) or 1
                prices[fuel] = Price(per_kwh * size, unit, per_kwh, "bills")
    return prices
