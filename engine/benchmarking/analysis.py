"""Benchmarking as the job, the reports and the command line see it."""

from engine import benchmarking
from engine.analysis import Analysis, Model
from engine.benchmarking.assess import calculated
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.model import model_of
from engine.benchmarking.report import portfolio, sections
from engine.benchmarking.report.summary import summary_table
from engine.benchmarking.wording import Units
from engine.learning.card import Card


def _cards(model: Model) -> dict[str, Card]:
    opened = model_of(model)
    return {file.id: file.card for file in (opened.file, opened.survey)}


ANALYSIS = Analysis(
    name=benchmarking.SUBJECT,
    title="Benchmarking",
    report_title="Energy benchmark",
    schema=BUILDING,
    method_version=1,
    calculate=lambda records, progress, model: calculated(records, progress, model_of(model)),
    cards=_cards,
    summary=lambda found: summary_table(found.records),
    workbook=sections.workbook_sections,
    pdf=sections.pdf_sections,
    gist=lambda found: portfolio.gist(found.records, Units(found.system)),
    findings=portfolio.findings,
    loads=portfolio.loads,
    model_results=("model", "survey_model"),
)
