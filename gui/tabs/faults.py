"""The Fault diagnosis tab. The engine's heavy modules load in the background, on first use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.analysis import Model
from engine.audit import analysis_named
from engine.faults import SUBJECT
from engine.faults.channels import TOTAL
from engine.faults.fields import (
    BUILDING,
    CHARTS,
    CHARTS_PAGE,
    COMPARE,
    DIAGNOSIS,
    HEALTHY,
    POINTS,
    POINTS_PAGE,
    TRENDS,
)
from engine.faults.finding import diagnosis_of
from engine.faults.trends.roles import Point, corrections_cell, corrections_in
from engine.faults.views import View, views_cell, views_in
from engine.inputs.dates import date_of
from engine.inputs.fields import as_text
from engine.inputs.problems import Row, with_cells
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.progress import Progress
from engine.results.blocks import Block, Message
from engine.site.series.fields import READINGS, SERIES_FIELDS
from gui.tabs.binding import Binding, Workspace
from gui.tabs.building_files import BuildingFiles
from gui.tabs.series_tab import SeriesTab
from gui.widgets.labels import Text
from gui.widgets.parts import action, button_row
from gui.widgets.series.plot_panel import PlotPanel
from gui.widgets.series.points import ChartsEditor, PointTable, remember_points

if TYPE_CHECKING:
    from engine.site.series.overview import Overview

_ABOUT_POINTS = (
    "Each point's equipment and role were read from its name, its unit and its values. To correct "
    "one, double-click its cell. Your corrections are shown in bold. They stay with this building, "
    "and are used for points of the same name that you add to other buildings."
)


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
    topics=(DIAGNOSIS, POINTS_PAGE, CHARTS_PAGE),
    warm_up=_warm_up,
    describe=_describe,
    method=_method,
    import_label="Add readings…",
)


class FaultsTab(SeriesTab):
    def __init__(self, space: Workspace, files: BuildingFiles) -> None:
        super().__init__(FAULTS, space, {CHARTS.name: ChartsEditor})
        self._files, self.commands = files, files.commands
        self.accept = action(self, "Accept the suggested healthy period", self._accept)
        self.offer = button_row([self.accept])
        self.offer.setFixedHeight(self.offer.sizeHint().height())
        self.add_above_result(self.offer)
        self.offer.hide()
        self.shown.connect(self._show_offer)

        self.points, self.explorer = PointTable(), PlotPanel(space.worker, [], explores=True)
        self._mapped: tuple[object, ...] = ()
        self.forget = action(self, "Undo my corrections", self._forget)
        about = Text(_ABOUT_POINTS)
        about.setContentsMargins(10, 10, 10, 10)
        self.form.add_footer(POINTS_PAGE, about)
        self.form.add_buttons(POINTS_PAGE, [self.forget])
        for view in (self.points, self.explorer):
            self.add_above_result(view)
            view.hide()
        self.points.corrected.connect(self._correct)
        self.explorer.kept.connect(self._keep)
        self.explorer.edited.connect(self._edit_cell)
        self.surveyed.connect(self._explore)
        self.shown.connect(self._show_page)

    def choose_import(self) -> None:
        self._files.choose(SUBJECT)

    def open_paths(self, paths: Sequence[Path]) -> None:
        self._files.open(paths, SUBJECT)

    def _show_page(self) -> None:
        values, topic = self.values, self.form.topic
        for page, view in ((POINTS_PAGE, self.points), (CHARTS_PAGE, self.explorer)):
            view.setVisible(wanted := topic is page and READINGS.name in values)
            if wanted:
                self.result.hide()
        self.explorer.show_row(values, self.space.document.job.units)
        self.forget.setEnabled(POINTS.name in values)
        asked = tuple(values.get(field.name) for field in (*SERIES_FIELDS, POINTS))
        if topic is not POINTS_PAGE or READINGS.name not in values or asked == self._mapped:
            return
        self._mapped = asked

        def work(_: Progress) -> dict[str, Point]:
            from engine.faults.assignment import points_as_read

            return points_as_read(values)

        def show(points: dict[str, Point]) -> None:
            self.points.show_points(points, corrections_in(values.get(POINTS.name)))

        # Readings that cannot be used say why on the Diagnosis page.
        self.space.worker.submit(self, "points", work, show, failed=lambda _: show({}))

    def _correct(self, name: str, point: Point) -> None:
        remember_points({name: point})
        cell = corrections_cell(corrections_in(self.values.get(POINTS.name)) | {name: point})
        cells: Row = {POINTS.name: cell, TRENDS.name: "yes"}
        self.edit(POINTS.name, with_cells(self.values, cells), typed=False)

    def _forget(self) -> None:
        remember_points(dict.fromkeys(corrections_in(self.values.get(POINTS.name))))
        self._edit_cell(POINTS.name, None)

    def _explore(self, overview: Overview | None) -> None:
        readings = overview.readings if overview else None
        self.explorer.show_readings(readings, as_text(self.values.get(TOTAL)))

    def _keep(self, view: View) -> None:
        """The report prints it with the diagnosis, which is therefore asked for."""
        cell = views_cell([*views_in(self.values.get(CHARTS.name)), view])
        site = self.edited(with_cells(self.values, {CHARTS.name: cell}))
        self.set_site(replace(site, results={SUBJECT: None, **site.results}), "new chart")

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
