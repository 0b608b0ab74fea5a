"""From bills as they were entered to each meter's periods of use, and their days and months."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from engine.inputs.dates import in_words
from engine.inputs.fields import as_text
from engine.inputs.problems import Cell, Problem
from engine.inputs.words import listed, some_of
from engine.site.bills import BILL, Bill
from engine.site.fuels import FUEL_OF_UNIT, FUELS, kwh_per_unit

# From bills as they were entered to each meter's periods of use, with what was odd about them.
#
# Days are numbered as `date.toordinal` numbers them. A period includes its start and not its end.

_is_left_out = re.compile(r"(?i)(le(ave|ft) out|ignored?|void(ed)?|cancell?ed|excluded?)").fullmatch
_is_correction = re.compile(r"(?i)correct(ed|ion)|revised|re-?bill|replace(s|ment)|corrig").search
_A_BILL_IS_MISSING = 1.6
"""Read dates this many usual periods apart have a bill missing between them."""


class Period(NamedTuple):
    start: int
    end: int
    kwh: float
    cost: float | None
    temperature_c: float | None
    row: int
    """In the file that it came from, or else in the list of bills."""
    bill: Bill

    @property
    def days(self) -> int:
        return self.end - self.start


class Dispute(NamedTuple):
    """Days for which bills disagree, so that none of them is used."""

    start: int
    end: int
    sentence: str


@dataclass
class Meter:
    fuel: str
    name: str = ""
    periods: list[Period] = field(default_factory=list)
    """In order. They may leave gaps and may overlap."""
    deliveries: list[Period] = field(default_factory=list)
    """Each lasts the one day."""
    disputes: list[Dispute] = field(default_factory=list)

    @property
    def label(self) -> str:
        return FUELS[self.fuel].label + (f", meter {self.name}" if self.name else "")


@dataclass
class Ledger:
    meters: list[Meter] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    unknown_fuels: list[str] = field(default_factory=list)
    """Fuels that were billed and cannot be counted, so that no total is whole."""


@cache
def day_number(iso: str) -> int:
    return dt.date.fromisoformat(iso).toordinal()


def date_of(day: int) -> dt.date:
    return dt.date.fromordinal(day)


def span_in_words(start: int, end: int) -> str:
    """With its last day, as people name a period."""
    first, last = in_words(date_of(start)), in_words(date_of(end - 1))
    return first if first == last else f"{first} to {last}"


def rows_in_words(periods: Iterable[Period]) -> str:
    rows = [str(period.row) for period in periods]
    return f"row{'s' * (len(rows) > 1)} {some_of(rows, 6)}"


def ledger(bills: Sequence[Bill], country: str = "") -> Ledger:
    """`country` chooses the heat contents."""
    book = Ledger()
    entries: dict[tuple[str, str], list[Period]] = {}
    for position, bill in enumerate(bills, 1):
        if bill.note and _is_left_out(as_text(bill.note)):
            continue
        fuel = bill.fuel or FUEL_OF_UNIT.get(as_text(bill.unit))
        row = int(bill.row) if isinstance(bill.row, int | float) else position
        if not isinstance(fuel, str):
            book.unknown_fuels.append(as_text(fuel) or "a bill with no fuel")
            book.remarks += _faults(bill, row) or [f"The bill in row {row} names no fuel."]
            continue
        of_meter = entries.setdefault((fuel, as_text(bill.meter)), [])
        if period := _period(bill, fuel, row, country, book.remarks):
            of_meter.append(period)
    inclusive = _ends_are_inside(entries.values())
    for (fuel, name), periods in entries.items():
        meter = Meter(fuel, name if sum(f == fuel for f, _ in entries) > 1 else "")
        _fill(meter, periods, inclusive, book.remarks)
        book.meters.append(meter)
    book.unknown_fuels = list(dict.fromkeys(book.unknown_fuels))
    return book


def _faults(bill: Bill, row: int) -> list[str]:
    return [
        cell.describe(BILL[name].label if cell.place else f"{BILL[name].label} of bill {row}")
        for name, cell in zip(Bill._fields, bill, strict=True)
        if type(cell) is Problem
    ]


def _period(bill: Bill, fuel: str, row: int, country: str, remarks: list[str]) -> Period | None:
    """With its dates as they were written; one that is missing is zero."""
    if Problem in map(type, bill):
        remarks += _faults(bill, row)
        if Problem in map(type, (bill.start, bill.end, bill.amount, bill.unit)):
            return None
    start = day_number(bill.start) if type(bill.start) is str else 0
    end = day_number(bill.end) if type(bill.end) is str else 0
    size = kwh_per_unit(fuel, bill.unit, country) if type(bill.unit) is str else None
    if isinstance(bill.amount, float | int) and size and (start <= end != 0 or (start and not end)):
        cost, temperature = _number(bill.cost), _number(bill.temperature_c)
        return Period(start, end, bill.amount * size, cost, temperature, row, bill)
    reason = (
        "has no amount" if bill.amount is None
        else "has no unit" if not bill.unit
        else f"is in {bill.unit}, which is no unit of {FUELS[fuel].label.lower()}" if not size
        else "ends before it starts" if start else "has no dates"
    )  # fmt: skip
    remarks.append(f"The bill in row {row} {reason}. It was left out.")
    return None


def _number(cell: Cell) -> float | None:
    return cell if type(cell) is float else None


def _ends_are_inside(meters: Iterable[list[Period]]) -> bool | None:
    """What consecutive bills show: 31 January then 1 February, or 1 February twice."""
    steps = [b.start - a.end for periods in meters for a, b in pairwise(sorted(periods, key=_span))]
    inside, outside = steps.count(1), steps.count(0)
    return None if inside == outside else inside > outside


def _span(period: Period) -> tuple[int, int]:
    return period.start, period.end


def _fill(meter: Meter, entries: list[Period], inclusive: bool | None, remarks: list[str]) -> None:
    if FUELS[meter.fuel].delivered:
        drops = ((p, p.start or p.end) for p in entries if not p.start or p.days <= 1)
        meter.deliveries = sorted((p._replace(start=d, end=d + 1) for p, d in drops), key=_span)
        entries = [p for p in entries if p.start and p.days > 1]
    if not all(p.start and p.end for p in entries):
        entries = _with_both_dates(meter, entries, remarks)
    own = _ends_are_inside([entries])
    entries = _with_open_ends(entries, inclusive if own is None else own)
    entries.sort(key=_span)
    if len(set(map(_span, entries))) == len(entries):
        meter.periods = entries
    else:
        rivals = (_settled(meter, list(same), remarks) for _, same in groupby(entries, _span))
        meter.periods = [period for period in rivals if period]


def _with_both_dates(meter: Meter, entries: list[Period], remarks: list[str]) -> list[Period]:
    """A bill with one date reaches to the neighbouring read date."""
    dates = sorted({day for period in entries for day in _span(period) if day})
    steps = [later - earlier for earlier, later in pairwise(dates) if later - earlier > 1]
    if not steps:
        remarks.append(f"{meter.label}: one date does not tell how long a bill is. Give both.")
        return []
    usual = round(median(steps))
    near = [(a, b) for a, b in pairwise(dates) if b - a <= _A_BILL_IS_MISSING * usual]
    after, before = dict(near), {later: earlier for earlier, later in near}
    return [
        p._replace(
            start=p.start or before.get(p.end, p.end - usual),
            end=p.end or after.get(p.start, p.start + usual),
        )
        for p in entries
    ]


def _with_open_ends(entries: list[Period], inclusive: bool | None) -> list[Period]:
    """Each bill follows its own successor where it has one, and the habit of the rest if not."""
    starts = {period.start for period in entries}

    def is_inside(period: Period) -> bool:
        if period.start == period.end:
            return True
        if period.end in starts or period.end + 1 in starts:
            return period.end not in starts
        if inclusive is not None:
            return inclusive
        first, after = date_of(period.start), date_of(period.end + 1)
        return first.day == after.day and (first.day == 1 or first.month == after.month)

    return [Period(p.start, p.end + 1, *p[2:]) if is_inside(p) else p for p in entries]


def _settled(meter: Meter, same: list[Period], remarks: list[str]) -> Period | None:
    """One period from the bills that share its dates, or a dispute."""
    if len(same) == 1:
        return same[0]
    about = f"{meter.label}, {span_in_words(*_span(same[0]))}, {rows_in_words(same)}"
    credits = [period for period in same if period.kwh < 0]
    charges = [period for period in same if period.kwh >= 0]
    for credit in list(credits):
        if undone := next((p for p in charges if p.kwh == -credit.kwh), None):
            credits.remove(credit)
            charges.remove(undone)
    corrected = [p for p in charges if _is_correction(as_text(p.bill.note))]
    standing = corrected[-1:] or charges
    if len({round(period.kwh, 6) for period in standing}) > 1:
        amounts = listed(f"{p.bill.amount:,g} {p.bill.unit}" for p in standing[:6])
        sentence = (
            f"{about}: the bills disagree ({amounts}). Keep one, or name their meters if both "
            "are right."
        )
        meter.disputes.append(Dispute(*_span(same[0]), sentence))
        return None
    counted = standing[:1] + credits
    what = (
        "the correction replaces the earlier bill" if corrected
        else "a duplicate, counted once" if len(charges) == len(same)
        else "the credit was taken off"
    )  # fmt: skip
    remarks.append(f"{about}: {what}.")
    if not counted:
        return None
    costs = [period.cost for period in counted if period.cost is not None]
    return counted[0]._replace(kwh=sum(p.kwh for p in counted), cost=sum(costs) if costs else None)


# Sharing periods among days and calendar months.

Span = tuple[int, int]
_YEAR_DAYS = 365


class Month(NamedTuple):
    kwh: float
    cost: float | None
    whole: bool
    """False if some of its days have no bill."""


def within(periods: Sequence[Period], window: Span) -> list[Period]:
    return [period for period in periods if period.start < window[1] and period.end > window[0]]


def gaps(periods: Sequence[Period], window: Span) -> list[Span]:
    found, reached = [], window[0]
    for period in within(periods, window):
        if period.start > reached:
            found.append((reached, period.start))
        reached = max(reached, period.end)
    return found + [(reached, window[1])] * (reached < window[1])


def overlaps(periods: Sequence[Period]) -> list[tuple[Period, Period]]:
    found, longest = [], None
    for period in periods:
        if longest and period.start < longest.end:
            found.append((longest, period))
        if not longest or period.end > longest.end:
            longest = period
    return found


def _rates(periods: Sequence[Period], window: Span, *, cost: bool = False) -> list[float | None]:
    """Each day's share: the mean where bills overlap, None where there is none."""
    start, end = window
    rates: list[float | None] = [None] * (end - start)
    for period in within(periods, window):
        if (amount := period.cost if cost else period.kwh) is not None:
            days = slice(max(period.start, start) - start, min(period.end, end) - start)
            rate = amount / period.days
            rates[days] = [rate if old is None else (old + rate) / 2 for old in rates[days]]
    return rates


