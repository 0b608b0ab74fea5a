"""What an auditor can say about a commercial building."""

from engine.benchmarking import audit_fields, uses, walk_through_fields
from engine.benchmarking.custom.columns import ENTRY
from engine.benchmarking.energy import fields as energy_fields
from engine.benchmarking.epa import fields as epa_fields
from engine.benchmarking.epa.fields import count
from engine.inputs import units
from engine.inputs.fields import Choice, Field, Option, never
from engine.inputs.numeric_fields import Amount, Number, Share, Year
from engine.inputs.other_columns import OTHER_COLUMNS
from engine.inputs.schema import Schema, Topic
from engine.inputs.units import Quantity, Unit, UnitSystem
from engine.site import fields as site
from engine.site.fields import BASICS

USE, MIXED_USE, PLACE = "Use", "Mixed use", "Climate"
SHANGHAI_GROUP, WHEN, OWN_MODEL = "Shanghai model", "Year", "Your own model"
PAPER_MJ_PER_KWH = 10.052
"""What the Shanghai paper's Table 4 implies. Its text says 11.5."""
CLIMATE_ZONES = (
    Option("cold", "Cold or very cold", "6|6A|6B|7|7A|7B|8"),
    Option("cool", "Cool", "5|5A|5B|5C"),
    Option("mixed", "Mixed mild", "4|4A|4B|4C"),
    Option("warm", "Warm", "3|3A|3B|3C"),
    Option("hot", "Hot or very hot", "0A|0B|1|1A|1B|2|2A|2B"),
)
PEER_TABLES = (
    Option("us_survey", "US survey", "CBECS|US"),
    Option("ontario_public", "Ontario's public buildings"),
    Option("ontario", "Ontario's large buildings"),
    Option("singapore", "Singapore"),
    Option("washington", "Washington DC", "DC"),
    Option("san_francisco", "San Francisco"),
)
_CAPACITY = Quantity((
    Unit("kW"), Unit("tons", 3.516853, "ton|RT|TR"), Unit("MW", 1000), Unit("kBtu/h", 0.293071),
))  # fmt: skip


def _degree_days(kind: str, base: str, name: str, most: float, spellings: str) -> Number:
    short = f"{kind[0]}dd"
    names = (short, f"{kind} degree days")
    spelled = "|".join(f"{one} {ending}" for one in names for ending in spellings.split("|"))
    return Number(
        name, f"{short.upper()}, base {base}",
        f"{kind.capitalize()} degree-days of a year. They take the place of the city's.",
        spelled, PLACE, in_template="65" in base, low=0, high=most, decimals=0, hint="The city's",
        applies=lambda row: (row.get("units") == UnitSystem.US) == ("65" in base),
    )  # fmt: skip


def _share(use: str, label: str) -> Share:
    return Share(
        f"{use}_pct", f"{label} share", "Of the floor area. The rest goes to the building's type.",
        f"{use} ratio|{use} fraction|{use} area ratio|{use} area share", MIXED_USE,
        too_high="A share cannot pass 100 %: is it an area?",
        applies=lambda row: row.get("building_type") == uses.MIXED or "cooling_capacity_kw" in row,
    )  # fmt: skip


def _further_use(which: str) -> tuple[Choice, Share]:
    return (
        Choice(f"{which}_use", f"{which.capitalize()} use", "Any other use, with its share.", "",
               MIXED_USE, hint="None", in_template=which == "second", options=uses.OPTIONS,
               applies=lambda row: which == "second" or "second_use" in row),
        Share(f"{which}_use_pct", f"{which.capitalize()} use share", "Of the floor area.", "",
              MIXED_USE, in_template=which == "second", applies=lambda row: f"{which}_use" in row,
              too_high="A share cannot pass 100 %: is it an area?"),
    )  # fmt: skip


