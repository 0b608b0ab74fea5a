"""What a Level 1 audit adds to a benchmark: the facility, the end uses, a target and a law."""

from dataclasses import dataclass, replace
from typing import ClassVar

from engine.benchmarking import uses
from engine.benchmarking.energy.fields import EUI
from engine.benchmarking.row_list import RowList
from engine.inputs import numbers, units
from engine.inputs.fields import YES_OR_NO, Choice, Field, Option, Unusable
from engine.inputs.numeric_fields import Amount, Number, Share, Year
from engine.inputs.problems import Value
from engine.inputs.schema import Schema
from engine.inputs.units import FOOT_M, Quantity, Unit, UnitSystem
from engine.inputs.words import key
from engine.measures.calculators import CALCULATION

FACILITY, SPACES_GROUP, SEEN = "The facility", "Spaces", "Seen on the walk-through"
ACCOUNTS, OVERRIDES = "Utility accounts", "Your own end uses"
LAW_GROUP, CALCULATORS, GOAL = "Emission law", "Calculators", "Peers and target"

END_USES = {
    "heating": "Heating", "cooling": "Cooling", "fans": "Fans", "hot_water": "Hot water",
    "lighting": "Lighting", "equipment": "Equipment", "other": "Other",
}  # fmt: skip
OVERRIDE_FIELDS = {
    use: Share(
        f"{use}_energy_pct", f"{label} energy",
        "Its share of all the building's energy, if you know better than the estimate. The other "
        "uses make room for it.", group=OVERRIDES, hint="Estimated", in_template=False,
    )
    for use, label in END_USES.items()
}  # fmt: skip

PEER_TARGETS = {"median": "the peers' median", "best_quarter": "the peers' best quarter"}
_MOST_EUI_KWH_M2 = 10_000


@dataclass(frozen=True, eq=False)
class TargetField(Field):
    """Kept as a key of `PEER_TARGETS`, as `20 %` or as `150 kWh/m²`."""

    keeps_any_words: ClassVar[bool] = False

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        for code in PEER_TARGETS:
            if key(text) == key(code):
                return code
        digits, symbol = numbers.split_unit(text) or ("", "")
        amounts = numbers.readings(digits) if digits else {}
        amount = amounts.get(decimal or ".", min(amounts.values(), default=0))
        if symbol == "%" and 0 < amount < 100:
            return f"{amount:g} %"
        if (found := EUI.find(symbol)) and 0 < found.to_si(amount) < _MOST_EUI_KWH_M2:
            return f"{amount:g} {found.symbol}"
        raise Unusable(f"“{text}” is not a target. Write {self.accepts(UnitSystem.SI).lower()}.")

    def show(self, cell: object, system: UnitSystem) -> str:
        return str(getattr(cell, "text", cell) or "").replace("best_quarter", "best quarter")

    def accepts(self, system: UnitSystem) -> str:
        return "Median, best quarter, a cut like 20 %, or a site EUI with its unit"


TARGET = TargetField(
    "energy_target", "Energy target",
    "Median, best quarter, a cut like 20 %, or a site EUI like 150 kWh/m².", group=GOAL,
    hint="median", in_template=False, is_label=True,
)  # fmt: skip

LAW = Choice(
    "law", "Emission law", "That of the building's city if blank.", group=LAW_GROUP,
    hint="The city's", in_template=False,
    options=(
        Option("nyc_ll97", "New York, Local Law 97", "LL97|Local Law 97|New York"),
        Option("boston_berdo", "Boston, BERDO", "BERDO|Boston"),
        Option("vancouver", "Vancouver, by-law 13472"),
        Option("none", "None applies"),
    ),
)  # fmt: skip
LAW_YEAR = Year(
    "law_year", "Year of the limit", "The year whose limit and penalty lead the page.",
    group=LAW_GROUP, hint="This year", in_template=False, low=1950, high=2100,
)  # fmt: skip

HVAC_TYPES = (
    Option("rooftop", "Packaged rooftop air conditioner"),
    Option("rooftop_heat_pump", "Packaged rooftop heat pump"),
    Option("rooftop_vav_water", "Packaged rooftop VAV with hot water reheat"),
    Option("rooftop_vav_electric", "Packaged rooftop VAV with electric reheat"),
    Option("vav_water", "VAV with hot water reheat"),
    Option("vav_electric", "VAV with electric reheat"),
    Option("fan_coil", "Four pipe fan coil unit"),
    Option("ptac", "Packaged terminal air conditioner"),
    Option("pthp", "Packaged terminal heat pump"),
    Option("furnace", "Warm air furnace"),
    Option("water_loop", "Water loop heat pump"),
    Option("ground_source", "Ground source heat pump"),
    Option("vrf", "VRF terminal unit"),
    Option("chilled_beam", "Chilled beam"),
    Option("outdoor_air", "Dedicated outdoor air system"),
    Option("ventilation", "Ventilation only"),
    Option("other", "Other"),
)
"""BuildingSync's principal HVAC systems, in its words."""
LAMP_TYPES = (
    Option("led", "LED"),
    Option("t8", "Fluorescent T8"),
    Option("t12", "Fluorescent T12"),
    Option("t5", "Fluorescent T5"),
    Option("cfl", "Compact fluorescent"),
    Option("hid", "High-intensity discharge"),
    Option("halogen", "Halogen"),
    Option("incandescent", "Incandescent"),
    Option("other", "Several kinds"),
)
POWER_DENSITY = Quantity((Unit("W/m²"), Unit("W/ft²", 1 / FOOT_M**2, "W/sf")))


