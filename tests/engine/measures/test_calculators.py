import pytest

from engine.inputs.problems import Problem
from engine.inputs.units import UnitSystem
from engine.measures.calculators import Building, measure_of, setback_share, worked
from engine.measures.economics import Terms, appraise

LOADS = {
    ("gas", "heating"): 400_000, ("electricity", "heating"): 5_000, ("electricity", "fans"): 90_000,
}  # fmt: skip
SITE = Building(LOADS, heating_k_days=3_600, weekly_hours=50)
LIGHTS = {"calculator": "lighting", "fixtures": 100.0, "watts_now": 60.0, "watts_new": 30.0}


def work(entries, site=SITE, system=UnitSystem.SI):
    return worked(entries, site, system)


@pytest.mark.parametrize(
    ("entries", "kwh", "spread"),
    [
        (LIGHTS, {"electricity": 7_800, "gas": -3_900}, (0.8, 1.2)),
        (LIGHTS | {"hours_now": 80.0, "hours_after": 60.0, "heat_made_up_pct": 0.0},
         {"electricity": 15_600}, (0.8, 1.2)),
        ({"calculator": "schedule", "motor_kw": 10.0, "hours_now": 168.0, "hours_after": 68.0},
         {"electricity": 52_000}, (0.8, 1.2)),
        ({"calculator": "setback", "setback_k": 4.0, "setback_hours": 108.0, "season_weeks": 30.0},
         {"gas": 45_000}, (2 / 3, 4 / 3)),
        ({"calculator": "ventilation", "outdoor_air_l_s": 1_000.0, "hours_now": 84.0,
          "air_cut_pct": 40.0, "efficiency_now_pct": 80.0}, {"gas": 26_075.52}, (0.7, 1.3)),
        ({"calculator": "drive", "motor_kw": 10.0, "hours_now": 100.0, "speed_pct": 64.0},
         {"electricity": 34_433.65}, (0.872462, 1.102033)),
        ({"calculator": "boiler", "efficiency_now_pct": 72.0, "efficiency_new_pct": 90.0,
          "served_pct": 50.0}, {"gas": 40_000}, (0.7, 1.3)),
        ({"calculator": "heat_pump", "efficiency_now_pct": 75.0, "cop": 2.5, "served_pct": 80.0},
         {"gas": 320_000, "electricity": -96_000}, (0.7, 1.25)),
    ],
)  # fmt: skip
def test_each_calculator_by_hand(entries, kwh, spread):
    answer = work(entries)
    assert (answer.kwh, answer.spread) == (pytest.approx(kwh), pytest.approx(spread, 1e-4))
    measure = measure_of("k", entries, answer)
    assert (measure.saved_kwh, measure.spread) == (
        pytest.approx(kwh, 1e-5),
        pytest.approx(spread, abs=1e-3),
    )


def test_the_arithmetic_is_shown_in_the_auditors_units():
    assert work(LIGHTS, system=UnitSystem.US).steps == (
        ("Lighting saved", "100 × (60 W × 50 h − 30 W × 50 h) × 52 weeks = 7,800 kWh"),
        ("Heating to make up", "7,800 kWh × 40 % ÷ 80 % efficiency = 133 therms"),
    )


def test_electric_heat_nets_against_the_same_fuel():
    electric = Building({("electricity", "heating"): 100_000}, 9_000, 50)
    assert work(LIGHTS, electric).kwh == pytest.approx({"electricity": 3_900})
    pump = {"calculator": "heat_pump", "efficiency_now_pct": 100.0, "cop": 2.5}
    assert work(pump, electric).kwh == pytest.approx({"electricity": 60_000})


def test_a_setback_saves_no_more_than_its_hours_of_heating():
    assert setback_share(10, 84, 30, 300) == 0.5


def test_nothing_is_assumed():
    boiler = {"calculator": "boiler", "efficiency_now_pct": 70.0, "efficiency_new_pct": 90.0}
    assert work({}).needs == "a calculator"
    assert work(LIGHTS, Building()).needs == "“Hours a week”"
    assert work(LIGHTS | {"hours_now": Problem("x", "no")}).needs == "“Hours a week”"
    assert "heating fuel" in work(boiler, Building()).needs
    assert measure_of("k", boiler, work(boiler, Building())).saved_kwh == {}


def test_no_saving_passes_its_end_use():
    entries = {"calculator": "schedule", "motor_kw": 30.0, "hours_now": 168.0, "hours_after": 68.0}
    found = appraise(measure_of("k", entries, work(entries)), Terms(loads=LOADS))
    assert (found.kwh, found.lacks) == ({}, {("exceeds_use", "electricity")})
