"""The time of each row of a table, its clock, and whether it starts or ends its interval."""

import re
from dataclasses import dataclass, replace

import numpy as np

from engine.inputs.fields import as_text
from engine.inputs.frames import Flags
from engine.inputs.words import words
from engine.meters.series.channel import DAY, Floats, Ticks
from engine.meters.series.clocks import usual_step
from engine.meters.series.formats.numbers import read_numbers
from engine.meters.series.formats.table import Column, Table
from engine.meters.series.formats.time_columns import TimeColumns, is_end, rounded_up, spoken
from engine.meters.series.formats.zones import zone_with
from engine.meters.series.questions import Answers
from engine.meters.series.tracks import Clock, Track

_STANDARD = re.compile(r"\b(lst|hnl|standard time|heure normale)\b")
_ENDING = re.compile(r"(hour|interval|period) ending")


@dataclass(frozen=True, eq=False)
class Timing:
    columns: frozenset[int]
    """Those that hold times rather than readings."""
    main: Column
    known: Flags
    stamps: Ticks
    clock: Clock = Clock.LOCAL
    zone: str = ""
    ending: bool = False
    lengths: Ticks | None = None
    numbered: bool = False
    held: bool = False

    def part(self, rows: Flags | slice | Ticks) -> "Timing":
        lengths = None if self.lengths is None else self.lengths[rows]
        return replace(self, known=self.known[rows], stamps=self.stamps[rows], lengths=lengths)

    def track(self, name: str, unit: str, values: Floats) -> Track:
        how = (self.clock, self.zone, self.ending, self.lengths, self.held, self.numbered)
        return Track(name, unit, self.stamps, values, *how)


def read_timing(table: Table, answers: Answers) -> Timing | None:
    times = TimeColumns(table, answers)
    clock, lengths = None, None
    if main := times.pick("moments", "dates"):
        if times.kinds[main] == "dates":
            clock = times.pick("clocks") or times.slot_column(main.cells)
        wall, moments = times.wall(main, clock)
        offsets = times.offsets(main, clock, wall, moments.offset)
        lengths = None if is_end(clock or main) else times.lengths(main, clock, wall)
        closes_the_day = moments.clock >= DAY - 60
        ending = (moments.clock == DAY).any() and not (moments.clock == 0).any()
        ending = ending or closes_the_day.all() or is_end(clock or main)
    elif found := times.without_dates():
        (main, wall), ending = found, times.hour_ending
        offsets = np.full(len(wall), np.nan)
    else:
        return None
    if not (known := ~np.isnan(wall)).any():
        return None
    titles = " ".join(" ".join(words(as_text(cell))) for row in table.above for cell in row)
    ending = ending or bool(_ENDING.search(titles)) or answers.ending
    step = usual_step(wall[known][:5_000].astype(np.int64))
    dates_only = not clock and times.kinds.get(main) == "dates"
    if (
        dates_only
        and is_end(main)
        and (days := table.named("days", "noofdays", "billdays", "jours"))
    ):
        times.used.add(days.index)
        lengths = read_numbers(days, ".").values * DAY
    elif (
        (dates_only and step == DAY and not answers.ending) or times.numbered or lengths is not None
    ):
        ending = False  # a day that ends on a date is that date
    wall = rounded_up(wall, step) if ending else wall
    kept = Clock.STANDARD if _STANDARD.search(f"{spoken(main)} {spoken(clock)}") else Clock.LOCAL
    zone = ""
    if not np.isnan(offsets[known]).all() and not (
        dates_only and step >= DAY and not offsets.any()
    ):
        wall, kept = wall - offsets, Clock.UTC
        known = ~np.isnan(wall)
        zone = zone_with(wall[known].astype(np.int64), offsets[known].astype(np.int64))
    if lengths is not None:
        known &= lengths > 0
    whole = None if lengths is None else np.nan_to_num(lengths).astype(np.int64)
    blamed = clock if clock and np.isnan(moments.clock[~known]).any() else main
    stamps, used = np.nan_to_num(wall).astype(np.int64), frozenset(times.used)
    return Timing(used, blamed, known, stamps, kept, zone, bool(ending), whole, times.numbered)
