"""Files of the Baseline & savings tab: bills and a typical year in, every interval out."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from engine.baseline import fields
from engine.baseline.arx import fields as arx_fields
from engine.files import write_file
from engine.inputs.records import Record
from engine.inputs.words import counted
from engine.progress import Progress
from engine.readers.bills import BillsRead, bill_layouts, bills_from, read_bills
from engine.readers.green_button import is_green_button
from engine.readers.layout import Layout
from engine.results.rendering import table_file
from engine.site.bills import BILL
from gui.exchange import TABLES
from gui.tabs.records_tab import RecordsTab
from gui.tabs.typical_year import TypicalYear
from gui.widgets.import_dialog import ImportDialog
from gui.widgets.parts import action, ask_to_open, open_dialog

_OCCUPIED = (fields.TARGET, fields.BILLS, arx_fields.TARGET)


class MeterFiles(QObject):
    def __init__(self, tab: RecordsTab, open_readings: Callable[[Sequence[Path]], None]) -> None:
        super().__init__(tab)
        self._tab, self._open_readings = tab, open_readings
        self._typical = TypicalYear(tab, fields.CLIMATE.name, "Savings also need the real weather.")
        self.commands = {
            "typical": self._typical.command,
            "series": action(self, "Export &measured and predicted use…", self._export),
        }

    def open(self, paths: Sequence[Path]) -> None:
        """Bills become meters of their own; readings join those of the meter in the form."""
        document = self._tab.space.document
        job, tables = document.opened, [path for path in paths if not _is_typical(path)]

        def sort(_: Progress) -> list[Path]:
            from engine.baseline.bill_files import holds_bills

            return list(filter(holds_bills, tables))

        def take(billed: list[Path]) -> None:
            if document.opened == job:
                for path in billed:
                    self._open_bills(path)
                if readings := [path for path in tables if path not in billed]:
                    self._open_readings(readings)

        for path in filter(_is_typical, paths):
            self._typical.use(path)
        self._tab.space.worker.submit(self, f"sort {tables}", sort, take, title="Reading")

    def choose_bills(self) -> None:
        """They continue those of the meter in the form, if it has any of their fuel."""
        if path := ask_to_open(self._tab, "Import bills", TABLES):
            self._open_bills(path, continuing=True)

    def _open_bills(self, path: Path, *, continuing: bool = False) -> None:
        worker, name = self._tab.space.worker, f"bills {path}"
        add = partial(self._add, continuing=continuing)

        def read(_: Progress) -> list[Layout] | BillsRead:
            from engine.readers.opening import read_grids

            if not is_green_button(path) and (layouts := bill_layouts(read_grids(path))):
                return layouts
            return read_bills(path)

        def preview(found: list[Layout] | BillsRead) -> None:
            if isinstance(found, list):
                dialog = ImportDialog(self._tab, worker, BILL, path.name, found)
                dialog.accepted.connect(lambda: take(dialog.layouts))
                open_dialog(dialog)
            else:
                add(found)

        def take(layouts: list[Layout]) -> None:
            worker.submit(self, name, lambda _: bills_from(layouts), add, title=path.name)

        worker.submit(self, name, read, preview, title=f"Reading {path.name}")

    def _add(self, read: BillsRead, *, continuing: bool) -> None:
        """A row that has no meter yet, and perhaps has the weather, gives them its entries."""
        from engine.baseline.bill_files import meters_of, with_more

        tab, records, meters = self._tab, list(self._tab.records), meters_of(read)
        if continuing and (longer := with_more(tab.values, meters)):
            at, meters = tab.current, [longer]
        elif tab.values.keys() & {field.name for field in _OCCUPIED}:
            at = len(records)
        else:
            at, meters = tab.current, [tab.values | meter for meter in meters]
        if meters:
            records[at : at + 1] = map(Record, meters)
            tab.replace(records, "import of bills", at)
            tab.form.turn_to(fields.BILLS.name)
        tab.space.exchange.finished.emit(f"Imported bills for {counted(len(meters), 'meter')}.")

    def _export(self) -> None:
        records = self._tab.records

        def write(path: Path, progress: Progress) -> None:
            from engine.baseline.assess import calculated
            from engine.baseline.report.tables import series_table

            write_file(path, table_file(series_table(calculated(records, progress)), ".csv"))

        self._tab.space.exchange.write(
            "Export measured and predicted use", "Measured and predicted.csv", write, "CSV"
        )


def _is_typical(path: Path) -> bool:
    return ".epw" in map(str.lower, path.suffixes)
