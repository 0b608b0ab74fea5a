"""A zone that gives the offsets which a file writes."""

import datetime as dt
import zoneinfo
from collections.abc import Iterator

import numpy as np

from engine.meters.series.channel import Ticks, ticks, times_at

# Rules rather than cities where there are such names: an offset does not tell the country.
_WITH_SUMMER_TIME = (
    "EST5EDT", "CST6CDT", "MST7MDT", "PST8PDT", "America/Halifax", "America/St_Johns",
    "America/Anchorage", "WET", "CET", "EET", "Australia/Sydney", "Australia/Adelaide",
    "Pacific/Auckland",
)  # fmt: skip


def _zones() -> Iterator[zoneinfo.ZoneInfo]:
    return map(zoneinfo.ZoneInfo, _WITH_SUMMER_TIME)


def fixed_zone(offset: int) -> str:
    return str(dt.timezone(dt.timedelta(seconds=offset))) if abs(offset) < 86_400 else "UTC"


def zone_with(moments: Ticks, offsets: Ticks) -> str:
    """UTC if none is known to."""
    changes = np.flatnonzero(np.diff(offsets))[:200]
    if not len(changes):
        return fixed_zone(int(offsets[0]))
    tried = np.append(changes, changes + 1)
    wall = moments[tried] + offsets[tried]
    for zone in _zones():
        if (ticks(times_at(moments[tried], zone).tz_localize(None)) == wall).all():
            return str(zone)
    return "UTC"


def zone_like(standard: int, has_summer_time: bool) -> str:
    winter = dt.timedelta(seconds=standard)
    like = (z for z in _zones() if z.utcoffset(dt.datetime(2020, 1, 15)) == winter)
    return str(next(like, fixed_zone(standard))) if has_summer_time else fixed_zone(standard)
