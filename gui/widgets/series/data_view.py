"""The right side of the Meters page: the plot, and each channel's unit and quality."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QLabel,
    QSplitter,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from engine.inputs.fields import Field
from engine.inputs.problems import Row
from engine.inputs.units import UnitSystem
from engine.site.series.fields import UNITS, corrections_cell, corrections_in
from engine.site.series.units import corrections_offered
from gui.widgets.form import DropDown
from gui.widgets.labels import Text
from gui.widgets.series.editors import RoomyRows
from gui.widgets.series.plot_panel import PlotPanel
from gui.widgets.worker import Worker

if TYPE_CHECKING:
    from engine.site.series.overview import Overview

_WIDEST_NAME = 240
_UNIT_COLUMN = 1


class DataView(QWidget):
    def __init__(self, worker: Worker, fields: Sequence[Field]) -> None:
        super().__init__()
        self._units: dict[str, str] = {}
        self._overview: Overview | None = None
        self._system = UnitSystem.SI
        self.refusal = Text(colour="warning", bold=True)
        self.panel, self.read_as = PlotPanel(worker, fields), DropDown()
        self.read_as.setAccessibleName("Read the channel as")
        self.read_as.setMinimumContentsLength(20)
        self.read_as.addItem("What its file says", "")
        for correction, words in corrections_offered().items():
            self.read_as.addItem(words, correction)
        self.panel.bar.addWidget(QLabel("Read as"))
        self.panel.bar.addWidget(self.read_as)
        self.channels = QTreeWidget()
        self.channels.setRootIsDecorated(False)
        self.channels.setHeaderLabels([""])
        self.channels.setUniformRowHeights(True)
        self.channels.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.channels.header().setResizeContentsPrecision(40)
        self.channels.setItemDelegate(RoomyRows(self))
        self.channels.setAccessibleName("Channels")
        halves, layout = QSplitter(Qt.Orientation.Vertical), QVBoxLayout(self)
        halves.addWidget(self.panel)
        halves.addWidget(self.channels)
        halves.setChildrenCollapsible(False)
        halves.setSizes([360, 130])
        layout.setContentsMargins(4, 2, 4, 0)
        layout.addWidget(self.refusal, 1, Qt.AlignmentFlag.AlignTop)
        self.refusal.setContentsMargins(16, 12, 16, 12)
        self._halves = halves
        layout.addWidget(halves, 1)
        self.refusal.hide()
        self.channels.currentItemChanged.connect(self._plot_chosen)
        self.panel.channel.currentIndexChanged.connect(self._follow_the_plot)
        self.read_as.activated.connect(self._correct)

    def show_overview(self, overview: Overview | None, first: str) -> None:
        """`first` is the channel to plot at first."""
        readings, table = (overview.readings, overview.channels) if overview else (None, None)
        self.refusal.say(overview.refusal if overview else "")
        self._halves.setVisible(not self.refusal.text())
        self._overview = overview
        self.channels.clear()
        if table:
            self.channels.setHeaderLabels([column.header for column in table.columns])
            self.channels.addTopLevelItems([QTreeWidgetItem(list(row)) for row in table.rows()])
            self._show_units()
            for column in range(len(table.columns)):
                self.channels.resizeColumnToContents(column)
                width = min(self.channels.columnWidth(column) + 16, _WIDEST_NAME)
                self.channels.setColumnWidth(column, width)
        self.panel.show_readings(readings, first)
        self._follow_the_plot()

    def show_row(self, row: Row, system: UnitSystem) -> None:
        self._units = corrections_in(row.get(UNITS.name))
        self.panel.show_row(row, system)
        self._show_correction()
        if system is not self._system:
            self._system = system
            self._show_units()

    def _show_units(self) -> None:
        for at, unit in enumerate(
            self._overview.units.get(self._system, ()) if self._overview else ()
        ):
            if item := self.channels.topLevelItem(at):
                item.setText(_UNIT_COLUMN, unit)

    def _plot_chosen(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.panel.channel.setCurrentIndex(self.channels.indexOfTopLevelItem(item))

    def _follow_the_plot(self) -> None:
        item = self.channels.topLevelItem(self.panel.channel.currentIndex())
        if item and item is not self.channels.currentItem():
            self.channels.setCurrentItem(item)
        self._show_correction()

    def _show_correction(self) -> None:
        correction = self._units.get(self.panel.channel.currentText(), "")
        self.read_as.setCurrentIndex(self.read_as.findData(correction))

    def _correct(self, at: int) -> None:
        """It applies to every selected channel."""
        names = [item.text(0) for item in self.channels.selectedItems()]
        chosen = dict.fromkeys(
            [self.panel.channel.currentText(), *names], self.read_as.itemData(at)
        )
        units = self._units | chosen
        kept = {name: unit for name, unit in units.items() if name and unit}
        self.panel.edited.emit(UNITS.name, corrections_cell(kept))
