"""Every candidate's estimates for the same held-out houses, and how they compare."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from engine.airtightness.model import Estimate
from engine.airtightness.own.fit import OwnFit
from engine.airtightness.study import fitting, regression
from engine.airtightness.study.fitting import Data, Recipe, Unseen
from engine.airtightness.study.forest import LEAF, TREES, Forest
from engine.airtightness.study.regression import as_numbers
from engine.airtightness.study.sample import FOLDS
from engine.inputs.frames import Floats, Rows
from engine.learning.comparison import Measure
from engine.learning.ridge import Ridge
from engine.learning.scoring import fit_figures, folds_by_group, score
from engine.progress import Progress

BUNDLED, ADAPTED = "Bundled model", "Bundled model, adapted"
LINE, BOOSTED = "Log-linear regression", "Boosted trees"
PAPER_LINE, FOREST = "Linear regression (paper)", f"Random forest ({TREES} trees, leaf {LEAF})"
MEASURES = (
    Measure(
        "mean_error_pct", "Mean error", 1, "%",
        "the usual factor between estimate and test, either way; it ranks the models.",
    ),
    Measure("median_error_pct", "Median error", 1, "%"),
    Measure("r2", "R²", 2, higher_is_better=True),
    Measure("rmse", "RMSE", 2, help="in ACH50."),
    Measure("cvrmse_pct", "CV(RMSE)", 0, "%"),
    Measure("mbe", "MBE", 2, help="the mean of estimate less test, in ACH50."),
    Measure("inside_pct", "In range", 0, "%", "tests inside the 80 % range."),
)  # fmt: skip
FEWEST_FOR_ONE_FIFTH = 1_000
"""With fewer houses a fifth is too few to judge by, so every fifth is held out in turn."""
_TIGHTEST_ACH50 = 0.1


@dataclass
class Contest:
    ach50: Floats
    folds: Rows
    estimates: dict[str, Floats] = field(default_factory=dict)
    """For each candidate, the estimate, low and high end of each house; NaN if not held out."""
    unseen: dict[str, list[Unseen]] = field(default_factory=dict)
    rounds: dict[str, list[int]] = field(default_factory=dict)

    @property
    def in_turn(self) -> bool:
        return len(self.ach50) < FEWEST_FOR_ONE_FIFTH

    @property
    def held_out(self) -> Rows:
        return np.flatnonzero((self.folds == 0) | self.in_turn)

    def enter(self, name: str, rows: Rows, found: Estimate | Floats) -> None:
        table = self.estimates.setdefault(name, np.full((3, len(self.ach50)), np.nan))
        if isinstance(found, Estimate):
            table[:, rows] = found.ach50, found.low, found.high
        else:
            table[0, rows] = found

    def errors(self, name: str, rows: Rows) -> Floats:
        """Absolute, in the logarithm. A straight line can fall below zero, where there is none."""
        estimate = np.maximum(self.estimates[name][0, rows], _TIGHTEST_ACH50)
        return np.asarray(np.abs(np.log(estimate / self.ach50[rows])))

    def scores(self, name: str, rows: Rows) -> dict[str, float]:
        measured, (estimate, low, high) = self.ach50[rows], self.estimates[name][:, rows]
        found = score(measured, estimate, low, high)
        return {
            "mean_error_pct": 100 * float(np.expm1(self.errors(name, rows).mean())),
            "median_error_pct": found.median_error_pct,
            **fit_figures(measured, estimate),
            "inside_pct": np.nan if np.isnan(low).any() else found.inside_pct,
        }


def recipes(count: int) -> dict[str, Recipe]:
    trees = count >= fitting.FEWEST_FOR_TREES
    own = {ADAPTED: Recipe(True, trees), LINE: Recipe(False, False)}
    return own | ({BOOSTED: Recipe(False, True)} if trees else {})


def hold_contest(data: Data, predictors: pd.DataFrame, progress: Progress) -> Contest:
    contest = Contest(np.exp(data.log_ach50), folds_by_group(data.groups, FOLDS, fitting.SEED))
    ach50, numbers = contest.ach50, as_numbers(predictors).to_numpy()
    own, turns = recipes(len(ach50)), FOLDS if contest.in_turn else 1
    for fold in range(turns):
        taught, asked = np.flatnonzero(contest.folds != fold), np.flatnonzero(contest.folds == fold)
        contest.enter(BUNDLED, asked, OwnFit(True, Ridge(0, [])).estimate(data.full[asked]))
        for step, (name, recipe) in enumerate(own.items()):
            tick = partial(progress, (fold + step / (len(own) + 1)) / turns, f"Trying: {name}")
            rounds, inner = fitting.tune(data, taught, recipe, tick)
            fitted = fitting.fit_own(data, taught, recipe, rounds, inner, tick)
            contest.enter(name, asked, fitted.estimate(data.full[asked]))
            contest.rounds.setdefault(name, []).append(rounds)
            unseen = contest.unseen.setdefault(name, [] if contest.in_turn else [inner])
            unseen.append(Unseen.of(fitted, data, asked))
        tick = partial(progress, (fold + len(own) / (len(own) + 1)) / turns, f"Trying: {FOREST}")
        if numbers.shape[1]:
            contest.enter(PAPER_LINE, asked, regression.predict(predictors, ach50, taught, asked))
            forest = Forest(numbers[taught], ach50[taught], tick)
            contest.enter(FOREST, asked, forest.predict(numbers[asked]))
    return contest
