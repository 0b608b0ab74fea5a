"""Readings from files."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.api.options import DateOptions, Say, entry, several
from engine.inputs.problems import Cell, InputError, Row, with_cells
from engine.readers.series.questions import SeriesAnswers
from engine.site.series import fields
from engine.site.series.units import KWH, is_known_unit, lacking, unit_of_correction

if TYPE_CHECKING:
    from engine.site.series.readings import Readings

Day = str | dt.date | None


@dataclass(frozen=True, kw_only=True)
class SeriesOptions(DateOptions):
    timezone: str | None = None
    unit: Mapping[str, str] | Sequence[str] = ()
    exclude: Sequence[str] = ()
    decimal: str | None = None
    interval_ending: bool | None = None
    start: dt.datetime | None = None


def excluded_periods(options: SeriesOptions) -> Cell:
    return entry(fields.EXCLUDED, "exclude", "; ".join(several(options.exclude)) or None)


def series_values(paths: Sequence[Path], options: SeriesOptions, say: Say) -> Row:
    """The cells of a site that holds these files, joined. Says how they were read."""
    from engine.readers.series.reading import read_source
    from engine.site.series.joining import means, with_namesakes_apart
    from engine.site.series.stored import attach, readings_in

    values: Row = {
        fields.TIMEZONE.name: entry(fields.TIMEZONE, "timezone", options.timezone or None),
        fields.EXCLUDED.name: excluded_periods(options),
    }
    units = fields.corrections_in("\n".join(several(options.unit)))
    for_all = [one for one in several(options.unit) if "=" not in one]
    if "" in units and not (for_all and all(map(_is_converted, for_all))):
        raise InputError("--unit: write it like kWh, or like TEMP=F for one channel.")
    units.pop("", None)
    answers = SeriesAnswers(
        options.date_order, options.decimal, options.interval_ending, options.start
    )
    sources = [read_source(path, answers) for path in paths]
    values[fields.READINGS.name] = attach(sources)
    bare = [t.name for source in sources for t in source.tracks if not t.unit]
    bare = [name for name in bare if not any(means(given, name) for given in units)]
    for unit in for_all:
        if not (names := lacking(unit, bare)):
            say(f"--unit: no channel lacks a unit like {unit}, so it was not used.")
        units |= dict.fromkeys(names, unit)
    values = with_cells(values, {fields.UNITS.name: fields.corrections_cell(units)})
    found = readings_in(values)
    if apart := with_namesakes_apart(sources, found):
        say("Meters of one name disagree, so each is named after its file.")
        values[fields.READINGS.name] = attach(apart)
        found = readings_in(values)
    for given, unit in units.items():
        if not any(means(given, name) for name in found.names):
            raise InputError(f"--unit: {found.lacks(given)}")
        if not _is_converted(unit):
            say(f"--unit: “{unit}” is not a unit that is converted; it is only a label.")
    say(*found.notes)
    return values


def _is_converted(correction: str) -> bool:
    return is_known_unit(unit_of_correction(correction) or KWH)


def read(paths: Sequence[Path], options: SeriesOptions, say: Say) -> Readings:
    from engine.site.series.stored import readings_in

    return readings_in(series_values(paths, options, say))
