"""What the diagnoses put in a table, a workbook, a PDF and on a client's summary page."""

from collections.abc import Iterator, Sequence

from engine.analysis import Assessed
from engine.faults import wording
from engine.faults.checks import OUTSIDE_HOURS
from engine.faults.fields import BUILDING, DIAGNOSIS
from engine.faults.finding import Diagnosis, Finding, diagnosis_of
from engine.faults.report.blocks import diagnosis_blocks
from engine.faults.report.method import method_blocks
from engine.inputs.dates import date_of
from engine.inputs.problems import Row, Value
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted, listed
from engine.measures.finding import Finding as SiteFinding
from engine.measures.measure import Measure, saving_cells
from engine.results import entry_tables
from engine.results.blocks import METHOD, Column, Section, Table
from engine.results.entry_tables import named
from engine.results.rendering import check_pdf_size

# Every check of every building, as one table.

_COLUMNS = {  # with their decimals
    "source": None, "fault": None, "status": None, "severity": None, "probability": 2,
    "excess_kwh": 0, "excess_low_kwh": 0, "excess_high_kwh": 0, "cost": 2, "cost_low": 2,
    "cost_high": 2, "onset": None, "last_day": None, "evidence": None, "next_check": None,
    "problems": None,
}  # fmt: skip
_Cells = dict[str, Value | None]


def summary_table(records: Sequence[Record]) -> Table:
    rows = list(_rows(records))
    columns = (Column(name, [row.get(name) for row in rows], d) for name, d in _COLUMNS.items())
    return Table("Diagnosis", tuple(columns))


def _rows(records: Sequence[Record]) -> Iterator[_Cells]:
    for name, record in named(BUILDING, records):
        shared: _Cells = {"source": name, "problems": " ".join(BUILDING.problems(record)) or None}
        if diagnosis := diagnosis_of(record):
            price = wording.price_of(record)
            yield from (shared | _cells(finding, price) for finding in diagnosis.findings)
        else:
            yield shared


def _cells(finding: Finding, price: float | None) -> _Cells:
    cells: _Cells = {
        "fault": finding.check,
        "status": finding.status,
        "severity": finding.severity,
        "probability": None if finding.probability is None else round(finding.probability, 3),
        "evidence": finding.note,
        "next_check": wording.next_step(finding) or None,
    }
    if finding.span:
        first, end = finding.span
        cells |= {"onset": date_of(first).isoformat(), "last_day": date_of(end - 1).isoformat()}
    if excess := finding.excess:
        for end_name, kwh in (("", excess.kwh), ("_low", excess.low), ("_high", excess.high)):
            cells[f"excess{end_name}_kwh"] = round(kwh, 1)
            cells[f"cost{end_name}"] = round(kwh * price, 2) if price else None
    return cells


# What the diagnoses put in a workbook and in a PDF.

MOST_IN_A_PDF = 100
_MOST_WITH_A_SHEET = 12


def workbook_sections(found: Assessed) -> list[Section]:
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


def pdf_sections(found: Assessed) -> list[Section]:
    check_pdf_size(len(found.records), MOST_IN_A_PDF, "diagnoses")
    return [*_pages(found), Section(METHOD, method_blocks(found.cards, brief=True), part=METHOD)]


def _pages(found: Assessed) -> list[Section]:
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


# What the summary page of a report says about the diagnoses.


def gist(records: Sequence[Record]) -> list[str]:
    diagnoses = [diagnosis for record in records if (diagnosis := diagnosis_of(record))]
    findings = [finding for diagnosis in diagnoses for finding in diagnosis.findings]
    unchecked = sum(finding.status == "not_checked" for finding in findings)
    if unchecked == len(findings):
        return ["The readings were not enough to look for faults."]
    where = f" in {counted(len(diagnoses), 'building')}" * (len(records) > 1)
    sentences = [
        f"{opening}{where}: {listed(titles)}."
        for status, opening in (("likely", "Likely problems"), ("possible", "Also possible"))
        if (
            titles := dict.fromkeys(
                wording.title(f).lower() for f in findings if f.status == status
            )
        )
    ]
    if sentences and sentences[0].startswith("Also"):
        sentences[0] = sentences[0].replace("Also possible", "Possible problems")
    rest = f"{unchecked} of {len(findings)} checks could not be made from these readings."
    return (sentences or [f"The readings show no fault{where}."]) + [rest] * bool(unchecked)


def findings(record: Record, system: UnitSystem) -> list[SiteFinding]:
    diagnosis = diagnosis_of(record)
    return [_for_the_site(one, diagnosis) for one in diagnosis.found] if diagnosis else []


def _for_the_site(finding: Finding, diagnosis: Diagnosis) -> SiteFinding:
    """Use outside opening hours is not all waste, so its remedy claims no saving."""
    words: Row = {
        "name": f"{wording.title(finding)} is {finding.status}",
        "description": finding.note,
        "next_step": wording.next_step(finding),
    }
    remedy: Row = {"name": f"Correct the {wording.title(finding).lower()}", "tier": "low_cost"}
    if finding.span:
        words["start"] = date_of(finding.span[0]).isoformat()
    if finding.span and finding.span[1] < diagnosis.checked[1] - 6:
        words["end"] = date_of(finding.span[1] - 1).isoformat()
    elif finding.check != OUTSIDE_HOURS and (year := wording.yearly(finding)) and year[0] > 0:
        remedy |= saving_cells({"electricity": year[0]}, (max(year[1], 0), year[2]))
    return SiteFinding(f"faults:{finding.check}", words, remedy=Measure(proposed=remedy))
