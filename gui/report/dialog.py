"""The report's details and preview, from which it is saved or printed."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPageSize
from PySide6.QtPdf import QPdfDocument
from PySide6.QtPdfWidgets import QPdfView
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QRadioButton, QVBoxLayout, QWidget

from engine import reporting
from engine.files import write_file
from engine.inputs.words import counted
from engine.job import KINDS, Job
from engine.progress import Progress
from engine.reporting.each import write_each
from gui.document import Document, Focus
from gui.report.pages import DetailPages
from gui.report.printing import open_pdf, print_pdf
from gui.site_list import SiteList
from gui.widgets.labels import Text
from gui.widgets.notices import TaskBar, explain
from gui.widgets.parts import ask_for_folder, ask_to_save, fit_to_screen
from gui.widgets.pictures import PictureReader
from gui.widgets.worker import Worker

_TYPING_PAUSE_MS = 400
_SIDE_WIDTH = 350


def _render(job: Job, progress: Progress) -> tuple[bytes, list[str]]:
    from engine.results.to_pdf import to_pdf

    report, parts = reporting.draft(job, progress)
    return to_pdf(report, progress), parts


class ReportDialog(QDialog):
    def __init__(
        self, parent: QWidget, document: Document, worker: Worker, sites: SiteList
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Report")
        self._document, self._worker, self._kind = document, worker, sites.kind
        self._chosen = sites.selected() or [document.current[sites.kind]][: len(sites.sites)]
        self.pdf = b""
        self.status = Text(colour="muted")
        self.details = DetailPages(document, PictureReader(self, worker, self._tell))
        count, noun = len(self._chosen), self._kind
        self.only_chosen = QRadioButton(
            f"The {count:,} selected {noun}s" if count > 1 else f"This {noun}"
        )
        self.whole_job = QRadioButton("The whole job")
        self.only_chosen.setEnabled(bool(count))
        (self.only_chosen if count else self.whole_job).setChecked(True)
        self.save, self.each, self.print, close = (
            QPushButton(text)
            for text in ("&Save PDF…", f"Save a PDF for &each {noun}…", "&Print…", "Close")
        )
        self.each.setVisible(len(sites.sites) > 1)
        self.pages = QPdfDocument(self)
        self._lay_out(close)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._draw)
        self._drawn_for = self._what_is_printed()
        document.changed.connect(self._edited)
        self.only_chosen.toggled.connect(self._draw)
        self.save.clicked.connect(self._save)
        self.each.clicked.connect(self._save_each)
        self.print.clicked.connect(self._print)
        close.clicked.connect(self.reject)
        self.finished.connect(lambda _: worker.cancel(self, "draw"))
        self._draw()

    def _lay_out(self, close: QPushButton) -> None:
        view = QPdfView(self)
        view.setDocument(self.pages)
        view.setPageMode(QPdfView.PageMode.MultiPage)
        view.setZoomMode(QPdfView.ZoomMode.FitToWidth)
        side = QVBoxLayout()
        self.details.setFixedWidth(_SIDE_WIDTH)
        side.addWidget(self.details, 1)
        for widget in (self.only_chosen, self.whole_job, self.status, TaskBar(self._worker)):
            widget.setMaximumWidth(_SIDE_WIDTH)
            side.addWidget(widget)
        for button in (self.save, self.each, self.print, close):
            side.addWidget(button)
        layout = QHBoxLayout(self)
        layout.addLayout(side)
        layout.addWidget(view, 1)
        for one in self.findChildren(QPushButton):
            one.setAutoDefault(False)
        fit_to_screen(self, 1180, 700)

    def _what_is_printed(self) -> object:
        return self._document.revision

    def _edited(self) -> None:
        """Results that arrive from the background change nothing: the report calculates them."""
        if self._drawn_for != self._what_is_printed():
            self._drawn_for = self._what_is_printed()
            self._offer(b"", "")
            self._worker.cancel(self, "draw")
            self._pause.start()

    def _with_only(self, rows: Sequence[int]) -> Job:
        job = self._document.job
        if len(rows) == len(job.every_site) > 1:
            return job
        return job.only(self._kind, [job.of_kind(self._kind)[row] for row in rows])

    def _draw(self) -> None:
        whole = self._document.job
        job = self._with_only(self._chosen) if self.only_chosen.isChecked() else whole
        alone = len(job.every_site) == 1
        kind = next(kind for kind in KINDS if job.of_kind(kind))
        row = whole.of_kind(kind).index(job.every_site[0])
        self.details.show_for(Focus(kind, row) if alone else None, whole_job=job is whole)
        self._offer(b"", "")
        self._worker.submit(
            self,
            "draw",
            lambda progress: _render(job, progress),
            self._show,
            failed=self._refuse,
            title="Report",
        )

    def _show(self, drawn: tuple[bytes, list[str]]) -> None:
        pdf, parts = drawn
        self.details.offer_parts(parts)
        open_pdf(self.pages, pdf)
        self._offer(pdf, f"{counted(self.pages.pageCount(), 'page')}.")

    def _refuse(self, error: BaseException) -> None:
        self.pages.close()
        self._tell(error)

    def _tell(self, error: BaseException) -> None:
        self.status.setText(explain(error))

    def _offer(self, pdf: bytes, status: str) -> None:
        """Only the PDF of what the dialog now says can be saved or printed."""
        self.pdf = pdf
        self.status.setText(status)
        self.save.setEnabled(bool(pdf))
        self.print.setEnabled(bool(pdf))

    def _save(self) -> None:
        name = (self._document.path or Path("Report")).stem
        pdf, path = self.pdf, ask_to_save(self, "Save the report", f"{name}.pdf", "PDF")
        if path:
            self._finish(lambda _: write_file(path, pdf), "Saving", f"Saved {path.name}.")

    def _save_each(self) -> None:
        """For the selected sites if there are several, or else for all of the list's."""
        several = self.only_chosen.isChecked() and len(self._chosen) > 1
        rows = self._chosen if several else range(len(self._document.sites(self._kind)))
        job = self._with_only(rows)
        if folder := ask_for_folder(self, f"A folder for the PDF of each {self._kind}"):
            self._finish(
                lambda progress: write_each(job, folder, progress),
                "PDFs",
                f"Saved {counted(len(rows), 'PDF')} in {folder.name}.",
            )

    def _print(self) -> None:
        pdf, printer = self.pdf, QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageSize(QPageSize(self.pages.pagePointSize(0).toSize()))
        dialog = QPrintDialog(printer, self)
        dialog.setMinMax(1, self.pages.pageCount())
        if dialog.exec():
            self._finish(
                lambda progress: print_pdf(pdf, printer, progress),
                "Printing",
                "Sent to the printer.",
            )

    def _finish(self, work: Callable[[Progress], object], title: str, done: str) -> None:
        self._worker.submit(
            self, title, work, lambda _: self.status.setText(done), failed=self._tell, title=title
        )
