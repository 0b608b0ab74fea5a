"""Editors for a report's details: text of several lines, and the logo."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPlainTextEdit, QPushButton, QVBoxLayout

from engine.inputs.attachments import Attachment
from engine.inputs.fields import Field
from engine.inputs.problems import Row
from engine.inputs.units import UnitSystem
from gui.report.pictures import PictureReader
from gui.widgets.cell_editor import CellEditor


class LinesEditor(CellEditor):
    wide = True

    def __init__(self, field: Field, lines: int) -> None:
        super().__init__()
        self._name, self.box = field.name, QPlainTextEdit(tabChangesFocus=True)
        self.box.setAccessibleName(field.label)
        self.box.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)
        self.box.textChanged.connect(
            lambda: self.edited.emit({self._name: self.box.toPlainText() or None})
        )
        self.setFocusProxy(self.box)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.box)

    def show_row(self, row: Row, system: UnitSystem) -> None:
        if (text := str(row.get(self._name, ""))) != self.box.toPlainText():
            self.box.blockSignals(True)
            self.box.setPlainText(text)
            self.box.blockSignals(False)


class LogoEditor(CellEditor):
    wide = True

    def __init__(self, field: Field, reader: PictureReader) -> None:
        super().__init__()
        self._name, self._shown, self._picture = field.name, b"", QLabel()
        self.choose, self.remove = QPushButton("Choose…"), QPushButton("Remove")
        self.choose.clicked.connect(
            lambda: reader.choose(lambda found: self.edited.emit({self._name: found[0]}))
        )
        self.remove.clicked.connect(lambda: self.edited.emit({self._name: None}))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._picture, 1)
        for button in (self.choose, self.remove):
            button.setAutoDefault(False)
            layout.addWidget(button)

    def show_row(self, row: Row, system: UnitSystem) -> None:
        logo = row.get(self._name)
        content = logo.content if isinstance(logo, Attachment) else b""
        self.remove.setEnabled(bool(content))
        if content is not self._shown:
            self._shown, picture = content, QPixmap()
            if picture.loadFromData(content):
                smooth = Qt.TransformationMode.SmoothTransformation
                picture = picture.scaled(110, 44, Qt.AspectRatioMode.KeepAspectRatio, smooth)
            self._picture.setPixmap(picture)
