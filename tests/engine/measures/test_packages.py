"""Ranges, totals and the edges of a measure's worth, by hand."""

import pytest

from engine.inputs.problems import Problem
from engine.inputs.units import UnitSystem
from engine.measures.calculators import CALCULATION, Building, measure_of, worked
from engine.measures.economics import (
    Appraisal,
    Terms,
    appraise,
    by_payback,
    package,
    simple_payback_years,
)
from engine.measures.measure import Measure, saving_cells

SITE = {
    "electricity_price": "0.2/kWh", "gas_price": "0.05/kWh", "electricity_g_kwh": 100.0,
    "gas_g_kwh": 200.0, "demand_price": 10.0, "discount_rate_pct": 0.0,
}  # fmt: skip
TERMS = Terms.of(SITE, {("electricity", "whole"): 10_000, ("gas", "whole"): 20_000})


def measure(**cells):
    return Measure(typed=cells, origin="typed")


def test_a_payback_is_never_negative_and_needs_a_saving():
    cases = ((-5, 10), (0.5, 0.25), (5, 0))
    assert [simple_payback_years(*case) for case in cases] == [0, 2, float("inf")]
    assert appraise(measure(cost=5.0, incentive=9.0), TERMS).cost == 0
    assert appraise(measure(cost=5.0, incentive=Problem("x", "no.")), TERMS).cost is None
    free, quick = (measure(cost=cost, other_saving=10.0) for cost in (0.0, 1.0))
    assert by_payback([quick, free], TERMS) == [free, quick]


@pytest.mark.parametrize(
    ("rate", "worth"),
    [
        ({}, 105 / 1.05),
        ({"discount_rate_pct": 25.0}, 84),
        ({"discount_rate_pct": Problem("x", "")}, None),
    ],
)
def test_the_discount_rate_is_five_per_cent_unless_one_is_typed(rate, worth):
    one = appraise(measure(other_saving=105.0, cost=0.0, life_years=1.0), Terms.of(rate, {}))
    assert one.net_present_value == pytest.approx(worth)


def test_a_figure_is_left_out_without_what_it_needs():
    assert appraise(measure(cost=9.0, life_years=5.0, low_pct=50.0), TERMS) == Appraisal({}, cost=9)
    assert Appraisal({}).total_kwh is None
    assert appraise(measure(other_saving=9.0, life_years=5.0), TERMS).net_present_value is None
    assert (
        appraise(measure(electricity_kwh=9.0), Terms.of({"country": "US"}, {})).emissions_t is None
    )
    lacks = frozenset({("demand_price", "")})
    assert appraise(measure(demand_kw=2.0), Terms()) == Appraisal({}, demand_kw=2, lacks=lacks)
    assert appraise(measure(demand_kw=2.0, other_saving=7.0), Terms()).money == 7
    assert appraise(measure(demand_kw=2.0), TERMS).money == 240


def test_a_saving_may_pass_its_load_by_half_a_per_cent():
    savings = [appraise(measure(gas_kwh=kwh), TERMS).total_kwh for kwh in (20_099.0, 20_101.0)]
    assert savings == [20_099, None]


def test_a_range_with_one_end_stops_at_the_saving_itself():
    ends = ({}, {"low_pct": 50.0}, {"high_pct": 200.0})
    spans = [appraise(measure(gas_kwh=200.0, **end), TERMS).money_span for end in ends]
    assert spans == [None, (5, 10), (10, 20)]


def test_a_proposals_range_always_holds_its_saving():
    assert saving_cells({"steam": 300.04}, (450, 400)) == {
        "district_heat_kwh": 300, "low_pct": 100, "high_pct": 150,
    }  # fmt: skip
    assert saving_cells({"gas": 300}, (100, 200)) == {
        "gas_kwh": 300,
        "low_pct": 33.3,
        "high_pct": 100,
    }


def test_every_figure_of_a_package():
    lights = measure(
        electricity_kwh=2_000.0, demand_kw=1.0, cost=1_000.0, life_years=10.0, low_pct=50.0,
        high_pct=150.0,
    )  # fmt: skip
    # It saves its share of the 80 % of the electricity that the lights leave, or of 90 or 70 %.
    controls = measure(
        electricity_kwh=1_000.0, gas_kwh=500.0, demand_kw=5.0, cost=200.0, life_years=5.0
    )
    upkeep = measure(other_saving=30.0, cost=50.0, life_years=2.0)
    total = package([lights, controls, upkeep, measure(cost=70.0)], TERMS)
    assert total.kwh == {"electricity": 2_800, "gas": 400}
    assert (total.kwh_span, total.demand_kw, total.cost) == (
        (1_000 + 1_350, 3_000 + 1_050),
        5,
        1_320,
    )
    assert (total.money, *total.money_span) == pytest.approx((520 + 660 + 30, 1_032.5, 1_387.5))
    assert total.emissions_t == pytest.approx(0.28 + 0.08)
    assert total.net_present_value == pytest.approx(5_200 + 3_300 + 60 - 1_320)


