"""A view of the selected site: the form on the left, and its answer on the right."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from engine import audit
from engine.inputs.problems import Problem, Row
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.words import counted
from engine.job import Site
from engine.learning.study import has_study
from engine.progress import Progress
from engine.results.blocks import Block, Message
from gui.tabs.advice_page import MEASURES, AdvicePage
from gui.tabs.binding import Binding, Workspace
from gui.tabs.model_menu import ModelMenu
from gui.widgets.form import TYPING_PAUSE_MS, Editors, FormPages
from gui.widgets.notices import explain
from gui.widgets.parts import action, button_row
from gui.widgets.pictures import PhotoList, PictureReader
from gui.widgets.result_view import ResultView

_WARM_UP_AFTER_MS = 50


class SiteTab(QSplitter):
    shown = Signal(object)
    """With the values in the form, whenever they may have changed."""

    def __init__(self, binding: Binding, space: Workspace, editors: Editors | None = None) -> None:
        super().__init__()
        self.binding, self.space, self.kind = binding, space, binding.kind
        self._document, self._worker = space.document, space.worker
        self.list = space.lists[self.kind]
        self.commands: dict[str, QAction] = {}
        """The tab's own entries in the File menu."""
        self._warm = False
        self._described: tuple[object, ...] = ()
        self._advice: AdvicePage | None = None

        self.form = FormPages(binding.schema, (*binding.topics, MEASURES), editors or {})
        self.result = ResultView(space.worker)
        starters = [space.open_example, action(self, binding.import_label, self.choose_import)]
        if binding.has_template:
            starters.append(action(self, "Save a blank survey…", self.write_template))
        self._starters = button_row(starters)
        self.result.add_footer(self._starters)
        trainable = binding.is_analysis and has_study(binding.name)
        self.models = ModelMenu(binding.name, space) if trainable else None
        if self.models:
            self.list.add_to_bar(self.models)
        self._answer = QSplitter(Qt.Orientation.Vertical)
        self._answer.addWidget(self.result)
        for part in (self.form, self._answer):
            self.addWidget(part)
        self.setChildrenCollapsible(False)
        self.setStretchFactor(1, 1)
        self.setSizes([400, 960])

        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._update_result)
        self.form.edited.connect(self.edit)
        self.form.turned.connect(self.refresh)
        self._document.changed.connect(self.refresh)
        self._document.replaced.connect(self._start_over)

    @property
    def site(self) -> Site:
        return self._document.site(self.kind)

    @property
    def record(self) -> Record:
        """The site as this tab's analysis sees it, whether or not that is asked of it yet."""
        return Record(self.site.values, self.site.results.get(self.binding.name))

    @property
    def values(self) -> Row:
        """Those in the form."""
        return self.record.values

    @property
    def advice(self) -> AdvicePage:
        """Made when it is first wanted, since most of a window's tabs never show theirs."""
        if self._advice is None:
            self._advice = AdvicePage(self.space, self.kind, self.binding.name)
            self.form.add_footer(MEASURES, self._advice.forms)
            self._advice.focused.connect(self.form.hint.setText)
            self.add_above_result(self._advice)
        return self._advice

    def add_above_result(self, widget: QWidget) -> None:
        self._answer.insertWidget(0, widget)
        self._answer.setStretchFactor(self._answer.count() - 1, 1)

    def add_photos(self, topic: Topic) -> PhotoList:
        def keep(photos: tuple[Row, ...]) -> None:
            self.set_site(replace(self.site, photos=photos), "change of the photos")

        photos = PhotoList(PictureReader(self, self._worker, self._worker.failed.emit))
        photos.edited.connect(keep)
        self.shown.connect(lambda _: photos.show_photos(self.site.photos))
        self.form.add_footer(topic, photos)
        return photos

    def claims(self, path: Path) -> bool:
        """Whether a file is this tab's, whichever tab it is dropped on."""
        return False

    def choose_import(self) -> None:
        self.space.exchange.choose_import(self.binding.schema, self._take_imported)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Files that were dropped on the tab."""
        for path in paths:
            self.space.exchange.import_file(path, self.binding.schema, self._take_imported)

    def write_template(self) -> None:
        self.space.exchange.write_template(self.binding.schema)

    def _take_imported(self, records: list[Record]) -> str:
        self.list.append([Site.of(self.binding.name, one.values) for one in records], "import")
        return counted(len(records), self.kind)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._warm:
            QTimer.singleShot(_WARM_UP_AFTER_MS, self, self.warm_up)
        self.refresh()

    def warm_up(self) -> None:
        def suggest(words: Mapping[str, Sequence[str]]) -> None:
            for name, choices in words.items():
                self.form.suggest(name, choices)

        self._warm = True
        self._worker.submit(self, "warm up", lambda _: self.binding.warm_up(), suggest)

    def edit(self, name: str, values: Row, *, typed: bool = True) -> None:
        """Keystrokes in one field undo as one step."""
        if isinstance(values.get(name), Problem):
            self._pause.start()
        else:
            self._pause.stop()
        typing = name if typed and self.form.is_typed(name) else None
        self.set_site(self.edited(values), f"change of {self.binding.schema[name].label}", typing)

    def edited(self, values: Row) -> Site:
        return audit.edited(self.kind, self.site, values)

    def set_site(self, site: Site, text: str, typing: str | None = None) -> None:
        self._document.set_site(self.kind, site, text, typing, self.binding.name)

    def with_result(self, result: Row | None) -> Site | None:
        """The site with the result of `record`. None if the analysis is not asked of it."""
        name = self.binding.name
        return self.site.with_results(name, [result]) if name in self.site.results else None

    def _start_over(self) -> None:
        self.form.pages.setCurrentIndex(0)
        self.refresh()

    def refresh(self) -> None:
        """A tab out of view catches up when it is shown."""
        if not self.isVisible():
            self._worker.cancel(self, "describe")
            self._described = ()
            return
        self.form.show_row(self.values, self._document.job.units)
        self._starters.setVisible(not self.list.sites)
        advising = self.form.topic is MEASURES
        if advising or self._advice:
            self.advice.setVisible(advising)
        self.result.setVisible(not advising)
        self.shown.emit(self.values)
        if self._pause.isActive():
            self._worker.cancel(self, "describe")
            self._described = ()
        else:
            self._update_result()

    def _update_result(self) -> None:
        binding, record, topic = self.binding, self.record, self.form.topic
        system, model = self._document.job.units, self._document.job.models.get(binding.name)
        asked = (record.values, record.result, system, topic, model, self._document.job.currency)
        if topic is MEASURES or not record.values:
            self._worker.cancel(self, "describe")
            self._described = ()
            self.result.show_blocks([Message(topic.welcome)])
        elif self._described != asked:
            self._described = asked

            def describe(progress: Progress) -> tuple[Record, Sequence[Block]]:
                done = record
                if binding.is_analysis:
                    (done,) = audit.calculate(binding.name, [record], progress, model)
                progress(0.5, "")
                return done, binding.describe(topic, done, system, model)

            title = binding.title if binding.slow and record.result is None else ""
            self._worker.submit(
                self, "describe", describe, self._show, failed=self._show_error, title=title
            )
        if not self._worker.is_running(self, "describe"):
            self.list.calculate()

    def _show_error(self, error: BaseException) -> None:
        """The last result must not stay up as if it were this site's."""
        self.result.show_blocks([Message(explain(error), "warning")])
        self.list.calculate()

    def _show(self, described: tuple[Record, Sequence[Block]]) -> None:
        record, blocks = described
        self.result.show_blocks(blocks)
        if self.record.result is None and (site := self.with_result(record.result)):
            self._described = (record.values, record.result, *self._described[2:])
            self._document.take_result(self.kind, site)
        else:
            self.list.calculate()
