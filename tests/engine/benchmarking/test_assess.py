from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.benchmarking.assess import calculated, describe
from engine.benchmarking.climate import own_heating_degree_days
from engine.benchmarking.energy.weather import splits_in
from engine.benchmarking.model import bundled_model
from engine.benchmarking.report.portfolio import Portfolio
from engine.benchmarking.uses import USES
from engine.benchmarking.wording import Units
from engine.inputs.problems import Problem
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.site.bills import Bill, bills_cell
from engine.site.places import locate

EXPECTED, PREDICTED = "expected_site_eui_kwh_m2", "predicted_site_eui_kwh_m2"
ENERGY = {"electricity_kwh": 1e6, "gas_kwh": 5e5}


def test_eui_cost_and_emissions_follow_the_country_and_the_auditor(building):
    us = building(**ENERGY, city="Boston", electricity_cost=150_000.0, gas_cost=25_000.0)
    assert us.number("site_eui_kwh_m2") == 300
    assert us.number("source_eui_kwh_m2") == pytest.approx(200 * 2.8 + 100 * 1.05)
    assert us.number("cost_per_m2") == 35
    assert us.number("emissions_kg_m2") == pytest.approx(200 * 0.2451 + 100 * 0.1812, abs=0.01)
    canada = building(**ENERGY, city="Ottawa")
    assert canada.number("source_eui_kwh_m2") == pytest.approx(200 * 1.83 + 100 * 1.06)
    assert canada.number("electricity_g_kwh_used") == pytest.approx(36, abs=0.1)
    own = building(**ENERGY, city="Ottawa", electricity_source_factor=1.96)
    assert own.number("source_eui_kwh_m2") == pytest.approx(200 * 1.96 + 100 * 1.06)
    assert own.number("percentile") == canada.number("percentile")
    assert building(**ENERGY, city="Singapore").number("emissions_kg_m2") is None


def test_solar_counts_as_far_as_it_is_used_on_site(building):
    found = building(electricity_kwh=5e5, solar_kwh=2e5, export_kwh=1e5)
    assert found.number("site_eui_kwh_m2") == 120
    assert found.number("source_eui_kwh_m2") == pytest.approx(100 * 2.8 + 20)


def test_a_bad_fuel_stops_the_total(building):
    found = building(electricity_kwh=1e6, gas_kwh=Problem("lots", "it is no number."))
    assert found.number("site_eui_kwh_m2") is None
    assert found.number(EXPECTED)


def test_a_reported_eui_wins_over_fuels_that_fall_short_of_it(building):
    found = building(electricity_kwh=5e5, reported_site_eui_kwh_m2=250.0)
    assert (found.number("site_eui_kwh_m2"), found.text("ranked_by")) == (250, "site")
    assert "40 % of the reported" in found.text("remarks")


@pytest.mark.parametrize("use", [code for code, use in USES.items() if use.survey_type][::4])
def test_type_area_and_city_give_a_first_answer(building, use):
    found = building(building_type=use)
    assert 0 < found.number("expected_low") < found.number(EXPECTED) < found.number("expected_high")
    assert "CBECS 2018" in found.text("peers")


def test_the_expectation_knows_neither_equipment_nor_energy(building):
    plain = building()
    seen = building(main_heating_fuel="electricity", uses_gas="no", led_pct=100.0, year_built=2015)
    assert seen.number(EXPECTED) == plain.number(EXPECTED) == building(**ENERGY).number(EXPECTED)
    assert seen.number(PREDICTED) < 0.9 * plain.number(PREDICTED)
    assert building(**ENERGY).number(PREDICTED) == plain.number(PREDICTED)
    assert building(main_heating_fuel="none").number("heating_share") == 0


def test_the_expectation_moves_as_an_auditor_would_expect(building):
    def expected(**changes):
        return building(**changes).number(EXPECTED)

    assert expected(weekly_hours=120.0) > expected(weekly_hours=40.0)
    assert expected(workers=400.0) > expected(workers=60.0)
    assert expected(city="Duluth, MN") > expected(city="San Diego")
    assert expected(building_type="restaurant") > expected() > expected(building_type="warehouse")
    cold, hot = building(city="Duluth, MN"), building(city="Miami")
    assert cold.number("heating_share") > 2 * hot.number("heating_share")
    assert hot.number("cooling_share") > 2 * cold.number("cooling_share")


