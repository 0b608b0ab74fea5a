"""What the window shows of a record's readings, worked out in the background."""

from dataclasses import dataclass

from engine.inputs.attachments import Attachment
from engine.inputs.problems import InputError, Row
from engine.meters.series.fields import READINGS
from engine.meters.series.readings import Readings
from engine.meters.series.stored import all_readings_in, sources_of
from engine.meters.series.tidy import channel_table
from engine.results.blocks import Table


@dataclass(frozen=True)
class Survey:
    files: tuple[tuple[str, bool], ...]
    """Each one's name, and whether its times mark the end of their intervals."""
    readings: Readings | None = None
    channels: Table | None = None
    refusal: str = ""
    """Why there are no readings, such as a time zone that is needed."""


def survey_of(values: Row) -> Survey:
    attachment = values[READINGS.name]
    assert isinstance(attachment, Attachment)
    files = tuple((s.name, any(t.ending for t in s.tracks)) for s in sources_of(attachment))
    try:
        readings = all_readings_in(values)
    except InputError as refusal:
        return Survey(files, refusal=str(refusal))
    return Survey(files, readings, channel_table(readings))
