"""What the window opens on: three ways to start, and the recent jobs."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QPalette, QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui.job_files import recent_paths
from gui.widgets.labels import Text
from gui.widgets.parts import button_row

_WIDTH = 720


class StartPage(QWidget):
    chosen = Signal(Path)
    """With a recent job."""

    def __init__(self, ways: Sequence[QAction], others: Sequence[QAction]) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        title = Text("What are you auditing?", "estimated", bold=True, size=1.8)
        self.buttons, row = list(map(_large_button, ways)), QHBoxLayout()
        for button in self.buttons:
            row.addWidget(button)
        self._heading, self.recent = Text("Recent jobs", bold=True), QListWidget()
        self.recent.setAccessibleName("Recent jobs")
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setSpacing(2)
        self.recent.itemActivated.connect(self._open)

        column = QWidget()
        column.setMaximumWidth(_WIDTH)
        inner, outer = QVBoxLayout(column), QHBoxLayout(self)
        inner.setSpacing(12)
        inner.addStretch(1)
        inner.addWidget(title)
        inner.addLayout(row)
        inner.addWidget(button_row(others))
        inner.addWidget(self._heading)
        inner.addWidget(self.recent, 2)
        inner.addStretch(1)
        outer.addWidget(column)
        self.setFocusProxy(self.buttons[0])

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        for path in recent_paths():
            item = QListWidgetItem(f"{path.stem}    ({path.parent})", self.recent)
            item.setData(Qt.ItemDataRole.UserRole, str(path))
        for part in (self._heading, self.recent):
            part.setVisible(bool(self.recent.count()))

    def _open(self, item: QListWidgetItem) -> None:
        self.chosen.emit(Path(item.data(Qt.ItemDataRole.UserRole)))


def _large_button(way: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(way)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    button.setIconSize(QSize(48, 48))
    button.setMinimumHeight(130)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    return button
