"""Models from `train benchmarking`, served by `benchmark` on buildings that the study never saw."""

import contextlib
import io
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import DATA

from engine import cli

CASES = (
    ("singapore_bca_2017_2020", 80, 5),
    ("singapore_bca_2017_2020", 400, 3),
    ("cbecs2018_all", 80, 3),
    ("cbecs2018_all", 5_000, 1),
    ("cbecs2012_energy_star_peers", 1_500, 1),
    ("washington_dc_2012_2024", 80, 3),
    ("washington_dc_2012_2024", 800, 1),
    ("san_francisco_2011_2021", 600, 1),
    ("ontario_ewrb", 2_000, 1),
    ("calgary_2019_2023", 60, 5),
)
MOST_ASKED = 1_500
CITIES = {"sin": "Singapore", "was": "Washington, DC", "san": "San Francisco", "cal": "Calgary"}


def command(*arguments):
    with contextlib.redirect_stderr(io.StringIO()) as said:
        if cli.main([str(argument) for argument in arguments]):
            raise RuntimeError(said.getvalue())


def figures(served, weights):
    """Mean error of the expected and the predicted EUI, share within 20 %, share in range."""
    eui = served["site_eui_kwh_m2"]
    expected, predicted = (served[f"{n}_site_eui_kwh_m2"] / eui for n in ("expected", "predicted"))
    inside = eui.between(served["expected_low"], served["expected_high"])
    errors = [
        np.expm1(np.average(np.abs(np.log(r)), weights=weights)) for r in (expected, predicted)
    ]
    shares = [
        np.average(flags, weights=weights) for flags in ((predicted - 1).abs() <= 0.2, inside)
    ]
    return 100 * np.array([*errors, *shares])


def trial(table, size, seed, folder):
    ids = table.get("building_id", pd.Series(table.index))
    chosen = np.random.default_rng(seed).permutation(ids.unique())[:size]
    table[ids.isin(chosen)].to_csv(folder / "taught.csv", index=False)
    rest = table[~ids.isin(chosen)]
    asked = rest.sample(min(len(rest), MOST_ASKED), random_state=seed)
    asked.to_csv(folder / "asked.csv", index=False)
    model, study = folder / "own.wwmodel", folder / "study.csv"
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        command("train", "benchmarking", folder / "taught.csv", "-o", model, "--report", study)
    served = []
    for options in ([], ["--model", model]):
        command("benchmark", folder / "asked.csv", "-o", folder / "served.csv", *options)
        served.append(pd.read_csv(folder / "served.csv"))
    rows = (served[0]["site_eui_kwh_m2"] > 0) & served[0]["expected_site_eui_kwh_m2"].notna()
    weights = asked.get("survey_weight", pd.Series(1.0, asked.index)).to_numpy()[rows]
    saved = pd.read_csv(study).query("saved == 'yes'").iloc[0]
    bundled, own = (figures(one[rows], weights) for one in served)
    return [*bundled[:2], *own, saved["mean_error_pct"]], saved["model"]


def main(folder, wanted):
    print("Mean error, %:                        bundled        own model   within     in  study")
    print("table                  buildings    exp.  pred.    exp.  pred.    20 %  range   said")
    for name, size, repeats in CASES:
        if wanted in f"{name} {size}":
            table = pd.read_csv(DATA.parent / "benchmarking" / f"{name}.csv.gz")
            if name[:3] in CITIES:
                table["city"] = CITIES[name[:3]]
            found, saved = zip(
                *(trial(table, size, s, folder) for s in range(repeats)), strict=True
            )
            cells = "".join(f"{figure:7.1f}" for figure in np.mean(found, axis=0))
            print(f"{name:<28}{size:>5,}{cells}   {'; '.join(dict.fromkeys(saved))}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as made:
        main(Path(made), " ".join(sys.argv[1:]))
