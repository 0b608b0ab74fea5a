"""Grading a fault as low, medium or high, when the records say which each was."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.faults.custom.model import Predictor, shares_by_day, with_fault
from engine.faults.levels import SEVERITIES
from engine.faults.study.classifiers import XGBOOST, TrainingSet, fit_predictor
from engine.faults.study.sensitivity import QUICK_TREES
from engine.faults.study.splits import Split
from engine.faults.study.training_set import UNKNOWN, LabelledHours
from engine.faults.study.validation import Folds, accuracy
from engine.inputs.frames import Ints
from engine.progress import Tick

_FEWEST_DAYS, _LEAST_ACCURACY_PCT, _LEAST_GAIN = 10, 60, 10
"""A severity is given only if it was right on 60 % of ten held-out days or more, and ten points
more often than each fault's commonest severity."""


@dataclass(frozen=True)
class Grading:
    """Held-out days of graded faults, with the fault itself given."""

    truth: Ints
    named: Ints
    commonest_pct: float
    """The accuracy of each fault's commonest severity."""
    both_pct: float
    """Hours with the fault and its severity both right, healthy hours included."""

    @property
    def accuracy_pct(self) -> float:
        return accuracy(self.truth, self.named)

    @property
    def is_sound(self) -> bool:
        bar = max(_LEAST_ACCURACY_PCT, self.commonest_pct + _LEAST_GAIN)
        return len(self.truth) >= _FEWEST_DAYS and self.accuracy_pct >= bar


def _graded(sample: LabelledHours, groups: Ints) -> tuple[Ints, TrainingSet]:
    grades = sample.about["grade"].to_numpy()
    table = with_fault(sample.features[1], sample.codes, len(sample.classes))
    rows = np.flatnonzero(grades != UNKNOWN)
    return rows, TrainingSet(table, grades, groups).rows(rows)


def grading(
    sample: LabelledHours, split: Split, faults: Ints, most_rows: int, tick: Tick
) -> Grading | None:
    """`faults` are the classes that were named for the held-out hours."""
    rows, train = _graded(sample, split.groups)
    folds = Folds(train, split.folds[rows], most_rows)
    if len(folds.turns) < 2 or not np.ptp(train.codes):
        return None
    named = folds.held_out(
        lambda fold: fit_predictor(XGBOOST, QUICK_TREES, folds.without(fold), tick)
    )
    days = sample.days[rows] * len(sample.classes) + sample.codes[rows]
    truth, said = (
        shares_by_day(days, c, len(SEVERITIES)).argmax(axis=1) for c in (train.codes, named)
    )
    commonest = pd.crosstab(np.unique(days) % len(sample.classes), truth).max(axis=1).sum()
    right = faults == sample.codes
    right[rows] &= named == train.codes
    return Grading(truth, said, 100 * commonest / len(truth), 100 * float(right.mean()))


def fit_severity(sample: LabelledHours, most_rows: int, tick: Tick) -> Predictor:
    train = _graded(sample, sample.days)[1]
    return fit_predictor(XGBOOST, QUICK_TREES, train.at_most(most_rows), tick)
