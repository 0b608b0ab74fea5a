"""Peers from tables of disclosed buildings, kept only as the quantiles of each group."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

import resources
from engine.benchmarking.survey.regression import LEVELS, MEDIAN
from engine.benchmarking.uses import USES
from engine.inputs.frames import Floats

PEERS = resources.ROOT / "benchmarking" / "peers.json"
_MILD_BELOW_HDD, _COLD_FROM_HDD = 3_300, 6_000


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
def peer_group(table: str, use: str) -> PeerGroup | None:
    """The use's own group, or else its broad type's. None if the table has too few of either."""
    about = _tables()[table]
    broader = [one.code for one in USES.values() if use in one.parts and one.code != "mixed"]
    code = next((code for code in (use, *broader) if code in about["groups"]), None)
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
