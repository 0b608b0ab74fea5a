"""Every classifier on the same held-out hours, with its tuning inside each fold."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from engine.faults.study.classifiers import Fitted, Lesson, Setting, fit, settings_of
from engine.faults.study.kinds import SAVEABLE, Kind
from engine.faults.study.sample import Sample
from engine.faults.study.scores import balanced_accuracy
from engine.faults.study.splits import Split
from engine.inputs.frames import Floats, Ints
from engine.progress import Progress, Tick


@dataclass(frozen=True)
class Arena:
    """The hours, their folds, and how many rows one fit may take."""

    lesson: Lesson
    folds: Ints
    most_rows: int

    @classmethod
    def of(cls, sample: Sample, split: Split, most_rows: int) -> "Arena":
        return cls(Lesson(sample.features[1], sample.codes, split.groups), split.folds, most_rows)

    @property
    def turns(self) -> list[int]:
        return [int(fold) for fold in np.unique(self.folds)]

    def without(self, *folds: int) -> Lesson:
        return self.lesson.rows(np.flatnonzero(~np.isin(self.folds, folds))).at_most(self.most_rows)

    def held_out(self, model_of: Callable[[int], Fitted], table: Floats | None = None) -> Ints:
        """Each hour's class by the model of its fold. `table` replaces the features."""
        table = self.lesson.table if table is None else table
        named = np.zeros(len(self.folds), np.int64)
        for fold in self.turns:
            named[self.folds == fold] = model_of(fold).predict(table[self.folds == fold])
        return named


@dataclass(frozen=True)
class Trial:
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
class Entry:
    """A choice among trials that each fold made without its held-out hours."""

    chosen: list[Trial]
    named: Ints
    best: Trial
    """The same choice made on all the hours. Its own score would flatter it."""

    @classmethod
    def among(cls, trials: Sequence[Trial], arena: Arena) -> "Entry":
        chosen = [trials[at] for at in np.argmax([one.inner for one in trials], axis=0).tolist()]
        named = np.choose(arena.folds, [trial.named for trial in chosen])
        best = max(trials, key=lambda one: balanced_accuracy(arena.lesson.codes, one.named))
        return cls(chosen, named, best)

    def model(self, fold: int) -> Fitted:
        return self.chosen[fold].models[fold]

    @property
    def seconds(self) -> float:
        return float(np.mean([trial.seconds for trial in self.chosen]))


@dataclass(frozen=True)
class Contest:
    arena: Arena
    entries: dict[str, Entry]
    saved: Entry
    """Among every setting of the kinds that a model file can hold."""
    failed: list[str]


def hold_contest(arena: Arena, kinds: Sequence[Kind], progress: Progress, *, wide: bool) -> Contest:
    trials: dict[str, list[Trial]] = {}
    work, done, failed = sum(k.seconds * k.size(wide=wide) for k in kinds), 0.0, []
    for kind in kinds:
        settings = settings_of(kind.grid(wide=wide))
        for setting in settings:
            tick = partial(progress, done / work, f"Trying: {kind.name}")
            try:
                trial = _trial(arena, kind.name, setting, tick, tuned=len(settings) > 1)
            except ValueError:
                if not kind.extra:
                    raise
                failed.append(kind.name)  # a fold of its own had a single class
                break
            trials.setdefault(kind.name, []).append(trial)
            done += kind.seconds
    entries = {name: Entry.among(its, arena) for name, its in trials.items()}
    saved = Entry.among([trial for name in SAVEABLE for trial in trials[name]], arena)
    return Contest(arena, entries, saved, failed)


def _trial(arena: Arena, name: str, setting: Setting, tick: Tick, *, tuned: bool) -> Trial:
    """A model fitted without two folds scores each of them for the other's tuning."""
    started = time.thread_time()
    models = [fit(name, setting, arena.without(fold), tick) for fold in arena.turns]
    seconds = (time.thread_time() - started) / len(models)
    folds, lesson = arena.folds, arena.lesson
    inner = np.zeros((len(models), len(folds)), np.int64)
    for pair in combinations(arena.turns, 2) if tuned else ():
        model = fit(name, setting, arena.without(*pair), tick)
        for outer, asked in (pair, pair[::-1]):
            inner[outer, folds == asked] = model.predict(lesson.table[folds == asked])
    scores = [
        balanced_accuracy(lesson.codes[folds != f], inner[f, folds != f]) for f in arena.turns
    ]
    return Trial(name, setting, models, arena.held_out(models.__getitem__), scores, seconds)
