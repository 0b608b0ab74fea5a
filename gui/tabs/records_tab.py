"""A tab of records: the form on the left, its result on the right, all records underneath."""

from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QLineEdit, QSplitter, QWidget

from engine.inputs.problems import Problem, Row, with_cells
from engine.inputs.records import Record
from engine.inputs.words import counted
from engine.progress import Progress
from engine.results.blocks import Block, Message
from gui.document import Focus
from gui.tabs.binding import Binding, Workspace
from gui.tabs.model_menu import ModelMenu
from gui.widgets.form import TYPING_PAUSE_MS, Editors, FormPages
from gui.widgets.notices import explain
from gui.widgets.parts import action, button_row
from gui.widgets.result_view import ResultView
from gui.widgets.site_table import RecordTable

_WARM_UP_AFTER_MS = 50


class RecordsTab(QSplitter):
    """Each subject's tab is a subclass, made from a `Workspace` alone."""

    shown = Signal(object)
    """With the values of the record in the form, whenever it or they may have changed."""

    def __init__(self, subject: Binding, space: Workspace, editors: Editors | None = None) -> None:
        super().__init__(Qt.Orientation.Vertical)
        document, worker = space.document, space.worker
        self.subject, self.space, self._document, self._worker = subject, space, document, worker
        self.commands: dict[str, QAction] = {}
        """The tab's own entries in the File menu."""
        self._warm = False
        self.current = 0
        self._described: tuple[object, ...] = ()
        self.add = action(self, f"&Add {subject.schema.noun}", self._add, "Ctrl+Shift+N")
        self.duplicate = action(self, "D&uplicate", self._duplicate, "Ctrl+D")
        self.delete = action(self, "&Delete", self._delete, "Del")
        self.recalculate = action(self, "Re&calculate all", self._recalculate)
        self.edit_commands = (self.add, self.duplicate, self.delete, self.recalculate)
        self.form = FormPages(subject.schema, subject.topics, editors or {})
        self.result = ResultView(worker)
        self.table = RecordTable(
            subject.schema, subject.columns, [self.add, self.duplicate, self.delete], worker
        )
        self.delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.table.view.addActions([self.duplicate, self.delete])
        self.table.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        starters = [space.open_example, action(self, subject.import_label, self.choose_import)]
        if subject.has_template:
            starters.append(action(self, "Save a blank survey…", self.write_template))
        self._starters = button_row(starters)
        self.models = ModelMenu(subject.name, space) if subject.trainable else None
        if self.models:
            self.table.add_to_bar(self.models)
        self.result.add_footer(self._starters)
        self._lay_out()
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._update_result)
        self.form.edited.connect(self.edit)
        self.form.turned.connect(self._update_result)
        self.table.picked.connect(lambda row: self._refresh((subject.name, row)))
        self.table.view.selectionModel().selectionChanged.connect(self._enable_actions)
        self.table.model.modelReset.connect(self._enable_actions)
        document.changed.connect(self._refresh)
        document.replaced.connect(self._start_over)
        self._refresh(None)

    def _lay_out(self) -> None:
        across, self._answer = QSplitter(), QSplitter(Qt.Orientation.Vertical)
        self._answer.addWidget(self.result)
        for splitter, parts, sizes, stretched in (
            (across, (self.form, self._answer), [380, 980], 1),
            (self, (across, self.table), [480, 150], 0),
        ):
            for part in parts:
                splitter.addWidget(part)
            splitter.setChildrenCollapsible(False)
            splitter.setStretchFactor(stretched, 1)
            splitter.setSizes(sizes)

    def add_above_result(self, widget: QWidget) -> None:
        self._answer.insertWidget(0, widget)
        self._answer.setStretchFactor(1, 1)

    def claims(self, path: Path) -> bool:
        """Whether a file is this tab's, whichever tab it is dropped on."""
        return False

    def choose_import(self) -> None:
        self.space.exchange.choose_import(self.subject.schema, self._take_imported)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Files that were dropped on the tab."""
        for path in paths:
            self.space.exchange.import_file(path, self.subject.schema, self._take_imported)

    def write_template(self) -> None:
        self.space.exchange.write_template(self.subject.schema)

    def _take_imported(self, records: list[Record]) -> str:
        self.append(records, "import")
        return counted(len(records), self.subject.schema.noun)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._warm:
            self._warm = True
            QTimer.singleShot(_WARM_UP_AFTER_MS, self, self.warm_up)
        self._update_result()

    def warm_up(self) -> None:
        def suggest(words: Mapping[str, Sequence[str]]) -> None:
            for name, choices in words.items():
                self.form.suggest(name, choices)

        self._worker.submit(self, "warm up", lambda _: self.subject.warm_up(), suggest)

    @property
    def records(self) -> tuple[Record, ...]:
        return self._document.records(self.subject.name)

    @property
    def values(self) -> Row:
        """Those in the form."""
        return self.records[self.current].values if self.records else {}

    def chosen(self) -> list[Record]:
        """The selected records, or else the one in the form."""
        rows = self.table.selected() or [self.current][: len(self.records)]
        return [self.records[row] for row in rows]

    def append(self, records: Sequence[Record], text: str) -> None:
        self.replace([*self.records, *records], text, len(self.records))

    def replace(self, records: Sequence[Record], text: str, row: int) -> None:
        """Make these the tab's records in one undo step, and show the one at `row`."""
        self.table.clear_filter()
        self._set(records, text, row)

    def _enable_actions(self) -> None:
        """A record that the filter hides is never deleted."""
        for acts_on_selection in (self.duplicate, self.delete):
            acts_on_selection.setEnabled(self.table.view.selectionModel().hasSelection())
        self.recalculate.setEnabled(bool(self.records))

    def _set(self, records: Sequence[Record], text: str, row: int, typing: Hashable = None) -> None:
        self._document.set_records(self.subject.name, records, text, row, typing)

    def edit(self, name: str, values: Row) -> None:
        if isinstance(values.get(name), Problem):
            self._pause.start()
        else:
            self._pause.stop()
        records = list(self.records) or [Record()]
        records[self.current] = Record(values)
        field = self.subject.schema[name]
        keystroke = isinstance(self.form.editors.get(name), QLineEdit)
        self._set(records, f"change of {field.label}", self.current, name if keystroke else None)

    def _add(self) -> None:
        self.append([Record({})], f"new {self.subject.schema.noun}")
        self.form.turn_to(self.subject.schema.identity.name)
        self.form.editors[self.subject.schema.identity.name].setFocus()

    def _duplicate(self) -> None:
        name = self.subject.schema.identity.name
        copies = [
            Record(with_cells(r.values, {name: f"{r.text(name)} copy" if r.text(name) else None}))
            for r in self.chosen()
        ]
        self.append(copies, "duplicate")

    def _delete(self) -> None:
        rows = set(self.table.selected())
        kept = [record for row, record in enumerate(self.records) if row not in rows]
        self._set(kept, f"deletion of {counted(len(rows), self.subject.schema.noun)}", min(rows))

    def _recalculate(self) -> None:
        self._document.recalculate([self.subject.name])

    def _start_over(self) -> None:
        self._worker.cancel(self, "calculate")
        self._refresh((self.subject.name, 0))
        opens_at = self.subject.answer_beside if self.records else ""
        self.form.turn_to(opens_at or self.subject.schema.identity.name)
        self.table.clear_filter()

    def _refresh(self, focus: Focus) -> None:
        records, system = self.records, self._document.job.units
        row = focus[1] if focus and focus[0] == self.subject.name else self.current
        self.current = max(min(row, len(records) - 1), 0)
        self.form.show_row(self.values, system)
        self.table.show_records(records, system, self.current)
        self._starters.setVisible(not records)
        self.shown.emit(self.values)
        self._enable_actions()
        if self._pause.isActive():
            self._worker.cancel(self, "describe")
            self._described = ()
        else:
            self._update_result()

    def _update_result(self) -> None:
        subject, records, system = self.subject, self.records, self._document.job.units
        record, topic = records[self.current] if records else None, self.form.topic
        model = self._document.job.models.get(subject.name)
        if not self.isVisible():
            record = None  # so it is calculated with the others, and described when it is shown
        if record is None or not record.values:
            self._worker.cancel(self, "describe")
            self._described = ()
            self.result.show_blocks([Message(topic.welcome)])
        elif self._described != (record, system, topic):
            self._described = (record, system, topic)

            def describe(progress: Progress) -> tuple[Record, Sequence[Block]]:
                (calculated,) = subject.calculate([record], progress, model)
                progress(0.5, "")
                return calculated, subject.describe(topic, calculated, system, model)

            title = subject.title if subject.slow and record.result is None else ""
            self._worker.submit(
                self, "describe", describe, self._show, failed=self._show_error, title=title
            )
        pending = [r for r in records if r.result is None and r is not record]
        if pending and not self._worker.is_running(self, "calculate"):
            self._worker.submit(
                self,
                "calculate",
                lambda progress: subject.calculate(pending, progress, model),
                lambda done: self._document.take_results(subject.name, done),
                title=counted(len(pending), subject.schema.noun),
            )

    def _show_error(self, error: BaseException) -> None:
        """The last result must not stay up as if it were this record's."""
        self.result.show_blocks([Message(explain(error), "warning")])

    def _show(self, described: tuple[Record, Sequence[Block]]) -> None:
        record, blocks = described
        self._described = (record, self._document.job.units, self.form.topic)
        self.result.show_blocks(blocks)
        if self.records[self.current].result is None:
            self._document.take_results(self.subject.name, [record])
