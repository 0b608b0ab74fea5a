"""What a job stores of a baseline: enough to print the same figures without a new fit."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from engine.baseline.fitting import Curve
from engine.baseline.guideline14 import Fit
from engine.baseline.shifts import Shift
from engine.baseline.stored import packed, unpacked
from engine.baseline.use import Kind
from engine.inputs.attachments import Attachment
from engine.inputs.dates import period_in_words
from engine.inputs.records import Record
from engine.inputs.units import Unit
from engine.site.change_point import ChangePoint
from engine.site.days import day_numbers
from engine.site.series.channel import times_at
from engine.site.series.fields import zone_of

OUTCOME = "baseline_outcome"
NEITHER, BASELINE, REPORTING = range(3)
_INTERVALS = "intervals.npy"
INTERVAL = np.dtype([
    ("start", "<i8"), ("days", "<f8"), ("measured", "<f8"), ("predicted", "<f8"),
    ("outdoor_c", "<f4"), ("period", "i1"),
])  # fmt: skip


@dataclass(frozen=True)
class Saving:
    """Amounts are in the meter's unit."""

    expected: float
    """What would have been used without the measure: the adjusted baseline."""
    measured: float
    drift: float
    """Half of the 90 % range of the logarithm of `expected`."""

    @property
    def avoided(self) -> tuple[float, float, float]:
        """With the low and high ends of its range."""
        middle, low, high = self.expected * np.exp([0, -self.drift, self.drift]) - self.measured
        return float(middle), float(low), float(min(high, max(middle, self.expected)))

    @property
    def percent(self) -> tuple[float, float, float]:
        middle, low, high = (100 * amount / self.expected for amount in self.avoided)
        return middle, low, high


@dataclass(frozen=True)
class Reported:
    saving: Saving
    days: float
    band_68: float
    band_90: float
    """Guideline 14's, as shares of the adjusted baseline."""
    adjustment: float
    price: float | None
    """For the meter's unit."""
    price_from_bills: bool
    typical_name: str = ""
    typical: Saving | None = None


@dataclass(frozen=True, eq=False)
class Outcome:
    kind: Kind
    unit: str
    shown_unit: str
    shown_size: float
    """Bills are shown in the unit that they were billed in."""
    zone: str
    place: str
    fit: Fit
    curves: list[Curve]
    split: list[float]
    """Base load, heating and cooling over the baseline period."""
    shifts: list[Shift]
    reported: Reported | None
    notes: list[str]
    intervals: np.ndarray
    """Of `INTERVAL`."""

    @property
    def shown(self) -> Unit:
        return Unit(self.shown_unit, self.shown_size)

    @property
    def times(self) -> pd.DatetimeIndex:
        return times_at(self.intervals["start"].copy(), self.zone and zone_of(self.zone))

    @cached_property
    def periods(self) -> pd.DataFrame:
        """Days or bills, by the number of their first day. `measured` and `predicted` are totals
        over the same hours; a day that counts in a period leaves out the hours that do not."""
        table = pd.DataFrame(self.intervals).set_axis(day_numbers(self.times)).drop(columns="start")
        table = table.dropna()
        table = table[table["period"] == table["period"].groupby(level=0).transform("max")]
        ways = dict.fromkeys(table, "sum") | {"outdoor_c": "mean", "period": "max"}
        table = table.groupby(level=0).agg(ways)
        return table.assign(after=table.index + np.maximum(table["days"].round(), 1))

    def of(self, period: int) -> pd.DataFrame:
        return self.periods[self.periods["period"] == period]

    def span(self, period: int) -> str:
        table = self.of(period)
        return period_in_words(table.index[0], table["after"].max())

    def attachment(self) -> Attachment:
        about = {name: getattr(self, name) for name in self.__dataclass_fields__}
        arrays = {_INTERVALS: about.pop("intervals")}
        return packed("Baseline", about, arrays)


def outcome_of(record: Record) -> Outcome | None:
    return _opened(stored) if (stored := record.attachment(OUTCOME)) else None


@lru_cache(maxsize=8)
def _opened(stored: Attachment) -> Outcome:
    saved, arrays = unpacked(stored, "a baseline")
    saved["intervals"] = arrays[_INTERVALS]
    saved["fit"] = Fit(**saved["fit"])
    saved["curves"] = [Curve(tuple(c["kinds"]), ChangePoint(**c["model"])) for c in saved["curves"]]
    saved["shifts"] = [Shift(**shift) for shift in saved["shifts"]]
    if reported := saved["reported"]:
        savings = {
            name: reported[name] and Saving(**reported[name]) for name in ("saving", "typical")
        }
        saved["reported"] = Reported(**reported | savings)
    return Outcome(**saved)
