"""A survey's houses in the order of what is at stake in them, and the money in all of them."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from engine.airtightness.energy.measures import SUGGESTED, suggested_names
from engine.airtightness.energy.report import Range, priced, stored
from engine.airtightness.fields import HOUSE
from engine.airtightness.present import present_figure
from engine.airtightness.wording import HEAT, rounded_in, span_text
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from engine.results.blocks import Block, Column, Figure, Headline, Message, from_rows
from engine.results.entry_tables import named
from engine.results.wording import rough_money

_FIRST_HOUSES, _FIRST_TESTS, _MEASURES_NAMED = 12, 8, 3
_MOSTLY_PRICED = 0.75
"""With fewer of its houses priced, a survey is ranked by energy, so that none drops out."""


class _Scale(NamedTuple):
    """Money or energy."""

    ending: str
    show: Callable[[float], str]
    unit: str

    def of(self, record: Record, stem: str) -> Range | None:
        gj = stored(record, stem)
        return gj if self.ending == "gj" else priced(gj, record.number(f"{stem}_cost"))


def _scale(records: Sequence[Record], system: UnitSystem) -> _Scale:
    at_stake = [record for record in records if record.number("at_stake_gj")]
    with_price = sum(record.number("at_stake_cost") is not None for record in at_stake)
    if at_stake and with_price >= _MOSTLY_PRICED * len(at_stake):
        return _Scale("cost", rough_money, "")
    return _in_energy(system)


def _in_energy(system: UnitSystem) -> _Scale:
    return _Scale("gj", rounded_in(HEAT.shown_in(system)), HEAT.shown_in(system).symbol)


def with_addresses(records: Sequence[Record]) -> list[str]:
    return [
        " · ".join(filter(None, (name, record.text("address"))))
        for name, record in named(HOUSE, records)
    ]


def _ranked(records: Sequence[Record], result: str) -> list[tuple[str, Record]]:
    houses = zip(with_addresses(records), records, strict=True)
    having = [(name, record) for name, record in houses if (record.number(result) or 0) > 0]
    return sorted(having, key=lambda house: -(house[1].number(result) or 0))


def _total(ranges: Iterable[Range | None]) -> Range | None:
    """The ends are added, since the houses of one stock tend to err together."""
    known = [one for one in ranges if one]
    return Range(*map(sum, zip(*known, strict=True))) if known else None


def ranking_blocks(records: Sequence[Record], system: UnitSystem) -> list[Block]:
    scale, blocks = _scale(records, system), list[Block]()
    rows = [
        (
            name,
            now.text if now.basis == "measured" else f"about {now.text}",
            ", ".join(
                SUGGESTED[one] for one in suggested_names(record)[:_MEASURES_NAMED]
            ).capitalize(),
            saving.text(scale.show, scale.unit),
        )
        for name, record in _ranked(records, f"at_stake_{scale.ending}")[:_FIRST_HOUSES]
        if (now := present_figure(record)) and (saving := scale.of(record, "at_stake"))
    ]
    if rows:
        heads = (
            "House",
            Column("ACH50", right=True),
            "Start with",
            Column("Saving a year", right=True),
        )
        note = (
            "The saving is that of all the suggested measures as one job, without the auditor's "
            "own plans or changes. Insulation, windows and heating count only where the survey "
            "described them."
        )
        blocks.append(from_rows("Most to save", heads, rows, note))
    result = f"test_settles_{scale.ending}"
    tests = [
        (
            name,
            span_text(record.number("ach50_low"), record.number("ach50_high")),
            f"{scale.show(record.number(result) or 0)} {scale.unit}".strip(),
        )
        for name, record in _ranked(records, result)[:_FIRST_TESTS]
    ]
    if tests:
        columns = (Column(one, right=True) for one in ("Likely ACH50", "In doubt a year"))
        note = "In doubt is the gap between what its leaks take at the two ends of that range."
        blocks.append(
            from_rows(
                "Where a blower-door test would settle most", ("House", *columns), tests, note
            )
        )
    return blocks


def money_blocks(records: Sequence[Record], system: UnitSystem) -> list[Block]:
    energy, scale = _in_energy(system), _scale(records, system)
    used = _total(stored(record, "energy") for record in records)
    if used is None:
        return []
    cards = [("The houses use", used, energy)]
    for one in dict.fromkeys((energy.ending, scale.ending)):
        its = energy if one == "gj" else scale
        if saving := _total(its.of(record, "at_stake") for record in records):
            cards.append(("Measures would save" if one == "gj" else "Which is worth", saving, its))
    figures = tuple(
        Figure(
            label,
            its.show(one.middle),
            f"{its.unit} a year".strip(),
            "estimated",
            f"Range: {one.ends(its.show)}",
        )
        for label, one, its in cards
    )
    sentence = "The work is not costed here: get quotations for the first houses."
    blocks: list[Block] = [Headline(figures, sentence)]
    rows = [
        (
            label,
            sum(record.number(f"suggested_{name}_gj") is not None for record in records),
            total.text(scale.show, scale.unit),
        )
        for name, label in SUGGESTED.items()
        if (total := _total(scale.of(record, f"suggested_{name}") for record in records))
    ]
    if rows:
        heads = ("Measure", Column("Houses", (), 0), Column("Saving a year", right=True))
        note = "Each is counted alone, so together they save a little less than their sum."
        blocks.append(from_rows("By measure", heads, rows, note))
    unpriced = sum(
        bool(r.number("at_stake_gj")) and r.number("at_stake_cost") is None for r in records
    )
    if unpriced and scale.ending == "cost":
        blocks.append(
            Message(f"The money leaves out {counted(unpriced, 'house')} without a price.")
        )
    return blocks


def gist(records: Sequence[Record], system: UnitSystem) -> list[str]:
    scale = _scale(records, system)
    ranked = _ranked(records, f"at_stake_{scale.ending}")
    total = _total(scale.of(record, "at_stake") for _, record in ranked)
    if total is None:
        return []
    saving = total.text(scale.show, f"{scale.unit} a year".strip())
    return [
        f"The measures that suit {counted(len(ranked), 'house')} would save about {saving}, and "
        f"the most is at stake in {ranked[0][0]}."
    ]
