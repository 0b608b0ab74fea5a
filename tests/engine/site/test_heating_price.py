import pytest

from engine.inputs.problems import Problem
from engine.site.heating_price import HeatingPrice, settled

FIELD = HeatingPrice("fuel_price", "Fuel price")


def price(fuel, typed, **more):
    house = settled({"heating_fuel": fuel, "fuel_price": FIELD.parse(typed), **more})
    (name,) = house.keys() - {"heating_fuel"}
    return name, house[name]


@pytest.mark.parametrize(
    ("fuel", "typed", "more", "expected"),
    [
        ("natural_gas", 0.35, {}, ("gas_price", "0.35/m³")),
        ("natural_gas", "12", {"fuel_price_per": "gj"}, ("gas_price", "12/GJ")),
        ("natural_gas", "$12/GJ", {}, ("gas_price", "12/GJ")),
        ("electricity", "$0.14/kWh", {}, ("electricity_price", "0.14/kWh")),
        ("electricity", "14¢", {}, ("electricity_price", "0.14/kWh")),
        ("oil", "1.45", {}, ("fuel_oil_price", "1.45/L")),
        ("oil", "3.5", {"fuel_price_per": "us_gallon"}, ("fuel_oil_price", "3.5/US gal")),
        ("wood", "350", {}, ("wood_price", "350/cord")),
    ],
)
def test_the_price_goes_to_the_heating_fuel_with_its_unit(fuel, typed, more, expected):
    assert price(fuel, typed, **more) == expected


@pytest.mark.parametrize(
    ("fuel", "typed"),
    [("natural_gas", 12.0), ("natural_gas", 1.2), ("oil", 3.5), ("electricity", 14.0)],
)
def test_a_price_that_could_be_for_another_unit_is_asked_about(fuel, typed):
    assert isinstance(price(fuel, typed)[1], Problem)


def test_a_price_keeps_its_fuel_when_the_house_changes_its_own():
    house = settled({"heating_fuel": "oil", "fuel_price": 1.5, "emission_factor_g_kwh": 250.0})
    changed = settled(house | {"heating_fuel": "propane"})
    assert changed == {"heating_fuel": "propane", "fuel_oil_price": "1.5/L", "oil_g_kwh": 250}


def test_it_waits_for_the_fuel_and_yields_to_the_fuels_own_price():
    assert settled({"fuel_price": 0.4}) == {"fuel_price": 0.4}
    both = {"heating_fuel": "natural_gas", "fuel_price": 0.4, "gas_price": "9/GJ"}
    assert settled(both)["gas_price"] == "9/GJ"
