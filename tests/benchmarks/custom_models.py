"""Models trained on a firm's own records, judged on records that the training never saw.

No real firm's records were at hand. Each "firm" of houses is cut from the tenth of the EnerGuide
table that the bundled model never saw, and its model is judged on houses that share no look-alike
with those that it was trained on.
"""

import contextlib
import io
import re
import tempfile
from pathlib import Path

import energuide
import numpy as np
import pandas as pd

from engine import cli
from engine.airtightness import aging
from engine.airtightness.assess import assess
from engine.airtightness.custom_model import CustomModel
from engine.airtightness.study import TESTED_HOUSE
from engine.airtightness.study.training import model_file, select
from engine.airtightness.study.training_set import sample_of
from engine.faults.study import STUDY as FAULT_STUDY
from engine.faults.study.training import COMMONEST
from engine.faults.study.training_set import labelled_hours
from engine.learning.records import TrainingTable
from engine.learning.scoring import score
from engine.learning.study import SPLIT_BY, Choices
from engine.progress import silent
from tests.benchmarks.harness import DATA, number

JUDGED_ON = 2_000
DRAWS = {30: 20, 300: 4, 3_000: 2}
TABLES = (
    ("Singapore", "singapore_bca_2017_2020", "Singapore", {80: 5, 400: 3}),
    ("CBECS 2018", "cbecs2018_all", "", {80: 3, 5_000: 1}),
    ("CBECS 2012", "cbecs2012_energy_star_peers", "", {1_500: 1}),
    ("Washington DC", "washington_dc_2012_2024", "Washington, DC", {80: 3, 800: 1}),
    ("San Francisco", "san_francisco_2011_2021", "San Francisco", {600: 1}),
    ("Ontario", "ontario_ewrb", "", {2_000: 1}),
    ("Calgary", "calgary_2019_2023", "Calgary", {60: 5}),
)
"""Each with its file, the city that it does not name, and the draws of each size."""
MOST_ASKED = 1_500
LABELLED = (
    ("LBNL's air handlers", "lbnl_ahu_faults_1min", ("day", "unit")),
    ("Oak Ridge's office", "ornl_frp2_faults_15min", ("day",)),
)
"""Each with its file, and the columns that it is held out by in turn."""


def _firms():
    houses = energuide.read_houses(DATA / "airtightness").held_out
    after = houses[(houses["province"] == "ON") & houses["post_ach50"].between(0.2, 40)]
    after = after.assign(
        ach50=after["post_ach50"],
        **{f"{p}_rsi": after[f"post_{p}_rsi"] for p in ("ceiling", "wall", "foundation")},
    )
    british_columbia = houses[houses["province"] == "BC"]
    unplaced = {"province": "", "fsa": "", "latitude": np.nan, "longitude": np.nan, "hdd18": np.nan}
    return {
        "Ordinary audits in Quebec": (houses[houses["province"] == "QC"], {}),
        "Tests after a retrofit, Ontario": (after, {}),
        "British Columbia, named as abroad": (
            british_columbia.assign(**unplaced, country="Elsewhere"),
            {"province": "ON", "country": "", "city": ""},
        ),
    }


def _house_figures(model, houses):
    found = assess(energuide.as_columns(houses), model)
    ends = (np.array(found[f"ach50_{end}"], float) for end in ("estimate", "low", "high"))
    estimate, low, high = ends
    measured = houses["ach50"].to_numpy()
    scores = score(measured, estimate, low, high)
    mean_error = 100 * np.expm1(np.abs(np.log(estimate / measured)).mean())
    return [mean_error, scores.median_error_pct, scores.r2, scores.inside_pct]


def _trained(houses):
    """The model that `-o` writes, and whether it is recommended."""
    sample = sample_of(TrainingTable("firm", TESTED_HOUSE, energuide.as_columns(houses)))
    no_forest = pd.DataFrame(index=sample.houses.index)
    selected = select(sample, no_forest, "", "", silent)
    file = model_file(sample.houses, selected, aging.PUBLISHED, [])
    return CustomModel(file), selected.comparison.recommended.kind == "own"


