"""The Measures page: a site's measures and findings, and the form of the one that is selected."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine import audit
from engine.inputs.problems import Row, with_cells
from engine.inputs.schema import Schema, Topic
from engine.inputs.units import UnitSystem
from engine.job import Kind, Site
from engine.measures import blocks
from engine.measures.advice import Advice
from engine.measures.economics import Appraisal, Terms, appraise, by_payback
from engine.measures.finding import FINDING, Finding
from engine.measures.measure import MEASURE, Measure
from engine.measures.review import Item
from engine.progress import Progress
from gui import theme
from gui.tabs.binding import Workspace
from gui.widgets.form import Form, LinesEditor
from gui.widgets.labels import Text, tooltip
from gui.widgets.parts import action
from gui.widgets.pictures import PhotoList, PictureReader
from gui.widgets.tables import Index

MEASURES = Topic("Measures", (), "")
T = TypeVar("T", bound=Item)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_WORDS = ("name", "description", "next_step", "energy", "status")
_MEASURE_COLUMNS = {
    "name": "Measure", "energy": "Energy saved\na year", "money": "Money saved\na year",
    "emissions": "CO₂e,\nt a year", "cost": "Cost", "incentive": "Incentive",
    "life_years": "Life,\nyears", "payback": "Payback,\nyears",
    "net_present_value": "Net present\nvalue", "status": "From",
}  # fmt: skip
_FIXED_WIDTHS = {"name": 170, "description": 170, "status": 100}
_SHOWN_FROM_WIDTH = {"incentive": 1_000, "life_years": 1_000, "emissions": 740, "status": 680}
_FINDING_COLUMNS = {"name": "Finding", "description": "What was seen", "status": "From"}


class _Padded(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(8, 8)


class ItemTable(QWidget, Generic[T]):
    """Findings or measures with their buttons. A column that is a field can be typed in."""

    edited = Signal(str, object)
    """With what was done and, for keystrokes, a key that joins them into one undo step."""
    picked = Signal()

    def __init__(self, schema: Schema, columns: dict[str, str], new: Callable[..., T]) -> None:
        super().__init__()
        self.items: list[T] = []
        self._schema, self._columns, self._system = schema, list(columns), UnitSystem.SI
        lines = (name for name in ("description", "next_step", "source") if name in self._fields)
        self.form = Form(schema, dict.fromkeys(lines, partial(LinesEditor, lines=3)))
        self.form.edited.connect(lambda name, row: self._edit(name, row, typing=True))
        self.table = QTableWidget(0, len(columns))
        self.table.setAccessibleName(f"{schema.noun.capitalize()}s")
        self.table.setHorizontalHeaderLabels(list(columns.values()))
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.setTabKeyNavigation(False)
        self.table.setItemDelegate(_Padded(self))
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header = self.table.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for at, name in enumerate(columns):
            if name in _FIXED_WIDTHS:
                header.setSectionResizeMode(at, QHeaderView.ResizeMode.Interactive)
                header.resizeSection(at, _FIXED_WIDTHS[name])
        self.table.itemChanged.connect(self._typed_in_a_cell)
        self.table.itemSelectionChanged.connect(self._show_selected)
        self.add = action(self, f"Add a {schema.noun}", lambda: self.append(new(origin="typed")))
        self.dismiss = action(self, "Dismiss", self._dismiss)
        self.up = action(self, "Up", lambda: self._move(-1))
        self.down = action(self, "Down", lambda: self._move(1))
        self.revert = action(self, "Undo my edits", self._revert)
        self.note = Text(colour="muted")
        self._bar, layout = QHBoxLayout(), QVBoxLayout(self)
        self._bar.addWidget(Text(f"{schema.noun.capitalize()}s", "estimated", bold=True))
        self._bar.addStretch()
        for one in (self.add, self.dismiss, self.up, self.down, self.revert):
            self.add_button(one)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(self._bar)
        layout.addWidget(self.table, 1)
        layout.addWidget(self.note)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_the_width()

    def _share_the_width(self) -> None:
        """The words take what the figures leave, and the table scrolls rather than crush them."""
        header = self.table.horizontalHeader()
        for at, name in enumerate(self._columns):
            header.setSectionHidden(at, self.width() < _SHOWN_FROM_WIDTH.get(name, 0))
        at = self._columns.index("description" if "description" in self._columns else "name")
        spare = self.table.viewport().width() - (header.length() - header.sectionSize(at))
        header.resizeSection(at, max(spare, _FIXED_WIDTHS["name"]))

    @property
    def _fields(self) -> set[str]:
        return {field.name for field in self._schema}

    @property
    def _row(self) -> int:
        return next((index.row() for index in self.table.selectionModel().selectedRows()), -1)

    @property
    def current(self) -> T | None:
        return self.items[self._row] if 0 <= self._row < len(self.items) else None

    def add_button(self, one: QAction) -> None:
        button = QToolButton()
        button.setDefaultAction(one)
        self._bar.addWidget(button)

    def show_items(
        self, items: Sequence[T], figures: Sequence[dict[str, str]], system: UnitSystem
    ) -> None:
        """`figures` holds each row's texts that are not entries. A further one is the total."""
        self.items, self._system = list(items), system
        self.table.blockSignals(True)
        self.table.setRowCount(len(figures))
        for row, texts in enumerate(figures):
            item = items[row] if row < len(items) else None
            for column, name in enumerate(self._columns):
                self.table.setItem(row, column, self._cell(item, name, texts.get(name, "")))
        self.table.blockSignals(False)
        self.table.horizontalHeader().resizeSections()
        self._share_the_width()
        self._show_selected()

    def _cell(self, item: T | None, name: str, text: str) -> QTableWidgetItem:
        cell, colours = QTableWidgetItem(text), theme.current()
        if item and name in self._fields:
            cell.setText(self._schema[name].show(item.record.values.get(name), self._system))
        else:
            cell.setFlags(cell.flags() & ~Qt.ItemFlag.ItemIsEditable)
        if name not in _WORDS:
            cell.setTextAlignment(_RIGHT)
        font = cell.font()
        font.setBold(item is None)
        font.setStrikeOut(bool(item and item.dismissed and name != "status"))
        cell.setFont(font)
        cell.setToolTip(tooltip(cell.text()))
        flagged = item and name == "status" and item.standing != "current"
        if flagged or (item and name in item.record.problems):
            cell.setForeground(QColor(colours.warning))
        elif item and item.dismissed:
            cell.setForeground(QColor(colours.context))
        return cell

    def append(self, item: T) -> None:
        self.items.append(item)
        self.table.setRowCount(len(self.items))
        self.table.selectRow(len(self.items) - 1)
        self._show_selected()
        self.edited.emit(f"new {self._schema.noun}", None)
        self.form.editors["name"].setFocus()

    def _show_selected(self) -> None:
        item, row = self.current, self._row
        self.form.show_row(item.record.values if item else {}, self._system)
        self.form.setVisible(item is not None)
        self.dismiss.setEnabled(item is not None)
        removes = item is not None and _is_removable(item)
        restores = item is not None and item.dismissed
        self.dismiss.setText("Restore" if restores else "Remove" if removes else "Dismiss")
        self.up.setEnabled(item is not None and row > 0)
        self.down.setEnabled(item is not None and row < len(self.items) - 1)
        self.revert.setEnabled(bool(item and item.overridden))

        if item:
            self.picked.emit()

    def _typed_in_a_cell(self, cell: QTableWidgetItem) -> None:
        field = self._schema[self._columns[cell.column()]]
        self.table.selectRow(cell.row())
        self._edit(field.name, {field.name: field.parse(cell.text(), field.unit(self._system))})

    def _edit(self, name: str, row: Row, *, typing: bool = False) -> None:
        if item := self.current:
            self.items[self._row] = item.edited({name: row.get(name)})
            self._show_selected()
            joins = (item.key, name) if typing and self.form.is_typed(name) else None
            self.edited.emit(f"change of {self._schema[name].label}", joins)

    def _dismiss(self) -> None:
        if (item := self.current) and _is_removable(item):
            del self.items[self._row]
            self.table.clearSelection()
        elif item:
            self.items[self._row] = replace(item, dismissed=not item.dismissed)
        self.edited.emit(f"dismissal of a {self._schema.noun}", None)

    def _move(self, step: int) -> None:
        row = self._row
        self.items.insert(row + step, self.items.pop(row))
        self.table.selectRow(row + step)
        self.edited.emit("change of order", None)

    def _revert(self) -> None:
        if item := self.current:
            self.items[self._row] = item.edited(dict.fromkeys(item.overridden))
            self.edited.emit(f"change of a {self._schema.noun}", None)


