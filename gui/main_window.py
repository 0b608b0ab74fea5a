"""The window: its start page, its workbench, and the menus and status line around them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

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
    QStackedWidget,
    QToolBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine import audit
from engine.inputs.problems import with_cells
from engine.inputs.units import CURRENCIES, CURRENCY, UnitSystem
from engine.job import CURRENCY_DETAIL, PER_METER, Kind
from engine.job_file import SUFFIX
from gui import theme
from gui.document import Document
from gui.job_files import EXAMPLE, JobFiles
from gui.model_update import ModelUpdate
from gui.recovery import Recovery
from gui.start_page import StartPage
from gui.widgets.notices import Banner, TaskBar
from gui.widgets.parts import action, ask_for_files, fit_to_screen, open_dialog
from gui.widgets.worker import Worker

if TYPE_CHECKING:
    from PySide6.QtWidgets import QTabWidget

    from gui.exchange import Exchange
    from gui.tabs.site_tab import SiteTab
    from gui.workbench import Workbench

_Keys = QKeySequence.StandardKey
_STATUS_MS, _BUILD_AFTER_MS = 8_000, 30
_UNITS = {"SI": "SI units", "US": "US units", "CA": "Canadian units"}
_ICONS = {
    "house": "house", "building": "building", "file": "file-spreadsheet", "open": "folder-open",
    "save": "save", "import": "file-input", "export": "sheet", "report": "printer",
    "manual": "circle-question-mark",
}  # fmt: skip
_NEED_A_JOB = ("save", "save as", "import", "template", "export", "report", "method")


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._may_close = False
        self.document, self.worker = Document(self), Worker(self)
        self.files = JobFiles(self, self.document, self.worker)
        self.commands = self._make_commands()
        self._apply_theme()
        self.banner, self.task_bar = Banner(self), TaskBar(self.worker)
        self.start_page = StartPage(
            [self.commands[name] for name in ("house", "building", "file")],
            [self.commands[name] for name in ("open", "example")],
        )
        self._views = QStackedWidget()
        self._views.addWidget(self.start_page)
        self._building = self._build()
        self.recovery = Recovery(self, self.document, self.worker, self.files)
        self.model_update = ModelUpdate(self, self.document, self.worker)
        self._make_menus()
        self._lay_out()

        self.worker.failed.connect(self.show_error)
        self.files.saved.connect(self._report)
        self.start_page.chosen.connect(self.files.open)
        self.document.about_to_be_replaced.connect(self._finish_building)
        self.document.replaced.connect(self._show_new_job)
        for signal in (self.document.changed, self.document.undo.cleanChanged):
            signal.connect(self._show_state)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._show_state()
        QTimer.singleShot(_BUILD_AFTER_MS, self, self._build_a_step)

    # The workbench is made behind the start page, and at once if it is wanted sooner.

    def _build(self) -> Iterator[bool]:
        from gui.exchange import Exchange

        yield True
        from gui.workbench import Workbench

        self._exchange = Exchange(self, self.document, self.worker)
        self._exchange.finished.connect(self._report)
        bench = Workbench(
            self, self.document, self.worker, self._exchange, self.commands["example"]
        )
        for _ in bench.build():
            yield True
        self._bench = bench
        self._views.addWidget(bench)
        own = (one for tab in bench.tabs.values() for one in tab.commands.values())
        self._file_menu.insertActions(self._after_imports, list(dict.fromkeys(own)))
        self._edit_menu.addActions(
            [one for sites in bench.lists.values() for one in sites.commands]
        )
        bench.pages.setCornerWidget(self._toolbar())
        bench.turned.connect(self._show_state)
        last = bench.tabs.get(str(QSettings().value("tab", "")), bench.tab)
        last.warm_up()

    def _build_a_step(self) -> None:
        if next(self._building, False):
            QTimer.singleShot(0, self, self._build_a_step)

    def _finish_building(self) -> None:
        for _ in self._building:
            pass

    @property
    def bench(self) -> Workbench:
        self._finish_building()
        return self._bench

    @property
    def exchange(self) -> Exchange:
        self._finish_building()
        return self._exchange

    @property
    def pages(self) -> QTabWidget:
        return self.bench.pages

    @property
    def tabs(self) -> Mapping[str, SiteTab]:
        return self.bench.tabs

    @property
    def tab(self) -> SiteTab:
        """The one in view."""
        return self.bench.tab

    @property
    def is_started(self) -> bool:
        return self._views.currentWidget() is not self.start_page

    def _make_commands(self) -> dict[str, QAction]:
        files = self.files
        return {
            "house": action(self, "A &house", partial(self.begin, "house")),
            "building": action(self, "A &building", partial(self.begin, "building")),
            "file": action(
                self, "A &file: a survey, bills,\nreadings or HOT2000", self._choose_files
            ),
            "new": action(self, "&New job", files.new, _Keys.New),
            "open": action(self, "&Open a job…", files.choose, _Keys.Open),
            "example": action(self, "Open the e&xample", lambda: files.open(EXAMPLE)),
            "save": action(self, "&Save", files.save, _Keys.Save),
            "save as": action(self, "Save &as…", files.save_as, "Ctrl+Shift+S"),
            "import": action(self, "&Import…", lambda: self.tab.choose_import(), "Ctrl+I"),
            "template": action(self, "Save a &blank survey…", lambda: self.tab.write_template()),
            "export": action(self, "&Export workbook…", self._export, "Ctrl+E"),
            "report": action(self, "Report and &print…", self._open_report, _Keys.Print),
            "quit": action(self, "&Quit", self.close, "Ctrl+Q"),
            "method": action(self, "&Method and accuracy", self._open_method, "Shift+F1"),
            "manual": action(self, "&Help", self._open_manual, "F1"),
        }

    def _make_menus(self) -> None:
        commands, undo = self.commands, self.document.undo
        file = self._file_menu = self.menuBar().addMenu("&File")
        file.addActions([commands["new"], commands["open"]])
        self.recent = file.addMenu("Open &recent")
        self.recent.aboutToShow.connect(lambda: self.files.fill_recent(self.recent))
        ends = []
        for names in (("example", "save", "save as"), ("import", "template"), ("export", "report")):
            file.addActions([commands[name] for name in names])
            ends.append(file.addSeparator())
        self._after_imports = ends[1]
        file.addAction(commands["quit"])

        commands["undo"], commands["redo"] = (
            undo.createUndoAction(self),
            undo.createRedoAction(self),
        )
        commands["undo"].setShortcuts(_Keys.Undo)
        commands["redo"].setShortcuts(_Keys.Redo)
        self._edit_menu = self.menuBar().addMenu("&Edit")
        self._edit_menu.addActions([commands["undo"], commands["redo"]])
        self._edit_menu.addSeparator()

        view = self.menuBar().addMenu("&View")
        self.units = self._choices(view, _UNITS, self._set_units)
        symbols = {symbol: symbol for symbol in CURRENCIES}
        self.currencies = self._choices(view.addMenu("&Currency"), symbols, self._set_currency)
        view.addSeparator()
        colours = {name: f"{name} colours" for name in theme.CHOICES}
        self.themes = self._choices(view, colours, self._set_theme)
        self.themes.get(str(QSettings().value("theme")), self.themes["System"]).setChecked(True)
        self.menuBar().addMenu("&Help").addActions([commands["manual"], commands["method"]])
        self._units_button = QToolButton()
        self._units_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._units_button.setMenu(QMenu(self))
        self._units_button.menu().addActions(list(self.units.values()))

    def _choices(
        self, menu: QMenu, labels: Mapping[str, str], choose: Callable[[str], None]
    ) -> dict[str, QAction]:
        group = QActionGroup(self)
        actions = {name: action(self, text, partial(choose, name)) for name, text in labels.items()}
        for one in actions.values():
            one.setCheckable(True)
            menu.addAction(group.addAction(one))
        return actions

    def _toolbar(self) -> QToolBar:
        bar = QToolBar()
        bar.setIconSize(theme.ICON_SIZE)
        for name in ("open", "save", "import", "export", "report", "manual"):
            bar.addAction(self.commands[name])
            button = bar.widgetForAction(self.commands[name])
            if name in ("import", "export", "report") and isinstance(button, QToolButton):
                self.commands[name].setIconText(name.capitalize())
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.addSeparator()
        bar.addWidget(self._units_button)
        return bar

    def _lay_out(self) -> None:
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.setContentsMargins(0, 0, 0, 0)
        for banner in (self.recovery.banner, self.model_update.banner, self.banner):
            layout.addWidget(banner)
        layout.addWidget(self._views, 1)
        self.setCentralWidget(page)
        self.statusBar().addPermanentWidget(self.task_bar)
        self.statusBar().setFixedHeight(self.task_bar.sizeHint().height() + 4)
        self.setAcceptDrops(True)
        fit_to_screen(self, 1440, 960)
        self.start_page.setFocus()

    def begin(self, kind: Kind) -> None:
        """Leave the start page for the form of a house or a building."""
        self._views.setCurrentWidget(self.bench)
        self.bench.turn_to(kind)
        self.bench.name_the_site()
        self._show_state()

    def _choose_files(self) -> None:
        self.open_paths(ask_for_files(self, "Open or import files", "All files (*)"))

    def open_paths(self, paths: Sequence[Path]) -> None:
        """A job is opened. From the start page, other files first tell what they are for."""
        others = [path for path in paths if path.suffix.lower() != SUFFIX]
        for path in paths:
            if path not in others:
                self.files.open(path)

        def take(kind: Kind) -> None:
            self.begin(kind)
            self.bench.open_paths(others)

        if others and self.is_started:
            self.bench.open_paths(others)
        elif others:
            self.worker.submit(
                self, "sort", lambda _: audit.kind_in(others[0]), take, title="Reading"
            )

    def _show_new_job(self) -> None:
        self.banner.hide()
        has_sites = any(self.document.job.sites.values())
        self._views.setCurrentWidget(self.bench if has_sites else self.start_page)
        self._show_state()

    def show_error(self, error: BaseException) -> None:
        self.banner.show_error(error)

    def _report(self, text: str) -> None:
        self.banner.hide()
        self.statusBar().showMessage(text, _STATUS_MS)
        self._show_state()

    def _show_state(self) -> None:
        document, commands = self.document, self.commands
        self.setWindowTitle(f"{document.path.stem if document.path else 'Untitled'}[*] – Wattwalk")
        self.setWindowModified(not document.undo.isClean())
        self.units[document.job.units].setChecked(True)
        self._units_button.setText(f"{_UNITS[document.job.units]}  ")
        self.currencies.get(CURRENCY.get(), self.currencies["$"]).setChecked(True)
        if any(document.job.sites.values()):
            self._views.setCurrentWidget(self.bench)
        for name in _NEED_A_JOB:
            commands[name].setEnabled(self.is_started)
        if self.is_started:
            binding = self.tab.binding
            commands["import"].setText(f"&{binding.import_label}")
            commands["template"].setVisible(binding.has_template)
            commands["method"].setEnabled(binding.method is not None)
            commands["export"].setEnabled(audit.is_asked(self.bench.analysis, self.tab.list.sites))
            commands["report"].setEnabled(any(document.job.sites.values()))

    def _set_units(self, system: str) -> None:
        QSettings().setValue("units", system)
        self.document.set_units(UnitSystem(system))

    def _set_currency(self, symbol: str) -> None:
        """Also for the jobs that follow."""
        QSettings().setValue("currency", symbol)
        details = with_cells(self.document.job.details, {CURRENCY_DETAIL: symbol})
        self.document.set_details("currency", details)

    def _set_theme(self, choice: str) -> None:
        QSettings().setValue("theme", choice)
        self._apply_theme()

    def _apply_theme(self) -> None:
        theme.apply(str(QSettings().value("theme", "System")))
        for name, icon in _ICONS.items():
            self.commands[name].setIcon(theme.icon(icon))

    def _export(self) -> None:
        self.exchange.export_workbook(self.bench.analysis)

    def _open_report(self) -> None:
        from gui.report.dialog import ReportDialog  # Qt's PDF modules are slow to load

        kind = "savings" if self.tab.binding.name == PER_METER else ""
        open_dialog(ReportDialog(self, self.document, self.worker, self.tab.list, kind))

    def _open_manual(self) -> None:
        from gui.help import open_manual

        open_manual(self, self.tab.binding.name if self.is_started else "guide")

    def _open_method(self) -> None:
        from gui.help import open_method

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
            self._building = iter(())
            self.document.undo.blockSignals(True)  # it speaks once more as it is destroyed
            self.worker.close()
            self.recovery.close()
            event.accept()
        else:
            event.ignore()
            self.files.when_safe(self._close_now)

    def _close_now(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)
