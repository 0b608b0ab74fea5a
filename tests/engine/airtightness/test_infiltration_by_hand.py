"""AIM-2 worked through with numbers, by the equations of Walker and Wilson as OpenStudio-HPXML
numbers them, and what a house's description makes of its terms."""

import math

import numpy as np
import pandas as pd
import pytest

from engine.airtightness.cost import assess, infiltration
from engine.inputs.records import Record
from engine.site.stations import stations

# n = 0.7, a ceiling at 6 m under a flue top at 7.5 m, R = 0.44, X = 0.2 and Y = 0.2.
CRITICAL_X = 0.44 + 0.72 / 1.7 - 0.4 * 0.25**0.7  # equation 13
BY_FLUE = 0.14 * 0.25 ** (1.1 / 3) * (1 - 3 * (CRITICAL_X - 0.2) ** 2 * 0.44**0.3 / 4.5)  # 12
STACK = 1.308 / 1.7 * (0.5 - 0.5 * (0.68**2 / 1.56) ** 1.25) ** 1.7 + BY_FLUE  # 9 and 10
WIND = 0.247 * (1 - 0.32**1.3) - 0.05 * (0.52 - 0.4 * 0.52**4)
WIND_OVER_CRAWLSPACE = 0.247 * (1 - (0.388 / 1.56) ** 1.5) * 0.758 * 0.95  # 20 to 24


def leaks(ceiling=0.4, floor=0.15, flue=0.2, crawlspace=False):
    return infiltration.Leaks(*map(np.array, (0.7, 6.0, ceiling, floor, flue, crawlspace)))


def test_the_stack_and_wind_factors():
    assert leaks().stack_factor() == pytest.approx(STACK)
    assert leaks().wind_factor() == pytest.approx(WIND)
    assert leaks(crawlspace=True).wind_factor() == pytest.approx(WIND_OVER_CRAWLSPACE)


def test_only_the_flue_draws_once_the_neutral_level_passes_the_ceiling():
    critical_x = 0.5 - 0.25**0.7  # R = X = Y = 0.5, so M would be 1.93 and stops at 1
    by_flue = 0.35 * 0.25 ** (1.1 / 3) * (1 - 3 * (critical_x - 0.5) ** 2 * 0.5**0.3 / 4.5)
    assert leaks(1, 0, 0.5).stack_factor() == pytest.approx(by_flue)


def test_stack_and_wind_interfere():
    assert infiltration.superposed(3, 4, 0.5) == pytest.approx(math.sqrt(9 + 16 - 12 / 3))


def test_the_flow_on_a_cold_and_windy_day():
    outdoor_kg_m3 = 1.204 * 293.15 / 263.15
    stack_pa, wind_pa = (outdoor_kg_m3 - 1.204) * 9.81 * 6, outdoor_kg_m3 * 3**2 / 2
    stack, wind = STACK ** (1 / 0.7) * stack_pa, WIND ** (1 / 0.7) * wind_pa
    expected = 40 * (stack + wind - math.sqrt(stack * wind) / 3) ** 0.7
    assert infiltration.flow(40, leaks(), -10, 3) == pytest.approx(expected)


def test_the_wind_goes_up_one_profile_and_down_another():
    at_60_m = 4 * math.log(2000) / math.log(1000 / 3)
    for height_m, read_at_m in ((6, 6), (1.5, 4)):
        assert infiltration.site_wind_m_s(4, height_m, 2.0) == pytest.approx(
            at_60_m * math.log(read_at_m / 2) / math.log(30)
        )


def test_a_flue_leaks_as_a_hole_does():
    at_4_pa = 0.5 * math.pi * 0.1**2 * math.sqrt(8 / 1.204)
    assert infiltration.flue_share(200, 0.1, 0.5) == pytest.approx(at_4_pa / 0.2)


def test_an_exhaust_fan_takes_over_some_of_the_leaks():
    assert infiltration.beside_fans(30, 0) == pytest.approx(30.9)
    assert infiltration.beside_fans(30, 30.9) == pytest.approx(30.9 * (2**0.55 - 1))


def test_degree_days_of_a_cold_month_a_warm_one_and_one_at_the_base():
    found = infiltration.heating_degree_days(np.array([-22.0, 18, *[58] * 10]))
    # A logistic variable with a deviation of 3.5 K has a mean positive part of 1.3375 K.
    assert found == pytest.approx([31 * 40, 28 * 1.3375, *[0] * 10], abs=0.01)
    assert infiltration.heat_gj(1, 1000) == pytest.approx(1.206 * 86.4)


def test_an_attached_house_gets_credit_only_for_its_exterior_leaks():
    assert infiltration.fan_l_s(40, 20, 0.6, balanced=True) == pytest.approx(28)
    assert infiltration.fan_l_s(40, 20, 0.6, balanced=False) == pytest.approx(34)
    assert infiltration.fan_l_s(40, 60, 0.5, balanced=False) == pytest.approx(10)


