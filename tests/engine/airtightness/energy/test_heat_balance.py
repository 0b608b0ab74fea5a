import numpy as np
import pytest

from engine.airtightness.energy import balance, suggestions
from engine.airtightness.energy.balance import Balance, Plant
from engine.airtightness.energy.rates import Rates, fuel_columns


def plant(efficiency, burns=1, share=0, cop=2.5):
    return Plant(*(np.array([one], float) for one in (efficiency, burns, share, cop)))


HOUSE = Balance(
    np.array([[10.0, 30, 20, 15, 25]]),
    np.array([0.2]),
    plant(0.8),
    np.array([20.0]),
    np.array([30.0]),
)
NONE = np.zeros((1, 5))


def test_the_balance_by_hand():
    figures = (HOUSE.demand_gj, HOUSE.fuel_gj, HOUSE.electricity_gj, HOUSE.energy_gj)
    assert np.ravel(figures) == pytest.approx([80, 120, 30, 150])


def test_a_heat_pump_takes_its_share_at_its_cop():
    with_gas, with_baseboards = plant(0.8, share=0.75), plant(1, burns=0, share=0.75)
    assert (with_gas.fuel_for(80), with_gas.electricity_for(80)) == pytest.approx((25, 24))
    assert (with_baseboards.fuel_for(80), with_baseboards.energy_for(80)) == pytest.approx((0, 44))


def test_a_package_saves_its_parts_less_their_overlap():
    remaining, tightened = np.array([[0.4, 1, 0.5, 1, 1]]), np.array([[0.16, 0, 0, 0, 0]])
    saved = balance.saving(HOUSE, remaining, tightened, plant(1.0))
    assert saved.heat_gj[0] == pytest.approx([10, 0, 10, 0, 0])
    assert saved.by_measure_gj[0] == pytest.approx([12.5, 0, 12.5, 0, 0, 20])
    assert (saved.demand_gj, saved.total_gj) == pytest.approx((60, 40))


def test_no_retrofit_saves_all_of_the_heating():
    assert balance.saving(HOUSE, NONE, NONE, HOUSE.plant).demand_gj == pytest.approx(4)


def test_insulation_in_series_and_errors_in_quadrature():
    assert balance.insulated_share(0.8, 3.8, 0.2, 0.5) == pytest.approx(0.5)
    error = balance.saving_error_gj(
        np.array([[10.0, -10]]), np.array([100.0]), np.array([0.3, 0.4])
    )
    assert error == pytest.approx(50 * 0.1**0.7)


def test_a_fuel_that_is_not_used_needs_no_price():
    per_gj = np.array([[np.nan, 10, np.nan, np.nan, np.nan, np.nan]] * 2)
    rates = Rates(per_gj, per_gj, fuel_columns(np.array(["natural_gas"] * 2)))
    cost = rates.cost(rates.heating_fuel, np.array([3.0, 3]), np.array([0.0, 1]))
    assert cost == pytest.approx([30, np.nan], nan_ok=True)


def test_suggested_levels():
    assert suggestions.sealed_ach50(np.array([6.5, 11])) == pytest.approx([5.265, 7.7])
    assert suggestions.wall_rsi_after(np.array([0.7, 1.5])) == pytest.approx(
        [2.113, 3.261], abs=1e-3
    )
