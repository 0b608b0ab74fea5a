import io

import docx
import pypdf
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QMessageBox

from engine.job import Site
from engine.job_file import load_job
from gui.report.dialog import ReportDialog


@pytest.fixture
def dialog(auditor):
    auditor.do("example")
    auditor.do("report")
    dialog = auditor.window.findChild(ReportDialog)
    auditor.click(dialog.only_chosen)
    return dialog


def pages_of(dialog, qtbot):
    qtbot.waitUntil(dialog.save.isEnabled, timeout=60_000)
    return pypdf.PdfReader(io.BytesIO(dialog.pdf)).pages


def untick(dialog, part):
    (item,) = dialog.details.parts.findItems(part, Qt.MatchFlag.MatchExactly)
    item.setCheckState(Qt.CheckState.Unchecked)


def test_the_saved_pdf_has_the_details_typed_and_the_figure_on_screen(
    auditor, dialog, tmp_path, qtbot
):
    dialog.details.firm.editors["auditor"].selectAll()
    qtbot.keyClicks(dialog.details.firm.editors["auditor"], "A. Signer")
    assert not dialog.save.isEnabled()  # the preview is out of date
    qtbot.waitUntil(dialog.save.isEnabled, timeout=30_000)
    auditor.path = str(tmp_path / "a.pdf")
    auditor.click(dialog.save)
    first, *_, last = [p.extract_text() for p in pypdf.PdfReader(tmp_path / "a.pdf").pages] * 2
    assert "signature: A. Signer" in last
    assert auditor.figures[0].value in first
    assert auditor.window.document.job.details["auditor"] == "A. Signer"


def test_unticked_parts_are_left_out_but_never_the_method(dialog, qtbot):
    dialog.kind.activated.emit(dialog.kind.findData("technical"))
    pages_of(dialog, qtbot)
    for part in ("Cover", "Airtightness: Estimate"):
        untick(dialog, part)
    text = " ".join(page.extract_text() for page in pages_of(dialog, qtbot))
    assert "Summary" in text
    assert "Method and sources" in text
    assert "Among similar houses" not in text


def test_the_firm_with_its_logo_and_paper_is_kept_for_the_next_job(
    auditor, dialog, qtbot, tmp_path
):
    Image.new("RGBA", (300, 100), "teal").save(tmp_path / "logo.png")
    form = dialog.details.firm
    dialog.details.setCurrentWidget(form)
    qtbot.keyClicks(form.editors["firm"], "Tight & Co")
    auditor.pick(form.editors["paper"], "A4")
    auditor.path = str(tmp_path / "logo.png")
    auditor.click(form.editors["logo"].choose)
    dialog.reject()
    auditor.answer = QMessageBox.StandardButton.Discard
    auditor.do("new")
    auditor.window.begin("house")
    auditor.window.tab.list.append([Site.of("airtightness", {"ach50": 3.0})], "house")
    auditor.do("report")
    cover = pages_of(auditor.window.findChildren(ReportDialog)[-1], qtbot)[0]
    assert "Tight & Co" in cover.extract_text()
    assert (round(cover.mediabox.width), len(cover.images)) == (595, 1)


def test_notes_and_photos_are_printed_and_saved_with_the_job(auditor, dialog, qtbot, tmp_path):
    Image.new("RGB", (4000, 3000), "grey").save(tmp_path / "attic hatch.jpg")
    qtbot.keyClicks(dialog.details.client.editors["notes"].box, "The hatch has no gasket.")
    auditor.path = str(tmp_path / "attic hatch.jpg")
    dialog.details.photos.add.trigger()
    auditor.wait()
    pages = pages_of(dialog, qtbot)
    assert any("The hatch has no gasket." in page.extract_text() for page in pages)
    page = next(page for page in pages if "attic hatch" in page.extract_text())
    assert page.images[0].image.size == (1400, 1050)
    dialog.reject()
    auditor.do("save", tmp_path / "a.wattwalk")
    assert load_job(tmp_path / "a.wattwalk").of_kind("house")[0].photos[0]["picture"]


def test_a_pdf_for_each_house(auditor, dialog, tmp_path):
    auditor.path = str(tmp_path)
    auditor.click(dialog.each)
    assert {path.stem for path in tmp_path.glob("*.pdf")} == set(auditor.column(0))


def test_printing_sends_every_page(auditor, dialog, tmp_path, monkeypatch):
    def print_to_a_file(box):
        box.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return True

    monkeypatch.setattr(QPrintDialog, "exec", print_to_a_file)
    auditor.click(dialog.print)
    printed = pypdf.PdfReader(tmp_path / "printed.pdf").pages
    assert [len(page.images) for page in printed] == [1] * dialog.pages.pageCount()


def test_the_summary_is_reworded_for_this_house_alone_and_saved_for_word(
    auditor, dialog, qtbot, tmp_path
):
    ours = dialog.details.summary.toPlainText()
    dialog.details.summary.setPlainText("A draughty house.")
    assert "A draughty house." in pages_of(dialog, qtbot)[0].extract_text()
    auditor.path = str(tmp_path / "a.docx")
    auditor.click(dialog.word)
    assert "A draughty house." in [line.text for line in docx.Document(auditor.path).paragraphs]
    assert not any("summary" in name for name in auditor.tab.list.sites[1].values)
    dialog.details.start_again.click()
    assert dialog.details.summary.toPlainText() == ours


def test_the_preview_zooms(dialog):
    zooms, view = dialog.preview.zooms, dialog.preview.view
    zooms["zoom-in"].trigger()
    larger = view.zoomFactor()
    zooms["zoom-out"].trigger()
    assert view.zoomFactor() == pytest.approx(larger / 1.25)


def test_from_the_savings_tab_the_report_is_the_savings_report(auditor):
    auditor.do("example")
    auditor.go("baseline")
    sites = auditor.tab.list.sites
    auditor.window.document.select(
        "building", next(at for at, s in enumerate(sites) if s.baselines)
    )
    auditor.do("report")
    dialog = auditor.window.findChild(ReportDialog)
    assert dialog.kind.currentData() == "savings"
    dialog.whole_job.click()
    assert dialog.kind.currentData() == "technical"
    dialog.reject()
