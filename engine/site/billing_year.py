"""A year's energy from bills: which twelve months, what they hold, and what had to be estimated."""

import datetime as dt
from dataclasses import dataclass, field
from itertools import pairwise

from engine.inputs.words import counted, listed
from engine.site.fuels import FUELS
from engine.site.ledger import (
    Dispute,
    Ledger,
    Meter,
    Period,
    Span,
    daily_use,
    date_of,
    gaps,
    overlaps,
    rows_in_words,
    span_in_words,
    within,
)

FEWEST_DAYS = 240
"""With less of the year billed, the missing season cannot be told from the rest."""
MOST_DAYS_OVERLAPPING = 62
_DRIFT_DAYS = 7
"""Twelve bills fall this much short of a year when read dates drift: that is no gap."""


@dataclass
class Year:
    start: int = 0
    end: int = 0
    kwh: dict[str, float] = field(default_factory=dict)
    """By fuel. Empty if the bills cannot tell; the remarks then say why."""
    cost: dict[str, float] = field(default_factory=dict)
    estimated: bool = False
    whole: bool = True
    remarks: list[str] = field(default_factory=list)

    def refuse(self, sentence: str) -> None:
        self.whole = False
        self.remarks.append(sentence)


def year_before(day: int) -> int:
    date = date_of(day)
    leap_day = (date.month, date.day) == (2, 29)
    return date.replace(date.year - 1, day=date.day - leap_day).toordinal()


def year_of(book: Ledger, calendar_year: int | None = None) -> Year:
    """The latest twelve months that the meters have in common, or the calendar year asked for."""
    meters = _chained(book.meters)
    year = Year(remarks=list(book.remarks))
    if book.unknown_fuels:
        fuels = listed(f"“{fuel}”" for fuel in book.unknown_fuels[:5])
        year.refuse(f"No yearly energy: {fuels} cannot be counted, so any total would be short.")
    for meter in meters:
        if not _reach(meter):
            year.refuse(f"No yearly energy: no bill of {_named(meter)} can be used.")
    meters = [meter for meter in meters if _reach(meter)]
    if meters:
        year.end = _end_of_year(meters, calendar_year)
        year.start = year_before(year.end)
    for meter in meters:
        _add(meter, meters, year)
    if not year.whole:
        year.kwh, year.cost = {}, {}
    year.remarks = list(dict.fromkeys(year.remarks))
    year.cost = {fuel: cost for fuel, cost in year.cost.items() if cost == cost}
    return year


def _named(meter: Meter) -> str:
    return meter.label[0].lower() + meter.label[1:]


def _reach(meter: Meter) -> Span | None:
    read: list[Period | Dispute] = [*meter.periods, *meter.disputes]
    spans = read or meter.deliveries
    return (min(s.start for s in spans), max(s.end for s in spans)) if spans else None


def _chained(meters: list[Meter]) -> list[Meter]:
    """A meter that starts when another of its fuel stops has replaced it: they count as one."""
    chains: list[Meter] = []
    for meter in sorted(meters, key=lambda one: _reach(one) or (0, 0)) if meters[1:] else meters:
        for at, chain in enumerate(chains):
            if chain.fuel == meter.fuel and _follows(chain, meter):
                chains[at] = Meter(
                    meter.fuel,
                    meter.name or chain.name,
                    chain.periods + meter.periods,
                    chain.deliveries + meter.deliveries,
                    chain.disputes + meter.disputes,
                )
                break
        else:
            chains.append(meter)
    return sorted(chains, key=lambda one: list(FUELS).index(one.fuel))


def _follows(earlier: Meter, later: Meter) -> bool:
    before, after = _reach(earlier), _reach(later)
    return bool(before and after and before[1] <= after[0] + _DRIFT_DAYS)


def _end_of_year(meters: list[Meter], calendar_year: int | None) -> int:
    read = [m for m in meters if (m.periods or m.disputes) and m.fuel != "export"] or meters
    reaches = [reach for meter in read if (reach := _reach(meter))]
    latest = max(end for _, end in reaches)
    if calendar_year:
        asked = dt.date(calendar_year + 1, 1, 1).toordinal()
        if min(reaches)[0] < asked <= latest:
            return asked
    active = [(start, end) for start, end in reaches if end > year_before(latest)]

    def covered(last: int) -> tuple[int, int]:
        first = year_before(last)
        missing = (max(start - first, 0) + max(last - end, 0) for start, end in active)
        return -sum(missing), last

    return max((end for _, end in active), key=covered)


