"""What the accuracy rests on: which channels, how many features, how clean the readings."""

from dataclasses import replace
from functools import partial

import numpy as np

from engine.faults.custom.model import features_of
from engine.faults.study.classifiers import (
    CLASSIFIERS,
    TREE,
    XGBOOST,
    Fitted,
    fit,
    fit_predictor,
    settings_of,
)
from engine.faults.study.training_set import SEED, LabelledHours
from engine.faults.study.validation import (
    Folds,
    NestedValidation,
    TunedClassifier,
    balanced_accuracy,
)
from engine.inputs.frames import Floats, Ints
from engine.inputs.words import words
from engine.progress import Tick

NOISE_PCT = (0, 10, 25, 50)
QUICK_TREES = settings_of(next(kind for kind in CLASSIFIERS if kind.name == XGBOOST).quick)[0]
_FEATURE_COUNTS = (1, 2, 4, 8, 17, 35)
_WEATHER = {"outdoor", "outside", "ambient", "oat", "solar", "wind", "weather"}
_OF_EQUIPMENT = {"damper", "flow", "cmd", "fan", "coil", "unit", "position"}


def channel_importance(
    sample: LabelledHours, trials: NestedValidation, tick: Tick
) -> dict[str, float]:
    """The points of balanced accuracy lost when a channel is shuffled among the held-out hours."""
    (features, table), folds = sample.features, trials.folds
    order, rng = np.arange(len(table)), np.random.default_rng(SEED)
    for fold in folds.turns:
        order[folds.of_row == fold] = rng.permutation(order[folds.of_row == fold])
    whole, lost, mixed = balanced_accuracy(sample.codes, trials.saved.named), {}, table[order]
    for name in sample.units:
        tick()
        shuffled = np.where([name in feature.channels for feature in features], mixed, table)
        named = folds.held_out(trials.saved.model, shuffled)
        lost[name] = whole - balanced_accuracy(sample.codes, named)
    return lost


def by_feature_count(trials: NestedValidation, tick: Tick) -> dict[str, dict[int, float]]:
    """Each fold ranks the features by its own training rows."""
    folds, width = trials.folds, trials.folds.hours.table.shape[1]
    ranked = {
        fold: np.argsort(
            -fit_predictor(XGBOOST, QUICK_TREES, folds.without(fold), tick).importance()
        )
        for fold in folds.turns
    }
    curves: dict[str, dict[int, float]] = {}
    for name in (TREE, XGBOOST):
        tuned, codes = trials.classifiers[name], folds.hours.codes
        for count in (count for count in _FEATURE_COUNTS if count < width):
            named = np.zeros_like(codes)
            for fold in folds.turns:
                few = _with(folds, folds.hours.table[:, ranked[fold][:count]])
                test = folds.of_row == fold
                named[test] = _refitted(tuned, few, tick, fold).predict(few.hours.table[test])
            curves.setdefault(name, {})[count] = balanced_accuracy(codes, named)
        curves.setdefault(name, {})[width] = balanced_accuracy(codes, tuned.named)
    return curves


def by_noise(
    sample: LabelledHours, trials: NestedValidation, tick: Tick, *, in_training: bool
) -> dict[str, dict[int, float]]:
    """Normal noise on each hourly reading, as a share of its channel's standard deviation: on the
    held-out hours, or as in the paper on the training hours."""
    noise = (
        np.random.default_rng(SEED).normal(size=sample.frame.shape) * sample.frame.std().to_numpy()
    )
    curves = {
        n: {0: balanced_accuracy(sample.codes, e.named)} for n, e in trials.classifiers.items()
    }
    for level in NOISE_PCT[1:]:
        table = features_of(sample.frame + noise * level / 100, sample.units, timed=sample.timed)[1]
        for name, tuned in trials.classifiers.items():
            tick()
            if in_training:
                named = trials.folds.held_out(
                    partial(_refitted, tuned, _with(trials.folds, table), tick)
                )
            else:
                named = trials.folds.held_out(tuned.model, table)
            curves[name][level] = balanced_accuracy(sample.codes, named)
    return curves


def by_weather(sample: LabelledHours, folds: Folds, tick: Tick) -> Ints | None:
    """The classes named from the weather and the clock alone. None if the table has no weather.

    Where this does well, the faults were logged in different seasons, and a model can seem to
    know them without knowing the equipment.
    """
    spoken = {name: set(words(name)) for name in sample.units}
    weather = {n for n, its in spoken.items() if its & _WEATHER and not its & _OF_EQUIPMENT}
    if not weather:
        return None
    columns = [weather.issuperset(one.channels) for one in sample.features[0]]
    alone = _with(folds, folds.hours.table[:, columns])
    return alone.held_out(lambda fold: fit(XGBOOST, QUICK_TREES, alone.without(fold), tick))


def _with(folds: Folds, table: Floats) -> Folds:
    return replace(folds, hours=replace(folds.hours, table=table))


def _refitted(tuned: TunedClassifier, folds: Folds, tick: Tick, fold: int) -> Fitted:
    return fit(tuned.chosen[fold].name, tuned.chosen[fold].setting, folds.without(fold), tick)
