"""The list of a job's sites, with its search box and buttons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QAction, QColor, QFont
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLineEdit,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine import audit
from engine.inputs.fields import Field
from engine.inputs.numeric_fields import Number, Year
from engine.inputs.problems import Cell, Problem
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.units import Quantity, UnitSystem
from engine.inputs.words import counted, key, natural_order
from engine.job import PER_METER, Kind, Site
from gui import theme
from gui.widgets.labels import Text, tooltip
from gui.widgets.tables import NO_INDEX, Index, PlainTable
from gui.widgets.worker import Worker

# What a table of sites shows in each cell, and in which order. No Qt: it runs in any thread.


@dataclass(frozen=True)
class TableColumn:
    """An entry, or with `text`, something worked out from the site."""

    name: str
    width: int
    header: str = ""
    text: Callable[[Record], str] | None = None
    analysis: str = ""
    """Whose result it shows."""
    estimated: bool = False
    quantity: Quantity | None = None
    """Without `text`: a result in SI, shown in the job's units, which join its header."""
    decimals: int = 0
    words: bool = False
    """`text` gives words, to be sorted as such."""


_PROBLEMS = TableColumn("", 100, "Problems", words=True)


@dataclass(frozen=True)
class Arrangement:
    search: str = ""
    only_problems: bool = False
    sorted_by: TableColumn | None = None
    descending: bool = False


@dataclass(frozen=True)
class Rows:
    kind: Kind
    sites: Sequence[Site] = ()
    system: UnitSystem = UnitSystem.SI

    @property
    def schema(self) -> Schema:
        return audit.SITE_SCHEMAS[self.kind]

    @staticmethod
    def record(column: TableColumn, site: Site) -> Record:
        """Of several baselines, the first that has the column's figure."""
        if column.analysis != PER_METER:
            return Record(site.values, site.results.get(column.analysis))
        return next(
            (one for one in site.baselines if one.number(column.name) is not None), Record()
        )

    def header(self, column: TableColumn) -> str:
        if column.quantity:
            return f"{column.header} ({column.quantity.shown_in(self.system).symbol})"
        return column.header or self.schema[column.name].header(self.system)

    def is_numeric(self, column: TableColumn) -> bool:
        if column.text or column.quantity or column.words:
            return not column.words
        return isinstance(self.schema[column.name], Number | Year)

    def text(self, column: TableColumn, site: Site) -> str:
        if column is _PROBLEMS:
            return " ".join(audit.problems_of(self.kind, site))
        record = self.record(column, site)
        if column.text:
            return column.text(record)
        if column.quantity:
            unit, value = column.quantity.shown_in(self.system), record.number(column.name)
            return "" if value is None else f"{unit.from_si(value):,.{column.decimals}f}"
        return self.schema[column.name].show(record.values.get(column.name), self.system)

    def arranged(self, wanted: Arrangement) -> list[int]:
        """The site that each row shows."""
        rows = list(range(len(self.sites)))
        if wanted.only_problems:
            rows = [row for row in rows if audit.problems_of(self.kind, self.sites[row])]
        if wanted.search:
            rows = self._found(rows, key(wanted.search))
        if wanted.sorted_by:
            keys = self._sort_keys(wanted.sorted_by)
            known = [row for row in rows if keys[row] is not None]
            known.sort(key=keys.__getitem__, reverse=wanted.descending)
            rows = known + [row for row in rows if keys[row] is None]  # blanks last, either way
        return rows

    def _found(self, rows: list[int], search: str) -> list[int]:
        def matches(field: Field, cell: Cell) -> bool:
            code = isinstance(cell, str) and search == cell.lower()
            return code or search in key(field.show(cell, self.system))

        found: set[int] = set()
        used = {name for row in rows for name in self.sites[row].values}
        for field in self.schema:
            if field.name in used and not isinstance(field, Number):
                cells = [self.sites[row].values.get(field.name) for row in rows]
                hits = {cell for cell in set(cells) if matches(field, cell)}
                found.update(row for row, cell in zip(rows, cells, strict=True) if cell in hits)
        return sorted(found)

    def _sort_keys(self, column: TableColumn) -> list[Any]:
        if self.is_numeric(column):
            return [self.record(column, site).number(column.name) for site in self.sites]
        order = cache(lambda text: natural_order(text) if text else None)
        return [order(text) for text in map(partial(self.text, column), self.sites)]


# A job's sites as a Qt table, sorted and filtered through an index.

