"""The import preview's two tables: the sheet as it is, and its bad cells."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor

from engine.inputs.fields import as_text
from engine.inputs.problems import Problem, column_letter
from engine.readers.layout import Layout
from gui import theme
from gui.widgets.labels import tooltip
from gui.widgets.tables import NO_INDEX, Index

_Role = Qt.ItemDataRole
_ROLES_ANSWERED = frozenset(
    map(
        int,
        (
            _Role.DisplayRole,
            _Role.EditRole,
            _Role.ToolTipRole,
            _Role.BackgroundRole,
            _Role.ForegroundRole,
        ),
    )
)
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable


class SheetModel(QAbstractTableModel):
    edited = Signal(int, int, str)

    def __init__(self, layout: Layout, parent: QObject) -> None:
        super().__init__(parent)
        self._layout = layout
        self._problems: dict[tuple[int, str], str] = {}

    def show_layout(self, layout: Layout, problems: Sequence[Problem]) -> None:
        other_sheet = layout.grid.name != self._layout.grid.name
        if other_sheet:
            self.beginResetModel()
        self._layout = layout
        self._problems = {
            (p.place.row - 1, p.place.column): p.sentence
            for p in problems
            if p.place and p.place.sheet == layout.grid.name
        }
        if other_sheet:
            self.endResetModel()
        self.dataChanged.emit(
            self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1)
        )

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self._layout.grid.rows)

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self._layout.matches)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if role != _Role.DisplayRole:
            return None
        return column_letter(section) if orientation == Qt.Orientation.Horizontal else section + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.row() >= self._layout.first_row else _FIXED

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role not in _ROLES_ANSWERED:  # most calls of every repaint
            return None
        row, column = index.row(), index.column()
        if role in (_Role.DisplayRole, _Role.EditRole):
            return as_text(self._layout.grid.cell(row, column))
        problem = self._problems.get((row, column_letter(column)), "")
        if role == _Role.ToolTipRole:
            return tooltip(problem)
        if role == _Role.BackgroundRole and (problem or row < self._layout.first_row):
            return QColor(theme.current().warning_paper if problem else theme.current().rule)
        if role == _Role.ForegroundRole and (problem or not self._layout.matches[column].field):
            return QColor(theme.current().warning if problem else theme.current().context)
        return None

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        if value != self.data(index):
            self.edited.emit(index.row(), index.column(), str(value))
        return True


class ProblemModel(QAbstractTableModel):
    _HEADERS = ("Sheet", "Row", "Column", "Problem (double-click to correct the cell)")

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.problems: Sequence[Problem] = ()

    def show_problems(self, problems: Sequence[Problem]) -> None:
        self.beginResetModel()
        self.problems = problems
        self.endResetModel()

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self.problems)

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self._HEADERS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        across = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._HEADERS[section] if across else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        problem = self.problems[index.row()]
        if role == _Role.ToolTipRole:
            return tooltip(problem.sentence)
        if role != _Role.DisplayRole or not (place := problem.place):
            return None
        return (place.sheet, str(place.row), place.column, problem.sentence)[index.column()]
