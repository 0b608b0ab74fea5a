"""Every way of fitting the EUI, on one set of rows. Nothing here sees any other row."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from engine.benchmarking.custom.model import BaseRegression, Estimator, survey_terms
from engine.benchmarking.custom.regression import AREA, MIX, fit_imputer
from engine.benchmarking.model import bundled_model
from engine.benchmarking.study.regression import Design, Selector, as_given, design_of, terms_for
from engine.benchmarking.study.training_set import BuildingSample
from engine.benchmarking.survey import training
from engine.benchmarking.uses import USES
from engine.inputs.frames import Flags, Floats
from engine.learning.boosting import xgboost
from engine.learning.ridge import solve_by_evidence
from engine.learning.scoring import effective_count, folds_by_group

ADAPTED, REFITTED = "Adapted bundled model", "Refitted bundled method"
STEPWISE, COMPONENTS = "Stepwise regression", "Principal components"
PLAIN, BOOSTED = "Stepwise without logarithms", "Boosted trees"
LOWEST_CP = "Lowest Mallows' Cp"
REGRESSIONS: dict[str, Callable[[Selector], Floats]] = {
    STEPWISE: lambda selector: selector.basis(Selector.stepwise),
    "Forward selection": lambda selector: selector.basis(Selector.forward),
    "Backward elimination": lambda selector: selector.basis(Selector.backward),
    LOWEST_CP: lambda selector: selector.basis(Selector.lowest_cp),
    COMPONENTS: Selector.components,
    PLAIN: lambda selector: selector.basis(Selector.stepwise),
}
SEED = 0
_MOST_ROWS_REFITTED = 8_000
"""More than the survey that the bundled method was made for, and still quick."""
_WINSORISED_AT = 6
"""Median deviations from the type's median: about four standard deviations."""
_USUAL_PENALTY, _NUMBER_SCALE, _USE_SCALE = 30.0, 0.5, 1.5
"""The ridge's prior: a building's use matters more than a flag, and a flag as much as two standard
deviations of a number."""
_FLOOR = 0.75
"""Of the EUI of the lowest users: a straight line can fall below zero."""
_HUBER_AT, _ROBUST_PASSES = 2.0, 4
"""Two median errors are Huber's (1964) usual 1.345 standard deviations."""
_BUILDINGS_FOR_HALF_TRUST = 100
_MOST_ROUNDS, _PATIENCE = 300, 15
_TREES = {
    "max_depth": 4, "eta": 0.08, "subsample": 0.8, "colsample_bynode": 0.5, "lambda": 10,
    "max_bin": 64, "base_score": 0, "seed": SEED,
}  # fmt: skip


def _winsorised(errors: Floats, times: float) -> Floats:
    """Held within so many times their median size."""
    limit = times * float(np.median(np.abs(errors))) or np.inf
    return np.clip(errors, -limit, limit)


def in_the_survey(buildings: pd.DataFrame) -> Flags:
    """Rows that a regression of the bundled kind can take."""
    typed = [bool(mix and USES[mix[0][0]].survey_type) for mix in buildings[MIX]]
    return np.asarray(np.array(typed, bool) & buildings[AREA].notna())


def methods_for(sample: BuildingSample) -> list[str]:
    """The steadiest comes first."""
    typed = any(mix and USES[mix[0][0]].survey_type for mix in sample.buildings[MIX])
    alone = [REFITTED, *REGRESSIONS, BOOSTED]
    return [ADAPTED, *alone] if typed else alone


