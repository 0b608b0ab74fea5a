"""Small pieces that windows, forms and dialogs are put together from."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QObject, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QHBoxLayout,
    QMessageBox,
    QPushButton,
    QTabBar,
    QTabWidget,
    QWidget,
)

from engine.inputs.problems import Row
from engine.inputs.units import UnitSystem

_TAB_PADDING = 26


def action(
    parent: QObject, text: str, run: Callable[[], object], keys: QKeySequence.StandardKey | str = ""
) -> QAction:
    made = QAction(text, parent)
    made.setShortcut(QKeySequence(keys))
    made.triggered.connect(lambda: run())
    return made


def push_button(text: str, run: Callable[[], object]) -> QPushButton:
    """Enter does not press it, unless it is made the default."""
    button = QPushButton(text, autoDefault=False)
    button.clicked.connect(lambda: run())
    return button


def fit_to_screen(window: QWidget, width: int, height: int) -> None:
    room = window.screen().availableSize() - QSize(0, 32)  # the title bar
    window.resize(room.boundedTo(QSize(width, height)))


def open_dialog(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


class SnugTabs(QTabBar):
    """Every title stays in view and whole. The style's own tabs are wider, and cut Lato's tops."""

    def __init__(self) -> None:
        super().__init__()
        self.setUsesScrollButtons(False)

    def tabSizeHint(self, index: int) -> QSize:
        metrics = self.fontMetrics()
        width = metrics.horizontalAdvance(self.tabText(index)) + _TAB_PADDING
        return QSize(width, max(super().tabSizeHint(index).height(), 2 * metrics.height() + 4))

    def minimumTabSizeHint(self, index: int) -> QSize:
        return self.tabSizeHint(index)


class Pages(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setTabBar(SnugTabs())
        self.setDocumentMode(True)


def button_row(actions: Sequence[QAction]) -> QWidget:
    row = QWidget()
    layout = QHBoxLayout(row)
    layout.setContentsMargins(0, 12, 0, 0)
    for one in actions:
        button = QPushButton(one.text().replace("&", ""))
        button.clicked.connect(one.trigger)
        layout.addWidget(button)
    layout.addStretch()
    return row


class CellEditor(QWidget):
    """Edits what a line or a list cannot hold, such as bills or a series."""

    edited = Signal(object)
    """With the cells that change, by name. They make one undo step; None clears a cell."""
    wide: ClassVar[bool] = False
    """Takes the form's whole width, under its label."""

    def show_row(self, row: Row, system: UnitSystem) -> None:
        """Called with the whole record after every edit of the job, so it must be quick."""
        raise NotImplementedError


# Asking for a file, starting where the user last was.


def _folder() -> Path:
    return Path(str(QSettings().value("folder", Path.home())))


def _remembered(name: str) -> Path | None:
    if not name:
        return None
    QSettings().setValue("folder", str(Path(name).parent))
    return Path(name)


def ask_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    kinds += ";;All files (*)"
    return _remembered(QFileDialog.getOpenFileName(parent, title, str(_folder()), kinds)[0])


def ask_to_save(parent: QWidget, title: str, name: str, kind: str) -> Path | None:
    """The chosen path always has the ending of `name`."""
    ending = Path(name).suffix
    kinds = f"{kind} (*{ending})"
    path = _remembered(QFileDialog.getSaveFileName(parent, title, str(_folder() / name), kinds)[0])
    if path is None or path.suffix.lower() == ending:
        return path
    path = path.with_name(path.name + ending)  # the dialog asked about another name, if at all
    question = "A file of that name exists. Replace it?"
    if (
        path.exists()
        and QMessageBox.question(parent, title, question) != QMessageBox.StandardButton.Yes
    ):
        return None
    return path


def ask_for_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    names = QFileDialog.getOpenFileNames(parent, title, str(_folder()), kinds)[0]
    if names:
        _remembered(names[0])
    return list(map(Path, names))


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    return _remembered(QFileDialog.getExistingDirectory(parent, title, str(_folder())))
