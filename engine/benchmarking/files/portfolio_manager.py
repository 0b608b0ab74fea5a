"""What Portfolio Manager's files keep outside the plain columns of a building's row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.benchmarking.fields import BUILDING
from engine.benchmarking.uses import MIXED, PARKING
from engine.inputs.fields import as_text
from engine.inputs.problems import Cell, Row
from engine.inputs.units import AREA
from engine.inputs.words import key
from engine.readers.grid import Grid, cell_at
from engine.readers.headers import meanings
from engine.readers.layout import Layout

_ID = "portfoliomanagerid"
_ROWS_SEARCHED = 12
_USE_WITH_AREA = re.compile(r"\s*(.+?) \((\d+(?:\.\d+)?)\)(?:,|$)")
_SUMMED = frozenset(("workers", "computers"))
Areas = list[tuple[str, float]]


def _header(grid: Grid, *names: str) -> tuple[int, list[str]] | None:
    """The first row that has all these headers, and its headers as keys."""
    for index, row in enumerate(grid.rows[:_ROWS_SEARCHED]):
        keys = [key(as_text(cell)) for cell in row]
        if set(names) <= set(keys):
            return index, keys
    return None


def _entries(grids: Sequence[Grid], *names: str) -> Iterator[dict[str, str]]:
    """The rows of the sheets with these headers. Design sheets are of what is not yet built."""
    for grid in grids:
        if not grid.name.startswith("Design") and (found := _header(grid, *names)):
            header_row, keys = found
            for row in grid.rows[header_row + 1 :]:
                yield {name: as_text(cell_at(row, column)) for column, name in enumerate(keys)}


def is_read_aside(grid: Grid) -> bool:
    """Whether it is a download's sheet that only adds to the buildings or the bills."""
    return grid.name in ("Uses", "Use Details", "Meters") and bool(_header(grid, _ID))


def meters_left_out(grids: Sequence[Grid]) -> set[str]:
    """Submeters, whose use another meter already holds."""
    meter, included = "portfoliomanagermeterid", "includedinpropertymetrics"
    return {one[meter] for one in _entries(grids, meter, included) if one[included] == "No"}


def _with_uses(building: Row, areas: Areas) -> Row:
    """The two largest uses beside the type, or the three largest of a mixed-use property."""
    by_use: dict[str, float] = {}
    for name, area in areas:
        use = BUILDING["building_type"].parse(name)
        if area and use != PARKING:
            code = use if isinstance(use, str) else "other"
            by_use[code] = by_use.get(code, 0) + area
    ranked = sorted(by_use, key=lambda code: -by_use[code])
    if len(ranked) < 2 or "second_use" in building:
        return {}
    main = building.get("building_type")
    main = ranked[0] if main == MIXED or main not in ranked else main
    cells: Row = {"building_type": main}
    for which, use in zip(("second", "third"), (u for u in ranked if u != main), strict=False):
        cells[f"{which}_use"] = use
        cells[f"{which}_use_pct"] = round(100 * by_use[use] / sum(by_use.values()), 2)
    return cells


def _detail(name: str, text: str) -> Row:
    """A use detail, if a field takes it. `All of it - 100%` is a share."""
    fields = [meaning.field for meaning in meanings(BUILDING, name)]
    if len(fields) != 1 or fields[0].needed:
        return {}
    cell = fields[0].parse(text.rpartition(" - ")[2], decimal=".")
    return {fields[0].name: cell} if isinstance(cell, float | int | str) else {}


class _Use(NamedTuple):
    area_m2: float
    name: str
    kind: str


class _Detail(NamedTuple):
    since: str
    cell: Cell
    is_default: bool


def _uses(grids: Sequence[Grid]) -> dict[str, list[_Use]]:
    uses: dict[str, list[_Use]] = {}
    for one in _entries(grids, _ID, "propertyusename", "usetype", "grossfloorareaforuse"):
        unit = AREA.find(one.get("grossfloorareaunits", ""))
        area = BUILDING["floor_area_m2"].parse(one["grossfloorareaforuse"], unit)
        if isinstance(area, float) and one["usetype"] != "Parking":
            uses.setdefault(one[_ID], []).append(_Use(area, one["propertyusename"], one["usetype"]))
    return uses


def _details(grids: Sequence[Grid]) -> dict[str, dict[tuple[str, str], _Detail]]:
    """For each property, the latest value by use and field."""
    details: dict[str, dict[tuple[str, str], _Detail]] = {}
    for one in _entries(grids, _ID, "propertyusename", "detailname", "detailvalue"):
        for field, cell in _detail(one["detailname"], one["detailvalue"]).items():
            known, at = details.setdefault(one[_ID], {}), (one["propertyusename"], field)
            since = one.get("detailcurrentasofdate", "")
            if at not in known or since >= known[at].since:
                known[at] = _Detail(since, cell, one.get("defaultvalue") == "Yes")
    return details


def from_other_sheets(buildings: list[Row], grids: Sequence[Grid]) -> list[str]:
    """Add a download's uses to its buildings, and the details of the largest. Returns notes."""
    uses, details, defaults = _uses(grids), _details(grids), False
    for building in buildings if uses or details else ():
        number = as_text(building.get("building_id"))
        own = uses.get(number, [])
        building |= _with_uses(building, [(use.kind, use.area_m2) for use in own])
        for (use, field), detail in details.get(number, {}).items():
            so_far = building.get(field, 0.0)
            if field in _SUMMED and isinstance(so_far, float) and isinstance(detail.cell, float):
                building[field] = so_far + detail.cell
            elif not own or use == max(own).name:
                building[field] = detail.cell
            defaults |= detail.is_default
    note = "Some use details are Portfolio Manager's defaults, not observations."
    return [note] if defaults else []


def _use_columns(layout: Layout) -> Iterator[tuple[int, str, str]]:
    """Each `Office - Weekly Operating Hours` and the like, with its use and its detail. The list
    of all uses has neither."""
    for column, match in enumerate(layout.matches):
        use, _, detail = match.header.rpartition(" - ")
        if match.field or match.given:
            continue
        if match.header.lower().startswith("list of all property use types (gfa)"):
            yield column, "", ""
        elif use and meanings(BUILDING, detail):
            kind = BUILDING["building_type"].parse(use)
            if isinstance(kind, str):
                yield column, kind, detail


def without_use_columns(layout: Layout) -> Layout:
    """They are read by `add_use_columns`, and so are not unused."""
    read = {column for column, *_ in _use_columns(layout)}
    matches = (replace(m, spent=True) if at in read else m for at, m in enumerate(layout.matches))
    return replace(layout, matches=tuple(matches))


def add_use_columns(buildings: list[Row], layout: Layout, rows: list[int]) -> None:
    """`rows` are the buildings' own, from 1."""
    for column, kind, detail in _use_columns(layout):
        for building, row in zip(buildings, rows, strict=True):
            text = as_text(layout.grid.cell(row - 1, column))
            if not kind:
                areas = [(name, float(area)) for name, area in _USE_WITH_AREA.findall(text)]
                building |= _with_uses(building, areas)
            elif building.get("building_type") == kind:
                building |= _detail(detail, text) | building