class Fitter:
    """What several methods need is worked out once."""

    def __init__(self, sample: BuildingSample, columns: Sequence[str], role: str) -> None:
        self.sample, self._role = sample, role
        self.design = design_of(sample, terms_for(sample, columns))
        weights = sample.weights**training.WEIGHT_POWER
        self._weights = weights / weights.mean()
        self._count = effective_count(self._weights, sample.identities)

    @cached_property
    def _plain_design(self) -> Design:
        return design_of(self.sample, as_given(self.design.terms, self.sample.buildings))

    def design_for(self, method: str) -> Design:
        return self._plain_design if method == PLAIN else self.design

    def selector(self, method: str) -> Selector:
        sample = self.sample
        if method == PLAIN:
            return Selector(self._plain_design.whole, sample.eui, sample.weights, sample.count)
        return self._selector

    @cached_property
    def _selector(self) -> Selector:
        sample = self.sample
        return Selector(self.design.whole, np.log(sample.eui), sample.weights, sample.count)

    def fit(self, method: str) -> Estimator:
        if method == ADAPTED:
            return self._centred(*self._corrected(self._bundled_start()))
        if method == REFITTED:
            return self._centred(*self._refitted)
        if method == BOOSTED:
            return self._centred(*self._boosted())
        design, selector = self.design_for(method), self.selector(method)
        line = Estimator(
            design.terms, design.imputer, *selector.line(REGRESSIONS[method](selector))
        )
        if method == PLAIN:
            return replace(line, floor=_FLOOR * float(np.quantile(self.sample.eui, 0.02)))
        return line

    def _centred(self, fitted: Estimator, start: Floats | float) -> Estimator:
        """Slopes take the survey weights in part, as the bundled model's do. With enough
        buildings the level takes them in full."""
        errors = _winsorised(self._target - fitted.centre(self.design.whole, start), _HUBER_AT)
        shift = float(np.average(errors, weights=self.sample.weights))
        shift *= self.sample.count / (self.sample.count + _BUILDINGS_FOR_HALF_TRUST)
        return replace(fitted, intercept=fitted.intercept + shift)

    @cached_property
    def _target(self) -> Floats:
        """The log EUI, held near enough to its type's median for a typing error to do little."""
        logs = pd.Series(np.log(self.sample.eui))
        middle = logs.groupby(self.sample.kinds).transform("median")
        return np.asarray(middle + _winsorised((logs - middle).to_numpy(float), _WINSORISED_AT))

    @cached_property
    def _survey_terms(self) -> dict[str, Floats]:
        return survey_terms(self._role, self.sample.buildings)

    def _start(self, table: dict[str, object]) -> BaseRegression:
        hidden = [name for name, one in self._survey_terms.items() if np.isnan(one).mean() > 0.9]
        return BaseRegression(self._role, table, hidden, float(self._target.mean()))

    def _bundled_start(self) -> BaseRegression:
        table = bundled_model().file.tables[self._role]
        return self._start(table | {"outcomes": {"site": table["outcomes"]["site"]}})

    @cached_property
    def _refitted(self) -> tuple[Estimator, Floats | float]:
        """The bundled model's own fitting code, for the types that it takes."""
        sample = self.sample
        rows = np.flatnonzero(in_the_survey(sample.buildings))
        rows = np.random.default_rng(SEED).permutation(rows)[:_MOST_ROWS_REFITTED]
        taken = sample.part(rows)
        areas = taken.buildings[AREA].groupby(taken.kinds).nunique()
        if not len(rows) or areas.max() < 3:
            return self._corrected(None)
        values = np.column_stack(list(self._survey_terms.values()))[rows]
        terms = dict(zip(self._survey_terms, fit_imputer(values).fill(values).T, strict=True))
        uses = pd.DataFrame({"use": [mix[0][0] for mix in taken.buildings[MIX]]})
        survey = training.Survey(uses, taken.weights, {"site": np.exp(self._target[rows])})
        return self._corrected(self._start(training.fit_regression(survey, terms, ("site",))))

    def _corrected(self, start: BaseRegression | None) -> tuple[Estimator, Floats | float]:
        """A ridge regression of what the start leaves, on every term, with Huber's loss."""
        design, weights = self.design, self._weights * self._count / len(self._weights)
        start_log_eui = start.centre(self.sample.buildings, self._survey_terms)[0] if start else 0.0
        residuals = self._target - start_log_eui
        level = np.average(residuals, weights=weights)
        means = weights @ design.whole / weights.sum()
        scales = np.array([
            _USE_SCALE if term.column == MIX else 1.0 if term.level else _NUMBER_SCALE / size
            for term, size in zip(design.terms, design.imputer.sizes, strict=True)
        ])  # fmt: skip
        scaled, fitted = (design.whole - means) * scales, np.zeros(len(scales))
        weighted = scaled.T * weights
        gram = weighted @ scaled
        for _ in range(_ROBUST_PASSES):
            line = level + scaled @ fitted
            adjusted = line + _winsorised(residuals - line, _HUBER_AT)
            level = np.average(adjusted, weights=weights)
            if len(scales) and (total := float(weights @ (adjusted - level) ** 2)):
                moments = weighted @ (adjusted - level)
                fitted = solve_by_evidence(gram, moments, total, self._count, _USUAL_PENALTY)
        slopes = scales * fitted
        intercept = float(level - means @ slopes)
        return Estimator(design.terms, design.imputer, intercept, slopes, start), start_log_eui

    def _boosted(self) -> tuple[Estimator, Floats | float]:
        """Trees on what the refitted regression leaves, as many as help a quarter of the
        buildings that is kept from them."""
        (line, start_log_eui), whole, sample = self._refitted, self.design.whole, self.sample
        if not whole.shape[1]:
            return line, start_log_eui
        residuals = _winsorised(self._target - line.centre(whole, start_log_eui), _HUBER_AT * 1.5)
        data = xgboost.DMatrix(whole, residuals, weight=self._weights)
        held_out = folds_by_group(sample.identities, 4, SEED) == 0
        train, validation = (data.slice(np.flatnonzero(rows)) for rows in (~held_out, held_out))
        settings = _TREES | {"min_child_weight": 5 * len(sample) / sample.distinct}
        trial = xgboost.train(
            settings, train, _MOST_ROUNDS, evals=[(validation, "validation")],
            early_stopping_rounds=_PATIENCE, verbose_eval=False,
        )  # fmt: skip
        booster = xgboost.train(settings, data, trial.best_iteration + 1)
        return replace(line, booster=booster), start_log_eui
