"""NEM12, the interval data of Australia's electricity market: a line for each day of a channel."""

import csv
import io
import re
from dataclasses import dataclass, field

import numpy as np

from engine.inputs.dates import ORDERS, date_readings, day_of
from engine.inputs.problems import InputError
from engine.site.series.channel import DAY, HOUR, Clock, Floats, Track
from engine.site.series.clocks import fixed_zone
from engine.site.series.units import meter_unit

_MARKET_TIME = 10 * HOUR
"""The files keep Australian Eastern Standard Time, in every state and all year."""
_FLOWS = {"E": "import", "B": "export", "Q": "reactive import", "K": "reactive export"}
_NULL = "N"
"""The quality of an interval that was not read. Its value is written as zero."""
_OPENING = re.compile(r'\s*"?(100"?[,;\t]"?NEM12|200"?([,;\t][^,;\t\n]*){8,9}\s+"?300\b)')


@dataclass
class _Stream:
    unit: str
    days: list[tuple[int, Floats]] = field(default_factory=list)


def is_nem12(text: str) -> bool:
    return bool(_OPENING.match(text[:400]))


def nem12_tracks(text: str, separator: str, name: str) -> list[Track]:
    streams: dict[str, _Stream] = {}
    stream, count = None, 0
    for number, row in enumerate(csv.reader(io.StringIO(text), delimiter=separator), 1):
        try:
            match row:
                case ["200", meter, _, _, suffix, _, _, unit, minutes, *_]:
                    title = f"{meter} {suffix} {_FLOWS.get(suffix[:1].upper(), '')}".strip()
                    stream = streams.setdefault(title, _Stream(meter_unit(unit).symbol))
                    count = DAY // (60 * int(minutes))
                case ["300", date, *cells] if stream:
                    values = np.array([float(cell or "nan") for cell in cells[:count]])
                    if cells[count].startswith(_NULL):
                        values[:] = np.nan
                    if not cells[count][:1].isalpha():
                        raise ValueError("the quality is not where the interval length puts it")
                    stream.days.append((day_of(date_readings(date)[ORDERS[0]]) * DAY, values))
                case ["400", first, last, quality, *_] if stream and quality.startswith(_NULL):
                    stream.days[-1][1][int(first) - 1 : int(last)] = np.nan
                case ["200" | "300", *_]:
                    raise ValueError("it is cut short, or comes before its meter")
        except (ValueError, LookupError, ArithmeticError) as error:
            raise InputError(f"{name}, row {number} is not a sound NEM12 record.") from error
    return [_track(title, stream) for title, stream in streams.items() if stream.days]


def _track(title: str, stream: _Stream) -> Track:
    """A day that is sent again replaces the first."""
    days = dict(stream.days)
    counts = [len(values) for values in days.values()]
    lengths = np.repeat(DAY // np.array(counts), counts)
    within = np.concatenate([np.arange(count) for count in counts]) * lengths
    stamps = np.repeat(list(days), counts) + within - _MARKET_TIME
    values, zone = np.concatenate(list(days.values())), fixed_zone(_MARKET_TIME)
    return Track(
        title, stream.unit, stamps, values, Clock.UTC, zone, lengths=lengths, fuel="electricity"
    )
