"""The open job, and the site that is selected in it. Every edit goes through its undo stack."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine import audit
from engine.inputs.attachments import Attachment
from engine.inputs.problems import Row
from engine.inputs.units import CURRENCY, UnitSystem
from engine.job import ANALYSES, CURRENCY_DETAIL, KINDS, Job, Kind, Site

_UNDO_STEPS = 200
_NO_SITE = Site()


class Focus(NamedTuple):
    """Where an edit was made, so that undoing it can show the place."""

    kind: Kind
    row: int
    tab: str = ""


def blank_job() -> Job:
    """In the units and the currency that were last chosen on this computer."""
    units, currency = (str(QSettings().value(name, "")) for name in ("units", "currency"))
    system = UnitSystem(units) if units in list(UnitSystem) else UnitSystem.SI
    return Job(details={CURRENCY_DETAIL: currency} if currency else {}, units=system)


class Document(QObject):
    changed = Signal(object)
    """With the `Focus` of the edit, or None."""
    about_to_be_replaced = Signal()
    replaced = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job = blank_job()
        CURRENCY.set(self.job.currency)
        self.path: Path | None = None
        self.current = dict.fromkeys(KINDS, 0)
        """The house and the building that the tabs show."""
        self.opened = 0
        """Counts the jobs that the window has held."""
        self.revision = 0
        """Counts edits, so that a save can tell whether it wrote the latest."""
        self.undo = QUndoStack(self)
        self.undo.setUndoLimit(_UNDO_STEPS)

    def open(self, job: Job, path: Path | None) -> None:
        self.about_to_be_replaced.emit()
        CURRENCY.set(job.currency)
        self.job, self.path, self.current = job, path, dict.fromkeys(KINDS, 0)
        self.opened += 1
        self.undo.clear()
        self.replaced.emit()

    def sites(self, kind: Kind) -> tuple[Site, ...]:
        return self.job.of_kind(kind)

    def site(self, kind: Kind) -> Site:
        """The selected one. In an empty list it is a blank, which the first edit adds."""
        return sites[self.current[kind]] if (sites := self.sites(kind)) else _NO_SITE

    def select(self, kind: Kind, row: int) -> None:
        self._show(self.job, Focus(kind, row))

    def edit(
        self, job: Job, text: str, focus: Focus | None = None, typing: Hashable = None
    ) -> None:
        """Edits with the same `typing` key that follow one another undo as one."""
        self.undo.push(_Edit(self, job, text, focus, typing))

    def set_sites(self, kind: Kind, sites: Sequence[Site], text: str, row: int) -> None:
        self.edit(self.job.with_sites(kind, sites), text, Focus(kind, row))

    def set_site(
        self, kind: Kind, site: Site, text: str, typing: Hashable = None, tab: str = ""
    ) -> None:
        """In place of the selected one."""
        focus = Focus(kind, self.current[kind], tab)
        self.edit(self._with_selected(kind, site), text, focus, typing)

    def set_model(self, analysis: str, model: Attachment | None) -> None:
        """None is the bundled model. The analysis is calculated afresh."""
        models = {name: one for name, one in (self.job.models | {analysis: model}).items() if one}
        self.edit(replace(self._without_results([analysis]), models=models), "change of model")

    def recalculate(self, analyses: Sequence[str]) -> None:
        self.edit(self._without_results(analyses), "recalculation")

    def _without_results(self, analyses: Sequence[str]) -> Job:
        job = self.job
        for kind in {ANALYSES[name] for name in analyses}:
            job = job.with_sites(
                kind, (audit.without_results(s, analyses) for s in self.sites(kind))
            )
        return job

    def set_details(self, name: str, details: Row) -> None:
        self.edit(replace(self.job, details=details), f"change of the {name}", None, name)

    def set_units(self, units: UnitSystem) -> None:
        """A way of looking at the job, so not an edit."""
        self._show(replace(self.job, units=units), None)

    def take_result(self, kind: Kind, calculated: Site) -> None:
        """For the selected site. Results follow from the entries, so they are no edit."""
        self._show(self._with_selected(kind, self.site(kind).with_results_of(calculated)), None)

    def take_results(self, kind: Kind, before: Sequence[Site], after: Sequence[Site]) -> None:
        """For the list as it was `before` a calculation. A site that was edited meanwhile takes
        them only if its entries are still the same."""
        if (sites := self.sites(kind)) is not before:
            untouched = dict(zip(before, after, strict=True))
            by_entries = {id(site.values): site for site in after}
            after = [
                untouched.get(site) or site.with_results_of(by_entries.get(id(site.values), site))
                for site in sites
            ]
        self._show(self.job.with_sites(kind, after), None)

    def _with_selected(self, kind: Kind, site: Site) -> Job:
        sites, row = self.sites(kind), self.current[kind]
        return self.job.with_sites(kind, (*sites[:row], site, *sites[row + 1 :]))

    def restore(self, job: Job, focus: Focus | None) -> None:
        """For the undo stack."""
        self.revision += 1
        self._show(replace(job, units=self.job.units), focus)

    def _show(self, job: Job, focus: Focus | None) -> None:
        rows = self.current | ({focus.kind: focus.row} if focus else {})
        self.job = job
        CURRENCY.set(job.currency)
        self.current = {k: max(min(row, len(job.of_kind(k)) - 1), 0) for k, row in rows.items()}
        self.changed.emit(focus)


class _Edit(QUndoCommand):
    """Jobs are immutable and share their sites, so an edit is simply the job before and after."""

    def __init__(
        self, document: Document, job: Job, text: str, focus: Focus | None, typing: Hashable
    ) -> None:
        super().__init__(text)
        self._document, self._before, self._after = document, document.job, job
        self._focus, self._typing = focus, typing

    def id(self) -> int:
        return -1 if self._typing is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other._focus != self._focus:
            return False
        if merges := other._typing == self._typing:
            self._after = other._after
        return merges

    def redo(self) -> None:
        self._document.restore(self._after, self._focus)

    def undo(self) -> None:
        self._after = self._document.job  # with the results that have arrived since
        self._document.restore(self._before, self._focus)
