"""What a household pays and uses, and the results that a HOT2000 file brought with it."""

from collections.abc import Callable
from dataclasses import replace

from engine.inputs import units
from engine.inputs.fields import Choice, Field, Option, never
from engine.inputs.numeric_fields import Amount, Number
from engine.inputs.problems import Row
from engine.site import prices
from engine.site.fuels import FUELS
from engine.site.heating_price import HEATING_FUELS, HeatingPrice

BILLS_GROUP, HEATING_GROUP = "A year's use, from the bills", "Heating system"


def _used(fuel: str) -> Callable[[Row], bool]:
    """Every house uses electricity. Another fuel must heat it, now or in a package."""

    def applies(row: Row) -> bool:
        heating = (str(cell) for name, cell in row.items() if name.endswith("heating_fuel"))
        return fuel == "electricity" or fuel in map(HEATING_FUELS.get, heating)

    return applies


def _price(fuel: str) -> Field:
    about = "With its unit, and without fixed charges. It prices the energy and every measure."
    example = {"electricity": "0.14/kWh", "gas": "0.40/m³", "wood": "350/cord"}.get(fuel, "1.50/L")
    return replace(
        prices.FIELDS[fuel], help=about, hint=f"Like {example}", applies=_used(fuel),
        in_template=fuel != "wood",
    )  # fmt: skip


def _billed(fuel: str) -> Amount:
    names = dict.fromkeys((FUELS[fuel].label, fuel.removeprefix("fuel_")))
    example = {"electricity": "9000", "gas": "2500 m³", "wood": "5 cords"}.get(fuel, "2500 L")
    return Amount(
        f"{fuel}_kwh", f"{FUELS[fuel].label} used",
        "Twelve months' use. It fits the energy and the savings to this household.",
        "|".join(f"{name} {word}" for name in names for word in ("use", "consumption")),
        BILLS_GROUP, hint=f"Like {example}", in_template=False, applies=_used(fuel),
        quantity=FUELS[fuel].yearly_quantity,
        low=1, high=2e6, decimals=0,
    )  # fmt: skip


def _emission_factor(name: str, label: str, about: str) -> Number:
    return Number(
        name, label, about, "", HEATING_GROUP, in_template=False, applies=never,
        quantity=units.EMISSION_FACTOR, low=0, high=2_000, decimals=1,
    )  # fmt: skip


PRICES = {fuel: _price(fuel) for fuel in HEATING_FUELS.values()}
BILLED = {fuel: _billed(fuel) for fuel in HEATING_FUELS.values()}
EMISSION_FACTORS = {
    fuel: _emission_factor(
        f"{FUELS[fuel].family}_g_kwh",
        f"{FUELS[fuel].label} emission factor",
        "CO₂e for each kWh of the fuel. EPA's for the place if blank.",
    )
    for fuel in HEATING_FUELS.values()
}
EFFICIENCY = Number(
    "heating_efficiency_pct", "Seasonal efficiency",
    "Of the heating system over a year; about 250 % for a heat pump. By the burner if blank.",
    "efficiency|heating efficiency|AFUE|rendement", HEATING_GROUP, hint="by the burner",
    quantity=units.PERCENT, low=20, high=600, decimals=1,
)  # fmt: skip
HOT2000_RESULTS = Field(
    "h2k_results", "HOT2000's results",
    "What HOT2000 saved in the house's file. They are shown first, and feed no estimate. Clear "
    "them once the house has changed.",
    group=HEATING_GROUP, in_template=False, applies=never,
)  # fmt: skip
OF_THE_HEATING_FUEL = (
    HeatingPrice(
        "fuel_price", "Fuel price",
        "Of whichever fuel heats the house. It becomes that fuel's own price.",
        "price|energy price|prix du combustible", prices.GROUP, in_template=False, applies=never,
    ),
    Choice(
        "fuel_price_per", "Price is per",
        "The unit of the fuel price. If blank: kWh for electricity, m³ for gas, litre for oil and "
        "propane, and cord for wood, unless the price could as well be for another unit.",
        "price unit|fuel unit", prices.GROUP, in_template=False, applies=never,
        options=(
            Option("kwh", "kWh"), Option("m3", "m³ of gas"), Option("gj", "GJ"),
            Option("therm", "Therm"), Option("litre", "Litre", "L|liter"),
            Option("us_gallon", "US gallon"), Option("cord", "Cord", "corde"),
        ),
    ),
    _emission_factor(
        "emission_factor_g_kwh", "Emission factor",
        "CO₂e for each kWh of whichever fuel heats the house. It becomes that fuel's own factor.",
    ),
)  # fmt: skip
FIELDS = (
    *PRICES.values(),
    *OF_THE_HEATING_FUEL,
    *BILLED.values(),
    EFFICIENCY,
    *EMISSION_FACTORS.values(),
    HOT2000_RESULTS,
)


def saved_results(text: str) -> dict[str, float]:
    """From the cell of `HOT2000_RESULTS`, which is like `energy_gj 157.3; loss_air_gj 28`."""
    pairs = (entry.split() for entry in text.split(";"))
    return {
        p[0]: float(p[1]) for p in pairs if len(p) == 2 and p[1].replace(".", "", 1).isdecimal()
    }
