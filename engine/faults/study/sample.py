"""The user's table as labelled hours."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from engine.faults.custom.model import Feature, features_of, hourly
from engine.faults.study import fields
from engine.faults.study.columns import channels_of
from engine.faults.study.labels import UNKNOWN, labels_of
from engine.faults.study.timeline import Timeline, timeline_of
from engine.inputs.fields import as_text
from engine.inputs.frames import Flags, Floats, Ints, to_frame
from engine.inputs.words import counted, key
from engine.learning.own_records import OwnRecords
from engine.learning.screening import require_rows, require_variety
from engine.learning.study import SPLIT_BY, Choices, Pick
from engine.site.series.channel import DAY, HOUR, Source, Track
from engine.site.series.joining import join
from engine.site.series.readings import Readings
from engine.site.series.units import unit_in

FEWEST_HOURS = 48
SEED = 2023


@dataclass(frozen=True)
class Sample:
    frame: pd.DataFrame
    """The channels by hour."""
    about: pd.DataFrame
    """For each hour: `code`, `grade`, `stream`, `date`, `building` and `run`."""
    units: dict[str, str]
    classes: list[str]
    has_healthy: bool
    timed: bool
    step_s: int
    fewest_hours: int
    """A day with fewer is not judged."""
    headers: Mapping[str, str]
    """What the file calls the building and the run."""
    picks: list[Pick]
    notes: list[str]

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def codes(self) -> Ints:
        return self.about["code"].to_numpy()

    @property
    def days(self) -> Ints:
        """A number for each day of each building and run."""
        return np.asarray(self.frame.index.to_numpy() // DAY)

    @property
    def day_count(self) -> int:
        return len(np.unique(self.days))

    @property
    def faults(self) -> range:
        return range(self.has_healthy, len(self.classes))

    @cached_property
    def features(self) -> tuple[list[Feature], Floats]:
        return features_of(self.frame, self.units, timed=self.timed)

    def only(self, hours: Flags) -> "Sample":
        return replace(
            self, frame=self.frame[hours], about=self.about[hours].reset_index(drop=True)
        )

    def thinned(self, most_days: int) -> "Sample":
        """Whole days at random. A rare class keeps all of its days."""
        codes = self.about["code"].groupby(self.days).max().sample(frac=1, random_state=SEED)
        turns = codes.groupby(codes).cumcount().sort_values(kind="stable")
        return self.only(np.isin(self.days, turns.index[:most_days]))


def sample_of(records: OwnRecords, choices: Choices) -> Sample:
    records = _with_run(records, choices.picks.get(SPLIT_BY, ""))
    table = to_frame(records.fields, records.columns)
    require_rows(len(table), FEWEST_HOURS, "row", "in the table")
    labels = labels_of(records, table, choices)
    line = timeline_of(records, table, labels)
    require_rows(int((labels.codes[line.rows] != UNKNOWN).sum()), FEWEST_HOURS, "row", "labelled")
    screened = channels_of(records, table, labels, line)
    readings = _readings(records.name, table[screened.kept], line)
    frame = hourly({channel.name: channel for channel in readings})
    at = np.searchsorted(line.stamps, frame.index + HOUR // 2, "right").clip(min=1) - 1
    rows = line.rows[at]
    about = pd.DataFrame({"code": labels.codes[rows], "grade": labels.grades[rows]})
    about["stream"] = line.streams[at]
    about["date"] = line.dates[at] + (frame.index // DAY - line.stamps[at] // DAY) * line.timed
    for name in (fields.BUILDING.name, fields.RUN.name):
        about[name] = table[name].str.casefold().to_numpy()[rows] if name in table else ""
    labelled = (about["code"] != UNKNOWN).to_numpy()
    hours = pd.Series(labelled).groupby(frame.index // DAY).transform("sum").to_numpy()
    require_rows(int(labelled.sum()), FEWEST_HOURS, "hour", "of labelled readings")
    fewest = max(int(np.median(hours[labelled])) // 2, 1) if line.timed else 1
    kept = labelled & (hours >= fewest)
    notes = [*labels.notes, *line.notes, *screened.notes(records.header)]
    if short := int(labelled.sum() - kept.sum()):
        notes.append(f"Left out as a small part of their day: {counted(short, 'hour')}.")
    present, codes = np.unique(about["code"][kept], return_inverse=True)
    classes = [labels.classes[code] for code in present]
    require_variety(pd.Series(classes, dtype=object), "What is left of the table")
    if lost := [name for name in labels.classes if name not in classes]:
        notes.append(f"Left out as too brief to learn: {', '.join(lost)}.")
    return Sample(
        frame[kept],
        about[kept].assign(code=codes).reset_index(drop=True),
        {channel.name: channel.unit for channel in readings},
        classes,
        labels.has_healthy and labels.classes[0] in classes,
        line.timed,
        int(line.steps.max()),
        fewest,
        records.headers,
        labels.picks,
        notes,
    )


def _with_run(records: OwnRecords, asked: str) -> OwnRecords:
    """Any other column that the user splits by names the runs, if none does yet."""
    column, run = next((n for n in records.others if key(n) == key(asked)), ""), fields.RUN.name
    if not column or run in records.columns:
        return records
    columns = dict(records.columns)
    columns[run] = [as_text(cell) or None for cell in columns.pop(column)]
    return replace(records, columns=columns, headers={**records.headers, run: column})


def _readings(name: str, channels: pd.DataFrame, line: Timeline) -> Readings:
    """Units and registers are settled as they will be in a file that is diagnosed."""
    lengths = line.steps if np.ptp(line.steps) or not line.timed else None
    tracks = (
        Track(str(c), unit_in(c), line.stamps, channels[c].to_numpy()[line.rows], lengths=lengths)
        for c in channels
    )
    return Readings(tuple(join([Source(name, (one,))], "", {}).channels[0] for one in tracks))
