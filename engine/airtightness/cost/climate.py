"""A house's monthly temperature and wind: from its weather file, a named station or the nearest."""

from functools import cache

import numpy as np
import pandas as pd

from engine.airtightness.estimate.places import city_key, distance_km
from engine.inputs.frames import Floats
from engine.meters.typical_year.fields import OwnClimate
from engine.meters.typical_year.stations import stations


@cache
def _station_keys() -> list[str]:
    return [city_key(name) for name in stations().names]


def climates(
    houses: pd.DataFrame, own: list[str], named: list[str]
) -> tuple[list[str], Floats, Floats]:
    """For located houses: what climate each got, and its temperatures and winds; NaN for none."""
    position = [
        houses[f"area_{axis}"]
        .fillna(houses[axis])
        .fillna(houses[f"region_{axis}"])
        .mask(houses["abroad"])  # every station is in Canada
        .fillna(0)
        .tolist()
        for axis in ("latitude", "longitude")
    ]
    find = cache(_find)
    found = [
        find(*asked)
        for asked in zip(own, named, houses["city"], houses["province"], *position, strict=True)
    ]
    months = np.array([values for _, values in found]).reshape(-1, 24)
    return [name for name, _ in found], months[:, :12], months[:, 12:]


def _find(
    own: str, named: str, city: str, province: str, latitude: float, longitude: float
) -> tuple[str, Floats]:
    known = stations()
    if own:
        name, values = OwnClimate.read(own)
        return f"{name}, from a weather file", np.array(values)
    if (key := city_key(named or city)) in _station_keys():
        index = _station_keys().index(key)
        if named or known.provinces[index] == province:
            return known.names[index], known.months[index]
    if not named and latitude and longitude:
        distances = distance_km(known.positions, latitude, longitude)
        index = int(distances.argmin())
        return (
            f"{known.names[index]}, about {max(round(distances[index], -1), 10):.0f} km away",
            known.months[index],
        )
    return "", np.full(24, np.nan)
