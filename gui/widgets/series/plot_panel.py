"""The plot with its controls: which channel, which picture, and what a selected period is for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QTabBar, QVBoxLayout, QWidget

from engine.inputs.dates import Date
from engine.inputs.fields import Field
from engine.inputs.problems import Cell, Row
from engine.inputs.units import UnitSystem
from engine.progress import Progress
from engine.site.series.fields import (
    EXCLUDED,
    Periods,
    periods_cell,
    periods_in,
    periods_without,
    spell_moment,
)
from gui.widgets.form import DropDown
from gui.widgets.labels import Text
from gui.widgets.parts import action
from gui.widgets.series.drawing import DAY, moment, seconds
from gui.widgets.series.plot import HELP, PICTURES, Plot
from gui.widgets.worker import Worker

if TYPE_CHECKING:
    from engine.site.series.readings import Readings
    from engine.site.series.traces import Trace


class PlotPanel(QWidget):
    edited = Signal(str, object)
    """With a field's name and its new cell."""
    picked = Signal()
    """The field that was being picked is filled, or the user gave up."""

    def __init__(self, worker: Worker, fields: Sequence[Field]) -> None:
        """`fields` are the dates and periods that a selection can fill."""
        super().__init__()
        self._worker, self._fields = worker, fields
        self._readings: Readings | None = None
        self._row: Row = {}
        self._system = UnitSystem.SI
        self.picking: Field | None = None
        self.plot, self.pictures, self.channel = Plot(), QTabBar(), DropDown()
        self.pictures.setDrawBase(False)
        for name in PICTURES:
            self.pictures.addTab(name)
        self.channel.setAccessibleName("Channel")
        self.channel.setMinimumContentsLength(18)
        self.hint = Text(colour="muted")
        names = ("Zoom in", "Exclude", "Include", "Use as", "Show all", "Cancel")
        self.buttons = {name: QPushButton(name) for name in names}
        self.uses = QMenu(self)
        self.buttons["Use as"].setMenu(self.uses)
        self.bar = QHBoxLayout()
        self._lay_out()
        self.pictures.currentChanged.connect(lambda at: self.plot.show_picture([*PICTURES][at]))
        self.channel.currentIndexChanged.connect(self._trace)
        self.plot.selected.connect(self._selected)
        self.buttons["Zoom in"].clicked.connect(self._zoom_in)
        self.buttons["Exclude"].clicked.connect(lambda: self._fill(EXCLUDED))
        self.buttons["Include"].clicked.connect(self._include)
        self.buttons["Show all"].clicked.connect(self.plot.show_all)
        self.buttons["Cancel"].clicked.connect(self.picked)
        self._show_choices()

    def _lay_out(self) -> None:
        below, layout = QHBoxLayout(), QVBoxLayout(self)
        self.bar.addWidget(self.pictures)
        self.bar.addWidget(self.channel, 1)
        below.addWidget(self.hint, 1)
        self.hint.setMinimumHeight(2 * self.hint.fontMetrics().lineSpacing() + 2)
        for button in self.buttons.values():
            below.addWidget(button)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(self.bar)
        layout.addWidget(self.plot, 1)
        layout.addLayout(below)

    def show_readings(self, readings: Readings | None, first: str) -> None:
        """`first` is the channel to show, unless the one in view is still there."""
        self._readings, shown = readings, self.channel.currentText()
        names = readings.names if readings else []
        self.channel.blockSignals(True)
        self.channel.clear()
        self.channel.addItems(names)
        self.channel.setCurrentText(shown if shown in names else first)
        self.channel.blockSignals(False)
        self._trace()

    def show_row(self, row: Row, system: UnitSystem) -> None:
        self._row, before, self._system = row, self._system, system
        self.plot.excluded = [
            (seconds(a), seconds(b)) for a, b in periods_in(row.get(EXCLUDED.name))
        ]
        self.plot.update()
        if system is not before:
            self._trace()

    def pick(self, field: Field | None) -> None:
        """The next selection fills this field."""
        self.picking = field
        if field:
            self.pictures.setCurrentIndex(0)
            self.plot.setFocus()
        self.plot.select(None)

    def _trace(self) -> None:
        readings, name, system = self._readings, self.channel.currentText(), self._system

        def trace(_: Progress) -> Trace | None:
            from engine.site.series.traces import Trace

            channel = readings.find(name) if readings else None
            return Trace(channel, system) if channel and len(channel.values) else None

        if readings:
            self._worker.submit(self, "trace", trace, self.plot.show_trace)
        else:
            self._worker.cancel(self, "trace")
            self.plot.show_trace(None)

    def _selected(self) -> None:
        if self.picking and self.plot.selection:
            self._fill(self.picking)
            self.picked.emit()
        self._show_choices()

    def _show_choices(self) -> None:
        span = self.plot.selection
        shown = {"Show all"} | ({"Cancel"} if self.picking else set())
        self.uses.clear()
        if span:
            start, end = map(moment, span)
            self.hint.setText(f"From {spell_moment(start)} until {spell_moment(end)}")
            shown |= {"Zoom in", "Exclude"} | ({"Use as"} if self._fields else set())
            if any(a < span[1] and span[0] < b for a, b in self.plot.excluded):
                shown.add("Include")
            for field in self._fields:
                day = f": {self._cell(field)}" * isinstance(field, Date)
                self.uses.addAction(
                    action(self.uses, field.label + day, partial(self._fill, field))
                )
        elif self.picking:
            how = "Click the day" if isinstance(self.picking, Date) else "Drag over the period"
            self.hint.setText(f"{how} for “{self.picking.label}”. The wheel zooms.")
        else:
            self.hint.setText(HELP)
        for name, button in self.buttons.items():
            button.setVisible(name in shown)

    def _cell(self, field: Field) -> Cell:
        """A date takes the day that was clicked, or the period's end. A start takes its start."""
        assert self.plot.selection
        start, end = self.plot.selection
        if isinstance(field, Periods):
            others = [] if field.single else periods_in(self._row.get(field.name))
            return periods_cell([*others, (moment(start), moment(end))])
        from_start = end - start <= DAY or "start" in field.name
        return moment(start if from_start else end).date().isoformat()

    def _fill(self, field: Field) -> None:
        self._edit(field, self._cell(field))

    def _include(self) -> None:
        assert self.plot.selection
        start, end = map(moment, self.plot.selection)
        kept = periods_without(periods_in(self._row.get(EXCLUDED.name)), (start, end))
        self._edit(EXCLUDED, periods_cell(kept))

    def _edit(self, field: Field, cell: Cell) -> None:
        self.plot.setFocus()
        self.plot.select(None)
        self.edited.emit(field.name, cell)

    def _zoom_in(self) -> None:
        assert self.plot.selection
        self.plot.look_at(self.plot.selection)
        self.plot.setFocus()
        self.plot.select(None)
