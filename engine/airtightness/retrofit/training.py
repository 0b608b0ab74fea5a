"""Fitting the retrofit model to houses tested before and after their retrofit."""

import numpy as np
import pandas as pd

from engine.airtightness.estimate import features
from engine.airtightness.estimate.peers import FEWEST_PEERS, PERCENTILES
from engine.airtightness.model import Estimate
from engine.airtightness.retrofit import model
from engine.airtightness.retrofit.fields import INSULATED
from engine.inputs.frames import Floats
from engine.learning import ranges
from engine.learning.boosting import xgboost
from engine.learning.card import Card
from engine.learning.model_file import ModelFile
from engine.learning.scoring import split_by_group

_FOR_THE_RANGE = 0.12
_SMOOTHING = 0.03


def train(houses: pd.DataFrame, seed: int, rounds: int = 600) -> model.RetrofitModel:
    """`houses` are located, with `ach50`, `post_ach50`, the `post_*` measures and `group_id`."""
    codes, random = features.category_codes(), np.random.default_rng(seed)
    full, measures = (
        features.to_matrix(houses, codes),
        model.measure_matrix(houses, houses, "post_"),
    )
    before = houses["ach50"].to_numpy()
    change = np.log(houses["post_ach50"].to_numpy() / before)
    apart = split_by_group(houses["group_id"], [_FOR_THE_RANGE], seed + 2) == 0

    def forms(
        rows: np.ndarray, shares: tuple[float, float]
    ) -> tuple[np.ndarray, features.Matrix, Floats]:
        """The rows in full, and shares of them again as partial and as basic forms."""
        partial, basic = (rows[random.random(len(rows)) < share] for share in shares)
        described = np.vstack(
            [
                full[rows],
                features.partial_form(full[partial], random),
                features.basic_form(full[basic]),
            ]
        )
        rows = np.concatenate([rows, partial, basic])
        taken = measures[rows]
        unknown = np.isnan(described[:, features.at(*(f"{part}_rsi" for part in INSULATED))])
        taken[:, : len(INSULATED)][unknown & (taken[:, : len(INSULATED)] > 0)] = np.nan
        return rows, described, taken

    rows, described, taken = forms(np.flatnonzero(~apart), (0.2, 0.1))
    booster = _fit_median(
        model.inputs(described, before[rows], taken), change[rows], before[rows], seed, rounds
    )
    rows, described, taken = forms(np.flatnonzero(apart), (1, 1))
    matrix = model.inputs(described, before[rows], taken)
    errors = change[rows] - booster.inplace_predict(matrix)
    spread = ranges.fit_spread(matrix, errors, model.TYPES, seed, rounds // 3)
    groups = model.range_groups(houses.iloc[rows], described, taken)
    tables = {
        "codes": codes,
        "stretches": ranges.fit_scales(errors, *ranges.spread(spread, matrix), groups),
        "peers": _tabulate_peers(before, measures, np.exp(change)),
        "doubt_carried": 1.0,
    }
    card = Card(model.SUBJECT, "Retrofit model")
    return model.RetrofitModel(ModelFile(card, tables, {"estimate": booster, "spread": spread}))


def _fit_median(
    matrix: features.Matrix, change: Floats, weights: Floats, seed: int, rounds: int
) -> xgboost.Booster:
    """Least absolute error in ACH50, by reweighted least squares: XGBoost's own absolute loss
    resets its leaves afterwards, which would undo the monotone constraints."""
    weights = np.minimum(weights / np.median(weights), 4)

    def loss(predicted: Floats, _: xgboost.DMatrix) -> tuple[Floats, Floats]:
        curvature = weights * _SMOOTHING / np.hypot(predicted - change, _SMOOTHING)
        return curvature * (predicted - change), curvature

    tuning = {
        "grow_policy": "lossguide",
        "max_leaves": 127,
        "max_depth": 0,
        "eta": 0.12,
        "base_score": float(np.median(change)),
        "min_child_weight": 20,
        "reg_lambda": 50,
        "colsample_bynode": 0.5,
        "max_cat_to_onehot": 1,
        # More insulation never makes a house leakier. The other measures are as the data have them.
        "monotone_constraints": (0,) * (matrix.shape[1] - len(model.MEASURES)) + (-1,) * 4 + (0, 0),
        "seed": seed,
    }
    data = xgboost.QuantileDMatrix(
        matrix, change, feature_types=model.TYPES, enable_categorical=True
    )
    return xgboost.train(tuning, data, rounds, obj=loss)


def _tabulate_peers(before: Floats, measures: Floats, shares: Floats) -> dict[str, object]:
    keyed = pd.Series(
        np.tile(shares, 2), model.peer_keys(before, None) + model.peer_keys(before, measures)
    )
    return {
        str(key): [len(group), np.percentile(group, PERCENTILES).round(3).tolist()]
        for key, group in keyed.groupby(level=0)
        if len(group) >= FEWEST_PEERS or str(key).endswith("/")
    }


def fit_doubt_carried(
    fitted: model.RetrofitModel, houses: pd.DataFrame, estimate: Estimate
) -> None:
    """Make the range hold 80 % when it starts from an estimate. Neither model has seen `houses`."""
    measures, after = model.measure_matrix(houses, houses, "post_"), houses["post_ach50"].to_numpy()

    shares = fitted.shares(houses, estimate.ach50, measures)

    def miss(carried: float) -> float:
        fitted.file.tables["doubt_carried"] = carried
        found = fitted.after(estimate, shares)
        return float(abs(np.mean((found.low <= after) & (after <= found.high)) - ranges.COVERAGE))

    fitted.file.tables["doubt_carried"] = min((step / 50 for step in range(30, 56)), key=miss)
