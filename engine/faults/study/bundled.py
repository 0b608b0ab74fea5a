"""The bundled model on the user's labelled hours, where it has what it needs."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from engine.faults.assignment import guess_channels
from engine.faults.channels import LABELS, OUTDOOR, TOTAL
from engine.faults.checks import CHECKS, SCHEDULES
from engine.faults.days import by_day
from engine.faults.diagnose import diagnose
from engine.faults.healthy.reference import FEWEST_HEALTHY_DAYS
from engine.faults.levels import FAULTS, THERMOSTAT
from engine.faults.model import bundled_model
from engine.faults.study.training_set import LabelledHours
from engine.inputs.frames import Flags, Ints
from engine.inputs.words import key, listed
from engine.progress import Tick
from engine.site.series.channel import DAY, times_at
from engine.site.series.readings import Readings

HOW = (
    "It was given up to four weeks of one label at a time, beside other, healthy days of the same "
    "building, and hourly readings only. Its first finding among your faults counts as its answer. "
    "It learned from simulations alone, so measured rows were not in its training; "
    "rows from Wattwalk's own simulations may have been."
)
_KNOWN = {
    key(word): check for check in (*FAULTS, *SCHEDULES) for word in (check, CHECKS[check].title)
}
_KNOWN[key("thermostat bias")] = THERMOSTAT
_CHECKED_DAYS, _HEALTHY_DAYS = 28, 70
"""Four weeks to check beside up to ten healthy ones, as an auditor would give it."""


def _roles(sample: LabelledHours) -> dict[str, str]:
    frame = sample.frame.set_axis(times_at(sample.frame.index.to_numpy()))
    return {r: str(n) for r, n in guess_channels(Readings.from_frame(frame, sample.units)).items()}


def _known(sample: LabelledHours) -> dict[str, int]:
    """The class that each of the bundled model's checks stands for."""
    names = {key(sample.classes[code]): code for code in sample.faults}
    return {_KNOWN[name]: code for name, code in names.items() if name in _KNOWN}


def why_not(sample: LabelledHours) -> str:
    """Empty if the bundled model can be tried."""
    roles, known, reasons = _roles(sample), len(_known(sample)), []
    if lacking := [f"{LABELS[c].lower()} ({c})" for c in (TOTAL, OUTDOOR) if c not in roles]:
        reasons.append(f"the table has no {listed(lacking, 'or')}")
    if 2 * known < len(sample.faults):
        reasons.append(f"it knows {known or 'none'} of these {len(sample.faults)} faults by name")
    about = sample.about
    healthy = about["date"].where(about["code"] == 0).groupby(about["building"]).nunique()
    if not (sample.timed and sample.has_healthy and healthy.min() >= 2 * FEWEST_HEALTHY_DAYS):
        needs = f"it needs {2 * FEWEST_HEALTHY_DAYS} dated healthy days of each building"
        reasons = reasons or [needs]
    return f"It cannot be compared on these records: {', and '.join(reasons)}." if reasons else ""


def named_by_bundled(sample: LabelledHours, whole: LabelledHours, tick: Tick) -> Ints:
    """For the hours of `sample`. The healthy days come from the `whole` table."""
    roles, known = _roles(whole), _known(whole)
    channels = pd.DataFrame({role: whole.frame[name] for role, name in roles.items()})
    channels.index = times_at(
        whole.about["date"].to_numpy() * DAY + whole.frame.index.to_numpy() % DAY
    )
    named = np.zeros(len(sample), np.int64)
    for rows in _windows(sample):
        tick()
        checked = whole.frame.index.isin(sample.frame.index[rows])
        healthy = _healthy_beside(whole.about, checked)
        days = by_day(pd.concat([channels[healthy], channels[checked]]).sort_index())
        before, after = (np.isin(days.numbers, whole.about["date"][h]) for h in (healthy, checked))
        if (before & days.usable).sum() >= FEWEST_HEALTHY_DAYS and (after & days.usable).any():
            found = diagnose(days, before, after, bundled_model()).found
            named[rows] = next((known[one.check] for one in found if one.check in known), 0)
    return named


def _windows(sample: LabelledHours) -> Iterator[Ints]:
    """Healthy days are halved at least, so that some are left to compare with."""
    for _, its in sample.about.groupby(["stream", "code"]):
        dates = its["date"].unique()
        fewest = 2 if its["code"].iloc[0] == 0 else 1
        count = max(math.ceil(len(dates) / _CHECKED_DAYS), fewest)
        for part in np.array_split(dates, min(count, len(dates))):
            yield its.index[its["date"].isin(part)].to_numpy()


def _healthy_beside(about: pd.DataFrame, checked: Flags) -> Flags:
    """The hours of the building's healthy days that lie nearest to the checked ones."""
    dates, building = about["date"][checked], about["building"][checked].iloc[0]
    spare = about[
        (about["code"] == 0) & (about["building"] == building) & ~about["date"].isin(dates)
    ]
    spare = spare[spare["stream"] == spare.groupby("date")["stream"].transform("first")]
    candidates = spare["date"].unique()
    distances = np.abs(candidates[:, None] - dates.unique()).min(axis=1)
    nearest = candidates[np.argsort(distances, kind="stable")[:_HEALTHY_DAYS]]
    return np.asarray(about.index.isin(spare.index[spare["date"].isin(nearest)]))
