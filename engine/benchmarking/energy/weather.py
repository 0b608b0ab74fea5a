"""A building's year of bills against the weather: its gaps, its split and its normal year."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from engine.inputs.problems import InputError, Row
from engine.learning.scoring import cv_rmse
from engine.site import change_point
from engine.site.billing_year import Year
from engine.site.ledger import YEAR_DAYS, Meter, Span, within
from engine.site.weather import daily_temperatures_c
from engine.site.weather_split import WeatherSplit, weather_split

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


def weather_results(values: Row, year: Year, site_kwh: float) -> Row:
    """`normalised_ratio` and its ends multiply the site's energy. Read `weather_splits` with
    `splits_in`."""
    result: dict[str, float] = {}
    stored, questions, names = [], [], []
    change_kwh, normalised_kwh = np.zeros(3), 0.0
    for meter, (_, end), kwh in year.parts:
        if meter.fuel in ("solar", "export"):
            normalised_kwh += kwh if meter.fuel == "solar" else 0
            continue
        try:
            split = weather_split(values, meter.uses, end)
        except InputError as reason:
            questions.append(str(reason))
            continue
        stored.append(_stored(meter, split))
        questions.append(split.question)
        for part in ("heating", "cooling"):
            name = f"{meter.fuel}_weather_{part}_kwh"
            result[name] = result.get(name, 0) + kwh * split.shares[part]
        if normal := split.normalised:
            change_kwh += kwh * (np.array([normal.ratio, normal.low, normal.high]) - 1)
            normalised_kwh += kwh
            names.append(
                f"The weather is from {split.weather}, and the normal year is {normal.name}."
            )
    words: Row = {
        "weather_splits": json.dumps(stored) if stored else None,
        "weather_question": next(filter(None, questions), None),
    }
    if names and normalised_kwh >= (1 - _LEFT_AS_IT_IS) * site_kwh > 0:
        ends = ("normalised_ratio", "normalised_ratio_low", "normalised_ratio_high")
        result |= zip(ends, (1 + change_kwh / site_kwh).tolist(), strict=True)
        words |= {"normalised_with": names[0], "weather_question": None}
    return words | result


def _stored(meter: Meter, split: WeatherSplit) -> dict[str, Any]:
    measured, predicted, days = map(
        np.array, (split.kwh_a_day, split.predicted_kwh_a_day, split.days)
    )
    return {
        "meter": meter.label,
        "fuel": meter.fuel,
        "model": asdict(split.model),
        "shares": split.shares,
        "cvrmse": cv_rmse(measured, predicted, split.model.parameters, days),
        "outdoor_c": split.outdoor_c,
        "kwh_a_day": split.kwh_a_day,
        "weather": split.weather,
        "year": [split.start, split.end],
    }


def splits_in(cell: str) -> list[dict[str, Any]]:
    return list(json.loads(cell)) if cell else []
