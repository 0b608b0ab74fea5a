"""The files of one building as one set of channels, on one clock and each meter once."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from engine.inputs.frames import Flags
from engine.inputs.problems import InputError
from engine.inputs.words import counted, key, listed, some_of
from engine.site.series import clocks
from engine.site.series.channel import (
    DAY,
    MOST_STATES,
    Channel,
    Clock,
    Source,
    Ticks,
    Track,
    check_count,
    times_at,
)
from engine.site.series.fields import not_a_zone, zone_of
from engine.site.series.intervals import ChannelBuilder, some_times
from engine.site.series.readings import Readings
from engine.site.series.roles import fuel_of, is_same_use
from engine.site.series.units import bare_name

_NAMED = 3


class ZoneNeeded(InputError):
    """The files keep different clocks, and only the building's zone can line them up."""


def join(sources: Sequence[Source], timezone: str, units: Mapping[str, str]) -> Readings:
    """`units` are the user's corrections, by channel."""
    check_count(" with ".join(s.name for s in sources), sum(s.size for s in sources))
    zone = _zone(sources, timezone)
    parts: dict[str, list[list[Channel]]] = {}
    notes: list[str] = []
    for source in sources:
        notes += source.notes
        remarks: dict[str, list[str]] = {}
        settled = []
        for track in _on_one_clock(source, zone, notes) if zone else source.tracks:
            own_name = _with_file(track.name, source.name)
            correction = units.get(own_name) or _correction(units, track.name)
            work = ChannelBuilder(track, source.name, zone, correction)
            settled.append((work.channel(), own_name, work.notes))
        held = _held_to_the_end([channel for channel, _, _ in settled])
        for channel, (_, own_name, its_notes) in zip(held, settled, strict=True):
            if (name := _file_under(parts, channel, own_name)) != channel.name:
                its_notes.append(f"not the same as another of that name, so named “{name}”")
            for remark in its_notes:
                remarks.setdefault(remark, []).append(f"“{channel.name}”")
        notes += [
            f"{source.name}, {some_of(names, _NAMED)}: {text}." for text, names in remarks.items()
        ]
    channels = tuple(_merged(its, notes) for namesakes in parts.values() for its in namesakes)
    local = bool(timezone) or _keep_local_time(sources, zone)
    return Readings(channels, tuple(dict.fromkeys(notes)), local)


def _with_file(name: str, file: str) -> str:
    return f"{name} ({PurePath(file).stem})"


def with_namesakes_apart(sources: Sequence[Source], joined: Readings) -> list[Source] | None:
    """The files with every meter that shares its name called after its file, so that the bare name
    picks none of them. For files given together: one that is added later must leave the earlier
    one the name that settings already use. None if no name is shared."""
    names = set(joined.names)
    shared = {
        track.name.casefold()
        for source in sources
        for track in source.tracks
        if _with_file(track.name, source.name) in names
    }

    def renamed(track: Track, file: str) -> Track:
        if track.name.casefold() not in shared:
            return track
        pattern = rf"{re.escape(track.name)}( \(.*\))?"
        own = (c for c in joined if file in c.source.split(", "))
        meter = next((c for c in own if re.fullmatch(pattern, c.name, re.I)), None)
        first_file = meter.source.partition(", ")[0] if meter else file
        return replace(track, name=_with_file(track.name, first_file))

    if not shared:
        return None
    return [replace(s, tracks=tuple(renamed(t, s.name) for t in s.tracks)) for s in sources]


def _on_one_clock(source: Source, zone: dt.tzinfo, notes: list[str]) -> list[Track]:
    """Its tracks, each known to be on the building's clock, its standard time or UTC."""
    moved: dict[tuple[int, str], Track] = {}
    tracks = []
    for track in source.tracks:
        track = clocks.by_number(track, zone) if track.numbered else track
        if (shared := (id(track.stamps), track.zone)) not in moved or track.numbered:
            moved[shared] = clocks.from_named_clock(track, zone)
        same = track.clock if track.clock is not Clock.LOCAL else moved[shared].clock
        tracks.append(replace(track, stamps=moved[shared].stamps, clock=same))
    if not clocks.keeps_standard_time(tracks, zone):
        return tracks
    notes.append(
        f"{source.name} reads on through the hour that the clock skips in spring, "
        "so its times were taken as standard time all year."
    )
    return [replace(t, clock=Clock.STANDARD) if t.clock is Clock.LOCAL else t for t in tracks]


