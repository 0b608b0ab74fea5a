"""The emission limits of New York, Boston and Vancouver, and a building's path under them.

Vancouver's limits, and the sizes that each law covers, were read on the cities' own sites. The rest
is second-hand, from open-bps 0.2.0 and summaries of the laws, so every result is an estimate that
carries `AS_OF`.
"""

import datetime as dt
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

import resources
from engine.benchmarking.end_uses import years_by_fuel
from engine.benchmarking.mixes import Mix
from engine.benchmarking.peers import from_narrow_to_broad
from engine.benchmarking.uses import MULTIFAMILY, USES
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.inputs.units import FOOT_M
from engine.site.fuels import FUELS, KWH_PER_KBTU
from engine.site.places import place_of

RATES = resources.ROOT / "benchmarking" / "emission_limits.json"
AS_OF = "2026"
_FT2 = FOOT_M**2
Steps = Mapping[int, float]
"""A figure from each year on."""


def _per_mmbtu(kg: float) -> float:
    """In kg/kWh."""
    return kg / (1000 * KWH_PER_KBTU)


@dataclass(frozen=True)
class Law:
    name: str
    citation: str
    city: tuple[str, str]
    """With its state or province."""
    smallest_m2: float
    penalty_per_t: float
    currency: str
    blends_uses: bool
    """Each use brings its own limit. Otherwise the largest sets that of the whole building."""
    kg_kwh: Mapping[str, Steps]
    """By fuel. EPA's factor serves for a fuel that is not here."""
    factors_until: int
    """The last year whose factors are published. Later years keep them."""


_GAS, _NO_2, _NO_4 = ({0: _per_mmbtu(kg)} for kg in (53.11, 74.21, 75.29))
_STEAM_NY = {0: _per_mmbtu(44.93), 2030: _per_mmbtu(43.2)}
_BOSTON_GRID = {2025: 0.73 * 0.249, 2026: 0.70 * 0.242, 2030: 0.60 * 0.259}
"""The share outside the state's renewable standard, times the grid's kg/kWh."""
LAWS = {
    "nyc_ll97": Law(
        "New York's Local Law 97", "1 RCNY 103-14", ("New York", "NY"), 25_000 * _FT2, 268, "US$",
        True,
        {
            "electricity": {2024: 0.288962, 2030: 0.145}, "gas": _GAS, "fuel_oil": _NO_2,
            "fuel_oil_4": _NO_4, "steam": _STEAM_NY, "district_heat": _STEAM_NY,
        },
        2034,
    ),
    "boston_berdo": Law(
        "Boston's BERDO", "City Code 7-2.2", ("Boston", "MA"), 20_000 * _FT2, 234, "US$", False,
        {
            # 2022 is as the city reported it, before the renewable standard was taken off.
            "electricity": {2022: _per_mmbtu(79.1), 2023: np.nan} | {
                year: float(np.interp(year, list(_BOSTON_GRID), list(_BOSTON_GRID.values())))
                for year in range(2025, 2031)
            },
            "gas": _GAS, "fuel_oil": _NO_2, "fuel_oil_4": _NO_4, "steam": {0: _per_mmbtu(66.4)},
            "district_heat": {0: _per_mmbtu(66.4)},
        },
        2030,
    ),
    "vancouver": Law(
        "Vancouver's by-law 13472", "By-law 13472", ("Vancouver", "BC"), 9_290, 350, "C$", False,
        {"electricity": {0: 0}}, 2100,
    ),
}  # fmt: skip
_LAW_OF_CITY = {law.city: code for code, law in LAWS.items()}
_BOSTON_LARGE_M2, _BOSTON_LARGE_UNITS, _BOSTON_FEWEST_UNITS = 35_000 * _FT2, 35, 15
_BOSTON_SMALL_FROM = 2030
_LARGEST_HOME_M2 = 200
"""With its share of the corridors. A generous figure, which tells how many homes a building surely
has when they are not counted."""


@cache
def _rates() -> dict[str, dict[str, tuple[str, list[tuple[int, float]]]]]:
    """By law and use: the law's name for it, and its kg CO₂e/m² from each year on."""
    return dict(json.loads(RATES.read_bytes()))


def _in(steps: Steps, year: int) -> float | None:
    since = [start for start in steps if start <= year]
    return steps[max(since)] if since and not np.isnan(steps[max(since)]) else None


def law_of(record: Record) -> str:
    """The one that was chosen, or else the city's. Empty if none applies."""
    if "law" in record.values:
        return record.text("law") if record.text("law") in LAWS else ""
    city = place_of(record.values).city
    where = city and (city.name.removesuffix(" City"), city.state)
    return _LAW_OF_CITY.get(where, "") if where else ""


def rates_of(code: str, mix: Mix) -> list[tuple[str, float, Steps]] | None:
    """The uses that set the limit: each with the law's name, its share and its rates. None if the
    law has no rate for one, or the type is too broad to choose among its rates."""
    table, found = _rates()[code], list[tuple[str, float, Steps]]()
    for use, share in mix if LAWS[code].blends_uses else [(mix[0][0], 1.0)]:
        if not (known := next((one for one in from_narrow_to_broad(use) if one in table), None)):
            return None
        found.append((table[known][0], share, dict(table[known][1])))
    return found


