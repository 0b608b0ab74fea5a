"""Readings as they were understood: a long table, and a line on each channel."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.inputs.problems import InputError, Value
from engine.inputs.words import counted
from engine.meters.series.channel import DAY, HOUR, Channel, spell_step, ticks, times_at
from engine.meters.series.quality import Stretches, quality_of
from engine.meters.series.readings import Readings
from engine.results.blocks import Column, Message, Report, Section, Table, from_rows
from engine.results.limits import ROWS_OF_A_SHEET
from engine.results.to_csv import to_csv

_ABOUT = ("Channel", "Unit", "In the file", "Every", "From", "To", "Gaps", "Flat runs", "Dropouts")
_HEADER = ("time", "channel", "value", "unit")


def iso_times(index: pd.Index) -> list[str]:
    """ISO 8601, with the offset when the zone is known."""
    times = pd.DatetimeIndex(index)
    wall = ticks(times.tz_localize(None))
    texts: list[str] = np.datetime_as_string(wall.view("datetime64[s]")).tolist()
    if times.tz is None:
        return texts
    minutes = ((wall - ticks(times)) // 60).tolist()
    offsets = {m: f"{'+-'[m < 0]}{abs(m) // 60:02}:{abs(m) % 60:02}" for m in set(minutes)}
    return [text + offsets[m] for text, m in zip(texts, minutes, strict=True)]


def channel_table(readings: Readings) -> Table:
    """What an auditor checks before trusting the readings."""
    return from_rows("Channels", _ABOUT, [_about(channel) for channel in readings])


def _about(channel: Channel) -> tuple[str, ...]:
    read = (channel.name, channel.unit, channel.written_in or "No unit", spell_step(channel.step))
    if channel.values.empty:
        return (*read, "No readings", "", "", "", "")
    quality = quality_of(channel)
    days = (f"{channel.times[at]:%Y-%m-%d}" for at in (0, -1))
    return (*read, *days, *map(_extent, (quality.gaps, quality.flat_runs, quality.dropouts)))


def _extent(stretches: Stretches) -> str:
    seconds = stretches.seconds
    if seconds >= 2 * DAY:
        return f"{stretches.number:,} ({seconds / DAY:,.0f} days)"
    length = f"{seconds / HOUR:.0f} h" if seconds >= HOUR else f"{seconds / 60:.0f} min"
    return f"{stretches.number:,} ({length})" if seconds else ""


def overview(readings: Readings) -> str:
    lines = []
    for name, unit, written, step, first, last, *faults in channel_table(readings).rows():
        how = f"{written} read as {unit}" if unit and written != unit else unit or "no unit"
        flaws = (
            f"{k} {v}" for k, v in zip(("gaps", "flat runs", "dropouts"), faults, strict=True) if v
        )
        span = f"{first} to {last}" if last else first.lower()
        lines.append(f"{name}: {', '.join((how, f'every {step}', span, *flaws))}.")
    count = sum(len(channel.values) for channel in readings)
    total = f"{counted(count, 'reading')} in {counted(len(readings.channels), 'channel')}."
    return "\n".join([*lines, total])


def render(readings: Readings, ending: str) -> bytes:
    """A PDF holds only the channels and the notes."""
    if ending == ".csv":
        return _csv(readings)
    about = Section(
        "Channels", [replace(channel_table(readings), title=""), *map(Message, readings.notes)]
    )
    if ending == ".pdf":
        from engine.results.to_pdf import to_pdf

        return to_pdf(Report("How the readings were read", [about]))
    from engine.results.to_xlsx import to_xlsx

    if sum(len(channel.values) for channel in readings) > ROWS_OF_A_SHEET:
        raise InputError(f"A sheet holds {ROWS_OF_A_SHEET:,} readings. Write a .csv file instead.")
    cells: tuple[Sequence[Value], ...] = (
        [time for channel in readings for time in iso_times(channel.times)],
        [channel.name for channel in readings for _ in channel.starts],
        [float(f"{value:.12g}") for channel in readings for value in channel.values.tolist()],
        [channel.unit for channel in readings for _ in channel.starts],
    )
    table = Table("Readings", tuple(map(Column, _HEADER, cells)))
    return to_xlsx(Report("Readings", [Section("Readings", [table]), about]))


def _csv(readings: Readings) -> bytes:
    """Each time and each name is spelled once, however many rows hold it."""
    moments = np.unique(np.concatenate([channel.starts for channel in readings]))
    times = np.array(iso_times(times_at(moments, readings.zone)), object)
    parts = [",".join(_HEADER).encode() + b"\n"]
    for channel in readings:
        name, unit = (text.replace("%", "%%") for text in (channel.name, channel.unit))
        cells = tuple(Column("", [text]) for text in ("%s", name, "%.12g", unit))
        line = to_csv(Table("", cells)).partition("\n")[2]
        its_times = times[np.searchsorted(moments, channel.starts)].tolist()
        rows = zip(its_times, channel.values.tolist(), strict=True)
        parts.append("".join(map(line.__mod__, rows)).encode())
    return b"".join(parts)
