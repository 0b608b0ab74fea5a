"""Readings that a meter gave while it was not measuring: dropouts, flat runs and spikes."""

import numpy as np
import pandas as pd

from engine.baseline.meter.use import Use
from engine.inputs.frames import Flags
from engine.meters import change_point
from engine.meters.series.channel import DAY, Channel, ticks
from engine.meters.series.quality import Stretches, quality_of

_STUCK_DAYS = 5
_SEASON_DAYS = 2
_DEAD = 0.75
_SPIKE = 20
"""Times the reading that one in a hundred exceeds."""
_IMPOSSIBLE_C = 60
_FLOOR, _EXPLAINED = 0.1, 0.4


def suspect(use: Use, meter: Channel, before: float) -> Flags:
    """Among the intervals before a day's number, and judged on those alone."""
    among = use.within(-np.inf, before)
    found = np.zeros(len(among), bool)
    if use.kind == "bills" or not among.any():
        return found
    starts = ticks(use.starts)
    ends = starts + np.round(use.days * DAY)
    doubts = _doubts(meter.keeping(meter.starts < ends[among][-1]))
    first, after = (
        np.searchsorted(ends, doubts.starts, "right"),
        np.searchsorted(starts, doubts.ends),
    )
    days = _zero_days(use, among)
    runs = [*map(slice, first, after), *_dead_spells(use, days)]
    for run in runs:
        found[run] = True
    known = np.isfinite(use.measured + use.outdoor_c)
    sound = among & known & ~found
    if sound.sum() <= _FLOOR * (among & known).sum():  # a steady load is flat by nature
        return found & False
    for run in _seasons_off(
        use, sound, [r for r in runs if (known * use.days)[r].sum() >= _SEASON_DAYS]
    ):
        found[run] = False
    by_weekday = days.groupby(days.index % 7).mean()
    closed = by_weekday.index[(by_weekday > _DEAD) & (by_weekday.min() < _FLOOR)]
    found &= ~np.isin(use.first_day % 7, closed)  # off every weekend
    size = np.abs(use.measured)
    if usual := np.quantile(size[sound], 0.99):
        found |= size > _SPIKE * usual
    return found & among & np.isfinite(use.measured)


def _zero_days(use: Use, among: Flags) -> "pd.Series[float]":
    """The share of each day's readings that are zero, by the day's number."""
    read = among & np.isfinite(use.measured)
    return pd.Series(use.measured[read] == 0, dtype=float).groupby(use.first_day[read]).mean()


def _dead_spells(use: Use, zero_days: "pd.Series[float]") -> list[slice]:
    """Days on end of little but zeros, from a meter that otherwise runs around the clock."""
    dead = zero_days >= _DEAD
    if dead.all() or zero_days[~dead].median() > 0:
        return []
    spells = zero_days.index[dead].to_series().groupby((~dead).cumsum()[dead]).agg(["min", "max"])
    spells = spells[spells["max"] - spells["min"] + 1 >= _STUCK_DAYS]
    first, after = np.searchsorted(use.first_day, [spells["min"], spells["max"] + 1])
    return list(map(slice, first, after))


def _doubts(channel: Channel) -> Stretches:
    quality = quality_of(channel)
    stuck = quality.flat_runs.ends - quality.flat_runs.starts >= _STUCK_DAYS * DAY
    pairs = zip(quality.dropouts, quality.flat_runs, strict=True)
    return Stretches(*(np.append(dropped, flat[stuck]) for dropped, flat in pairs))


def sound_weather(weather: Channel) -> Channel:
    """Without false zeros, a stuck sensor, and codes for a missing value such as -99."""
    kept = np.abs(weather.values.to_numpy()) < _IMPOSSIBLE_C
    for span in zip(*_doubts(weather), strict=True):
        kept[slice(*np.searchsorted(weather.starts, span))] = False
    return weather.keeping(kept)


def _seasons_off(use: Use, sound: Flags, runs: list[slice]) -> list[slice]:
    """The runs at the meter's floor in weather that asks for little: a boiler in summer."""
    if not runs:
        return []
    _, day = np.unique(use.first_day[sound], return_inverse=True)
    outdoor_c, daily = (
        np.bincount(day, values[sound]) / np.bincount(day)
        for values in (use.outdoor_c, use.measured)
    )
    curve = change_point.fit(outdoor_c, daily)

    def explained(run: slice) -> bool:
        level = np.nanmean(use.measured[run])
        expected = curve.predict(np.array([np.nanmean(use.outdoor_c[run])]))[0]
        return bool(
            level <= np.quantile(daily, _FLOOR) and expected - level < _EXPLAINED * daily.mean()
        )

    return list(filter(explained, runs))
