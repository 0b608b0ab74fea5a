"""Which measures suit a house. One is suggested only where what it improves was described."""

from typing import Any

import numpy as np
import pandas as pd

from engine.airtightness.energy.inputs import Planned
from engine.airtightness.estimate.features import is_as_built
from engine.inputs.frames import Flags, Floats
from engine.inputs.units import THERMAL_RESISTANCE

_RSI_IN_R = THERMAL_RESISTANCE.units[1].in_si
ATTIC_RSI, FOUNDATION_RSI, FILLED_WALL_RSI, CLADDING_RSI = (r * _RSI_IN_R for r in (60, 20, 12, 10))
"""Usual jobs: blown attic insulation, a framed basement wall, a filled 2×4 wall, 2 in of foam."""
EMPTY_WALL_RSI = 7 * _RSI_IN_R
_THIN_ATTIC_RSI, _THIN_WALL_RSI, _BARE_FOUNDATION_RSI = (r * _RSI_IN_R for r in (30.5, 10, 6))
_LEAKY_ACH50 = 3.5
_BEST_QUARTER = {3.75: 0.87, 4.5: 0.86, 5.5: 0.84, 6.5: 0.81, 7.75: 0.79, 9.25: 0.74, 11: 0.70,
                 13.5: 0.64, 17.5: 0.56}  # fmt: skip
"""By the ACH50 before: the share of it that the best quarter of NRCan's retrofits left."""
_OLD_BURNERS = ("standing_pilot", "spark_ignition", "spark_and_damper", "induced_draft")
_SMALLEST_SHARE, _SMALLEST_PUMP_SHARE = 0.02, 0.08
"""Of the house's energy. Air sealing is kept below it, for comfort and since it comes first."""


def sealed_ach50(ach50: Floats) -> Floats:
    return np.asarray(ach50 * np.interp(ach50, list(_BEST_QUARTER), list(_BEST_QUARTER.values())))


def wall_rsi_after(rsi: Floats | float) -> Floats:
    """An empty wall is filled, and another gets foam under new siding."""
    return np.where(rsi < EMPTY_WALL_RSI, FILLED_WALL_RSI, rsi + CLADDING_RSI)


def candidates(
    houses: pd.DataFrame, ach50: Floats, target: Floats
) -> dict[str, tuple[Flags, Planned]]:
    """For each measure: the houses that it may suit, and the work. A new house gets none."""
    ceiling, wall, foundation, fuel = (
        houses[name].to_numpy()
        for name in ("ceiling_rsi", "wall_rsi", "foundation_rsi", "heating_fuel")
    )
    fixed = houses["dwelling_type"].to_numpy() != "mobile_home"
    has_walls_below = fixed & (houses["foundation_type"].to_numpy() != "slab_or_none")
    burns_gas = (fuel == "natural_gas") | (fuel == "propane")
    found: dict[str, tuple[Any, Planned]] = {
        "air": (
            np.where(np.isnan(target), ach50 >= _LEAKY_ACH50, target < ach50),
            {"ach50": np.where(target < ach50, target, sealed_ach50(ach50))},
        ),
        "ceiling": (fixed & (ceiling < _THIN_ATTIC_RSI), {"ceiling_rsi": ATTIC_RSI}),
        "foundation": (
            has_walls_below & (foundation < _BARE_FOUNDATION_RSI),
            {"foundation_rsi": FOUNDATION_RSI},
        ),
        "walls": (fixed & (wall < _THIN_WALL_RSI), {"wall_rsi": wall_rsi_after(wall)}),
        "windows_doors": (houses["window_glazing"] == "single", {"windows_changed": "yes"}),
        "heat_pump": (
            (houses["has_heat_pump"].to_numpy() != "yes")
            & ~(houses["heating_efficiency_pct"].to_numpy() > 100)
            & (fuel != "")
            & (fuel != "wood"),
            {"has_heat_pump": "yes"},
        ),
        "heating": (
            burns_gas & houses["heating_equipment"].isin(_OLD_BURNERS),
            {"heating_changed": "yes"},
        ),
    }
    existing = ~is_as_built(houses)
    return {name: (np.asarray(suits) & existing, work) for name, (suits, work) in found.items()}


def is_worthwhile(name: str, houses: pd.DataFrame, share: Floats, money: Floats) -> Flags:
    """Gas is so cheap in most of Canada that a heat pump is suggested for it only where the prices
    show that it saves money."""
    if name == "air":
        return np.asarray(share > 0)
    needs_proof = (name == "heat_pump") & (houses["heating_fuel"].to_numpy() == "natural_gas")
    smallest = _SMALLEST_PUMP_SHARE if name == "heat_pump" else _SMALLEST_SHARE
    return np.asarray((share >= smallest) & np.where(needs_proof, money > 0, ~(money <= 0)))
