"""The table of a job's records, with its search box and buttons."""

from collections.abc import Sequence

from PySide6.QtCore import QItemSelectionModel, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLineEdit,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from gui.widgets.labels import Text
from gui.widgets.record_model import RecordModel
from gui.widgets.record_rows import TableColumn
from gui.widgets.worker import Worker

_SEARCH_PAUSE_MS = 150


def plain_table() -> QTableView:
    view = QTableView()
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 7)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setStretchLastSection(True)
    return view


class RecordTable(QWidget):
    picked = Signal(int)
    """With the index of the record that the user moved to."""

    def __init__(
        self,
        schema: Schema,
        columns: Sequence[TableColumn],
        actions: Sequence[QAction],
        worker: Worker,
    ) -> None:
        super().__init__()
        self._schema, self._current, self._total = schema, 0, 0
        self._following = False
        self.model = RecordModel(schema, columns, worker)
        self.model.setParent(self)
        self.view = plain_table()
        self.view.setModel(self.model)
        # Otherwise the header asks about every selected row each time that it is painted.
        self.view.horizontalHeader().setSelectionModel(QItemSelectionModel(self.model, self))
        self.view.setAccessibleName(f"{schema.noun.capitalize()}s")
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.setAlternatingRowColors(True)
        self.view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.view.horizontalHeader().setSortIndicatorClearable(True)
        self.view.setSortingEnabled(True)
        for index, column in enumerate(self.model.columns):
            self.view.setColumnWidth(index, column.width)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.search.setMaximumWidth(240)
        self.only_problems = QCheckBox("With problems only")
        self.count = Text(colour="muted")
        self.count.setWordWrap(False)
        self._lay_out(actions)
        self._pause = QTimer(self, singleShot=True, interval=_SEARCH_PAUSE_MS)
        self._pause.timeout.connect(self._filter)
        self.search.textChanged.connect(lambda _: self._pause.start())
        self.only_problems.toggled.connect(self._filter)
        self.model.modelReset.connect(self._follow)
        self.view.selectionModel().currentRowChanged.connect(lambda index: self._moved(index.row()))

    def _lay_out(self, actions: Sequence[QAction]) -> None:
        bar = self._bar = QHBoxLayout()
        for action in actions:
            button = QToolButton()
            button.setDefaultAction(action)
            bar.addWidget(button)
        bar.addSpacing(12)
        bar.addWidget(self.count)
        bar.addStretch()
        bar.addWidget(self.only_problems)
        bar.addWidget(self.search)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 2, 8, 0)
        layout.setSpacing(4)
        layout.addLayout(bar)
        layout.addWidget(self.view)

    def add_to_bar(self, widget: QWidget) -> None:
        self._bar.insertWidget(self._bar.indexOf(self.only_problems), widget)

    def show_records(self, records: Sequence[Record], system: UnitSystem, current: int) -> None:
        moved, self._current, self._total = current != self._current, current, len(records)
        self.model.set_records(records, system)
        if moved:
            self._follow()

    def clear_filter(self) -> None:
        self.search.clear()
        self.only_problems.setChecked(False)
        self._filter()

    def selected(self) -> list[int]:
        """Indexes of the selected records, in the job's order."""
        spans = self.view.selectionModel().selection()
        rows = (
            row
            for i in range(spans.count())
            for row in range(spans.at(i).top(), spans.at(i).bottom() + 1)
        )
        return sorted({self.model.order[row] for row in rows})

    def _filter(self) -> None:
        self._pause.stop()
        self.model.set_filter(self.search.text(), self.only_problems.isChecked())

    def _moved(self, row: int) -> None:
        if row >= 0 and not self._following:
            self._current = self.model.order[row]
            self.picked.emit(self._current)

    def _follow(self) -> None:
        """Select the record that the form shows."""
        shown, total = len(self.model.order), counted(self._total, self._schema.noun)
        self.count.setText(total if shown == self._total else f"{shown:,} of {total}")
        self._following = True
        if self._current in self.model.order:
            index = self.model.index(self.model.order.index(self._current), 0)
            flags = QItemSelectionModel.SelectionFlag
            self.view.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
            self.view.scrollTo(index)
        else:
            self.view.clearSelection()
        self._following = False
