"""The Fault diagnosis tab. The engine's heavy modules load in the background, on first use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from engine.analysis import Model
from engine.faults import SUBJECT, wording
from engine.faults.fields import BUILDING, COMPARE, DIAGNOSIS, HEALTHY, SOURCE
from engine.faults.finding import Diagnosis, diagnosis_of
from engine.inputs.dates import date_of
from engine.inputs.problems import Row, with_cells
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.reporting import subject_named
from engine.results.blocks import Block, Message
from gui.tabs.binding import Binding, Workspace
from gui.tabs.series_tab import SeriesTab
from gui.widgets.parts import action, button_row
from gui.widgets.site_table import TableColumn

if TYPE_CHECKING:
    from engine.site.series.readings import Readings


def _warm_up() -> dict[str, Sequence[str]]:
    subject_named(SUBJECT).cards(None)
    return {}


def _describe(topic: Topic, record: Record, system: UnitSystem, model: Model) -> Sequence[Block]:
    from engine.faults.report.blocks import diagnosis_blocks

    blocks = diagnosis_blocks(record, system)
    return blocks if diagnosis_of(record) else [Message(topic.welcome), *blocks]


def _method(model: Model) -> Sequence[Block]:
    from engine.faults.report.method import method_blocks

    return method_blocks(subject_named(SUBJECT).cards(model), brief=False)


def _column(name: str, width: int, header: str, text: Callable[[Diagnosis], str]) -> TableColumn:
    def cell(record: Record) -> str:
        return text(diagnosis) if (diagnosis := diagnosis_of(record)) else ""

    return TableColumn(name, width, header, cell, words=True)


def _titles(status: str) -> Callable[[Diagnosis], str]:
    return lambda one: (
        ", ".join(wording.title(f) for f in one.found if f.status == status) or "None"
    )


FAULTS = Binding(
    name=SUBJECT,
    title="Fault diagnosis",
    schema=BUILDING,
    columns=(
        TableColumn(SOURCE.name, 240),
        _column("checked", 270, "Checked", lambda diagnosis: wording.period(diagnosis.checked)),
        _column("likely", 330, "Likely", _titles("likely")),
        _column("possible", 220, "Possible", _titles("possible")),
    ),
    topics=(DIAGNOSIS,),
    warm_up=_warm_up,
    describe=_describe,
    method=_method,
    import_label="Add readings…",
    answer_beside="healthy",
)


class FaultsTab(SeriesTab):
    def __init__(self, space: Workspace) -> None:
        super().__init__(FAULTS, space)
        self.accept = action(self, "Accept the suggested healthy period", self._accept)
        self.offer = button_row([self.accept])
        self.offer.setFixedHeight(self.offer.sizeHint().height())
        self.add_above_result(self.offer)
        self.offer.hide()
        for changed in (self.shown, self.form.turned):
            changed.connect(self._show_offer)

    def first_cells(self, readings: Readings) -> Row:
        from engine.faults.assignment import guess_channels

        return guess_channels(readings)

    def _show_offer(self) -> None:
        self.offer.setVisible(self.form.topic is DIAGNOSIS and self._suggestion() is not None)

    def _suggestion(self) -> str | None:
        diagnosis = diagnosis_of(self.records[self.current]) if self.records else None
        if diagnosis and diagnosis.suggested and diagnosis.healthy:
            return "/".join(date_of(day).isoformat() for day in diagnosis.healthy)
        return None

    def _accept(self) -> None:
        cells: Row = {HEALTHY.name: self._suggestion(), COMPARE.name: None}
        self.edit(HEALTHY.name, with_cells(self.values, cells))
