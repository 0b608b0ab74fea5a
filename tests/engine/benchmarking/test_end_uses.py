"""The arithmetic around the survey's shares of the end uses."""

import numpy as np
import pytest

from engine.benchmarking import end_uses
from engine.inputs.records import Record

NAN = np.nan
# Heating, cooling, fans, hot water, lighting, equipment, other; electricity, fuel, chilled water.
SPLIT = np.array([[10.0, 20, 10, 0, 30, 20, 10], [60, 0, 0, 20, 0, 0, 0], [0, 20, 0, 0, 0, 0, 0]])


def test_the_terms_are_those_that_the_bundled_table_was_fitted_on(monkeypatch):
    seen = {"cold": np.array([0.95]), "warm": np.array([1.95]), "cooled": np.array([0.45]),
            "electric heat": np.array([0.5])}  # fmt: skip
    monkeypatch.setattr(end_uses, "walk_through_terms", lambda _: seen)
    terms = end_uses.split_terms({"floor_area_m2": [10.0]}, np.array([60.0]), np.array([20.0]))
    assert [term[0] for name, term in terms.items() if name not in seen] == pytest.approx(
        [np.log(9), np.log(5), 0.25, 1, 0, np.log(2), np.log(0.5), np.log(5) / 2, np.log(3)]
    )


def test_the_shares_are_a_logit_of_each_terms_distance_from_its_mean():
    names = ("heated", "cooled", "electric heat", "fuel share", "any fuel")
    buildings = np.array([[9, 1, NAN, 0.75, 1], [1, 0, 1, 0.75, 1]])
    terms, bounds = dict(zip(names, buildings.T, strict=True)), [[0] * 5, [2] * 5]
    assert end_uses.design(terms, np.full(5, 0.5), np.array(bounds)).tolist() == [
        [1.5, 0.5, 0, 0.25, 0.5, 1, 0.25, 0.5], [0.5, -0.5, 0.5, 0.25, 0.5, 0, 0, 0],
    ]  # fmt: skip
    slopes, levels = np.zeros((8, 20)), np.zeros((1, 20))
    slopes[0, 0], levels[0, 12] = 2 * np.log(2), np.log(3)
    table = {"means": [[0.5] * 5], "limits": bounds, "levels": levels, "slopes": slopes}
    odds = np.ones((2, 2, 10))
    odds[:, 0, 0], odds[:, 1, 2], odds[1, :, 1] = (8, 2), 3, 0
    assert end_uses.survey_shares(table, np.ones((2, 1)), terms) == pytest.approx(
        odds / odds.sum(axis=2, keepdims=True)
    )


@pytest.fixture
def estimate(monkeypatch):
    """With a survey that gives a tenth of everything to each of its ten uses."""
    asked = {}

    def tenths(table, weights, terms):
        asked.update(terms, weights=dict(zip(table["types"], weights[0], strict=True)))
        return np.full((1, 2, 10), 0.1) * weights.sum()

    monkeypatch.setattr(end_uses, "split_terms", lambda _, *kwh: {"kwh": np.ravel(kwh).tolist()})
    monkeypatch.setattr(end_uses, "survey_shares", tenths)

    def split(mix=(("office", 1.0),), **result):
        return end_uses.estimated([Record({}, result)], [list(mix)], {})[0], asked

    return split


TENTHS = np.array([1, 1, 1, 1, 1, 4, 1])


def test_fuels_are_gathered_and_uses_are_mixed_by_area(estimate):
    mix = (("hotel", 0.5), ("office", 0.3), ("multifamily", 0.2))
    kwh, asked = estimate(
        mix, electricity_year_kwh=99.5, solar_year_kwh=0.5, gas_year_kwh=30.0, steam_year_kwh=20.0,
        propane_year_kwh=-9.0,
    )  # fmt: skip
    assert kwh == pytest.approx(np.outer([10, 5, 0], TENTHS))
    assert {kind: one for kind, one in asked["weights"].items() if one} == {
        "lodging": 0.7,
        "office": 0.3,
    }
    assert np.isnan(estimate(gas_year_kwh=30.0)[0]).all()
    for mix in ((), (("office", 0.9), ("data_center", 0.1))):
        assert np.isnan(estimate(mix, electricity_year_kwh=30.0)[0][0]).all()


def test_bought_chilled_water_stands_for_a_quarter_as_much_electricity(estimate):
    kwh, asked = estimate(electricity_year_kwh=950.0, chilled_water_year_kwh=200.0)
    assert asked["kwh"] == [1000, 0]
    assert kwh[0] == pytest.approx([100, 50, 100, 100, 100, 400, 100])
    assert kwh[2].tolist() == [0, 200, 0, 0, 0, 0, 0]


def test_the_weathers_part_of_each_fuel_is_a_floor(estimate):
    years = {f"{fuel}_year_kwh": 100.0 for fuel in ("electricity", "solar", "gas", "steam")}
    floors = {
        "electricity_weather_cooling_kwh": 110.0, "gas_weather_heating_kwh": 90.0,
        "steam_weather_heating_kwh": 65.0, "gas_weather_cooling_kwh": 40.0,
    }  # fmt: skip
    assert estimate(**years, **floors)[0][:2] == pytest.approx(np.outer([20, 20], TENTHS))
    kwh, _ = estimate(**years, **floors, weather_splits="[]")
    assert kwh[:2] == pytest.approx(
        np.array([[10, 110, 10, 10, 10, 40, 10], [155, 5, 5, 5, 5, 20, 5]])
    )


def overridden(split=SPLIT, **shares):
    return end_uses.with_overrides(split, np.array([shares.get(u, NAN) for u in end_uses.END_USES]))


def test_a_typed_share_holds_and_each_fuel_keeps_its_total():
    assert overridden(lighting=0.325) == pytest.approx(
        np.array([[5, 10, 5, 0, 65, 10, 5], *SPLIT[1:]]), abs=1e-5
    )
    assert overridden(other=0.9) is not None  # a fuel may serve a use that it was given none of
    assert overridden(lighting=0.504) is not None
    assert overridden(lighting=0.506) is overridden(cooling=0.09) is overridden(other=0.91) is None


def test_the_results_are_scaled_to_a_reported_total():
    cells = end_uses.end_use_cells(Record({}, {"site_kwh": 400.0}), SPLIT, [])
    assert list(cells.values()) == [140, 80, 20, 40, 60, 40, 20, 120, 40, 0, 0]
    assert list(end_uses.end_use_cells(Record(), SPLIT * [[1], [0], [0]], []).values()) == [
        *SPLIT[0]
    ]
    years = {
        "electricity": 100.0,
        "gas": 60.0,
        "steam": 15.0,
        "hot_water": 5.0,
        "chilled_water": 20.0,
    }
    result = {f"{fuel}_year_kwh": kwh for fuel, kwh in years.items()}
    wholes = {"electricity": 100, "gas": 60, "district_heat": 20, "chilled_water": 20}
    whole = {(fuel, "whole"): kwh for fuel, kwh in wholes.items()}
    assert end_uses.loads_of(Record({}, result)) == whole
    electric = zip(end_uses.END_USES, SPLIT[0], strict=True)
    assert end_uses.loads_of(Record({}, result | cells)) == pytest.approx(whole | {
        **{("electricity", use): kwh for use, kwh in electric if kwh},
        ("gas", "heating"): 45, ("gas", "hot_water"): 15, ("district_heat", "heating"): 15,
        ("district_heat", "hot_water"): 5, ("chilled_water", "cooling"): 20,
    })  # fmt: skip