@pytest.mark.parametrize(
    ("storeys", "ceiling_and_floor_pct"),
    [
        ("one", [(30, 20), (20, 30), (30, 20)]),
        ("split_level", [(20, 20), (20, 30), (30, 20)]),
        ("two", [(20, 15), (15, 25), (20, 20)]),
        ("two_and_half", [(20, 10), (15, 25), (20, 15)]),
        ("three", [(10, 10), (10, 20), (15, 15)]),
    ],
)
def test_a_house_leaks_where_lews_table_says(storeys, ceiling_and_floor_pct):
    houses = pd.DataFrame(
        {"storeys": storeys, "foundation_type": ["basement", "crawlspace", "slab_or_none"]}
    )
    terms = {
        "n": 0.5,
        "height_m": 6,
        "flue_mm": 100,
        "fans_l_s": 8,
        "roughness_m": 1,
        "shelter": 0.7,
    }
    used = {name: np.full(3, value) for name, value in terms.items()}
    flow = assess.monthly_flow_m3_s(houses, used, np.full(3, 500 * 2**0.5), -10, 4)
    ceiling, floor = np.array(ceiling_and_floor_pct).T / 100
    flue = infiltration.flue_share(100, 0.1, 0.5)  # 707 L/s at 50 Pa is 0.1 m³/s at 1 Pa
    where = infiltration.Leaks(0.5, 6, ceiling, floor, flue, np.array([0, 1, 0]))
    wind = infiltration.site_wind_m_s(4, 6, 1) * (0.7 * (1 - flue) + 1.35 * flue)
    assert flow[:, 0] == pytest.approx(
        infiltration.beside_fans(infiltration.flow(0.1, where, -10, wind), 0.008)
    )


OIL, GAS = {"heating_fuel": "oil"}, {"heating_fuel": "natural_gas"}
ASSUMED = [
    ({}, {"n": 0.67, "height_m": 6.1, "shelter": 0.7, "roughness_m": 1, "flue_mm": 0,
          "exterior_pct": 100, "fans_l_s": 6.9}),
    ({"storeys": "one", "shelter": "exposed", "terrain": "water"},
     {"height_m": 3.5, "shelter": 1, "roughness_m": 0.0002}),
    ({"storeys": "split_level", "shelter": "light", "terrain": "bare"},
     {"height_m": 4.2, "shelter": 0.9, "roughness_m": 0.005}),
    ({"storeys": "split_entry", "shelter": "very_heavy", "terrain": "open"},
     {"height_m": 4.2, "shelter": 0.5, "roughness_m": 0.03}),
    ({"storeys": "one_and_half", "shelter": "full", "terrain": "low_crops"},
     {"height_m": 5.7, "shelter": 0.3, "roughness_m": 0.1}),
    ({"storeys": "two_and_half", "terrain": "high_crops"}, {"height_m": 6.8, "roughness_m": 0.25}),
    ({"storeys": "three", "terrain": "parkland"}, {"height_m": 8.8, "roughness_m": 0.5}),
    ({"terrain": "city", "ventilation": "fans_no_heat_recovery"},
     {"roughness_m": 2, "fans_l_s": 19.6}),
    ({"fans_mean_supply_l_s": 30.0}, {"fans_l_s": 30}),
    ({"fans_mean_supply_l_s": 30.0, "fans_mean_exhaust_l_s": 42.0}, {"fans_l_s": 12}),
    (OIL, {"flue_mm": 127, "efficiency_pct": 78}),
    (OIL | {"has_flue": "no", "heating_flue_mm": 200.0}, {"flue_mm": 0}),
    (OIL | {"heating_equipment": "mid_efficiency"}, {"flue_mm": 0, "efficiency_pct": 84}),
    (GAS | {"heating_equipment": "standing_pilot"}, {"flue_mm": 152}),
    ({"heating_fuel": "propane", "has_flue": "yes"}, {"flue_mm": 127}),
    ({"heating_fuel": "electricity", "heating_equipment": "conventional"}, {"flue_mm": 0}),
    (GAS | {"has_heat_pump": "yes", "heating_efficiency_pct": 250.0}, {"efficiency_pct": None}),
    ({"heating_fuel": "electricity", "has_heat_pump": "yes", "heating_efficiency_pct": 250.0},
     {"efficiency_pct": 250}),
    ({"dwelling_type": "row_middle", "test_guarded": "yes"}, {"exterior_pct": 100}),
    ({"depressurisation": "50 500; 10 200"}, {"n": 0.569}),
    ({"depressurisation": "50 500; 10 250"}, {"n": 0.67}),
    ({"depressurisation": "50 500; 10 80"}, {"n": 0.67}),
]  # fmt: skip


def test_what_is_left_blank_takes_the_value_that_the_manual_gives(houses):
    records = houses(*({"ach50": 5.0, "bedrooms": 3.0} | entries for entries, _ in ASSUMED))
    for record, (entries, used) in zip(records, ASSUMED, strict=True):
        found = {name: record.number(f"used_{name}") for name in used}
        assert found == pytest.approx(used, abs=6e-4), entries


