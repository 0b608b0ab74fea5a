"""The tabs, and beneath them the list of the sites that they show."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from engine import audit
from engine.analysis import MODEL_SUFFIX
from engine.job import ANALYSES, Kind
from gui.document import Document, Focus
from gui.exchange import Exchange
from gui.site_list import SiteList
from gui.tabs.binding import Workspace
from gui.tabs.site_tab import SiteTab
from gui.widgets.parts import Pages
from gui.widgets.worker import Worker

_LIST_HEIGHT = 160


class Workbench(QSplitter):
    turned = Signal()
    """Another tab is in view."""

    def __init__(
        self,
        window: QWidget,
        document: Document,
        worker: Worker,
        exchange: Exchange,
        example: QAction,
    ) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._document = document
        self.pages, self._stack = Pages(), QStackedWidget()
        self.lists: dict[Kind, SiteList] = {}
        self.tabs: dict[str, SiteTab] = {}
        self._space = Workspace(
            window, document, worker, exchange, self.lists, example, self.pages.setCurrentWidget
        )
        self._unfolded: bool | None = None
        """What the user chose. Until then, a list of one site stays folded."""
        self.addWidget(self.pages)
        self.addWidget(self._stack)
        self.setChildrenCollapsible(False)
        self.setStretchFactor(0, 1)

    def build(self) -> Iterator[object]:
        """A step at a time, so that the window can answer in between."""
        space = self._space
        from gui.tabs.airtightness import HOUSE_COLUMNS, AirtightnessTab

        yield None
        from gui.tabs.building import BUILDING_COLUMNS, BuildingTab

        yield None
        self.lists["house"] = SiteList("house", HOUSE_COLUMNS, space.document, space.worker)
        self.lists["building"] = SiteList(
            "building", BUILDING_COLUMNS, space.document, space.worker
        )
        yield None
        yield self._add(AirtightnessTab(space))
        yield self._add(building := BuildingTab(space))
        from gui.tabs.baseline import BaselineTab
        from gui.tabs.benchmarking import BenchmarkingTab
        from gui.tabs.faults import FaultsTab

        yield None
        for view in (BenchmarkingTab, FaultsTab, BaselineTab):
            yield self._add(view(space, building.files))
        for sites in self.lists.values():
            self._stack.addWidget(sites)
            sites.said.connect(space.exchange.finished)
            sites.add.triggered.connect(self.name_the_site)
            sites.fold.triggered.connect(self._fold)
        self._document.changed.connect(self._follow)
        self._document.replaced.connect(self._show_new_job)
        self.pages.currentChanged.connect(self._show_tab)
        self._show_tab()

    def _add(self, tab: SiteTab) -> SiteTab:
        self.tabs[tab.binding.name] = tab
        self.pages.addTab(tab, tab.binding.title.replace("&", "&&"))
        return tab

    @property
    def tab(self) -> SiteTab:
        """The one in view."""
        return list(self.tabs.values())[self.pages.currentIndex()]

    @property
    def analysis(self) -> str:
        """That of the tab in view. The Building tab's entries go out with the benchmark."""
        return self.tab.binding.name if self.tab.binding.is_analysis else "benchmarking"

    def turn_to(self, kind: Kind) -> None:
        """The first tab for that kind of site."""
        self.pages.setCurrentWidget(next(tab for tab in self.tabs.values() if tab.kind == kind))

    def name_the_site(self) -> None:
        self.turn_to(self.tab.kind)
        self.tab.form.turn_to(name := self.tab.binding.schema.identity.name)
        self.tab.form.editors[name].setFocus()

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Each file goes to the tab that claims it, or else to the one in view."""
        taken: dict[SiteTab, list[Path]] = {}
        for path in paths:
            if path.suffix.lower() == MODEL_SUFFIX and self.tab.models:
                self.tab.models.open(path)
            else:
                claimants = (tab for tab in (self.tab, *self.tabs.values()) if tab.claims(path))
                taken.setdefault(next(claimants, self.tab), []).append(path)
        for tab, its_paths in taken.items():
            self.pages.setCurrentWidget(tab)
            tab.open_paths(its_paths)

    def _follow(self, focus: Focus | None) -> None:
        """Undoing an edit shows the tab that it was made in."""
        if focus and focus.tab:
            self.pages.setCurrentWidget(self.tabs[focus.tab])
        elif focus and focus.kind != self.tab.kind:
            self.turn_to(focus.kind)
        self._size_the_list()

    def _show_new_job(self) -> None:
        """On the tab last used, if the job has anything for it."""
        job, last = self._document.job, str(QSettings().value("tab", ""))
        asked = [name for name, kind in ANALYSES.items() if audit.is_asked(name, job.of_kind(kind))]
        asked += ["building"] if job.of_kind("building") else []
        if asked:
            self.pages.setCurrentWidget(self.tabs[last if last in asked else asked[0]])
        self._size_the_list()

    def _show_tab(self) -> None:
        """The menus hold the commands of the tab in view, and of its list."""
        shown = self.tab
        if self.isVisible():
            QSettings().setValue("tab", shown.binding.name)
        self._stack.setCurrentWidget(shown.list)
        own = (*shown.commands.values(), *shown.list.commands)
        for tab in self.tabs.values():
            for command in (*tab.commands.values(), *tab.list.commands):
                command.setVisible(command in own)
            if tab.models:
                tab.models.setVisible(tab is shown)
        self._size_the_list()
        self.turned.emit()

    def showEvent(self, event: QShowEvent) -> None:
        height = min(self._stack.maximumHeight(), _LIST_HEIGHT)
        self.setSizes([self.height() - height, height])

    def _fold(self) -> None:
        self._unfolded = self.tab.list.view.isHidden()
        self._size_the_list()

    def _size_the_list(self) -> None:
        sites = self.tab.list
        unfolded = len(sites.sites) > 1 if self._unfolded is None else self._unfolded
        folded_now = self._stack.maximumHeight() < _LIST_HEIGHT
        sites.show_rows(unfolded)
        self._stack.setMaximumHeight(16 * _LIST_HEIGHT if unfolded else sites.folded_height)
        if unfolded == folded_now:
            height = _LIST_HEIGHT if unfolded else sites.folded_height
            self.setSizes([max(self.height() - height, 3 * _LIST_HEIGHT), height])
