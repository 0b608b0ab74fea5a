"""A year's energy from bills: which twelve months, what they hold, and what had to be estimated."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from engine.inputs.dates import date_of, day_of, period_in_words
from engine.inputs.words import counted, listed
from engine.site.bill_screening import MINOR_METER
from engine.site.fuels import FUELS
from engine.site.ledger import Ledger
from engine.site.meters import (
    YEAR_DAYS,
    Meter,
    Period,
    Span,
    between_fills,
    billed_kwh,
    by_day,
    gaps,
    overlaps,
    rows_in_words,
    share_within,
    within,
)

FEWEST_DAYS = 240
"""With less of the year billed, the missing season cannot be told from the rest."""
MOST_DAYS_OVERLAPPING = 62
_DRIFT_DAYS = 7
"""Twelve bills fall this much short of a year when read dates drift: that is no gap."""
_LONGEST_LINE_DAYS = 45
"""Without the weather, a straight line may bridge one missing bill of a seasonal meter."""
_STEADY = 1.6
"""A meter whose highest bill, by the day, is under this many times its lowest has no season."""
_STALE_DAYS = 2 * YEAR_DAYS
"""Bills that stop this long before the others' are of a meter that was closed."""

ByWeather = Callable[[Meter, Span], Sequence[float] | None]
"""A meter's likely kWh on each day of a span, if its bills follow the weather."""


@dataclass
class Year:
    start: int = 0
    end: int = 0
    kwh: dict[str, float] = field(default_factory=dict)
    """By fuel. Empty if the bills cannot tell; the remarks then say why."""
    cost: dict[str, float] = field(default_factory=dict)
    """Of the fuels whose bills give one."""
    estimated: bool = False
    whole: bool = True
    remarks: list[str] = field(default_factory=list)
    parts: list[tuple[Meter, Span, float]] = field(default_factory=list)
    """Each meter with the days that it was counted for, and its kWh."""
    days_billed: dict[str, int] = field(default_factory=dict)
    """For each fuel that has a gap, the days that its bills cover."""

    def refuse(self, sentence: str) -> None:
        self.whole = False
        self.remarks.append(sentence)


def year_before(day: int) -> int:
    date = date_of(day)
    leap_day = (date.month, date.day) == (2, 29)
    return day_of(date.replace(date.year - 1, day=28 if leap_day else date.day))


def year_of(
    book: Ledger, calendar_year: int | None = None, by_weather: ByWeather | None = None
) -> Year:
    """The latest twelve months that the meters have in common, or the calendar year asked for."""
    year = Year(remarks=list(book.remarks))
    if book.unknown_fuels:
        fuels = listed(f"“{fuel}”" for fuel in book.unknown_fuels[:5])
        year.refuse(f"No yearly energy: {fuels} cannot be counted, so any total would be short.")
    reaches = [(meter, meter.reach) for meter in book.meters]
    for meter in (meter for meter, reach in reaches if not reach):
        year.refuse(f"No yearly energy: no bill of {_named(meter)} can be used.")
    if meters := _in_use([(meter, reach) for meter, reach in reaches if reach]):
        year.end = _end_of_year(meters, calendar_year)
        year.start = year_before(year.end)
    unpriced = set()
    for one in meters:
        if window := _window(one, meters, year, asked=bool(calendar_year)):
            kwh, cost = _use_and_cost(one.meter, window, year, by_weather)
            fuel = one.meter.fuel
            year.parts.append((one.meter, window, kwh))
            year.kwh[fuel] = year.kwh.get(fuel, 0) + kwh
            year.cost[fuel] = year.cost.get(fuel, 0) + (cost or 0)
            if cost is None:
                unpriced.add(fuel)
    if not year.whole:
        year.kwh, year.parts = {}, []
    year.remarks = list(dict.fromkeys(year.remarks))
    year.cost = {fuel: year.cost[fuel] for fuel in year.kwh if fuel not in unpriced}
    return year


def _named(meter: Meter) -> str:
    return meter.label[0].lower() + meter.label[1:]


# The dates over which each meter was in use, and the year that they share.


@dataclass
class _InUse:
    meter: Meter
    start: int
    end: int
    opened: bool = False
    """Whether it is known not to have been in use before its first bill."""
    closed: bool = False

    def days_missing(self, window: Span) -> int:
        before = 0 if self.opened else max(self.start - window[0], 0)
        after = 0 if self.closed else max(window[1] - self.end, 0)
        return min(before + after, YEAR_DAYS)


