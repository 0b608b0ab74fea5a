"""The one place where slow work runs: off the window's thread, with progress and cancel."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal

from engine.progress import Cancelled, Progress

T = TypeVar("T")


@dataclass(eq=False)
class Task:
    owner: QObject
    name: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    failed: Callable[[BaseException], None]
    title: str
    cancellable: bool
    cancelled: bool = False
    result: Any = None
    error: BaseException | None = None


class Worker(QObject):
    """Work with a title shows its progress and has a thread of its own, so that the quick work
    that follows typing never queues behind it."""

    progressed = Signal(object, float, str)
    tasks_changed = Signal()
    failed = Signal(object)
    _ended = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks: list[Task] = []
        self._quick, self._slow, self._aside = (ThreadPoolExecutor(1) for _ in range(3))
        self._closed = False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        owner: QObject,
        name: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        *,
        failed: Callable[[BaseException], None] | None = None,
        title: str = "",
        cancellable: bool = True,
        aside: bool = False,
    ) -> None:
        """`work` must touch no widget; `done` runs on the window's thread. Newer work of the same
        owner and name cancels this, and its result is dropped. Work `aside` is housekeeping that
        nobody waits for, and that waits for nothing else."""
        if self._closed:
            return
        self.cancel(owner, name)
        task = Task(owner, name, work, done, failed or self.failed.emit, title, cancellable)
        self.tasks.append(task)
        self.tasks_changed.emit()
        thread = self._aside if aside else self._slow if title else self._quick
        thread.submit(copy_context().run, self._run, task)  # with the window's currency

    def is_running(self, owner: QObject, name: str) -> bool:
        return any(task.owner is owner and task.name == name for task in self.tasks)

    def cancel(self, owner: QObject, name: str) -> None:
        for task in [
            t for t in self.tasks if t.owner is owner and t.name == name and t.cancellable
        ]:
            task.cancelled = True
            self.tasks.remove(task)
            self.tasks_changed.emit()

    def close(self) -> None:
        """Stop all that can be stopped. A save, which cannot, is finished."""
        self._closed = True
        for task in self.tasks:
            task.cancelled = task.cancellable
        self._quick.shutdown(cancel_futures=True)
        self._aside.shutdown(cancel_futures=True)
        self._slow.shutdown()
        self.tasks.clear()

    def _run(self, task: Task) -> None:
        def progress(share: float, step: str) -> None:
            if task.cancelled:
                raise Cancelled
            if task.title:
                self.progressed.emit(task, share, step)

        try:
            progress(0, "")
            task.result = task.work(progress)
        except BaseException as error:  # noqa: BLE001 - even a panic in Rust must end the task
            task.error = error
        self._ended.emit(task)

    def _deliver(self, task: Task) -> None:
        if task not in self.tasks:
            return
        self.tasks.remove(task)
        self.tasks_changed.emit()
        if not shiboken6.isValid(task.owner):
            return
        if task.error is None:
            task.done(task.result)
        else:
            task.failed(task.error)