def _keep_local_time(sources: Sequence[Source], zone: dt.tzinfo | None) -> bool:
    """Whether the files' own clock can be trusted for the time of day in the building."""
    tracks = {id(track.stamps): track for source in sources for track in source.tracks}.values()
    if not zone:
        return not any(map(clocks.lags_in_summer, tracks))
    doubtful = (clocks.may_ignore_summer_time(track.stamps, zone) for track in tracks)
    return str(zone) != "UTC" and not any(doubtful)


def _held_to_the_end(channels: list[Channel]) -> list[Channel]:
    """A state's last entry stands until its file ends, and it takes the file's finest step."""
    filled = [channel for channel in channels if len(channel.values)]
    if not any(channel.held for channel in filled):
        return channels
    end = max(int(channel.ends[-1]) for channel in filled)
    step = max(min(channel.step for channel in filled), pd.Timedelta(minutes=1))

    def extended(channel: Channel) -> Channel:
        is_state = channel.values.nunique() <= MOST_STATES and not channel.is_amount
        until = np.append(channel.ends[:-1], end) if is_state else channel.ends
        return replace(channel, step=step, until=until)

    return [extended(one) if one.held and len(one.values) else one for one in channels]


def _correction(units: Mapping[str, str], name: str) -> str:
    return units.get(name) or next((u for given, u in units.items() if means(given, name)), "")


def means(given: str, name: str) -> bool:
    """Whether a user's words name the channel: in any case, without its unit, or with `*`."""
    pattern = re.escape(given).replace(r"\*", ".*")
    same = key(given) in (key(name), key(bare_name(name)))
    return same or bool(re.fullmatch(pattern, name, re.IGNORECASE))


def _zone(sources: Sequence[Source], timezone: str) -> dt.tzinfo | None:
    if timezone:
        if zone := zone_of(timezone):
            return zone
        raise InputError(not_a_zone(timezone))
    tracks = [(source.name, track) for source in sources for track in source.tracks]
    zoned = [t for _, t in tracks if t.zone and not clocks.is_abbreviation(t.zone)]
    if named := {t.zone for t in zoned if t.clock is Clock.LOCAL and not t.zone.startswith("UTC")}:
        return zone_of(min(named))
    zones = sorted({track.zone for track in zoned})
    timed = {id(track.stamps): (name, track) for name, track in tracks}.values()
    clocks_kept = {
        Clock.UTC if track.zone.startswith("UTC") else track.clock: name
        for name, track in timed
        if track.clock is Clock.UTC or clocks.usual_step(track.stamps) < DAY
    }
    days_against_utc = zones == ["UTC"] and any(
        t.clock is not Clock.UTC and t.zone != "UTC" for _, t in tracks
    )
    if len(clocks_kept) > 1 or days_against_utc:
        raise ZoneNeeded(
            f"{listed(dict.fromkeys(name for name, _ in tracks))} keep different clocks. To line "
            "them up, give the building's town or time zone (on the command line, --timezone)."
        )
    # Rules for summer time say more than an offset, and an offset more than UTC.
    return zone_of(min(zones, key=lambda z: (z == "UTC", z.startswith("UTC")))) if zones else None


def _file_under(parts: dict[str, list[list[Channel]]], channel: Channel, own_name: str) -> str:
    """Puts it with the other parts of its meter, and gives the name that it then has."""
    namesakes = parts.setdefault(channel.name.casefold(), [])
    for its in namesakes:
        if all(_is_same_meter(part, channel) for part in its):
            its.append(channel)
            return channel.name
    name = own_name if namesakes else channel.name
    if any(its[0].name == name for its in namesakes):
        name = f"{own_name} {len(namesakes)}"
    namesakes.append([replace(channel, name=name)])
    return name


