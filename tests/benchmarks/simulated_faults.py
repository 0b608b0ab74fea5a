"""The bundled fault model on simulated buildings and weather that it never saw."""

import numpy as np
import pandas as pd
from fault_training.noise import REAL, TEST_SITES, Level, Noise, real_meters
from fault_training.samples import Simulated
from fault_training.trials import STATED, late_start, long_record, rates, trials, unseen

from engine.faults.checks import CHECKS
from engine.faults.levels import FAULTS, SEVERITIES
from engine.faults.model import bundled_model
from tests.benchmarks.harness import DATA, number, percent, setting

NO_NOISE = Level(0, 0)
CHANNEL_SETS = {
    "Room temperature": ("zone_c",),
    "Cooling": ("cooling_kwh",),
    "Supply fan": ("supply_fan_kwh",),
    "Cooling and supply fan": ("cooling_kwh", "supply_fan_kwh"),
    "Lighting and exhaust fan": ("lighting_kwh", "exhaust_fan_kwh"),
    "Nothing else": (),
}


def _trials(level=STATED, buildings=None, **how):
    buildings = buildings or unseen(setting("corpus"))
    noise = Noise(real_meters(DATA / "meters", TEST_SITES))
    return trials(bundled_model(), buildings, noise, level, **how)


def _mosque(level):
    paths = (setting("corpus") / f"mosque_{city}.npz" for city in ("riyadh", "jeddah"))
    return _trials(level, map(Simulated, paths), repeats=4)


def _named_alone(table):
    faulty = _faulty(table)
    likely = faulty["likely"].map(lambda names: " ".join(set(names.split()) & set(FAULTS)))
    return (likely == faulty["change"]).mean()


def _faulty(table):
    return table[table["kind"] == "one"]


def _rates(table, names=("right", "wrong", "graded", "false alarms"), decimals=1):
    found = rates(table)
    return [number(found[name], decimals) if name in found else "" for name in names]


def overall():
    corpus, table = setting("corpus"), _trials()
    years = (one for one in unseen(corpus) if len(one.runs[1].days) == 365)
    counts = table["kind"].value_counts()
    yield "All channels", "Right", "Wrong", "Severity", "False alarms"
    for label, rows in {
        f"{table['building'].nunique()} unseen buildings, 5 % noise ({counts['one']:,} faulty and "
        f"{counts['healthy']:,} healthy records)": table,
        "Where both periods average 18 °C or more": table[table["in_season"]],
        "Leaving out faults reported as not checked": _faulty(table).query(
            "status != 'not_checked'"
        ),
        "With the onset inside the checked period": _trials(layout_of=late_start),
        "With half a year or a year in each period": _trials(STATED, years, layout_of=long_record),
        "With a real main meter's noise on every channel": _trials(REAL),
        "The mosque in unseen weather, no noise": _mosque(NO_NOISE),
        "The mosque, 5 % noise": _mosque(STATED),
    }.items():
        yield label, *_rates(rows)


def by_fault():
    faulty = _faulty(_trials())
    yield "Fault", "Right", *map(str.capitalize, SEVERITIES), "Severity", "Excess inside its range"
    for fault in FAULTS:
        its = faulty[faulty["change"] == fault]
        graded = (100 * its.loc[its["severity"] == grade, "right"].mean() for grade in SEVERITIES)
        right, *rest = _rates(its, ("right", "graded", "covered"), 0)
        yield CHECKS[fault].title, right, *map(number, graded), *rest


def other_cases():
    table = _trials()
    kinds = table.groupby("kind")[["right", "wrong", "wrong_possible"]].mean()
    yield "At 5 % noise", "Share"
    for label, share, decimals in (
        (
            "The mosque's fault is called likely and no other is, without noise",
            _named_alone(_mosque(NO_NOISE)),
            1,
        ),
        ("The same, with noise", _named_alone(_mosque(STATED)), 1),
        ("A fault that was there is called clear", (_faulty(table)["status"] == "clear").mean(), 1),
        (
            "One of the six is at least possible on a healthy record",
            kinds.wrong_possible.healthy,
            0,
        ),
        ("Faults that come two at a time are named", kinds.right.two, 0),
        ("Another kind of change is taken for one of the six", kinds.wrong.other, 1),
        (
            "An onset inside the checked period is dated within three days",
            rates(_trials(layout_of=late_start))["dated"] / 100,
            0,
        ),
    ):
        yield label, percent(share, decimals)


def probabilities():
    pairs = pd.DataFrame([pair for row in _trials()["chances"] for pair in row], dtype=float)
    ends = [0.08, 0.5, 0.8, 0.95, 1]
    means = pairs.groupby(pd.cut(pairs[0], [0, *ends])).mean()
    yield "Probability given", *(f"to {end:g}" for end in ends)
    for label, column in (("Its mean", 0), ("Share with the fault", 1)):
        yield label, *(number(one, 3 if one < 0.01 else 2) for one in means[column])


def channels():
    yield "The main meter and", "Right", "Wrong", "False alarms"
    for label, chosen in CHANNEL_SETS.items():
        table = _trials(channels=chosen)
        right = _faulty(table).groupby("change")["right"].mean()
        named = "; ".join(f"{CHECKS[f].title} {100 * r:.0f}" for f, r in right.items() if r)
        yield label, named or "None is named", *_rates(table, ("wrong", "false alarms"))


def main_meter():
    ends = [2, 5, 10, 20, 40]
    yield (
        "Excess of the main meter", "None", *(f"to {end} %" for end in ends), "More",
        "Taken for a schedule",
    )  # fmt: skip
    for label, level in (("5 % noise", STATED), ("Real noise", REAL)):
        table = _trials(level, channels=())
        faulty = _faulty(table).query("added > -0.02")
        sizes = pd.cut(100 * faulty["added"], [-2, *ends, np.inf])
        healthy = table.loc[table["kind"] == "healthy", "detected"].mean()
        shares = [healthy, *faulty.groupby(sizes, observed=False)["detected"].mean()]
        yield label, *(number(100 * one) for one in shares), number(100 * faulty.schedule.mean(), 1)
