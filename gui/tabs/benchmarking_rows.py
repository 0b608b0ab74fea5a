"""The editor of a short list of records in one entry: a building's spaces, or its calculations."""

import uuid

from PySide6.QtWidgets import QHBoxLayout, QListWidget, QPushButton, QVBoxLayout

from engine.benchmarking.row_list import KEY, RowList
from engine.inputs.fields import Choice, as_text
from engine.inputs.problems import Cell, Row
from engine.inputs.units import UnitSystem
from gui.widgets.form import Form
from gui.widgets.parts import CellEditor

_ROWS_IN_VIEW = 4


class RowsEditor(CellEditor):
    """The list, and under it the form of the row that is selected."""

    wide = True

    def __init__(self, field: RowList) -> None:
        super().__init__()
        self._field, self._system = field, UnitSystem.SI
        self._cell: Cell = None
        self._rows: list[Row] = []
        self.list, self.form = QListWidget(), Form(field.schema)
        self.list.setAccessibleName(field.label)
        self.list.setFixedHeight(_ROWS_IN_VIEW * (self.fontMetrics().lineSpacing() + 3) + 6)
        self.add = QPushButton(f"Add a {field.schema.noun}")
        self.remove = QPushButton("Remove")
        buttons, layout = QHBoxLayout(), QVBoxLayout(self)
        buttons.addWidget(self.add)
        buttons.addWidget(self.remove)
        buttons.addStretch()
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.list)
        layout.addLayout(buttons)
        layout.addWidget(self.form)
        if inner := self.form.layout():
            inner.setContentsMargins(0, 0, 0, 0)
        self.setFocusProxy(self.add)
        self.add.clicked.connect(self._add)
        self.remove.clicked.connect(lambda: self._replace([]))
        self.form.edited.connect(lambda _, row: self._replace([row]))
        self.list.currentRowChanged.connect(self._show_selected)
        self._show_selected()

    def show_row(self, row: Row, system: UnitSystem) -> None:
        cell = row.get(self._field.name)
        if (cell, system) == (self._cell, self._system):
            return
        at, self._cell, self._system = self.list.currentRow(), cell, system
        self._rows = self._field.rows(cell)
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems([self._name(one, place) for place, one in enumerate(self._rows, 1)])
        self.list.setCurrentRow(min(max(at, 0), len(self._rows) - 1))
        self.list.blockSignals(False)
        self._show_selected()

    def _name(self, row: Row, place: int) -> str:
        schema = self._field.schema
        kind = next(field for field in schema if isinstance(field, Choice))
        named = as_text(row.get("name")) or kind.show(row.get(kind.name), self._system)
        return named or f"{schema.noun.capitalize()} {place}"

    def _show_selected(self) -> None:
        at = self.list.currentRow()
        self.form.show_row(self._rows[at] if at >= 0 else {}, self._system)
        self.list.setVisible(at >= 0)
        self.form.setVisible(at >= 0)
        self.remove.setVisible(at >= 0)

    def _add(self) -> None:
        self._report([*self._rows, {KEY: uuid.uuid4().hex[:12]}])
        self.list.setCurrentRow(len(self._rows) - 1)
        self.form.editors["name"].setFocus()

    def _replace(self, rows: list[Row]) -> None:
        at = self.list.currentRow()
        self._report([*self._rows[:at], *rows, *self._rows[at + 1 :]])

    def _report(self, rows: list[Row]) -> None:
        self.edited.emit({self._field.name: self._field.cell(rows)})
