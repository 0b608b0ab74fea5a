"""Bills from a file: a row for each bill, a column for each fuel, or Green Button XML."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median

from engine.inputs.dates import ORDERS, Order, date_readings
from engine.inputs.fields import as_text
from engine.inputs.problems import Cell, Columns, InputError, Problem
from engine.inputs.words import counted, key
from engine.readers import green_button
from engine.readers.green_button import bills_of_feed
from engine.readers.grid import Grid, put
from engine.readers.headers import meanings
from engine.readers.importing import Imported, import_layouts, import_unasked
from engine.readers.layout import Layout, Match, find_layout, has_cells
from engine.site.bills import BILL, FUEL_COLUMNS, Bill, amount_and_unit, unit_named
from engine.site.fuels import is_not_energy

# Matching a sheet's columns as bills: what the headers alone would get wrong.

_USUAL_DAYS = range(25, 96)
_DATES = (BILL["start"], BILL["end"], BILL["delivered"])
_USES = tuple(use for use, _ in FUEL_COLUMNS.values())


def bill_layouts(grids: Sequence[Grid], order: Order | None = None) -> list[Layout]:
    """One for each sheet with cells. Those with dates and amounts are wanted."""
    layouts = []
    for grid in filter(has_cells, grids):
        layout = find_layout(grid, BILL)
        layout = replace(layout, matches=tuple(map(_with_unit, layout.matches)))
        layout = _with_whole_months(_with_one_cost(_with_amount_as_money(layout)))
        if order and layout.dates.unclear_year:
            layout = replace(layout, chosen_year_first=False)
        if layout.unclear_date:
            layout = replace(layout, chosen_order=order or _monthly_order(layout))
        wanted = not BILL.lacks([one.name for one in layout.fields])
        layouts.append(replace(layout, wanted=wanted and layout.first_row < len(grid.rows)))
    return layouts


def _with_unit(match: Match) -> Match:
    """A column headed only `kWh` or `therms` names its fuel and its unit at once."""
    is_bare = match.field in _USES and not match.unit
    return replace(match, unit=unit_named(match.header)) if is_bare else match


def _column(layout: Layout, *keys: str) -> int | None:
    return next((at for at, m in enumerate(layout.matches) if key(m.header) in keys), None)


def _with_amount_as_money(layout: Layout) -> Layout:
    """Beside `Usage`, or `kWh` with no column of units, `Amount` is what was paid."""
    amount, column = BILL["amount"], _column(layout, "amount")
    if column is None or layout.matches[column].field is not amount:
        return layout
    unused = ((at, m.header) for at, m in enumerate(layout.matches) if not m.field)
    rivals = [(at, m) for at, header in unused for m in meanings(BILL, header) if m.field is amount]
    by_fuel = BILL["unit"] not in layout.fields and any(one in _USES for one in layout.fields)
    if BILL["cost"] in layout.fields or not (rivals or by_fuel):
        return layout
    layout = layout.matched(column, BILL["cost"])
    return layout.matched(rivals[0][0], amount, rivals[0][1].unit) if rivals else layout


def _with_one_cost(layout: Layout) -> Layout:
    """Portfolio Manager has a second `Cost ($)`, for solar meters alone."""
    if BILL["used_on_site"] not in layout.fields:
        return layout
    kept = (
        Match(m.header) if m.question and m.field is BILL["cost"] else m for m in layout.matches
    )
    return replace(layout, matches=tuple(kept))


def _with_whole_months(layout: Layout) -> Layout:
    """A year in a column of its own, perhaps written only once, joins the months under it."""
    years, months = _column(layout, "year", "annee"), _column(layout, "month", "mois")
    if years is None or months is None:
        return layout
    grid, rows, year = layout.grid, list(layout.grid.rows), ""
    for row in range(layout.first_row, len(rows)):
        year, month = as_text(grid.cell(row, years)) or year, as_text(grid.cell(row, months))
        if len(year) == 4 and month and date_readings(f"1 {month} {year}"):
            put(rows, row, months, f"{month} {year}")
    return replace(layout, grid=replace(grid, rows=rows))


def _monthly_order(layout: Layout) -> Order | None:
    """01/02, 01/03, 01/04 are months one way round and days the other. Bills are not daily."""
    column = next(i for i, m in enumerate(layout.matches) if m.field in _DATES)
    readings = [date_readings(row[column]) for row in layout.grid.rows if column < len(row)]
    fitting = []
    for order in ORDERS:
        dates = sorted({ways[order] for ways in readings if order in ways})
        steps = [(later - dates[at]).days for at, later in enumerate(dates[1:])]
        if len(steps) > 2 and round(median(steps)) in _USUAL_DAYS:
            fitting.append(order)
    return fitting[0] if len(fitting) == 1 else None


Owner = tuple[str, str]
"""A building's ID and name, either of which may be empty."""


