"""Telling the user what is going on without a dialog: a line for errors, a bar for progress."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QToolButton, QWidget

from engine.inputs.problems import InputError
from gui import log
from gui.widgets.labels import Text
from gui.widgets.worker import Task, Worker


def explain(error: BaseException) -> str:
    """A refusal speaks for itself. Anything else is a fault of ours, and goes to the log."""
    if isinstance(error, InputError):
        return str(error)
    details = f" The details are in {path}." if (path := log.write(error)) else ""
    return f"Wattwalk could not finish that ({error}). Your work is still here: save it.{details}"


class Banner(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.label = Text(colour="warning", bold=True)
        close = QToolButton()
        close.setText("Dismiss")
        close.clicked.connect(self.hide)
        self.buttons: dict[str, QToolButton] = {}
        layout, self._answers = QHBoxLayout(self), QHBoxLayout()
        layout.setContentsMargins(10, 4, 6, 4)
        layout.addWidget(self.label, 1)
        layout.addLayout(self._answers)
        layout.addWidget(close)
        self.hide()

    def show_error(self, error: BaseException) -> None:
        self.offer(explain(error), {})

    def offer(self, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
        for button in self.buttons.values():
            button.hide()
            button.deleteLater()
        self.buttons = {label: QToolButton() for label in answers}
        for label, button in self.buttons.items():
            button.setText(label)
            button.clicked.connect(self.hide)
            button.clicked.connect(lambda _=False, run=answers[label]: run())
            self._answers.addWidget(button)
        self.label.setText(text)
        self.show()


class TaskBar(QWidget):
    """The worker's current titled task."""

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._task: Task | None = None
        self._label, self._bar, self.cancel = Text(), QProgressBar(), QToolButton()
        self._label.setWordWrap(False)
        self._bar.setTextVisible(False)
        self._bar.setFixedSize(160, 12)
        self.cancel.setText("Cancel")
        self.cancel.clicked.connect(self._cancel)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self._label, self._bar, self.cancel):
            layout.addWidget(widget)
        worker.tasks_changed.connect(self._follow)
        worker.progressed.connect(self._progress)
        self.hide()

    def _follow(self) -> None:
        task = next((task for task in self._worker.tasks if task.title), None)
        if task is not self._task:
            self._task = task
            self.setVisible(task is not None)
            if task:
                self.cancel.setVisible(task.cancellable)
                self._progress(task, 0, "")

    def _progress(self, task: Task, share: float, step: str) -> None:
        if task is self._task:
            self._label.setText(f"{task.title}: {step.lower()}" if step else task.title)
            self._bar.setRange(0, 100 if share else 0)
            self._bar.setValue(round(100 * share))

    def _cancel(self) -> None:
        if self._task:
            self._worker.cancel(self._task.owner, self._task.name)
