"""The cost of leakage for a table of houses. Each figure is in proportion to the house's ACH50."""

import numpy as np
import pandas as pd

from engine.airtightness.cost import climate, fuels, infiltration, ventilation
from engine.airtightness.cost.fields import FIELDS
from engine.airtightness.fields import USUAL_CEILING_HEIGHT_M
from engine.airtightness.model import Estimate
from engine.inputs.frames import Flags, Floats, Remarks, any_given, look_up, to_cells, to_frame
from engine.inputs.problems import Cell, Columns

# Medians of NRCan's archetypes.
_HEIGHT_M = {
    "one": 3.5, "split_level": 4.2, "split_entry": 4.2, "one_and_half": 5.7, "two": 6.1,
    "two_and_half": 6.8, "three": 8.8,
}  # fmt: skip
# A party wall is about a fifth of a two-storey row house's envelope.
_EXTERIOR_PCT = {
    "semi_detached": 80,
    "row_end": 80,
    "row_middle": 60,
    "attached_duplex": 80,
    "attached_triplex": 80,
}
_USUAL_SHELTER = "normal"
_DEAREST_PER_GJ = 450  # over $1.60 a kWh


def assess_cost(columns: Columns, houses: pd.DataFrame, now: Estimate, exponent: Floats) -> Columns:
    """Result columns for the located houses that have a figure and any entry about cost."""
    asked = any_given(FIELDS, columns)
    if asked is None:
        return {}
    given = to_frame(FIELDS, columns)
    volume = houses["volume_m3"].to_numpy()
    q50_l_s = np.where(asked, now.ach50 * volume / 3.6, np.nan)
    names, temperature, wind = climate.climates(
        houses, given["own_climate"].tolist(), given["climate_station"].tolist()
    )
    used = _assumptions(houses, given)
    used["n"] = np.where((exponent >= 0.5) & (exponent <= 1), exponent, infiltration.TABLE_EXPONENT)
    used["weather_factor"] = _or(
        given["weather_factor"], ventilation.derived_weather_factor(temperature, wind)
    )
    n, height, flue, share = (
        used[name][:, None] for name in ("n", "height_m", "flue", "exterior_pct")
    )
    wind = infiltration.house_wind_m_s(wind, height) * infiltration.shelter_factor(
        used["shelter"][:, None], flue
    )
    c_m3_s = q50_l_s[:, None] / 1000 / 50**n * share / 100
    flow = infiltration.aim2_flow(
        c_m3_s, n, height, flue, infiltration.INDOOR_C - temperature, wind
    )
    by_month = 3600 * flow / volume[:, None]
    heat_by_month = infiltration.heat_gj(flow, infiltration.heating_degree_days(temperature))
    heat = heat_by_month.sum(axis=1)
    fuel_gj = heat / used["efficiency_pct"] * 100
    cost = fuel_gj * np.where(used["price_per_gj"] > _DEAREST_PER_GJ, np.nan, used["price_per_gj"])
    floor_area = _or(houses["heated_floor_area_m2"], volume / USUAL_CEILING_HEIGHT_M)
    total = ventilation.total_l_s(floor_area, given["bedrooms"].to_numpy())
    leaks = ventilation.infiltration_l_s(q50_l_s, used["weather_factor"], used["height_m"])
    figures = {
        "natural_ach": np.average(by_month, axis=1, weights=infiltration.DAYS_IN_MONTH),
        "leakage_heat_gj": heat,
        "leakage_cost": cost,
        "leakage_cost_low": cost / infiltration.doubt(now.low / now.ach50),
        "leakage_cost_high": cost * infiltration.doubt(now.high / now.ach50),
        "leakage_co2e_kg": fuel_gj * fuels.KWH_IN_GJ * used["emissions_g_kwh"] / 1000,
        "ventilation_total_l_s": total,
        "ventilation_leaks_l_s": leaks,
        "ventilation_fan_l_s": ventilation.fan_l_s(
            total, leaks, used["exterior_pct"] / 100, balanced=True
        ),
        **{f"used_{name}": values for name, values in used.items()},
    }
    answered = ~np.isnan(heat)
    return {
        **{
            name: to_cells(np.where(np.isnan(q50_l_s), np.nan, values))
            for name, values in figures.items()
        },
        "climate": [name if has else None for name, has in zip(names, answered, strict=True)],
        "natural_ach_by_month": _as_text(by_month, answered),
        "leakage_heat_gj_by_month": _as_text(heat_by_month, answered),
        "cost_notes": _notes(
            houses, given, used, asked, np.isnan(q50_l_s), np.isnan(temperature[:, 0])
        ),
    }


