"""Files for buildings, whichever tab they are dropped on: tables of them, bills and readings."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox

from engine import audit
from engine.benchmarking import SUBJECT
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.files import billing, sources
from engine.benchmarking.files.matching import Sheets, sheets_of
from engine.benchmarking.files.sources import ImportedBuildings
from engine.inputs.problems import Row, with_cells
from engine.inputs.schema import Schema
from engine.inputs.words import counted
from engine.job import Site
from engine.progress import Progress
from engine.readers.bills import BillsRead, read_bills
from engine.readers.green_button import is_green_button
from engine.readers.layout import Layout
from engine.site.bills import BILL
from engine.site.fields import TYPICAL_CLIMATE
from gui.tabs.reading_files import KINDS, ReadingFiles
from gui.tabs.site_tab import SiteTab
from gui.tabs.typical_year import TypicalYear
from gui.widgets.import_dialog import ImportDialog
from gui.widgets.parts import action, ask_for_files, ask_to_open, open_dialog

_RIVALS: dict[str, billing.Rivals] = {
    "&Replace them": "replace", "They are &another meter's": "another meter", "&Keep both": "keep",
}  # fmt: skip


class BuildingFiles(QObject):
    def __init__(self, tab: SiteTab, readings: ReadingFiles) -> None:
        super().__init__(tab)
        self._tab, self._list, self._worker = tab, tab.list, tab.space.worker
        self._document, self._say = tab.space.document, tab.space.exchange.finished.emit
        self._readings = readings
        self._typical = TypicalYear(
            tab, TYPICAL_CLIMATE.name, "Savings also need the real weather."
        )
        self.commands = {
            "bills": action(self, "Import &bills…", self._choose_bills),
            "readings": action(self, "Add &readings or weather…", readings.choose),
            "typical": self._typical.command,
        }

    def choose(self, ask: str = "") -> None:
        if paths := ask_for_files(self._tab, "Import buildings, bills or readings", KINDS):
            self.open(paths, ask)

    def open(self, paths: Sequence[Path], ask: str = "") -> None:
        """Each file by what it holds. `ask` is an analysis to ask of a building given readings."""
        job, files = self._document.opened, [path for path in paths if not _is_typical(path)]

        def sort(_: Progress) -> tuple[list[Site], list[Path], list[Path]]:
            from engine.readers.contents import holds_bills, holds_sites
            from engine.reporting.buildingsync import is_buildingsync, read_buildingsync

            audits = list(filter(is_buildingsync, files))
            others = [path for path in files if path not in audits]
            tables = [path for path in others if holds_bills(path) or holds_sites(path, BUILDING)]
            readings = [path for path in others if path not in tables]
            sites = [site for path in audits for site in read_buildingsync(path)]
            return sites, tables + list(filter(is_green_button, readings)), readings

        def take(found: tuple[list[Site], list[Path], list[Path]]) -> None:
            sites, tables, readings = found
            if self._document.opened != job:
                return
            if sites:
                self._list.append(sites, "import")
                self._say(f"Imported {counted(len(sites), 'building')} from BuildingSync.")
            for path in tables:
                self._open_table(path)
            if readings:
                self._readings.add(readings, ask=ask)

        for path in filter(_is_typical, paths):
            self._typical.use(path)
        self._worker.submit(self, f"sort {files}", sort, take, title="Reading")

    def _choose_bills(self) -> None:
        if path := ask_to_open(self._tab, "Import bills", KINDS):
            self._open_table(path, bills=True)

    def share(self, names: Iterable[str], unless: str = "") -> None:
        """Give this building's entries to all the others, except those that have `unless`."""
        cells = {name: self._tab.site.values.get(name) for name in names}
        cells = {name: cell for name, cell in cells.items() if cell is not None or not unless}
        before = self._rows()
        after = [row if unless in row else with_cells(row, cells) for row in before]
        if changed := sum(new != old for new, old in zip(after, before, strict=True)):
            self._apply(after, "change of all buildings", self._document.current["building"])
        self._say(f"Changed {counted(changed, 'building')}.")

    def _open_table(self, path: Path, *, bills: bool = False) -> None:
        """With `bills`, any buildings in the file are passed over."""
        model = self._tab.space.document.job.models.get(SUBJECT)

        def read(_: Progress) -> Sheets | BillsRead:
            return read_bills(path) if is_green_button(path) else sheets_of(path, model=model)

        def preview(found: Sheets | BillsRead) -> None:
            if isinstance(found, BillsRead):
                self._take_bills(lambda: found, path)
            elif bills or (found.has_bills and not found.has_buildings):
                layouts = list(map(_asking_the_fuel_too, found.bills))
                self._ask(BILL, layouts, path, lambda kept: self._take_bills(
                    lambda: sources.bills_of(replace(found, bills=kept)), path
                ))  # fmt: skip
            else:
                self._ask(found.schema, found.buildings, path, lambda kept: self._with_bills(
                    replace(found, buildings=kept), path
                ))  # fmt: skip

        self._worker.submit(self, f"read {path}", read, preview, title=f"Reading {path.name}")

    def _ask(
        self,
        schema: Schema,
        layouts: list[Layout],
        path: Path,
        then: Callable[[list[Layout]], None],
    ) -> None:
        dialog = ImportDialog(self._tab, self._worker, schema, path.name, list(layouts))
        dialog.accepted.connect(lambda: then(dialog.layouts))
        open_dialog(dialog)

    def _with_bills(self, sheets: Sheets, path: Path) -> None:
        """A file's bills come with its buildings. They are shown only if they raise a question."""

        def take(portfolio: ImportedBuildings) -> None:
            self._list.append([Site.of(SUBJECT, row) for row in portfolio.buildings], "import")
            bills = f" and {counted(portfolio.bills, 'bill')}" if portfolio.bills else ""
            notes = " ".join(portfolio.warnings)
            found = counted(len(portfolio.buildings), "building")
            self._say(f"Imported {found}{bills} from {path.name}. {notes}".strip())

        def finish(bills: list[Layout]) -> None:
            whole = replace(sheets, bills=bills)
            self._worker.submit(
                self, f"import {path}", lambda _: sources.portfolio_of(whole), take, title=path.name
            )

        if any(layout.wanted and layout.questions for layout in sheets.bills):
            self._ask(BILL, sheets.bills, path, finish)
        else:
            finish(sheets.bills)

    def _take_bills(
        self, read: Callable[[], BillsRead], path: Path, rivals: billing.Rivals | None = None
    ) -> None:
        """Where they give other figures for bills already there, the auditor chooses."""
        before, current = self._rows(), self._document.current["building"]
        opened, notes = self._document.opened, list[str]()

        def take(billed: billing.Billed) -> None:
            if before != self._rows():  # another file arrived first
                if opened == self._document.opened:
                    self._take_bills(read, path, rivals)
            elif not rivals and (differing := billed.superseded + billed.contested):
                self._ask_about_rivals(differing, path, partial(self._take_bills, read, path))
            else:
                self._apply(billed.buildings, "import of bills", billed.first)
                added = len(billed.buildings) - len(before)
                new = f", and added {counted(added, 'building')} for them" if added else ""
                said = f"Imported {counted(billed.count, 'bill')} from {path.name}{new}."
                self._say(" ".join([said, *notes]))

        def work(_: Progress) -> billing.Billed:
            bills = read()
            notes.extend(bills.warnings)
            return billing.with_bills(before, bills, chosen=current, rivals=rivals, add=True)

        self._worker.submit(self, f"import {path}", work, take, title=path.name)

    def _ask_about_rivals(
        self, count: int, path: Path, then: Callable[[billing.Rivals], None]
    ) -> None:
        box = QMessageBox(self._tab)
        box.setWindowTitle("Bills for the same dates")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(
            f"{path.name} gives other figures for {counted(count, 'bill')} already entered."
        )
        box.setInformativeText("If you keep both, there is no yearly energy until you choose.")
        for text, rivals in _RIVALS.items():
            button = box.addButton(text, QMessageBox.ButtonRole.AcceptRole)
            button.clicked.connect(lambda _=False, rivals=rivals: then(rivals))
        box.addButton(QMessageBox.StandardButton.Cancel)
        open_dialog(box)

    def _rows(self) -> list[Row]:
        return [site.values for site in self._list.sites]

    def _apply(self, rows: Sequence[Row], text: str, row: int) -> None:
        """Rows past the last building are new ones."""
        old = self._list.sites
        sites = [
            site if values == site.values else audit.edited("building", site, values)
            for site, values in zip(old, rows, strict=False)
        ]
        self._list.replace([*sites, *map(Site, rows[len(old) :])], text, row)


def _asking_the_fuel_too(layout: Layout) -> Layout:
    """A unit like GJ will not tell the fuel, so the dialog asks for both at once."""
    names_no_fuel = BILL["unit"] in layout.lacking and BILL["amount"] in layout.fields
    return layout.asking(BILL["fuel"]) if names_no_fuel else layout


def _is_typical(path: Path) -> bool:
    return ".epw" in map(str.lower, path.suffixes)