def test_mixed_use_is_weighted_by_area(building):
    office, hotel = building(), building(building_type="hotel")
    mean = 0.7 * office.number(EXPECTED) + 0.3 * hotel.number(EXPECTED)
    assert building(hotel_pct=30.0).number(EXPECTED) == pytest.approx(mean)
    assert building(second_use="hotel", second_use_pct=30.0).number(EXPECTED) == pytest.approx(mean)
    too_many = building(office_pct=70.0, hotel_pct=50.0)
    assert too_many.number(EXPECTED) is None
    assert "add up to 120 %" in too_many.text("remarks")


@given(st.floats(3e5, 3e6))
def test_reaching_a_target_puts_a_building_at_that_percentile(building, kwh):
    found = building(electricity_kwh=kwh, gas_kwh=kwh / 2)
    for target, percentile in (("median", 50), ("best_quarter", 75)):
        kept = found.number(f"{target}_eui_kwh_m2") / found.number("site_eui_kwh_m2")
        there = building(electricity_kwh=kept * kwh, gas_kwh=kept * kwh / 2)
        assert there.number("percentile") == pytest.approx(percentile, abs=0.01)
        saved = max(1 - kept, 0) * 1.5 * kwh
        assert found.number(f"{target}_saves_kwh") == pytest.approx(saved, abs=5)


def test_housing_and_chosen_tables_have_their_own_peers(building):
    assert "Ontario" in building(building_type="multifamily", city="Toronto").text("peers")
    assert "Washington" in building(building_type="multifamily", city="Newark").text("peers")
    chosen = building(city="Singapore", peer_table="singapore", electricity_kwh=5000 * 184.0)
    assert chosen.number("percentile") == pytest.approx(50, abs=1)
    lacking = building(building_type="hospital", peer_table="singapore")
    assert "CBECS" in lacking.text("peers")
    assert "too few" in lacking.text("remarks")


def test_what_has_no_peers_says_so(building):
    found = building(building_type="data_center", **ENERGY)
    assert (found.number("site_eui_kwh_m2"), found.number(EXPECTED)) == (300, None)
    assert "Data center" in found.text("remarks")


@pytest.mark.parametrize(("times", "cause"), [(100, "units"), (1000, "Wh"), (0.001, "MWh")])
def test_an_absurd_eui_names_its_likely_cause_and_is_not_ranked(building, times, cause):
    found = building(electricity_kwh=1e6 * times)
    assert cause in found.text("remarks")
    assert found.number("percentile") is None


@pytest.mark.parametrize(
    ("energy", "words"),
    [
        ({"electricity_kwh": 1e8}, "the electricity in"),
        ({"electricity_kwh": 1e6, "gas_kwh": 1e8}, "gas in kBtu"),
        ({"reported_site_kwh": 1e8}, "the energy in"),
    ],
)
def test_an_absurd_eui_is_laid_to_the_largest_fuel(building, energy, words):
    remarks = building(**energy).text("remarks")
    assert words in remarks
    assert ("gas" in remarks) == ("gas_kwh" in energy)


@pytest.mark.parametrize(
    ("place", "region", "between"),
    [
        ({"city": "Smallville", "state": "ON"}, "Ontario", ("Windsor, ON", "Ottawa")),
        ({"city": None, "state": "FL"}, "Florida", ("Miami", "Tallahassee")),
        ({"city": None, "country": "Canada"}, "Canada", ("Vancouver, BC", "Winnipeg")),
    ],
)
def test_an_unknown_town_takes_the_climate_of_its_state(building, place, region, between):
    found = building(**place)
    mild, cold = (locate(city).city.hdd_base65f for city in between)
    assert mild < found.number("hdd_used") < cold
    assert f"the mean of the cities of {region} stands in" in found.text("remarks")


