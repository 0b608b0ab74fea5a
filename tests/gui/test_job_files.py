from dataclasses import replace

from PySide6.QtWidgets import QMessageBox

from engine.inputs.records import Record
from engine.job import Job
from engine.job_file import load_job, save_job
from gui import folders

Button = QMessageBox.StandardButton


def test_save_new_and_reopen_from_recent(auditor, tmp_path):
    auditor.type_a_house()
    shown = auditor.figures
    auditor.do("save", tmp_path / "Smith & Co")
    assert not auditor.window.isWindowModified()
    assert auditor.window.windowTitle().startswith("Smith & Co")
    auditor.do("new")
    assert (auditor.records, auditor.questions) == ((), 0)
    auditor.window.recent.aboutToShow.emit()
    auditor.window.recent.actions()[0].trigger()
    auditor.wait()
    assert not auditor.window.model_update.banner.isVisible()
    assert auditor.figures == shown


def test_stored_results_are_shown_until_recalculated(auditor, tmp_path):
    path = tmp_path / "a.wattwalk"
    auditor.type_a_house()
    shown = auditor.figures
    auditor.do("save", path)
    job = load_job(path)
    (record,) = job.records("airtightness")
    earlier = Record(record.values, record.result | {"ach50_estimate": 6.66, "model": "0ld"})
    save_job(Job.of("airtightness", [earlier]), path)
    auditor.do("open", path)
    assert auditor.figures[0].value == "6.7"
    assert "shown as they were reported" in auditor.window.model_update.banner.label.text()
    auditor.click(auditor.window.model_update.banner.buttons["Recalculate"])
    assert auditor.figures == shown
    auditor.do("undo")
    assert auditor.figures[0].value == "6.7"


def test_closing_with_unsaved_work_asks_first(auditor, tmp_path, qtbot):
    auditor.type(house_id="A")
    auditor.window.close()
    assert (auditor.questions, auditor.window.isVisible()) == (1, True)
    auditor.answer, auditor.path = Button.Save, str(tmp_path / "a.wattwalk")
    auditor.window.close()
    qtbot.waitUntil(lambda: not auditor.window.isVisible(), timeout=30_000)
    assert load_job(tmp_path / "a.wattwalk").records("airtightness")[0].values == {"house_id": "A"}


def test_a_save_that_fails_keeps_the_window_and_the_work(auditor, tmp_path):
    auditor.type(house_id="A")
    auditor.answer, auditor.path = Button.Save, str(tmp_path / "absent" / "a.wattwalk")
    auditor.window.close()
    auditor.wait()
    assert auditor.window.isVisible()
    assert auditor.window.isWindowModified()
    assert "Cannot write" in auditor.window.banner.label.text()


def test_an_edit_during_a_save_is_still_unsaved(auditor, tmp_path):
    auditor.type(house_id="A")
    auditor.path = str(tmp_path / "a.wattwalk")
    auditor.window.commands["save"].trigger()
    auditor.tab.list.add.trigger()
    auditor.wait()
    assert auditor.window.isWindowModified()


def test_a_damaged_job_displaces_nothing(auditor, tmp_path):
    auditor.type(house_id="A")
    (tmp_path / "a.wattwalk").write_text("no")
    auditor.do("open", tmp_path / "a.wattwalk")
    assert (auditor.column(0), auditor.questions) == (["A"], 0)
    assert "damaged" in auditor.window.banner.label.text()


def test_the_example_is_never_saved_over(auditor):
    auditor.do("example")
    assert auditor.window.document.path is None
    assert len(auditor.records) == 6


def test_a_job_that_someone_else_changed_is_not_saved_over_unasked(auditor, tmp_path):
    path = tmp_path / "a.wattwalk"
    auditor.type(house_id="A")
    for _ in range(2):  # our own saves are no one else's changes
        auditor.do("save", path)
    save_job(replace(load_job(path), details={"client": "theirs"}), path)
    auditor.type(house_id="B")
    auditor.do("save")
    assert "someone else has changed a.wattwalk" in auditor.window.banner.label.text()
    assert (load_job(path).details, auditor.window.isWindowModified()) == (
        {"client": "theirs"},
        True,
    )
    auditor.do("save as", path)
    assert load_job(path).records("airtightness")[0].values == {"house_id": "B"}


def test_an_export_leaves_a_workbook_that_excel_has_open(auditor, tmp_path):
    auditor.type_a_house()
    for name in ("a.xlsx", "~$a.xlsx"):
        (tmp_path / name).write_text("theirs")
    auditor.do("export", tmp_path / "a.xlsx")
    assert "a.xlsx is open in Excel" in auditor.window.banner.label.text()
    assert (tmp_path / "a.xlsx").read_text() == "theirs"


def test_an_unexpected_error_keeps_the_work_and_is_logged(auditor):
    auditor.type(house_id="A")
    window = auditor.window
    window.worker.submit(window, "fault", lambda _: 1 / 0, print, failed=window.show_error)
    auditor.wait()
    log = folders.own_folder() / "wattwalk.log"
    assert str(log) in window.banner.label.text()
    assert "ZeroDivisionError" in log.read_text()
    assert auditor.column(0) == ["A"]
