"""What an auditor enters for a diagnosis."""

from engine.faults import channels
from engine.inputs import units
from engine.inputs.fields import Choice, Field, Option
from engine.inputs.numeric_fields import Number
from engine.inputs.schema import Schema, Topic
from engine.site.opening_hours import OpeningHours
from engine.site.series.fields import DATA, SERIES_FIELDS, ChannelName, Periods

PERIOD_GROUP, MAIN_GROUP, MORE_GROUP = "Healthy period", "Required channels", "Further channels"
COST_GROUP = "Hours and price"

_CHANNELS = {  # each one's help, and the names that files give it (but see `series.roles`)
    channels.TOTAL: (
        "The whole building's electricity, logged at least hourly.",
        "",
    ),
    channels.OUTDOOR: (
        "From the site or a weather station nearby.",
        "",
    ),
    channels.ZONE: (
        "From your own logger in a typical room: a faulty thermostat misreports it.",
        "zone|room|indoor|zone temperature|zone temp|room temperature|room temp|space temperature"
        "|indoor temperature|indoor temp|zone air temperature",
    ),
    channels.COOLING: (
        "The compressors and condenser fans, without the supply fan.",
        "cooling|compressor|compressors",
    ),
    channels.HEATING: ("Electric heating.", "heating|reheat|heater"),
    channels.FAN: ("The packaged units' indoor fans.", "supply fan|supply fans|fan|fans"),
    channels.EXHAUST_FAN: ("The exhaust fan's own circuit.", "exhaust fan|exhaust fans|exhaust"),
    channels.LIGHTS: ("The lights, or those on occupancy sensors.", "lighting|lights"),
    channels.PLUGS: ("Sockets and equipment.", "plug|plugs|plug load|plug loads|receptacles"),
}
CHANNEL_FIELDS = tuple(
    ChannelName(
        name,
        channels.LABELS[name],
        *_CHANNELS[name],
        group=MAIN_GROUP if (needed := name in (channels.TOTAL, channels.OUTDOOR)) else MORE_GROUP,
        needed=needed,
        hint="Choose" if needed else "Not logged",
        prefers="energy" if name in channels.METERS else "temperature",
    )
    for name in _CHANNELS
)
SOURCE = Field("source", "Building", "Its name in tables and reports.", group=DATA)
COMPARE = Choice(
    "compare_with",
    "Compare with",
    "A building that was never right can only be checked against its opening hours.",
    group=PERIOD_GROUP,
    hint="A healthy period",
    options=(Option("healthy", "A healthy period"), Option("hours", "Opening hours only")),
)
HEALTHY = Periods(
    "healthy",
    "Healthy period",
    "Six to ten weeks in which all was well. The days after it are checked, or those before it if "
    "it ends the record. Its end is the first day outside it.",
    group=PERIOD_GROUP,
    hint="Suggested",
    single=True,
)
HOURS = OpeningHours(
    "opening_hours",
    "Opening hours",
    "When people use the building. Days that you leave out are closed.",
    group=COST_GROUP,
    hint="Mon-Fri 08:00-18:00",
)
PRICE = Number(
    "price_per_kwh",
    "Price of a kWh",
    "Without fixed and demand charges. Nothing is priced without it.",
    group=COST_GROUP,
    quantity=units.MONEY,
    low=0.001,
    high=5,
    decimals=4,
    too_high="Give it in dollars, not cents.",
)

BUILDING = Schema(
    "building",
    (
        SOURCE,
        *SERIES_FIELDS,
        *CHANNEL_FIELDS[:2],
        COMPARE,
        HEALTHY,
        HOURS,
        PRICE,
        *CHANNEL_FIELDS[2:],
    ),
)
DIAGNOSIS = Topic(
    "Diagnosis",
    (MAIN_GROUP, PERIOD_GROUP, COST_GROUP, MORE_GROUP),
    "Add a building's interval readings on the Data page: a main meter and outdoor temperature "
    "at least, with some weeks in which all was well. Sub-meters and a room temperature let "
    "Wattwalk name faults.",
)
