"""What the benchmarks share: their data, their processes, their clocks and their wording.

It needs the standard library alone. A child's peak memory starts from its parent's, so a benchmark
that reports memory keeps its own process small, and has its inputs written `apart`.
"""

import os
import pickle
import statistics
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from inspect import isgenerator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
SETTINGS = {
    "data": "the folder of public data (default: ../shared/data)",
    "corpus": "the folder that packaging/models/fault_corpus.py has filled",
    "opendsm": "the Python of an environment with opendsm==1.2.7 and multimethod==1.12",
}
DATA = Path(os.environ.get("WATTWALK_DATA", ROOT.parent / "shared" / "data"))


class Lacking(Exception):
    """Data or a rival that this machine does not have."""


def setting(name):
    if given := os.environ.get(f"WATTWALK_{name.upper()}"):
        return Path(given)
    raise Lacking(f"--{name}, {SETTINGS[name]}")


def rival(module, package):
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise Lacking(f"pip install {package}") from error


def apart(name, *arguments):
    """What the function `module.function` of this package gives, in a new process."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "call")).write_bytes(pickle.dumps((name, arguments)))
        program = f"import sys, {__name__} as harness; harness.serve(sys.argv[1])"
        subprocess.run([sys.executable, "-c", program, path], check=True)
        outcome = pickle.loads(path.read_bytes())
    if isinstance(outcome, Lacking):
        raise outcome
    return outcome


def serve(path):
    name, arguments = pickle.loads(Path(path).read_bytes())
    module, function = name.split(".")
    try:
        if not DATA.is_dir():
            raise Lacking(f"--data, {SETTINGS['data']}")
        outcome = getattr(import_module(f"{__package__}.{module}"), function)(*arguments)
        outcome = list(outcome) if isgenerator(outcome) else outcome
    except Lacking as lack:
        outcome = lack
    Path(path).write_bytes(pickle.dumps(outcome))


class Cost(NamedTuple):
    clock_s: float
    processor_s: float
    """Of every thread, and of the processes that were started and waited for."""
    megabytes: float = 0

    def __str__(self):
        memory = f", {self.megabytes:,.0f} MB" if self.megabytes else ""
        return f"{seconds(self.clock_s)} ({seconds(self.processor_s)}){memory}"


def cost_of(work):
    """In this process."""

    def clocks():
        used = os.times()
        return time.perf_counter(), time.process_time() + used.children_user + used.children_system

    before = clocks()
    work()
    return Cost(*(now - then for now, then in zip(clocks(), before, strict=True)))


def python(*arguments, folder=None):
    """The cost of one whole run of Python."""
    command, started = [sys.executable, *map(str, arguments)], time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        _, process.returncode, used = os.wait4(process.pid, 0)
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(f"{command} failed: {errors.read().decode()}")
    return Cost(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


def command(*arguments, folder=None):
    """The cost of one whole run of `wattwalk-cli`."""
    return python("-m", "engine.cli", *arguments, folder=folder)


def median(costs):
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def in_turn(runs, *sides):
    """The median cost of each side. They take turns, so that a busy machine slows them alike."""
    rounds = [[side() for side in sides] for _ in range(runs)]
    return [median(costs) for costs in zip(*rounds, strict=True)]


def seconds(value):
    return f"{value:.{3 if value < 0.095 else 2 if value < 9.95 else 1}f}"


def number(value, decimals=0, sign=""):
    return f"{value:{sign},.{decimals}f}".replace("-", "−")


def percent(share, decimals=0, sign=""):
    return f"{number(100 * share, decimals, sign)} %"


def span(shares, decimals=0):
    return f"{number(100 * min(shares), decimals)} to {percent(max(shares), decimals)}"


def rows_of(evidence):
    """A table of a model's card."""
    yield evidence.headers
    for row in evidence.rows:
        cells = zip(row, evidence.decimals, strict=True)
        yield [(c or "") if d is None or c is None else number(c, d) for c, d in cells]
