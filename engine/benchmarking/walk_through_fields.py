"""What an auditor can see on a walk through a building, and that tells something of its use."""

from engine.inputs.fields import YES_OR_NO, Choice, Option
from engine.inputs.numeric_fields import Share

EQUIPMENT, LIGHTING, ENVELOPE = "Equipment", "Lighting", "Envelope"
PERIODS_BUILT = {
    "Before 1946": 1930, "1946 to 1959": 1953, "1960 to 1969": 1965, "1970 to 1979": 1975,
    "1980 to 1989": 1985, "1990 to 1999": 1995, "2000 to 2012": 2006, "2013 to 2018": 2016,
}  # fmt: skip
GLASS_SHARES = {
    "1% or less": 1, "2 to 10%": 6, "11 to 25%": 18, "26 to 50%": 38, "51 to 75%": 63,
    "76 to 100%": 88,
}  # fmt: skip


def _as_named(labels: dict[str, int]) -> tuple[Option, ...]:
    return tuple(Option(label, label) for label in labels)


FIELDS = (
    Choice(
        "main_heating_fuel", "Heating fuel", "What heats most of the building.",
        "heating fuel|main heating|heating|heating system|primary heating system", EQUIPMENT,
        filler="boiler|packagedunit|furnace|ductreheat|spaceheater|fireplace|heatingsystem"
        "|otherheatingequipment|heatingequipment|(?<=.)heatpump|^other(?=electric|natural|wood)",
        options=(
            Option("gas", "Natural gas", "fossil fuel"),
            Option("electricity", "Electricity", "electric|heat pump"),
            Option("district", "District heat", "district steam|district hot water|steam"),
            Option("oil", "Fuel oil"),
            Option("propane", "Propane"),
            Option("other", "Other", "wood|coal|solar|solar thermal heating|other source"
                   "|electricity + fossil fuel"),
            Option("none", "Not heated", "no heating"),
        ),
    ),
    Choice("uses_gas", "Gas meter", "Whether the building takes natural gas for anything.",
           "uses natural gas|has gas|gas service", EQUIPMENT, options=YES_OR_NO),
    Choice("uses_propane", "Propane tank", "Whether it takes propane for anything but heating.",
           "", EQUIPMENT, in_template=False, options=YES_OR_NO),
    Choice("uses_fuel_oil", "Oil tank", "Whether it takes oil or diesel, for a generator too.", "",
           EQUIPMENT, in_template=False, options=YES_OR_NO),
    Choice("reheat", "Reheat", "Whether air is cooled and then heated again in the ducts.", "",
           EQUIPMENT, in_template=False, options=YES_OR_NO),
    Choice("boiler", "Boiler", "Whether a boiler heats any of it.", "has boiler", EQUIPMENT,
           options=YES_OR_NO),
    Choice("water_heating_gas", "Gas water heating", "Whether gas heats any of the hot water.",
           "gas water heater", EQUIPMENT, options=YES_OR_NO),
    Choice(
        "main_cooling", "Cooling", "What cools most of the building.",
        "cooling system|cooling type", EQUIPMENT,
        options=(
            Option("packaged", "Packaged or rooftop units",
                   "packaged unit|rooftop unit|rtu|water cooled packaged unit"),
            Option("chiller", "Chiller or district plant",
                   "electric chiller|natural gas chiller|steam chiller|propane chiller"
                   "|fuel oil/diesel/kerosene chiller|district chilled water system"
                   "|water cooled chilled water plant|air cooled chilled water plant"
                   "|district cooling plant|district cooling"),
            Option("split", "Split systems or heat pumps",
                   "residential-type split system|split system|heat pump|vrf"),
            Option("room", "Room air conditioners", "individual air conditioner|window units|ptac"),
            Option("other", "Evaporative or other",
                   "swamp cooler|others|other electric air conditioning equipment"),
            Option("none", "Not cooled", "no cooling"),
        ),
    ),
    Share("led_pct", "LED lighting", "Of the lit floor area.", "led|led share", LIGHTING),
    Share("lit_when_open_pct", "Lit when open", "Of the floor area.", "", LIGHTING),
    Share("lit_off_hours_pct", "Lit when closed", "Of the floor area.", "lit off hours", LIGHTING),
    Choice("light_scheduling", "Light timers", "Whether the lights run on a schedule.", "",
           LIGHTING, in_template=False, options=YES_OR_NO),
    Choice("glass_share_band", "Glass in the walls", "The share of the outside walls.",
           "glass share", ENVELOPE, options=_as_named(GLASS_SHARES)),
    Choice(
        "window_glass", "Glazing", "Of most windows.", "windows|window type", ENVELOPE,
        options=(
            Option("single", "Single", "single-layer glass|single glazing|single pane"),
            Option("both", "Some of each", "combination of both|mixed"),
            Option("multiple", "Double or triple", "multi-layer glass|double|triple"
                   "|double glazing|triple glazing|double pane"),
            Option("none", "No windows"),
        ),
    ),
    Choice(
        "roof_material", "Roof", "What covers most of it.", "roof type", ENVELOPE,
        options=(
            Option("membrane", "Membrane or built-up", "built-up"
                   "|plastic, rubber, or synthetic sheeting (single or multiple ply)"
                   "|built-up (tar, felts, or fiberglass and a ballast, such as stone)"),
            Option("metal", "Metal", "metal surfacing"),
            Option("shingles", "Shingles or tiles", "asphalt, fiberglass, or other shingles"
                   "|slate or tile shingles|wood shingles, shakes, or other wooden materials"),
            Option("other", "Concrete or other", "concrete"),
        ),
    ),
    Choice("year_built_band", "Period built", "Stands in for the year built.", "vintage", ENVELOPE,
           in_template=False, options=_as_named(PERIODS_BUILT)),
)  # fmt: skip
