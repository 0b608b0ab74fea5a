"""Fitting a user's own model. Its size and its range come from the training rows alone."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.airtightness.estimate import features, training
from engine.airtightness.model import AirtightnessModel
from engine.airtightness.own import fit, inputs
from engine.airtightness.own.fit import OwnFit
from engine.airtightness.own.inputs import Inputs
from engine.airtightness.own.model import Reach
from engine.inputs.frames import Floats, Rows
from engine.learning import ranges
from engine.learning.boosting import Ticking, xgboost
from engine.learning.ridge import fit_ridge
from engine.learning.scoring import folds_by_group
from engine.progress import Tick

SEED = 1
FEWEST_FOR_TREES = 150
_FEWEST_FOR_A_SPREAD, _ROWS_FOR_ONE_FOLD = 2_000, 3_000
_MOST_ROUNDS, _PATIENCE, _SPREAD_ROUNDS = 600, 20, 40
_SHARE_PARTIAL, _SHARE_BASIC = 0.22, 0.14
_PENALTY_ADAPTED, _PENALTY_ALONE = 100, 10
_NEVER_LEAKIER = set(features.NEVER_LEAKIER_WITH_MORE) - {"volume_m3"}
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Data:
    """Every house three times: as recorded, with only the basic inputs, and with some blanked."""

    full: Inputs
    basic: Inputs
    partial: Inputs
    log_ach50: Floats
    groups: Rows


@dataclass(frozen=True)
class Recipe:
    adapts: bool
    with_trees: bool


@dataclass(frozen=True)
class Unseen:
    """Errors on houses that a fit did not see, as recorded and in the basic form."""

    rows: Rows
    full: Floats
    basic: Floats

    @classmethod
    def of(cls, fitted: OwnFit, data: Data, rows: Rows) -> "Unseen":
        forms = (data.full, data.basic)
        return cls(rows, *(data.log_ach50[rows] - fitted.centre(form[rows]) for form in forms))

    @classmethod
    def joined(cls, parts: "list[Unseen]") -> "Unseen":
        rows = np.concatenate([part.rows for part in parts])
        full = np.concatenate([part.full for part in parts])
        return cls(rows, full, np.concatenate([part.basic for part in parts]))


def prepare_data(
    houses: pd.DataFrame, groups: Rows, reach: Reach, base: AirtightnessModel, tick: Tick
) -> Data:
    dated = houses.assign(test_year=houses["test_year"].where(houses["dated"]))
    own = inputs.own_matrix(dated, reach.codes, reach.ages[1])
    read = inputs.with_stand_ins(houses, reach.volume_m3)
    matrix = features.to_matrix(read, base.file.tables["codes"])

    def form(blank: Callable[[features.Matrix], features.Matrix], extras_kept: float) -> Inputs:
        mine, theirs = blank(own).copy(), blank(matrix)
        dropped = np.random.default_rng(SEED + 1).random(len(own)) >= extras_kept
        for name in ("city", *inputs.EXTRAS):
            mine[dropped, inputs.NAMES.index(name)] = np.nan
        blanked = read.assign(**{name: read[name].mask(dropped, "") for name in inputs.EXTRAS})
        parts = []
        for start in range(0, len(own), _ROWS_AT_ONCE):
            tick()
            at = slice(start, start + _ROWS_AT_ONCE)
            one = inputs.inputs_of(mine[at], base, blanked.iloc[at], theirs[at])
            parts.append([one.base, one.below, one.above])
        return Inputs(mine, *np.concatenate(parts, axis=1))

    return Data(
        form(lambda full: full, 1),
        form(features.basic_form, 0),
        form(lambda full: features.partial_form(full, np.random.default_rng(SEED)), 0.5),
        np.log(houses["ach50"].to_numpy()),
        groups,
    )


def tune(data: Data, rows: Rows, recipe: Recipe, tick: Tick) -> tuple[int, Unseen]:
    """How many trees help, and the errors met on the way, by holding some of `rows` out."""
    count = min(5, len(set(data.groups[rows].tolist())))
    folds, rounds, errors = folds_by_group(data.groups[rows], count, SEED + 1), [], []
    for fold in range(count if len(rows) < _ROWS_FOR_ONE_FOLD or not recipe.with_trees else 1):
        tick()
        fitted, watched = _fit_ridge(data, rows[folds != fold], recipe), rows[folds == fold]
        if recipe.with_trees:
            fitted = _with_trees(fitted, data, rows[folds != fold], _MOST_ROUNDS, tick, watched)
        rounds.append(fitted.trees.num_boosted_rounds() if fitted.trees else 0)
        errors.append(Unseen.of(fitted, data, watched))
    return int(np.median(rounds)), Unseen.joined(errors)


def fit_own(
    data: Data, rows: Rows, recipe: Recipe, rounds: int, unseen: Unseen, tick: Tick
) -> OwnFit:
    fitted = _fit_ridge(data, rows, recipe)
    if rounds:
        fitted = _with_trees(fitted, data, rows, rounds, tick)
    forms = ((data.basic[unseen.rows], unseen.basic), (data.full[unseen.rows], unseen.full))
    if not recipe.adapts and len(unseen.rows) >= _FEWEST_FOR_A_SPREAD:
        # Every other house teaches the spread, so that its stretch is not flattered.
        spread = ranges.fit_spread(
            np.vstack([fit.spread_inputs(form)[::2] for form, _ in forms]),
            np.concatenate([errors[::2] for _, errors in forms]),
            fit.SPREAD_TYPES,
            SEED,
            _SPREAD_ROUNDS,
        )
        fitted, rest = replace(fitted, spread=spread), np.arange(1, len(unseen.rows), 2)
        forms = ((forms[0][0][rest], unseen.basic[rest]), (forms[1][0][rest], unseen.full[rest]))
    basic, full = (ranges.fit_one_stretch(errors, *fitted.shape(form)) for form, errors in forms)
    usual = float(np.median(data.full[rows].details))
    return replace(fitted, stretches=(basic if usual else full, full), usual_details=usual)


def _targets(data: Data, form: Inputs, rows: Rows, *, adapts: bool) -> Floats:
    return training.targets_of(data.log_ach50[rows]) - (form.base[rows] if adapts else 0)


def _fit_ridge(data: Data, rows: Rows, recipe: Recipe) -> OwnFit:
    targets = _targets(data, data.full, rows, adapts=recipe.adapts)
    ridge = fit_ridge(
        fit.ridge_inputs(data.full[rows], adapts=recipe.adapts),
        targets,
        fit.RIDGE_TYPES,
        _PENALTY_ADAPTED if recipe.adapts else _PENALTY_ALONE,
        [inputs.NAMES.index(name) for name in _NEVER_LEAKIER],
    )
    if recipe.adapts:  # an offset no larger than its own doubt is mostly chance
        square, doubt = ridge.intercept**2, float(targets.var()) / len(rows)
        ridge = replace(ridge, intercept=ridge.intercept * square / (square + doubt or 1))
    return OwnFit(recipe.adapts, ridge)


def _with_trees(
    line: OwnFit, data: Data, rows: Rows, rounds: int, tick: Tick, watched: Rows | None = None
) -> OwnFit:
    """Trees on what the regression leaves. With `watched` rows, only as many as help those."""

    def left(form: Inputs, among: Rows, some: Rows) -> tuple[features.Matrix, Floats]:
        targets = _targets(data, form, among, adapts=line.adapts)[some]
        return form.matrix[among[some]], targets - line.own_part(form[among[some]])

    draws = np.random.default_rng(SEED).random((2, len(rows)))
    parts = [
        left(data.full, rows, np.arange(len(rows))),
        left(data.partial, rows, np.flatnonzero(draws[0] < _SHARE_PARTIAL)),
        left(data.basic, rows, np.flatnonzero(draws[1] < _SHARE_BASIC)),
    ]
    taught = xgboost.QuantileDMatrix(
        np.vstack([part[0] for part in parts]),
        np.concatenate([part[1] for part in parts]),
        feature_types=inputs.TYPES,
        enable_categorical=True,
        max_bin=128,
    )
    tuning = training.tree_tuning(inputs.NAMES, _NEVER_LEAKIER, SEED) | {
        "max_leaves": int(np.clip(np.sqrt(len(rows)) / 4, 4, 64)),
        "max_bin": 128,
        "eta": 0.08,
        "min_child_weight": 15,
        "reg_lambda": 50,
        "base_score": 0,
    }
    if watched is None:
        return replace(line, trees=xgboost.train(tuning, taught, rounds, callbacks=[Ticking(tick)]))
    matrix, errors = left(data.full, watched, np.arange(len(watched)))
    check = xgboost.DMatrix(matrix, errors, feature_types=inputs.TYPES, enable_categorical=True)
    trees = xgboost.train(
        tuning, taught, rounds, evals=[(check, "watched")], early_stopping_rounds=_PATIENCE,
        verbose_eval=False, callbacks=[Ticking(tick)],
    )  # fmt: skip
    if trees.best_score >= np.sqrt(np.mean(errors**2)):
        return line
    return replace(line, trees=trees[: trees.best_iteration + 1])
