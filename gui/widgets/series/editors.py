"""The form's editors for a site's files of readings, their channels and their units."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QListWidget,
    QMenu,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine.inputs.fields import Field, as_text
from engine.inputs.problems import Row
from engine.inputs.units import UnitSystem
from engine.readers.series.questions import Question
from engine.site.series.fields import UNITS, ChannelName, corrections_in
from engine.site.series.units import CELSIUS, INTERVAL, KWH, corrections_offered
from gui.widgets.form import DropDown
from gui.widgets.labels import Text
from gui.widgets.parts import CellEditor, action


class RoomyRows(QStyledItemDelegate):
    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 4)


class ChannelEditor(CellEditor):
    def __init__(self, field: Field) -> None:
        super().__init__()
        self._field, self._chosen = field, ""
        self._names: list[str] = []
        self.box = DropDown()
        self.box.setAccessibleName(field.label)
        self.box.activated.connect(lambda at: self.edited.emit({field.name: self.box.itemData(at)}))
        self.setFocusProxy(self.box)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.box)
        self._fill()

    def offer(self, units: Mapping[str, str]) -> None:
        """The channels, with their units. The kind that the field wants comes first."""
        prefers = self._field.prefers if isinstance(self._field, ChannelName) else ""
        wanted = {"energy": KWH, "temperature": CELSIUS}.get(prefers)
        self._names = list(units)
        if wanted:
            self._names.sort(key=lambda name: (units[name] != wanted, bool(units[name])))
        self._fill()

    def show_row(self, row: Row, system: UnitSystem) -> None:
        if (chosen := as_text(row.get(self._field.name))) != self._chosen:
            self._chosen = chosen
            self._fill()

    def _fill(self) -> None:
        self.box.clear()
        self.box.addItem(self._field.hint or ("" if self._field.needed else "None"), None)
        for name in dict.fromkeys(filter(None, [*self._names, self._chosen])):
            self.box.addItem(name, name)
        self.box.setCurrentIndex(max(self.box.findData(self._chosen), 0))


class CorrectionsEditor(CellEditor):
    """They are made beside the plot; here they are listed, and can be taken back."""

    def __init__(self, field: Field) -> None:
        super().__init__()
        self.text, self.clear = Text(colour="muted"), QToolButton()
        self.clear.setText("Clear")
        self.clear.clicked.connect(lambda: self.edited.emit({UNITS.name: None}))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.text, 1)
        layout.addWidget(self.clear)

    def show_row(self, row: Row, system: UnitSystem) -> None:
        units = corrections_in(row.get(UNITS.name))
        self.text.setText("; ".join(f"{n}: {unit}" for n, unit in units.items()) or "None")
        self.clear.setVisible(bool(units))


class UnitQuestion(QWidget):
    """Asks what a channel without a unit holds. One click answers it."""

    answered = Signal(str, str)
    """With the channel and its unit."""

    def __init__(self) -> None:
        super().__init__()
        self._channel = ""
        self._likely: Sequence[str] = ()
        self.text = Text(colour="warning", bold=True)
        self.buttons, self.other = [QPushButton(), QPushButton()], QPushButton("Something else")
        self.other.setMenu(menu := QMenu(self.other))
        for correction, words in corrections_offered().items():
            menu.addAction(action(menu, words, partial(self._answer, correction)))
        layout, answers = QVBoxLayout(self), QHBoxLayout()
        layout.setContentsMargins(16, 8, 16, 4)
        layout.addWidget(self.text)
        layout.addLayout(answers)
        for at, button in enumerate(self.buttons):
            button.clicked.connect(lambda _=False, at=at: self._answer(self._likely[at]))
            answers.addWidget(button)
        answers.addWidget(self.other)
        answers.addStretch()
        self.hide()

    def ask(self, meter: str, air: str) -> None:
        """Of a meter first, then of the outdoor air. With neither, it is hidden."""
        self._channel = meter or air
        self._likely = ("kW", f"{KWH} {INTERVAL}") if meter else (CELSIUS, "°F")
        question = "What does it hold?" if meter else "Which scale is it in?"
        self.text.setText(f"“{self._channel}” names no unit, so it cannot be used yet. {question}")
        for button, correction in zip(self.buttons, self._likely, strict=True):
            button.setText(corrections_offered()[correction])
        self.other.setVisible(bool(meter))
        self.setVisible(bool(self._channel))

    def _answer(self, correction: str) -> None:
        self.answered.emit(self._channel, correction)


# A record's files of readings, and the question that one of them may raise.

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
        self.reuse.setToolTip("Use the readings of another building of this job.")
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
