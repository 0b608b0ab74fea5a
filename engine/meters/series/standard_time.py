"""Telling a file whose clock stays on standard time all year from one that changes."""

import datetime as dt
from collections.abc import Sequence

import numpy as np

from engine.inputs.frames import Flags
from engine.meters.series.channel import DAY, HOUR, Floats
from engine.meters.series.clocks import moments, usual_step
from engine.meters.series.tracks import Clock, Track
from engine.meters.series.units import Kind, measure_of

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
        if measure_of(track.unit).kind in (Kind.ENERGY, Kind.POWER) or not track.unit:
            steady += _routine_stays(track, int(track.stamps[rows[0]]))
    return live and steady <= 0


def _skipped(track: Track, zone: dt.tzinfo) -> Flags:
    step = usual_step(track.stamps)
    explained = track.ending and not moments(track.stamps - step, zone)[1].any()
    return moments(track.stamps, zone)[1] & (0 < step <= HOUR and not explained)


def _routine_stays(track: Track, change: int) -> int:
    """1 if its day keeps its stamps across the change, -1 if it moves an hour earlier, else 0."""
    span = _DAYS_COMPARED * DAY
    before, after = (
        _hourly_changes(track, start, start + span) for start in (change - span, change)
    )
    if before is None or after is None:
        return 0
    same, moved = (float(before @ np.roll(after, hours)) for hours in (0, 1))
    return int(np.sign(same - moved)) * (max(same, moved) > _ALIKE and abs(same - moved) > _MARGIN)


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
