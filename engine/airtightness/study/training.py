"""The study of houses from start to end: its plan, the cross-validation, and the model file."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from engine.airtightness import SUBJECT, aging
from engine.airtightness.custom_model import CustomFit, HouseDomain, codes_for
from engine.airtightness.estimate import peers, training
from engine.airtightness.estimate.houses import is_blank
from engine.airtightness.fields import DESCRIPTION, HOUSE
from engine.airtightness.model import AirtightnessModel, Estimate, bundled_model
from engine.airtightness.study import aging as aging_study
from engine.airtightness.study import fitting, forest, regression
from engine.airtightness.study.fitting import FEWEST_FOR_TREES, SEED, InputForms, Recipe, Residuals
from engine.airtightness.study.training_set import NOT_INPUTS, HouseSample, sample_of
from engine.inputs.fields import as_text
from engine.inputs.frames import Floats, Rows
from engine.inputs.words import counted
from engine.learning import validation
from engine.learning.card import Card
from engine.learning.comparison import BUNDLED, Candidate, Comparison, Metric
from engine.learning.model_file import ModelFile
from engine.learning.records import TrainingTable
from engine.learning.ridge import Ridge
from engine.learning.scoring import folds_by_group
from engine.learning.study import SPLIT_BY, Choices, Extra, Pick, Plan, Suspect, Trained
from engine.learning.study_result import predicted_against_measured
from engine.learning.validation import FEW_TO_JUDGE_BY, FOLDS, HeldOut
from engine.progress import Progress, Tick, within
from engine.results.blocks import Block, Message, Section

ADAPTED, LINE, BOOSTED = "Bundled model, adapted", "Log-linear regression", "Boosted trees"
PAPER_LINE = "Linear regression (paper)"
FOREST = f"Random forest ({forest.TREES} trees, leaf {forest.LEAF})"
METRICS = (
    validation.MEAN_ERROR,
    Metric("median_error_pct", "Median error", 1, "%"),
    Metric("r2", "R²", 2, higher_is_better=True),
    Metric("rmse", "RMSE", 2, help="in ACH50."),
    Metric("cvrmse_pct", "CV(RMSE)", 0, "%"),
    Metric("mbe", "MBE", 2, help="the mean of test less estimate, in ACH50."),
    validation.IN_RANGE,
)
AGING = Pick(
    "aging",
    "Aging curve",
    {
        "auto": "From these records, if they are enough to be sure",
        "own": "From these records",
        "published": "The published curve",
    },
    "The curve with which the model projects a house's ACH50.",
)
FULL_FOREST = "full_forest"
_BY_HOUSE = "house"
_TIGHTEST_ACH50, _LEAKIEST_ACH50 = 0.1, 40
"""Beyond these, a result is more often a slip than a house."""
_FEWEST_FOR_ONE_FOLD = 1_000
"""With fewer houses a fifth is too few to judge by, so every fifth is held out in turn."""
_LAST_YEAR_OF_BUNDLED_TESTS = 2025
_USUAL_VOLUME_M3 = 500.0
"""A detached house of 200 m² with its basement, for records that give no volume at all."""


def plan(records: TrainingTable, choices: Choices) -> Plan:
    sample = sample_of(records)
    houses, count = sample.houses, len(sample)
    summary = f"{count:,} of the table's {counted(records.count, 'row')} can be used."
    if abroad := int((houses["abroad_in"] != "").sum()):
        summary += f" Outside Canada: {abroad:,}."
    picks = [_split_pick(records, sample)]
    if not aging_study.why_not(houses):
        new, later = (int(rows.sum()) for rows in aging_study.populations(houses))
        summary += f" The aging study will compare {later:,} later tests with {new:,} as built."
        picks.append(AGING)
    # Both times are fitted to runs on one core.
    seconds = 3 + min(count, forest.QUICK_ROWS) * 4e-4 + count * 5e-4
    forest_seconds = 1 + 0.4 * (count / 1_000) ** 1.25
    extra = Extra(FULL_FOREST, "Check the forest on all rows, at full size", forest_seconds)
    return Plan(summary, seconds, sample.notes, picks, [extra], _suspects(houses))


def _split_pick(records: TrainingTable, sample: HouseSample) -> Pick:
    columns = [
        name
        for name in (*records.others, "city", "fsa", "province", "state", "test_year")
        if name in sample.others and FOLDS <= sample.others[name].nunique() <= len(sample) / 2
    ]
    return Pick(
        SPLIT_BY,
        "Hold out by",
        {_BY_HOUSE: "House, with its look-alikes"} | {n: records.header(n) for n in columns},
        "Houses that share this are held out together. By builder or city, the figures tell how "
        "the model does for a new builder or city.",
    )


def _suspects(houses: pd.DataFrame) -> list[Suspect]:
    odd = houses[~houses["ach50"].between(_TIGHTEST_ACH50, _LEAKIEST_ACH50)]
    return [
        Suspect(
            row,
            name or f"Test {row + 1}",
            f"{HOUSE['ach50'].label} is {as_text(ach50)}; real houses lie from {_TIGHTEST_ACH50} "
            f"to {_LEAKIEST_ACH50}.",
        )
        for row, name, ach50 in zip(odd.index, odd["house_id"], odd["ach50"], strict=True)
    ]


def run(records: TrainingTable, choices: Choices, progress: Progress) -> Trained:
    progress(0.01, "Checking the records")
    whole = sample_of(records)
    chosen = choices.of(_split_pick(records, whole))
    split_by = "" if chosen == _BY_HOUSE else chosen
    sample = whole.without(choices.left_out)
    houses, predictors = sample.houses, regression.predictors(sample.houses, choices.units)
    selected = select(sample, predictors, split_by, records.header(split_by), progress)
    sections = [
        Section("Held-out tests", _scatter_charts(selected)),
        Section("Your tests", regression.descriptive_blocks(houses)),
    ]
    if predictors.shape[1] and choices.with_pages:
        tick = partial(progress, 0.72, "Checking the forest")
        sections += [
            Section("Regression", regression.regression_blocks(houses, predictors)),
            Section("Random forest", _forest_blocks(selected.trials, predictors, choices, tick)),
        ]
    tick = partial(progress, 0.95, "Studying aging")
    curve, aging_notes, aging_blocks = _aging(houses, predictors, choices, tick)
    return Trained(
        selected.comparison,
        model_file(houses, selected, curve, aging_notes),
        [*sections, Section("Aging", aging_blocks)],
        [*sample.notes, *aging_notes],
    )


@dataclass(frozen=True)
class CrossValidation:
    held_out: HeldOut
    """For every house, though only the `test_rows` have estimates."""
    test_rows: Rows
    training_rows: Rows
    """Those of any fold's training set."""
    rounds: dict[str, list[int]]
    """For each custom model, how many trees each fold chose."""
    residuals: dict[str, list[Residuals]]


