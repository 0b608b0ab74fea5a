"""What AIM-2 needs to know of each house: what was typed, or else what its description suggests."""

import numpy as np
import pandas as pd

from engine.airtightness.cost import aim2, fuels
from engine.inputs.frames import Floats, look_up

SHELTER = {"exposed": 1.0, "light": 0.9, "normal": 0.7, "heavy": 0.5, "full": 0.3}
ROUGHNESS_M = {
    "water": 0.0002, "bare": 0.005, "open": 0.03, "low_crops": 0.1, "high_crops": 0.25,
    "parkland": 0.5, "suburban": 1.0, "city": 2.0,
}  # fmt: skip
# Medians of NRCan's archetypes.
_HEIGHT_M = {
    "one": 3.5, "split_level": 4.2, "split_entry": 4.2, "one_and_half": 5.7, "two": 6.1,
    "two_and_half": 6.8, "three": 8.8,
}  # fmt: skip
_FLUE_MM, _USUAL_FLUE_MM = {"oil": 127, "propane": 127}, 152
# A party wall is about a fifth of a two-storey row house's envelope.
_EXTERIOR_PCT = {
    "semi_detached": 80, "row_end": 80, "row_middle": 60, "attached_duplex": 80,
    "attached_triplex": 80,
}  # fmt: skip
_STOREY_ROW = {"one": 0, "two": 2, "two_and_half": 3, "three": 4}
_OTHER_STOREYS_ROW, _FOUNDATION_COLUMN = 1, {"crawlspace": 1, "slab_or_none": 2}
# Per cent of the leakage in the ceiling and in the floor of a detached house (Lew, 1993).
# Rows: one to three storeys, by halves. Columns: basement, crawlspace, slab.
_CEILING_AND_FLOOR_PCT = np.array([
    [(30, 20), (20, 30), (30, 20)],
    [(20, 20), (20, 30), (30, 20)],
    [(20, 15), (15, 25), (20, 20)],
    [(20, 10), (15, 25), (20, 15)],
    [(10, 10), (10, 20), (15, 15)],
])  # fmt: skip


def typed_or(typed: pd.Series, otherwise: Floats) -> Floats:
    return np.where(typed.isna(), otherwise, typed.to_numpy())


def assumptions(houses: pd.DataFrame, given: pd.DataFrame, exponent: Floats) -> dict[str, Floats]:
    return {
        "n": np.where((exponent >= 0.5) & (exponent <= 1), exponent, aim2.USUAL_EXPONENT),
        "height_m": typed_or(given["highest_ceiling_m"], look_up(houses["storeys"], _HEIGHT_M)),
        "shelter": look_up(given["shelter"], SHELTER, SHELTER["normal"]),
        "roughness_m": look_up(given["terrain"], ROUGHNESS_M, ROUGHNESS_M["suburban"]),
        "flue_mm": _flue_mm(houses, given),
        "exterior_pct": typed_or(
            given["exterior_share_pct"], look_up(houses["dwelling_type"], _EXTERIOR_PCT, 100)
        ),
    }


def _flue_mm(houses: pd.DataFrame, given: pd.DataFrame) -> Floats:
    fuel, burner = houses["heating_fuel"].to_numpy(), houses["heating_equipment"].to_numpy()
    by_burner = np.isin(burner, fuels.OPEN_BURNERS) & (fuel != "electricity")
    likely = np.where(np.isin(burner, ("", "other")), np.isin(fuel, ("oil", "wood")), by_burner)
    said = given["has_flue"].to_numpy()
    usual = look_up(fuel, _FLUE_MM, _USUAL_FLUE_MM) * (likely | (said == "yes"))
    return np.where(said == "no", 0, typed_or(given["heating_flue_mm"], usual))


def monthly_flow_m3_s(
    houses: pd.DataFrame, used: dict[str, Floats], q50_l_s: Floats, outdoor_c: Floats, wind: Floats
) -> Floats:
    """A row for each house. `used` is what `assumptions` gave, and `wind` the station's, in m/s."""
    n, height, flue_mm, exterior_pct, roughness, shelter = (
        used[name][:, None]
        for name in ("n", "height_m", "flue_mm", "exterior_pct", "roughness_m", "shelter")
    )
    row = look_up(houses["storeys"], _STOREY_ROW, _OTHER_STOREYS_ROW).astype(int)
    column = look_up(houses["foundation_type"], _FOUNDATION_COLUMN, 0).astype(int)
    ceiling, floor = _CEILING_AND_FLOOR_PCT[row, column].T[:, :, None] / 100
    c_m3_s = q50_l_s[:, None] / 1000 / 50**n * exterior_pct / 100
    raised = np.asarray(column[:, None] == _FOUNDATION_COLUMN["crawlspace"], float)
    leaks = aim2.Leaks(n, height, ceiling, floor, aim2.flue_share(flue_mm, c_m3_s, n), raised)
    at_house = aim2.site_wind_m_s(wind, height, roughness) * leaks.shelter(shelter)
    return aim2.flow(c_m3_s, leaks, outdoor_c, at_house)
