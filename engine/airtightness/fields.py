"""What an auditor can say about a house."""

from dataclasses import replace

from engine.airtightness import choices
from engine.airtightness.abroad import State
from engine.airtightness.blower_door import fields as blower_door_fields
from engine.airtightness.blower_door.history import EarlierTests
from engine.airtightness.cost import fields as cost_fields
from engine.airtightness.energy import fields as energy_fields
from engine.airtightness.hot2000.source_file import SourceFile
from engine.airtightness.retrofit import fields as retrofit_fields
from engine.inputs import units
from engine.inputs.fields import YES_OR_NO, Choice, Code, Field, Name, never
from engine.inputs.numeric_fields import Number, Year
from engine.inputs.other_columns import OTHER_COLUMNS
from engine.inputs.schema import Mirror, Schema
from engine.inputs.words import key
from engine.site.fields import ADDRESS, CLIENT, DISCOUNT_RATE, NOTES
from engine.site.places import PROVINCES

USUAL_CEILING_HEIGHT_M = 2.5
"""Median volume over heated floor area in NRCan's archetypes; 80 % lie from 2.3 to 2.8 m."""
FLOORS = {
    "one": 1, "split_level": 1.3, "split_entry": 1.2, "one_and_half": 1.5, "two": 2,
    "two_and_half": 2.5, "three": 3,
}  # fmt: skip
"""Floor area above grade over the footprint."""

BASICS, TEST, PLACE, ENVELOPE = "House", "Test and year", "More about the place", "Envelope"
SYSTEMS, WINDOWS, ORIGIN = "Heating and ventilation", "Windows", "Origin"
_NO_TEST = frozenset(
    map(key, ["not tested", "untested", "no test", "not measured", "not done", "none", "no",
              "non testé", "non testée", "pas de test", "aucun"])
)  # fmt: skip


class _TestResult(Number):
    def _means_not_known(self, text: str) -> bool:
        return key(text) in _NO_TEST or super()._means_not_known(text)


def _insulation(part: str, what: str, others: str, usual: tuple[float, float]) -> Number:
    return Number(
        f"{part}_rsi",
        f"{part.capitalize()} insulation",
        f"Effective thermal resistance of {what}. R-20 or RSI 3.5 may be typed in either system.",
        f"{part}|{part}s|{part}s insulation|{others}",
        ENVELOPE,
        quantity=units.THERMAL_RESISTANCE,
        low=0,
        high=25,
        usual=usual,
        zero_words="none|uninsulated|aucun|aucune",
        too_high="Is it an R-value? Write it like R-40.",
    )