@dataclass
class BillsRead:
    bills: dict[Owner, list[Bill]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def count(self) -> int:
        return sum(map(len, self.bills.values()))


def read_bills(path: Path, order: Order | None = None) -> BillsRead:
    """With nobody to ask: whatever is ambiguous is refused by name."""
    from engine.readers.opening import read_grids  # the window starts without the file readers

    if green_button.is_green_button(path):
        feed = green_button.read_green_button(path)
        if not (bills := bills_of_feed(feed)):
            raise InputError(" ".join([f"{path.name} holds no energy use.", *feed.notes]))
        return BillsRead({("", ""): bills}, feed.notes)
    return bills_unasked(bill_layouts(read_grids(path), order), path)


def bills_unasked(layouts: Sequence[Layout], path: Path) -> BillsRead:
    wanted = [layout for layout in layouts if layout.wanted]
    unfit = [replace(layout, wanted=len(layout.fields) > 1) for layout in layouts]
    return _gathered(import_unasked(wanted or unfit, BILL, path))


def bills_from(layouts: Sequence[Layout]) -> BillsRead:
    """From sheets whose questions the user has answered."""
    return _gathered(import_layouts([layout for layout in layouts if layout.wanted], BILL))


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
                after = (dt.date.fromisoformat(month) + dt.timedelta(31)).replace(day=1)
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


def _gathered(imported: Imported) -> BillsRead:
    columns, count = imported.columns, imported.count
    columns.setdefault("row", list(map(float, imported.rows)))

    def column(*names: str) -> list[Cell]:
        return _either(columns, count, *names)

    ids, names = (map(as_text, column(name)) for name in ("building_id", "building_name"))
    owners, dates = _carried_down(list(zip(ids, names, strict=True))), _dates(columns, count)
    rest = column("meter", "account"), *map(column, ("temperature_c", "demand_kw", "note", "row"))
    uses = {code: use.name for code, (use, _) in FUEL_COLUMNS.items() if use.name in columns}
    sets: list[tuple[list[Cell], list[Cell], list[Cell]]] = []
    if "amount" in columns:
        sets.append((column("fuel"), column("amount", "used_on_site"), column("cost")))
    else:
        for code, name in uses.items():
            alone = len(uses) == 1
            fuels: list[Cell] = [(alone and fuel) or code for fuel in column("fuel")]
            sets.append((fuels, columns[name], column(f"{code}_cost", *["cost"] * alone)))
    read, skipped = BillsRead(notes=imported.notes), 0
    for fuels, amounts, costs in sets:
        cells = [fuels, *dates, amounts, column("unit", "used_on_site_unit"), costs, *rest]
        for owner, bill in zip(owners, map(Bill._make, zip(*cells, strict=True)), strict=True):
            if type(bill.fuel) is Problem and is_not_energy(bill.fuel.text):
                skipped += 1
            elif bill.amount is not None or "amount" in columns:
                read.bills.setdefault(owner, []).append(with_its_unit(bill))
    if skipped:
        read.notes.append(f"Left out as water or waste: {counted(skipped, 'bill')}.")
    return read


def with_its_unit(bill: Bill) -> Bill:
    if type(bill.amount) is not str:
        return bill
    amount, unit = amount_and_unit(bill.amount)
    if isinstance(bill.unit, str) and bill.unit != unit:
        clash = f"the unit is {bill.unit} here and {unit} at the amount or its header."
        return bill._replace(amount=amount, unit=Problem(bill.unit, clash))
    return bill._replace(amount=amount, unit=unit)


def pasted_bills(text: str) -> list[Bill] | None:
    """The bills of text that starts with a header row. None if it has none."""
    from engine.readers.delimited import read_delimited

    layouts = bill_layouts([read_delimited(text.encode(), "The pasted text")])
    if not any(layout.wanted for layout in layouts):
        return None
    bills = bills_from(layouts).bills.values()
    return [bill._replace(row=None) for of_one in bills for bill in of_one]
