"""A file's readings as it wrote them, before a time zone or a corrected unit is applied."""

from dataclasses import dataclass
from enum import StrEnum

from engine.inputs.problems import InputError
from engine.meters.series.channel import Floats, Ticks

MAX_READINGS = 10_000_000


class Clock(StrEnum):
    LOCAL = "local"
    STANDARD = "standard"
    """The building's zone without daylight saving, as weather stations keep it."""
    UTC = "utc"
    """Known moments: the file gave UTC or an offset."""


@dataclass(frozen=True, eq=False)
class Track:
    name: str
    unit: str
    stamps: Ticks
    """In the file's order, which tells the two passes of a repeated hour apart."""
    values: Floats
    clock: Clock = Clock.LOCAL
    zone: str = ""
    """The zone that the file itself implies."""
    ending: bool = False
    """Whether a stamp is the end of its interval."""
    lengths: Ticks | None = None
    """Each interval's seconds, where the file states them."""
    held: bool = False
    """Logged on a change of value, so that a reading stands until the next."""
    numbered: bool = False
    """Its intervals were counted from midnight, so a day of a clock change has fewer or more."""


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    tracks: tuple[Track, ...]
    notes: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return sum(len(track.values) for track in self.tracks)


def check_count(name: str, readings: int) -> None:
    if readings > MAX_READINGS:
        raise InputError(
            f"{name} holds more than {MAX_READINGS:,} readings, which is the limit. "
            "Export fewer channels, a shorter period or a longer interval."
        )
