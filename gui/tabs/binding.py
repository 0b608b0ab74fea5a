"""What a tab is given: its subject in the engine, and its place in the window."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from engine.analysis import Model
from engine.inputs.records import Record
from engine.inputs.schema import Schema, Topic
from engine.inputs.units import UnitSystem
from engine.learning.study import has_study
from engine.progress import Progress
from engine.reporting import subject_named
from engine.results.blocks import Block
from gui.document import Document
from gui.exchange import Exchange
from gui.widgets.site_table import TableColumn
from gui.widgets.worker import Worker


@dataclass(frozen=True)
class Binding:
    """The functions run in the background, and import the engine's heavy modules there."""

    name: str
    title: str
    schema: Schema
    columns: Sequence[TableColumn]
    topics: Sequence[Topic]
    warm_up: Callable[[], Mapping[str, Sequence[str]]]
    """Loads the model when the tab is first shown. Returns the words to suggest in each field."""
    describe: Callable[[Topic, Record, UnitSystem, Model], Sequence[Block]]
    method: Callable[[Model], Sequence[Block]]
    import_label: str
    answer_beside: str = ""
    """A field on the page that an opened job starts at, if that is not the first."""
    has_template: bool = False
    slow: bool = False
    """One record can take a second or more, so its calculation shows progress."""

    @property
    def trainable(self) -> bool:
        return has_study(self.name)

    def calculate(
        self, records: Sequence[Record], progress: Progress, model: Model
    ) -> Sequence[Record]:
        return subject_named(self.name).calculate(records, progress, model)


@dataclass(frozen=True)
class Workspace:
    window: QWidget
    document: Document
    worker: Worker
    exchange: Exchange
    open_example: QAction
