"""Houses and planned work as the numbers that the heat balance starts from."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from engine.airtightness.energy.network import House, Work
from engine.airtightness.estimate.places import first_known
from engine.airtightness.fields import FLOORS
from engine.inputs.frames import Flags, Floats, Ints, look_up

Words = np.ndarray | pd.Series
Planned = Mapping[str, Any]
"""One package's columns, by their names without the package's prefix. Any may be left out."""

INSULATION = ("ceiling_rsi", "wall_rsi", "foundation_rsi")
CATEGORIES = (
    "province", "dwelling_type", "storeys", "foundation_type", "pony_wall", "heating_fuel",
    "heating_system", "heating_equipment", "has_heat_pump", "heat_pump_source", "window_glazing",
    "window_low_e", "window_type", "window_frame",
)  # fmt: skip
YEARS = (2007, 2025)
"""Those of the evaluations. A later year is answered under the conditions of the last."""
_PERIODS = (1900, 1920, 1946, 1961, 1971, 1978, 1984, 1990, 1996, 2001, 2006, 2012, 2017)
_RSI_KNOTS = (
    (0.3, 0.8, 1.4, 2, 2.6, 3.2, 3.6, 4.2, 5, 5.6, 6.3, 7, 8.5),
    (0.6, 0.8, 1.1, 1.4, 1.7, 1.9, 2.05, 2.2, 2.4, 2.7, 2.9, 3.1, 3.6),
    (0, 0.1, 0.4, 0.8, 1.2, 1.5, 1.8, 2.1, 2.5, 3, 3.5),
)
"""Each level of insulation is a way of building, which tells of the rest of the house."""

EFFICIENCY_BY_FUEL = {"electricity": 100, "natural_gas": 80, "propane": 80, "oil": 78, "wood": 60}
EFFICIENCY_BY_BURNER = {
    "standing_pilot": 65, "spark_ignition": 70, "spark_and_damper": 75, "induced_draft": 80,
    "condensing": 94, "flue_damper": 70, "flame_retention": 78, "mid_efficiency": 84,
    "airtight_stove": 70,
}  # fmt: skip
"""Per cent over a season. Like those by fuel, round figures for when none is typed."""
BEST_BURNER = {
    "natural_gas": "condensing", "propane": "condensing", "oil": "mid_efficiency",
    "wood": "airtight_stove", "": "condensing",
}  # fmt: skip
BURNER_ROWS = {name: row for row, name in enumerate([*EFFICIENCY_BY_BURNER, "conventional"], 1)}
# A party wall is about a fifth of a two-storey row house's envelope.
EXTERIOR_PCT = {
    "semi_detached": 80, "row_end": 80, "row_middle": 60, "attached_duplex": 80,
    "attached_triplex": 80,
}  # fmt: skip

# The first guess is a plain box. Its figures are round medians of NRCan's archetypes.
_BASEMENT_SHARE = {"basement_and_crawlspace": 0.7, "crawlspace": 0.2, "slab_or_none": 0.0}
_STOREY_M, _PERIMETER_FACTOR, _GLAZED_SHARE = 2.6, 4.4, 0.15
_AIR_FILMS_RSI, _SOIL_RSI, _FOUNDATION_WALL_M, _FLOOR_W_M2_K = 0.1, 1.0, 3.2, 0.3
_WINDOW_W_M2_K = {"single": 5.0, "double": 2.9, "triple": 2.0}
_LOW_E_SHARE = 0.72
_ACH50_PER_ACH, _FANS_ACH, _AIR_WH_M3_K = 15, 0.05, 0.335
_GJ_PER_W_K_DAY = 1.2 * 86_400 / 1e9
"""With a fifth more, since the losses count from 21 °C and the degree-days from 18 °C."""
_DESIGN_K = 40


def usual_efficiency_pct(fuel: Words, burner: Words) -> Floats:
    """NaN without a fuel."""
    by_fuel, by_burner = look_up(fuel, EFFICIENCY_BY_FUEL), look_up(burner, EFFICIENCY_BY_BURNER)
    return np.where(np.isnan(by_burner) | ~(by_fuel < 100), by_fuel, by_burner)


def period_of(year_built: pd.Series) -> Ints:
    return np.searchsorted(_PERIODS, np.asarray(year_built), "right")


def degree_days(houses: pd.DataFrame, tables: Mapping[str, Any]) -> Floats:
    """Typed, or the place's, or else those of the province's usual house."""
    usual = look_up(houses["province"], tables["hdd18"], tables["hdd18"]["NT"])
    known = first_known(houses, "hdd18", "town_hdd18", "region_hdd18")
    return np.where(np.isnan(known), usual, np.maximum(known, 1_000))


def house_of(
    houses: pd.DataFrame, ach50: Floats, measured: Flags, tables: Mapping[str, Any]
) -> House:
    """Of complete, located houses. A blank insulation is that of the house's period."""
    given = np.column_stack([houses[name].to_numpy() for name in INSULATION])
    period = period_of(houses["year_built"])
    rsi = np.where(np.isnan(given), np.array(tables["rsi"])[period], given)
    hdd18, volume = degree_days(houses, tables), houses["volume_m3"].to_numpy()
    w_k = _conductances_w_k(houses, rsi, ach50)
    numbers = [
        (np.clip(houses["year_built"].to_numpy(), 1850, YEARS[1]) - 1975) / 30,
        np.log(volume / 500) * 2.5,
        np.log(ach50 / 5) * 2,
        measured,
        np.log(hdd18 / 4200) * 5,
        *np.log(rsi + 0.3).T,
        *(np.minimum(rsi, 12) / 2 - 1).T,
        *np.isnan(given).T,
        *np.log(w_k / 60).T,
        np.isnan(first_known(houses, "town_hdd18", "region_hdd18")),
        np.nan_to_num(houses["area_leakiness"].to_numpy() * 5),
        np.nan_to_num(np.log(houses["area_volume_m3"].to_numpy() / 500) * 3),
    ]
    for column, knots in zip(given.T, _RSI_KNOTS, strict=True):
        place = np.interp(column, knots, np.arange(len(knots)))
        numbers += list(np.fmax(1 - np.abs(place - np.arange(len(knots))[:, None]), 0))
    year = np.clip(houses["test_year"].to_numpy(), *YEARS) - YEARS[0]
    kinds = [(period, len(_PERIODS) + 1), (year, YEARS[1] - YEARS[0] + 1)]
    kinds += [
        (look_up(houses[name], tables["codes"][name], 0), len(tables["codes"][name]) + 1)
        for name in CATEGORIES
    ]
    inputs = np.zeros((len(houses), len(numbers) + sum(count for _, count in kinds)), np.float32)
    inputs[:, : len(numbers)] = np.column_stack(numbers)
    start, rows = len(numbers), np.arange(len(houses))
    for index, count in kinds:
        inputs[rows, start + index.astype(int)] = 1
        start += count
    fuel, burner = houses["heating_fuel"].to_numpy(), houses["heating_equipment"].to_numpy()
    return House(
        inputs,
        look_up(houses["region"], tables["regions"], 0).astype(int),
        look_up(houses["area"], tables["areas"], 0).astype(int),
        w_k * hdd18[:, None] * _GJ_PER_W_K_DAY,
        w_k.sum(axis=1) * _DESIGN_K / 1000,
        rsi,
        *_heating(fuel, burner),
        (houses["has_heat_pump"].to_numpy() == "yes").astype(float),
    )


