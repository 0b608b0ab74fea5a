"""What an auditor enters for one meter, and the pages that the entries sit on."""

from engine.baseline.arx import fields as arx
from engine.inputs import units
from engine.inputs.dates import Date
from engine.inputs.fields import Choice, Field, Name, Option
from engine.inputs.numeric_fields import Amount, Number
from engine.inputs.schema import Schema, Topic
from engine.site import fuels
from engine.site.bills import BillList
from engine.site.provinces import PROVINCES
from engine.site.series.fields import DATA, DATA_TOPIC, SERIES_FIELDS, ChannelName
from engine.site.typical_year import OwnClimate

_BILLS, _METER, _BASELINE = "Bills", "Meter and weather", "Baseline period"
_REPORTING, _ADJUSTMENT = "Reporting period", "Non-routine adjustment"
_TYPICAL = "Typical year"
_COUNTRIES = {
    "US": "United States", "GB-ENG": "England", "GB-SCT": "Scotland", "AU": "Australia",
    "CA": "Canada", "CN": "China", "FR": "France", "DE": "Germany", "IE": "Ireland",
    "NZ": "New Zealand",
}  # fmt: skip

NAME = Field("meter_name", "Meter name", "As the report should call it.", group=DATA)
BILLS = BillList("bills", "Bills", "They are used while no channel is chosen.", group=_BILLS)
FUEL = Choice(
    "fuel", "Fuel", "Which of the bills make this meter's baseline.", group=_BILLS,
    hint="The only one billed", options=fuels.OPTIONS,
)  # fmt: skip
TARGET = ChannelName(
    "target", "Meter", "The channel that measures the use. Leave it blank to use the bills.",
    group=_METER, prefers="energy", needed=True,
)  # fmt: skip
TEMPERATURE = ChannelName(
    "temperature", "Outdoor temperature",
    "The weather that really occurred. Bills may carry their own mean temperatures instead.",
    group=_METER, prefers="temperature", needed=True,
)  # fmt: skip
HOLIDAYS = Choice(
    "holidays", "Public holidays",
    "If blank: those of the time zone or, without one, those that the readings show.",
    group=_METER, hint="Automatic",
    options=(
        Option("none", "None"),
        *(Option(code, name) for code, name in _COUNTRIES.items()),
        *(Option(f"CA-{one.code}", one.label, one.code) for one in PROVINCES),
    ),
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
PRICE = Number(
    "energy_price", "Energy price",
    "For one unit as the result shows it (kWh, or the unit billed), without fixed charges. "
    "If blank, the bills' average.",
    group=_REPORTING, quantity=units.MONEY, low=0.0001, high=10_000, decimals=4,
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
STATION = Name(
    "typical_station", "Weather station",
    "A Canadian station, to give the saving in a typical year.",
    group=_TYPICAL, hint="None",
)  # fmt: skip
CLIMATE = OwnClimate(
    "typical_climate", "Weather file", "An EPW file's typical year, used instead of a station.",
    group=_TYPICAL, hint="None",
)  # fmt: skip

BASELINE_FIELDS = (
    BILLS, FUEL, TARGET, TEMPERATURE, HOLIDAYS, SUSPECT, BASELINE_START, BASELINE_END,
    REPORTING_START, REPORTING_END, PRICE, ADJUSTMENT, ADJUSTMENT_START, STATION, CLIMATE,
)  # fmt: skip
METER = Schema("meter", (NAME, *SERIES_FIELDS, *BASELINE_FIELDS, *arx.FIELDS))

BILLS_TOPIC = Topic(
    "Bills",
    (_BILLS,),
    "Without interval readings, type, paste or import a year or more of bills. They need the "
    "weather that really occurred: a mean temperature on each bill, or a weather file on the "
    "Data page.",
)
BASELINE = Topic(
    "Baseline",
    (_METER, _BASELINE),
    "Add readings on the Data page, or bills. Then choose the meter and the outdoor temperature "
    "to see how the building normally uses energy.",
)
SAVINGS = Topic(
    "Savings",
    (_REPORTING, _ADJUSTMENT, _TYPICAL),
    "On the Baseline page, give the day that the baseline ends. What the meter read after it is "
    "compared with what the building would have used in the same weather.",
)
TOPICS = (DATA_TOPIC, BILLS_TOPIC, BASELINE, SAVINGS, arx.TOPIC)