def _in_use(reaches: list[tuple[Meter, Span]]) -> list[_InUse]:
    """A meter that starts when another of its fuel stops has replaced it: they count as one."""
    chains: list[_InUse] = []
    for meter, (start, end) in sorted(reaches, key=lambda pair: pair[1]):
        stopped = (c for c in chains if c.meter.fuel == meter.fuel and c.end <= start + _DRIFT_DAYS)
        if chain := max(stopped, key=lambda one: one.end, default=None):
            old, chain.end = chain.meter, end
            chain.meter = Meter(
                meter.fuel,
                meter.name or old.name,
                old.periods + meter.periods,
                old.deliveries + meter.deliveries,
                old.disputes + meter.disputes,
            )
        else:
            chains.append(_InUse(meter, start, end))
    latest = max((chain.end for chain in chains), default=0)
    for one in chains:
        periods = one.meter.periods
        beside = [c for c in chains if c is not one and c.meter.fuel == one.meter.fuel]
        minor = bool(beside) and _is_minor(one, beside)
        outlived = any(c.start < one.end < c.end - _STALE_DAYS for c in chains)
        one.opened = bool(periods and periods[0].says("first")) or (
            minor and one.start > min(c.start for c in beside) + _LONGEST_LINE_DAYS
        )
        one.closed = bool(periods and periods[-1].says("final")) or outlived or (
            minor and one.end < latest - 2 * _LONGEST_LINE_DAYS
        )  # fmt: skip
    return sorted(chains, key=lambda one: list(FUELS).index(one.meter.fuel))


def _is_minor(one: _InUse, beside: list[_InUse]) -> bool:
    """A small meter that starts or stops was added or removed."""
    span = one.start, one.end
    own, *others = (billed_kwh(each.meter.periods, span) for each in (one, *beside))
    return abs(own) <= MINOR_METER * sum(others)


def _end_of_year(meters: list[_InUse], calendar_year: int | None) -> int:
    metered = [m for m in meters if not m.meter.deliveries and m.meter.fuel != "export"] or meters
    latest = max(one.end for one in metered)
    if calendar_year:
        # A reporting year is named for the year that most of it falls in.
        middle, end = (
            day_of(dt.date(*d)) for d in ((calendar_year, 6, 30), (calendar_year + 1, 1, 1))
        )
        return latest if middle <= latest < end else end
    running = [one for one in metered if not one.closed] or metered

    def covered(end: int) -> tuple[int, int]:
        window, missing = (year_before(end), end), dict[str, int]()
        for one in running:
            missing[one.meter.fuel] = max(missing.get(one.meter.fuel, 0), one.days_missing(window))
        return -sum(missing.values()), end

    return max({one.end for one in running if one.end >= latest - _STALE_DAYS}, key=covered)


def _window(one: _InUse, meters: list[_InUse], year: Year, *, asked: bool) -> Span | None:
    """The days for which the meter is counted. None if it was not in use in the year."""
    start = max(year.start, one.start) if one.opened else year.start
    end = min(year.end, one.end) if one.closed else year.end
    label, billed = one.meter.label, period_in_words(one.start, one.end)
    if (start, end) != (year.start, year.end):
        counts = "only for those days" if start < end else "for nothing in the year"
        year.remarks.append(f"{label} was in use from {billed}, and counts {counts}.")
        return (start, end) if start < end else None
    if one.start < end and one.end > start:
        return start, end
    if one.meter.fuel == "export":
        return None
    if asked:
        year.refuse(
            f"No yearly energy for {date_of(year.end - 1).year}: the bills of "
            f"{_named(one.meter)} run from {billed}. Clear or change the year of the energy."
        )
        return None
    end = max(other.end for other in meters if other.meter.fuel == one.meter.fuel)
    end = end if one.end > year_before(end) else one.end
    year.estimated = True
    year.remarks.append(
        f"{label} has no bills in the year, so those of {period_in_words(year_before(end), end)} "
        "stand in. If it is no longer used, write “final bill” in the note of its last bill."
    )
    return year_before(end), end


# A meter's use and cost in its window.


def _use_and_cost(
    meter: Meter, window: Span, year: Year, by_weather: ByWeather | None
) -> tuple[float, float | None]:
    shares = _delivered(meter, window, year) if meter.deliveries else []
    kwh = sum(period.kwh * share for period, share in shares)
    if meter.periods or meter.disputes:
        periods = within(meter.periods, window)
        shares += [(period, share_within(period, window)) for period in periods]
        kwh += _metered(meter, periods, window, year, by_weather)
    return kwh, _cost(shares, kwh)


def _delivered(meter: Meter, window: Span, year: Year) -> list[tuple[Period, float]]:
    """The use between fills, where they span the year. Otherwise the year's own deliveries."""
    first, last = meter.deliveries[0].start, meter.deliveries[-1].start
    if first <= window[0] and last >= window[1] - _DRIFT_DAYS:
        late = max(window[1] - last, 0)
        window = window[0] - late, window[1] - late
        return [
            (p, share_within(p, window)) for p in within(between_fills(meter.deliveries), window)
        ]
    drops = within(meter.deliveries, window)
    year.remarks.append(
        f"{meter.label}: {len(drops)} {'delivery' if len(drops) == 1 else 'deliveries'} in the "
        "year, counted as its use. That holds if the store was as full at the end as at the start."
    )
    return [(drop, 1.0) for drop in drops]


