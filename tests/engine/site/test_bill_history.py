import datetime as dt

import pytest

from engine.site.bill_history import (
    billed_unit,
    load_factor,
    months_by_fuel,
    outliers,
    year_before_kwh,
)
from engine.site.bills import Bill, bills_cell
from engine.site.ledger import ledger
from engine.site.meters import day_number
from engine.site.prices import demand_price_of, prices_of

KWH = (9100, 8400, 8000, 7300, 7900, 9600, 11200, 11000, 9300, 7700, 8100, 9000)
KW = (30, 33, 28, 31, 36, 35, 41, 38, 39, 29, 32, 30)
YEAR_2022 = day_number("2022-01-01"), day_number("2023-01-01")


def bills(cost=lambda kwh, kw: None, years=(2022,), peaks=True, **more):
    return [
        Bill("electricity", f"{year}-{m:02}-01", f"{year + m // 12}-{m % 12 + 1:02}-01", float(kwh),
             "kWh", cost(kwh, kw), demand_kw=float(kw) if peaks else None, **more)
        for year in years
        for m, (kwh, kw) in enumerate(zip(KWH, KW, strict=True), 1)
    ]  # fmt: skip


def changed(some, at, **cells):
    return [bill._replace(**cells) if i == at else bill for i, bill in enumerate(some)]


def price(some):
    return prices_of({"bills": bills_cell(some)})["electricity"]


def test_the_load_factor_is_the_mean_load_over_the_peak():
    assert load_factor(36_000, 100, 30) == 0.5


def test_the_months_of_two_meters_add_and_show_where_one_lacks_a_bill():
    second = bills(lambda kwh, kw: 5.0, meter="B")
    months = months_by_fuel(ledger(bills(lambda kwh, kw: 7.0, meter="A") + second[:2] + second[3:]))
    assert months["electricity"][dt.date(2022, 1, 1)] == pytest.approx((18_200, 12, True, 60))
    assert months["electricity"][dt.date(2022, 3, 1)] == pytest.approx((8000, 7, False, 28))


def test_a_month_is_whole_across_a_change_of_meter():
    old = Bill("gas", "2022-01-01", "2022-01-11", 100.0, "kWh", meter="A")
    new = Bill("gas", "2022-01-11", "2022-02-11", 310.0, "kWh", meter="B")
    months = months_by_fuel(ledger([old, new]))["gas"].values()
    assert [(month.kwh, month.whole) for month in months] == [(310, True), (100, False)]


def test_the_unit_shown_is_that_of_most_bills_with_their_heat_content():
    gas = [b._replace(fuel="gas", unit="m³", heat_content=36.0) for b in bills()]
    assert billed_unit(ledger(changed(gas, 0, unit="GJ")), "gas") == ("m³", pytest.approx(10))
    typed = prices_of({"bills": bills_cell(gas), "gas_price": "0.4/m³"})["gas"]
    assert typed.per_kwh == pytest.approx(0.04)


def test_the_year_before_is_given_only_where_it_is_billed():
    both = bills(years=(2021, 2022))
    assert year_before_kwh(ledger(both), "electricity", YEAR_2022) == pytest.approx(sum(KWH))
    for lacking in (both[1:], both[:5] + both[6:]):
        assert year_before_kwh(ledger(lacking), "electricity", YEAR_2022) is None
    late = changed(both, 0, start="2021-01-06", amount=0.5)
    assert year_before_kwh(ledger(late), "electricity", YEAR_2022) == pytest.approx(
        (sum(KWH[1:]) + 0.5) * 365 / 360
    )


@pytest.mark.parametrize(
    ("cells", "odd"),
    [
        ({}, []),
        ({"amount": 10_000.0, "cost": 1000.0}, []),
        ({"amount": 15_000.0, "cost": 1500.0}, [("use", 500, 7900 / 31 / 2 + 8000 / 31 / 2)]),
        ({"amount": 4500.0, "cost": 450.0}, [("use", 150, 7900 / 31 / 2 + 8000 / 31 / 2)]),
        ({"demand_kw": 44.0}, []),
        ({"demand_kw": 60.0}, [("demand", 60, 32)]),
        ({"demand_kw": 5.0}, [("load factor", 7300 / 3600, 1)]),
        ({"cost": 1022.0}, []),
        ({"cost": 1460.0}, [("price", 0.2, 0.1)]),
    ],
)
def test_a_bill_stands_out_from_its_neighbours(cells, odd):
    book = ledger(changed(bills(lambda kwh, kw: kwh / 10), 3, **cells))
    assert [one[2:] for one in outliers(book, YEAR_2022)] == [pytest.approx(one) for one in odd]
    assert not outliers(book, (0, YEAR_2022[0]))


def test_a_peak_that_comes_every_year_does_not_stand_out():
    twice = changed(changed(bills(years=(2021, 2022)), 3, amount=15_000.0), 15, amount=15_000.0)
    assert not outliers(ledger(twice), YEAR_2022)


def test_the_margin_leaves_out_the_fixed_and_the_demand_charges():
    some = bills(lambda kwh, kw: 150 + 0.09 * kwh + 12.0 * kw)
    found = price(some)
    assert (found.per_kwh, found.demand_price) == pytest.approx((0.09, 12))
    assert (found.marginal, found.holds_demand_charges) == (True, False)
    assert "without their fixed and demand charges" in found.source
    assert demand_price_of({"bills": bills_cell(some)}) == pytest.approx(12)
    assert demand_price_of({"bills": bills_cell(some), "demand_price": 9.0}) == 9


def test_each_charge_is_found_without_the_other():
    fixed = price(bills(lambda kwh, kw: 150 + 0.09 * kwh, peaks=False))
    assert fixed[2:] == (pytest.approx(0.09), "bills", True, None)
    demand = price(bills(lambda kwh, kw: 0.09 * kwh + 12.0 * kw))
    assert demand[2:] == (pytest.approx(0.09), "bills", False, pytest.approx(12))


def test_listed_demand_charges_need_no_fit():
    some = [
        b._replace(demand_cost=12 * b.demand_kw) for b in bills(lambda e, kw: 0.1 * e + 12 * kw)
    ]
    found = price(some[:3])
    assert (found.per_kwh, found.demand_price, found.marginal) == (pytest.approx(0.1), 12, False)


def test_bills_that_do_not_show_their_charges_give_the_average():
    some = bills(lambda kwh, kw: 300 + 0.09 * kwh + 170.0 * (kwh % 3), peaks=False)
    found = price(some)
    assert found.per_kwh == pytest.approx(sum(bill.cost for bill in some) / sum(KWH))
    assert (found.marginal, found.holds_demand_charges) == (False, True)


def test_only_the_latest_year_sets_the_price_and_meters_count_by_their_energy():
    old = bills(lambda kwh, kw: 0.5 * kwh, years=(2021,), meter="A")
    new = bills(lambda kwh, kw: 0.1 * kwh, meter="A")
    other = [b._replace(amount=b.amount * 3) for b in bills(lambda kwh, kw: 0.6 * kwh, meter="B")]
    assert price(old + new + other).per_kwh == pytest.approx(0.175)


@pytest.mark.parametrize(("scatter", "marginal"), [(10.0, True), (45.0, False)])
def test_the_price_of_energy_must_be_known_within_a_tenth(scatter, marginal):
    some = bills(lambda kwh, kw: 900 + 0.09 * kwh + scatter * (kwh // 100 % 3 - 1) * 2, peaks=False)
    assert price(some).marginal is marginal
