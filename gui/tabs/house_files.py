"""Files that only the Airtightness tab reads: HOT2000 houses, readings and weather."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine import audit
from engine.airtightness import SUBJECT, hot2000, sources
from engine.airtightness.blower_door.readings import (
    READING,
    houses_of,
    one_for_each_address,
    with_tests,
)
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.inputs.words import counted
from engine.job import Site
from engine.progress import Progress
from gui.exchange import Exchange
from gui.tabs.site_tab import SiteTab
from gui.tabs.typical_year import TypicalYear
from gui.widgets.parts import action, ask_for_files, ask_for_folder
from gui.widgets.worker import Worker


class HouseFiles(QObject):
    def __init__(self, window: QWidget, tab: SiteTab, exchange: Exchange, worker: Worker) -> None:
        super().__init__(window)
        self._window, self._tab, self._exchange, self._worker = window, tab, exchange, worker
        self.commands = {
            "hot2000": action(self, "Import &HOT2000 files…", self._choose_files),
            "folder": action(self, "Import a &folder of HOT2000 files…", self._choose_folder),
            "readings": action(self, "Import blower-&door readings…", self._choose_readings),
            "weather": TypicalYear(tab, "own_climate").command,
        }

    def import_hot2000(self, paths: Sequence[Path]) -> None:
        def read(progress: Progress) -> list[Row]:
            return sources.read_houses(sources.hot2000_files(paths), progress)[0]

        def take(houses: list[Row]) -> None:
            records = [Record(house) for house in houses]
            self._add(houses)
            broken = sum("source_file" in record.problems for record in records)
            unread = f" {broken:,} could not be read: see Problems." if broken else ""
            self._exchange.finished.emit(
                f"Imported {counted(len(records), 'house')} from HOT2000.{unread}"
            )

        self._worker.submit(self, f"read {paths}", read, take, title="Reading HOT2000 files")

    def _add(self, houses: list[Row]) -> None:
        """A later file of a house that the job already holds becomes its latest test."""
        old = self._tab.list.sites
        merged = one_for_each_address([site.values for site in old], houses)
        new = [Site.of(SUBJECT, house) for house in merged[len(old) :]]
        changed = [row for row, site in enumerate(old) if merged[row] is not site.values]
        if not changed:
            self._tab.list.append(new, "import")
            return
        sites = list(old)
        for row in changed:
            sites[row] = audit.edited("house", old[row], merged[row])
        self._tab.list.replace([*sites, *new], "import", changed[0])

    def _choose_files(self) -> None:
        kinds = f"HOT2000 houses (*{hot2000.SUFFIX} *{hot2000.SUFFIX.upper()})"
        if paths := ask_for_files(self._window, "Import HOT2000 files", kinds):
            self.import_hot2000(paths)

    def _choose_folder(self) -> None:
        if folder := ask_for_folder(self._window, "Import a folder of HOT2000 files"):
            self.import_hot2000([folder])

    def _choose_readings(self) -> None:
        def take(readings: list[Record]) -> str:
            tests = houses_of(reading.values for reading in readings)
            old, current = self._tab.list.sites, self._tab.space.document.current["house"]
            records, first = with_tests([Record(site.values) for site in old], tests, current)
            sites = [
                site if record.values is site.values else audit.edited("house", site, record.values)
                for site, record in zip_longest(old, records, fillvalue=Site())
            ]
            self._tab.list.replace(sites, "import of readings", first)
            self._tab.form.turn_to("depressurisation")
            return counted(len(tests), "test")

        self._exchange.choose_import(READING, take)
