"""Baselines and savings as the job, the reports and the command line see them."""

from engine import baseline
from engine.analysis import Analysis
from engine.baseline.assess import calculated
from engine.baseline.fields import METER
from engine.baseline.report import sections
from engine.baseline.report.tables import summary_table

ANALYSIS = Analysis(
    name=baseline.SUBJECT,
    title="Baseline & savings",
    schema=METER,
    method_version=3,
    calculate=lambda records, progress, model: calculated(records, progress),
    cards=lambda model: {},
    summary=lambda found: summary_table(found.records),
    workbook=sections.workbook_sections,
    pdf=sections.pdf_sections,
    gist=sections.gist,
    client_parts=sections.client_parts,
    sources=sections.sources,
    findings=sections.findings,
    model_results=(),
)
