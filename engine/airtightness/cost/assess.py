"""Natural air change and the cost of leakage for a table of houses, by climate and exposure."""

import json
import math
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

import resources
from engine.airtightness.cost import infiltration
from engine.airtightness.cost.fields import FIELDS
from engine.airtightness.cost.infiltration import heat_gj, heating_degree_days
from engine.airtightness.energy.inputs import EXTERIOR_PCT, usual_efficiency_pct
from engine.airtightness.energy.rates import Rates
from engine.airtightness.estimate.places import city_key, distance_km, first_known
from engine.airtightness.fields import USUAL_CEILING_HEIGHT_M
from engine.airtightness.present import present_figure
from engine.inputs.dates import DAYS_IN_MONTH
from engine.inputs.frames import (
    Flags,
    Floats,
    Remarks,
    any_given,
    distinct,
    look_up,
    to_cells,
    to_frame,
)
from engine.inputs.problems import Cell, Columns
from engine.inputs.records import Record
from engine.site.stations import stations
from engine.site.typical_year import OwnClimate

WEATHER_FACTORS = resources.ROOT / "models" / "weather_factors.json"
_FARTHEST_FACTOR_KM = 500
METHOD_UNCERTAINTY = 1.5
"""The factor by which the method may be off either way, whatever the ACH50: a judgement. Saved
jobs print their ranges with it, so another value would have to be stored with each result."""

SHELTER = {"exposed": 1.0, "light": 0.9, "heavy": 0.7, "very_heavy": 0.5, "full": 0.3}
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
_UNBALANCED_L_S, _BATH_RANGE_AND_DRYER_L_S = {"fans_no_heat_recovery": 19.6}, 6.9
_OPEN_BURNERS = (
    "standing_pilot", "spark_ignition", "spark_and_damper", "conventional", "flue_damper",
    "flame_retention", "airtight_stove",
)  # fmt: skip
"""Those whose flue is open to the house's air."""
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
_MAIN_STATION = {
    "AB": "Edmonton", "BC": "Vancouver", "MB": "Winnipeg", "NB": "Fredericton",
    "NL": "St. John's", "NS": "Halifax", "NT": "Yellowknife", "NU": "Yellowknife", "ON": "Toronto",
    "PE": "Charlottetown", "QC": "Montréal", "SK": "Regina", "YT": "Whitehorse",
}  # fmt: skip
"""Where most of a province's houses are, for one of which nothing more is known."""


class Airflow(NamedTuple):
    natural_ach: Floats
    fans_l_s: Floats


def assess_cost(
    columns: Columns, houses: pd.DataFrame, ach50: Floats, exponent: Floats, rates: Rates
) -> tuple[Columns, Airflow]:
    """The air change of every located house with a figure. Those with a price or an entry about
    their exposure also get what the leaks cost, with all that it rests on."""
    given, volume = to_frame(FIELDS, columns), houses["volume_m3"].to_numpy()
    q50_l_s = infiltration.flow_l_s(ach50, volume)
    names, weather, positions = climates(
        houses, given["own_climate"].tolist(), given["climate_station"].tolist()
    )
    temperature, wind = weather[:, :12], weather[:, 12:]
    used = assumptions(houses, given, exponent)
    flow = monthly_flow_m3_s(houses, used, q50_l_s, temperature, wind)
    by_month = 3600 * flow / volume[:, None]
    natural_ach = np.average(by_month, axis=1, weights=DAYS_IN_MONTH)
    results, airflow = (
        {"natural_ach": to_cells(natural_ach)},
        Airflow(natural_ach, used["fans_l_s"]),
    )
    entered = any_given(FIELDS, columns)
    asked = ~np.isnan(rates.heating_per_gj) | (False if entered is None else entered)
    if not asked.any():
        return results, airflow
    used |= _heating(houses, rates)
    used["weather_factor"] = typed_or(given["weather_factor"], weather_factors(positions))
    exterior = used["exterior_pct"] / 100  # air from a neighbour is already warm
    heat_by_month = heat_gj(flow * exterior[:, None], heating_degree_days(temperature))
    heat = heat_by_month.sum(axis=1)
    fuel_gj = heat / used["efficiency_pct"] * 100
    floor_area = typed_or(houses["heated_floor_area_m2"], volume / USUAL_CEILING_HEIGHT_M)
    total = infiltration.total_l_s(floor_area, given["bedrooms"].to_numpy())
    leaks = infiltration.infiltration_l_s(q50_l_s, used["weather_factor"], used["height_m"])
    figures = {
        "leakage_heat_gj": heat,
        "leakage_cost": fuel_gj * used["price_per_gj"],
        "leakage_co2e_kg": fuel_gj * used["emissions_g_kwh"] / 3.6,
        "ventilation_total_l_s": total,
        "ventilation_leaks_l_s": leaks,
        "ventilation_fan_l_s": infiltration.fan_l_s(total, leaks, exterior, balanced=True),
        **{f"used_{name}": values for name, values in used.items()},
    }
    shown = asked & ~np.isnan(q50_l_s)
    answered = shown & ~np.isnan(heat)
    results |= {
        **{name: to_cells(np.where(shown, values, np.nan)) for name, values in figures.items()},
        "climate": [name if has else None for name, has in zip(names, answered, strict=True)],
        "natural_ach_by_month": _as_text(by_month, answered),
        "leakage_heat_gj_by_month": _as_text(heat_by_month, answered),
        "cost_notes": _notes(houses, given, used, asked, shown, np.isnan(temperature[:, 0])),
    }
    return results, airflow


