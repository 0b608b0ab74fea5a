"""Dates as people write them, and days as numbers."""

import datetime as dt
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from statistics import median
from typing import ClassVar, Literal

from engine.inputs.fields import Field, Unusable, as_text
from engine.inputs.problems import Value
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import phrase_of

Order = Literal["day first", "month first"]
YearPlace = Literal["first", "last", "either"]
ORDERS: tuple[Order, Order] = ("day first", "month first")

_SPELLINGS = (
    "january jan janv janvier", "february feb fev fevr fevrier", "march mar mars",
    "april apr avr avril", "may mai", "june jun juin", "july jul juil juill juillet",
    "august aug aou aout", "september sep sept septembre", "october oct octobre",
    "november nov novembre", "december dec decembre",
)  # fmt: skip
MONTH_NAMES = tuple(names.split()[0].capitalize() for names in _SPELLINGS)
_MONTHS = {name: number for number, names in enumerate(_SPELLINGS, 1) for name in names.split()}
_FILLER = re.compile(
    r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|(lun|mar|mercre|jeu|vendre|same)di"
    r"|dimanche|st|nd|rd|th|er|of|le"
)
_TIME_OF_DAY = re.compile(r"(?i)(?:[,\s]+(?:at |à )?|T)\d\d?(?::\d\d| ?h ?\d\d| ?[ap]\.?m\b).*")
_SHORT_DATE = re.compile(r"\s*\d\d([-/.])\d\d\1\d\d(?!\d)")
_DATE_IN_FIGURES = re.compile(r"(?<!\d)\d\d?[-/.]\d\d?[-/.]\d{2,4}")
_PATTERN = re.compile(r"(?i)\b(dd?|jj|mm?)[-/.](mm?|dd?|jj)[-/.](yy|aa)")
SPREADSHEET_DAY_ZERO = dt.date(1899, 12, 30)
SERIAL_DAYS = range(20_000, 73_051)  # 1954 to 2099

YEARS = range(1900, 2200)
"""Those that a date in a file can have."""
SHORTEST_BILL_DAYS = 7
"""Dates that are closer together are those of readings."""
READ_YEAR_FIRST = "dates were read year first, the only way in which they follow on."


def date_readings(raw: object) -> dict[Order, dt.date]:
    """The date under each order that the cell allows: `03/04/2024` has two, `13/04/2024` one, and
    `4 March 2024` the same under both. A time of day is passed over. Empty if it is no date."""
    if isinstance(raw, dt.date):
        return dict.fromkeys(ORDERS, dt.date(raw.year, raw.month, raw.day))
    return _readings_of_text(as_text(raw))


@lru_cache(maxsize=16_384)
def _readings_of_text(text: str) -> dict[Order, dt.date]:
    if (serial := re.fullmatch(r"(\d{5})([.,]\d+)?", text)) and int(serial[1]) in SERIAL_DAYS:
        return dict.fromkeys(ORDERS, SPREADSHEET_DAY_ZERO + dt.timedelta(int(serial[1])))
    day = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", _TIME_OF_DAY.sub("", text))
    tokens = re.findall(r"\d+|[^\d ]+", phrase_of(day))
    parts = [token for token in tokens if not _FILLER.fullmatch(token)]
    if len(parts) != 3:
        return {}
    if month := next((part for part in parts if part in _MONTHS), None):
        parts.remove(month)
        first, last = parts
        year, number = (first, last) if len(first) == 4 else (last, first)
        ways = [(year, str(_MONTHS[month]), number)] * 2
    elif len(parts[0]) == 4:
        ways = [(parts[0], parts[1], parts[2])] * 2
    else:
        ways = [(parts[2], parts[1], parts[0]), (parts[2], parts[0], parts[1])]
    return {order: date for order, way in zip(ORDERS, ways, strict=True) if (date := _date(*way))}


def _date(year: str, month: str, day: str) -> dt.date | None:
    if len(year) not in (2, 4):
        return None
    try:
        century = 0 if len(year) == 4 else 2000 if int(year) < 70 else 1900
        return dt.date(century + int(year), int(month), int(day))
    except (ValueError, OverflowError):
        return None


def month_number(cell: object) -> int:
    """Of a month's name alone. Zero for anything else."""
    return _MONTHS.get(phrase_of(as_text(cell)), 0)


def day_order(cells: Iterable[object]) -> Order | None:
    """The order that a file's unambiguous dates agree on, if they do."""
    found = {next(iter(ways)) for cell in cells if len(ways := date_readings(cell)) == 1}
    return found.pop() if len(found) == 1 else None


