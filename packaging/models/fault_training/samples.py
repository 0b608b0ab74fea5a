"""Records as an auditor would bring them, cut from the corpus: a healthy period, then a change."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from fault_corpus import Run, load
from fault_simulation.energyplus import COLUMNS, NEW_YEAR

from engine.faults.channels import LIGHTS, OUTDOOR, SUB_METERS, TOTAL, ZONE
from engine.faults.days import Days
from engine.inputs.frames import Flags, Floats
from fault_training.noise import Level, Noise

OPTIONAL = (*SUB_METERS, ZONE)
Errors = Callable[[np.random.Generator, int], Floats]
_FIRST_DAY = int(np.datetime64(NEW_YEAR, "D").astype(int))
_ROOM_K = 5  # a room logger's error in kelvin, for each unit of relative error
YEAR_DAYS = 364  # the healthy year repeats in whole weeks


@dataclass(frozen=True, eq=False)
class Sample:
    days: Days
    healthy: Flags
    checked: Flags
    changed: Flags
    run: Run
    excess_kwh: dict[str, float]
    """What the change truly added to each sub-meter."""


@dataclass(frozen=True)
class Layout:
    """Days of the year; one before 0 is in the year before."""

    healthy: range
    checked: range
    changed: range


class Simulated:
    """A building's runs, by day and hour."""

    def __init__(self, path: Path) -> None:
        self.about, self.runs = load(path)
        self._healthy = self._tables(self.runs[0])

    @staticmethod
    def _tables(run: Run) -> tuple[Floats, Floats]:
        steps = run.values.reshape(-1, 24, 6, len(COLUMNS))
        hourly = sum(steps[:, :, step] for step in range(1, 6)) + steps[:, :, 0].astype(float)
        hourly[:, :, [0, -1]] /= 6
        return hourly, steps[..., COLUMNS.index(LIGHTS)].reshape(-1, 144).astype(float) * 6

    def sample(
        self,
        run: Run,
        layout: Layout,
        errors: Callable[[str], Errors],
        rng: np.random.Generator,
        channels: Collection[str] = OPTIONAL,
        minutes: int = 60,
        room_k: float = _ROOM_K,
        fixed: float = 0.0,
    ) -> Sample:
        """`fixed` is the share of a meter's error that does not shrink with the reading."""
        numbers = np.arange(layout.healthy.start, layout.checked.stop)
        healthy, checked, changed = (
            np.isin(numbers, days) for days in (layout.healthy, layout.checked, layout.changed)
        )
        hourly, lights = (table[numbers % YEAR_DAYS] for table in self._healthy)
        before = hourly.sum(axis=(0, 1))
        for table, faulty in zip((hourly, lights), self._tables(run), strict=True):
            table[changed] = faulty[numbers[changed] - run.days.start]
        excess_kwh = dict(zip(SUB_METERS, (hourly.sum(axis=(0, 1)) - before)[1:-1], strict=True))
        hourly[~(healthy | checked)] = np.nan
        clean = {name: hourly[:, :, at] for at, name in enumerate(COLUMNS)}
        clean[TOTAL] = hourly[:, :, 1:-1].sum(axis=2)
        noisy, fine = {OUTDOOR: clean[OUTDOOR]}, None
        for name in (TOTAL, *channels):
            error = errors(name)(rng, len(numbers))
            scale = (1 - fixed) * clean[name] + fixed * np.nanmean(clean[name])
            noisy[name] = np.maximum(clean[name] + error * (room_k if name == ZONE else scale), 0)
            if name == LIGHTS and minutes < 60:
                fine = np.repeat(lights * np.repeat(1 + error, 6, axis=1), 2, axis=1)
                fine = fine.reshape(len(numbers), -1, minutes // 5).mean(axis=2)
        days = Days(numbers + _FIRST_DAY, noisy, fine)
        return Sample(days, healthy, checked, changed, run, excess_kwh)


def buildings(corpus: Path, group: str) -> Iterator[Simulated]:
    """Those of the "train" or the "test" group, one at a time."""
    simulated = map(Simulated, sorted(corpus.glob("*.npz")))
    return (building for building in simulated if building.about["group"] == group)


def audit_layout(run: Run, rng: np.random.Generator) -> Layout:
    """Six to ten healthy weeks, then four to eight weeks with the change."""
    length = int(rng.integers(28, 57))
    start = int(rng.integers(max(run.days.start, 42), min(run.days.stop, YEAR_DAYS) - length + 1))
    changed = range(start, start + length)
    return Layout(range(start - int(rng.integers(42, 71)), start), changed, changed)


def errors_at(noise: Noise, level: Level) -> Callable[[str], Errors]:
    """The same level on every channel."""
    return lambda _: partial(noise.draw, level=level)
