"""The Baseline & savings tab. The engine's heavy modules load in the background, on first use."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from engine import audit
from engine.analysis import Model
from engine.audit import analysis_named
from engine.baseline import SUBJECT, fields
from engine.baseline.arx import fields as arx_fields
from engine.files import write_file
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.job import Site
from engine.progress import Progress
from engine.results.blocks import Block, Message
from engine.results.rendering import for_a_spreadsheet, table_file
from engine.site.fields import BILLS
from gui.tabs.binding import Binding, Workspace
from gui.tabs.building_files import BuildingFiles
from gui.tabs.series_tab import SeriesTab
from gui.widgets.form import DropDown
from gui.widgets.parts import action


def _warm_up() -> dict[str, Sequence[str]]:
    from engine.baseline.hourly import bundled_weights

    analysis_named(SUBJECT)
    bundled_weights()
    return {}


def _describe(topic: Topic, record: Record, system: UnitSystem, model: Model) -> Sequence[Block]:
    from engine.baseline.arx.blocks import blocks as arx_blocks
    from engine.baseline.report.pages import topic_blocks

    if topic is arx_fields.TOPIC:
        return arx_blocks(record, system) or [Message(topic.welcome)]
    blocks = topic_blocks(topic, record, system)
    unasked = topic is fields.SAVINGS and fields.BASELINE_END.name not in record.values
    return [Message(topic.welcome), *blocks] if unasked or not blocks else blocks


def _method(model: Model) -> Sequence[Block]:
    from engine.baseline.arx.report import method_blocks as arx_method
    from engine.baseline.report.method import method_blocks

    return [*method_blocks(), *arx_method()]


METERS = Binding(
    name=SUBJECT,
    title="Baseline & savings",
    schema=fields.METER,
    topics=fields.TOPICS,
    warm_up=_warm_up,
    describe=_describe,
    method=_method,
    import_label="Add readings or bills…",
    slow=True,
)


_PERIODS = (
    fields.BASELINE_START,
    fields.BASELINE_END,
    fields.REPORTING_START,
    fields.REPORTING_END,
)


class BaselineTab(SeriesTab):
    """It shows one of the building's meters at a time, which joins the audit at its first edit."""

    def __init__(self, space: Workspace, files: BuildingFiles) -> None:
        super().__init__(METERS, space)
        self._files, self._at, self._row = files, 0, 0
        self._meters: list[Row] = []
        self._listed_for: tuple[object, ...] = ()
        export = action(self, "Export &measured and predicted use…", self._export)
        self.commands = files.commands | {"series": export}
        self.meter, self.toggle = DropDown(), QPushButton()
        self.meter.setAccessibleName("Meter")
        self.meter.activated.connect(self._choose)
        self.toggle.clicked.connect(self._toggle)
        bar = QWidget()
        layout = QHBoxLayout(bar)
        layout.setContentsMargins(10, 6, 6, 0)
        layout.addWidget(self.meter, 1)
        layout.addWidget(self.toggle)
        self.form.add_header(bar)
        self.surveyed.connect(self._show_meters)
        self.shown.connect(self._show_meters)
        space.document.replaced.connect(lambda: self._choose(0))

    def _choices(self) -> list[Record]:
        """The building's baselines, its other meters with the same periods, and a blank."""
        stored = self.site.baselines
        taken = {fields.meter_of(one.values) for one in stored}
        first = stored[0].values if stored else {}
        periods = {one.name: first[one.name] for one in _PERIODS if one.name in first}
        others = (meter for meter in self._meters if fields.meter_of(meter) not in taken)
        return [*stored, *(Record(meter | periods) for meter in others), Record()]

    @property
    def record(self) -> Record:
        choices = self._choices()
        chosen = choices[min(self._at, len(choices) - 1)]
        return Record(self.site.values | chosen.values, chosen.result)

    @property
    def _is_stored(self) -> bool:
        return self._at < len(self.site.baselines)

    def edited(self, values: Row) -> Site:
        self._at = min(self._at, len(self.site.baselines))
        return audit.with_baseline(self.site, self._at, values)

    def with_result(self, result: Row | None) -> Site | None:
        results = [result if at == self._at else None for at in range(len(self.site.baselines))]
        return self.site.with_results(SUBJECT, results) if self._is_stored else None

    def refresh(self) -> None:
        if self._row != (row := self.space.document.current[self.kind]):
            self._row, self._at, self._meters, self._listed_for = row, 0, [], ()
        super().refresh()

    def choose_import(self) -> None:
        self._files.choose()

    def open_paths(self, paths: Sequence[Path]) -> None:
        self._files.open(paths)

    def _choose(self, at: int) -> None:
        self._at = at
        self.refresh()

    def _toggle(self) -> None:
        site, at = self.site, self._at
        if self._is_stored:
            self._at = 0
            kept = site.baselines[:at] + site.baselines[at + 1 :]
            self.set_site(replace(site, baselines=kept), "removal of a baseline")
        else:
            self.set_site(self.edited(self.values), "new baseline")

    def _show_meters(self) -> None:
        choices = self._choices()
        self._at = min(self._at, len(choices) - 1)
        names = [one.text(fields.NAME.name) or one.text(arx_fields.TARGET.name) for one in choices]
        self.meter.clear()
        self.meter.addItems([*(name or "Unnamed" for name in names[:-1]), "Another meter or model"])
        self.meter.setCurrentIndex(self._at)
        self.toggle.setText("Leave out" if self._is_stored else "Add to the audit")
        self.toggle.setEnabled(self._at < len(choices) - 1)
        self.commands["series"].setEnabled(bool(self.site.baselines))
        values, overview = self.site.values, self.overview
        if self._listed_for != (asked := (values.get(BILLS.name), id(overview))):
            self._listed_for = asked

            def find(_: Progress) -> list[Row]:
                from engine.baseline.meters import meters_of

                return meters_of(values, overview.readings if overview else None)

            self.space.worker.submit(self, "meters", find, self._take_meters)

    def _take_meters(self, meters: list[Row]) -> None:
        self._meters = meters
        self.refresh()

    def _export(self) -> None:
        records = self.site.records(SUBJECT)

        def write(path: Path, progress: Progress) -> None:
            from engine.baseline.report.tables import series_table

            table = series_table(audit.calculate(SUBJECT, records, progress))
            write_file(path, for_a_spreadsheet(table_file(table, ".csv"), ".csv"))

        self.space.exchange.write(
            "Export measured and predicted use", "Measured and predicted.csv", write, "CSV"
        )
