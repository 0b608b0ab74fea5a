"""From channels to what a classifier reads, the same in training and in a diagnosis.

An hour is described by its own day alone. A trend or a seasonal pattern drawn from the days around
it would carry held-out days into training, and would name the run rather than the fault.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from engine.inputs.frames import Floats, Ints
from engine.site.series.channel import DAY, HOUR, Channel, ticks
from engine.site.series.readings import Readings
from engine.site.series.units import CELSIUS

PARTS = ("this hour", "day's mean", "against the day's mean", "day's spread")
CLOCK = "Hour of the day"
_MOST_TEMPERATURES_PAIRED = 8
_FARTHEST = 8.0


def hourly(channels: Mapping[str, Channel]) -> pd.DataFrame:
    """Hourly means by seconds on the wall clock, for the hours that have any. Amounts are rates."""
    rates = Readings(tuple(_as_rate(name, channel) for name, channel in channels.items()))
    frame = rates.frame(step="1h").dropna(how="all")
    frame.index = pd.Index(ticks(pd.DatetimeIndex(frame.index).tz_localize(None)))
    return frame[~frame.index.duplicated()]


def _as_rate(name: str, channel: Channel) -> Channel:
    if channel.is_amount:
        seconds = channel.ends - channel.starts
        whole = seconds <= 1.5 * max(channel.step.total_seconds(), HOUR)
        channel = replace(channel, values=channel.values * HOUR / seconds).keeping(whole)
    return replace(channel, name=name, unit="")


@dataclass(frozen=True)
class Feature:
    name: str
    channels: tuple[str, ...]


def features_of(
    frame: pd.DataFrame, units: Mapping[str, str], *, timed: bool
) -> tuple[list[Feature], Floats]:
    """`frame` is as `hourly` gives it, with a column for each of `units`."""
    warm = [name for name, unit in units.items() if unit == CELSIUS]
    pairs = list(combinations(warm, 2)) if len(warm) <= _MOST_TEMPERATURES_PAIRED else []
    bases = [Feature(name, (name,)) for name in units]
    bases += [Feature(f"{a} − {b}", (a, b)) for a, b in pairs]
    columns = [*(frame[name] for name in units), *(frame[a] - frame[b] for a, b in pairs)]
    values = pd.DataFrame(np.column_stack(columns))
    if not timed:
        return bases, values.to_numpy()
    seconds = frame.index.to_numpy()
    by_day = values.groupby(seconds // DAY)
    trend = by_day.transform("mean")
    residual = values - trend
    spread = (residual**2).groupby(seconds // DAY).transform("mean") ** 0.5
    named = [replace(base, name=f"{base.name}, {part}") for part in PARTS for base in bases]
    table = np.column_stack([values, trend, residual, spread, seconds % DAY / HOUR])
    return [*named, Feature(CLOCK, ())], table


@dataclass(frozen=True)
class Scaling:
    """To standard scores. A gap stands at the mean, where it speaks for no class."""

    centres: Sequence[float]
    spreads: Sequence[float]

    @classmethod
    def of(cls, table: Floats) -> "Scaling":
        known = np.ma.masked_invalid(table)
        spreads = known.std(axis=0).filled(0)
        return cls(
            known.mean(axis=0).filled(0).tolist(), np.where(spreads > 1e-9, spreads, 1).tolist()
        )

    def __call__(self, table: Floats) -> Floats:
        scores = np.nan_to_num((table - self.centres) / self.spreads)
        return np.asarray(np.clip(scores, -_FARTHEST, _FARTHEST))


def shares_by_day(days: Ints, codes: Ints, count: int) -> Floats:
    """For each day, in the order of their numbers, the share of its hours in each class."""
    places = np.unique(days, return_inverse=True)[1]
    tally = np.zeros((places.max() + 1, count))
    np.add.at(tally, (places, codes), 1)
    return np.asarray(tally / tally.sum(axis=1, keepdims=True))
