"""One year of a meter's use split into base load, heating and cooling, and put in normal weather.

Every page that shows such a split takes it from here. The part that follows the weather is a floor
for the end use: a boiler's standing losses and a server room's cooling count as base load.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from engine.inputs.frames import Floats
from engine.inputs.problems import InputError, Row
from engine.site import change_point
from engine.site.change_point import ChangePoint
from engine.site.weather import BillWeather, normal_weather, weather_of_bills

YEAR_DAYS = 365
FEWEST_BILLS = 9
"""In the year. With fewer, as when bills come every two months, the year before joins the fit."""
_FEWEST_FITTED = 6
_FEWEST_DAYS = 300
"""Of the year. With fewer, a missing season would tilt the shares."""
_NARROWEST_K = 8


class Billed(Protocol):
    """As `engine.site.ledger.Period` is, with days numbered from 1970-01-01."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def kwh(self) -> float: ...
    @property
    def temperature_c(self) -> float | None: ...


@dataclass(frozen=True)
class Normalised:
    name: str
    """Of the normal year."""
    ratio: float
    """The year's use in normal weather over its use in the weather that occurred."""
    low: float
    high: float
    """The same, for the doubt in the temperatures."""


@dataclass(frozen=True)
class WeatherSplit:
    start: int
    end: int
    shares: dict[str, float]
    """Of that year's use, for `base`, `heating` and `cooling`. None is negative; they sum to 1."""
    model: ChangePoint
    """kWh a day."""
    weather: str
    """Where the temperatures come from, as a phrase."""
    outdoor_c: list[float]
    days: list[float]
    kwh_a_day: list[float]
    predicted_kwh_a_day: list[float]
    """These four lists describe the bills that were fitted."""
    normalised: Normalised | None
    """None without a normal year, or if the year that was asked for lacks its weather."""
    question: str
    """What would give the split, or the normal year, of the year that was asked for."""


def weather_split(values: Row, bills: Sequence[Billed], end: int | None = None) -> WeatherSplit:
    """Of one meter's bills, in order, for the year before the day `end` or else its latest. If that
    year lacks its weather, the latest year that has it is split. Refuses with the reason."""
    if not bills:
        raise InputError("A split by the weather needs bills.")
    asked = bills[-1].end if end is None else end
    bills = [bill for bill in bills if bill.start < asked]
    spans = [(bill.start, bill.end) for bill in bills]
    weather = weather_of_bills(values, spans, [bill.temperature_c for bill in bills])
    known = np.isfinite(weather.means_c)
    if weather.question and not known.any():
        raise InputError(weather.question)
    starts, ends = np.array(spans, int).reshape(-1, 2).T

    def days_within(last: int, years: int = 1) -> Floats:
        shared = np.minimum(ends, last) - np.maximum(starts, last - years * YEAR_DAYS)
        return np.asarray(np.maximum(shared, 0) * known, float)

    lasts = (asked, *ends[known][::-1].tolist())
    last = next((day for day in lasts if days_within(day).sum() >= _FEWEST_DAYS), None)
    if last is None:
        raise InputError(weather.question or "A split by the weather needs ten months of bills.")
    in_year = days_within(last)
    fitted = (in_year if np.count_nonzero(in_year) >= FEWEST_BILLS else days_within(last, 2)) > 0
    days = (ends - starts)[fitted].astype(float)
    kwh_a_day = np.array([bill.kwh for bill in bills])[fitted] / days
    outdoor_c, rows_c = weather.means_c[fitted], weather.temperatures_c[fitted]
    if len(days) < _FEWEST_FITTED:
        raise InputError("There are too few bills to split by the weather.")
    if kwh_a_day.min() < 0 or not kwh_a_day @ in_year[fitted]:
        raise InputError("Only a meter that used energy, and exported none, can be split.")
    if np.ptp(outdoor_c) < _NARROWEST_K:
        raise InputError("The weather varies too little over the year to split the use by it.")
    model = change_point.fit(rows_c, kwh_a_day, days)
    parts = {name: float(use @ in_year[fitted]) for name, use in vars(model.split(rows_c)).items()}
    normalised, question = None, weather.question
    if last == asked:
        try:
            normalised, question = _normalised(values, spans, weather, model, in_year), ""
        except InputError as reason:
            question = str(reason)
    return WeatherSplit(
        last - YEAR_DAYS, last, {name: use / sum(parts.values()) for name, use in parts.items()},
        model, weather.origin, outdoor_c.round(1).tolist(), days.tolist(),
        kwh_a_day.round(2).tolist(), model.predict(rows_c).round(2).tolist(), normalised, question,
    )  # fmt: skip


def _normalised(
    values: Row,
    spans: list[tuple[int, int]],
    weather: BillWeather,
    model: ChangePoint,
    days: Floats,
) -> Normalised | None:
    if not (normal := normal_weather(values, spans, weather)):
        return None

    years = [
        weather.temperatures_c,
        *(normal.temperatures_c + normal.doubt_k * s for s in (0, -1, 1)),
    ]
    a_day = model.predict(np.vstack([year[days > 0] for year in years])).reshape(len(years), -1)
    occurred, *in_normal = np.maximum(a_day, 0) @ days[days > 0]
    ratios = [float(use / occurred) for use in in_normal]
    return Normalised(normal.name, ratios[0], min(ratios), max(ratios))
