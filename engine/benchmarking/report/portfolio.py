"""Many buildings side by side: which to visit first."""

import math
import statistics
from collections.abc import Sequence

from engine.benchmarking.model import SURVEY_NAME
from engine.benchmarking.report.summary import names
from engine.benchmarking.wording import Units, rank
from engine.inputs.problems import Row, Value
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from engine.measures.finding import Finding
from engine.measures.measure import WHOLE, Loads, priced_as
from engine.results.blocks import (
    Axis,
    Bars,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Message,
    Table,
    series,
)
from engine.results.wording import rough_money
from engine.site.fuels import FUELS

_MOST_BARS = 12
Named = list[tuple[str, Record]]


def _gap(record: Record, target: str = "median", kind: str = "kwh") -> float:
    return record.number(f"{target}_saves_{kind}") or 0


def latest(records: Sequence[Record]) -> Named:
    """A building on several rows, one for each year, counts once: by its latest."""
    years: dict[str, float] = {}
    for record in records:
        if (number := record.text("building_id")) and (year := record.number("year")):
            years[number] = max(year, years.get(number, year))
    return [
        (name, record)
        for name, record in zip(names(records), records, strict=True)
        if (record.number("year") or math.inf) >= years.get(record.text("building_id"), 0)
    ]


def in_order_of_visit(records: Sequence[Record]) -> Named:
    """By the energy above the peers' median, then above their best quarter. Unranked ones last."""

    def order(pair: tuple[str, Record]) -> tuple[float, float, float]:
        return -_gap(pair[1]), -_gap(pair[1], "best_quarter"), pair[1].number("percentile") or 101

    return sorted(latest(records), key=order)


def overview_blocks(rows: Sequence[Record], units: Units) -> list[Block]:
    records = [record for _, record in latest(rows)]
    percentiles = [p for record in records if (p := record.number("percentile"))]
    if not percentiles:
        return [Message("No building can be ranked yet: each needs its type, area and energy.")]
    kwh, cost = (sum(_gap(record, kind=kind) for record in records) for kind in ("kwh", "cost"))
    value, unit = units.energy(kwh).split()
    behind = [record for record in records if _gap(record)]
    unpriced = sum(record.number("cost") is None for record in behind)
    worth = f"{rough_money(cost)} a year" + f", {unpriced:,} not priced" * bool(unpriced)
    figures = (
        Figure("Above the peers' median", value, unit, "estimated", worth if cost else "A year"),
        Figure("Middle percentile", f"{statistics.median(percentiles):.0f}", "of 100", "estimated",
               f"{len(percentiles):,} of {counted(len(records), 'building')} ranked"),
    )  # fmt: skip
    below = sum(percentile < 50 for percentile in percentiles)
    sentence = f"{below:,} of the {len(percentiles):,} ranked use more than their peers' median."
    sentence += " Only each building's latest year counts." * (len(records) < len(rows))
    first = [pair for pair in in_order_of_visit(rows) if _gap(pair[1], "best_quarter")]
    return [
        Headline(figures, sentence),
        *([_visits_chart(first[:_MOST_BARS], units)] if first else []),
    ]


def _visits_chart(first: Named, units: Units) -> Chart:
    unit, places = units.energy_unit, series(range(len(first), 0, -1))
    to_median, to_best = (
        series(unit.from_si(_gap(record, target)) for _, record in first)
        for target in ("median", "best_quarter")
    )
    labels = (name for name, _ in first)
    return Chart(
        "Which to visit first",
        Axis(f"Energy saved in a year ({unit.symbol})", 0, round(1.05 * max(to_best), 4)),
        Axis("", 0.4, len(first) + 0.6, ticks=tuple(zip(places, labels, strict=True))),
        (
            Bars(places, to_median, "a", "Reaching the median", horizontal=True),
            Bars(places, to_best, "context", "Then the best quarter", to_median, horizontal=True),
        ),
        narrow=False,
    )


def ranking_table(records: Sequence[Record], units: Units, most: int | None = None) -> Table:
    everyone, eui, energy = in_order_of_visit(records), units.eui_unit, units.energy_unit
    ranked = everyone[:most]

    def column(header: str, name: str, size: float = 1, decimals: int = 0) -> list[Column]:
        values: list[Value | None] = [
            None if (value := record.number(name)) is None else value / size for _, record in ranked
        ]
        return [Column(header, values, decimals)] * (set(values) != {None})

    places: list[Value | None] = [
        at if record.number("percentile") else None for at, (_, record) in enumerate(ranked, 1)
    ]
    rest = len(everyone) - len(ranked)
    abroad = sum(
        SURVEY_NAME in record.text("peers") and record.text("place_country") not in ("", "US")
        for _, record in everyone
    )
    return Table(
        "Ranking",
        (
            Column("Visit", places, right=True),
            Column("Building", [name for name, _ in ranked]),
            *column(f"Site EUI ({eui.symbol})", "site_eui_kwh_m2", eui.in_si),
            *column("Expected", "expected_site_eui_kwh_m2", eui.in_si),
            Column(
                "80 % range", [units.span(r, "expected") or None for _, r in ranked], right=True
            ),
            *column("Percentile", "percentile"),
            *column(f"To median ({energy.symbol})", "median_saves_kwh", energy.in_si),
            *column("To median ($)", "median_saves_cost"),
        ),
        "In order of the energy that reaching the peers' median would save. A higher percentile "
        "is better."
        + f" The other {rest:,} are in the workbook." * bool(rest)
        + f" For {counted(abroad, 'building')} outside the US, the peers are US ones."
        * bool(abroad),
    )


def gist(records: Sequence[Record], units: Units) -> list[str]:
    """For a client's summary page."""
    if len(records) > 1:
        buildings = latest(records)
        ranked = [p for _, record in buildings if (p := record.number("percentile"))]
        behind = sum(percentile < 50 for percentile in ranked)
        sentences = [
            f"{len(ranked):,} of {counted(len(buildings), 'building')} could be ranked, and "
            f"{behind:,} of those use more energy than a typical building of their kind."
        ]
        name, first = in_order_of_visit(records)[0]
        return sentences + [f"{name} has the most to gain."] * bool(_gap(first))
    record, name = records[0], names(records)[0]
    site, expected = record.number("site_eui_kwh_m2"), record.number("expected_site_eui_kwh_m2")
    sentences = [f"{name} uses {units.eui_with_unit(site)} a year."] if site else []
    if expected:
        sentences.append(
            f"Buildings of its kind use about {units.eui_with_unit(expected)}; eight in ten use "
            f"{units.span(record, 'expected')}."
        )
    if percentile := record.number("percentile"):
        sentences.append(f"It {rank(percentile)}.")
    return sentences or [f"{name} could not be benchmarked."]


def findings(record: Record, system: UnitSystem) -> list[Finding]:
    if not (kwh := _gap(record)):
        return []
    words: Row = {
        "name": "It uses more energy than most of its peers",
        "description": f"Reaching their median would save about {Units(system).energy(kwh)} a "
        "year. That is a gap, not a promised saving.",
    }
    return [Finding("benchmarking:above_median", words)]


def loads(record: Record) -> Loads:
    years: dict[tuple[str, str], float] = {}
    for code in FUELS:
        if kwh := record.number(f"{code}_year_kwh"):
            years[priced_as(code), WHOLE] = years.get((priced_as(code), WHOLE), 0) + kwh
    return years
