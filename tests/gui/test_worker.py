import threading

import pytest
from PySide6.QtWidgets import QProgressBar

from gui.widgets.notices import TaskBar
from gui.widgets.worker import Worker


@pytest.fixture
def worker(qapp):
    made = Worker()
    yield made
    made.close()


def test_a_stale_result_is_dropped(worker, qtbot):
    started, release, results = threading.Event(), threading.Event(), []
    worker.submit(worker, "a", lambda _: started.set() or release.wait(), results.append)
    started.wait()
    worker.submit(worker, "a", lambda _: "new", results.append)
    release.set()
    qtbot.waitUntil(lambda: not worker.tasks)
    assert results == ["new"]


def test_slow_work_shows_progress_lets_quick_work_pass_and_can_be_cancelled(worker, qtbot):
    bar, stopped, results = TaskBar(worker), threading.Event(), []
    qtbot.addWidget(bar)

    def endless(progress):
        try:
            while not stopped.wait(0.01):
                progress(0.5, "Halfway")
        finally:
            stopped.set()

    worker.submit(worker, "slow", endless, results.append, title="Slow")
    qtbot.waitUntil(lambda: bar.findChild(QProgressBar).value() == 50)
    worker.submit(worker, "quick", lambda _: "quick", results.append)
    qtbot.waitUntil(lambda: results == ["quick"])
    assert bar.isVisible()
    bar.cancel.click()
    assert stopped.wait(10)
    assert not bar.isVisible()
    assert results == ["quick"]


def test_an_error_reaches_the_window(worker, qtbot):
    with qtbot.waitSignal(worker.failed) as failure:
        worker.submit(worker, "a", lambda _: 1 / 0, print)
    assert isinstance(failure.args[0], ZeroDivisionError)
