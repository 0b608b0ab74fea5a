"""The plot with its controls: which channel, which picture, and what a selected period is for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QVBoxLayout, QWidget

from engine.faults.views import MOST_CHANNELS, OVER_TIME, SCATTER, View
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
from gui.widgets.parts import SnugTabs, action
from gui.widgets.series.drawing import DAY, moment, seconds
from gui.widgets.series.plot import HELP, PICTURES, Plot
from gui.widgets.worker import Worker

if TYPE_CHECKING:
    from engine.site.series.readings import Readings
    from engine.site.series.traces import Trace

_KEEP = "Put in the report"


class PlotPanel(QWidget):
    edited = Signal(str, object)
    """With a field's name and its new cell."""
    picked = Signal()
    """The field that was being picked is filled, or the user gave up."""

    kept = Signal(object)
    """With the `View` that the auditor wants in the report."""

    def __init__(self, worker: Worker, fields: Sequence[Field], *, explores: bool = False) -> None:
        """`fields` are the dates and periods that a selection can fill. One that `explores` also
        sets channels beside one another, and offers each picture for the report."""
        super().__init__()
        self._worker, self._fields = worker, fields
        self._readings: Readings | None = None
        self._row: Row = {}
        self._system = UnitSystem.SI
        self.picking: Field | None = None
        self.plot, self.pictures, self.channel = Plot(), SnugTabs(), DropDown()
        self.pictures.setDrawBase(False)
        for name in (name for name in PICTURES if explores or name != SCATTER):
            self.pictures.addTab(name)
        self._explores = explores
        self._beside: list[str] = []
        self.another = DropDown()
        self.another.setAccessibleName("Another channel")
        self.another.activated.connect(self._take_another)
        self.channel.setAccessibleName("Channel")
        self.hint = Text(colour="muted")
        names = ("Zoom in", "Exclude", "Include", "Use as", "Show all", "Cancel", _KEEP)
        self.buttons = {name: QPushButton(name) for name in names}
        self.uses = QMenu(self)
        self.buttons["Use as"].setMenu(self.uses)
        self.bar = QHBoxLayout()
        self._lay_out()
        self.pictures.currentChanged.connect(self._turn)
        self.channel.currentIndexChanged.connect(self._trace)
        self.plot.selected.connect(self._selected)
        self.buttons["Zoom in"].clicked.connect(self._zoom_in)
        self.buttons["Exclude"].clicked.connect(lambda: self._fill(EXCLUDED))
        self.buttons["Include"].clicked.connect(self._include)
        self.buttons["Show all"].clicked.connect(self.plot.show_all)
        self.buttons["Cancel"].clicked.connect(self.picked)
        self.buttons[_KEEP].clicked.connect(self._keep)
        self._show_choices()

    def _lay_out(self) -> None:
        below, layout = QHBoxLayout(), QVBoxLayout(self)
        self.bar.addWidget(self.pictures)
        self.bar.addWidget(self.channel, 1)
        self.bar.addWidget(self.another, 1)
        self.another.hide()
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
        self._beside = [name for name in self._beside if name in names]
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

    @property
    def _names(self) -> list[str]:
        """The channels of the picture. A scatter's second is the one that was chosen last."""
        first = self.channel.currentText()
        others = [name for name in self._beside if name != first]
        return [first, *{OVER_TIME: others, SCATTER: others[-1:]}.get(self.plot.picture, [])]

    def _turn(self, at: int) -> None:
        self.plot.show_picture(self.pictures.tabText(at))
        if self._explores:
            self._trace()

    def _take_another(self, at: int) -> None:
        """Choosing one that is already on the plot takes it off."""
        if name := self.another.itemData(at):
            adds = self.plot.picture == SCATTER or name not in self._beside
            rest = [one for one in self._beside if one != name]
            self._beside = [*rest, name][1 - MOST_CHANNELS :] if adds else rest
        self._trace()

    def _offer_others(self) -> None:
        scatter, shown = self.plot.picture == SCATTER, self._names
        self.another.setVisible(self._explores and (scatter or self.plot.picture == OVER_TIME))
        self.another.clear()
        against = f"Against {shown[1]}" if shown[1:] else "Against…"
        self.another.addItem(against if scatter else "Add or remove a channel…")
        for name in self._readings.names if self._readings and self._explores else ():
            if name != shown[0]:
                self.another.addItem(f"✓ {name}" if name in shown else name, name)
        self.buttons[_KEEP].setEnabled(bool(shown[0]) and (len(shown) > 1 or not scatter))

    def _keep(self) -> None:
        self.kept.emit(View(self.plot.picture, tuple(self._names), *self.plot.view))

    def _trace(self) -> None:
        readings, names, system = self._readings, self._names, self._system
        self._offer_others()

        def trace(_: Progress) -> list[Trace]:
            from engine.site.series.traces import Trace

            channels = (readings.find(name) for name in names) if readings else ()
            return [Trace(one, system) for one in channels if one and len(one.values)]

        def show(traces: list[Trace]) -> None:
            self.plot.show_trace(traces[0] if traces else None, *traces[1:])

        if readings:
            self._worker.submit(self, "trace", trace, show)
        else:
            self._worker.cancel(self, "trace")
            show([])

    def _selected(self) -> None:
        if self.picking and self.plot.selection:
            self._fill(self.picking)
            self.picked.emit()
        self._show_choices()

    def _show_choices(self) -> None:
        span = self.plot.selection
        shown = {"Show all"} | (
            {"Cancel"} if self.picking else {_KEEP} if self._explores else set()
        )
        self.uses.clear()
        if span:
            start, end = map(moment, span)
            self.hint.setText(f"From {spell_moment(start)} until {spell_moment(end)}")
            shown |= {"Zoom in", "Exclude"} | ({"Use as"} if self._fields else set())
            if any(a < span[1] and span[0] < b for a, b in self.plot.excluded):
                shown.add("Include")
            for field in self._fields:
                day = f": {self._cell(field)}" if isinstance(field, Date) else ""
                self.uses.addAction(
                    action(self.uses, field.label + day, partial(self._fill, field))
                )
        elif self.picking:
            how = "Click the day" if isinstance(self.picking, Date) else "Drag over the period"
            self.hint.setText(f"{how} for “{self.picking.label}”. The wheel zooms.")
        elif self.plot.picture == SCATTER:
            self.hint.setText("It shows the period that is in view under “Over time”.")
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
