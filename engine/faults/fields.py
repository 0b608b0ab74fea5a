"""What an auditor enters for a diagnosis."""

from engine.faults import channels
from engine.inputs.fields import Choice, Option
from engine.inputs.schema import Schema, Topic
from engine.site import fields as site
from engine.site import prices
from engine.site.series.fields import SERIES_FIELDS, ChannelName, Periods

PERIOD_GROUP, MAIN_GROUP, MORE_GROUP = "Healthy period", "Main meter", "Sub-meters and loggers"

_CHANNELS = {  # each one's help, and the names that files give it (but see `series.roles`)
    channels.TOTAL: (
        "The whole building's electricity, logged at least hourly.",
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
_OWN_CHANNELS = tuple(
    ChannelName(
        name,
        channels.LABELS[name],
        *_CHANNELS[name],
        group=MAIN_GROUP if (needed := name == channels.TOTAL) else MORE_GROUP,
        needed=needed,
        hint="Choose" if needed else "Not logged",
        prefers="energy" if name in channels.METERS else "temperature",
    )
    for name in _CHANNELS
)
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
CHANNEL_FIELDS = (_OWN_CHANNELS[0], site.OUTDOOR, *_OWN_CHANNELS[1:])
BUILDING = Schema(
    "building",
    (
        site.BUILDING_NAME,
        *SERIES_FIELDS,
        *CHANNEL_FIELDS[:2],
        COMPARE,
        HEALTHY,
        site.OPENING_HOURS,
        prices.FIELDS["electricity"],
        *CHANNEL_FIELDS[2:],
    ),
    naming=site.building_name,
)

DIAGNOSIS = Topic(
    "Diagnosis",
    (MAIN_GROUP, PERIOD_GROUP, MORE_GROUP),
    "Add a building's interval readings on the Building tab: a main meter and outdoor temperature "
    "at least, with some weeks in which all was well. Sub-meters and a room temperature let "
    "Wattwalk name faults.",
)