def test_from_a_test_to_air_change_heat_cost_and_ventilation(house):
    record = house(
        **GAS, ach50=7.2, own_climate="Steady | " + " ".join(["-12"] * 12 + ["0"] * 12),
        highest_ceiling_m=5.0, fans_mean_exhaust_l_s=0.0, exterior_share_pct=50.0,
        heating_efficiency_pct=80.0, gas_price="10/GJ", gas_g_kwh=180.0, bedrooms=3.0,
        weather_factor=0.5, heated_floor_area_m2=185.806,
    )  # fmt: skip
    stack = (1 + 0.67 * 0.35) / 1.67 * (0.5 - 0.5 * (0.05**2 / 1.65) ** 1.25) ** 1.67
    stack_pa = 1.204 * (293.15 / 261.15 - 1) * 9.81 * 5
    flow_m3_s = 1.03 * stack * (stack_pa / 50) ** 0.67  # 7.2 ACH50 of 500 m³ is 1 m³/s
    heat_gj = 1206 * flow_m3_s / 2 * 30 * 365 * 86_400 / 1e9
    total_l_s, leaks_l_s = 90 * 0.471947, 26 * 2**0.4
    expected = {
        "natural_ach": 7.2 * flow_m3_s, "leakage_heat_gj": heat_gj, "leakage_cost": 12.5 * heat_gj,
        "leakage_co2e_kg": 62.5 * heat_gj, "ventilation_total_l_s": total_l_s,
        "ventilation_leaks_l_s": leaks_l_s, "ventilation_fan_l_s": total_l_s - leaks_l_s / 2,
    }  # fmt: skip
    assert {name: record.number(name) for name in expected} == pytest.approx(expected, abs=1e-3)
    assert record.text("natural_ach_by_month").split() == [f"{7.2 * flow_m3_s:.3f}"] * 12
    assert record.text("leakage_heat_gj_by_month").split()[1] == f"{heat_gj * 28 / 365:.3f}"


def test_the_range_joins_the_methods_doubt_to_the_estimates():
    measured = Record({"ach50": 4.0}, {"leakage_cost": 300.0})
    assert assess.likely_range(measured, "leakage_cost") == pytest.approx((200, 450))
    assert assess.likely_range(measured, "leakage_heat_gj") is None
    assert assess.likely_range(Record({}, {"leakage_cost": 300.0}), "leakage_cost") is None
    assert assess.range_factors(6, 4, 6) == pytest.approx((1.5 ** -math.sqrt(2), 1.5))


def test_the_climate_is_the_named_stations_the_citys_the_nearest_or_the_provinces(houses):
    places = (
        {"climate_station": "Regina", "city": "Ottawa"}, {"city": "Ottawa"}, {},
        {"province": "NS", "city": "London"}, {"city": "Oshawa"}, {"climate_station": "Atlantis"},
    )  # fmt: skip
    *records, unasked = houses(*({"bedrooms": 2.0} | one for one in places), {})
    *named, nearest, unknown = (record.text("climate") for record in records)
    assert named == ["Regina", "Ottawa", "Toronto (assumed)", "Halifax (assumed)"]
    assert (nearest.endswith("0 km away"), "Toronto" in nearest, unknown) == (True, True, "")
    assert [bool(r.text("natural_ach_by_month")) for r in records] == [True] * 5 + [False]
    assert [bool(r.number("used_weather_factor")) for r in records[:4]] == [
        True,
        True,
        False,
        False,
    ]
    assert (unasked.number("leakage_heat_gj"), unasked.number("used_n")) == (None, None)
    assert unasked.number("natural_ach") == records[2].number("natural_ach")
    floor_ft2 = 500 / 2.5 / 0.09290304
    assert records[0].number("ventilation_total_l_s") == pytest.approx(
        (0.03 * floor_ft2 + 22.5) * 0.471947, abs=1e-3
    )


def test_a_weather_factor_is_not_taken_from_far_away():
    ottawa = stations().positions[stations().names.index("Ottawa")]
    found = assess.weather_factors(np.array([ottawa, (45, -40), (np.nan, np.nan)]))
    assert found == pytest.approx([0.59, np.nan, np.nan], nan_ok=True)


def test_a_price_alone_asks_for_the_cost_and_a_house_abroad_has_its_own_grid(houses):
    electric = {"ach50": 5.0, "heating_fuel": "electricity", "electricity_price": "0.18/kWh"}
    abroad = {"province": None, "city": "Chicago", "state": "IL", "country": "US"}
    records = houses(electric | {"city": "Chicago"}, electric | abroad)
    assert [record.number("used_price_per_gj") for record in records] == [50, 50]
    assert [record.number("used_emissions_g_kwh") for record in records] == [36, 456.2]
