"""The Baseline & savings tab. The engine's heavy modules load in the background, on first use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from engine.analysis import Model
from engine.baseline import SUBJECT, fields, wording
from engine.baseline.arx import fields as arx_fields
from engine.inputs.problems import Row, with_cells
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.reporting import subject_named
from engine.results.blocks import Block, Message
from engine.results.wording import number
from engine.site.series.fields import READINGS
from gui.tabs.baseline_files import MeterFiles
from gui.tabs.binding import Binding, Workspace
from gui.tabs.series_tab import SeriesTab
from gui.widgets.bills_editor import BillsEditor
from gui.widgets.parts import action
from gui.widgets.site_table import TableColumn

if TYPE_CHECKING:
    from engine.site.series.readings import Readings


def _warm_up() -> dict[str, Sequence[str]]:
    from engine.baseline.hourly import bundled_weights
    from engine.site.stations import stations

    subject_named(SUBJECT)
    bundled_weights()
    return {fields.STATION.name: sorted(stations().names)}


def _describe(topic: Topic, record: Record, system: UnitSystem, model: Model) -> Sequence[Block]:
    from engine.baseline.arx.blocks import blocks as arx_blocks
    from engine.baseline.report.pages import topic_blocks

    if topic is arx_fields.TOPIC:
        return arx_blocks(record, system) or [Message(topic.welcome)]
    if topic is fields.BILLS_TOPIC and fields.BILLS.name not in record.values:
        return [Message(topic.welcome)]
    blocks = topic_blocks(topic, record, system)
    unasked = topic is fields.SAVINGS and fields.BASELINE_END.name not in record.values
    return [Message(topic.welcome), *blocks] if unasked or not blocks else blocks


def _method(model: Model) -> Sequence[Block]:
    from engine.baseline.arx.report import method_blocks as arx_method
    from engine.baseline.report.method import method_blocks

    return [*method_blocks(), *arx_method()]


def _percent(name: str) -> Callable[[Record], str]:
    return lambda r: "" if (value := r.number(name)) is None else f"{number(value, 1)} %"


def _models(record: Record) -> str:
    return "; ".join(
        filter(None, [record.text("method"), "ARX" * bool(record.number("arx_terms"))])
    )


def _range(record: Record) -> str:
    return wording.percent_range(*map(record.number, ("savings_low_pct", "savings_high_pct")))


METERS = Binding(
    name=SUBJECT,
    title="Baseline & savings",
    schema=fields.METER,
    columns=(
        TableColumn(fields.NAME.name, 290),
        TableColumn("method", 130, "Model", _models, words=True),
        TableColumn(fields.BASELINE_END.name, 115),
        TableColumn("cvrmse_pct", 95, "CV(RMSE)", _percent("cvrmse_pct")),
        TableColumn("savings_pct", 85, "Saving", _percent("savings_pct"), estimated=True),
        TableColumn("savings_low_pct", 135, "90 % range", _range, estimated=True),
        TableColumn(
            "verdict", 105, "Verdict", lambda r: r.text("verdict").capitalize(), words=True
        ),
    ),
    topics=fields.TOPICS,
    warm_up=_warm_up,
    describe=_describe,
    method=_method,
    import_label="Add readings or bills…",
    answer_beside=fields.BASELINE_END.name,
    slow=True,
)


class BaselineTab(SeriesTab):
    def __init__(self, space: Workspace) -> None:
        super().__init__(METERS, space, {fields.BILLS.name: BillsEditor})
        self._files = MeterFiles(self, super().open_paths)
        self._meters: list[str] = []
        self.others = action(self, "Add the other meters of these readings", self._add_others)
        self.commands = self._files.commands
        self.form.add_buttons(fields.BASELINE, [self.others])
        self.form.add_buttons(fields.SAVINGS, [self.commands["typical"]])
        bills = self.form.editors[fields.BILLS.name]
        assert isinstance(bills, BillsEditor)
        bills.import_asked.connect(self._files.choose_bills)
        self.surveyed.connect(self._find_meters)
        self.shown.connect(self._enable)
        self._enable()

    def first_cells(self, readings: Readings) -> Row:
        from engine.baseline.guessing import guess_channels

        billed: Row = {fields.TARGET.name: None} if fields.BILLS.name in self.values else {}
        return with_cells(guess_channels(readings), billed)

    def open_paths(self, paths: Sequence[Path]) -> None:
        self._files.open(paths)

    def _find_meters(self, readings: Readings | None) -> None:
        self._meters = []
        if readings:  # so the engine is loaded
            from engine.baseline.guessing import meters_in

            self._meters = meters_in(readings)
        self._enable()

    def _without_a_row(self) -> list[str]:
        own = self.values.get(READINGS.name)
        alike = (record for record in self.records if record.values.get(READINGS.name) == own)
        taken = {record.text(fields.TARGET.name) for record in alike}
        return [name for name in self._meters if name not in taken]

    def _enable(self) -> None:
        self.others.setEnabled(fields.TARGET.name in self.values and bool(self._without_a_row()))
        self.commands["series"].setEnabled(bool(self.records))

    def _add_others(self) -> None:
        """With this meter's weather and periods, and nothing that is its own."""
        own = (fields.BILLS, fields.FUEL, fields.PRICE, fields.ADJUSTMENT, *arx_fields.FIELDS)
        shared = with_cells(self.values, dict.fromkeys(field.name for field in own))
        named = ({fields.NAME.name: n, fields.TARGET.name: n} for n in self._without_a_row())
        self.append([Record(shared | cells) for cells in named], "new meters")
