"""The real window, worked by a benchmark, which keeps the longest time that it could not react."""

import os
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QTabWidget

from engine.learning import startup
from gui import app, folders
from gui.widgets.import_dialog import ImportDialog
from tests.benchmarks.harness import cost_of


class Driven:
    def __init__(self, tab="airtightness"):
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        self._own = tempfile.TemporaryDirectory()
        folders.keep_in(Path(self._own.name))
        startup.tune()
        self.window, self._gaps, self._faults = app.start(QApplication([])), [], []
        self.window.resize(1366, 730)
        self.window.worker.failed.connect(self._faults.append)
        QTest.qWaitForWindowExposed(self.window)
        self.do(lambda: None, until=lambda: self.window.findChild(QTabWidget))  # built when idle
        self.do(lambda: self.window.begin("house"))
        self.go(tab)

    @property
    def tab(self):
        return self.window.tab

    def go(self, name):
        tab = self.window.tabs[name]
        self.do(lambda: self.window.pages.setCurrentWidget(tab))
        self.do(tab.warm_up)

    def pause(self):
        """The longest since it was last asked, in ms: by the clock, and counting only the time in
        which this program had a processor."""
        gaps, self._gaps = self._gaps, []
        return f"{1000 * max(gap[0] for gap in gaps):.0f} ({1000 * max(map(min, gaps)):.0f})"

    def do(self, act, until=lambda: True):
        """Act, and run the window until its work is done and painted. Returns the cost."""
        loop, timer, ticks = QEventLoop(), QTimer(interval=2), []

        def mark():
            ticks.append((time.perf_counter(), time.process_time()))

        def tick():
            mark()
            waited_for = [task for task in self.window.worker.tasks if task.name != "autosave"]
            if not waited_for and len(ticks) > 2 and until():
                loop.quit()

        def run():
            mark()
            act()
            timer.start()
            loop.exec()
            timer.stop()
            QApplication.processEvents()  # what the last result left to paint
            mark()

        timer.timeout.connect(tick)
        cost = cost_of(run)
        self._gaps += [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(ticks)]
        assert not self._faults, self._faults
        return cost

    def answer_with(self, path):
        QFileDialog.getOpenFileName = QFileDialog.getSaveFileName = lambda *_: (str(path), "")
        QFileDialog.getExistingDirectory = lambda *_: str(path)

    def drop(self, *paths):
        self.do(lambda: self.window.open_paths(paths))
        self._confirm_import()
        assert self.window.document.job.every_site

    def _confirm_import(self):
        for dialog in self.window.findChildren(ImportDialog):
            if dialog.isVisible():
                assert dialog.confirm.isEnabled()
                self.do(dialog.confirm.click)

    def enter(self, **entries):
        """Make the entries, and turn to the page that answers the first."""
        name = next(iter(entries))
        self.do(lambda: self.tab.edit(name, self.tab.values | entries))
        self.do(lambda: self.tab.form.turn_to(name))

    def train(self, path):
        from gui.training.dialog import TrainingDialog

        self.do(self.tab.models.commands["train"].trigger)
        dialog = self.window.findChild(TrainingDialog)
        self.answer_with(path)
        self.do(dialog.choose.click)
        self._confirm_import()
        self.do(dialog.train.click)
        assert dialog.outcome

    def report(self, button=""):
        """Of the whole job. `button` is then pressed: `word` or `each`."""
        from gui.report.dialog import ReportDialog

        def ask():
            self.window.commands["report"].trigger()
            self.window.findChildren(ReportDialog)[-1].whole_job.setChecked(True)

        self.do(ask)
        dialog = self.window.findChildren(ReportDialog)[-1]
        assert dialog.pdf
        if button:
            self.answer_with(
                saved := Path(self._own.name, "report.docx" if button == "word" else "each")
            )
            self.do(getattr(dialog, button).click)
            assert saved.exists()

    def close(self):
        self.window.document.undo.setClean()
        self.window.close()
