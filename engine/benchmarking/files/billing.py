"""Giving buildings their bills, and the bills their weather."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from engine.inputs.fields import as_text
from engine.inputs.problems import Row
from engine.readers.bills import BillsRead, Owner
from engine.site.bills import (
    Bill,
    bills_cell,
    bills_in,
    may_be_another_meter,
    merged,
    superseded,
    under_known_names,
)

_NAMES = ("building_id", "building_name")
Rivals = Literal["replace", "keep", "another meter"]
"""What to do with new bills that give other figures for dates already billed."""


@dataclass(frozen=True)
class Billed:
    buildings: list[Row]
    """One that got no bill is the very row that was given."""
    count: int
    superseded: int
    """Bills already there that the new ones replaced."""
    contested: int
    """Bills already there that stay beside new ones with other figures."""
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
    rivals: Rivals | None = None,
    add: bool = False,
) -> Billed:
    """One building's bills go to the `chosen` or only building if either side is unnamed.
    With `add`, bills of an unknown building make a new one; otherwise it is a stranger.
    Without `rivals`, a later bill corrects an earlier one, unless it may be another meter's."""
    rows, directory = list(buildings), _Directory(buildings)
    default = 0 if len(rows) == 1 else chosen
    found: dict[int, list[Bill]] = {}
    strangers = []
    for owner, bills in read.bills.items():
        own = directory.rows_of(owner)
        if buildings and default is not None and len(read.bills) == 1 and not own:
            both_are_named = any(owner) and any(owner_of(rows[default]))
            own = [] if both_are_named else [default]
        if add and not own:
            own = [len(rows)]
            rows.append({name: text for name, text in zip(_NAMES, owner, strict=True) if text})
        for row in own:
            found.setdefault(row, []).extend(bills)
        if not own:
            strangers.append(owner)
    replaced = contested = 0
    for row, bills in found.items():
        if old := bills_in(rows[row].get("bills")):
            if rivals == "another meter":
                name = f"no. {len({(bill.fuel, bill.meter) for bill in old}) + 1}"
                bills = [bill._replace(meter=bill.meter or name) for bill in bills]
            bills = under_known_names(old, bills)
            replace = rivals == "replace" or not (rivals or may_be_another_meter(old, bills))
            differing = len(superseded(old, bills))
            if replace:
                replaced += differing
            else:
                contested += differing
            bills = merged(old, bills, replace=replace)
        rows[row] = rows[row] | {"bills": bills_cell(bills)}
    count = sum(map(len, found.values()))
    return Billed(rows, count, replaced, contested, min(found, default=0), strangers)
