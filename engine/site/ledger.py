"""From bills as they were entered to each meter's periods of use, with what was odd about them.

Days are counted from 1970-01-01. A period includes its start and not its end.
"""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import combinations, groupby, pairwise
from statistics import median
from typing import Literal, NamedTuple

from engine.inputs.dates import date_of, day_of, period_in_words
from engine.inputs.fields import as_text
from engine.inputs.problems import Cell, Problem, Row
from engine.inputs.words import counted, listed, some_of
from engine.site.bills import BILL, ESTIMATED, REGISTER, Bill, bills_in, fuel_of, kwh_in_unit
from engine.site.fuels import FUELS
from engine.site.places import place_of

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


@dataclass(eq=False)
class Ledger:
    meters: list[Meter] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    unknown_fuels: list[str] = field(default_factory=list)
    """Fuels that were billed and cannot be counted, so that no total is whole."""


_NO_BILLS = Ledger()


@cache
def day_number(iso: str) -> int:
    return day_of(dt.date.fromisoformat(iso))


def rows_in_words(periods: Iterable[Period]) -> str:
    return _rows([period.row for period in periods])


def _rows(numbers: Iterable[int]) -> str:
    rows = list(dict.fromkeys(map(str, numbers)))
    return f"{'rows' if rows[1:] else 'row'} {some_of(rows, 6)}"


def ledger_of(values: Row) -> Ledger:
    """Of a site's bills. Callers share it, so none may change it."""
    bills = values.get("bills")
    return _ledger_of_cell(bills, place_of(values).country) if isinstance(bills, str) else _NO_BILLS


@lru_cache(maxsize=64)
def _ledger_of_cell(bills: str, country: str) -> Ledger:
    return ledger(bills_in(bills), country)


def ledger(bills: Sequence[Bill], country: str = "") -> Ledger:
    """`country` chooses the heat contents."""
    book, faults = Ledger(), _Faults()
    entries: dict[tuple[str, str], list[Period]] = {}
    for position, bill in enumerate(bills, 1):
        if bill.note and "leave out" in instructions_in(bill.note):
            continue
        row = int(bill.row) if isinstance(bill.row, float | int) else position
        if isinstance(fuel := bill.fuel or fuel_of(bill), str):
            of_meter = entries.setdefault((fuel, as_text(bill.meter)), [])
            if period := _period(bill, fuel, row, country, faults):
                of_meter.append(period)
        else:
            book.unknown_fuels.append(as_text(fuel) or "a bill with no fuel")
            if not faults.add_cells(bill, row):
                faults.add("no fuel is named", row)
    book.remarks, book.unknown_fuels = faults.sentences(), list(dict.fromkeys(book.unknown_fuels))
    for (fuel, name), periods in entries.items():
        meter = Meter(fuel, name if sum(f == fuel for f, _ in entries) > 1 else "")
        _fill(meter, periods, entries.values(), book.remarks)
        _screen(meter, book.remarks)
        book.meters.append(meter)
    _dispute_copies(book.meters)
    return book


class _Faults:
    """The bills that cannot be read. Each cause is told once, however many rows it spoils."""

    def __init__(self) -> None:
        self._cells: dict[tuple[str, str], list[tuple[Problem, int]]] = {}
        self._bills: dict[str, list[int]] = {}

    def add(self, cause: str, row: int) -> None:
        self._bills.setdefault(cause, []).append(row)

    def add_cells(self, bill: Bill, row: int) -> bool:
        bad = [(n, c) for n, c in zip(Bill._fields, bill, strict=True) if type(c) is Problem]
        for name, cell in bad:
            self._cells.setdefault((name, cell.message), []).append((cell, row))
        return bool(bad)

    def sentences(self) -> list[str]:
        told = []
        for (name, _), ((first, row), *others) in self._cells.items():
            label = BILL[name].label if first.place else f"{BILL[name].label} of bill {row}"
            more = f" The same holds for {counted(len(others), 'more row')}." if others else ""
            told.append(first.describe(label) + more)
        return told + [
            f"Left out, since {cause}: the {'bills' if rows[1:] else 'bill'} in {_rows(rows)}."
            for cause, rows in self._bills.items()
        ]


