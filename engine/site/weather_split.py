"""One year of a meter's use split into base load, heating and cooling, and put in normal weather.

Every page that shows such a split takes it from here. The part that follows the weather is a floor
for the end use: a boiler's standing losses and a server room's cooling count as base load.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from engine.inputs.frames import Flags, Floats
from engine.inputs.problems import InputError, Row
from engine.site import change_point
from engine.site.change_point import ChangePoint, Observed
from engine.site.meters import YEAR_DAYS
from engine.site.weather import BillWeather, Spans, normal_weather, weather_of_bills

FEWEST_BILLS = 9
"""In the year. With fewer, as when bills come every two months, the year before joins the fit."""
_FEWEST_FITTED = 6
_FEWEST_DAYS = 300
"""Of the year. With fewer, a missing season would tilt the shares."""
_NARROWEST_K = 8


class Billed(Protocol):
    """As `engine.site.meters.Period` is, with days numbered from 1970-01-01."""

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
    """The same, with the temperatures at the ends of their uncertainty."""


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


@dataclass(frozen=True, eq=False)
class MeterYear:
    """A meter's bills with their weather, found fit to be split."""

    values: Row
    spans: Spans
    weather: BillWeather
    days_in_year: Floats
    fitted: Flags
    """These four have a row for each bill."""
    days: Floats
    kwh_a_day: Floats
    """Of the bills that are fitted."""
    end: int
    is_year_asked: bool


def weather_split(values: Row, bills: Sequence[Billed], end: int | None = None) -> WeatherSplit:
    """`meter_year` and `weather_splits` for one meter."""
    return weather_splits([meter_year(values, bills, end)])[0]


def meter_year(values: Row, bills: Sequence[Billed], end: int | None = None) -> MeterYear:
    """Of one meter's bills, in order, the year before the day `end` or else its latest. If that
    year lacks its weather, the latest year that has it is taken. Refuses with the reason."""
    if not bills:
        raise InputError("A split by the weather needs bills.")
    asked = bills[-1].end if end is None else end
    bills = [bill for bill in bills if bill.start < asked]
    spans = np.array([[bill.start for bill in bills], [bill.end for bill in bills]], np.int64).T
    weather = weather_of_bills(values, spans, [bill.temperature_c for bill in bills])
    known = np.isfinite(weather.means_c)
    if weather.question and not known.any():
        raise InputError(weather.question)
    starts, ends = spans.T

    def days_within(last: int, years: int = 1) -> Floats:
        shared = np.minimum(ends, last) - np.maximum(starts, last - years * YEAR_DAYS)
        return np.asarray(np.maximum(shared, 0.0) * known)

    for last in (asked, *ends[known][::-1].tolist()):
        if (in_year := days_within(last)).sum() >= _FEWEST_DAYS:
            break
    else:
        raise InputError(weather.question or "A split by the weather needs ten months of bills.")
    fitted = (in_year if np.count_nonzero(in_year) >= FEWEST_BILLS else days_within(last, 2)) > 0
    days = (ends - starts)[fitted].astype(float)
    kwh_a_day = np.array([bill.kwh for bill in bills])[fitted] / days
    if len(days) < _FEWEST_FITTED:
        raise InputError("There are too few bills to split by the weather.")
    if kwh_a_day.min() < 0 or not kwh_a_day @ in_year[fitted]:
        raise InputError("Only a meter that used energy, and exported none, can be split.")
    outdoor_c = weather.means_c[fitted].tolist()
    if max(outdoor_c) - min(outdoor_c) < _NARROWEST_K:
        raise InputError("The weather varies too little over the year to split the use by it.")
    return MeterYear(values, spans, weather, in_year, fitted, days, kwh_a_day, last, last == asked)


def weather_splits(years: Sequence[MeterYear]) -> list[WeatherSplit]:
    meters = [Observed(y.weather.temperatures_c[y.fitted], y.kwh_a_day, y.days) for y in years]
    return list(map(_split, years, change_point.fit_each(meters)))


def _split(year: MeterYear, model: ChangePoint) -> WeatherSplit:
    weather, in_year = year.weather, year.days_in_year[year.fitted]
    rows_c = weather.temperatures_c[year.fitted]
    parts = {name: float(use @ in_year) for name, use in vars(model.split(rows_c)).items()}
    whole, predicted = sum(parts.values()), model.predict(rows_c)
    normalised, question = None, weather.question
    if year.is_year_asked:
        try:
            normalised, question = _normalised(year, model, predicted), ""
        except InputError as reason:
            question = str(reason)
    return WeatherSplit(
        start=year.end - YEAR_DAYS,
        end=year.end,
        shares={name: use / whole for name, use in parts.items()},
        model=model,
        weather=weather.origin,
        outdoor_c=weather.means_c[year.fitted].round(1).tolist(),
        days=year.days.tolist(),
        kwh_a_day=year.kwh_a_day.round(2).tolist(),
        predicted_kwh_a_day=predicted.round(2).tolist(),
        normalised=normalised,
        question=question,
    )


def _normalised(year: MeterYear, model: ChangePoint, predicted: Floats) -> Normalised | None:
    """`predicted` is the model's use a day in the weather that occurred."""
    if not (normal := normal_weather(year.values, year.spans, year.weather)):
        return None
    normal_c, in_year = normal.temperatures_c[year.fitted], year.days_in_year[year.fitted]
    cases_c = np.concatenate(
        [normal_c, normal_c - normal.uncertainty_k, normal_c + normal.uncertainty_k]
    )
    in_normal = np.maximum(model.predict(cases_c), 0).reshape(3, -1) @ in_year
    ratios = (in_normal / (np.maximum(predicted, 0) @ in_year)).tolist()
    return Normalised(normal.name, ratios[0], min(ratios), max(ratios))
