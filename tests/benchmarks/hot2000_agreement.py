"""Test results, natural air change and reading speed, beside what HOT2000 stored."""

import shutil
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
from harness import DATA, show

from engine.airtightness import sources
from engine.airtightness.assess import calculated
from engine.airtightness.blower_door.analysis import tested
from engine.inputs.records import Record


def fits():
    path = DATA / "blower_door_readings.csv.gz"
    stored = pd.read_csv(path, dtype={"house_id": str}).groupby("house_id", sort=False).first()
    records = [tested(house) for house in sources.read_houses([path], readings=True)[0]]
    for ours, theirs in (("ach50", "hot2000_ach50"), ("ela_10pa_cm2", "hot2000_ela_cm2")):
        worst = ([r.number(ours) for r in records] / stored[theirs] - 1).abs().max(skipna=False)
        show(f"{len(records):,} tests: worst difference in {ours}", f"{100 * worst:.4f} %", "0.2 %")


def natural_air_change(files):
    for path, house in zip(files, sources.read_houses(files)[0], strict=True):
        root = ElementTree.parse(path)
        stored = float(root.find("AllResults/Results/Annual/AirChangeRate").get("natural"))
        # HOT2000 uses its default where there was no test.
        alike = {"ach50": float(root.find(".//BlowerTest").get("airChangeRate"))}
        ours = calculated([Record(house | alike)])[0].number("natural_ach")
        show(
            f"{path.stem}: ours, HOT2000's, ratio", f"{ours:.2f}, {stored:.2f}, {ours / stored:.2f}"
        )


def speed(files):
    with tempfile.TemporaryDirectory() as folder:
        for number in range(200):
            shutil.copyfile(files[number % len(files)], Path(folder, f"{number}.H2K"))
        started = time.perf_counter()
        houses = sources.read_houses(sources.files_in([Path(folder)]))[0]
        calculated([Record(house) for house in houses])
        show("200 files read and calculated", f"{time.perf_counter() - started:.2f} s", "3 s")


if __name__ == "__main__":
    samples = sources.files_in([DATA / "hot2000"])
    fits()
    natural_air_change(samples)
    speed(samples)
