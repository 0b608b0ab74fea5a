import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.analysis import Assessed
from engine.benchmarking import end_uses, limits, peers
from engine.benchmarking.analysis import ANALYSIS
from engine.benchmarking.assess import hours_a_week
from engine.benchmarking.audit_fields import CALCULATIONS, SPACES, TARGET
from engine.benchmarking.end_uses import loads_of, totals_of
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.report.audit import end_use_blocks, limit_blocks, limit_sentence
from engine.benchmarking.report.benchmark import benchmark_blocks
from engine.benchmarking.report.portfolio import Portfolio
from engine.benchmarking.standing import gap_to
from engine.benchmarking.suggestions import suggested
from engine.benchmarking.wording import Units
from engine.inputs.problems import Problem
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem

SI = Units(UnitSystem.SI)
ENERGY = {"electricity_kwh": 1e6, "gas_kwh": 5e5}
FT2, MMBTU = 0.09290304, 293.07107
OFFICE_ONLY = [("office", 1.0)]


@given(st.floats(2e5, 2e6), st.floats(0, 2e6), st.floats(0, 5e5), st.floats(0, 5e5))
def test_end_uses_add_up_to_each_fuel(building, electricity, gas, oil, chilled):
    fuels = {"electricity": electricity, "gas": gas, "fuel_oil": oil, "chilled_water": chilled}
    found = building(**{f"{fuel}_kwh": kwh for fuel, kwh in fuels.items()})
    assert sum(totals_of(found).values()) == pytest.approx(sum(fuels.values()))
    loads = loads_of(found)
    for fuel, kwh in fuels.items():
        parts = [part for (of, use), part in loads.items() if of == fuel and use != "whole"]
        assert sum(parts) == pytest.approx(kwh, abs=7)
    assert not {("gas", "lighting"), ("gas", "fans"), ("chilled_water", "heating")} & set(loads)


def test_end_uses_follow_the_building(building):
    def share(use, **changes):
        totals = totals_of(building(**ENERGY | changes))
        return totals[use] / sum(totals.values())

    assert 0.25 < share("heating", main_heating_fuel="gas") < 0.4
    assert share("cooling", city="Miami") > 2 * share("cooling", city="Duluth, MN")
    assert share("hot_water", building_type="hotel") > 4 * share("hot_water")
    assert share("cooling", main_cooling="none") == share("heating", main_heating_fuel="none") == 0
    assert share("heating", building_type="multifamily") == share("heating", building_type="hotel")
    bought = loads_of(building(**ENERGY, chilled_water_kwh=2e6))
    assert ("electricity", "cooling") not in bought
    assert loads_of(building(**ENERGY, solar_kwh=1e5))["electricity", "whole"] == 1.1e6
    assert not totals_of(building(**ENERGY, building_type="data_center"))
    assert not totals_of(building(reported_site_eui_kwh_m2=200.0))


def test_the_part_that_follows_the_weather_is_only_a_floor():
    shares = np.array([[0.2, 0.3, 0.5]] * 3)
    raised = end_uses.above_floors(shares, np.array([[0.6, 0], [0.1, 0.1], [0.9, 0.6]]))
    assert raised == pytest.approx(np.array([[0.6, 0.15, 0.25], [0.2, 0.3, 0.5], [0.6, 0.4, 0]]))


def test_an_override_holds_and_the_rest_make_room(building):
    plain, found = (totals_of(building(**ENERGY, lighting_energy_pct=pct)) for pct in (None, 40.0))
    assert (found["lighting"], sum(found.values())) == pytest.approx((6e5, 1.5e6))
    assert found["fans"] < plain["fans"]
    for impossible in ({"lighting": 70.0}, {"heating": 60.0, "cooling": 50.0}):
        found = building(**ENERGY, **{f"{use}_energy_pct": p for use, p in impossible.items()})
        assert not totals_of(found)
        assert "do not fit the bills" in found.text("remarks")
    assert not totals_of(building(**ENERGY, fans_energy_pct=Problem("x", "no")))


