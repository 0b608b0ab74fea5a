"""Fault diagnosis as the job, the reports and the command line see it."""

from engine import faults
from engine.analysis import Analysis
from engine.faults.assess import calculated
from engine.faults.fields import BUILDING
from engine.faults.model import model_of
from engine.faults.report import sections
from engine.faults.report.sections import summary_table

ANALYSIS = Analysis(
    name=faults.SUBJECT,
    title="Fault diagnosis",
    report_title="Fault diagnosis report",
    schema=BUILDING,
    method_version=2,
    calculate=lambda records, progress, model: calculated(records, progress, model_of(model)),
    cards=lambda model: {(file := model_of(model).file).id: file.card},
    summary=lambda found: summary_table(found.records),
    workbook=sections.workbook_sections,
    pdf=sections.pdf_sections,
    gist=lambda found: sections.gist(found.records),
    client_parts=sections.client_parts,
    sources=sections.sources,
    findings=sections.findings,
)
