"""The pages beside the preview: the client, the firm, the sections and the photos."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTabWidget

from engine.inputs.problems import Row, with_cells
from engine.reporting import details
from engine.reporting.details import CLIENT, FIRM, LEFT_OUT
from gui.document import Document
from gui.report import firm
from gui.report.editors import LinesEditor, LogoEditor
from gui.report.pictures import PhotoPage, PictureReader
from gui.widgets.form import Form


class DetailPages(QTabWidget):
    def __init__(self, document: Document, reader: PictureReader) -> None:
        super().__init__()
        self._document = document
        self.client = Form(CLIENT, {"notes": partial(LinesEditor, lines=10)})
        self.firm = Form(
            FIRM,
            {"contact": partial(LinesEditor, lines=4), "logo": partial(LogoEditor, reader=reader)},
        )
        self.parts, self.photos = QListWidget(), PhotoPage(document, reader)
        self.parts.setAccessibleName("Sections")
        for title, page in (
            ("Client", self.client),
            ("Firm", self.firm),
            ("Sections", self.parts),
            ("Photos", self.photos),
        ):
            self.addTab(page, title)
        self.client.edited.connect(self._edit)
        self.firm.edited.connect(self._edit)
        self.firm.edited.connect(lambda name, row: firm.remember(row, name))
        self.parts.itemChanged.connect(self._tick)
        given = document.job.details
        # A colleague's job keeps its own firm.
        if not any(field.name in given for field in FIRM) and (usual := firm.remembered()):
            document.set_details("firm", given | usual)
        self._show_details()

    def offer_parts(self, parts: Sequence[str]) -> None:
        if list(parts) != [self.parts.item(row).text() for row in range(self.parts.count())]:
            self.parts.clear()
            unticked = details.left_out(self._document.job)
            for part in parts:
                item = QListWidgetItem(part)
                item.setCheckState(
                    Qt.CheckState.Unchecked if part in unticked else Qt.CheckState.Checked
                )
                self.parts.addItem(item)

    def _tick(self, item: QListWidgetItem) -> None:
        job = self._document.job
        unticked = details.left_out(job) - {item.text()}
        if item.checkState() == Qt.CheckState.Unchecked:
            unticked.add(item.text())
        listed = "\n".join(sorted(unticked)) or None
        self._edit("sections", with_cells(job.details, {LEFT_OUT: listed}))

    def _edit(self, name: str, row: Row) -> None:
        self._document.set_details(name, row)
        self._show_details()

    def _show_details(self) -> None:
        for form in (self.client, self.firm):
            form.show_row(self._document.job.details, self._document.job.units)
