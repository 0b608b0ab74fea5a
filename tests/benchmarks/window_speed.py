"""Start-up, typing, a very long table and reports, in the real window."""

import os
import statistics
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness import show, side_by_side

import resources
from engine.job import Site

IMPORTS = (
    "import PySide6.QtWidgets, pandas, sklearn.ensemble, matplotlib.backends.backend_qtagg, "
    "openpyxl, os; os._exit(0)"
)
READY = """
import os
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from gui import app
window = app.start(QApplication([]))
QTest.qWaitForWindowExposed(window)
QTest.keyClicks(window.tab.form.editors["house_id"], "A")
window.repaint()
os._exit(0 if window.records else 1)
"""


def start_up():
    (ours, _), (imports, _) = side_by_side(["-c", READY], ["-c", IMPORTS], 7)
    show("Window takes its first key; importing the libraries", f"{ours:.2f} s, {imports:.2f} s")
    show("  share", f"{ours / imports:.2f}", "at most 0.5")


def editing(driven):
    from PySide6.QtTest import QTest

    tab, editor = driven.tab, driven.tab.form.editors["volume_m3"]
    show("Longest pause while the model loads", f"{driven.loading_pause:.0f} ms")
    driven.drop(resources.ROOT / "examples" / "houses.csv")
    for count in (6, 20_000, 100_000):
        more = [
            Site.of(
                "airtightness",
                tab.list.sites[n % 6].values | {"house_id": f"House {n * 7919 % count}"},
            )
            for n in range(count - len(tab.list.sites))
        ]
        driven.do(partial(tab.list.append, more, "more"))
        driven.do(partial(tab.list.view.selectRow, 0))
        driven.pause, answers = 0, []
        for edit in range(20):
            editor.setText(f"{31 + 2 * edit}")
            answers.append(1000 * driven.do(partial(QTest.keyClicks, editor, "0")))
        figures = f"{statistics.median(answers):.0f} ms, {max(answers):.0f} ms"
        show(f"Job of {count:,}: key to new figures and charts, median, worst", figures, "100 ms")
        show("  longest pause", f"{driven.pause:.0f} ms", "100 ms")


def actions(driven, folder):
    """On the 100,000 houses that `editing` leaves."""
    from PySide6.QtCore import Qt

    view, commands = driven.tab.list.view, driven.window.commands

    def with_file(command, name):
        driven.answer_with(Path(folder, name))
        commands[command].trigger()

    for what, act in {
        "scroll to the end": view.scrollToBottom,
        "sort by name": partial(view.sortByColumn, 0, Qt.SortOrder.DescendingOrder),
        "sort by estimate": partial(view.sortByColumn, 7, Qt.SortOrder.AscendingOrder),
        "search": partial(driven.tab.list.model.set_filter, "ontario", False),
        "switch units": driven.window.units["US"].trigger,
        "save": partial(with_file, "save", "job.wattwalk"),
        "open": partial(with_file, "open", "job.wattwalk"),
        "export a workbook": partial(with_file, "export", "job.xlsx"),
    }.items():
        driven.pause = 0
        seconds = driven.do(act)
        show(
            f"  {what}: done in, longest pause", f"{seconds:.2f} s, {driven.pause:.0f} ms", "100 ms"
        )


def report(driven):
    from gui.report.dialog import ReportDialog

    window = driven.window
    driven.do(window.commands["example"].trigger)
    for what, job in (
        ("one of each subject", {name: tab.list.sites[:1] for name, tab in window.tabs.items()}),
        ("the example", window.document.job.sites),
    ):
        driven.do(partial(window.document.open, replace(window.document.job, sites=job), None))
        driven.pause = 0
        seconds = driven.do(window.commands["report"].trigger)
        dialog = window.findChildren(ReportDialog)[-1]
        figures = f"{seconds:.2f} s, {driven.pause:.0f} ms"
        show(f"Report, {what}, {dialog.pages.pageCount()} pages", figures, "2 s for ten, 100 ms")
        dialog.reject()


if __name__ == "__main__":
    from driven_window import Driven

    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = scratch
        start_up()
        driven = Driven()
        editing(driven)
        actions(driven, scratch)
        report(driven)
        driven.window.close()
