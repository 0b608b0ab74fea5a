"""The list of a job's houses, or of its buildings, beneath the tabs that show the selected one."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal

from engine import audit
from engine.inputs.fields import Choice, Code, Field, Name
from engine.inputs.numeric_fields import Number, Year
from engine.inputs.problems import InputError, with_cells
from engine.inputs.words import counted, listed
from engine.job import ANALYSES, Kind, Site
from engine.site.fields import BUILDING_ID, BUILDING_NAME, CLIENT
from engine.site.opening_hours import OpeningHours
from engine.site.prices import PriceField
from engine.site.series.fields import Zone
from gui.document import Document, Focus
from gui.widgets.edit_together import EditTogether
from gui.widgets.parts import action, open_dialog
from gui.widgets.site_table import SiteTable, TableColumn
from gui.widgets.worker import Worker


def _can_be_shared(field: Field) -> bool:
    """One that a line or a list edits, and that does not tell one site from another."""
    plain = isinstance(
        field, Number | Year | Choice | Code | Name | PriceField | OpeningHours | Zone
    )
    return plain or field is CLIENT


class SiteList(SiteTable):
    """It also calculates, in the background, whatever its sites still lack."""

    said = Signal(str)

    def __init__(
        self, kind: Kind, columns: Sequence[TableColumn], document: Document, worker: Worker
    ) -> None:
        super().__init__(kind, columns, worker)
        self.kind, self._document, self._worker = kind, document, worker
        self._calculated: tuple[Site, ...] = ()
        """The sites as they were last found to lack nothing, which spares a long list a search."""
        self.add = action(self, f"&Add {kind}", self._add, "Ctrl+Shift+N")
        self.duplicate = action(self, "D&uplicate", self._duplicate, "Ctrl+D")
        self.delete = action(self, "&Delete", self._delete, "Del")
        self.merge = action(self, "&Merge", self._merge)
        self.merge.setToolTip(f"Select two rows that are the same {kind} to make them one.")
        self.recalculate = action(self, "Re&calculate all", self._recalculate)
        self.together = action(self, "Edit &together…", self._edit_together)
        self.fold = action(self, "Hide the list", lambda: None, "Ctrl+L")
        self.commands = (
            self.fold, self.add, self.duplicate, self.delete, self.together, self.merge,
            self.recalculate,
        )  # fmt: skip
        self.add_buttons(self.commands[:-1])
        self.delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.view.addActions([self.duplicate, self.delete, self.together, self.merge])
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

        self.picked.connect(lambda row: document.select(kind, row))
        self.view.selectionModel().selectionChanged.connect(self._enable_actions)
        self.model.modelReset.connect(self._enable_actions)
        document.changed.connect(self._refresh)
        document.replaced.connect(self._start_over)
        self._refresh()

    @property
    def sites(self) -> tuple[Site, ...]:
        return self._document.sites(self.kind)

    def chosen(self) -> list[Site]:
        """The selected sites, or else the one in the form."""
        rows = self.selected() or [self._document.current[self.kind]][: len(self.sites)]
        return [self.sites[row] for row in rows]

    def append(self, sites: Sequence[Site], text: str) -> None:
        self.replace([*self.sites, *sites], text, len(self.sites))

    def replace(self, sites: Sequence[Site], text: str, row: int) -> None:
        """Make these the list's sites in one undo step, and show the one at `row`."""
        self.clear_filter()
        self._document.set_sites(self.kind, sites, text, row)

    def calculate(self) -> None:
        kind, job, sites = self.kind, self._document.job, self.sites
        if sites is self._calculated or self._worker.is_running(self, "calculate"):
            return
        if pending := sum(not site.is_calculated for site in sites):
            self._worker.submit(
                self,
                "calculate",
                lambda progress: audit.calculated(job, kind, sites, progress),
                lambda done: self._document.take_results(kind, sites, done),
                title=counted(pending, kind),
            )
        else:
            self._calculated = sites

    def show_rows(self, shown: bool) -> None:
        super().show_rows(shown)
        self.fold.setText("Hide the list" if shown else "Show the list")

    def _start_over(self) -> None:
        self._worker.cancel(self, "calculate")
        self.model.set_sites((), self._document.job.units)  # there is then nothing to rearrange
        self.view.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
        self.clear_filter()
        self._calculated = ()
        self._refresh()

    def _refresh(self) -> None:
        self.show_sites(self.sites, self._document.job.units, self._document.current[self.kind])
        self._enable_actions()
        if not self.isVisible():  # otherwise its tab says when, so that its own answer comes first
            self.calculate()

    def _enable_actions(self) -> None:
        """A site that the filter hides is never deleted."""
        spans = self.view.selectionModel().selection()
        count = sum(spans.at(at).height() for at in range(spans.count()))
        for acts_on_selection in (self.duplicate, self.delete):
            acts_on_selection.setEnabled(bool(count))
        self.merge.setEnabled(count == 2)
        self.together.setEnabled(count > 1)
        self.recalculate.setEnabled(bool(self.sites))

    def _add(self) -> None:
        self.append([audit.edited(self.kind, Site(), {})], f"new {self.kind}")

    def _duplicate(self) -> None:
        """A copy is another site, so it takes no notes, photos or findings."""
        names = ("house_id", BUILDING_ID.name, BUILDING_NAME.name)

        def copy(site: Site) -> Site:
            values = {name: cell for name, cell in site.values.items() if name != "notes"}
            values |= {name: f"{values[name]} copy" for name in names if name in values}
            return replace(site, values=values, photos=(), findings=())

        self.append(list(map(copy, self.chosen())), "duplicate")

    def _delete(self) -> None:
        rows = set(self.selected())
        kept = [site for row, site in enumerate(self.sites) if row not in rows]
        text = f"deletion of {counted(len(rows), self.kind)}"
        self._document.set_sites(self.kind, kept, text, min(rows))

    def _edit_together(self) -> None:
        rows, schema = self.selected(), audit.SITE_SCHEMAS[self.kind]
        typed = replace(schema, fields=tuple(field for field in schema if _can_be_shared(field)))
        first, what = self.sites[rows[0]].values, counted(len(rows), self.kind)
        dialog = EditTogether(self, typed, what, first, self._document.job.units)

        def change() -> None:
            sites = list(self.sites)
            for row in rows:
                values = with_cells(sites[row].values, dialog.cells)
                sites[row] = audit.edited(self.kind, sites[row], values)
            current = self._document.current[self.kind]
            self._document.set_sites(self.kind, sites, f"change of {what}", current)

        dialog.accepted.connect(change)
        open_dialog(dialog)

    def _merge(self) -> None:
        (first, second), sites = self.selected(), list(self.sites)
        try:
            sites[first], clashes = audit.merged_sites(self.kind, sites[first], sites[second])
        except InputError as refusal:
            self._worker.failed.emit(refusal)
            return
        del sites[second]
        job = self._document.job.with_sites(self.kind, sites).with_heading_on_its_site()
        self._document.edit(job, "merge", Focus(self.kind, first))
        kept = f" They differed in {listed(clashes)}; the first row's was kept." if clashes else ""
        self.said.emit(f"The two are now one {self.kind}.{kept}")

    def _recalculate(self) -> None:
        self._document.recalculate([name for name, kind in ANALYSES.items() if kind == self.kind])
