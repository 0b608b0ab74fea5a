"""The cost of leakage for a table of houses, from their climate and exposure."""

import math
from functools import cache

import numpy as np
import pandas as pd

from engine.airtightness.cost import fuels, infiltration
from engine.airtightness.cost.fields import FIELDS
from engine.airtightness.cost.infiltration import heat_gj, heating_degree_days
from engine.airtightness.estimate.places import city_key, distance_km
from engine.airtightness.fields import USUAL_CEILING_HEIGHT_M
from engine.airtightness.standing import present_figure
from engine.inputs.dates import DAYS_IN_MONTH
from engine.inputs.frames import Flags, Floats, Remarks, any_given, look_up, to_cells, to_frame
from engine.inputs.problems import Cell, Columns
from engine.inputs.records import Record
from engine.site.stations import stations
from engine.site.typical_year import OwnClimate

# A house's monthly temperature and wind: from its weather file, a named station or the nearest.


@cache
def _station_keys() -> list[str]:
    return [city_key(name) for name in stations().names]


def climates(
    houses: pd.DataFrame, own: list[str], named: list[str]
) -> tuple[list[str], Floats, Floats]:
    """For located houses: what climate each got, and its temperatures and winds; NaN for none."""
    position = [
        houses[f"area_{axis}"]
        .fillna(houses[axis])
        .fillna(houses[f"region_{axis}"])
        .mask(houses["abroad"])  # every station is in Canada
        .fillna(0)
        .tolist()
        for axis in ("latitude", "longitude")
    ]
    find = cache(_find)
    found = [
        find(*asked)
        for asked in zip(own, named, houses["city"], houses["province"], *position, strict=True)
    ]
    months = np.array([values for _, values in found]).reshape(-1, 24)
    return [name for name, _ in found], months[:, :12], months[:, 12:]


def _find(
    own: str, named: str, city: str, province: str, latitude: float, longitude: float
) -> tuple[str, Floats]:
    known = stations()
    if own:
        name, values = OwnClimate.read(own)
        return f"{name}, from a weather file", np.array(values)
    if (key := city_key(named or city)) in _station_keys():
        index = _station_keys().index(key)
        if named or known.provinces[index] == province:
            return known.names[index], known.months[index]
    if not named and latitude and longitude:
        distances = distance_km(known.positions, latitude, longitude)
        index = int(distances.argmin())
        return (
            f"{known.names[index]}, about {max(round(distances[index], -1), 10):.0f} km away",
            known.months[index],
        )
    return "", np.full(24, np.nan)


# What AIM-2 needs to know of each house: what was typed, or else what its description suggests.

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
        "n": np.where((exponent >= 0.5) & (exponent <= 1), exponent, infiltration.USUAL_EXPONENT),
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
    leaks = infiltration.Leaks(
        n, height, ceiling, floor, infiltration.flue_share(flue_mm, c_m3_s, n), raised
    )
    at_house = infiltration.site_wind_m_s(wind, height, roughness) * leaks.shelter(shelter)
    return infiltration.flow(c_m3_s, leaks, outdoor_c, at_house)


# The cost of leakage for a table of houses.

_DEAREST_PER_GJ = 450  # over $1.60 a kWh


def assess_cost(columns: Columns, houses: pd.DataFrame, ach50: Floats, exponent: Floats) -> Columns:
    """Result columns for the located houses that have a figure and any entry about cost."""
    asked = any_given(FIELDS, columns)
    if asked is None:
        return {}
    given = to_frame(FIELDS, columns)
    volume = houses["volume_m3"].to_numpy()
    q50_l_s = np.where(asked, ach50 * volume / 3.6, np.nan)
    names, temperature, wind = climates(
        houses, given["own_climate"].tolist(), given["climate_station"].tolist()
    )
    used = assumptions(houses, given, exponent) | _heating(houses, given)
    used["weather_factor"] = typed_or(
        given["weather_factor"], infiltration.derived_weather_factor(temperature, wind)
    )
    flow = monthly_flow_m3_s(houses, used, q50_l_s, temperature, wind)
    by_month = 3600 * flow / volume[:, None]
    heat_by_month = heat_gj(flow, heating_degree_days(temperature))
    heat = heat_by_month.sum(axis=1)
    fuel_gj = heat / used["efficiency_pct"] * 100
    cost = fuel_gj * np.where(used["price_per_gj"] > _DEAREST_PER_GJ, np.nan, used["price_per_gj"])
    floor_area = typed_or(houses["heated_floor_area_m2"], volume / USUAL_CEILING_HEIGHT_M)
    total = infiltration.total_l_s(floor_area, given["bedrooms"].to_numpy())
    leaks = infiltration.infiltration_l_s(q50_l_s, used["weather_factor"], used["height_m"])
    figures = {
        "natural_ach": np.average(by_month, axis=1, weights=DAYS_IN_MONTH),
        "leakage_heat_gj": heat,
        "leakage_cost": cost,
        "leakage_co2e_kg": fuel_gj * fuels.KWH_IN_GJ * used["emissions_g_kwh"] / 1000,
        "ventilation_total_l_s": total,
        "ventilation_leaks_l_s": leaks,
        "ventilation_fan_l_s": infiltration.fan_l_s(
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


# The likely range of the heat, cost and emissions of leakage, from a house's stored figures.

METHOD_DOUBT = 1.5
"""The factor by which the method may be off either way, whatever the ACH50: a judgement. Saved
jobs print their ranges with it, so another value would have to be stored with each result."""


def factors(ach50: float, low: float, high: float) -> tuple[float, float]:
    """From a figure to the ends of its likely range, given the ACH50 behind it with its own."""
    down, up = (math.hypot(math.log(end / ach50), math.log(METHOD_DOUBT)) for end in (low, high))
    return math.exp(-down), math.exp(up)


def likely_range(record: Record, name: str) -> tuple[float, float] | None:
    """Of the result `name`, if the house has it."""
    value = record.number(name)
    if value is None or (now := present_figure(record)) is None:
        return None
    low, high = factors(now.ach50, now.low, now.high)
    return value * low, value * high
