"""A tab whose records hold readings. Its first page, Data, shows them in place of a result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from engine.analysis import Model
from engine.inputs.dates import Date
from engine.inputs.fields import Field, as_text
from engine.inputs.problems import Cell, Problem, Row, with_cells
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.progress import Progress
from engine.readers.questions import Answers
from engine.results.blocks import Block, Message
from engine.site.series import fields
from engine.site.series.fields import DATA_TOPIC, EXCLUDED, READINGS, TIMEZONE, UNITS
from gui.tabs.binding import Binding, Workspace
from gui.tabs.records_tab import RecordsTab
from gui.widgets.form import Editors
from gui.widgets.labels import Text
from gui.widgets.parts import action
from gui.widgets.series.data_view import DataView
from gui.widgets.series.drawing import plot_icon
from gui.widgets.series.editors import ChannelEditor, CorrectionsEditor, FilesEditor
from gui.widgets.series.file_work import FileWork

if TYPE_CHECKING:
    from engine.site.series.overview import Overview
    from engine.site.series.readings import Readings

_NOTES_SHOWN = 40


class SeriesTab(RecordsTab):
    surveyed = Signal(object)
    """With the `Readings` of the record in the form, or None, whenever they have changed."""

    def __init__(self, subject: Binding, space: Workspace, editors: Editors | None = None) -> None:
        named = (f.name for f in subject.schema if isinstance(f, fields.ChannelName))
        own: Editors = {READINGS.name: FilesEditor, UNITS.name: CorrectionsEditor}
        every = {**dict.fromkeys(named, ChannelEditor), **own, **(editors or {})}
        super().__init__(_with_data_page(subject), space, every)
        files = self.form.editors[READINGS.name]
        assert isinstance(files, FilesEditor)
        self.files, self._file_work = files, FileWork(self, files)
        self._surveyed: tuple[Cell, ...] = (None, None, None)
        dated = (f for f in subject.schema if isinstance(f, Date | fields.Periods))
        picked = [field for field in dated if field is not EXCLUDED]
        self.data = DataView(space.worker, picked)
        self.add_above_result(self.data)
        self.notes = self._add_notes()
        self._pickers = [self._add_picker(field) for field in picked]
        self.data.panel.edited.connect(self._edit_cell)
        self.data.panel.picked.connect(lambda: self._pick(None))
        self.form.turned.connect(lambda: self._pick(None))
        self.shown.connect(self._show_values)
        self._show_values()

    def _add_notes(self) -> Text:
        notes = Text(colour="muted")
        notes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        notes.setWordWrap(True)  # the new policy must know that it wraps
        notes.setContentsMargins(0, 12, 0, 0)
        notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        next(form for form in self.form.forms if TIMEZONE.name in form.editors).add_footer(notes)
        return notes

    def _add_picker(self, field: Field) -> QAction:
        picker = action(self, "Pick it on the plot", partial(self._pick, field))
        picker.setIcon(plot_icon())
        if isinstance(line := self.form.editors[field.name], QLineEdit):
            line.addAction(picker, QLineEdit.ActionPosition.TrailingPosition)
        return picker

    def first_cells(self, readings: Readings) -> Row:
        """What a subject can fill in from new readings, such as the only meter. It runs in the
        background, and replaces nothing that was entered."""
        return {}

    def choose_import(self) -> None:
        self._file_work.choose()

    def open_paths(self, paths: Sequence[Path]) -> None:
        """They join the readings of the record in the form."""
        self._file_work.add(paths, Answers())

    def warm_up(self) -> None:
        super().warm_up()
        suggest = partial(self.form.suggest, TIMEZONE.name)
        self.space.worker.submit(self, "zones", lambda _: fields.zone_names(), suggest)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_values()
        super().showEvent(event)

    def _edit_cell(self, name: str, cell: Cell) -> None:
        """An undo step of its own, unlike a keystroke."""
        records = list(self.records)
        records[self.current] = Record(with_cells(self.values, {name: cell}))
        self.replace(records, f"change of {self.subject.schema[name].label}", self.current)

    def _pick(self, field: Field | None) -> None:
        self.data.panel.picking = field
        self._arrange()
        self.data.panel.pick(field)

    def _arrange(self) -> None:
        has_readings = READINGS.name in self.values
        shown = has_readings and (
            self.form.topic.title == fields.DATA or bool(self.data.panel.picking)
        )
        self.data.setVisible(shown)
        self.result.setVisible(not shown)
        for picker in self._pickers:
            picker.setVisible(has_readings)

    def _show_values(self) -> None:
        values = self.values
        self.data.show_row(values, self.space.document.job.units)
        self._arrange()
        asked = tuple(values.get(field.name) for field in (READINGS, TIMEZONE, UNITS))
        if asked == self._surveyed or not self.isVisible():
            return
        if asked[0] is not self._surveyed[0]:
            self.files.remove.setEnabled(False)  # the list is still that of other readings
        elif isinstance(asked[1], Problem):
            return  # a zone that is half typed
        self._surveyed = asked

        def survey(_: Progress) -> Overview:
            from engine.site.series.overview import overview_of

            return overview_of(values)

        if asked[0] is None:
            self.space.worker.cancel(self, "survey")
            self._show_survey(None)
        else:
            self.space.worker.submit(self, "survey", survey, self._show_survey)

    def _show_survey(self, survey: Overview | None) -> None:
        readings = survey.readings if survey else None
        units = {channel.name: channel.unit for channel in readings or ()}
        choosers = {n: e for n, e in self.form.editors.items() if isinstance(e, ChannelEditor)}
        for editor in choosers.values():
            editor.offer(units)
        chosen = (as_text(self.values.get(name)) for name in choosers)
        self.files.show_files(survey.files if survey else ())
        self.data.show_survey(survey, next(filter(units.__contains__, chosen), ""))
        self.notes.setText("\n\n".join(readings.notes[:_NOTES_SHOWN] if readings else ()))
        self.surveyed.emit(readings)


def _with_data_page(subject: Binding) -> Binding:
    def describe(topic: Topic, record: Record, system: UnitSystem, model: Model) -> Sequence[Block]:
        if topic is DATA_TOPIC:
            return [Message(topic.welcome)]
        return subject.describe(topic, record, system, model)

    if any(fields.DATA in topic.groups for topic in subject.topics):
        return replace(subject, describe=describe)
    return replace(subject, topics=(DATA_TOPIC, *subject.topics), describe=describe)
