"""Readings that a meter gave while it was not measuring: dropouts and flat runs."""

import numpy as np

from engine.baseline.use import Use
from engine.inputs.frames import Flags
from engine.meters import change_point
from engine.meters.series.channel import DAY, Channel, ticks
from engine.meters.series.quality import quality_of

_STUCK_DAYS = 5
_SEASON_DAYS = 2
_FLOOR, _EXPLAINED = 0.1, 0.4


def suspect(use: Use, meter: Channel, before: float) -> Flags:
    """Among the intervals before a day's number, and judged on those alone."""
    among = use.within(-np.inf, before)
    found = np.zeros(len(among), bool)
    if use.kind == "bills" or not among.any():
        return found
    starts = ticks(use.starts)
    ends = starts + np.round(use.days * DAY)
    quality = quality_of(meter.keeping(meter.starts < ends[among][-1]))
    flat = quality.flat_runs
    stuck = flat.ends - flat.starts >= _STUCK_DAYS * DAY
    first = np.searchsorted(ends, np.append(quality.dropouts.starts, flat.starts[stuck]), "right")
    after = np.searchsorted(starts, np.append(quality.dropouts.ends, flat.ends[stuck]))
    runs = list(map(slice, first, after))
    for run in runs:
        found[run] = True
    known = np.isfinite(use.measured + use.outdoor_c)
    sound = among & known & ~found
    if sound.sum() < _FLOOR * (among & known).sum():  # a steady load is flat by nature
        return found & False
    for run in _seasons_off(
        use, sound, [r for r in runs if (known * use.days)[r].sum() >= _SEASON_DAYS]
    ):
        found[run] = False
    return found & among & np.isfinite(use.measured)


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