def _or(typed: pd.Series, otherwise: Floats) -> Floats:
    return np.where(typed.isna(), otherwise, typed.to_numpy())


def _assumptions(houses: pd.DataFrame, given: pd.DataFrame) -> dict[str, Floats]:
    """What was typed, or else what the house's description suggests."""
    fuel, burner = houses["heating_fuel"].to_numpy(), houses["heating_equipment"].to_numpy()
    burns = (fuel != "electricity") & (fuel != "")
    efficiency = look_up(burner, fuels.EFFICIENCY_BY_BURNER)
    efficiency = np.where(
        np.isnan(efficiency) | ~burns, look_up(fuel, fuels.EFFICIENCY_BY_FUEL), efficiency
    )
    efficiency[houses["has_heat_pump"].to_numpy() == "yes"] = np.nan
    emissions = np.where(
        fuel == "electricity",
        look_up(houses["province"], fuels.GRID_EMISSIONS),
        look_up(fuel, fuels.EMISSIONS),
    )
    sold_by = [
        (f, unit or fuels.USUAL_UNIT.get(f, ""))
        for f, unit in zip(fuel, given["fuel_price_per"], strict=True)
    ]
    flue = given["has_flue"].to_numpy()
    return {
        "height_m": _or(given["highest_ceiling_m"], look_up(houses["storeys"], _HEIGHT_M)),
        "flue": np.where(flue == "", burns & ~np.isin(burner, fuels.SEALED_BURNERS), flue == "yes")
        * 1.0,
        "shelter": look_up(
            given["shelter"], infiltration.SHELTER, infiltration.SHELTER[_USUAL_SHELTER]
        ),
        "exterior_pct": _or(
            given["exterior_share_pct"], look_up(houses["dwelling_type"], _EXTERIOR_PCT, 100)
        ),
        "efficiency_pct": _or(given["heating_efficiency_pct"], efficiency),
        "emissions_g_kwh": _or(given["emission_factor_g_kwh"], emissions),
        "price_per_gj": given["fuel_price"].to_numpy() / look_up(sold_by, fuels.GJ_IN),
    }


def _notes(
    houses: pd.DataFrame,
    given: pd.DataFrame,
    used: dict[str, Floats],
    asked: Flags,
    no_figure: Flags,
    no_climate: Flags,
) -> list[Cell]:
    """Why a figure is missing, or looks wrong."""
    notes, live = Remarks(len(houses)), asked & ~no_figure
    no_fuel, priced = (
        houses["heating_fuel"].to_numpy() == "",
        given["fuel_price"].notna().to_numpy(),
    )
    named, abroad = given["climate_station"].to_numpy() != "", houses["abroad"].to_numpy()
    notes.add(
        asked & no_figure, "The cost needs the heated volume, and a measurement or an estimate."
    )
    for where, sentence in (
        (no_climate & named, "That weather station is not in the list."),
        (no_climate & ~named & abroad, "Outside Canada the climate needs an EPW file."),
        (
            no_climate & ~named & ~abroad,
            "The climate needs a postal code, a city, a weather station or an EPW file.",
        ),
        (np.isnan(used["height_m"]), "The infiltration needs the storeys or the highest ceiling."),
        (no_fuel, "Cost and emissions need the heating fuel."),
        (
            ~no_fuel & np.isnan(used["efficiency_pct"]),
            "With a heat pump, cost and emissions need the seasonal efficiency.",
        ),
        (~no_fuel & priced & np.isnan(used["price_per_gj"]), "This fuel is not sold by that unit."),
        (
            used["price_per_gj"] > _DEAREST_PER_GJ,
            "That price is not possible. Is it in cents, or for another unit?",
        ),
    ):
        notes.add(live & where, sentence)
    return notes.lines()


def _as_text(months: Floats, answered: Flags) -> list[Cell]:
    return [
        " ".join(map(str, row)) if has else None
        for row, has in zip(months.round(3).tolist(), answered, strict=True)
    ]
