"""Where a site is: from a town or a postal code to its climate, clock, holidays and grid.

The tables are built by packaging/models/places.py. They are read when a place is first asked for.
"""

import gzip
import json
import math
import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

import resources
from engine.inputs.fields import Option
from engine.inputs.problems import Row
from engine.inputs.words import key, some_of

TOWNS = resources.ROOT / "places" / "towns.tsv.gz"
"""A `Town` on each line, after the key of its name or its postal code, in the order of the keys."""
REGIONS = resources.ROOT / "places" / "regions.json"

PROVINCES = (
    Option("AB", "Alberta", "Alta|Alb"),
    Option("BC", "British Columbia", "Colombie-Britannique|C.-B."),
    Option("MB", "Manitoba", "Man"),
    Option("NB", "New Brunswick", "Nouveau-Brunswick"),
    Option(
        "NL",
        "Newfoundland and Labrador",
        "NF|Nfld|Newfoundland|Labrador|Terre-Neuve|Terre-Neuve-et-Labrador|T.-N.-L.",
    ),
    Option("NT", "Northwest Territories", "NWT|Northwest Territory|Territoires du Nord-Ouest|TNO"),
    Option("NS", "Nova Scotia", "Nouvelle-Écosse|N.-É."),
    Option("NU", "Nunavut", "Nvt"),
    Option("ON", "Ontario", "Ont"),
    Option("PE", "Prince Edward Island", "PEI|Île-du-Prince-Édouard|Î.-P.-É."),
    Option("QC", "Quebec", "PQ|Que"),
    Option("SK", "Saskatchewan", "Sask"),
    Option("YT", "Yukon", "YK|Yn|Yukon Territory"),
)
BY_POSTAL_LETTER = {
    "A": ["NL"], "B": ["NS"], "C": ["PE"], "E": ["NB"], "R": ["MB"], "S": ["SK"], "T": ["AB"],
    "V": ["BC"], "X": ["NT", "NU"], "Y": ["YT"],
    **{letter: ["QC"] for letter in "GHJ"}, **{letter: ["ON"] for letter in "KLMNP"},
}  # fmt: skip
"""Where a postal code that starts with the letter can lie."""

PER_DEGREE_DAY_18C = {"hdd": 1.84, "cdd": 1.73}
"""Degree-days at base 65 °F for each at base 18 °C, over 98 typical-year stations."""

_OTHER_NAMES = {
    "newyork": "newyorkcity", "nyc": "newyorkcity", "上海": "shanghai", "bronx": "thebronx",
    "washingtondc": "washington", "quebeccity": "quebec", "villedequebec": "quebec",
}  # fmt: skip
_COUNTRY_NAMES = {"unitedstatesofamerica": "US", "uk": "GB", "prc": "CN", "中国": "CN"}
_STATE_NAMES = {"districtofcolumbiadc": "DC", "washingtondc": "DC"} | {
    key(name): one.code for one in PROVINCES for name in one.spellings.split("|")
}
_ABBREVIATED = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}
_LONG_WORD = re.compile(rf"(?i)\b({'|'.join(_ABBREVIATED)})\b")
_KIND_OF_TOWN = re.compile(r"(?i)^(the )?(city|town|township|municipality|village|district) of ")
_POSTAL_CODE = re.compile(r"(?i)(?:^|[\s,]+)([a-z]\d[a-z](?:[ -]?\d[a-z]\d)?|\d{5}(?:-\d{4})?)\b")

_A_RIVAL_FROM = 1 / 3
"""A namesake with this share of the largest one's people could as well be meant."""
_FAR_LARGER = 30
"""A namesake with no known climate must be this many times larger to be meant: Paris."""
_SAME_PLACE_KM = 60
"""Namesakes, or a town and a postal code, this near each other share their weather."""
_WELL_KNOWN_PEOPLE = 100_000
_LISTED_PEOPLE = 10_000
_KM_PER_DEGREE = 111.2


class Town(NamedTuple):
    """Or a postal area, which has the name of the nearest town."""

    name: str
    state: str
    country: str
    people: int
    latitude: float
    longitude: float
    hdd_base65f: int | None
    cdd_base65f: int | None
    zone: str
    grid: str
    station: str

    def km_from(self, other: "Town") -> float:
        """On a flat map, which serves for telling near from far."""
        east = (self.longitude - other.longitude) * math.cos(math.radians(self.latitude))
        return _KM_PER_DEGREE * math.hypot(self.latitude - other.latitude, east)


class Region(NamedTuple):
    """A state or province. Its zone and its grid are empty where it has several."""

    name: str
    country: str
    zone: str
    grid: str
    hdd_base65f: int
    cdd_base65f: int


