"""The ARX targets: GCS against NSGA-II, the T2 virtual sensor, and ten times the rows."""

import statistics
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
from arx_data import APPLIANCES, appliances, modelled
from harness import show, timed

from engine.baseline.arx.nsga2 import nsga2
from engine.baseline.arx.searches import Objectives, gcs, grasp

LAGS = (1, 2, 3, 6, 12, 36, 72, 144)
TRAIN_END = "2016-04-24"


def clocked(work, runs=1):
    """The result, and the median CPU seconds."""
    seconds = []
    for _ in range(runs):
        started = time.process_time()
        result = work()
        seconds.append(time.process_time() - started)
    return result, statistics.median(seconds)


def fronts():
    table = appliances().drop(columns=["rv1", "rv2"])[:TRAIN_END]
    for target in ("T2", "Appliances", "RH_5"):
        lagged = [table[name].shift(lag) for name in table if name != target for lag in LAGS]
        goal = Objectives.of(np.corrcoef(np.array([*lagged, table[target]])[:, LAGS[-1] :]), 20)
        found = {
            "GCS": clocked(lambda goal=goal: gcs(goal), 5),
            "GRASP": clocked(lambda goal=goal: grasp(goal)),
            "NSGA-II": clocked(lambda goal=goal: nsga2(goal, generations=1000)),
        }
        for name, (front, seconds) in found.items():
            areas = f"{goal.hypervolume(front):.1f} / {goal.hypervolume(front, 10):.2f}"
            what = f"{target}, {len(lagged)} candidates, {name}: hypervolume to f1 = 190 / 10"
            show(what, areas, f"({len(front)} points, {seconds:.3f} s)")
        ratio = found["NSGA-II"][1] / found["GCS"][1]
        show("  GCS, times faster than NSGA-II", f"{ratio:.0f}", "100, and no less hypervolume")


def virtual_sensor():
    table = appliances()
    for lags in (None, ", ".join(map(str, LAGS))):
        found, seconds = clocked(
            lambda lags=lags: modelled(table, "T2", TRAIN_END, virtual=True, lags=lags), 3
        )
        figures = f"{found.chosen.scores[0].r2:.4f}, {len(found.chosen.slopes)}, {seconds:.2f} s"
        what = f"T2 virtual sensor, {'lags 1 to 144' if lags else 'defaults'}: R², terms, engine"
        show(what, figures, "0.94, 12, 2 s")
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "engine.cli", "arx", APPLIANCES, "--target", "T2", "--virtual-sensor"]
        command += ["--train-end", TRAIN_END, "--series", Path(folder) / "series.csv"]
        seconds = statistics.median(timed(*command)[0] for _ in range(3))
    show("  the whole command, with --series", f"{seconds:.2f} s", "2 s")


def ten_times():
    """The longer record is the short one repeated with noise: it measures cost, not accuracy."""
    short = appliances()
    noise = np.random.default_rng(0).normal(1, 0.002, (10 * len(short), short.shape[1]))
    times = pd.date_range(short.index[0], periods=len(noise), freq="10min")
    long = pd.DataFrame(np.tile(short, (10, 1)) * noise, times, short.columns)
    for virtual in (True, False):
        costs = []
        for table in (short, long):
            _, seconds = clocked(lambda t=table, v=virtual: modelled(t, "T2", None, virtual=v), 3)
            tracemalloc.start()
            modelled(table * 1.001, "T2", None, virtual=virtual)
            costs.append((seconds, tracemalloc.get_traced_memory()[1]))
            tracemalloc.stop()
        ratios = " and ".join(f"{b / a:.1f}" for a, b in zip(*costs, strict=True))
        what = f"Ten times the rows, {'virtual sensor' if virtual else 'prediction'}"
        show(f"{what}: time and memory", ratios, "12 times at most")


if __name__ == "__main__":
    virtual_sensor()
    fronts()
    ten_times()
