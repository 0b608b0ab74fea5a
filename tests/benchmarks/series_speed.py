"""Reading series in the engine and on the command line, and the Meters page's frames.

python tests/benchmarks/series_speed.py
"""

import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
from harness import show, side_by_side

from engine.inputs.problems import InputError
from engine.readers.series.reading import read_series
from engine.site.series.channel import MAX_READINGS

ZONE = "America/Toronto"
YEAR = 35_040
# What an auditor's own script does, told the layout and the units.
PLAIN_PANDAS = f"""
import sys, pandas as pd
table = pd.read_csv(sys.argv[1], index_col=0, parse_dates=True)
table = table.tz_localize("{ZONE}", ambiguous="infer") / 4
table.melt(ignore_index=False, var_name="channel").assign(unit="kWh").to_csv(sys.stdout)
"""


def made_up(rows):
    times = pd.date_range("2005-01-01", periods=rows, freq="15min", tz=ZONE).tz_localize(None)
    noise = np.random.default_rng(0).random((rows, 8))
    values = (20 + 30 * (times.hour // 8 == 1)[:, None] + 10 * noise).round(3)
    return pd.DataFrame(values, times.rename("time"), [f"Panel {n} (kW)" for n in range(8)])


def write(folder, layout, rows):
    table, path = made_up(rows), Path(folder) / f"{layout} {rows}.csv"
    if layout == "wide":
        table.to_csv(path)
    elif layout == "wide, 12-hour clock":
        table.to_csv(path, date_format="%m/%d/%Y %I:%M %p")
    elif layout == "wide, decimal commas":
        table.to_csv(path, sep=";", decimal=",", date_format="%d.%m.%Y %H:%M")
    elif layout == "long":
        table.melt(ignore_index=False, var_name="point").to_csv(path)
    else:
        table.to_excel(path := path.with_suffix(".xlsx"))
    return path


def seconds(work, runs=3):
    times = []
    for _ in range(runs):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def engine(folder):
    for layout in ("wide", "wide, 12-hour clock", "wide, decimal commas", "long", "workbook"):
        path = write(folder, layout, YEAR)
        took = seconds(lambda path=path: read_series([path], ZONE))
        show(f"Read a year at 15 min, 8 channels: {layout}", f"{took:.3f} s", "0.3 s for CSV")
    paths = [write(folder, "wide", rows) for rows in (YEAR, 10 * YEAR)]
    for what, measure in (("time", seconds), ("memory", megabytes)):
        small, large = (measure(lambda path=path: read_series([path], ZONE)) for path in paths)
        show(f"Ten times the rows: {what}", f"{large / small:.1f} times", "at most 12")
    header, body = paths[1].read_text().split("\n", 1)
    (huge := Path(folder) / "huge.csv").write_text(
        header + "\n" + body * (MAX_READINGS // (80 * YEAR) + 1)
    )

    def refuse():
        try:
            read_series([huge])
        except InputError as refusal:
            return refusal
        raise AssertionError("it was read")

    show("Refuse a file past the limit", f"{seconds(refuse, 1):.2f} s", "at once")
    for path, years in zip(paths, (1, 10), strict=True):
        tidy = ("-m", "engine.cli", "tidy", path, "--timezone", ZONE)
        ours, theirs = side_by_side(tidy, ("-c", PLAIN_PANDAS, path), 3 if years == 1 else 1)
        show(f"tidy, {years} x a year: whole command", f"{ours[0]:.2f} s")
        show("  a plain pandas script", f"{theirs[0]:.2f} s", "twice ours")


def window(folder):
    from driven_window import Driven

    driven = Driven("building")
    main, tab = driven.window, driven.tab
    driven.drop(write(folder, "wide", 2 * YEAR))
    show("Add two years at 15 min: longest pause", f"{driven.pause:.0f} ms", "under 100 ms")
    driven.do(lambda: tab.form.turn_to("readings"))
    panel = tab.data.panel
    for index in range(panel.pictures.count()):
        panel.pictures.setCurrentIndex(index)
        panel.plot.show_all()
        frames = []
        for _ in range(25):
            frames.append(seconds(panel.plot.grab, 1))
            panel.plot.zoom(1.3)
        show(f"  {panel.plot.picture}: slowest frame of a zoom", f"{1000 * max(frames):.0f} ms")
    main.document.undo.setClean()
    main.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (engine, window):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(scratch)
