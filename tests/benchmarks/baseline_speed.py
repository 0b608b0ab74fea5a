"""CPU time to fit a year, beside OpenDSM, and how time and memory grow with the rows.

    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python tests/benchmarks/baseline_speed.py PEER_PYTHON

PEER_PYTHON is the interpreter of an environment with `opendsm==1.2.7` and `multimethod==1.12`.
"""

import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness

# isort: split
import numpy as np
import pandas as pd
from baseline_meters import SECOND_YEAR, meters
from example_baseline import school

from engine.baseline import fitting
from engine.baseline.use import from_readings
from engine.site.series.readings import Readings

UNITS = {"use": "kWh", "outdoor_c": "°C"}


def our_seconds(kind, hours):
    """From a table, as OpenDSM's time is. Ours also predicts the year and scores the fit."""
    table = hours[hours.index < SECOND_YEAR]
    if kind == "daily":
        table = Readings.from_frame(table, UNITS).frame(step="1D")
    started = time.process_time()
    use = from_readings(Readings.from_frame(table, UNITS), *UNITS)
    fitting.fit(use, np.isfinite(use.measured))
    return time.process_time() - started


def beside_the_peer(kind, every, target):
    command = [sys.argv[1], harness.HERE / "opendsm_peer.py", kind, str(every)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    theirs = pd.read_csv(io.StringIO(printed), index_col="meter")["fit_s"]
    chosen = {n: hours for n, hours in meters(harness.DATA.parent / "meters") if n in theirs}
    our_seconds(kind, chosen[theirs.index[0]])
    ours = pd.Series({name: our_seconds(kind, hours) for name, hours in chosen.items()})
    times = f"{ours.median():.3f} s against {theirs.median():.2f} s"
    what = f"Fit a year, {kind}, {len(ours)} meters: {times}"
    harness.show(what, f"{(theirs / ours).median():.1f} times", f"{target} times")


def growth(folder):
    costs = []
    for years in (2, 20):
        path = folder / f"{years}.csv"
        table = school(start="2003-01-01", end=f"{2003 + years}-01-01").round(2)
        table.set_axis(["kwh", "temp_c"], axis=1).to_csv(path, index_label="time")
        asked = ("--target", "kwh", "--temperature", "temp_c", "--baseline-end")
        end = f"{2003 + years // 2}-01-01"
        costs.append(harness.timed("-m", "engine.cli", "baseline", path, *asked, end))
    harness.show("The command, two years of hours", "{:.1f} s, {:.0f} MB".format(*costs[0]))
    ratios = "{:.1f} and {:.1f} times".format(*np.divide(costs[1], costs[0]))
    harness.show("Ten times the rows: time and memory", ratios, "at most 12 times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        growth(Path(scratch))
    beside_the_peer("hourly", 10, 2)
    beside_the_peer("daily", 25, 20)
