"""ARX accuracy, ranges and alarms on rows that played no part in setting the defaults: the last
quarter of the appliances data, and year two of Building Data Genome 2 meters."""

import numpy as np
import pandas as pd
from arx_data import METERS, appliances, modelled, read
from harness import show

from engine.baseline.arx.prediction import alarms

TRAIN_END = "2016-04-24"
ROOMS = [f"{kind}{number}" for kind in ("T", "RH_") for number in range(1, 10)]


def report(what, outcomes, use=None, against=None):
    chosen = [outcome.chosen for outcome in outcomes if outcome.chosen]
    scores = [(c.score(use) if use else c.scores[0], c.score(against)) for c in chosen]
    scores = [(score, other) for score, other in scores if score]
    r2 = [score.r2 for score, _ in scores]
    show(f"{what}: given", f"{len(scores)} of {len(outcomes)}")
    show("  median R²; how many under 0", f"{np.median(r2):.2f}; {sum(v < 0 for v in r2)}")
    if against:
        ratio = np.median([score.rmse / other.rmse for score, other in scores])
        show(f"  median error over that of the {against.replace('_', ' ')}", f"{ratio:.2f}")
    if covered := [score.coverage for score, _ in scores if score.coverage is not None]:
        show("  in the 90 % range: mean, least", f"{np.mean(covered):.0%}, {min(covered):.0%}")


def report_alarms(outcomes):
    """The fault is an offset of one standard deviation of the target, for six hours."""
    rates, caught = [], []
    for outcome in (outcome for outcome in outcomes if outcome.chosen):
        stored, test = outcome.series, slice(outcome.end, outcome.length)
        residuals, limit = (stored["measured"] - stored["predicted"])[test], stored["alarm_limit"]
        weeks = len(residuals) * outcome.step_hours / 168
        rates.append(len(alarms(residuals, limit[test])) / weeks)
        span = round(6 / outcome.step_hours)
        for start in range(0, len(residuals) - span, 200):
            faulty = residuals[start : start + span] + np.nanstd(stored["measured"][: outcome.end])
            caught.append(bool(alarms(faulty, limit[test][start : start + span])))
    show("  alarms a week with no known fault, median", f"{np.median(rates):.1f}")
    if outcomes[0].virtual:
        show("  added offsets of one standard deviation for 6 h, caught", f"{np.mean(caught):.0%}")


def report_predictions(what, outcomes):
    report(f"{what}, one step", outcomes, "one_step", "last_reading")
    report_alarms(outcomes)
    report(f"{what}, free-running", outcomes, "free_running")
    report(f"{what}, a day ahead", outcomes, "day_ahead", "day_before")


def main():
    house = appliances()
    sensors = [modelled(house, name, TRAIN_END, virtual=True) for name in ROOMS]
    report("House sensors, virtual", sensors)
    report_alarms(sensors)
    week = [house.assign(**{n: house[n]["2016-04-24":]}) for n in ROOMS]
    brief = [modelled(t, n, "2016-05-01", virtual=True) for t, n in zip(week, ROOMS, strict=True)]
    report("House sensors, one week of training, virtual", brief)
    report_predictions(
        "House sensors", [modelled(house, n, TRAIN_END, virtual=False) for n in ROOMS]
    )

    index = pd.read_csv(METERS / "meters_index.csv").query("benchmark")
    sites = {file: read(METERS / file) for file in set(index.file)}
    tables = [sites[row.file][["temp_c", "dew_c", row.meter]] for row in index.itertuples()]
    meters = [
        modelled(t[~t.index.duplicated()], t.columns[-1], "2017-01-01", virtual=False)
        for t in tables
    ]
    report_predictions("Electricity meters", meters)

    hourly = house[TRAIN_END:].resample("h").mean()
    weeks = [hourly.iloc[start : start + 168] for start in range(0, len(hourly) - 168, 168)]
    cases = [(table, str(table.index[120].date())) for table in weeks]
    for virtual in (True, False):
        found = [modelled(t, n, end, virtual=virtual) for t, end in cases for n in ROOMS]
        report(f"Five hourly days, tested on two, {'virtual' if virtual else 'one step'}", found)
    (table, end), random = cases[0], np.random.default_rng(5)
    walks = (random.normal(size=(168, 8)).cumsum(axis=0) for _ in range(200))
    frames = (pd.DataFrame(walk, table.index, list("abcdefgh")) for walk in walks)
    fooled = sum(bool(modelled(frame, "a", end, virtual=True).chosen) for frame in frames)
    show("Five hourly days of unrelated random walks: given a model", f"{fooled} of 200")


if __name__ == "__main__":
    main()
