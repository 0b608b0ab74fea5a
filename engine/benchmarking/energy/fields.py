"""The energy that an auditor can enter for a building, and the factors that weigh it."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from engine.inputs import units
from engine.inputs.fields import YES_OR_NO, Choice, Field, Option, never
from engine.inputs.numeric_fields import Amount, Number
from engine.inputs.problems import Cell, Row
from engine.inputs.units import FOOT_M, Quantity, Unit
from engine.site.bills import MONEY, bills_in, cost_spellings, fuel_of, use_spellings
from engine.site.fields import BILLS
from engine.site.fuels import ENERGY, FUELS, KWH_PER_GJ, KWH_PER_KBTU, Fuel
from engine.site.prices import PRICED

YEARLY, OTHER_FUELS, COSTS = "A year's energy", "Other fuels, a year", "Cost, a year"
REPORTED, SOURCE_FACTORS, EMISSION_FACTORS = "As reported", "Source factors", "Emission factors"
FAMILIES = {
    "electricity": "Electricity", "gas": "Natural gas", "oil": "Oil", "propane": "Propane",
    "district_heat": "District heat", "district_cooling": "District cooling", "wood": "Wood",
    "coal": "Coal", "solar": "On-site solar",
}  # fmt: skip
EUI = Quantity((
    Unit("kWh/m²", 1, "kWh/m²/yr|kWh/m²/year|kWh/m²a|ekWh/m²|kWh per m²|kWh/sq m"),
    Unit("kBtu/ft²", KWH_PER_KBTU / FOOT_M**2, "kBtu/sf|kBtu/sq ft|kBtu/ft²/yr|kBtu per sq ft"),
    Unit("GJ/m²", KWH_PER_GJ),
    Unit("MJ/m²", 1 / 3.6),
    Unit("kWh/ft²", 1 / FOOT_M**2, "kWh/sf|kWh/sq ft|ekWh/ft²"),
), canadian="GJ/m²")  # fmt: skip
GRID_REGIONS = (
    "AKGD AKMS AZNM CAMX ERCT FRCC HIMS HIOA MROE MROW NEWE NWPP NYCW NYLI NYUP PRMS RFCE RFCM "
    "RFCW RMPA SPNO SPSO SRMV SRMW SRSO SRTV SRVC"
)
_MAIN_FUELS = ("electricity", "gas")
_HELP = {
    "electricity": "Bought from the grid in a year. Bills take its place.",
    "solar": "Generated on site in a year. What was exported is taken off it.",
    "export": "Sent to the grid in a year. It does not reduce what was bought.",
}


def _total(fuel: Fuel) -> Amount:
    example = "1200 " + next(iter(fuel.contents or ["GJ"]))
    return Amount(
        f"{fuel.code}_kwh",
        fuel.label,
        _HELP.get(fuel.code, f"A year's use. Any unit may be typed, such as {example}."),
        use_spellings(fuel),
        YEARLY if fuel.code in _MAIN_FUELS else OTHER_FUELS,
        in_template=fuel.code in (*PRICED, "solar"),
        applies=lambda row: fuel.code not in _billed_fuels(row.get(BILLS.name)),
        quantity=fuel.yearly_quantity,
        low=0,
        high=1e13,
        decimals=0,
        too_low="A year's use cannot be negative. Enter exports as solar exported.",
    )


_TOTAL_COST = Amount(
    "energy_cost", "All energy", "The year's cost of all fuels together, if not known by fuel.",
    "total energy cost|annual energy cost|total cost|annual cost|cost", COSTS, in_template=False,
    quantity=MONEY, low=0, high=1e11, decimals=0,
)  # fmt: skip


def _cost(fuel: Fuel) -> Amount:
    return replace(
        _TOTAL_COST,
        name=f"{fuel.code}_cost",
        label=f"{fuel.label} cost",
        help="For the same year. It prices the savings.",
        spellings=cost_spellings(fuel),
        in_template=fuel.code in _MAIN_FUELS,
        applies=lambda row: f"{fuel.code}_kwh" in row,
    )


def _reported(kind: str) -> tuple[Amount, Amount]:
    about = "As Portfolio Manager or a city reports it. It counts when there are no bills."
    return (
        Amount(
            f"reported_{kind}_eui_kwh_m2", f"{kind.capitalize()} EUI", about,
            f"reported {kind} eui|{kind} energy use intensity"
            + ("|eui|energy use intensity" if kind == "site" else ""),
            REPORTED, in_template=False, quantity=EUI, low=0, high=1e9, decimals=1,
        ),
        Amount(
            f"reported_{kind}_kwh", f"{kind.capitalize()} energy", about,
            f"{kind} energy use|total {kind} energy|total {kind} energy use"
            + ("|total energy|annual energy|total energy use" if kind == "site" else ""),
            REPORTED, in_template=False, quantity=ENERGY, low=0, high=1e13, decimals=0,
        ),
    )  # fmt: skip


def _alert(name: str, label: str, header: str) -> Choice:
    return Choice(
        name, label, "Portfolio Manager's alert. With it, the totals by fuel are not a year's.",
        header, REPORTED, in_template=False, applies=never,
        options=(Option("no", "No", "ok"), Option("yes", "Yes", "possible issue|unable to check"
                                                  "|unable to check (not enough data)")),
    )  # fmt: skip


def _where_used(family: str) -> Callable[[Row], bool]:
    """A factor is asked for electricity, for gas, and for any other fuel that is entered."""
    codes = [code for code, fuel in FUELS.items() if fuel.family == family]

    def applies(row: Row) -> bool:
        billed = _billed_fuels(row.get(BILLS.name))
        return family in _MAIN_FUELS or any(f"{c}_kwh" in row or c in billed for c in codes)

    return applies


@lru_cache(maxsize=1)
def _billed_fuels(bills: Cell) -> set[Cell]:
    return {fuel_of(bill) for bill in bills_in(bills)}


FACTOR_FIELDS: tuple[Field, ...] = (
    *(
        Number(
            f"{family}_source_factor", f"{label}, source",
            "Source energy for each unit used on site. EPA's for the country if blank.",
            group=SOURCE_FACTORS, hint="EPA's", in_template=False, low=0, high=6,
            applies=_where_used(family),
        )
        for family, label in FAMILIES.items()
    ),
    Choice(
        "grid_region", "US grid region", "EPA's eGRID subregion. If blank, that of the postal "
        "code or the town.", "egrid subregion|egrid",
        EMISSION_FACTORS, hint="The town's", in_template=False,
        applies=lambda row: row.get("country") not in ("Canada", "CA"),
        options=tuple(Option(code, code) for code in GRID_REGIONS.split()),
    ),
    *(
        Number(
            f"{family}_g_kwh", f"{label}, CO₂e", "EPA's 2024 figure for the place if blank.",
            f"{family} emission factor", EMISSION_FACTORS, hint="EPA's", in_template=False,
            low=0, high=2000, quantity=units.EMISSION_FACTOR, decimals=1,
            applies=_where_used(family),
        )
        for family, label in FAMILIES.items() if family != "solar"
    ),
)  # fmt: skip
MAIN_FIELDS = (BILLS, *(_total(FUELS[code]) for code in _MAIN_FUELS))
OTHER_FIELDS = (
    *(_cost(FUELS[code]) for code in PRICED),
    _TOTAL_COST,
    Choice(
        "energy_checked", "Energy checked", "Yes ranks a building whose EUI is far from the norm, "
        "once you have checked its units, area and meters.", group=REPORTED, hint="No",
        in_template=False, options=YES_OR_NO[1:],
    ),
    *(_total(fuel) for code, fuel in FUELS.items() if code not in _MAIN_FUELS),
    *_reported("site"),
    *_reported("source"),
    _alert("short_year", "Under 12 months", "Alert - Energy Meter has less than 12 full calendar "
           "months of data|Alert - Energy Meter has gaps"),
    _alert("overlapping_bills", "Bills overlap", "Alert - Energy Meter has overlaps"),
    *FACTOR_FIELDS,
)  # fmt: skip
FIELDS = (*MAIN_FIELDS, *OTHER_FIELDS)
