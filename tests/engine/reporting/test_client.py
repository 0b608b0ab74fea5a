import io
from dataclasses import replace

import openpyxl
import pypdf
import pytest
from PIL import Image

from engine import audit, reporting
from engine.inputs.problems import InputError
from engine.job import ANALYSES, Job
from engine.job_file import load_job, save_job
from engine.reporting.each import write_each
from engine.results.blocks import METHOD
from engine.results.pictures import read_picture
from gui.job_files import EXAMPLE


@pytest.fixture(scope="module")
def whole():
    job = load_job(EXAMPLE)
    buildings = job.of_kind("building")
    sites = {"house": job.of_kind("house")[:2], "building": (*buildings[:2], *buildings[5:])}
    return audit.completed(replace(job, sites=sites))


def pages(job):
    return pypdf.PdfReader(io.BytesIO(reporting.render(job, ".pdf"))).pages


@pytest.mark.parametrize(("paper", "width"), [("letter", 612), ("a4", 595)])
def test_the_summary_of_all_four_subjects_is_one_signed_page(whole, paper, width):
    _, summary, third, *_ = pages(replace(whole, details={"paper": paper}))
    text = summary.extract_text()
    assert all(subject.title in text for subject in audit.analyses_of(whole))
    assert "signature" in text
    assert "measures and findings" in third.extract_text()
    assert round(summary.mediabox.width) == width


def test_a_subject_with_nothing_ticked_leaves_the_summary_and_the_methods(whole):
    unticked = [part for part in reporting.draft(whole).parts if part.startswith("Benchmarking")]
    report, parts = reporting.draft(replace(whole, details={"left_out": "\n".join(unticked)}))
    titles = ["Airtightness", "Fault diagnosis", "Baseline & savings"]
    assert list(report.sections[0].blocks[0].columns[0].values) == titles
    assert [section.title for section in report.sections if section.part == METHOD] == titles
    assert set(unticked) < set(parts)


def test_the_report_command_prints_every_subject_or_the_one_named(run, whole, tmp_path):
    save_job(whole, tmp_path / "a.wattwalk")
    _, rows, said = run("report", tmp_path / "a.wattwalk")
    assert ("house_id" in rows[0], "--subject" in said) == (True, True)
    assert "savings_pct" in run("report", tmp_path / "a.wattwalk", "--subject", "baseline")[1][0]
    run("report", tmp_path / "a.wattwalk", "-o", tmp_path / "a.xlsx")
    sheets = openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames
    assert {sheet.split()[0].lower() for sheet in sheets} == {*ANALYSES, "measures"}


def test_chinese_and_accents_print_in_the_bundled_fonts(house):
    cover = pages(Job.of("airtightness", [house(client="上海节能 Łódź")]))[0]
    fonts = {font["/BaseFont"] for font in cover["/Resources"]["/Font"].values()}
    assert "上海节能" in cover.extract_text()
    assert all("Lato" in font or "DroidSansFallback" in font for font in fonts)


def test_each_house_gets_a_file_of_its_own_that_names_no_other(houses, tmp_path):
    records = houses(
        {"house_id": "../Smith", "client": "Lee"}, {"house_id": "CON"}, {"house_id": "CON"}
    )
    (tmp_path / "_CON.pdf").write_text("kept")
    job = replace(
        Job.of("airtightness", records), details={"notes": "Private note", "client": "Ito"}
    )
    written = write_each(job, tmp_path)
    assert [path.name for path in written] == ["_Smith.pdf", "_CON (2).pdf", "_CON (3).pdf"]
    assert (tmp_path / "_CON.pdf").read_text() == "kept"
    text = " ".join(page.extract_text() for page in pypdf.PdfReader(written[1]).pages)
    assert not any(words in text for words in ("Smith", "Private note", "Ito", "Lee"))


def test_a_photo_is_turned_upright_and_loses_its_position(tmp_path):
    tags = Image.Exif()
    tags[0x0112], tags[0x8825] = 6, {1: "N"}
    Image.new("RGB", (40, 20)).save(tmp_path / "a.jpg", exif=tags)
    photo = Image.open(io.BytesIO(read_picture(tmp_path / "a.jpg").content))
    assert (photo.size, dict(photo.getexif())) == ((20, 40), {})


def test_a_file_that_is_no_picture_is_refused(tmp_path):
    (tmp_path / "a.png").write_text("no")
    with pytest.raises(InputError, match="not a JPEG or PNG"):
        read_picture(tmp_path / "a.png")
