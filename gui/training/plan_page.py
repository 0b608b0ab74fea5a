"""What a study is about to do, with the choices that it leaves to the user."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from engine.inputs.words import counted
from engine.learning.study import Choices, Pick, Plan, duration_text
from gui.widgets.form import DropDown
from gui.widgets.labels import Text

_FIELD_WIDTH, _SUSPECTS_HEIGHT = 380, 150
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class PlanPage(QScrollArea):
    picked = Signal(object)
    """With the choices after a pick. The plan must then be made again."""

    def __init__(self) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._plan, self._choices = Plan("", 0), Choices()
        self.picks: dict[str, DropDown] = {}
        self.extras: dict[str, QCheckBox] = {}

    @property
    def choices(self) -> Choices:
        ticked = (
            suspect.row
            for index, suspect in enumerate(self._plan.suspects)
            if self.suspects.item(index).checkState() == _CHECKED
        )
        return replace(
            self._choices,
            name=self.name.text(),
            extras=frozenset(name for name, box in self.extras.items() if box.isChecked()),
            left_out=frozenset(ticked),
        )

    def show_plan(self, plan: Plan, choices: Choices, notes: Iterable[str]) -> None:
        """`notes` are those on the reading of the table."""
        focused = next((name for name, box in self.picks.items() if box.hasFocus()), "")
        self._plan, self._choices = plan, choices
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.setSpacing(8)
        self.summary, self.time = Text(plan.summary, size=1.15), Text(bold=True)
        self.notes = Text("\n".join(f"•  {note}" for note in (*notes, *plan.notes)), "muted")
        for widget in (self.summary, self.notes):
            layout.addWidget(widget)
        layout.addLayout(self._form())
        self._add_suspects(layout)
        self._add_extras(layout)
        layout.addWidget(self.time)
        layout.addStretch()
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(page)
        self._show_time()
        if focused in self.picks:
            self.picks[focused].setFocus()

    def _form(self) -> QFormLayout:
        form = QFormLayout()
        form.setContentsMargins(0, 8, 0, 8)
        self.name = QLineEdit(self._choices.name, maxLength=120)
        self.name.setFixedWidth(_FIELD_WIDTH)
        form.addRow("&Name of the model", self.name)
        self.picks = {pick.name: self._box(pick) for pick in self._plan.picks}
        for pick in self._plan.picks:
            row = QHBoxLayout()
            row.addWidget(self.picks[pick.name])
            row.addWidget(Text(pick.help, "muted"), 1)
            form.addRow(pick.label, row)
        return form

    def _box(self, pick: Pick) -> DropDown:
        box, values = DropDown(), list(pick.options)
        box.setFixedWidth(_FIELD_WIDTH)
        box.addItems(list(pick.options.values()))
        box.setCurrentIndex(values.index(self._choices.of(pick)))
        box.setAccessibleName(pick.label)
        box.activated.connect(lambda index: self._pick(pick.name, values[index]))
        return box

    def _pick(self, name: str, value: str) -> None:
        self._choices = self.choices.picking(name, value)
        self.picked.emit(self._choices)

    def _add_suspects(self, layout: QVBoxLayout) -> None:
        suspects = self._plan.suspects
        if not suspects:
            return
        self.suspects, self.all_suspects = QListWidget(), QCheckBox("Leave &all of them out")
        self.suspects.setAccessibleName("Outliers")
        self.suspects.setFixedHeight(min(_SUSPECTS_HEIGHT, 26 * len(suspects) + 8))
        for suspect in suspects:
            item = QListWidgetItem(f"{suspect.name}: {suspect.reason}", self.suspects)
            item.setCheckState(_CHECKED if suspect.row in self._choices.left_out else _UNCHECKED)
        self.all_suspects.toggled.connect(partial(_tick_all, self.suspects))
        title = (
            f"{counted(len(suspects), 'outlier')}. Tick those that are errors, to leave them out."
        )
        for widget in (Text(title, bold=True), self.suspects, self.all_suspects):
            layout.addWidget(widget)

    def _add_extras(self, layout: QVBoxLayout) -> None:
        self.extras = {}
        if self._plan.extras:
            layout.addWidget(Text("Slower comparisons, if you want them", bold=True))
        for extra in self._plan.extras:
            box = QCheckBox(f"{extra.label} ({duration_text(extra.seconds)})".replace("&", "&&"))
            box.setChecked(extra.name in self._choices.extras)
            box.toggled.connect(self._show_time)
            self.extras[extra.name] = box
            layout.addWidget(box)

    def _show_time(self) -> None:
        seconds = self._plan.seconds_with(self.choices)
        self.time.setText(f"Training takes {duration_text(seconds)}. You can cancel at any time.")


def _tick_all(items: QListWidget, on: bool) -> None:
    for index in range(items.count()):
        items.item(index).setCheckState(_CHECKED if on else _UNCHECKED)
