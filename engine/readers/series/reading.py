"""Any meter, logger, trend or weather file as readings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

import numpy as np

from engine.inputs.problems import InputError
from engine.readers.delimited import separator_of
from engine.readers.green_button import Intervals, is_green_button, read_green_button
from engine.readers.opening import Member, is_workbook, read_tables
from engine.readers.series.layouts import read_tracks
from engine.readers.series.nem12 import is_nem12, nem12_tracks
from engine.readers.series.opening import text_of, text_tables, workbook_tables
from engine.readers.series.questions import SeriesAnswers
from engine.readers.series.sections import side_by_side, stacked
from engine.readers.series.table import FileRemarks, Table
from engine.readers.series.times import read_timing
from engine.readers.series.weather import weather_parts
from engine.site.fuels import FUELS
from engine.site.series.channel import DAY, Clock, Source, Track, check_count, ticks, times_at
from engine.site.series.clocks import usual_step, zone_like
from engine.site.series.fields import zone_of
from engine.site.series.units import is_metered


@dataclass(frozen=True, eq=False)
class _Sheet:
    file: str
    """Its file's stem, where an archive holds several."""
    name: str
    tracks: list[Track]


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

    def name_of(meter: Intervals) -> str:
        label = FUELS[meter.fuel].label if meter.fuel else "Meter"
        return f"{label} {meter.name}".strip() if fuels[meter.fuel] > 1 else label

    tracks = (
        Track(
            name_of(meter),
            meter.unit,
            np.array(meter.starts, np.int64),
            np.array(meter.amounts, float),
            Clock.UTC,
            zone,
            lengths=np.array(meter.durations_s, np.int64),
            fuel=meter.fuel,
        )
        for meter in meters
        if meter.starts
    )
    return Source(path.name, tuple(tracks), tuple(feed.notes))


def read_source(path: Path, answers: SeriesAnswers | None = None) -> Source:
    """Raises a `Question` where the file is ambiguous and `answers` do not settle it."""
    if is_green_button(path):
        source = green_button_source(path)
    else:
        remarks, answers = FileRemarks(), answers or SeriesAnswers()
        members = read_tables(path)
        parts = [
            _Sheet(PurePath(member.name).stem if len(members) > 1 else "", sheet, its)
            for member in members
            for sheet, its in _sheets(member, answers, remarks)
        ]
        tracks = _told_apart(parts)
        if answers.ending is None and any(map(_seems_to_end, tracks)):
            tracks = [replace(track, ending=True) if _may_end(track) else track for track in tracks]
            remarks.notes.append(
                f"{path.name} runs from one interval after midnight to a midnight, so its times "
                "were read as the ends of their intervals. If they are starts, untick that or give "
                "--interval-starting."
            )
        source = Source(path.name, tuple(tracks), remarks.all(path.name))
    if not source.tracks:
        why = "Expected a column of dates and times, and columns of numbers beside it."
        raise InputError(" ".join([f"{path.name} holds no readings.", why, *source.notes]))
    check_count(path.name, source.size)
    return source


def _sheets(
    member: Member, answers: SeriesAnswers, remarks: FileRemarks
) -> Iterator[tuple[str, list[Track]]]:
    """The tracks of each of a file's sheets, with its name. Text is one sheet without a name."""
    if is_workbook(member.content):
        tables = workbook_tables(member, answers, remarks)
    elif is_nem12(text := text_of(member)):
        yield "", nem12_tracks(text, separator_of(text), member.name)
        return
    else:
        tables = text_tables(text, member.name, answers, remarks)
        del text
    for table in tables:
        yield table.name.partition(", sheet ")[2], list(_tracks(table, answers))
        table.release()


def _tracks(whole: Table, answers: SeriesAnswers) -> Iterator[Track]:
    for table in side_by_side(whole):
        if timing := read_timing(table, answers):
            for part, its_timing, title in stacked(table, timing):
                for readings in weather_parts(part, its_timing) or [(part, its_timing)]:
                    tracks = read_tracks(*readings, title) if len(readings[0].rows) else []
                    if title and not tracks:
                        whole.remarks.unused.append(title)
                    yield from tracks


def _told_apart(sheets: Sequence[_Sheet]) -> list[Track]:
    """Namesakes that cover the same times are meters, and take their sheet's name or a number.
    Others carry on from one another."""
    tracks = [(sheet, track) for sheet in sheets for track in sheet.tracks]
    first: dict[str, tuple[_Sheet, Track]] = {}
    rivals = set()
    for sheet, track in tracks:
        its_sheet, other = first.setdefault(track.name, (sheet, track))
        if other is not track and _are_rivals(track, other, twins=sheet.name != its_sheet.name):
            rivals.add(track.name)
    meters: dict[tuple[_Sheet, str], list[Track]] = {}
    numbers = []
    for sheet, track in tracks:
        its = meters.setdefault((sheet, track.name), [])
        same = (at for at, other in enumerate(its) if not _are_rivals(track, other, twins=False))
        numbers.append(number := next(same, len(its)))
        if number == len(its):
            its.append(track)
    named = []
    for (sheet, track), number in zip(tracks, numbers, strict=True):
        which = f"({number + 1})" if len(meters[sheet, track.name]) > 1 else ""
        name = " ".join(filter(None, (sheet.file, sheet.name, track.name, which)))
        named.append(replace(track, name=name) if track.name in rivals else track)
    return named


def _are_rivals(one: Track, other: Track, *, twins: bool) -> bool:
    """The same readings over again are a copy, unless they may be `twins`: two named meters."""
    shared, ours, theirs = np.intersect1d(one.stamps, other.stamps, return_indices=True)
    overlap = 2 * len(shared) > min(len(one.stamps), len(other.stamps))
    agree = np.isclose(one.values[ours], other.values[theirs], equal_nan=True)
    other_fuel = bool(one.fuel and other.fuel and one.fuel != other.fuel)
    return other_fuel or bool(overlap and (twins or agree.mean() < 0.5))


def _may_end(track: Track) -> bool:
    return not (track.ending or track.numbered or track.held) and track.lengths is None


def _seems_to_end(track: Track) -> bool:
    """An export of whole days from 00:15 to 00:00. A sensor's times are moments, whenever they
    fall, so only what may be a meter counts."""
    if not _may_end(track) or (track.unit and not is_metered(track.unit)):
        return False
    ends = np.array([track.stamps.min(), track.stamps.max()])
    if track.clock is Clock.UTC:
        ends = ticks(times_at(ends, zone_of(track.zone or "UTC")).tz_localize(None))
    first, last = ends % DAY
    return bool(first and not last and first == usual_step(track.stamps))
