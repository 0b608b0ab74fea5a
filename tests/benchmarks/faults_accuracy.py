"""The bundled fault model on buildings, weather and real meters that it never saw.

python tests/benchmarks/faults_accuracy.py CORPUS_FOLDER [mosque|buildings|channels|meters]...
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from harness import DATA, show

# isort: split
from fault_training.noise import REAL, TEST_SITES, Level, Noise, real_meters
from fault_training.samples import OPTIONAL, Simulated
from fault_training.trials import (
    STATED,
    late_start,
    long_record,
    rates,
    real_trials,
    trials,
    unseen,
)

from engine.faults.checks import SCHEDULES, UNEXPLAINED
from engine.faults.levels import FAULTS
from engine.faults.model import bundled_model

METERS = DATA.parent / "meters"
CHANNEL_SETS = {
    "room temperature": ("zone_c",),
    "cooling": ("cooling_kwh",),
    "cooling, supply fan": ("cooling_kwh", "supply_fan_kwh"),
    "supply fan": ("supply_fan_kwh",),
    "lighting, exhaust fan": ("lighting_kwh", "exhaust_fan_kwh"),
    "sub-meters, no room": OPTIONAL[:-1],
}


def line(title, table):
    print(f"{title:<44}{len(table):>5}  ", *(f"{k} {v}" for k, v in rates(table).items()), sep="  ")


def percent(values):
    return f"{100 * values.mean():.1f} % of {len(values)}"


def mosque(model, corpus, noise):
    def mosques():
        return (Simulated(corpus / f"mosque_{city}.npz") for city in ("riyadh", "jeddah"))

    for title, level in (("no noise", Level(0, 0)), ("5 % noise, 2 % drift", STATED)):
        for minutes in (60, 10):
            table = trials(model, mosques(), noise, level, repeats=4, minutes=minutes)
            line(f"Mosque, {title}, {minutes} min", table)
            one = table[table["kind"] == "one"]
            exact = one["likely"].map(lambda names: set(names.split()) & set(FAULTS))
            exact = pd.Series([found == {f} for found, f in zip(exact, one["change"], strict=True)])
            show("  type: the right fault likely, and no other", percent(exact), "97 %")
            show("  severity, of all faulty records", percent(one["graded"].fillna(0)), "95 %")


def buildings(model, corpus, noise):
    table = trials(model, unseen(corpus), noise)
    print(f"{table['building'].nunique()} unseen buildings; targets: right 90, wrong 5, graded 90, "
          "false alarms 5")  # fmt: skip
    line("5 % noise, 2 % drift", table)
    line("  both periods warm (18 °C or more)", table[table["in_season"]])
    one = table[table["kind"] == "one"]
    line("  leaving out what was not checked", one[one["status"] != "not_checked"])
    show("  a fault that was there called clear", percent(one["status"] == "clear"))
    for fault in FAULTS:
        line(f"  {fault}", one[one["change"] == fault])
    print((100 * one.pivot_table("right", "change", "severity")).round()[["low", "medium", "high"]])
    print(table.groupby("kind")[["right", "wrong", "wrong_possible", "alarm"]].mean().round(3))
    chances = pd.DataFrame(
        [pair for row in table["chances"] for pair in row], columns=["p", "true"]
    )
    bins = pd.cut(chances["p"], [0, 0.08, 0.5, 0.8, 0.95, 1])
    print(chances.groupby(bins).agg(said=("p", "mean"), true=("true", "mean"), n=("p", "size")))
    line("A real main meter's noise", trials(model, unseen(corpus), noise, REAL))
    line(
        "Onset inside the checked period",
        trials(model, unseen(corpus), noise, layout_of=late_start),
    )
    whole_years = (one for one in unseen(corpus) if len(one.runs[1].days) == 365)
    line("Half a year or a year each", trials(model, whole_years, noise, layout_of=long_record))


def channels(model, corpus, noise):
    for title, chosen in CHANNEL_SETS.items():
        table = trials(model, unseen(corpus), noise, channels=chosen)
        line(f"Main meter, {title}", table)
        one = table[table["kind"] == "one"]
        print(
            "   ",
            {f: round(100 * r) for f, r in one.groupby("change")["right"].mean().items() if r},
        )
    for title, level in (("5 % noise", STATED), ("real noise", REAL)):
        table = trials(model, unseen(corpus), noise, level, channels=())
        line(f"Main meter only, {title} (wrong: at most 5)", table)
        one = table[(table["kind"] == "one") & (table["added"] > -0.02)]
        show("  a schedule check likely", percent(one["schedule"]))
        sizes = pd.cut(100 * one["added"], [-2, 2, 5, 10, 20, 40, np.inf])
        for size, rows in one.groupby(sizes):
            show(f"  excess of {size} % detected", percent(rows["detected"]))
        show(
            "  nothing added, detected", percent(table.loc[table["kind"] == "healthy", "detected"])
        )


def meters(model, corpus, noise):
    table = pd.DataFrame(real_trials(model, real_meters(METERS, TEST_SITES)))
    print(f"{table['meter'].nunique()} real meters at sites used for neither noise nor tuning")
    show(
        "One of the six faults likely",
        percent((table[list(FAULTS)] == "likely").any(axis=1)),
        "5 %",
    )
    for check in (*SCHEDULES, UNEXPLAINED):
        show(f"  {check} likely, as measured", percent(table[check] == "likely"))
    show(
        "  running late at least possible",
        percent(table[SCHEDULES[0]].isin(["likely", "possible"])),
    )
    for title, rows in (("any meter", table), ("where it adds 2 %", table[table["added"] >= 0.02])):
        show(f"3 to 5 late hours, {title}: likely", percent(rows["when_late"] == "likely"), "85 %")
        show("  likely or possible", percent(rows["when_late"].isin(["likely", "possible"])))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (mosque, buildings, channels, meters)}
    traces = Noise(real_meters(METERS, TEST_SITES))
    for name in sys.argv[2:] or parts:
        parts[name](bundled_model(), Path(sys.argv[1]), traces)
