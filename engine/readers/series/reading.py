"""Any meter, logger, trend or weather file as readings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.inputs.problems import InputError
from engine.readers.green_button import is_green_button, read_green_button
from engine.readers.questions import Answers
from engine.readers.series.layouts import read_tracks, side_by_side, stacked
from engine.readers.series.moments import zone_like
from engine.readers.series.opening import read_tables
from engine.readers.series.table import Remarks, Table
from engine.readers.series.times import read_timing
from engine.readers.series.weather import weather_parts
from engine.site.fuels import FUELS
from engine.site.series.channel import DAY, Clock, Source, Track, check_count
from engine.site.series.clocks import usual_step
from engine.site.series.joining import join
from engine.site.series.readings import Readings

# The interval readings of a Green Button file as tracks.


def green_button_source(path: Path) -> Source:
    """A fuel with no interval readings has its bills, each as one long interval."""
    feed = read_green_button(path)
    metered = {meter.fuel for meter in feed.meters if meter.starts}
    meters = feed.meters + [bills for bills in feed.summaries if bills.fuel not in metered]
    zone = (
        "UTC"
        if feed.utc_offset_s is None
        else zone_like(feed.utc_offset_s, bool(feed.summer_shift_s))
    )
    fuels = Counter(meter.fuel for meter in meters)
    tracks = (
        Track(
            FUELS[meter.fuel].label + f" {meter.name}" * (fuels[meter.fuel] > 1),
            meter.unit,
            np.array(meter.starts, np.int64),
            np.array(meter.amounts, float),
            Clock.UTC,
            zone,
            lengths=np.array(meter.durations_s, np.int64),
        )
        for meter in meters
        if meter.starts
    )
    return Source(path.name, tuple(tracks), tuple(feed.notes))


# Opening files of readings.


def read_series(
    paths: Sequence[Path], timezone: str | None = None, units: Mapping[str, str] | None = None
) -> Readings:
    """With nobody to ask: whatever is ambiguous is refused by name."""
    return join([read_source(path) for path in paths], timezone or "", units or {})


def read_source(path: Path, answers: Answers | None = None) -> Source:
    """Raises a `Question` where the file is ambiguous and `answers` do not settle it."""
    if is_green_button(path):
        source = green_button_source(path)
    else:
        remarks, answers = Remarks(), answers or Answers()
        tables = read_tables(path, answers, remarks)
        tracks = _of_sheets({table.name: list(_tracks(table, answers)) for table in tables})
        for table in tables:
            table.release()
        if tracks and _seems_to_end(tracks[0]):
            remarks.notes.append(
                f"{path.name} starts one interval after midnight and ends at midnight. Its times "
                "were read as starts; if they are ends, tick that or give --interval-ending."
            )
        source = Source(path.name, tuple(tracks), remarks.all(path.name))
    if not source.tracks:
        why = "Expected a column of dates and times, and columns of numbers beside it."
        raise InputError(" ".join([f"{path.name} holds no readings.", why, *source.notes]))
    check_count(path.name, source.size)
    return source


def _tracks(whole: Table, answers: Answers) -> Iterator[Track]:
    for table in side_by_side(whole):
        if timing := read_timing(table, answers):
            for part, its_timing, title in stacked(table, timing):
                for readings in weather_parts(part, its_timing) or [(part, its_timing)]:
                    tracks = read_tracks(*readings, title) if len(readings[0].rows) else []
                    whole.remarks.unused += [title] * bool(title and not tracks)
                    yield from tracks


def _of_sheets(sheets: Mapping[str, list[Track]]) -> list[Track]:
    """Sheets of the same times are meters, and are named so. Others carry on from one another."""
    seen: dict[str, Track] = {}
    rivals = set()
    for track in (track for tracks in sheets.values() for track in tracks):
        other = seen.setdefault(track.name, track)
        if other is not track and np.isin(track.stamps, other.stamps).mean() > 0.5:
            rivals.add(track.name)
    return [
        replace(track, name=f"{sheet.partition(', sheet ')[2]} {track.name}".strip())
        if track.name in rivals
        else track
        for sheet, tracks in sheets.items()
        for track in tracks
    ]


def _seems_to_end(track: Track) -> bool:
    step, first, last = usual_step(track.stamps), track.stamps.min(), track.stamps.max()
    unmarked = not track.ending and track.lengths is None and track.clock is Clock.LOCAL
    return bool(unmarked and 0 < step == first % DAY and not last % DAY)
