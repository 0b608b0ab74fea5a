"""How a sheet writes its dates, as far as its own cells and headers tell."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.inputs.dates import (
    Order,
    day_order,
    is_ambiguous,
    order_stated,
    place_of_the_year,
    with_year_first,
)
from engine.inputs.fields import as_text

_DAYS_BETWEEN_BILLS = 7


@dataclass(frozen=True)
class DateStyle:
    order: Order | None = None
    year_first: bool = False
    unclear_day: str = ""
    """A date whose day and month could be either way round."""
    unclear_year: str = ""
    """One like 23-01-15, whose year could be at either end."""


def date_style(headers: Mapping[int, str], rows: list[list[object]]) -> DateStyle:
    """`headers` are those of the columns of dates."""
    columns = [list(dict.fromkeys(row[at] for row in rows if at < len(row))) for at in headers]
    places = {place_of_the_year(cells, _DAYS_BETWEEN_BILLS) for cells in columns}
    if "first" in places:
        return DateStyle(year_first=True)
    cells, stated = set().union(*columns), order_stated(" ".join(headers.values()))
    order = day_order(cells) or stated
    days = () if order else filter(is_ambiguous, cells)
    years = (
        (c for c in cells if with_year_first(c) != c) if "either" in places and not stated else ()
    )
    return DateStyle(order, False, *(min(map(as_text, some), default="") for some in (days, years)))
