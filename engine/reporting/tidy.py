"""Readings as they were understood: a long table, and a line on each channel."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.inputs.problems import InputError, Value
from engine.inputs.words import counted
from engine.results.blocks import Column, Message, Report, Section, Table
from engine.results.rendering import ROWS_OF_A_SHEET, to_csv
from engine.site.series.channel import Channel, iso_times, times_at
from engine.site.series.overview import channel_table
from engine.site.series.readings import Readings

_HEADER = ("time", "channel", "value", "unit")
_NUMBER = "%.12g"
"""Without the last digits, where a change of unit leaves noise."""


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
    times: list[Value] = []
    names: list[Value] = []
    values: list[Value] = []
    units: list[Value] = []
    for channel, its_times in _with_times(readings):
        levels, places = np.unique(channel.values.to_numpy(float), return_inverse=True)
        rounded = np.array([float(_NUMBER % level) for level in levels.tolist()])
        times += its_times
        names += [channel.name] * len(its_times)
        values += rounded[places].tolist()
        units += [channel.unit] * len(its_times)
    return Table("Readings", tuple(map(Column, _HEADER, (times, names, values, units))))


def _with_times(readings: Readings) -> Iterator[tuple[Channel, list[str]]]:
    """Each channel with its times as text, which are spelled once for all channels."""
    moments = np.unique(np.concatenate([channel.starts for channel in readings]))
    times = np.array(iso_times(times_at(moments, readings.zone)), object)
    for channel in readings:
        yield channel, times[np.searchsorted(moments, channel.starts)].tolist()


def _csv(readings: Readings) -> bytes:
    """A channel's name and unit are quoted once, in a pattern that each of its readings fills."""
    parts = [",".join(_HEADER).encode() + b"\n"]
    for channel, times in _with_times(readings):
        name, unit = (text.replace("%", "%%") for text in (channel.name, channel.unit))
        cells = tuple(Column("", [text]) for text in ("%s", name, _NUMBER, unit))
        line = to_csv(Table("", cells)).partition("\n")[2]
        rows = zip(times, channel.values.tolist(), strict=True)
        parts.append("".join(map(line.__mod__, rows)).encode())
    return b"".join(parts)
