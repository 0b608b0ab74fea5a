"""The paper's eight classifiers: the part of its Table 6 that each is tuned over, and its fit."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import Any, Protocol

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier, StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from engine.faults.custom.model import Predictor, Scaling
from engine.faults.study.splits import folds_of
from engine.faults.study.training_set import SEED
from engine.inputs.frames import Floats, Ints
from engine.learning.boosting import Ticking, xgboost
from engine.progress import Tick

LOGISTIC, TREE, SUPPORT, MLP = "Logistic regression", "Decision tree", "SVC", "MLP"
FOREST, BOOSTING, XGBOOST = "Random forest", "Gradient boosting", "XGBoost"
STACK = "Stacking classifier"
SAVEABLE = (LOGISTIC, XGBOOST)
ParameterGrid = Mapping[str, tuple[Any, ...]]


@dataclass(frozen=True)
class Classifier:
    name: str
    quick: ParameterGrid
    wide: ParameterGrid
    """What the wider tuning changes: nothing for slow ones, so that the times add up."""
    seconds: float
    """For one fit to 1,000 rows of 100 features in 7 classes, on one core."""
    growth: float = 1.0
    """Its time grows as this power of the rows."""
    by_class: bool = False
    """Its time grows with the number of classes."""
    extra: str = ""
    """The name under which it is asked for, if it is too slow to run unasked."""

    def grid(self, *, wide: bool) -> ParameterGrid:
        return {**self.quick, **self.wide} if wide else self.quick

    def size(self, *, wide: bool) -> int:
        return math.prod(map(len, self.grid(wide=wide).values()))

    def trees(self, *, wide: bool) -> float:
        return fmean(self.grid(wide=wide).get("n_estimators", (1,)))


_CRITERIA = ("entropy", "gini")
CLASSIFIERS = (
    Classifier(LOGISTIC, {"C": (1, 26)}, {"C": (1, 5, 26, 100)}, 0.035),
    Classifier(TREE, {"criterion": _CRITERIA}, {"max_features": (None, "sqrt")}, 0.025),
    Classifier(
        SUPPORT, {"kernel": ("rbf",), "C": (1, 98)}, {"kernel": ("rbf", "linear", "poly")}, 0.05,
        growth=2.4,
    ),
    Classifier(
        MLP, {"activation": ("relu",), "layers": (1, 5)}, {}, 0.28, growth=1.2, extra="mlp",
    ),
    Classifier(
        FOREST, {"criterion": _CRITERIA, "n_estimators": (100,)}, {"n_estimators": (100, 250)},
        0.23, growth=1.4,
    ),
    Classifier(
        BOOSTING, {"max_features": ("sqrt", "log2"), "n_estimators": (100,)}, {}, 0.9,
        by_class=True, extra="gradient_boosting",
    ),
    Classifier(
        XGBOOST, {"max_depth": (3, 15), "colsample_bytree": (0.3,), "n_estimators": (100,)},
        {"colsample_bytree": (0.3, 0.8), "n_estimators": (100, 500)}, 0.2, by_class=True,
    ),
    Classifier(STACK, {}, {}, 0.7, extra="stacking"),
)  # fmt: skip


# Fitting each of the paper's classifiers to labelled hours.

Setting = Mapping[str, Any]
_WIDTH, _TREES_BETWEEN_TICKS = 48, 25
_MOST_ROWS_EXACT = 2_000
"""Exact trees cut midway between two days. Binned ones cut at a day, and miss those near it."""


class Fitted(Protocol):
    def predict(self, table: Floats) -> Ints: ...


@dataclass(frozen=True)
class TrainingSet:
    """Labelled rows to fit to."""

    table: Floats
    codes: Ints
    groups: Ints

    def rows(self, rows: Ints) -> "TrainingSet":
        return TrainingSet(self.table[rows], self.codes[rows], self.groups[rows])

    def at_most(self, count: int) -> "TrainingSet":
        """At random, and from the common classes."""
        order = np.random.default_rng(SEED).permutation(len(self.codes))
        order = order[np.argsort(self.codes[order], kind="stable")]
        turns = np.arange(len(order)) - np.searchsorted(self.codes[order], self.codes[order])
        return self.rows(np.sort(order[np.argsort(turns, kind="stable")[:count]]))


def settings_of(grid: ParameterGrid) -> list[Setting]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def fit(name: str, setting: Setting, train: TrainingSet, tick: Tick) -> Fitted:
    if name in SAVEABLE or not np.ptp(train.codes):
        return fit_predictor(name, setting, train, tick)
    tick()
    scaling = Scaling.of(train.table)
    scores, codes, weights = scaling(train.table), train.codes, _weights(train.codes)
    if name == BOOSTING:
        model = GradientBoostingClassifier(random_state=SEED, **setting)
        model.fit(scores, codes, weights, monitor=lambda *_: tick())
    elif name == FOREST:
        model = RandomForestClassifier(random_state=SEED, warm_start=True, **setting)
        for count in range(0, setting["n_estimators"], _TREES_BETWEEN_TICKS):
            tick()
            model.set_params(n_estimators=count + _TREES_BETWEEN_TICKS).fit(scores, codes, weights)
    else:
        model = _estimator(name, setting, train).fit(scores, codes, sample_weight=weights)
    return _Scaled(scaling, model)


def _estimator(name: str, setting: Setting, train: TrainingSet) -> Any:  # noqa: ANN401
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
    folds = folds_of(np.unique(train.groups, return_inverse=True)[1], train.codes)
    return StackingClassifier(members, LogisticRegression(), cv=PredefinedSplit(folds))


def fit_predictor(name: str, setting: Setting, train: TrainingSet, tick: Tick) -> Predictor:
    """One of the two kinds that a model file can hold."""
    tick()
    scaling = Scaling.of(train.table)
    present, codes = np.unique(train.codes, return_inverse=True)
    scores, weights, shown = scaling(train.table), _weights(codes), present.tolist()
    if len(shown) == 1:
        return Predictor(scaling, shown, [[0.0] * (scores.shape[1] + 1)])
    if name == LOGISTIC:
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
