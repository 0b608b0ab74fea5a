"""The meters that a command names in a file of bills."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.baseline import fields
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Row, with_cells
from engine.inputs.words import key, listed
from engine.readers import green_button
from engine.readers.answers import NO_ANSWERS, TableAnswers
from engine.readers.bill_words import words_of
from engine.readers.bills import BillsRead, bill_layouts, bills_unasked, read_bills
from engine.readers.columns import Match
from engine.readers.layout import Layout
from engine.readers.opening import read_grids
from engine.site import fields as site
from engine.site.bills import BILL, FUEL_COLUMNS, Bill, bills_cell, fuel_of
from engine.site.fuels import FUELS
from engine.site.series.units import bare_name

_USES = (BILL["amount"], *(use for use, _ in FUEL_COLUMNS.values()))


def meters_of(read: BillsRead, name: str = "", only: str = "") -> list[Row]:
    """One for each building, fuel and meter. `only` names a fuel, a building or a meter.
    With a `name`, each is called by that and by what tells it from the others."""
    groups: dict[tuple[str, str, str], list[Bill]] = {}
    wanted_fuel = BILL["fuel"].parse(only)
    unknown: dict[str, list[Bill]] = {}
    for owner, bills in read.bills.items():
        building = owner[0] or owner[1]
        for bill in bills:
            fuel, meter = fuel_of(bill), as_text(bill.meter)
            if not isinstance(fuel, str):  # each of the building's meters then names the fault
                unknown.setdefault(building, []).append(bill)
            elif not only or fuel == wanted_fuel or key(only) in map(key, (*owner, meter)):
                groups.setdefault((building, fuel, meter), []).append(bill)
    for building in () if only else sorted(unknown.keys() - {group[0] for group in groups}):
        groups[building, "", ""] = []
    several_buildings = len({building for building, _, _ in groups}) > 1
    several_fuels = len({fuel for _, fuel, _ in groups}) > 1
    several_meters = len({meter for _, _, meter in groups}) > 1
    meters: list[Row] = []
    for (building, fuel, meter), bills in groups.items():
        label = FUELS[fuel].label if fuel else ""
        cell = bills_cell(bills + unknown.get(building, []))
        parts = [
            building if several_buildings or not name else "",
            label if several_fuels or not name else name,
            meter if several_meters else "",
        ]
        title = ", ".join(dict.fromkeys(filter(None, parts))) or "Bills"
        named: Row = {fields.NAME.name: title, site.BILLS.name: cell}
        meters.append(with_cells(named, {fields.FUEL.name: fuel or None}))
    return meters


def asked_meters(
    path: Path, targets: Sequence[str], temperature: str, answers: TableAnswers = NO_ANSWERS
) -> tuple[list[Row], list[str], bool]:
    """The meters that a command names, by their column or as `meters_of` takes them. Also notes,
    and whether the temperature is one of the file's own columns."""
    if green_button.is_green_button(path):
        read = read_bills(path, answers)
        return [m for t in targets for m in _required(read, t, t, path)], read.notes, False
    grids = read_grids(path, answers)
    layouts = [_with_temperature(one, temperature) for one in bill_layouts(grids, answers)]
    meters: list[Row] = []
    notes: list[str] = []
    for target in targets:
        own = [_only(one, at) for one in layouts if (at := _column(one, target)) is not None]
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
    for spell in (key, lambda text: key(bare_name(text))) if name else ():
        for at, match in enumerate(layout.matches):
            if spell(match.header) == spell(name):
                return at
    return None


def _with_temperature(layout: Layout, name: str) -> Layout:
    at, field = _column(layout, name), BILL["temperature_c"]
    return layout if at is None or layout.matches[at].field is field else layout.matched(at, field)


def _only(layout: Layout, at: int) -> Layout:
    """With one column of use. One that the header does not explain is taken as the amount.
    No unit is asked for, since a saving in percent needs none."""
    matches = [
        Match(match.header) if match.field in _USES and column != at else match
        for column, match in enumerate(layout.matches)
    ]
    if (header := matches[at].header) and matches[at].field not in _USES:
        said = words_of(header)
        field = FUEL_COLUMNS[said.fuel][0] if said.fuel in FUELS else BILL["amount"]
        matches[at] = Match(header, field, said.unit)
    lacking = tuple(one for one in layout.lacking if one is BILL["fuel"])
    return replace(layout, matches=tuple(matches), wanted=True, lacking=lacking)
