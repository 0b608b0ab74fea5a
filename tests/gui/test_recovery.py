import subprocess
import sys

import pytest

from engine.job import Job
from engine.job_file import load_job, save_job
from gui import folders

CRASH = """
import os, sys
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from gui import app, folders

folders.keep_in(Path(sys.argv[1]))
application = QApplication([])
window = app.start(application)
window.files.open(Path(sys.argv[2]))
while not window.document.path:
    application.processEvents()
window.recovery.timer.setInterval(0)
QTest.keyClicks(window.tab.form.editors["house_id"], "Typed")
while not window.recovery.copy.exists():
    application.processEvents()
os._exit(0)
"""


@pytest.fixture
def crashed(auditor, tmp_path):
    """Another Wattwalk dies with an unsaved edit to this job, and ours looks for such work."""
    path = tmp_path / "a.wattwalk"
    save_job(Job(), path)
    subprocess.run(
        [sys.executable, "-c", CRASH, folders.own_folder(), path], check=True, timeout=90
    )
    auditor.window.recovery.offer()
    return path


def copies():
    return list((folders.own_folder() / "autosave").glob("*.wattwalk"))


def test_work_comes_back_after_a_crash_and_saves_to_its_own_file(auditor, crashed):
    auditor.click(auditor.window.recovery.banner.buttons["Recover it"])
    assert (auditor.column(0), auditor.window.isWindowModified()) == (["Typed"], True)
    assert copies() == [auditor.window.recovery.copy]  # safe from a second crash
    auditor.do("save")
    job = load_job(crashed)
    assert (job.records("airtightness")[0].values, job.details) == ({"house_id": "Typed"}, {})
    assert copies() == []


def test_an_offer_that_is_passed_over_keeps_the_copy(auditor, crashed):
    auditor.window.close()
    assert len(copies()) == 1


def test_a_running_windows_copy_is_not_offered(auditor):
    auditor.type(house_id="A")
    auditor.window.recovery.keep()
    auditor.wait()
    second = type(auditor.window)()
    assert (len(copies()), second.recovery.banner.isHidden()) == (1, True)
    second.close()