def daily_use(periods: Sequence[Period], window: Span) -> list[float]:
    """Each day of a year. A day without a bill takes the same day of the year before, or else
    lies on the line between the bills on either side, with the year read as a circle."""
    rates = _rates(periods, window)
    last_year = _rates(periods, (window[0] - _YEAR_DAYS, window[1] - _YEAR_DAYS))
    rates = [old if rate is None else rate for rate, old in zip(rates, last_year, strict=True)]
    known = [(day, rate) for day, rate in enumerate(rates) if rate is not None]
    filled = []
    for (day, rate), (later, its_rate) in zip(known, known[1:] + known[:1], strict=True):
        days = (later - day) % len(rates) or len(rates)
        filled += [rate + (its_rate - rate) * step / days for step in range(days)]
    turn = len(rates) - known[0][0]
    return filled[turn:] + filled[:turn]


def _months(start: int, end: int) -> Iterator[Span]:
    first = date_of(start).replace(day=1)
    while first.toordinal() < end:
        after = (first + dt.timedelta(31)).replace(day=1)
        yield first.toordinal(), after.toordinal()
        first = after


def by_month(meter: Meter) -> dict[dt.date, Month]:
    """What was billed for each calendar month, by its first day. Nothing is filled in: a month
    without a bill is absent. A delivery falls in its own month."""
    months: dict[dt.date, Month] = {}
    everything = [*meter.periods, *meter.deliveries]
    if not everything:
        return months
    for span in _months(min(p.start for p in everything), max(p.end for p in everything)):
        periods, drops = within(meter.periods, span), within(meter.deliveries, span)
        if periods or drops:
            use, paid = _rates(periods, span), _rates(periods, span, cost=True)
            priced = all(period.cost is not None for period in (*periods, *drops))
            months[date_of(span[0])] = Month(
                sum(filter(None, use)) + sum(drop.kwh for drop in drops),
                sum(filter(None, paid)) + sum(d.cost or 0 for d in drops) if priced else None,
                not periods or None not in use,
            )
    return months
