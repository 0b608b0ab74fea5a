"""Rebuild peers.json and emissions.json in resources/benchmarking/.

python packaging/models/benchmark_tables.py FOLDER, the folder of the benchmarking tables.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.benchmarking.energy.fields import EUI
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.peers import PEERS
from engine.benchmarking.survey.regression import LEVELS
from engine.benchmarking.uses import USES
from engine.site.emissions import EMISSIONS

_FEWEST = 20
_FARTHEST = 10
"""An EUI this many times above or below its group's median is taken for a reporting error."""
_TABLES = {
    "ontario": ("ontario_ewrb", "Ontario's disclosure", "about 2020", "site_eui_gj_m2", 2),
    "singapore": (
        "singapore_bca_2017_2020", "Singapore's disclosure", "2019", "eui_2019_kwh_m2", 0,
    ),
    "washington": (
        "washington_dc_2012_2024", "Washington DC's disclosure", "2019", "site_eui_kbtu_ft2", 1,
    ),
    "san_francisco": (
        "san_francisco_2011_2021", "San Francisco's disclosure", "2019", "site_eui_kbtu_ft2", 1,
    ),
}  # fmt: skip
_FAMILIES = {
    "Electricity - Grid": "electricity", "Natural Gas": "gas", "Fuel Oil (No. 2)": "oil",
    "Propane": "propane", "District Steam": "district_heat", "Wood": "wood",
    "District Chilled Water - Electric Driven Chiller": "district_cooling",
    "Coal (bituminous)": "coal",
}  # fmt: skip


def _groups(table: pd.DataFrame, columns: dict[str, str], unit: float) -> dict[str, Any]:
    """Each use that the table names, and each broad type with all its subtypes."""
    uses = table["property_type"].map(BUILDING["building_type"].parse)
    groups = {}
    for use in USES.values():
        rows = table[uses.isin([use.code, *use.parts] if use.code != "mixed" else [use.code])]
        site = rows[columns["site"]]
        rows = rows[site.between(site.median() / _FARTHEST, site.median() * _FARTHEST)]
        if len(rows) >= _FEWEST:
            groups[use.code] = {"count": len(rows)} | {
                kind: (np.nanquantile(rows[name], LEVELS) * unit).round(1).tolist()
                for kind, name in columns.items()
            }
    return groups


def peers(folder: Path) -> dict[str, Any]:
    tables = {}
    for code, (file, name, year, site, unit) in _TABLES.items():
        table = pd.read_csv(folder / f"{file}.csv.gz")
        columns = {"site": site}
        if "year" in table:  # only these two weigh their source energy as the survey does
            table, columns["source"] = table[table["year"] == int(year)], "source_eui_kbtu_ft2"
        groups = _groups(table, columns, EUI.units[unit].in_si)
        tables[code] = {"name": name, "year": year, "groups": groups}
    return tables


def emissions(folder: Path) -> dict[str, dict[str, float]]:
    """g CO2e per kWh in 2024, by `US`, `CA`, grid region or province's name, then by family."""
    table = pd.read_csv(folder / "emission_factors.csv.gz").query("year == 2024")
    factors: dict[str, dict[str, float]] = {}
    for row in table[table["fuel"].isin(_FAMILIES)].to_dict("records"):
        national = pd.isna(row["region"]) or row["region"] == "National"
        place = {"US": "US", "Canada": "CA"}[row["country"]] if national else row["region"]
        factors.setdefault(place.replace("-", " "), {})[_FAMILIES[row["fuel"]]] = row[
            "g_co2e_per_kwh"
        ]
    return factors


if __name__ == "__main__":
    for path, build in ((PEERS, peers), (EMISSIONS, emissions)):
        path.write_text(json.dumps(build(Path(sys.argv[1])), separators=(",", ":")), "utf-8")