@pytest.mark.parametrize(
    "doubt", [{"gas_kwh": None, "main_heating_fuel": "gas"}, {"electricity_kwh": 1e7}]
)
def test_doubtful_energy_gets_no_rank_target_measure_or_penalty(building, doubt):
    found = building(**ENERGY | doubt, city="Boston")
    assert [found.number(n) for n in ("percentile", "penalty", "median_saves_kwh")] == [None] * 3
    assert (gap_to(found, "20 %"), suggested(found, SI)) == (None, [])


def test_a_checked_eui_is_ranked_however_odd(building):
    assert building(electricity_kwh=1e7, energy_checked="yes").number(
        "percentile"
    ) == pytest.approx(1)


def test_no_benchmark_stands_on_an_unknown_use_or_town(building):
    for unknown in ({"building_type": "mixed"}, {"second_use": "hotel"}, {"city": "Springfield"}):
        found = building(**ENERGY, **unknown)
        assert (found.number("site_eui_kwh_m2"), found.number("percentile")) == (300, None)
        assert found.number("expected_site_eui_kwh_m2") is None


def test_a_small_share_does_not_stand_for_the_whole_building(building):
    plant = {"hvac_hours_per_day": 10.0, "cooling_capacity_kw": 500.0}
    found = building(**ENERGY, **plant, building_type=None, office_pct=40.0)
    assert found.number("percentile") is None
    assert found.number("shanghai_eui_mj_m2") == pytest.approx(367.04 + 20 + 284.28)
    assert building(**ENERGY, building_type=None, office_pct=50.0).number("percentile")


def test_weekly_hours_follow_the_opening_hours(building):
    assert hours_a_week("Mon-Fri 08:00-18:00; Fri 17:00-19:30; Sun 22:00-02:00") == 55.5
    name, hours = "expected_site_eui_kwh_m2", "Mon-Sat 07:00-23:00"
    assert building(opening_hours=hours).number(name) == building(weekly_hours=96.0).number(name)
    assert building(opening_hours=hours, weekly_hours=40.0).number("weekly_hours") == 40


def test_ontario_has_its_own_peers_for_the_types_that_it_covers(building):
    def table(**changes):
        return building(**{"city": "Ottawa"} | changes).text("peer_tables")

    assert table() == table(building_type="high_school") == "ontario_public"
    assert table(city="Calgary", peer_table="ontario_public") == "ontario_public"
    assert {table(building_type="hotel"), table(peer_table="us_survey"), table(city="Calgary")} == {
        "us_survey"
    }
    rink = building(city="Ottawa", building_type="ice_rink", floor_area_m2=3_500.0)
    assert "Ice or curling rink" in rink.text("peers")
    assert 270 < rink.number("expected_site_eui_kwh_m2") < 350
    assert peers.canadian_median("high_school") == ("school", pytest.approx(194.44, abs=0.01))
    assert peers.canadian_median("self_storage") is None


def test_ontario_curves_by_hand():
    group = {
        "level": np.log(200), "slopes": [-0.5, 1], "middle": np.log([100, 4000]), "narrows": -0.5,
        "limits": np.log([[50, 2000], [400, 8000]]), "shape": [np.log(0.25), np.log(4)],
    }  # fmt: skip
    curves = peers.ontario_curves(group, np.array([np.nan, 9_999]), np.array([6_000, np.nan]))
    assert curves == pytest.approx(np.array([[75, 1200, 300], [50, 200, 100]]))


@pytest.mark.parametrize("changes", [{}, {"compare_by": "site"}, {"city": "Ottawa"}])
def test_cards_chart_and_sentence_use_one_measure(building, changes):
    headline, chart, *_ = benchmark_blocks(building(**ENERGY, **changes), SI)
    own, median, percentile = headline.figures
    kind = "site" if changes else "source"
    assert own.label.lower().startswith(kind)
    assert chart.x.label.lower().startswith(kind)
    assert f"{kind} energy" in headline.sentence
    assert (int(own.value) > int(median.value)) == (int(percentile.value) < 50)


