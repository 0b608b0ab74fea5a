"""From a postal code, a position or a city to what the model knows about the place."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.airtightness.fields import HOUSE
from engine.inputs.frames import Floats, Remarks, distinct
from engine.inputs.units import UnitSystem
from engine.inputs.words import key, listed
from engine.site.places import BY_POSTAL_LETTER, Town, locate

REGION = ("region_latitude", "region_longitude", "region_hdd18")
AREA = ("area_latitude", "area_longitude", "area_leakiness", "area_year_built", "area_volume_m3")
TOWN = ("town_latitude", "town_longitude", "town_hdd18")
"""From the table of places, for a house whose place the model does not know by name."""
_FARTHEST_AREA_KM = 150
_KM_PER_DEGREE = 111.2
_AFTER_THE_CITY = re.compile(r"(?i),.*|\s(int'?l\.?|international|airport|city|a|cs|awos)$")


def _named(provinces: list[str]) -> str:
    return listed([HOUSE["province"].show(code, UnitSystem.SI) for code in provinces], "or")


def city_key(name: str) -> str:
    """`St. John's` and `Saint John` stay apart; `St-Hubert` and `Saint-Hubert` do not."""
    return key(re.sub(r"(?i)\bsaint(e?)\b", r"st\1", _AFTER_THE_CITY.sub("", name)))


def distance_km(positions: Floats, latitude: float, longitude: float) -> Floats:
    """On a flat map, which serves for finding the nearest."""
    east = (positions[:, 1] - longitude) * np.cos(np.radians(latitude))
    return np.asarray(_KM_PER_DEGREE * np.hypot(positions[:, 0] - latitude, east))


def first_known(houses: pd.DataFrame, *names: str) -> Floats:
    known = houses[names[0]].to_numpy()
    for name in names[1:]:
        known = np.where(np.isnan(known), houses[name].to_numpy(), known)
    return np.asarray(known)


@dataclass(frozen=True)
class _Found:
    province: str
    region: str = ""
    area: str = ""
    remarks: tuple[str, ...] = ()
    town: Town | None = None


class Places:
    """`table` holds `regions` (name: REGION), `areas` (FSA: region, then AREA) and `cities`
    (province: city: region, which is blank where no tested house had a known position)."""

    def __init__(self, table: dict[str, Any]) -> None:
        self._regions: dict[str, list[float]] = table["regions"]
        self._areas: dict[str, list[Any]] = table["areas"]
        self._cities: dict[str, dict[str, str]] = table["cities"]

    @property
    def city_names(self) -> list[str]:
        return sorted({city for cities in self._cities.values() for city in cities}, key=key)

    @cached_property
    def _by_city(self) -> dict[str, dict[str, str]]:
        index: dict[str, dict[str, str]] = {}
        for province, cities in self._cities.items():
            for city, region in cities.items():
                index.setdefault(city_key(city), {})[province] = region
        return index

    @cached_property
    def _centres(self) -> dict[str, tuple[list[str], Floats]]:
        names: dict[str, list[str]] = {}
        for area in self._areas:
            names.setdefault(BY_POSTAL_LETTER[area[0]][0], []).append(area)
        return {
            p: (areas, np.array([self._areas[a][1:3] for a in areas])) for p, areas in names.items()
        }

    def locate(self, houses: pd.DataFrame, remarks: Remarks) -> pd.DataFrame:
        """The houses with their `region` and `area`, the REGION, AREA and TOWN columns, and a
        province where only the place names it."""
        position = (houses[name].fillna(0).tolist() for name in ("latitude", "longitude"))
        areas = [code[:3] for code in houses["fsa"].tolist()]
        places, rows = distinct(
            houses["province"].tolist(), areas, houses["city"].tolist(), *position
        )
        found, numbers = [self._find(*place) for place in places], [*REGION, *AREA, *TOWN]
        values = np.array([self._values(one) for one in found]).reshape(-1, len(numbers))[rows]
        hdd18 = values[:, REGION.index("region_hdd18")]
        np.copyto(hdd18, houses["hdd18"].to_numpy(), where=np.isnan(hdd18))
        for row, index in enumerate(rows.tolist()):
            for remark in found[index].remarks:
                remarks.add_at(row, remark)
        words = {
            name: pd.Series(
                np.array([getattr(one, name) for one in found], object)[rows], houses.index, object
            )
            for name in ("province", "region", "area")
        }
        return pd.concat(
            [houses.assign(**words), pd.DataFrame(values, houses.index, numbers)], axis=1
        )

    def _values(self, found: _Found) -> list[float]:
        region = self._regions.get(found.region, [np.nan] * len(REGION))
        area = self._areas[found.area][1:] if found.area else [np.nan] * len(AREA)
        if found.town is None:
            return region + area + [np.nan] * len(TOWN)
        # The table counts °F below 65 °F, which is within a third of a degree of 18 °C.
        hdd18 = found.town.hdd_base65f / 1.8 if found.town.hdd_base65f else np.nan
        return [*region, *area, found.town.latitude, found.town.longitude, hdd18]

    def _find(
        self, province: str, area: str, city: str, latitude: float, longitude: float
    ) -> _Found:
        remarks = []
        of_area = BY_POSTAL_LETTER.get(area[:1], [])
        of_city = self._by_city.get(city_key(city), {})
        if not province and len(named := of_area or list(of_city)) == 1:
            province = named[0]
        if not province and city and (place := locate(city, "", "CA", area)).country == "CA":
            province = place.state
        if not province:
            return _Found("")
        if area and province not in of_area:
            remarks.append(
                f"Postal code {area} is not in {_named([province])}, so it was left out."
            )
            area = ""
        if area not in self._areas and latitude and longitude and province in self._centres:
            area = self._nearest_area(province, latitude, longitude)
            if not area:
                remarks.append(
                    f"The position is far from any tested house in {_named([province])}."
                )
        if area in self._areas:
            return _Found(province, self._areas[area][0], area, tuple(remarks))
        if region := of_city.get(province):
            return _Found(province, region, "", tuple(remarks))
        return self._by_town(province, area, city, remarks)

    def _by_town(self, province: str, area: str, city: str, remarks: list[str]) -> _Found:
        """A place that the model does not know takes the region of the nearest one that it does."""
        region, of_city = "", self._by_city.get(city_key(city), {})
        town = locate(city, province, "CA", area).city if city or area else None
        if town and province in self._centres:
            near = self._nearest_area(province, town.latitude, town.longitude)
            region = self._areas[near][0] if near else ""
        elif not town and province not in of_city and (city or area):
            remarks.append(
                f"“{city or area}” was not found in {_named([province])}, so it was left out. "
                "Give the postal code or the nearest town."
            )
        return _Found(province, region, "", tuple(remarks), town)

    def _nearest_area(self, province: str, latitude: float, longitude: float) -> str:
        names, centres = self._centres[province]
        distances = distance_km(centres, latitude, longitude)
        return names[distances.argmin()] if distances.min() <= _FARTHEST_AREA_KM else ""