def _heating(fuel: Words, burner: Words) -> tuple[Ints, Floats, Floats]:
    """An unknown fuel starts as gas, the most common one."""
    fuel = np.where(fuel == "", "natural_gas", fuel)
    return (
        look_up(burner, BURNER_ROWS, 0).astype(int),
        usual_efficiency_pct(fuel, burner) / 100,
        (fuel != "electricity").astype(float),
    )


def _window_w_m2_k(glazing: Words, low_e: Words) -> Floats:
    plain = look_up(glazing, _WINDOW_W_M2_K, _WINDOW_W_M2_K["double"])
    return np.where(np.asarray(low_e) == "yes", _LOW_E_SHARE * plain, plain)


def _conductances_w_k(houses: pd.DataFrame, rsi: Floats, ach50: Floats) -> Floats:
    """A column for each part of the balance."""
    volume, storeys = houses["volume_m3"].to_numpy(), look_up(houses["storeys"], FLOORS)
    basement = look_up(houses["foundation_type"], _BASEMENT_SHARE, 1)
    footprint = volume / (_STOREY_M * (storeys + basement))
    exterior = look_up(houses["dwelling_type"], EXTERIOR_PCT, 100) / 100
    perimeter = _PERIMETER_FACTOR * np.sqrt(footprint) * exterior
    facade = perimeter * _STOREY_M * (storeys + basement / 4)
    below_grade = perimeter * _FOUNDATION_WALL_M * (1 + basement) / 2
    windows = _window_w_m2_k(houses["window_glazing"], houses["window_low_e"])
    return np.column_stack(
        [
            footprint / (rsi[:, 0] + _AIR_FILMS_RSI),
            facade * (1 - _GLAZED_SHARE) / (rsi[:, 1] + _AIR_FILMS_RSI),
            below_grade / (rsi[:, 2] + _SOIL_RSI) + footprint * _FLOOR_W_M2_K,
            facade * _GLAZED_SHARE * windows,
            volume * (ach50 / _ACH50_PER_ACH + _FANS_ACH) * _AIR_WH_M3_K,
        ]
    )