@dataclass(frozen=True)
class SelectedModel:
    trials: CrossValidation
    comparison: Comparison
    domain: HouseDomain
    fitted: CustomFit
    """The comparison's best custom model, fitted to all the houses."""


def select(
    sample: HouseSample, predictors: pd.DataFrame, split_by: str, header: str, progress: Progress
) -> SelectedModel:
    """`predictors` are the paper's; `header` is what the file calls the column `split_by`."""
    houses, groups, domain = sample.houses, sample.groups(split_by), _domain_of(sample)
    tick = partial(progress, 0.05, "Asking the bundled model")
    forms = fitting.input_forms(houses, groups, domain, bundled_model(), tick)
    trials = _cross_validate(forms, predictors, within(progress, 0.2, 0.6))
    comparison = _compare(trials, houses, header)
    best = comparison.best_own.name
    fitted = fitting.fit_custom(
        forms,
        np.arange(len(houses)),
        _recipes(len(houses))[best],
        int(np.median(trials.rounds[best])),
        Residuals.joined(trials.residuals[best]),
        partial(progress, 0.6, "Fitting the best model to all the tests"),
    )
    return SelectedModel(trials, comparison, domain, fitted)


def _domain_of(sample: HouseSample) -> HouseDomain:
    houses = sample.houses
    ages = (houses["test_year"] - houses["year_built"]).clip(upper=aging.YEARS_OF_DATA)
    ages = ages[houses["dated"]] if houses["dated"].any() else pd.Series([0, aging.YEARS_OF_DATA])
    volumes, canada = houses["volume_m3"].dropna(), bool((~houses["abroad"]).any())
    return HouseDomain(
        sample.needed,
        codes_for(houses),
        canada,
        bool((houses["abroad_in"] != "").any()) or not canada,
        [float(houses["year_built"].min()), float(houses["year_built"].max())],
        [float(ages.min()), float(ages.max())],
        float(volumes.median()) if len(volumes) else _USUAL_VOLUME_M3,
    )


