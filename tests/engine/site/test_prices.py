import pytest

from engine.inputs.problems import Problem
from engine.site.bills import Bill, bills_cell
from engine.site.prices import FIELDS, prices_of


def gas_bills(last_unit="m³"):
    months = [(f"2023-{m:02}-01", f"2023-{m:02}-28") for m in range(1, 13)]
    bills = [Bill("gas", *dates, 1_000.0, "m³", 400.0) for dates in months]
    if last_unit == "GJ":
        bills[-1] = bills[-1]._replace(amount=38.43, unit="GJ")
    return bills_cell(bills)


@pytest.mark.parametrize(
    ("fuel", "typed", "kept"),
    [
        ("electricity", "0.14", "0.14/kWh"),
        ("electricity", "14¢", "0.14/kWh"),
        ("electricity", "$0.14/kWh", "0.14/kWh"),
        ("electricity", "14 cents per kWh", "0.14/kWh"),
        ("electricity", "140/MWh", "140/MWh"),
        ("gas", "0,40 $ par m3", "0.4/m³"),
        ("gas", "1.20 a therm", "1.2/therm"),
        ("gas", "1.10/ccf", "1.1/ccf"),
        ("wood", "350/cord", "350/cord"),
    ],
)
def test_a_price_is_kept_with_its_unit(fuel, typed, kept):
    assert FIELDS[fuel].parse(typed) == FIELDS[fuel].parse(kept) == kept


@pytest.mark.parametrize(
    ("fuel", "typed", "words"),
    [
        ("electricity", "14", "in cents"),
        ("gas", "0.40", "0.4/m³, 0.4/therm or 0.4/GJ"),
        ("gas", "11/m³", "cannot cost"),
        ("gas", "0.40/GJ", "cannot cost"),
        ("gas", "1/cord", "not sold by"),
        ("gas", "cheap", "not a price"),
    ],
)
def test_a_price_that_the_fuel_cannot_have_is_asked_about(fuel, typed, words):
    assert words in FIELDS[fuel].parse(typed).message


@pytest.mark.parametrize("last_unit", ["m³", "GJ"])
def test_a_bill_in_another_unit_changes_neither_price(last_unit):
    values = {"bills": gas_bills(last_unit), "city": "Toronto"}
    billed, typed = prices_of(values)["gas"], prices_of(values | {"gas_price": "0.3/m³"})["gas"]
    assert (billed.amount, billed.unit, billed.origin) == (pytest.approx(0.4, 1e-3), "m³", "bills")
    assert (typed.per_kwh, str(typed)) == (pytest.approx(0.3 / 10.675, 1e-3), "$0.30 per m³")


def test_a_wrong_typed_price_does_not_let_the_bills_stand_in():
    assert prices_of({"bills": gas_bills(), "gas_price": Problem("40", "no.")}) == {}


def test_a_years_cost_gives_the_price_unless_it_is_impossible():
    assert prices_of({"gas_kwh": 1e4, "gas_cost": 400.0})["gas"].per_kwh == 0.04
    assert prices_of({"gas_kwh": 1e4, "gas_cost": 40_000.0}) == {}