DESCRIPTION = (
    Field(
        "house_id", "House ID", "Your name or file number for the house. It labels the results.",
        "id|house|house no|house number|house name|name|file|file no|file number|file id|ref"
        "|reference|home id|dwelling id|building id|identifiant|dossier|no de dossier|maison",
        BASICS, is_label=True,
    ),
    replace(ADDRESS, group=BASICS),
    Choice(
        "province", "Province", "Province or territory. A postal code can stand in for it.",
        "prov|province or territory|province/territory|province/state|territory|region"
        "|province ou territoire",
        BASICS, needed=True, options=PROVINCES,
    ),
    Name(
        "city", "City", "It gives the climate. Building practice also differs within a province.",
        "town|municipality|nearest city|weather_location|weather city|ville|municipalité", BASICS,
    ),
    Code(
        "fsa", "Postal code", "The first three characters are enough. More exact than the city.",
        "postal area|postal|postcode|forward sortation area|postal code/FSA|FSA/postal code"
        "|code postal|RTA",
        BASICS, pattern=r"[A-Z]\d[A-Z]([ -]?\d[A-Z]\d)?", example="K1A or K1A 0B1",
    ),
    Choice(
        "dwelling_type", "Dwelling type", "A duplex, triplex or apartment is the whole building.",
        "type|house type|home type|type of house|type of dwelling|building type|dwelling"
        "|type de maison|type de logement|type d'habitation",
        BASICS, needed=True, options=choices.DWELLING_TYPES, filler="house|home|unit|maison",
    ),
    Choice(
        "storeys", "Storeys", "Storeys above grade; the basement does not count.",
        "storey|stories|floors|number of storeys|number of stories|number of floors|no of storeys"
        "|no storeys|no of stories|étages|nombre d'étages",
        BASICS, needed=True, options=choices.STOREYS,
        filler="storeys?|stories|story|floors?|etages?",
    ),
    Year(
        "year_built", "Year built", "The year that construction ended, or will end.",
        "built|yr built|built in|build year|construction year|year of construction|year constructed"
        "|vintage|année de construction|année construction",
        BASICS, needed=True, low=1600, high=2100,
    ),
    Number(
        "volume_m3", "Heated volume",
        "With the basement. Floor area and ceiling height can stand in for it.",
        "volume|vol|house volume|dwelling volume|building volume|conditioned volume|volume heated"
        "|total volume|volume chauffé",
        BASICS, needed=True, quantity=units.VOLUME, low=20, high=10_000, decimals=1,
        usual=(70, 1_900), too_high="Is it in cubic feet? Write it like 18000 ft³.",
    ),
    Number(
        "heated_floor_area_m2", "Heated floor area",
        "All heated floors, with the basement. It stands in for a blank volume, and sets the "
        "ventilation need.",
        "heated area|total floor area|conditioned floor area|conditioned area|superficie chauffée",
        BASICS, hint="if no volume", quantity=units.AREA, low=10, high=4_000, decimals=1,
        usual=(45, 450), too_high="Is it in square feet? Write it like 5000 ft².",
    ),
    Number(
        "listed_area_m2", "Floor area",
        "From a column that does not say whether the basement is counted, as listings do not.",
        "house area|living area|square footage|superficie|surface de plancher"
        "|aire de plancher",
        BASICS, in_template=False, applies=never, quantity=units.AREA, low=10,
        high=4_000, decimals=1, usual=(45, 450),
        too_high="Is it in square feet? Write it like 5000 ft².",
    ),
    Choice(
        "area_includes_basement", "Basement counted",
        "Whether the floor area includes the basement. If not, one more floor is added.", "",
        BASICS, in_template=False, applies=lambda row: "listed_area_m2" in row, options=YES_OR_NO,
    ),
    Number(
        "ceiling_height_m", "Ceiling height",
        f"Average over the heated floors; {USUAL_CEILING_HEIGHT_M} m if blank. "
        "Used only when the volume is blank.",
        "average ceiling height|avg ceiling height|room height|hauteur de plafond"
        "|hauteur sous plafond",
        BASICS, hint="if no volume", applies=lambda row: "volume_m3" not in row,
        quantity=units.LENGTH, low=1.5, high=6, usual=(2, 4),
        too_high="Is it in feet? Write it like 8 ft.",
    ),
    _TestResult(
        "ach50", "Measured ACH50",
        "A blower-door result. It leads the report and starts the aging curve, and never "
        "changes the estimate.",
        "ACH50 measured|measured ACH|tested ACH50|blower door|blower door ACH50|test result"
        "|blower door result|n50|ACH at 50 Pa|ACH @ 50 Pa|air changes at 50 Pa|AIR50P|CAH50"
        "|ACH50 mesuré",
        TEST, hint="or give readings", quantity=units.AIR_CHANGES, low=0.05,
        high=blower_door_fields.HIGHEST_ACH50,
        too_high="Is it a flow in cfm or L/s rather than air changes per hour?",
    ),
    Year(
        "test_year", "Year of the figure",
        "The year of the test, or the year to estimate for; this year if blank. "
        "The year built gives a new house as built.",
        "test date|year of test|date of test|year tested|date tested|audit year|audit date"
        "|evaluation year|evaluation date|année du test|date du test|date d'évaluation",
        TEST, hint="this year", low=1600, high=2150,
    ),
    _insulation("ceiling", "the ceiling or roof", "attic|attic insulation|roof|roof insulation"
                "|plafond|isolation du plafond", (1.5, 12)),
    _insulation("wall", "the main walls", "main wall|main walls|main wall insulation"
                "|main walls insulation|murs|isolation des murs", (0.9, 6)),
    _insulation("foundation", "the foundation walls' insulation, 0 if there is none",
                "basement|basement wall|basement insulation|foundation wall|fondation"
                "|isolation de la fondation", (0, 3.9)),
    Choice(
        "foundation_type", "Foundation", "What the house stands on.",
        "type of foundation|fondation|type de fondation", ENVELOPE, options=choices.FOUNDATIONS,
    ),
    Choice(
        "pony_wall", "Pony wall", "A short framed wall on top of the foundation wall.", "mur nain",
        ENVELOPE, options=YES_OR_NO,
    ),
    Choice(
        "plan_shape", "Plan shape", "The outline of the house seen from above.",
        "shape|plan|footprint shape|forme|forme du plan", ENVELOPE, options=choices.PLAN_SHAPES,
        filler="other|autre|corners?|coins",
    ),
    Choice(
        "ventilation", "Ventilation", "The whole-house system. Bath and range fans alone are None.",
        "ventilation type|ventilation system|type de ventilation|système de ventilation",
        SYSTEMS, options=choices.VENTILATION,
    ),
    Choice(
        "heating_fuel", "Heating fuel", "Fuel of the main heating system.",
        "fuel|fuel type|primary fuel|combustible|source d'énergie", SYSTEMS, options=choices.FUELS,
    ),
    Choice(
        "heating_system", "Heating system", "The main system; with a heat pump, its back-up.",
        "heating|heating type|chauffage|système de chauffage", SYSTEMS,
        options=choices.HEATING_SYSTEMS,
    ),
    Choice(
        "heating_equipment", "Burner", "How the main appliance burns and vents. "
        "HOT2000's equipment names are understood.",
        "burner type|equipment|equipment type|furnace type", SYSTEMS, options=choices.BURNERS,
    ),
    Choice(
        "has_heat_pump", "Heat pump", "Whether a heat pump helps to heat the house.", "thermopompe",
        SYSTEMS, options=choices.HEAT_PUMP,
    ),
    Choice(
        "heat_pump_source", "Heat pump source", "Where it takes its heat from.", "", SYSTEMS,
        in_template=False, applies=lambda row: row.get("has_heat_pump") == "yes",
        options=retrofit_fields.HEAT_SOURCES,
    ),
    Choice(
        "has_solar", "Solar panels", "What they generate is not taken off the energy or its cost.",
        "", SYSTEMS, in_template=False, applies=never, options=YES_OR_NO,
    ),
    Choice(
        "window_glazing", "Glazing", "Panes in the most common window.", "windows|panes|vitrage",
        WINDOWS, options=choices.GLAZING, filler="glazed|glazing|panes?|vitrage",
    ),
    Choice(
        "window_low_e", "Low-e coating", "Whether the most common window has one.", "low-e",
        WINDOWS, options=YES_OR_NO,
    ),
    Choice(
        "window_type", "Window type", "How the most common window opens.", "type de fenêtre",
        WINDOWS, options=choices.WINDOW_TYPES,
    ),
    Choice(
        "window_frame", "Window frame", "Frame of the most common window.", "frame|frames|cadre",
        WINDOWS, options=choices.WINDOW_FRAMES,
    ),
    State(
        "state", "State or region",
        "For a house outside Canada, which needs a model trained on your own records.",
        "province|prov|region|province/state|state/province|state or province|county|canton|état",
        PLACE, hint="outside Canada", in_template=False,
    ),
    Name(
        "country", "Country", "Canada if blank, unless a state or region is given.", "pays", PLACE,
        hint="outside Canada", in_template=False,
    ),
    Number(
        "latitude", "Latitude", "With the longitude, used when there is no postal code.", "lat",
        PLACE, hint="if no postal code", quantity=units.ANGLE, low=-90, high=90, decimals=4,
    ),
    Number(
        "longitude", "Longitude", "Negative in Canada. Used with the latitude.", "lon|long|lng",
        PLACE, hint="if no postal code", quantity=units.ANGLE, low=-180, high=180, decimals=4,
    ),
    Number(
        "hdd18", "Degree-days", "Yearly heating degree-days below 18 °C. Used when the house has "
        "no city, postal code or position.",
        "HDD|heating degree-days|degrés-jours",
        PLACE, hint="if no place is given", quantity=units.DEGREE_DAYS, low=0, high=14_000,
        decimals=0,
    ),
)  # fmt: skip
_SOURCE = SourceFile(
    "source_file", "Source file", "The HOT2000 file that the house came from, for your records.",
    group=ORIGIN, in_template=False, applies=never,
)  # fmt: skip
_DESCRIBED = {field.name: field for field in DESCRIPTION}
EARLIER_TESTS = EarlierTests(
    "earlier_tests", "Earlier tests",
    "A line for each, like 2024-03-02 | 5.2. The latest test is compared with the first.",
    group=blower_door_fields.RECORD_GROUP, in_template=False, is_label=True,
    parts=(
        blower_door_fields.DAY,
        *(_DESCRIBED[name] for name in ("test_year", "ach50", "volume_m3")),
        *blower_door_fields.RECORD[1:],
        *blower_door_fields.MEASUREMENTS,
        _SOURCE,
    ),
)  # fmt: skip
HOUSE = Schema(
    "house",
    (
        *DESCRIPTION,
        _SOURCE,
        *blower_door_fields.FIELDS,
        EARLIER_TESTS,
        *energy_fields.FIELDS,
        *cost_fields.FIELDS,
        *retrofit_fields.FIELDS,
        CLIENT,
        NOTES,
        OTHER_COLUMNS,
        DISCOUNT_RATE,
    ),
    stand_ins={
        "province": ("fsa", "city", "state", "country"),
        "volume_m3": ("heated_floor_area_m2", "listed_area_m2"),
    },
    enough=("ach50", "year_built"),
    mirrors=(Mirror("New house, as built", "test_year", "year_built"),),
)
ANY_HOUSE = replace(HOUSE, enough=("year_built",))
"""For a user's own model, which asks only for what the user's records held."""
