"""Source and emission factors: EPA's for the place, unless the auditor gives others."""

import json
from functools import cache
from typing import NamedTuple

import resources
from engine.inputs.problems import Row
from engine.site.places import Place, state_name

EMISSIONS = resources.ROOT / "places" / "emissions.json"
US_SOURCE = {
    "electricity": 2.80, "gas": 1.05, "oil": 1.01, "propane": 1.01, "district_heat": 1.20,
    "district_cooling": 0.91, "wood": 1.0, "coal": 1.0, "solar": 1.0,
}  # fmt: skip
"""EPA, Portfolio Manager technical reference, Source Energy (August 2018)."""
CANADA_SOURCE = US_SOURCE | {
    "electricity": 1.83, "gas": 1.06, "propane": 1.04, "district_heat": 1.33,
    "district_cooling": 0.57,
}  # fmt: skip
"""The same, with electricity and gas as EPA revised them in 2023."""


class Factors(NamedTuple):
    source: dict[str, float]
    g_kwh: dict[str, float]
    """Without electricity where the grid is not known: grids differ four-hundredfold."""
    origin: str


@cache
def _emissions() -> dict[str, dict[str, float]]:
    table: dict[str, dict[str, float]] = json.loads(EMISSIONS.read_bytes())
    return table


@cache
def published(country: str, grid: str) -> Factors:
    """`grid` is an eGRID subregion or a province's code, or empty."""
    table = _emissions()
    g_kwh = table["US"] | (table["CA"] if country == "CA" else {}) | {"solar": 0.0}
    del g_kwh["electricity"]
    if country not in ("", "US", "CA"):
        return Factors(US_SOURCE, g_kwh, "EPA's for the US, for want of this country's")
    source, whose = (CANADA_SOURCE, "Canada") if country == "CA" else (US_SOURCE, "the US")
    if not grid:
        return Factors(source, g_kwh, f"EPA's for {whose}; electricity's emissions need the town")
    named = state_name(grid) if country == "CA" else f"grid region {grid}"
    g_kwh |= table.get(state_name(grid), {})
    return Factors(source, g_kwh, f"EPA's for {whose}; emissions of {named}")


def factors_of(values: Row, place: Place, families: list[str]) -> tuple[Factors, bool]:
    """Those of the families, and whether the auditor changed a source factor."""
    chosen = values.get("grid_region")
    usual = published(
        place.country, chosen if isinstance(chosen, str) and place.country != "CA" else place.grid
    )
    source, g_kwh = (
        {f: own for f in families if isinstance(own := values.get(f"{f}_{ending}"), float)}
        for ending in ("source_factor", "g_kwh")
    )
    origin = f"{usual.origin}, with the auditor's changes" if source or g_kwh else usual.origin
    return Factors(usual.source | source, usual.g_kwh | g_kwh, origin), bool(source)
