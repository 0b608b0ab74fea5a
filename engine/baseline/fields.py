"""What an auditor enters for one meter, and the pages that the entries sit on."""

import re
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from engine.baseline.arx import fields as arx
from engine.inputs.dates import Date
from engine.inputs.fields import Choice, Field, Name, Option, Unusable, as_text
from engine.inputs.numeric_fields import Amount
from engine.inputs.problems import Row, Value
from engine.inputs.schema import Schema, Topic
from engine.inputs.units import Unit, UnitSystem
from engine.site import fields as site
from engine.site import fuels
from engine.site.bills import unit_named
from engine.site.prices import PriceField
from engine.site.series.fields import ChannelName

_METER, _BASELINE, _MODEL = "Meter", "Baseline period", "Model"
_REPORTING, _ADJUSTMENT = "Reporting period", "Non-routine adjustment"
_MOST_ADJUSTMENTS = 6
_AMOUNT_A_DAY = re.compile(r"(?is)([-+−\d\s.,]*)(.*?)(?:\s*(?:/|\ba |\bper )\s*d(?:ay)?)?")
_ANY_AMOUNT = Amount("amount", "Amount", low=-1e9, high=1e9)


def _has_channel(row: Row) -> bool:
    return "target" in row


NAME = Field(
    "meter_name", "Meter name", "As the report should call it.", group=_METER, is_label=True
)
FUEL = Choice(
    "fuel", "Fuel", "It chooses the bills, or says what a channel measures. The price needs it.",
    group=_METER, options=fuels.OPTIONS,
)  # fmt: skip
BILLED_METER = Name(
    "billed_meter", "Meter number", "Where the bills of one fuel are for several meters.",
    group=_METER, hint="The only one", applies=lambda row: not _has_channel(row),
)  # fmt: skip
TARGET = ChannelName(
    "target", "Channel", "The channel that measures the use. Leave it blank to use the bills.",
    group=_METER, hint="The bills", prefers="energy",
)  # fmt: skip
SUSPECT = Choice(
    "suspect_readings", "Suspect readings",
    "Zeros from a meter that is never off, one value for five days or more, and huge spikes. "
    "Keep them if they are real.",
    group=_MODEL, hint="Leave out", applies=_has_channel,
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
MODEL = Choice(
    "baseline_model", "Model",
    "The hourly model predicts best. The daily and monthly ones have coefficients that a reviewer "
    "can redo in a spreadsheet.",
    group=_MODEL, hint="The finest that the readings allow", applies=_has_channel,
    options=(Option("daily", "Daily", "day"), Option("monthly", "Monthly", "month|bills")),
)  # fmt: skip
SHAPE = Choice(
    "baseline_shape", "Shape", "How use follows the outdoor temperature.", group=_MODEL,
    hint="The one that the data support",
    options=tuple(Option(code, f"{code}: {words}") for code, words in site.SHAPES.items()),
)  # fmt: skip
VARIABLE = ChannelName(
    "variable", "Second variable",
    "A channel that also drives the use, such as occupancy or production. Add its file on the "
    "Building tab: one value a month is enough.",
    group=_MODEL, hint="None",
)  # fmt: skip
VARIABLE_KIND = Choice(
    "variable_kind", "It is", "A level is averaged over each day or bill. A count is added up.",
    group=_MODEL, hint="A level, like occupancy", applies=lambda row: VARIABLE.name in row,
    options=(Option("level", "A level, like occupancy"), Option("count", "A count, like meals")),
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class DailyUse(Field):
    """An amount a day, kept with its unit: `120 kWh`. One without a unit stays a number."""

    keeps_any_words: ClassVar[bool] = False

    @staticmethod
    def read(cell: str | float) -> tuple[float, str]:
        amount, _, unit = str(cell).partition(" ")
        return float(amount), unit

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        digits, written = _AMOUNT_A_DAY.fullmatch(text).groups()  # type: ignore[union-attr]
        amount = _ANY_AMOUNT.parse(digits.strip(), None, decimal)
        named = unit_named(written.strip())
        if not isinstance(amount, int | float) or (written.strip() and not named):
            raise Unusable(f"write “{text}” like 120 kWh or -15 m³.")
        return f"{amount:.10g} {named.symbol}" if named else float(amount)

    def accepts(self, system: UnitSystem) -> str:
        return "Like 120 kWh or -15 m³"


class AdjustmentFields(NamedTuple):
    amount: DailyUse
    start: Date
    end: Date
    reason: Field


def _adjustment(number: int) -> AdjustmentFields:
    """Each shows on the form once the one before it is filled in."""
    names = [f"adjustment_{n}" if n > 1 else "adjustment" for n in (number - 1, number)]
    group = f"{_ADJUSTMENT} {number}" if number > 1 else _ADJUSTMENT

    def is_offered(row: Row) -> bool:
        return number == 1 or names[0] in row

    def is_entered(row: Row) -> bool:
        return names[1] in row

    return AdjustmentFields(
        DailyUse(
            names[1], "Added use a day",
            "From a change that has nothing to do with the measure, such as a new server room. "
            "Negative for a load that left. It is added to the baseline.",
            group=group, hint="Like 120 kWh", applies=is_offered,
        ),
        Date(
            f"{names[1]}_start", "Added from", "The day of the change.", group=group,
            hint="When reporting starts", applies=is_entered,
        ),
        Date(
            f"{names[1]}_end", "Added until", "The first day without it.", group=group,
            hint="It continues", applies=is_entered,
        ),
        Field(
            f"{names[1]}_reason", "Reason", "What changed, and how its use was worked out.",
            group=group, applies=is_entered, is_label=True,
        ),
    )  # fmt: skip


ADJUSTMENTS = tuple(map(_adjustment, range(1, _MOST_ADJUSTMENTS + 1)))
BASELINE_FIELDS = (
    TARGET, FUEL, BILLED_METER, BASELINE_END, BASELINE_START, MODEL, SHAPE, VARIABLE,
    VARIABLE_KIND, SUSPECT, REPORTING_START, REPORTING_END, PRICE,
    *(field for adjustment in ADJUSTMENTS for field in adjustment),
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
    (_METER, _BASELINE, _MODEL),
    "Add the building's bills or readings on the Building tab, with its town or a weather file. "
    "Then choose a meter here to see how the building normally uses energy.",
)
SAVINGS = Topic(
    "Savings",
    (_REPORTING, *(one.amount.group for one in ADJUSTMENTS)),
    "On the Baseline page, give the day that the baseline ends. What the meter read after it is "
    "compared with what the building would have used in the same weather.",
)
TOPICS = (BASELINE, SAVINGS, arx.TOPIC)
