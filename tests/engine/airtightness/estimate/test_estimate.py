import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.airtightness.estimate.houses import prepare
from engine.airtightness.fields import DESCRIPTION, HOUSE
from engine.airtightness.model import BUNDLED, bundled_model
from engine.inputs.fields import Choice
from engine.inputs.problems import Problem

FIGURES = ("ach50_low", "ach50_estimate", "ach50_high")
CHOICES = [field for field in DESCRIPTION if isinstance(field, Choice)]
RSI = ("wall_rsi", "ceiling_rsi", "foundation_rsi")
any_house = st.fixed_dictionaries(
    {f.name: st.sampled_from(list(f.labels)) for f in CHOICES if f.needed}
    | {"year_built": st.integers(1880, 2027), "volume_m3": st.floats(150, 1500)},
    optional={f.name: st.sampled_from(list(f.labels)) for f in CHOICES if not f.needed}
    | {name: st.floats(0.5, 6) for name in RSI},
)


def figures(record):
    return [record.number(name) for name in FIGURES]


def width(record):
    return record.number("ach50_high") / record.number("ach50_low")


def test_the_bundled_model_is_within_its_size():
    assert BUNDLED.stat().st_size <= 15_000_000


def test_older_houses_leak_more(houses):
    old, middle, new = (
        r.number("ach50_estimate") for r in houses(*({"year_built": y} for y in (1910, 1975, 2020)))
    )
    assert old > 8 > middle > 4 > new


@given(any_house, st.sampled_from(RSI))
def test_more_insulation_never_makes_a_house_leakier(houses, described, part):
    sweep = np.array([figures(r) for r in houses(*(described | {part: v / 2} for v in range(25)))])
    assert np.all(np.diff(sweep, axis=0) <= 0)
    assert np.all(np.diff(sweep, axis=1) > 0)


@given(any_house)
def test_small_edits_make_small_changes(houses, described):
    edits = [{"volume_m3": described["volume_m3"] * 1.01}]
    edits += [{"year_built": described["year_built"] - 1}] * (described["year_built"] < 2022)
    edits += [{name: described[name] + 0.05} for name in RSI if name in described]
    before, *after = (
        r.number("ach50_estimate") for r in houses(described, *(described | e for e in edits))
    )
    assert after == pytest.approx([before] * len(after), rel=0.12)


@given(st.lists(any_house, min_size=2, max_size=4))
def test_a_survey_gives_what_the_form_gives(houses, described):
    assert [r.result for r in houses(*described)] == [houses(one)[0].result for one in described]


@given(any_house)
def test_the_drivers_multiply_to_the_estimate(houses, described):
    model = bundled_model()
    typical, factors = model.explain(prepare(HOUSE.to_columns([described]), model, 2027).houses)
    estimate = houses(described)[0].number("ach50_estimate")
    assert typical * math.prod(factors.values()) == pytest.approx(estimate, abs=1e-3)


NOT_ABOUT_LEAKAGE = ("area_includes_basement", "heat_pump_source", "has_solar")


@pytest.mark.parametrize(
    "field", [f for f in CHOICES if f.name not in NOT_ABOUT_LEAKAGE], ids=lambda field: field.name
)
def test_every_choice_has_an_effect(houses, field):
    assert (
        len({r.number("ach50_estimate") for r in houses(*({field.name: c} for c in field.labels))})
        > 1
    )


@pytest.mark.parametrize(
    "place",
    [
        {"city": "Ottawa"},
        {"fsa": "K1S 5B6"},
        {"latitude": 45.4, "longitude": -75.7},
        {"hdd18": 5600.0},
    ],
)
def test_every_way_to_name_the_place_has_an_effect(house, place):
    assert house(**place).number("ach50_estimate") != house().number("ach50_estimate")
    assert not house(**place).remarks


