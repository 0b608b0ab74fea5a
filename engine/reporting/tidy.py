"""Readings as they were understood: a long table, and a line on each channel."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.inputs.problems import InputError, Value
from engine.inputs.words import counted
from engine.results.blocks import Column, Message, Report, Section, Table
from engine.results.rendering import ROWS_OF_A_SHEET, to_csv
from engine.site.series.channel import iso_times, times_at
from engine.site.series.overview import channel_table
from engine.site.series.readings import Readings

_HEADER = ("time", "channel", "value", "unit")


def overview(readings: Readings) -> str:
    lines = []
    for name, unit, written, _, step, first, last, *faults in channel_table(readings).rows():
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
    return to_xlsx(Report("Readings", [Section("Readings", [readings_table(readings)]), about]))


def readings_table(readings: Readings) -> Table:
    cells: tuple[Sequence[Value], ...] = (
        [time for channel in readings for time in iso_times(channel.times)],
        [channel.name for channel in readings for _ in channel.starts],
        [float(f"{value:.12g}") for channel in readings for value in channel.values.tolist()],
        [channel.unit for channel in readings for _ in channel.starts],
    )
    return Table("Readings", tuple(map(Column, _HEADER, cells)))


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
