"""Fault diagnosis as the job, the reports and the command line see it."""

from collections.abc import Sequence

from engine import faults
from engine.analysis import Analysis, Model
from engine.faults.assess import calculated
from engine.faults.fields import BUILDING
from engine.faults.report import sections
from engine.faults.report.sections import summary_table
from engine.inputs.records import Record
from engine.learning.card import Card
from engine.progress import Progress


def _calculate(records: Sequence[Record], progress: Progress, model: Model) -> Sequence[Record]:
    if not model:
        return calculated(records, progress, None)
    from engine.faults.model import model_of

    return calculated(records, progress, model_of(model))


def _cards(model: Model) -> dict[str, Card]:
    from engine.faults.model import model_of

    file = model_of(model).file
    return {file.id: file.card}


ANALYSIS = Analysis(
    name=faults.SUBJECT,
    title="Fault diagnosis",
    schema=BUILDING,
    method_version=2,
    calculate=_calculate,
    cards=_cards,
    summary=lambda found: summary_table(found.records),
    workbook=sections.workbook_sections,
    pdf=sections.pdf_sections,
    gist=lambda found: sections.gist(found.records),
    client_parts=sections.client_parts,
    sources=sections.sources,
    findings=sections.findings,
)
