"""One bill as it was entered, and the cell that holds all the bills of a record."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from engine.inputs.fields import Field, as_text
from engine.inputs.problems import Cell, Place, Problem, Value
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import counted


class Bill(NamedTuple):
    """Each cell is as `BILL`'s field of that name gave it. Dates are ISO text."""

    fuel: Cell = None
    start: Cell = None
    end: Cell = None
    amount: Cell = None
    unit: Cell = None
    cost: Cell = None
    meter: Cell = None
    temperature_c: Cell = None
    demand_kw: Cell = None
    note: Cell = None
    row: Cell = None


def _problem(stored: dict[str, Any]) -> Problem | Place:
    return Problem(**stored) if "message" in stored else Place(**stored)


_encode = json.JSONEncoder(default=asdict, separators=(",", ":"), ensure_ascii=False).encode
_decode = json.JSONDecoder(object_hook=_problem).decode


def bills_cell(bills: Iterable[Bill]) -> Cell:
    """Text, so that it is saved, compared and undone like any other cell."""
    kept = list(bills)
    return _encode(kept) if kept else None


def bills_in(cell: Cell) -> list[Bill]:
    return [Bill(*cells) for cells in _decode(cell)] if isinstance(cell, str) else []


@dataclass(frozen=True, eq=False, kw_only=True)
class BillList(Field):
    """A record's bills. They come from a table of their own, never from a column."""

    in_template: bool = False

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        return None

    def export(self, cell: Cell, system: UnitSystem) -> Value | None:
        return counted(len(bills_in(cell)), "bill") if cell else None

    def accepts(self, system: UnitSystem) -> str:
        return "A table of bills"


def _identity(bill: Bill) -> tuple[str, ...]:
    return tuple(as_text(cell) for cell in (bill.fuel, bill.meter, bill.start, bill.end))


def superseded(old: Sequence[Bill], new: Sequence[Bill]) -> list[Bill]:
    """The old bills for which new ones give other figures: the same fuel, meter and dates."""
    again = {_identity(bill) for bill in new}
    same = {(_identity(bill), bill.amount, bill.unit, bill.cost) for bill in new}
    return [
        bill
        for bill in old
        if _identity(bill) in again
        and (_identity(bill), bill.amount, bill.unit, bill.cost) not in same
    ]


def merged(old: Sequence[Bill], new: Sequence[Bill], *, replace: bool = True) -> list[Bill]:
    """Both lists, with a bill that both hold only once. `replace` drops the superseded ones."""
    again = {_identity(bill) for bill in new}
    rivals = () if replace else superseded(old, new)
    return [*(bill for bill in old if _identity(bill) not in again or bill in rivals), *new]
