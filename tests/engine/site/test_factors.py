"""Units, heat contents and factors against their definitions and EPA's technical references."""

import pytest

from engine.inputs.units import UnitSystem
from engine.site.emissions import factors_of, published
from engine.site.fuels import FUELS, GAS_VOLUMES_M3, fuels_named, kwh_per_unit
from engine.site.places import place_of

BTU_J, GALLON_L, POUND_KG = 1055.05585262, 3.785411784, 0.45359237


def kbtu(fuel, unit, country):
    return kwh_per_unit(fuel, unit, country) * 3600 / BTU_J


def test_units_of_energy_by_their_joules():
    joules = {
        "Wh": 3600, "kWh": 3.6e6, "MWh": 3.6e9, "MJ": 1e6, "GJ": 1e9, "Btu": BTU_J,
        "kBtu": 1e3 * BTU_J, "therms": 1e5 * BTU_J, "Dth": 1e6 * BTU_J, "MMBtu": 1e6 * BTU_J,
    }  # fmt: skip
    assert {unit: 3.6e6 * kwh_per_unit("coal", unit) for unit in joules} == pytest.approx(joules)


@pytest.mark.parametrize(
    ("fuel", "unit", "us", "canada"),
    [
        ("gas", "ft³", 1.026, 1.03143), ("gas", "ccf", 102.6, 103.143),
        ("gas", "kcf", 1026, 1031.43), ("gas", "MMcf", 1_026_000, 1_031_430),
        ("gas", "m³", 36.303, 36.425), ("fuel_oil", "US gal", 138, 139.21),
        ("diesel", "L", 138 / GALLON_L, 139.21 / GALLON_L),
        ("kerosene", "UK gal", 138 * 1.20095, 139.21 * 1.20095),
        ("fuel_oil_4", "US gal", 146, 139.21), ("fuel_oil_6", "US gal", 150, 152.485),
        ("propane", "US gal", 92, 90.809), ("steam", "lb", 1.194, 1.194),
        ("steam", "klb", 1194, 1194), ("district_heat", "MMlb", 1_194_000, 1_194_000),
        ("steam", "kg", 1.194 / POUND_KG, 1.194 / POUND_KG),
        ("chilled_water", "ton-hours", 12, 12), ("wood", "US tons", 17_480, 17_480),
        ("wood", "tonnes", 8_740 / POUND_KG, 8_740 / POUND_KG), ("wood", "cords", 20_000, 20_000),
    ],
)  # fmt: skip
def test_heat_contents(fuel, unit, us, canada):
    assert (kbtu(fuel, unit, "US"), kbtu(fuel, unit, "CA")) == pytest.approx((us, canada))


def test_without_a_country_the_unit_chooses_the_heat_content():
    assert (kbtu("gas", "m³", ""), kbtu("gas", "ccf", "")) == pytest.approx((36.425, 102.6))
    assert FUELS["gas"].quantity.find("ccf").in_si == pytest.approx(102.6 * BTU_J / 3600)
    assert kwh_per_unit("electricity", "L") is None


def test_volumes_of_gas():
    cubic_feet = {unit: m3 / 0.028316846592 for unit, m3 in GAS_VOLUMES_M3.items()}
    assert cubic_feet == pytest.approx(
        {"m³": 35.314667, "ft³": 1, "ccf": 100, "kcf": 1e3, "MMcf": 1e6}
    )


def test_what_goes_into_a_tank_or_a_store_is_delivered():
    assert {code for code, fuel in FUELS.items() if not fuel.delivered} == {
        "electricity", "gas", "district_heat", "chilled_water", "solar", "export", "steam",
        "hot_water",
    }  # fmt: skip


def test_a_years_use_is_shown_in_the_unit_of_the_trade():
    fuels = ("electricity", "gas", "propane", "steam")
    shown = {
        system: [FUELS[fuel].yearly_quantity.shown_in(system).symbol for fuel in fuels]
        for system in UnitSystem
    }
    assert shown.pop(UnitSystem.SI) == ["kWh"] * 4
    assert shown.pop(UnitSystem.US) == ["kWh", "therms", "kBtu", "kBtu"]
    assert list(shown.values()) == [["kWh", "m³", "L", "GJ"]]


@pytest.mark.parametrize(
    ("phrase", "named"),
    [
        ("Our fuel oil no 4", ("fuel_oil_4",)), ("Gas oil", ("fuel_oil",)),
        ("Solar electric meter", ("solar",)), ("Propane and solar", ("propane", "solar")),
        ("District hot water meter", ("hot_water",)),
    ],
)  # fmt: skip
def test_the_longest_and_narrowest_name_of_a_fuel_wins(phrase, named):
    assert fuels_named(phrase) == named


def test_source_factors():
    families = ["electricity", "gas", "oil", "propane", "district_heat", "district_cooling"]
    families += ["wood", "coal", "solar"]
    us, canada, abroad = (
        [published(country, "").source[family] for family in families]
        for country in ("US", "CA", "GB")
    )
    assert us == abroad == [2.80, 1.05, 1.01, 1.01, 1.20, 0.91, 1, 1, 1]
    assert canada == [1.83, 1.06, 1.01, 1.04, 1.33, 0.57, 1, 1, 1]


@pytest.mark.parametrize(
    ("entries", "electricity", "oil"),
    [
        ({"city": "Toronto", "grid_region": "NYCW"}, 36, 256.25),
        ({"city": "Chicago"}, 456.2, 253.18),
        ({"city": "Chicago", "grid_region": "NYCW"}, 402.14, 253.18),
        ({"country": "US"}, None, 253.18),
        ({"country": "GB", "grid_region": "NYCW"}, None, 253.18),
        ({"country": "GB", "electricity_g_kwh": 200.0}, 200, 253.18),
    ],
)
def test_emissions_follow_the_grid_and_none_is_assumed(entries, electricity, oil):
    factors, own_source = factors_of(entries, place_of(entries), ["electricity", "oil"])
    grams = factors.g_kwh
    assert (grams.get("electricity"), grams["oil"], grams["solar"]) == (electricity, oil, 0)
    assert not own_source
    assert factors.origin.endswith("of Ontario") == (electricity == 36)
    assert ("auditor's" in factors.origin) == ("electricity_g_kwh" in entries)
