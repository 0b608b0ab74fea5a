"""The portfolio view: which buildings to visit first, against one target."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QHeaderView,
    QVBoxLayout,
)

from engine import audit
from engine.benchmarking.audit_fields import TARGET
from engine.inputs.problems import Problem, Row, with_cells
from engine.progress import Progress
from engine.results.blocks import Block, Message, Table, show
from gui.tabs.site_tab import SiteTab
from gui.widgets.labels import Text
from gui.widgets.parts import Pages, fit_to_screen
from gui.widgets.result_view import ResultView
from gui.widgets.tables import NO_INDEX, Index, PlainTable

_TARGETS = ("median", "best quarter", "10 %", "20 %", "30 %")


class _Rows(QAbstractTableModel):
    """A table of any length, formatted as it scrolls into view."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self._columns = table.columns

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return len(self._columns[0].values)

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return len(self._columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        column = self._columns[index.column()]
        if role == Qt.ItemDataRole.TextAlignmentRole and column.aligned_right:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Qt.ItemDataRole.DisplayRole:
            return show(column.values[index.row()], column.decimals)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        across = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self._columns[section].header if across else None


class PortfolioDialog(QDialog):
    def __init__(self, tab: SiteTab) -> None:
        super().__init__(tab)
        self._tab = tab
        self.setWindowTitle("Portfolio")
        self.target = QComboBox(editable=True)
        self.target.setToolTip(TARGET.help)
        self.target.setAccessibleName(TARGET.label)
        self.target.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.target.setMinimumContentsLength(14)
        self.target.addItems(_TARGETS)
        self.target.activated.connect(self._set_target)
        if line := self.target.lineEdit():
            line.editingFinished.connect(self._set_target)
        self.flag, self._note = Text(colour="warning"), Text(colour="muted")
        self.result_view, self.ranking = ResultView(tab.space.worker), PlainTable()
        self.result_view.show_blocks([Message("Ranking the buildings…")])
        self.ranking.setAccessibleName("Ranking")
        self.ranking.verticalHeader().hide()
        self.ranking.setSelectionBehavior(PlainTable.SelectionBehavior.SelectRows)
        self.ranking.horizontalHeader().setResizeContentsPrecision(100)
        self.ranking.horizontalHeader().setStretchLastSection(False)
        pages = self.pages = Pages()
        pages.addTab(self.result_view, "Where to start")
        pages.addTab(self.ranking, "Every building")
        pages.currentChanged.connect(lambda at: self._note.setVisible(at == 1))
        self._note.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        top, layout = QHBoxLayout(), QVBoxLayout(self)
        label = Text("Target for all", bold=True)
        label.setWordWrap(False)
        top.addWidget(label)
        top.addWidget(self.target)
        top.addWidget(self.flag, 1)
        layout.addLayout(top)
        for widget in (pages, self._note, buttons):
            layout.addWidget(widget)
        fit_to_screen(self, 1000, 700)
        self._shown_target = ""
        self._rank()

    def _set_target(self) -> None:
        cell = TARGET.parse(self.target.currentText()) or "median"
        self.flag.setText(cell.sentence if isinstance(cell, Problem) else "")
        if isinstance(cell, Problem) or cell == self._shown_target:
            return
        document, kind = self._tab.space.document, self._tab.kind
        cells: Row = {TARGET.name: None if cell == "median" else cell}
        sites = [replace(s, values=with_cells(s.values, cells)) for s in document.sites(kind)]
        document.set_sites(kind, sites, "change of the target", document.current[kind])
        self._shown_target = str(cell)
        self._rank()

    def _rank(self) -> None:
        job, name = self._tab.space.document.job, self._tab.binding.name

        def describe(progress: Progress) -> tuple[str, Sequence[Block], Table]:
            from engine.benchmarking.report.portfolio import Portfolio
            from engine.benchmarking.wording import Units

            done = audit.completed(audit.with_only(job, name), progress)
            found = audit.assessed(done, audit.analysis_named(name))
            portfolio = Portfolio(found.records, Units(job.units), found.advice_of)
            return portfolio.target, portfolio.overview(), portfolio.ranking()

        self._tab.space.worker.submit(self, "rank", describe, self._show)

    def _show(self, ranked: tuple[str, Sequence[Block], Table]) -> None:
        self._shown_target, blocks, table = ranked
        self.target.setEditText(TARGET.show(self._shown_target, self._tab.space.document.job.units))
        self.result_view.show_blocks(blocks)
        self._rows = _Rows(table)
        self.ranking.setModel(self._rows)
        self._note.setText(table.note)
        for at, column in enumerate(table.columns):
            modes = QHeaderView.ResizeMode
            mode = modes.ResizeToContents if column.aligned_right else modes.Stretch
            self.ranking.horizontalHeader().setSectionResizeMode(at, mode)
