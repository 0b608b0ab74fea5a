"""Noise and drift for simulated channels, cut from the errors of real meters.

A trace is a real meter's relative departure from its own hour-of-week and weather model. Its
quick part and its slow part are scaled apart, from almost nothing up to the trace as it is.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

from engine.faults.channels import OUTDOOR, TOTAL
from engine.faults.days import Days, by_day
from engine.faults.healthy.reference import fit_reference
from engine.inputs.frames import Floats

TUNING_SITES = ("fox", "rat")
TEST_SITES = ("bear", "cockatoo", "panther", "robin")
_SLOW_HOURS = 60  # the width of the bell that parts drift from noise: about a week in all


def real_meters(folder: Path, sites: tuple[str, ...]) -> dict[str, Days]:
    """Two years of each Building Data Genome 2 meter at these sites."""
    meters = {}
    for site in sites:
        file = folder / f"bdg2_{site}_hourly_2016_2017.csv.gz"
        table = pd.read_csv(file, index_col=0, parse_dates=True)
        for name in table.columns[2:]:
            meters[name] = by_day(pd.DataFrame({TOTAL: table[name], OUTDOOR: table["temp_c"]}))
    return meters


@dataclass(frozen=True)
class Level:
    """Standard deviations as shares of the reading. None leaves a trace as it was measured."""

    hourly: float | None
    drift: float | None


REAL = Level(None, None)


class Noise:
    def __init__(self, meters: dict[str, Days]) -> None:
        self.traces = []
        for days in meters.values():
            everything = np.ones(len(days.numbers), bool)
            expected = fit_reference(days, everything, everything).expected[TOTAL]
            floor = 0.2 * np.nanmean(expected)
            errors = ((days[TOTAL] - expected) / np.maximum(expected, floor))[days.usable].ravel()
            errors = np.clip(errors, -0.9, 1.5)
            slow = gaussian_filter1d(errors, _SLOW_HOURS)
            self.traces.append((errors - slow, slow))

    def draw(self, rng: np.random.Generator, day_count: int, level: Level) -> Floats:
        """Relative errors by day and hour, from a stretch of a meter chosen afresh."""
        quick, slow = self.traces[rng.integers(len(self.traces))]
        hours = 24 * rng.integers(len(quick) // 24) + np.arange(24 * day_count)
        parts = []
        for trace, size in ((quick, level.hourly), (slow, level.drift)):
            turned = hours % (2 * len(trace))  # past its end a trace runs backwards, without a jump
            part = trace[np.minimum(turned, 2 * len(trace) - 1 - turned)]
            part = part - part.mean()
            parts.append(part if size is None else part * size / max(part.std(), 1e-6))
        return np.asarray(np.maximum(parts[0] + parts[1], -0.95)).reshape(-1, 24)


def plain(rng: np.random.Generator, day_count: int, level: Level) -> Floats:
    """An instrument's errors: independent hours, and a ramp, a slow wave or a wander."""
    assert level.hourly is not None
    assert level.drift is not None
    place = np.linspace(-1, 1, day_count)
    shape = (
        place * rng.choice([-1, 1]),
        np.sin(place * day_count * np.pi / rng.uniform(30, 365) + rng.uniform(0, 7)),
        rng.normal(size=day_count).cumsum(),
        gaussian_filter1d(rng.normal(size=day_count), rng.uniform(0.5, 10)),
    )[rng.integers(4)]
    drift = (shape - shape.mean()) / shape.std() * level.drift
    return np.asarray(
        np.maximum(drift[:, None] + rng.normal(0, level.hourly, (day_count, 24)), -0.95)
    )
