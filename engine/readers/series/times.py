"""Finding the time of each row of a table of readings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.inputs.dates import SERIAL_DAYS, month_number
from engine.inputs.frames import Flags
from engine.inputs.words import phrase_of
from engine.readers.series import titles
from engine.readers.series.cells import is_date, is_number, names_a_time
from engine.readers.series.moments import (
    Moments,
    offset_in,
    order_of,
    read_moment,
    read_moments,
)
from engine.readers.series.numbers import read_numbers
from engine.readers.series.questions import SeriesAnswers
from engine.readers.series.slots import (
    clock_of_digits,
    numbered_in_words,
    rounded_up,
    slot_length,
    slot_times,
)
from engine.readers.series.table import Cells, Column, Table
from engine.site.series.channel import DAY, HOUR, Clock, Floats, Ticks, Track, ticks
from engine.site.series.clocks import usual_step, zone_with

_ENDS = re.compile(r"\b(end(ing|ed|s)?|fin|to|until|he|end(date|time))\b")
_IN_UTC = re.compile(r"(?i)(?<![a-z])(utc|gmt|zulu)\s*([-+−]\s?\d[\d:]*)?")
_ZONE_LABEL = r"time ?zone\b|\btz\b|time(stamp)?s? (are )?(shown |given )?in\b"
_SLOT = re.compile(
    r"(start|end)?(time|hour|hr|heure|he|hh|hhmm|halfhour|(settlement)?period|interval)"
    r"(of(the)?day|ending|beginning|start(ing)?|end|no|number)?(he)?"
)
_OF_AN_EVENT = re.compile(
    r"\b(revis|modif|updat|creat|edit|process|export|download|insert|publish|bill|sunrise|sunset"
    r"|(peak|max|maximum|min|minimum|high|low)\b)"
)
"""The time of something that happened to a reading or in its interval, not the interval's own."""
_COUNTED = re.compile(r"(excel|serial|unix|epoch|utc)(date|time)+(stamp)?")
"""The time over again, as a number."""
_ROWS_JUDGED = 500
_MAY_COUNT_TIME = re.compile("date|time|epoch|unix|millis|ts|utc")
_PARTS = {
    "year": ("year", "yr", "annee"),
    "month": ("month", "mo", "mois"),
    "day": ("day", "dy", "jour"),
}


def spoken(column: Column | None) -> str:
    return phrase_of(column.header) if column else ""


def is_end(column: Column | None) -> bool:
    return bool(_ENDS.search(spoken(column)))


def _holds(column: Column) -> str:
    """`moments`, `dates`, `clocks`, or nothing, from a sample of its cells."""
    sample = column.sample()
    if not sample:
        return ""
    if column.cells.dtype == float or 2 * sum(map(is_number, sample)) > len(sample):
        if not (names_a_time(column.header) and _MAY_COUNT_TIME.search(column.key)):
            return ""
        if min(read_numbers(column, ".").values[:5], default=0) < SERIAL_DAYS.start:
            return ""
    elif not any(is_date(c) or not isinstance(c, str) or read_moment(c).clock >= 0 for c in sample):
        return ""
    found = read_moments(np.array(sample, column.cells.dtype))
    dated = 2 * (~np.isnan(np.fmin(*found.days.values()))).sum() >= len(sample) / 2
    if dated:
        return "moments" if np.nan_to_num(found.clock).any() else "dates"
    return "clocks" if 2 * (found.clock >= 0).sum() >= len(sample) else ""


def time_columns(table: Table) -> dict[Column, str]:
    """Numbers are times only where no column spells a date: `Run time` may be 30000 hours."""
    kinds = {column: kind for column in table.columns if (kind := _holds(column))}
    spelled = {c: kind for c, kind in kinds.items() if not all(map(is_number, c.sample()))}
    return spelled if set(spelled.values()) - {"clocks"} else kinds