def _recipes(count: int) -> dict[str, Recipe]:
    """The custom models that so many houses allow, the steadiest first."""
    trees = count >= FEWEST_FOR_TREES
    recipes = {
        ADAPTED: Recipe(adapts=True, with_trees=trees),
        LINE: Recipe(adapts=False, with_trees=False),
    }
    if trees:
        recipes[BOOSTED] = Recipe(adapts=False, with_trees=True)
    return recipes


def _cross_validate(
    forms: InputForms, predictors: pd.DataFrame, progress: Progress
) -> CrossValidation:
    ach50, numbers = np.exp(forms.log_ach50), regression.as_numbers(predictors).to_numpy()
    folds, recipes = folds_by_group(forms.groups, FOLDS, SEED), _recipes(len(ach50))
    turns = FOLDS if len(ach50) < _FEWEST_FOR_ONE_FOLD else 1
    estimates: dict[str, Floats] = {}
    rounds: dict[str, list[int]] = {name: [] for name in recipes}
    residuals: dict[str, list[Residuals]] = {name: [] for name in recipes}

    def enter(name: str, rows: Rows, found: Estimate | Floats) -> None:
        table = estimates.setdefault(name, np.full((len(ach50), 3), np.nan))
        if isinstance(found, Estimate):
            table[rows] = np.column_stack([found.low, found.ach50, found.high])
        else:
            table[rows, 1] = found

    for fold in range(turns):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        enter(BUNDLED, test, CustomFit(adapts=True, ridge=Ridge(0, [])).estimate(forms.full[test]))
        ticks = {
            name: partial(progress, (fold + step / (len(recipes) + 1)) / turns, f"Trying: {name}")
            for step, name in enumerate([*recipes, FOREST])
        }
        for name, recipe in recipes.items():
            trees, inner = fitting.tune(forms, train, recipe, ticks[name])
            fitted = fitting.fit_custom(forms, train, recipe, trees, inner, ticks[name])
            enter(name, test, fitted.estimate(forms.full[test]))
            rounds[name].append(trees)
            if turns == 1:  # one fold's errors alone would set the saved model's range
                residuals[name].append(inner)
            residuals[name].append(Residuals.of(fitted, forms, test))
        if numbers.shape[1]:
            enter(PAPER_LINE, test, regression.predict(predictors, ach50, train, test))
            grown = forest.Forest(numbers[train], ach50[train], ticks[FOREST])
            enter(FOREST, test, grown.predict(numbers[test]))
    held_out = HeldOut(ach50, forms.groups, np.ones(len(ach50)), estimates, _TIGHTEST_ACH50)
    tested, trained = np.flatnonzero(folds < turns), np.flatnonzero((folds != 0) | (turns > 1))
    return CrossValidation(held_out, tested, trained, rounds, residuals)


def _compare(trials: CrossValidation, houses: pd.DataFrame, split_by: str) -> Comparison:
    """`split_by` is the header of the column that the user chose, if any."""
    rows, recipes = trials.test_rows, _recipes(len(houses))
    complete = ~np.any([is_blank(houses[name]) for name in AirtightnessModel.needed], axis=0)
    if complete[rows].mean() > 0.5 and not (houses["abroad_in"] != "").any():
        held_out = trials.held_out.part(rows[complete[rows]])
        candidates = [held_out.candidate(BUNDLED, "bundled", _overlap_note(houses))]
    else:
        held_out = trials.held_out.part(rows)
        why_not = (
            "It needs a Canadian province, type, storeys, year and volume, which these houses do "
            f"not all have. {_overlap_note(houses)}"
        )
        start = (
            "Where the adapted model starts from. A missing province is read as Ontario, a "
            "missing type as detached and missing storeys as two."
        )
        as_ontario = held_out.candidate(BUNDLED, "comparison", start)
        candidates = [
            Candidate(BUNDLED, "bundled", {}, why_not.strip()),
            replace(as_ontario, name=f"{BUNDLED}, as if in Ontario"),
        ]
    candidates += [held_out.candidate(name, "own") for name in recipes]
    if BOOSTED not in recipes:
        candidates.append(Candidate(BOOSTED, "own", {}, f"They need {FEWEST_FOR_TREES} houses."))
    if FOREST in held_out.estimates:
        candidates += [held_out.candidate(name, "comparison") for name in (PAPER_LINE, FOREST)]
    method = (
        "Each fifth of the tests was held out in turn."
        if len(rows) == len(houses)
        else "A fifth of the tests was held out."
    )
    method += " Tests of one house and of look-alike houses stayed together"
    method += f", as did those of one {split_by}." if split_by else "."
    method += " The saved model is fitted again to all the tests."
    median = np.full(len(held_out.measured), np.median(held_out.measured))
    return validation.compare(
        held_out,
        METRICS,
        candidates,
        method,
        ("one figure for every house", median),
        few_to_choose_by=len(houses) < FEW_TO_JUDGE_BY,
    )


