"""EPA's equations and the Shanghai model against their published figures."""

import math

import pytest

from engine.benchmarking import shanghai
from engine.benchmarking.epa.equations import EQUATIONS
from engine.benchmarking.fields import BENCHMARK
from engine.benchmarking.model import bundled_model
from engine.benchmarking.report.pages import page_blocks
from engine.benchmarking.wording import Units
from engine.inputs.units import UnitSystem

FT2, KBTU_FT2 = 0.3048**2, 3.154591


@pytest.mark.parametrize(
    ("name", "actual", "predicted", "score"),
    [
        ("office", 169.3, 196.8, 50),
        ("K-12 school", 87.9, 134.0, 81),
        ("hotel", 181.8, 210.4, 63),
        ("retail", 92.1, 138.9, 79),
        ("warehouse", 94.4, 126.1, 58),
        ("worship", 51.1, 82.0, 69),
        ("multifamily", 167.9, 188.1, 63),
        ("hospital", 368.9, 440.1, 82),
        ("senior care", 212.5, 238.9, 65),
    ],
)
def test_the_scores_of_epas_worked_examples(name, actual, predicted, score):
    assert EQUATIONS[name].score(actual / predicted) == score


def test_epas_office_from_its_entries(building):
    found = building(
        floor_area_m2=200_000 * FT2, weekly_hours=80.0, workers=300.0, computers=300.0,
        cooled_pct=100.0, cdd_base65f=1046.0, electricity_kwh=3.5e6, gas_kwh=4000 * 29.3071,
    )  # fmt: skip
    assert found.number("source_eui_kwh_m2") / KBTU_FT2 == pytest.approx(169.3, abs=0.05)
    assert found.number("epa_source_eui_kwh_m2") / KBTU_FT2 == pytest.approx(196.8, abs=0.05)
    assert found.number("epa_2018_score") == 50


@pytest.mark.parametrize(
    ("use", "eui", "entries"),
    [
        ("high_school", 101.7 + 14.08, {"workers": 79.67, "hdd": 3597, "cdd": 1472}),
        ("hotel", 146.5, {"workers": 33.59, "guest_rooms": 302.2, "hdd": 2873, "cdd": 1722}),
        ("supermarket", 162 + 252.6 + 39.28 + 81.23,
         {"weekly_hours": 77.93, "workers": 183.53, "refrigeration_units": 26.31,
          "hdd": math.exp(6.911), "cdd": math.exp(5.606)}),
        ("warehouse", 69.62,
         {"weekly_hours": 59.25, "workers": 85.02, "cold_storage_pct": 0.7669, "heated_pct": 100,
          "cooled_pct": 49.2331, "hdd": 1602, "cdd": 1104.2}),
        ("worship", 68.24, {"weekly_hours": 26.49, "worship_seats": 4784,
                            "food_preparation_pct": 0.4984, "hdd": 3243, "cdd": 1471}),
        ("multifamily", 130.7 - 19,
         {"living_units": 121.5, "bedrooms": 150.417, "floors": 4, "hdd": 4233, "cdd": 1364}),
        ("hospital", 427.9, {"full_time_workers": 260, "staffed_beds": 46.36, "cdd": 1392}),
        ("nursing", 219.4, {"living_units": 158.2, "workers": 93.7, "hdd": 4524, "cdd": 1184}),
    ],
)  # fmt: skip
def test_a_building_at_the_centres_gets_the_constant_and_its_flags(building, use, eui, entries):
    cells = {f"{n}_base65f" if n.endswith("dd") else n: float(v) for n, v in entries.items()}
    found = building(building_type=use, floor_area_m2=100_000 * FT2, **cells)
    assert found.number("epa_source_eui_kwh_m2") / KBTU_FT2 == pytest.approx(eui, abs=0.02)


def test_a_score_waits_for_its_main_inputs(building):
    found = building(electricity_kwh=1e6, workers=100.0)
    assert found.number("epa_2018_score") is None
    assert found.text("epa_lacks") == "hours a week and computers"


@pytest.mark.parametrize(
    ("area", "hours", "cooling", "office", "kwh", "actual", "calculated"),
    [
        (15_381.0, 11.0, 510.0, 87.0, 1_846_215.0, 1206.6, 1042.5),
        (30_000.0, 10.0, 3_800.0, 70.0, 3_686_600.0, 1235.3, 1016.5),
    ],
)
def test_table_4(building, area, hours, cooling, office, kwh, actual, calculated):
    entries = {"floor_area_m2": area, "hvac_hours_per_day": hours, "cooling_capacity_kw": cooling}
    entries |= {"office_pct": office, "electricity_kwh": kwh}
    found = building(city="Shanghai", **entries)
    assert found.number("shanghai_eui_mj_m2") == pytest.approx(calculated, abs=0.06)
    assert found.number("primary_eui_mj_m2") == pytest.approx(actual, abs=0.06)
    stated = building(**entries, primary_mj_per_kwh=11.5)
    assert stated.number("primary_eui_mj_m2") == pytest.approx(kwh * 11.5 / area)
    leading = [
        page_blocks(BENCHMARK, one, bundled_model(), Units(UnitSystem.SI))[0].figures[0].unit
        for one in (found, stated)
    ]
    assert leading == ["MJ/m²", "kWh/m²"]


def test_equation_1():
    assert shanghai.heating_capacity_kw(30_000, 3.2, 0.1) == pytest.approx(2614, abs=1)
