"""Baselines of Building Data Genome 2's electricity meters: fit 2016, and predict 2017."""

import io
import subprocess

import baseline_drift
import numpy as np
import pandas as pd
from baseline_meters import SECOND_YEAR, is_tuning, meters

from engine.baseline import savings
from engine.baseline.assess import outcome_for
from engine.site.series.readings import Readings
from engine.site.series.stored import to_attachment
from tests.benchmarks.harness import DATA, number, percent, setting, span

METERS = DATA / "meters"
UNITS = {"use": "kWh", "outdoor_c": "°C"}
STEP_DAY = "2017-06-01"


def opendsm_fits(kind, every):
    command = [setting("opendsm"), "-m", "tests.benchmarks.rivals.opendsm_fits", kind, str(every)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return pd.read_csv(io.StringIO(printed), index_col="meter")


def _outcome(hours, use=None, **asked):
    """By the path that the window and the command take."""
    table = hours if use is None else hours.assign(use=use)
    asked |= {"target": "use", "outdoor_c": "outdoor_c", "baseline_end": SECOND_YEAR}
    readings = to_attachment(Readings.from_frame(table, UNITS))
    return outcome_for({"readings": readings, "timezone": str(hours.index.tz), **asked})[0]


def _cvrmse_pct(hours):
    found, use = _outcome(hours), hours["use"][hours.index >= SECOND_YEAR]
    error = (use - pd.Series(found.intervals["predicted"], found.times)).dropna()
    return 100 * np.sqrt((error**2).mean()) / use.mean()


def hourly():
    theirs = opendsm_fits("hourly", 1)["cvrmse_pct"]
    ours = pd.Series({name: _cvrmse_pct(hours) for name, hours in meters(METERS)})
    ratio = (ours / theirs).dropna()
    tuned = ratio.index.map(is_tuning).to_numpy(bool)
    yield "Sites", "Meters", "CV(RMSE) over OpenDSM's, median", "Lower than OpenDSM's on"
    for label, its in {
        "Bear, Cockatoo and Panther, held out": ratio[~tuned],
        "Panther alone, whose baseline lacks January to May": ratio.filter(like="Panther"),
        "Fox, Rat and Robin, used for tuning": ratio[tuned],
    }.items():
        yield label, len(its), number(its.median(), 3), percent((its < 1).mean())


def _holds(rows):
    """Whether each trial's range, calibrated without its site, holds zero."""
    holds = pd.Series(False, rows.index)
    for site, its in rows.groupby("site"):
        fitted = baseline_drift.calibrated(rows[rows["site"] != site])
        half = np.maximum(np.exp(its[list(savings.TERMS)] @ fitted), np.log1p(its["guideline"]))
        holds[its.index] = its["error"] <= half
    return holds


def ranges():
    trials = baseline_drift.trials(METERS)
    trials["holds"] = pd.concat(_holds(rows) for _, rows in trials.groupby("kind"))
    trials["in_band"] = trials["error"] <= trials["guideline"]
    usual, short = trials[trials["usual"]], trials["shortfall"] > np.log(365 / 300)

    def by_kind(column):
        shares = usual.groupby("kind", sort=False)[column].mean()
        return ", ".join(f"{kind} {percent(share)}" for kind, share in shares.items())

    def spread(rows, *by):
        return span(rows.groupby(["kind", *by])["holds"].mean())

    yield "What holds zero", "Share of the meters"
    yield "The 90 % range of a year's saving", by_kind("holds")
    yield "The same, site by site", spread(usual, "site")
    yield "The range of a week to six months", spread(trials[trials["months"] < 12], "months")
    yield "The range from a baseline under 300 days", spread(trials[short])
    yield "Guideline 14's 90 % band", by_kind("in_band")


def _changed(hours):
    use, step_day = hours["use"], np.datetime64(STEP_DAY).astype(int)
    if not (plain := _outcome(hours, interval="daily")).reported:
        return {}

    def is_dated(share):
        stepped = use + share * use.mean() * (use.index >= STEP_DAY)
        shifts = _outcome(hours, stepped, interval="daily").shifts
        return any(abs(shift.day - step_day) <= 10 for shift in shifts)

    cut = _outcome(hours, use * np.where(use.index >= SECOND_YEAR, 0.9, 1), interval="daily")
    saving, low, high = plain.reported.saving.percent
    return {
        "width": (high - low) / 2,
        "added": cut.reported.saving.percent[0] - saving,
        "quarter": is_dated(0.25),
        "small": is_dated(0.09),
        "flagged": any(
            shift.day >= np.datetime64(SECOND_YEAR).astype(int) for shift in plain.shifts
        ),
    }


def changes():
    found = pd.DataFrame([_changed(hours) for _, hours in meters(METERS)], dtype=float).dropna()
    middle, mean = found.median(), found.mean()
    yield f"On {len(found)} meters, modelled by the day", "Measured"
    yield "Half the width of the saving's range, median", f"{middle['width']:.0f} points"
    yield (
        "A 10 % cut in the second year adds to the saving, median",
        f"{middle['added']:.1f} points",
    )
    yield "An added step of 25 % is dated within ten days", percent(mean["quarter"])
    yield "An added step of 9 % is dated within ten days", percent(mean["small"])
    yield "A meter that was not touched has a shift flagged", percent(mean["flagged"])
