"""Whole diagnoses of simulated records and real meters, scored against what was put in."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from fault_corpus import Run

from engine.faults.channels import TOTAL
from engine.faults.checks import LATE, SCHEDULES, UNEXPLAINED
from engine.faults.days import Days
from engine.faults.diagnose import diagnose
from engine.faults.equipment.findings import AFFECTED_METERS
from engine.faults.finding import Diagnosis
from engine.faults.levels import FAULTS, SCALES, UNDERCHARGE
from engine.faults.model import FaultModel
from fault_training.noise import Level, Noise
from fault_training.samples import (
    OPTIONAL,
    Layout,
    Sample,
    Simulated,
    audit_layout,
    buildings,
    errors_at,
)

SEED = 11
STATED = Level(0.05, 0.02)
HEALTHY_SAMPLES = 6
Outcome = dict[str, Any]


def outcome(diagnosis: Diagnosis, run: Run, excess_kwh: dict[str, float], onset: int) -> Outcome:
    by_check = {finding.check: finding for finding in diagnosis.findings}
    likely = {check for check, finding in by_check.items() if finding.status == "likely"}
    kind = {0: "other" if run.changes else "healthy", 1: "one", 2: "two"}[len(run.faults)]
    named = {f for f in run.faults if f in likely or (f == UNDERCHARGE and by_check[f].found)}
    row: Outcome = {
        "kind": kind,
        "change": "+".join(run.changes),
        "right": len(named) / max(len(run.faults), 1),
        "wrong": bool(likely & set(FAULTS) - set(run.faults)),
        "wrong_possible": any(by_check[f].found for f in set(FAULTS) - set(run.faults)),
        "schedule": bool(likely & set(SCHEDULES)),
        "alarm": bool(likely),
        "detected": any(finding.found for finding in diagnosis.findings),
        "unexplained": UNEXPLAINED in likely,
        "likely": " ".join(sorted(likely)),
        "chances": [(by_check[f].probability, f in run.faults) for f in FAULTS],
    }
    if kind == "one":
        ((fault, level),) = run.faults.items()
        finding, severity = by_check[fault], SCALES[fault].severity(level)
        row |= {"level": level, "severity": severity, "status": finding.status}
        if named and finding.span and finding.excess:
            true_kwh = sum(excess_kwh[meter] for meter in AFFECTED_METERS[fault])
            row["graded"] = float(finding.severity == severity)
            row["covered"] = float(finding.excess.low <= true_kwh <= finding.excess.high)
            row["dated"] = float(abs(finding.span[0] - onset) <= 3)
    return row


def _in_season(sample: Sample) -> bool:
    """Whether it was warm enough, in both periods, for a cooling fault to show."""
    outdoor_c = sample.days.mean_outdoor_c
    return bool(min(outdoor_c[days].mean() for days in (sample.healthy, sample.changed)) >= 18)


def trials(
    model: FaultModel,
    buildings: Iterable[Simulated],
    noise: Noise,
    level: Level = STATED,
    channels: Collection[str] = OPTIONAL,
    layout_of: Callable[[Run, np.random.Generator], Layout] = audit_layout,
    repeats: int = 1,
    minutes: int = 60,
) -> pd.DataFrame:
    """Each run of each building, and some healthy records."""
    rng, rows = np.random.default_rng(SEED), []
    for building in buildings:
        healthy, *changed = building.runs
        pairs = [(run, run) for run in changed]
        pairs += [(healthy, run) for run in changed[:: len(changed) // HEALTHY_SAMPLES + 1]]
        for run, window in pairs * repeats:
            layout = layout_of(window, rng)
            sample = building.sample(run, layout, errors_at(noise, level), rng, channels, minutes)
            diagnosis = diagnose(sample.days, sample.healthy, sample.checked, model)
            onset = int(sample.days.numbers[sample.changed][0])
            added = sum(sample.excess_kwh.values())
            about = {
                "building": building.about["name"],
                "use": building.about["use"],
                "fan": building.about["fan"],
                "added": added / (sample.days[TOTAL][sample.changed].sum() - added),
                "in_season": _in_season(sample),
            }
            rows.append(outcome(diagnosis, run, sample.excess_kwh, onset) | about)
    return pd.DataFrame(rows)


def unseen(corpus: Path) -> Iterator[Simulated]:
    return (one for one in buildings(corpus, "test") if one.about["use"] != "mosque")


def rates(table: pd.DataFrame) -> dict[str, float]:
    """In per cent. A false alarm is anything likely on a healthy record."""
    one = table[table["kind"] == "one"].reindex(
        columns=["right", "wrong", "graded", "covered", "dated"]
    )
    shares = {**one.mean(), "false alarms": table.loc[table["kind"] == "healthy", "alarm"].mean()}
    return {name: round(100 * float(one), 1) for name, one in shares.items() if pd.notna(one)}


def late_start(run: Run, rng: np.random.Generator) -> Layout:
    """The change starts two to four weeks into the checked period."""
    layout, lead = audit_layout(run, rng), int(rng.integers(14, 29))
    healthy = range(layout.healthy.start - lead, layout.healthy.stop - lead)
    return Layout(healthy, range(healthy.stop, layout.checked.stop), layout.changed)


def long_record(run: Run, rng: np.random.Generator) -> Layout:
    """For a run of a whole year: a healthy year or half-year, and the change to the year's end."""
    start = int(rng.choice([0, 182]))
    return Layout(range(start - (182 if start else 364), start), *[range(start, 364)] * 2)


def run_late(days: Days, chosen: np.ndarray[Any, Any], hours: int) -> Days:
    """On the chosen weekdays, no hour after noon is below any of the few that came before it."""
    total = days[TOTAL].copy()
    rows = chosen & (days.weekdays < 5)
    for hour in range(13, 24):
        total[rows, hour] = days[TOTAL][rows, max(hour - hours, 12) : hour + 1].max(axis=1)
    return replace(days, hourly={**days.hourly, TOTAL: total})


def real_trials(model: FaultModel, meters: dict[str, Days]) -> Iterator[Outcome]:
    """Eight healthy weeks and six checked ones in each season, and one year against the next."""
    rng = np.random.default_rng(SEED)
    for name, days in meters.items():
        place = np.arange(len(days.numbers))
        for start, middle, end in [
            *((s, s + 56, s + 98) for s in range(375, 630, 70)),
            (0, 366, 731),
        ]:
            healthy, checked = (
                (place >= start) & (place < middle),
                (place >= middle) & (place < end),
            )
            if min((period & days.usable).sum() for period in (healthy, checked)) < 28:
                continue
            late = run_late(days, checked, hours := int(rng.integers(3, 6)))
            plain, changed = (
                {f.check: f.status for f in diagnose(one, healthy, checked, model).findings}
                for one in (days, late)
            )
            added = np.nansum((late[TOTAL] - days[TOTAL])[checked]) / np.nansum(
                days[TOTAL][checked]
            )
            yield plain | {
                "meter": name,
                "year": not start,
                "hours": hours,
                "added": added,
                "when_late": changed[LATE],
            }
