"""Work that runs beside other work: in a thread, or in a process of its own."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import ParamSpec, TypeVar

from engine.inputs.problems import InputError

P = ParamSpec("P")
T = TypeVar("T")
FLAG = "--apart"
"""With it and a file, a frozen program calls `serve`."""


@contextmanager
def meanwhile(load: Callable[[], object]) -> Iterator[None]:
    """Fill a cache on another core while the block runs. A load that fails is passed over, since
    it fails again where its result is wanted."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(load)
        yield


def call(large: bool, work: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    """For a library call that holds the interpreter, and would stop the window even from a thread.
    Large work of a background thread runs in a process of its own. The main thread has no one to
    hold up."""
    if not large or threading.current_thread() is threading.main_thread():
        return work(*arguments, **named)
    start = [FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with tempfile.TemporaryDirectory() as folder:
        _put(path := Path(folder, "work"), (work, arguments, named))
        done = subprocess.run([sys.executable, *start, path], env=environment, capture_output=True)
        if done.returncode:
            raise RuntimeError(done.stderr.decode(errors="replace")[-2_000:] or "out of memory?")
        with path.open("rb") as stream:
            outcome: T | InputError = pickle.load(stream)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def serve(path: Path) -> None:
    with path.open("rb") as stream:
        work, arguments, named = pickle.load(stream)
    try:
        _put(path, work(*arguments, **named))
    except InputError as refusal:
        _put(path, refusal)


def _put(path: Path, content: object) -> None:
    """Piece by piece, so that other threads get their turns."""
    with path.open("wb") as stream:
        pickle.dump(content, stream)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
