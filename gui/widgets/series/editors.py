"""The form's editors for a channel and for the corrected units."""

from collections.abc import Mapping

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize
from PySide6.QtWidgets import QHBoxLayout, QStyledItemDelegate, QStyleOptionViewItem, QToolButton

from engine.inputs.fields import Field, as_text
from engine.inputs.problems import Row
from engine.inputs.units import UnitSystem
from engine.meters.series.fields import UNITS, ChannelName, corrections_in
from engine.meters.series.units import CELSIUS, KWH
from gui.widgets.cell_editor import CellEditor
from gui.widgets.form import DropDown
from gui.widgets.labels import Text


class RoomyRows(QStyledItemDelegate):
    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 4)


class ChannelEditor(CellEditor):
    def __init__(self, field: Field) -> None:
        super().__init__()
        self._field, self._chosen = field, ""
        self._names: list[str] = []
        self.box = DropDown()
        self.box.setAccessibleName(field.label)
        self.box.activated.connect(lambda at: self.edited.emit({field.name: self.box.itemData(at)}))
        self.setFocusProxy(self.box)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.box)
        self._fill()

    def offer(self, units: Mapping[str, str]) -> None:
        """The channels, with their units. The kind that the field wants comes first."""
        prefers = self._field.prefers if isinstance(self._field, ChannelName) else ""
        wanted = {"energy": KWH, "temperature": CELSIUS}.get(prefers)
        self._names = list(units)
        if wanted:
            self._names.sort(key=lambda name: (units[name] != wanted, bool(units[name])))
        self._fill()

    def show_row(self, row: Row, system: UnitSystem) -> None:
        if (chosen := as_text(row.get(self._field.name))) != self._chosen:
            self._chosen = chosen
            self._fill()

    def _fill(self) -> None:
        self.box.clear()
        self.box.addItem(self._field.hint or ("" if self._field.needed else "None"), None)
        for name in dict.fromkeys(filter(None, [*self._names, self._chosen])):
            self.box.addItem(name, name)
        self.box.setCurrentIndex(max(self.box.findData(self._chosen), 0))


class CorrectionsEditor(CellEditor):
    """They are made beside the plot; here they are listed, and can be taken back."""

    def __init__(self, field: Field) -> None:
        super().__init__()
        self.text, self.clear = Text(colour="muted"), QToolButton()
        self.clear.setText("Clear")
        self.clear.clicked.connect(lambda: self.edited.emit({UNITS.name: None}))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.text, 1)
        layout.addWidget(self.clear)

    def show_row(self, row: Row, system: UnitSystem) -> None:
        units = corrections_in(row.get(UNITS.name))
        self.text.setText("; ".join(f"{n}: {unit}" for n, unit in units.items()) or "None")
        self.clear.setVisible(bool(units))