_IN_F, _IN_C = "|65|65f|base 65|base 65f|f", "18|18c|base 18|base 18c|c"
_DESCRIPTION = (
    site.BUILDING_ID,
    site.BUILDING_NAME,
    Choice(
        "building_type", "Building type", "Its main use. CBECS and Portfolio Manager names import.",
        "type|use|property type|primary property type|principal building activity|main use"
        "|primary property type - self selected|property type - self-selected|building use"
        "|primary property type - portfolio manager-calculated|primary building space type"
        "|epa property type"
        "|primary property type - epa calculated|primary use|type of building|space type"
        "|type de bâtiment|type d'immeuble|type de propriété|usage principal|vocation",
        BASICS, needed=True, options=uses.OPTIONS, filler="(?<=.)buildings?$",
    ),
    Amount(
        "floor_area_m2", "Floor area", "Gross, without parking.",
        "area|gross floor area|gfa|property gfa|property gfa - self-reported|building area"
        "|gross floor area - buildings|property gfa - calculated (buildings)|building gfa"
        "|total area|gross area|size|floor space|superficie|total floor area"
        "|superficie brute|superficie de plancher|surface|surface de plancher|aire de plancher",
        BASICS, needed=True, quantity=units.AREA, low=1, high=5_000_000, decimals=0,
        too_low="An EUI divides by the area, so it cannot be zero: was it left unfilled?",
        too_high="Is it in ft², or an amount of energy?",
    ),
    site.CITY,
    *energy_fields.MAIN_FIELDS,
    Number("weekly_hours", "Hours a week", "When it is open or most of its people are there.",
           "hours|hours per week|operating hours|weekly operating hours|opening hours"
           "|heures par semaine|heures d'ouverture", USE,
           hint="The opening hours", low=0, high=168, decimals=1,
           too_high="A week has 168 hours: is it a year's?"),
    count("workers", "Workers", "On the main shift.",
          "employees|staff|number of employees|number of workers on main shift|employés"
          "|nombre d'employés", USE),
    count("computers", "Computers", "Desktops, laptops and servers.", "pcs|ordinateurs", USE),
    Share("cooled_pct", "Cooled", "Of the floor area.", "percent cooled|cooled area|cooled share"
          "|air conditioned|percent that can be cooled", USE),
    Share("heated_pct", "Heated", "Of the floor area.",
          "percent heated|heated area|heated share|percent that can be heated", USE),
    Number("floors", "Floors", "Above ground.", "storeys|stories|number of floors|levels"
           "|number of storeys|number of stories|étages|nombre d'étages", USE,
           low=1, high=170, decimals=0),
    Year("year_built", "Year built", "It moves the prediction, never the expectation.",
         "built|year completed|construction year|year of construction|année de construction",
         USE, low=1500, high=2100),
    Choice("building_subtype", "Subtype", "A narrower use within the type.", "", USE,
           in_template=False, options=uses.SUBTYPES, applies=never),
    _share("office", "Office"), _share("hotel", "Hotel"), _share("retail", "Retail"),
    *_further_use("second"), *_further_use("third"),
    Choice("peer_table", "Peers", "If blank, Ontario's public buildings for their types in that "
           "province, and the US survey elsewhere.", "", audit_fields.GOAL, hint="By place",
           in_template=False, options=PEER_TABLES),
    Choice("compare_by", "Compare by", "Source energy counts the losses upstream, so that electric "
           "heat does not pass for efficiency. It is used wherever the peers have it.", "",
           audit_fields.GOAL, hint="Source energy, if known", in_template=False,
           options=(Option("site", "Site energy"),)),
    audit_fields.TARGET,
    site.ADDRESS, *site.PLACE_FIELDS,
    _degree_days("heating", "65 °F", "hdd_base65f", 25_000, _IN_F),
    _degree_days("cooling", "65 °F", "cdd_base65f", 12_000, _IN_F),
    _degree_days("heating", "18 °C", "hdd18", 14_000, _IN_C),
    _degree_days("cooling", "18 °C", "cdd18", 6_500, _IN_C),
    Choice("climate_zone", "Climate zone", "Stands in for a city. ASHRAE's zones import too.",
           "ashrae climate zone", PLACE, in_template=False, options=CLIMATE_ZONES,
           applies=lambda row: "city" not in row),
    Year("year", "Year of the energy", "With bills, the calendar year to use. If blank, their "
         "latest twelve months.", "year ending|reporting year|data year|calendar year",
         WHEN, hint="latest", in_template=False, low=1950, high=2100),
)  # fmt: skip
_SHANGHAI = (
    Number("hvac_hours_per_day", "HVAC hours a day", "How long the plant runs on a working day.",
           "hvac hours|actime", SHANGHAI_GROUP, low=0, high=24, decimals=1,
           too_high="Is it a week's?"),
    Amount("cooling_capacity_kw", "Cooling capacity", "Of all the chillers together.",
           "ccapacity|chiller capacity", SHANGHAI_GROUP, quantity=_CAPACITY, low=0, high=300_000,
           decimals=0, too_high="Is it in watts?"),
    Number("window_u_w_m2k", "Window U-value", "For the heating capacity. If blank, 6.4 for single "
           "glazing and 3.2 for double.", "winu", SHANGHAI_GROUP, in_template=False, low=0.3,
           high=8, quantity=Quantity((Unit("W/m²K"), Unit("Btu/h·ft²·°F", 5.678263)))),
    Number("primary_mj_per_kwh", "Primary energy", "For each kWh of electricity. The paper says "
           "11.5, but its own table needs 10.052.", "primary energy factor", SHANGHAI_GROUP,
           hint=f"{PAPER_MJ_PER_KWH}", in_template=False, low=3.6, high=20, decimals=3,
           quantity=Quantity((Unit("MJ/kWh"),))),
)  # fmt: skip
_OWN_COLUMNS = Field(
    ENTRY, "Own columns", "For a model trained on your records, like: occupancy = 90; chiller age "
    "= 12. An import fills it in while that model is in use.", "", OWN_MODEL, in_template=False,
)  # fmt: skip
BUILDING = Schema(
    "building",
    (
        *_DESCRIPTION,
        *energy_fields.OTHER_FIELDS,
        *walk_through_fields.FIELDS,
        *audit_fields.FIELDS,
        *epa_fields.FIELDS,
        *_SHANGHAI,
        _OWN_COLUMNS,
        site.OPENING_HOURS,
        site.CLIENT,
        site.NOTES,
        *site.PRICE_FIELDS,
        OTHER_COLUMNS,
    ),
    stand_ins={
        "building_type": ("building_subtype", "office_pct", "hotel_pct", "retail_pct"),
        "floor_area_m2": ("reported_site_eui_kwh_m2", "cooling_capacity_kw"),
    },
    enough=("floor_area_m2",),
)

