"""Scoring held-out hours and days."""

import numpy as np

from engine.faults.custom.model import DayCounts, shares_by_day
from engine.faults.study.sample import SEED, Sample
from engine.inputs.frames import Floats, Ints

_RESAMPLES = 500


def confusion(truth: Ints, named: Ints, count: int) -> Ints:
    """A row for each true class, and a column for each that was named."""
    return np.bincount(truth * count + named, minlength=count * count).reshape(count, count)


def accuracy(truth: Ints, named: Ints) -> float:
    return 100 * float(np.mean(truth == named))


def balanced_accuracy(truth: Ints, named: Ints) -> float:
    """The mean of each class's share found, in %."""
    totals = np.bincount(truth)
    return 100 * float(np.mean(np.bincount(truth, truth == named)[totals > 0] / totals[totals > 0]))


def figures(sample: Sample, named: Ints) -> dict[str, float]:
    table = confusion(sample.codes, named, len(sample.classes))
    return {
        "balanced_accuracy_pct": balanced_accuracy(sample.codes, named),
        "accuracy_pct": accuracy(sample.codes, named),
        "f1": float(np.mean(2 * table.diagonal() / (table.sum(axis=0) + table.sum(axis=1)))),
        "false_alarm_pct": 100 * (1 - table[0, 0] / table[0].sum())
        if sample.has_healthy
        else np.nan,
    }


def resampled(truth: Ints, named: Ints, groups: Ints) -> Floats:
    """Balanced accuracy when whole groups are drawn again, the same draws on every call."""
    right, seen = np.zeros((2, groups.max() + 1, truth.max() + 1))
    np.add.at(right, (groups, truth), truth == named)
    np.add.at(seen, (groups, truth), 1)
    count = len(seen)
    draws = np.random.default_rng(SEED).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    found = np.ma.masked_equal(draws @ seen, 0)
    return np.asarray(100 * (draws @ right / found).mean(axis=1))


def tallies(sample: Sample, named: Ints) -> dict[str, DayCounts]:
    """A fault is named on a day when it gets over half the hours that it usually lasts."""
    true, said = (shares_by_day(sample.days, c, len(sample.classes)) for c in (sample.codes, named))
    counted = {}
    for code in sample.faults:
        there = true[:, code] > 0
        share = round(float(np.median(true[there, code])) / 2 + 0.001, 4)
        flagged = said[:, code] >= share
        counts = (int((a & b).sum()) for a in (there, ~there) for b in (flagged, ~flagged))
        found, missed, false, quiet = counts
        counted[sample.classes[code]] = DayCounts(found, missed, false, quiet, share)
    return counted