def _period(bill: Bill, fuel: str, row: int, country: str, faults: _Faults) -> Period | None:
    """With its dates as they were written; one that is missing is zero."""
    if Problem in map(type, bill):
        faults.add_cells(bill, row)
        if Problem in map(type, (bill.start, bill.end, bill.amount, bill.unit)):
            return None
    start = day_number(bill.start) if type(bill.start) is str else 0
    end = day_number(bill.end) if type(bill.end) is str else 0
    size = kwh_in_unit(bill, fuel, country)
    if not isinstance(bill.amount, float | int):
        faults.add("no amount is given", row)
    elif not size:
        foreign = f"{bill.unit} is no unit of {FUELS[fuel].label.lower()}"
        faults.add(foreign if bill.unit else "no unit is given", row)
    elif not start and not end:
        faults.add("no date is given", row)
    elif end and end < start:
        faults.add("the end is before the start", row)
    else:
        cost = bill.cost if type(bill.cost) is float else None
        temperature_c = bill.temperature_c if type(bill.temperature_c) is float else None
        return Period(start, end, bill.amount * size, cost, temperature_c, row, bill)
    return None


# The dates of a meter's bills.

_A_BILL_IS_MISSING = 1.6
"""Read dates this many usual periods apart have a bill missing between them."""
_SHORTEST_BILL_DAYS = 25


def _span(period: Period) -> Span:
    return period.start, period.end


def _fill(
    meter: Meter, entries: list[Period], every: Iterable[list[Period]], remarks: list[str]
) -> None:
    """`every` holds the entries of all the site's meters, whose habit settles a lone bill."""
    entries = sorted(entries, key=_span)
    if _are_dial_readings(entries, delivered=FUELS[meter.fuel].delivered):
        entries = _between_readings(meter, entries, remarks)
    elif FUELS[meter.fuel].delivered:
        drops = ((p, p.start or p.end) for p in entries if not p.start or p.days <= 1)
        meter.deliveries = sorted((p._replace(start=d, end=d + 1) for p, d in drops), key=_span)
        entries = [p for p in entries if p.start and p.days > 1]
    if not all(p.start and p.end for p in entries):
        entries = sorted(_with_both_dates(meter, entries, remarks), key=_span)
    if not entries[1:] or any(a.end != b.start for a, b in pairwise(entries)):
        entries = _with_open_ends(entries, every)
    if len(set(map(_span, entries))) < len(entries):
        rivals = (_settled(meter, list(same), remarks) for _, same in groupby(entries, _span))
        entries = [period for period in rivals if period]
    meter.periods = meter.billed = entries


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


def _ends_are_inside(meters: Iterable[list[Period]]) -> bool | None:
    """What consecutive bills show: 31 January then 1 February, or 1 February twice."""
    steps = [b.start - a.end for periods in meters for a, b in pairwise(sorted(periods, key=_span))]
    inside, outside = steps.count(1), steps.count(0)
    return None if inside == outside else inside > outside


def _with_open_ends(entries: list[Period], every: Iterable[list[Period]]) -> list[Period]:
    """Each bill follows its own successor where it has one, and the habit of the rest if not."""
    starts = {period.start for period in entries}
    # Some utilities leave the read date out of both bills. The meter ran on that day too.
    skipping = sum(p.end + 2 in starts and p.days >= _SHORTEST_BILL_DAYS for p in entries)

    def days_to_add(period: Period) -> int:
        if period.start == period.end:
            return 1
        if period.end in starts or period.end + 1 in starts:
            return int(period.end not in starts)
        if 2 * skipping > len(entries):
            return 2
        for habit in map(_ends_are_inside, ([entries], every)):
            if habit is not None:
                return int(habit)
        first, after = date_of(period.start), date_of(period.end + 1)
        return int(first.day == after.day and (first.day == 1 or first.month == after.month))

    return sorted((Period(p.start, p.end + days_to_add(p), *p[2:]) for p in entries), key=_span)