def _cost(shares: list[tuple[Period, float]], kwh: float) -> float | None:
    """At the price of the bills that give one."""
    priced = [(p.cost * share, p.kwh * share) for p, share in shares if p.cost is not None]
    paid, bought = sum(cost for cost, _ in priced), sum(use for _, use in priced)
    if bought > 0:
        return paid * kwh / bought
    return paid if len(priced) == len(shares) else None


def _metered(
    meter: Meter, periods: list[Period], window: Span, year: Year, by_weather: ByWeather | None
) -> float:
    start, end = window
    for dispute in meter.disputes:
        if dispute.start < end and dispute.end > start:
            year.refuse(f"No yearly energy. {dispute.sentence}")
        else:
            year.remarks.append(dispute.sentence)
    if not year.whole and meter.disputes:
        return 0
    if negative := [period for period in periods if period.kwh < 0]:
        what = "a net export" if meter.fuel == "electricity" else "a credit"
        year.remarks.append(f"{meter.label}, {rows_in_words(negative)}: negative, kept as {what}.")
    if periods and periods[-1].estimated:
        year.estimated = True
        year.remarks.append(f"{meter.label}: the last bill is an estimate, so the year is one too.")
    seamless = all(earlier.end == later.start for earlier, later in pairwise(periods))
    whole = periods and seamless and periods[0].start <= start and periods[-1].end >= end
    if whole or meter.fuel == "export":  # a month without an export has no bill for one
        return billed_kwh(periods, window)
    _remark_on_overlaps(meter, periods, year)
    return _with_gaps_filled(meter, window, year, by_weather)


def _remark_on_overlaps(meter: Meter, periods: list[Period], year: Year) -> None:
    twice = overlaps(periods)
    for earlier, later in twice[:4]:
        year.estimated = True
        year.remarks.append(
            f"{meter.label}, {rows_in_words((earlier, later))}: the bills overlap on "
            f"{period_in_words(later.start, min(earlier.end, later.end))}. Those days count once."
        )
    if (days := sum(min(a.end, b.end) - b.start for a, b in twice)) > MOST_DAYS_OVERLAPPING:
        year.refuse(
            f"No yearly energy: bills of {_named(meter)} overlap on {days} days. If they are of "
            "different meters, name the meters."
        )


def _with_gaps_filled(
    meter: Meter, window: Span, year: Year, by_weather: ByWeather | None
) -> float:
    """A day without a bill takes what the weather explains, or else the same day of the year
    before, or else a straight line if that cannot pass through a season."""
    rates, missing = by_day(meter.periods, window), gaps(meter.periods, window)
    length, days = len(rates), rates.count(None)
    if days <= _DRIFT_DAYS < length and all(a == window[0] or b == window[1] for a, b in missing):
        return _bridged_kwh(rates)
    named = [period_in_words(*gap) for gap in missing[:4]]
    named += [counted(len(missing) - 4, "more gap")] if missing[4:] else []
    found = (
        f"{meter.label}: no bill for {listed(named)}. Bills cover {length - days} of {length} days"
    )
    if length - days < FEWEST_DAYS * length / (year.end - year.start):
        cure = " If the meter is new or closed, write “first bill” or “final bill” in a note."
        needed = f"No yearly energy. {found}, and at least {FEWEST_DAYS} are needed."
        year.refuse(needed + cure if meter.name else needed)
        return 0
    likely: Sequence[float | None] | None = by_weather(meter, window) if by_weather else None
    how = " by degree-days" if likely else ""
    likely = likely or by_day(meter.periods, (window[0] - YEAR_DAYS, window[1] - YEAR_DAYS))
    rates = [guess if rate is None else rate for rate, guess in zip(rates, likely, strict=True)]
    longest = max((days for days, _ in _holes(rates)), default=0)
    if longest > _LONGEST_LINE_DAYS and not _is_steady(meter, window):
        year.refuse(
            f"No yearly energy. {found}, and its use changes with the season. Add those bills: "
            "degree-days fill a gap only where the town is known and the use follows its weather."
        )
        return 0
    year.estimated, year.days_billed[meter.fuel] = True, length - days
    year.remarks.append(f"{found}; the gap was filled in{how}, so the year is estimated.")
    return _bridged_kwh(rates)


def _is_steady(meter: Meter, window: Span) -> bool:
    rates = [period.kwh_a_day for period in within(meter.periods, window)]
    return max(rates) <= _STEADY * min(rates)


def _holes(rates: Sequence[float | None]) -> list[tuple[int, float]]:
    """The days of each gap, and the mean of the rates on either side. The year is a circle."""
    if None not in rates:
        return []
    known = [(day, rate) for day, rate in enumerate(rates) if rate is not None]
    known.append((known[0][0] + len(rates), known[0][1]))
    pairs = pairwise(known)
    return [(b - a - 1, (before + after) / 2) for (a, before), (b, after) in pairs if b > a + 1]


def _bridged_kwh(rates: Sequence[float | None]) -> float:
    """With each gap on the line between the bills on either side."""
    return sum(filter(None, rates)) + sum(days * rate for days, rate in _holes(rates))
