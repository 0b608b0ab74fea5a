"""The preview of an import: match columns and units, correct bad cells, then take the rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSpinBox,
    QSplitter,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from engine.inputs.dates import ORDERS
from engine.inputs.fields import Field
from engine.inputs.problems import Problem, column_index
from engine.inputs.records import Record
from engine.inputs.schema import Schema, to_rows
from engine.inputs.units import Unit
from engine.inputs.words import counted
from engine.readers.importing import import_layouts
from engine.readers.layout import Layout, find_layout
from engine.readers.remembered import Matching, Pick, applied, likeness
from gui.widgets import import_memory
from gui.widgets.column_matcher import ColumnMatcher
from gui.widgets.form import DropDown
from gui.widgets.import_models import ProblemModel, SheetModel
from gui.widgets.labels import Text
from gui.widgets.parts import fit_to_screen
from gui.widgets.site_table import plain_table
from gui.widgets.worker import Worker

_RECALLED = "Matched as you did for an earlier file with these headers. Check that it still holds."


@dataclass(frozen=True)
class _Reading:
    records: list[Record]
    problems: list[Problem]
    notes: list[str]
    lacking: str


def _read(layouts: Sequence[Layout], schema: Schema) -> _Reading:
    imported = import_layouts(layouts, schema)
    records = [Record(row) for row in to_rows(imported.columns)]
    problems = [problem for record in records for problem in record.problems.values()]
    return _Reading(records, problems, imported.notes, schema.lacks(imported.columns))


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
        self.order.setMinimumWidth(220)
        self.matcher = ColumnMatcher(schema)
        self.cells, self.problems = plain_table(), plain_table()
        self._sheet_model, self._problem_model = SheetModel(self._layout, self), ProblemModel(self)
        self.cells.setModel(self._sheet_model)
        self.problems.setModel(self._problem_model)
        self.problems.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.problems.verticalHeader().hide()
        for column, width in enumerate((120, 50, 60)):
            self.problems.setColumnWidth(column, width)
        self.questions, self.summary = Text(colour="warning", bold=True), Text()
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = self._buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out()
        self._connect()
        self._change(self._layout)

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        for widget in (QLabel("Sheet"), self.sheets, self.wanted):
            top.addWidget(widget)
        top.addStretch()
        top.addWidget(self.order)
        top.addWidget(QLabel("The header ends in row"))
        top.addWidget(self.header_row)
        right = QSplitter(Qt.Orientation.Vertical)
        right.addWidget(self.cells)
        right.addWidget(self.problems)
        right.setSizes([340, 150])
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
        layout.addWidget(middle, 1)
        for part in (self.questions, self.summary, self._buttons):
            layout.addWidget(part)
        fit_to_screen(self, 1180, 640)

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
            self._start_over(find_layout(self._layout.grid, self._schema, row - 1))

    def _forget(self) -> None:
        found = self._as_found[self.sheets.currentIndex()]
        import_memory.remember(likeness(found, self._schema), Matching())
        self._start_over(replace(found, grid=self._layout.grid))

    def _remember(self) -> None:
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
        self.layouts[self.sheets.currentIndex()] = layout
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
        recalled = self._recalled[self.sheets.currentIndex()]
        self.recalled.say(_RECALLED * recalled)
        self.forget.setVisible(recalled)
        self.matcher.show_layout(layout)
        self._sheet_model.show_layout(layout, self._problem_model.problems)

    def _show_order(self, layout: Layout) -> None:
        unclear_year = layout.dates.unclear_year
        orders = [*ORDERS, *["year first"] * bool(unclear_year)]
        chosen = "year first" if layout.year_first else layout.chosen_order or ""
        answered = not unclear_year or layout.chosen_year_first is not None
        self.order.setVisible(bool(layout.unclear_date or unclear_year))
        self.order.clear()
        self.order.addItems([f"Dates are {order}" for order in orders])
        self.order.setCurrentIndex(orders.index(chosen) if answered and chosen in orders else -1)

    def _show(self, reading: _Reading) -> None:
        self.records = reading.records
        self._problem_model.show_problems(reading.problems)
        self._show_sheet()
        questions = [question for one in self.layouts if one.wanted for question in one.questions]
        lacking = [f"There is {reading.lacking}."] if reading.lacking and not questions else []
        self.questions.say(" ".join(questions + lacking))
        found = counted(len(reading.records), self._schema.noun)
        bad = (
            f"{counted(len(reading.problems), 'bad cell')}: correct them here or later in the form."
        )
        parts = [f"{found}.", bad if reading.problems else "No bad cells.", *reading.notes]
        self.summary.setText(" ".join(parts)[:600])
        self.confirm.setText(f"Import {found}")
        self.confirm.setEnabled(bool(reading.records) and not questions)
