"""Every feature through the engine, the command line and the window, at two sizes.

python tests/benchmarks/product_speed.py [FEATURE...]

Each figure comes from a process of its own. The engine's is a command run in a process that has
already served other inputs. The window's runs from dropping the files to the painted answer.
"""

import contextlib
import io
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import HERE, timed
from product_cases import CASES


def engine(case, folder):
    from engine import cli

    for inputs in (folder.with_name("warm"), folder):
        os.chdir(inputs)
        started = time.perf_counter()
        with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
            assert cli.main(case.command.split()) == 0
    return [time.perf_counter() - started]


def window(case, folder):
    from driven_window import Driven

    driven = Driven(case.tab)
    started = time.perf_counter()
    if case.command.startswith("train"):
        driven.train(folder / case.files[0])
    else:
        for name in case.files:
            driven.drop(folder / name)
        driven.choose(case.entries or {})
    seconds = time.perf_counter() - started
    return [seconds, driven.pause, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]


def apart(way, name, folder):
    command = [sys.executable, __file__, "--one", way, name, folder]
    done = subprocess.run(command, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return json.loads(done.stdout)


def main(scratch, names):
    timed(HERE / "product_cases.py", scratch)
    print("| Feature | Size | Engine | Command | Window | Longest pause |\n" + "|---" * 6 + "|")
    for name in names:
        for size, folder in zip(CASES[name].sizes, (scratch / "1", scratch / "10"), strict=True):
            os.chdir(folder)
            command = timed("-m", "engine.cli", *CASES[name].command.split())
            (alone,), (shown, pause, memory) = (
                apart(w, name, folder) for w in ("engine", "window")
            )
            print(
                f"| {name} | {size} | {alone:.2f} s | {command[0]:.2f} s, {command[1]:.0f} MB "
                f"| {shown:.2f} s, {memory:.0f} MB | {pause:.0f} ms |",
                flush=True,
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        way = {"engine": engine, "window": window}[sys.argv[2]]
        print(json.dumps(way(CASES[sys.argv[3]], Path(sys.argv[4]))), flush=True)
        os._exit(0)
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), sys.argv[1:] or CASES)