_ARRANGED_AT_ONCE = 3_000
_Role = Qt.ItemDataRole
_ROLES_ANSWERED = frozenset(
    int(getattr(_Role, f"{name}Role"))
    for name in ("Display", "ToolTip", "TextAlignment", "Foreground", "Font")
)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class SiteModel(QAbstractTableModel):
    def __init__(self, kind: Kind, columns: Sequence[TableColumn], worker: Worker) -> None:
        super().__init__()
        self.columns = (*columns, _PROBLEMS)
        self._rows, self._wanted, self._worker = Rows(kind), Arrangement(), worker
        self.order: list[int] = []
        """The site that each row shows."""

    def set_sites(self, sites: Sequence[Site], system: UnitSystem) -> None:
        """An edit leaves the rows where they are, so a house does not jump away while typed in."""
        before, self._rows = self._rows, replace(self._rows, sites=sites, system=system)
        last_column = len(self.columns) - 1
        if system is not before.system:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last_column)
        if len(sites) != len(before.sites):
            self.order = [at for at in self.order if at < len(sites)]
            self.arrange()
            if self._worker.is_running(self, "arrange"):
                self._show(self.order)
        elif self.order and (sites is not before.sites or system is not before.system):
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
        if len(rows.sites) < _ARRANGED_AT_ONCE or wanted == Arrangement():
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
        column, site = self.columns[index.column()], self._rows.sites[self.order[index.row()]]
        if role == _Role.DisplayRole:
            return self._rows.text(column, site)
        if role == _Role.ToolTipRole:
            return tooltip(self._rows.text(column, site))
        if role == _Role.TextAlignmentRole and self._rows.is_numeric(column):
            return _RIGHT
        if role == _Role.ForegroundRole:
            if not column.name or type(site.values.get(column.name)) is Problem:
                return QColor(theme.current().warning)
            return QColor(theme.current().estimated) if column.estimated else None
        if role == _Role.FontRole and column.estimated:
            font = QFont()
            font.setItalic(True)
            return font
        return None


_SEARCH_PAUSE_MS = 150


class SiteTable(QWidget):
    picked = Signal(int)
    """With the index of the site that the user moved to."""

    def __init__(self, kind: Kind, columns: Sequence[TableColumn], worker: Worker) -> None:
        super().__init__()
        self._noun, self._current, self._total = kind, 0, 0
        self._following = False
        self.model = SiteModel(kind, columns, worker)
        self.model.setParent(self)
        self.view = PlainTable()
        self.view.setModel(self.model)
        # Otherwise the header asks about every selected row each time that it is painted.
        self.view.horizontalHeader().setSelectionModel(QItemSelectionModel(self.model, self))
        self.view.setAccessibleName(f"{kind.capitalize()}s")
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
        self.search.setMinimumWidth(90)
        self.only_problems = QCheckBox("Problems only")
        self.count = Text(colour="muted")
        self.count.setWordWrap(False)
        self._lay_out()
        self._pause = QTimer(self, singleShot=True, interval=_SEARCH_PAUSE_MS)
        self._pause.timeout.connect(self._filter)
        self.search.textChanged.connect(lambda _: self._pause.start())
        self.only_problems.toggled.connect(self._filter)
        self.model.modelReset.connect(self._follow)
        self.view.selectionModel().currentRowChanged.connect(lambda index: self._moved(index.row()))

    def add_buttons(self, actions: Sequence[QAction]) -> None:
        for at, action in enumerate(actions):
            button = QToolButton()
            button.setDefaultAction(action)
            self._bar.insertWidget(at, button)
            action.enabledChanged.connect(button.setVisible)  # the bar holds only what applies

    @property
    def folded_height(self) -> int:
        return self.search.sizeHint().height() + 8

    def show_rows(self, shown: bool) -> None:
        """Folded away, it keeps only its buttons."""
        for part in (self.view, self.only_problems, self.search):
            part.setVisible(shown)

    def _lay_out(self) -> None:
        bar = self._bar = QHBoxLayout()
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

    def show_sites(self, sites: Sequence[Site], system: UnitSystem, current: int) -> None:
        moved, self._current, self._total = current != self._current, current, len(sites)
        self.model.set_sites(sites, system)
        if moved:
            self._follow()

    def clear_filter(self) -> None:
        self.search.clear()
        self.only_problems.setChecked(False)
        self._filter()

    def selected(self) -> list[int]:
        """Indexes of the selected sites, in the job's order."""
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
        """Select the site that the form shows."""
        shown, total = len(self.model.order), counted(self._total, self._noun)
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
