"""One measured quantity over time: as a file wrote it, and on a known clock in a known unit."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.inputs.frames import Flags
from engine.inputs.problems import InputError
from engine.site.series.units import CELSIUS, KWH, is_amount

Ticks = NDArray[np.int64]
"""Seconds since 1970: in UTC where the zone is known, else by the file's clock."""
Floats = NDArray[np.floating[Any]]

HOUR, DAY = 3_600, 86_400
MOST_STATES = 10
"""A switch, a mode or a set point has at most so many levels."""
_ENOUGH_FOR_A_MEAN = 0.5


def ticks(times: pd.Index) -> Ticks:
    return pd.DatetimeIndex(times).as_unit("s").to_numpy("datetime64[s]").view(np.int64)


def times_at(seconds: Ticks, zone: object = None) -> pd.DatetimeIndex:
    times = pd.DatetimeIndex(seconds.view("datetime64[s]"), name="time")
    return times.tz_localize("UTC").tz_convert(zone) if zone else times  # type: ignore[arg-type]


def spell_step(step: pd.Timedelta) -> str:
    """`15 min`, `1 h`, `1 day`."""
    seconds = int(step.total_seconds())
    size, word = next(
        unit for unit in ((DAY, "day"), (HOUR, "h"), (60, "min"), (1, "s")) if not seconds % unit[0]
    )
    return f"{seconds // size} {word}{'s' if seconds > size == DAY else ''}"


@dataclass(frozen=True, eq=False)
class Channel:
    name: str
    unit: str
    """kWh in each interval for energy and power, °C, else the file's own, or empty."""
    values: "pd.Series[float]"
    """By the start of each interval: sorted, unique, and zone-aware when the zone is known."""
    step: pd.Timedelta
    """The usual length of an interval."""
    until: Ticks | None = None
    """The end of each interval, where that is not simply one step after its start."""
    written_in: str = ""
    """The unit that its file was read in, such as `kW` or `kWh register`."""
    source: str = ""
    fuel: str = ""
    """As its file says outside the channel's name. `roles.fuel_of` also reads the name."""
    held: bool = False
    """Logged on a change of value, so that each reading stands until the next."""

    @property
    def unit_wanted(self) -> str:
        """What to tell the user of a meter that has no unit."""
        return (
            f"“{self.name}” names no unit, so its energy is not known. Say what it holds (on the "
            f'command line, --unit "{self.name}=kW", or kWh, therms and so on).'
        )

    @property
    def is_energy(self) -> bool:
        return self.unit == KWH

    @property
    def is_temperature(self) -> bool:
        return self.unit == CELSIUS

    @property
    def is_amount(self) -> bool:
        """Whether its readings add up, as energy and a volume of gas do."""
        return is_amount(self.unit)

    @property
    def times(self) -> pd.DatetimeIndex:
        return pd.DatetimeIndex(self.values.index)

    @cached_property
    def starts(self) -> Ticks:
        return ticks(self.values.index)

    @cached_property
    def ends(self) -> Ticks:
        if self.until is not None:
            return self.until
        step = int(self.step.total_seconds())
        ends = self.starts + step
        if self.times.tz and not step % DAY:  # a day has 23 to 25 hours
            ends = ticks(on_the_clock(self.times.tz_localize(None) + self.step, self.times.tz))
        return np.minimum(ends, np.append(self.starts[1:], ends[-1:]))

    def keeping(self, kept: Flags) -> "Channel":
        return replace(self, values=self.values[kept], until=self.ends[kept])

    def between(self, edges: Ticks, summed: bool) -> Floats:
        """Its total or its mean between each edge and the next. A total needs every reading."""
        values = self.values.to_numpy(float)
        widths = np.diff(edges)
        known = ~np.isnan(values)
        if summed and not self.held:
            # A register's total over a long gap says nothing of the hours inside it.
            longest = 1.5 * max(widths.max(initial=0), self.step.total_seconds())
            known &= self.ends - self.starts <= longest
        starts, ends, values = self.starts[known], self.ends[known], values[known]
        # Each reading is cut into one piece for every interval of the grid that it touches.
        first = np.maximum(np.searchsorted(edges, starts, "right") - 1, 0)
        count = np.maximum(np.minimum(np.searchsorted(edges, ends), len(edges) - 1) - first, 0)
        of = np.repeat(np.arange(len(starts)), count)
        into = first[of] + np.arange(len(of)) - np.repeat(np.cumsum(count) - count, count)
        seconds = np.minimum(ends[of], edges[into + 1]) - np.maximum(starts[of], edges[into])
        covered = np.bincount(into, seconds, len(widths))
        shares = seconds / ((ends - starts)[of] if summed else covered[into])
        enough = covered >= widths * (1 if summed else _ENOUGH_FOR_A_MEAN)
        return np.where(enough, np.bincount(into, values[of] * shares, len(widths)), np.nan)


def on_the_clock(naive: pd.DatetimeIndex, zone: object) -> pd.DatetimeIndex:
    """Wall-clock times as moments: the first of a repeated time, the next after a skipped one."""
    if not zone:
        return naive
    first = np.ones(len(naive), bool)
    return naive.tz_localize(zone, ambiguous=first, nonexistent="shift_forward")  # type: ignore[arg-type]


# A file's readings as it wrote them, before a time zone or a corrected unit is applied.

MAX_READINGS = 10_000_000


class Clock(StrEnum):
    LOCAL = "local"
    STANDARD = "standard"
    """The building's zone without daylight saving, as weather stations keep it."""
    UTC = "utc"
    """Known moments: the file gave UTC or an offset."""


@dataclass(frozen=True, eq=False)
class Track:
    name: str
    unit: str
    stamps: Ticks
    """In the file's order, which tells the two passes of a repeated hour apart."""
    values: Floats
    clock: Clock = Clock.LOCAL
    zone: str = ""
    """The zone that the file implies or, for local stamps, the clock that it names: `EST`."""
    ending: bool = False
    """Whether a stamp is the end of its interval."""
    lengths: Ticks | None = None
    """Each interval's seconds, where the file states them."""
    held: bool = False
    """Logged on a change of value, so that a reading stands until the next."""
    numbered: bool = False
    """Its intervals were counted from midnight, so a day of a clock change has fewer or more."""
    fuel: str = ""
    """As a title or a column of types says."""


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    tracks: tuple[Track, ...]
    notes: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return sum(len(track.values) for track in self.tracks)


def check_count(name: str, readings: int) -> None:
    if readings > MAX_READINGS:
        raise InputError(
            f"{name} holds more than {MAX_READINGS:,} readings, which is the limit. "
            "Export fewer channels, a shorter period or a longer interval."
        )


def iso_times(index: pd.Index) -> list[str]:
    """ISO 8601, with the offset when the zone is known."""
    times = pd.DatetimeIndex(index)
    wall = ticks(times.tz_localize(None))
    texts: list[str] = np.datetime_as_string(wall.view("datetime64[s]")).tolist()
    if times.tz is None:
        return texts
    minutes = ((wall - ticks(times)) // 60).tolist()
    offsets = {
        m: f"{'-' if m < 0 else '+'}{abs(m) // 60:02}:{abs(m) % 60:02}" for m in set(minutes)
    }
    return [text + offsets[m] for text, m in zip(texts, minutes, strict=True)]
