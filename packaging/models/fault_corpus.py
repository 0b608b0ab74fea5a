"""Simulates the fault corpus with EnergyPlus, and loads it.

    python packaging/models/fault_corpus.py WEATHER_FOLDER CORPUS_FOLDER [--workers N]

Each building has a healthy year, and its faults in three eight-week windows; the mosque and the
last buildings have longer ones. A building is one file, so a stopped run resumes where it was.
"""

import argparse
import gzip
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from importlib.resources import files
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from fault_simulation.buildings import Building, drawn, mosque
from fault_simulation.coils import VALID_UP_TO
from fault_simulation.energyplus import COLUMNS, NEW_YEAR, simulate
from fault_simulation.schedules import OTHER_CHANGES, STEPS_PER_DAY
from numpy.typing import NDArray

from engine.faults.levels import FAULTS, SCALES, THERMOSTAT

SEED = 2023
BUILDINGS = 208
LONG_FROM = 160  # from this building on: a third of the variants, each for a whole year
WINDOW_DAYS = 56
YEAR = range(365)
Changes = dict[str, float]
PAPER_LEVELS: list[Changes] = [{f: level} for f, scale in SCALES.items() for level in scale.levels]


@dataclass(frozen=True)
class Run:
    """One simulated state of a building. `changes` maps each fault or other change to its level."""

    changes: Changes
    days: range
    extrapolated: bool  # past the range that the coil's fault model was fitted on
    values: NDArray[np.float32]

    @property
    def faults(self) -> Changes:
        return {name: level for name, level in self.changes.items() if name in FAULTS}

    def frame(self) -> pd.DataFrame:
        """The fault channels at ten-minute steps, without noise."""
        start = pd.Timestamp(NEW_YEAR) + pd.Timedelta(days=self.days.start)
        index = pd.date_range(start, periods=len(self.days) * STEPS_PER_DAY, freq="10min")
        frame = pd.DataFrame(self.values.astype(float), index.rename("time"), list(COLUMNS))
        return frame.assign(total_kwh=frame.filter(like="_kwh").sum(axis=1))


def load(path: Path) -> tuple[dict[str, Any], list[Run]]:
    """A building's description and its runs, the healthy year first."""
    with np.load(path) as stored:
        about = json.loads(str(stored["about"]))
        runs = [
            Run(run["changes"], range(*run["days"]), run["extrapolated"], stored[f"run_{index}"])
            for index, run in enumerate(about["runs"])
        ]
    return about["building"], runs


def plan(building: Building) -> Iterator[tuple[range, list[Changes]]]:
    """The days and the variants of each EnergyPlus run of a building."""
    rng = np.random.default_rng([SEED, *building.name.encode()])
    yield YEAR, [{}]
    if building.use == "mosque":
        yield (YEAR if building.group == "train" else range(120, 274)), PAPER_LEVELS
        return
    variants = list(PAPER_LEVELS)
    variants += [{THERMOSTAT: -int(level)} for level in rng.choice(5, 3, replace=False) + 1]
    for _ in range(3):
        pair = map(str, rng.choice(FAULTS, 2, replace=False))
        variants.append({fault: float(rng.choice(SCALES[fault].levels)) for fault in pair})
    for change in map(str, rng.choice(list(OTHER_CHANGES), 5, replace=False)):
        variants.append({change: round(rng.uniform(*OTHER_CHANGES[change]))})
    order = rng.permutation(len(variants))
    if building.name >= f"building_{LONG_FROM}":
        yield YEAR, [variants[index] for index in order[::3]]
        return
    for part, (early, late) in enumerate([(100, 180), (160, 240), (60, 309)]):
        start = int(rng.integers(early, late))
        yield range(start, start + WINDOW_DAYS), [variants[index] for index in order[part::3]]


def build(building: Building, weather: Path, corpus: Path) -> str:
    folders = (weather, Path(str(files("pyenergyplus") / "data" / "weather")))
    source = next(p for folder in folders for p in sorted(folder.glob(f"*{building.weather}*")))
    epw = gzip.decompress(source.read_bytes()) if source.suffix == ".gz" else source.read_bytes()
    runs: list[dict[str, object]] = []
    arrays: dict[str, Any] = {}
    for days, variants in plan(building):
        for changes, values in zip(variants, simulate(building, epw, variants, days), strict=True):
            beyond = any(changes.get(fault, 0) > limit for fault, limit in VALID_UP_TO.items())
            arrays[f"run_{len(runs)}"] = values
            runs.append(
                {"changes": changes, "days": [days.start, days.stop], "extrapolated": beyond}
            )
    unfinished = corpus / f"{building.name}.part"
    with unfinished.open("wb") as stream:
        np.savez(stream, about=json.dumps({"building": asdict(building), "runs": runs}), **arrays)
    unfinished.replace(unfinished.with_suffix(".npz"))
    return building.name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weather", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    options.corpus.mkdir(parents=True, exist_ok=True)
    numbers = sorted(range(BUILDINGS), key=lambda n: n if n < LONG_FROM else 3 * (n - LONG_FROM))
    buildings = [drawn(number, SEED) for number in numbers]
    buildings.insert(24, mosque("Dhahran", "train"))
    buildings.insert(49, mosque("Riyadh", "test"))
    buildings.insert(66, mosque("Jeddah", "test"))
    waiting = [b for b in buildings if not (options.corpus / f"{b.name}.npz").exists()]
    with Pool(options.workers, maxtasksperchild=4) as pool:
        for name in pool.imap(
            partial(build, weather=options.weather, corpus=options.corpus), waiting
        ):
            print(name, flush=True)


if __name__ == "__main__":
    main()
