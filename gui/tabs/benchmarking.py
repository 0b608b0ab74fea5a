"""The Benchmarking tab. The engine's heavy modules load in the background, on first use."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QPushButton

from engine.analysis import Model
from engine.audit import analysis_named
from engine.benchmarking import SUBJECT
from engine.benchmarking.energy.fields import FACTOR_FIELDS
from engine.benchmarking.fields import BENCHMARK, BUILDING, ENERGY, TOPICS
from engine.benchmarking.wording import Units
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.results.blocks import Block
from gui.tabs.benchmarking_portfolio import PortfolioDialog
from gui.tabs.binding import Binding, Workspace
from gui.tabs.building_files import BuildingFiles
from gui.tabs.site_tab import SiteTab
from gui.widgets.parts import action, open_dialog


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

    return method_blocks(analysis_named(SUBJECT).cards(model))


BENCHMARKING = Binding(
    name=SUBJECT,
    title="Benchmarking",
    schema=BUILDING,
    topics=TOPICS,
    warm_up=_warm_up,
    describe=_describe,
    method=_method,
    import_label="Import buildings or bills…",
    has_template=True,
)


class BenchmarkingTab(SiteTab):
    def __init__(self, space: Workspace, files: BuildingFiles) -> None:
        super().__init__(BENCHMARKING, space)
        self._files = files
        portfolio = action(self, "Portfolio…", lambda: open_dialog(PortfolioDialog(self)))
        self.commands = files.commands | {"portfolio": portfolio}
        self.share_peers = action(self, "Peers for all", lambda: files.share(["peer_table"]))
        self.share_factors = action(
            self, "Factors for all", lambda: files.share(field.name for field in FACTOR_FIELDS)
        )
        self.form.add_buttons(BENCHMARK, [self.share_peers])
        self.form.add_buttons(ENERGY, [self.share_factors])
        button = QPushButton("Portfolio…")
        button.clicked.connect(portfolio.trigger)
        self.list.add_to_bar(button)

    def choose_import(self) -> None:
        self._files.choose()

    def open_paths(self, paths: Sequence[Path]) -> None:
        self._files.open(paths)
