"""A meter's year split into base load, heating and cooling by a change-point model."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from engine.inputs.problems import Cell
from engine.meters import change_point
from engine.meters.bills.periods import Meter

FEWEST_BILLS = 9
_FEWEST_DAYS, _NARROWEST_K = 270, 8
_LATEST_DAYS = 2 * 366


def weather_splits(meters: list[Meter]) -> Cell:
    """For the meters whose bills give their outdoor temperature. Read it with `splits_in`."""
    splits = [split for meter in meters if (split := _split(meter))]
    return json.dumps(splits) if splits else None


def splits_in(cell: str) -> list[dict[str, Any]]:
    return list(json.loads(cell)) if cell else []


def _split(meter: Meter) -> dict[str, Any] | None:
    periods = [period for period in meter.periods if period.temperature_c is not None]
    periods = [period for period in periods if period.start >= periods[-1].end - _LATEST_DAYS]
    if len(periods) < FEWEST_BILLS:
        return None
    outdoor, kwh, days = np.array([(p.temperature_c, p.kwh, p.days) for p in periods], float).T
    if (
        days.sum() < _FEWEST_DAYS
        or np.ptp(outdoor) < _NARROWEST_K
        or kwh.min() < 0
        or not kwh.any()
    ):
        return None
    model = change_point.fit(outdoor, kwh / days, days)
    parts = {name: float(use @ days) for name, use in asdict(model.split(outdoor)).items()}
    error = np.sqrt(np.average((model.predict(outdoor) - kwh / days) ** 2, weights=days))
    freedom = len(periods) / (len(periods) - model.parameters)
    return {
        "meter": meter.label,
        "model": asdict(model),
        "shares": {name: use / sum(parts.values()) for name, use in parts.items()},
        "cvrmse": float(error * np.sqrt(freedom) * days.sum() / kwh.sum()),
        "outdoor_c": outdoor.round(1).tolist(),
        "kwh_a_day": (kwh / days).round(2).tolist(),
    }
