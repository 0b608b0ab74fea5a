"""The table of trended points that the auditor corrects, and the list of the report's charts."""

from collections.abc import Mapping
from contextlib import suppress

from PySide6.QtCore import (
    QAbstractItemModel,
    QSettings,
    Qt,
    Signal,
)
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QListWidget,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from engine.faults.trends.roles import ROLES, Point, corrections_cell, corrections_in
from engine.faults.views import View, views_cell, views_in
from engine.inputs.dates import period_in_words
from engine.inputs.fields import Field
from engine.inputs.problems import Row
from engine.inputs.units import UnitSystem
from gui.widgets.parts import CellEditor
from gui.widgets.series.drawing import DAY
from gui.widgets.tables import Index

_SETTING, _MOST_REMEMBERED = "corrected points", 2_000
_NAME, _EQUIPMENT, _ROLE, _CLOSED = range(4)
_UNUSED = "Not used"
_ROLE_OF_LABEL = {_UNUSED: ""} | {role.label: name for name, role in ROLES.items()}


def remembered_points() -> dict[str, Point]:
    """The corrections that were made on this computer, by the point's name."""
    with suppress(ValueError):
        return corrections_in(str(QSettings().value(_SETTING, "")))
    return {}


def remember_points(changes: Mapping[str, Point | None]) -> None:
    """None forgets a point."""
    kept = [(name, point) for name, point in {**remembered_points(), **changes}.items() if point]
    QSettings().setValue(_SETTING, corrections_cell(dict(kept[-_MOST_REMEMBERED:])) or "")


class _RoleChooser(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        box = QComboBox(parent)
        box.addItems(list(_ROLE_OF_LABEL))
        box.setMaxVisibleItems(20)
        box.activated.connect(lambda: self.commitData.emit(box))
        return box

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        editor.setProperty("currentText", index.data())

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        model.setData(index, editor.property("currentText"))


class PointTable(QTableWidget):
    corrected = Signal(str, object)
    """With a channel's name and its `Point`."""

    def __init__(self) -> None:
        super().__init__(0, 4)
        self._shown: Mapping[str, Point] = {}
        self.setAccessibleName("Points")
        self.setHorizontalHeaderLabels(["Point", "Equipment", "Read as", "100 % is shut"])
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(
            _CLOSED, QHeaderView.ResizeMode.ResizeToContents
        )
        self.setItemDelegateForColumn(_ROLE, _RoleChooser(self))
        self.setEditTriggers(self.editTriggers() | QTableWidget.EditTrigger.SelectedClicked)
        self.setTabKeyNavigation(False)
        self.itemChanged.connect(self._correct)

    def show_points(self, points: Mapping[str, Point], corrected: Mapping[str, Point]) -> None:
        """The auditor's own are in bold."""
        self._shown = points
        self.blockSignals(True)
        self.setRowCount(len(points))
        for row, (name, point) in enumerate(points.items()):
            role = ROLES.get(point.role)
            texts = (name, point.equipment, role.label if role else _UNUSED, "")
            for column, text in enumerate(texts):
                item = QTableWidgetItem(text)
                if column in (_NAME, _CLOSED):
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                if column == _CLOSED and role and role.signal == "command":
                    state = Qt.CheckState
                    item.setCheckState(state.Checked if point.reversed else state.Unchecked)
                font = self.font()
                font.setBold(name in corrected)
                item.setFont(font)
                self.setItem(row, column, item)
        self.blockSignals(False)

    def _correct(self, item: QTableWidgetItem) -> None:
        name, point = list(self._shown.items())[item.row()]
        if item.column() == _EQUIPMENT:
            point = point._replace(equipment=item.text().strip())
        elif item.column() == _ROLE:
            point = point._replace(role=_ROLE_OF_LABEL[item.text()], reversed=None)
        else:
            point = point._replace(reversed=item.checkState() == Qt.CheckState.Checked)
        self.corrected.emit(name, point)


class ChartsEditor(CellEditor):
    """They are chosen on the plot; here they are listed, and can be taken out."""

    wide = True

    def __init__(self, field: Field) -> None:
        super().__init__()
        self._field = field
        self._views: list[View] = []
        self.list, self.remove = QListWidget(), QPushButton("Take out of the report")
        self.list.setAccessibleName(field.label)
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.remove.clicked.connect(self._remove)
        self.setFocusProxy(self.list)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.list)
        layout.addWidget(self.remove, alignment=Qt.AlignmentFlag.AlignLeft)

    def show_row(self, row: Row, system: UnitSystem) -> None:
        if (views := views_in(row.get(self._field.name))) != self._views:
            self._views = views
            self.list.clear()
            for view in views:
                days = period_in_words(view.start // DAY, -(-view.end // DAY))
                self.list.addItem(f"{view.title}, {days}")
            self.list.setCurrentRow(len(views) - 1)
        self.remove.setEnabled(bool(views))

    def _remove(self) -> None:
        kept = [view for at, view in enumerate(self._views) if at != self.list.currentRow()]
        self.edited.emit({self._field.name: views_cell(kept)})
