"""Source and emission factors: EPA's for the place, unless the auditor gives others."""

import json
from functools import cache
from typing import NamedTuple

import resources
from engine.inputs.problems import Row
from engine.site.places import Place, state_name

EMISSIONS = resources.ROOT / "benchmarking" / "emissions.json"
US_SOURCE = {
    "electricity": 2.80, "gas": 1.05, "oil": 1.01, "propane": 1.01, "district_heat": 1.20,
    "district_cooling": 0.91, "wood": 1.0, "coal": 1.0, "solar": 1.0,
}  # fmt: skip
"""EPA, Portfolio Manager technical reference, Source Energy (August 2018)."""
CANADA_SOURCE = US_SOURCE | {
    "electricity": 1.96, "gas": 1.01, "propane": 1.04, "district_heat": 1.33,
    "district_cooling": 0.57,
}  # fmt: skip
_STATES_OF_REGION = {
    "CAMX": "CA", "ERCT": "TX", "FRCC": "FL", "NEWE": "CT MA ME NH RI VT", "AZNM": "AZ",
    "NWPP": "ID MT OR UT WA", "RMPA": "CO", "RFCE": "DC DE MD NJ", "RFCW": "IN OH WV", "RFCM": "MI",
    "MROW": "IA MN ND NE SD", "SRVC": "NC SC VA", "SRSO": "AL GA", "SRTV": "TN", "SPNO": "KS",
    "SPSO": "OK", "SRMV": "AR LA",
}  # fmt: skip
_REGION_OF_STATE = {s: code for code, states in _STATES_OF_REGION.items() for s in states.split()}


class Factors(NamedTuple):
    source: dict[str, float]
    g_kwh: dict[str, float]
    """Without electricity where the grid is not known."""
    origin: str


@cache
def _emissions() -> dict[str, dict[str, float]]:
    table: dict[str, dict[str, float]] = json.loads(EMISSIONS.read_bytes())
    return table


@cache
def published(country: str, state: str, grid_region: str) -> Factors:
    table = _emissions()
    if country == "CA":
        province = state_name(state)
        g_kwh = table["US"] | table["CA"] | table.get(province, {}) | {"solar": 0.0}
        return Factors(
            CANADA_SOURCE, g_kwh, f"EPA's for Canada; emissions of {province or 'Canada'}"
        )
    region = grid_region or _REGION_OF_STATE.get(state, "")
    g_kwh = table["US"] | table.get(region, {}) | {"solar": 0.0}
    if country not in ("", "US"):
        del g_kwh["electricity"]
        return Factors(US_SOURCE, g_kwh, "EPA's for the US, for want of this country's")
    grid = f"grid region {region}" if region else "the average US grid"
    return Factors(US_SOURCE, g_kwh, f"EPA's for the US; emissions of {grid}")


def factors_of(values: Row, place: Place, families: list[str]) -> tuple[Factors, bool]:
    """Those of the families, and whether the auditor changed a source factor."""
    region = values.get("grid_region")
    usual = published(place.country, place.state, region if isinstance(region, str) else "")
    source, g_kwh = (
        {f: own for f in families if isinstance(own := values.get(f"{f}_{ending}"), float)}
        for ending in ("source_factor", "g_kwh")
    )
    origin = usual.origin + ", with the auditor's changes" * bool(source or g_kwh)
    return Factors(usual.source | source, usual.g_kwh | g_kwh, origin), bool(source)
