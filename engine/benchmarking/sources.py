"""Buildings and their bills from the files that auditors bring."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.benchmarking import billing, portfolio_manager
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.own.columns import folded, widened
from engine.inputs.dates import Order
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Row
from engine.inputs.schema import Schema, to_rows
from engine.inputs.words import counted, key, listed, words
from engine.meters.bills import fuels
from engine.meters.bills.columns import bill_layouts
from engine.meters.bills.reading import (
    BillsRead,
    bills_from,
    bills_unasked,
    read_bills,
)
from engine.meters.green_button import is_green_button
from engine.sheets.grid import Grid
from engine.sheets.headers import meanings
from engine.sheets.importing import import_layouts, require_answers
from engine.sheets.layout import Layout, Match, find_layout, has_cells
from engine.subject import Model

_TOTALS = frozenset(f"{code}_kwh" for code in fuels.FUELS)
_REPEATED = replace(BUILDING, unique_names=False)
_READ_ASIDE = ("Uses", "Use Details", "Meters")
_EUI_OF_A_YEAR = re.compile(r"(?i)(?:site[ _])?eui[ _](\d{4})[ _](.+)")


@dataclass
class Sheets:
    """A file's sheets, each matched as buildings and as bills."""

    grids: list[Grid]
    buildings: list[Layout]
    bills: list[Layout]
    schema: Schema
    """Of the buildings."""

    @property
    def has_buildings(self) -> bool:
        return any(layout.wanted for layout in self.buildings)

    @property
    def has_bills(self) -> bool:
        return any(layout.wanted for layout in self.bills)


@dataclass
class Portfolio:
    buildings: list[Row] = field(default_factory=list)
    bills: int = 0
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """What the preview of an import could not have shown."""


def _schema_for(model: Model) -> Schema:
    """With the columns of the user's own that the model in use reads."""
    if model is None:
        return BUILDING
    from engine.benchmarking.model import model_of  # the window starts without XGBoost

    return widened(BUILDING, model_of(model).own_columns)


def sheets_of(path: Path, order: Order | None = None, model: Model = None) -> Sheets:
    from engine.sheets.reading import read_grids  # the window starts without the file readers

    grids = [portfolio_manager.with_area_units(g) for g in read_grids(path) if has_cells(g)]
    if not grids:
        raise InputError(f"{path.name} is empty.")
    if {"Inputs", "Results"} <= {grid.name for grid in grids}:  # a workbook of our own
        grids = [grid for grid in grids if grid.name in ("Inputs", "Bills")]
    schema = _schema_for(model)
    bills, layouts = bill_layouts(grids, order), [_checked(find_layout(g, schema)) for g in grids]
    for at, (as_bills, layout) in enumerate(zip(bills, layouts, strict=True)):
        if as_bills.wanted and _needed(layout) and not _repeats_buildings(layout):
            bills[at] = replace(as_bills, wanted=False)
        elif as_bills.wanted:
            kept = (Match(m.header) if _is_billed(m) else m for m in layout.matches)
            layouts[at] = replace(layout, matches=tuple(kept), wanted=bool(_needed(layout)))
    usable = [one.wanted and len(one.fields) > 1 and _has_rows(one) for one in layouts]
    most = max((_needed(one) for one, ok in zip(layouts, usable, strict=True) if ok), default=0)
    wanted = [ok and _needed(one) == most for one, ok in zip(layouts, usable, strict=True)]
    if not most:  # only names: one list of them is enough
        wanted = [ok and not any(wanted[:at]) for at, ok in enumerate(wanted)]
    layouts = [replace(a, wanted=b) for a, b in zip(layouts, wanted, strict=True)]
    return Sheets(grids, layouts, bills, schema)


def _needed(layout: Layout) -> int:
    return sum(one.needed for one in layout.fields)


def _has_rows(layout: Layout) -> bool:
    return any(as_text(cell) for row in layout.grid.rows[layout.first_row :] for cell in row)


def _is_billed(match: Match) -> bool:
    return bool(match.field and match.field.name.endswith(("_kwh", "_cost", "year")))


def _repeats_buildings(layout: Layout) -> bool:
    """A table of bills that describes the building again on each of its rows."""
    named = [i for i, m in enumerate(layout.matches) if m.field in BUILDING.fields[:4]]
    rows = range(layout.first_row, len(layout.grid.rows))
    seen = [one for row in rows if any(one := tuple(layout.grid.cell(row, i) for i in named))]
    return len(set(seen)) < len(seen)


def _checked(layout: Layout) -> Layout:
    """A fuel in a unit that cannot be read is asked about: unused, it would shorten the total.
    Of columns like `eui_2019_kwh_m2`, the latest year's is the site EUI."""
    matches = [_asked_about(match) for match in layout.matches]
    years = [
        (m[1], at, m[2])
        for at, one in enumerate(matches)
        if (m := _EUI_OF_A_YEAR.match(one.header))
    ]
    if years:
        year, at, unit = max(years)
        for meaning in meanings(BUILDING, f"site eui {unit}"):
            if meaning.unit and meaning.field not in layout.fields:
                note = f"is the latest year, {year}, and was read as the site EUI"
                matches[at] = Match(matches[at].header, meaning.field, meaning.unit, note=note)
    return replace(layout, matches=tuple(matches))


