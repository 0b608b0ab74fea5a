"""Trains the bundled fault model on the training buildings of the simulated corpus.

python packaging/models/faults.py CORPUS_FOLDER METERS_FOLDER
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost
from fault_training.card import describe
from fault_training.inputs import INPUTS, RISING, SEVERITY_INPUTS, WATCHED
from fault_training.mixture import training_samples
from fault_training.noise import TUNING_SITES, Noise, real_meters
from fault_training.samples import Simulated, buildings
from scipy.optimize import minimize
from scipy.special import log_softmax

from engine.faults import SUBJECT
from engine.faults.equipment import findings
from engine.faults.equipment.features import Evidence
from engine.faults.healthy.reference import fit_reference
from engine.faults.levels import FAULTS, SCALES, SEVERITIES
from engine.faults.model import BUNDLED, FaultModel, matrix
from engine.inputs.frames import Flags, Floats, Ints
from engine.learning.card import Card
from engine.learning.model_file import ModelFile, save_model

SEED = 7
FOLDS = 3
SETTINGS = {"eta": 0.12, "subsample": 0.8, "colsample_bynode": 0.6, "seed": SEED}


def examples(building: Simulated, noise: Noise) -> pd.DataFrame:
    """A row of features for each sample and fault."""
    rng, rows = np.random.default_rng([SEED, *building.about["name"].encode()]), []
    for sample, only_graded in training_samples(building, noise, rng):
        evidence = Evidence(fit_reference(sample.days, sample.healthy, sample.checked))
        if findings.too_short(evidence):
            continue
        for fault in sample.run.faults if only_graded else FAULTS:
            case = evidence.case(fault)
            shown = not findings.hidden(evidence, fault, case)
            if shown or findings.missing(evidence, fault):
                rows.append(
                    case.features
                    | {"fault": fault, "level": sample.run.faults.get(fault, 0), "shown": shown}
                    | {"only graded": only_graded, "scatter": case.features[f"{case.lead} scatter"]}
                )
    return pd.DataFrame(rows).assign(building=building.about["name"])


def train(table: pd.DataFrame) -> ModelFile:
    """Probabilities are calibrated on buildings that the calibrating fits did not see."""
    boosters, tables = {}, {}
    for fault in FAULTS:
        every = table[table["fault"] == fault]
        rows = every[~every["only graded"]]
        signs = tuple(RISING[fault].get(name, 0) for name in INPUTS[fault])
        settings = {"objective": "binary:logistic", "max_depth": 4, "monotone_constraints": signs}
        there = np.asarray(rows["level"] != 0, float)
        boosters[fault], margins = _fit(rows, INPUTS[fault], there, settings, 140)
        tables[fault] = {
            "inputs": INPUTS[fault],
            "calibration": _platt(margins[rows["shown"]], there[rows["shown"]]),
            "seen": _seen(rows[rows["shown"]], WATCHED[fault]),
        }
        rows, name = every[(every["level"] != 0) & every["shown"]], f"{fault}_severity"
        grades = np.array([SEVERITIES.index(SCALES[fault].severity(x)) for x in rows["level"]])
        settings = {"objective": "multi:softprob", "num_class": 3, "max_depth": 4}
        scatter = rows["scatter"] / rows["scatter"].median()
        rows = rows.assign(weight=(1.5 / (scatter + 0.5)).fillna(0.3))  # clean cases set the bounds
        boosters[name], margins = _fit(rows, SEVERITY_INPUTS[fault], grades, settings, 80)
        usual = ~rows["only graded"].to_numpy()
        tables[name] = {
            "inputs": SEVERITY_INPUTS[fault],
            "calibration": _soften(margins[usual], grades[usual]),
        }
    return ModelFile(Card(SUBJECT, "Faults"), tables, boosters)


def _fit(
    rows: pd.DataFrame,
    names: Sequence[str],
    labels: Floats | Ints,
    settings: dict[str, object],
    rounds: int,
) -> tuple[xgboost.Booster, Floats]:
    """The booster, and each row's margin from one that did not see its building."""
    inputs = matrix(
        [dict(zip(names, row, strict=True)) for row in rows[list(names)].to_numpy()], names
    )
    folds = pd.factorize(rows["building"])[0] % FOLDS

    def on(chosen: Flags) -> xgboost.Booster:
        weight = rows["weight"][chosen] if "weight" in rows else None
        data = xgboost.QuantileDMatrix(inputs[chosen], labels[chosen], weight=weight)
        return xgboost.train(SETTINGS | settings | {"min_child_weight": 2}, data, rounds)

    parts = [
        on(folds != fold).inplace_predict(inputs[folds == fold], predict_type="margin")
        for fold in range(FOLDS)
    ]
    margins = np.concatenate(parts)[np.argsort(np.argsort(folds, kind="stable"))]
    return on(folds >= 0), margins.astype(float)


def _platt(margins: Floats, there: Floats) -> list[float]:
    def loss(line: Floats) -> float:
        return float(np.logaddexp(0, (1 - 2 * there) * (line[0] * margins + line[1])).mean())

    return [round(float(value), 4) for value in minimize(loss, [1.0, 0.0]).x]


def _soften(margins: Floats, grades: Ints) -> list[float]:
    def loss(slope: Floats) -> float:
        return float(-log_softmax(slope * margins, axis=1)[np.arange(len(grades)), grades].mean())

    return [round(float(minimize(loss, [1.0]).x[0]), 4)]


def _seen(rows: pd.DataFrame, watched: Sequence[str]) -> dict[str, list[float]]:
    """Nearly the whole range of each watched sign, and a margin."""
    ranges = {}
    for name in watched:
        low, high = rows[name].quantile([0.002, 0.998])
        ranges[name] = [round(low - 0.1 * (high - low), 4), round(high + 0.1 * (high - low), 4)]
    return ranges


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("meters", type=Path)
    options = parser.parse_args()
    noise = Noise(real_meters(options.meters, TUNING_SITES))
    table = pd.concat([examples(one, noise) for one in buildings(options.corpus, "train")])
    model = train(table)
    card = describe(FaultModel(model), table["building"].nunique(), options.corpus, options.meters)
    save_model(replace(model, card=card), BUNDLED)


if __name__ == "__main__":
    main()
