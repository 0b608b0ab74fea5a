"""What is entered once for a site, whichever analyses are asked of it."""

from engine.inputs import units
from engine.inputs.fields import Choice, Field, Name, Option, as_text
from engine.inputs.numeric_fields import Number
from engine.inputs.problems import Row
from engine.site import prices
from engine.site.bills import BUILDING_IDS, BUILDING_NAMES, BillList
from engine.site.opening_hours import OpeningHours
from engine.site.places import PROVINCES
from engine.site.series.fields import DATA, EXCLUDED, READINGS, TIMEZONE, UNITS, ChannelName
from engine.site.typical_year import OwnClimate

BASICS, PLACE, HOURS, CLIENT_GROUP, WEATHER = "Building", "Place", "Hours", "Client", "Weather"
SHAPES = {
    "1P": "constant",
    "2P": "a straight line",
    "3PH": "heating below a balance point",
    "3PC": "cooling above a balance point",
    "4P": "two slopes that meet",
    "5P": "heating, a flat part, then cooling",
}
"""Of a change-point curve of use against the outdoor temperature."""
_COUNTRIES = {
    "US": "United States", "GB-ENG": "England", "GB-SCT": "Scotland", "AU": "Australia",
    "CA": "Canada", "CN": "China", "FR": "France", "DE": "Germany", "IE": "Ireland",
    "NZ": "New Zealand",
}  # fmt: skip

CLIENT = Field(
    "client", "Client", "Who this site's report is for.",
    "client name|customer|customer name|owner|owner name|homeowner|propriétaire|nom du client",
    CLIENT_GROUP, in_template=False, is_label=True,
)  # fmt: skip
ADDRESS = Field(
    "address", "Address", "Printed on the report.",
    "street address|address 1|street|site address|house address|adresse", CLIENT_GROUP,
    is_label=True,
)  # fmt: skip
NOTES = Field(
    "notes", "Notes", "Your own words about this site. They are printed in its report.", "",
    CLIENT_GROUP, in_template=False, is_label=True,
)  # fmt: skip
DISCOUNT_RATE = Number(
    "discount_rate_pct", "Discount rate", "A year, above inflation. It sets net present values.",
    "", prices.GROUP, hint="5", in_template=False, is_label=True, quantity=units.PERCENT, low=0,
    high=30, decimals=1,
)  # fmt: skip

BUILDING_ID = Field(
    "building_id", "Building ID", "Your name or number for it. Bills are matched by it.",
    BUILDING_IDS, BASICS, is_label=True,
)  # fmt: skip
BUILDING_NAME = Field(
    "building_name", "Building name", "Printed on the report.", BUILDING_NAMES, BASICS,
    is_label=True,
)  # fmt: skip
CITY = Name(
    "city", "City", "It gives the climate, the weather, the clock, the holidays and the grid. Like "
    "Sudbury, or Austin, TX.",
    "city/municipality|municipality|town|location|ville|municipalité", BASICS,
)  # fmt: skip
PLACE_FIELDS = (
    Name("state", "State or province", "It tells cities of one name apart, and gives the grid.",
         "province|state/province|province/state|prov", PLACE),
    Name("postal_code", "Postal code", "A Canadian or US one is enough without the city.",
         "zip|zip code|postcode|code postal", PLACE, in_template=False),
    Name("country", "Country", "The city's if blank.", "pays", PLACE),
)  # fmt: skip
OPENING_HOURS = OpeningHours(
    "opening_hours", "Opening hours",
    "When people use the building. Days that you leave out are closed.", group=HOURS,
    hint="Like Mon-Fri 08:00-18:00",
)  # fmt: skip
HOLIDAYS = Choice(
    "holidays", "Public holidays",
    "If blank: those of the town or the time zone, or else those that the readings show.",
    group=HOURS, hint="Automatic",
    options=(
        Option("none", "None"),
        *(Option(code, name) for code, name in _COUNTRIES.items()),
        *(Option(f"CA-{one.code}", one.label, one.code) for one in PROVINCES),
    ),
)  # fmt: skip

BILLS = BillList(
    "bills", "Bills", "Type, paste or import them. They take the place of a fuel's yearly total.",
    group=DATA,
)  # fmt: skip
OUTDOOR = ChannelName(
    "outdoor_c", "Outdoor temperature",
    "The weather that really occurred, from the site or a station nearby. Without it, the "
    "bills' own mean temperatures serve, or else the town's bundled months.",
    group=WEATHER, hint="The town's", prefers="temperature",
)  # fmt: skip
TYPICAL_STATION = Name(
    "typical_station", "Typical year",
    "A Canadian station's, in place of the town's ten-year mean. It also gives savings in a "
    "typical year.",
    group=WEATHER, hint="The town's",
)  # fmt: skip
TYPICAL_CLIMATE = OwnClimate(
    "typical_climate", "Typical year's file", "An EPW file's year, used instead of a station.",
    group=WEATHER, hint="None",
)  # fmt: skip

PRICE_FIELDS = (*prices.FIELDS.values(), prices.DEMAND_PRICE, DISCOUNT_RATE)
METER_FIELDS = (
    BILLS, READINGS, TIMEZONE, UNITS, EXCLUDED, OUTDOOR, TYPICAL_STATION, TYPICAL_CLIMATE,
)  # fmt: skip
BUILDING_FIELDS = (
    BUILDING_ID, BUILDING_NAME, CITY, *PLACE_FIELDS, OPENING_HOURS, HOLIDAYS, CLIENT, ADDRESS,
    NOTES, *METER_FIELDS, *PRICE_FIELDS,
)  # fmt: skip
"""All that a building's analyses share."""


def building_name(values: Row) -> str:
    return as_text(values.get(BUILDING_NAME.name) or values.get(BUILDING_ID.name))