def _settled(meter: Meter, same: list[Period], remarks: list[str]) -> Period | None:
    """One period from the bills that share its dates, or a dispute."""
    if len(same) == 1:
        return same[0]
    about = f"{meter.label}, {period_in_words(*_span(same[0]))}, {rows_in_words(same)}"
    credits = [period for period in same if period.kwh < 0]
    charges = [period for period in same if period.kwh >= 0]
    for credit in list(credits):
        if undone := next((p for p in charges if p.kwh == -credit.kwh), None):
            credits.remove(credit)
            charges.remove(undone)
    corrected = [period for period in charges if period.says("correction")]
    standing = corrected[-1:] or [period for period in charges if not period.estimated] or charges
    if standing and max(p.kwh for p in standing) > _ROUNDING * min(p.kwh for p in standing):
        amounts = listed(f"{p.bill.amount:,g} {p.bill.unit}" for p in standing[:6])
        sentence = (
            f"{about}: the bills disagree ({amounts}). Keep one, or name their meters if both "
            "are right."
        )
        meter.disputes.append(Dispute(*_span(same[0]), sentence))
        return None
    if len(standing) < len(charges):
        remarks.append(f"{about}: the correction replaces the earlier bill.")
    elif len(charges) == len(same):
        remarks.append(f"{about}: a duplicate, counted once.")
    else:
        remarks.append(f"{about}: the credit was taken off.")
    if not (kept := standing[:1] + credits):
        return None
    costs = [period.cost for period in kept if period.cost is not None]
    return kept[0]._replace(kwh=sum(p.kwh for p in kept), cost=sum(costs) if costs else None)


_ROUNDING = 1.001
"""One bill in two units may differ by this factor."""


# A register is not use.

_RISING_DAYS = 300
"""No building's use rises from each bill to the next for this long: the seasons turn first."""
_FEWEST_RISING, _SURELY_RISING = 5, 10
_LAST_OF_THE_DIAL = 0.8


def _are_dial_readings(entries: list[Period], *, delivered: bool) -> bool:
    """Where nothing says so, amounts that only rise are a dial's if they double, or if there are
    many with no period. Costs that keep step with the amounts show them to be use."""
    if entries and all(period.bill.reading == REGISTER for period in entries):
        falls = sum(later.kwh < earlier.kwh for earlier, later in pairwise(entries))
        return falls <= 1 + len(entries) // 12  # a dial goes round or is replaced; use falls often
    if delivered or len(entries) < _FEWEST_RISING:
        return False
    if any(later.kwh < earlier.kwh for earlier, later in pairwise(entries)):
        return False
    first, last = entries[0], entries[-1]
    rising = len({period.kwh for period in entries}) > 2 * len(entries) / 3
    growth = last.kwh / first.kwh if first.kwh > 0 else float("inf")
    if not rising or max(_span(last)) - max(_span(first)) < _RISING_DAYS:
        return False
    if any(period.says("keep") for period in entries):
        return False
    if first.cost and last.cost and growth > 2 and last.cost / first.cost > growth / 1.5:
        return False
    return growth > 2 or (len(entries) >= _SURELY_RISING and not first.start)


def _between_readings(meter: Meter, readings: list[Period], remarks: list[str]) -> list[Period]:
    if readings[0].bill.reading != REGISTER:
        remarks.append(
            f"{meter.label}: the amounts only rise, so they were taken as meter readings and the "
            "use as their differences. If they are use, write “keep” in a bill's note."
        )
    periods = []
    for earlier, later in pairwise({max(_span(one)): one for one in readings}.values()):
        kwh = later.kwh - earlier.kwh
        if kwh < 0 and isinstance(shown := earlier.bill.amount, float) and shown > 0:
            whole_dial = 10 ** len(str(int(shown)))
            if shown > _LAST_OF_THE_DIAL * whole_dial and later.kwh < earlier.kwh / 2:
                kwh += whole_dial * earlier.kwh / shown
        if kwh < 0:
            remarks.append(f"{meter.label}, row {later.row}: the reading falls. It was left out.")
        else:
            start, end = max(_span(earlier)), max(_span(later))
            periods.append(later._replace(start=start, end=end, kwh=kwh))
    return periods


# Bills that do not say what was used in their own days.

_TYPO_DAYS = 300
"""A wrong year makes a bill about a year too long."""
_LONGEST_USUAL_DAYS = 100
_IN_SEASON = 0.5
"""Of a meter's mean rate. Where it otherwise uses this much, a bill of zero is not real."""
_MAY_FLOW_BACK = ("electricity", "export")
_SAME_SEASON_DAYS = 20


def _screen(meter: Meter, remarks: list[str]) -> None:
    periods = meter.periods
    if any(period.end - period.start > _TYPO_DAYS for period in periods):
        periods = _without_wrong_years(meter, periods)
    if any(period.bill.reading or period.bill.note for period in periods):
        periods = _with_estimates_joined(meter, periods, remarks)
    if any(period.kwh <= 0 for period in periods) and meter.fuel != "export":
        if meter.fuel not in _MAY_FLOW_BACK:
            periods = _without_negatives(meter, periods, remarks)
        periods = _without_false_zeros(meter, periods, remarks)
    meter.periods = periods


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


