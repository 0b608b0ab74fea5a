"""A table with one reading a row, gathered into tests; and a house's tests, one after another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from engine.airtightness.blower_door.fields import (
    CONDITIONS,
    DAY,
    DEPRESSURISATION,
    FLOW,
    MEASUREMENTS,
    PRESSURE,
    PRESSURISATION,
    RECORD,
    RESULTS,
)
from engine.airtightness.energy.fields import PRICES
from engine.airtightness.fields import EARLIER_TESTS, HOUSE
from engine.inputs.fields import YES_OR_NO, Choice, Option, as_text
from engine.inputs.numeric_fields import Entry
from engine.inputs.problems import Cell, Problem, Row, with_cells
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.words import key

_DIRECTION = Choice(
    "direction", "Direction",
    "Depressurisation if blank, unless the test has runs of both signs.",
    "test direction|mode|test mode|sens",
    options=(
        Option("depressurisation", "Depressurisation",
               "depressurization|depress|depressurize|depressurise|d"),
        Option("pressurisation", "Pressurisation", "pressurization|press|pressurize|pressurise|p"),
    ),
)  # fmt: skip
_EXCLUDED = Choice(
    "excluded", "Excluded", "Leaves the reading out of the fit.", "exclude", options=YES_OR_NO
)
_OF_THE_HOUSE = (
    replace(HOUSE["volume_m3"], needed=False),
    *CONDITIONS,
    replace(DAY, spellings="date|test date|date of test|date du test"),
    *RECORD[1:],
)
READING = Schema(
    "reading",
    (replace(HOUSE.identity, spellings=f"{HOUSE.identity.spellings}|test|test id"),
     PRESSURE, FLOW, _DIRECTION, _EXCLUDED, *_OF_THE_HOUSE),
    unique_names=False, named_by_sheet=True,
)  # fmt: skip


_NOT_IN_FILES = ("notes", "target_ach50", "code_level", *(f.name for f in PRICES.values()))
"""What an auditor adds to a house that still holds after its retrofit."""
_OF_A_TEST = (
    "ach50",
    *(field.name for field in (*MEASUREMENTS, *RECORD) if field.name != "envelope_area_m2"),
)


def houses_of(readings: Iterable[Row]) -> list[Row]:
    """In order of first appearance. A blank ID, day or direction is that of the row above. Tests
    of one house on several days make one house, with the latest as its test."""
    houses: dict[Cell, dict[Cell, list[Row]]] = {}
    name: Cell = None
    for reading in readings:
        name = reading.get("house_id", name)
        days = houses.setdefault(name, {})
        earlier = days.setdefault(reading.get(DAY.name, next(reversed(days), None)), [])
        direction = earlier[-1].get("direction") if earlier else None
        earlier.append(with_cells({"direction": direction}, reading))
    return [
        with_cells(reduce(retested, map(_house, days.values())), {"house_id": name})
        for name, days in houses.items()
    ]


def has_test(house: Row) -> bool:
    results = ("ach50", DEPRESSURISATION.name, PRESSURISATION.name, *(f.name for f in RESULTS))
    return not house.keys().isdisjoint(results)


def _without_test(house: Row) -> Row:
    return {name: cell for name, cell in house.items() if name not in _OF_A_TEST}


def archived(house: Row) -> Row:
    """The house with its test among the earlier ones, ready for the next."""
    if not has_test(house):
        return house
    test = house | ({"test_year": None} if DAY.name in house else {})
    earlier = EARLIER_TESTS.with_test(house.get(EARLIER_TESTS.name), test)
    return with_cells(_without_test(house), {EARLIER_TESTS.name: earlier, "test_year": None})


def retested(house: Row, test: Row) -> Row:
    """The house with another test. Unless its day is the same or unknown, which makes it a
    correction, the earlier of the two is kept."""
    ours, theirs = as_text(house.get(DAY.name)), as_text(test.get(DAY.name))
    test = with_cells({}, test)
    if not has_test(house) or not theirs or ours == theirs:
        record = {field.name: house[field.name] for field in RECORD if field.name in house}
        return _joined(_without_test(house) | record, test)
    if theirs < ours:
        return _joined(archived(test), house)
    return _joined(archived(house), test)


def _joined(first: Row, second: Row) -> Row:
    """The second's entries over the first's, with the earlier tests of both."""
    lines = "\n".join(as_text(row.get(EARLIER_TESTS.name)) for row in (first, second))
    distinct = "\n".join(dict.fromkeys(lines.splitlines()))
    return with_cells(first | second, {EARLIER_TESTS.name: EARLIER_TESTS.parse(distinct)})


def one_for_each_address(kept: Sequence[Row], houses: Iterable[Row]) -> list[Row]:
    """Files of one house before and after its retrofit become that house as it is now, with both
    tests. Of two files of one day, the one that comes later is taken as the later. `kept` are
    houses that stay in their rows, and that the others may join."""
    merged: list[Row] = []
    rows: dict[tuple[Cell, ...], int] = {}
    for house in (*kept, *houses):
        address = key(as_text(house.get("address")))
        is_known = any(map(str.isdigit, address)) and "source_file" in house and has_test(house)
        identity = (address, house.get("province"), house.get("year_built"))
        row = rows.setdefault(identity, len(merged)) if is_known else len(merged)
        if row == len(merged) or len(merged) < len(kept):
            merged.append(house)
        elif any(merged[row].get(name) != house.get(name) for name in _OF_A_TEST):
            before, after = sorted((merged[row], house), key=lambda h: as_text(h.get(DAY.name)))
            earlier = archived(before).get(EARLIER_TESTS.name)
            entered = {name: cell for name, cell in before.items() if name in _NOT_IN_FILES}
            merged[row] = _joined(entered | {EARLIER_TESTS.name: earlier}, after)
        else:
            merged.append(house)
    return merged


def _house(rows: list[Row]) -> Row:
    up = [row for row in rows if row.get("direction") == "pressurisation"]
    down = [row for row in rows if row.get("direction") != "pressurisation"]
    house = {field.name: _one_value(field.name, rows) for field in _OF_THE_HOUSE}
    if up and down:  # each direction may have its own baselines
        baselines = ("baseline_pa", "baseline_after_pa")
        own = [cell for name in baselines if isinstance(cell := _one_value(name, up), float)]
        house |= {name: _one_value(name, down) for name in baselines}
        house |= {"pressurisation_baseline_pa": sum(own) / len(own)} if own else {}
    for field, part in ((DEPRESSURISATION, down), (PRESSURISATION, up)):
        cell = field.cell(
            Entry(r.get(PRESSURE.name), r.get(FLOW.name), r.get("excluded") != "yes") for r in part
        )
        names = (PRESSURE.name, FLOW.name, "direction", "excluded")
        bad = next(
            (c for row in part for name in names if isinstance(c := row.get(name), Problem)), None
        )
        house[field.name] = replace(bad, text=as_text(cell)) if bad else cell
    return with_cells({}, house)


def _one_value(name: str, rows: list[Row]) -> Cell:
    values = list(dict.fromkeys(row[name] for row in rows if name in row))
    if problem := next((value for value in values if isinstance(value, Problem)), None):
        return problem
    if len(values) > 1:
        text = " or ".join(map(as_text, values[:3]))
        return Problem(text, f"the rows of this test disagree ({text}). Give each test its own ID.")
    return values[0] if values else None


def with_tests(
    houses: Sequence[Record], tests: list[Row], current: int
) -> tuple[list[Record], int]:
    """Put each test in the house of its ID, or in a new house. A test with no ID goes to the
    current house. Also gives the index of the first house changed."""
    records = list(houses)
    rows = {house.values.get("house_id"): row for row, house in reversed(list(enumerate(houses)))}
    rows[None] = current if houses else len(records)
    changed = []
    for test in tests:
        changed.append(row := rows.get(test.get("house_id"), len(records)))
        if row == len(records):
            records.append(Record())
        records[row] = Record(retested(records[row].values, test))
    return records, changed[0]
