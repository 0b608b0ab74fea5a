"""A record's files of readings, and the question that one of them may raise."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QListWidget,
    QMenu,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from engine.inputs.fields import Field
from engine.inputs.problems import Row
from engine.inputs.units import UnitSystem
from engine.meters.series.questions import Question
from gui.widgets.cell_editor import CellEditor
from gui.widgets.labels import Text
from gui.widgets.parts import action
from gui.widgets.series.editors import RoomyRows

_ROWS_SHOWN = 4


class FilesEditor(CellEditor):
    wide = True
    removed = Signal(int)
    restamped = Signal(int, bool)
    """With a file, and whether its times mark the end of their intervals."""

    def __init__(self, field: Field) -> None:
        super().__init__()
        self._files: Sequence[tuple[str, bool]] = ()
        self.list = QListWidget()
        self.list.setItemDelegate(RoomyRows(self))
        self.list.setAccessibleName("Files")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.add, self.reuse, self.remove = map(
            QPushButton, ("Add files…", "From this job", "Remove")
        )
        self.reuse.setMenu(QMenu(self.reuse))
        self.reuse.setToolTip("Use the readings of another building or tab of this job.")
        self.ending = QCheckBox("Its times mark the end of each interval")
        self.question = Text(colour="warning", bold=True)
        self._asking = QWidget()
        self.answers: list[QPushButton] = []
        self.setFocusProxy(self.add)
        self.list.currentRowChanged.connect(self._show_chosen)
        self.remove.clicked.connect(lambda: self.removed.emit(self.list.currentRow()))
        self.ending.clicked.connect(lambda on: self.restamped.emit(self.list.currentRow(), on))
        buttons, layout = QHBoxLayout(), QVBoxLayout(self)
        self._answers = QVBoxLayout(self._asking)
        self._answers.addWidget(self.question)
        for part in (layout, self._answers):
            part.setContentsMargins(0, 0, 0, 4)
        for button in (self.add, self.reuse, self.remove):
            buttons.addWidget(button)
        layout.addLayout(buttons)
        for widget in (self._asking, self.list, self.ending):
            layout.addWidget(widget)
        self._asking.hide()
        self.show_files(())

    def show_row(self, row: Row, system: UnitSystem) -> None:
        """The files are named once they have been looked at, in the background."""

    def show_files(self, files: Sequence[tuple[str, bool]]) -> None:
        chosen, self._files = self.list.currentRow(), files
        self.list.clear()
        self.list.addItems([name for name, _ in files])
        self.list.setCurrentRow(min(max(chosen, 0), len(files) - 1))
        rows = min(len(files), _ROWS_SHOWN)
        self.list.setFixedHeight(max(rows * self.list.sizeHintForRow(0), 0) + 4)
        self.remove.setEnabled(bool(files))
        for widget in (self.list, self.ending):
            widget.setVisible(bool(files))

    def _show_chosen(self, row: int) -> None:
        self.ending.setChecked(0 <= row < len(self._files) and self._files[row][1])

    def ask(self, question: Question, answered: Callable[[str], None]) -> None:
        self.stop_asking()
        self.question.setText(question.text)
        for value, words in (*question.choices.items(), (None, "Do not add the file")):
            button = QPushButton(words)
            run = partial(answered, value) if value else self.stop_asking
            button.clicked.connect(action(button, words, run).trigger)
            self._answers.addWidget(button)
            self.answers.append(button)
        self._asking.show()
        self.answers[0].setFocus()

    def stop_asking(self) -> None:
        self._asking.hide()
        while self.answers:
            self.answers.pop().deleteLater()
