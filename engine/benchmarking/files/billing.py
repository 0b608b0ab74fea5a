"""Giving buildings their bills, and the bills their weather."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.inputs.fields import as_text
from engine.inputs.problems import Row
from engine.readers.bills import BillsRead, Owner
from engine.site.bills import Bill, bills_cell, bills_in, merged, superseded

_NAMES = ("building_id", "building_name")


@dataclass(frozen=True)
class Billed:
    buildings: list[Row]
    """One that got no bill is the very row that was given."""
    count: int
    superseded: int
    """Bills already there for which the new ones give other figures."""
    first: int
    """The first building that got any."""
    strangers: list[Owner]


def owner_of(building: Row) -> Owner:
    return as_text(building.get(_NAMES[0])), as_text(building.get(_NAMES[1]))


def _matched(name: str) -> str:
    return " ".join(name.casefold().split())


class _Directory:
    def __init__(self, buildings: Sequence[Row]) -> None:
        self._by_id: dict[str, list[int]] = {}
        self._by_name: dict[str, list[int]] = {}
        for row, building in enumerate(buildings):
            for index, text in zip((self._by_id, self._by_name), owner_of(building), strict=True):
                if text:
                    index.setdefault(_matched(text), []).append(row)

    def rows_of(self, owner: Owner) -> list[int]:
        """Where both sides have IDs, a shared name is not enough: names repeat."""
        number, name = map(_matched, owner)
        if number and self._by_id:
            return self._by_id.get(number) or self._by_name.get(number, [])
        return self._by_name.get(name or number) or self._by_id.get(name, [])


def with_bills(
    buildings: Sequence[Row],
    read: BillsRead,
    *,
    chosen: int | None = None,
    replace: bool = True,
    add: bool = False,
) -> Billed:
    """One building's bills go to the `chosen` or only building if either side is unnamed.
    With `add`, bills of an unknown building make a new one; otherwise it is a stranger."""
    rows, directory = list(buildings), _Directory(buildings)
    default = 0 if len(rows) == 1 else chosen if rows else None
    found: dict[int, list[Bill]] = {}
    strangers = []
    for owner, bills in read.bills.items():
        own = directory.rows_of(owner)
        alone = len(read.bills) == 1 and default is not None
        if alone and not own and not (any(owner) and any(owner_of(rows[default or 0]))):
            own = [default or 0]
        if add and not own:
            own = [len(rows)]
            rows.append({name: text for name, text in zip(_NAMES, owner, strict=True) if text})
        for row in own:
            found.setdefault(row, []).extend(bills)
        strangers += [owner] * (not own)
    rivals = 0
    for row, bills in found.items():
        old = bills_in(rows[row].get("bills"))
        rivals += len(superseded(old, bills)) if old else 0
        cell = bills_cell(merged(old, bills, replace=replace) if old else bills)
        rows[row] = rows[row] | {"bills": cell}
    return Billed(rows, sum(map(len, found.values())), rivals, min(found, default=0), strangers)