def _is_removable(item: Item) -> bool:
    """What an analysis proposes would only come back, so it is dismissed instead."""
    return item.origin != "suggested" or item.lapsed


def _has_the_same_advice(shown: Site, site: Site) -> bool:
    same_items = (shown.measures, shown.findings) == (site.measures, site.findings)
    return shown.values is site.values and same_items


class AdvicePage(QWidget):
    focused = Signal(str)
    """With the help of the field that has the focus."""

    def __init__(self, space: Workspace, kind: Kind, tab: str) -> None:
        super().__init__()
        self._document, self._worker = space.document, space.worker
        self._kind, self._tab = kind, tab
        self._shown: Site | None = None
        """The site that the tables hold the items of."""
        self.measures = ItemTable(MEASURE, _MEASURE_COLUMNS, Measure)
        self.findings = ItemTable(FINDING, _FINDING_COLUMNS, Finding)
        self.make = action(self, "Make it a measure", self._make_a_measure)
        self.findings.add_button(self.make)
        self.sort = action(self, "By payback", self._sort_by_payback)
        self.sort.setToolTip("Put the measures that pay back soonest first.")
        self.measures.add_button(self.sort)
        self._terms = Terms()
        self.forms = QWidget()
        self._prompt = Text("Select a measure or a finding to edit it, or add your own.", "muted")
        self._prompt.setMargin(8)
        left, layout = QVBoxLayout(self.forms), QVBoxLayout(self)
        left.setContentsMargins(0, 0, 0, 0)
        left.addWidget(self._prompt)
        for one, other, share in (
            (self.measures, self.findings, 3),
            (self.findings, self.measures, 2),
        ):
            left.addWidget(one.form)
            layout.addWidget(one, share)
            one.form.hide()
            one.form.focused.connect(self.focused)
            one.edited.connect(self._store)
            one.picked.connect(other.table.clearSelection)
            one.table.itemSelectionChanged.connect(self._enable)
        self.photos = PhotoList(PictureReader(self, space.worker, space.worker.failed.emit))
        self.photos.edited.connect(lambda photos: self._store("change of the photos", None, photos))
        left.addWidget(self.photos)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        for signal in (self._document.changed, self._document.replaced):
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        """Nothing can be edited while the tables still hold another site's items."""
        if not self.isVisible():
            return
        site, shown, system = self._document.site(self._kind), self._shown, self._document.job.units
        if not (shown and site.is_calculated and _has_the_same_advice(shown, site)):
            self._set_ready(False)
        self._worker.cancel(self, "advise")

        def advise(_: Progress) -> tuple[Site, Advice]:
            return site, audit.advice_of(site, system)

        if site.is_calculated:  # otherwise its list is calculating it, and will call again
            self._worker.submit(self, "advise", advise, self._show)

    def _set_ready(self, ready: bool) -> None:
        for part in (self.measures, self.findings, self.forms):
            part.setEnabled(ready)

    def _show(self, advised: tuple[Site, Advice]) -> None:
        self._shown, advice = advised
        terms, system = advice.terms, self._document.job.units
        appraisals = [appraise(measure, terms) for measure in advice.measures]
        self._terms = terms
        self.sort.setEnabled(len(appraisals) > 1 and any(one.payback_years for one in appraisals))
        rows = [
            self._figures(one, terms) | {"status": blocks.status(measure)}
            for measure, one in zip(advice.measures, appraisals, strict=True)
        ]
        if sum(measure.in_package for measure in advice.measures) > 1:
            appraisals.append(total := advice.total)
            figures = self._figures(total, terms)
            rows.append(figures | {"name": blocks.PACKAGE, "cost": figures["net_cost"]})
        self.measures.show_items(advice.measures, rows, system)
        needs = dict.fromkeys(need for one in appraisals for need in blocks.needs(one))
        basis = blocks.basis_of(appraisals, terms) if rows else "This site has no measures yet."
        self.measures.note.setText(" ".join([*needs, basis]))
        statuses = [{"status": blocks.status(finding)} for finding in advice.findings]
        self.findings.show_items(advice.findings, statuses, system)
        self.findings.note.say("" if statuses else "The analyses have no finding for this site.")
        self._set_ready(True)
        self._enable()

    def _figures(self, appraisal: Appraisal, terms: Terms) -> dict[str, str]:
        return vars(blocks.Figures.of(appraisal, terms, self._document.job.units))

    def _enable(self) -> None:
        finding, taken = self.findings.current, {one.key for one in self.measures.items}
        self.make.setEnabled(
            bool(finding and not finding.lapsed and finding.measure.key not in taken)
        )
        item = finding or self.measures.current
        self._prompt.setVisible(item is None)
        self.photos.setVisible(item is not None)
        if item:
            self.photos.show_photos(self._document.site(self._kind).photos, item.key)

    def _sort_by_payback(self) -> None:
        self.measures.table.clearSelection()
        self.measures.items = by_payback(self.measures.items, self._terms)
        self._store("change of order", None)

    def _make_a_measure(self) -> None:
        if finding := self.findings.current:
            self.measures.append(finding.measure)

    def _store(self, text: str, typing: object, photos: tuple[Row, ...] | None = None) -> None:
        """A photo of an item that is gone becomes one of the site's own."""
        site = self._document.site(self._kind)
        keys = {item.key for item in (*self.measures.items, *self.findings.items)}
        photos = tuple(
            photo if photo.get("of") in keys else with_cells(photo, {"of": None})
            for photo in (site.photos if photos is None else photos)
        )
        self._shown = replace(
            site if self._document.sites(self._kind) else audit.edited(self._kind, site, {}),
            measures=tuple(self.measures.items),
            findings=tuple(self.findings.items),
            photos=photos,
        )
        self._document.set_site(self._kind, self._shown, text, typing and str(typing), self._tab)
