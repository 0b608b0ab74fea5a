"""Rebuild resources/benchmarking/peers.json.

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
from engine.benchmarking.uses import USES, surveyed_as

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


def _groups(table: pd.DataFrame, columns: dict[str, str], unit: float) -> dict[str, Any]:
    """Each use that the table names, and each broad type with all its subtypes."""
    uses = table["property_type"].map(BUILDING["building_type"].parse)
    uses = uses.map(lambda use: surveyed_as(use) if use in USES else None)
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


if __name__ == "__main__":
    PEERS.write_text(json.dumps(peers(Path(sys.argv[1])), separators=(",", ":")), "utf-8")
