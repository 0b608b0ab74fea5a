"""Starting, typing and working a very long list, in the real window."""

import os
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.harness import Cost, apart, in_turn, median, python

IMPORTS = (
    "import PySide6.QtWidgets, pandas, sklearn.ensemble, matplotlib.backends.backend_qtagg, "
    "openpyxl, os; os._exit(0)"
)
START = """
import os
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from gui import app
window = app.start(QApplication([]))
QTest.qWaitForWindowExposed(window)
"""
FIRST_KEY = f"""{START}
first, second, _ = window.start_page.buttons
QTest.keyClick(first, Qt.Key.Key_Tab)
window.repaint()
os._exit(0 if window.focusWidget() is second else 1)
"""
FIRST_ENTRY = f"""{START}
window.begin("house")
QTest.keyClicks(window.tab.form.editors["house_id"], "A")
window.repaint()
os._exit(0 if window.document.job.every_site else 1)
"""
HEADER = "What", "Done in, s", "Longest pause, ms"
EDITS = 15


def start():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = scratch
        if not os.environ.get("DISPLAY"):
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        programs = (partial(python, "-c", one) for one in (FIRST_KEY, FIRST_ENTRY, IMPORTS))
        costs = in_turn(5, *programs)
    yield "From launch until", "Time, s", "Share of the libraries' import"
    labels = (
        "The start page takes a key",
        "A house's form, asked for at once, takes a key",
        "Qt, pandas, scikit-learn, matplotlib and openpyxl are imported, and nothing else is done",
    )
    for label, cost in zip(labels, costs, strict=True):
        shares = (ours / theirs for ours, theirs in zip(cost[:2], costs[-1], strict=False))
        yield label, Cost(*cost[:2]), Cost(*shares)


def typing(driven, name, first):
    """The median cost of a key that changes a number, and the longest pause."""
    from PySide6.QtTest import QTest

    driven.do(partial(driven.tab.form.turn_to, name))
    editor, costs = driven.tab.form.editors[name], []
    driven.pause()
    for edit in range(EDITS):
        editor.setText(str(first + 2 * edit))
        costs.append(driven.do(partial(QTest.keyClicks, editor, "0")))
    return median(costs), driven.pause()


def example():
    from tests.benchmarks.driven_window import Driven

    driven = Driven()
    yield "Building the tabs and loading the models, behind the start page", "", driven.pause()
    opening = driven.do(driven.window.commands["example"].trigger)
    yield "Opening the example", opening, driven.pause()
    yield "A key in a house's volume, to new figures and charts", *typing(driven, "volume_m3", 31)
    for name in ("building", "faults", "baseline", "benchmarking"):
        driven.go(name)
    yield "Showing each of the other tabs for the first time", "", driven.pause()
    yield "A key in a building's workers, to the same", *typing(driven, "workers", 4)
    driven.close()


def long_list(count):
    from PySide6.QtCore import Qt

    import resources
    from engine.job import Site
    from tests.benchmarks.driven_window import Driven

    driven = Driven()
    driven.drop(resources.ROOT / "examples" / "houses.csv")
    houses, commands = driven.tab.list, driven.window.commands
    rows = [site.values for site in houses.sites]
    more = [
        Site.of("airtightness", rows[n % len(rows)] | {"house_id": f"House {n * 7919 % count}"})
        for n in range(count - len(rows))
    ]
    driven.pause()
    added = driven.do(partial(houses.append, more, "more"))
    del more
    yield f"Adding {count:,} houses and calculating them", added, driven.pause()
    driven.do(partial(houses.view.selectRow, 0))
    yield "A key in one of them, to new figures and charts", *typing(driven, "volume_m3", 31)

    def with_file(command, name):
        driven.answer_with(Path(folder, name))
        commands[command].trigger()

    with tempfile.TemporaryDirectory() as folder:
        for what, act in {
            "Scrolling to their end": houses.view.scrollToBottom,
            "Sorting them": partial(houses.view.sortByColumn, 7, Qt.SortOrder.AscendingOrder),
            "Searching them": partial(houses.model.set_filter, "ontario", False),
            "Switching their units": driven.window.units["US"].trigger,
            "Saving them": partial(with_file, "save", "job.wattwalk"),
            "Opening them in place of another such job": partial(with_file, "open", "job.wattwalk"),
            "Exporting them to a workbook": partial(with_file, "export", "job.xlsx"),
        }.items():
            yield what, driven.do(act), driven.pause()
        driven.close()


def work():
    yield HEADER
    yield from apart("window.example")
    yield from apart("window.long_list", 100_000)