def _overlap_note(houses: pd.DataFrame) -> str:
    """A warning where the bundled model may have been trained on these very tests."""
    early = ~houses["dated"] | (houses["test_year"] <= _LAST_YEAR_OF_BUNDLED_TESTS)
    if not (early & (houses["abroad_in"] == "")).any():
        return ""
    return (
        "These rows may have been in its training: it learned from EnerGuide evaluations made "
        f"up to {_LAST_YEAR_OF_BUNDLED_TESTS}. If your tests were filed there, its figures and the "
        "adapted model's are too good, and the adapted range is too narrow."
    )


def _scatter_charts(selected: SelectedModel) -> list[Block]:
    held_out, comparison = selected.trials.held_out, selected.comparison
    held_out = held_out.part(selected.trials.test_rows)
    return [
        predicted_against_measured(name, held_out.measured, held_out.middle(name), "ACH50")
        for name in dict.fromkeys([comparison.recommended.name, comparison.best_own.name, FOREST])
        if name in held_out.estimates
    ]


def _forest_blocks(
    trials: CrossValidation, predictors: pd.DataFrame, choices: Choices, tick: Tick
) -> list[Block]:
    rows, trees = trials.training_rows, forest.TREES
    if FULL_FOREST not in choices.extras:
        rows = np.random.default_rng(SEED).permutation(rows)[: forest.QUICK_ROWS]
        trees = forest.QUICK_TREES
    numbers = regression.as_numbers(predictors).iloc[rows]
    return forest.forest_blocks(numbers, trials.held_out.measured[rows], trees, tick)


def _aging(
    houses: pd.DataFrame, predictors: pd.DataFrame, choices: Choices, tick: Tick
) -> tuple[aging.Curve, list[str], list[Block]]:
    """The curve for the model, any note on it, and the aging study's page."""
    if reason := aging_study.why_not(houses):
        return aging.PUBLISHED, [], [Message(reason)]
    numbers = regression.as_numbers(predictors if predictors.shape[1] else houses[["year_built"]])
    study, wish = aging_study.study_aging(houses, numbers, tick), choices.of(AGING)
    used = wish == "own" or (wish == "auto" and study.is_sure)
    return (
        study.curve if used else aging.PUBLISHED,
        [aging_study.curve_sentence(study, used=used)],
        aging_study.aging_blocks(study, used=used),
    )


def model_file(
    houses: pd.DataFrame, selected: SelectedModel, curve: aging.Curve, notes: list[str]
) -> ModelFile:
    """Canadian houses keep the bundled model's places and peers, which are far more complete."""
    base, fitted = bundled_model().file, selected.fitted
    table, boosters = fitted.stored()
    tables: dict[str, Any] = {"places": base.tables["places"]}
    if fitted.adapts:
        tables, boosters = dict(base.tables), base.boosters | boosters
    tables |= {
        "peers": base.tables["peers"] | peers.tabulate(houses[houses["abroad"]]),
        "reach": vars(selected.domain),
        "own": table,
        "aging": "" if curve is aging.PUBLISHED else str(curve),
    }
    return ModelFile(_card(houses, selected, base, notes), tables, boosters)


def _card(houses: pd.DataFrame, selected: SelectedModel, base: ModelFile, notes: list[str]) -> Card:
    name, adapts = selected.comparison.best_own.name, selected.fitted.adapts
    summary = f"{name}: fitted to {len(houses):,} blower-door tests"
    if len(years := houses["test_year"][houses["dated"]]):
        summary += " of " + " to ".join(dict.fromkeys([f"{years.min():.0f}", f"{years.max():.0f}"]))
    summary += f". It corrects “{base.card.name}”, version {base.id}." if adapts else "."
    return Card(
        SUBJECT,
        name,
        summary,
        base.card.sources if adapts or selected.domain.canada else [],
        f"For the bundled model's parts in this file: {base.card.licence}",
        [
            "Its accuracy holds for houses like those of the records. Wattwalk did not check the "
            "tests themselves.",
            *notes,
        ],
        [
            field.name
            for field in DESCRIPTION
            if field.name not in NOT_INPUTS and (adapts or not is_blank(houses[field.name]).all())
        ],
        base.card.ranges_seen if adapts else training.spans_seen(houses),
    )
