"""Giving several sites the same entry."""

from dataclasses import replace

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from engine.inputs.fields import Field
from engine.inputs.problems import Problem, Row
from engine.inputs.schema import Schema
from engine.inputs.units import UnitSystem
from gui.widgets.form import DropDown, Form
from gui.widgets.labels import Text


class EditTogether(QDialog):
    def __init__(
        self, parent: QWidget, schema: Schema, what: str, first: Row, system: UnitSystem
    ) -> None:
        """`first` holds the entries of the first of them, which the form starts from."""
        super().__init__(parent)
        self.setWindowTitle(f"Edit {what} together")
        self._schema, self._first, self._system = schema, first, system
        self.cells: Row = {}
        self.field, self.form = DropDown(), Form(replace(schema, fields=(), mirrors=()))
        self.field.setAccessibleName("Entry")
        for field in sorted(schema, key=lambda one: one.label.lower()):
            self.field.addItem(field.label, field.name)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.confirm = buttons.button(kinds.Ok)
        self.confirm.setText(f"Change {what}")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._layout = QVBoxLayout(self)
        about = Text(f"Choose an entry, and give it the value that all {what} should have.")
        for part in (about, self.field, self.form, buttons):
            self._layout.addWidget(part)
        self.field.currentIndexChanged.connect(self._show_field)
        self.setMinimumWidth(440)
        self._show_field()

    def _show_field(self) -> None:
        field: Field = replace(self._schema[self.field.currentData()], group="", applies=None)
        old, self.form = self.form, Form(replace(self._schema, fields=(field,), mirrors=()))
        self._layout.replaceWidget(old, self.form)
        old.deleteLater()
        self.form.edited.connect(self._take)
        self._take(field.name, self._first)

    def _take(self, name: str, row: Row) -> None:
        self.cells = {name: row.get(name)}
        self.form.show_row(row, self._system)
        self.confirm.setEnabled(not isinstance(row.get(name), Problem))
