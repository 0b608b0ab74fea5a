"""The real window, worked by a benchmark, which keeps the longest time that it could not react."""

import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from gui import app, folders
from gui.widgets.import_dialog import ImportDialog


class Driven:
    def __init__(self, tab="airtightness"):
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        self._own = tempfile.TemporaryDirectory()
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, self._own.name)
        folders.own_folder = lambda: Path(self._own.name)
        self.window, self.pause, self.faults = app.start(QApplication([])), 0, []
        self.window.resize(1366, 730)
        self.window.worker.failed.connect(self.faults.append)
        self.tab = self.window.tabs[tab]
        self.window.pages.setCurrentWidget(self.tab)
        QTest.qWaitForWindowExposed(self.window)  # the first paint counts as start-up
        self.window.repaint()
        self.do(self.tab.warm_up)
        self.loading_pause, self.pause = self.pause, 0

    def do(self, act):
        """Act, and run the window until its work is done and painted. Returns the seconds."""
        loop, timer, ticks = QEventLoop(), QTimer(interval=2), [time.perf_counter()]

        def tick():
            ticks.append(time.perf_counter())
            self.pause = max(self.pause, 1000 * (ticks[-1] - ticks[-2]))
            waited_for = [task for task in self.window.worker.tasks if task.name != "autosave"]
            if not waited_for and len(ticks) > 2:
                loop.quit()

        act()
        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        self.window.repaint()
        assert not self.faults, self.faults
        return time.perf_counter() - ticks[0]

    def answer_with(self, path):
        QFileDialog.getOpenFileName = QFileDialog.getSaveFileName = lambda *_: (str(path), "")

    def drop(self, path):
        self.do(lambda: self.window.open_paths([path]))
        self._confirm_import()
        assert self.records

    def _confirm_import(self):
        for dialog in self.window.findChildren(ImportDialog):
            if dialog.isVisible():
                assert dialog.confirm.isEnabled()
                self.do(dialog.confirm.click)

    def choose(self, entries):
        """Make the entries, and turn to the page that answers them."""
        name = next(iter(entries), self.tab.binding.answer_beside)
        if entries:
            self.do(lambda: self.tab.edit(name, self.tab.values | entries))
        if name:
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
