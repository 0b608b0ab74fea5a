"""What an auditor is shown of a site's readings: its files, and a line on each channel."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.inputs.attachments import Attachment
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Row
from engine.inputs.units import UnitSystem
from engine.results.blocks import Table, from_rows
from engine.site.fields import OUTDOOR
from engine.site.fuels import FUELS
from engine.site.series.channel import DAY, HOUR, Channel, spell_step
from engine.site.series.fields import READINGS
from engine.site.series.quality import Stretches, quality_of
from engine.site.series.readings import Readings
from engine.site.series.roles import direction_of, distinct_meters, fuel_of, main_meters
from engine.site.series.stored import all_readings_in, sources_of
from engine.site.series.traces import shown_unit

_ABOUT = (
    "Channel", "Unit", "In the file", "Meter of", "Every", "From", "To", "Gaps", "Flat runs",
    "Dropouts",
)  # fmt: skip


@dataclass(frozen=True)
class Overview:
    files: tuple[tuple[str, bool], ...]
    """Each one's name, and whether its times mark the end of their intervals."""
    readings: Readings | None = None
    channels: Table | None = None
    refusal: str = ""
    """Why there are no readings, such as a time zone that is needed."""
    main: str = ""
    """The main meter or, where none is named so, the one that uses most."""
    units: Mapping[UnitSystem, list[str]] = field(default_factory=dict)
    """Each channel's, as the plot shows it."""
    unclear_air: str = ""
    """The outdoor temperature's channel, if it could be in °C or in °F."""


def overview_of(values: Row) -> Overview:
    attachment = values[READINGS.name]
    assert isinstance(attachment, Attachment)
    files = tuple((s.name, any(t.ending for t in s.tracks)) for s in sources_of(attachment))
    try:
        readings = all_readings_in(values)
    except InputError as refusal:
        return Overview(files, refusal=str(refusal))
    largest = sorted(distinct_meters(readings), key=lambda c: (not c.is_energy, -c.values.sum()))
    return Overview(
        files,
        readings,
        channel_table(readings),
        main=next(iter(main_meters(readings) or [one.name for one in largest]), ""),
        units={system: [shown_unit(c, system).symbol for c in readings] for system in UnitSystem},
        unclear_air=_unclear_air(readings, as_text(values.get(OUTDOOR.name))),
    )


def _unclear_air(readings: Readings, name: str) -> str:
    if not name or not (channel := readings.find(name)) or channel.unit:
        return ""
    try:
        readings.with_outdoor(name)
    except InputError:
        return channel.name
    return ""


def channel_table(readings: Readings) -> Table:
    """What an auditor checks before trusting the readings."""
    return from_rows("Channels", _ABOUT, [_about(channel) for channel in readings])


def _about(channel: Channel) -> tuple[str, ...]:
    written = channel.written_in or "No unit"
    every = "change" if channel.held else spell_step(channel.step)
    read = (channel.name, channel.unit, written, _meter_of(channel), every)
    if channel.values.empty:
        return (*read, "No readings", "", "", "", "")
    quality = quality_of(channel)
    days = (f"{channel.times[at]:%Y-%m-%d}" for at in (0, -1))
    return (*read, *days, *map(_extent, (quality.gaps, quality.flat_runs, quality.dropouts)))


def _meter_of(channel: Channel) -> str:
    if not channel.is_amount or channel.unit == "$":
        return ""
    fuel, direction = fuel_of(channel), direction_of(channel)
    label = FUELS[fuel].label if fuel else ""
    if direction == "delivered" or fuel in ("solar", "export"):
        return label
    return f"{label}, {direction}" if label else direction.capitalize()


def _extent(stretches: Stretches) -> str:
    seconds = stretches.seconds
    if seconds >= 2 * DAY:
        return f"{stretches.number:,} ({seconds / DAY:,.0f} days)"
    length = f"{seconds / HOUR:.0f} h" if seconds >= HOUR else f"{seconds / 60:.0f} min"
    return f"{stretches.number:,} ({length})" if seconds else ""
