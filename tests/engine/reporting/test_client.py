import io
from dataclasses import replace

import docx
import openpyxl
import pypdf
import pytest
from PIL import Image

from engine import audit, reporting
from engine.inputs.problems import InputError
from engine.job import ANALYSES, Job
from engine.job_file import load_job, save_job
from engine.measures.measure import Measure
from engine.reporting import kinds
from engine.reporting.each import write_each
from engine.results.blocks import METHOD, Message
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


def text_of(job):
    return " ".join(page.extract_text() for page in pages(job))


def only(job, kind, *rows, **details):
    part = job.only(kind, [job.of_kind(kind)[row] for row in rows])
    return replace(part, details=details)


@pytest.mark.parametrize(
    ("kind", "rows", "first", "others"),
    [
        ("house", [0], "homeowner", {"test", "technical"}),
        ("house", [0, 1], "survey", {"homeowner", "test", "technical"}),
        ("building", [0], "audit", {"technical"}),
        ("building", [0, 1], "portfolio", {"audit", "technical"}),
        ("building", [2], "savings", {"audit", "technical"}),
    ],
)
def test_the_kind_that_fits_comes_first(whole, kind, rows, first, others):
    best, *rest = kinds.kinds_for(only(whole, kind, *rows))
    assert (best, set(rest)) == (first, others)


@pytest.mark.parametrize(("paper", "width"), [("letter", 612), ("a4", 595)])
def test_every_page_names_the_site_and_its_client(whole, paper, width):
    job = only(whole, "building", 0, paper=paper, firm="Tight & Co")
    (site,) = job.every_site
    job = job.with_sites("building", [replace(site, values=site.values | {"client": "Ito"})])
    printed = pages(job)
    for page in printed:
        assert all(name in page.extract_text() for name in ("Made-up office", "Ito", "Tight & Co"))
    assert round(printed[0].mediabox.width) == width


def test_the_auditors_summary_is_printed_and_flagged_once_the_figures_move(whole):
    job = only(whole, "house", 0)
    ours, (site,) = reporting.draft(job).summary, job.every_site
    words = {"summary_homeowner": "My own words.", "summary_homeowner_basis": ours}
    site = replace(site, values=site.values | words)
    draft = reporting.draft(job.with_sites("house", [site]))
    assert draft.report.sections[0].blocks == [Message("My own words.")]
    assert not any("summary" in line for line in draft.warnings)
    changed = audit.edited("house", site, site.values | {"ach50": 14.0})
    assert "edited the summary" in reporting.draft(job.with_sites("house", [changed])).warnings[0]


def test_parts_can_be_left_out_but_never_the_sources(whole):
    job = only(whole, "building", 0)
    draft = reporting.draft(
        replace(job, details={"left_out": "\n".join(reporting.draft(job).parts)})
    )
    assert not any(draft.parts.values())
    assert ([one.part for one in draft.report.sections], draft.report.cover) == ([METHOD], False)


def test_word_has_the_same_headings_and_real_tables(whole):
    job = only(whole, "house", 1, currency="€")
    (site,) = job.every_site
    measure = Measure(typed={"name": "<b>Seal</b>", "cost": 1_200.0}, origin="typed")
    job = job.with_sites("house", [replace(site, measures=(measure,))])
    document = docx.Document(io.BytesIO(reporting.render(job, ".docx")))
    headings = [line.text for line in document.paragraphs if line.style.name == "Heading 1"]
    assert headings == [section.title for section in reporting.draft(job).report.sections]
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    assert {"1. <b>Seal</b>", "€1,200"} <= set(cells)


def test_letters_that_no_font_has_are_named(house):
    draft = reporting.draft(Job.of("airtightness", [house(client="Zoë 上海 \U00018b00")]))
    assert "“\U00018b00”" in reporting.warnings(draft, ".pdf")[-1]


def test_a_kind_that_does_not_fit_is_refused(run, survey, tmp_path):
    status, _, said = run("airtightness", survey, "--kind", "audit", "-o", tmp_path / "a.docx")
    assert (status, "Choose survey" in said) == (2, True)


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


def test_a_portfolio_looks_first_at_the_auditors_own_measures(whole):
    text = " ".join(text_of(only(whole, "building", 0, 1)).split())
    start = text[text.index("Where to start") : text.index("Ranking")]
    assert "Stop the air handlers at night" in start[start.index("Made-up office") :]


def test_many_reports_are_set_on_all_cores_each_with_its_own_house(whole, tmp_path, monkeypatch):
    monkeypatch.setattr("engine.reporting.each._FEWEST_FOR_ALL_CORES", 2)
    written = write_each(only(whole, "house", 0, 1, currency="€"), tmp_path)
    first, second = (pypdf.PdfReader(path).pages[0].extract_text() for path in written)
    assert ("Ottawa" in first, "Ottawa" in second, "Halifax" in second) == (True, False, True)
    assert "€" in first
