"""Which columns of a table of bills give the period of each bill."""

import datetime as dt
import re
from functools import partial

from engine.inputs.dates import ORDERS, Date, date_readings
from engine.inputs.fields import as_text
from engine.inputs.words import key
from engine.readers.bill_sheet import BillColumn, BillSheet
from engine.readers.columns import Match
from engine.readers.grid import cell_at
from engine.readers.record_rows import is_total
from engine.site.bills import BILL

_OF_A_BILL = ("issued", "bill", "billed")
_BETWEEN_DATES = re.compile(
    r"(?i)\s+(?:to|thru|through|au|[-–—])\s+|\s*[–—~]\s*|(?<=/\d\d)-|(?<=/\d{4})-"
)


def _two_dates(cell: object) -> list[str]:
    parts = _BETWEEN_DATES.split(re.sub(r"(?i)^(from|du) ", "", as_text(cell)))
    if len(parts) != 2 or not date_readings(parts[1]):
        return []
    if not date_readings(parts[0]):  # `Dec 15 - Jan 14, 2024`
        last = min(date_readings(parts[1]).values())
        firsts = (f"{parts[0]} {year}" for year in (last.year, last.year - 1))
        parts[0] = next(
            (t for t in firsts if min(date_readings(t).values(), default=last) < last), ""
        )
    return parts if parts[0] else []


def _holds_dates(column: BillColumn) -> bool:
    """A spreadsheet's day is a number of five digits, so those need a header that says so."""
    if isinstance(column.match.field, Date) and not column.holds(BILL["month"]):
        return True
    bare = column.mostly(lambda cell: as_text(cell).isdigit())
    named = column.words.has("date") or isinstance(column.match.field, Date)
    return (named or not bare) and column.mostly(date_readings)


def match_dates(sheet: BillSheet) -> None:
    _split_periods(sheet)
    _join_parts_of_dates(sheet)
    dated = []
    for column in sheet.free():
        said = column.words
        aside = said.strange or said.has("due", "money", "aside", "year", "rate")
        if aside and not isinstance(column.match.field, Date):
            continue
        if said.has("days") and column.is_figures:
            sheet.take(column, "days")
        elif _holds_dates(column):
            dated.append(column)
        elif said.has(*_OF_A_BILL, "date", "period", "month") and column.holds(BILL["month"]):
            sheet.take(column, "month")
    for name, columns in _roles_of_dates(dated, has_month=sheet.has("month")).items():
        if columns:
            sheet.take(min(columns, key=lambda column: not column.filled), name)


def _roles_of_dates(dated: list[BillColumn], *, has_month: bool) -> dict[str, list[BillColumn]]:
    """The day on which a bill was issued stands for its end only where nothing else can."""
    starts = [c for c in dated if c.words.has("start", "earlier")]
    others = [c for c in dated if c not in starts]
    ends = [c for c in others if c.words.has("end")] or [c for c in others if c.words.has("read")]
    if not starts and len(ends) == 2 and ends[0].cells != ends[1].cells:
        ends.sort(key=_first_date)  # `Last read` and `Current read`
        starts, ends = ends[:1], ends[1:]
    drops = [c for c in others if c.words.has("delivery")]
    months = [c for c in others if c.words.has("month", "period") and c not in ends]
    if not (ends or drops or months or has_month):
        issued = [c for c in others if c.words.has(*_OF_A_BILL)]
        ends = [c for c in others if c.words.kinds and c not in issued] or (
            [] if starts else issued
        )
    return {"start": starts, "end": ends, "delivered": drops, "month": months}


def _first_date(column: BillColumn) -> dt.date:
    dates = (date for cell in column.filled[:1] for date in date_readings(cell).values())
    return min(dates, default=dt.date.max)


def _split_periods(sheet: BillSheet) -> None:
    """`2024-01-01 to 2024-01-31` in one cell."""
    for column in filter(None, (sheet.matched("month"), *sheet.free())):
        if not sheet.has("end") and column.mostly(_two_dates):
            sheet.spend(column)
            for side, name in enumerate(("start", "end")):
                sheet.derive(Match(BILL[name].label, BILL[name]), partial(_side, column.at, side))


def _side(column: int, side: int, row: list[object]) -> object:
    cell = cell_at(row, column)
    if dates := _two_dates(cell):
        return dates[side]
    return cell if side and re.search(r"\d", as_text(cell)) else None


def _join_parts_of_dates(sheet: BillSheet) -> None:
    """A year in a column of its own, perhaps written only once, joins its months and days."""

    def headed(kind: str) -> BillColumn | None:
        named = (c for c in sheet.columns if c.words.has(kind))
        return next((c for c in named if c.words.has_only(kind, *_OF_A_BILL)), None)

    years, months = headed("year"), headed("month")
    days = next((c for c in sheet.columns if key(c.match.header) in ("day", "jour")), None)
    if not years or not months or months.holds(BILL["month"]):
        return
    year = ""

    def date_in(row: list[object]) -> object:
        nonlocal year
        year, month = as_text(cell_at(row, years.at)) or year, as_text(cell_at(row, months.at))
        day = as_text(cell_at(row, days.at)) if days else "1"
        if date := date_readings(f"{year} {month} {day}").get(ORDERS[0]):
            return date.isoformat()
        return cell_at(row, months.at) if month and not is_total(month) else None

    for part in filter(None, (years, months, days)):
        sheet.spend(part)
    name = "end" if days else "month"
    if not sheet.has("end"):
        sheet.derive(Match(BILL[name].label, BILL[name]), date_in)
