"""The ways in which two days can be alike. Their weighted sum is the seasons' covariance."""

import numpy as np
from numpy.typing import NDArray

from engine.baseline.hourly.hours import Hours
from engine.inputs.frames import Ints

WAYS = (
    "same day", "kind of day", "weather", "weather, same routine", "year end", "holiday",
    "week of the year", "week of the year, working", "month of the year",
    "month of the year, working", "date", "date, working", "spell", "spell, working", "month",
    "month, working", "season", "season, same kind", "lasting", "lasting, working",
)  # fmt: skip
PASSING = np.array([way.startswith(("same day", "spell")) for way in WAYS])
"""Those that fade within days."""
_YEAR = 365.25


def likeness(hours: Hours, rows: Ints, others: Hours, columns: Ints) -> NDArray[np.float32]:
    """For each of `WAYS`, a matrix from 0 to 1 between some days of `hours` and of `others`."""
    these, those = hours.days, others.days

    def apart(column: int, scale_k: float) -> NDArray[np.float32]:
        here = hours.daily(hours.outdoor_c[:, column])[rows].astype("f4")
        there = others.daily(others.outdoor_c[:, column])[columns].astype("f4")
        return np.asarray(((here[:, None] - there) / scale_k) ** 2)

    lag = np.abs(these.numbers[rows, None] - those.numbers[columns])
    lags = np.arange(lag.max() + 1)
    years = np.round(lags / _YEAR) * _YEAR
    by_date, by_weekday = np.abs(lags - np.round(years)), np.abs(lags - 7 * np.round(years / 7))

    def fading(distance: np.ndarray, days: float) -> NDArray[np.float32]:
        return np.asarray(np.exp(-distance / days).astype("f4")[lag])

    kind = these.kind[rows, None] == those.kind[columns]
    routine = these.working[rows, None] == those.working[columns]
    working = these.working[rows, None] & those.working[columns]
    year_end = these.year_end[rows, None] & those.year_end[columns] & routine
    names = np.concatenate([these.holiday[rows], those.holiday[columns]])
    codes = np.where(names == "", np.nan, np.unique(names, return_inverse=True)[1])
    holiday = codes[: len(rows), None] == codes[len(rows) :]
    weather = np.exp(-0.5 * (apart(0, 6) + apart(3, 10)))
    ways = [lag == 0, kind, weather, weather * routine, year_end, holiday]
    for distance, days, also in (
        (by_weekday, 3, working), (by_weekday, 15, working), (by_date, 15, working),
        (lags, 3, working), (lags, 20, working), (lags, 100, kind), (lags, 1000, working),
    ):  # fmt: skip
        ways += [near := fading(distance, days), near * also]
    return np.array(ways, "f4")
