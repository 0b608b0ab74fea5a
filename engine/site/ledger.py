"""From bills as they were entered to each meter's periods of use, with what was odd about them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, pairwise
from statistics import median

from engine.inputs.dates import date_of, period_in_words
from engine.inputs.fields import as_text
from engine.inputs.problems import Problem, Row
from engine.inputs.words import counted, listed
from engine.site.bill_screening import dispute_copies, screen
from engine.site.bills import BILL, REGISTER, Bill, bills_in, fuel_of, kwh_in_unit
from engine.site.fuels import FUELS
from engine.site.meters import (
    Dispute,
    Meter,
    Period,
    day_number,
    instructions_in,
    row_numbers_in_words,
    rows_in_words,
    span_of,
)
from engine.site.places import place_of


@dataclass(eq=False)
class Ledger:
    meters: list[Meter] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    unknown_fuels: list[str] = field(default_factory=list)
    """Fuels that were billed and cannot be counted, so that no total is whole."""


_NO_BILLS = Ledger()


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
        screen(meter, book.remarks)
        book.meters.append(meter)
    dispute_copies(book.meters)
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
            f"Left out, since {cause}: the {'bills' if rows[1:] else 'bill'} in "
            f"{row_numbers_in_words(rows)}."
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


def _fill(
    meter: Meter, entries: list[Period], every: Iterable[list[Period]], remarks: list[str]
) -> None:
    """`every` holds the entries of all the site's meters, whose habit settles a lone bill."""
    entries = sorted(entries, key=span_of)
    if _are_dial_readings(entries, delivered=FUELS[meter.fuel].delivered):
        entries = _between_readings(meter, entries, remarks)
    elif FUELS[meter.fuel].delivered:
        drops = ((p, p.start or p.end) for p in entries if not p.start or p.days <= 1)
        meter.deliveries = sorted((p._replace(start=d, end=d + 1) for p, d in drops), key=span_of)
        entries = [p for p in entries if p.start and p.days > 1]
    if not all(p.start and p.end for p in entries):
        entries = sorted(_with_both_dates(meter, entries, remarks), key=span_of)
    if not entries[1:] or any(a.end != b.start for a, b in pairwise(entries)):
        entries = _with_open_ends(entries, every)
    if len(set(map(span_of, entries))) < len(entries):
        rivals = (_settled(meter, list(same), remarks) for _, same in groupby(entries, span_of))
        entries = [period for period in rivals if period]
    meter.periods = meter.billed = entries


def _with_both_dates(meter: Meter, entries: list[Period], remarks: list[str]) -> list[Period]:
    """A bill with one date reaches to the neighbouring read date."""
    dates = sorted({day for period in entries for day in span_of(period) if day})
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
    steps = [
        b.start - a.end for periods in meters for a, b in pairwise(sorted(periods, key=span_of))
    ]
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

    return sorted((Period(p.start, p.end + days_to_add(p), *p[2:]) for p in entries), key=span_of)


def _settled(meter: Meter, same: list[Period], remarks: list[str]) -> Period | None:
    """One period from the bills that share its dates, or a dispute."""
    if len(same) == 1:
        return same[0]
    about = f"{meter.label}, {period_in_words(*span_of(same[0]))}, {rows_in_words(same)}"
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
        meter.disputes.append(Dispute(*span_of(same[0]), sentence))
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
    if not rising or max(span_of(last)) - max(span_of(first)) < _RISING_DAYS:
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
    for earlier, later in pairwise({max(span_of(one)): one for one in readings}.values()):
        kwh = later.kwh - earlier.kwh
        if kwh < 0 and isinstance(shown := earlier.bill.amount, float) and shown > 0:
            whole_dial = 10 ** len(str(int(shown)))
            if shown > _LAST_OF_THE_DIAL * whole_dial and later.kwh < earlier.kwh / 2:
                kwh += whole_dial * earlier.kwh / shown
        if kwh < 0:
            remarks.append(f"{meter.label}, row {later.row}: the reading falls. It was left out.")
        else:
            start, end = max(span_of(earlier)), max(span_of(later))
            periods.append(later._replace(start=start, end=end, kwh=kwh))
    return periods
