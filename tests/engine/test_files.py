import os
import random
import subprocess
import sys
import time

import pytest

from engine.files import write_file
from engine.inputs.problems import InputError
from engine.job_file import load_job

SAVER = """
import random, sys
from pathlib import Path
from engine.inputs.attachments import Attachment
from engine.files import write_file
from engine.job import Job
from engine.job_file import job_bytes

noise = Attachment("noise", random.randbytes(400_000))
jobs = [job_bytes(Job(details={"client": name, "logo": noise})) for name in "AB"]
path = Path(sys.argv[1])
write_file(path, jobs[0])
"""
FOREVER = """
print(flush=True)
while True:
    write_file(path, random.choice(jobs))
"""
NO_ROOM = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
write_file(path, jobs[1])
"""


def test_a_hundred_kills_during_saves_each_leave_a_whole_job(tmp_path):
    path, chance = tmp_path / "a.wattwalk", random.Random(1)
    command = [sys.executable, "-S", "-c", SAVER + FOREVER, path]
    for _ in range(100):
        with subprocess.Popen(command, stdout=subprocess.PIPE) as saver:
            assert saver.stdout.readline()
            time.sleep(chance.random() / 200)
            saver.kill()
        assert len(load_job(path).details["logo"].content) == 400_000
    assert len(list(tmp_path.iterdir())) > 1, "no kill fell inside a save"


@pytest.mark.skipif(os.name == "nt", reason="the limit on a file's size is POSIX's")
def test_a_disk_that_fills_halfway_through_leaves_the_last_good_job(tmp_path):
    path = tmp_path / "a.wattwalk"
    saver = subprocess.run([sys.executable, "-c", SAVER + NO_ROOM, path], capture_output=True)
    assert b"InputError: Cannot write" in saver.stderr
    assert (load_job(path).details["client"], list(tmp_path.iterdir())) == ("A", [path])


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (tmp_path / "a").write_text("kept")
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write to anything
    with pytest.raises(InputError, match="read-only"):
        write_file(tmp_path / "a", b"new")
    assert (tmp_path / "a").read_text() == "kept"