def test_a_package_withholds_what_one_of_its_measures_lacks():
    ranged = measure(gas_kwh=100.0, low_pct=50.0, cost=1.0, life_years=1.0)
    total = package([ranged, measure(wood_kwh=10.0)], TERMS)
    assert (total.money, total.money_span, total.cost, total.net_present_value) == (None,) * 4
    assert (total.kwh_span, total.demand_kw, total.lacks) == ((60, 110), None, {("price", "wood")})
    assert package([ranged, measure(other_saving=0.0)], TERMS).money_span == (2.5, 5)
    assert package([measure(cost=70.0)], TERMS) == Appraisal({}, cost=70)
    assert package([], TERMS) == Appraisal({})


def test_fuel_that_a_measure_adds_is_no_overlap():
    pump = measure(gas_kwh=5_000.0, electricity_kwh=-2_000.0)
    lights = measure(electricity_kwh=5_000.0)
    for order in ([pump, lights], [lights, pump]):
        assert package(order, TERMS).kwh == {"gas": 5_000, "electricity": 3_000}


def test_each_overlap_that_cannot_be_told_is_named():
    twice = [measure(gas_kwh=9.0, propane_kwh=0.5, electricity_kwh=9.0, wood_kwh=9.0)] * 2
    lacks = package(twice, TERMS).lacks
    assert package([measure(wood_kwh=9.0, cost=5.0)] * 2, TERMS).cost == 10
    assert {fuel for lack, fuel in lacks if lack == "load"} == {"propane", "wood"}


HEATED = Building({("gas", "heating"): 100_000}, 2_500, 50)
SETBACK = {"calculator": "setback", "setback_k": 5.0, "setback_hours": 84.0, "season_weeks": 20.0}


def test_a_setback_is_written_in_the_auditors_degrees():
    ideal = [
        worked(SETBACK, HEATED, system).steps[1][1] for system in (UnitSystem.SI, UnitSystem.US)
    ]
    assert ideal == [
        "5 °C × 84 h × 20 weeks ÷ 24 ÷ 2,500 °C·days = 14.0 %",
        "9 °F × 84 h × 20 weeks ÷ 24 ÷ 4,500 °F·days = 14.0 %",
    ]
    mild = Building(HEATED.loads, 100)
    assert worked(SETBACK, mild, UnitSystem.SI).steps[1][1].endswith("84 h ÷ 168 h = 50.0 %")
    assert CALCULATION["motor_kw"].parse("10 hp") == pytest.approx(7.457)


@pytest.mark.parametrize(("k_days", "pct"), [(4_454.9, 49), (4_455.1, 50), (9_000, 50)])
def test_the_heat_that_lights_no_longer_give_is_30_per_cent_at_2700_degree_days(k_days, pct):
    lights = {"calculator": "lighting", "fixtures": 10.0, "watts_now": 60.0, "watts_new": 20.0}
    kwh = worked(lights, Building(HEATED.loads, k_days, 50), UnitSystem.SI).kwh
    assert kwh == pytest.approx({"electricity": 1_040, "gas": -13 * pct})


def test_a_drive_at_full_speed_only_loses_and_a_pump_that_serves_nothing_saves_nothing():
    drive = {"calculator": "drive", "motor_kw": 9.7, "hours_now": 100.0, "speed_pct": 100.0}
    answer = worked(drive, HEATED, UnitSystem.SI)
    assert (answer.kwh, answer.spread) == ({"electricity": pytest.approx(-1_560)}, (1, 1))
    assert worked(drive | {"speed_pct": 99.0}, HEATED, UnitSystem.SI).spread == (1, 1)
    names = [measure_of("k", drive | name, answer).name for name in ({}, {"name": "AHU-1"})]
    assert names == ["Fit a variable-speed drive", "AHU-1"]
    pump = {"calculator": "heat_pump", "efficiency_now_pct": 80.0, "cop": 3.0, "served_pct": 0.0}
    answer = worked(pump, HEATED, UnitSystem.SI)
    assert (answer.kwh, answer.spread) == ({"gas": 0, "electricity": 0}, (0.7, 1))
