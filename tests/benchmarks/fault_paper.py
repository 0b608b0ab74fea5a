"""The fault paper's Table 7 on the simulated mosque, under a random split and honest ones.

The classifiers read the main meter, the outdoor temperature and the calendar, at Table 6's best
settings but with fewer trees. Nothing is tuned.
"""

from itertools import product

import numpy as np
import pandas as pd
from fault_corpus import load

from engine.faults.equipment.features import decompose
from engine.faults.levels import FAULTS, SCALES, SEVERITIES
from engine.faults.study import classifiers
from engine.faults.study.classifiers import TrainingSet, fit
from engine.faults.study.validation import accuracy
from tests.benchmarks.harness import number, setting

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
INPUTS = {"decomposed": DECOMPOSED, "plain": PLAIN}
HELD_OUT_BLOCKS = (1, 5, 9)
ROWS = 6_000


def _hours_of(path, *, by_block):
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


def _splits(corpus):
    """Each set of training hours, with its sets of test hours by name. The random split draws whole
    days first, so that a test hour has hours of its own day in training, as in the whole year."""
    home = corpus / "mosque_dhahran.npz"
    hours = _hours_of(home, by_block=False)
    days = np.random.default_rng(0).permutation(len(hours) // 24)[: round(ROWS / 0.8 / 24)]
    shuffled = hours[np.isin(hours.index // 24, days)].sample(frac=1, random_state=0)
    cut = round(0.8 * len(shuffled))
    yield shuffled[:cut], {"Random rows": shuffled[cut:]}
    shuffled = _hours_of(home, by_block=True).sample(frac=1, random_state=0)
    held_out = shuffled["block"].isin(HELD_OUT_BLOCKS)
    tests = {"Held-out four-week blocks": shuffled[held_out][:ROWS]}
    if (other := corpus / "mosque_riyadh.npz").exists():
        away = _hours_of(other, by_block=True)
        faulty_days = away["day"][away["type"] > 0]
        tests["The same mosque in Riyadh"] = away[away["day"].isin(faulty_days)].sample(
            ROWS, random_state=0
        )
    yield shuffled[~held_out][:ROWS], tests


def table_7():
    splits = list(_splits(setting("corpus")))
    yield "Task", "Split", *SETTINGS, "Commonest class"
    for target, (label, columns) in product(("type", "severity"), INPUTS.items()):
        for taught, tests in splits:
            inputs, blocks = taught[columns].to_numpy(float), taught["block"].to_numpy()
            lesson = TrainingSet(inputs, taught[target].to_numpy(), blocks)
            models = [fit(name, chosen, lesson, lambda: None) for name, chosen in SETTINGS.items()]
            for split, test in tests.items():
                truth, table = test[target].to_numpy(), test[columns].to_numpy(float)
                found = [accuracy(truth, model.predict(table)) for model in models]
                found.append(100 * np.bincount(truth).max() / len(truth))
                yield f"{target.capitalize()}, {label}", split, *map(number, found)