def test_places_are_checked_against_the_province(house):
    assert figures(house(province=None, fsa="M5V")) == figures(house(fsa="M5V"))
    assert figures(house(city="MISSISSAUGA, ON")) == figures(house(city="Toronto"))
    for stray in ({"fsa": "V5H"}, {"city": "Calgary"}):
        assert figures(house(**stray)) == figures(house())
        assert "left out" in house(**stray).remarks[0]


def test_a_measurement_never_feeds_the_estimate(house):
    assert figures(house(ach50=19.0)) == figures(house())
    assert house(ach50=19.0).number("ach50_in_1y") == pytest.approx(19.04, abs=0.01)


def test_a_measurement_is_projected_even_without_an_estimate(house):
    record = house(volume_m3=None, ach50=5.0)
    assert record.number("ach50_estimate") is None
    assert record.number("ach50_in_25y") > 5


def test_floor_area_and_ceiling_height_stand_in_for_volume(house):
    area = {"volume_m3": None, "heated_floor_area_m2": 200.0}
    by_area, by_volume = house(**area, ceiling_height_m=2.5), house()
    for name in ("ach50_estimate", "ach50_high", "natural_ach", "energy_gj"):
        assert by_area.number(name) == by_volume.number(name)
    assert (by_area.number("volume_used_m3"), by_area.remarks) == (500, [])
    assert "assumes ceilings of 2.5 m" in house(**area).remarks[0]


def test_a_blank_year_is_this_year_or_the_year_of_a_planned_house(house):
    assert house(wall_rsi=2.0).result == house(wall_rsi=2.0, test_year=2027).result
    assert house(year_built=2028).result == house(year_built=2028, test_year=2028).result


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"storeys": None, "volume_m3": None}, "without the storeys and heated volume"),
        ({"year_built": Problem("old", "no.")}, "without the year built"),
        ({"test_year": 1960}, "before the year built"),
        ({"test_year": Problem("soon", "no.")}, "corrected or cleared"),
    ],
)
def test_no_answer_comes_with_its_reason(house, change, words):
    record = house(**change)
    assert figures(record) == [None] * 3
    assert record.number("ach50_in_5y") is None
    assert words in record.remarks[0]


@pytest.mark.parametrize(
    "change", [{"volume_m3": 8000.0}, {"year_built": 1700}, {"wall_rsi": 12.0}]
)
def test_a_house_outside_the_data_is_told_so(house, change):
    assert "Outside the data" in house(**change).remarks[0]


@pytest.mark.parametrize("year", [{"year_built": 1990}, {"year_built": 2027}])
def test_every_province_is_answered_and_thin_data_widen_the_range(houses, year):
    codes = list(HOUSE["province"].labels)
    answers = dict(zip(codes, houses(*({"province": c, **year} for c in codes)), strict=True))
    for territory in ("NT", "NU", "YT"):
        assert "thin" in answers[territory].remarks[0]
        assert width(answers[territory]) > max(width(answers[c]) for c in ("ON", "QC", "AB", "BC"))
    assert all(0.5 < record.number("ach50_estimate") < 8 for record in answers.values())


def test_a_workbooks_binary_noise_does_not_put_a_house_outside_the_data(house):
    assert not house(wall_rsi=bundled_model().card.ranges_seen["wall_rsi"][0] - 1e-8).remarks


def test_a_yukon_house_does_not_double_in_its_first_year(house):
    new, older = (house(province="YT", year_built=2024, test_year=year) for year in (2024, 2025))
    assert older.number("ach50_estimate") == pytest.approx(new.number("ach50_estimate"), rel=0.1)


@pytest.mark.parametrize(("province", "median"), [("ON", 2.57), ("AB", 1.57), ("YT", 1.0)])
def test_a_usual_new_house_lands_near_its_provinces_median(house, province, median):
    record = house(province=province, year_built=2020, test_year=2020, volume_m3=750.0)
    assert record.number("ach50_estimate") == pytest.approx(median, rel=0.25)
