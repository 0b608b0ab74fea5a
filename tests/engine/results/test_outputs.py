"""The workbook, the PDF and the CSV, as the command line writes them."""

import io
import re
from dataclasses import replace

import openpyxl
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import reporting
from engine.airtightness.fields import HOUSE
from engine.airtightness.report.survey import MOST_HOUSES_IN_A_PDF
from engine.inputs.problems import InputError
from engine.inputs.schema import to_rows
from engine.inputs.units import UnitSystem
from engine.job import Job
from engine.readers.delimited import read_delimited
from engine.readers.importing import import_file
from engine.results.blocks import Column, Message, Report, Section, Table
from engine.results.rendering import to_csv
from engine.results.to_pdf import to_pdf

MARKUP = '#panic("x") <b>$5 *é* \\'


def job_of(*records, **details):
    return replace(
        Job.of("airtightness", records), details=details | {"kind": "technical"}
    ).with_heading_on_its_site()


def pdf_of(job):
    return pypdf.PdfReader(io.BytesIO(reporting.render(job, ".pdf")))


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in pdf.pages).split())


def test_the_workbook_has_results_inputs_problems_and_method(run, survey, tmp_path):
    printed = run("airtightness", survey)[1]
    run("airtightness", survey, "-o", tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames == ["Summary", "Measures", "Results", "Inputs", "Problems", "Method"]
    header, first, *_ = book["Results"].values
    assert list(header) == list(printed[0])
    assert first[:3] == ("007", None, float(printed[0]["ach50_estimate"]))
    assert list(book["Problems"].values)[1][:6] == (
        "=1+1",
        "survey.csv",
        3,
        "G",
        "Wall insulation",
        "thick",
    )
    assert any("Open Government Licence" in str(row) for row in book["Method"].values)
    assert not [c for sheet in book for row in sheet for c in row if c.data_type == "f"]


def test_a_single_house_has_a_sheet_with_its_charts(house):
    book = openpyxl.load_workbook(io.BytesIO(reporting.render(job_of(house(ach50=4.2)), ".xlsx")))
    assert book["House"]["B1"].value == "4.20 ACH50"
    assert len(book["House"]._images) == 1


@pytest.mark.parametrize("system", list(UnitSystem))
def test_export_then_import_changes_nothing(houses, tmp_path, system):
    records = houses(
        {"house_id": "007", "ventilation": "none", "wall_rsi": 2.123456, "fsa": "K1S 5B6"},
        {"house_id": MARKUP, "ach50": 3.14159, "has_heat_pump": "no", "test_year": 2020},
        {"house_id": "=A1", "volume_m3": None, "heated_floor_area_m2": 180.5},
    )
    reporting.export(
        Job(Job.of("airtightness", tuple(records)).sites, {}, system), tmp_path / "out.xlsx"
    )
    again = to_rows(import_file(tmp_path / "out.xlsx", HOUSE).columns)
    assert again == [record.values for record in records]


@given(st.text("=+-@'a1,\"", min_size=1, max_size=5))
def test_text_stays_text_in_csv_and_comes_back(text):
    written = to_csv(Table("", (Column("a", [text]), Column("b", [1]))))
    assert written.splitlines()[1].lstrip('"')[0] not in "=@"
    assert read_delimited(written.encode(), "a").rows[1][0] == text


def test_a_house_report_holds_what_an_auditor_signs(house):
    record = house(house_id=MARKUP, address="12 Rue Érable", ach50=4.2)
    pdf = pdf_of(job_of(record, client=MARKUP, auditor="Z. Auditor", date="3 May 2027"))
    text = text_of(pdf)
    estimate, low, high = (record.number(f"ach50_{end}") for end in ("estimate", "low", "high"))
    for words in (
        f"Prepared for {MARKUP}", "12 Rue Érable", "Z. Auditor", "3 May 2027", "4.20 ACH50",
        f"{estimate:.1f} ACH50", f"80 % range: {low:.1f} to {high:.1f}", "Heated volume (m³) 500",
        "Share of houses", "Open Government Licence", "Auditor's signature",
    ):  # fmt: skip
        assert words in text.replace("’", "'")
    assert len(pdf.pages) <= 5  # with the cover and the summary
    assert not [image for page in pdf.pages for image in page.images]  # charts are vectors


def test_a_survey_report_lists_every_house_and_its_inputs(houses):
    records = houses(
        *({"house_id": f"H-{n}", "volume_m3": 300.0 + n} for n in range(30)), {"storeys": None}
    )
    text = text_of(pdf_of(job_of(*records)))
    assert all(re.search(rf"H-{n} [^-]* {300 + n}\b", text) for n in range(30))
    assert "1 could not be answered" in text
    assert "No estimate without the storeys" in text


def test_a_survey_with_no_answers_still_prints(houses):
    assert "2 could not be answered" in text_of(pdf_of(job_of(*houses(*[{"storeys": None}] * 2))))


def test_too_many_houses_for_a_pdf_are_refused(house):
    with pytest.raises(InputError, match="workbook instead"):
        pdf_of(job_of(*[house()] * (MOST_HOUSES_IN_A_PDF + 1)))


@pytest.mark.parametrize(("paragraphs", "pages"), [(2, 1), (25, 2)])
def test_a_site_starts_a_new_page_unless_the_last_has_hardly_begun(paragraphs, pages):
    first = Section("First", [Message("A line.")] * paragraphs)
    report = Report("Report", [first, Section("Second", [Message("A line.")], new_page=True)])
    assert len(pypdf.PdfReader(io.BytesIO(to_pdf(report))).pages) == pages
