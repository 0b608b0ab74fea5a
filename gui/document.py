"""The open job. Every edit goes through its undo stack."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.inputs.attachments import Attachment
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.job import Job
from engine.reporting.details import PHOTOS

_UNDO_STEPS = 200
Focus = tuple[str, int] | None
"""The subject and record that an edit is about, so that undoing it can show the place."""


class Document(QObject):
    changed = Signal(object)
    """With the `Focus` of the edit."""
    replaced = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job = Job()
        self.path: Path | None = None
        self.opened = 0
        """Counts the jobs that the window has held."""
        self.revision = 0
        """Counts edits, so that a save can tell whether it wrote the latest."""
        self.undo = QUndoStack(self)
        self.undo.setUndoLimit(_UNDO_STEPS)

    def open(self, job: Job, path: Path | None) -> None:
        self.job, self.path = job, path
        self.opened += 1
        self.undo.clear()
        self.replaced.emit()

    def records(self, subject: str) -> tuple[Record, ...]:
        return self.job.tables.get(subject, ())

    def set_records(
        self, subject: str, records: Sequence[Record], text: str, row: int, typing: Hashable = None
    ) -> None:
        """Edits with the same `typing` key that follow one another undo as one."""
        job = replace(self.job, tables=self.job.tables | {subject: tuple(records)})
        self.undo.push(_Edit(self, job, text, (subject, row), typing))

    def set_model(self, subject: str, model: Attachment | None) -> None:
        """None is the bundled model. The subject's records are calculated afresh."""
        models = {name: one for name, one in (self.job.models | {subject: model}).items() if one}
        job = replace(self._without_results([subject]), models=models)
        self.undo.push(_Edit(self, job, "change of model", None, None))

    def recalculate(self, subjects: Sequence[str]) -> None:
        self.undo.push(_Edit(self, self._without_results(subjects), "recalculation", None, None))

    def _without_results(self, subjects: Sequence[str]) -> Job:
        """The entries are copied, so that no result that is on its way can arrive for them."""
        fresh = {s: tuple(Record(dict(r.values)) for r in self.records(s)) for s in subjects}
        return replace(self.job, tables=self.job.tables | fresh)

    def set_details(self, name: str, details: Row) -> None:
        job = replace(self.job, details=details)
        self.undo.push(_Edit(self, job, f"change of the {name}", None, name))

    def set_photos(self, photos: Sequence[Record]) -> None:
        self.set_records(PHOTOS, photos, "change of the photos", 0)

    def set_units(self, units: UnitSystem) -> None:
        """A way of looking at the job, so not an edit."""
        self._show(replace(self.job, units=units), None)

    def take_results(self, subject: str, calculated: Sequence[Record]) -> None:
        """Results follow from the entries, so they are no edit. One for entries that have since
        changed matches no record, and is dropped."""
        done = {id(record.values): record for record in calculated}
        records = tuple(
            done.get(id(r.values), r) if r.result is None else r for r in self.records(subject)
        )
        self._show(replace(self.job, tables=self.job.tables | {subject: records}), None)

    def restore(self, job: Job, focus: Focus) -> None:
        """For the undo stack."""
        self.revision += 1
        self._show(replace(job, units=self.job.units), focus)

    def _show(self, job: Job, focus: Focus) -> None:
        self.job = job
        self.changed.emit(focus)


class _Edit(QUndoCommand):
    """Jobs are immutable and share their records, so an edit is simply the job before and after."""

    def __init__(
        self, document: Document, job: Job, text: str, focus: Focus, typing: Hashable
    ) -> None:
        super().__init__(text)
        self._document, self._before, self._after = document, document.job, job
        self._focus, self._typing = focus, typing

    def id(self) -> int:
        return -1 if self._typing is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or (other._focus, other._typing) != (
            self._focus,
            self._typing,
        ):
            return False
        self._after = other._after
        return True

    def redo(self) -> None:
        self._document.restore(self._after, self._focus)

    def undo(self) -> None:
        self._after = self._document.job  # with the results that have arrived since
        self._document.restore(self._before, self._focus)
