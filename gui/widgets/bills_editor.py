"""A record's bills on a form: what they are in a line, and the dialog that edits them."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from engine.inputs.fields import Field
from engine.inputs.problems import Cell, Row
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from engine.meters.bills.bill import Bill, bills_cell, bills_in
from engine.meters.bills.periods import ledger, span_in_words
from engine.meters.bills.year import year_of
from gui.widgets.bills_grid import BillsGrid
from gui.widgets.cell_editor import CellEditor
from gui.widgets.labels import Text
from gui.widgets.parts import fit_to_screen, open_dialog

_HOW = (
    "Type a bill in each row, or paste from a spreadsheet. A delivery needs only its end date. "
    "Of two bills with the same dates, remove one or write “correction” in the right one's note."
)
_MOST_REMARKS = 4


class BillsDialog(QDialog):
    def __init__(self, parent: QWidget, bills: list[Bill], system: UnitSystem) -> None:
        super().__init__(parent)
        self.setWindowTitle("Bills")
        self.grid = BillsGrid(bills, system)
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
        fit_to_screen(self, 1120, 600)

    @property
    def bills(self) -> list[Bill]:
        """Without rows that hold no figure and no date."""
        bills = self.grid.sheet.bills
        return [b for b in bills if (b.start, b.end, b.amount, b.cost) != (None,) * 4]

    def _check(self) -> None:
        year = year_of(ledger(self.bills))
        whole = f" They give the year {span_in_words(year.start, year.end)}." if year.kwh else ""
        self.found.say(f"{counted(len(self.bills), 'bill')}.{whole}")
        more = [f"And {len(year.remarks) - _MOST_REMARKS} more."] * (
            len(year.remarks) > _MOST_REMARKS
        )
        self.warnings.say("\n".join(year.remarks[:_MOST_REMARKS] + more))


class BillsEditor(CellEditor):
    import_asked = Signal()

    def __init__(self, field: Field) -> None:
        super().__init__()
        self._field, self._system = field, UnitSystem.SI
        self._cell: Cell = None
        self.edit, self.fetch = QPushButton("Enter…"), QPushButton("Import…")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        runs: tuple[Callable[[], None], ...] = self._open, self.import_asked.emit
        for button, run in zip((self.edit, self.fetch), runs, strict=True):
            button.clicked.connect(run)
            layout.addWidget(button)
        self.setFocusProxy(self.edit)

    def show_row(self, row: Row, system: UnitSystem) -> None:
        cell, self._system = row.get(self._field.name), system
        if cell != self._cell:
            self._cell = cell
            self.edit.setText(f"{self._field.show(cell, system) or 'Enter'}…")

    def _open(self) -> None:
        dialog = BillsDialog(self, bills_in(self._cell), self._system)

        def keep() -> None:
            if (cell := bills_cell(dialog.bills)) != self._cell:
                self.edited.emit({self._field.name: cell})

        dialog.accepted.connect(keep)
        open_dialog(dialog)
