"""Benchmarking as the job, the reports and the command line see it."""

from engine import benchmarking
from engine.analysis import Analysis, Model
from engine.benchmarking.assess import calculated
from engine.benchmarking.end_uses import loads_of
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.model import model_of
from engine.benchmarking.report import pages
from engine.benchmarking.report.audit import calculated_measures
from engine.benchmarking.report.benchmark import rank_among_named_peers, saving_sentence
from engine.benchmarking.report.energy import bill_findings
from engine.benchmarking.report.summary import summary_table
from engine.benchmarking.suggestions import excess_use, suggested
from engine.benchmarking.wording import Units
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.learning.card import Card
from engine.measures.finding import Finding
from engine.measures.measure import Measure


def _cards(model: Model) -> dict[str, Card]:
    opened = model_of(model)
    return {file.id: file.card for file in (opened.file, opened.survey)}


def _above_median(record: Record, system: UnitSystem) -> list[Finding]:
    percentile, units = record.number("percentile"), Units(system)
    if percentile is None or percentile >= 50:
        return []
    said = (
        f"It {rank_among_named_peers(record)}.",
        excess_use(record, units),
        saving_sentence(record, units),
    )
    name = "It uses more energy than most of its peers"
    description = " ".join(filter(None, said))
    return [Finding("benchmarking:above_median", {"name": name, "description": description})]


def _measures(record: Record, system: UnitSystem) -> list[Measure]:
    return [*calculated_measures(record, system), *suggested(record, Units(system))]


ANALYSIS = Analysis(
    name=benchmarking.SUBJECT,
    title="Benchmarking",
    schema=BUILDING,
    method_version=3,
    calculate=lambda records, progress, model: calculated(records, progress, model_of(model)),
    cards=_cards,
    summary=lambda found: summary_table(found.records),
    workbook=pages.workbook_sections,
    pdf=pages.pdf_sections,
    gist=pages.gist,
    client_parts=pages.client_parts,
    sources=pages.sources,
    findings=lambda record, system: [
        *_above_median(record, system),
        *bill_findings(record, system),
    ],
    measures=_measures,
    loads=loads_of,
    model_results=("model", "survey_model"),
)
