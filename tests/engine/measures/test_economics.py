import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.inputs.problems import Problem
from engine.inputs.units import UnitSystem
from engine.measures.blocks import measures_table, needs
from engine.measures.economics import Terms, appraise, by_payback, package, present_worth_factor
from engine.measures.measure import Measure, saving_cells

SITE = {"city": "Toronto", "electricity_price": "0.15/kWh", "gas_price": "0.05/kWh"}
LOADS = {("gas", "whole"): 120_000, ("gas", "heating"): 100_000, ("electricity", "whole"): 50_000}
TERMS = Terms.of(SITE, LOADS)


def measure(**cells):
    return Measure(typed=cells, origin="typed")


def test_the_present_worth_factor_is_the_published_one():
    assert present_worth_factor(0.05, 10) == pytest.approx(7.7217, abs=1e-4)
    assert present_worth_factor(0, 10) == 10


def test_money_emissions_payback_and_net_present_value():
    lights = measure(
        electricity_kwh=10_000.0, cost=7_000.0, incentive=1_000.0, life_years=10.0,
        other_saving=500.0, low_pct=50.0, high_pct=150.0,
    )  # fmt: skip
    one = appraise(lights, TERMS)
    assert (one.money, one.cost, one.payback_years) == (2_000, 6_000, 3)
    assert (one.kwh_span, one.money_span) == ((5_000, 15_000), (1_250, 2_750))
    assert one.payback_span == pytest.approx((6_000 / 2_750, 4.8))
    assert one.net_present_value == pytest.approx(2_000 * 7.7217 - 6_000, abs=1)
    assert one.emissions_t == pytest.approx(10_000 * TERMS.g_per_kwh["electricity"] / 1e6)
    assert 0.2 < one.emissions_t < 0.6  # Ontario's grid


def test_a_change_of_fuel_is_priced_on_both_and_may_never_pay():
    one = appraise(measure(gas_kwh=50_000.0, electricity_kwh=-20_000.0, cost=9e3), TERMS)
    assert (one.money, one.payback_years) == (-500, float("inf"))
    assert one.emissions_t > 7


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"propane_kwh": 900.0, "gas_kwh": 900.0}, "price of propane"),
        ({"gas_kwh": 110_000.0, "end_use": "heating.walls"}, "more natural gas than"),
        ({"gas_kwh": Problem("x", "no."), "electricity_kwh": 9.0}, "is corrected"),
    ],
)
def test_money_is_withheld_and_the_cause_is_named(cells, words):
    one = appraise(measure(cost=100.0, **cells), TERMS)
    assert (one.money, one.payback_years) == (None, None)
    assert words in needs(one)[0]


def test_a_grid_is_not_assumed_for_a_site_with_no_place():
    assert appraise(measure(electricity_kwh=9.0), Terms.of({}, {})).emissions_t is None


def test_demand_is_valued_only_beside_a_typed_energy_price():
    fans = measure(electricity_kwh=1_000.0, demand_kw=10.0)
    assert appraise(fans, Terms.of(SITE | {"demand_price": 8.0}, {})).money == 150 + 960
    averaged = {"electricity_kwh": 1e5, "electricity_cost": 2e4, "demand_price": 8.0}
    assert appraise(fans, Terms.of(averaged, {})).money == 200


def test_a_boiler_saves_only_on_what_the_insulation_leaves():
    boiler = measure(gas_kwh=20_000.0, end_use="heating", cost=10.0)
    walls = measure(gas_kwh=30_000.0, end_use="heating.walls", cost=20.0)
    roof = measure(gas_kwh=10_000.0, end_use="heating.ceiling", cost=30.0)
    other = measure(gas_kwh=50_000.0, end_use="heating", in_package="no")
    total = package([boiler, walls, other, roof], TERMS)
    assert total.kwh == {"gas": pytest.approx(40_000 + 0.2 * 60_000)}
    assert (total.money, total.cost) == (pytest.approx(2_600), 60)


def test_an_overlap_that_cannot_be_told_gives_no_total():
    twice = [measure(electricity_kwh=100.0, end_use="lighting") for _ in range(2)]
    assert package(twice, TERMS).money is None
    assert "overlap" in needs(package(twice, TERMS))[0]


@given(st.lists(st.tuples(st.floats(1, 1e5), st.sampled_from(["heating", "whole"])), min_size=1))
def test_a_package_lies_between_its_best_measure_and_their_sum_in_any_order(savings):
    measures = [measure(gas_kwh=kwh, end_use=use) for kwh, use in savings]
    total = package(measures, TERMS).total_kwh
    each = [kwh for kwh, _ in savings]
    assert max(each) - 1e-6 <= total <= min(sum(each), 120_000) + 1e-6
    assert package(measures[::-1], TERMS).total_kwh == pytest.approx(total)


def test_the_table_keeps_the_auditors_order_and_states_its_prices():
    first = Measure(proposed={"name": "Seal"} | saving_cells({"gas": 4_000}, (2_000, 6_000)))
    table = measures_table([first, measure(name="Relamp", cost=5.0)], TERMS, UnitSystem.SI)
    assert table.rows()[0][:3] == ("1. Seal", "4,000 kWh natural gas", "$200\n$100 to $300")
    assert [row[0] for row in table.rows()] == ["1. Seal", "2. Relamp", "All together"]
    assert "natural gas at $0.05 per kWh" in table.note


def test_the_soonest_payback_comes_first_and_an_unknown_one_last():
    costs = {"unknown": None, "slow": 900.0, "free": 0.0, "quick": 100.0}
    measures = [measure(name=name, cost=cost, other_saving=50.0) for name, cost in costs.items()]
    assert [one.name for one in by_payback(measures, TERMS)] == ["free", "quick", "slow", "unknown"]


def test_without_a_price_the_energy_carries_the_range():
    unpriced = Terms.of({"electricity_price": "0.15/kWh"}, {})
    ranged = {"low_pct": 50.0, "high_pct": 150.0}
    one, both = (
        measure(fuel_oil_kwh=10_000.0, **ranged),
        measure(gas_kwh=9e3, electricity_kwh=-1e3, **ranged),
    )
    table = measures_table([one, both], unpriced, UnitSystem.SI)
    assert table.columns[1].values[0] == "10,000 kWh fuel oil (5,000 to 15,000)"
    assert table.columns[1].values[1].endswith("4,000 to 12,000 kWh net")
    assert "0.15" not in table.note


def test_the_top_of_a_packages_range_is_never_more_than_the_site_uses():
    ranged = {"gas_kwh": 40_000.0, "low_pct": 50.0, "high_pct": 200.0}
    walls, air = (measure(end_use=f"heating.{part}", **ranged) for part in ("walls", "air"))
    total = package([walls, air], TERMS)
    assert (total.total_kwh, total.kwh_span) == (80_000, (40_000, 120_000))
    assert total.money_span == (2_000, 6_000)
