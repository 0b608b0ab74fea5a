"""The preview of an import: match columns and units, correct bad cells, then take the rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QSplitter,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from engine.inputs.dates import ORDERS
from engine.inputs.fields import Choice, Field
from engine.inputs.problems import Problem, column_index
from engine.inputs.records import Record
from engine.inputs.schema import Schema, to_rows
from engine.inputs.units import Unit
from engine.inputs.words import counted, key, listed
from engine.readers.answers import TableAnswers
from engine.readers.cells import UnknownWord
from engine.readers.importing import Imported, import_layouts
from engine.readers.layout import Layout, find_layout
from engine.readers.remembered import Matching, Pick, applied, likeness
from gui.widgets import import_memory
from gui.widgets.column_matcher import ColumnMatcher
from gui.widgets.form import DropDown
from gui.widgets.import_models import ProblemModel, SheetModel
from gui.widgets.import_questions import (
    ANSWER_WIDTH,
    Prompt,
    QuestionList,
    about_a_field,
    about_a_word,
    about_columns,
)
from gui.widgets.labels import Text
from gui.widgets.parts import Pages, fit_to_screen
from gui.widgets.tables import PlainTable
from gui.widgets.worker import Worker

_RECALLED = "Matched as you did for an earlier file with these headers. Check that it still holds."
_WORDS_RECALLED = "Some words are read as you explained them for an earlier file."
_MOST_WORDS_ASKED = 100
"""A column with more unknown words than this holds something else."""
_Button = QMessageBox.StandardButton


@dataclass(frozen=True)
class _Reading:
    records: list[Record]
    problems: list[Problem]
    imported: Imported


def _read(layouts: Sequence[Layout], schema: Schema) -> _Reading:
    imported = import_layouts(layouts, schema)
    records = [Record(row) for row in to_rows(imported.columns)]
    problems = [problem for record in records for problem in record.problems.values()]
    return _Reading(records, problems, imported)


class ImportDialog(QDialog):
    """When accepted, `records` holds the rows and `layouts` the sheets as the user left them.
    The user's file is never changed."""

    def __init__(
        self, parent: QWidget, worker: Worker, schema: Schema, name: str, layouts: list[Layout]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {name}")
        self._worker, self._schema, self.layouts = worker, schema, layouts
        self.records: list[Record] = []
        self._reading, self._changed = _Reading([], [], Imported()), False
        self._words, self._explained = import_memory.recall_words(), set[str]()
        self._as_found = list(layouts)
        self._matchings = [import_memory.recall(likeness(one, schema)) for one in layouts]
        layouts[:] = (
            applied(m, one, schema) for m, one in zip(self._matchings, layouts, strict=True)
        )
        self._recalled = [new is not old for new, old in zip(layouts, self._as_found, strict=True)]
        self.recalled = Text(bold=True)
        self.forget = QPushButton("Match afresh", autoDefault=False)
        self.sheets, self.wanted = DropDown(), QCheckBox("Import this sheet")
        self.sheets.addItems([layout.grid.name for layout in layouts])
        self.sheets.setMinimumWidth(220)
        self.sheets.setCurrentIndex(next((i for i, one in enumerate(layouts) if one.wanted), 0))
        self.header_row = QSpinBox(minimum=1)
        self.header_row.setKeyboardTracking(False)
        self.order = DropDown()
        self.order.setPlaceholderText("What comes first in a date?")
        self.order.setFixedWidth(ANSWER_WIDTH)
        self.matcher = ColumnMatcher(schema)
        self.cells, self.problems = PlainTable(), PlainTable()
        self._sheet_model, self._problem_model = SheetModel(self._layout, self), ProblemModel(self)
        self.cells.setModel(self._sheet_model)
        self.problems.setModel(self._problem_model)
        self.problems.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.problems.verticalHeader().hide()
        for column, width in enumerate((120, 50, 60)):
            self.problems.setColumnWidth(column, width)
        self.questions, self.summary = QuestionList(), Text(bold=True)
        self.date_question = Text(colour="warning")
        self.notes, self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True), Pages()
        self.details.addTab(self.problems, "Bad cells")
        self.details.addTab(self.notes, "How it was read")
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = self._buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out()
        self._connect()
        self._refresh()

    def reject(self) -> None:
        """Escape is too easily pressed to cost the user's work."""
        question = "Close without importing? Your answers and corrections will be lost."
        buttons = _Button.Discard | _Button.Cancel
        if not self._changed or (
            QMessageBox.question(self, self.windowTitle(), question, buttons, _Button.Cancel)
            == _Button.Discard
        ):
            super().reject()

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        for widget in (QLabel("Sheet"), self.sheets, self.wanted):
            top.addWidget(widget)
        top.addStretch()
        top.addWidget(QLabel("The header ends in row"))
        top.addWidget(self.header_row)
        right = QSplitter(Qt.Orientation.Vertical)
        right.addWidget(self.cells)
        right.addWidget(self.details)
        right.setSizes([300, 170])
        middle = QSplitter()
        middle.addWidget(self.matcher)
        middle.addWidget(right)
        middle.setSizes([440, 740])
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        memory = QHBoxLayout()
        memory.addWidget(self.recalled, 1)
        memory.addWidget(self.forget)
        layout.addLayout(memory)
        dates, bottom = QHBoxLayout(), QHBoxLayout()
        dates.addWidget(self.order)
        dates.addWidget(self.date_question, 1)
        dates.addStretch()
        bottom.addWidget(self.summary, 1)
        bottom.addWidget(self._buttons)
        layout.addLayout(dates)
        layout.addWidget(self.questions)
        layout.addWidget(middle, 1)
        layout.addLayout(bottom)
        fit_to_screen(self, 1180, 700)

    def _connect(self) -> None:
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.sheets.currentIndexChanged.connect(lambda _: self._show_sheet())
        self.wanted.clicked.connect(lambda on: self._change(replace(self._layout, wanted=on)))
        self.header_row.valueChanged.connect(self._move_header)
        self.order.activated.connect(self._choose_order)
        self.forget.clicked.connect(self._forget)
        self.accepted.connect(self._remember)
        self.matcher.matched.connect(self._match)
        self._sheet_model.edited.connect(self._correct)
        self.problems.clicked.connect(self._go_to_cell)
        self.problems.activated.connect(lambda index: self.cells.edit(self._go_to_cell(index)))

    @property
    def _layout(self) -> Layout:
        return self.layouts[self.sheets.currentIndex()]

    @property
    def _matching(self) -> Matching:
        return self._matchings[self.sheets.currentIndex()]

    def _start_over(self, layout: Layout) -> None:
        at = self.sheets.currentIndex()
        self._as_found[at], self._matchings[at], self._recalled[at] = layout, Matching(), False
        self._change(layout)

    def _move_header(self, row: int) -> None:
        if row != self._layout.first_row:
            self._start_over(
                find_layout(self._layout.grid, self._schema, row - 1, rules=self._layout.rules)
            )

    def _forget(self) -> None:
        found = self._as_found[self.sheets.currentIndex()]
        import_memory.remember(likeness(found, self._schema), Matching())
        import_memory.remember_words({}, forgotten=(recalled := self._recalled_words()))
        self._words = {name: one for name, one in self._words.items() if name not in recalled}
        self._start_over(replace(found, grid=self._layout.grid))

    def _recalled_words(self) -> set[str]:
        in_use = {word.name for word in self._reading.imported.explained}
        return (in_use & self._words.keys()) - self._explained

    def _remember(self) -> None:
        import_memory.remember_words({name: self._words[name] for name in self._explained})
        for layout, matching in zip(self.layouts, self._matchings, strict=True):
            if layout.wanted and matching:
                import_memory.remember(likeness(layout, self._schema), matching)

    def _choose_order(self, index: int) -> None:
        """After the orders of day and month, the list may offer the year first."""
        year_first, order = index == len(ORDERS), ORDERS[index % len(ORDERS)]
        self._matching.order = None if year_first else order
        self._change(replace(self._layout, chosen_order=order, chosen_year_first=year_first))

    def _match(self, column: int, field: Field | None, unit: Unit | None) -> None:
        suggested = self._layout.matched(column, field).matches[column].unit
        symbols = (one.symbol if unit and one else "" for one in (unit, suggested))
        self._matching.picks.pop(column, None)
        self._matching.picks[column] = Pick(field.name if field else "", *symbols)
        self._change(replace(self._layout.matched(column, field, unit), wanted=True))

    def _add(self, column: int) -> None:
        self._change(self._layout.added(column))

    def _fill(self, field: Field, text: str) -> None:
        self._change(replace(self._layout, for_all={**self._layout.for_all, field: text}))

    def _explain(self, word: UnknownWord, meaning: str) -> None:
        self._words[word.name] = meaning
        self._explained.add(word.name)
        self._change(self._layout)

    def _correct(self, row: int, column: int, text: str) -> None:
        self._change(replace(self._layout, grid=self._layout.grid.with_cell(row, column, text)))

    def _go_to_cell(self, problem: QModelIndex) -> QModelIndex:
        place = self._problem_model.problems[problem.row()].place
        if place is None:
            return QModelIndex()
        self.sheets.setCurrentText(place.sheet)
        cell = self._sheet_model.index(place.row - 1, column_index(place.column))
        self.cells.setCurrentIndex(cell)
        self.cells.scrollTo(cell)
        return cell

    def _change(self, layout: Layout) -> None:
        self.layouts[self.sheets.currentIndex()], self._changed = layout, True
        self._refresh()

    def _refresh(self) -> None:
        answers = TableAnswers(words=dict(self._words))
        self.layouts[:] = [replace(one, answers=answers) for one in self.layouts]
        self.confirm.setEnabled(False)
        self._show_sheet()
        layouts, schema = tuple(self.layouts), self._schema
        self._worker.submit(
            self, "read", lambda _: _read(layouts, schema), self._show, title="Checking the rows"
        )

    def _show_sheet(self) -> None:
        layout = self._layout
        self.wanted.setChecked(layout.wanted)
        self.header_row.blockSignals(True)
        self.header_row.setMaximum(len(layout.grid.rows))
        self.header_row.setValue(layout.first_row)
        self.header_row.blockSignals(False)
        self._show_order(layout)
        recalled = [_RECALLED] if self._recalled[self.sheets.currentIndex()] else []
        recalled += [_WORDS_RECALLED] if self._recalled_words() else []
        self.recalled.say(" ".join(recalled))
        self.forget.setVisible(bool(recalled))
        self.questions.show_prompts(list(self._prompts(layout)))
        self.matcher.show_layout(layout)
        self._sheet_model.show_layout(layout, self._reading.problems)

    def _show_order(self, layout: Layout) -> None:
        unclear_year = layout.dates.unclear_year
        orders: list[str] = [*ORDERS, "year first"] if unclear_year else [*ORDERS]
        chosen = "year first" if layout.year_first else layout.chosen_order or ""
        answered = not unclear_year or layout.chosen_year_first is not None
        self.order.setVisible(bool(layout.unclear_date or unclear_year))
        self.date_question.say(layout.date_question.text if layout.date_question else "")
        self.order.clear()
        self.order.addItems([f"Dates are {order}" for order in orders])
        self.order.setCurrentIndex(orders.index(chosen) if answered and chosen in orders else -1)

    def _show(self, reading: _Reading) -> None:
        self._reading, self.records = reading, reading.records
        imported, noun = reading.imported, self._schema.noun
        asked = {key(word.text) for word, _ in imported.unknown.most_common(_MOST_WORDS_ASKED)}
        bad = [one for one in reading.problems if not asked or key(one.text) not in asked]
        self._problem_model.show_problems(bad)
        self.details.setTabText(0, f"Bad cells ({len(bad):,})")
        if not self._changed:
            self.details.setCurrentWidget(self.problems if bad else self.notes)
        self.notes.setPlainText("\n".join(imported.notes) or "There is nothing to note.")
        self._show_sheet()
        unanswered = [one.grid.name for one in self.layouts if one.wanted and one.questions]
        missing = [one.label.lower() for one in self._missing()]
        found = counted(len(reading.records), noun)
        if unanswered:
            state = f"Answer the questions about {listed(unanswered)} to go on."
        elif missing:
            state = f"They have no {listed(missing, 'or')}, so some results will be blank."
        elif reading.problems:
            cells = counted(len(reading.problems), "cell")
            state = f"{cells} cannot be read yet. They can also be corrected later, in the form."
        else:
            state = "No bad cells."
        self.summary.setText(f"{found}. {state}")
        self.confirm.setText(f"Import {found} anyway" if missing else f"Import {found}")
        self.confirm.setEnabled(bool(reading.records) and not unanswered)

    def _missing(self) -> list[Field]:
        """The needed fields that no sheet gives, apart from those already asked about."""
        given = [*self._reading.imported.columns]
        given += [one.name for layout in self.layouts if layout.wanted for one in layout.fields]
        is_said = self._schema.lists_sites or self._schema.lacks(given)
        return self._schema.missing(given) if is_said and self._reading.records else []

    def _prompts(self, layout: Layout) -> Iterator[Prompt]:
        if layout.wanted:
            yield from about_columns(layout, self._match, self._add)
            lacking = [one for one in layout.lacking if one not in layout.fields]
            filled = [one for one in layout.for_all if isinstance(one, Choice)]
            for field in dict.fromkeys([*lacking, *filled, *self._missing()]):
                yield about_a_field(layout, field, self._match, self._fill)
        imported = self._reading.imported
        for word, rows in (imported.unknown + imported.explained).most_common(_MOST_WORDS_ASKED):
            meaning = self._words.get(word.name) if word in imported.explained else None
            yield about_a_word(
                word, rows, meaning, self._explain, or_blank=self._schema.lists_sites
            )
