import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QMessageBox

from engine.inputs.units import CURRENCY
from gui import app, folders


class Auditor:
    """Works the real window with keys and clicks, and answers its file and question boxes."""

    def __init__(self, window, qtbot):
        self.window, self._qtbot = window, qtbot
        self.path, self.answer, self.questions = "", QMessageBox.StandardButton.Cancel, 0

    @property
    def tab(self):
        return self.window.tab

    @property
    def records(self):
        """Those of the analysis in view."""
        return self.window.document.job.records(self.tab.binding.name)

    def go(self, subject):
        if not self.window.is_started:
            self.window.begin("house")
        self.window.pages.setCurrentWidget(self.window.tabs[subject])
        self.wait()

    def wait(self):
        self._qtbot.waitUntil(lambda: not self.window.worker.tasks, timeout=60_000)

    def type(self, form=None, **entries):
        for name, text in entries.items():
            editor = (form or self.tab.form).editors[name]
            if form is None:
                self.tab.form.turn_to(name)
            editor.setFocus()
            if isinstance(editor, QComboBox):
                self.pick(editor, text)
                continue
            editor.selectAll()
            if not text:
                self._qtbot.keyClick(editor, Qt.Key.Key_Delete)
            self._qtbot.keyClicks(editor, text)
            self._qtbot.keyClick(editor, Qt.Key.Key_Tab)
        self.wait()

    def pick(self, box, text):
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
        self._qtbot.keyClick(box.view(), Qt.Key.Key_Return)
        box.activateWindow()  # with no window manager, closing a list leaves no window active
        self._qtbot.waitUntil(lambda: QApplication.activeWindow() is box.window())
        self.wait()

    def type_a_house(self):
        self.type(
            province="Ontario",
            dwelling_type="Single detached",
            storeys="Two storeys",
            year_built="1975",
            volume_m3="500",
        )

    def click(self, button):
        button.click()
        self.wait()

    def do(self, command, path=""):
        self.path = str(path)
        (self.window.commands | self.tab.commands)[command].trigger()
        self.wait()

    def column(self, index):
        model = self.tab.list.model
        return [model.index(row, index).data() for row in range(model.rowCount())]

    @property
    def figures(self):
        return self.tab.result.blocks[0].figures

    def ask(self, *_):
        self.questions += 1
        return self.answer


@pytest.fixture
def auditor(qapp, qtbot, tmp_path_factory, monkeypatch):
    folders.keep_in(tmp_path_factory.mktemp("settings"))
    window = app.start(qapp)
    window.resize(1366, 730)
    window.begin("house")
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    auditor, faults = Auditor(window, qtbot), []
    window.worker.failed.connect(faults.append)
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (auditor.path, ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: auditor.path)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([auditor.path], ""))
    monkeypatch.setattr(QMessageBox, "question", auditor.ask)
    yield auditor
    window.document.undo.setClean()
    window.close()
    window.deleteLater()
    CURRENCY.set("$")
    assert all(type(fault).__name__ == "InputError" for fault in faults), faults
