"""The Help menu's windows: the manual, read from disk, and a tab's method."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument, QTextTable
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QSplitter,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

import engine
import resources
from engine.results.blocks import Block
from gui.widgets.parts import fit_to_screen, open_dialog
from gui.widgets.result_view import ResultView
from gui.widgets.worker import Worker

_PAGES = (
    "guide", "airtightness", "building", "bills", "series", "benchmarking", "faults", "baseline",
    "measures", "reports", "files", "training", "airtightness-method", "advice-method",
    "benchmarking-method", "faults-method", "baseline-method", "accuracy-and-speed",
    "training-method", "benchmarking-study", "fault-study", "arx-method", "columns", "command-line",
    "notices",
)  # fmt: skip
"""The auditor's. The other pages are for developers."""
_WIDEST_PICTURE = 760


def _dialog(parent: QWidget, title: str, body: QWidget, width: int) -> QDialog:
    dialog = QDialog(parent)
    dialog.setWindowTitle(f"{title} – Wattwalk {engine.__version__}")
    close, layout = QDialogButtonBox(QDialogButtonBox.StandardButton.Close), QVBoxLayout(dialog)
    close.rejected.connect(dialog.reject)
    layout.addWidget(body)
    layout.addWidget(close)
    fit_to_screen(dialog, width, 700)
    return dialog


def open_method(parent: QWidget, worker: Worker, method: Callable[[], Sequence[Block]]) -> None:
    view = ResultView(worker)
    worker.submit(view, "method", lambda _: method(), view.show_blocks)
    open_dialog(_dialog(parent, "Method and accuracy", view, 860))


def open_manual(parent: QWidget, page: str) -> None:
    """It stays open beside the window."""
    dialog = _dialog(parent, "Manual", Manual(page), 1_080)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image, ratio = QImage(resources.MANUAL / QUrl(name).fileName()), self.devicePixelRatioF()
        width = min(image.width(), round(_WIDEST_PICTURE * ratio))
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(max(width / _WIDEST_PICTURE, 1))
        return image


class Manual(QSplitter):
    def __init__(self, page: str) -> None:
        super().__init__()
        found = {path.stem: path for path in sorted(resources.MANUAL.glob("*.md"))}
        self._names = [name for name in _PAGES if name in found]
        self.contents, self.text = QListWidget(), _Page()
        self.contents.setAccessibleName("Pages")
        self.contents.setWordWrap(True)
        for name in self._names:
            with found[name].open(encoding="utf-8") as lines:
                self.contents.addItem(next(lines).strip("# \n"))
        self.text.setOpenLinks(False)
        self.text.document().setDocumentMargin(16)
        self.text.anchorClicked.connect(lambda link: self.turn_to(link.path().removesuffix(".md")))
        self.contents.currentRowChanged.connect(self._show)
        self.addWidget(self.contents)
        self.addWidget(self.text)
        self.setSizes([220, 840])
        self.turn_to(page)

    def turn_to(self, name: str) -> None:
        """A link to anything but a page of the manual leads nowhere."""
        if name in self._names:
            self.contents.setCurrentRow(self._names.index(name))

    def _show(self, row: int) -> None:
        self.text.setSource(QUrl.fromLocalFile(resources.MANUAL / f"{self._names[row]}.md"))
        for frame in self.text.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = frame.format()
                look.setBorderCollapse(True)
                look.setCellPadding(4)
                frame.setFormat(look)