@dataclass(frozen=True)
class Place:
    """What the entries settle. All that they leave open is empty."""

    country: str = ""
    """ISO 3166, or the user's words if they name no country."""
    state: str = ""
    city: Town | None = None
    remark: str = ""
    """The question that would settle a place whose entries are ambiguous or disagree."""

    @property
    def name(self) -> str:
        wider = self.state if self.city else state_name(self.state)
        parts = [self.city.name if self.city else "", wider or country_name(self.country)]
        return ", ".join(dict.fromkeys(filter(None, parts)))

    @property
    def timezone(self) -> str:
        """The IANA name of its time zone."""
        known = self.city or _regions().states.get(self.state)
        return known.zone if known else ""

    @property
    def grid(self) -> str:
        """EPA's eGRID subregion in the US, and the province in Canada."""
        known = self.city or _regions().states.get(self.state)
        return known.grid if known else ""

    @property
    def holidays(self) -> str:
        """Whose public holidays it keeps, as `engine.site.days` names them: `US`, `CA-ON`."""
        if self.country == "CA" and self.state:
            return f"CA-{self.state}"
        return self.country if self.country in ("US", "CA") else ""

    @property
    def station(self) -> str:
        """The code of its bundled weather record."""
        return self.city.station if self.city else ""


def place_of(values: Row) -> Place:
    """Of a house or a building."""
    city, state, province, country, postal_code, fsa = (
        cell if isinstance(cell := values.get(name), str) else ""
        for name in ("city", "state", "province", "country", "postal_code", "fsa")
    )
    return locate(city, state or province, country, postal_code or fsa)


@lru_cache(maxsize=16_384)
def locate(city: str, state: str = "", country: str = "", postal_code: str = "") -> Place:
    """`city` may hold the rest as well: `Austin, TX 78701`, or a postal code alone."""
    if within := _POSTAL_CODE.search(city):
        city, postal_code = city.replace(within[0], ""), postal_code or within[1]
    name, named_state, named_country = _taken_apart(city)
    region = _region(state, country, named_state, named_country)
    towns = [town for town in _towns(town_key(name)) if _lies_in(town, region)]
    if re.search("['’]", name):  # St. John's is not St. Johns
        towns = [town for town in towns if re.search("['’]", town.name)] or towns
    area = _postal_area(postal_code)
    if area and not _lies_in(area, region):
        place = _among(towns, name, region)
        remark = f"Postal code {postal_code} is not in {region.name}. Which of the two is right?"
        return replace(place, remark=remark) if region.country in ("US", "CA") else place
    if area:
        return _in_area(area, towns, name, postal_code)
    if not region.state and re.match(r"(?i)[a-z]\d[a-z]", postal_code):
        provinces = BY_POSTAL_LETTER.get(postal_code[0].upper(), [])
        if len(provinces) == 1 and region.country in ("", "CA"):
            return locate(name, provinces[0])
    return _among(towns, name, region)


def _region(state: str, country: str, named_state: str, named_country: str) -> Place:
    known = _regions()
    state = known.state_codes.get(key(state), named_state)
    country = known.country_codes.get(key(country), country) or named_country
    if country == "PR":  # a country to ISO, and one of the states to EPA
        return Place("US", "PR")
    if state and country in ("", known.states[state].country):
        return Place(known.states[state].country, state)
    return Place(country)  # Western Australia is not Washington


def _lies_in(town: Town, region: Place) -> bool:
    return region.country in ("", town.country) and region.state in ("", town.state)


def _at(town: Town) -> Place:
    return Place(town.country, town.state, town)


def _among(namesakes: list[Town], name: str, region: Place) -> Place:
    """The largest, unless another of the name could as well be meant."""
    if not namesakes:
        return region
    best = max(namesakes, key=lambda t: t.people / (_FAR_LARGER if t.hdd_base65f is None else 1))
    rivals = [
        town
        for town in namesakes
        if town.people > _A_RIVAL_FROM * best.people
        and (town.km_from(best) > _SAME_PLACE_KM or town.grid != best.grid)
    ]
    if not rivals:
        return _at(best)
    towns = [best, *rivals]
    countries, states = {town.country for town in towns}, {town.state for town in towns}
    if len(countries) == len(states) == 1:
        remark = f"Several places are called {name}. Give the postal code."
        return Place(best.country, best.state, None, remark)
    choices = some_of(list(dict.fromkeys(f"“{_at(town).name}”" for town in towns)), 4, "or")
    remark = f"Which {name} is it: {choices}? Add the state, province or country."
    return Place(best.country if len(countries) == 1 else "", remark=remark)


