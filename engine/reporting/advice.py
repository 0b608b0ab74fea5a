"""A site's findings and measures as a client reads them, in the auditor's order and words."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

from engine.inputs.dates import in_words
from engine.inputs.problems import Row
from engine.inputs.units import UnitSystem
from engine.inputs.words import listed
from engine.measures.advice import Advice
from engine.measures.blocks import Figures, measures_table, needs
from engine.measures.economics import appraise
from engine.measures.finding import Finding
from engine.measures.measure import Measure
from engine.measures.review import Item
from engine.reporting.details import pictures
from engine.results.blocks import Block, Message, Section, Subheading, facts
from engine.results.wording import money, rough_money, span

MEASURES, FINDINGS = "Measures", "Findings"
_TIERS = {"low_cost": "Low-cost measures", "capital": "Capital measures", "": "Further measures"}
_FOR_A_HOMEOWNER = ("money", "net_cost", "payback")
_FOR_AN_OWNER = ("energy", "money", "emissions", "net_cost", "payback")


def gist(advice: Advice, system: UnitSystem) -> str:
    """For the summary: what comes first, and what all of it is worth."""
    chosen = [measure for measure in advice.standing_measures if measure.in_package]
    if not chosen:
        return ""
    total = advice.total
    first = f"“{chosen[0].name.rstrip('.') or 'Unnamed measure'}”"
    count = f"{len(chosen)} measures. The first is" if chosen[1:] else "one measure:"
    sentences = [f"We recommend {count} {first}."]
    if total.money is not None and total.money > 0:
        ends = f" ({span(total.money_span, rough_money)})" if total.money_span else ""
        cost = "" if total.cost is None else f", for {money(total.cost)} after incentives"
        they = "Together they" if chosen[1:] else "It"
        sentences.append(f"{they} should save about {rough_money(total.money)} a year{ends}{cost}.")
    return " ".join(sentences)


def table(advice: Advice, system: UnitSystem) -> list[Block]:
    chosen = advice.standing_measures
    if not chosen:
        return []
    shown = measures_table(chosen, advice.terms, system, _FOR_AN_OWNER)
    if len(shown.columns) == 1:  # with no figure, the descriptions have to speak
        shown = measures_table(chosen, advice.terms, system, (), explained=True)
    return [shown]


def steps(advice: Advice, photos: Sequence[Row], system: UnitSystem) -> list[Section]:
    """For a homeowner: one table, in which each measure is explained."""
    if not (chosen := advice.standing_measures):
        return []
    shown = measures_table(chosen, advice.terms, system, _FOR_A_HOMEOWNER, explained=True)
    if len(shown.columns) == 1:  # nothing is priced, so the energy has to speak
        shown = measures_table(chosen, advice.terms, system, ("energy",), explained=True)
    blocks = [replace(shown, title=""), *_photos(photos, *chosen)]
    return [Section("What to do, in order", blocks, part=MEASURES)]


def measures(advice: Advice, photos: Sequence[Row], system: UnitSystem) -> list[Section]:
    """For a building's owner: each with its figures and their basis, under its number."""
    tiers: dict[str, list[Block]] = {}
    for number, measure in enumerate(advice.standing_measures, 1):
        blocks = tiers.setdefault(measure.record.text("tier"), [])
        blocks += [*_measure(number, measure, advice, system), *_photos(photos, measure)]
    return [
        Section(title if tier or len(tiers) > 1 else MEASURES, tiers[tier], part=MEASURES)
        for tier, title in _TIERS.items()
        if tier in tiers
    ]


def _measure(number: int, measure: Measure, advice: Advice, system: UnitSystem) -> list[Block]:
    record, terms = measure.record, advice.terms
    figures = Figures.of(appraise(measure, terms), terms, system)
    cost, incentive, life = (record.number(name) for name in ("cost", "incentive", "life_years"))
    paid = "" if cost is None else money(cost)
    pairs = (
        ("Where", record.text("location")),
        ("Effect on comfort", record.text("comfort")),
        ("Saves a year", listed(figures.energy.splitlines() or [""])),
        ("Worth a year", _in_a_line(figures.money)),
        (
            "Cost",
            f"{paid}, less an incentive of {money(incentive)}" if paid and incentive else paid,
        ),
        ("Payback, years", _in_a_line(figures.payback)),
        (f"Net present value, {life or 0:g} years", figures.net_present_value),
    )
    known, description = [pair for pair in pairs if pair[1]], record.text("description")
    return [
        Subheading(f"{number}. {measure.name or 'Unnamed measure'}"),
        *([Message(description)] if description else []),
        *([facts("", known, record.text("source"))] if known else []),
    ]


def _in_a_line(figure: str) -> str:
    middle, _, ends = figure.partition("\n")
    return f"{middle} ({ends})" if ends else middle


def findings(advice: Advice, photos: Sequence[Row], title: str) -> list[Section]:
    blocks: list[Block] = []
    for one in advice.standing_findings:
        said = [Message(_said(one))] if _said(one) else []
        blocks += [Subheading(one.name or "Finding"), *said, *one.evidence, *_photos(photos, one)]
    return [Section(title, blocks, part=FINDINGS)] if blocks else []


def in_brief(advice: Advice, photos: Sequence[Row], system: UnitSystem) -> list[Block]:
    """For one site among many."""
    pairs = [(one.name, _said(one)) for one in advice.standing_findings]
    shown = _photos(photos, *advice.standing_measures, *advice.standing_findings)
    return [*table(advice, system), *([facts(FINDINGS, pairs)] if pairs else []), *shown]


def _said(finding: Finding) -> str:
    record = finding.record
    start, end = (
        in_words(dt.date.fromisoformat(day)) if (day := record.text(name)) else ""
        for name in ("start", "end")
    )
    description = record.text("description")
    when = f"It was seen from {start} to {end}" if end else f"It was first seen on {start}"
    if end and end in description:
        when = f"It began on {start}"
    sentences = (
        description,
        f"Where: {record.text('location')}" if record.text("location") else "",
        when if start and start not in description else "",
        record.text("next_step"),
    )
    return " ".join(one if one[-1] in ".!?" else f"{one}." for one in sentences if one)


def _photos(photos: Sequence[Row], *items: Item) -> list[Block]:
    return pictures([photo for item in items for photo in photos if photo.get("of") == item.key])


def warnings(advice: Advice) -> list[str]:
    """Edits that the analyses have overtaken, and what the measures lack for their figures."""
    said = {
        "changed": "The analysis has changed since you edited “{}”.",
        "lapsed": "The analysis no longer supports “{}”.",
    }
    items = (*advice.findings, *advice.measures)
    lines = [
        said[i.standing].format(i.name) for i in items if i.standing in said and not i.dismissed
    ]
    return lines + needs(advice.total)
