import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.airtightness import aging
from engine.airtightness.present import dated_figure

TABLE_4 = [24.71, 28.49, 28.61, 28.62, 28.43, 27.09, 27.31, 28.79, 28.70, 29.24, 29.71, 29.15]


@pytest.mark.parametrize(("age", "rise"), [(0, 0), (1, 25), (2, 28.7), (12, 31.7), (50, 43.1)])
def test_the_papers_rule_by_equation_4(age, rise):
    assert aging.increase_pct(2 * aging.aging_factor(age), 2) == pytest.approx(rise)


def test_the_curve_follows_table_4_and_the_band_holds_it():
    ages = np.arange(1, 13)
    rises = 100 * (aging.aging_factor(ages) - 1)
    assert rises[:2] == pytest.approx(TABLE_4[:2], abs=0.3)
    assert rises == pytest.approx(TABLE_4, abs=3)
    least, most = aging.growth_limits(0, ages)
    assert np.all((least < 1 + np.array(TABLE_4) / 100) & (1 + np.array(TABLE_4) / 100 < most))


def test_an_existing_house_does_not_age_twice(house):
    old = house(year_built=2007, test_year=2027, ach50=4.0)
    assert old.number("ach50_in_10y") == pytest.approx(4 * 1.371 / 1.341, abs=1e-3)
    new = house(year_built=2027, test_year=2027, ach50=2.0)
    projected = [new.number(f"ach50_in_{years}y") for years in (1, 5, 10, 25)]
    assert projected == pytest.approx([2.5, 2.592, 2.622, 2.712])


def test_the_as_built_value_is_given_up_to_twelve_years(house):
    assert house(year_built=2015, ach50=2.634).number("ach50_as_built") == pytest.approx(2.0)
    assert house(year_built=2014, ach50=2.634).number("ach50_as_built") is None


def test_the_band_holds_the_other_evidence():
    least, most = aging.growth_limits(30, 10)
    assert (least, most) == pytest.approx((0.99, 1.15))
    assert aging.growth_limits(30, 50)[1] < 1.15 * 1.1  # Chan's rate is not compounded


def test_the_band_carries_the_estimates_range(house):
    record = house()
    curve, low, high = dated_figure(record).project([0, 10])
    assert (low[0], high[0]) == (record.number("ach50_low"), record.number("ach50_high"))
    assert curve[1] == pytest.approx(record.number("ach50_in_10y"), abs=1e-3)
    assert low[1] < low[0] < high[0] < high[1]


@given(st.integers(0, 200), st.integers(0, 50))
def test_the_curve_stays_inside_its_band(age, years):
    least, most = aging.growth_limits(age, years)
    assert least <= 1 <= aging.growth(age, years) <= most
