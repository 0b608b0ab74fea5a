"""Giving the record in the form the typical year of an EPW weather file."""

from pathlib import Path

from PySide6.QtCore import QObject

from engine.readers.epw import read_epw
from gui.tabs.records_tab import RecordsTab
from gui.widgets.parts import action, ask_to_open


class TypicalYear(QObject):
    def __init__(self, tab: RecordsTab, field: str, caution: str = "") -> None:
        super().__init__(tab)
        self._tab, self._field, self._caution = tab, field, caution
        self.command = action(self, "Use an EPW &weather file…", self._choose)

    def _choose(self) -> None:
        kinds = "EnergyPlus weather (*.epw *.epw.gz)"
        if path := ask_to_open(self._tab, "Use a typical year", kinds):
            self.use(path)

    def use(self, path: Path) -> None:
        tab = self._tab
        row, before = tab.current, tab.values

        def take(climate: str) -> None:
            if (tab.current, tab.values) == (row, before):
                tab.edit(self._field, before | {self._field: climate})
                said = f"{path.name} is the typical year. {self._caution}".strip()
            else:
                said = f"The {tab.subject.schema.noun} changed meanwhile: choose the file again."
            tab.space.exchange.finished.emit(said)

        title = f"Reading {path.name}"
        tab.space.worker.submit(self, "typical year", lambda _: read_epw(path), take, title=title)
