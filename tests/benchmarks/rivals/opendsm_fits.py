"""Fits OpenDSM to year one and scores it on year two. It runs in OpenDSM's own environment:

    PYTHON -m tests.benchmarks.rivals.opendsm_fits {hourly,daily} EVERY

prints a CSV row for every EVERY-th meter. The first fit of a process compiles code, so it is
done twice and timed the second time.
"""

import sys
import time
import warnings

import numpy as np
from baseline_meters import SECOND_YEAR, meters
from opendsm import eemeter

from tests.benchmarks.harness import DATA

CLASSES = {
    "hourly": (eemeter.HourlyModel, eemeter.HourlyBaselineData, eemeter.HourlyReportingData),
    "daily": (eemeter.DailyModel, eemeter.DailyBaselineData, eemeter.DailyReportingData),
}


def scored(kind, hours):
    model, baseline, reporting = CLASSES[kind]
    table = hours.rename(columns={"use": "observed"})
    table["temperature"] = table.pop("outdoor_c") * 1.8 + 32
    if kind == "daily":
        days = table.resample("D")
        complete = days["observed"].count() == days.size()
        table = days.mean().assign(observed=days["observed"].sum().where(complete))
    first, second = table[table.index < SECOND_YEAR], table[table.index >= SECOND_YEAR]
    started = time.process_time()
    fitted = model().fit(baseline(first, is_electricity_data=True), ignore_disqualification=True)
    seconds = time.process_time() - started
    later = reporting(second, is_electricity_data=True)
    predicted = fitted.predict(later, ignore_disqualification=True)["predicted"]
    error = (second["observed"] - predicted).dropna()
    mean = second["observed"][error.index].mean()
    return seconds, 100 * np.sqrt((error**2).mean()) / mean, 100 * error.mean() / mean


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    kind, every = sys.argv[1], int(sys.argv[2])
    chosen = list(meters(DATA / "meters"))[::every]
    scored(kind, chosen[0][1])
    print("meter,fit_s,cvrmse_pct,nmbe_pct")
    for name, hours in chosen:
        try:
            print(name, *scored(kind, hours), sep=",", flush=True)
        except Exception as error:  # noqa: BLE001 (a meter that the peer cannot fit is left out)
            print(name, type(error).__name__, file=sys.stderr)
