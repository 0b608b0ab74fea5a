"""New, open, recent and save, and asking before unsaved work would be lost."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

import resources
from engine import audit
from engine.files import read_file, write_file
from engine.inputs.problems import InputError
from engine.job import Job
from engine.job_file import SUFFIX, job_bytes, read_job
from engine.progress import Progress
from gui.document import Document, blank_job
from gui.widgets.parts import ask_to_open, ask_to_save
from gui.widgets.worker import Worker

EXAMPLE = resources.ROOT / "examples" / f"example{SUFFIX}"
_MOST_RECENT = 10
_Button = QMessageBox.StandardButton


def _stamp(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _load(path: Path) -> tuple[Job, str]:
    content = read_file(path)
    return read_job(content, path.name), _stamp(content)


def recent_paths() -> list[Path]:
    return [Path(line) for line in str(QSettings().value("recent", "")).splitlines()]


def _remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_paths()])
    QSettings().setValue("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))


class JobFiles(QObject):
    saved = Signal(str)

    def __init__(self, window: QWidget, document: Document, worker: Worker) -> None:
        super().__init__(window)
        self._window, self._document, self._worker = window, document, worker
        self.stamps: dict[Path, str] = {}
        """What each file held when this window last read or wrote it."""

    def new(self) -> None:
        self.when_safe(lambda: self._take(blank_job(), None))

    def _take(self, job: Job, path: Path | None) -> None:
        """Freeing a large job all at once would stop the window, so its sites go one by one."""
        earlier = self._document.job.every_site
        self._document.open(job, path)

        def let_go(_: Progress) -> None:
            while earlier:
                earlier.pop()

        self._worker.submit(self, "let go", let_go, lambda _: None, cancellable=False, aside=True)

    def choose(self) -> None:
        if path := ask_to_open(self._window, "Open a job", f"Wattwalk job (*{SUFFIX})"):
            self.open(path)

    def open(self, path: Path) -> None:
        """The job is read before the question is asked, so a damaged file displaces nothing."""

        def show(read: tuple[Job, str]) -> None:
            job, self.stamps[path] = read
            self._take(job, None if path == EXAMPLE else path)
            if path != EXAMPLE:
                _remember(path)

        if path == self._document.path:  # saving first would make what was read out of date
            self.when_safe(lambda: self._read(path, show))
        else:
            self._read(path, lambda read: self.when_safe(lambda: show(read)))

    def _read(self, path: Path, then: Callable[[tuple[Job, str]], None]) -> None:
        self._worker.submit(self, "open", lambda _: _load(path), then, title=f"Opening {path.name}")

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self._document.path:
            self._save_to(self._document.path, then, replacing=False)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        name = self._document.path.name if self._document.path else f"Job{SUFFIX}"
        if path := ask_to_save(self._window, "Save the job", name, "Wattwalk job"):
            self._save_to(path, then, replacing=True)

    def _save_to(self, path: Path, then: Callable[[], object], *, replacing: bool) -> None:
        """With `replacing`, the user has agreed to replace whatever the file holds."""
        document = self._document
        job, revision, opened = document.job, document.revision, document.opened

        def write(progress: Progress) -> None:
            content = job_bytes(audit.completed(job, progress))
            if not replacing and path.exists() and _stamp(read_file(path)) != self.stamps.get(path):
                raise InputError(
                    f"Not saved: someone else has changed {path.name} since you opened it. Use "
                    "Save as, with another name to keep both or the same to replace theirs."
                )
            write_file(path, content)
            self.stamps[path] = _stamp(content)

        def done(_: None) -> None:
            _remember(path)
            if document.opened == opened:  # the window may hold another job by now
                document.path = path
                if document.revision == revision:
                    document.undo.setClean()
                else:
                    document.undo.resetClean()
            self.saved.emit(f"Saved {path.name}.")
            then()

        self._worker.submit(
            self, "save", write, done, title=f"Saving {path.name}", cancellable=False
        )

    def when_safe(self, then: Callable[[], object]) -> None:
        """Go on once unsaved work is saved or given up. A save that fails goes no further."""
        answer = _Button.Discard
        if not self._document.undo.isClean():
            answer = QMessageBox.question(
                self._window,
                "Unsaved work",
                "Save the changes to this job?",
                _Button.Save | _Button.Discard | _Button.Cancel,
                _Button.Save,
            )
        if answer == _Button.Save:
            self.save(lambda: self.when_safe(then))  # asks again if edits came during the save
        elif answer == _Button.Discard:
            then()

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_paths():
            entry = menu.addAction(f"{path.name}  ({path.parent})".replace("&", "&&"))
            entry.triggered.connect(lambda _=False, path=path: self.open(path))
        if menu.isEmpty():
            menu.addAction("No recent jobs").setEnabled(False)
