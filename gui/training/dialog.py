"""Training, step by step: choose a table, match its columns, check the plan, run, read, use."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QMessageBox,
    QProgressBar,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from engine.inputs.attachments import Attachment
from engine.inputs.schema import Schema
from engine.learning.records import TrainingTable, lay_out, training_table
from engine.learning.study import Choices, Plan, Study, replan, study_of
from engine.progress import Progress
from engine.readers.answers import NO_ANSWERS
from engine.readers.layout import Layout
from gui.document import Document
from gui.exchange import TABLES
from gui.training.plan_page import PlanPage
from gui.training.result_page import ResultPage
from gui.widgets.import_dialog import ImportDialog
from gui.widgets.labels import Text
from gui.widgets.notices import explain
from gui.widgets.parts import ask_to_open, fit_to_screen, open_dialog, push_button
from gui.widgets.worker import Task, Worker

if TYPE_CHECKING:
    from engine.learning.study_result import StudyResult

T = TypeVar("T")
_WORK = "study"
_HEADINGS = (
    "Step 1 of 3: choose a table and match its columns",
    "Step 2 of 3: check what will be done",
    "Step 3 of 3: read how good the result is",
)
_PRIVATE = "Your records stay on this computer, and the file that you choose is not changed."


def _train(
    study: Study, records: TrainingTable, choices: Choices, progress: Progress
) -> "StudyResult":
    from engine.learning.study_result import conduct  # the window starts without XGBoost

    return conduct(study, records, choices, progress)


class TrainingDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, worker: Worker, subject: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Train on your own records: {subject}")
        self._document, self._worker, self._subject = document, worker, subject
        self._study: Study | None = None
        self._table: tuple[str, Schema, list[Layout]] | None = None
        self._records: TrainingTable | None = None
        self.outcome: ResultPage | None = None
        self.heading, self.about = Text(bold=True, size=1.3), Text(size=1.1)
        self.refusal, self.step = Text(colour="warning", bold=True), Text()
        self.pages, self.plan, self.bar = QStackedWidget(), PlanPage(), QProgressBar()
        self.choose = push_button("&Choose a table…", self._choose)
        self.rematch = push_button("&Match the columns again…", self._match)
        self.back = push_button("&Back", lambda: self._turn_to(self.pages.currentIndex() - 1))
        self.train = push_button("&Train", self._run)
        self.cancel = push_button("Cancel", lambda: worker.cancel(self, _WORK))
        self.leave = push_button("Close", self.reject)
        self._lay_out()
        self.plan.picked.connect(self._make_plan)
        worker.tasks_changed.connect(self._show_state)
        worker.progressed.connect(self._show_progress)
        self.finished.connect(lambda _: worker.cancel(self, _WORK))
        self._turn_to(0)
        self._start("Loading", lambda _: study_of(subject), self._take_study)

    def _lay_out(self) -> None:
        welcome = QWidget()
        column = QVBoxLayout(welcome)
        column.setSpacing(14)
        for text in (self.about, Text(_PRIVATE, "muted")):
            text.setMaximumWidth(760)
            column.addWidget(text)
        column.addWidget(self.choose, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addStretch()
        for page in (welcome, self.plan):
            self.pages.addWidget(page)
        self.bar.setTextVisible(False)
        self.bar.setFixedSize(220, 12)
        row = QHBoxLayout()
        for widget in (
            self.back,
            self.rematch,
            self.bar,
            self.step,
            self.cancel,
            self.train,
            self.leave,
        ):
            row.addWidget(widget, widget is self.step)
        layout = QVBoxLayout(self)
        for part in (self.heading, self.refusal, self.pages):
            layout.addWidget(part, part is self.pages)
        layout.addLayout(row)
        fit_to_screen(self, 1140, 690)

    def _start(self, title: str, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        self.refusal.say("")
        self._worker.submit(
            self, _WORK, work, done, failed=lambda e: self.refusal.say(explain(e)), title=title
        )
        self.step.setText(f"{title}…")
        self.bar.setRange(0, 0)

    def _turn_to(self, page: int) -> None:
        self.pages.setCurrentIndex(page)
        self.heading.setText(_HEADINGS[page])
        self.refusal.say("")
        self._show_state()
        first = (
            self.outcome.advised if page == 2 and self.outcome else (self.choose, self.train)[page]
        )
        first.setDefault(True)
        first.setFocus()

    def _show_state(self) -> None:
        busy, page = self._worker.is_running(self, _WORK), self.pages.currentIndex()
        self.choose.setEnabled(not busy and self._study is not None)
        self.plan.setEnabled(not busy)
        self.bar.setVisible(busy)
        self.cancel.setVisible(busy and self._study is not None)
        self.back.setVisible(not busy and page > 0)
        self.rematch.setVisible(not busy and page < 2 and self._table is not None)
        self.train.setVisible(not busy and page == 1)
        if not busy:
            self.step.setText("")

    def _show_progress(self, task: Task, share: float, step: str) -> None:
        if task.owner is self and step and not task.cancelled:
            self.step.setText(f"{step}…")
            self.bar.setRange(0, 100)
            self.bar.setValue(round(100 * share))

    def _take_study(self, study: Study) -> None:
        self._study = study
        self.about.setText(study.about)
        self._turn_to(0)

    def _choose(self) -> None:
        study = self._study
        if study and (path := ask_to_open(self, "Choose your records", TABLES)):

            def take(found: tuple[Schema, list[Layout]]) -> None:
                self._table = (path.name, *found)
                self._match()

            self._start(
                f"Reading {path.name}",
                lambda _: lay_out(path.name, study.read(path, NO_ANSWERS), study.schema),
                take,
            )

    def _match(self) -> None:
        if self._table:
            name, schema, layouts = self._table
            dialog = ImportDialog(self, self._worker, schema, name, list(layouts))
            dialog.accepted.connect(lambda: self._read(name, schema, dialog.layouts))
            open_dialog(dialog)

    def _read(self, name: str, schema: Schema, layouts: list[Layout]) -> None:
        def take(records: TrainingTable) -> None:
            self._records = records
            self._make_plan(Choices(name=records.stem, units=self._document.job.units))

        self._table = (name, schema, layouts)
        self._turn_to(0)  # a refusal must not leave the plan of other records showing
        self._start("Checking the records", lambda _: training_table(name, schema, layouts), take)

    def _make_plan(self, choices: Choices) -> None:
        study, records = self._study, self._records
        if study and records:

            def show(found: tuple[Plan, Choices]) -> None:
                self.plan.show_plan(*found, records.notes)
                if self.pages.currentIndex() != 1:
                    self._turn_to(1)

            self._start("Planning", lambda _: replan(study, records, choices), show)

    def _run(self) -> None:
        study, records, choices = self._study, self._records, self.plan.choices
        if study and records:
            self._start("Training", lambda p: _train(study, records, choices, p), self._show_result)

    def _show_result(self, result: "StudyResult") -> None:
        if self.outcome:
            self.pages.removeWidget(self.outcome)
            self.outcome.deleteLater()
        self.outcome = ResultPage(self._worker, result)
        self.outcome.chosen.connect(self._use)
        self.pages.addWidget(self.outcome)
        self._turn_to(2)

    def _use(self, model: Attachment | None) -> None:
        if model != self._document.job.models.get(self._subject):
            self._document.set_model(self._subject, model)
        self.accept()

    def reject(self) -> None:
        question = "The model is neither saved nor in use. Close and lose it?"
        if (
            self.outcome is None
            or self.outcome.saved
            or QMessageBox.question(self, "Close", question) == QMessageBox.StandardButton.Yes
        ):
            super().reject()
