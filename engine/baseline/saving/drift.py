"""How far a building with no measure strays from its baseline, nine times in ten."""

import json
from functools import cache

import numpy as np

import resources
from engine.baseline.fit.fitting import MONTH_DAYS, Baseline, monthly_rms
from engine.baseline.meter.use import Use
from engine.inputs.frames import Flags, Floats

CALIBRATION = resources.ROOT / "models" / "baseline_drift.json"
MONTHS = (0.25, 1, 3, 6, 12)
TERMS = (*(f"{months:g} months" for months in MONTHS), "wander", "scatter", "wait", "shortfall")
_LONGEST_WAIT = 6
"""In months, to the middle of a period. The meters' errors grew no further within the year."""
_STRAYING = (0.015, 0.3)
"""Few real meters lie outside, so the range is not followed beyond."""


def traits(use: Use, baseline: Baseline, reporting: Flags) -> Floats:
    """A value for each of `TERMS`: the reporting period's length, shared between its neighbours in
    `MONTHS`; how the baseline's months strayed; how much more the reporting months do; how long
    after the baseline the period's middle comes; and how far the baseline falls short of a year."""
    days = use.days[reporting]
    months = days.sum() / MONTH_DAYS
    length = [np.interp(np.log(months), np.log(MONTHS), at) for at in np.eye(len(MONTHS))]
    wander = np.clip(baseline.wander, *_STRAYING)
    scatter = np.log(np.clip(_scatter(use, baseline, reporting), *_STRAYING) / wander)
    middle = np.average((use.first_day + use.after_day)[reporting] / 2, weights=days)
    return np.array([
        *length,
        np.log(wander / 0.05),
        scatter * np.interp(months, (2, 6), (0, 1)),  # a few months show little of it
        np.log((min((middle - baseline.after_day) / MONTH_DAYS, _LONGEST_WAIT) + 1) / 7),
        np.log(max(365 / baseline.days, 1)),
    ])  # fmt: skip


def _scatter(use: Use, baseline: Baseline, reporting: Flags) -> float:
    """Of the reporting months about their own level, so a steady saving leaves it unchanged."""
    measured, predicted = use.measured[reporting], baseline.predicted[reporting]
    if measured.sum() <= 0:
        return np.inf
    left = measured / measured.sum() - predicted / predicted.sum()
    days = use.days[reporting]
    return float(monthly_rms(use.first_day[reporting], days, left) * days.sum())


@cache
def _bundled(kind: str) -> Floats:
    stored = json.loads(CALIBRATION.read_text("utf-8"))[kind]
    return np.array([stored[term] for term in TERMS])


def half_width(use: Use, baseline: Baseline, reporting: Flags) -> float:
    """Of the logarithm of the use without a measure over the predicted use."""
    return float(np.exp(_bundled(use.kind) @ traits(use, baseline, reporting)))
