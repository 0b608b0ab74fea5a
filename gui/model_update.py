"""Offers to recalculate a job whose stored results came from an earlier method or model."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine import audit
from engine.inputs.words import listed
from gui.document import Document
from gui.widgets.notices import Banner
from gui.widgets.worker import Worker


class ModelUpdate(QObject):
    def __init__(self, parent: QWidget, document: Document, worker: Worker) -> None:
        super().__init__(parent)
        self._document, self._worker, self.banner = document, worker, Banner(parent)
        document.replaced.connect(self._check)

    def _check(self) -> None:
        job = self._document.job
        self.banner.hide()
        self._worker.submit(self, "check", lambda _: audit.outdated(job), self._ask, aside=True)

    def _ask(self, titles: dict[str, str]) -> None:
        if titles:
            self.banner.offer(
                f"The figures under {listed(titles.values())} are shown as they were reported. "
                "This version calculates them differently, and may give others.",
                {"Recalculate": lambda: self._document.recalculate(list(titles))},
            )
