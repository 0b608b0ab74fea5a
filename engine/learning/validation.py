"""Cross-validation, and the comparison of regression models that the studies of houses and of
buildings make from it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from engine.inputs.frames import Flags, Floats, Rows
from engine.inputs.problems import InputError
from engine.inputs.words import counted
from engine.learning.comparison import Candidate, Comparison, Kind, Metric
from engine.learning.scoring import (
    Z_95,
    cv_rmse,
    effective_count,
    mean_bias,
    paired_z_score,
    r_squared,
    rmse,
    weighted_quantiles,
)

S = TypeVar("S")
T = TypeVar("T")

FOLDS = 5
FEWEST_CASES = 20
"""Houses or buildings: four for each fold."""
FEW_TO_JUDGE_BY = 100
"""With fewer cases, the mean error is itself uncertain by more than about a sixth."""
CLOSE = 0.2
"""The relative error within which the Shanghai study counts an estimate as right."""
_LITTLE_BETTER = 0.97
"""An error above this share of a simple guess's is no gain that an auditor would notice."""

MEAN_ERROR = Metric(
    "mean_error_pct", "Mean error", 1, "%",
    "the usual factor between estimate and measurement, either way; it ranks the models.",
)  # fmt: skip
IN_RANGE = Metric("inside_pct", "In range", 0, "%", "measurements inside the 80 % range.")


def across_cores(work: Callable[[S], T], items: Iterable[S]) -> list[T]:
    """In threads, since scikit-learn's trees release the interpreter and a process takes seconds
    to start. XGBoost needs none of this: it already uses every core."""
    return list(Parallel(n_jobs=-1, prefer="threads")(map(delayed(work), items)))


def require_groups(groups: Rows, cases: Rows, noun: str) -> None:
    """Refuse groups that cannot fill the folds, or that leave too little to train on when the
    largest is held out. Rows of one house or building share a number in `cases`."""
    sizes = pd.Series(cases).groupby(groups).nunique()
    if len(sizes) < FOLDS or sizes.sum() - sizes.max() < FEWEST_CASES / 2:
        raise InputError(
            f"Too few different {noun}s to hold some out: they fall into "
            f"{counted(len(sizes), 'group')}, the largest with {sizes.max():,} of them."
        )


@dataclass(frozen=True)
class HeldOut:
    """What each model estimated of a positive quantity, for rows that it was not trained on."""

    measured: Floats
    groups: Rows
    """Rows that are not independent share a number."""
    weights: Floats
    estimates: Mapping[str, Floats]
    """By model, a row of low end, estimate and high end for each measurement; NaN for none."""
    floor: float = 1e-9
    """The least estimate whose logarithm is taken, for models that can fall below zero."""

    def part(self, rows: Flags | Rows) -> "HeldOut":
        estimates = {name: table[rows] for name, table in self.estimates.items()}
        return HeldOut(
            self.measured[rows], self.groups[rows], self.weights[rows], estimates, self.floor
        )

    def middle(self, name: str) -> Floats:
        return self.estimates[name][:, 1]

    def answers_all(self, name: str) -> bool:
        return not np.isnan(self.middle(name)).any()

    def mean(self, values: Floats | Flags) -> float:
        return float(np.average(values, weights=self.weights))

    def log_errors(self, estimate: Floats) -> Floats:
        return np.asarray(np.abs(np.log(np.maximum(estimate, self.floor) / self.measured)))

    def scores(self, name: str) -> dict[str, float]:
        """Weighted. Each R² is centred, and an error is relative to the measurement."""
        measured, weights, (low, middle, high) = self.measured, self.weights, self.estimates[name].T
        errors, inside = np.abs(middle / measured - 1), (low <= measured) & (measured <= high)
        return {
            "mean_error_pct": 100 * float(np.expm1(self.mean(self.log_errors(middle)))),
            "median_error_pct": 100 * float(weighted_quantiles(errors, weights, 0.5)),
            "within_20_pct": 100 * self.mean(errors <= CLOSE),
            "r2": r_squared(measured, middle, weights),
            "r2_log": r_squared(np.log(measured), np.log(np.maximum(middle, self.floor)), weights),
            "rmse": rmse(measured, middle, weights=weights),
            "cvrmse_pct": 100 * cv_rmse(measured, middle, weights=weights),
            "mbe": mean_bias(measured, middle, weights=weights),
            "inside_pct": np.nan if np.isnan(low).any() else 100 * self.mean(inside),
        }

    def candidate(self, name: str, kind: Kind, note: str = "") -> Candidate:
        return Candidate(name, kind, self.scores(name), note)

    def z_score(self, name: str, rival: str) -> float:
        """How much smaller one model's error is than a rival's, in standard errors."""
        gains = self.log_errors(self.middle(rival)) - self.log_errors(self.middle(name))
        return paired_z_score(gains, self.groups, self.weights)


def compare(
    held_out: HeldOut,
    metrics: Sequence[Metric],
    candidates: Sequence[Candidate],
    method: str,
    simple_guess: tuple[str, Floats],
    *,
    few_to_choose_by: bool,
) -> Comparison:
    """The candidates with their caveats. `simple_guess` is the name and the estimates of a rule
    that any model should beat.

    Of many models tried on few cases, one leads by chance and does worse on new cases. So with
    `few_to_choose_by` the first custom model, the steadiest, yields only to a significant lead.
    """
    custom = [one.name for one in candidates if one.kind == "own" and one.scores]
    lucky = [
        name
        for name in custom[1:]
        if few_to_choose_by and 0 < held_out.z_score(name, custom[0]) < Z_95
    ]
    note = f"Its lead on “{custom[0]}” may be chance, so it is not saved."
    judged = [replace(c, passed_over=True, note=note) if c.name in lucky else c for c in candidates]
    comparison = Comparison(metrics, judged, len(held_out.measured), method)

    best, bundled, caveats = comparison.best_own.name, comparison.bundled, []
    if lucky:
        caveats.append("With few records, a less steady method is saved only if its lead is clear.")
    if bundled and bundled.scores and abs(held_out.z_score(best, bundled.name)) < Z_95:
        caveats.append("The difference from the bundled model may be chance.")
    guess, guessed = simple_guess
    error = held_out.mean(held_out.log_errors(held_out.middle(best)))
    if error > _LITTLE_BETTER * held_out.mean(held_out.log_errors(guessed)):
        caveats.append(f"Your best model does little better than {guess}.")
    if effective_count(held_out.weights, held_out.groups) < FEW_TO_JUDGE_BY:
        caveats.append("With so few independent records, all these figures are rough.")
    return replace(comparison, caveat=" ".join(caveats))
