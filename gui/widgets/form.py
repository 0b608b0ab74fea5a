"""A form made from field declarations, on one page for each topic."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QCompleter,
    QGridLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from engine.inputs.fields import MAX_TEXT_LENGTH, Choice, Field
from engine.inputs.numeric_fields import PointList
from engine.inputs.problems import Cell, Problem, Row, with_cells
from engine.inputs.schema import Mirror, Schema, Topic
from engine.inputs.units import CURRENCY, UnitSystem
from gui.widgets.labels import Text, tooltip
from gui.widgets.parts import CellEditor, Pages, button_row
from gui.widgets.point_editor import PointEditor

TYPING_PAUSE_MS = 700
"""`19` on the way to `1975` is no mistake yet: a flag waits this long."""
Editor = QLineEdit | QComboBox | PointEditor | CellEditor
Editors = Mapping[str, Callable[[Field], CellEditor]]
"""What makes the editor of each field that a line or a list cannot edit, by the field's name."""
_UNDO_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class DropDown(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(20)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past must not change an answer."""
        event.ignore()


class LinesEditor(CellEditor):
    wide = True

    def __init__(self, field: Field, lines: int) -> None:
        super().__init__()
        self._name, self.box = field.name, QPlainTextEdit(tabChangesFocus=True)
        self.box.setAccessibleName(field.label)
        self.box.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)
        self.box.textChanged.connect(
            lambda: self.edited.emit({self._name: self.box.toPlainText() or None})
        )
        self.setFocusProxy(self.box)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.box)

    def show_row(self, row: Row, system: UnitSystem) -> None:
        if (text := str(row.get(self._name, ""))) != self.box.toPlainText():
            self.box.blockSignals(True)
            self.box.setPlainText(text)
            self.box.blockSignals(False)


class Form(QWidget):
    """It shows one row and reports each edit."""

    edited = Signal(str, object)
    """With the field that was edited, and the whole row after it."""
    focused = Signal(str)
    """With the help of the field that has the focus."""

    def __init__(self, schema: Schema, editors: Editors | None = None) -> None:
        super().__init__()
        self._own_editors = editors or {}
        self._schema, self._system = schema, UnitSystem.SI
        self._row: Row = {}
        self._typing_in, self._currency = "", CURRENCY.get()
        self.editors: dict[str, Editor] = {}
        self.flags: dict[str, Text] = {}
        self.ticks: dict[Mirror, QCheckBox] = {}
        self._units: dict[str, QLabel] = {}
        self._parts: dict[str, list[QWidget]] = {}
        self._headings: list[tuple[QWidget, list[Field]]] = []
        self._hidden: set[str] = set()
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._show_flags)
        self._grid = QGridLayout(self)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        for group, fields in schema.groups.items():
            if group:
                heading = Text(group, "estimated", bold=True)
                heading.setContentsMargins(0, 10 if self.editors else 0, 0, 0)
                self._grid.addWidget(heading, self._grid.rowCount(), 0, 1, 3)
                self._headings.append((heading, fields))
            for field in fields:
                self._add(field)
                for mirror in schema.mirrors:
                    if mirror.target == field.name:
                        self._add_tick(mirror)
        self._grid.setRowStretch(self._grid.rowCount(), 1)
        cast("QApplication", QApplication.instance()).focusChanged.connect(self._follow_focus)

    def show_row(self, row: Row, system: UnitSystem) -> None:
        """The box being typed in is left alone: `3.` must not turn into `3`."""
        stale = system is not self._system or self._currency != CURRENCY.get()
        self._currency = CURRENCY.get()
        before, self._row, self._system = self._row, row, system
        for field in self._schema:
            cell, editor = row.get(field.name), self.editors[field.name]
            if isinstance(editor, CellEditor):
                if field.name != self._typing_in or not isinstance(editor, LinesEditor):
                    editor.show_row(row, system)
            elif field.name != self._typing_in and (stale or cell != before.get(field.name)):
                self._show_cell(field)
        for mirror, tick in self.ticks.items():
            source, target = row.get(mirror.source), row.get(mirror.target)
            if not self._typing_in or source is not None or target is not None:
                tick.setChecked(source is not None and source == target)
        self._show_those_that_apply()
        if not self._pause.isActive():
            self._show_flags()

    def _show_those_that_apply(self) -> None:
        kept, row = {*self._row, self._typing_in}, self._row | {"units": self._system}
        asked = (field for field in self._schema if field.name not in kept)
        hidden = {field.name for field in asked if field.applies and not field.applies(row)}
        if hidden != self._hidden:
            for name in hidden ^ self._hidden:
                for part in self._parts[name]:
                    part.setVisible(name not in hidden)
            for heading, fields in self._headings:
                heading.setVisible(any(field.name not in hidden for field in fields))
            self._hidden = hidden

    def add_footer(self, widget: QWidget) -> None:
        row = self._grid.rowCount() - 1
        self._grid.setRowStretch(row, 0)
        self._grid.addWidget(widget, row, 0, 1, 3)
        self._grid.setRowStretch(row + 1, 1)

    def is_typed(self, name: str) -> bool:
        """Whether its edits are keystrokes, which undo together."""
        return isinstance(self.editors.get(name), QLineEdit | LinesEditor)

    def suggest(self, name: str, words: Sequence[str]) -> None:
        editor = self.editors[name]
        completer = QCompleter(list(words), editor)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        if isinstance(editor, QLineEdit):
            editor.setCompleter(completer)
        completer.activated.connect(lambda text: self._typed(self._schema[name], text))

    def _follow_focus(self, left: QWidget | None, entered: QWidget | None) -> None:
        """Only the editor with the focus is watched, since watching costs time at each event."""
        if left:
            left.removeEventFilter(self)
        if (
            entered
            and (name := entered.objectName()) in self.editors
            and self.isAncestorOf(entered)
        ):
            entered.installEventFilter(self)
            self.focused.emit(f"{self._schema[name].label}: {self._schema[name].help}")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Leave undo to the job's one stack."""
        if is_undo := isinstance(event, QKeyEvent) and any(map(event.matches, _UNDO_KEYS)):
            event.ignore()
        return is_undo

    def _add(self, field: Field) -> None:
        editor = self._editor(field)
        editor.setObjectName(field.name)
        editor.setAccessibleName(field.label)
        editor.setToolTip(tooltip(field.help))
        label = Text(field.label, bold=field.needed)
        label.setWordWrap(False)
        label.setBuddy(editor)
        row = self._grid.rowCount()
        self._grid.addWidget(label, row, 0)
        wide = editor.wide if isinstance(editor, CellEditor) else isinstance(editor, PointEditor)
        row += wide
        if unit := field.unit(self._system):
            self._units[field.name] = QLabel(unit.symbol)
            self._grid.addWidget(self._units[field.name], row, 2)
        self._grid.addWidget(editor, row, 0 if wide else 1, 1, 3 if wide else 1 if unit else 2)
        self.editors[field.name], self.flags[field.name] = editor, Text(colour="warning")
        self._grid.addWidget(self.flags[field.name], row + 1, 0, 1, 3)
        self.flags[field.name].hide()
        self._parts[field.name] = [label, editor, *([self._units[field.name]] if unit else [])]

    def _editor(self, field: Field) -> Editor:
        if field.name in self._own_editors:
            editor = self._own_editors[field.name](field)
            editor.edited.connect(lambda cells: self._report_cells(field, cells))
            return editor
        if isinstance(field, PointList):
            grid = PointEditor(field)
            grid.edited.connect(lambda cell: self._report(field, cell))
            return grid
        return self._drop_down(field) if isinstance(field, Choice) else self._line(field)

    def _add_tick(self, mirror: Mirror) -> None:
        tick = self.ticks[mirror] = QCheckBox(mirror.label)
        target = self._schema[mirror.target]

        def follow(on: bool) -> None:
            self._report(target, self._row.get(mirror.source) if on else None)
            self._show_cell(target)

        tick.clicked.connect(follow)
        self._grid.addWidget(tick, self._grid.rowCount(), 1, 1, 2)

    def _drop_down(self, field: Choice) -> QComboBox:
        box = DropDown()
        box.addItem("" if field.needed else field.hint or "Not known", None)
        for code, label in field.labels.items():
            if label != field.hint:  # the default stands once
                box.addItem(label, code)
        box.activated.connect(lambda index: self._report(field, box.itemData(index)))
        return box

    def _line(self, field: Field) -> QLineEdit:
        line = QLineEdit()
        line.setPlaceholderText(field.hint)
        line.setMaxLength(2 * MAX_TEXT_LENGTH)
        line.textEdited.connect(lambda text: self._typed(field, text))
        line.editingFinished.connect(lambda: self._left(field))
        return line

    def _typed(self, field: Field, text: str) -> None:
        cell = field.parse(text, field.unit(self._system))
        if isinstance(cell, Problem):
            self._pause.start()
        else:
            self._pause.stop()
        self._report(field, cell)

    def _report(self, field: Field, cell: Cell) -> None:
        if cell != self._row.get(field.name):
            ticked = (m for m, tick in self.ticks.items() if tick.isChecked())
            names = [field.name, *(m.target for m in ticked if m.source == field.name)]
            self._report_cells(field, dict.fromkeys(names, cell))

    def _report_cells(self, field: Field, cells: Row) -> None:
        self._typing_in = field.name
        self.edited.emit(field.name, with_cells(self._row, cells))
        self._typing_in = ""

    def _left(self, field: Field) -> None:
        """Show how the entry was read: `R-20` becomes 3.52."""
        self._pause.stop()
        self._show_cell(field)
        self._show_flags()

    def _show_cell(self, field: Field) -> None:
        editor, cell = self.editors[field.name], self._row.get(field.name)
        if isinstance(editor, PointEditor):
            editor.show_cell(cell, self._system)
        elif isinstance(editor, QComboBox):
            editor.setCurrentIndex(max(editor.findData(cell), 0) if isinstance(cell, str) else 0)
        elif isinstance(editor, QLineEdit) and editor.text() != (
            text := field.show(cell, self._system)
        ):
            editor.setText(text)
            editor.setCursorPosition(0)
        if unit := field.unit(self._system):
            self._units[field.name].setText(unit.symbol)

    def _show_flags(self) -> None:
        for name, flag in self.flags.items():
            cell = self._row.get(name)
            text = cell.sentence if isinstance(cell, Problem) else ""
            if text != flag.text():
                flag.say(text)


class FormPages(QWidget):
    """A record's form, with one page for each topic."""

    edited = Signal(str, object)
    turned = Signal()

    def __init__(self, schema: Schema, topics: Sequence[Topic], editors: Editors) -> None:
        super().__init__()
        self._topics = topics
        self.pages = Pages()
        self.forms = [
            Form(replace(schema, fields=tuple(f for f in schema if f.group in t.groups)), editors)
            for t in topics
        ]
        self.editors: dict[str, Editor] = {
            name: e for form in self.forms for name, e in form.editors.items()
        }
        hint = self.hint = Text("The fields in bold are enough for a first answer.", "muted")
        hint.setContentsMargins(10, 2, 6, 2)
        hint.setMinimumHeight(3 * hint.fontMetrics().lineSpacing() + 4)
        hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        for topic, form in zip(topics, self.forms, strict=True):
            form.edited.connect(self.edited)
            form.focused.connect(hint.setText)
            self.pages.addTab(_scrolling(form), topic.title)
        self.pages.currentChanged.connect(lambda _: hint.clear())
        self.pages.currentChanged.connect(self.turned)
        layout = self._layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.pages, 1)
        layout.addWidget(hint)

    @property
    def topic(self) -> Topic:
        return self._topics[self.pages.currentIndex()]

    def add_buttons(self, topic: Topic, actions: Sequence[QAction]) -> None:
        self.add_footer(topic, button_row(actions))

    def add_footer(self, topic: Topic, widget: QWidget) -> None:
        form = self.forms[self._topics.index(topic)]
        form.add_footer(widget)
        if not form.editors and (layout := form.layout()):
            layout.setContentsMargins(0, 0, 0, 0)

    def add_header(self, widget: QWidget) -> None:
        self._layout.insertWidget(0, widget)

    def is_typed(self, name: str) -> bool:
        return any(form.is_typed(name) for form in self.forms)

    def turn_to(self, name: str) -> None:
        """Show the page that holds a field."""
        self.pages.setCurrentIndex(
            next(i for i, form in enumerate(self.forms) if name in form.editors)
        )

    def show_row(self, row: Row, system: UnitSystem) -> None:
        for form in self.forms:
            form.show_row(row, system)

    def suggest(self, name: str, words: Sequence[str]) -> None:
        next(form for form in self.forms if name in form.editors).suggest(name, words)


def _scrolling(form: Form) -> QScrollArea:
    scroller = QScrollArea(widgetResizable=True)
    scroller.setWidget(form)
    scroller.setFrameShape(QScrollArea.Shape.NoFrame)
    scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    scroller.setMinimumWidth(form.minimumSizeHint().width() + 20)
    return scroller
