"""Files that the Benchmarking tab reads: buildings, bills, Green Button XML and weather."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox

from engine.benchmarking import SUBJECT
from engine.benchmarking.files import billing, sources
from engine.benchmarking.files.matching import Sheets, sheets_of
from engine.benchmarking.files.sources import Portfolio
from engine.inputs.problems import InputError, Row
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.words import counted
from engine.progress import Progress
from engine.readers.bills import BillsRead, read_bills
from engine.readers.green_button import is_green_button
from engine.readers.layout import Layout
from engine.site.bills import BILL, bills_in
from gui.exchange import TABLES
from gui.tabs.records_tab import RecordsTab
from gui.widgets.import_dialog import ImportDialog
from gui.widgets.parts import ask_to_open, open_dialog

_KINDS = TABLES.replace("Tables (", "Tables and Green Button (*.xml ")
_Answer = QMessageBox.StandardButton


class BuildingFiles(QObject):
    def __init__(self, tab: RecordsTab) -> None:
        super().__init__(tab)
        self._tab, self._worker = tab, tab.space.worker
        self._say = tab.space.exchange.finished.emit

    def choose(self, *, bills: bool = False) -> None:
        if path := ask_to_open(self._tab, f"Import {'bills' if bills else 'buildings'}", _KINDS):
            self.open(path, bills=bills)

    def open(self, path: Path, *, bills: bool = False) -> None:
        """With `bills`, any buildings in the file are passed over."""
        model = self._tab.space.document.job.models.get(SUBJECT)

        def read(_: Progress) -> Sheets | BillsRead:
            return read_bills(path) if is_green_button(path) else sheets_of(path, None, model)

        def preview(found: Sheets | BillsRead) -> None:
            if isinstance(found, BillsRead):
                self._take_bills(lambda: found, path)
            elif bills or (found.has_bills and not found.has_buildings):
                self._ask(BILL, found.bills, path, lambda kept: self._take_bills(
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

        def take(portfolio: Portfolio) -> None:
            self._tab.append(list(map(Record, portfolio.buildings)), "import")
            bills = f" and {counted(portfolio.bills, 'bill')}" * bool(portfolio.bills)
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

    def _take_bills(self, read: Callable[[], BillsRead], path: Path, *, keep: bool = False) -> None:
        """Where they give other figures for bills already there, the auditor chooses."""
        before, current = self._rows(), self._tab.current

        def take(billed: billing.Billed) -> None:
            if billed.superseded and not keep:
                question = (
                    f"{path.name} gives other figures for {counted(billed.superseded, 'bill')} "
                    "already entered. Replace them? With No, both are kept for you to choose."
                )
                buttons = _Answer.Yes | _Answer.No | _Answer.Cancel
                answer = QMessageBox.question(self._tab, "Corrected bills", question, buttons)
                if answer == _Answer.No:
                    self._take_bills(read, path, keep=True)
                if answer != _Answer.Yes:
                    return
            if self._apply(before, billed.buildings, "import of bills", billed.first):
                added = len(billed.buildings) - len(before)
                new = f", and added {counted(added, 'building')} for them" * bool(added)
                self._say(f"Imported {counted(billed.count, 'bill')} from {path.name}{new}.")

        def work(_: Progress) -> billing.Billed:
            return billing.with_bills(before, read(), chosen=current, replace=not keep, add=True)

        self._worker.submit(self, f"import {path}", work, take, title=path.name)

    def choose_weather(self) -> None:
        """For the selected buildings."""
        before, chosen = self._rows(), [record.values for record in self._tab.chosen()]

        def work(path: Path) -> list[Row]:
            if not any(bills_in(values.get("bills")) for values in chosen):
                raise InputError("Enter the building's bills first.")
            done = dict(zip(map(id, chosen), billing.with_weather(chosen, path), strict=True))
            return [done.get(id(values), values) for values in before]

        def take(rows: list[Row]) -> None:
            if self._apply(before, rows, "weather of the bills", self._tab.current):
                self._say("The bills now have their outdoor temperatures.")

        if path := ask_to_open(self._tab, "Give the bills their weather", TABLES):
            self._worker.submit(
                self,
                "weather",
                lambda _: work(path),
                take,
                title=f"Reading {path.name}",
            )

    def _rows(self) -> list[Row]:
        return [record.values for record in self._tab.records]

    def _apply(self, before: list[Row], after: Sequence[Row], text: str, row: int) -> bool:
        """Buildings that did not change keep their results."""
        if before != self._rows():
            self._say("The buildings changed meanwhile: choose the file again.")
            return False
        old = self._tab.records
        records = [
            old[at] if at < len(old) and values is before[at] else Record(values)
            for at, values in enumerate(after)
        ]
        self._tab.replace(records, text, row)
        return True
