"""Sharing periods among days and calendar months."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.meters.bills.periods import Meter, Period, date_of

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
