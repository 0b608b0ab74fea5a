"""Putting a file's times on the building's clock."""

import datetime as dt
from calendar import SUNDAY
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from engine.inputs.frames import Flags
from engine.site.series.channel import (
    DAY,
    HOUR,
    Clock,
    Floats,
    Ticks,
    Track,
    on_the_clock,
    ticks,
    times_at,
)
from engine.site.series.fields import zone_of
from engine.site.series.units import Kind, meter_unit

# From a file's stamps to the start and end of each interval, across clock changes.

_RUN_THAT_SETS_A_STEP = 12
"""So many like spacings in a row are a new logging interval, and not a run of gaps."""
_MONTHS_OF_CLOCK_CHANGES = (3, 4, 9, 10, 11)
"""In either hemisphere."""


def usual_step(stamps: Ticks) -> int:
    """The commonest spacing in seconds, whatever a logger's jitter. Zero for a single time."""
    gaps = np.diff(np.sort(stamps))
    gaps = gaps[gaps > 0]
    gaps = np.where(gaps >= 110, (gaps + 30) // 60 * 60, gaps)  # from about two, whole minutes
    if not len(gaps):
        return 0
    sizes, counts = np.unique(gaps, return_counts=True)
    regular = counts.max() * 5 >= len(gaps)
    return int(sizes[counts.argmax()] if regular else np.sort(gaps)[len(gaps) // 2])


def lengths_after(starts: Ticks, step: int) -> Ticks:
    """How long each interval lasts. A long spacing is a gap, unless the meter keeps to it."""
    monthly = 28 * DAY <= step <= 31 * DAY and starts[0] > 0
    if monthly and (times := times_at(starts)).is_month_start.all():
        return np.asarray(times.days_in_month, np.int64) * DAY
    gaps = np.diff(starts, append=starts[-1:] + 2 * step)
    run = np.cumsum(np.diff(gaps, prepend=0) != 0)
    whole = (2 * gaps <= 3 * step) | (np.bincount(run)[run] >= _RUN_THAT_SETS_A_STEP)
    lengths = np.where(whole, gaps, step)
    steady = np.flatnonzero(~whole[2:] & whole[1:-1] & (gaps[1:-1] == gaps[:-2])) + 2
    if step < DAY:
        lengths[steady] = gaps[steady - 1]
    lengths[:-1] = np.minimum(lengths[:-1], gaps[:-1])
    return lengths


def standard_offset(zone: dt.tzinfo, stamps: Ticks) -> int:
    year = times_at(stamps[len(stamps) // 2 :][:1])[0].year
    offsets = (zone.utcoffset(dt.datetime(year, month, 15)) for month in (1, 7))
    return int(min(offset.total_seconds() for offset in offsets if offset is not None))


def moments(wall: Ticks, zone: dt.tzinfo) -> tuple[Ticks, Flags]:
    """Wall-clock stamps in UTC, and which of them the clock skipped. The arrays are shared."""
    return _moments(wall.astype(np.int64, copy=False).tobytes(), zone)


@lru_cache(maxsize=1)
def _moments(stamps: bytes, zone: dt.tzinfo) -> tuple[Ticks, Flags]:
    """Cached, since the channels of one file mostly have the same stamps."""
    wall = np.frombuffer(stamps, np.int64)
    naive = times_at(wall)
    first, second = (
        naive.tz_localize(zone, ambiguous=np.full(len(wall), summer), nonexistent="NaT")
        for summer in (True, False)
    )
    skipped = np.asarray(first.isna())
    early, late = np.sort([ticks(first), ticks(second)], axis=0)
    twice = np.flatnonzero(early != late)
    apart = (np.diff(twice) > 1) | (np.abs(np.diff(wall[twice])) > DAY)
    for rows in np.split(twice, np.flatnonzero(apart) + 1) if len(twice) else ():
        again = rows[_second_pass(wall[rows])]
        early[again] = late[again]
    if skipped.any():
        early[skipped] = ticks(on_the_clock(times_at(wall[skipped] + HOUR), zone))
    return early, skipped


def _second_pass(wall: Ticks) -> Flags:
    """Among consecutive rows of the repeated hour: those after the clock went back, or, in a file
    sorted by its stamps, the later half of each stamp's rows."""
    back = np.diff(wall, prepend=wall[0]) < 0
    if back.any():
        return np.asarray(np.cumsum(back) % 2 == 1)
    first, last = np.searchsorted(wall, wall), np.searchsorted(wall, wall, "right")
    return np.asarray(2 * (np.arange(len(wall)) - first) >= last - first)


def stamped_by_start(wall: Ticks, step: int, zone: dt.tzinfo) -> bool:
    """Of interval-ending stamps: whether each is its start plus a step on the wall clock (01:45,
    02:00, 03:15 in spring) rather than what the clock showed at its end (01:45, 03:00, 03:15)."""
    return _irregularities(wall - step, step, zone) <= _irregularities(wall, step, zone)


def _irregularities(wall: Ticks, step: int, zone: dt.tzinfo) -> int:
    at, skipped = moments(wall, zone)
    return int(skipped.sum() + (np.diff(np.sort(at)) != step).sum())


def in_file_order(stamps: Ticks) -> slice:
    """What turns a file with its newest row first around."""
    return slice(None, None, -1 if np.sign(np.diff(stamps)).sum() < 0 else 1)


def by_number(track: Track, zone: dt.tzinfo) -> Track:
    """Numbered intervals on the wall clock, on the days whose count fits a clock change."""
    days, step = track.stamps // DAY * DAY, usual_step(track.stamps)
    midnight, next_one = (ticks(on_the_clock(times_at(days + n), zone)) for n in (0, DAY))
    stamps = track.stamps.copy()
    for day in np.unique(days[next_one - midnight != DAY]):
        rows = np.flatnonzero((days == day) & ~np.isnan(track.values))
        if len(rows) and len(rows) * step == next_one[rows[0]] - midnight[rows[0]]:
            elapsed = midnight[rows] + step * np.arange(len(rows))
            stamps[rows] = ticks(times_at(elapsed, zone).tz_localize(None))
    return replace(track, stamps=stamps)


def repeated_hour(wall: Ticks) -> Flags:
    """Without a zone: the rows that share a stamp as an autumn clock change makes them."""
    twice = pd.Series(wall).duplicated(keep=False).to_numpy()
    if not twice.any():
        return twice
    times = times_at(wall[twice])
    by_day = pd.Series(wall[twice]).groupby(wall[twice] // DAY)
    brief = (by_day.transform("max") - by_day.transform("min") < HOUR).to_numpy()
    found = np.zeros(len(wall), bool)
    night = (times.day_of_week == SUNDAY) & (times.hour <= 3)
    found[twice] = brief & night & times.month.isin(_MONTHS_OF_CLOCK_CHANGES)
    return found


# A clock that a file names.

REGIONS = {
    "N": "America/St_Johns", "A": "America/Halifax", "E": "EST5EDT", "C": "CST6CDT",
    "M": "MST7MDT", "P": "PST8PDT", "AK": "America/Anchorage", "H": "Pacific/Honolulu",
}  # fmt: skip
"""North America's zones, by what stands before the `ST` or `DT` of their abbreviations."""
_SEASONS = (dt.datetime(2020, 1, 15), dt.datetime(2020, 7, 15))


def is_abbreviation(name: str) -> bool:
    return name[:-2] in REGIONS and name[-2:] in ("ST", "DT")


def from_named_clock(track: Track, zone: dt.tzinfo) -> Track:
    """`EST` is five hours behind UTC in summer too, unless the stamps show that the clock changed.
    An abbreviation that the building's zone uses is that zone's: `CST` is also China's."""
    if track.clock is not Clock.LOCAL or not track.zone or usual_step(track.stamps) >= DAY:
        return track
    if is_abbreviation(track.zone):
        own = zone if track.zone in map(zone.tzname, _SEASONS) else None
        own = own or ZoneInfo(REGIONS[track.zone[:-2]])
        if not _shows_clock_changes(track, own):
            offset = standard_offset(own, track.stamps) + (HOUR if track.zone.endswith("DT") else 0)
            return replace(track, stamps=track.stamps - offset, clock=Clock.UTC)
    else:
        own = zone_of(track.zone) or zone
    if all(own.utcoffset(season) == zone.utcoffset(season) for season in _SEASONS):
        return track
    order = in_file_order(track.stamps)
    return replace(track, stamps=moments(track.stamps[order], own)[0][order], clock=Clock.UTC)


def lags_in_summer(track: Track) -> bool:
    """Whether it names standard time and keeps to it while clocks are an hour ahead."""
    if not (is_abbreviation(track.zone) and track.zone.endswith("ST")):
        return False
    own = ZoneInfo(REGIONS[track.zone[:-2]])
    ahead = track.stamps - moments(track.stamps, own)[0] > standard_offset(own, track.stamps)
    return bool(ahead.any()) and not _shows_clock_changes(track, own)


def _shows_clock_changes(track: Track, zone: dt.tzinfo) -> bool:
    known = ~np.isnan(track.values)
    wall = track.stamps[known][in_file_order(track.stamps)]
    step = usual_step(wall)
    shifts = (0, step) if track.ending else (0,)
    fixed = _irregularities(wall, step, dt.UTC)
    return min(_irregularities(wall - s, step, zone) for s in shifts) < fixed


# A zone that gives the offsets which a file writes.

# Rules rather than cities where there are such names: an offset does not tell the country.
_WITH_SUMMER_TIME = (
    "EST5EDT", "CST6CDT", "MST7MDT", "PST8PDT", "America/Halifax", "America/St_Johns",
    "America/Anchorage", "WET", "CET", "EET", "Australia/Sydney", "Australia/Adelaide",
    "Pacific/Auckland",
)  # fmt: skip
_DAYS_OF_ALL_SEASONS = 366


def _zones() -> Iterator[ZoneInfo]:
    return map(ZoneInfo, _WITH_SUMMER_TIME)


def fixed_zone(offset: int) -> str:
    return str(dt.timezone(dt.timedelta(seconds=offset))) if abs(offset) < DAY else "UTC"


def zone_with(moments: Ticks, offsets: Ticks) -> str:
    """UTC if none is known to."""
    changes = np.flatnonzero(np.diff(offsets))[:200]
    if not len(changes):
        return fixed_zone(int(offsets[0]))
    tried = np.append(changes, changes + 1)
    wall = moments[tried] + offsets[tried]
    for zone in _zones():
        if (ticks(times_at(moments[tried], zone).tz_localize(None)) == wall).all():
            return str(zone)
    return "UTC"


def may_ignore_summer_time(stamps: Ticks, zone: dt.tzinfo) -> bool:
    """Whether a file on one fixed offset may be an hour from the building's clock: the offset is
    some zone's standard time and the file reaches into summer, or that zone leaves it midway."""
    if not isinstance(zone, dt.timezone) or not len(stamps):
        return False
    fixed = int(zone.utcoffset(None).total_seconds())
    days = np.arange(stamps.min(), stamps.max() + 1, DAY)[:_DAYS_OF_ALL_SEASONS]
    for other in _zones():
        same = ticks(times_at(days, other).tz_localize(None)) - days == fixed
        if not same.all() and (same.any() or standard_offset(other, days) == fixed):
            return True
    return False


def zone_like(standard: int, has_summer_time: bool) -> str:
    winter = dt.timedelta(seconds=standard)
    like = (z for z in _zones() if z.utcoffset(dt.datetime(2020, 1, 15)) == winter)
    return str(next(like, fixed_zone(standard))) if has_summer_time else fixed_zone(standard)


# Telling a file whose clock stays on standard time all year from one that changes.

_DAYS_COMPARED, _LEAST_DAYS = 28, 7
_ALIKE, _MARGIN = 0.7, 0.1
"""Correlations of two mean days: what shows a routine, and what tells an hour's shift."""


def keeps_standard_time(tracks: Sequence[Track], zone: dt.tzinfo) -> bool:
    """Its channels all read on through the hour that the clock skipped. Some exports only fill
    that hour in, and then the building's routine stays at the same stamps."""
    skipped_in: dict[int, Flags] = {}
    live, steady = False, 0
    for track in (track for track in tracks if track.clock is Clock.LOCAL):
        if id(track.stamps) not in skipped_in:
            skipped_in[id(track.stamps)] = _skipped(track, zone)
        rows = np.flatnonzero(skipped_in[id(track.stamps)][1:]) + 1
        if not len(rows) or np.isnan(before := track.values[rows[0] - 1]):
            continue
        read = np.nan_to_num(track.values[rows]).any()
        if np.isnan(track.values[rows]).all() or (before and not read):
            return False
        live |= bool(read)
        if meter_unit(track.unit).kind in (Kind.ENERGY, Kind.POWER) or not track.unit:
            steady += _routine_stays(track, int(track.stamps[rows[0]]))
    return live and steady <= 0


def _skipped(track: Track, zone: dt.tzinfo) -> Flags:
    step = usual_step(track.stamps)
    explained = track.ending and not moments(track.stamps - step, zone)[1].any()
    skipped = moments(track.stamps, zone)[1] & (0 < step <= HOUR and not explained)
    # Some files label the hour after the change 02:00, and then have no 03:00.
    relabelled = skipped.any() and not np.isin(track.stamps[skipped] + HOUR, track.stamps).any()
    if relabelled and track.stamps.max() >= track.stamps[skipped].min() + HOUR:
        return np.zeros_like(skipped)
    return skipped


def _routine_stays(track: Track, change: int) -> int:
    """1 if its day keeps its stamps across the change, -1 if it moves an hour earlier, else 0."""
    span = _DAYS_COMPARED * DAY
    before, after = (
        _hourly_changes(track, start, start + span) for start in (change - span, change)
    )
    if before is None or after is None:
        return 0
    same, moved = (float(before @ np.roll(after, hours)) for hours in (0, 1))
    telling = max(same, moved) > _ALIKE and abs(same - moved) > _MARGIN
    return int(np.sign(same - moved)) if telling else 0


def _hourly_changes(track: Track, start: int, end: int) -> Floats | None:
    """From each hour of the mean day to the next, scaled to a length of one."""
    used = (track.stamps >= start) & (track.stamps < end) & ~np.isnan(track.values)
    hours = track.stamps[used] // HOUR % 24
    counts = np.bincount(hours, minlength=24)
    if not counts.all() or np.ptp(track.stamps[used]) < _LEAST_DAYS * DAY:
        return None
    means = np.bincount(hours, track.values[used], 24) / counts
    changes = means - np.roll(means, 1)
    return changes / size if (size := float(np.linalg.norm(changes))) > 1e-9 else None
