"""A sheet's columns, each with the field and the unit that it is read as."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from engine.inputs.numeric_fields import Number
from engine.inputs.problems import column_letter
from engine.inputs.schema import Schema
from engine.readers.columns import Match
from engine.readers.headers import units_of
from engine.readers.layout import Layout
from gui import theme
from gui.widgets.form import DropDown
from gui.widgets.labels import tooltip


class ColumnMatcher(QTableWidget):
    matched = Signal(int, object, object)
    """Column, field and unit, as the user chose them."""

    def __init__(self, schema: Schema) -> None:
        super().__init__(0, 3)
        self._fields = [None, *schema]
        self._shown: list[Match | None] = []
        self.setHorizontalHeaderLabels(["In the file", "Read as", "Unit"])
        self.setAccessibleName("Columns")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, 160)
        self.setColumnWidth(2, 90)

    def show_layout(self, layout: Layout) -> None:
        count = len(layout.matches)
        self.setRowCount(count)
        self.setVerticalHeaderLabels([column_letter(column) for column in range(count)])
        self._shown = (self._shown + [None] * count)[:count]
        for column, match in enumerate(layout.matches):
            if match != self._shown[column]:
                self._shown[column] = match
                self._show_match(column, match)

    def boxes(self, column: int) -> tuple[DropDown, DropDown]:
        fields, units = self.cellWidget(column, 1), self.cellWidget(column, 2)
        if isinstance(fields, DropDown) and isinstance(units, DropDown):
            return fields, units
        fields, units = DropDown(), DropDown()
        fields.addItems([field.label if field else "Not used" for field in self._fields])
        fields.activated.connect(lambda index: self.matched.emit(column, self._fields[index], None))
        units.activated.connect(lambda index: self._choose_unit(column, index))
        self.setCellWidget(column, 1, fields)
        self.setCellWidget(column, 2, units)
        return fields, units

    def _show_match(self, column: int, match: Match) -> None:
        item = QTableWidgetItem(match.header)
        item.setToolTip(tooltip(f"{match.header} {match.question or match.note}".strip()))
        if match.question or not match.field:
            item.setForeground(
                QColor(theme.current().warning if match.question else theme.current().context)
            )
        self.setItem(column, 0, item)
        fields, units = self.boxes(column)
        fields.setCurrentIndex(self._fields.index(match.field))
        known = units_of(match.field)
        beside = match.unit_column or (isinstance(match.field, Number) and match.field.unit_beside)
        units.setPlaceholderText("By row" if beside else "Choose")
        units.clear()
        units.addItems([unit.symbol for unit in known] or [""])
        units.setCurrentIndex(known.index(match.unit) if match.unit else -1 if known else 0)
        units.setEnabled(len(known) > 1)

    def _choose_unit(self, column: int, index: int) -> None:
        match = self._shown[column]
        if match and (known := units_of(match.field)):
            self.matched.emit(column, match.field, known[index])
