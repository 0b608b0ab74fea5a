"""The Fault diagnosis tab. The engine's heavy modules load in the background, on first use."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from engine.analysis import Model
from engine.audit import analysis_named
from engine.faults import SUBJECT
from engine.faults.fields import BUILDING, COMPARE, DIAGNOSIS, HEALTHY
from engine.faults.finding import diagnosis_of
from engine.inputs.dates import date_of
from engine.inputs.problems import Row, with_cells
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.results.blocks import Block, Message
from gui.tabs.binding import Binding, Workspace
from gui.tabs.building_files import BuildingFiles
from gui.tabs.series_tab import SeriesTab
from gui.widgets.parts import action, button_row


def _warm_up() -> dict[str, Sequence[str]]:
    analysis_named(SUBJECT).cards(None)
    return {}


def _describe(topic: Topic, record: Record, system: UnitSystem, model: Model) -> Sequence[Block]:
    from engine.faults.report.blocks import diagnosis_blocks

    blocks = diagnosis_blocks(record, system)
    return blocks if diagnosis_of(record) else [Message(topic.welcome), *blocks]


def _method(model: Model) -> Sequence[Block]:
    from engine.faults.report.method import method_blocks

    return method_blocks(analysis_named(SUBJECT).cards(model), brief=False)


FAULTS = Binding(
    name=SUBJECT,
    title="Fault diagnosis",
    schema=BUILDING,
    topics=(DIAGNOSIS,),
    warm_up=_warm_up,
    describe=_describe,
    method=_method,
    import_label="Add readings…",
)


class FaultsTab(SeriesTab):
    def __init__(self, space: Workspace, files: BuildingFiles) -> None:
        super().__init__(FAULTS, space)
        self._files, self.commands = files, files.commands
        self.accept = action(self, "Accept the suggested healthy period", self._accept)
        self.offer = button_row([self.accept])
        self.offer.setFixedHeight(self.offer.sizeHint().height())
        self.add_above_result(self.offer)
        self.offer.hide()
        self.shown.connect(self._show_offer)

    def choose_import(self) -> None:
        self._files.choose(SUBJECT)

    def open_paths(self, paths: Sequence[Path]) -> None:
        self._files.open(paths, SUBJECT)

    def _show_offer(self) -> None:
        self.offer.setVisible(self.form.topic is DIAGNOSIS and self._suggestion() is not None)

    def _suggestion(self) -> str | None:
        diagnosis = diagnosis_of(self.record)
        if diagnosis and diagnosis.suggested and diagnosis.healthy:
            return "/".join(date_of(day).isoformat() for day in diagnosis.healthy)
        return None

    def _accept(self) -> None:
        cells: Row = {HEALTHY.name: self._suggestion(), COMPARE.name: None}
        self.edit(HEALTHY.name, with_cells(self.values, cells), typed=False)
