"""Bills as an auditor reads them: by month, against the year before, their demand, and the bills
that stand out."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Literal, NamedTuple

from engine.inputs.dates import date_of, day_of
from engine.site.billing_year import year_before
from engine.site.bills import REGISTER
from engine.site.fuels import FUELS, kwh_per_unit
from engine.site.ledger import Ledger
from engine.site.meters import YEAR_DAYS, Meter, Period, Span, billed_kwh, by_day, gaps, within

_HOURS_A_DAY = 24


class Month(NamedTuple):
    kwh: float
    cost: float | None
    whole: bool
    """False if some of its days have no bill."""
    peak_kw: float | None = None
    """Of the bill that holds most of its days. The peaks of several meters are added."""


Months = dict[dt.date, Month]
"""By the first day. Nothing is filled in: a month without a bill is absent."""


def load_factor(kwh: float, peak_kw: float, days: float) -> float:
    """The mean load as a share of the peak. Above 1, the bill's figures cannot both be right."""
    return kwh / (peak_kw * _HOURS_A_DAY * days)


def peak_kw(period: Period) -> float | None:
    peak = period.bill.demand_kw
    return peak if isinstance(peak, float) and peak > 0 else None


def month_span(first: dt.date) -> Span:
    return day_of(first), day_of((first + dt.timedelta(31)).replace(day=1))


def _months(start: int, end: int) -> Iterator[Span]:
    span = month_span(date_of(start).replace(day=1))
    while span[0] < end:
        yield span
        span = month_span(date_of(span[1]))


def by_month(meter: Meter) -> Months:
    """A bill is shared among its months by day. A delivery falls in its own month."""
    months: Months = {}
    everything = [*meter.periods, *meter.deliveries]
    if not everything:
        return months
    for span in _months(min(p.start for p in everything), max(p.end for p in everything)):
        periods, drops = within(meter.periods, span), within(meter.deliveries, span)
        if periods or drops:
            use, paid = by_day(periods, span), by_day(periods, span, cost=True)
            priced = all(period.cost is not None for period in (*periods, *drops))
            middle = sum(span) // 2
            main = within(meter.billed, (middle, middle + 1))
            months[date_of(span[0])] = Month(
                sum(filter(None, use)) + sum(drop.kwh for drop in drops),
                sum(filter(None, paid)) + sum(d.cost or 0 for d in drops) if priced else None,
                not periods or None not in use,
                peak_kw(main[0]) if main else None,
            )
    return months


def months_by_fuel(book: Ledger) -> dict[str, Months]:
    """The meters of a fuel together, in the order of the fuels."""
    fuels: dict[str, Months] = {}
    for meter in book.meters:
        months = fuels.setdefault(meter.fuel, {})
        for first, month in by_month(meter).items():
            months[first] = _together(months[first], month) if first in months else month
    for fuel, months in fuels.items():
        metered = [meter for meter in book.meters if meter.fuel == fuel and meter.periods]
        for first, month in months.items() if metered[1:] else ():
            months[first] = month._replace(whole=_is_whole(metered, month_span(first)))
    return {code: fuels[code] for code in FUELS if fuels.get(code)}


def _together(one: Month, other: Month) -> Month:
    cost = None if one.cost is None or other.cost is None else one.cost + other.cost
    peak = (one.peak_kw or 0) + (other.peak_kw or 0) or None
    return Month(one.kwh + other.kwh, cost, one.whole and other.whole, peak)


def _is_whole(meters: Sequence[Meter], month: Span) -> bool:
    """Each day has a bill, and no meter lacks one while it was in use."""
    if None in by_day([period for meter in meters for period in meter.periods], month):
        return False
    reaches = ((meter, meter.reach or month) for meter in meters)
    return not any(
        None in by_day(meter.periods, (max(start, month[0]), min(end, month[1])))
        for meter, (start, end) in reaches
        if start < month[1] and end > month[0]
    )


def billed_unit(book: Ledger, fuel: str) -> tuple[str, float]:
    """The unit that most of a fuel's bills are in, and the kWh in one of it on those bills."""
    bills = [p for m in book.meters if m.fuel == fuel for p in (*m.billed, *m.deliveries)]
    used = [
        (str(p.bill.unit), p.kwh / a)
        for p in bills
        if isinstance(a := p.bill.amount, float) and a > 0 and p.bill.reading != REGISTER
    ]
    if not used:
        unit = str(bills[0].bill.unit) if bills else "kWh"
        return unit, kwh_per_unit(fuel, unit) or 1
    ((unit, _),) = Counter(symbol for symbol, _ in used).most_common(1)
    return unit, median(size for symbol, size in used if symbol == unit)


def year_before_kwh(book: Ledger, fuel: str, year: Span) -> float | None:
    """A fuel's use in the twelve months before, if they are billed without a gap."""
    before = year_before(year[0]), year[0]
    meters = [meter for meter in book.meters if meter.fuel == fuel]
    periods = sorted((period for meter in meters for period in meter.uses), key=lambda p: p.start)
    inner = (gaps(meter.uses, before) for meter in meters)
    if any(before[0] < start and end < before[1] for missing in inner for start, end in missing):
        return None
    if (days := sum(end - start for start, end in gaps(periods, before))) > _SAME_SEASON_DAYS / 2:
        return None
    billed = billed_kwh(periods, before)
    return billed * (year[0] - before[0]) / (year[0] - before[0] - days)


