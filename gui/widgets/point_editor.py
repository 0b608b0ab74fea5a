"""A small grid for a `PointList`: type, paste from a spreadsheet, untick a row to exclude it."""

import re

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from engine.inputs.numeric_fields import Entry, PointList
from engine.inputs.problems import Cell, Problem
from engine.inputs.units import UnitSystem
from gui import theme

_USED = 2


class PointEditor(QTableWidget):
    edited = Signal(object)

    def __init__(self, field: PointList) -> None:
        super().__init__(0, 3)
        self._field, self._system = field, UnitSystem.SI
        self._entries: list[Entry] = []
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(_USED, QHeaderView.ResizeMode.ResizeToContents)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(self._typed)
        self.show_cell(None, self._system)

    def show_cell(self, cell: Cell, system: UnitSystem) -> None:
        self._system, self._entries = system, self._field.entries(cell)
        self._fill()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste(QApplication.clipboard().text())
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._change({(index.row(), index.column()): "" for index in self.selectedIndexes()})
        else:
            super().keyPressEvent(event)

    def moveCursor(self, move: QTableWidget.CursorAction, keys: Qt.KeyboardModifier) -> QModelIndex:
        """Tab goes from a flow to the next pressure; the arrow keys reach the tick box."""
        index = super().moveCursor(move, keys)
        if move == QTableWidget.CursorAction.MoveNext and index.column() == _USED:
            return index.sibling(min(index.row() + 1, self.rowCount() - 1), 0)
        return index

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Tab in the empty last row leaves the grid, rather than circling in that row."""
        hints = QAbstractItemDelegate.EndEditHint
        leaving = hint == hints.EditNextItem and self.currentRow() >= len(self._entries)
        super().closeEditor(editor, hints.NoHint if leaving else hint)
        if leaving:
            self.focusNextPrevChild(True)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab walks the filled rows, and leaves the grid from the first empty one."""
        editing = self.state() == QTableWidget.State.EditingState
        row, column = self.currentRow(), self.currentColumn()
        at_end = row >= len(self._entries) if forward else row <= 0 and column <= 0
        self.setTabKeyNavigation(editing or not at_end)
        return super().focusNextPrevChild(forward)

    def paste(self, text: str) -> None:
        """Rows of two numbers from the current cell on. A first line of words is a header."""
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        separator = next(
            (s for s in ("\t", ";") if s in text),
            r",?\s+" if re.search(r"\S\s+\S", " ".join(lines[-1:])) else ",",
        )
        rows = [re.split(separator, line) for line in lines]
        if rows and not re.match(r"[-+−]?[\d.,]", rows[0][0]):
            rows = rows[1:]
        top, left = max(self.currentRow(), 0), max(self.currentColumn(), 0)
        cells: dict[tuple[int, int], str] = {}
        for down, row in enumerate(rows):
            start = min(left, 1) if len(row) == 1 else 0
            # Too many make a bad cell. Joined by a space, 12 and 310 would read as 12,310.
            texts = row if len(row) <= 2 else [row[0], "|".join(row[1:])]
            cells |= {(top + down, start + across): cell for across, cell in enumerate(texts)}
        self._change(cells)

    def _typed(self, item: QTableWidgetItem) -> None:
        row = item.row()
        if item.column() != _USED:
            self._change({(row, item.column()): item.text()})
        elif row < len(self._entries):
            self._entries[row] = self._entries[row]._replace(
                used=item.checkState() == Qt.CheckState.Checked
            )
            self._change({})

    def _change(self, texts: dict[tuple[int, int], str]) -> None:
        for (row, column), text in texts.items():
            if column != _USED:
                self._entries += [Entry(None, None)] * (row + 1 - len(self._entries))
                x, y, used = self._entries[row]
                number = (self._field.x, self._field.y)[column]
                cell = number.parse(text, number.unit(self._system))
                self._entries[row] = Entry(x, cell, used) if column else Entry(cell, y, used)
        self._entries = [entry for entry in self._entries if entry[:2] != (None, None)]
        self._fill()
        self.edited.emit(self._field.cell(self._entries))

    def _fill(self) -> None:
        numbers = (self._field.x, self._field.y)
        self.blockSignals(True)
        self.setHorizontalHeaderLabels(
            [*(number.header(self._system) for number in numbers), "Use"]
        )
        self.setRowCount(len(self._entries) + 1)
        for row in range(self.rowCount()):
            entry = self._entries[row] if row < len(self._entries) else None
            for column, number in enumerate(numbers):
                cell, item = (
                    (entry.y if column else entry.x) if entry else None,
                    self._item(row, column),
                )
                item.setText(number.show(cell, self._system))
                item.setData(
                    Qt.ItemDataRole.ForegroundRole,
                    QColor(theme.current().warning) if isinstance(cell, Problem) else None,
                )
            tick = self._item(row, _USED)
            tick.setFlags(Qt.ItemFlag.ItemIsUserCheckable | Qt.ItemFlag.ItemIsEnabled)
            state = entry and (Qt.CheckState.Checked if entry.used else Qt.CheckState.Unchecked)
            tick.setData(Qt.ItemDataRole.CheckStateRole, state)
        self.blockSignals(False)
        self.setFixedHeight(
            self.horizontalHeader().sizeHint().height() + self.verticalHeader().length() + 4
        )

    def _item(self, row: int, column: int) -> QTableWidgetItem:
        item = self.item(row, column)
        if item is None:
            self.setItem(row, column, item := QTableWidgetItem())
        return item
