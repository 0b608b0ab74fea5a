"""Where a building is: its country, its state or province, and its city's climate."""

import json
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from statistics import fmean
from typing import NamedTuple

import resources
from engine.inputs.problems import Row
from engine.inputs.words import key
from engine.site.provinces import BY_POSTAL_LETTER

PLACES = resources.ROOT / "benchmarking" / "places.json"
_OTHER_NAMES = {
    "newyork": "newyorkcity", "nyc": "newyorkcity", "上海": "shanghai",
    "washingtondc": "washington", "quebeccity": "quebec",
}  # fmt: skip
_COUNTRY_NAMES = {"unitedstatesofamerica": "US", "uk": "GB", "prc": "CN", "中国": "CN"}
_STATE_NAMES = {"districtofcolumbiadc": "DC", "washingtondc": "DC", "pei": "PE", "ont": "ON"}
_A_RIVAL_FROM = 1 / 3
_FAR_LARGER = 30
"""A namesake abroad this many times larger is meant rather than the town: Paris."""


class City(NamedTuple):
    name: str
    state: str
    country: str
    thousands: int
    hdd_base65f: int | None
    cdd_base65f: int | None


@dataclass(frozen=True)
class Place:
    country: str = ""
    """ISO 3166, or the user's words if they name no country. Empty if nothing tells."""
    state: str = ""
    city: City | None = None
    remark: str = ""

    @property
    def name(self) -> str:
        wider = self.state if self.city else state_name(self.state)
        parts = [self.city.name if self.city else "", wider or country_name(self.country)]
        return ", ".join(dict.fromkeys(filter(None, parts)))


def _city_key(name: str) -> str:
    plain = key(re.sub(r"(?i)\bsaint(?=e?\b)", "st", name)).removeprefix("cityof")
    return _OTHER_NAMES.get(plain, plain)


class _Gazetteer:
    def __init__(self) -> None:
        table = json.loads(PLACES.read_bytes())
        self.countries: dict[str, list[str]] = table["countries"]
        self.states: dict[str, list[str]] = table["states"]
        self.country_codes = _COUNTRY_NAMES | {
            key(name): code for code, names in self.countries.items() for name in (code, *names)
        }
        self.state_codes = _STATE_NAMES | {
            key(name): code for code, names in self.states.items() for name in (code, names[0])
        }
        self.cities: dict[str, list[City]] = {}
        for row in table["cities"]:
            self.cities.setdefault(_city_key(row[0]), []).append(City(*row))


_gazetteer = cache(_Gazetteer)


def country_name(code: str) -> str:
    return _gazetteer().countries.get(code, [code])[0]


def state_name(code: str) -> str:
    return _gazetteer().states.get(code, [code])[0]


@cache
def regional_climate(country: str, state: str) -> tuple[str, list[float]] | None:
    """The state's name, or else Canada's, and its cities' degree-days weighted by population."""
    cities = [
        city
        for namesakes in _gazetteer().cities.values()
        for city in namesakes
        if city.country == country and city.hdd_base65f is not None
    ]
    name = state_name(state)
    if in_state := [city for city in cities if state and city.state == state]:
        cities = in_state
    elif country == "CA":
        name = country_name(country)
    else:
        return None
    people = [city.thousands for city in cities]
    kinds = zip(*((city.hdd_base65f, city.cdd_base65f) for city in cities), strict=True)
    return name, [round(fmean(degree_days, people)) for degree_days in kinds]


def city_names() -> list[str]:
    """Of the cities that have a climate, the largest first."""
    cities = (city for namesakes in _gazetteer().cities.values() for city in namesakes)
    return [
        Place(city.country, city.state, city).name
        for city in sorted(cities, key=lambda city: -city.thousands)
        if city.hdd_base65f is not None
    ]


@lru_cache(maxsize=16_384)
def locate(city: str, state: str = "", country: str = "", postal_code: str = "") -> Place:
    known = _gazetteer()
    name, state_code, country_code = _taken_apart(city)
    state_code = known.state_codes.get(key(state), state_code)
    if not state_code and re.match(r"(?i)[a-z]\d[a-z] ?(\d|$)", postal_code):
        provinces = BY_POSTAL_LETTER.get(postal_code[0].upper(), [])
        state_code = provinces[0] if len(provinces) == 1 else ""
    country_code = known.country_codes.get(key(country), country) or country_code
    if state_code and country_code not in ("", known.states[state_code][1]):
        state_code = ""  # Western Australia is not Washington
    country_code = known.states[state_code][1] if state_code else country_code
    namesakes = [
        one
        for one in known.cities.get(_city_key(name), ())
        if country_code in ("", one.country) and state_code in ("", one.state)
    ]
    if not namesakes:
        return Place(country_code, state_code)
    best = max(namesakes, key=lambda c: c.thousands / (_FAR_LARGER if c.hdd_base65f is None else 1))
    place = Place(best.country, best.state, best)
    if any(one is not best and one.thousands > _A_RIVAL_FROM * best.thousands for one in namesakes):
        remark = f"{name} was taken as {place.name}. If it is another, give its state or country."
        return Place(best.country, best.state, best, remark)
    return place


def _taken_apart(city: str) -> tuple[str, str, str]:
    """`Austin, TX`, `Austin TX` or `Lyon, France`: the name, the state and the country."""
    known = _gazetteer()
    name, *wider = (re.sub(r"\s+\d{5}.*", "", part).strip() for part in city.split(","))
    if not wider and _city_key(name) not in known.cities:
        head, _, last = name.rpartition(" ")
        name, wider = (head, [last]) if head and key(last) in known.state_codes else (name, [])
    state = next((known.state_codes[key(w)] for w in wider if key(w) in known.state_codes), "")
    countries = (known.country_codes.get(key(part), "") for part in wider if not state)
    return name, state, next(filter(None, countries), "")


def place_of(values: Row) -> Place:
    """Of a house or a building."""
    city, state, province, country, postal_code, fsa = (
        cell if isinstance(cell := values.get(name), str) else ""
        for name in ("city", "state", "province", "country", "postal_code", "fsa")
    )
    return locate(city, state or province, country, (postal_code or fsa)[:4])