def _differing(one: Channel, other: Channel) -> tuple[Ticks, int]:
    """The times at which both have a reading and disagree, and how many times they share."""
    shared, ours, theirs = np.intersect1d(one.starts, other.starts, True, return_indices=True)
    agree = np.isclose(one.values.to_numpy()[ours], other.values.to_numpy()[theirs], rtol=1e-4)
    return shared[~agree], len(shared)


def _is_same_meter(one: Channel, other: Channel) -> bool:
    """Of one unit and fuel, and mostly agreeing wherever they overlap."""
    fuels = {fuel_of(one), fuel_of(other)} - {""}
    if one.unit != other.unit or len(fuels) > 1:
        return False
    if not len(one.values) or not len(other.values):
        return True
    if one.ends[-1] <= other.starts[0] or other.ends[-1] <= one.starts[0]:
        return True
    differing, shared = _differing(one, other)
    if one.step != other.step and one.is_amount and shared:
        return is_same_use(one, other)
    return len(differing) <= shared / 2


def _merged(parts: list[Channel], notes: list[str]) -> Channel:
    """One channel from several files, whatever their order. Where they overlap the finer readings
    stand, then those of the file that reaches later, which may have been revised."""
    if len(filled := [part for part in parts if len(part.values)]) < 2:
        return replace(filled[0], name=parts[0].name) if filled else parts[0]

    def precedence(part: Channel) -> tuple[pd.Timedelta, int]:
        return -part.step, int(part.ends[-1])

    filled.sort(key=precedence)
    whole, disputed = filled[0], []
    for number, part in enumerate(filled[1:], 1):
        rivals = [other for other in filled[:number] if precedence(other) == precedence(part)]
        disputed += [_differing(other, part)[0] for other in rivals]
        if not rivals and whole.step == part.step and (count := len(_differing(whole, part)[0])):
            replaced = f"{counted(count, 'reading')} replaced different ones of an earlier file"
            notes.append(f"{part.source}, “{part.name}”: {replaced}.")
        whole = _overlaid(whole, part)
    if disputed and len(times := np.unique(np.concatenate(disputed))):
        when = some_times(times, whole.times.tz)
        notes.append(f"“{parts[0].name}”: its files differ, so these were left out: {when}.")
        whole = whole.keeping(~np.isin(whole.starts, times))
    source = ", ".join(dict.fromkeys(part.source for part in parts))
    fuel = next((part.fuel for part in parts if part.fuel), "")
    return replace(whole, name=parts[0].name, source=source, fuel=fuel)


def _overlaid(under: Channel, over: Channel) -> Channel:
    """`under` keeps the readings that touch none of `over`. Those that `over` covers only in part
    stand in its place, so that no energy is lost at its edges."""
    if over.step < under.step and over.is_amount:
        edges = np.column_stack([under.starts, under.ends]).ravel()
        in_part = np.isnan(over.between(edges, summed=True)[::2])
        over = over.keeping(_clear_of(over, under.keeping(in_part)))
    kept = _clear_of(under, over)
    starts = np.append(under.starts[kept], over.starts)
    order = np.argsort(starts)
    values = np.append(under.values.to_numpy()[kept], over.values.to_numpy())[order]
    return replace(
        under,
        values=pd.Series(values, times_at(starts[order], over.times.tz), name=under.values.name),
        step=max(under.step, over.step) if kept.any() else over.step,
        until=np.append(under.ends[kept], over.ends)[order],
    )


def _clear_of(channel: Channel, other: Channel) -> Flags:
    after = np.searchsorted(other.ends, channel.starts, "right")
    return np.asarray(np.append(other.starts, np.iinfo(np.int64).max)[after] >= channel.ends)
