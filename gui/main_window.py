"""The window: its tabs, menus and status line."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QApplication,
    QMainWindow,
    QMenu,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QToolBar,
    QVBoxLayout,
    QWidget,
)

from engine import audit
from engine.analysis import MODEL_SUFFIX
from engine.inputs.units import UnitSystem
from engine.job import ANALYSES, KINDS, Job
from engine.job_file import SUFFIX
from gui import theme
from gui.document import Document, Focus
from gui.exchange import Exchange
from gui.help import open_manual, open_method
from gui.job_files import EXAMPLE, JobFiles
from gui.model_update import ModelUpdate
from gui.recovery import Recovery
from gui.site_list import SiteList
from gui.tabs.airtightness import HOUSE_COLUMNS, AirtightnessTab
from gui.tabs.baseline import BaselineTab
from gui.tabs.benchmarking import BenchmarkingTab
from gui.tabs.binding import Workspace
from gui.tabs.building import BUILDING_COLUMNS, BuildingTab
from gui.tabs.faults import FaultsTab
from gui.tabs.site_tab import SiteTab
from gui.widgets.notices import Banner, TaskBar
from gui.widgets.parts import action, fit_to_screen, open_dialog
from gui.widgets.worker import Worker

_COLUMNS = {"house": HOUSE_COLUMNS, "building": BUILDING_COLUMNS}
_Keys = QKeySequence.StandardKey
_STATUS_MS = 8_000


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._apply_theme()
        self._may_close = False
        self.document, self.worker = Document(self), Worker(self)
        self.document.open(
            Job(units=UnitSystem.US if QSettings().value("units") == "US" else UnitSystem.SI), None
        )
        self.files = JobFiles(self, self.document, self.worker)
        self.exchange = Exchange(self, self.document, self.worker)
        self.commands = self._make_commands()
        self.pages, self._lists = QTabWidget(documentMode=True), QStackedWidget()
        self.lists = {
            kind: SiteList(kind, _COLUMNS[kind], self.document, self.worker) for kind in KINDS
        }
        self.tabs = {tab.binding.name: tab for tab in self._make_tabs()}
        for tab in self.tabs.values():
            self.pages.addTab(tab, tab.binding.title.replace("&", "&&"))
        for sites in self.lists.values():
            self._lists.addWidget(sites)
            sites.said.connect(self._report)
            sites.add.triggered.connect(self._name_the_new_site)
        self.banner, self.task_bar = Banner(self), TaskBar(self.worker)
        self.recovery = Recovery(self, self.document, self.worker, self.files)
        self.model_update = ModelUpdate(self, self.document, self.worker)
        self._make_menus()
        self._lay_out()
        self.worker.failed.connect(self.show_error)
        for signal in (self.files.saved, self.exchange.finished):
            signal.connect(self._report)
        for signal in (
            self.document.changed,
            self.document.replaced,
            self.document.undo.cleanChanged,
        ):
            signal.connect(self._show_state)
        self.document.replaced.connect(self._show_new_job)
        self.document.changed.connect(self._follow)
        self.pages.currentChanged.connect(self._show_tab)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._show_tab()

    def _make_tabs(self) -> list[SiteTab]:
        space = Workspace(
            self, self.document, self.worker, self.exchange, self.lists, self.commands["example"],
            self.pages.setCurrentWidget,
        )  # fmt: skip
        building = BuildingTab(space)
        views = (view(space, building.files) for view in (BenchmarkingTab, FaultsTab, BaselineTab))
        return [AirtightnessTab(space), building, *views]

    def _make_commands(self) -> dict[str, QAction]:
        files, exchange = self.files, self.exchange
        return {
            "new": action(self, "&New job", files.new, _Keys.New),
            "open": action(self, "&Open…", files.choose, _Keys.Open),
            "example": action(self, "Open the e&xample", lambda: files.open(EXAMPLE)),
            "save": action(self, "&Save", files.save, _Keys.Save),
            "save as": action(self, "Save &as…", files.save_as, "Ctrl+Shift+S"),
            "import": action(self, "&Import…", lambda: self.tab.choose_import(), "Ctrl+I"),
            "template": action(self, "Save a &blank survey…", lambda: self.tab.write_template()),
            "export": action(
                self,
                "&Export workbook…",
                lambda: exchange.export_workbook(self._analysis),
                "Ctrl+E",
            ),
            "report": action(self, "Report and &print…", self._open_report, _Keys.Print),
            "quit": action(self, "&Quit", self.close, "Ctrl+Q"),
            "method": action(self, "&Method and accuracy", self._open_method, "Shift+F1"),
            "manual": action(self, "&Help", lambda: open_manual(self, self.tab.binding.name), "F1"),
        }

    def _make_menus(self) -> None:
        commands, undo = self.commands, self.document.undo
        file = self.menuBar().addMenu("&File")
        file.addActions([commands["new"], commands["open"]])
        self.recent = file.addMenu("Open &recent")
        self.recent.aboutToShow.connect(lambda: self.files.fill_recent(self.recent))
        for names in (("example", "save", "save as"), ("import", "template"), ("export", "report")):
            file.addActions([commands[name] for name in names])
            if "import" in names:
                own = (one for tab in self.tabs.values() for one in tab.commands.values())
                file.addActions(list(dict.fromkeys(own)))
            file.addSeparator()
        file.addAction(commands["quit"])
        commands["undo"], commands["redo"] = (
            undo.createUndoAction(self),
            undo.createRedoAction(self),
        )
        commands["undo"].setShortcuts(_Keys.Undo)
        commands["redo"].setShortcuts(_Keys.Redo)
        edit = self.menuBar().addMenu("&Edit")
        edit.addActions([commands["undo"], commands["redo"]])
        edit.addSeparator()
        edit.addActions([one for sites in self.lists.values() for one in sites.commands])
        view = self.menuBar().addMenu("&View")
        self.units = self._choices(view, list(UnitSystem), "{} units", self._set_units)
        view.addSeparator()
        self.themes = self._choices(view, theme.CHOICES, "{} colours", self._set_theme)
        self.themes.get(str(QSettings().value("theme")), self.themes["System"]).setChecked(True)
        self.menuBar().addMenu("&Help").addActions([commands["manual"], commands["method"]])

    def _choices(
        self, menu: QMenu, names: Sequence[str], label: str, choose: Callable[[str], None]
    ) -> dict[str, QAction]:
        group = QActionGroup(self)
        actions = {name: action(self, label.format(name), partial(choose, name)) for name in names}
        for one in actions.values():
            one.setCheckable(True)
            menu.addAction(group.addAction(one))
        return actions

    def _lay_out(self) -> None:
        bar = QToolBar()
        for names in (("open", "save"), ("import", "export", "report"), ("method", "manual")):
            bar.addActions([self.commands[name] for name in names])
            bar.addSeparator()
        for name in ("method", "import", "export", "report"):
            self.commands[name].setIconText(name.capitalize())
        bar.addActions(list(self.units.values()))
        self.pages.setCornerWidget(bar)
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.setContentsMargins(0, 0, 0, 0)
        for banner in (self.recovery.banner, self.model_update.banner, self.banner):
            layout.addWidget(banner)
        halves = QSplitter(Qt.Orientation.Vertical)
        halves.addWidget(self.pages)
        halves.addWidget(self._lists)
        halves.setChildrenCollapsible(False)
        halves.setStretchFactor(0, 1)
        halves.setSizes([500, 140])
        layout.addWidget(halves, 1)
        self.setCentralWidget(page)
        self.statusBar().addPermanentWidget(self.task_bar)
        self.statusBar().setFixedHeight(self.task_bar.sizeHint().height() + 4)
        self.setAcceptDrops(True)
        fit_to_screen(self, 1440, 960)
        next(iter(self.tab.form.editors.values())).setFocus()

    @property
    def tab(self) -> SiteTab:
        """The one in view."""
        return list(self.tabs.values())[self.pages.currentIndex()]

    @property
    def _analysis(self) -> str:
        """That of the tab in view. The Building tab's entries go out with the benchmark."""
        return self.tab.binding.name if self.tab.binding.is_analysis else "benchmarking"

    def _name_the_new_site(self) -> None:
        tab = self.tabs["building"] if self.tab.kind == "building" else self.tab
        self.pages.setCurrentWidget(tab)
        tab.form.turn_to(name := tab.binding.schema.identity.name)
        tab.form.editors[name].setFocus()

    def open_paths(self, paths: Sequence[Path]) -> None:
        """A job is opened. Other files go to the tab that claims them, or to the one in view."""
        taken: dict[SiteTab, list[Path]] = {}
        for path in paths:
            if path.suffix.lower() == SUFFIX:
                self.files.open(path)
            elif path.suffix.lower() == MODEL_SUFFIX and self.tab.models:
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
            self.pages.setCurrentWidget(next(t for t in self.tabs.values() if t.kind == focus.kind))

    def _show_new_job(self) -> None:
        self.banner.hide()
        job = self.document.job
        asked = [name for name, kind in ANALYSES.items() if audit.is_asked(name, job.of_kind(kind))]
        if asked and self._analysis not in asked:
            self.pages.setCurrentWidget(self.tabs[asked[0]])

    def _show_tab(self) -> None:
        """The menus hold the commands of the tab in view, and of its list."""
        shown = self.tab
        self._lists.setCurrentWidget(shown.list)
        own = (*shown.commands.values(), *shown.list.commands)
        for tab in self.tabs.values():
            for command in (*tab.commands.values(), *tab.list.commands):
                command.setVisible(command in own)
            if tab.models:
                tab.models.setVisible(tab is shown)
        self.commands["import"].setText(f"&{shown.binding.import_label}")
        self.commands["template"].setVisible(shown.binding.has_template)
        self.commands["method"].setEnabled(shown.binding.method is not None)
        self._show_state()

    def show_error(self, error: BaseException) -> None:
        self.banner.show_error(error)

    def _report(self, text: str) -> None:
        self.banner.hide()
        self.statusBar().showMessage(text, _STATUS_MS)
        self._show_state()

    def _show_state(self) -> None:
        document = self.document
        self.setWindowTitle(f"{document.path.stem if document.path else 'Untitled'}[*] – Wattwalk")
        self.setWindowModified(not document.undo.isClean())
        self.units[document.job.units].setChecked(True)
        for choice in self.units.values():
            font = self.font()
            font.setBold(choice.isChecked())
            choice.setFont(font)
        self.commands["export"].setEnabled(audit.is_asked(self._analysis, self.tab.list.sites))
        self.commands["report"].setEnabled(any(document.job.sites.values()))

    def _set_units(self, system: str) -> None:
        QSettings().setValue("units", str(system))
        self.document.set_units(UnitSystem(system))

    def _set_theme(self, choice: str) -> None:
        QSettings().setValue("theme", choice)
        self._apply_theme()

    def _apply_theme(self) -> None:
        theme.apply(str(QSettings().value("theme", "System")))

    def _open_report(self) -> None:
        from gui.report.dialog import ReportDialog  # Qt's PDF modules are slow to load

        open_dialog(ReportDialog(self, self.document, self.worker, self.tab.list))

    def _open_method(self) -> None:
        model = self.document.job.models.get(self.tab.binding.name)
        if method := self.tab.binding.method:
            open_method(self, self.worker, lambda: method(model))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.open_paths([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._may_close or self.document.undo.isClean():
            self.worker.close()
            self.recovery.close()
            event.accept()
        else:
            event.ignore()
            self.files.when_safe(self._close_now)

    def _close_now(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)