def test_a_target_is_of_peers_a_cut_or_an_eui(building):
    typed = ["Best quarter", "20%", "0.9 GJ/m2", "150", "120 %"]
    cells = [TARGET.parse(text) for text in typed]
    assert cells[:3] == ["best_quarter", "20 %", "0.9 GJ/m²"]
    assert all(isinstance(cell, Problem) for cell in cells[3:])
    found = building(**ENERGY, energy_cost=2e5, electricity_g_kwh=100.0, gas_g_kwh=200.0)
    assert gap_to(found, "20 %") == pytest.approx((240, 3e5, 4e4, 40))
    assert gap_to(found, "0.9 GJ/m²") == pytest.approx((250, 2.5e5, 2e5 / 6, 200 / 6))
    assert gap_to(found, "400 kWh/m²")[1:] == (0, 0, 0)


def test_a_portfolio_has_one_target_and_one_order(building):
    small = building(building_name="Small", floor_area_m2=500.0, electricity_kwh=4e5)
    large = building(building_name="Large", electricity_kwh=5e5, energy_target="10 %")
    other = building(building_name="Other", electricity_kwh=45e4, energy_target="10 %")
    portfolio = Portfolio([small, other, large], SI)
    assert [(one.name, round(one.kwh)) for one in portfolio.entries] == [
        ("Large", 50_000), ("Other", 45_000), ("Small", 40_000),
    ]  # fmt: skip
    assert portfolio.gist()[1:] == [
        "Reaching a cut of 10 % would save about 135 MWh a year in all.",
        "Large has the most to gain.",
    ]
    assert portfolio.ranking().note.endswith("The peers come from the US survey CBECS 2018.")


def _keys(record):
    return [measure.key.partition(":")[2] for measure in suggested(record, SI)]


def test_measures_are_suggested_only_on_evidence(building):
    assert _keys(building(electricity_kwh=3e5, gas_kwh=1e5)) == []
    assert _keys(building(electricity_kwh=3e5, gas_kwh=1e5, led_pct=20.0)) == ["led"]
    cold = {"electricity_kwh": 3e5, "gas_kwh": 9e5, "main_heating_fuel": "gas"}
    assert {"ventilation", "heat_recovery"} <= set(_keys(building(**cold)))
    assert "ventilation" not in _keys(building(**cold, weekly_hours=168.0))
    assert "roof" in _keys(building(**cold, floors=1.0, year_built=1970))
    assert "roof" not in _keys(building(**cold, floors=6.0, year_built=1970))
    worst = building(electricity_kwh=3e6, gas_kwh=2e6, main_cooling="packaged")
    assert (len(_keys(worst)), _keys(worst)[:2]) == (5, ["tune_up", "schedules"])


def test_a_suggestion_is_its_published_share_of_the_end_use(building):
    found = building(electricity_kwh=2e6, gas_kwh=2e5, led_pct=40.0, main_cooling="packaged")
    loads, by_key = loads_of(found), {m.key[13:]: m for m in suggested(found, SI)}
    electric = {use: kwh for (fuel, use), kwh in loads.items() if fuel == "electricity"}
    assert by_key["tune_up"].saved_kwh == pytest.approx({"electricity": 3e5, "gas": 3e4})
    assert by_key["tune_up"].spread == pytest.approx((7 / 15, 29 / 15), abs=1e-3)
    assert by_key["led"].saved_kwh == pytest.approx(
        {"electricity": 0.45 * 0.6 * electric["lighting"]}, 1e-4
    )
    assert (by_key["led"].end_use, by_key["led"].spread) == (
        "lighting",
        pytest.approx((0.667, 1.333)),
    )
    assert by_key["schedules"].saved_kwh == pytest.approx({
        "electricity": 0.145 * electric["fans"] + 0.056 * electric["heating"],
        "gas": 0.056 * loads["gas", "heating"],
    }, 1e-4)  # fmt: skip
    rooftops = 0.26 * electric["fans"] + 0.04 * electric["cooling"]
    assert by_key["rooftop_controls"].saved_kwh == pytest.approx({"electricity": rooftops}, 1e-4)
    assert all("not been validated" in one.record.text("source") for one in by_key.values())


