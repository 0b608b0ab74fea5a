"""Adding, removing and sharing a building's files of readings, in the background."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject

from engine import audit
from engine.inputs.attachments import Attachment
from engine.inputs.fields import as_text
from engine.inputs.problems import Cell, Row, with_cells
from engine.job import Site
from engine.progress import Progress
from engine.readers.series.questions import Question, SeriesAnswers
from engine.site.fields import BUILDING_NAME, building_name
from engine.site.series.fields import READINGS, SERIES_FIELDS, TIMEZONE
from gui.tabs.site_tab import SiteTab
from gui.widgets.parts import action, ask_for_files
from gui.widgets.series.editors import FilesEditor
from gui.widgets.series.points import remembered_points

if TYPE_CHECKING:
    from engine.site.series.readings import Readings

KINDS = "Data (*.csv *.txt *.tsv *.psv *.xls* *.ods *.xml *.epw *.gz *.zip);;All files (*)"
_Change = Callable[[Row, Progress], Row]
"""From a building's values to the cells that change."""
_REPLACED = {field.name for field in SERIES_FIELDS}
"""Other cells are only filled where they are blank."""


class ReadingFiles(QObject):
    def __init__(self, tab: SiteTab, editor: FilesEditor) -> None:
        super().__init__(tab)
        self._tab, self._editor, self._count = tab, editor, 0
        editor.add.clicked.connect(self.choose)
        editor.removed.connect(self._remove)
        editor.restamped.connect(self._restamp)
        editor.reuse.menu().aboutToShow.connect(self._offer_others)
        tab.space.document.replaced.connect(editor.stop_asking)

    def choose(self) -> None:
        if paths := ask_for_files(self._tab, "Add files of readings", KINDS):
            self.add(paths)

    def add(
        self, paths: Sequence[Path], answers: SeriesAnswers | None = None, ask: str = ""
    ) -> None:
        """`ask` is an analysis to ask of the building once it has them."""
        tab, answers = self._tab, answers or SeriesAnswers()

        def read(values: Row, progress: Progress) -> Row:
            from engine.readers.series.reading import read_source
            from engine.site.series.stored import with_sources

            sources = []
            for done, path in enumerate(paths):
                progress(done / len(paths), path.name)
                sources.append(read_source(path, answers))
            progress(0.9, "")
            attachment = with_sources(values.get(READINGS.name), sources)
            return self._with_first_cells(values, {READINGS.name: attachment})

        def failed(error: BaseException) -> None:
            if not isinstance(error, Question):
                tab.space.worker.failed.emit(error)
                return

            def answered(value: Any) -> None:  # noqa: ANN401 - each question has its own kind
                self.add(paths, replace(answers, **{error.answer: value}), ask)

            tab.space.show_tab(tab)
            tab.form.turn_to(READINGS.name)
            self._editor.ask(error, answered)

        self._editor.stop_asking()
        self._change(read, "new readings", failed, ask)

    def _remove(self, index: int) -> None:
        def remove(attachment: Attachment) -> Cell:
            from engine.site.series.stored import without_source

            return without_source(attachment, index)

        self._change_files(remove, "removal of a file")

    def _restamp(self, index: int, ending: bool) -> None:
        def restamp(attachment: Attachment) -> Cell:
            from engine.site.series.stored import with_ending

            return with_ending(attachment, index, ending)

        self._change_files(restamp, "change of a file’s times")

    def _change_files(self, change: Callable[[Attachment], Cell], text: str) -> None:
        if isinstance(shown := self._tab.values.get(READINGS.name), Attachment):

            def cells(values: Row, _: Progress) -> Row:
                return {READINGS.name: change(shown)} if values.get(READINGS.name) is shown else {}

            self._change(cells, text)

    def _change(
        self,
        change: _Change,
        text: str,
        failed: Callable[[BaseException], None] | None = None,
        ask: str = "",
    ) -> None:
        """The change goes to the building that was in the form, or to a new one if that is gone."""
        tab, document = self._tab, self._tab.space.document
        values, job, count = tab.values, document.opened, len(tab.list.sites)
        row = document.current[tab.kind]

        def done(cells: Row) -> None:
            if document.opened != job:
                return
            sites = list(tab.list.sites)
            same = (at for at, site in enumerate(sites) if site.values is values)
            at = next(same, row if len(sites) == count or not count else len(sites))
            site = sites[at] if at < len(sites) else Site(values)
            if site.values.get(READINGS.name) is not values.get(READINGS.name):
                if at == document.current[tab.kind]:  # other files arrived first
                    self._change(change, text, failed, ask)
                    return
                at, site = len(sites), Site(values)
            if new := {n: c for n, c in cells.items() if n in _REPLACED or n not in site.values}:
                site = replace(site, results={**site.results, ask: None}) if ask else site
                sites[at : at + 1] = [audit.edited(tab.kind, site, with_cells(site.values, new))]
                tab.list.replace(sites, text, at)

        self._count += 1
        work, name = partial(change, values), f"files {self._count}"
        tab.space.worker.submit(self, name, work, done, failed=failed, title="Reading")

    def _offer_others(self) -> None:
        menu, own = self._editor.reuse.menu(), self._tab.values
        menu.clear()
        others = {
            tuple(site.values.get(field.name) for field in SERIES_FIELDS): site.values
            for site in self._tab.list.sites
            if isinstance(site.values.get(READINGS.name), Attachment) and site.values is not own
        }
        for values in others.values():
            words = as_text(values[READINGS.name]).replace("&", "&&")[:120]
            menu.addAction(action(menu, words, partial(self._reuse, values)))
        if not others:
            menu.addAction("This job holds no other readings").setEnabled(False)

    def _reuse(self, other: Row) -> None:
        shared = {field.name: other.get(field.name) for field in SERIES_FIELDS}
        self._change(lambda values, _: self._with_first_cells(values, shared), "shared readings")

    def _with_first_cells(self, values: Row, cells: Row) -> Row:
        from engine.site.series.overview import overview_of

        changed = with_cells(values, cells)
        # The channels are the same in any zone, and the files may still be waiting for theirs.
        readings = (
            overview_of(changed).readings or overview_of(changed | {TIMEZONE.name: "UTC"}).readings
        )
        name = as_text(cells[READINGS.name]).partition(".")[0]
        named: Row = {} if building_name(values) else {BUILDING_NAME.name: name}
        return {**named, **(_first_cells(readings) if readings else {}), **cells}


def _first_cells(readings: Readings) -> Row:
    """What the readings settle by themselves, with the auditor's earlier corrections of points."""
    from engine.faults.assignment import first_cells

    return first_cells(readings, remembered_points())
