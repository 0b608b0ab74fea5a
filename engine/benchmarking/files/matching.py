"""Which of a file's sheets hold buildings and which bills, and what their columns mean."""

from dataclasses import dataclass, replace
from pathlib import Path

from engine.analysis import Model
from engine.benchmarking.custom.columns import widened
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.files.energy_columns import with_energy_judged
from engine.benchmarking.files.portfolio_manager import is_read_aside
from engine.inputs.problems import InputError
from engine.inputs.schema import Schema
from engine.readers.answers import NO_ANSWERS, TableAnswers
from engine.readers.bills import bill_layouts
from engine.readers.columns import Match
from engine.readers.grid import Grid
from engine.readers.headers import BY_WORDS
from engine.readers.layout import Layout, find_layout
from engine.readers.opening import read_grids

_DESCRIBING = ("building_id", "building_name", "building_type", "floor_area_m2")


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


def _schema_for(model: Model) -> Schema:
    """With the columns of the user's own that the model in use reads."""
    if model is None:
        return BUILDING
    from engine.benchmarking.model import model_of  # the window starts without XGBoost

    return widened(BUILDING, model_of(model).own_columns)


def sheets_of(path: Path, model: Model = None, answers: TableAnswers = NO_ANSWERS) -> Sheets:
    grids = list(filter(Grid.has_cells, read_grids(path, answers)))
    if not grids:
        raise InputError(f"{path.name} is empty.")
    if {"Inputs", "Results"} <= {grid.name for grid in grids}:  # a workbook of our own
        grids = [grid for grid in grids if grid.name in ("Inputs", "Bills")]
    schema = _schema_for(model)
    bills = bill_layouts(grids, answers)
    layouts = [
        find_layout(grid, schema, answers=answers, rules=with_energy_judged) for grid in grids
    ]
    for at, as_bills in enumerate(bills):
        if as_bills.wanted:
            layouts[at], bills[at] = _buildings_or_bills(layouts[at], as_bills)
    usable = [one.wanted and one.has_records and not is_read_aside(one.grid) for one in layouts]
    most = max((one.needed_count for one, ok in zip(layouts, usable, strict=True) if ok), default=0)
    wanted = [ok and one.needed_count == most for one, ok in zip(layouts, usable, strict=True)]
    if not most:  # only names: one list of them is enough
        wanted = [ok and not any(wanted[:at]) for at, ok in enumerate(wanted)]
    layouts = [
        replace(layout, wanted=ok, read_otherwise=as_bills.wanted or is_read_aside(layout.grid))
        for layout, ok, as_bills in zip(layouts, wanted, bills, strict=True)
    ]
    return Sheets(grids, layouts, bills, schema)


def _buildings_or_bills(as_buildings: Layout, as_bills: Layout) -> tuple[Layout, Layout]:
    """A sheet that reads as bills may be a table of buildings with dates in it, or be both."""
    # `Library` under `Site` names a bill's building, not its type.
    sure = tuple(Match(m.header) if m.rank > BY_WORDS else m for m in as_buildings.matches)
    as_buildings = replace(as_buildings, matches=sure)
    describes_buildings = as_buildings.needed_count > 0
    if describes_buildings and not _repeats_buildings(as_buildings):
        return as_buildings, replace(as_bills, wanted=False)
    kept = tuple(Match(m.header, spent=True) if _is_billed(m) else m for m in sure)
    return replace(as_buildings, matches=kept, wanted=describes_buildings), as_bills


def _is_billed(match: Match) -> bool:
    return not match.field or match.field.name.endswith(("_kwh", "_cost", "year"))


def _repeats_buildings(layout: Layout) -> bool:
    """A table of bills that describes the building again on each of its rows."""
    named = [i for i, m in enumerate(layout.matches) if m.field and m.field.name in _DESCRIBING]
    rows = range(layout.first_row, len(layout.grid.rows))
    seen = [one for row in rows if any(one := tuple(layout.grid.cell(row, i) for i in named))]
    return len(set(seen)) < len(seen)