def _asked_about(match: Match) -> Match:
    *name, unit = words(match.header) or ("",)
    repeats = any(meaning.unit for meaning in meanings(BUILDING, match.header))
    if not match.field and not repeats and (fuels.two_faced(unit) or fuels.UNITS.find(unit)):
        for meaning in meanings(BUILDING, " ".join(name)):
            if meaning.field.name in _TOTALS:
                question = fuels.two_faced(unit) or f"“{unit}” is no unit of this fuel."
                return Match(match.header, meaning.field, question=question)
    return match


def portfolio_of(sheets: Sheets) -> Portfolio:
    """From sheets whose questions are answered."""
    portfolio = Portfolio()
    for layout, as_bills in zip(sheets.buildings, sheets.bills, strict=True):
        if layout.wanted:
            imported = import_layouts([layout], _REPEATED if as_bills.wanted else BUILDING)
            rows = list(map(folded, to_rows(imported.columns)))
            for header in portfolio_manager.from_report_columns(rows, layout, imported.rows):
                imported.notes = [note.replace(f"{header}, ", "") for note in imported.notes]
            if as_bills.wanted:
                rows = list({billing.owner_of(row): row for row in reversed(rows)}.values())[::-1]
            portfolio.buildings += rows
            portfolio.notes += imported.notes
    portfolio.warnings += portfolio_manager.from_other_sheets(portfolio.buildings, sheets.grids)
    portfolio.warnings += _with_whole_zip_codes(portfolio.buildings)
    if sheets.has_bills:
        add_bills(portfolio, bills_of(sheets))
    unread = [b.grid.name for a, b in zip(sheets.buildings, sheets.bills, strict=True)
              if not a.wanted and not b.wanted and b.grid.name not in _READ_ASIDE]  # fmt: skip
    portfolio.notes += [f"Sheets not read: {listed(unread)}."] if unread else []
    return portfolio


def bills_of(sheets: Sheets) -> BillsRead:
    return _without_submeters(bills_from(sheets.bills), sheets.grids)


def _without_submeters(read: BillsRead, grids: Sequence[Grid]) -> BillsRead:
    submeters = portfolio_manager.meters_left_out(grids)
    for bills in read.bills.values() if submeters else ():
        bills[:] = [b._replace(note="leave out") if b.meter in submeters else b for b in bills]
    return read


def _with_whole_zip_codes(buildings: list[Row]) -> list[str]:
    """A spreadsheet drops the zero of 05055."""
    short = [
        building
        for building in buildings
        if re.fullmatch(r"\d{4}", as_text(building.get("postal_code")))
        and key(as_text(building.get("country"))) in ("", "us", "usa", "unitedstates")
    ]
    for building in short:
        building["postal_code"] = f"0{building['postal_code']}"
    return [f"A leading zero was put back on {counted(len(short), 'ZIP code')}."] * bool(short)


def add_bills(portfolio: Portfolio, read: BillsRead) -> None:
    """A bill for the same meter and dates as an earlier file's replaces it."""
    billed = billing.with_bills(portfolio.buildings, read, add=not portfolio.buildings)
    portfolio.buildings, portfolio.bills = billed.buildings, portfolio.bills + billed.count
    portfolio.notes += read.notes
    if billed.superseded:
        portfolio.warnings.append(
            f"Replaced by a later file: {counted(billed.superseded, 'bill')}."
        )
    if names := [number or name or "(blank)" for number, name in billed.strangers]:
        more = [f"{len(names) - 5:,} more"] * (len(names) > 5)
        strangers = f"no building has the ID {listed(names[:5] + more, 'or')}"
        if billed.strangers == [("", "")] and not billed.count:
            raise InputError("The bills name no building, and there are several. Give only theirs.")
        if not billed.count:
            raise InputError(f"No bill can be used: {strangers}. Give both tables the same IDs.")
        portfolio.warnings.append(f"Some bills were left out: {strangers}.")


def _bills_in_file(path: Path, order: Order | None) -> BillsRead:
    if is_green_button(path):
        return read_bills(path)
    from engine.sheets.reading import read_grids

    grids = read_grids(path)
    return _without_submeters(bills_unasked(bill_layouts(grids, order), path), grids)


def read_portfolio(
    path: Path, bills: Sequence[Path] = (), order: Order | None = None, model: Model = None
) -> Portfolio:
    """With nobody to ask: whatever is ambiguous is refused by name."""
    if is_green_button(path):
        portfolio = Portfolio([{"building_id": path.stem}])
        add_bills(portfolio, read_bills(path))
    else:
        sheets = sheets_of(path, order, model)
        require_answers([*sheets.buildings, *sheets.bills])
        portfolio = portfolio_of(sheets)
        if not portfolio.buildings:
            raise InputError(
                f"{path.name} has no buildings under a header such as building_type, floor_area_m2."
            )
        given = {one.name for sheet in sheets.buildings if sheet.wanted for one in sheet.fields}
        if (missing := BUILDING.lacks(given)) and not sheets.has_bills:
            raise InputError(" ".join([f"{path.name} has {missing}.", *portfolio.notes]))
    for file in bills:
        add_bills(portfolio, _bills_in_file(file, order))
    return portfolio
