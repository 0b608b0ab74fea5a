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
from engine.results.wording import money
from engine.site.bill_history import billed_unit
from engine.site.bills import unit_named
from engine.site.fuels import FUELS, GAS_VOLUMES_M3, kwh_per_unit
from engine.site.ledger import Ledger, ledger_of
from engine.site.places import place_of
from engine.site.tariff import tariff_of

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
    r"(?i)(?:(?:US|CA?)?\$|USD|CAD|[€£])?\s*(?P<digits>[\d.,]+)\s*(?:[$€£]|dollars?)?"
    r"(?P<cents>¢|(?:cents?|c)(?![a-z]))?\s*(?:/|per\b|par\b|an?\b)?\s*(?P<unit>.*)"
)
_THOUSANDS = {"mcf": "kcf", "mlb": "klb", "mlbs": "klb"}
"""In a price the M is a thousand, since nothing that a building buys is priced by the million."""

Origin = Literal["typed", "bills", "yearly cost"]


class Price(NamedTuple):
    """Dollars for one `unit` of a fuel."""

    amount: float
    unit: str
    per_kwh: float
    origin: Origin = "typed"
    marginal: bool = False
    """Whether the bills' fixed charges have been taken out of it."""
    demand_price: float | None = None
    """For each kW of a month's peak, where the bills' demand charges have been taken out too."""

    def __str__(self) -> str:
        return f"{_dollars(self.amount)} per {one_of(self.unit)}"

    @property
    def holds_demand_charges(self) -> bool:
        return self.origin != "typed" and self.demand_price is None

    @property
    def source(self) -> str:
        if self.origin != "bills":
            return "As entered" if self.origin == "typed" else "The year's cost over its use"
        if self.demand_price is None and not self.marginal:
            return "The average of the latest year's bills, fixed charges included"
        charges = ["fixed"] if self.marginal else []
        charges += [] if self.demand_price is None else ["demand"]
        return f"The latest year's bills, without their {listed(charges)} charges"


def _dollars(amount: float) -> str:
    return money(amount, 4).removesuffix("0").removesuffix("0") if amount < 10 else money(amount, 2)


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
        f"{name} cannot cost {_dollars(amount)} per {one_of(unit)}. Is that in cents, or for "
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
    unit = unit_named(_THOUSANDS.get(found["unit"].lower(), found["unit"])) if found else None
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
    return PriceField(
        f"{code}_price",
        f"{fuel.label} price",
        "Without fixed charges. If blank, it is worked out from the latest year's bills.",
        "|".join(
            f"{name} {word}" for name in fuel.names for word in ("price", "rate", "unit cost")
        ),
        GROUP,
        hint="From the bills",
        in_template=False,
        fuel=code,
    )


FIELDS = {code: _price_field(code) for code in PRICED}
DEMAND_PRICE = Number(
    "demand_price", "Demand price", "For each kW of a month's peak. If blank, the bills'.",
    "demand charge|demand rate",
    GROUP, in_template=False, quantity=Quantity((Unit("$/kW"),)), low=0, high=200,
)  # fmt: skip


def typed_price(cell: Cell, fuel: str, country: str = "") -> Price | None:
    """Of a `PriceField`'s cell. Raises `Unusable` if it does not suit this fuel."""
    if not isinstance(cell, str):
        return None
    price = checked_price(*written_price(cell), fuel)
    size = kwh_per_unit(fuel, price.unit, country) if fuel else None
    return price._replace(per_kwh=price.amount / size) if size else price


def prices_of(values: Row) -> dict[str, Price]:
    """The one rule: a typed price, or else the bills' at the margin, or else a year's cost over its
    use. A fuel whose typed price is wrong has none, since the auditor did not want the bills'."""
    typed = typed_prices(values, place_of(values).country)
    every = _yearly(values) | _billed(ledger_of(values)) | typed
    return {fuel: price for fuel, price in every.items() if price}


def demand_price_of(values: Row) -> float | None:
    """For each kW of a month's peak: the typed price, or else the bills'."""
    if DEMAND_PRICE.name in values:
        return typed if isinstance(typed := values[DEMAND_PRICE.name], float) else None
    billed = _billed(ledger_of(values))
    return billed["electricity"].demand_price if "electricity" in billed else None


def typed_prices(values: Row, country: str) -> dict[str, Price | None]:
    """For each fuel of a family whose price is typed. None where that entry is wrong."""
    return {
        fuel.code: _for_fuel(
            typed_price(values[field.name], code, country), fuel.code, values, country
        )
        for code, field in FIELDS.items()
        if field.name in values
        for fuel in FUELS.values()
        if fuel.family == FUELS[code].family
    }


def _for_fuel(price: Price | None, fuel: str, values: Row, country: str) -> Price | None:
    """A price by volume takes the heat content that turned that volume into the site's energy, so
    that the volume times the price is what it costs."""
    if not price or not (size := kwh_per_unit(fuel, price.unit, country)):
        return price
    if fuel == "gas" and price.unit in GAS_VOLUMES_M3:
        unit, billed_size = billed_unit(ledger_of(values), fuel)
        if unit in GAS_VOLUMES_M3:
            size = billed_size * GAS_VOLUMES_M3[price.unit] / GAS_VOLUMES_M3[unit]
    return price._replace(per_kwh=price.amount / size)


def _yearly(values: Row) -> dict[str, Price]:
    pairs = ((code, values.get(f"{code}_cost"), values.get(f"{code}_kwh")) for code in PRICED)
    return {
        code: Price(cost / kwh, "kWh", cost / kwh, "yearly cost")
        for code, cost, kwh in pairs
        if isinstance(cost, float) and isinstance(kwh, float)
        if kwh and is_possible(code, cost / kwh)
    }


@lru_cache(maxsize=64)
def _billed(book: Ledger) -> dict[str, Price]:
    """In the unit most billed."""
    prices = {}
    for fuel in dict.fromkeys(meter.fuel for meter in book.meters):
        tariff = tariff_of([meter for meter in book.meters if meter.fuel == fuel])
        if tariff and is_possible(fuel, per_kwh := tariff.per_kwh):
            unit, size = billed_unit(book, fuel)
            prices[fuel] = Price(
                per_kwh * size, unit, per_kwh, "bills", tariff.marginal, tariff.per_kw
            )
    return prices
