"""A view of a building that can plot its readings, to look at them or to pick dates on them."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit

from engine.faults.channels import TOTAL
from engine.inputs.dates import Date
from engine.inputs.fields import Field, as_text
from engine.inputs.problems import Cell, Problem, with_cells
from engine.progress import Progress
from engine.site.fields import OUTDOOR
from engine.site.series import fields
from engine.site.series.fields import EXCLUDED, READINGS, TIMEZONE, UNITS
from gui.tabs.binding import Binding, Workspace
from gui.tabs.site_tab import SiteTab
from gui.widgets.form import Editors
from gui.widgets.parts import action
from gui.widgets.series.data_view import DataView
from gui.widgets.series.drawing import plot_icon
from gui.widgets.series.editors import ChannelEditor, UnitQuestion

if TYPE_CHECKING:
    from engine.site.series.overview import Overview


class SeriesTab(SiteTab):
    surveyed = Signal(object)
    """With the `Overview` of the building's readings, or None, whenever they have changed."""

    def __init__(self, binding: Binding, space: Workspace, editors: Editors | None = None) -> None:
        named = (f.name for f in binding.schema if isinstance(f, fields.ChannelName))
        super().__init__(binding, space, {**dict.fromkeys(named, ChannelEditor), **(editors or {})})
        self._surveyed: tuple[Cell, ...] = (None,)
        self.overview: Overview | None = None
        self._schema = binding.schema
        dated = (f for f in binding.schema if isinstance(f, Date | fields.Periods))
        picked = [one for one in dated if one is not EXCLUDED and one.name in self.form.editors]
        self.data = DataView(space.worker, picked)
        self.add_above_result(self.data)
        self.unit_question = UnitQuestion()
        self.add_above_result(self.unit_question)
        self.unit_question.answered.connect(self._set_unit)
        self._pickers = [self._add_picker(field) for field in picked]

        self.data.panel.edited.connect(self._edit_cell)
        self.data.panel.picked.connect(lambda: self._pick(None))
        self.form.turned.connect(lambda: self._pick(None))
        self.shown.connect(self._show_values)

    def _add_picker(self, field: Field) -> QAction:
        picker = action(self, "Pick it on the plot", partial(self._pick, field))
        picker.setIcon(plot_icon())
        if isinstance(line := self.form.editors[field.name], QLineEdit):
            line.addAction(picker, QLineEdit.ActionPosition.TrailingPosition)
        return picker

    def _edit_cell(self, name: str, cell: Cell) -> None:
        self.edit(name, with_cells(self.values, {name: cell}), typed=False)

    def _set_unit(self, channel: str, unit: str) -> None:
        units = fields.corrections_in(self.values.get(UNITS.name)) | {channel: unit}
        self._edit_cell(UNITS.name, fields.corrections_cell(units))

    def _pick(self, field: Field | None) -> None:
        self.data.panel.picking = field
        self.refresh()
        self.data.panel.pick(field)

    def _show_values(self) -> None:
        values = self.values
        self.data.show_row(values, self.space.document.job.units)
        wanted = fields.DATA in self.form.topic.groups or bool(self.data.panel.picking)
        self.data.setVisible(plotted := wanted and READINGS.name in values)
        if plotted:
            self.result.hide()
        for picker in self._pickers:
            picker.setVisible(READINGS.name in values)
        self._ask_for_units()
        zone = fields.zone_name_in(values) if READINGS.name in values else ""
        asked = (*(values.get(field.name) for field in (READINGS, UNITS, OUTDOOR)), zone)
        same_files = asked[0] is self._surveyed[0]
        half_typed = same_files and isinstance(values.get(TIMEZONE.name), Problem)
        if asked == self._surveyed or half_typed:
            return
        self._surveyed = asked

        def survey(_: Progress) -> Overview:
            from engine.site.series.overview import overview_of

            return overview_of(values)

        if asked[0] is None:
            self.space.worker.cancel(self, "survey")
            self._show_overview(None)
        else:
            self.space.worker.submit(self, "survey", survey, self._show_overview)

    def _show_overview(self, overview: Overview | None) -> None:
        readings = overview.readings if overview else None
        units = {channel.name: channel.unit for channel in readings or ()}
        choosers = {n: e for n, e in self.form.editors.items() if isinstance(e, ChannelEditor)}
        for editor in choosers.values():
            editor.offer(units)
        self.overview = overview
        chosen = (*self._meters_chosen(), overview.main if overview else "")
        self.data.show_overview(overview, next(filter(units.__contains__, chosen), ""))
        self._ask_for_units()
        self.surveyed.emit(overview)

    def _meters_chosen(self) -> list[str]:
        """The channels that the analyses take as energy, this tab's own first."""
        named = (f for f in self._schema if isinstance(f, fields.ChannelName))
        names = (*(field.name for field in named if field.prefers == "energy"), TOTAL)
        return [as_text(self.values[name]) for name in names if name in self.values]

    def _ask_for_units(self) -> None:
        overview = self.overview if self.values.get(READINGS.name) is self._surveyed[0] else None
        if not overview or not (readings := overview.readings):
            self.unit_question.ask("", "")
            return
        meters = map(readings.find, filter(None, self._meters_chosen() or [overview.main]))
        bare = (meter.name for meter in meters if meter and not meter.unit)
        self.unit_question.ask(next(bare, ""), overview.unclear_air)