def _of_the_readings(kinds: dict[Column, str]) -> dict[Column, str]:
    """Without the times of other things, such as a revision or the sunrise. By their words, and by
    their values: a time that is not the readings' own tells their rows apart no better."""

    def dated(some: dict[Column, str]) -> bool:
        return bool(set(some.values()) - {"clocks"})

    def distinct(columns: Iterable[Column]) -> int:
        top = pd.DataFrame({column.index: column.cells[:_ROWS_JUDGED] for column in columns})
        return len(top.drop_duplicates())

    if len(kinds) < 2:
        return kinds
    if dated(own := {c: k for c, k in kinds.items() if not _OF_AN_EVENT.search(spoken(c))}):
        kinds = own
    named = {c: k for c, k in kinds.items() if names_a_time(c.header) or not c.header}
    if dated(named) and named != kinds and distinct(named) >= distinct(kinds):
        kinds = {c: k for c, k in kinds.items() if c in named or is_end(c)}
    apart = {c: k for c, k in kinds.items() if k != "moments"}
    if dated(apart):
        whole = {c: k for c, k in kinds.items() if k == "moments"}
        kinds = apart | {c: k for c, k in whole.items() if 2 * distinct([c]) > distinct(apart)}
    return kinds


class TimeColumns:
    """Reads the times of a table, and remembers which columns that took."""

    def __init__(self, table: Table, answers: SeriesAnswers) -> None:
        self.table, self.answers = table, answers
        self.kinds = time_columns(table)
        self.used = {column.index for column in self.kinds}
        self.used |= {c.index for c in table.columns if self.kinds and _COUNTED.fullmatch(c.key)}
        self.kinds = _of_the_readings(self.kinds)
        self.numbered = self.hour_ending = False

    def pick(self, *kinds: str, end: bool | None = None) -> Column | None:
        """The first of the first kind. A start comes before an end, and local time before UTC."""
        found = [c for c, k in self.kinds.items() if k in kinds and end in (None, is_end(c))]
        ranks = {c: (kinds.index(self.kinds[c]), is_end(c), "utc" in c.key) for c in found}
        return min(found, key=ranks.__getitem__, default=None)

    def wall(self, column: Column, clock: Column | None) -> tuple[Floats, Moments]:
        moments = read_moments(column.cells)
        if clock:
            of_day = read_moments(clock.cells) if clock in self.kinds else None
            days = np.fmin(*moments.days.values())
            if not np.isnan(days[:1]).any() and np.isnan(days).mean() > 0.5:  # once for each day
                moments = read_moments(pd.Series(column.cells).ffill().to_numpy(column.cells.dtype))
            seconds = of_day.clock if of_day else self._slots(clock, days)
            moments = replace(moments, clock=seconds, offset=(of_day or moments).offset)
        days = moments.days[order_of(self.table, column, moments, self.answers.dates)]
        moments = replace(moments, clock=_with_closing_midnights(days, moments.clock))
        return days + (moments.clock if clock else np.nan_to_num(moments.clock)), moments

    def _slots(self, column: Column, days: Floats) -> Floats:
        """A number for the time of day: an hour, 1530, a share of the day, or an interval's."""
        self.used.add(column.index)
        values = read_numbers(numbered_in_words(column) or column, self.table.decimal).values
        if np.isnan(values).all():
            return values
        least, most = float(np.nanmin(values)), float(np.nanmax(values))
        if most <= 1 and np.nanmax(values % 1) > 0:
            return np.round(values * DAY / 60) * 60
        if most > 300 or column.key == "hhmm":
            return clock_of_digits(values)
        minutes = self.table.named("minute", "min", "minutes")
        if minutes or least == 0 or (most < 24 and not is_end(column)):
            past = read_numbers(minutes, ".").values if minutes else 0
            return (
                np.round(values * HOUR + past * 60)
                if most <= 24
                else values * slot_length(most + 1)
            )
        self.numbered = True
        most_that_day = pd.Series(values).groupby(days).transform("max").to_numpy()
        return slot_times(values - 1, most_that_day, slot_length(most))

    def without_dates(self) -> tuple[Column, Floats] | None:
        """Year, month and day in columns of their own, or seconds since a start."""
        table = self.table
        parts = {part: column for part, keys in _PARTS.items() if (column := table.named(*keys))}
        if len(parts) == len(_PARTS):
            self.used |= {column.index for column in parts.values()}
            frame = pd.DataFrame({part: _part_of_date(column) for part, column in parts.items()})
            dates = pd.DatetimeIndex(pd.to_datetime(frame, errors="coerce"))
            days = np.where(dates.isna(), np.nan, ticks(dates))
            if clock := self.pick("clocks") or self.slot_column(days):
                written = clock in self.kinds
                days += read_moments(clock.cells).clock if written else self._slots(clock, days)
                self.hour_ending = is_end(clock)
            return parts["day"], days
        counted = table.named("time", "times", "timesec", "seconds", "elapsedtimes")
        if not counted or not (np.diff(values := read_numbers(counted, ".").values) >= 1).all():
            return None
        self.used.add(counted.index)
        if not self.answers.start:
            table.remarks.notes.append(
                f"{table.name} has no dates: “{counted.header}” was read as seconds from "
                "1970-01-01, so days of the week mean nothing. --start gives the true start."
            )
        start = pd.Timestamp(self.answers.start or 0).tz_localize(None)
        return counted, values + start.timestamp()

    def slot_column(self, days: Cells) -> Column | None:
        """Only a table with several rows to a day has one."""
        if len(pd.unique(days)) == len(days):
            return None
        slots = (c for c in self.table.columns if _SLOT.fullmatch(c.key) and c not in self.kinds)
        return next(
            (c for c in slots if any(map(is_number, c.sample())) or numbered_in_words(c)), None
        )

    def lengths(self, main: Column, clock: Column | None, starts: Floats) -> Floats | None:
        end, end_clock = self.pick("moments", "dates", end=True), self.pick("clocks", end=True)
        if (end is None or end is main) and (end_clock is None or end_clock is clock):
            return None
        timed = self.kinds[end or main] == "moments"
        lengths: Floats = self.wall(end or main, None if timed and end else end_clock)[0] - starts
        if self.kinds[main] == "dates" and not clock:  # the last day may be inside the period
            leaps = np.diff(starts)
            apart = np.abs(leaps) - np.where(leaps > 0, lengths[:-1], lengths[1:])
            inside = (lengths == 0).any() or (apart == DAY).sum() > (apart == 0).sum()
            return lengths + DAY if inside else lengths
        lengths = lengths if end else (lengths - 1) % DAY + 1
        lengths = rounded_up(lengths, float(np.nanmedian(lengths)))
        usual = np.nanmedian(lengths)
        return np.where(((lengths - usual) % HOUR == 0) & (usual <= HOUR), usual, lengths)

    def offsets(self, main: Column, clock: Column | None, wall: Floats, stated: Floats) -> Floats:
        if not np.isnan(stated).all():
            return pd.Series(stated).ffill().bfill().to_numpy()
        headers = f"{main.header} {main.unit} {clock.header if clock else ''}"
        if named := _IN_UTC.search(headers):
            return np.full(len(wall), offset_in(named[2] or "z"))
        seconds = titles.stated(self.table.above, "utc.offset.seconds")  # as Open-Meteo writes it
        if re.fullmatch(r"-?\d{1,5}", seconds):
            return np.full(len(wall), float(seconds))
        above = titles.stated(self.table.above, _ZONE_LABEL)
        if (named := _IN_UTC.search(above)) and not self.clock_named(main, clock):
            return np.full(len(wall), offset_in(named[2] or "z"))
        utc = (c for c, k in self.kinds.items() if k == "moments" and _IN_UTC.search(c.header))
        twin = next((c for c in utc if is_end(c) == is_end(main)), None)
        return wall - self.wall(twin, None)[0] if twin else stated

    def clock_named(self, main: Column, clock: Column | None) -> str:
        """In the cells, a column of their own, the headers or the preamble."""
        beside = self.table.named("tz", "tzcd") or next(
            (column for column in self.table.columns if "timezone" in column.key), None
        )
        cells = [cell for c in (main, clock, beside) if c for cell in c.sample()]
        endings = {cell.split()[-1] for cell in cells if isinstance(cell, str) and cell.strip()}
        # Windows calls a whole zone, summer time and all, “Eastern Standard Time”.
        above = titles.stated(self.table.above, _ZONE_LABEL)
        zones = sorted(ending for ending in endings if re.fullmatch("[A-Z]{3,4}|.+/.+", ending))
        texts = (
            " ".join(zones),
            f"{main.header} {main.unit} {clock.header if clock else ''}".strip(),
            re.sub(r"(?i) standard\b", "", above),
        )
        return next(filter(None, map(titles.clock_named, texts)), "")


