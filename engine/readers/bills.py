"""Bills from a file: a row for each bill, a column for each fuel, or Green Button XML."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from statistics import median

from engine.inputs.dates import (
    ORDERS,
    Date,
    Order,
    dates_in_order,
    next_month,
    steps_in_days,
)
from engine.inputs.fields import as_text
from engine.inputs.problems import Cell, Columns, InputError, Problem
from engine.inputs.words import counted, words
from engine.readers import green_button
from engine.readers.answers import NO_ANSWERS, TableAnswers
from engine.readers.bill_columns import with_columns_judged
from engine.readers.bill_grids import by_month
from engine.readers.bill_words import fuel_of_label, words_of
from engine.readers.columns import Match
from engine.readers.delimited import read_delimited
from engine.readers.grid import Grid, column_of
from engine.readers.importing import import_layouts, import_unasked, require_answers
from engine.readers.layout import Layout, find_layout
from engine.readers.opening import read_grids
from engine.site.bills import (
    BILL,
    ESTIMATED,
    FUEL_COLUMNS,
    REGISTER,
    Bill,
    unit_named,
    with_plain_amount,
)
from engine.site.fuels import FUEL_OF_UNIT, WATER, fuels_named, why_ambiguous

_FUEL_OF_COLUMN = {"amount": "", **{use.name: code for code, (use, _) in FUEL_COLUMNS.items()}}

_USUAL_DAYS = range(25, 96)


# A sheet as a table of bills: its columns, what the labels around it state, and what must be asked.


def bill_layouts(grids: Sequence[Grid], answers: TableAnswers = NO_ANSWERS) -> list[Layout]:
    """One for each sheet with cells. Those with dates and amounts are wanted."""
    layouts = []
    for grid in filter(Grid.has_cells, grids):
        layout = _layout(grid, grid.name, answers)
        if not _has_bills(layout) and (rearranged := by_month(grid)):
            other = _layout(rearranged, grid.name, replace(answers, header_row=None))
            layout = other if other.wanted else layout
        layouts.append(layout)
    return layouts


def _layout(grid: Grid, name: str, answers: TableAnswers) -> Layout:
    layout = find_layout(grid, BILL, answers=answers, rules=with_columns_judged)
    headers = {match.header for match in layout.matches}
    above = [
        [text for text in map(as_text, row) if text and text not in headers]
        for row in layout.grid.rows[: layout.first_row - 1]
    ]
    labels = [text for row in above for text in row]
    layout = _with_fuel(_with_unit(_with_meter(layout, above), labels), labels, name)
    if layout.unclear_date and not layout.chosen_order:
        layout = replace(layout, chosen_order=_monthly_order(layout))
    has_rows = layout.first_row < len(layout.grid.rows)
    return replace(layout, wanted=has_rows and not BILL.lacks(layout.names))


def _has_bills(layout: Layout) -> bool:
    """Months without a year date nothing."""
    months = map(BILL["month"].parse, _texts(layout, "month")[:1])
    return layout.wanted and Problem not in map(type, months)


def _texts(layout: Layout, *names: str) -> list[str]:
    """The first entries of the first of these fields that the sheet has."""
    for one in map(BILL.__getitem__, names):
        for at, match in enumerate(layout.matches):
            if match.field is one:
                return [as_text(cell) for cell in layout.sample(at)]
        if one in layout.for_all:
            return [layout.for_all[one]]
    return []


def _with_meter(layout: Layout, above: list[list[str]]) -> Layout:
    """From `Meter no: 1234`, or else from `Account Number,5678`."""
    stated = {}
    for row in above:
        label, _, number = ":".join(row[:2]).partition(":")
        for name in ("meter", "account"):
            if words_of(label).has_only(name) and re.search(r"\d", number):
                stated[name] = number.strip(": ")
    if not stated or {"meter", "account"} & set(layout.names):
        return layout
    return replace(
        layout, for_all={**layout.for_all, BILL["meter"]: stated.get("meter") or stated["account"]}
    )


def _with_unit(layout: Layout, labels: list[str]) -> Layout:
    stated = {said.unit for said in map(words_of, labels) if said.unit and not said.has("rate")}
    matches = list(layout.matches)
    uses = [at for at, m in enumerate(matches) if m.field and m.field.name in _FUEL_OF_COLUMN]
    for at in uses if "unit" not in layout.names else ():
        match, cells = matches[at], map(BILL["amount"].parse, layout.sample(at))
        if match.unit or match.question or not layout.sample(at):
            continue
        if any(with_plain_amount(Bill(amount=cell)).unit for cell in cells):
            continue
        if len(uses) > 1:
            matches[at] = replace(match, question="which unit is it in?")
        elif len(stated) == 1:
            unit = stated.pop()
            matches[at] = replace(match, unit=unit, note=f"is in {unit.symbol}, as stated above it")
        else:
            layout = layout.asking(BILL["unit"])
    return replace(layout, matches=tuple(matches))


def _with_fuel(layout: Layout, labels: list[str], sheet: str) -> Layout:
    amount = next((match for match in layout.matches if match.field is BILL["amount"]), None)
    if not amount or "fuel" in layout.names:
        return layout
    units = [amount.unit] if amount.unit else map(unit_named, _texts(layout, "unit"))
    symbols = {unit.symbol for unit in units if unit}
    if len(symbols) < 2:
        symbol, name = min(symbols, default=""), re.sub(r"(\.\w+)+$", "", sheet)
        # A file's name may well be `no_gas`. It overrules kWh only if it starts with the fuel.
        doubted = symbol == "kWh" and words(name)[:1] not in (("gas",), ("natural",))
        for texts in (labels, [] if doubted and layout.grid.separator else [name]):
            named = {fuel_of_label(text, symbol, loosely=False) for text in texts} - {""}
            if len(named) == 1:
                return replace(layout, for_all={**layout.for_all, BILL["fuel"]: named.pop()})
    meters = _texts(layout, "meter", "account")
    told = symbols <= FUEL_OF_UNIT.keys() or (meters and all(map(fuels_named, meters)))
    return layout if told else layout.asking(BILL["fuel"])


def _monthly_order(layout: Layout) -> Order | None:
    """01/02, 01/03, 01/04 are months one way round and days the other. Bills are not daily."""
    column = next(at for at, match in enumerate(layout.matches) if isinstance(match.field, Date))
    cells = column_of(layout.grid.rows, column)
    fitting = []
    for order in ORDERS:
        steps = steps_in_days(sorted(set(dates_in_order(cells, order))))
        if len(steps) > 2 and round(median(steps)) in _USUAL_DAYS:
            fitting.append(order)
    return fitting[0] if len(fitting) == 1 else None


# The bills of a file.

Owner = tuple[str, str]
"""A building's ID and name, either of which may be empty."""