def order_stated(text: str) -> Order | None:
    """By headers or titles that hold `dd/mm/yyyy`, or a date that can be read only one way."""
    if pattern := _PATTERN.search(text):
        return "month first" if pattern[1][0] in "mM" else "day first"
    return day_order(_DATE_IN_FIGURES.findall(text))


def with_year_first(cell: object) -> object:
    """`24-03-14` as `2024-03-14`."""
    return f"20{cell.lstrip()}" if isinstance(cell, str) and _SHORT_DATE.match(cell) else cell


def place_of_the_year(cells: Iterable[object], least_step_days: int = 0) -> YearPlace:
    """A year of two digits is the last part, unless the dates leap back and forth that way and
    follow on the other way. `least_step_days` apart is the closest that is believable."""
    texts = (_SHORT_DATE.match(cell) for cell in cells if isinstance(cell, str))
    days = list(dict.fromkeys(found[0] for found in texts if found))
    first = _all_in_order(map(with_year_first, days), ORDERS[0])
    if len(first) < 2 or median(steps_in_days(first)) < least_step_days:
        return "last"
    lasts = [dates for order in ORDERS if (dates := _all_in_order(days, order))]
    if all(3 * _travel(first) < _travel(last) or _sorts_better(first, last) for last in lasts):
        return "first"
    if all(_travel(first) < 1.1 * _travel(last) and max(first) > max(last) for last in lasts):
        return "either"
    return "last"


def dates_in_order(cells: Iterable[object], order: Order) -> list[dt.date]:
    """Of the cells that are dates in that order of day and month."""
    return [ways[order] for ways in map(date_readings, cells) if order in ways]


def _all_in_order(texts: Iterable[object], order: Order) -> list[dt.date]:
    """Empty if one of them is no date in that order, or is far in the future."""
    dates = [date_readings(text).get(order, dt.date.max) for text in texts]
    return dates if all(date.year <= dt.date.today().year + 1 for date in dates) else []


def steps_in_days(dates: list[dt.date]) -> list[int]:
    return [abs((later - earlier).days) for earlier, later in pairwise(dates)]


def _travel(dates: list[dt.date]) -> int:
    """The days passed in going from each date to the next, forward or back."""
    return sum(steps_in_days(dates))


def _sorts_better(dates: list[dt.date], others: list[dt.date]) -> bool:
    """Whether they run one way, and the others do not. A few dates may do so by chance."""

    def is_sorted(some: list[dt.date]) -> bool:
        return len(some) > 5 and _travel(some) == (max(some) - min(some)).days

    return is_sorted(dates) and not is_sorted(others)


def is_ambiguous(raw: object) -> bool:
    return len(set(date_readings(raw).values())) > 1


def in_words(date: dt.date) -> str:
    """`4 March 2024`."""
    return f"{date.day} {MONTH_NAMES[date.month - 1]} {date.year}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Date(Field):
    """A calendar day, kept as ISO 8601 text so that no time zone can move it."""

    hint: str = "yyyy-mm-dd"
    keeps_any_words: ClassVar[bool] = False

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        dates = sorted(set(date_readings(raw).values()))
        if not dates or dates[0].year not in YEARS:
            raise Unusable(f"“{text}” is not a date. Write it like 2024-03-31.")
        if len(dates) > 1:
            raise Unusable(
                f"“{text}” could be {in_words(dates[0])} or {in_words(dates[1])}. "
                f"Write it like {dates[0].isoformat()}."
            )
        return dates[0].isoformat()

    def accepts(self, system: UnitSystem) -> str:
        return "A date"


# Days counted from 1970-01-01, as charts and stored results count them.

DAYS_IN_MONTH = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_DAY_ZERO = dt.date(1970, 1, 1)


def date_of(day: float) -> dt.date:
    return _DAY_ZERO + dt.timedelta(int(day))


def day_of(date: dt.date) -> int:
    return date.toordinal() - _DAY_ZERO.toordinal()


def next_month(first: dt.date) -> dt.date:
    """From the first of a month to the first of the next."""
    return (first + dt.timedelta(31)).replace(day=1)


def day_in_words(day: float) -> str:
    return in_words(date_of(day))


def period_in_words(first: float, after: float) -> str:
    """With its last day, as people name a period."""
    return " to ".join(dict.fromkeys(map(day_in_words, (first, after - 1))))
