"""Cross-validating every way of fitting the EUI, and choosing one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from engine.benchmarking.custom.columns import PREFIX
from engine.benchmarking.custom.model import Estimator, is_covered, log_areas, survey_terms
from engine.benchmarking.custom.regression import Spread, fit_spread, kinds_of
from engine.benchmarking.study.fitting import PLAIN, Fitter, methods_for
from engine.benchmarking.study.regression import FEWEST_FOR_A_TERM
from engine.benchmarking.study.training_set import BuildingSample
from engine.benchmarking.survey.regression import ESTIMATE, HIGH, LOW
from engine.inputs.frames import Flags, Floats, Rows, look_up
from engine.inputs.words import counted
from engine.learning import validation
from engine.learning.comparison import BUNDLED, Candidate, Comparison, Metric
from engine.learning.scoring import effective_count, weighted_quantiles
from engine.learning.validation import FOLDS, HeldOut
from engine.progress import Progress

TYPE_MEDIAN = "Median of the type"
ENDS = [LOW, ESTIMATE, HIGH]
METRICS = (
    validation.MEAN_ERROR,
    Metric("median_error_pct", "Median", 1, "%", "the median error."),
    Metric("within_20_pct", "±20 %", 0, "", "the share, in %, estimated that closely.", True),
    Metric("r2", "R²", 2, help="centred, on the EUI.", higher_is_better=True),
    Metric("r2_log", "Log R²", 2, higher_is_better=True),
    validation.IN_RANGE,
)
_FEW_TO_CHOOSE_BY = 300
"""Effective buildings. Below this, the best of nine methods is often best by chance."""


def kinds_known(sample: BuildingSample) -> list[str] | None:
    """The broad types with enough buildings to answer for. None if the records name no types."""
    counts = pd.Series(sample.identities).groupby(sample.kinds).nunique()
    return counts.index[counts >= FEWEST_FOR_A_TERM].tolist() if sample.kinds[0] else None


@dataclass(frozen=True)
class CrossValidation:
    sample: BuildingSample
    folds: Rows
    centres: dict[str, Floats]
    """For each method, each row's log EUI when its fold was held out."""
    answered: Flags
    """Where the rest of the records had the row's type. Elsewhere the bundled model answers."""
    bundled: Floats
    """The low, middle and high EUI of each row, or NaN."""

    @cached_property
    def _log_areas(self) -> Floats:
        return log_areas(self.sample.buildings)

    def spread(self, method: str, rows: Flags | None = None) -> Spread:
        rows = self.answered if rows is None else self.answered & rows
        rows = rows if rows.sum() >= FOLDS else np.ones(len(rows), bool)
        sample = self.sample
        return fit_spread(
            (np.log(sample.eui) - self.centres[method])[rows],
            sample.kinds[rows].tolist(),
            self._log_areas[rows],
            sample.weights[rows],
            effective_count(sample.weights[rows], sample.identities[rows]),
        )

    def _estimates(self, method: str) -> Floats:
        """Like `bundled`. A fold's range comes from the errors of the other folds."""
        found = np.empty_like(self.bundled)
        for fold in range(FOLDS):
            test = self.folds == fold
            kinds, areas = self.sample.kinds[test].tolist(), self._log_areas[test]
            curves = self.spread(method, ~test).curves(self.centres[method][test], kinds, areas)
            found[test] = curves[:, ENDS]
        return np.where(self.answered[:, None] | np.isnan(self.bundled), found, self.bundled)

    @cached_property
    def held_out(self) -> HeldOut:
        estimates = {BUNDLED: self.bundled} | {name: self._estimates(name) for name in self.centres}
        return HeldOut(self.sample.eui, self.sample.identities, self.sample.weights, estimates)

    @cached_property
    def compared(self) -> HeldOut:
        """The rows that the bundled model answers, unless they are the fewer."""
        answered = ~np.isnan(self.held_out.middle(BUNDLED))
        return self.held_out.part(answered) if answered.mean() >= 0.5 else self.held_out


def cross_validate(
    sample: BuildingSample,
    columns: Sequence[str],
    role: str,
    folds: Rows,
    kept: Flags,
    bundled: Floats,
    progress: Progress,
) -> CrossValidation:
    """Rows that are not `kept` are in no training set, but are scored all the same."""
    methods = methods_for(sample)
    centres = {method: np.empty(len(sample)) for method in (*methods, TYPE_MEDIAN)}
    answered, step = np.empty(len(sample), bool), f"Comparing models of the {role} EUI"
    for fold in range(FOLDS):
        progress(fold / FOLDS, step)
        rows = folds == fold
        train, test = sample.part(~rows & kept), sample.buildings[rows]
        fitter = Fitter(train, columns, role)
        read, terms = fitter.design.read(test), survey_terms(role, test)
        for index, method in enumerate(methods):
            progress((fold + index / len(methods)) / FOLDS, step)
            fitted = fitter.fit(method)
            whole = fitter.design_for(method).read(test) if method == PLAIN else read
            base = fitted.start.centre(test, terms)[0] if fitted.start else 0.0
            centres[method][rows] = fitted.centre(whole, base)
        centres[TYPE_MEDIAN][rows] = _type_medians(train, kinds_of(test))
        answered[rows] = is_covered(kinds_of(test), kinds_known(train))
    return CrossValidation(sample, folds, centres, answered, bundled)


def _type_medians(train: BuildingSample, test_kinds: list[str]) -> Floats:
    logs, kinds = np.log(train.eui), train.kinds

    def median(rows: Flags) -> float:
        return float(weighted_quantiles(logs[rows], train.weights[rows], 0.5))

    medians = {kind: median(kinds == kind) for kind in set(kinds)}
    return look_up(test_kinds, medians, median(np.ones(len(logs), bool)))


def compare(trials: CrossValidation, method: str, bundled_note: str) -> Comparison:
    held_out = trials.compared
    bundled = Candidate(BUNDLED, "bundled", {}, "It has no answer for most of these buildings.")
    if held_out.answers_all(BUNDLED):
        bundled = held_out.candidate(BUNDLED, "bundled", bundled_note)
    custom = [held_out.candidate(name, "own") for name in trials.centres if name != TYPE_MEDIAN]
    if unanswered := len(trials.sample) - len(held_out.measured):
        method += f" Not scored, as the bundled model has no answer: {counted(unanswered, 'row')}."
    return validation.compare(
        held_out,
        METRICS,
        [bundled, *custom, held_out.candidate(TYPE_MEDIAN, "comparison")],
        method,
        ("the median of each type", held_out.middle(TYPE_MEDIAN)),
        few_to_choose_by=trials.sample.count < _FEW_TO_CHOOSE_BY,
    )


@dataclass(frozen=True)
class SelectedModel:
    """The expected or the predicted EUI."""

    trials: CrossValidation
    comparison: Comparison
    fitter: Fitter
    """Of all the rows but the confirmed outliers."""
    estimator: Estimator

    @property
    def method(self) -> str:
        return self.comparison.best_own.name

    @property
    def columns(self) -> list[str]:
        """Those that it rests on. Others only help to fill blanks."""
        fitted = self.estimator
        pairs = zip(fitted.terms, fitted.slopes, strict=True)
        return list(dict.fromkeys(term.column for term, slope in pairs if slope))

    @property
    def own_columns(self) -> list[str]:
        """The user's columns that it reads, if only to fill the blanks of others."""
        named = (term.column for term in self.estimator.terms if term.column.startswith(PREFIX))
        return [name.removeprefix(PREFIX) for name in dict.fromkeys(named)]