def replaceable(houses: pd.DataFrame) -> dict[str, np.ndarray]:
    """The windows and the heating as they are, for `work_of`."""
    names = (
        "window_glazing",
        "window_low_e",
        "heating_fuel",
        "heating_equipment",
        "heat_pump_source",
    )
    return {name: houses[name].to_numpy() for name in names}


def work_of(
    houses: Mapping[str, np.ndarray], house: House, ach50: Floats, measured: Flags, planned: Planned
) -> Work:
    """A measure that would make a part worse leaves it as it is; a leakier house does count."""

    def numbers(name: str) -> Floats:
        return np.full(len(ach50), planned.get(name, np.nan), float)

    def words(name: str) -> np.ndarray:
        return np.full(len(ach50), planned.get(name, ""), object)

    def is_new(flag: str, names: tuple[str, ...]) -> Flags:
        """Said to be, or described as other than it is. What was not described before is new
        unless it is said not to be."""
        new = words(flag) == "yes"
        for name in names:
            if name in planned:
                now, after = houses[name], words(name)
                new |= (after != "") & (after != now) & ((now != "") | (words(flag) != "no"))
        return np.asarray(new)

    def after(name: str, otherwise: np.ndarray | str) -> np.ndarray:
        if name not in planned:
            return np.full(len(ach50), otherwise, object)
        return np.where(words(name) == "", otherwise, words(name))

    glazing, fuel = houses["window_glazing"], houses["heating_fuel"]
    new_windows = is_new("windows_changed", ("window_glazing", "window_low_e"))
    window_share = np.ones(len(ach50))
    if new_windows.any():
        today = np.where(glazing == "triple", glazing, "double")
        window_share = _window_w_m2_k(after("window_glazing", today), after("window_low_e", "yes"))
        window_share /= _window_w_m2_k(glazing, houses["window_low_e"])
        new_windows &= window_share <= 1
    new_heating = is_new("heating_changed", ("heating_fuel", "heating_equipment"))
    new_fuel, heating = after("heating_fuel", fuel), (house.burner, house.efficiency, house.burns)
    if new_heating.any():
        best = np.array([BEST_BURNER.get(one, "") for one in new_fuel.tolist()], object)
        heating = _heating(new_fuel, after("heating_equipment", best))
    source, had_pump = words("heat_pump_source"), house.has_pump > 0
    ground = (source == "ground") | (source == "water")
    wanted = after("has_heat_pump", np.where(source == "", "no", "yes")) == "yes"
    upgraded = ground & (houses["heat_pump_source"] == "air")
    target = numbers("ach50")
    return Work(
        np.fmax(house.rsi, np.column_stack([numbers(name) for name in INSULATION])),
        new_windows.astype(float),
        np.where(new_windows, window_share, 1),
        np.where(np.isnan(target), 1, target / ach50),
        np.isnan(target).astype(float),
        (~np.isnan(target) & ~measured).astype(float),
        new_heating.astype(float),
        (new_fuel == fuel).astype(float),
        *heating,
        (wanted & (~had_pump | upgraded)).astype(float),
        ground.astype(float),
    )
