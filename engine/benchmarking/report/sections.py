"""What the benchmarking subject puts in a PDF and in a workbook."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine.analysis import Assessed
from engine.benchmarking import fields
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.model import model_of
from engine.benchmarking.report import portfolio
from engine.benchmarking.report.describe import topic_blocks, with_problems
from engine.benchmarking.report.energy import months_table
from engine.benchmarking.report.method import method_blocks
from engine.benchmarking.report.model_blocks import observations, shanghai_leads
from engine.benchmarking.report.summary import bills_table, ids, names, summary_table
from engine.benchmarking.wording import Units
from engine.inputs.records import Record, result_names
from engine.inputs.words import some_of
from engine.results import entry_tables
from engine.results.blocks import METHOD, Block, Message, Section, sheet_of
from engine.site.fields import BILLS

MOST_WITH_PAGES = 20
MOST_ROWS_PRINTED = 1_000
_COLUMNS = replace(BUILDING, fields=tuple(field for field in BUILDING if field is not BILLS))


def _topics(record: Record, found: Assessed) -> dict[str, list[Block]]:
    """In the order of a level 1 audit: energy history, then benchmark and target."""
    model, units = model_of(found.model), Units(found.system)
    blocks = {topic: topic_blocks(topic, record, model, units) for topic in fields.TOPICS}
    if shanghai_leads(record):
        del blocks[fields.BENCHMARK][0]  # its own section comes first instead
    predicts = observations(record) or record.number("site_eui_kwh_m2") is None
    titled = {
        "Energy history": blocks[fields.ENERGY] + months_table(record, units),
        "Benchmark": with_problems(blocks[fields.BENCHMARK], record),
        "Predicted use": blocks[fields.PREDICTED] if predicts else [],
        "EPA 2018 score": blocks[fields.EPA] if record.number("epa_2018_score") else [],
        "Shanghai model": blocks[fields.SHANGHAI],
    }
    order = sorted(titled, key=lambda t: not (t == "Shanghai model" and shanghai_leads(record)))
    return {title: titled[title] for title in order if titled[title]}


def _method(found: Assessed, title: str, *, brief: bool) -> Section:
    blocks = method_blocks(found.cards, result_names(found.records), brief=brief)
    return Section(title, blocks, part=METHOD)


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
    pages = _topics(records[0], found) if len(records) == 1 else {}
    tables = [portfolio.ranking_table(records, Units(system))] * (len(records) > 1)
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
        for name, record in zip(names(records), records, strict=True):
            about = entry_tables.entries_tables(BUILDING, record, found.system, title="")
            sections.append(Section(name, about, new_page=len(records) > 1, part="Facility"))
            sections += [
                Section(title if len(records) == 1 else f"{name}: {title}", blocks, part=title)
                for title, blocks in _topics(record, found).items()
            ]
    return [*sections, _method(found, METHOD, brief=True)]


def _portfolio_sections(found: Assessed) -> list[Section]:
    records, units = found.records, Units(found.system)
    ranking = portfolio.ranking_table(records, units, MOST_ROWS_PRINTED)
    overview = [*portfolio.overview_blocks(records, units), ranking]
    sections = [Section("The portfolio", overview, part="Portfolio")]
    troubled: dict[str, list[str]] = {}
    for name, record in zip(names(records), records, strict=True):
        for sentence in BUILDING.problems(record) if len(records) > MOST_WITH_PAGES else ():
            troubled.setdefault(sentence, []).append(name)
    if troubled:
        lines = [
            f"{some_of(of, 5)}: {sentence}"
            for sentence, of in list(troubled.items())[:MOST_ROWS_PRINTED]
        ]
        lines += ["The workbook lists the rest."] * (len(lines) < len(troubled))
        sections.append(Section("Problems", list(map(Message, lines)), part="Portfolio"))
    return sections
