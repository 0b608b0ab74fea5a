"""Holding out whole buildings, runs or days. Rows are never split at random."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.faults.study import BUILDING, RUN, TEST_DAY
from engine.faults.study.training_set import LabelledHours
from engine.inputs.frames import Ints
from engine.inputs.problems import InputError
from engine.inputs.words import counted, some_of
from engine.learning.study import SPLIT_BY, Pick

FOLDS = 4
FEWEST_GROUPS = 3
"""One to hold out, one to tune on and one to fit."""
BY_DAY = TEST_DAY.name
_NOUNS = (BUILDING.name, RUN.name, BY_DAY)


@dataclass(frozen=True)
class Split:
    noun: str
    groups: Ints
    folds: Ints

    @classmethod
    def of(cls, sample: LabelledHours, noun: str) -> "Split":
        groups = groups_of(sample, noun)
        return cls(noun, groups, folds_of(groups, sample.codes))

    @property
    def count(self) -> int:
        return int(self.folds.max()) + 1

    def method(self) -> str:
        return (
            f"The {counted(self.groups.max() + 1, self.noun)} were cut into {self.count} folds, "
            f"each held out in turn with every {self.noun} whole. The settings, and the kind of "
            "model to save, were chosen inside each fold without its held-out rows. A row is one "
            "hour."
        )


def groups_of(sample: LabelledHours, noun: str) -> Ints:
    """Numbered in order of date. A date is one day in every building, since they share weather."""
    about = sample.about
    keys = {BY_DAY: ["date"], RUN.name: [BUILDING.name, noun]}.get(noun, [noun])
    first = about.groupby(keys)["date"].transform("min").rename("first")
    return np.asarray(about.groupby([first, *keys]).ngroup(), np.int64)


def folds_of(groups: Ints, codes: Ints) -> Ints:
    """Groups with the same classes are cut into consecutive blocks, one for each fold. So each
    fold has a share of each class, and a held-out day is seldom next to one that was learned."""
    count = min(FOLDS, int(groups.max()) + 1)
    holds = pd.crosstab(groups, codes).to_numpy() > 0
    kinds = np.unique(holds, axis=0, return_inverse=True)[1].ravel()
    fold_of, filled = np.zeros(len(holds), np.int64), np.zeros((count, holds.shape[1]))
    for kind in np.argsort(-np.bincount(kinds), kind="stable"):
        members = np.flatnonzero(kinds == kind)
        of_its_classes = filled[:, holds[members[0]]].sum(axis=1)
        emptiest = np.lexsort((filled.sum(axis=1), of_its_classes, filled.any(axis=1)))
        for fold, block in zip(emptiest, np.array_split(members, count), strict=True):
            fold_of[block] = fold
            filled[fold] += holds[block].sum(axis=0)
    return fold_of[groups]


def _groups_per_class(sample: LabelledHours, noun: str) -> Ints:
    """In how many groups each class occurs."""
    return np.asarray(pd.Series(groups_of(sample, noun)).groupby(sample.codes).nunique(), np.int64)


def split_pick(sample: LabelledHours) -> Pick:
    """First comes the strictest split that leaves as many classes to be learned as any does."""
    repeated = {
        noun: int((_groups_per_class(sample, noun) > 1).sum())
        for noun in _NOUNS
        if groups_of(sample, noun).max() + 1 >= FEWEST_GROUPS
        and (noun != RUN.name or sample.about[noun].nunique() > 1)
    }
    if not repeated:
        raise InputError(
            f"Too few days to train on: at least {FEWEST_GROUPS} days, runs or buildings are "
            "needed, so that whole ones can be held out."
        )
    if max(repeated.values()) < 2:
        raise InputError(_too_few(max(repeated, key=_NOUNS.index)))
    return Pick(
        SPLIT_BY,
        "Hold out by",
        {
            noun: sample.headers.get(noun, noun)
            for noun in sorted(repeated, key=lambda n: -repeated[n])
        },
        "By day, the figures hold for more days of these same buildings. Only by building or unit "
        "do they tell how the model does in a new one.",
    )


def _too_few(noun: str) -> str:
    return (
        f"Too few {noun}s to train on: at least two classes must each occur on more than one "
        f"{noun}, or nothing that is learned can be checked."
    )


def require_repeats(sample: LabelledHours, noun: str) -> None:
    if (_groups_per_class(sample, noun) > 1).sum() < 2:
        raise InputError(_too_few(noun))


def lone_classes(sample: LabelledHours, noun: str) -> list[str]:
    """A note on the classes that are never both learned and held out."""
    lone = [sample.classes[code] for code in np.flatnonzero(_groups_per_class(sample, noun) < 2)]
    note = f"Found in one {noun} only, so counted as missed when it is held out: "
    return [f"{note}{some_of(lone)}."] if lone else []
