"""Giving the selected site the typical year of an EPW weather file."""

from pathlib import Path

from PySide6.QtCore import QObject

from engine.readers.epw import read_epw
from gui.tabs.site_tab import SiteTab
from gui.widgets.parts import action, ask_to_open


class TypicalYear(QObject):
    def __init__(self, tab: SiteTab, field: str, caution: str = "") -> None:
        super().__init__(tab)
        self._tab, self._field, self._caution = tab, field, caution
        self.command = action(self, "Use an EPW &weather file…", self._choose)

    def _choose(self) -> None:
        kinds = "EnergyPlus weather (*.epw *.epw.gz)"
        if path := ask_to_open(self._tab, "Use a typical year", kinds):
            self.use(path)

    def use(self, path: Path) -> None:
        tab = self._tab
        before = tab.values

        def take(climate: str) -> None:
            if tab.values is before:
                tab.edit(self._field, before | {self._field: climate}, typed=False)
                said = f"{path.name} is the typical year. {self._caution}".strip()
            else:
                said = f"The {tab.kind} changed meanwhile: choose the file again."
            tab.space.exchange.finished.emit(said)

        title = f"Reading {path.name}"
        tab.space.worker.submit(self, "typical year", lambda _: read_epw(path), take, title=title)
