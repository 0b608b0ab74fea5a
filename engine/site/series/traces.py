"""A channel made ready to draw at any zoom. Times are seconds on the building's wall clock."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.inputs.units import TEMPERATURE, Unit, UnitSystem
from engine.site.fuels import FUELS
from engine.site.series.channel import DAY, HOUR, Channel, Floats, Ticks, ticks, times_at
from engine.site.series.quality import Stretches, quality_of
from engine.site.series.roles import fuel_of
from engine.site.series.units import KWH

SHADES = 255
_WEEK, _FIRST_MONDAY = 7 * DAY, 4 * DAY
_MOST_DAYS = 20_000
Pairs = list[tuple[float, float]]


@dataclass(frozen=True)
class Carpet:
    """A column for each day and a row for each time of day. Shade 0 is a missing reading."""

    shades: bytes
    days: int
    rows: int
    start: int
    low: float
    high: float


def shown_unit(channel: Channel, system: UnitSystem) -> Unit:
    if channel.is_temperature:
        return TEMPERATURE.shown_in(system)
    if channel.is_energy and (fuel := fuel_of(channel)):
        return FUELS[fuel].yearly_quantity.shown_in(system)
    return Unit(channel.unit)


class Trace:
    """Energy is drawn as its mean power, so that intervals of any length compare."""

    def __init__(self, channel: Channel, system: UnitSystem) -> None:
        shown = shown_unit(channel, system)
        self.name, self.unit, self._zone = channel.name, shown.symbol, channel.times.tz
        self.step = int(channel.step.total_seconds())
        self._y: Floats = channel.values.to_numpy(float) / shown.in_si + shown.zero
        if channel.is_energy:
            daily = self.step >= DAY
            by_the_hour = "kW" if shown.symbol == KWH else f"{shown.symbol} an hour"
            self.unit = f"{shown.symbol} a day" if daily else by_the_hour
            lengths = (channel.ends - channel.starts) / (DAY if daily else HOUR)
            self._y = self._y / (np.maximum(lengths.round(), 1) if daily else lengths)
        self._x, self._until = self._wall(channel.starts), self._wall(channel.ends)
        self.start, self.end = int(self._x[0]), int(max(self._until[-1], self._x[-1] + 1))
        quality = quality_of(channel)
        self._marks = {
            name: Stretches(*map(self._wall, stretches))
            for name, stretches in (
                ("Gap", quality.gaps),
                ("Flat run", quality.flat_runs),
                ("Dropout", quality.dropouts),
            )
        }
        self._parted = np.append(channel.starts[1:] > channel.ends[:-1], True)
        self.carpet = self._carpet()

    def _wall(self, moments: Ticks) -> Ticks:
        """Never backwards: the second pass of a repeated hour stands at the end of the first."""
        return np.maximum.accumulate(ticks(times_at(moments, self._zone).tz_localize(None)))

    def strokes(self, start: float, end: float, width: int) -> list[tuple[float, ...]]:
        """Lines as time, value, time, value: steps when near, else each pixel's range, so that no
        peak is lost."""
        first = int(np.searchsorted(self._until, int(start), "right"))
        inside = slice(first, int(np.searchsorted(self._x, int(end) + 1)))
        x, until, y = self._x[inside], self._until[inside], self._y[inside]
        joined = np.flatnonzero(~self._parted[inside][:-1])
        if len(x) <= width:
            risers = np.column_stack([until[joined], y[joined], x[joined + 1], y[joined + 1]])
            lines = np.vstack([np.column_stack([x, y, until, y]), risers])
        else:
            edges = np.linspace(start, end, width + 1)[:-1].astype(np.int64)
            cuts = np.unique(np.minimum(np.searchsorted(x, edges), len(x) - 1))
            low, high = np.minimum.reduceat(y, cuts), np.maximum.reduceat(y, cuts)
            before = np.maximum(cuts - 1, 0)
            reach = np.where(self._parted[inside][before], low, y[before])
            lines = np.column_stack([x[cuts], np.fmin(low, reach), x[cuts], np.fmax(high, reach)])
        return list(map(tuple, lines.tolist()))

    def marks(self, start: float, end: float, width: int) -> dict[str, Pairs]:
        """The gaps, flat runs and dropouts in view, those within a pixel of another as one."""
        found = {}
        for name, (starts, ends) in self._marks.items():
            seen = (ends > start) & (starts < end)
            if seen.any():
                starts, ends = starts[seen], ends[seen]
                apart = starts[1:] - ends[:-1] > (end - start) / width
                edges = starts[np.append(True, apart)], ends[np.append(apart, True)]
                found[name] = list(zip(*(edge.tolist() for edge in edges), strict=True))
        return found

    def reading_at(self, time: float) -> tuple[int, float] | None:
        at = int(np.searchsorted(self._x, int(time), "right")) - 1
        return (
            (int(self._x[at]), float(self._y[at])) if at >= 0 and time < self._until[at] else None
        )

    @cached_property
    def _slots(self) -> tuple[int, int, Floats]:
        """From a Monday's midnight: its time, the seconds in a slot, and each slot's mean."""
        size = next((s for s in (900, 1_800, HOUR) if self.step <= s), DAY)
        start = self.start - (self.start - _FIRST_MONDAY) % _WEEK
        weeks = min(-((start - self.end) // _WEEK), _MOST_DAYS // 7)
        edges = start + size * np.arange(weeks * _WEEK // size + 1)
        first = np.searchsorted(self._until, edges[:-1], "right")
        last = np.maximum(np.searchsorted(self._x, edges[1:]), first)
        sums = np.append(0, np.cumsum(self._y))
        means = (sums[last] - sums[first]) / np.maximum(last - first, 1)
        return start, size, np.where(last > first, means, np.nan)

    def _carpet(self) -> Carpet:
        start, size, means = self._slots
        low, high = np.nanquantile(means, [0.01, 0.99])
        shades = 1 + (SHADES - 1) * np.clip((means - low) / (high - low or 1), 0, 1)
        image = np.nan_to_num(shades).astype(np.uint8).reshape(-1, DAY // size).T
        return Carpet(image.tobytes(), image.shape[1], image.shape[0], start, low, high)

    def typical_week(self, start: float, end: float, excluded: Pairs) -> list[tuple[float, ...]]:
        """For each slot with readings: its start and end in seconds from Monday's midnight, and
        its 10th, 50th and 90th percentile."""
        first, size, means = self._slots
        times = first + size * np.arange(len(means))
        used = (times + size > start) & (times < end)
        for since, until in excluded:
            used &= (times + size <= since) | (times >= until)
        weeks = np.sort(np.where(used, means, np.nan).reshape(-1, _WEEK // size), axis=0)
        counts = (~np.isnan(weeks)).sum(axis=0)
        slots = np.flatnonzero(counts)
        places = np.outer((0.1, 0.5, 0.9), counts[slots] - 1)
        below, above = (weeks[edge(places).astype(int), slots] for edge in (np.floor, np.ceil))
        levels = below + (above - below) * (places % 1)
        return list(map(tuple, np.vstack([slots * size, (slots + 1) * size, levels]).T.tolist()))
