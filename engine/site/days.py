"""What kind of day each date is: a day of the week or a public holiday."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import holidays
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.inputs.dates import day_of
from engine.inputs.frames import Flags, Ints

HOLIDAY = 7
"""The kind of day after Sunday."""
_SUBDIVISIONS = {
    "Europe/London": "ENG", "America/Toronto": "ON", "America/Vancouver": "BC",
    "America/Edmonton": "AB", "America/Regina": "SK", "America/Winnipeg": "MB",
    "America/Halifax": "NS", "America/Moncton": "NB", "America/St_Johns": "NL",
}  # fmt: skip
_LIKELY_PLACES = ("US", "CA-ON", "GB-ENG")


@dataclass(frozen=True)
class Days:
    numbers: Ints
    """Since 1970-01-01."""
    kind: Ints
    """0 for Monday, up to `HOLIDAY`."""
    working: Flags
    holiday: NDArray[np.str_]
    """Its name, or empty."""
    year_end: Flags
    """From 24 December to 1 January, when many buildings close."""


def day_numbers(times: pd.Index) -> Ints:
    """Of the dates on the building's clock."""
    return pd.DatetimeIndex(times).tz_localize(None).to_numpy("M8[D]").astype(np.int64)


def describe(numbers: Ints, place: str) -> Days:
    """`place` is a country's code, perhaps with a subdivision as in `CA-ON`, or empty for none."""
    dates = pd.DatetimeIndex(numbers.astype("M8[D]"))
    named: dict[int, str] = {}
    for year in set(dates.year) if place else ():
        named |= _holidays(place, year)
    holiday = np.array([named.get(number, "") for number in numbers.tolist()], str)
    kind = np.where(holiday == "", dates.day_of_week, HOLIDAY).astype(np.int64)
    weekend = calendar(place).weekend if place else (5, 6)
    year_end = (dates.month == 12) & (dates.day >= 24) | (dates.day_of_year == 1)
    return Days(numbers, kind, ~np.isin(kind, [*weekend, HOLIDAY]), holiday, np.asarray(year_end))


def calendar(place: str, year: int | None = None) -> holidays.HolidayBase:
    country, _, subdivision = place.partition("-")
    return holidays.country_holidays(country, subdivision or None, year, language="en_US")


@cache
def _holidays(place: str, year: int) -> dict[int, str]:
    found = calendar(place, year).items()
    return {day_of(date): name.split(" (")[0] for date, name in found}


def holidays_of(use: "pd.Series[float]") -> str:
    """For a meter of no known place: those of its time zone, or else those that its use shows."""
    zone = str(pd.DatetimeIndex(use.index).tz)
    if country := _countries().get(zone):
        return f"{country}-{_SUBDIVISIONS[zone]}" if zone in _SUBDIVISIONS else country
    daily = use.groupby(day_numbers(use.index)).mean().dropna()
    usual = daily.groupby(daily.index % 7).transform(
        lambda weekday: weekday.rolling(5, 1, center=True).median()
    )
    dips = (usual - daily).to_numpy()

    def evidence(place: str) -> float:
        """The holidays' dip, in standard errors."""
        on = describe(daily.index.to_numpy(), place).kind == HOLIDAY
        return float(dips[on].sum() / (dips.std() * np.sqrt(on.sum()))) if dips[on].any() else 0

    best = max(_LIKELY_PLACES, key=evidence)
    return best if evidence(best) > 3 else ""


@cache
def _countries() -> dict[str, str]:
    """By time zone, where the country's holidays are known."""
    lines = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {row[2]: row[0] for row in rows if hasattr(holidays, row[0])}
