"""When a tariff's parts are believed, and what a price must be to stand."""

import datetime as dt

import numpy as np
import pytest

from engine.inputs.fields import Unusable
from engine.inputs.problems import Problem
from engine.inputs.units import Unit
from engine.site.bills import Bill, bills_cell
from engine.site.ledger import ledger
from engine.site.prices import (
    FIELDS,
    checked_price,
    demand_price_of,
    is_possible,
    prices_of,
    typed_price,
    written_price,
)
from engine.site.tariff import Tariff, tariff_of

# Three patterns at right angles to each other and to a constant, so each standard error is the
# noise's, √(12 / freedom) x its size, over √12 x the size of its own pattern.
OF_ENERGY, OF_PEAK, OF_NOISE = (
    np.tile(one, 3) for one in ([1.0, 1, -1, -1], [1.0, -1, 1, -1], [1.0, -1, -1, 1])
)
KWH, KW = 1_000 + 500 * OF_ENERGY, 10 + 5 * OF_PEAK


def tariff(costs, kwh=KWH, days=30, **columns):
    ends = [str(dt.date(2022, 1, 1) + dt.timedelta(int(d))) for d in np.cumsum([0, *days * kwh**0])]
    bills = [
        Bill("electricity", *ends[at : at + 2], float(one), "kWh", float(costs[at]))._replace(
            **{name: cells[at] and float(cells[at]) for name, cells in columns.items()}
        )
        for at, one in enumerate(kwh)
    ]
    return pytest.approx(tuple(tariff_of(ledger(bills).meters)))


@pytest.mark.parametrize(
    ("fixed", "noise", "expected"),
    [
        # The price of energy is doubtful by a tenth at a noise of 0.01 x 500 x √10 = 15.8.
        (100, 15.7, (0.1, True)), (100, 15.9, (0.2, False)),
        # The fixed charge by 40 % at 0.4 x 10 x √(10 / 5) = 5.66.
        (10, 5.6, (0.1, True)), (10, 5.7, (0.11, False)),
        # Energy must be 30 % of the cost, and the fixed charge 2 %.
        (233, 0, (0.1, True)), (234, 0, (0.334, False)),
        (2.1, 0, (0.1, True)), (2, 0, (0.102, False)),
    ],
)  # fmt: skip
def test_a_fixed_charge_is_taken_out_only_if_it_is_well_determined(fixed, noise, expected):
    assert tariff(fixed + 0.1 * KWH + noise * OF_NOISE) == Tariff(*expected)


def test_a_demand_price_must_be_known_within_a_quarter():
    # At a noise of 0.25 x 2 x 5 x √9 = 7.5.
    sure, unsure = (
        tariff(80 + 0.1 * KWH + 2 * KW + n * OF_NOISE, demand_kw=KW) for n in (7.4, 7.6)
    )
    assert (sure, unsure) == ((0.1, True, 2), (0.2, False, None))


def test_a_fixed_charge_that_is_not_believed_stays_in_the_other_prices():
    # 1.8 a bill is best made up by 1.8 x 4 / 9 of each, at their means.
    assert tariff(1.8 + 0.1 * KWH + 2 * KW, demand_kw=KW) == (0.1008, False, 2.08)


def test_a_fit_needs_nine_bills_that_have_periods_and_differ():
    costs = 100 + 0.1 * KWH
    assert tariff(costs, KWH[:9]) == (0.1, True, None)
    assert tariff(costs, KWH[:8]) == (0.2, False, None)
    assert tariff(costs, days=np.array([1] + [30] * 11)) == (0.2, False, None)
    assert tariff(costs, days=np.array([2] + [30] * 11)) == (0.1, True, None)
    assert tariff(costs, 0 * KWH + 1_000) == (0.2, False, None)


def test_a_fixed_charge_is_by_the_day_or_by_the_month():
    days = np.array([28, 33, 45, 46, 30, 25, 27, 31, 29, 20, 22, 26])
    for fixed in (3 * days, 90 * (1 + (days == 46))):
        assert tariff(fixed + 0.1 * KWH, days=days) == (0.1, True, None)


