"""Rebuild Ontario's public peers in resources: python packaging/models/ontario_public.py FILE

FILE is Ontario's report of its public buildings under O. Reg. 25/23, with the columns building_id,
year, organisation, property_type, city, floor_area_m2, site_eui_kwh_m2 and usable.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.benchmarking.fields import BUILDING
from engine.benchmarking.peers import ONTARIO_PUBLIC
from engine.benchmarking.survey.regression import LEVELS, MEDIAN
from engine.learning.ridge import least_squares
from engine.site.places import locate

YEAR = 2023
_FEWEST_BUILDINGS, _FEWEST_OWNERS = 25, 8
_LEFT_OUT = ("multifamily", "other_lodging", "mixed", "other")
"""Housing has the large buildings' table. The others name no one kind of building."""
_OWN_SLOPE_PENALTIES = (200.0, 30.0)
"""Of a type's own slopes on log area and log degree-days, which lean on those of all."""
_OWN_YEAR_PENALTY = 3.0
"""The closures of 2021 cut some types' use far more than others'."""
_ROUNDS, _SMOOTH = 30, 0.03
_OWN_SHAPE_ROWS = 100


def load(path: Path) -> pd.DataFrame:
    rows = pd.read_csv(path).query("usable")
    kinds = {name: BUILDING["building_type"].parse(name) for name in set(rows["property_type"])}
    towns = {name: locate(name, "ON").city for name in set(rows["city"].dropna())}
    degree_days = {name: town.hdd_base65f for name, town in towns.items() if town}
    rows = rows.assign(
        use=rows["property_type"].map(kinds), hdd=rows["city"].map(degree_days).astype(float)
    )
    return rows[rows["use"].map(lambda use: isinstance(use, str) and use not in _LEFT_OUT)]


def fit(rows: pd.DataFrame) -> dict[str, Any]:
    """A median regression of the log EUI, by reweighted least squares, with a level for each year.
    A building counts once however many years it reported."""
    of_use = rows.groupby("use")
    enough = of_use["building_id"].transform("nunique") >= _FEWEST_BUILDINGS
    rows = rows[enough & (of_use["organisation"].transform("nunique") >= _FEWEST_OWNERS)]
    kinds = sorted(set(rows["use"]))
    within = np.equal.outer(rows["use"].to_numpy(str), kinds)
    given = np.log(rows[["floor_area_m2", "hdd"]].to_numpy())
    middles = np.array([np.nanmedian(given[of], axis=0) for of in within.T])
    limits = np.array([np.nanquantile(given[of], [0.02, 0.98], axis=0) for of in within.T])
    low, high = (within @ limits[:, end] for end in range(2))
    deviations = np.nan_to_num(np.clip(given, low, high) - within @ middles)
    years = np.equal.outer(rows["year"].to_numpy(), sorted(set(rows["year"]) - {YEAR}))
    own_years = (within[:, :, None] * years[:, None, :]).reshape(len(rows), -1)
    own_slopes = within * deviations[:, [0]], within * deviations[:, [1]]
    design = np.hstack([within, *own_slopes, deviations, years, own_years])
    penalty = np.full(design.shape[1], 1e-6)
    penalty[len(kinds) : 3 * len(kinds)] = np.repeat(_OWN_SLOPE_PENALTIES, len(kinds))
    penalty[-own_years.shape[1] :] = _OWN_YEAR_PENALTY
    target = np.log(rows["site_eui_kwh_m2"].to_numpy())
    once = 1 / rows.groupby("building_id")["year"].transform("size").to_numpy()
    errors = np.ones(len(rows))
    for _ in range(_ROUNDS):
        found = least_squares(
            design, target, weights=once / np.hypot(errors, _SMOOTH), penalty=penalty
        )
        errors = target - design @ found
    levels, *own = found[: 3 * len(kinds)].reshape(3, -1)
    slopes = np.column_stack(own) + found[3 * len(kinds) :][:2]
    sizes = np.log(np.abs(errors) + _SMOOTH)
    narrows = least_squares(np.hstack([within, deviations[:, [0]]]), sizes, weights=once)[-1]
    errors /= np.exp(narrows * deviations[:, 0])
    groups = {}
    for at, kind in enumerate(kinds):
        of = within[:, at]
        count = rows["building_id"][of].nunique()
        shape = np.quantile(errors[of], LEVELS)
        common = np.quantile(errors[rows["use"] != "school"], LEVELS)
        shape = common + count / (count + _OWN_SHAPE_ROWS) * (shape - common)
        arrays = {
            "level": levels[at], "slopes": slopes[at], "middle": middles[at], "limits": limits[at],
            "narrows": narrows, "shape": shape - shape[MEDIAN],
        }  # fmt: skip
        groups[kind] = {"count": count} | {n: np.round(a, 4).tolist() for n, a in arrays.items()}
    return {"year": f"{rows['year'].min()} to {YEAR}", "groups": groups}


if __name__ == "__main__":
    table = fit(load(Path(sys.argv[1])))
    ONTARIO_PUBLIC.write_text(json.dumps(table, separators=(",", ":")), "utf-8")
