"""Where a channel is not to be trusted: gaps, flat runs and dropouts."""

from calendar import SUNDAY
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.inputs.frames import Flags
from engine.site.series.channel import DAY, HOUR, MOST_STATES, Channel, Floats, Ticks, times_at

_FLAT_SECONDS, _FLAT_READINGS = DAY, 5
_DAYS_WITH_A_ZERO = 0.2
"""Above this share, switching off is what the load does."""
_FALSE_ZERO_K = 5


class Stretches(NamedTuple):
    starts: Ticks
    ends: Ticks

    @property
    def number(self) -> int:
        return len(self.starts)

    @property
    def seconds(self) -> int:
        return int((self.ends - self.starts).sum())


@dataclass(frozen=True)
class Quality:
    gaps: Stretches
    flat_runs: Stretches
    """One value, other than zero, for a day or more."""
    dropouts: Stretches
    """Zeros from a meter that is otherwise never at zero, or amid other temperatures."""


def quality_of(channel: Channel) -> Quality:
    starts, ends, values = channel.starts, channel.ends, channel.values.to_numpy(float)
    if not len(values):
        none = Stretches(starts, ends)
        return Quality(none, none, none)
    parted = starts[1:] > ends[:-1]
    if not channel.times.tz:
        parted[parted] = ~_clock_goes_forward(ends[:-1][parted], starts[1:][parted])
    gaps = Stretches(ends[:-1][parted], starts[1:][parted])
    first = np.flatnonzero(np.append(True, (np.diff(values) != 0) | parted))
    last = np.append(first[1:], len(values)) - 1
    levels = values[first]
    flat = (ends[last] - starts[first] >= _FLAT_SECONDS) & (last - first + 1 >= _FLAT_READINGS)
    varied = len(np.unique(levels)) > MOST_STATES  # a switch or a set point is flat by nature
    flat &= (levels != 0) & (varied or channel.is_amount)
    dropped = (levels == 0) & varied & _zero_is_false(channel, levels)
    return Quality(
        gaps,
        Stretches(starts[first[flat]], ends[last[flat]]),
        Stretches(starts[first[dropped]], ends[last[dropped]]),
    )


def _clock_goes_forward(starts: Ticks, ends: Ticks) -> Flags:
    """Without a zone, an hour that is missing early on a Sunday in March is no gap."""
    times = times_at(starts)
    at_the_change = (times.month == 3) & (times.day_of_week == SUNDAY) & times.hour.isin((1, 2))
    return np.asarray((ends - starts == HOUR) & at_the_change)


def _zero_is_false(channel: Channel, levels: Floats) -> Flags | bool:
    if channel.is_temperature:
        beside = np.abs(np.pad(levels, 1, constant_values=np.inf))
        return np.minimum(beside[:-2], beside[2:]) > _FALSE_ZERO_K
    values = channel.values.to_numpy()
    if (channel.unit and not channel.is_energy) or (values < 0).any():
        return False
    if channel.step.total_seconds() >= DAY:
        return bool(np.mean(values == 0) <= _DAYS_WITH_A_ZERO / 2)
    days = channel.starts // DAY
    running = np.unique(days[values > 0])
    return bool(np.isin(running, days[values == 0]).sum() <= _DAYS_WITH_A_ZERO * len(running))
