"""Tables in and out of a tab: import, blank template and workbook."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine import audit, reporting
from engine.files import write_file
from engine.inputs.problems import InputError
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.progress import Progress
from engine.readers.layout import Layout, find_layouts
from gui.document import Document
from gui.widgets.import_dialog import ImportDialog
from gui.widgets.parts import ask_to_open, ask_to_save, open_dialog
from gui.widgets.worker import Worker

Take = Callable[[list[Record]], str]
"""Puts imported rows in the job, and says what they were."""
TABLES = "Tables (*.xlsx *.xlsm *.xls *.ods *.csv *.tsv *.txt *.gz *.zip)"


class Exchange(QObject):
    finished = Signal(str)

    def __init__(self, window: QWidget, document: Document, worker: Worker) -> None:
        super().__init__(window)
        self._window, self._document, self._worker = window, document, worker

    def choose_import(self, schema: Schema, take: Take) -> None:
        if path := ask_to_open(self._window, f"Import {schema.noun}s", TABLES):
            self.import_file(path, schema, take)

    def import_file(self, path: Path, schema: Schema, take: Take) -> None:
        def read(_: Progress) -> list[Layout]:
            from engine.readers.opening import read_grids

            if layouts := find_layouts(read_grids(path), schema):
                return layouts
            raise InputError(f"{path.name} is empty.")

        def preview(layouts: list[Layout]) -> None:
            dialog = ImportDialog(self._window, self._worker, schema, path.name, layouts)
            dialog.accepted.connect(
                lambda: self.finished.emit(f"Imported {take(dialog.records)} from {path.name}.")
            )
            open_dialog(dialog)

        self._worker.submit(self, f"read {path}", read, preview, title=f"Reading {path.name}")

    def write_template(self, schema: Schema) -> None:
        system = self._document.job.units

        def write(path: Path, _: Progress) -> None:
            from engine.readers.template import blank_template

            write_file(path, blank_template(schema, system))

        self.write("Save a blank survey", "Blank survey.xlsx", write)

    def export_workbook(self, analysis: str) -> None:
        """One analysis's records, so that the workbook imports again."""
        job = self._document.job
        self.write(
            "Export a workbook",
            f"{(self._document.path or Path('Job')).stem} {analysis}.xlsx",
            lambda path, progress: reporting.export(audit.with_only(job, analysis), path, progress),
        )

    def write(
        self,
        title: str,
        name: str,
        write: Callable[[Path, Progress], None],
        kind: str = "Excel workbook",
    ) -> None:
        """Ask where, and write there in the background."""
        if path := ask_to_save(self._window, title, name, kind):
            self._worker.submit(
                self,
                f"write {path}",
                lambda progress: write(path, progress),
                lambda _: self.finished.emit(f"Saved {path.name}."),
                title=path.name,
            )
