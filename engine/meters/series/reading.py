"""Opening files of readings."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from engine.meters.series.channel import ticks
from engine.meters.series.joining import join
from engine.meters.series.questions import Answers
from engine.meters.series.readings import Readings
from engine.meters.series.tracks import Source, Track
from engine.meters.series.units import unit_in


def read_source(path: Path, answers: Answers | None = None) -> Source:
    table = pd.read_csv(path)
    stamps = ticks(pd.DatetimeIndex(table.iloc[:, 0]))
    numbers = table.select_dtypes("number")
    tracks = (Track(n, unit_in(n), stamps, numbers[n].to_numpy(float)) for n in numbers)
    return Source(path.name, tuple(tracks))


def read_series(
    paths: Sequence[Path], timezone: str | None = None, units: Mapping[str, str] | None = None
) -> Readings:
    return join([read_source(path) for path in paths], timezone or "", units or {})
