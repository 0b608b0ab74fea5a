import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QLineEdit

from gui.widgets.import_dialog import ImportDialog


def preview(auditor, path):
    auditor.do("import", path)
    return auditor.window.findChild(ImportDialog)


def test_a_bad_cell_is_listed_and_corrected_in_place(auditor, survey, qtbot):
    dialog = preview(auditor, survey)
    listed = dialog.problems.model()
    assert [listed.index(0, column).data() for column in range(3)] == ["survey.csv", "3", "G"]
    dialog.problems.activated.emit(listed.index(0, 0))
    editor = dialog.cells.findChild(QLineEdit)
    qtbot.keyClicks(editor, "R-20")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: listed.rowCount() == 0)
    auditor.click(dialog.confirm)
    assert auditor.records[1].values["wall_rsi"] == pytest.approx(3.522, abs=1e-3)
    assert "thick" in survey.read_text(encoding="utf-8")


def test_a_bad_cell_left_alone_comes_in_flagged_and_the_import_undoes(auditor, survey):
    auditor.click(preview(auditor, survey).confirm)
    assert auditor.column(0) == ["007", "=1+1", "C"]
    assert "row 3, column G" in auditor.column(auditor.tab.list.model.columnCount() - 1)[1]
    auditor.tab.list.view.selectRow(1)
    assert auditor.tab.form.forms[0].flags["wall_rsi"].isVisible()
    auditor.do("undo")
    assert not auditor.records


def test_columns_and_units_are_matched_by_hand_and_doubt_is_asked(auditor, tmp_path):
    path = tmp_path / "odd.csv"
    path.write_text("Province,Type,Storeys,Built,Size,Wall\nON,detached,2,1975,2000,5.5\n")
    dialog = preview(auditor, path)
    assert "RSI or R" in dialog.questions.text()
    assert not dialog.confirm.isEnabled()
    auditor.pick(dialog.matcher.boxes(5)[1], "R")
    assert "no column for the heated volume" in dialog.questions.text()
    auditor.pick(dialog.matcher.boxes(4)[0], "Heated floor area")
    auditor.click(dialog.confirm)
    values = auditor.records[0].values
    assert (values["heated_floor_area_m2"], values["wall_rsi"]) == pytest.approx(
        (185.8, 0.969), abs=0.01
    )


def test_a_file_that_cannot_be_read_is_a_line_of_text(auditor, tmp_path):
    (tmp_path / "&lt;b&gt;.xlsx").write_bytes(b"PK\x03\x04")
    assert preview(auditor, tmp_path / "&lt;b&gt;.xlsx") is None
    assert auditor.window.banner.isVisible()
    assert auditor.window.banner.label.textFormat() == Qt.TextFormat.PlainText
    assert "&lt;b&gt;.xlsx is damaged" in auditor.window.banner.label.text()


def test_a_dropped_file_is_previewed(auditor, survey):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(survey)])
    keys = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    auditor.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *keys))
    auditor.wait()
    assert len(auditor.window.findChild(ImportDialog).records) == 3


def test_the_template_and_the_workbook_are_saved_from_the_window(auditor, tmp_path):
    auditor.do("template", tmp_path / "blank")
    assert openpyxl.load_workbook(tmp_path / "blank.xlsx").active["A1"].value == "House ID"
    auditor.type_a_house()
    auditor.do("export", tmp_path / "out.xlsx")
    estimate = openpyxl.load_workbook(tmp_path / "out.xlsx")["Results"]["C2"].value
    assert f"{estimate:.1f}" == auditor.figures[0].value
