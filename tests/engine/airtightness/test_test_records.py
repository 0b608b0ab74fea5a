import numpy as np
import pytest

from engine.airtightness.assess import chance_within
from engine.airtightness.blower_door.analysis import tested as with_its_test
from engine.airtightness.blower_door.blocks import progress_sentence
from engine.airtightness.blower_door.levels import LEVELS, verdict
from engine.airtightness.blower_door.readings import archived, one_for_each_address, retested
from engine.airtightness.cost import assess, infiltration
from engine.airtightness.fields import EARLIER_TESTS, HOUSE
from engine.airtightness.model import Estimate
from engine.inputs.problems import Problem
from engine.inputs.records import Record


def readings(sign, offset=0):
    return "; ".join(f"{sign * p + offset} {1000 * (p / 50) ** 0.65}" for p in (50, 40, 30, 20, 15))


def ach50(**entries):
    return with_its_test({"volume_m3": 500.0, **entries}).number("ach50")


def test_pressures_without_their_sign_are_asked_about():
    unsigned = {"depressurisation": readings(1, 3), "baseline_pa": -3.0}
    assert ach50(**unsigned) is None
    assert ach50(**unsigned, pressure_signs="unsigned") == pytest.approx(7.2)
    assert ach50(**unsigned, pressure_signs="signed") < 6.8
    assert ach50(depressurisation=readings(1)) == pytest.approx(7.2)


def test_one_list_with_both_signs_holds_both_directions():
    both = ach50(depressurisation=f"{readings(-1)}; {readings(1)}", inside_c=20.0, outside_c=-20.0)
    factor = (253.15 / 293.15) ** 0.5
    assert both == pytest.approx(3.6 * (factor + 1 / factor), abs=1e-4)


def test_a_flow_or_an_area_is_a_result():
    assert ach50(cfm50=1000.0) == pytest.approx(1000 * 1.699011 / 500, abs=1e-4)
    assert ach50(q50_l_s=500.0) == pytest.approx(3.6)
    assert ach50(ela_10pa_cm2=705.2) == pytest.approx(3.6, abs=0.002)
    assert ach50(ela_4pa_cm2=375.6) == pytest.approx(3.6, abs=0.002)


@pytest.mark.parametrize(
    ("level", "house", "expected"),
    [
        ("nbc_1b", {"ach50": 2.9, "dwelling_type": "single_detached"}, "for_attached"),
        ("nbc_1b", {"ach50": 2.9}, "guarded_unknown"),
        ("nbc_1b", {"ach50": 2.9, "test_guarded": "yes"}, "for_unguarded"),
        ("nbc_1b", {"ach50": 3.004, "test_guarded": "no"}, "met"),
        ("nbc_1a", {"ach50": 2.9}, "unguarded"),
        ("nbc_1a", {"ach50": 2.51, "test_guarded": "yes"}, "not_met"),
        ("bc_step_4", {"ach50": 1.6, "nlr50_l_s_m2": 0.53}, "met"),
        ("passive_house", {"ach50": 0.7, "nlr50_l_s_m2": 0.1}, "not_met"),
        ("passive_house", {}, None),
    ],
)
def test_a_level_is_judged_only_where_it_applies(level, house, expected):
    assert verdict(LEVELS[level], Record({"dwelling_type": "row_end", **house})) == expected


def test_the_chance_agrees_with_the_range():
    estimate = Estimate(*(np.full(3, one) for one in (2.0, 1.0, 3.0)))
    assert chance_within(np.array([1.0, 2, 3]), estimate) == pytest.approx([0.1, 0.5, 0.9])


def test_before_and_after_files_of_one_address_are_one_house():
    def file(address, day, result):
        return {"address": address, "tested_on": day, "ach50": result, "source_file": day}

    after, before = file("12 Elm St", "2025-01-09", 3.6), file("12 elm st.", "2024-03-02", 5.2)
    house, other = one_for_each_address((), [after, before, file("14 Elm St", "2024-01-01", 9.0)])
    said = progress_sentence(Record(house | {"target_ach50": 4.0}))
    assert (said, other["ach50"]) == ("From 5.2 to 3.6 ACH50: 31 % tighter, target met.", 9)


def test_an_earlier_test_keeps_its_record():
    test = {
        "tested_on": "2024-03-02", "depressurisation": readings(-1), "inside_c": 18.5,
        "test_operator": "J. Roy: lead", "test_guarded": "no", "volume_m3": 500.0,
    }  # fmt: skip
    assert EARLIER_TESTS.tests(archived(test)["earlier_tests"]) == [test]
    again = retested(test, {"tested_on": "2023-01-01", "q50_l_s": 400.0})
    assert (again["tested_on"], "q50_l_s" in again) == ("2024-03-02", False)
    assert isinstance(EARLIER_TESTS.parse("last spring"), Problem)


def test_a_listed_area_is_asked_about_and_gains_its_basement(houses):
    listed = {
        "volume_m3": None, "listed_area_m2": 100.0, "ceiling_height_m": 2.4, "storeys": "one",
        "foundation_type": "basement", "q50_l_s": 800.0,
    }  # fmt: skip
    asked, added, counted, slab = houses(
        listed,
        listed | {"area_includes_basement": "no"},
        listed | {"area_includes_basement": "yes"},
        listed | {"foundation_type": "slab_or_none"},
    )
    assert [one.number("ach50") for one in (asked, added, counted, slab)] == [None, 6, 12, 12]
    assert "include the basement" in asked.remarks[0]


def test_shelter_has_hot2000s_classes():
    typed = ("Heavy", "3", "normal", "Very heavy", "Heavy: close houses or trees")
    assert [assess.SHELTER[HOUSE["shelter"].parse(one)] for one in typed] == [0.7] * 3 + [0.5] * 2


def test_the_weather_factor_is_the_standards():
    montreal_regina_nowhere = np.array([[45.47, -73.75], [50.4, -104.7], [np.nan, np.nan]])
    factors = assess.weather_factors(montreal_regina_nowhere)
    assert factors == pytest.approx([0.60, 0.80, np.nan], nan_ok=True)


def test_flows_add_as_their_pressures_do():
    assert infiltration.superposed(3, 3, 0.5) == pytest.approx((18 - 3) ** 0.5)
    assert infiltration.beside_fans(10, 0) == pytest.approx(10.3)
    assert infiltration.beside_fans(10, 10.3) == pytest.approx(10.3 * (2**0.55 - 1))
