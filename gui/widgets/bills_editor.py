"""A site's bills on a form, and the grid in which they are typed or pasted."""

import datetime as dt
from collections.abc import Callable

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QCompleter,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from engine.inputs.dates import Date, date_readings, day_order, period_in_words
from engine.inputs.fields import Choice, Field
from engine.inputs.numbers import decimal_mark
from engine.inputs.problems import Cell, InputError, Problem, Row
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from engine.readers.bills import pasted_bills
from engine.site.billing_year import year_of
from engine.site.bills import BILL, Bill, bills_cell, bills_in, with_plain_amount
from engine.site.ledger import ledger
from engine.site.meters import Meter, Span
from gui import theme
from gui.widgets.labels import Text, tooltip
from gui.widgets.parts import CellEditor, fit_to_screen, open_dialog
from gui.widgets.tables import NO_INDEX, Index

# A grid of bills to type in, or to paste into from a spreadsheet.

_Role = Qt.ItemDataRole
_FIELDS = [BILL[name] for name in Bill._fields if name != "row"]
_NUMBERS = ("amount", "cost", "temperature_c", "demand_kw", "heat_content", "demand_cost")
_WIDTHS = (110, 90, 90, 85, 65, 80, 75, 175, 100, 85, 85, 95, 130)
_NOTES = ["correction", "leave out", "keep", "first bill", "final bill"]
Texts = dict[tuple[int, int], str]


class BillsModel(QAbstractTableModel):
    """It ends in an empty row, to type the next bill in."""

    changed = Signal()

    def __init__(self, bills: list[Bill], system: UnitSystem, parent: QObject) -> None:
        super().__init__(parent)
        self.bills, self._system = bills, system

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self.bills) + 1

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(_FIELDS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Horizontal:
            field = _FIELDS[section]
            if role == _Role.ToolTipRole:
                return tooltip(field.help)
            return field.header(self._system) if role == _Role.DisplayRole else None
        if role != _Role.DisplayRole:
            return None
        if section == len(self.bills):
            return "+"
        return BILL["row"].show(self.bills[section].row, self._system) or section + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        field = _FIELDS[index.column()]
        cell = (
            getattr(self.bills[index.row()], field.name) if index.row() < len(self.bills) else None
        )
        if role in (_Role.DisplayRole, _Role.EditRole):
            return field.show(cell, self._system)
        if role == _Role.TextAlignmentRole and field.name in _NUMBERS:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if isinstance(cell, Problem) and role == _Role.BackgroundRole:
            return QColor(theme.current().warning_paper)
        if isinstance(cell, Problem) and role == _Role.ToolTipRole:
            return tooltip(cell.sentence)
        return None

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        if value != self.data(index):
            self.enter({(index.row(), index.column()): str(value)})
        return True

    def enter(self, texts: Texts) -> None:
        """The texts tell one another's decimal mark and order of day and month."""
        bills, decimal = list(self.bills), decimal_mark(texts.values())
        dates = [text for (_, column), text in texts.items() if isinstance(_FIELDS[column], Date)]
        order = day_order(dates)
        for (row, column), text in sorted(texts.items()):
            while row >= len(bills) and text.strip():
                bills.append(_next_after(bills[-1]) if bills else Bill())
            if row < len(bills):
                field = _FIELDS[column]
                raw: str | dt.date = text
                if isinstance(field, Date) and order:
                    raw = date_readings(text).get(order, text)
                cell = field.parse(raw, field.unit(self._system), decimal)
                bill = bills[row]._replace(**{field.name: cell})
                if field.name == "amount" and isinstance(cell, str):  # typed with its unit
                    plain = with_plain_amount(bill._replace(unit=None))
                    bill = plain._replace(unit=plain.unit or bill.unit)
                bills[row] = bill
        self.set_bills(bills)

    def set_bills(self, bills: list[Bill]) -> None:
        before, after = len(self.bills), len(bills)
        if after > before:
            self.beginInsertRows(NO_INDEX, before + 1, after)
        elif after < before:
            self.beginRemoveRows(NO_INDEX, after + 1, before)
        self.bills = bills
        if after != before:
            (self.endInsertRows if after > before else self.endRemoveRows)()
        self.dataChanged.emit(self.index(0, 0), self.index(after, len(_FIELDS) - 1))
        self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, after)
        self.changed.emit()


def _next_after(bill: Bill) -> Bill:
    """A new bill is of the same meter unless it says otherwise."""
    return Bill(fuel=bill.fuel, unit=bill.unit, meter=bill.meter, heat_content=bill.heat_content)


