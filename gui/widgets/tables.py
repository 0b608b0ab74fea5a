"""The view that every long table is shown in."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

Index = QModelIndex | QPersistentModelIndex
NO_INDEX = QModelIndex()


class _Header(QHeaderView):
    def paintEvent(self, event: QPaintEvent) -> None:
        """For the same reason as the table's."""
        super().paintEvent(event)


class PlainTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        across, down = _Header(Qt.Orientation.Horizontal), _Header(Qt.Orientation.Vertical)
        for header in (across, down):
            header.setSectionsClickable(True)
        across.setStretchLastSection(True)
        down.setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.setHorizontalHeader(across)
        self.setVerticalHeader(down)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Painting from Python keeps hold of the interpreter. Qt by itself asks for it anew for
        each property of each cell, and waits behind background work every time."""
        super().paintEvent(event)
