"""What an auditor is shown of a site's readings: its files, and a line on each channel."""

from dataclasses import dataclass

from engine.inputs.attachments import Attachment
from engine.inputs.problems import InputError, Row
from engine.results.blocks import Table, from_rows
from engine.site.series.channel import DAY, HOUR, Channel, spell_step
from engine.site.series.fields import READINGS
from engine.site.series.quality import Stretches, quality_of
from engine.site.series.readings import Readings
from engine.site.series.stored import all_readings_in, sources_of

_ABOUT = ("Channel", "Unit", "In the file", "Every", "From", "To", "Gaps", "Flat runs", "Dropouts")


@dataclass(frozen=True)
class Overview:
    files: tuple[tuple[str, bool], ...]
    """Each one's name, and whether its times mark the end of their intervals."""
    readings: Readings | None = None
    channels: Table | None = None
    refusal: str = ""
    """Why there are no readings, such as a time zone that is needed."""


def overview_of(values: Row) -> Overview:
    attachment = values[READINGS.name]
    assert isinstance(attachment, Attachment)
    files = tuple((s.name, any(t.ending for t in s.tracks)) for s in sources_of(attachment))
    try:
        readings = all_readings_in(values)
    except InputError as refusal:
        return Overview(files, refusal=str(refusal))
    return Overview(files, readings, channel_table(readings))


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
