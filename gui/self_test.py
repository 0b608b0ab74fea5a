"""Proves an installed copy: every page of every tab on the example, a workbook each, and a PDF."""

import os
import sys
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from engine import apart, reporting
from engine.readers.opening import read_grids
from engine.results.blocks import Headline
from gui import folders
from gui.help import Manual
from gui.job_files import EXAMPLE
from gui.main_window import MainWindow
from gui.report.dialog import ReportDialog


def self_test(start: Callable[[], MainWindow], folder: Path) -> int:
    """The outcome goes to `self-test.txt` in the folder, since a window has no console."""
    folder.mkdir(parents=True, exist_ok=True)
    folders.keep_in(folder / "settings")
    window, faults = start(), list[BaseException]()
    window.worker.failed.connect(faults.append)
    sys.excepthook = lambda _, error, __: faults.append(error)
    try:
        _run(window, folder)
    except Exception as error:  # noqa: BLE001 - whatever it is, it is the test's outcome
        faults.append(error)
    lines = [line for fault in faults for line in traceback.format_exception(fault)]
    (folder / "self-test.txt").write_text("".join(lines) or "Passed.\n", encoding="utf-8")
    window.document.undo.setClean()
    window.close()
    return int(bool(faults))


def _run(window: MainWindow, folder: Path) -> None:
    wait = partial(_wait, window)
    window.open_paths([EXAMPLE])
    wait()
    for name, tab in window.tabs.items():
        window.pages.setCurrentWidget(tab)
        answered, sites = False, enumerate(tab.list.sites)
        window.document.select(tab.kind, next((at for at, s in sites if s.records(name)), 0))
        for page in reversed(range(tab.form.pages.count())):
            tab.form.pages.setCurrentIndex(page)
            wait()
            answered |= any(isinstance(block, Headline) for block in tab.result.blocks)
        _require(answered or not tab.binding.is_analysis, f"The {name} tab gave no figure.")
        window.grab().save(str(folder / f"{name}.png"))
    reporting.export(window.document.job, folder / "example.xlsx")
    _require(len(read_grids(folder / "example.xlsx")) > len(window.tabs), "Sheets are missing.")
    report = ReportDialog(window, window.document, window.worker, window.tab.list)
    report.whole_job.setChecked(True)
    wait()
    _require(report.pages.pageCount() > len(window.tabs), f"No PDF: {report.status.text()}")
    reporting.export(window.document.job, folder / "example.docx")
    (folder / "example.pdf").write_bytes(report.pdf)
    with ThreadPoolExecutor(1) as thread:
        other = thread.submit(apart.call, True, os.getpid).result()
    _require(other != os.getpid(), "Large workbooks have no process of their own.")
    _require(bool(Manual("guide").text.toPlainText()), "The manual is missing.")


def _wait(window: MainWindow) -> None:
    QApplication.processEvents()
    while window.worker.tasks:
        time.sleep(0.01)
        QApplication.processEvents()


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise RuntimeError(otherwise)
