"""Prediction ranges that depend on the case, and hold their stated share within groups.

A small booster learns the 10th and 90th percentile of a model's errors on rows that the model
did not see. Each group's range is then multiplied by a conformal scale, until it holds 80 % of that
group's errors (conformalised quantile regression: Romano, Patterson and Candès, 2019).
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.inputs.frames import Floats, look_up
from engine.learning.boosting import xgboost

COVERAGE = 0.8
Scales = dict[str, dict[str, float]]
"""For each way of grouping, the factor on each group's range."""
Groupings = Mapping[str, NDArray[Any]]

_NARROWEST = 0.02
"""In the logarithm, so about 2 %: an error is divided by its limit, which must not be zero."""
_ROWS_FOR_HALF_TRUST = 300
"""A group's own scale is noisy, so with this many rows it goes halfway from 1."""
_RAKING_PASSES = 4


def fit_spread(
    inputs: NDArray[np.float32], errors: Floats, types: Sequence[str], seed: int, rounds: int
) -> xgboost.Booster:
    tail = (1 - COVERAGE) / 2
    settings = {
        "objective": "reg:quantileerror",
        "quantile_alpha": [tail, 1 - tail],
        "max_depth": 5,
        "eta": 0.08,
        "min_child_weight": 600,
        "colsample_bynode": 0.6,
        "seed": seed,
    }
    data = xgboost.QuantileDMatrix(inputs, errors, feature_types=types, enable_categorical=True)
    return xgboost.train(settings, data, rounds)


def spread(booster: xgboost.Booster, inputs: NDArray[np.float32]) -> tuple[Floats, Floats]:
    """The error's lower and upper limit. They always straddle zero."""
    limits = np.asarray(booster.inplace_predict(inputs), float).reshape(-1, 2)
    return np.minimum(limits[:, 0], -_NARROWEST), np.maximum(limits[:, 1], _NARROWEST)


def fit_scales(errors: Floats, below: Floats, above: Floats, groupings: Groupings) -> Scales:
    """Rake over the groupings in turn. A small group moves only part of the way."""
    conformity = np.maximum(errors / below, errors / above)
    rows = {
        name: {str(group): np.flatnonzero(groups == group) for group in sorted(set(groups))}
        for name, groups in groupings.items()
    }
    scales: Scales = {name: dict.fromkeys(groups, 1.0) for name, groups in rows.items()}
    for _ in range(_RAKING_PASSES):
        for name, groups in rows.items():
            for group, members in groups.items():
                conformity[members] *= scales[name][group]
                trust = len(members) / (len(members) + _ROWS_FOR_HALF_TRUST)
                factor = round(float(np.quantile(conformity[members], COVERAGE) ** trust), 4)
                scales[name][group] = factor
                conformity[members] /= factor
    return scales


def scale_of(scales: Scales, groupings: Groupings) -> Floats:
    factors = [look_up(groups, scales[name], 1.0) for name, groups in groupings.items()]
    return np.asarray(np.prod(factors, axis=0))


def fit_one_scale(errors: Floats, below: Floats, above: Floats) -> float:
    """One factor for all rows, with the conformal allowance for having seen only so many."""
    conformity = np.maximum(errors / below, errors / above)
    return float(np.quantile(conformity, COVERAGE, method="weibull"))
