"""wattwalk [FILE]: opens the window."""

import argparse
import builtins
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

import resources
from engine.learning import startup
from gui.main_window import MainWindow

_TURN_S = 0.0002
"""How long background work may keep the interpreter from the window, which needs it many times
over for one picture."""


class _Application(QApplication):
    opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        """macOS hands over a double-clicked file as an event, not as an argument."""
        if isinstance(event, QFileOpenEvent):
            self.opened.emit(Path(event.file()))
        return super().event(event)


def main() -> int:
    startup.tune()
    parser = argparse.ArgumentParser(prog="wattwalk", description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="a job, or a file to import")
    parser.add_argument(
        "--self-test", type=Path, metavar="FOLDER", help="run the examples and write reports there"
    )
    options = parser.parse_args()
    application = _Application(sys.argv[:1])
    if options.self_test:
        from gui.self_test import self_test

        return self_test(lambda: start(application), options.self_test)
    window = start(application)
    sys.excepthook = lambda _, error, __: window.show_error(error)
    application.opened.connect(lambda path: window.open_paths([path]))
    if options.file:
        window.open_paths([options.file])
    return application.exec()


def start(application: QApplication) -> MainWindow:
    sys.setswitchinterval(_TURN_S)
    # PySide reads the source of every module that is imported, for options that we do not use.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    application.setOrganizationName("Wattwalk")
    application.setApplicationName("Wattwalk")
    application.setWindowIcon(QIcon(str(resources.ROOT / "icons" / "wattwalk.svg")))
    window = MainWindow()
    window.show()
    return window


if __name__ == "__main__":
    sys.exit(main())
