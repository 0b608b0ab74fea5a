"""A record's form, split into one page for each topic."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QScrollArea, QTabWidget, QVBoxLayout, QWidget

from engine.inputs.problems import Row
from engine.inputs.schema import Schema, Topic
from engine.inputs.units import UnitSystem
from gui.widgets.form import Editor, Editors, Form
from gui.widgets.labels import Text
from gui.widgets.parts import button_row


class FormPages(QWidget):
    edited = Signal(str, object)
    turned = Signal()

    def __init__(self, schema: Schema, topics: Sequence[Topic], editors: Editors) -> None:
        super().__init__()
        self._topics = topics
        self.pages = QTabWidget(documentMode=True)
        self.forms = [
            Form(replace(schema, fields=tuple(f for f in schema if f.group in t.groups)), editors)
            for t in topics
        ]
        self.editors: dict[str, Editor] = {
            name: e for form in self.forms for name, e in form.editors.items()
        }
        hint = Text("The fields in bold are enough for a first answer.", "muted")
        hint.setContentsMargins(10, 2, 6, 2)
        hint.setMinimumHeight(3 * hint.fontMetrics().lineSpacing() + 4)
        hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        for topic, form in zip(topics, self.forms, strict=True):
            form.edited.connect(self.edited)
            form.focused.connect(hint.setText)
            self.pages.addTab(_scrolling(form), topic.title)
        self.pages.currentChanged.connect(lambda _: hint.clear())
        self.pages.currentChanged.connect(self.turned)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.pages, 1)
        layout.addWidget(hint)

    @property
    def topic(self) -> Topic:
        return self._topics[self.pages.currentIndex()]

    def add_buttons(self, topic: Topic, actions: Sequence[QAction]) -> None:
        self.forms[self._topics.index(topic)].add_footer(button_row(actions))

    def turn_to(self, name: str) -> None:
        """Show the page that holds a field."""
        self.pages.setCurrentIndex(
            next(i for i, form in enumerate(self.forms) if name in form.editors)
        )

    def show_row(self, row: Row, system: UnitSystem) -> None:
        for form in self.forms:
            form.show_row(row, system)

    def suggest(self, name: str, words: Sequence[str]) -> None:
        next(form for form in self.forms if name in form.editors).suggest(name, words)


def _scrolling(form: Form) -> QScrollArea:
    scroller = QScrollArea(widgetResizable=True)
    scroller.setWidget(form)
    scroller.setFrameShape(QScrollArea.Shape.NoFrame)
    scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    scroller.setMinimumWidth(form.minimumSizeHint().width() + 20)
    return scroller
