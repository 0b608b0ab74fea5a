"""A job's records as a Qt table, sorted and filtered through an index."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont

from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.units import UnitSystem
from gui import theme
from gui.widgets.labels import tooltip
from gui.widgets.record_rows import Arrangement, Rows, TableColumn
from gui.widgets.worker import Worker

_ARRANGED_AT_ONCE = 3_000
Index = QModelIndex | QPersistentModelIndex
NO_INDEX = QModelIndex()
_Role = Qt.ItemDataRole
_ROLES_ANSWERED = frozenset(
    int(getattr(_Role, f"{name}Role"))
    for name in ("Display", "ToolTip", "TextAlignment", "Foreground", "Font")
)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class RecordModel(QAbstractTableModel):
    def __init__(self, schema: Schema, columns: Sequence[TableColumn], worker: Worker) -> None:
        super().__init__()
        problems = TableColumn(
            "", 100, "Problems", lambda r: " ".join(schema.problems(r)), words=True
        )
        self.columns = (*columns, problems)
        self._rows, self._wanted, self._worker = Rows(schema), Arrangement(), worker
        self.order: list[int] = []
        """The record that each row shows."""

    def set_records(self, records: Sequence[Record], system: UnitSystem) -> None:
        """An edit leaves the rows where they are, so a house does not jump away while typed in."""
        before, self._rows = self._rows, replace(self._rows, records=records, system=system)
        last_column = len(self.columns) - 1
        if system is not before.system:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last_column)
        if len(records) != len(before.records):
            self.order = [at for at in self.order if at < len(records)]
            self.arrange()
            if self._worker.is_running(self, "arrange"):
                self._show(self.order)
        elif self.order and (records is not before.records or system is not before.system):
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.order) - 1, last_column))

    def set_filter(self, search: str, only_problems: bool) -> None:
        self._wanted = replace(self._wanted, search=search, only_problems=only_problems)
        self.arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._wanted = replace(
            self._wanted,
            sorted_by=self.columns[column] if column >= 0 else None,
            descending=column >= 0 and order == Qt.SortOrder.DescendingOrder,
        )
        self.arrange()

    def arrange(self) -> None:
        """A long table is sorted and searched in the background."""
        rows, wanted = self._rows, self._wanted
        self._worker.cancel(self, "arrange")
        if len(rows.records) < _ARRANGED_AT_ONCE or wanted == Arrangement():
            self._show(rows.arranged(wanted))
        else:
            self._worker.submit(self, "arrange", lambda _: rows.arranged(wanted), self._show)

    def _show(self, order: list[int]) -> None:
        self.beginResetModel()
        self.order = order
        self.endResetModel()

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return self.order[section] + 1
        return self._rows.header(self.columns[section])

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role not in _ROLES_ANSWERED:  # most calls of every repaint
            return None
        column, record = self.columns[index.column()], self._rows.records[self.order[index.row()]]
        if role == _Role.DisplayRole:
            return self._rows.text(column, record)
        if role == _Role.ToolTipRole:
            return tooltip(self._rows.text(column, record))
        if role == _Role.TextAlignmentRole and self._rows.is_numeric(column):
            return _RIGHT
        if role == _Role.ForegroundRole:
            if not column.name or column.name in record.problems:
                return QColor(theme.current().warning)
            return QColor(theme.current().estimated) if column.estimated else None
        if role == _Role.FontRole and column.estimated:
            font = QFont()
            font.setItalic(True)
            return font
        return None