@dataclass
class BillsRead:
    bills: dict[Owner, list[Bill]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Those of the notes that the preview of an import could not have shown."""

    @property
    def count(self) -> int:
        return sum(map(len, self.bills.values()))


def read_bills(path: Path, answers: TableAnswers = NO_ANSWERS) -> BillsRead:
    """With nobody to ask: whatever the answers leave open is refused by name."""
    if green_button.is_green_button(path):
        return _of_feed(path, answers)
    return bills_unasked(bill_layouts(read_grids(path, answers), answers), path)


def _of_feed(path: Path, answers: TableAnswers) -> BillsRead:
    feed = green_button.read_green_button(path)
    bills = green_button.bills_of_feed(feed)
    for name in ("unit", "fuel"):
        if name in answers.for_all:
            answers.used.add(("--for-all", name))
            cell = BILL[name].parse(answers.for_all[name])
            bills = [bill._replace(**{name: getattr(bill, name) or cell}) for bill in bills]
    if not bills:
        raise InputError(" ".join([f"{path.name} holds no whole day of energy use.", *feed.notes]))
    if not all(bill.unit for bill in bills):
        feed.notes.append(f"{path.name} does not name its unit. Give --for-all unit=UNIT.")
    return BillsRead({("", ""): bills}, feed.notes, feed.notes)


def bills_unasked(layouts: Sequence[Layout], path: Path) -> BillsRead:
    require_answers(layouts)
    read = bills_from(layouts)
    if not read.count and not read.notes:
        unfit = [replace(one, wanted=len(one.fields) > 1, lacking=()) for one in layouts]
        import_unasked(unfit, BILL, path)  # it says what the file lacks
    units = {bill.unit for bills in read.bills.values() for bill in bills}
    unclear = sorted(
        {unit.text for unit in units if type(unit) is Problem and why_ambiguous(unit.text)}
    )
    read.notes += [f'Say what “{text}” is with --means "{text}=UNIT".' for text in unclear]
    return read


def bills_from(layouts: Sequence[Layout]) -> BillsRead:
    """From sheets whose questions the user has answered."""
    read, not_energy = BillsRead(), 0
    for layout in (layout for layout in layouts if layout.wanted):
        for owner, bill in _bills_of(layout, read.notes):
            if bill.fuel == WATER:
                not_energy += 1
            else:
                read.bills.setdefault(owner, []).append(bill)
    if not_energy:
        read.warnings.append(f"Left out as water or waste: {counted(not_energy, 'bill')}.")
    read.notes += read.warnings
    return read


def _either(columns: Columns, count: int, *names: str) -> list[Cell]:
    """Row by row, the first of the columns that holds anything."""
    first, *others = [columns[name] for name in names if name in columns] or [[None] * count]
    for other in others:
        first = [b if a is None else a for a, b in zip(first, other, strict=True)]
    return first


def _dates(columns: Columns, count: int) -> tuple[list[Cell], list[Cell]]:
    starts, ends = _either(columns, count, "start"), _either(columns, count, "end", "delivered")
    for row, month in enumerate(columns.get("month", ())):
        if starts[row] is None and ends[row] is None and month is not None:
            starts[row] = month
            if isinstance(month, str):
                after = next_month(dt.date.fromisoformat(month))
                ends[row] = (after - dt.timedelta(1)).isoformat()
    for row, days in enumerate(columns.get("days", ())):
        if starts[row] is None and isinstance(end := ends[row], str) and isinstance(days, float):
            starts[row] = (dt.date.fromisoformat(end) - dt.timedelta(days)).isoformat()
    return starts, ends


def _carried_down(owners: list[Owner]) -> list[Owner]:
    """Where each building is named only once, on its first bill, the bills under it are its own."""
    named = list(filter(any, owners))
    if len(set(named)) < len(named):
        return owners
    carried = owners[:1]
    for owner in owners[1:]:
        carried.append(owner if any(owner) else carried[-1])
    return carried


def _bills_of(layout: Layout, notes: list[str]) -> Iterator[tuple[Owner, Bill]]:
    """A bill for each row and column of use."""
    imported = import_layouts([layout], BILL)
    columns, count = imported.columns, imported.count
    columns.setdefault("row", list(map(float, imported.rows)))
    notes += imported.notes if count else ()
    column = partial(_either, columns, count)
    ids, names = (map(as_text, column(name)) for name in ("building_id", "building_name"))
    owners = _carried_down(list(zip(ids, names, strict=True)))
    shared = {name: column(name) for name in Bill._fields}
    shared["start"], shared["end"] = _dates(columns, count)
    shared |= {"unit": column("unit", "used_on_site_unit"), "meter": column("meter", "account")}
    matches = {match.field.name: match for match in layout.matches if match.field}
    uses = {name: code for name, code in _FUEL_OF_COLUMN.items() if name in columns}
    by_row = "fuel" in matches
    if not by_row and len(set(shared["unit"])) > 1:  # one answer cannot be for kWh and therms too
        shared["fuel"] = [
            FUEL_OF_UNIT.get(as_text(u), f)
            for u, f in zip(shared["unit"], shared["fuel"], strict=True)
        ]
    for name, code in uses.items():
        match = matches.get(name, Match(""))
        cells = shared | {"amount": column(name, "" if code else "used_on_site")}
        cells["cost"] = column(f"{code}_cost", "" if code and len(uses) > 1 else "cost")
        if code and not by_row:
            cells["fuel"] = [code] * count
        if code not in ("", "electricity"):
            cells["demand_kw"] = cells["demand_cost"] = [None] * count
        if match.unit and (len(uses) > 1 or "unit" not in matches):
            cells["unit"] = [None] * count
        symbol = match.unit.symbol if match.unit else ""
        as_written = map(Bill._make, zip(*cells.values(), strict=True))
        bills = [with_plain_amount(bill, symbol) for bill in as_written]
        if "previous_reading" in columns or words_of(match.header).names_readings:
            bills = list(map(_of_dial, bills, column("previous_reading"), column("multiplier")))
        for owner, bill, account in zip(owners, bills, column("account"), strict=True):
            if bill.amount is None and (code or len(uses) > 1 or not by_row):
                continue
            if type(bill.fuel) is not str or not (by_row or code):
                bill = bill._replace(fuel=_fuel(bill.fuel, bill.unit, bill.meter, account, code))
            yield owner, bill


@lru_cache(maxsize=1024)
def _fuel(stated: Cell, unit: Cell, meter: Cell, account: Cell, of_column: str) -> Cell:
    """A meter's name comes before what is said of the whole sheet, and that before the unit."""
    if type(stated) is Problem:
        return WATER if fuels_named(stated.text) == (WATER,) else stated
    named = (fuel_of_label(as_text(name), as_text(unit), loosely=True) for name in (meter, account))
    return of_column or next(filter(None, named), stated) or FUEL_OF_UNIT.get(as_text(unit))


def _of_dial(bill: Bill, previous: Cell, multiplier: Cell) -> Bill:
    """The use between two readings on one row, or else the reading itself, marked as one."""
    size = multiplier if isinstance(multiplier, float) else 1
    earlier = with_plain_amount(Bill(amount=previous)).amount
    if not isinstance(bill.amount, float):
        return bill
    if isinstance(earlier, float):
        return bill._replace(amount=(bill.amount - earlier) * size)
    if earlier is not None:
        return bill._replace(amount=earlier)
    note = "leave out" if bill.reading == ESTIMATED else bill.note
    return bill._replace(amount=bill.amount * size, reading=REGISTER, note=note)


def pasted_bills(text: str) -> list[Bill] | None:
    """The bills of text that starts with a header row. None if it has none."""
    layouts = bill_layouts([read_delimited(text.encode(), "The pasted text")])
    if not any(layout.wanted for layout in layouts):
        return None
    bills = bills_from(layouts).bills.values()
    return [bill._replace(row=None) for of_one in bills for bill in of_one]