@cache
def _station_rows() -> dict[str, int]:
    return {city_key(name): row for row, name in enumerate(stations().names)}


def climates(
    houses: pd.DataFrame, own: list[str], named: list[str]
) -> tuple[list[str], Floats, Floats]:
    """For located houses: the name of each one's climate, its twelve temperatures and twelve
    winds, and its position. They are NaN where it has none."""
    position = [
        np.nan_to_num(
            first_known(houses, f"area_{axis}", axis, f"town_{axis}", f"region_{axis}")
        ).tolist()
        for axis in ("latitude", "longitude")
    ]
    places, rows = distinct(
        own, named, houses["city"].tolist(), houses["province"].tolist(), *position
    )
    found = [_climate(*place) for place in places]
    values = np.array([np.concatenate(one[1:]) for one in found]).reshape(-1, 26)[rows]
    return [found[row][0] for row in rows.tolist()], values[:, :24], values[:, 24:]


def _climate(
    own: str, named: str, city: str, province: str, latitude: float, longitude: float
) -> tuple[str, Floats, Floats]:
    """From a weather file, a named station, the city's, the nearest or the province's. Every
    station is in Canada, and a house abroad has no province."""
    known, placed = stations(), bool(latitude and longitude)
    position = np.array([latitude, longitude] if placed else [np.nan] * 2)
    if own:
        name, values = OwnClimate.read(own)
        return f"{name}, from a weather file", np.array(values), position
    row = _station_rows().get(city_key(named or city))
    if row is not None and (named or known.provinces[row] == province):
        return known.names[row], known.months[row], known.positions[row]
    if province and not named and placed:
        distances = distance_km(known.positions, latitude, longitude)
        row = int(distances.argmin())
        away = f"about {max(round(distances[row], -1), 10):.0f} km away"
        return f"{known.names[row]}, {away}", known.months[row], position
    row = _station_rows().get(city_key(_MAIN_STATION.get(province, "")))
    if row is not None and not named:
        return f"{known.names[row]} (assumed)", known.months[row], position
    return "", np.full(24, np.nan), position


@cache
def _tabulated_factors() -> Floats:
    """A row for each station: latitude, longitude and factor."""
    return np.array(json.loads(WEATHER_FACTORS.read_bytes())["stations"])


def weather_factors(positions: Floats) -> Floats:
    """ASHRAE 62.2's, for its station nearest to each position."""
    table = _tabulated_factors()

    def nearest(latitude: float, longitude: float) -> float:
        distances = distance_km(table, latitude, longitude)
        return table[distances.argmin(), 2] if distances.min() <= _FARTHEST_FACTOR_KM else np.nan

    places, rows = distinct(*np.nan_to_num(positions).T.tolist())
    return np.array([nearest(*place) for place in places])[rows]


def typed_or(typed: pd.Series, otherwise: Floats) -> Floats:
    values = typed.to_numpy()
    return np.where(np.isnan(values), otherwise, values)


def assumptions(houses: pd.DataFrame, given: pd.DataFrame, exponent: Floats) -> dict[str, Floats]:
    """What AIM-2 needs to know: what was typed, or else what the description suggests."""
    exterior = look_up(houses["dwelling_type"], EXTERIOR_PCT, 100)
    exhaust, supply = (given[f"fans_mean_{side}_l_s"] for side in ("exhaust", "supply"))
    usual_fans = look_up(houses["ventilation"], _UNBALANCED_L_S, _BATH_RANGE_AND_DRYER_L_S)
    return {
        "n": np.where((exponent >= 0.5) & (exponent <= 1), exponent, infiltration.USUAL_EXPONENT),
        "height_m": typed_or(given["highest_ceiling_m"], look_up(houses["storeys"], _HEIGHT_M)),
        "shelter": look_up(given["shelter"], SHELTER, SHELTER["heavy"]),
        "roughness_m": look_up(given["terrain"], ROUGHNESS_M, ROUGHNESS_M["suburban"]),
        "flue_mm": _flue_mm(houses, given),
        "exterior_pct": typed_or(
            given["exterior_share_pct"], np.where(houses["guarded"], 100, exterior)
        ),
        "fans_l_s": typed_or(exhaust.sub(supply, fill_value=0).abs(), usual_fans),
    }


def _flue_mm(houses: pd.DataFrame, given: pd.DataFrame) -> Floats:
    fuel, burner = houses["heating_fuel"], houses["heating_equipment"]
    by_burner = burner.isin(_OPEN_BURNERS) & (fuel != "electricity")
    likely = np.where(burner.isin(("", "other")), fuel.isin(("oil", "wood")), by_burner)
    said = given["has_flue"].to_numpy()
    usual = np.where(likely | (said == "yes"), look_up(fuel, _FLUE_MM, _USUAL_FLUE_MM), 0)
    return np.where(said == "no", 0, typed_or(given["heating_flue_mm"], usual))