def _without_wrong_years(meter: Meter, periods: list[Period]) -> list[Period]:
    """A bill of a year among monthly ones, with no more in it than they have."""
    usual = [period for period in periods if period.days <= _LONGEST_USUAL_DAYS]
    if 2 * len(usual) <= len(periods):
        return periods
    most = 2 * max(period.kwh for period in usual)
    typos = [p for p in periods if p.days > _TYPO_DAYS and p.kwh <= most and not p.says("keep")]
    for typo in typos:
        sentence = (
            f"{meter.label}, row {typo.row}: the bill runs from {period_in_words(*_span(typo))}, "
            f"{typo.days} days, with the use of an ordinary bill. Is a year mistyped? Correct it, "
            "or write “keep” in its note."
        )
        meter.disputes.append(Dispute(*_span(typo), sentence))
    return [period for period in periods if period not in typos]


def _with_estimates_joined(meter: Meter, periods: list[Period], remarks: list[str]) -> list[Period]:
    """The next actual reading makes up an estimate's error, so only their sum is known."""
    kept: list[Period] = []
    estimates: list[Period] = []
    for period in periods:
        run: list[Period] = [period]
        while not period.estimated and kept and kept[-1].estimated and kept[-1].end == run[0].start:
            run.insert(0, kept.pop())
        estimates += run[:-1]
        kept.append(joined(run) if run[1:] else period)
    if estimates:
        remarks.append(
            f"{meter.label}, {rows_in_words(estimates)}: estimated, and so joined to the next "
            "actual reading."
        )
    return kept


def _without_negatives(meter: Meter, periods: list[Period], remarks: list[str]) -> list[Period]:
    """A fuel does not flow back. A negative bill undoes one that was too high, or is a slip."""
    kept: list[Period] = []
    credits, slips = [], []
    for period in periods:
        if period.kwh >= 0 or period.says("keep"):
            kept.append(period)
        elif kept and kept[-1].end == period.start and _undoes(period, kept):
            kept[-1] = joined([kept[-1], period])
            credits.append(period)
        else:
            slips.append(period)
    if credits:
        remarks.append(
            f"{meter.label}, {rows_in_words(credits)}: a credit, taken off the bill before it."
        )
    if slips:
        remarks.append(f"{meter.label}, {rows_in_words(slips)}: use cannot be negative. {_KEEP}")
    return kept


_KEEP = "It was left out. If it is right, write “keep” in the bill's note."


def _undoes(credit: Period, earlier: list[Period]) -> bool:
    """Whether the last bill is nearer to the one before it with the credit than without."""
    together = joined([earlier[-1], credit]).kwh_a_day
    usual = earlier[-2].kwh_a_day if earlier[1:] else together
    return together > 0 and abs(together - usual) < abs(earlier[-1].kwh_a_day - usual)


def _without_false_zeros(meter: Meter, periods: list[Period], remarks: list[str]) -> list[Period]:
    """Zeros that come with the season are real. Others are a meter that was not read."""
    used = [period for period in periods if period.kwh > 0]
    if not used:
        return periods
    mean = sum(period.kwh for period in used) / sum(period.days for period in used)
    kept: list[Period] = []
    unread: list[Period] = []
    false: list[Period] = []
    runs = [list(run) for _, run in groupby(periods, lambda p: not p.kwh and not p.says("keep"))]
    for run, following in zip(runs, [*runs[1:], []], strict=True):
        if run[0].kwh or run[0].says("keep"):
            kept += run
        elif following and _catches_up(run, following, kept, mean):
            following[0] = joined([*run, following[0]])
            unread += run
        else:
            around = kept[-1:] + following[:1]
            missed = sum(not _is_out_of_season(p, periods, around, mean, meter.fuel) for p in run)
            # One month of a longer run may simply have been mild.
            (false if missed > 1 or 2 * missed >= len(run) else kept).extend(run)
    if unread:
        remarks.append(
            f"{meter.label}, {rows_in_words(unread)}: no use was billed, and the next bill makes "
            "up for it. They were joined."
        )
    if false:
        remarks.append(
            f"{meter.label}, {rows_in_words(false)}: no use was billed at a time when the meter "
            f"is otherwise in use. {_KEEP}"
        )
    return kept


