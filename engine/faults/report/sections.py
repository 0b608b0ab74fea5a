"""What the diagnoses put in a workbook and in a PDF."""

from engine.faults.fields import BUILDING, DIAGNOSIS
from engine.faults.report.blocks import diagnosis_blocks
from engine.faults.report.method import method_blocks
from engine.faults.report.summary import summary_table
from engine.results import entry_tables
from engine.results.blocks import METHOD, Section
from engine.results.limits import check_pdf_size
from engine.subject import Findings

MOST_IN_A_PDF = 100
_MOST_WITH_A_SHEET = 12


def workbook_sections(found: Findings) -> list[Section]:
    records = found.records
    pages = _pages(found) if len(records) <= _MOST_WITH_A_SHEET else []
    sheets = [
        Section("Findings" + f" {number}" * (len(pages) > 1), page.blocks)
        for number, page in enumerate(pages, 1)
    ]
    return [
        Section("Diagnosis", [summary_table(records)]),
        *sheets,
        *entry_tables.sheets(BUILDING, records, found.system),
        Section("Method", method_blocks(found.cards, brief=False), part=METHOD),
    ]


def pdf_sections(found: Findings) -> list[Section]:
    check_pdf_size(len(found.records), MOST_IN_A_PDF, "diagnoses")
    return [*_pages(found), Section(METHOD, method_blocks(found.cards, brief=True), part=METHOD)]


def _pages(found: Findings) -> list[Section]:
    named = entry_tables.named(BUILDING, found.records)
    return [
        Section(
            f"Building {name}" if name.isdigit() else name,
            diagnosis_blocks(record, found.system),
            new_page=place > 0,
            part=DIAGNOSIS.title,
        )
        for place, (name, record) in enumerate(named)
    ]
