"""What a tab is given: its analysis in the engine, and its place in the window."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from engine.analysis import Model
from engine.inputs.records import Record
from engine.inputs.schema import Schema, Topic
from engine.inputs.units import UnitSystem
from engine.job import ANALYSES, Kind
from engine.results.blocks import Block
from gui.document import Document
from gui.exchange import Exchange
from gui.site_list import SiteList
from gui.widgets.worker import Worker


@dataclass(frozen=True)
class Binding:
    """The functions run in the background, and import the engine's heavy modules there."""

    name: str
    """That of its analysis, or of the kind of site for a tab that only holds entries."""
    title: str
    schema: Schema
    topics: Sequence[Topic]
    warm_up: Callable[[], Mapping[str, Sequence[str]]]
    """Loads the model when the tab is first shown. Returns the words to suggest in each field."""
    describe: Callable[[Topic, Record, UnitSystem, Model], Sequence[Block]]
    method: Callable[[Model], Sequence[Block]] | None
    import_label: str
    has_template: bool = False
    slow: bool = False
    """One site can take a second or more, so its calculation shows progress."""

    @property
    def is_analysis(self) -> bool:
        return self.name in ANALYSES

    @property
    def kind(self) -> Kind:
        return ANALYSES.get(self.name, "building")


@dataclass(frozen=True)
class Workspace:
    window: QWidget
    document: Document
    worker: Worker
    exchange: Exchange
    lists: Mapping[Kind, SiteList]
    open_example: QAction
    show_tab: Callable[[QWidget], None]
