"""From a building's entries to the numbers that the survey's regressions take. Unknown is NaN."""

import numpy as np
import pandas as pd

from engine.benchmarking.walk_through_fields import GLASS_SHARES, PERIODS_BUILT
from engine.inputs.frames import Floats, look_up

Terms = dict[str, Floats]
USE_INPUTS = {
    "Floor area": ("floor_area_m2",),
    "Climate": ("hdd_base65f", "cdd_base65f"),
    "Hours a week": ("weekly_hours",),
    "Workers": ("workers",),
    "Computers": ("computers",),
    "Cooled share": ("cooled_pct",),
    "Heated share": ("heated_pct",),
    "Floors": ("floors",),
}
"""All that the expectation knows beside the type, in the order in which a report adds them."""


def column(buildings: pd.DataFrame, name: str) -> Floats:
    return buildings[name].to_numpy(float)


def use_terms(buildings: pd.DataFrame) -> Terms:
    """Use, size and climate."""
    area = column(buildings, "floor_area_m2") / 100
    cooled, heated = (column(buildings, f"{name}_pct") / 100 for name in ("cooled", "heated"))
    heated = np.minimum(2 * heated, 1)  # the survey only says whether a building is heated
    cold, warm = column(buildings, "hdd_base65f") / 5000, column(buildings, "cdd_base65f") / 2000
    density = np.log((column(buildings, "workers") + 0.5) / area)
    return {
        "area": np.log(area),
        "small area": np.minimum(np.log(area), 1.5),
        "large area": np.maximum(np.log(area / 20), 0),
        "floors": np.log(np.minimum(column(buildings, "floors"), 15)),
        "hours": np.log(column(buildings, "weekly_hours") + 10),
        "staffed": np.minimum(column(buildings, "workers"), 1),
        "worker density": density,
        "crowded": np.maximum(density, 0),
        "any computer": np.minimum(column(buildings, "computers"), 1),
        "computer density": np.log((column(buildings, "computers") + 0.5) / area),
        "cooled": cooled,
        "heated": heated,
        "heated and cooled": heated * cooled,
        "cold": cold,
        "cold squared": cold**2,
        "warm": warm,
        "heated by cold": heated * cold,
        "cooled by warm": cooled * warm,
    }


def _is(buildings: pd.DataFrame, name: str, *codes: str) -> Floats:
    return look_up(buildings[name], {"": np.nan} | dict.fromkeys(codes, 1.0), 0.0)


def walk_through_terms(buildings: pd.DataFrame) -> Terms:
    """Those of `use_terms`, then equipment and envelope."""
    filled = buildings.copy()
    fuel, cooling = buildings["main_heating_fuel"], buildings["main_cooling"]
    filled.loc[fuel == "none", "heated_pct"] = 0.0
    filled.loc[(fuel != "none") & (fuel != "") & filled["heated_pct"].isna(), "heated_pct"] = 100.0
    filled.loc[cooling == "none", "cooled_pct"] = 0.0
    filled.loc[(fuel == "gas") | (buildings["water_heating_gas"] == "yes"), "uses_gas"] = "yes"
    terms = use_terms(filled)
    built = column(buildings, "year_built")
    built = np.where(np.isnan(built), look_up(buildings["year_built_band"], PERIODS_BUILT), built)
    electric = _is(buildings, "main_heating_fuel", "electricity")
    return terms | {
        "gas meter": _is(filled, "uses_gas", "yes"),
        "electric heat": electric,
        "electric heat by cold": electric * terms["cold"],
        "district heat": _is(buildings, "main_heating_fuel", "district"),
        "oil heat": _is(buildings, "main_heating_fuel", "oil", "propane"),
        "boiler": _is(buildings, "boiler", "yes"),
        "propane tank": _is(buildings, "uses_propane", "yes") * (fuel != "propane").to_numpy(),
        "oil tank": _is(buildings, "uses_fuel_oil", "yes"),
        "reheat": _is(buildings, "reheat", "yes"),
        "light scheduling": _is(buildings, "light_scheduling", "yes"),
        "gas water heating": _is(buildings, "water_heating_gas", "yes"),
        "chiller": _is(buildings, "main_cooling", "chiller"),
        "packaged cooling": _is(buildings, "main_cooling", "packaged"),
        "room cooling": _is(buildings, "main_cooling", "room"),
        "led": column(buildings, "led_pct") / 100,
        "lit when open": column(buildings, "lit_when_open_pct") / 100,
        "lit when closed": np.sqrt(column(buildings, "lit_off_hours_pct") / 100),
        "glass": np.log(look_up(buildings["glass_share_band"], GLASS_SHARES)),
        "single glazing": _is(buildings, "window_glass", "single"),
        "metal roof": _is(buildings, "roof_material", "metal"),
        "shingle roof": _is(buildings, "roof_material", "shingles"),
        "age": (2018 - built) / 50,
    }
