"""The Benchmarking tab. The engine's heavy modules load in the background, on first use."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QMessageBox, QPushButton, QToolButton

from engine import audit
from engine.analysis import Model
from engine.benchmarking import SUBJECT
from engine.benchmarking.audit_fields import CALCULATIONS, OBSERVATIONS, SPACES, TARGET
from engine.benchmarking.energy.fields import FACTOR_FIELDS
from engine.benchmarking.fields import (
    BENCHMARK,
    BUILDING,
    CALCULATORS,
    ENERGY,
    FACILITY,
    LIMITS,
    MAIN_TOPICS,
    MORE_TOPICS,
    TOPICS,
)
from engine.benchmarking.wording import Units
from engine.inputs.attachments import Attachment
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.job import Site
from engine.progress import Progress
from engine.results.blocks import Block
from engine.site.fields import building_name
from gui.tabs.advice_page import MEASURES
from gui.tabs.benchmarking_portfolio import PortfolioDialog
from gui.tabs.benchmarking_rows import RowsEditor
from gui.tabs.binding import Binding, Workspace
from gui.tabs.building_files import BuildingFiles
from gui.tabs.site_tab import SiteTab
from gui.widgets.form import Editors, LinesEditor
from gui.widgets.parts import action, ask_to_save, open_dialog

_MORE_PX = 96
"""Room for the menu's button beside the pages' titles."""
_PEER_ENTRIES = ("peer_table", "compare_by", TARGET.name)


def _warm_up() -> dict[str, Sequence[str]]:
    """Work one building through, so that the auditor's first is as quick as the rest."""
    from engine.benchmarking.assess import calculated
    from engine.site.places import city_names

    building = Record({"building_type": "office", "floor_area_m2": 1000.0, "city": "Boston"})
    _describe(BENCHMARK, calculated([building])[0], UnitSystem.SI, None)
    return {"city": city_names()}


def _describe(
    topic: Topic,
    record: Record,
    system: UnitSystem,
    model: Model,
    saved_kwh: Mapping[str, float] | None = None,
) -> Sequence[Block]:
    from engine.benchmarking.model import model_of
    from engine.benchmarking.report.pages import page_blocks

    return page_blocks(topic, record, model_of(model), Units(system), saved_kwh)


def _method(model: Model) -> Sequence[Block]:
    from engine.benchmarking.report.pages import method_blocks

    return method_blocks(audit.analysis_named(SUBJECT).cards(model))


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
        self._site_shown = Site()
        self.spaces, self.calculations = RowsEditor(SPACES), RowsEditor(CALCULATIONS)
        editors: Editors = {
            SPACES.name: lambda _: self.spaces,
            CALCULATIONS.name: lambda _: self.calculations,
            **{field.name: partial(LinesEditor, lines=3) for field in OBSERVATIONS},
        }
        super().__init__(replace(BENCHMARKING, describe=self._describe_site), space, editors)
        self._files = files
        portfolio = action(self, "Portfolio…", lambda: open_dialog(PortfolioDialog(self)))
        export = action(self, "Export Building&Sync…", self._export)
        self.commands = files.commands | {"portfolio": portfolio, "buildingsync": export}
        self.compare = action(self, "Compare with my own buildings", self._compare)
        self.share_peers = action(self, "Peers for all", lambda: files.share(_PEER_ENTRIES))
        self.share_factors = action(
            self, "Factors for all", lambda: files.share(field.name for field in FACTOR_FIELDS)
        )
        self.calculate = action(self, "Calculate a saving…", partial(self.turn_to, CALCULATORS))
        self.form.add_buttons(BENCHMARK, [self.compare, self.share_peers])
        self.form.add_buttons(ENERGY, [self.share_factors])
        self.form.add_buttons(MEASURES, [self.calculate])
        self.photos = self.add_photos(FACILITY)
        self.form.add_buttons(FACILITY, [export])
        button = QPushButton("Portfolio…")
        button.clicked.connect(portfolio.trigger)
        self.list.add_to_bar(button)
        self.more = QToolButton(autoRaise=True)
        self.more.setText("More ")
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.setMenu(menu := QMenu(self.more))
        menu.addActions([action(menu, t.title, partial(self.turn_to, t)) for t in MORE_TOPICS])
        self.form.pages.setCornerWidget(self.more)
        self.form.turned.connect(self._mark_more)
        for topic in MORE_TOPICS:
            self.form.pages.setTabVisible(TOPICS.index(topic), False)
        self.form.pages.setUsesScrollButtons(True)  # or the hidden titles would claim their room
        titles = "".join(f"{one.title}      " for one in (*MAIN_TOPICS, MEASURES))
        self.form.pages.setMinimumWidth(
            width := self.fontMetrics().horizontalAdvance(titles) + _MORE_PX
        )
        self.setSizes([width, 2 * width])
        self.shown.connect(self._follow_the_measures)

    def turn_to(self, topic: Topic) -> None:
        self.form.pages.setCurrentIndex(TOPICS.index(topic))

    def _mark_more(self) -> None:
        """A page off the main path has no title in the row, so the menu's button stands out."""
        font = self.more.font()
        font.setBold(self.form.topic in MORE_TOPICS)
        self.more.setFont(font)

    def _follow_the_measures(self) -> None:
        """The path under an emission limit stands on the measures, which no result holds."""
        if self.site.measures != self._site_shown.measures:
            self._described = ()
        self._site_shown = self.site

    def _describe_site(
        self, topic: Topic, record: Record, system: UnitSystem, model: Model
    ) -> Sequence[Block]:
        saved_kwh = None
        if topic is LIMITS:
            results = {**self._site_shown.results, SUBJECT: record.result}
            site = replace(self._site_shown, values=record.values, results=results)
            saved_kwh = audit.advice_of(site, system).total.kwh
        return _describe(topic, record, system, model, saved_kwh)

    def _compare(self) -> None:
        document = self.space.document
        records, opened = document.job.records(SUBJECT), document.opened
        model_in_use = document.job.models.get(SUBJECT)

        def train(progress: Progress) -> Attachment:
            from engine.benchmarking.study.training import own_peers

            done = audit.calculate(SUBJECT, records, progress, model_in_use)
            return own_peers([r.values for r in done if not r.number("energy_unsure")], progress)

        def use(model: Attachment) -> None:
            if document.opened == opened:
                document.set_model(SUBJECT, model)

        self.space.worker.submit(self, "compare", train, use, title="Comparing your buildings")

    def _export(self) -> None:
        job = self.space.document.job.only(self.kind, [self.site])
        name = (re.sub(r"[^\w -]", "", building_name(self.values)).strip() or "Building") + ".xml"
        if not (path := ask_to_save(self, "Export BuildingSync", name, "BuildingSync")):
            return

        def write(progress: Progress) -> str:
            from engine.reporting.buildingsync import write_buildingsync

            done = audit.completed(job, progress)
            return write_buildingsync(done, done.every_site[0], path)

        def tell(words: str) -> None:
            box = QMessageBox(QMessageBox.Icon.Information, "BuildingSync", words, parent=self)
            box.setTextFormat(Qt.TextFormat.PlainText)
            open_dialog(box)

        self.space.worker.submit(self, f"write {path}", write, tell, title=path.name)

    def choose_import(self) -> None:
        self._files.choose()

    def open_paths(self, paths: Sequence[Path]) -> None:
        self._files.open(paths)