BENCHMARK = Topic(
    "Benchmark",
    (BASICS, energy_fields.YEARLY, USE, MIXED_USE, audit_fields.GOAL, PLACE),
    "Describe a building on the left. Its type, floor area and city are enough to see what it "
    "should use; with a year's energy, or bills on the Building tab, you see where it stands. "
    "For many buildings, import a table or a Portfolio Manager download.",
)
ENERGY = Topic(
    "Energy",
    (
        WHEN,
        energy_fields.COSTS,
        energy_fields.OTHER_FUELS,
        energy_fields.REPORTED,
        energy_fields.SOURCE_FACTORS,
        energy_fields.EMISSION_FACTORS,
    ),
    "Enter a year's energy or the bills to see the use, cost and emissions by fuel and by month.",
)
END_USES = Topic(
    "End uses",
    (
        walk_through_fields.EQUIPMENT,
        walk_through_fields.LIGHTING,
        walk_through_fields.ENVELOPE,
        audit_fields.OVERRIDES,
    ),
    "Give the building's type, its floor area and a year of each fuel to see where its energy "
    "goes. What you saw on the walk-through sharpens the split.",
)
FACILITY = Topic(
    "Facility",
    (audit_fields.SPACES_GROUP, audit_fields.SEEN, audit_fields.FACILITY, audit_fields.ACCOUNTS),
    "Describe the spaces and what you saw. The report prints them as its account of the facility.",
)
CALCULATORS = Topic(
    "Calculators",
    (audit_fields.CALCULATORS,),
    "Add a calculation on the left for lighting, a fan schedule, a night setback, ventilation, a "
    "drive, a boiler or a heat pump. Each one joins the Measures page, where you give its cost.",
)
LIMITS = Topic(
    "Limits",
    (audit_fields.LAW_GROUP,),
    "New York, Boston and Vancouver limit a large building's emissions. Give its type, floor area, "
    "city and a year of each fuel, or choose a law on the left.",
)
PREDICTED = Topic(
    "Predicted",
    (OWN_MODEL,),
    "For a building with no bills: give its type and floor area on the Benchmark page, then its "
    "equipment on the End uses page.",
)
EPA = Topic(
    "EPA",
    (epa_fields.GROUP,),
    "EPA's 2018 equations cover offices, schools, hotels, stores, warehouses, places of worship, "
    "multifamily housing, hospitals and senior care. Give the type and floor area first.",
)
SHANGHAI = Topic(
    "Shanghai",
    (SHANGHAI_GROUP,),
    "For an office or hotel in Shanghai: give the HVAC hours and the cooling capacity here, and "
    "the type or the area shares on the Benchmark page.",
)
MAIN_TOPICS = (BENCHMARK, ENERGY, END_USES, FACILITY)
MORE_TOPICS = (CALCULATORS, LIMITS, PREDICTED, EPA, SHANGHAI)
"""One step off the main path."""
TOPICS = (*MAIN_TOPICS, *MORE_TOPICS)
