"""The files of one building as one set of channels."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from engine.inputs.problems import InputError
from engine.inputs.words import counted, key, listed, some_of
from engine.meters.series import clocks
from engine.meters.series.channel import DAY, Channel, times_at
from engine.meters.series.fields import zone_of
from engine.meters.series.readings import Readings
from engine.meters.series.settling import Settling
from engine.meters.series.standard_time import keeps_standard_time
from engine.meters.series.tracks import Clock, Source, check_count
from engine.meters.series.units import bare_name

_NAMED = 3


class ZoneNeeded(InputError):
    """The files keep different clocks, and only the building's zone can line them up."""


def join(sources: Sequence[Source], timezone: str, units: Mapping[str, str]) -> Readings:
    """`units` are the user's corrections, by channel."""
    check_count(" with ".join(s.name for s in sources), sum(s.size for s in sources))
    zone = _zone(sources, timezone)
    channels: dict[str, Channel] = {}
    notes: list[str] = []
    for source in sources:
        notes += source.notes
        tracks = tuple(
            clocks.by_number(t, zone) if zone and t.numbered else t for t in source.tracks
        )
        if zone and keeps_standard_time(tracks, zone):
            tracks = tuple(
                replace(t, clock=Clock.STANDARD) if t.clock is Clock.LOCAL else t for t in tracks
            )
            notes.append(
                f"{source.name} reads on through the hour that the clock skips in spring, "
                "so its times were taken as standard time all year."
            )
        remarks: dict[str, list[str]] = {}
        for track in tracks:
            own_name = f"{track.name} ({PurePath(source.name).stem})"
            correction = units.get(own_name) or _correction(units, track.name)
            work = Settling(track, source.name, zone, correction)
            channel = work.channel()
            earlier = channels.get(track.name.casefold())
            merged = _merged(earlier, channel, work.notes) if earlier else channel
            if merged is None:
                merged = replace(channel, name=own_name)
                work.notes.append(f"not the same as that of another file, so named “{own_name}”")
            channels[merged.name.casefold()] = merged
            for remark in work.notes:
                remarks.setdefault(remark, []).append(f"“{track.name}”")
        notes += [
            f"{source.name}, {some_of(names, _NAMED)}: {text}." for text, names in remarks.items()
        ]
    return Readings(tuple(channels.values()), tuple(notes))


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
        raise InputError(f"“{timezone}” is not a time zone. Name one like America/Toronto.")
    tracks = [(source.name, track) for source in sources for track in source.tracks]
    zones = list(dict.fromkeys(track.zone for _, track in tracks if track.zone))
    timed = {id(track.stamps): (name, track) for name, track in tracks}.values()
    clocks_kept = {
        track.clock: name
        for name, track in timed
        if track.clock is Clock.UTC or clocks.usual_step(track.stamps) < DAY
    }
    days_against_utc = zones == ["UTC"] and any(t.clock is not Clock.UTC for _, t in tracks)
    if len(clocks_kept) > 1 or days_against_utc:
        raise ZoneNeeded(
            f"{listed(dict.fromkeys(name for name, _ in tracks))} keep different clocks. To line "
            "them up, give the building's time zone (on the command line, --timezone)."
        )
    return zone_of(min(zones, key=lambda name: name == "UTC")) if zones else None


def _merged(earlier: Channel, later: Channel, notes: list[str]) -> Channel | None:
    """More of the same channel, the later file standing where they overlap. None if it is not."""
    shared, old, new = np.intersect1d(earlier.starts, later.starts, True, return_indices=True)
    values = earlier.values.to_numpy(), later.values.to_numpy()
    differ = int((~np.isclose(values[0][old], values[1][new], rtol=1e-4)).sum())
    if earlier.unit != later.unit or differ > len(shared) / 2:
        return None
    if differ:
        notes.append(f"{counted(differ, 'reading')} replaced different ones of an earlier file")
    after = np.searchsorted(later.ends, earlier.starts, "right")
    kept = np.append(later.starts, np.iinfo(np.int64).max)[after] >= earlier.ends
    starts = np.append(earlier.starts[kept], later.starts)
    order = np.argsort(starts)
    times = times_at(starts[order], later.times.tz)
    return replace(
        earlier,
        values=pd.Series(np.append(values[0][kept], values[1])[order], times, name=earlier.name),
        step=max(earlier.step, later.step),
        until=np.append(earlier.ends[kept], later.ends)[order],
        source=f"{earlier.source}, {later.source}",
    )
