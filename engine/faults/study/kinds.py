"""The paper's eight classifiers: the part of its Table 6 that each is tuned over, and its cost."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

LOGISTIC, TREE, SUPPORT, MLP = "Logistic regression", "Decision tree", "SVC", "MLP"
FOREST, BOOSTING, XGBOOST = "Random forest", "Gradient boosting", "XGBoost"
STACK = "Stacking classifier"
SAVEABLE = (LOGISTIC, XGBOOST)
Grid = Mapping[str, tuple[Any, ...]]


@dataclass(frozen=True)
class Kind:
    name: str
    quick: Grid
    wide: Grid
    """What the wider tuning changes: nothing for slow kinds, so that the times add up."""
    seconds: float
    """For one fit to 1,000 rows of 100 features in 7 classes, on one core."""
    growth: float = 1.0
    """Its time grows as this power of the rows."""
    by_class: bool = False
    """Its time grows with the number of classes."""
    extra: str = ""
    """The name under which it is asked for, if it is too slow to run unasked."""

    def grid(self, *, wide: bool) -> Grid:
        return {**self.quick, **self.wide} if wide else self.quick

    def size(self, *, wide: bool) -> int:
        return math.prod(map(len, self.grid(wide=wide).values()))

    def trees(self, *, wide: bool) -> float:
        return fmean(self.grid(wide=wide).get("n_estimators", (1,)))


_CRITERIA = ("entropy", "gini")
KINDS = (
    Kind(LOGISTIC, {"C": (1, 26)}, {"C": (1, 5, 26, 100)}, 0.035),
    Kind(TREE, {"criterion": _CRITERIA}, {"max_features": (None, "sqrt")}, 0.025),
    Kind(
        SUPPORT, {"kernel": ("rbf",), "C": (1, 98)}, {"kernel": ("rbf", "linear", "poly")}, 0.05,
        growth=2.4,
    ),
    Kind(
        MLP, {"activation": ("relu",), "layers": (1, 5)}, {}, 0.28, growth=1.2, extra="mlp",
    ),
    Kind(
        FOREST, {"criterion": _CRITERIA, "n_estimators": (100,)}, {"n_estimators": (100, 250)},
        0.23, growth=1.4,
    ),
    Kind(
        BOOSTING, {"max_features": ("sqrt", "log2"), "n_estimators": (100,)}, {}, 0.9,
        by_class=True, extra="gradient_boosting",
    ),
    Kind(
        XGBOOST, {"max_depth": (3, 15), "colsample_bytree": (0.3,), "n_estimators": (100,)},
        {"colsample_bytree": (0.3, 0.8), "n_estimators": (100, 500)}, 0.2, by_class=True,
    ),
    Kind(STACK, {}, {}, 0.7, extra="stacking"),
)  # fmt: skip