def _catches_up(
    zeros: list[Period], later: list[Period], before: list[Period], mean: float
) -> bool:
    """Whether the next bill is far above its neighbours, and like them once it is spread."""
    bill = later[0]
    around = max([period.kwh_a_day for period in before[-1:] + later[1:2]] or [mean])
    spread = joined([*zeros, bill]).kwh_a_day
    return zeros[-1].end == bill.start and bill.kwh_a_day > 1.5 * around and spread > around / 2


def _is_out_of_season(
    zero: Period, periods: list[Period], around: list[Period], mean: float, fuel: str
) -> bool:
    """By the same time of other years. Failing that, by whether use tapers towards the zeros,
    which electricity does only on a meter of one season."""
    middle = (zero.start + zero.end) / 2
    other_years = [
        period.kwh_a_day
        for period in periods
        if (apart := abs((period.start + period.end) / 2 - middle)) > YEAR_DAYS / 2
        and abs(apart - YEAR_DAYS * round(apart / YEAR_DAYS)) <= _SAME_SEASON_DAYS
    ]
    if other_years:
        return (
            median(other_years) < (_IN_SEASON / 5 if fuel == "electricity" else _IN_SEASON) * mean
        )
    lowest = min(period.kwh_a_day for period in around) if around else 0
    return lowest < (_IN_SEASON if fuel == "electricity" else 0.9) * mean


def between_fills(deliveries: list[Period]) -> list[Period]:
    """A delivery that fills the tank replaces what was burned since the last one."""
    fills = [joined(list(drops)) for _, drops in groupby(deliveries, lambda drop: drop.start)]
    return [later._replace(start=one.start, end=later.start) for one, later in pairwise(fills)]


# One meter under two names, as when its bills and a download of its months are both entered.

_COPY_TOTAL, _COPY_EDGE = 0.015, 0.1
"""Two records of one meter differ by the first share of their energy, through rounding and heat
content, and by the second share of one bill, since the bills at the ends are shared by day."""
_COPY_BY_BILL = 0.15
"""The mean difference that sharing by day leaves between the bills, as a share of their energy."""
MINOR_METER = 0.1
"""Of its fuel. A meter this small hardly changes the year."""


def _dispute_copies(meters: list[Meter]) -> None:
    """Small meters are not judged: among the many of an apartment block, some agree by chance."""
    for fuel in {meter.fuel for meter in meters}:
        metered = [meter for meter in meters if meter.fuel == fuel and meter.periods]
        if len(metered) < 2:
            continue
        rates = [joined(meter.periods).kwh_a_day for meter in metered]
        judged = [
            meter
            for meter, rate in zip(metered, rates, strict=True)
            if rate > MINOR_METER * sum(rates) and not any(p.says("keep") for p in meter.billed)
        ]
        for first, second in combinations(judged, 2):
            days = _copied_days(first.uses, second.uses)
            if days and (copies := within(second.periods, days)):
                sentence = (
                    f"{first.label} and {second.name or 'the unnamed meter'} show the same energy "
                    f"from {period_in_words(*days)}, on bills with other dates. If they are one "
                    "meter, remove one set of bills. If they are two, write “keep” in a bill's "
                    "note."
                )
                second.periods = [period for period in second.periods if period not in copies]
                second.disputes.append(Dispute(copies[0].start, copies[-1].end, sentence))


def _copied_days(ours: list[Period], theirs: list[Period]) -> Span | None:
    """The days over which two meters agree, if they are read on different dates. Meters that are
    read together are the utility's own, however alike."""
    if not ours or not theirs:
        return None
    short, long = sorted((ours, theirs), key=lambda periods: median(p.days for p in periods))
    shared = [period for period in long if not gaps(short, _span(period))]
    if len(shared) < 2 or 2 * len({*map(_span, shared)} & {*map(_span, short)}) >= len(shared):
        return None
    total = sum(period.kwh for period in shared)
    differences = [period.kwh - billed_kwh(short, _span(period)) for period in shared]
    same_total = abs(sum(differences)) < (_COPY_TOTAL + _COPY_EDGE / len(shared)) * total
    same_seasons = sum(map(abs, differences)) < _COPY_BY_BILL * total
    return (shared[0].start, shared[-1].end) if same_total and same_seasons else None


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
