"""What a job stores of a baseline: enough to print the same figures without a new fit."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from engine.baseline import guideline14
from engine.baseline.fitting import MONTH_DAYS, Curve
from engine.baseline.guideline14 import Fit
from engine.baseline.shifts import Shift
from engine.baseline.stored import packed, unpacked
from engine.baseline.use import Kind
from engine.baseline.wording import days_in_words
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
TERMS = ("heating_degree_days", "cooling_degree_days", "variable", "adjustment")
"""Further columns of days and bills, from which their prediction can be worked out again."""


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
class Adjustment:
    number: int
    """Its place among the form's, where its reason stands."""
    per_day: float
    start: int
    end: int | None
    total: float
    """Within the reporting period."""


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
    adjustments: list[Adjustment] = field(default_factory=list)
    by_curves: Saving | None = None
    """Beside an hourly model: against the baseline period's average level rather than its last."""

    @property
    def most_cvrmse(self) -> float:
        return guideline14.most_cvrmse(self.days / MONTH_DAYS)

    @property
    def uncertainty(self) -> float:
        """Guideline 14's, at 68 %, as a share of the saving. Infinite where nothing was saved."""
        share = self.saving.percent[0] / 100
        return self.band_68 / share if share > 0 else np.inf

    def meets_guideline(self, fit: Fit) -> bool:
        return fit.cvrmse <= self.most_cvrmse and self.uncertainty <= guideline14.MOST_UNCERTAINTY


@dataclass(frozen=True, eq=False)
class Outcome:
    kind: Kind
    unit: str
    shown_unit: str
    shown_size: float
    """Bills are shown in the unit that they were billed in."""
    zone: str
    place: str
    """Whose public holidays it keeps."""
    fit: Fit
    curves: list[Curve]
    split: list[float]
    """Base load, heating and cooling, in proportion. Empty if the use cannot be split."""
    shifts: list[Shift]
    reported: Reported | None
    notes: list[str]
    intervals: np.ndarray
    """Of `INTERVAL` and, for days and bills, `TERMS`."""
    split_span: str = ""
    """The year that was split. Version 0.2.0 split the baseline period."""
    weather: str = ""
    fuel: str = ""
    variable: str = ""
    omissions: list[str] = field(default_factory=list)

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

    def days_of(self, curve: Curve) -> str:
        """`Weekends and holidays`."""
        return days_in_words(curve.kinds, holidays=bool(self.place))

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
    saved["curves"] = [
        Curve(tuple(c["kinds"]), ChangePoint(**c["model"]), c.get("t_values", {}))
        for c in saved["curves"]
    ]
    saved["shifts"] = [Shift(**shift) for shift in saved["shifts"]]
    if reported := saved["reported"]:
        names = ("saving", "typical", "by_curves")
        reported |= {name: Saving(**reported[name]) for name in names if reported.get(name)}
        reported["adjustments"] = [Adjustment(**one) for one in reported.get("adjustments", ())]
        saved["reported"] = Reported(**reported)
    return Outcome(**saved)
