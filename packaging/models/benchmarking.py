"""Rebuild the bundled benchmarking model: python packaging/models/benchmarking.py FOLDER

FOLDER holds cbecs2018_all.csv.gz. Terms and penalties were chosen by their cross-validated error
on a third of the buildings alone, so the card reports the other two thirds first.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from cbecs import load_cbecs

from engine.benchmarking import SUBJECT
from engine.benchmarking.model import BUNDLED
from engine.benchmarking.survey import training
from engine.benchmarking.survey.regression import USE_INPUTS, types_of
from engine.benchmarking.survey.training import Survey, accuracy, fit_tables
from engine.benchmarking.uses import USES
from engine.benchmarking.walk_through_fields import FIELDS
from engine.inputs.frames import Flags, Floats
from engine.inputs.problems import Value
from engine.learning.card import Card, Evidence
from engine.learning.model_file import ModelFile, save_model

SEEDS = (11, 12, 13)
"""Of the reported folds. Tuning used another."""
MANY_ROWS = 200


def samples(raw: pd.DataFrame) -> tuple[Flags, Flags]:
    """The buildings that tuning never scored, and all of them. Vacant ones are in neither."""
    in_use = (raw["building_type"] != "Vacant").to_numpy()
    return in_use & (raw["building_id"].to_numpy() % 3 != 0), in_use


def cross_validated(survey: Survey) -> dict[str, list[Floats]]:
    repeats = [training.held_out(survey, seed) for seed in SEEDS]
    return {name: [found[name] for found in repeats] for name in repeats[0]}


def evidence(survey: Survey, raw: pd.DataFrame, found: dict[str, list[Floats]]) -> list[Evidence]:
    untuned, everyone = samples(raw)
    by_model: list[list[Value | None]] = []
    for name, repeats in found.items():
        own, whole = accuracy(survey, repeats, untuned), accuracy(survey, repeats, everyone)
        by_model.append([name, own.r2_log, own.median_error_pct, own.inside_pct, whole.r2_log])
    types = np.array(types_of(survey.buildings["use"].tolist()))
    by_type: list[list[Value | None]] = []
    for kind, count in pd.Series(types).value_counts().items():
        if count >= MANY_ROWS:
            expected, predicted = (
                accuracy(survey, found[name], types == kind)
                for name in (training.EXPECTED, training.PREDICTED)
            )
            figures = expected.median_error_pct, expected.inside_pct, predicted.inside_pct
            by_type.append([USES[str(kind)].label, count, *figures])
    return [
        Evidence(
            "Accuracy of the site EUI",
            f"Survey-weighted, {training.FOLDS}-fold cross-validation, {len(SEEDS)} repeats, on "
            f"the {untuned.sum():,} buildings that tuning never scored. The last column is on all "
            f"{everyone.sum():,}.",
            ["Estimate", "R² of the log", "Median error (%)", "Inside the range (%)", "R², all"],
            [None, 3, 0, 1, 3],
            by_model,
        ),
        Evidence(
            "By building type",
            f"The same folds, for each type with {MANY_ROWS} buildings or more.",
            [
                "Type",
                "Buildings",
                "Median error (%)",
                "Inside, expected (%)",
                "Inside, predicted (%)",
            ],
            [None, 0, 0, 1, 1],
            by_type,
        ),
    ]


def main(folder: Path) -> None:
    survey, raw = load_cbecs(folder)
    card = Card(
        SUBJECT,
        "Commercial EUI, CBECS 2018",
        f"Survey-weighted regressions of the log EUI on {len(raw):,} US buildings of 20 types.",
        ["US EIA, Commercial Buildings Energy Consumption Survey (CBECS) 2018"],
        "Public domain (a work of the US government)",
        [
            "The survey is of US buildings in 2018, from 93 m² (1,001 ft²) up. Use has fallen "
            "since, so recent bills rank better than they would among today's buildings.",
            "Buildings on district cooling, wood, coal or propane heat were left out, since the "
            "survey does not count those fuels.",
        ],
        ["building_type", *(n for names in USE_INPUTS.values() for n in names), "year_built"]
        + [field.name for field in FIELDS],
        evidence=evidence(survey, raw, cross_validated(survey)),
    )
    save_model(ModelFile(card, fit_tables(survey), {}), BUNDLED)
    for table in card.evidence:
        print(*table.table().rows(), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
