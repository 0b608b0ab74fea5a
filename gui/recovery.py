"""Autosave, and the offer to bring back what a crash left unsaved.

Each window writes a copy of its unsaved job beside a lock. A copy whose lock is free has lost its
window.
"""

import datetime as dt
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, with_cells
from engine.job import Job
from engine.job_file import SUFFIX, details_of, load_job, save_job
from engine.progress import Progress
from gui import folders
from gui.document import Document
from gui.job_files import JobFiles
from gui.widgets.notices import Banner
from gui.widgets.worker import Worker

_PAUSE_MS, _RETRY_MS = 3_000, 30_000
_PAUSE_PER_SAVING_TIME = 10
_PATH, _STAMP = "autosaved_from", "autosaved_stamp"


def _lock(copy: Path) -> QLockFile | None:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the end of its process frees it
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    def __init__(
        self, parent: QWidget, document: Document, worker: Worker, files: JobFiles
    ) -> None:
        super().__init__(parent)
        self._document, self._worker, self._files = document, worker, files
        self._folder = folders.own_folder() / "autosave"
        self.copy = self._folder / f"{uuid.uuid4().hex}{SUFFIX}"
        with suppress(OSError):  # the first autosave will say so
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._own_lock = _lock(self.copy)
        self._offered: QLockFile | None = None
        self._kept: tuple[int, int] | None = None
        self.banner = Banner(parent)
        self.timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.timer.timeout.connect(self.keep)
        for signal in (document.changed, document.replaced, document.undo.cleanChanged):
            signal.connect(self._changed)
        self.offer()

    def _changed(self) -> None:
        if self._document.undo.isClean():
            self.keep()
        elif not self.timer.isActive():  # steady typing must not put it off
            self.timer.start()

    def keep(self) -> None:
        """Bring the copy in line with the job: write it, or remove it if nothing is unsaved."""
        document = self._document
        state = None if document.undo.isClean() else (document.opened, document.revision)
        if state == self._kept:
            return
        self._kept, path = state, document.path
        origin = {_PATH: str(path), _STAMP: self._files.stamps.get(path)} if path else {}
        job = replace(document.job, details=with_cells(document.job.details, {**origin}))

        def write(_: Progress) -> float:
            started = time.monotonic()
            if state:
                save_job(job, self.copy)
            else:
                self.copy.unlink(missing_ok=True)
            return time.monotonic() - started

        def written(seconds: float) -> None:
            self.timer.setInterval(max(_PAUSE_MS, round(1000 * _PAUSE_PER_SAVING_TIME * seconds)))

        def failed(error: BaseException) -> None:
            self._kept = None
            self.timer.start(_RETRY_MS)
            self._worker.failed.emit(InputError(f"Autosave failed: save your work. {error}"))

        self._worker.submit(self, "autosave", write, written, failed=failed, aside=True)

    def close(self) -> None:
        """For a window that closes in good order, once its worker has stopped."""
        self.timer.stop()
        self.copy.unlink(missing_ok=True)
        for lock in filter(None, (self._own_lock, self._offered)):
            lock.unlock()

    def offer(self) -> None:
        self._offered = None
        copies = self._folder.glob(f"*{SUFFIX}")
        for copy in sorted(copies, key=lambda one: one.stat().st_mtime, reverse=True):
            if copy != self.copy and (lock := _lock(copy)):
                self._offered = lock
                self._offer(copy)
                return

    def _offer(self, copy: Path) -> None:
        def read() -> None:
            self._worker.submit(self, "read", lambda _: load_job(copy), ask, title="Recovering")

        def ask(job: Job) -> None:
            self._files.when_safe(lambda: self._recover(job, copy))

        def discard() -> None:
            copy.unlink(missing_ok=True)
            self.offer()

        origin = as_text(details_of(copy).get(_PATH))
        named = f" in “{Path(origin).stem}”" if origin else " in a new job"
        when = dt.datetime.fromtimestamp(copy.stat().st_mtime)
        self.banner.offer(
            f"Wattwalk stopped with unsaved work{named}, last kept on {when:%Y-%m-%d at %H:%M}.",
            {"Recover it": read, "Delete it": discard},
        )

    def _recover(self, job: Job, copy: Path) -> None:
        origin = as_text(job.details.get(_PATH))
        path = Path(origin) if origin else None
        if path:
            self._files.stamps[path] = as_text(job.details.get(_STAMP))
        details = with_cells(job.details, {_PATH: None, _STAMP: None})
        self._document.open(replace(job, details=details), path)
        self._document.undo.resetClean()
        self._kept = (self._document.opened, self._document.revision)
        # In the autosave's own turn, so that the work is never without a copy.
        self._worker.submit(
            self, "adopt", lambda _: copy.replace(self.copy), lambda _: self.offer(), aside=True
        )