def monthly_flow_m3_s(
    houses: pd.DataFrame, used: dict[str, Floats], q50_l_s: Floats, outdoor_c: Floats, wind: Floats
) -> Floats:
    """A row for each house. `used` is what `assumptions` gave, and `wind` the station's, in m/s."""
    n, height, flue_mm, fans_l_s, roughness, shelter = (
        used[name][:, None]
        for name in ("n", "height_m", "flue_mm", "fans_l_s", "roughness_m", "shelter")
    )
    row = look_up(houses["storeys"], _STOREY_ROW, _OTHER_STOREYS_ROW).astype(int)
    column = look_up(houses["foundation_type"], _FOUNDATION_COLUMN, 0).astype(int)
    ceiling, floor = _CEILING_AND_FLOOR_PCT[row, column].T[:, :, None] / 100
    c_m3_s = q50_l_s[:, None] / 1000 / 50**n
    raised = np.asarray(column[:, None] == _FOUNDATION_COLUMN["crawlspace"], float)
    leaks = infiltration.Leaks(
        n, height, ceiling, floor, infiltration.flue_share(flue_mm, c_m3_s, n), raised
    )
    at_house = infiltration.site_wind_m_s(wind, height, roughness) * leaks.shelter(shelter)
    natural = infiltration.flow(c_m3_s, leaks, outdoor_c, at_house)
    return infiltration.beside_fans(natural, fans_l_s / 1000)


def _heating(houses: pd.DataFrame, rates: Rates) -> dict[str, Floats]:
    """A heat pump beside a burner heats with two fuels, which one efficiency cannot price."""
    pump, fuel = houses["has_heat_pump"].to_numpy() == "yes", houses["heating_fuel"].to_numpy()
    usual = np.where(pump, np.nan, usual_efficiency_pct(fuel, houses["heating_equipment"]))
    efficiency = typed_or(houses["heating_efficiency_pct"], usual)
    return {
        "efficiency_pct": np.where(pump & (fuel != "electricity"), np.nan, efficiency),
        "emissions_g_kwh": rates.heating_kg_per_gj * 3.6,
        "price_per_gj": rates.heating_per_gj,
    }


def _notes(
    houses: pd.DataFrame,
    given: pd.DataFrame,
    used: dict[str, Floats],
    asked: Flags,
    shown: Flags,
    no_climate: Flags,
) -> list[Cell]:
    """Why a figure is missing."""
    notes = Remarks(len(houses))
    named, abroad = given["climate_station"].to_numpy() != "", houses["abroad"].to_numpy()
    notes.add(asked & ~shown, "No cost without the heated volume and an ACH50 that can be used.")
    for where, sentence in (
        (no_climate & named, "That weather station is not in the list."),
        (no_climate & ~named & abroad, "Outside Canada the climate needs an EPW file."),
        (
            no_climate & ~named & ~abroad,
            "The climate needs a postal code, a city, a weather station or an EPW file.",
        ),
        (np.isnan(used["height_m"]), "The infiltration needs the storeys or the highest ceiling."),
        (houses["heating_fuel"].to_numpy() == "", "Cost and emissions need the heating fuel."),
        (
            given["bedrooms"].notna().to_numpy() & np.isnan(used["weather_factor"]),
            "The ventilation need takes a city, a postal code or a weather factor.",
        ),
    ):
        notes.add(shown & where, sentence)
    return notes.lines()


def _as_text(months: Floats, answered: Flags) -> list[Cell]:
    twelve = " ".join(["%.3f"] * 12)
    rows = zip(months.tolist(), answered.tolist(), strict=True)
    return [twelve % tuple(row) if has else None for row, has in rows]


def range_factors(ach50: float, low: float, high: float) -> tuple[float, float]:
    """From a figure to the ends of its likely range, given the ACH50 behind it with its own."""
    down, up = (
        math.hypot(math.log(end / ach50), math.log(METHOD_UNCERTAINTY)) for end in (low, high)
    )
    return math.exp(-down), math.exp(up)


def fan_needed_l_s(record: Record, ach50: float, *, balanced: bool = True) -> float | None:
    """What ASHRAE 62.2 would ask of a fan if the house leaked that much."""
    total, leaks = record.number("ventilation_total_l_s"), record.number("ventilation_leaks_l_s")
    if total is None or leaks is None or (now := present_figure(record)) is None:
        return None
    exterior = (record.number("used_exterior_pct") or 100) / 100
    return float(
        infiltration.fan_l_s(total, leaks * ach50 / now.ach50, exterior, balanced=balanced)
    )


def likely_range(record: Record, name: str) -> tuple[float, float] | None:
    """Of the leakage's heat, cost or emissions, if the house has that result."""
    value = record.number(name)
    if value is None or (now := present_figure(record)) is None:
        return None
    low, high = range_factors(now.ach50, now.low, now.high)
    return value * low, value * high