def _part_of_date(column: Column) -> Floats:
    """A year, a month or a day as a number, though a month may be written by its name."""
    if column.cells.dtype == object:
        codes, cells = pd.factorize(column.cells)
        named = np.array([*(month_number(cell) or cell for cell in cells), np.nan], object)
        column = replace(column, cells=named[codes])
    return read_numbers(column, ".").values


def _with_closing_midnights(days: Floats, clock: Floats) -> Floats:
    """00:00 after 23:45 under the same date is 24:00, unless it begins that day over again for
    another meter."""
    goes_on = np.append(False, days[1:] == days[:-1])
    closes = goes_on & (clock == 0) & (np.roll(clock, 1) >= DAY - HOUR)
    if not closes.any():
        return clock
    began_at = clock[~goes_on][np.cumsum(~goes_on) - 1]
    begins_again = (began_at == 0) & np.append(goes_on[1:], False)
    return np.where(closes & ~begins_again, DAY, clock)


# The time of each row of a table, its clock, and whether it starts or ends its interval.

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
        by_day = self.clock is Clock.LOCAL and self.zone and not (self.stamps % DAY).any()
        return Track(
            name,
            unit,
            self.stamps,
            values,
            self.clock,
            zone="" if by_day else self.zone,
            ending=self.ending,
            lengths=self.lengths,
            held=self.held,
            numbered=self.numbered,
        )


