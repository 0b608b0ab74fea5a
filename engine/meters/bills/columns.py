"""Matching a sheet's columns as bills: what the headers alone would get wrong."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from engine.inputs.dates import ORDERS, Order, date_readings
from engine.inputs.fields import as_text
from engine.inputs.words import key
from engine.meters.bills.fields import BILL, FUEL_COLUMNS, unit_named
from engine.sheets.grid import Grid, put
from engine.sheets.headers import meanings
from engine.sheets.layout import Layout, Match, find_layout, has_cells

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