class _Completing(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        line, field = QLineEdit(parent), _FIELDS[index.column()]
        words = list(field.labels.values()) if isinstance(field, Choice) else []
        completer = QCompleter(_NOTES if field.name == "note" else words, line)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        line.setCompleter(completer)
        line.setPlaceholderText(field.hint)
        return line


class BillsGrid(QTableView):
    refused = Signal(str)

    def __init__(self, bills: list[Bill], system: UnitSystem) -> None:
        super().__init__()
        self.sheet = BillsModel(bills, system, self)
        self.setModel(self.sheet)
        self.setItemDelegate(_Completing(self))
        self.setAccessibleName("Bills")
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setStretchLastSection(True)
        for column, width in enumerate(_WIDTHS):
            self.setColumnWidth(column, width)
        self.setCurrentIndex(self.sheet.index(len(bills), 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            if self.selectionModel().selectedRows():
                self.remove_rows()
            else:
                self.sheet.enter({(at.row(), at.column()): "" for at in self.selectedIndexes()})
        else:
            super().keyPressEvent(event)

    def remove_rows(self) -> None:
        rows = {index.row() for index in self.selectedIndexes()}
        self.clearSelection()
        self.sheet.set_bills([b for row, b in enumerate(self.sheet.bills) if row not in rows])

    def paste(self) -> None:
        """A table with its header is added as it is. Bare cells go in from the current one."""
        text, at = QApplication.clipboard().text(), self.currentIndex()
        try:
            table = pasted_bills(text) if "\n" in text.strip() else None
        except InputError as refusal:
            self.refused.emit(str(refusal))
            return
        if table is not None:
            self.sheet.set_bills([*self.sheet.bills, *table])
            return
        rows = [line.split("\t") for line in text.splitlines() if line.strip()]
        top, left = max(at.row(), 0), max(at.column(), 0)
        if left + max(map(len, rows), default=0) > len(_FIELDS):
            self.refused.emit("That has too many columns. Copy the table with its header row.")
            return
        self.sheet.enter({
            (top + down, left + across): cell
            for down, row in enumerate(rows)
            for across, cell in enumerate(row)
        })  # fmt: skip


# A record's bills on a form: what they are in a line, and the dialog that edits them.

_HOW = (
    "Type a bill in each row, or paste from a spreadsheet. A delivery needs only its end date. "
    "Of two bills with the same dates, remove one or write “correction” in the right one's note."
)
_MOST_REMARKS = 4


class BillsDialog(QDialog):
    def __init__(self, parent: QWidget, bills: list[Bill], system: UnitSystem, site: Row) -> None:
        super().__init__(parent)
        self.setWindowTitle("Bills")
        self.grid, self._site = BillsGrid(bills, system), site
        self.found, self.warnings = Text(), Text(colour="warning")
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        for text, run in (("&Paste", self.grid.paste), ("&Remove rows", self.grid.remove_rows)):
            buttons.addButton(text, QDialogButtonBox.ButtonRole.ResetRole).clicked.connect(run)
        layout = QVBoxLayout(self)
        for part in (Text(_HOW, "muted"), self.grid, self.found, self.warnings, buttons):
            layout.addWidget(part)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.grid.sheet.changed.connect(self._check)
        self.grid.refused.connect(self.warnings.say)
        self._check()
        fit_to_screen(self, 1340, 600)

    @property
    def bills(self) -> list[Bill]:
        """Without rows that hold no figure and no date."""
        bills = self.grid.sheet.bills
        return [b for b in bills if (b.start, b.end, b.amount, b.cost) != (None,) * 4]

    def _by_weather(self, meter: Meter, window: Span) -> list[float] | None:
        from engine.benchmarking.energy.weather import likely_use  # it loads numpy

        return likely_use(self._site, meter, window)

    def _check(self) -> None:
        year = year_of(ledger(self.bills), None, self._by_weather)
        whole = f" They give the year {period_in_words(year.start, year.end)}." if year.kwh else ""
        self.found.say(f"{counted(len(self.bills), 'bill')}.{whole}")
        unshown = year.remarks[_MOST_REMARKS:]
        more = [f"And {len(unshown)} more."] if unshown else []
        self.warnings.say("\n".join(year.remarks[:_MOST_REMARKS] + more))


class BillsEditor(CellEditor):
    import_asked = Signal()

    def __init__(self, field: Field) -> None:
        super().__init__()
        self._field, self._system = field, UnitSystem.SI
        self._cell: Cell = None
        self._site: Row = {}
        self.edit, self.fetch = QPushButton("Enter…"), QPushButton("Import…")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        runs: tuple[Callable[[], None], ...] = self._open, self.import_asked.emit
        for button, run in zip((self.edit, self.fetch), runs, strict=True):
            button.clicked.connect(run)
            layout.addWidget(button)
        self.setFocusProxy(self.edit)

    def show_row(self, row: Row, system: UnitSystem) -> None:
        cell, self._system, self._site = row.get(self._field.name), system, row
        if cell != self._cell:
            self._cell = cell
            self.edit.setText(f"{self._field.show(cell, system) or 'Enter'}…")

    def _open(self) -> None:
        dialog = BillsDialog(self, bills_in(self._cell), self._system, self._site)

        def keep() -> None:
            if (cell := bills_cell(dialog.bills)) != self._cell:
                self.edited.emit({self._field.name: cell})

        dialog.accepted.connect(keep)
        open_dialog(dialog)
