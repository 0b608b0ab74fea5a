"""What the analyses propose about a site, and what the auditor makes of it.

A job stores only the findings and measures that the auditor has touched. `reviewed` lays them over
what the analyses propose now, so an edit survives a recalculation and the rest follows it.
"""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self, TypeVar

from engine.inputs.problems import Row, with_cells
from engine.inputs.records import Record

Origin = Literal["typed", "suggested", "finding"]
Standing = Literal["current", "changed", "lapsed"]
_WORDS = ("name", "description")


@dataclass(frozen=True)
class Item:
    """A finding or a measure."""

    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    """The same from one calculation to the next, like `faults:dirty_filter`."""
    proposed: Row = field(default_factory=dict)
    """What the analysis gave."""
    typed: Row = field(default_factory=dict)
    """What the auditor entered, or overrode."""
    origin: Origin = "suggested"
    dismissed: bool = False
    basis: Row = field(default_factory=dict)
    """What was proposed when the auditor last overrode any of it."""
    lapsed: bool = False
    """The analysis no longer proposes it, so only its words are kept."""

    @property
    def record(self) -> Record:
        return Record(self.proposed | self.typed)

    @property
    def name(self) -> str:
        return self.record.text("name")

    @property
    def overridden(self) -> list[str]:
        return [name for name in self.typed if name in self.proposed]

    @property
    def standing(self) -> Standing:
        """`changed` if the analysis has moved on since the auditor overrode what it said."""
        if self.lapsed:
            return "lapsed"
        moved = any(self.basis.get(name) != self.proposed[name] for name in self.overridden)
        return "changed" if moved else "current"

    def edited(self, cells: Row) -> Self:
        """A blank, or the analysis's own value, takes an override back."""
        own = {name: None if self.proposed.get(name) == c else c for name, c in cells.items()}
        return replace(self, typed=with_cells(self.typed, own), basis=self.proposed)


T = TypeVar("T", bound=Item)


def reviewed(stored: Sequence[T], proposals: Iterable[T], unasked: Iterable[T] = ()) -> list[T]:
    """The stored items in the auditor's order, brought up to date, then the new proposals.
    `unasked` ones join the list only once the auditor has taken them up."""
    proposals = list(proposals)
    fresh = {item.key: item for item in (*unasked, *proposals)}
    kept = {item.key for item in stored}
    current = (_brought_up(item, fresh.get(item.key)) for item in stored)
    return [
        *(item for item in current if not item.lapsed or _is_the_auditors(item)),
        *(item for item in proposals if item.key not in kept),
    ]


def _brought_up(stored: T, fresh: T | None) -> T:
    if fresh:
        return replace(fresh, typed=stored.typed, dismissed=stored.dismissed, basis=stored.basis)
    if stored.origin == "typed":
        return stored
    words = {name: cell for name, cell in stored.proposed.items() if name in _WORDS}
    return replace(stored, proposed=words, lapsed=True)


def _is_the_auditors(item: Item) -> bool:
    return bool(item.typed) or item.dismissed or item.origin == "finding"
