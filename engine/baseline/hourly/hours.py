"""What the hourly baseline may know of an hour: its place in the calendar, and the weather."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.baseline.meter.days import Days, day_numbers, describe
from engine.inputs.frames import Floats, Ints

HALF_LIVES_H = (0, 3, 24, 48)


@dataclass(frozen=True)
class Hours:
    days: Days
    day: Ints
    """Each hour's row in `days`."""
    hour: Ints
    outdoor_c: Floats
    """A column for each of `HALF_LIVES_H`: the air as a building of that mass feels it."""

    @classmethod
    def of(cls, outdoor_c: "pd.Series[float]", place: str) -> "Hours":
        """From a regular hourly series. Its gaps are bridged, so the caller leaves them out."""
        times = pd.DatetimeIndex(outdoor_c.index)
        numbers, day = np.unique(day_numbers(times), return_inverse=True)
        air = outdoor_c.reset_index(drop=True).interpolate(limit_direction="both")
        felt = [air.ewm(halflife=life).mean() if life else air for life in HALF_LIVES_H]
        return cls(describe(numbers, place), day, times.hour.to_numpy(np.int64), np.array(felt).T)

    @property
    def slot(self) -> Ints:
        """The hour of a week that has an eighth day for holidays."""
        return self.days.kind[self.day] * 24 + self.hour

    def daily(self, values: Floats) -> Floats:
        """Each day's mean."""
        return np.asarray(np.bincount(self.day, values) / np.bincount(self.day))

    def by_day(self, values: Floats) -> Floats:
        """A row of 24 for each day, NaN where missing. A repeated hour is averaged."""
        known, size = np.isfinite(values), 24 * len(self.days.numbers)
        cells = (24 * self.day + self.hour)[known]
        counts = np.bincount(cells, minlength=size)
        means = np.bincount(cells, values[known], size) / np.where(counts, counts, np.nan)
        return np.asarray(means).reshape(-1, 24)
