"""The Benchmarking tab. The engine's heavy modules load in the background, on first use."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QPushButton

from engine.analysis import Model
from engine.benchmarking import SUBJECT
from engine.benchmarking.energy.fields import BILLS, EUI, FACTOR_FIELDS
from engine.benchmarking.fields import BENCHMARK, BUILDING, ENERGY, TOPICS
from engine.benchmarking.wording import Units
from engine.inputs.problems import with_cells
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from engine.results.blocks import Block, show
from gui.tabs.benchmarking_files import BuildingFiles
from gui.tabs.benchmarking_portfolio import PortfolioDialog
from gui.tabs.binding import Binding, Workspace
from gui.tabs.records_tab import RecordsTab
from gui.widgets.bills_editor import BillsEditor
from gui.widgets.parts import action, open_dialog
from gui.widgets.site_table import TableColumn

_PLACE = ("city", "state", "country")


def _warm_up() -> dict[str, Sequence[str]]:
    """Work one building through, so that the auditor's first is as quick as the rest."""
    from engine.benchmarking.assess import calculated
    from engine.site.places import city_names

    building = Record({"building_type": "office", "floor_area_m2": 1000.0, "city": "Boston"})
    _describe(BENCHMARK, calculated([building])[0], UnitSystem.SI, None)
    return {"city": city_names()}


def _describe(topic: Topic, record: Record, system: UnitSystem, model: Model) -> Sequence[Block]:
    from engine.benchmarking.model import model_of
    from engine.benchmarking.report.describe import page_blocks

    return page_blocks(topic, record, model_of(model), Units(system))


def _method(model: Model) -> Sequence[Block]:
    from engine.benchmarking.report.method import method_blocks
    from engine.benchmarking.subject import SUBJECT as BUILDINGS

    return method_blocks(BUILDINGS.cards(model))


def _whole(name: str) -> Callable[[Record], str]:
    return lambda record: show(record.number(name), 0)


BENCHMARKING = Binding(
    name=SUBJECT,
    title="Benchmarking",
    schema=BUILDING,
    columns=(
        TableColumn("building_id", 95),
        TableColumn("building_name", 170),
        TableColumn("building_type", 150),
        TableColumn("floor_area_m2", 115),
        TableColumn("city", 105),
        TableColumn("site_eui_kwh_m2", 135, "Site EUI", quantity=EUI),
        TableColumn("expected_site_eui_kwh_m2", 140, "Expected", estimated=True, quantity=EUI),
        TableColumn("percentile", 85, "Percentile", _whole("percentile"), estimated=True),
        TableColumn(
            "median_saves_cost", 115, "To median ($)", _whole("median_saves_cost"), estimated=True
        ),
    ),
    topics=TOPICS,
    warm_up=_warm_up,
    describe=_describe,
    method=_method,
    import_label="Import buildings…",
    has_template=True,
)


class BenchmarkingTab(RecordsTab):
    def __init__(self, space: Workspace) -> None:
        bills = BillsEditor(BILLS)
        super().__init__(BENCHMARKING, space, {BILLS.name: lambda _: bills})
        self.bills = bills
        self._files = BuildingFiles(self)
        self.commands = {
            "bills": action(self, "Import &bills…", lambda: self._files.choose(bills=True)),
            "weather": action(self, "Add &weather to the bills…", self._files.choose_weather),
            "portfolio": action(self, "Portfolio…", lambda: open_dialog(PortfolioDialog(self))),
        }
        self.bills.import_asked.connect(self.commands["bills"].trigger)
        self.share_place = action(self, "City for all", self._share_place)
        self.share_peers = action(self, "Peers for all", lambda: self._share(["peer_table"]))
        self.share_factors = action(
            self, "Factors for all", lambda: self._share(field.name for field in FACTOR_FIELDS)
        )
        self.form.add_buttons(BENCHMARK, [self.share_place, self.share_peers])
        self.form.add_buttons(ENERGY, [self.share_factors, self.commands["weather"]])
        button = QPushButton("Portfolio…")
        button.clicked.connect(self.commands["portfolio"].trigger)
        self.table.add_to_bar(button)

    def choose_import(self) -> None:
        self._files.choose()

    def open_paths(self, paths: Sequence[Path]) -> None:
        for path in paths:
            self._files.open(path)

    def _share_place(self) -> None:
        self._share(_PLACE, unless="city")

    def _share(self, names: Iterable[str], unless: str = "") -> None:
        """Give this building's entries to all the others, except those that have `unless`."""
        cells = {name: self.values.get(name) for name in names}
        cells = {name: cell for name, cell in cells.items() if cell is not None or not unless}
        rows = [
            r.values if unless in r.values else with_cells(r.values, cells) for r in self.records
        ]
        records = [
            r if r.values == row else Record(row) for r, row in zip(self.records, rows, strict=True)
        ]
        if changed := sum(new is not old for new, old in zip(records, self.records, strict=True)):
            self.replace(records, "change of all buildings", self.current)
        self.space.exchange.finished.emit(f"Changed {counted(changed, 'building')}.")