def houses():
    def cells(figures):
        return map(number, figures, (1, 1, 2, 0))

    yield (
        "Firm", "Own tests", "Mean error, %", "Median error, %", "R²", "Inside the range, %",
        "Own model advised",
    )  # fmt: skip
    for firm, (tested, as_canadian) in _firms().items():
        judged = tested.sample(JUDGED_ON, random_state=100)
        pool = tested[~tested["group_id"].isin(judged["group_id"])]
        yield firm, "none", *cells(_house_figures(None, judged.assign(**as_canadian))), ""
        for size, draws in DRAWS.items():
            models = [_trained(pool.sample(size, random_state=100 + draw)) for draw in range(draws)]
            each = np.array([_house_figures(model, judged) for model, _ in models])
            advised = f"{sum(recommended for _, recommended in models)} of {draws}"
            yield "", number(size), *cells(each.mean(axis=0)), advised


def _command(*arguments):
    """What it prints."""
    printed, said = io.TextIOWrapper(io.BytesIO()), io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(said):
        if cli.main([str(argument) for argument in arguments]):
            raise RuntimeError(said.getvalue())
    printed.seek(0)
    return pd.read_csv(printed)


def _building_figures(served, weights):
    """Mean error of the expected and the predicted EUI, share within 20 %, share in range."""
    eui = served["site_eui_kwh_m2"]
    expected, predicted = (served[f"{n}_site_eui_kwh_m2"] / eui for n in ("expected", "predicted"))
    inside = eui.between(served["expected_low"], served["expected_high"])
    errors = [
        np.expm1(np.average(np.abs(np.log(r)), weights=weights)) for r in (expected, predicted)
    ]
    shares = [
        np.average(flags, weights=weights) for flags in ((predicted - 1).abs() <= 0.2, inside)
    ]
    return 100 * np.array([*errors, *shares])


def _trial(table, size, seed, folder):
    ids = table.get("building_id", pd.Series(table.index))
    chosen = np.random.default_rng(seed).permutation(ids.unique())[:size]
    table[ids.isin(chosen)].to_csv(folder / "taught.csv", index=False)
    rest = table[~ids.isin(chosen)]
    asked = rest.sample(min(len(rest), MOST_ASKED), random_state=seed)
    asked.to_csv(folder / "asked.csv", index=False)
    _command("train", "benchmarking", folder / "taught.csv", "-o", model := folder / "own.wwmodel")
    served = [_command("benchmark", folder / "asked.csv", *by) for by in ([], ["--model", model])]
    rows = served[0]["site_eui_kwh_m2"] > 0
    for one in served:
        rows &= one["expected_site_eui_kwh_m2"].notna()
    weights = asked.get("survey_weight", pd.Series(1.0, asked.index)).to_numpy()[rows]
    return [_building_figures(one[rows], weights) for one in served]


def buildings():
    yield (
        "Table", "Buildings", "Mean error of the expected EUI: bundled, own",
        "Of the predicted EUI: bundled, own", "Within ±20 %", "Inside the range",
    )  # fmt: skip
    for label, file, city, draws in TABLES:
        table = pd.read_csv(DATA / "benchmarking" / f"{file}.csv.gz")
        table = table.assign(city=city) if city else table
        for size, count in draws.items():
            with tempfile.TemporaryDirectory() as folder:
                trials = [_trial(table, size, seed, Path(folder)) for seed in range(count)]
            bundled, own = np.mean(trials, axis=0)
            errors = (f"{bundled[at]:.0f}, {own[at]:.0f}" for at in (0, 1))
            yield label, number(size), *errors, *map(number, own[2:])


def faults():
    yield (
        "Set", "Held out by", "Balanced accuracy (90 % range)", "By chance", "Accuracy",
        "Commonest class",
    )  # fmt: skip
    for label, file, columns in LABELLED:
        records = FAULT_STUDY.records_in(DATA / "faults" / f"{file}.csv.gz")
        hours = labelled_hours(records, Choices())
        name = f"{label}: {hours.day_count} days, {len(hours.classes)} classes"
        for column in columns:
            comparison = FAULT_STUDY.run(records, Choices({SPLIT_BY: column}), silent).comparison
            own = comparison.best_own.scores
            guess = next(one.scores for one in comparison.candidates if one.name == COMMONEST)
            ends = re.search(r"(\d+ to \d+) % \(90 % range\)", comparison.caveat)[1]
            yield (
                name if column == columns[0] else "The same",
                column.capitalize(),
                f"{number(own['balanced_accuracy_pct'])} ({ends})",
                number(guess["balanced_accuracy_pct"]),
                number(own["accuracy_pct"]),
                number(guess["accuracy_pct"]),
            )
