"""What an auditor enters for one meter, and the pages that the entries sit on."""

from engine.baseline.arx import fields as arx
from engine.inputs.dates import Date
from engine.inputs.fields import Choice, Field, Name, Option, as_text
from engine.inputs.numeric_fields import Amount
from engine.inputs.problems import Row
from engine.inputs.schema import Schema, Topic
from engine.site import fields as site
from engine.site import fuels
from engine.site.prices import PriceField
from engine.site.series.fields import ChannelName

_METER, _BASELINE = "Meter", "Baseline period"
_REPORTING, _ADJUSTMENT = "Reporting period", "Non-routine adjustment"

NAME = Field(
    "meter_name", "Meter name", "As the report should call it.", group=_METER, is_label=True
)
FUEL = Choice(
    "fuel", "Fuel", "It chooses the bills, or says what a channel measures. The price needs it.",
    group=_METER, options=fuels.OPTIONS,
)  # fmt: skip
BILLED_METER = Name(
    "billed_meter", "Meter number", "Where the bills of one fuel are for several meters.",
    group=_METER, hint="The only one",
)  # fmt: skip
TARGET = ChannelName(
    "target", "Channel", "The channel that measures the use. Leave it blank to use the bills.",
    group=_METER, hint="The bills", prefers="energy",
)  # fmt: skip
SUSPECT = Choice(
    "suspect_readings", "Suspect readings",
    "Zeros from a meter that is never off, one value for five days or more, and huge spikes. "
    "Keep them if they are real.",
    group=_METER, hint="Leave out",
    options=(Option("leave_out", "Leave out"), Option("keep", "Keep as measured")),
)  # fmt: skip
BASELINE_START = Date(
    "baseline_start", "Baseline starts", "A year before its end is usual.", group=_BASELINE,
    hint="The first reading",
)  # fmt: skip
BASELINE_END = Date(
    "baseline_end", "Baseline ends",
    "The first day that is not used for fitting: the day that work on the measure began.",
    group=_BASELINE, needed=True,
)  # fmt: skip
REPORTING_START = Date(
    "reporting_start", "Reporting starts",
    "The first day with the measure complete. The days of the work count in neither period.",
    group=_REPORTING, hint="When the baseline ends",
)  # fmt: skip
REPORTING_END = Date(
    "reporting_end", "Reporting ends", "The first day that is not counted.", group=_REPORTING,
    hint="After the last reading",
)  # fmt: skip
PRICE = PriceField(
    "energy_price", "This meter's price",
    "Only if it is on another tariff than the building's, which is on the Building tab.",
    group=_REPORTING, hint="The building's",
)  # fmt: skip
ADJUSTMENT = Amount(
    "adjustment", "Added use a day",
    "From a change that has nothing to do with the measure, such as a new server room, in the "
    "unit that the result shows. Negative for a load that left. It is added to the baseline.",
    group=_ADJUSTMENT, low=-1e9, high=1e9,
)  # fmt: skip
ADJUSTMENT_START = Date(
    "adjustment_start", "Added from", "The day of the change.", group=_ADJUSTMENT,
    hint="When reporting starts",
)  # fmt: skip
BASELINE_FIELDS = (
    TARGET, FUEL, BILLED_METER, SUSPECT, BASELINE_START, BASELINE_END, REPORTING_START,
    REPORTING_END, PRICE, ADJUSTMENT, ADJUSTMENT_START,
)  # fmt: skip


def meter_of(settings: Row) -> tuple[str, ...]:
    """What two baselines of one meter share."""
    if target := as_text(settings.get(TARGET.name)):
        return (target,)
    return tuple(as_text(settings.get(field.name)) for field in (FUEL, BILLED_METER))


def _name(values: Row) -> str:
    """`Town Hall, Natural gas`."""
    return ", ".join(
        dict.fromkeys(filter(None, [site.building_name(values), as_text(values.get(NAME.name))]))
    )


METER = Schema(
    "meter", (NAME, *site.METER_FIELDS, site.HOLIDAYS, *BASELINE_FIELDS, *arx.FIELDS), naming=_name
)

BASELINE = Topic(
    "Baseline",
    (_METER, _BASELINE),
    "Add the building's bills or readings on the Building tab, with the weather that really "
    "occurred. Then choose a meter here to see how the building normally uses energy.",
)
SAVINGS = Topic(
    "Savings",
    (_REPORTING, _ADJUSTMENT),
    "On the Baseline page, give the day that the baseline ends. What the meter read after it is "
    "compared with what the building would have used in the same weather.",
)
TOPICS = (BASELINE, SAVINGS, arx.TOPIC)