def test_a_calculation_is_a_measure_that_follows_the_building(building):
    rows = [
        {
            "key": "a",
            "calculator": "boiler",
            "efficiency_now_pct": 72.0,
            "efficiency_new_pct": 90.0,
        },
        {"key": "b", "calculator": "lighting"},
    ]
    found = building(
        **ENERGY, heating_energy_pct=30.0, measure_calculations=CALCULATIONS.cell(rows)
    )
    boiler, lighting, *others = ANALYSIS.measures(found, UnitSystem.SI)
    assert (boiler.key, lighting.saved_kwh) == ("calculator:a", {})
    assert boiler.saved_kwh == pytest.approx({"gas": 0.2 * loads_of(found)["gas", "heating"]}, 1e-5)
    assert "benchmarking:led" not in [one.key for one in others]


def test_a_list_of_rows_keeps_bad_entries_and_imports_again():
    rows = [{"key": "1", "use": "office", "area_m2": 50.0, "weeks": Problem("99", "too many.")}]
    cell = SPACES.cell(rows)
    assert SPACES.rows(cell) == rows
    assert SPACES.parse(cell) == cell
    assert all(
        isinstance(SPACES.parse(text), Problem) for text in ("12", '[{"x": 1}]', "[[", "[1]")
    )


def test_hotel_fields_are_not_asked_of_an_office():
    def shown(**row):
        return {field.name for field in BUILDING if not field.applies or field.applies(row)}

    office = shown(building_type="office", units=UnitSystem.SI)
    assert {"hdd18", "laptops"} <= office
    assert not office & {"guest_rooms", "hotel_pct", "hdd_base65f", "bedrooms", "coal_g_kwh"}
    assert {"guest_rooms", "hdd_base65f"} <= shown(building_type="hotel", units=UnitSystem.US)


LARGE = {"floor_area_m2": 100_000 * FT2, "electricity_kwh": 2e6, "gas_kwh": 4_000 * MMBTU}


@pytest.mark.parametrize(
    ("city", "year", "limit", "emitted", "rate"),
    [
        ("New York", 2025, 758, 577.924 + 212.44, 268),
        ("New York", 2030, 269.0852, 290 + 212.44, 268),
        ("Boston", 2025, 530, 363.54 + 212.44, 234),
        ("Boston", 2026, 530, 338.8 + 212.44, 234),
        ("Boston", 2031, 320, 310.8 + 212.44, 234),
        ("Vancouver, BC", 2026, 232.2576, 234.4569, 350),
    ],
)
def test_limits_by_hand(building, city, year, limit, emitted, rate):
    found = building(**LARGE, city=city, law_year=year, gas_g_kwh=200.0)
    figures = [found.number(name) for name in ("limit_t", "law_emissions_t", "penalty")]
    assert figures == pytest.approx([limit, emitted, (emitted - limit) * rate], 2e-4)


