"""Benchmarking's pages: for the window, a client's report, a technical report and a workbook."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from engine.analysis import Assessed, Part
from engine.benchmarking import fields
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.model import BenchmarkModel, model_of
from engine.benchmarking.report import audit, cross_checks, energy
from engine.benchmarking.report.benchmark import (
    benchmark_blocks,
    rank_among_named_peers,
    saving_sentence,
)
from engine.benchmarking.report.portfolio import Portfolio
from engine.benchmarking.report.summary import bills_table, ids, names, summary_table
from engine.benchmarking.wording import Units
from engine.inputs.records import Record, result_names
from engine.inputs.schema import Topic
from engine.inputs.words import some_of
from engine.learning.card import Card, card_blocks
from engine.results import entry_tables
from engine.results.blocks import METHOD, Block, Headline, Message, Section, facts, sheet_of
from engine.results.wording import rough_money
from engine.site.fields import BILLS

MOST_WITH_PAGES = 20
MOST_ROWS_PRINTED = 1_000
_MOST_WARNINGS = 8
_COLUMNS = replace(BUILDING, fields=tuple(field for field in BUILDING if field is not BILLS))
SavedKwh = Mapping[str, float] | None
_FOR_A_CLIENT = {
    "site_eui_kwh_m2": (
        "Energy",
        "The energy is that of twelve months. Heat contents and source and emission factors are "
        "those of the US EPA's Portfolio Manager, unless the auditor gave others.",
    ),
    "expected_site_eui_kwh_m2": (
        "Peers",
        "The peers are chosen by use, size and climate, never by equipment or envelope. They come "
        "from the US survey CBECS 2018 or from published reports of buildings, as the pages say.",
    ),
    "percentile": (
        "Percentile",
        "The percentile is the share of peers that use more. It is not an ENERGY STAR score, which "
        "usually comes out higher.",
    ),
    "end_use_heating_kwh": (
        "End uses",
        "Each fuel is shared among the end uses by a model of CBECS 2018, whose own end uses are "
        "estimates, and heating and cooling are never less than the part of the bills that follows "
        "the weather.",
    ),
}
_METHOD = _FOR_A_CLIENT | {
    "epa_2018_score": (
        "EPA score",
        "An unofficial estimate from the equations in EPA's technical references of August 2018.",
    ),
    "shanghai_eui_mj_m2": (
        "Shanghai model",
        "Pan, Huang and Zheng, “Data processing and data mining on energy consumption database of "
        "commercial buildings in Shanghai”, equations 1 to 3. Its 20 % is the error on the "
        "buildings that it was fitted to.",
    ),
    "weather_splits": (
        "Weather split",
        "A change-point model of each meter's bills against their mean outdoor temperature.",
    ),
}
"""Each note with its title, by the result that calls for it."""


def topic_blocks(
    topic: Topic, record: Record, model: BenchmarkModel, units: Units, saved_kwh: SavedKwh = None
) -> list[Block]:
    makers = {
        fields.BENCHMARK: lambda: benchmark_blocks(record, units, model),
        fields.ENERGY: lambda: energy.energy_blocks(record, units),
        fields.END_USES: lambda: audit.end_use_blocks(record, units),
        fields.FACILITY: lambda: audit.facility_blocks(record, units),
        fields.CALCULATORS: lambda: audit.calculator_blocks(record, units),
        fields.LIMITS: lambda: audit.limit_blocks(record, units, saved_kwh),
        fields.PREDICTED: lambda: cross_checks.predicted_blocks(record, units),
        fields.EPA: lambda: cross_checks.epa_blocks(record, units),
        fields.SHANGHAI: lambda: cross_checks.shanghai_blocks(record),
    }
    return makers[topic]()


def _with_problems(blocks: list[Block], record: Record) -> list[Block]:
    """Under the headline, where they cannot be missed."""
    sentences = BUILDING.problems(record)
    if len(sentences) > _MOST_WARNINGS:
        sentences[_MOST_WARNINGS - 1 :] = [" ".join(sentences[_MOST_WARNINGS - 1 :])]
    lead = sum(isinstance(block, Headline) for block in blocks[:2])
    return [*blocks[:lead], *(Message(text, "warning") for text in sentences), *blocks[lead:]]


def page_blocks(
    topic: Topic, record: Record, model: BenchmarkModel, units: Units, saved_kwh: SavedKwh = None
) -> list[Block]:
    """For the window, where each page stands alone."""
    blocks = topic_blocks(topic, record, model, units, saved_kwh)
    if topic is fields.BENCHMARK and cross_checks.shanghai_leads(record):
        blocks.insert(0, cross_checks.shanghai_headline(record))
    if topic is fields.END_USES and record.number("site_eui_kwh_m2") is None:
        blocks += cross_checks.predicted_blocks(record, units)
    if blocks:
        return _with_problems(blocks, record)
    why = audit.why_no_limit(record) if topic is fields.LIMITS else ""
    return [Message(why or topic.welcome), *_with_problems([], record)]


def gist(found: Assessed) -> list[str]:
    units = Units(found.system)
    if len(found.records) > 1:
        return Portfolio(found.records, units).gist()
    record, name = found.records[0], names(found.records)[0]
    kwh, cost, site = (record.number(n) for n in ("site_kwh", "cost", "site_eui_kwh_m2"))
    sentences = []
    if record.number("energy_unsure"):
        sentences.append(f"The energy of {name} is in doubt, so it is not compared with others.")
    elif site:
        whole = f"{units.energy(kwh)} a year, which is " if kwh else ""
        paid = (
            f", at a cost of {rough_money(cost, 3)}" if cost and not record.text("unpriced") else ""
        )
        sentences.append(f"{name} uses {whole}{units.eui_with_unit(site)} on site{paid}.")
    if record.number("percentile"):
        sentences.append(
            f"It {rank_among_named_peers(record)}. {saving_sentence(record, units)}".strip()
        )
    elif not site and (expected := record.number("expected_site_eui_kwh_m2")):
        sentences.append(
            f"Buildings like {name} use about {units.eui_with_unit(expected)} a year; eight in ten "
            f"use {units.span(record, 'expected')}."
        )
    last = audit.limit_sentence(record) or audit.end_use_sentence(record)
    return [*sentences, last] if last else sentences or [f"{name} could not be benchmarked."]


def client_parts(found: Assessed) -> dict[Part, Sequence[Block]]:
    units = Units(found.system)
    if len(found.records) > 1:
        portfolio = Portfolio(found.records, units, found.advice_of)
        ranking = portfolio.ranking(MOST_ROWS_PRINTED, only_judged=True)
        ranked = [ranking] if ranking.columns[0].values else []
        return {"portfolio": [*portfolio.overview(), *ranked, *_left_unranked(portfolio)]}
    record = found.records[0]
    benchmark = benchmark_blocks(record, units)
    if cross_checks.shanghai_leads(record):
        benchmark.append(cross_checks.shanghai_headline(record))
    if record.number("percentile") is None:
        benchmark = _with_problems(benchmark, record)
    return {
        "facility": audit.facility_blocks(record, units),
        "energy_history": energy.client_blocks(record, units),
        "benchmark": benchmark,
        "end_uses": audit.end_use_blocks(record, units),
        "emission_limits": audit.limit_blocks(record, units, found.advice_of(0).total.kwh),
    }


def _left_unranked(portfolio: Portfolio) -> list[Block]:
    reasons: dict[str, list[str]] = {}
    for one in portfolio.entries:
        if one.record.number("percentile") is None:
            if one.record.number("energy_unsure"):
                reason = "The energy is in doubt"
            elif "yes" in map(one.record.text, ("short_year", "overlapping_bills")):
                reason = "The bills have gaps or overlaps, or cover less than a year"
            elif one.record.number("site_eui_kwh_m2") is None:
                reason = "The year's energy or the floor area is not known"
            elif one.record.number("place_asked"):
                reason = "The town or its climate is not known"
            else:
                reason = "There are no peers to compare with"
            reasons.setdefault(reason, []).append(one.name)
    rows = [(reason, some_of(of, 12)) for reason, of in reasons.items()]
    return [facts("Not ranked", rows)] if rows else []


def sources(found: Assessed) -> list[str]:
    results = result_names(found.records)
    return [text for name, (_, text) in _FOR_A_CLIENT.items() if name in results]


def method_blocks(
    cards: Mapping[str, Card], results: Collection[str] = _METHOD, *, brief: bool = False
) -> list[Block]:
    """Only for the `results` that a report holds."""
    rows = [row for name, row in _METHOD.items() if name in results]
    blocks: list[Block] = [facts("", rows)] if rows else []
    return blocks + card_blocks(cards, brief=brief)


def _method(found: Assessed, title: str, *, brief: bool) -> Section:
    blocks = method_blocks(found.cards, result_names(found.records), brief=brief)
    return Section(title, blocks, part=METHOD)


def _topics(found: Assessed, at: int) -> dict[str, list[Block]]:
    """In the order of a Level 1 audit: energy history, then benchmark and target."""
    record, model, units = found.records[at], model_of(found.model), Units(found.system)

    def page(topic: Topic) -> list[Block]:
        saved_kwh = found.advice_of(at).total.kwh if topic is fields.LIMITS else None
        return topic_blocks(topic, record, model, units, saved_kwh)

    predicts = audit.observations(record) or record.number("site_eui_kwh_m2") is None
    shanghai = {"Shanghai model": page(fields.SHANGHAI)}
    titled = (shanghai if cross_checks.shanghai_leads(record) else {}) | {
        "Spaces": audit.spaces_blocks(record, units),
        "Energy history": page(fields.ENERGY),
        "Benchmark": _with_problems(page(fields.BENCHMARK), record),
        "End uses": page(fields.END_USES),
        "Calculations": page(fields.CALCULATORS),
        "Emission limits": page(fields.LIMITS),
        "Predicted use": page(fields.PREDICTED) if predicts else [],
        "EPA 2018 score": page(fields.EPA) if record.number("epa_2018_score") else [],
    }
    return {title: blocks for title, blocks in (titled | shanghai).items() if blocks}


def workbook_sections(found: Assessed) -> list[Section]:
    records, system = found.records, found.system
    owners = ids(records)
    billed = any("bills" in record.values for record in records)
    if billed and len(records) > 1:  # a building's bills find it again by its ID
        owners = _distinct(owners, records)
        records = [
            Record(r.values | {"building_id": name}, r.result) if "bills" in r.values else r
            for r, name in zip(records, owners, strict=True)
        ]
    elif not {"building_id", "building_name"} & set(records[0].values):
        owners = [""] * len(records)
    pages = _topics(found, 0) if len(records) == 1 else {}
    tables = [Portfolio(records, Units(system)).ranking()] if len(records) > 1 else []
    inputs, problems = entry_tables.sheets(_COLUMNS, records, system)
    return [
        *map(sheet_of, (summary_table(records), *tables)),
        *(Section(title, blocks) for title, blocks in pages.items()),
        inputs,
        *([Section("Bills", [bills_table(records, owners, system)])] if billed else []),
        problems,
        _method(found, "Method", brief=False),
    ]


def _distinct(owners: list[str], records: Sequence[Record]) -> list[str]:
    counts = Counter(owners)
    return [
        f"{name} ({at})" if counts[name] > 1 and "bills" in record.values else name
        for at, (name, record) in enumerate(zip(owners, records, strict=True), 1)
    ]


def pdf_sections(found: Assessed) -> list[Section]:
    records = found.records
    sections = _portfolio_sections(found) if len(records) > 1 else []
    if len(records) <= MOST_WITH_PAGES:
        for at, (name, record) in enumerate(zip(names(records), records, strict=True)):
            about = entry_tables.entries_tables(BUILDING, record, found.system, title="")
            sections.append(Section(name, about, new_page=len(records) > 1, part="Facility"))
            sections += [
                Section(title if len(records) == 1 else f"{name}: {title}", blocks, part=title)
                for title, blocks in _topics(found, at).items()
            ]
    return [*sections, _method(found, METHOD, brief=True)]


def _portfolio_sections(found: Assessed) -> list[Section]:
    records = found.records
    portfolio = Portfolio(records, Units(found.system), found.advice_of)
    overview = [*portfolio.overview(), portfolio.ranking(MOST_ROWS_PRINTED)]
    sections = [Section("The portfolio", overview, part="Portfolio")]
    troubled: dict[str, list[str]] = {}
    for name, record in zip(names(records), records, strict=True):
        for sentence in BUILDING.problems(record) if len(records) > MOST_WITH_PAGES else ():
            troubled.setdefault(sentence, []).append(name)
    if troubled:
        lines = [f"{some_of(of, 5)}: {sentence}" for sentence, of in troubled.items()]
        if len(lines) > MOST_ROWS_PRINTED:
            lines[MOST_ROWS_PRINTED:] = ["The workbook lists the rest."]
        sections.append(Section("Problems", list(map(Message, lines)), part="Portfolio"))
    return sections