@pytest.mark.parametrize("town", ["Trukee, CA", "Trukee", "Flagstaf, AZ", "Annecy, France"])
def test_an_unknown_town_that_could_have_any_climate_is_asked_about(building, town):
    found = building(**ENERGY, city=town)
    assert found.number("site_eui_kwh_m2")
    assert not {"expected_site_eui_kwh_m2", "percentile", "hdd_used"} & found.result.keys()
    assert "there is no benchmark. Give a larger city nearby" in found.text("remarks")
    assert building(**ENERGY, city=town, hdd_base65f=7500.0).number("percentile")
    assert building(**ENERGY, city=town, peer_table="washington").number("percentile")
    assert describe(found.values, bundled_model()).mix  # so a study can learn from it


def test_a_calculator_takes_no_degree_days_from_the_mean_of_a_province(building):
    assert own_heating_degree_days(building(city="Smallville, ON")) is None
    assert own_heating_degree_days(building(city="Smallville, ON", hdd_base65f=9e3)) == 9e3
    assert own_heating_degree_days(building()) == locate("Chicago").city.hdd_base65f


def test_a_portfolio_gives_each_building_the_split_that_it_has_alone():
    starts = [f"{2021 + at // 12}-{at % 12 + 1:02}-01" for at in range(13)]
    records = [
        Record({"city": city, "floor_area_m2": 100.0, "bills": bills_cell(
            Bill("gas", *days, 900.0 + slope * abs(month - 6) ** 2, "kWh")
            for month, days in enumerate(pairwise(starts))
        )})
        for slope in (0, 40, 90)
        for city in ("Chicago", "Honolulu", "Ottawa")
    ]  # fmt: skip
    together = [record.result for record in calculated(records)]
    assert together == [calculated([record])[0].result for record in records]
    assert sum("normalised_low" in result for result in together) == 6


@pytest.mark.parametrize("country", [None, "US", "France"])
def test_without_a_state_the_us_average_stands_in(building, country):
    found = building(city=None, country=country)
    assert found.number("hdd_used") is None
    assert "an average US climate" in found.text("remarks")


def test_a_building_of_several_years_counts_once_in_a_portfolio(building):
    years = [
        building(building_id="A", year=y, electricity_kwh=1e6 * (y - 2020)) for y in (2023, 2022)
    ]
    headline = Portfolio(years, units := Units(UnitSystem.SI)).overview()[0]
    assert headline.figures[0].value == units.energy(years[0].number("median_saves_kwh")).split()[0]
    assert "latest year" in headline.sentence


def test_places():
    assert locate("Portland").state == "OR"
    assert locate("Portland, ME").city.hdd_base65f > locate("Portland").city.hdd_base65f
    assert locate("saint louis mo") == locate("St. Louis", "Missouri", "USA")
    assert locate("", postal_code="t2e7").state == "AB"
    assert (locate("Paris").country, locate("Paris", "TX").country) == ("FR", "US")
    assert "Which Springfield" in locate("Springfield").remark
    assert locate("Perth", "WA", "Australia").country == "AU"


def test_an_unknown_city_is_said_and_degree_days_stand_in(building):
    assert "“Nowhere” is not known" in building(city="Nowhere").text("remarks")
    in_f = building(city=None, hdd_base65f=7360.0, cdd_base65f=346.0)
    assert not in_f.remarks
    assert building(city=None, hdd18=4000.0, cdd18=200.0).number(EXPECTED) == in_f.number(EXPECTED)


def test_bills_with_temperatures_are_split_by_the_weather(building):
    outdoor = [-5.0, -3.0, 2.0, 8.0, 14.0, 19.0, 22.0, 21.0, 17.0, 10.0, 4.0, -2.0]
    starts = [f"{2023 + month // 12}-{month % 12 + 1:02}-01" for month in range(13)]
    days = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    heating = [n * 200 * max(15 - t, 0) for n, t in zip(days, outdoor, strict=True)]
    bills = [
        Bill("gas", *starts[m : m + 2], heating[m] + 500 * days[m], "kWh", None, None, outdoor[m])
        for m in range(12)
    ]
    found = building(bills=bills_cell(bills), electricity_kwh=6e5)
    (split,) = splits_in(found.text("weather_splits"))
    assert split["shares"]["heating"] == pytest.approx(sum(heating) / found.number("gas_year_kwh"))
