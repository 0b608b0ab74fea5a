"""Telling a file of bills from a series, and making meters of its bills."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median

from engine.baseline import fields
from engine.inputs.dates import ORDERS, Date, Order, date_readings
from engine.inputs.fields import as_text
from engine.inputs.problems import Cell, InputError, Row
from engine.inputs.words import key, listed
from engine.readers import green_button
from engine.readers.bills import BillsRead, bill_layouts, bills_unasked, read_bills
from engine.readers.delimited import decode, read_delimited
from engine.readers.grid import Grid
from engine.readers.layout import Layout, Match
from engine.readers.opening import is_workbook, read_content, read_grids
from engine.site.bills import BILL, FUEL_COLUMNS, Bill, bills_cell, bills_in, merged, unit_named
from engine.site.fuels import FUEL_OF_UNIT, FUELS
from engine.site.series.units import bare_name, unit_in

_HEAD_BYTES, _ROWS_JUDGED = 60_000, 200
_SHORTEST_DAYS = 7
_USES = (BILL["amount"], *(use for use, _ in FUEL_COLUMNS.values()))
_MONTH = BILL["month"]
_SIGNS = ("start", "days", "month", "delivered", "fuel")


def holds_bills(path: Path) -> bool:
    """Whether its rows are periods of a week or more with a start and an end, or read dates."""
    try:
        if green_button.is_green_button(path):
            return not green_button.read_green_button(path).meters
        return any(map(_is_bills, bill_layouts(_heads(path), "day first")))
    except InputError:
        return False  # the reader of series says what is wrong with it


def _heads(path: Path) -> list[Grid]:
    content = read_content(path)
    if is_workbook(content) or len(content) <= _HEAD_BYTES:
        return read_grids(path)
    head = decode(content[:_HEAD_BYTES], path.name).rpartition("\n")[0]
    return [read_delimited(head.encode(), path.name)]


def _is_bills(layout: Layout) -> bool:
    named = {match.field.name: match.header for match in layout.matches if match.field}
    if not named.keys() & set(_SIGNS) and key(named.get("end", "date")) == "date":
        return False
    if not layout.wanted and not {"end"} < named.keys() & {"start", "end", "days"}:
        return False
    rows = layout.grid.rows[layout.first_row :][:_ROWS_JUDGED]
    dated = [at for at, match in enumerate(layout.matches) if isinstance(match.field, Date)]
    monthly = [at for at, match in enumerate(layout.matches) if match.field is _MONTH]
    columns = ([row[at] for row in rows if at < len(row)] for at in dated or monthly)
    return any(_far_apart(cells if dated else list(map(_MONTH.parse, cells))) for cells in columns)


def _far_apart(cells: Sequence[object]) -> bool:
    for order in ORDERS:
        dates = [ways[order] for ways in map(date_readings, cells) if order in ways]
        steps = [abs((b - a).days) for a, b in pairwise(dates) if a != b]
        if steps and 2 * len(dates) > len(cells) and median(steps) >= _SHORTEST_DAYS:
            return True
    return False


def meters_of(read: BillsRead, name: str = "", only: str = "") -> list[Row]:
    """One for each building, fuel and meter. `only` names a fuel, a building or a meter."""
    groups: dict[tuple[str, str, str], list[Bill]] = {}
    wanted_fuel = BILL["fuel"].parse(only)
    unknown: dict[str, list[Bill]] = {}
    for owner, bills in read.bills.items():
        building = owner[0] or owner[1]
        for bill in bills:
            fuel, meter = _fuel(bill), as_text(bill.meter)
            if not isinstance(fuel, str):  # each of the building's meters then names the fault
                unknown.setdefault(building, []).append(bill)
            elif not only or fuel == wanted_fuel or key(only) in map(key, (*owner, meter)):
                groups.setdefault((building, fuel, meter), []).append(bill)
    for building in () if only else sorted(unknown.keys() - {group[0] for group in groups}):
        groups[building, "", ""] = []
    varying = [len(set(part)) > 1 for part in zip(*groups, strict=True)]
    meters: list[Row] = []
    for (building, fuel, meter), bills in groups.items():
        label = FUELS[fuel].label if fuel else ""
        cell = bills_cell(bills + unknown.get(building, []))
        if name:
            parts = [building * varying[0], label if varying[1] else name, meter * varying[2]]
        else:
            parts = [building, label, meter * varying[2]]
        title = ", ".join(dict.fromkeys(filter(None, parts))) or "Bills"
        meters.append({fields.NAME.name: title, fields.BILLS.name: cell})
    return meters


def with_more(values: Row, meters: Sequence[Row]) -> Row | None:
    """A meter with the later bills of its fuel, if just one of `meters` has that fuel. Where two
    bills disagree both stay, and the baseline asks which is right."""
    old = bills_in(values.get(fields.BILLS.name))
    offered = (bills_in(meter[fields.BILLS.name]) for meter in meters)
    same = [new for new in offered if _fuel(new[0]) in map(_fuel, old)]
    if len(same) != 1:
        return None
    return values | {fields.BILLS.name: bills_cell(merged(old, same[0], replace=False))}


def _fuel(bill: Bill) -> Cell:
    return bill.fuel or FUEL_OF_UNIT.get(as_text(bill.unit))


def asked_meters(
    path: Path, targets: Sequence[str], temperature: str, order: Order | None
) -> tuple[list[Row], list[str], bool]:
    """The meters that a command names, by their column or as `meters_of` takes them. Also notes,
    and whether the temperature is one of the file's own columns."""
    if green_button.is_green_button(path):
        read = read_bills(path)
        return [m for t in targets for m in _required(read, t, t, path)], read.notes, False
    layouts = [_with_temperature(one, temperature) for one in bill_layouts(read_grids(path), order)]
    meters: list[Row] = []
    notes: list[str] = []
    for target in targets:
        own = [_only(one, at, notes) for one in layouts if (at := _column(one, target)) is not None]
        read = bills_unasked(own or layouts, path)
        meters += _required(read, target, "" if own else target, path)
        notes += read.notes if len(targets) == 1 else ()
    return meters, notes, any(_column(one, temperature) is not None for one in layouts)


def _required(read: BillsRead, target: str, only: str, path: Path) -> list[Row]:
    if meters := meters_of(read, target, only):
        return meters
    there = [f"“{meter[fields.NAME.name]}”" for meter in meters_of(read)][:12] or ["nothing"]
    raise InputError(
        f"{path.name} has no column, fuel or building “{target}”. It has bills for {listed(there)}."
    )


def _column(layout: Layout, name: str) -> int | None:
    for spell in (key, lambda text: key(bare_name(text))):
        for at, match in enumerate(layout.matches):
            if spell(match.header) == spell(name):
                return at
    return None


def _with_temperature(layout: Layout, name: str) -> Layout:
    at, field = _column(layout, name), BILL["temperature_c"]
    return layout if at is None or layout.matches[at].field is field else layout.matched(at, field)


def _only(layout: Layout, at: int, notes: list[str]) -> Layout:
    """With one column of use. One that the header does not explain is taken as the amount."""
    matches = [
        Match(match.header) if match.field in _USES and column != at else match
        for column, match in enumerate(layout.matches)
    ]
    if (header := matches[at].header) and matches[at].field not in _USES:
        unit = unit_named(unit_in(header))
        if not unit and BILL["unit"] not in layout.fields:
            unit = unit_named("kWh")
            notes.append(f"“{header}” names no unit. It was read as kWh.")
        matches[at] = Match(header, BILL["amount"], unit)
    return replace(layout, matches=tuple(matches), wanted=True)
