"""The mixture of records that the fault model is trained on."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from fault_corpus import Run

from engine.faults.channels import EXHAUST_FAN, OUTDOOR
from engine.faults.days import Days
from engine.faults.levels import UNDERCHARGE
from engine.inputs.frames import Floats
from fault_training.noise import REAL, Level, Noise, plain
from fault_training.samples import (
    OPTIONAL,
    YEAR_DAYS,
    Errors,
    Layout,
    Sample,
    Simulated,
    audit_layout,
    errors_at,
)

SAMPLES_PER_BUILDING = 130
HEALTHY_SHARE = 0.25
CLOCK_SHARE = 0.2  # of the healthy samples
_MINUTES = (60, 60, 60, 30, 15, 10)


def training_samples(
    building: Simulated, noise: Noise, rng: np.random.Generator
) -> Iterator[tuple[Sample, bool]]:
    """Each with whether it only serves to learn severity, for which clean records are added."""
    healthy, *changed = building.runs
    times = 6 if building.about["use"] == "mosque" else 1
    for index in range(SAMPLES_PER_BUILDING * times):
        layout = any_layout(run := changed[index % len(changed)], rng)
        run = healthy if rng.random() < HEALTHY_SHARE else run
        errors, channels = any_errors(noise, rng), any_channels(rng)
        room_k, fixed = rng.choice([1, 4, 5, 6, 10, 23]), rng.choice([0, 0, 0, 0, 0.2, 1])
        sample = building.sample(
            run, layout, errors, rng, channels, rng.choice(_MINUTES), room_k, fixed
        )
        if run is healthy and rng.random() < CLOCK_SHARE:
            sample = replace(sample, days=with_clock_change(sample, int(rng.choice([-1, 1]))))
        yield sample, False
    for run in changed * times:
        for _ in range(len(run.faults) * (4 if UNDERCHARGE in run.faults else 1)):
            size = max(rng.uniform(-0.03, 0.03), 0)
            errors, layout = errors_at(noise, Level(size, 0.3 * size)), audit_layout(run, rng)
            yield building.sample(run, layout, errors, rng, minutes=rng.choice(_MINUTES)), True


def any_errors(noise: Noise, rng: np.random.Generator) -> Callable[[str], Errors]:
    """A level for the site, which each channel follows or, one time in four, draws anew."""

    def level() -> Level:
        hourly = float(np.exp(rng.uniform(np.log(0.02), np.log(0.12))))
        small = max(rng.uniform(-0.008, 0.02), 0)
        return (
            Level(small, small * rng.uniform(0.05, 0.6)),
            Level(hourly, hourly * rng.uniform(0.15, 0.6)),
            REAL,
        )[rng.choice(3, p=[0.22, 0.63, 0.15])]

    site, source = level(), plain if rng.random() < 0.4 else noise.draw

    def errors(channel: str) -> Errors:
        own = level() if rng.random() < 0.25 else site
        if channel == EXHAUST_FAN and rng.random() < 0.85:  # one motor at one speed hardly drifts
            hourly, drift = (0.05 if size is None else size for size in (own.hourly, own.drift))
            own = Level(hourly, min(drift, rng.uniform(0.005, 0.025)))
        return partial(noise.draw if own == REAL else source, level=own)

    return errors


def any_channels(rng: np.random.Generator) -> list[str]:
    kept = float(rng.choice([1, 0.65, 0.3, 0], p=[0.55, 0.27, 0.1, 0.08]))
    return [name for name in OPTIONAL if rng.random() < kept]


def any_layout(run: Run, rng: np.random.Generator) -> Layout:
    """Also short and long periods, gaps, changes that start late and changes that end."""
    last = min(run.days.stop, YEAR_DAYS)
    longest = last - run.days.start
    length = int(rng.integers(7, 28) if rng.random() < 0.15 else rng.integers(28, longest + 1))
    start = int(rng.integers(run.days.start, last - length + 1))

    def sometimes(chance: float, most: int) -> int:
        return int(rng.integers(most) * (rng.random() < chance))

    checked = range(
        start - sometimes(0.3, 45) - sometimes(0.08, 200), start + length + sometimes(0.08, 60)
    )
    end = checked.start - sometimes(0.08, 200)
    weeks = [(14, 42), (42, 71), (71, 200), (300, 365)][rng.choice(4, p=[0.12, 0.68, 0.13, 0.07])]
    return Layout(
        range(end - int(rng.integers(*weeks)), end), checked, range(start, start + length)
    )


def with_clock_change(sample: Sample, hours: int) -> Days:
    """A logger that ignores daylight saving sees the whole day move. That is no fault."""

    def moved(table: Floats) -> Floats:
        steps = hours * table.shape[1] // 24
        return np.where(sample.changed[:, None], np.roll(table, steps, axis=1), table)

    days = sample.days
    hourly = {name: one if name == OUTDOOR else moved(one) for name, one in days.hourly.items()}
    return Days(days.numbers, hourly, None if days.fine_lights is None else moved(days.fine_lights))
