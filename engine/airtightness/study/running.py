"""The whole airtightness study, step by step."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from engine.airtightness import aging
from engine.airtightness.model import bundled_model
from engine.airtightness.own.fit import OwnFit
from engine.airtightness.own.model import Reach
from engine.airtightness.study import fitting, planning, verdict
from engine.airtightness.study.aging import aging_blocks, curve_sentence, study_aging, why_not
from engine.airtightness.study.contest import FOREST, Contest, hold_contest, recipes
from engine.airtightness.study.fitting import Unseen
from engine.airtightness.study.forest import QUICK_ROWS, QUICK_TREES, TREES, forest_blocks
from engine.airtightness.study.packing import model_file, reach_of
from engine.airtightness.study.regression import (
    as_numbers,
    descriptive_blocks,
    predictors,
    regression_blocks,
)
from engine.airtightness.study.sample import Sample, sample_of
from engine.learning.comparison import Comparison
from engine.learning.own_records import OwnRecords
from engine.learning.study import Choices, Trained
from engine.learning.study_charts import predicted_against_measured
from engine.progress import Progress, Tick, within
from engine.results.blocks import Block, Message, Section


@dataclass(frozen=True)
class Learned:
    contest: Contest
    comparison: Comparison
    reach: Reach
    fitted: OwnFit
    """The comparison's best from the user's records, fitted to all of them."""


def learn(
    sample: Sample, table: pd.DataFrame, split_by: str, header: str, progress: Progress
) -> Learned:
    """`table` holds the paper's predictors; `header` is what the file calls `split_by`."""
    houses, groups, reach = sample.houses, sample.groups(split_by), reach_of(sample)
    tick = partial(progress, 0.05, "Asking the bundled model")
    data = fitting.prepare_data(houses, groups, reach, bundled_model(), tick)
    contest = hold_contest(data, table, within(progress, 0.2, 0.6))
    comparison = verdict.compare(contest, houses, groups, header)
    best = comparison.best_own.name
    fitted = fitting.fit_own(
        data,
        np.arange(len(houses)),
        recipes(len(houses))[best],
        int(np.median(contest.rounds[best])),
        Unseen.joined(contest.unseen[best]),
        partial(progress, 0.6, "Fitting the best model to all the tests"),
    )
    return Learned(contest, comparison, reach, fitted)


def run(records: OwnRecords, choices: Choices, progress: Progress) -> Trained:
    progress(0.01, "Checking the records")
    whole = sample_of(records)
    split_by = planning.split_column(records, whole, choices)
    sample = whole.without(choices.left_out)
    houses, table = sample.houses, predictors(sample.houses, choices.units)
    learned = learn(sample, table, split_by, records.header(split_by), progress)
    contest, comparison = learned.contest, learned.comparison
    best = comparison.best_own.name
    sections = [
        Section("Held-out tests", _scatter(contest, comparison.recommended.name, best)),
        Section("Your tests", descriptive_blocks(houses)),
    ]
    if table.shape[1]:
        tick = partial(progress, 0.72, "Checking the forest")
        sections += [
            Section("Regression", regression_blocks(houses, table)),
            Section("Random forest", _forest(contest, table, choices, tick)),
        ]
    curve, note, blocks = _aging(houses, table, choices, partial(progress, 0.95, "Studying aging"))
    return Trained(
        comparison,
        model_file(houses, learned.reach, best, learned.fitted, curve, note),
        [*sections, Section("Aging", blocks)],
        [*sample.notes, *filter(None, [note])],
    )


def _scatter(contest: Contest, *names: str) -> list[Block]:
    rows = contest.held_out
    return [
        predicted_against_measured(
            name, contest.ach50[rows], contest.estimates[name][0, rows], "ACH50"
        )
        for name in dict.fromkeys([*names, FOREST])
        if name in contest.estimates
    ]


def _forest(contest: Contest, table: pd.DataFrame, choices: Choices, tick: Tick) -> list[Block]:
    full = planning.FULL_FOREST in choices.extras
    rows = np.flatnonzero((contest.folds != 0) | contest.in_turn)
    rows = rows if full else np.random.default_rng(fitting.SEED).permutation(rows)[:QUICK_ROWS]
    trees = TREES if full else QUICK_TREES
    return forest_blocks(as_numbers(table).iloc[rows], contest.ach50[rows], trees, tick)


def _aging(
    houses: pd.DataFrame, table: pd.DataFrame, choices: Choices, tick: Tick
) -> tuple[aging.Curve, str, list[Block]]:
    """The curve for the model, a note on it, and the study's blocks."""
    if reason := why_not(houses):
        return aging.PUBLISHED, "", [Message(reason)]
    numbers = as_numbers(table if table.shape[1] else houses[["year_built"]])
    study, wish = study_aging(houses, numbers, tick), choices.of(planning.AGING)
    used = wish == "own" or (wish == "auto" and study.is_sure)
    curve = study.curve if used else aging.PUBLISHED
    return curve, curve_sentence(study, used=used), aging_blocks(study, used=used)
