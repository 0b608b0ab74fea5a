"""What sets a house's natural air change, and the ventilation that it needs."""

from engine.inputs import units
from engine.inputs.fields import YES_OR_NO, Choice, Name, Option
from engine.inputs.numeric_fields import Number
from engine.inputs.units import Quantity, Unit
from engine.site.typical_year import OwnClimate

EXPOSURE_GROUP, VENTILATION_GROUP = "Climate and exposure", "Ventilation"
_DIAMETER = Quantity((Unit("mm"), Unit("in", 25.4, "inch|inches|po"), Unit("cm", 10)))

FIELDS = (
    Choice(
        "shelter", "Shelter",
        "How well the house is shielded from the wind, in HOT2000's classes. Heavy if blank.",
        "shelter class|shielding",
        EXPOSURE_GROUP,
        options=(
            Option("exposed", "None: open ground", "1|none"),
            Option("light", "Light: a lone rural house", "2"),
            Option("heavy", "Heavy: houses across a street",
                   "3|normal|Normal: houses across a street"),
            Option("very_heavy", "Very heavy: close houses or trees",
                   "4|Heavy: close houses or trees"),
            Option("full", "Full: buildings all around", "5|complete"),
        ),
    ),
    Choice(
        "terrain", "Terrain", "The land for a kilometre around. Suburban if blank.",
        "site terrain|terrain class", EXPOSURE_GROUP, in_template=False,
        options=(
            Option("water", "Open water", "1|open sea"),
            Option("bare", "Bare flats", "2|mud flats"),
            Option("open", "Open grassland", "3|open flat terrain, grass"),
            Option("low_crops", "Low crops", "4"),
            Option("high_crops", "High crops, some obstacles", "5|high crops|rural"),
            Option("parkland", "Parkland, bushes", "6"),
            Option("suburban", "Suburban or forest", "7|suburban, forest|suburb|forest|banlieue"),
            Option("city", "City centre", "8|city center|centre-ville"),
        ),
    ),
    Number(
        "highest_ceiling_m", "Highest ceiling", "Its height above grade. By the storeys if blank.",
        "highest ceiling height|building height", EXPOSURE_GROUP,
        quantity=units.LENGTH, low=1.5, high=40, decimals=1, usual=(2.2, 10),
    ),
    Choice(
        "has_flue", "Open flue", "A chimney or vent open to the house. By the burner if blank.",
        "flue|chimney", EXPOSURE_GROUP, options=YES_OR_NO,
    ),
    Number(
        "heating_flue_mm", "Flue diameter", "Of the open flue; 0 for none. By the fuel if blank.",
        "flue size|diamètre de la cheminée", EXPOSURE_GROUP, in_template=False, quantity=_DIAMETER,
        low=0, high=600, decimals=1, usual=(75, 260),
    ),
    Number(
        "exterior_share_pct", "Exterior share",
        "For an attached house, the share of its envelope that faces outdoors. A guarded test "
        "makes it 100.",
        "", EXPOSURE_GROUP, quantity=units.PERCENT, low=5, high=100, decimals=0,
    ),
    Name(
        "climate_station", "Weather station",
        "The nearest to the house's postal code or city if blank.",
        "", EXPOSURE_GROUP, hint="nearest", in_template=False,
    ),
    OwnClimate(
        "own_climate", "Weather file",
        "An EPW file's climate, used instead of a station. Clear it to go back.",
        "", EXPOSURE_GROUP, hint="none", in_template=False,
    ),
    Number(
        "bedrooms", "Bedrooms",
        "With the floor area, it sets the ventilation that ASHRAE 62.2 asks for.",
        "number of bedrooms|chambres", VENTILATION_GROUP, low=0, high=40, decimals=0,
    ),
    *(
        Number(
            f"fans_mean_{side}_l_s", f"Mean {side} flow",
            f"All {side} fans' flow, averaged over the day. By the ventilation system if blank.",
            "", VENTILATION_GROUP, hint="usual", in_template=False, quantity=units.FLOW, low=0,
            high=1_000, decimals=1,
        )
        for side in ("exhaust", "supply")
    ),
    Number(
        "weather_factor", "Weather factor",
        "ASHRAE 62.2's wsf. That of the standard's nearest station if blank.",
        "wsf", VENTILATION_GROUP, hint="nearest", in_template=False, low=0.1, high=2,
    ),
)  # fmt: skip
