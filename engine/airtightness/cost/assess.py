"""The cost of leakage for a table of houses."""

import numpy as np
import pandas as pd

from engine.airtightness.cost import climate, exposure, fuels, ventilation
from engine.airtightness.cost.exposure import typed_or
from engine.airtightness.cost.fields import FIELDS
from engine.airtightness.cost.heat import heat_gj, heating_degree_days
from engine.airtightness.fields import USUAL_CEILING_HEIGHT_M
from engine.inputs.day_numbers import DAYS_IN_MONTH
from engine.inputs.frames import Flags, Floats, Remarks, any_given, look_up, to_cells, to_frame
from engine.inputs.problems import Cell, Columns

_DEAREST_PER_GJ = 450  # over $1.60 a kWh


def assess_cost(columns: Columns, houses: pd.DataFrame, ach50: Floats, exponent: Floats) -> Columns:
    """Result columns for the located houses that have a figure and any entry about cost."""
    asked = any_given(FIELDS, columns)
    if asked is None:
        return {}
    given = to_frame(FIELDS, columns)
    volume = houses["volume_m3"].to_numpy()
    q50_l_s = np.where(asked, ach50 * volume / 3.6, np.nan)
    names, temperature, wind = climate.climates(
        houses, given["own_climate"].tolist(), given["climate_station"].tolist()
    )
    used = exposure.assumptions(houses, given, exponent) | _heating(houses, given)
    used["weather_factor"] = typed_or(
        given["weather_factor"], ventilation.derived_weather_factor(temperature, wind)
    )
    flow = exposure.monthly_flow_m3_s(houses, used, q50_l_s, temperature, wind)
    by_month = 3600 * flow / volume[:, None]
    heat_by_month = heat_gj(flow, heating_degree_days(temperature))
    heat = heat_by_month.sum(axis=1)
    fuel_gj = heat / used["efficiency_pct"] * 100
    cost = fuel_gj * np.where(used["price_per_gj"] > _DEAREST_PER_GJ, np.nan, used["price_per_gj"])
    floor_area = typed_or(houses["heated_floor_area_m2"], volume / USUAL_CEILING_HEIGHT_M)
    total = ventilation.total_l_s(floor_area, given["bedrooms"].to_numpy())
    leaks = ventilation.infiltration_l_s(q50_l_s, used["weather_factor"], used["height_m"])
    figures = {
        "natural_ach": np.average(by_month, axis=1, weights=DAYS_IN_MONTH),
        "leakage_heat_gj": heat,
        "leakage_cost": cost,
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


def _heating(houses: pd.DataFrame, given: pd.DataFrame) -> dict[str, Floats]:
    """What was typed, or else what the fuel and burner suggest."""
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
    return {
        "efficiency_pct": typed_or(given["heating_efficiency_pct"], efficiency),
        "emissions_g_kwh": typed_or(given["emission_factor_g_kwh"], emissions),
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
    notes.add(asked & no_figure, "No cost without the heated volume and an ACH50 that can be used.")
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