def _in_area(area: Town, namesakes: list[Town], name: str, postal_code: str) -> Place:
    """The postal code says where. The town keeps its name, and its climate if it is near."""
    near = [t for t in namesakes if t.state == area.state and t.km_from(area) <= _SAME_PLACE_KM]
    if near:
        town = max(near, key=lambda town: town.people)
        return _at(town._replace(zone=area.zone, grid=area.grid))
    if known := [town for town in namesakes if town.people >= _WELL_KNOWN_PEOPLE]:
        if not any(town.country in ("US", "CA") for town in known):
            return _at(known[0])  # other countries have five digits too
        remark = f"Postal code {postal_code} is not in {name}. Which of the two is right?"
        return Place(remark=remark)
    return _at(area)


def _taken_apart(city: str) -> tuple[str, str, str]:
    """`Austin, TX`, `Austin TX` or `Lyon, France`: the name, the state and the country."""
    known = _regions()
    name, *wider = (part.strip(" )") for part in re.split(r"[,(]", city))
    if not wider and not _towns(town_key(name)):
        words = name.split()
        for cut in range(len(words)):
            if key(last := " ".join(words[cut:])) in known.state_codes:
                name, wider = " ".join(words[:cut]), [last]
                break
    state = next((known.state_codes[key(w)] for w in wider if key(w) in known.state_codes), "")
    countries = (known.country_codes.get(key(part), "") for part in wider if not state)
    return name, state, next(filter(None, countries), "")


def town_key(name: str) -> str:
    """What spellings of one town share. `St. John's` and `Saint John` stay apart."""
    short = _LONG_WORD.sub(lambda word: _ABBREVIATED[word[0].lower()], _KIND_OF_TOWN.sub("", name))
    return _OTHER_NAMES.get(plain := key(short), plain)


def _postal_area(code: str) -> Town | None:
    code = code.strip().lower()
    if digits := re.fullmatch(r"(\d{3,5})(?:[- ]?\d{4}|\.0)?", code):
        wanted = digits[1].zfill(5)  # a spreadsheet drops the leading zeros
        in_district = _lines(f"#{wanted[:3]}")  # post-office boxes have no area of their own
        nearest = min(in_district, key=lambda line: abs(int(line[1:6]) - int(wanted)), default="")
        return _town(nearest) if nearest else None
    code = key(code)
    if not re.match(r"[a-z]\d[a-z]", code):
        return None
    return next(iter(_towns(f"#{code}") or _towns(f"#{code[:3]}")), None)


def _towns(wanted: str) -> list[Town]:
    return [_town(line) for line in _lines(f"{wanted}\t")]


def _lines(start: str) -> list[str]:
    lines = _table()
    return lines[bisect_left(lines, start) : bisect_left(lines, f"{start}\U0010ffff")]


def _town(line: str) -> Town:
    _, name, state, country, people, north, east, hdd, cdd, zone, grid, station = line.split("\t")
    return Town(
        name, state, country, int(people), float(north), float(east), int(hdd) if hdd else None,
        int(cdd) if cdd else None, zone, grid, station,
    )  # fmt: skip


@cache
def _table() -> list[str]:
    return gzip.decompress(TOWNS.read_bytes()).decode().split("\n")


class _Regions:
    def __init__(self) -> None:
        table = json.loads(REGIONS.read_bytes())
        self.countries: dict[str, list[str]] = table["countries"]
        self.states = {code: Region(*row) for code, row in table["states"].items()}
        self.canada = Region(*table["canada"])
        self.country_codes = _COUNTRY_NAMES | {
            key(name): code for code, names in self.countries.items() for name in (code, *names)
        }
        self.state_codes = _STATE_NAMES | {
            key(name): code for code, state in self.states.items() for name in (code, state.name)
        }


_regions = cache(_Regions)


def country_name(code: str) -> str:
    return _regions().countries.get(code, [code])[0]


def state_name(code: str) -> str:
    return state.name if (state := _regions().states.get(code)) else code


def regional_climate(country: str, state: str) -> tuple[str, list[float]] | None:
    """The state's name, or else Canada's, and its towns' degree-days weighted by population."""
    region = _regions().states.get(state, _regions().canada if country == "CA" else None)
    return (region.name, [region.hdd_base65f, region.cdd_base65f]) if region else None


def city_names() -> list[str]:
    """Of the larger towns that have a climate, the largest first."""
    lines = (line for line in _table() if int(line.split("\t", 5)[4]) >= _LISTED_PEOPLE)
    towns = sorted(map(_town, lines), key=lambda town: -town.people)
    return list(dict.fromkeys(_at(town).name for town in towns if town.hdd_base65f is not None))
