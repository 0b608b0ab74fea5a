"""Wattwalk beside other ways of doing the same work, taking turns in one run."""

import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.harness import (
    DATA,
    Cost,
    apart,
    command,
    cost_of,
    in_turn,
    median,
    number,
    python,
    rival,
    seconds,
)

SURVEYS = {300: 3, 20_000: 3}
"""Houses, and the runs of each."""
ZONE = "America/Toronto"
# What an auditor's own script does, told the layout and the units.
PLAIN_PANDAS = f"""
import sys, pandas as pd
table = pd.read_csv(sys.argv[1], index_col=0, parse_dates=True)
table = table.tz_localize("{ZONE}", ambiguous="infer") / 4
table.melt(ignore_index=False, var_name="channel").assign(unit="kWh").to_csv(sys.stdout)
"""
OPEN_FDD_NAMES = {
    "SupplyFanStatus": "fan-status", "OutdoorAirTemperature": "outside-air-temp",
    "ReturnAirTemperature": "return-air-temp", "MixedAirTemperature": "mixed-air-temp",
    "DamperSignal": "outside-air-damper", "CoolingCoilValvePosition": "cooling-valve",
    "SupplyAirTempStPt": "discharge-air-temp-sp", "SupplyAirTemp": "discharge-air-temp",
    "DuctStaticPressureStPt": "duct-static-pressure-sp", "SupplyFanSpeedCommand": "fan-cmd",
    "DuctStaticPressure": "duct-static-pressure", "ZoneReheat1152": "heating-valve",
}  # fmt: skip
_RIVALS = "tests.benchmarks.rivals"


def _row(task, ours, theirs):
    ratio = Cost(theirs.clock_s / ours.clock_s, theirs.processor_s / ours.processor_s)
    return task, ours, theirs, f"{ratio.clock_s:.1f} ({ratio.processor_s:.1f})"


def scripts():
    yield "Task", "Wattwalk, s", "The script, s", "Times as fast"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        apart("inputs.write_for_rivals", folder, list(SURVEYS), ZONE)
        ours, theirs = partial(command, folder=folder), partial(python, folder=folder)
        for count, runs in SURVEYS.items():
            survey = f"{count}.xlsx"
            yield _row(f"{count:,} houses, workbook to workbook", *in_turn(
                runs,
                partial(ours, "airtightness", survey, "-o", "out.xlsx"),
                partial(theirs, "-m", f"{_RIVALS}.plain_forest", "forest", survey, "out.xlsx"),
            ))  # fmt: skip
        yield _row("A year of 8 channels at 15 minutes, to a tidy table", *in_turn(
            3,
            partial(ours, "tidy", "panels.csv", "--timezone", ZONE),
            partial(theirs, "-c", PLAIN_PANDAS, "panels.csv"),
        ))  # fmt: skip
        study = "--report", "study.pdf"
        yield _row("Training on 5,000 houses, with the study", *in_turn(
            1,
            partial(ours, "train", "airtightness", "5000.csv", "-o", "own.wwmodel", *study),
            partial(theirs, "-m", f"{_RIVALS}.plain_study", "5000.csv"),
        ))  # fmt: skip


def _processor_row(task, ours_s, theirs_s):
    ratio = theirs_s / ours_s
    return task, seconds(ours_s), seconds(theirs_s), number(ratio, 1 if ratio < 10 else 0)


def opendsm():
    """From a table, as OpenDSM's time is. Ours also predicts the year and scores the fit."""
    import numpy as np
    from baseline_meters import SECOND_YEAR, meters

    from engine.baseline import fitting
    from engine.baseline.use import from_readings
    from engine.site.series.readings import Readings
    from tests.benchmarks.baselines import METERS, UNITS, opendsm_fits

    def fit(table):
        use = from_readings(Readings.from_frame(table, UNITS), *UNITS)
        fitting.fit(use, np.isfinite(use.measured))

    yield "Fitting a year", "Wattwalk, s", "OpenDSM, s", "Times as fast"
    for kind, every in (("hourly", 10), ("daily", 25)):
        theirs = opendsm_fits(kind, every)["fit_s"]
        years = [its[its.index < SECOND_YEAR] for name, its in meters(METERS) if name in theirs]
        if kind == "daily":
            years = [Readings.from_frame(year, UNITS).frame(step="1D") for year in years]
        fit(years[0])
        ours = median(cost_of(partial(fit, year)) for year in years)
        task = f"{kind.capitalize()}, median of {len(years)} meters"
        yield _processor_row(task, ours.processor_s, theirs.median())


def open_fdd():
    """A real unit's readings, repeated to fill three months. Both start from a table in memory."""
    import numpy as np
    import pandas as pd

    from engine.faults.trends.diagnose import trend_findings
    from engine.faults.trends.equipment import mapped, units_of
    from engine.faults.trends.symptoms import Plant
    from engine.site.series.readings import Readings

    rules = rival("open_fdd.rules", "open-fdd==4.4.9 pyyaml")
    real = pd.read_csv(DATA / "trends/field_pnnl_ahu_boiler_5min.csv.gz")
    real = real[list(OPEN_FDD_NAMES)].dropna()
    times = pd.date_range("2024-01-01", periods=92 * 288, freq="5min")
    table = real.iloc[np.arange(len(times)) % len(real)].set_index(times).astype(float)
    named = table.rename(columns=OPEN_FDD_NAMES)
    named.attrs |= {"equipment_id": "AHU_1", "equipment_type": "AHU"}
    table = table.rename(columns={"ZoneReheat1152": "HeatingValve"})

    def diagnose():
        readings = Readings.from_frame(table, {})
        return trend_findings(units_of(readings, mapped(readings, {}))[0], Plant(), [], {})

    sides = partial(cost_of, diagnose), partial(cost_of, lambda: rules.run_all(named.copy()))
    yield "Checking trends", "Wattwalk, s", "open-fdd, s", "Times as fast"
    task = "Three months of an air handler at 5 minutes"
    yield _processor_row(task, *(cost.processor_s for cost in in_turn(3, *sides)))


def better():
    from engine import audit
    from engine.job import Job, Site
    from engine.measures.economics import package
    from tests.benchmarks.libraries import library, whole_libraries

    fit = rival("better_lbnl_os", "better-lbnl-os==0.1.1").fit_changepoint_model

    def ours(values):
        job = audit.completed(Job({"building": (Site.of("benchmarking", values),)}))
        advice = audit.advice_of(job.every_site[0], job.units)
        package(advice.measures, advice.terms)

    def theirs(months):
        for _, of in months.groupby("fuel"):
            if of["kwh_per_m2_day"].any():  # it refuses a fuel that is never used
                fit(of["temp_c"].to_numpy(), of["kwh_per_m2_day"].to_numpy())

    _, *pairs = (
        (cost_of(partial(ours, library(months))), cost_of(partial(theirs, months)))
        for months in whole_libraries()[::3]
    )
    yield "A building with 48 bills", "Wattwalk, s", "BETTER, s", "Times as fast"
    sides = (median(side).processor_s for side in zip(*pairs, strict=True))
    yield _processor_row(f"Median of {len(pairs)} libraries", *sides)
