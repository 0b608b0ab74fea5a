"""Fault diagnosis on measured data: air handlers, point names, main meters and an office."""

from collections import Counter

import pandas as pd
from fault_training.noise import TEST_SITES, real_meters
from fault_training.trials import real_trials

from engine import api
from engine.faults import wording
from engine.faults.assess import diagnosis_for
from engine.faults.checks import CHECKS, LATE, SCHEDULES, UNEXPLAINED
from engine.faults.levels import FAULTS
from engine.faults.model import bundled_model
from engine.faults.trends.naming import identified
from engine.site.series.readings import Readings
from engine.site.series.stored import to_attachment
from tests.benchmarks.harness import DATA, percent

TRENDS = DATA / "trends"
COMPONENTS = {
    "oa": "dampers", "heat": "heating", "cool": "cooling", "duct_filter": "ducts",
    "hunting": "control",
}  # fmt: skip
TUNING_SITES = ("ghc", "sdh")
LABELS = ["unit", "day", "fault", "intensity", "faulted"]
FOUND = ["likely", "possible"]
ORNL_CHANNELS = {
    "total_kwh": "total_kwh",
    "outdoor_c": "outdoor_c",
    "lighting_kwh": "lights_kwh",
    "supply_fan_kwh": "supply_fan_kwh",
    "cooling_kwh": "compressor_kwh",
    "heating_kwh": "reheat_kwh",
    "plug_kwh": "plugs_kwh",
    "zone_c": "room103_c",
}
IMPOSED = {
    "hvac_setback_late": "Units set back 3 hours late",
    "hvac_setback_ends_early": "Units started 3 hours early",
    "hvac_no_setback": "Units on all night",
    "lights_off_late": "Lights off 3 hours late",
    "lights_on_early": "Lights on 3 hours early",
    "lights_no_setback": "Lights on all night",
    "none": "Nothing",
    "condenser_fouling": "Condenser fouling",
    "thermostat_bias": "One room's thermostat off by 2.2 K",
    "infiltration": "More infiltration",
}


def _lbnl_days(first):
    """Of each unit's days in date order, the first, third and so on were used for tuning."""
    for _, its in pd.read_csv(DATA / "faults/lbnl_ahu_faults_1min.csv.gz").groupby("unit"):
        for _, rows in list(its.groupby("day"))[first::2]:
            component = COMPONENTS.get(rows.fault.iloc[0].partition("_")[0], "")
            yield component, rows.drop(columns=LABELS).dropna(axis=1, how="all")


def _rp1312_days():
    labels = pd.read_csv(TRENDS / "rp1312_summer_winter_labels.csv").set_index("case")
    components = labels["component"].fillna("").replace({"none": "", **COMPONENTS})
    for case, rows in pd.read_csv(TRENDS / "rp1312_summer_winter_5min.csv.gz").groupby("case"):
        yield components[case], rows.drop(columns="case")


def _counts(days):
    scored = []
    for component, rows in days:
        table = api.diagnose(rows)
        found = table[(table.kind == "fault") & table.status.isin(FOUND)]
        likely = (found.status == "likely").any()
        right = len(found) > 0 and found.component.iloc[0] == component
        scored.append((bool(component), len(found) > 0, likely, right, right and likely))
    table = pd.DataFrame(scored, columns=["faulted", "found", "likely", "right", "right_likely"])
    faulted, healthy = table[table.faulted].sum(), table[~table.faulted].sum()
    return (
        faulted.faulted, f"{faulted.found} ({faulted.likely})",
        f"{faulted.right} ({faulted.right_likely})", (~table.faulted).sum(),
        f"{healthy.found} ({healthy.likely})",
    )  # fmt: skip


def trends():
    yield "Days", "Faulted", "Detected", "Right", "Healthy", "With a fault reported"
    yield "LBNL, held out", *_counts(_lbnl_days(1))
    yield "LBNL, used for tuning", *_counts(_lbnl_days(0))
    yield "RP-1312, which influenced three rules", *_counts(_rp1312_days())


def names():
    table = pd.read_csv(TRENDS / "point_names_labelled.csv.gz")
    table["given"] = [point.role for point in identified(list(table.name))]
    table["right"] = table.given.where(table.given.isin(set(table.role)), "other") == table.role
    table["shape"] = table.name.str.replace(r"\d+", "#", regex=True)
    table = table.drop_duplicates(["site", "shape"])
    label = ("Held-out site `" + table.site + "`").mask(
        table.site.isin(TUNING_SITES), "Two sites used for tuning"
    )
    yield "Site", "Names with a role, given the right one", "All names, with “no role” as an answer"
    for site, its in table.groupby(label):
        yield site, *(f"{of.right.sum()} of {len(of)}" for of in (its[its.role != "other"], its))


def main_meters():
    table = pd.DataFrame(real_trials(bundled_model(), real_meters(DATA / "meters", TEST_SITES)))

    def row(what, statuses):
        return (
            what,
            percent((statuses == "likely").mean(), 1),
            percent(statuses.isin(FOUND).mean(), 1),
        )

    yield (
        f"Of {len(table)} records from {table['meter'].nunique()} meters",
        "Likely",
        "At least possible",
    )
    yield (
        "As measured: any of the six faults",
        *(
            percent(table[list(FAULTS)].isin(statuses).any(axis=1).mean(), 1)
            for statuses in (["likely"], FOUND)
        ),
    )
    for check in (*SCHEDULES, UNEXPLAINED):
        yield row(f"As measured: {CHECKS[check].title.lower()}", table[check])
    yield row(
        f"With three to five late hours added: {CHECKS[LATE].title.lower()}", table["when_late"]
    )
    large = table[table["added"] >= 0.02]
    yield row(f"The same, on the {len(large)} where that adds 2 % or more", large["when_late"])


def _ornl_answer(days, roles):
    """The days are laid end to end, the checked one last: the building had no weekends."""
    frame = pd.concat(days)[[ORNL_CHANNELS[role] for role in roles]]
    frame.index = pd.date_range("2018-01-01", periods=len(frame), freq="15min")
    units = {name: "kWh" if name.endswith("kwh") else "°C" for name in frame}
    values = {role: ORNL_CHANNELS[role] for role in roles} | {
        "readings": to_attachment(Readings.from_frame(frame, units)),
        "healthy": f"2018-01-01/2018-01-{len(days):02}",
    }
    found = diagnosis_for(values, bundled_model()).found
    return "; ".join(f"{wording.title(one)} ({one.status})" for one in found) or "Nothing"


def office():
    table = pd.read_csv(DATA / "faults/ornl_frp2_faults_15min.csv.gz")
    days, faults = dict(list(table.groupby("day"))), table.groupby("day")["fault"].first()
    answers = []
    for day, fault in faults.items():
        record = [*(days[d] for d in faults.index[faults == "none"] if d != day), days[day]]
        both = (
            _ornl_answer(record, roles) for roles in (ORNL_CHANNELS, ("total_kwh", "outdoor_c"))
        )
        answers.append((IMPOSED[fault], *both))
    yield "Imposed", "Days", "Found with sub-meters", "Found from the main meter alone"
    for imposed in IMPOSED.values():
        for found, count in Counter(one[1:] for one in answers if one[0] == imposed).items():
            yield imposed, count, *found
