"""The checks of trends on real air handlers and real point names.

python tests/benchmarks/faults_trends.py [tuning|held-out|names|speed|peer]... [-v]

Each unit-day is scored alone. Of each LBNL unit's days in date order, the first, third and so on
were used for tuning. Its other days and all of RP-1312 were held out, as were two of the four sites
of point names. `peer` needs `pip install open-fdd`.
"""

import sys
import time

import numpy as np
import pandas as pd
from harness import DATA

from engine import api
from engine.faults.trends.diagnose import trend_findings
from engine.faults.trends.equipment import mapped, units_of
from engine.faults.trends.naming import identified
from engine.faults.trends.symptoms import Plant
from engine.site.series.readings import Readings

SHARED = DATA.parent
TRENDS = SHARED / "trends"
COMPONENTS = {
    "oa": "dampers", "heat": "heating", "cool": "cooling", "duct_filter": "ducts",
    "hunting": "control",
}  # fmt: skip
TUNING_SITES = ("ghc", "sdh")
LABELS = ["unit", "day", "fault", "intensity", "faulted"]


def lbnl_days(held_out):
    table = pd.read_csv(SHARED / "faults" / "lbnl_ahu_faults_1min.csv.gz")
    for unit, its in table.groupby("unit"):
        for day, rows in list(its.groupby("day"))[held_out::2]:
            fault = rows.fault.iloc[0]
            truth = COMPONENTS.get(fault.partition("_")[0], "")
            label = f"{unit} {day} {fault} {rows.intensity.fillna('').iloc[0]}"
            yield label, truth, rows.drop(columns=LABELS).dropna(axis=1, how="all")


def rp1312_days():
    labels = pd.read_csv(TRENDS / "rp1312_summer_winter_labels.csv").set_index("case")
    for case, rows in pd.read_csv(TRENDS / "rp1312_summer_winter_5min.csv.gz").groupby("case"):
        fault, component = labels.loc[case, ["fault", "component"]].fillna("")
        truth = "" if component in ("", "none") else COMPONENTS.get(component, component)
        yield f"{case} {fault}", truth, rows.drop(columns="case")


def score(title, days):
    scored = []
    for label, truth, rows in days:
        table = api.diagnose(rows)
        found = table[(table.kind == "fault") & table.status.isin(["likely", "possible"])]
        likely = (found.status == "likely").any()
        right = len(found) > 0 and found.component.iloc[0] == truth
        scored.append((bool(truth), len(found) > 0, likely, right, right and likely))
        if "-v" in sys.argv:
            print(f"  {label}: {', '.join(found.fault + ' ' + found.status)}")
    table = pd.DataFrame(scored, columns=["faulted", "found", "likely", "right", "right_likely"])
    faulted, healthy = table[table.faulted].sum(), table[~table.faulted].sum()
    print(
        f"{title}: of {faulted.faulted} faulted days, {faulted.found} detected ({faulted.likely} "
        f"likely) and {faulted.right} with the right component first ({faulted.right_likely} "
        f"likely). Of {(~table.faulted).sum()} healthy days, {healthy.likely} with a likely fault "
        f"and {healthy.found} with a likely or possible one."
    )


def names():
    table = pd.read_csv(TRENDS / "point_names_labelled.csv.gz")
    table["given"] = [point.role for point in identified(list(table.name))]
    table["given"] = table.given.where(table.given.isin(set(table.role)), "other")
    table["shape"] = table.name.str.replace(r"\d+", "#", regex=True)
    table = table.drop_duplicates(["site", "shape"])
    table["right"] = table.given == table.role
    for site, its in (*table.groupby("site"), ("all", table)):
        part = "tuning" if site in TUNING_SITES else "held out" if site != "all" else "both"
        roled = its[its.role != "other"]
        print(
            f"{site} ({part}): {roled.right.sum()} of {len(roled)} distinct names with a role, "
            f"and {its.right.sum()} of all {len(its)}"
        )
    if "-v" in sys.argv:
        print(table[~table.right & table.site.isin(TUNING_SITES)][["name", "role", "given"]])


def speed():
    for path in sorted(TRENDS.glob("field_*")):
        api.diagnose(path)
        start = time.process_time()
        found = api.diagnose(path).status.isin(["likely", "possible"]).sum()
        print(f"{path.name}: {time.process_time() - start:.2f} s of CPU, {found} findings")


PEER_NAMES = {
    "SupplyFanStatus": "fan-status", "OutdoorAirTemperature": "outside-air-temp",
    "ReturnAirTemperature": "return-air-temp", "MixedAirTemperature": "mixed-air-temp",
    "DamperSignal": "outside-air-damper", "CoolingCoilValvePosition": "cooling-valve",
    "SupplyAirTempStPt": "discharge-air-temp-sp", "SupplyAirTemp": "discharge-air-temp",
    "DuctStaticPressureStPt": "duct-static-pressure-sp", "SupplyFanSpeedCommand": "fan-cmd",
    "DuctStaticPressure": "duct-static-pressure", "ZoneReheat1152": "heating-valve",
}  # fmt: skip


def peer():
    """A real unit's readings, repeated to fill three months. Both start from a table in memory."""
    from open_fdd.rules import run_all

    real = pd.read_csv(TRENDS / "field_pnnl_ahu_boiler_5min.csv.gz")[list(PEER_NAMES)].dropna()
    times = pd.date_range("2024-01-01", periods=92 * 288, freq="5min")
    table = real.iloc[np.arange(len(times)) % len(real)].set_index(times).astype(float)
    theirs = table.rename(columns=PEER_NAMES)
    theirs.attrs |= {"equipment_id": "AHU_1", "equipment_type": "AHU"}
    table = table.rename(columns={"ZoneReheat1152": "HeatingValve"})

    def ours():
        readings = Readings.from_frame(table, {})
        return trend_findings(units_of(readings, mapped(readings, {}))[0], Plant(), [], {})

    def seconds(work):
        start = time.process_time()
        work()
        return time.process_time() - start

    runs = [(seconds(ours), seconds(lambda: run_all(theirs.copy()))) for _ in range(5)]
    mine, other = np.median(runs, axis=0)
    print(f"Three months: {mine:.3f} s against open-fdd's {other:.2f} s, {other / mine:.0f} times")


if __name__ == "__main__":
    asked = set(sys.argv[1:]) - {"-v"} or {"tuning", "held-out", "names", "speed"}
    if "tuning" in asked:
        score("LBNL, tuning", lbnl_days(0))
    if "held-out" in asked:
        score("LBNL, held out", lbnl_days(1))
        score("RP-1312, held out", rp1312_days())
    if "names" in asked:
        names()
    if "speed" in asked:
        speed()
    if "peer" in asked:
        peer()
