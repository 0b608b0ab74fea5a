"""Boosted trees, for what a sum of curves misses: plant that switches, terms that start."""

import numpy as np

from engine.baseline.hourly.hours import Hours
from engine.inputs.frames import Floats
from engine.learning.boosting import xgboost

_ROUNDS = 40
_SETTINGS = {
    "max_depth": 6, "eta": 0.2, "max_bin": 64, "min_child_weight": 20, "colsample_bynode": 0.5,
    "seed": 0, "nthread": 1,
}  # fmt: skip


def fit(hours: Hours, use: Floats) -> xgboost.Booster:
    known = np.isfinite(use)
    rows = xgboost.QuantileDMatrix(_inputs(hours)[known], use[known], max_bin=64, nthread=1)
    return xgboost.train(_SETTINGS, rows, _ROUNDS)


def predict(trees: xgboost.Booster, hours: Hours) -> Floats:
    return np.asarray(trees.inplace_predict(_inputs(hours)), float)


def _inputs(hours: Hours) -> np.ndarray:
    days = hours.days
    season = days.numbers % 365.25
    of_days = np.column_stack([days.kind, days.working, season, (season + 183) % 365.25])
    return np.column_stack([hours.hour, of_days[hours.day], hours.outdoor_c[:, :3]]).astype("f4")
