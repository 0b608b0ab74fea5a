"""Peers other than the US survey's: disclosed buildings, and Canada's national medians."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

import resources
from engine.benchmarking.survey.regression import LEVELS, MEDIAN
from engine.benchmarking.uses import MIXED, USES, surveyed_as
from engine.inputs.frames import Floats
from engine.site.fuels import KWH_PER_GJ

PEERS = resources.ROOT / "benchmarking" / "peers.json"
ONTARIO_PUBLIC = resources.ROOT / "benchmarking" / "ontario_public.json"
SURVEY, ONTARIO, CUSTOM = "us_survey", "ontario_public", "custom"
"""The codes of the peers that are adjusted to each building. The cities' tables are not."""
_MILD_BELOW_HDD, _COLD_FROM_HDD = 3_300, 6_000
"""At base 65 °F: about halfway from San Francisco to Washington, and from there to Toronto."""
_CANADA_GJ_M2 = {
    "bank": 0.94, "college": 1.04, "school": 0.70, "preschool": 0.71, "museum": 0.41,
    "ice_rink": 1.10, "arena": 1.65, "fitness": 0.68, "meeting_hall": 0.86, "restaurant": 1.28,
    "supermarket": 1.07, "hospital": 2.20, "medical_office": 0.74, "nursing": 1.21, "hotel": 0.87,
    "multifamily": 0.82, "office": 0.87, "fire_or_police": 0.66, "library": 1.03, "worship": 0.56,
    "dealership": 0.92, "enclosed_mall": 0.82, "retail_store": 0.85, "warehouse": 0.72,
}  # fmt: skip
"""Median site EUI (Portfolio Manager's Canadian table of August 2023, taken second-hand)."""
_SPECIAL = ("bank", "medical_office", "self_storage")
"""Too unlike the rest of their type to take its figure."""


@dataclass(frozen=True)
class PeerGroup:
    name: str
    site: Floats
    source: Floats
    """NaN where the table weighs source energy by other factors."""


@cache
def _tables() -> dict[str, Any]:
    tables: dict[str, Any] = json.loads(PEERS.read_bytes())
    return tables


@cache
def ontario_public() -> dict[str, Any]:
    table: dict[str, Any] = json.loads(ONTARIO_PUBLIC.read_bytes())
    return table


@cache
def from_narrow_to_broad(use: str) -> list[str]:
    """The use, then those that it is a part of."""
    surveyed = surveyed_as(use)
    wider = [one.code for one in USES.values() if surveyed in one.parts and one.code != MIXED]
    return list(dict.fromkeys([use, surveyed, *wider]))


@cache
def peer_group(table: str, use: str) -> PeerGroup | None:
    """The use's own group, or else its broad type's. None if the table has too few of either."""
    about = _tables()[table]
    code = next((code for code in from_narrow_to_broad(use) if code in about["groups"]), None)
    if code is None:
        return None
    group = about["groups"][code]
    site, source = (group.get(kind, [np.nan] * len(LEVELS)) for kind in ("site", "source"))
    return PeerGroup(
        f"{group['count']:,} buildings of type “{USES[code].label}” in {about['name']} "
        f"({about['year']}), as they are",
        np.array([*site, site[MEDIAN]]),
        np.array([*source, source[MEDIAN]]),
    )


def multifamily_table(country: str, hdd_base65f: float) -> str:
    """The survey has no housing, so it takes the city table of the nearest climate."""
    if hdd_base65f >= _COLD_FROM_HDD or (country == "CA" and np.isnan(hdd_base65f)):
        return "ontario"
    return "san_francisco" if hdd_base65f < _MILD_BELOW_HDD else "washington"


@cache
def ontario_type(use: str) -> str:
    """The type of Ontario's public buildings that covers a use. Empty if none does."""
    groups = ontario_public()["groups"]
    if use in _SPECIAL:
        return use if use in groups else ""
    like = {"fire_or_police": "fire_station", "education": "school"}.get(use, use)
    return next((code for code in from_narrow_to_broad(like) if code in groups), "")


def ontario_curves(group: Mapping[str, Any], area_m2: Floats, hdd_base65f: Floats) -> Floats:
    """Site EUI in kWh/m² at each of `LEVELS`, then the median. An input beyond the group's is
    held at its limit, and a blank takes the group's middle."""
    given = np.log(np.maximum(np.column_stack([area_m2, hdd_base65f]), 1))
    deviations = np.nan_to_num(np.clip(given, *np.array(group["limits"])) - group["middle"])
    scale = np.exp(group["narrows"] * deviations[:, [0]])
    centre = group["level"] + deviations @ group["slopes"]
    return np.asarray(np.exp(centre[:, None] + scale * np.array([*group["shape"], 0])))


def ontario_name(kind: str) -> str:
    table = ontario_public()
    return (
        f"{table['groups'][kind]['count']:,} public buildings of type “{USES[kind].label}” in "
        f"Ontario ({table['year']}), adjusted to this one's size and climate"
    )


def table_name(table: str) -> str:
    return str(_tables()[table]["name"]) if table in _tables() else "Ontario's public sector"


def canadian_median(use: str) -> tuple[str, float] | None:
    """The type that covers a use, and its median site EUI across Canada in kWh/m²."""
    codes = [use] if use in _SPECIAL else from_narrow_to_broad(use)
    code = next((code for code in codes if code in _CANADA_GJ_M2), None)
    return (code, _CANADA_GJ_M2[code] * KWH_PER_GJ) if code else None
