"""Buildings and their bills from the files that auditors bring."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.analysis import Model
from engine.benchmarking.custom.columns import folded
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.files import billing, portfolio_manager
from engine.benchmarking.files.matching import Sheets, sheets_of
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Row
from engine.inputs.schema import to_rows
from engine.inputs.words import counted, key, some_of
from engine.readers.answers import NO_ANSWERS, TableAnswers
from engine.readers.bills import BillsRead, bill_layouts, bills_from, bills_unasked, read_bills
from engine.readers.green_button import is_green_button
from engine.readers.grid import Grid
from engine.readers.importing import (
    HOW_TO_SUPPLY,
    import_layouts,
    nothing_found,
    require_answers,
    sheets_not_read,
)
from engine.readers.opening import read_grids

_REPEATED = replace(BUILDING, unique_names=False)


@dataclass
class ImportedBuildings:
    buildings: list[Row] = field(default_factory=list)
    bills: int = 0
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """What the preview of an import could not have shown."""


def portfolio_of(sheets: Sheets) -> ImportedBuildings:
    """From sheets whose questions are answered."""
    portfolio = ImportedBuildings()
    for layout, as_bills in zip(sheets.buildings, sheets.bills, strict=True):
        if layout.wanted:
            imported = import_layouts(
                [portfolio_manager.without_use_columns(layout)],
                _REPEATED if as_bills.wanted else BUILDING,
            )
            rows = list(map(folded, to_rows(imported.columns)))
            portfolio_manager.add_use_columns(rows, layout, imported.rows)
            if as_bills.wanted:
                rows = _each_building_once(rows)
            portfolio.buildings += rows
            portfolio.notes += imported.notes + imported.word_notes()
    portfolio.warnings += portfolio_manager.from_other_sheets(portfolio.buildings, sheets.grids)
    portfolio.warnings += _with_whole_zip_codes(portfolio.buildings)
    if sheets.has_bills:
        add_bills(portfolio, bills_of(sheets))
    portfolio.notes += sheets_not_read(sheets.buildings)
    return portfolio


def _each_building_once(rows: list[Row]) -> list[Row]:
    """As its first bill describes it, and in the order of their last bills."""
    last_to_first = {billing.owner_of(row): row for row in reversed(rows)}
    return list(reversed(last_to_first.values()))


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
    return [f"A leading zero was put back on {counted(len(short), 'ZIP code')}."] if short else []


def add_bills(portfolio: ImportedBuildings, read: BillsRead) -> None:
    """A bill for the same meter and dates as an earlier file's replaces it."""
    billed = billing.with_bills(portfolio.buildings, read, add=not portfolio.buildings)
    portfolio.buildings, portfolio.bills = billed.buildings, portfolio.bills + billed.count
    portfolio.notes += read.notes
    if billed.superseded:
        portfolio.warnings.append(
            f"Replaced by a later file: {counted(billed.superseded, 'bill')}."
        )
    if names := [number or name or "(blank)" for number, name in billed.strangers]:
        strangers = f"no building has the ID {some_of(names, 5, 'or')}"
        if billed.strangers == [("", "")] and not billed.count:
            raise InputError("The bills name no building, and there are several. Give only theirs.")
        if not billed.count:
            raise InputError(f"No bill can be used: {strangers}. Give both tables the same IDs.")
        portfolio.warnings.append(f"Some bills were left out: {strangers}.")


def _bills_in_file(path: Path, answers: TableAnswers) -> BillsRead:
    if is_green_button(path):
        return read_bills(path, answers)
    grids = read_grids(path, answers)
    return _without_submeters(bills_unasked(bill_layouts(grids, answers), path), grids)


def read_portfolio(
    path: Path,
    bills: Sequence[Path] = (),
    model: Model = None,
    answers: TableAnswers = NO_ANSWERS,
) -> ImportedBuildings:
    """With nobody to ask: whatever is ambiguous is refused by name."""
    if is_green_button(path):
        portfolio = ImportedBuildings([{"building_id": path.stem}])
        add_bills(portfolio, read_bills(path, answers))
    else:
        sheets = sheets_of(path, model=model, answers=answers)
        require_answers([*sheets.buildings, *sheets.bills])
        portfolio = portfolio_of(sheets)
        if not portfolio.buildings:
            raise InputError(nothing_found(path, sheets.buildings, BUILDING))
        given = {name for sheet in sheets.buildings if sheet.wanted for name in sheet.names}
        if (missing := BUILDING.lacks(given)) and not sheets.has_bills:
            raise InputError(
                " ".join([f"{path.name} has {missing}.", HOW_TO_SUPPLY, *portfolio.notes])
            )
    for file in bills:
        add_bills(portfolio, _bills_in_file(file, answers))
    return portfolio
