"""Which columns each figure may know, which give the answer away, and which way they should act."""

import re

from engine.benchmarking import walk_through_fields
from engine.benchmarking.energy import fields as energy_fields
from engine.benchmarking.epa import fields as epa_fields
from engine.benchmarking.own.regression import AREA, MIX
from engine.inputs.numeric_fields import Number, Share
from engine.inputs.words import words

YEAR, CITY = "year", "city"
_OF_USE = (
    "hdd_base65f", "cdd_base65f", "weekly_hours", "workers", "computers", "cooled_pct",
    "heated_pct", *(field.name for field in epa_fields.FIELDS if field.name != "desktops"),
)  # fmt: skip
_OF_PLANT = ("hvac_hours_per_day", "cooling_capacity_kw", "window_u_w_m2k")
USE_SIZE_AND_CLIMATE = (MIX, AREA, "floors", *_OF_USE, CITY, YEAR)
EQUIPMENT_AND_ENVELOPE = (
    "year_built", *_OF_PLANT, *(field.name for field in walk_through_fields.FIELDS),
)  # fmt: skip
COUNTS = frozenset((
    "workers", "computers", "cooling_capacity_kw",
    *(f.name for f in epa_fields.FIELDS if isinstance(f, Number) and not isinstance(f, Share)),
))  # fmt: skip
"""They grow with the building, so they count for each unit of its area."""
SIGNS = dict.fromkeys((*_OF_USE, *_OF_PLANT, "lit_when_open_pct", "lit_off_hours_pct"), 1) | {
    "led_pct": -1
}
"""How the EUI moves with a column, all else being equal, where physics tells."""
ENERGY = tuple(
    field.name
    for field in energy_fields.FIELDS
    if isinstance(field, Number) and field not in energy_fields.FACTOR_FIELDS
)

_JUDGEMENT = re.compile(
    r"\b(eui|eei|epi|bei|scores?|rating|star|grade|label|percentile|rank(ing)?|quartile|epc|leed"
    r"|breeam|nabers|green mark|certifi\w*|compliance|status|alert|end ?use|intensity|index)\b"
)
_AMOUNT = re.compile(
    r"\b(energy|energie|consumption|usage|demand|peak|costs?|bills?|spend\w*|expenditures?|usd|cad"
    r"|ghg|co2\w*|[mk]?tco2\w*|carbon|emissions?|e?[kmg]wh\d*|[km]*btus?|therms?|[mg]j|[cm]cf"
    r"|electric(ity)?|elec|gas|steam|fuel|oil|savings?|median|target|previous|prior|last year)\b"
    r"|^(fy|year)? ?(19|20)\d\d$"
)
_OF_EQUIPMENT = re.compile(r"\b(efficiency|cop|eer|capacity|age|per ton|h|hr)\b")


def tells_the_answer(header: str, *, amounts: bool) -> bool:
    """By its name: another year's EUI, a cost, emissions, a score or a rating.

    `amounts` are numbers that are more than a yes or a no.
    """
    text = " ".join(words(header))
    amount = amounts and _AMOUNT.search(text) and not _OF_EQUIPMENT.search(text)
    return bool(amount or _JUDGEMENT.search(text))
