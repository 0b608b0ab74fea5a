"""ARX models on the last quarter of the appliances data and on year two of real meters."""

from functools import partial

import numpy as np
import pandas as pd

from engine.baseline.arx.assess import outcome_for
from engine.baseline.arx.nsga2 import nsga2
from engine.baseline.arx.prediction import alarms
from engine.baseline.arx.searches import Objectives, gcs, grasp
from engine.site.series.readings import Readings
from engine.site.series.stored import to_attachment
from tests.benchmarks.harness import DATA, cost_of, number, percent, seconds

METERS = DATA / "meters"
TRAIN_END = "2016-04-24"
ROOMS = [f"{kind}{at}" for kind in ("T", "RH_") for at in range(1, 10)]
LAGS = (1, 2, 3, 6, 12, 36, 72, 144)
WALKS = 200
_read = partial(pd.read_csv, index_col=0, parse_dates=True)
_house = partial(_read, METERS / "uci_appliances_10min.csv.gz")


def _modelled(table, target, train_end, *, virtual):
    units = {name: "°C" for name in table if name.endswith("_c")}
    values = {
        "readings": to_attachment(Readings.from_frame(table, units)),
        "arx_target": target,
        "arx_train_end": train_end,
        "arx_purpose": "virtual_sensor" if virtual else "prediction",
    }
    return outcome_for(values)


def _row(what, outcomes, use=None, against=None):
    chosen = [outcome.chosen for outcome in outcomes if outcome.chosen]
    pairs = [(c.score(use) if use else c.scores[0], c.score(against)) for c in chosen]
    pairs = [(score, other) for score, other in pairs if score]
    r2 = np.array([score.r2 for score, _ in pairs])
    covered = [score.coverage for score, _ in pairs if score.coverage is not None]
    return (
        what, f"{len(pairs)} of {len(outcomes)}", number(np.median(r2), 2), (r2 < 0).sum(),
        f"{percent(np.mean(covered))}, {percent(min(covered))}" if covered else "",
        number(np.median([one.rmse / other.rmse for one, other in pairs]), 2) if against else "",
    )  # fmt: skip


def _prediction_rows(what, outcomes):
    yield _row(f"{what}: one step ahead", outcomes, "one_step", "last_reading")
    yield _row(f"{what}: a day ahead", outcomes, "day_ahead", "day_before")
    yield _row(f"{what}: running free to the end", outcomes, "free_running")


def accuracy():
    yield (
        "Use", "Given a model", "Median R²", "R² under 0", "Inside the 90 % range: mean, least",
        "Error over that of repeating",
    )  # fmt: skip
    house = _house()
    sensors = [_modelled(house, name, TRAIN_END, virtual=True) for name in ROOMS]
    yield _row("House: virtual sensor", sensors)
    brief = [
        _modelled(house.assign(**{name: house[name][TRAIN_END:]}), name, "2016-05-01", virtual=True)
        for name in ROOMS
    ]
    yield _row("House: virtual sensor from one week, over the next four", brief)
    predictions = [_modelled(house, name, TRAIN_END, virtual=False) for name in ROOMS]
    yield from _prediction_rows("House", predictions)
    hourly = house[TRAIN_END:].resample("h").mean()
    weeks = [hourly.iloc[start : start + 168] for start in range(0, len(hourly) - 168, 168)]
    cases = [(table, name, str(table.index[120].date())) for table in weeks for name in ROOMS]
    for use, virtual in (("virtual sensor", True), ("one step ahead", False)):
        found = [_modelled(*case, virtual=virtual) for case in cases]
        yield _row(f"House, five days of hours, tested on two: {use}", found)
    index = pd.read_csv(METERS / "meters_index.csv").query("benchmark")
    sites = {file: _read(METERS / file) for file in set(index.file)}
    tables = [sites[row.file][["temp_c", "dew_c", row.meter]] for row in index.itertuples()]
    meters = [
        _modelled(t[~t.index.duplicated()], t.columns[-1], "2017-01-01", virtual=False)
        for t in tables
    ]
    yield from _prediction_rows("Meters", meters)


def sensors():
    house, rates, caught = _house(), [], []
    found = {name: _modelled(house, name, TRAIN_END, virtual=True) for name in ROOMS}
    for outcome in (outcome for outcome in found.values() if outcome.chosen):
        stored, test = outcome.series, slice(outcome.end, outcome.length)
        residuals, limit = (stored["measured"] - stored["predicted"])[test], stored["alarm_limit"]
        rates.append(
            len(alarms(residuals, limit[test])) * 168 / len(residuals) / outcome.step_hours
        )
        steps = round(6 / outcome.step_hours)
        for start in range(0, len(residuals) - steps, 200):
            faulty = residuals[start : start + steps] + np.nanstd(stored["measured"][: outcome.end])
            caught.append(bool(alarms(faulty, limit[test][start : start + steps])))
    hours, random = pd.date_range(TRAIN_END, periods=168, freq="h"), np.random.default_rng(5)
    walks = (random.normal(size=(168, 8)).cumsum(axis=0) for _ in range(WALKS))
    frames = (pd.DataFrame(walk, hours, list("abcdefgh")) for walk in walks)
    fooled = sum(bool(_modelled(one, "a", "2016-04-29", virtual=True).chosen) for one in frames)
    t2 = found["T2"].chosen
    yield "Virtual sensors", "Measured"
    yield "The living room's temperature, `T2`", f"R² {t2.scores[0].r2:.3f}, {len(t2.slopes)} terms"
    yield "Alarms a week with no known fault, median", number(np.median(rates), 1)
    yield "Added six-hour offsets of one standard deviation, caught", percent(np.mean(caught))
    yield "Simulated sets of unrelated random walks given a model", f"{fooled} of {WALKS}"


def searches():
    table = _house().drop(columns=["rv1", "rv2"])[:TRAIN_END]
    ways = {"GCS": gcs, "GRASP": grasp, "NSGA-II": partial(nsga2, generations=1000)}

    def cell(search, goal):
        fronts = []
        cost = cost_of(lambda: fronts.append(search(goal)))
        return f"{number(goal.hypervolume(fronts[0]))} in {seconds(cost.processor_s)} s"

    yield "Channel", *ways
    for target in ("T2", "Appliances", "RH_5"):
        lagged = [table[name].shift(lag) for name in table if name != target for lag in LAGS]
        goal = Objectives.of(np.corrcoef(np.array([*lagged, table[target]])[:, LAGS[-1] :]), 20)
        yield f"`{target}`", *(cell(search, goal) for search in ways.values())
