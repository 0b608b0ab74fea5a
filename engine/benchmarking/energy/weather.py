"""A building's year of bills against the weather: its gaps, its split and its normal year."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from engine.inputs.problems import InputError, Row
from engine.inputs.records import Record
from engine.learning.scoring import cv_rmse
from engine.site import change_point
from engine.site.billing_year import Year
from engine.site.meters import YEAR_DAYS, Meter, Span, within
from engine.site.weather import daily_temperatures_c
from engine.site.weather_split import MeterYear, WeatherSplit, meter_year, weather_splits

_FEWEST_BILLS = 6
_WORST_CV_RMSE = 0.5
"""A fit that misses the bills by more than this cannot stand in for one."""
_LEFT_AS_IT_IS = 0.1
"""Of the site's energy. So much may lack a fit, and count unchanged in a normal year."""


def likely_use(values: Row, meter: Meter, window: Span) -> list[float] | None:
    """The kWh of each day by degree-days. None unless the meter's own bills follow the weather."""
    bills = within(meter.uses, (window[0] - YEAR_DAYS, window[1]))
    if len(bills) < _FEWEST_BILLS or min(bill.kwh for bill in bills) < 0:
        return None
    first = min(bills[0].start, window[0])
    daily_c = daily_temperatures_c(values, first, max(bills[-1].end, window[1]))
    if not np.isfinite(daily_c).all():
        return None
    outdoor_c = change_point.padded([daily_c[b.start - first : b.end - first] for b in bills])
    kwh_a_day, days = np.array([(bill.kwh_a_day, bill.days) for bill in bills], float).T
    model = change_point.fit(outdoor_c, kwh_a_day, days)
    if model.parameters == 1:
        return None
    if cv_rmse(kwh_a_day, model.predict(outdoor_c), model.parameters, days) > _WORST_CV_RMSE:
        return None
    likely = model.predict(daily_c[window[0] - first : window[1] - first])
    return list(np.maximum(likely, 0).tolist())


def weather_results(buildings: Sequence[tuple[Record, Year]]) -> list[Row]:
    """For buildings that hold the results of their year of bills. All their meters are fitted
    together. Read `weather_splits` with `splits_in`."""
    meters = [list(_meter_years(record, year)) for record, year in buildings]
    splittable = [year for own in meters for _, _, year in own if isinstance(year, MeterYear)]
    splits = iter(weather_splits(splittable))
    results = []
    for (record, year), own in zip(buildings, meters, strict=True):
        outcomes = [(m, kwh, y if isinstance(y, str) else next(splits)) for m, kwh, y in own]
        results.append(_results(record, outcomes, year.kwh.get("solar", 0)))
    return results


def _meter_years(record: Record, year: Year) -> Iterator[tuple[Meter, float, MeterYear | str]]:
    """Each meter that buys energy, with its kWh and its year, or the reason that it has none."""
    for meter, (_, end), kwh in year.parts:
        if meter.fuel not in ("solar", "export"):
            try:
                yield meter, kwh, meter_year(record.values, meter.uses, end)
            except InputError as reason:
                yield meter, kwh, str(reason)


def _results(
    record: Record, outcomes: list[tuple[Meter, float, WeatherSplit | str]], solar_kwh: float
) -> Row:
    splits = [(meter, kwh, split) for meter, kwh, split in outcomes if not isinstance(split, str)]
    questions = (split if isinstance(split, str) else split.question for *_, split in outcomes)
    following: dict[str, float] = {}
    for meter, kwh, split in splits:
        for part in ("heating", "cooling"):
            name = f"{meter.fuel}_weather_{part}_kwh"
            following[name] = following.get(name, 0) + kwh * split.shares[part]
    stored = [_stored(meter, split) for meter, _, split in splits]
    result: Row = {
        "weather_splits": json.dumps(stored) if stored else None,
        "weather_question": next(filter(None, questions), None),
        **following,
    }
    normal = [
        (kwh, split.weather, split.normalised) for _, kwh, split in splits if split.normalised
    ]
    site_kwh = record.number("site_kwh") or 0
    covered_kwh = solar_kwh + sum(kwh for kwh, _, _ in normal)
    if not normal or not covered_kwh >= (1 - _LEFT_AS_IT_IS) * site_kwh > 0:
        return result
    _, weather, first = normal[0]
    result["weather_question"] = None
    result["normalised_with"] = (
        f"The weather is from {weather}, and the normal year is {first.name}."
    )
    if eui := record.number("site_eui_kwh_m2"):
        changes_kwh = {
            "normalised_site_eui_kwh_m2": sum(kwh * (year.ratio - 1) for kwh, _, year in normal),
            "normalised_low": sum(kwh * (year.low - 1) for kwh, _, year in normal),
            "normalised_high": sum(kwh * (year.high - 1) for kwh, _, year in normal),
        }
        result |= {name: eui * (1 + kwh / site_kwh) for name, kwh in changes_kwh.items()}
    return result


def _stored(meter: Meter, split: WeatherSplit) -> dict[str, Any]:
    measured, predicted, days = map(
        np.array, (split.kwh_a_day, split.predicted_kwh_a_day, split.days)
    )
    return {
        "meter": meter.label,
        "fuel": meter.fuel,
        "model": vars(split.model),
        "shares": split.shares,
        "cvrmse": cv_rmse(measured, predicted, split.model.parameters, days),
        "outdoor_c": split.outdoor_c,
        "kwh_a_day": split.kwh_a_day,
        "weather": split.weather,
        "year": [split.start, split.end],
    }


def splits_in(cell: str) -> list[dict[str, Any]]:
    return list(json.loads(cell)) if cell else []
