"""The report's details and preview, from which it is saved or printed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPageSize
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from engine import reporting
from engine.files import write_file
from engine.inputs.problems import with_cells
from engine.inputs.words import counted
from engine.job import KINDS, Job
from engine.progress import Progress
from engine.reporting import details, kinds
from engine.reporting.each import file_stem, write_each
from engine.results.rendering import document as as_document
from gui.document import Document, Focus
from gui.report.pages import DetailPages
from gui.report.preview import Preview
from gui.report.printing import print_pdf
from gui.site_list import SiteList
from gui.widgets.form import DropDown
from gui.widgets.labels import Text, tooltip
from gui.widgets.notices import TaskBar, explain
from gui.widgets.parts import ask_for_folder, ask_to_save, fit_to_screen
from gui.widgets.pictures import PictureReader
from gui.widgets.worker import Worker

_TYPING_PAUSE_MS = 400
_SIDE_WIDTH = 380
_MOST_WARNINGS = 3

Drawn = tuple[kinds.Draft, bytes, list[str]]


def _render(job: Job, progress: Progress) -> Drawn:
    draft = reporting.draft(job, progress)
    return draft, as_document(draft.report, ".pdf", progress), reporting.warnings(draft, ".pdf")


class ReportDialog(QDialog):
    def __init__(
        self, parent: QWidget, document: Document, worker: Worker, sites: SiteList, kind: str = ""
    ) -> None:
        """It opens on that `kind` of report, if it suits and the auditor has chosen none."""
        super().__init__(parent)
        self._preferred = {details.KIND: kind} if kind else {}
        self.setWindowTitle("Report")
        self._document, self._worker, self._kind = document, worker, sites.kind
        self._chosen = sites.selected() or [document.current[sites.kind]][: len(sites.sites)]
        self._draft: kinds.Draft | None = None
        self.pdf = b""

        self.status, self.warnings = Text(colour="muted"), Text(colour="warning")
        self.details = DetailPages(document, PictureReader(self, worker, self._tell))
        self.kind = DropDown()
        self.kind.setAccessibleName("Kind of report")
        count, noun = len(self._chosen), self._kind
        self.only_chosen = QRadioButton(
            f"The {count:,} selected {noun}s" if count > 1 else f"This {noun}"
        )
        self.whole_job = QRadioButton("The whole job")
        self.only_chosen.setEnabled(bool(count))
        (self.only_chosen if count else self.whole_job).setChecked(True)
        self.save, self.word, self.each, self.print, close = map(
            QPushButton,
            ("&Save PDF…", "Save for &Word…", f"A PDF for &each {noun}…", "&Print…", "Close"),
        )
        self.preview = Preview()
        self.pages = self.preview.pages
        self._lay_out(close)
        self.each.setVisible(len(sites.sites) > 1)
        for choice in (self.only_chosen, self.whole_job):
            choice.setVisible(len(document.job.every_site) > 1)

        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._draw)
        self._drawn_for = document.revision
        document.changed.connect(self._edited)
        self.only_chosen.toggled.connect(self._draw)
        self.kind.activated.connect(self._choose_kind)
        self.save.clicked.connect(self._save)
        self.word.clicked.connect(self._save_for_word)
        self.each.clicked.connect(self._save_each)
        self.print.clicked.connect(self._print)
        close.clicked.connect(self.reject)
        self.finished.connect(lambda _: worker.cancel(self, "draw"))
        self._draw()

    def _lay_out(self, close: QPushButton) -> None:
        side = QWidget()
        side.setFixedWidth(_SIDE_WIDTH)
        column, scope, buttons = QVBoxLayout(side), QHBoxLayout(), QGridLayout()
        column.setContentsMargins(0, 0, 0, 0)
        for choice in (self.only_chosen, self.whole_job):
            scope.addWidget(choice)
        column.addLayout(scope)
        column.addWidget(self.kind)
        column.addWidget(self.details, 1)
        for widget in (self.warnings, self.status, TaskBar(self._worker)):
            column.addWidget(widget)
        for at, button in enumerate((self.save, self.word, self.print, close)):
            buttons.addWidget(button, *divmod(at, 2))
        column.addWidget(self.each)
        column.addLayout(buttons)
        layout = QHBoxLayout(self)
        layout.addWidget(side)
        layout.addWidget(self.preview, 1)
        for one in self.findChildren(QPushButton):
            one.setAutoDefault(False)
        fit_to_screen(self, 1240, 900)

    def _edited(self) -> None:
        """Results that arrive from the background change nothing: the report calculates them."""
        if self._drawn_for != self._document.revision:
            self._drawn_for = self._document.revision
            self._offer(None, b"", "")
            self._worker.cancel(self, "draw")
            self._pause.start()

    def _choose_kind(self, at: int) -> None:
        chosen = with_cells(self._document.job.details, {details.KIND: self.kind.itemData(at)})
        self._document.set_details("kind of report", chosen)
        self._pause.stop()
        self._draw()

    def _with_only(self, rows: Sequence[int]) -> Job:
        job = self._document.job
        if len(rows) == len(job.every_site) > 1:
            return job
        return job.only(self._kind, [job.of_kind(self._kind)[row] for row in rows])

    def _draw(self) -> None:
        whole = self._document.job
        job = self._with_only(self._chosen) if self.only_chosen.isChecked() else whole
        is_whole = job is whole
        if self.only_chosen.isChecked():
            job = replace(job, details=self._preferred | job.details)
        kind = kinds.kind_of(job)
        self.kind.clear()
        for name in kinds.kinds_for(job):
            self.kind.addItem(f"{details.TITLES[name]}, for {details.READERS[name]}", name)
        self.kind.setCurrentIndex(self.kind.findData(kind))
        sites = kinds.fitting(job, kind).every_site
        places = (
            Focus(k, whole.of_kind(k).index(s))
            for k in KINDS
            for s in sites[:1]
            if s in job.of_kind(k)
        )
        self.details.show_for(next(places) if len(sites) == 1 else None, kind, whole_job=is_whole)
        self._offer(None, b"", "")
        self._worker.submit(
            self,
            "draw",
            lambda progress: _render(job, progress),
            self._show,
            failed=self._refuse,
            title="Report",
        )

    def _show(self, drawn: Drawn) -> None:
        draft, pdf, warnings = drawn
        self.details.offer(draft.parts, draft.summary)
        self.preview.show_pdf(pdf)
        self.warnings.say("\n".join(warnings[:_MOST_WARNINGS]))
        self.warnings.setToolTip(tooltip("\n".join(warnings)))
        self._offer(draft, pdf, f"{counted(self.pages.pageCount(), 'page')}.")

    def _refuse(self, error: BaseException) -> None:
        self.pages.close()
        self._tell(error)

    def _tell(self, error: BaseException) -> None:
        self.status.setText(explain(error))

    def _offer(self, draft: kinds.Draft | None, pdf: bytes, status: str) -> None:
        """Only the report of what the dialog now says can be saved or printed."""
        self._draft, self.pdf = draft, pdf
        self.status.setText(status)
        for button in (self.save, self.word, self.print):
            button.setEnabled(bool(pdf))

    def _ask_where(self, ending: str, kind: str) -> Path | None:
        report = self._draft.report if self._draft else None
        name = ", ".join(filter(None, [report.site, report.title])) if report else "Report"
        return ask_to_save(self, "Save the report", f"{file_stem(name)}{ending}", kind)

    def _save(self) -> None:
        pdf = self.pdf
        if path := self._ask_where(".pdf", "PDF"):
            self._finish(lambda _: write_file(path, pdf), "Saving", f"Saved {path.name}.")

    def _save_for_word(self) -> None:
        if (draft := self._draft) and (path := self._ask_where(".docx", "Word document")):
            self._finish(
                lambda progress: write_file(path, as_document(draft.report, ".docx", progress)),
                "Saving",
                f"Saved {path.name}.",
            )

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
