"""Nested cross-validation of the classifiers, and the scores of held-out hours and days."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from statistics import fmean

import numpy as np

from engine.faults.custom.model import DayCounts, shares_by_day
from engine.faults.study.classifiers import (
    SAVEABLE,
    XGBOOST,
    Classifier,
    Fitted,
    Setting,
    TrainingSet,
    fit,
    settings_of,
)
from engine.faults.study.splits import Split
from engine.faults.study.training_set import SEED, LabelledHours
from engine.inputs.frames import Floats, Ints
from engine.learning.validation import across_cores
from engine.progress import Progress, Tick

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


def figures(sample: LabelledHours, named: Ints) -> dict[str, float]:
    table = confusion(sample.codes, named, len(sample.classes))
    false_alarms = 1 - table[0, 0] / table[0].sum() if sample.has_healthy else np.nan
    return {
        "balanced_accuracy_pct": balanced_accuracy(sample.codes, named),
        "accuracy_pct": accuracy(sample.codes, named),
        "f1": float(np.mean(2 * table.diagonal() / (table.sum(axis=0) + table.sum(axis=1)))),
        "false_alarm_pct": 100 * false_alarms,
    }


def bootstrapped(truth: Ints, named: Ints, groups: Ints) -> Floats:
    """The cluster bootstrap: balanced accuracy when whole groups are drawn again. Every call
    makes the same draws, so that two models can be compared draw by draw."""
    right, seen = np.zeros((2, groups.max() + 1, truth.max() + 1))
    np.add.at(right, (groups, truth), truth == named)
    np.add.at(seen, (groups, truth), 1)
    count = len(seen)
    draws = np.random.default_rng(SEED).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    found = np.ma.masked_equal(draws @ seen, 0)
    return np.asarray(100 * (draws @ right / found).mean(axis=1))


def day_counts(sample: LabelledHours, named: Ints) -> dict[str, DayCounts]:
    """A fault is named on a day when it gets over half the hours that it usually lasts."""
    true, said = (shares_by_day(sample.days, c, len(sample.classes)) for c in (sample.codes, named))
    counted = {}
    for code in sample.faults:
        there = true[:, code] > 0
        share = round(float(np.median(true[there, code])) / 2 + 0.001, 4)
        flagged = said[:, code] >= share
        counted[sample.classes[code]] = DayCounts(
            found=int((there & flagged).sum()),
            missed=int((there & ~flagged).sum()),
            false=int((~there & flagged).sum()),
            quiet=int((~there & ~flagged).sum()),
            share=share,
        )
    return counted


# Every classifier on the same held-out hours, with its tuning inside each fold.


@dataclass(frozen=True)
class Folds:
    """The hours, their folds, and how many rows one fit may take."""

    hours: TrainingSet
    of_row: Ints
    """Each row's fold."""
    most_rows: int

    @classmethod
    def of(cls, sample: LabelledHours, split: Split, most_rows: int) -> "Folds":
        return cls(
            TrainingSet(sample.features[1], sample.codes, split.groups), split.folds, most_rows
        )

    @property
    def turns(self) -> list[int]:
        return [int(fold) for fold in np.unique(self.of_row)]

    def without(self, *folds: int) -> TrainingSet:
        return self.hours.rows(np.flatnonzero(~np.isin(self.of_row, folds))).at_most(self.most_rows)

    def held_out(self, model_of: Callable[[int], Fitted], table: Floats | None = None) -> Ints:
        """Each hour's class by the model of its fold. `table` replaces the features."""
        table = self.hours.table if table is None else table
        named = np.zeros(len(self.of_row), np.int64)
        for fold in self.turns:
            named[self.of_row == fold] = model_of(fold).predict(table[self.of_row == fold])
        return named


@dataclass(frozen=True)
class GridPoint:
    """One classifier at one setting."""

    name: str
    setting: Setting
    models: list[Fitted]
    """For each fold, fitted without it."""
    named: Ints
    inner: list[float]
    """For each fold, the cross-validated score on the other folds alone."""
    seconds: float
    """To fit once."""


@dataclass(frozen=True)
class TunedClassifier:
    """A choice among grid points that each fold made without its held-out hours."""

    chosen: list[GridPoint]
    named: Ints
    best: GridPoint
    """The same choice made on all the hours. Its own score would flatter it."""

    @classmethod
    def among(cls, points: Sequence[GridPoint], folds: Folds) -> "TunedClassifier":
        chosen = [points[at] for at in np.argmax([one.inner for one in points], axis=0).tolist()]
        named = np.choose(folds.of_row, [point.named for point in chosen])
        best = max(points, key=lambda one: balanced_accuracy(folds.hours.codes, one.named))
        return cls(chosen, named, best)

    def model(self, fold: int) -> Fitted:
        return self.chosen[fold].models[fold]

    @property
    def seconds(self) -> float:
        return float(np.mean([point.seconds for point in self.chosen]))


@dataclass(frozen=True)
class NestedValidation:
    folds: Folds
    classifiers: dict[str, TunedClassifier]
    saved: TunedClassifier
    """Among every setting of the classifiers that a model file can hold."""
    failed: list[str]


def cross_validate(
    folds: Folds, asked: Sequence[Classifier], progress: Progress, *, wide: bool
) -> NestedValidation:
    points: dict[str, list[GridPoint]] = {}
    work, done, failed = sum(k.seconds * k.size(wide=wide) for k in asked), 0.0, []
    for one in asked:
        settings = settings_of(one.grid(wide=wide))
        for setting in settings:
            tick = partial(progress, done / work, f"Trying: {one.name}")
            try:
                point = _grid_point(folds, one.name, setting, tick, tuned=len(settings) > 1)
            except ValueError:
                if not one.extra:
                    raise
                failed.append(one.name)  # a fold of its own had a single class
                break
            points.setdefault(one.name, []).append(point)
            done += one.seconds
    classifiers = {name: TunedClassifier.among(its, folds) for name, its in points.items()}
    saved = TunedClassifier.among([point for name in SAVEABLE for point in points[name]], folds)
    return NestedValidation(folds, classifiers, saved, failed)


def _grid_point(folds: Folds, name: str, setting: Setting, tick: Tick, *, tuned: bool) -> GridPoint:
    """A model fitted without two folds scores each of them for the other's tuning."""

    def fitted(left_out: tuple[int, ...]) -> tuple[Fitted, float]:
        started = time.thread_time()
        return fit(name, setting, folds.without(*left_out), tick), time.thread_time() - started

    pairs = list(combinations(folds.turns, 2)) if tuned else []
    omitted = [*((fold,) for fold in folds.turns), *pairs]
    results = map(fitted, omitted) if name == XGBOOST else across_cores(fitted, omitted)
    fits = dict(zip(omitted, results, strict=True))
    models = [fits[fold,][0] for fold in folds.turns]
    seconds = fmean(fits[fold,][1] for fold in folds.turns)
    of_row, hours = folds.of_row, folds.hours
    inner = np.zeros((len(models), len(of_row)), np.int64)
    for pair in pairs:
        for outer, test in (pair, pair[::-1]):
            inner[outer, of_row == test] = fits[pair][0].predict(hours.table[of_row == test])
    scores = [
        balanced_accuracy(hours.codes[of_row != f], inner[f, of_row != f]) for f in folds.turns
    ]
    return GridPoint(name, setting, models, folds.held_out(models.__getitem__), scores, seconds)
