"""Fitting a custom model. Its size and its range come from the training set alone."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.airtightness import custom_model
from engine.airtightness.custom_model import CustomFit, HouseDomain, Inputs
from engine.airtightness.estimate import features, training
from engine.airtightness.model import AirtightnessModel
from engine.inputs.frames import Floats, Rows
from engine.learning import ranges
from engine.learning.boosting import Ticking, xgboost
from engine.learning.ridge import fit_ridge
from engine.learning.scoring import folds_by_group
from engine.learning.validation import FOLDS
from engine.progress import Tick

SEED = 1
FEWEST_FOR_TREES = 150
"""Fewer leave early stopping too few houses to watch."""
_FEWEST_FOR_A_SPREAD = 2_000
"""Errors needed before the range may vary from house to house."""
_ROWS_FOR_ONE_FOLD = 3_000
"""From here on, one inner fold is enough to choose the number of trees."""
_MOST_ROUNDS, _PATIENCE, _SPREAD_ROUNDS = 600, 20, 40
_SHARE_PARTIAL, _SHARE_BASIC = 0.22, 0.14
"""Of the houses, repeated with inputs blanked, so that the trees can answer a short form."""
_PENALTY_ADAPTED, _PENALTY_ALONE = 100, 10
"""The ridge's usual penalty. Effects that the bundled model has missed are expected to be small."""
_NEVER_LEAKIER = set(features.NEVER_LEAKIER_WITH_MORE) - {"volume_m3"}
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class InputForms:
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
class Residuals:
    """Errors on houses that a fit did not see, as recorded and in the basic form."""

    rows: Rows
    full: Floats
    basic: Floats

    @classmethod
    def of(cls, fitted: CustomFit, forms: InputForms, rows: Rows) -> "Residuals":
        measured = forms.log_ach50[rows]
        full, basic = (measured - fitted.centre(form[rows]) for form in (forms.full, forms.basic))
        return cls(rows, full, basic)

    @classmethod
    def joined(cls, parts: "list[Residuals]") -> "Residuals":
        rows = np.concatenate([part.rows for part in parts])
        full = np.concatenate([part.full for part in parts])
        return cls(rows, full, np.concatenate([part.basic for part in parts]))


def input_forms(
    houses: pd.DataFrame, groups: Rows, domain: HouseDomain, base: AirtightnessModel, tick: Tick
) -> InputForms:
    dated = houses.assign(test_year=houses["test_year"].where(houses["dated"]))
    custom = custom_model.custom_matrix(dated, domain.codes, domain.ages[1])
    read = custom_model.with_stand_ins(houses, domain.volume_m3)
    matrix = features.to_matrix(read, base.file.tables["codes"])

    def form(blank: Callable[[features.Matrix], features.Matrix], extras_kept: float) -> Inputs:
        blanked_custom, blanked_base = blank(custom).copy(), blank(matrix)
        dropped = np.random.default_rng(SEED + 1).random(len(custom)) >= extras_kept
        for name in ("city", *custom_model.EXTRAS):
            blanked_custom[dropped, custom_model.NAMES.index(name)] = np.nan
        blanked = read.assign(
            **{name: read[name].mask(dropped, "") for name in custom_model.EXTRAS}
        )
        parts = []
        for start in range(0, len(custom), _ROWS_AT_ONCE):
            tick()
            at = slice(start, start + _ROWS_AT_ONCE)
            one = custom_model.inputs_of(
                blanked_custom[at], base, blanked.iloc[at], blanked_base[at]
            )
            parts.append([one.base, one.below, one.above])
        return Inputs(blanked_custom, *np.concatenate(parts, axis=1))

    return InputForms(
        form(lambda full: full, 1),
        form(features.basic_form, 0),
        form(lambda full: features.partial_form(full, np.random.default_rng(SEED)), 0.5),
        np.log(houses["ach50"].to_numpy()),
        groups,
    )


def tune(forms: InputForms, rows: Rows, recipe: Recipe, tick: Tick) -> tuple[int, Residuals]:
    """How many trees help, and the errors met on the way, by holding some of `rows` out."""
    count = min(FOLDS, len(set(forms.groups[rows].tolist())))
    folds, rounds, errors = folds_by_group(forms.groups[rows], count, SEED + 1), [], []
    for fold in range(count if len(rows) < _ROWS_FOR_ONE_FOLD or not recipe.with_trees else 1):
        tick()
        fitted, validation = _fit_ridge(forms, rows[folds != fold], recipe), rows[folds == fold]
        if recipe.with_trees:
            fitted = _with_trees(fitted, forms, rows[folds != fold], _MOST_ROUNDS, tick, validation)
        rounds.append(fitted.trees.num_boosted_rounds() if fitted.trees else 0)
        errors.append(Residuals.of(fitted, forms, validation))
    return int(np.median(rounds)), Residuals.joined(errors)


