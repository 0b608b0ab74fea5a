"""A table with one reading a row, gathered into one row for each house."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.airtightness.blower_door.fields import (
    CONDITIONS,
    DEPRESSURISATION,
    FIELDS,
    FLOW,
    PRESSURE,
    PRESSURISATION,
)
from engine.airtightness.fields import HOUSE
from engine.inputs.fields import YES_OR_NO, Choice, Option, as_text
from engine.inputs.numeric_fields import Entry
from engine.inputs.problems import Cell, Problem, Row, with_cells
from engine.inputs.records import Record
from engine.inputs.schema import Schema

_DIRECTION = Choice(
    "direction", "Direction", "Depressurisation if blank. The sign of a reading does not set it.",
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
    *(field for field in CONDITIONS if field.name != "ela_10pa_cm2"),
)
READING = Schema(
    "reading",
    (replace(HOUSE.identity, spellings=f"{HOUSE.identity.spellings}|test|test id"),
     PRESSURE, FLOW, _DIRECTION, _EXCLUDED, *_OF_THE_HOUSE),
    unique_names=False, named_by_sheet=True,
)  # fmt: skip


def houses_of(readings: Iterable[Row]) -> list[Row]:
    """In order of first appearance. A blank ID or direction is that of the row above."""
    tests: dict[Cell, list[Row]] = {}
    name: Cell = None
    for reading in readings:
        name = reading.get("house_id", name)
        earlier = tests.setdefault(name, [])
        direction = earlier[-1].get("direction") if earlier else None
        earlier.append(with_cells({"direction": direction}, reading))
    return [with_cells(_house(rows), {"house_id": name}) for name, rows in tests.items()]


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
    return house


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
    """Put each test in the house of its ID, in place of any test there, or in a new house. A test
    with no ID goes to the current house. Also gives the index of the first house changed."""
    records = list(houses)
    rows = {house.values.get("house_id"): row for row, house in reversed(list(enumerate(houses)))}
    rows[None] = current if houses else len(records)
    cleared: Row = dict.fromkeys(f.name for f in FIELDS if f.name != "envelope_area_m2")
    changed = []
    for test in tests:
        changed.append(row := rows.get(test.get("house_id"), len(records)))
        records += [Record()] * (row == len(records))
        records[row] = Record(with_cells(records[row].values, cleared | test))
    return records, changed[0]
