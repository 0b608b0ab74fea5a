"""From a postal code, a position or a city to what the model knows about the place."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.airtightness.fields import HOUSE
from engine.inputs.frames import Floats, Remarks
from engine.inputs.units import UnitSystem
from engine.inputs.words import key, listed
from engine.site.provinces import BY_POSTAL_LETTER

REGION = ("region_latitude", "region_longitude", "region_hdd18")
AREA = ("area_latitude", "area_longitude", "area_leakiness", "area_year_built", "area_volume_m3")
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


@dataclass(frozen=True)
class _Found:
    province: str
    region: str = ""
    area: str = ""
    remarks: tuple[str, ...] = ()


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
        """The houses with REGION and AREA columns, and a province where only the place names it."""
        position = (houses[name].fillna(0).tolist() for name in ("latitude", "longitude"))
        areas = [code[:3] for code in houses["fsa"].tolist()]
        asked = list(
            zip(houses["province"].tolist(), areas, houses["city"].tolist(), *position, strict=True)
        )
        order = {one: index for index, one in enumerate(dict.fromkeys(asked))}
        found = [self._find(*one) for one in order]
        rows = np.array([order[one] for one in asked], int)
        values = np.array([self._values(one) for one in found]).reshape(-1, len(REGION + AREA))[
            rows
        ]
        hdd18 = values[:, REGION.index("region_hdd18")]
        np.copyto(hdd18, houses["hdd18"].to_numpy(), where=np.isnan(hdd18))
        for row, index in enumerate(rows.tolist()):
            for remark in found[index].remarks:
                remarks.add_at(row, remark)
        provinces = np.array([one.province for one in found], object)[rows]
        houses = houses.assign(province=pd.Series(provinces, houses.index, object))
        return pd.concat([houses, pd.DataFrame(values, houses.index, list(REGION + AREA))], axis=1)

    def _values(self, found: _Found) -> list[float]:
        region = self._regions.get(found.region, [np.nan] * len(REGION))
        return region + (self._areas[found.area][1:] if found.area else [np.nan] * len(AREA))

    def _find(
        self, province: str, area: str, city: str, latitude: float, longitude: float
    ) -> _Found:
        remarks = []
        of_area = BY_POSTAL_LETTER.get(area[:1], [])
        of_city = self._by_city.get(city_key(city), {})
        if not province and len(named := of_area or list(of_city)) == 1:
            province = named[0]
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
        if area and not of_city.get(province) and province in self._centres:
            remarks.append(f"The model does not know postal area {area}. Name the nearest city.")
        if city and province not in of_city:
            remarks.append(
                f"“{city}” is not among the model's cities in {_named([province])}, so it was left "
                "out. Give the postal code or the nearest city in the list."
            )
        return _Found(province, of_city.get(province, ""), "", tuple(remarks))

    def _nearest_area(self, province: str, latitude: float, longitude: float) -> str:
        names, centres = self._centres[province]
        distances = distance_km(centres, latitude, longitude)
        return names[distances.argmin()] if distances.min() <= _FARTHEST_AREA_KM else ""
