"""What a user chose for a sheet's columns, as plain data to apply to the next sheet like it."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from engine.inputs.dates import ORDERS, Order
from engine.inputs.schema import Schema
from engine.inputs.words import key
from engine.readers.headers import units_of
from engine.readers.layout import Layout


class Pick(NamedTuple):
    """For one column."""

    field: str
    """Its name, or nothing for a column that is not used."""
    unit: str = ""
    in_place_of: str = ""
    """The unit that the values suggested. Where they suggest another, `unit` is not applied."""


@dataclass
class Matching:
    picks: dict[int, Pick] = field(default_factory=dict)
    """By column, in the order in which they were made."""
    order: Order | None = None

    def __bool__(self) -> bool:
        return bool(self.picks or self.order)

    def plain(self) -> dict[str, Any]:
        return {"picks": [[at, *pick] for at, pick in self.picks.items()], "order": self.order}


def likeness(layout: Layout, schema: Schema) -> str:
    """The same for sheets of one kind of record with the same headers."""
    parts = (schema.noun, schema.identity.name, *(key(match.header) for match in layout.matches))
    return hashlib.sha256("|".join(parts).encode()).hexdigest()[:20]


def matching_from(plain: Any) -> Matching:  # noqa: ANN401 - whatever the settings held
    try:
        picks = {int(at): Pick(*map(str, pick)) for at, *pick in plain["picks"]}
        return Matching(picks, plain["order"] if plain["order"] in ORDERS else None)
    except (TypeError, ValueError, LookupError, OverflowError):
        return Matching()


def applied(matching: Matching, layout: Layout, schema: Schema) -> Layout:
    """What the sheet itself tells comes first. A field or unit that is gone is passed over."""
    fields = {one.name: one for one in schema}
    for column, pick in matching.picks.items():
        its_field = fields.get(pick.field)
        if column not in range(len(layout.matches)) or (pick.field and not its_field):
            continue
        if layout.matches[column].field is not its_field or layout.matches[column].question:
            layout = replace(layout.matched(column, its_field), wanted=True)
        suggested = layout.matches[column].unit
        unit = next((one for one in units_of(its_field) if one.symbol == pick.unit), None)
        if unit and (not suggested or suggested.symbol == pick.in_place_of):
            layout = layout.matched(column, its_field, unit)
    if matching.order and layout.unclear_date and not layout.chosen_order:
        layout = replace(layout, chosen_order=matching.order)
    return layout
