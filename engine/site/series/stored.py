"""A site's readings: the files' tracks as an attachment, read with the site's settings."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from engine.inputs.attachments import Attachment
from engine.inputs.fields import as_text
from engine.inputs.problems import Cell, InputError, Problem, Row
from engine.site import array_files
from engine.site.series.channel import Clock, Source, Track, check_count
from engine.site.series.fields import (
    EXCLUDED,
    READINGS,
    UNITS,
    corrections_in,
    periods_in,
    zone_name_in,
)
from engine.site.series.joining import join
from engine.site.series.readings import Readings

_INDEX = "readings.json"
_ARRAYS = ("stamps", "values", "lengths")


def attach(sources: Sequence[Source]) -> Attachment:
    """An array that tracks share is stored once."""
    arrays: dict[str, np.ndarray] = {}
    names: dict[int, str] = {}

    def plain(part: object) -> object:
        if not isinstance(part, np.ndarray):
            return vars(part)
        arrays[names.setdefault(id(part), f"{len(names)}.npy")] = part
        return names[id(part)]

    index = json.dumps(list(sources), default=plain)
    return array_files.attached(", ".join(s.name for s in sources), _INDEX, index, arrays)


@lru_cache(maxsize=4)
def sources_of(attachment: Attachment) -> tuple[Source, ...]:
    with array_files.opened(attachment, _INDEX, "a set of readings") as (index, arrays):

        def track(saved: dict[str, Any]) -> Track:
            loaded: dict[str, Any] = {part: arrays[saved[part]] for part in _ARRAYS if saved[part]}
            return replace(Track(**saved | loaded), clock=Clock(saved["clock"]))

        return tuple(
            Source(saved["name"], tuple(map(track, saved["tracks"])), tuple(saved["notes"]))
            for saved in index
        )


def to_attachment(readings: Readings, name: str = "Readings") -> Attachment:
    """For readings that were made in code rather than read from files."""
    clock, zone = (Clock.UTC, str(readings.zone)) if readings.zone else (Clock.LOCAL, "")
    tracks = (
        Track(
            c.name,
            c.unit,
            c.starts,
            c.values.to_numpy(float),
            clock,
            zone,
            lengths=c.ends - c.starts,
            fuel=c.fuel,
        )
        for c in readings
    )
    return attach([Source(name, tuple(tracks), readings.notes)])


@lru_cache(maxsize=4)
def readings_of(attachment: Attachment, timezone: str = "", units: str = "") -> Readings:
    """Cached, and shared between callers: never change its arrays."""
    return join(sources_of(attachment), timezone, corrections_in(units))


def all_readings_in(values: Row) -> Readings:
    """A record's readings in its time zone and corrected units, excluded periods and all."""
    attachment = values.get(READINGS.name)
    if not isinstance(attachment, Attachment):
        raise InputError("Add a file of readings on the Building tab.")
    return readings_of(attachment, zone_name_in(values), as_text(values.get(UNITS.name)))


def readings_in(values: Row) -> Readings:
    """What a calculation uses: a record's readings without its excluded periods."""
    excluded = values.get(EXCLUDED.name)
    if isinstance(excluded, Problem):
        raise InputError(f"{EXCLUDED.label}: {excluded.message}")
    return all_readings_in(values).without(periods_in(excluded))


def with_sources(attachment: Cell, added: Sequence[Source]) -> Attachment:
    """A file that is there already, with the same readings, is not added twice."""
    sources = list(sources_of(attachment)) if isinstance(attachment, Attachment) else []
    for source in added:
        if all(attach([s]) != attach([source]) for s in sources if s.name == source.name):
            sources.append(source)
    check_count(" with ".join(s.name for s in sources), sum(s.size for s in sources))
    return attach(sources)


def without_source(attachment: Attachment, index: int) -> Attachment | None:
    kept = [source for at, source in enumerate(sources_of(attachment)) if at != index]
    return attach(kept) if kept else None


def with_ending(attachment: Attachment, index: int, ending: bool) -> Attachment:
    """With one file's times taken as the end, or the start, of their intervals."""
    sources = list(sources_of(attachment))
    tracks = tuple(replace(track, ending=ending) for track in sources[index].tracks)
    sources[index] = replace(sources[index], tracks=tracks)
    return attach(sources)