def test_listed_demand_charges_count_for_each_month_of_a_bill():
    def listed(charges, kw=(10, 10)):
        return tariff([300, 300], KWH[:2], np.array([45, 46]), demand_kw=kw, demand_cost=charges)

    assert listed([50, 100]) == (0.15, False, 5)
    assert listed([0.25, 0.5]) == (0.19975, False, 0.025)
    for charges in ([50, None], [0.0, 0.0], [300, 300]):
        assert listed(charges) == (0.2, False, None)
    assert listed([50, 100], (10, None)) == (0.2, False, None)


def test_only_the_last_years_bills_with_a_cost_and_some_use_set_the_price():
    kwh = np.array([900, 0.5, 0, 99.5, 50])
    assert tariff([9, 4, 70, 6, 0], kwh, np.array([30, 165, 100, 100, 30])) == (0.1, False, None)


@pytest.mark.parametrize(
    ("fuel", "low", "high"),
    [
        ("electricity", 0.015, 2), ("gas", 0.004, 0.3), ("diesel", 0.02, 0.45),
        ("propane", 0.02, 0.5), ("steam", 0.008, 0.5), ("chilled_water", 0.008, 0.6),
        ("wood", 0.002, 0.2), ("coal", 0.002, 2), ("", 0.002, 2),
    ],
)  # fmt: skip
def test_a_price_beyond_what_the_fuel_can_cost_is_refused(fuel, low, high):
    tried = (0.99 * low, low, high, 1.01 * high)
    assert [is_possible(fuel, price) for price in tried] == [False, True, True, False]


def test_a_price_for_no_named_fuel_may_be_for_any():
    assert checked_price(200, "MWh", "") == (200, "MWh", 0.2, "typed", False, None)
    assert typed_price("0.4/m³", "").per_kwh == pytest.approx(0.4 / 10.675, 1e-4)
    assert typed_price("0.4/m³", "gas", "US").per_kwh == pytest.approx(0.4 / 10.6394, 1e-4)
    for fuel, name in (("", "energy"), ("gas", "natural gas")):
        with pytest.raises(Unusable, match=f"^{name} cannot cost"):
            checked_price(9, "kWh", fuel)


def test_how_a_price_is_written():
    assert written_price("1,200/cord", ",") == (1.2, "cords")
    assert written_price("1,200/cord") == (1_200, "cords")
    assert written_price("9/Mcf") == (9, "kcf")
    assert FIELDS["gas"].parse("11", Unit("GJ")) == "11/GJ"
    for text in ("0.1/bushel", "1,2,3.4.5/kWh"):
        with pytest.raises(Unusable, match="not a price"):
            written_price(text)


def test_a_price_by_volume_takes_the_heat_content_of_the_bills():
    def per_kwh(price, unit):
        bills = bills_cell([Bill("gas", "2022-01-01", "2022-02-01", 9.0, unit, heat_content=36.0)])
        return prices_of({"bills": bills, "gas_price": price, "country": "US"})["gas"].per_kwh

    assert per_kwh("2.8316846592/ccf", "m³") == pytest.approx(0.1)
    assert per_kwh("1/m³", "ccf") == pytest.approx(0.1)
    for price, unit in (("1.026/ccf", "GJ"), ("1/therm", "m³")):  # EPA's 1.026 therms in a ccf
        assert per_kwh(price, unit) == pytest.approx(1 / 29.307107)


def test_what_is_not_a_figure_gives_no_price():
    bad = Problem("x", "no.")
    assert prices_of({"gas_kwh": 1e4, "gas_cost": bad, "electricity_cost": 9.0, "bills": bad}) == {}
    assert prices_of({"gas_kwh": 1e4, "gas_cost": 400.0})["gas"][:2] == (0.04, "kWh")
    assert demand_price_of({"demand_price": bad}) is demand_price_of({"bills": bad}) is None