def fit_custom(
    forms: InputForms, rows: Rows, recipe: Recipe, rounds: int, residuals: Residuals, tick: Tick
) -> CustomFit:
    fitted = _fit_ridge(forms, rows, recipe)
    if rounds:
        fitted = _with_trees(fitted, forms, rows, rounds, tick)
    basic, full = forms.basic[residuals.rows], forms.full[residuals.rows]
    calibration = slice(None)
    if not recipe.adapts and len(residuals.rows) >= _FEWEST_FOR_A_SPREAD:
        # Half the houses train the spread and the others calibrate it, so it is not flattered.
        spread = ranges.fit_spread(
            np.vstack([custom_model.spread_inputs(form)[::2] for form in (basic, full)]),
            np.concatenate([residuals.basic[::2], residuals.full[::2]]),
            custom_model.SPREAD_TYPES,
            SEED,
            _SPREAD_ROUNDS,
        )
        fitted, calibration = replace(fitted, spread=spread), slice(1, None, 2)
    basic_scale, full_scale = (
        ranges.fit_one_scale(errors[calibration], *fitted.shape(form[calibration]))
        for form, errors in ((basic, residuals.basic), (full, residuals.full))
    )
    usual = float(np.median(forms.full[rows].details))
    return replace(
        fitted, scales=(basic_scale if usual else full_scale, full_scale), usual_details=usual
    )


def _targets(forms: InputForms, form: Inputs, rows: Rows, *, adapts: bool) -> Floats:
    return training.targets_of(forms.log_ach50[rows]) - (form.base[rows] if adapts else 0)


def _fit_ridge(forms: InputForms, rows: Rows, recipe: Recipe) -> CustomFit:
    targets = _targets(forms, forms.full, rows, adapts=recipe.adapts)
    ridge = fit_ridge(
        custom_model.ridge_inputs(forms.full[rows], adapts=recipe.adapts),
        targets,
        custom_model.RIDGE_TYPES,
        _PENALTY_ADAPTED if recipe.adapts else _PENALTY_ALONE,
        [custom_model.NAMES.index(name) for name in _NEVER_LEAKIER],
    )
    if recipe.adapts:
        # An offset no larger than its standard error is mostly chance, so it shrinks towards zero.
        square, variance = ridge.intercept**2, float(targets.var()) / len(rows)
        ridge = replace(ridge, intercept=ridge.intercept * square / (square + variance or 1))
    return CustomFit(recipe.adapts, ridge)


def _with_trees(
    line: CustomFit,
    forms: InputForms,
    rows: Rows,
    rounds: int,
    tick: Tick,
    validation: Rows | None = None,
) -> CustomFit:
    """Trees on what the regression leaves. With `validation` rows, only as many as help those."""

    def residuals(form: Inputs, among: Rows, some: Rows) -> tuple[features.Matrix, Floats]:
        targets = _targets(forms, form, among, adapts=line.adapts)[some]
        return form.matrix[among[some]], targets - line.learned_part(form[among[some]])

    draws = np.random.default_rng(SEED).random((2, len(rows)))
    parts = [
        residuals(forms.full, rows, np.arange(len(rows))),
        residuals(forms.partial, rows, np.flatnonzero(draws[0] < _SHARE_PARTIAL)),
        residuals(forms.basic, rows, np.flatnonzero(draws[1] < _SHARE_BASIC)),
    ]
    train = xgboost.QuantileDMatrix(
        np.vstack([part[0] for part in parts]),
        np.concatenate([part[1] for part in parts]),
        feature_types=custom_model.TYPES,
        enable_categorical=True,
        max_bin=128,
    )
    tuning = training.tree_tuning(custom_model.NAMES, _NEVER_LEAKIER, SEED) | {
        "max_leaves": int(np.clip(np.sqrt(len(rows)) / 4, 4, 64)),
        "max_bin": 128,
        "eta": 0.08,
        "min_child_weight": 15,
        "reg_lambda": 50,
        "base_score": 0,
    }
    if validation is None:
        return replace(line, trees=xgboost.train(tuning, train, rounds, callbacks=[Ticking(tick)]))
    matrix, errors = residuals(forms.full, validation, np.arange(len(validation)))
    check = xgboost.DMatrix(
        matrix, errors, feature_types=custom_model.TYPES, enable_categorical=True
    )
    trees = xgboost.train(
        tuning, train, rounds, evals=[(check, "validation")], early_stopping_rounds=_PATIENCE,
        verbose_eval=False, callbacks=[Ticking(tick)],
    )  # fmt: skip
    if trees.best_score >= np.sqrt(np.mean(errors**2)):
        return line
    return replace(line, trees=trees[: trees.best_iteration + 1])