def first_year(code: str, record: Record, mix: Mix) -> int | None:
    """From which the building's size brings it under the law. None if it is too small."""
    area, homes = record.number("floor_area_m2") or 0, record.number("living_units")
    if code == "nyc_ll97":  # it covers what exceeds its size, and the others what reaches theirs
        return 0 if round(area / _FT2) > round(LAWS[code].smallest_m2 / _FT2) else None
    if code != "boston_berdo":
        return 0 if round(area) >= round(LAWS[code].smallest_m2) else None
    if _goes_by_homes(code, mix):
        homes = homes or area / _LARGEST_HOME_M2
        large, small = homes >= _BOSTON_LARGE_UNITS, homes >= _BOSTON_FEWEST_UNITS
    else:
        large, small = (
            round(area) >= round(m2) for m2 in (_BOSTON_LARGE_M2, LAWS[code].smallest_m2)
        )
    return 0 if large else _BOSTON_SMALL_FROM if small else None


def _goes_by_homes(code: str, mix: Mix) -> bool:
    """Boston covers housing by its number of homes, whatever its area."""
    return code == "boston_berdo" and mix[0][0] == MULTIFAMILY


def _lacks_homes(code: str, record: Record, mix: Mix) -> bool:
    uncounted = _goes_by_homes(code, mix) and not record.number("living_units")
    return uncounted and first_year(code, record, mix) != 0


def limit_t(code: str, record: Record, mix: Mix, year: int) -> float | None:
    """None in a year when the law sets the building no limit."""
    area, start = record.number("floor_area_m2"), first_year(code, record, mix)
    if not area or start is None or year < start or not (rates := rates_of(code, mix)):
        return None
    parts = [(share, _in(steps, year)) for _, share, steps in rates]
    if any(rate is None for _, rate in parts):
        return None
    return area * sum(share * (rate or 0) for share, rate in parts) / 1000


def emissions_t(code: str, record: Record, kwh: Mapping[str, float], year: int) -> float | None:
    """Of those fuels, by the law's factors of that year. None where one is not known."""
    total = 0.0
    for fuel, used in kwh.items():
        if fuel in LAWS[code].kg_kwh:
            kg = _in(LAWS[code].kg_kwh[fuel], year)
        else:
            grams = record.number(f"{FUELS[fuel].family}_g_kwh_used")
            kg = grams and grams / 1000
        if kg is None:
            return None
        total += kg * used / 1000
    return total


def penalty(code: str, emitted_t: float | None, allowed_t: float | None) -> float | None:
    """A year's, in the law's currency."""
    if emitted_t is None or allowed_t is None:
        return None
    return max(emitted_t - allowed_t, 0) * LAWS[code].penalty_per_t


def assess_limit(record: Record, mix: Mix, remarks: list[str], *, trusted: bool) -> Row:
    """`record` holds the results of its energy, which count only if they are `trusted`."""
    if not mix or not (code := law_of(record)) or "law_year" in record.problems:
        return {}
    year = int(record.number("law_year") or dt.date.today().year)
    kwh = years_by_fuel(record) if trusted else {}
    emitted = emissions_t(code, record, kwh, year) if kwh else None
    allowed = limit_t(code, record, mix, year)
    if allowed is None and ("law" in record.values or _lacks_homes(code, record, mix)):
        remarks.append(why_no_limit(code, record, mix, year))
    return {
        "law_used": code,
        "law_year_used": year,
        "limit_t": allowed,
        "law_emissions_t": emitted,
        "penalty": penalty(code, emitted, allowed),
    }


def why_no_limit(code: str, record: Record, mix: Mix, year: int) -> str:
    name = LAWS[code].name
    if not rates_of(code, mix):
        lacking = next(USES[use] for use, _ in mix if not rates_of(code, [(use, 1)]))
        ask = " Choose a narrower type." if LAWS[code].blends_uses or lacking.parts else ""
        return f"{name} has no limit for the type “{lacking.label}”.{ask}"
    if _lacks_homes(code, record, mix):
        return f"{name} covers housing by its number of homes. Give the living units."
    if first_year(code, record, mix) is None:
        return f"{name} sets no limit for a building of this size, taken alone."
    return f"{name} sets this building no limit in {year}."


class Period(NamedTuple):
    """Years with one limit and one set of factors. The last has no end."""

    first: int
    last: int | None
    limit_t: float | None
    emitted_t: float | None
    with_measures_t: float | None


def path(record: Record, mix: Mix, saved_kwh: Mapping[str, float] | None) -> list[Period]:
    """Of a calculated building, from the year asked, at today's use and with a yearly saving."""
    code, asked = record.text("law_used"), int(record.number("law_year_used") or 0)
    now = {} if record.number("energy_unsure") else years_by_fuel(record)
    after = _after(now, saved_kwh) if now and saved_kwh else {}
    every = [steps for _, _, steps in rates_of(code, mix) or ()]
    every += [steps for fuel, steps in LAWS[code].kg_kwh.items() if fuel in now | after]
    starts = sorted({asked, *(year for steps in every for year in steps if year > asked)})
    return [
        Period(
            year,
            following and following - 1,
            limit_t(code, record, mix, year),
            *(emissions_t(code, record, kwh, year) if kwh else None for kwh in (now, after)),
        )
        for year, following in zip(starts, [*starts[1:], None], strict=True)
    ]


def _after(now: Mapping[str, float], saved_kwh: Mapping[str, float]) -> dict[str, float]:
    """A measure names a family by its first fuel, so a saving is shared among the family."""
    after = dict(now)
    for fuel, saved in saved_kwh.items():
        family = {c: kwh for c, kwh in now.items() if FUELS[c].family == FUELS[fuel].family}
        for code, kwh in (family or {fuel: 1.0}).items():
            share = kwh / sum(family.values()) if family else 1
            after[code] = max(now.get(code, 0) - saved * share, 0)
    return after
