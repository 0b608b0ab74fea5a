"""A billed meter and its periods of use.

Days are counted from 1970-01-01. A period includes its start and not its end.
"""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from engine.inputs.dates import day_of
from engine.inputs.fields import as_text
from engine.inputs.problems import Cell
from engine.inputs.words import some_of
from engine.site.bills import ESTIMATED, Bill
from engine.site.fuels import FUELS

YEAR_DAYS = 365
Span = tuple[int, int]

Instruction = Literal["leave out", "correction", "keep", "first", "final", "estimated"]
_INSTRUCTIONS: dict[Instruction, str] = {
    "leave out": r"^(le(ave|ft) out|ignored?|void(ed)?|cancell?ed|excluded?)$",
    "correction": r"correct(ed|ion)|revised|re-?bill|replace(s|ment)|corrig",
    "keep": r"^(keep|kept|confirmed)\b",
    "first": r"\b(first|opening) bill|new (meter|account|service)",
    "final": r"\b(final|closing|last) bill|(meter|account) (closed|removed)",
    "estimated": r"^\W*(e|est\.?|estimated?( read(ing)?| bill)?|estim[eé]e?|.* was estimated)$",
}


@lru_cache(maxsize=1024)
def instructions_in(note: Cell) -> frozenset[Instruction]:
    """What a bill's note asks for."""
    text = as_text(note).lower()
    return frozenset(code for code, pattern in _INSTRUCTIONS.items() if re.search(pattern, text))


class Period(NamedTuple):
    start: int
    end: int
    kwh: float
    cost: float | None
    temperature_c: float | None
    row: int
    """In the file that it came from, or else in the list of bills."""
    bill: Bill
    """The last one, where several were joined."""

    @property
    def days(self) -> int:
        return self.end - self.start

    @property
    def kwh_a_day(self) -> float:
        return self.kwh / (self.end - self.start)

    @property
    def estimated(self) -> bool:
        return self.bill.reading == ESTIMATED or self.says("estimated")

    def says(self, instruction: Instruction) -> bool:
        return bool(self.bill.note) and instruction in instructions_in(self.bill.note)


class Dispute(NamedTuple):
    """Days whose use only the auditor can settle, so that no year which holds them is given."""

    start: int
    end: int
    sentence: str


@dataclass
class Meter:
    fuel: str
    """It tells the direction too: `export` leaves the site."""
    name: str = ""
    periods: list[Period] = field(default_factory=list)
    """In order, with estimates joined to the reading that settles them. They may leave gaps and
    may overlap."""
    deliveries: list[Period] = field(default_factory=list)
    """Each lasts the one day."""
    disputes: list[Dispute] = field(default_factory=list)
    billed: list[Period] = field(default_factory=list)
    """The periods before any was joined or left out, for their demand and their charges."""

    @property
    def label(self) -> str:
        return FUELS[self.fuel].label + (f", meter {self.name}" if self.name else "")

    @property
    def reach(self) -> Span | None:
        """The dates over which it is known to have been in use."""
        read: list[Period | Dispute] = [*self.periods, *self.disputes]
        spans = read or self.deliveries
        return (min(s.start for s in spans), max(s.end for s in spans)) if spans else None

    @property
    def uses(self) -> list[Period]:
        """What it used and when, with no energy twice. A slip of a few days in a bill's dates is
        harmless; of two bills that share more than a quarter of their days, the first stands."""
        kept: list[Period] = []
        for period in self.periods or between_fills(self.deliveries):
            if not kept or kept[-1].end - period.start <= min(period.days, kept[-1].days) / 4:
                kept.append(period)
        return kept


@cache
def day_number(iso: str) -> int:
    return day_of(dt.date.fromisoformat(iso))


def rows_in_words(periods: Iterable[Period]) -> str:
    return row_numbers_in_words([period.row for period in periods])


def row_numbers_in_words(numbers: Iterable[int]) -> str:
    rows = list(dict.fromkeys(map(str, numbers)))
    return f"{'rows' if rows[1:] else 'row'} {some_of(rows, 6)}"


def span_of(period: Period) -> Span:
    return period.start, period.end


def joined(periods: Sequence[Period]) -> Period:
    """Consecutive periods as one."""
    costs = [p.cost for p in periods if p.cost is not None]
    degree_days = [p.temperature_c * p.days for p in periods if p.temperature_c is not None]
    days = sum(period.days for period in periods)
    return periods[-1]._replace(
        start=periods[0].start,
        kwh=sum(period.kwh for period in periods),
        cost=sum(costs) if len(costs) == len(periods) else None,
        temperature_c=sum(degree_days) / days if len(degree_days) == len(periods) else None,
    )


def between_fills(deliveries: list[Period]) -> list[Period]:
    """A delivery that fills the tank replaces what was burned since the last one."""
    fills = [joined(list(drops)) for _, drops in groupby(deliveries, lambda drop: drop.start)]
    return [later._replace(start=one.start, end=later.start) for one, later in pairwise(fills)]


# Periods against a span of days.


def within(periods: Sequence[Period], window: Span) -> list[Period]:
    return [period for period in periods if period.start < window[1] and period.end > window[0]]


def share_within(period: Period, window: Span) -> float:
    return (min(period.end, window[1]) - max(period.start, window[0])) / period.days


def billed_kwh(periods: Sequence[Period], window: Span) -> float:
    """Each bill's use is spread evenly over its days."""
    return sum(period.kwh * share_within(period, window) for period in within(periods, window))


def gaps(periods: Sequence[Period], window: Span) -> list[Span]:
    found, reached = [], window[0]
    for period in within(periods, window):
        if period.start > reached:
            found.append((reached, period.start))
        reached = max(reached, period.end)
    return [*found, (reached, window[1])] if reached < window[1] else found


def overlaps(periods: Sequence[Period]) -> list[tuple[Period, Period]]:
    found, longest = [], None
    for period in periods:
        if longest and period.start < longest.end:
            found.append((longest, period))
        if not longest or period.end > longest.end:
            longest = period
    return found


def by_day(periods: Sequence[Period], window: Span, *, cost: bool = False) -> list[float | None]:
    """Each day's share: the mean where bills overlap, None where there is none."""
    start, end = window
    rates: list[float | None] = [None] * (end - start)
    for period in within(periods, window):
        if (amount := period.cost if cost else period.kwh) is not None:
            days = slice(max(period.start, start) - start, min(period.end, end) - start)
            rate = amount / period.days
            rates[days] = [rate if old is None else (old + rate) / 2 for old in rates[days]]
    return rates
