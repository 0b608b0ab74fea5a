"""The baseline's targets on Building Data Genome 2: fit 2016, predict 2017.

    python tests/benchmarks/baseline_accuracy.py PEER_CSV

PEER_CSV is what `opendsm_peer.py hourly 1` printed. Each site's ranges come from a calibration
without that site. It takes about three minutes.
"""

import sys

import harness

# isort: split
import baseline_drift
import numpy as np
import pandas as pd
from baseline_meters import SECOND_YEAR, is_tuning, meters

from engine.baseline import savings
from engine.baseline.assess import outcome_for
from engine.site.series.readings import Readings
from engine.site.series.stored import to_attachment

METERS = harness.DATA.parent / "meters"
STEP_DAY = "2017-06-01"


def outcome_of(hours, change=lambda use: use):
    """By the path that the window and the command take."""
    table = hours.assign(use=change(hours["use"]))
    readings = to_attachment(Readings.from_frame(table, {"use": "kWh", "outdoor_c": "°C"}))
    asked = {"target": "use", "outdoor_c": "outdoor_c", "baseline_end": SECOND_YEAR}
    return outcome_for({"readings": readings, "timezone": str(hours.index.tz), **asked})[0]


def one_meter(hours):
    later, step_day = hours.index >= SECOND_YEAR, np.datetime64(STEP_DAY).astype(int)
    plain, cut = outcome_of(hours), outcome_of(hours, lambda use: use * np.where(later, 0.9, 1))
    stepped = outcome_of(hours, lambda use: use + use.mean() / 4 * (use.index >= STEP_DAY))
    use = hours["use"][later]
    error = (use - pd.Series(plain.intervals["predicted"], plain.times)).dropna()
    figures = {"cvrmse": 100 * np.sqrt((error**2).mean()) / use.mean()}
    if not plain.reported:
        return figures
    saving, low, high = plain.reported.saving.percent
    return figures | {
        "added": cut.reported.saving.percent[0] - saving,
        "width": (high - low) / 2,
        "holds": float(low <= 0 <= high),
        "flagged": float(any(shift.day > step_day - 150 for shift in plain.shifts)),
        "found": float(any(abs(shift.day - step_day) <= 10 for shift in stepped.shifts)),
    }


def against_the_peer(ours, peer):
    ratio = (ours["cvrmse"] / peer["cvrmse_pct"]).dropna()
    tuned = ratio.index.map(is_tuning).to_numpy(bool)
    for name, its in (("held-out", ratio[~tuned]), ("tuning", ratio[tuned])):
        what = f"Hourly CV(RMSE) over OpenDSM's, {len(its)} meters of {name} sites"
        harness.show(what, f"{its.median():.3f}", "at most 0.88")
        harness.show("  lower on", f"{(its < 1).mean():.0%}", "85 %")
    for site, its in ratio.groupby(lambda name: name.split("_")[0]):
        harness.show(f"  {site}", f"{its.median():.3f}, {(its < 1).mean():.0%}")


def ranges():
    for kind, rows in baseline_drift.trials(METERS).groupby("kind"):
        holds = pd.Series(False, rows.index)
        for site, its in rows.groupby("site"):
            fitted = baseline_drift.calibrated(rows[rows["site"] != site])
            half = np.maximum(np.exp(its[list(savings.TERMS)] @ fitted), np.log1p(its["guideline"]))
            holds[its.index] = its["error"] <= half
        usual = rows[rows["usual"]]
        what = f"90 % range holds zero, {kind}, {len(usual)} meters, site held out"
        harness.show(what, f"{holds[usual.index].mean():.0%}", "85 to 95 %")
        by_site = holds[usual.index].groupby(usual["site"]).mean()
        harness.show("  by site", f"{by_site.min():.0%} to {by_site.max():.0%}")
        harness.show(
            "  Guideline 14's band", f"{(usual['error'] <= usual['guideline']).mean():.0%}"
        )
        shorter = holds.groupby(rows["months"]).mean().drop(12)
        what = f"  periods of {', '.join(f'{months:g}' for months in shorter.index)} months"
        harness.show(what, ", ".join(f"{share:.0%}" for share in shorter))
        short = rows["shortfall"] > np.log(365 / 300)
        harness.show("  baselines under 300 days", f"{holds[short].mean():.0%}")


if __name__ == "__main__":
    ours = pd.DataFrame({name: one_meter(hours) for name, hours in meters(METERS)}).T
    against_the_peer(ours, pd.read_csv(sys.argv[1], index_col="meter"))
    added = ours["added"].dropna()
    harness.show(
        f"A 10 % cut adds, median of {len(added)} meters", f"{added.median():.1f}", "9 to 11"
    )
    harness.show("  within 9 to 11 points", f"{added.between(9, 11).mean():.0%}")
    harness.show("Half of the bundled range, median", f"{ours['width'].median():.0f} points")
    harness.show("  it holds zero (these meters calibrated it)", f"{ours['holds'].mean():.0%}")
    harness.show("Meters with a shift flagged in year two", f"{ours['flagged'].mean():.0%}")
    harness.show("A step of a quarter found within ten days", f"{ours['found'].mean():.0%}")
    ranges()