def _add(meter: Meter, meters: list[Meter], year: Year) -> None:
    first, last = _reach(meter) or (0, 0)
    window = year.start, year.end
    if last <= year.start or first >= year.end:
        if any(other is not meter and other.fuel == meter.fuel for other in meters):
            year.remarks.append(f"{meter.label} has no bills in the year, and was taken as closed.")
            return
        window, year.estimated = (year_before(last), last), True
        year.remarks.append(
            f"{meter.label} has no bills in the year, so those of {span_in_words(*window)} stand "
            "in. Delete them if the fuel is no longer used."
        )
    kwh, cost = _deliveries(meter, window, year)
    if meter.periods or meter.disputes:
        metered = _metered(meter, window, year)
        kwh, cost = kwh + metered[0], cost + metered[1]
    year.kwh[meter.fuel] = year.kwh.get(meter.fuel, 0) + kwh
    year.cost[meter.fuel] = year.cost.get(meter.fuel, 0) + cost


def _deliveries(meter: Meter, window: Span, year: Year) -> tuple[float, float]:
    drops = within(meter.deliveries, window)
    if meter.deliveries:
        year.remarks.append(
            f"{meter.label}: {len(drops)} deliver{'y' if len(drops) == 1 else 'ies'} in the year, "
            "counted as its use. That holds if the store was as full at the end as at the start."
        )
    kwh = sum(drop.kwh for drop in drops)
    return kwh, _cost([(drop, 1.0) for drop in drops], kwh)


def _cost(shares: list[tuple[Period, float]], kwh: float) -> float:
    """At the price of the bills that give one. NaN if none does."""
    priced = [(p.cost * share, p.kwh * share) for p, share in shares if p.cost is not None]
    paid, bought = sum(cost for cost, _ in priced), sum(use for _, use in priced)
    if bought > 0:
        return paid * kwh / bought
    return paid if len(priced) == len(shares) else float("nan")


def _metered(meter: Meter, window: Span, year: Year) -> tuple[float, float]:
    start, end = window
    periods = within(meter.periods, window)
    for dispute in meter.disputes:
        if dispute.start < end and dispute.end > start:
            year.refuse(f"No yearly energy. {dispute.sentence}")
        else:
            year.remarks.append(dispute.sentence)
    if not year.whole and meter.disputes:
        return 0, 0
    shares = [(p, (min(p.end, end) - max(p.start, start)) / (p.end - p.start)) for p in periods]
    kwh = sum(period.kwh * share for period, share in shares)
    if negative := [period for period in periods if period.kwh < 0]:
        what = "a net export" if meter.fuel == "electricity" else "a credit"
        year.remarks.append(f"{meter.label}, {rows_in_words(negative)}: negative, kept as {what}.")
    seamless = all(earlier.end == later.start for earlier, later in pairwise(periods))
    whole = periods and seamless and periods[0].start <= start and periods[-1].end >= end
    if not whole and meter.fuel != "export":  # a month without an export has no bill for one
        _remark_on_seams(meter, periods, window, year)
        kwh = sum(daily_use(meter.periods, window)) if year.whole else 0
    return kwh, _cost(shares, kwh)


def _remark_on_seams(meter: Meter, periods: list[Period], window: Span, year: Year) -> None:
    twice = overlaps(periods)
    days_twice = sum(min(a.end, b.end) - b.start for a, b in twice)
    for earlier, later in twice[:4]:
        year.estimated = True
        year.remarks.append(
            f"{meter.label}, {rows_in_words((earlier, later))}: the bills overlap on "
            f"{span_in_words(later.start, min(earlier.end, later.end))}. Those days count once."
        )
    if days_twice > MOST_DAYS_OVERLAPPING:
        year.refuse(
            f"No yearly energy: bills of {_named(meter)} overlap on {days_twice} days. If they "
            "are of different meters, name the meters."
        )
    missing = gaps(periods, window)
    length, days = window[1] - window[0], sum(end - start for start, end in missing)
    inner = [gap for gap in missing if gap[0] > window[0] and gap[1] < window[1]]
    if not inner and days <= _DRIFT_DAYS:
        return
    named = [span_in_words(*gap) for gap in missing[:4]]
    named += [counted(len(missing) - 4, "more gap")] * (len(missing) > 4)
    found = (
        f"{meter.label}: no bill for {listed(named)}. Bills cover {length - days} of {length} days"
    )
    if length - days < FEWEST_DAYS:
        year.refuse(f"No yearly energy. {found}, and at least {FEWEST_DAYS} are needed.")
    else:
        year.estimated = True
        year.remarks.append(f"{found}; the gap was filled in, so the year is estimated.")
