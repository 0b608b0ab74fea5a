"""The rows of every building and run laid end to end on one clock, each day whole."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.faults.study import fields
from engine.faults.study.labels import Labels
from engine.inputs.dates import ORDERS, day_order
from engine.inputs.frames import Floats, Ints
from engine.inputs.problems import InputError
from engine.inputs.words import counted
from engine.learning.own_records import OwnRecords
from engine.readers.series.moments import read_moments
from engine.site.series.channel import DAY, HOUR
from engine.site.series.clocks import usual_step

_GROUPS = (fields.BUILDING.name, fields.RUN.name)
_FEW_REPEATS = 0.05


@dataclass(frozen=True)
class Timeline:
    rows: Ints
    """The table's rows that are used, in the order of `stamps`."""
    stamps: Ints
    """Seconds. The time of day is the row's own; the day is only a place in the line."""
    steps: Ints
    """The seconds that each row lasts."""
    streams: Ints
    """Rows of one building and run share a number."""
    dates: Ints
    """Days since 1970, or without times a number for each entry of the day column."""
    timed: bool
    notes: list[str]


def timeline_of(records: OwnRecords, table: pd.DataFrame, labels: Labels) -> Timeline:
    column = next((f.name for f in (fields.TIME, fields.END) if f.name in table), "")
    walls = _wall_times(table, column, records.header(column)) if column else None
    if walls is None:
        return _untimed(records, table, labels)
    known = np.flatnonzero(np.isfinite(walls))
    notes = []
    if lost := len(walls) - len(known):
        example = table[column][np.isnan(walls)].iloc[0]
        like = f", like “{example}”" * bool(example)
        notes.append(f"Left out as having no time that can be read: {counted(lost, 'row')}{like}.")
    line = pd.DataFrame({"at": walls[known].astype(np.int64)}, known)
    line["stream"] = _streams(table.iloc[known], line["at"], labels.codes[known])
    if repeats := int((twice := line.duplicated()).sum()):
        notes.append(f"Left out as repeating an earlier row's time: {counted(repeats, 'row')}.")
    line = line[~twice].sort_values(["stream", "at"])
    by_stream = line.groupby("stream")["at"]
    steps = by_stream.transform(lambda at: usual_step(at.to_numpy()) or HOUR).to_numpy()
    if steps.max() > DAY:
        raise InputError("The readings are more than a day apart. Hourly or finer ones are best.")
    starts = line["at"].to_numpy() - steps * (column == fields.END.name)
    streams, dates = line["stream"].to_numpy(), starts // DAY
    days = np.where(np.diff(streams, prepend=0), 2, np.diff(dates, prepend=dates[0]).clip(max=2))
    stamps = days.cumsum() * DAY + starts % DAY
    return Timeline(line.index.to_numpy(), stamps, steps, streams, dates, True, notes)


def _wall_times(table: pd.DataFrame, column: str, header: str) -> Floats | None:
    """Seconds on the file's own clock, or None if the column does not tell them."""
    cells = table[column].to_numpy(object)
    moments = read_moments(cells)
    clock = moments.clock
    if np.isnan(np.fmin(*moments.days.values())).all():
        if fields.DAY.name not in table or np.isnan(clock).all():
            return None
        moments = read_moments(cells := table[fields.DAY.name].to_numpy(object))
    else:
        clock = np.nan_to_num(clock)
    first, second = (moments.days[order] for order in ORDERS)
    if np.array_equal(first, second, equal_nan=True):
        return None if np.isnan(first).all() else first + clock
    if not (order := day_order(set(cells))):
        raise InputError(
            f"“{header}”: is “{cells[np.argmax(first != second)]}” day first or month first? No "
            "date in the table tells. Write dates like 2024-03-31."
        )
    return moments.days[order] + clock


def _numbered(table: pd.DataFrame, names: tuple[str, ...], *more: Ints) -> Ints:
    keys = [np.zeros(len(table)), *(table[name].to_numpy() for name in names if name in table)]
    return np.asarray(table.groupby([*keys, *more], sort=False).ngroup(), np.int64)


def _streams(table: pd.DataFrame, times: pd.Series, codes: Ints) -> Ints:
    """Runs that share a calendar and have no names differ in their labels, or start over."""
    named = (*_GROUPS, fields.SEVERITY.name)
    streams = _numbered(table, _GROUPS)
    for attempt in (streams, _numbered(table, named, codes)):
        repeats = pd.DataFrame({"stream": attempt, "at": times}).duplicated()
        if repeats.mean() <= _FEW_REPEATS:
            return attempt
    passes = np.asarray(times.groupby([attempt, times.to_numpy()]).cumcount(), np.int64)
    return _numbered(table, named, codes, passes)


def _untimed(records: OwnRecords, table: pd.DataFrame, labels: Labels) -> Timeline:
    groups = (*_GROUPS, fields.DAY.name)
    if not any(name in table for name in groups):
        times = [table[f.name].iloc[0] for f in (fields.TIME, fields.END) if f.name in table]
        like = f" (“{times[0]}” is not one)" if times else ""
        raise InputError(
            f"{records.name} has no column of dates and times{like}, nor of the day, run or "
            "building. Without one, rows could only be held out at random, which flatters any "
            "model."
        )
    streams = _numbered(table, groups, labels.codes)
    rows = np.argsort(streams, kind="stable")
    place = pd.Series(streams[rows]).groupby(streams[rows]).cumcount().to_numpy()
    stamps = np.cumsum(place % 24 == 0) * DAY + place % 24 * HOUR
    note = (
        "The table has no times, so each row is taken as one hour and judged without the rest "
        "of its day."
    )
    dates = _numbered(table, (fields.DAY.name,))[rows]
    return Timeline(rows, stamps, np.full(len(rows), HOUR), streams[rows], dates, False, [note])
