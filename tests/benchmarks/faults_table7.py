"""Paper 001's Table 7 on the simulated mosque: under a random split of rows, and honest ones.

    python tests/benchmarks/faults_table7.py CORPUS_FOLDER [--rows N] [--only CLASSIFIER]

The folder is that of packaging/models/fault_corpus.py. The classifiers read the main meter, the
outdoor temperature and the calendar, at Table 6's best settings but with fewer trees. Nothing is
tuned.
"""

import argparse
from pathlib import Path

import harness  # noqa: F401  (it puts the recipes on the path)
import numpy as np
import pandas as pd
from fault_corpus import load

from engine.faults.equipment.features import decompose
from engine.faults.levels import FAULTS, SCALES, SEVERITIES
from engine.faults.study import classifiers
from engine.faults.study.classifiers import TrainingSet, fit
from engine.faults.study.validation import accuracy

SETTINGS = {
    classifiers.LOGISTIC: {"C": 26},
    classifiers.TREE: {"criterion": "entropy"},
    classifiers.SUPPORT: {"kernel": "rbf", "C": 98},
    classifiers.MLP: {"activation": "relu", "layers": 5},
    classifiers.STACK: {},
    classifiers.FOREST: {"criterion": "entropy", "n_estimators": 100},
    classifiers.BOOSTING: {"max_features": "sqrt", "n_estimators": 100},
    classifiers.XGBOOST: {"max_depth": 15, "colsample_bytree": 0.3, "n_estimators": 100},
}
PLAIN = ["kwh", "kwh_sum", "kwh_std", "outdoor_c", "hour", "weekday", "day"]
PARTS = ("trend", "seasonal", "residual")
DECOMPOSED = PLAIN + [f"{part}{of}" for part in PARTS for of in ("", "_sum", "_std")]
HELD_OUT_BLOCKS = (1, 5, 9)
TEST_ROWS = 6_000


def hours_of(path, *, by_block):
    """Every hour of every run. The paper decomposes a run whole; `by_block` keeps the 13 blocks
    of four weeks apart, so that held-out weeks share no seasonal pattern with the others."""
    tables = []
    for run in load(path)[1]:
        hourly = run.frame().resample("1h").agg({"total_kwh": "sum", "outdoor_c": "mean"})
        times = hourly.index
        table = hourly.rename(columns={"total_kwh": "kwh"}).reset_index(drop=True)
        table = table.assign(hour=times.hour, weekday=times.day_of_week, day=times.day_of_year - 1)
        table["block"] = (table["day"] // 28).clip(upper=12)
        stretches = table["kwh"].groupby(table["block"] * by_block)
        parts = np.hstack([decompose(kwh.to_numpy()) for _, kwh in stretches])
        table[list(PARTS)] = parts.T
        for name in ("kwh", *PARTS):
            for of in ("sum", "std"):
                table[f"{name}_{of}"] = table.groupby("day")[name].transform(of)
        table["type"] = table["severity"] = 0
        for fault, level in run.faults.items():
            table["type"] = 1 + FAULTS.index(fault)
            grade = SEVERITIES.index(SCALES[fault].severity(level))
            table["severity"] = 1 + 3 * FAULTS.index(fault) + grade
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def splits(corpus, rows):
    """Each set of training hours, with its sets of test hours by name. The random split draws whole
    days first, so that a test hour has hours of its own day in training, as in the whole year."""
    home = corpus / "mosque_dhahran.npz"
    hours = hours_of(home, by_block=False)
    days = np.random.default_rng(0).permutation(len(hours) // 24)[: round(rows / 0.8 / 24)]
    shuffled = hours[np.isin(hours.index // 24, days)].sample(frac=1, random_state=0)
    cut = round(0.8 * len(shuffled))
    yield shuffled[:cut], {"random rows": shuffled[cut:]}
    shuffled = hours_of(home, by_block=True).sample(frac=1, random_state=0)
    held_out = shuffled["block"].isin(HELD_OUT_BLOCKS)
    tests = {"held-out weeks": shuffled[held_out][:TEST_ROWS]}
    if (other := corpus / "mosque_riyadh.npz").exists():
        away = hours_of(other, by_block=True)
        faulty_days = away["day"][away["type"] > 0]
        tests["Riyadh"] = away[away["day"].isin(faulty_days)].sample(TEST_ROWS, random_state=0)
    yield shuffled[~held_out][:rows], tests


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rows", type=int, default=6_000, help="of training hours")
    parser.add_argument("--only", choices=SETTINGS)
    options = parser.parse_args()
    names, found = [options.only] if options.only else list(SETTINGS), {}
    for taught, tests in splits(options.corpus, options.rows):
        for target in ("type", "severity"):
            for label, columns in (("without", PLAIN), ("with", DECOMPOSED)):
                blocks = taught["block"].to_numpy()
                lesson = TrainingSet(
                    taught[columns].to_numpy(float), taught[target].to_numpy(), blocks
                )
                models = {name: fit(name, SETTINGS[name], lesson, lambda: None) for name in names}
                for split, test in tests.items():
                    truth, table = test[target].to_numpy(), test[columns].to_numpy(float)
                    row = {
                        name: accuracy(truth, one.predict(table)) for name, one in models.items()
                    }
                    commonest = 100 * np.bincount(truth).max() / len(truth)
                    found[target, label, split] = row | {"Commonest class": commonest}
    print(f"Accuracy, %, from at most {options.rows:,} training hours")
    print(pd.DataFrame(found).T.sort_index().round().astype(int).to_string())


if __name__ == "__main__":
    main()