def read_timing(table: Table, answers: SeriesAnswers) -> Timing | None:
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
    above = " ".join(phrase_of(text) for text in titles.cells_of(table.above))
    ending = ending or bool(_ENDING.search(above)) or bool(answers.ending)
    step = usual_step(wall[known][:5_000].astype(np.int64))
    dates_only = not clock and times.kinds.get(main) == "dates"
    days = table.named("days", "noofdays", "billdays", "jours")
    is_daily = dates_only and step == DAY and not answers.ending
    if days and dates_only and is_end(main):
        times.used.add(days.index)
        lengths = read_numbers(days, ".").values * DAY
    elif is_daily or times.numbered or lengths is not None:
        ending = False  # a day that ends on a date is that date
    wall = rounded_up(wall, step) if ending else wall
    in_days = dates_only and step >= DAY and (not offsets.any() or np.isnan(moments.offset).all())
    named = times.clock_named(main, clock)
    standard = not named and _STANDARD.search(f"{spoken(main)} {spoken(clock)}")
    kept, zone = Clock.STANDARD if standard else Clock.LOCAL, named
    if not np.isnan(offsets[known]).all():
        wall, kept, zone = _with_offsets(wall, offsets, named, in_days=bool(in_days))
        known = ~np.isnan(wall)
    if lengths is not None:
        known &= lengths > 0
    whole = None if lengths is None else np.nan_to_num(lengths).astype(np.int64)
    blamed = clock if clock and np.isnan(moments.clock[~known]).any() else main
    stamps, used = np.nan_to_num(wall).astype(np.int64), frozenset(times.used)
    return Timing(used, blamed, known, stamps, kept, zone, bool(ending), whole, times.numbered)


def _with_offsets(
    wall: Floats, offsets: Floats, named: str, *, in_days: bool
) -> tuple[Floats, Clock, str]:
    """Times in UTC, with the file's zone. Whole days stay as they are written."""
    known = ~np.isnan(wall - offsets)
    stated = offsets[known].astype(np.int64)
    zone = named if "/" in named else zone_with(wall[known].astype(np.int64) - stated, stated)
    return (wall, Clock.LOCAL, zone) if in_days else (wall - offsets, Clock.UTC, zone)
