"""Which weekdays run alike, which hours are busy, and which days were holidays."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.faults.channels import LIGHTS, TOTAL
from engine.faults.days import Days
from engine.inputs.frames import Flags, Floats, Ints

_FEWEST_OF_A_WEEKDAY = 2


@dataclass(frozen=True, eq=False)
class DayTypes:
    of_day: Ints
    """Each day's type. Type 0 has the most weekdays."""
    count: int

    @property
    def cells(self) -> Ints:
        """A number for each type and hour, by day and hour."""
        return self.of_day[:, None] * 24 + np.arange(24)

    def profiles(self, values: Floats, chosen: Flags) -> Floats:
        """The mean of the chosen days by type and hour. A type with none takes that of all."""
        chosen = chosen & np.isfinite(values[:, 0])
        alike = (chosen & (self.of_day == kind) for kind in range(self.count))
        return np.array([values[days if days.any() else chosen].mean(axis=0) for days in alike])


def on_share(profiles: Floats) -> Floats:
    """0 at the week's lowest hour and 1 at its highest."""
    return np.asarray((profiles - profiles.min()) / max(np.ptp(profiles), 1e-9))


def find_day_types(days: Days, healthy: Flags) -> DayTypes:
    """Weekdays are pooled unless their healthy days differ by more than chance and a little."""
    apart = np.zeros((7, 7), bool)
    for channel in {TOTAL, LIGHTS} & set(days.hourly):
        apart |= _differing(days[channel], days.weekdays, healthy & days.known(channel))
    groups: list[list[int]] = []
    for weekday in np.argsort(apart.sum(axis=1), kind="stable"):
        group = next((g for g in groups if apart[weekday, g].mean() < 0.5), None)
        if group is None:
            groups.append(group := [])
        group.append(int(weekday))
    of_weekday = np.zeros(7, np.int64)
    for kind, group in enumerate(sorted(groups, key=len, reverse=True)):
        of_weekday[group] = kind
    return DayTypes(of_weekday[days.weekdays], len(groups))


def _differing(values: Floats, weekdays: Ints, chosen: Flags) -> Flags:
    shapes, weekdays = values[chosen] - values[chosen].mean(axis=1, keepdims=True), weekdays[chosen]
    counts = np.bincount(weekdays, minlength=7)
    if not counts.all() or len(shapes) < 7:
        return np.zeros((7, 7), bool)
    typical = np.array([np.median(shapes[weekdays == day], axis=0) for day in range(7)])
    if counts.min() < _FEWEST_OF_A_WEEKDAY:  # only a closed day stands out from one week
        quiet = typical.std(axis=1) < 0.35 * np.median(typical.std(axis=1))
        return np.asarray(quiet[:, None] != quiet)
    scatter = np.median(((shapes - typical[weekdays]) ** 2).mean(axis=1))
    chance = scatter * (1 / (counts[:, None] - 1) + 1 / (counts - 1))
    distance = ((typical[:, None] - typical) ** 2).mean(axis=2)
    return np.asarray(distance > 4 * chance + 0.02 * typical.var(axis=1).max())


def holidays(days: Days, types: DayTypes, healthy: Flags) -> Flags:
    """Working days that hardly rose above the night, when their neighbours did."""
    channel = LIGHTS if LIGHTS in days else TOTAL
    values, closed = days[channel], np.zeros(len(healthy), bool)
    busy = on_share(types.profiles(values, healthy)) > 0.5
    for kind in np.flatnonzero((busy.sum(axis=1) >= 4) & (busy.sum(axis=1) <= 20)):
        alike = np.flatnonzero((types.of_day == kind) & days.known(channel))
        by_day = values[alike][:, busy[kind]].mean(axis=1)
        rise = by_day - values[alike][:, ~busy[kind]].mean(axis=1)
        around = pd.DataFrame({"day": by_day, "rise": rise}).rolling(21, 1, center=True).median()
        usual_day, usual_rise = around.to_numpy().T
        low = (rise < 0.3 * usual_rise) & (by_day < usual_day - 0.6 * usual_rise)
        closed[alike] = low & (usual_rise > 0.25 * usual_day)
    return closed