# The bills that stand out. The limits are judgements: wide enough that ordinary years pass.

Oddity = Literal["use", "demand", "price", "load factor"]
_USE, _DEMAND, _PRICE = 1.35, 1.25, 1.5
"""How many times the usual figure, or what fraction of it, stands out."""
_MATERIAL = 0.25
"""Of a meter's mean use. A bill that is off by less hardly changes the year."""
_HIGHEST_LOAD_FACTOR = 1.02
"""A little over 1, since a meter is not read at midnight."""
_PEAKIER = 1.1
"""A peak stands out only if the meter's usual load factor is this many times the bill's."""
_FEWEST_BILLS = 9
_SAME_SEASON_DAYS = 16


class Outlier(NamedTuple):
    meter: Meter
    period: Period
    what: Oddity
    figure: float
    """kWh a day, kW, dollars a kWh or a load factor."""
    usual: float


def outliers(book: Ledger, window: Span) -> list[Outlier]:
    """Among the bills that end in a span of days, the furthest from the usual first."""
    judged = range(window[0] + 1, window[1] + _SAME_SEASON_DAYS + 1)
    found = [
        outlier
        for meter in book.meters
        if meter.fuel not in ("solar", "export")
        for check in (_odd_use, _odd_demand, _odd_price)
        for outlier in check(meter, judged)
    ]
    return sorted(
        found, key=lambda one: min(one.figure / one.usual, one.usual / max(one.figure, 1e-9))
    )


def _ending_on(days: range, periods: Sequence[Period]) -> Iterator[tuple[int, Period]]:
    return ((at, period) for at, period in enumerate(periods) if period.end in days)


def _comparable(periods: Sequence[Period], at: int) -> list[Period]:
    """The bills on either side, and those of the same season in other years."""
    own = periods[at]
    middle = (own.start + own.end) / 2
    same_season = [
        other
        for other in periods
        if (apart := abs((other.start + other.end) / 2 - middle)) > YEAR_DAYS / 2
        and (apart + _SAME_SEASON_DAYS) % YEAR_DAYS <= 2 * _SAME_SEASON_DAYS
    ]
    beside = [
        p for p in periods[max(at - 1, 0) : at + 2] if own.start == p.end or own.end == p.start
    ]
    return beside + same_season if len(beside) + bool(same_season) >= 2 else []


def _beyond(figure: float, others: Sequence[float], times: float) -> float | None:
    """The usual figure, if this one is that many times above all the others, or below them."""
    if (
        others
        and min(others) > 0
        and (figure > times * max(others) or figure * times < min(others))
    ):
        return median(others)
    return None


def _odd_use(meter: Meter, judged: range) -> Iterator[Outlier]:
    periods = meter.periods
    if len(periods) < _FEWEST_BILLS:
        return
    mean = sum(period.kwh for period in periods) / sum(period.days for period in periods)
    for at, period in _ending_on(judged, periods):
        usual = _beyond(period.kwh_a_day, [p.kwh_a_day for p in _comparable(periods, at)], _USE)
        if usual and abs(period.kwh_a_day - usual) > _MATERIAL * mean:
            yield Outlier(meter, period, "use", period.kwh_a_day, usual)


def _odd_demand(meter: Meter, judged: range) -> Iterator[Outlier]:
    """A peak that rose much more than the use did."""
    periods = [period for period in meter.billed if peak_kw(period) and period.kwh > 0]
    factors = [load_factor(p.kwh, peak_kw(p) or 1, p.days) for p in periods]
    for at, period in _ending_on(judged, periods):
        peak, factor = peak_kw(period) or 0, factors[at]
        usual = _beyond(peak, [peak_kw(p) or 0 for p in _comparable(periods, at)], _DEMAND)
        peakier = len(periods) >= _FEWEST_BILLS and factor * _PEAKIER < median(factors)
        if factor > _HIGHEST_LOAD_FACTOR and not period.estimated:
            yield Outlier(meter, period, "load factor", factor, 1)
        elif usual and peak > usual and peakier:
            yield Outlier(meter, period, "demand", peak, usual)


def _odd_price(meter: Meter, judged: range) -> Iterator[Outlier]:
    """Fixed charges make a small bill dear, so only bills of an ordinary size are judged."""
    priced = [period for period in meter.periods if period.cost and period.kwh > 0]
    if len(priced) < _FEWEST_BILLS:
        return
    floor = median(period.kwh_a_day for period in priced) / 2
    ordinary = [period for period in priced if period.kwh_a_day >= floor]
    prices = [(period.cost or 0) / period.kwh for period in ordinary]
    for at, period in _ending_on(judged, ordinary):
        near = prices[max(at - 2, 0) : at] + prices[at + 1 : at + 3]
        if usual := _beyond(prices[at], near, _PRICE):
            yield Outlier(meter, period, "price", prices[at], usual)
