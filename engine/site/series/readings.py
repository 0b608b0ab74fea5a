"""The channels of one building on one clock: what baselines and diagnoses are made from."""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.inputs.problems import InputError
from engine.inputs.words import key, some_of
from engine.site.series.channel import (
    DAY,
    MAX_READINGS,
    Channel,
    on_the_clock,
    spell_step,
    ticks,
    times_at,
)
from engine.site.series.fields import Period
from engine.site.series.units import CELSIUS, bare_name

ZONE_WANTED = (
    "The readings are not on the building's clock, so the time of day is not known. Enter its town "
    "or time zone (on the command line, --timezone)."
)
_COLDEST_AIR_C, _HOTTEST_AIR_C = -68, 57
"""The records of inhabited places. A sensor beyond them has failed."""
_IN_THE_SUN_K = 13
_COOLEST_SUMMER_F = 52
"""A whole year that stays below it is in °C."""
_NEAR_FREEZING_F = 35
_NAMES_LISTED = 12


@dataclass(frozen=True, eq=False)
class Readings:
    channels: tuple[Channel, ...]
    notes: tuple[str, ...] = ()
    """What the user should know of how the files were read."""
    on_local_clock: bool = True
    """False while times in UTC, or on a fixed clock through a summer, await the building's zone."""

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, units: Mapping[str, str]) -> "Readings":
        """A table on a regular grid of times. A column not in `units` has none."""
        step = pd.Timedelta(frame.index.to_series().diff().median())
        names = map(str, frame.columns)
        return cls(tuple(Channel(n, units.get(n, ""), frame[n].dropna(), step) for n in names))

    def __iter__(self) -> Iterator[Channel]:
        return iter(self.channels)

    def __contains__(self, name: str) -> bool:
        return self.find(name) is not None

    def __getitem__(self, name: str) -> Channel:
        if channel := self.find(name):
            return channel
        raise InputError(self.lacks(name))

    def lacks(self, name: str) -> str:
        there = some_of(self.names or ["none"], _NAMES_LISTED)
        return f"The readings have no channel “{name}”. They have {there}."

    def find(self, name: str) -> Channel | None:
        """By its exact name, else in any letter case, else without its unit."""
        for spell in (str, key, lambda text: key(bare_name(text))):
            if len(found := [c for c in self if spell(c.name) == spell(name)]) == 1:
                return found[0]
        return None

    @property
    def names(self) -> list[str]:
        return [channel.name for channel in self]

    @property
    def zone(self) -> dt.tzinfo | None:
        return self.channels[0].times.tz if self.channels else None

    def moment(self, when: str | dt.date) -> pd.Timestamp:
        """A date or a time on the building's clock, to compare with the readings' times."""
        stamp = pd.Timestamp(when)
        if stamp.tz:
            return stamp.tz_convert(self.zone) if self.zone else stamp.tz_localize(None)
        return on_the_clock(pd.DatetimeIndex([stamp]), self.zone)[0]

    def without(self, periods: Iterable[Period]) -> "Readings":
        """Every reading that touches one of the periods is left out."""
        spans = [ticks(pd.DatetimeIndex([self.moment(t) for t in period])) for period in periods]
        if not spans:
            return self
        channels = (
            c.keeping(np.all([(c.ends <= start) | (c.starts >= end) for start, end in spans], 0))
            for c in self
        )
        return replace(self, channels=tuple(channels))

    def with_outdoor(self, name: str) -> "Readings":
        """With that channel as outdoor air in °C. Lacking a unit, it must fit only one scale."""
        channel = self[name]
        if channel.is_temperature or channel.values.empty:
            return self._with_air(channel, channel)
        if channel.unit:
            raise InputError(f"“{channel.name}” is in {channel.unit}: it is not a temperature.")
        top = channel.values.quantile(0.99)
        whole_year = channel.times.month.nunique() == 12
        if top > _HOTTEST_AIR_C:
            scale, values = "°F", (channel.values - 32) / 1.8
        elif (whole_year and top < _COOLEST_SUMMER_F) or _too_cold_for_fahrenheit(channel):
            scale, values = CELSIUS, channel.values
        else:
            raise InputError(
                f"Is “{channel.name}” in °C or °F? Say which (on the command line, "
                f'--unit "{channel.name}=C" or =F).'
            )
        settled = replace(channel, unit=CELSIUS, values=values)
        note = f"“{channel.name}” names no unit; as outdoor air its values fit only {scale}."
        return replace(self, notes=(*self.notes, note))._with_air(channel, settled)

    def _with_air(self, channel: Channel, celsius: Channel) -> "Readings":
        """Without what no air can be. A sensor in the sun reads high, so that side has a margin."""
        possible = celsius.values.between(_COLDEST_AIR_C, _HOTTEST_AIR_C + _IN_THE_SUN_K).to_numpy()
        if not possible.all():
            celsius = celsius.keeping(possible | celsius.values.isna().to_numpy())
        if celsius is channel:
            return self
        return replace(self, channels=tuple(celsius if c is channel else c for c in self))

    def step_of(self, names: Iterable[str]) -> pd.Timedelta:
        """The finest step that all of them have."""
        return max(self[name].step for name in names)

    def frame(
        self,
        names: Sequence[str] | None = None,
        step: pd.Timedelta | str | None = None,
        summed: Collection[str] = (),
    ) -> pd.DataFrame:
        """The channels on one regular grid, from their first reading to their last.

        Amounts are summed, and an interval that lacks a reading is NaN. The rest are averaged,
        where half of the interval was measured. `summed` names meters whose unit may be missing.
        Days are calendar days, of 23 to 25 hours.
        """
        channels = {name: self[name] for name in (self.names if names is None else names)}
        step = pd.Timedelta(step or self.step_of(channels))
        adds = {n: c.is_amount or (n in summed and not c.unit) for n, c in channels.items()}
        for name, channel in channels.items():
            if adds[name] and channel.step > step:
                raise InputError(
                    f"“{name}” has a reading every {spell_step(channel.step)}, "
                    f"and one every {spell_step(step)} is needed."
                )
        edges = self._grid([c for c in channels.values() if len(c.values)], step)
        columns = {name: c.between(ticks(edges), adds[name]) for name, c in channels.items()}
        return pd.DataFrame(columns, index=edges[:-1])

    def _grid(self, channels: list[Channel], step: pd.Timedelta) -> pd.DatetimeIndex:
        """The edges of the intervals, which count from midnight."""
        if not channels:
            return times_at(np.zeros(1, np.int64), self.zone)
        seconds = int(step.total_seconds())
        first = min(channel.times[0] for channel in channels)
        last = max(int(channel.ends[-1]) for channel in channels)
        wall = int(ticks(pd.DatetimeIndex([first.tz_localize(None)]))[0])
        start = int(first.timestamp()) - wall % DAY % seconds
        if (count := -((start - last) // seconds)) * len(channels) > 10 * MAX_READINGS:
            raise InputError(
                f"The readings run from {first:%Y-%m-%d} over {(last - start) // DAY:,} days, too "
                f"long for a step of {spell_step(step)}. Look for a wrong date."
            )
        if seconds % DAY:
            return times_at(start + seconds * np.arange(count + 1), self.zone)
        days = on_the_clock(times_at(wall - wall % DAY + seconds * np.arange(count + 2)), self.zone)
        return days[: np.searchsorted(ticks(days), last) + 1]


def _too_cold_for_fahrenheit(channel: Channel) -> bool:
    """Read as °F, a month from May to September would be near freezing throughout."""
    months = channel.values.groupby(channel.times.month).median()
    return any(months.get(month, np.inf) < _NEAR_FREEZING_F for month in range(5, 10))
