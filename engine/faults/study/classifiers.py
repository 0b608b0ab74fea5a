"""Fitting each of the paper's classifiers to labelled hours."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, Protocol

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier, StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from engine.faults.custom.model import Predictor, Scaling
from engine.faults.study.kinds import BOOSTING, FOREST, LOGISTIC, MLP, STACK, SUPPORT, TREE, XGBOOST
from engine.faults.study.sample import SEED
from engine.faults.study.splits import folds_of
from engine.inputs.frames import Floats, Ints
from engine.learning.boosting import Ticking, xgboost
from engine.progress import Tick

Setting = Mapping[str, Any]
_WIDTH, _TREES_BETWEEN_TICKS = 48, 25
_MOST_ROWS_EXACT = 2_000
"""Exact trees cut midway between two days. Binned ones cut at a day, and miss those near it."""


class Fitted(Protocol):
    def predict(self, table: Floats) -> Ints: ...


@dataclass(frozen=True)
class Lesson:
    """Labelled rows to fit to."""

    table: Floats
    codes: Ints
    groups: Ints

    def rows(self, rows: Ints) -> "Lesson":
        return Lesson(self.table[rows], self.codes[rows], self.groups[rows])

    def at_most(self, count: int) -> "Lesson":
        """At random, and from the common classes."""
        order = np.random.default_rng(SEED).permutation(len(self.codes))
        order = order[np.argsort(self.codes[order], kind="stable")]
        turns = np.arange(len(order)) - np.searchsorted(self.codes[order], self.codes[order])
        return self.rows(np.sort(order[np.argsort(turns, kind="stable")[:count]]))


def settings_of(grid: Mapping[str, tuple[Any, ...]]) -> list[Setting]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def fit(name: str, setting: Setting, lesson: Lesson, tick: Tick) -> Fitted:
    if name in (LOGISTIC, XGBOOST) or not np.ptp(lesson.codes):
        return fit_predictor(name, setting, lesson, tick)
    tick()
    scaling = Scaling.of(lesson.table)
    scores, codes, weights = scaling(lesson.table), lesson.codes, _weights(lesson.codes)
    with warnings.catch_warnings(action="ignore"):  # a fit cut short is judged by its accuracy
        if name == BOOSTING:
            model = GradientBoostingClassifier(random_state=SEED, **setting)
            model.fit(scores, codes, weights, monitor=lambda *_: tick())
        elif name == FOREST:
            model = RandomForestClassifier(random_state=SEED, warm_start=True, **setting)
            for count in range(0, setting["n_estimators"], _TREES_BETWEEN_TICKS):
                tick()
                model.set_params(n_estimators=count + _TREES_BETWEEN_TICKS).fit(
                    scores, codes, weights
                )
        else:
            model = _estimator(name, setting, lesson).fit(scores, codes, sample_weight=weights)
    return _Scaled(scaling, model)


def _estimator(name: str, setting: Setting, lesson: Lesson) -> Any:  # noqa: ANN401
    if name == TREE:
        return DecisionTreeClassifier(random_state=SEED, **setting)
    if name == SUPPORT:
        return SVC(max_iter=200_000, **setting)
    if name == MLP:
        sizes = (_WIDTH,) * setting["layers"]
        return MLPClassifier(sizes, setting["activation"], max_iter=100, random_state=SEED)
    assert name == STACK
    members = [
        ("line", LogisticRegression()),
        ("tree", DecisionTreeClassifier(criterion="entropy", random_state=SEED)),
        ("forest", RandomForestClassifier(50, random_state=SEED)),
    ]
    folds = folds_of(np.unique(lesson.groups, return_inverse=True)[1], lesson.codes)
    return StackingClassifier(members, LogisticRegression(), cv=PredefinedSplit(folds))


def fit_predictor(name: str, setting: Setting, lesson: Lesson, tick: Tick) -> Predictor:
    """One of the two kinds that a model file can hold."""
    tick()
    scaling, (present, codes) = (
        Scaling.of(lesson.table),
        np.unique(lesson.codes, return_inverse=True),
    )
    scores, weights, shown = scaling(lesson.table), _weights(codes), present.tolist()
    if len(shown) == 1:
        return Predictor(scaling, shown, [[0.0] * (scores.shape[1] + 1)])
    if name == LOGISTIC:
        with warnings.catch_warnings(action="ignore"):
            line = LogisticRegression(**setting).fit(scores, codes, weights)
        rows = np.column_stack([line.intercept_, line.coef_])
        rows = rows if len(rows) > 1 else np.vstack([-rows, rows]) / 2
        return Predictor(scaling, shown, rows.tolist())
    parameters = {
        "objective": "multi:softprob", "num_class": len(shown), "eta": 0.2,
        "tree_method": "exact" if len(codes) <= _MOST_ROWS_EXACT else "hist", "max_bin": 64,
        "seed": SEED, "max_depth": setting["max_depth"],
        "colsample_bytree": setting["colsample_bytree"],
    }  # fmt: skip
    data = xgboost.DMatrix(scores, codes, weight=weights)
    booster = xgboost.train(parameters, data, setting["n_estimators"], callbacks=[Ticking(tick)])
    return Predictor(scaling, shown, [], booster)


def _weights(codes: Ints) -> Floats:
    """Halfway to balanced classes: rare faults are learned without a flood of false alarms."""
    weights = np.bincount(codes)[codes] ** -0.5
    return np.asarray(weights / weights.mean())


@dataclass(frozen=True)
class _Scaled:
    scaling: Scaling
    model: Fitted

    def predict(self, table: Floats) -> Ints:
        return self.model.predict(self.scaling(table))