def _area(name: str, label: str, about: str, group: str = "") -> Amount:
    return Amount(name, label, about, group=group, quantity=units.AREA, low=0, high=5e6, decimals=0)


def _whole(name: str, label: str, about: str, most: float, group: str = "") -> Number:
    return Number(name, label, about, group=group, low=0, high=most, decimals=0)


SPACE = Schema("space", (
    Field("name", "Space", "A part of the building with one use, like Offices or Cafeteria."),
    Choice("use", "Use", "Today's.", options=uses.OPTIONS),
    _area("area_m2", "Floor area", "Gross."),
    _area("conditioned_m2", "Conditioned area", "Heated or cooled."),
    _whole("weekly_hours", "Hours a week", "When it is in use.", 168),
    _whole("weeks", "Weeks a year", "When it is in use.", 52),
    _whole("occupants", "Occupants", "At its fullest.", 200_000),
    Choice("hvac", "HVAC", "The system that serves most of it.", options=HVAC_TYPES),
    Choice("lamps", "Lamps", "Of most fixtures.", options=LAMP_TYPES),
    Number("plug_w_m2", "Plug load", "Averaged over the space.", quantity=POWER_DENSITY, low=0,
           high=5_000),
    Choice("original_use", "Built as", "The use that it was designed for.", hint="The same use",
           options=uses.OPTIONS),
))  # fmt: skip
SPACES = RowList(
    "facility_spaces", "List of spaces", "Each part with a use or a system of its own.",
    group=SPACES_GROUP, schema=SPACE,
)  # fmt: skip
OBSERVATIONS = (
    Field("systems_seen", "Systems seen", "The heating, cooling, air handling and hot water: what "
          "they are, their age and their condition.", group=SEEN),
    Field("schedules_seen", "Schedules and set points", "When the plant and the lights run, and "
          "the temperatures held.", group=SEEN),
    Field("comfort_seen", "Comfort and air quality", "What the occupants complain of.", group=SEEN),
    Field("upkeep_seen", "Repairs and upkeep", "What needs repair, how maintenance could improve, "
          "and any other cause of unusual cost.", group=SEEN),
)  # fmt: skip
ACCOUNT_FIELDS = {
    fuel: Field(f"{fuel}_account", label, "The utility's number for it.", group=ACCOUNTS)
    for fuel, label in (
        ("electricity", "Electricity account"),
        ("gas", "Gas account"),
        ("other_fuel", "Other fuels' account"),
    )
}
FACILITY_FACTS = (
    _area("conditioned_area_m2", "Conditioned area", "Heated or cooled.", FACILITY),
    _whole("conditioned_floors", "Conditioned floors", "Of those above ground.", 170, FACILITY),
    _whole("floors_below_grade", "Basement floors", "0 without a basement.", 20, FACILITY),
    _whole("conditioned_floors_below_grade", "Conditioned basement floors", "Heated or cooled.",
           20, FACILITY),
    Year("year_renovated", "Last major renovation", "Its year.", group=FACILITY, low=1500,
         high=2100),
    Choice("landmark", "Historic landmark", "Whether changes to it need a heritage permit.",
           group=FACILITY, options=YES_OR_NO),
    Share("units_occupied_pct", "Apartments occupied", "Of the living units.", group=FACILITY,
          applies=lambda row: row.get("building_type") == uses.MULTIFAMILY),
)  # fmt: skip
CALCULATIONS = RowList(
    "measure_calculations", "Calculations", "Each one becomes a measure that follows its entries.",
    group=CALCULATORS, in_template=False, schema=CALCULATION,
)  # fmt: skip

_DESCRIPTIVE = (SPACES, *OBSERVATIONS, *FACILITY_FACTS, *ACCOUNT_FIELDS.values())
FIELDS = (
    *OVERRIDE_FIELDS.values(),
    *(replace(field, in_template=False, is_label=True) for field in _DESCRIPTIVE),
    LAW,
    LAW_YEAR,
    CALCULATIONS,
)
