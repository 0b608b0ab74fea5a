"""A job's records as a Qt table, sorted and filtered through an index."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont

from engine.inputs.fields import Field
from engine.inputs.numeric_fields import Number, Year
from engine.inputs.problems import Cell
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.units import Quantity, UnitSystem
from engine.inputs.words import key, natural_order
from gui import theme
from gui.widgets.labels import tooltip

Index = QModelIndex | QPersistentModelIndex
NO_INDEX = QModelIndex()
_Role = Qt.ItemDataRole
_ROLES_ANSWERED = frozenset(
    int(getattr(_Role, f"{name}Role"))
    for name in ("Display", "ToolTip", "TextAlignment", "Foreground", "Font")
)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class TableColumn:
    """An entry, or with `text`, something worked out from the record."""

    name: str
    width: int
    header: str = ""
    text: Callable[[Record], str] | None = None
    estimated: bool = False
    quantity: Quantity | None = None
    """Without `text`: a result in SI, shown in the job's units, which join its header."""
    decimals: int = 0
    words: bool = False
    """`text` gives words, to be sorted as such."""


class RecordModel(QAbstractTableModel):
    def __init__(self, schema: Schema, columns: Sequence[TableColumn]) -> None:
        super().__init__()
        self._schema = schema
        problems = TableColumn(
            "", 100, "Problems", lambda r: " ".join(schema.problems(r)), words=True
        )
        self.columns = (*columns, problems)
        self._records: Sequence[Record] = ()
        self._system = UnitSystem.SI
        self._search, self._only_problems = "", False
        self._sorted_by: tuple[int, bool] = (-1, False)
        self.order: list[int] = []
        """The record that each row shows."""

    def set_records(self, records: Sequence[Record], system: UnitSystem) -> None:
        """An edit leaves the rows where they are, so a house does not jump away while typed in."""
        before, other_units = self._records, system is not self._system
        self._records, self._system = records, system
        last_column = len(self.columns) - 1
        if other_units:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last_column)
        if len(records) != len(before):
            self.arrange()
        elif changed := [
            row for row, at in enumerate(self.order) if other_units or records[at] is not before[at]
        ]:
            self.dataChanged.emit(self.index(changed[0], 0), self.index(changed[-1], last_column))

    def set_filter(self, search: str, only_problems: bool) -> None:
        self._search, self._only_problems = key(search), only_problems
        self.arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorted_by = (column, order == Qt.SortOrder.DescendingOrder)
        self.arrange()

    def arrange(self) -> None:
        rows = self._filtered()
        column, descending = self._sorted_by
        if column >= 0:
            keys = self._sort_keys(self.columns[column])
            known = [row for row in rows if keys[row] is not None]
            known.sort(key=keys.__getitem__, reverse=descending)
            rows = known + [row for row in rows if keys[row] is None]  # blanks last, either way
        self.beginResetModel()
        self.order = rows
        self.endResetModel()

    def _filtered(self) -> list[int]:
        records = self._records
        rows = list(range(len(records)))
        if self._only_problems:
            rows = [row for row in rows if records[row].problems or records[row].remarks]
        if self._search:
            found: set[int] = set()
            for field in self._schema:
                if not isinstance(field, Number):
                    cells = [records[row].values.get(field.name) for row in rows]
                    hits = {cell for cell in set(cells) if self._matches(field, cell)}
                    found.update(
                        row for row, cell in zip(rows, cells, strict=True) if hits and cell in hits
                    )
            rows = sorted(found)
        return rows

    def _matches(self, field: Field, cell: Cell) -> bool:
        code = isinstance(cell, str) and self._search == cell.lower()
        return code or self._search in key(field.show(cell, self._system))

    def _sort_keys(self, column: TableColumn) -> list[Any]:
        if self._is_numeric(column):
            return [record.number(column.name) for record in self._records]
        order = cache(lambda text: natural_order(text) if text else None)
        return [order(text) for text in map(partial(self._text, column), self._records)]

    def _is_numeric(self, column: TableColumn) -> bool:
        if column.text or column.quantity:
            return not column.words
        return isinstance(self._schema[column.name], Number | Year)

    def _text(self, column: TableColumn, record: Record) -> str:
        if column.text:
            return column.text(record)
        if column.quantity:
            unit, value = column.quantity.shown_in(self._system), record.number(column.name)
            return "" if value is None else f"{unit.from_si(value):,.{column.decimals}f}"
        return self._schema[column.name].show(record.values.get(column.name), self._system)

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
        column = self.columns[section]
        if column.quantity:
            return f"{column.header} ({column.quantity.shown_in(self._system).symbol})"
        return column.header or self._schema[column.name].header(self._system)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role not in _ROLES_ANSWERED:  # most calls of every repaint
            return None
        column, record = self.columns[index.column()], self._records[self.order[index.row()]]
        if role == _Role.DisplayRole:
            return self._text(column, record)
        if role == _Role.ToolTipRole:
            return tooltip(self._text(column, record))
        if role == _Role.TextAlignmentRole and self._is_numeric(column):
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