def test_who_is_under_a_limit(building):
    def limit(**changes):
        return building(**LARGE | {"city": "New York", "law_year": 2026} | changes).number(
            "limit_t"
        )

    assert limit(hotel_pct=40.0) == pytest.approx(0.6 * 758 + 0.4 * 987)
    assert limit(hotel_pct=40.0, city="Boston") == pytest.approx(530)
    assert limit(building_type="financial_office") == pytest.approx(846)
    assert limit(city="Chicago", law="nyc_ll97") == pytest.approx(758)
    small = {"city": "Boston", "floor_area_m2": 25_000 * FT2}
    assert limit(**small, law_year=2030) == pytest.approx(80)
    assert limit(**small, building_type="multifamily", living_units=35.0) == pytest.approx(102.5)
    for free in (
        small, {"floor_area_m2": 24_000 * FT2}, {"law_year": 2023}, {"law": "none"},
        {"city": "Chicago"}, {"city": "Vancouver, WA"}, {"building_type": "education"},
        {"city": "Vancouver, BC", "building_type": "hotel"},
    ):  # fmt: skip
        assert limit(**free) is None
    assert building(**LARGE, city="Boston", law_year=2023).number("law_emissions_t") is None


def test_the_path_with_and_without_the_measures(building):
    found = building(**LARGE | {"electricity_kwh": 1e6}, city="New York", law_year=2026)
    periods = limits.path(found, OFFICE_ONLY, {"gas": 3_000 * MMBTU, "electricity": -2e5})
    assert [one[:2] for one in periods] == [
        (2026, 2029), (2030, 2034), (2035, 2039), (2040, 2049), (2050, None),
    ]  # fmt: skip
    assert periods[1][2:] == pytest.approx((269.0852, 145 + 212.44, 174 + 53.11), 1e-5)
    assert (found.number("penalty"), periods[-1].limit_t) == (0, 0)
    assert "from 2030, at a penalty of about US$24,000 a year" in limit_sentence(found)
    steam = Record({}, found.result | {"gas_year_kwh": 0, "steam_year_kwh": 1_000 * MMBTU})
    first = limits.path(steam, OFFICE_ONLY, {"district_heat": 500 * MMBTU})[0]
    assert first.emitted_t - first.with_measures_t == pytest.approx(44.93 / 2, 1e-5)


def test_the_page_of_end_uses_shares_out_each_fuels_cost(building):
    shares = {"heating": 30, "cooling": 10, "fans": 15, "hot_water": 5, "lighting": 20}
    typed = {f"{use}_energy_pct": float(pct) for use, pct in shares.items()}
    found = building(**ENERGY, **typed, electricity_cost=2e5, gas_cost=2e4)
    sentence, _, table, _ = end_use_blocks(found, SI)
    assert "heating (about 30 %) and lighting (about 20 %)" in sentence.text
    assert ("Lighting *", "20 %", "300", "$60,000") in table.rows()
    assert table.rows()[-1] == ("All", "100 %", "1,500", "$220,000")
    assert len(end_use_blocks(building(**ENERGY, gas_cost=2e4), SI)[2].columns) == 3


def test_the_page_of_limits_gives_each_periods_penalty(building):
    found = building(**LARGE, city="New York", law_year=2026)
    headline, _, table, basis = limit_blocks(found, SI, {"gas": 1_000 * MMBTU})
    assert [figure.value for figure in headline.figures] == ["790", "758"]
    assert table.rows()[0] == ("2026 to 2029", "758", "790", "US$8,700", "737", "None")
    assert table.rows()[-1] == ("From 2050", "0", "502", "US$130,000", "449", "US$120,000")
    assert "held at that of 2034" in basis.text
    assert limit_blocks(building(**ENERGY, city="Vancouver, BC"), SI, None) == []


def test_the_targets_table_and_the_summary_agree(building):
    found = building(**ENERGY, building_name="Hall", energy_cost=2e5, energy_target="20 %")
    table = next(b for b in benchmark_blocks(found, SI) if "Targets" in getattr(b, "title", ""))
    assert table.rows()[-1][:4] == ("A cut of 20 % (the target)", "240", "300", "$40,000")
    first, second, _ = ANALYSIS.gist(Assessed([found], UnitSystem.SI, {}))
    assert (
        first == "Hall uses 1,500 MWh a year, which is 300 kWh/m² on site, at a cost of $200,000."
    )
    assert second.endswith(
        "CBECS 2018. Reaching a cut of 20 % would save about 300 MWh and $40,000 a year."
    )
