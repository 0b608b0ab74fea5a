"""The base of a form's editors for what a line or a list cannot hold, such as bills or a series."""

from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.inputs.problems import Row
from engine.inputs.units import UnitSystem


class CellEditor(QWidget):
    edited = Signal(object)
    """With the cells that change, by name. They make one undo step; None clears a cell."""
    wide: ClassVar[bool] = False
    """Takes the form's whole width, under its label."""

    def show_row(self, row: Row, system: UnitSystem) -> None:
        """Called with the whole record after every edit of the job, so it must be quick."""
        raise NotImplementedError
