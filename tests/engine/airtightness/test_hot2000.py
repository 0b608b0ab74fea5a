import pandas as pd
import pytest

from engine.airtightness.blower_door.analysis import tested as with_its_test
from engine.airtightness.fields import HOUSE
from engine.airtightness.hot2000.house import read_house


def test_an_older_french_file(h2k):
    house = read_house(h2k("Maison 7.H2K"))
    expected = {
        "house_id": "Maison 7", "province": "QC", "city": "Montréal",
        "dwelling_type": "semi_detached",
        "storeys": "two", "plan_shape": "l_shape", "year_built": 1961, "test_year": 2019,
        "volume_m3": 360, "heated_floor_area_m2": 144, "ceiling_rsi": 3, "foundation_rsi": 1.25,
        "heating_fuel": "electricity", "has_heat_pump": "yes", "ventilation": "none",
    }  # fmt: skip
    assert {name: house.get(name) for name in expected} == expected
    assert "wall_rsi" not in house
    record = with_its_test(house)
    assert (record.number("ach50"), record.number("n")) == pytest.approx((5, 0.63), abs=0.002)


@pytest.mark.parametrize(
    ("change", "name", "expected"),
    [
        (('HouseType code="2"', 'HouseType code="3"'), "dwelling_type", "detached_duplex"),
        (('HouseType code="2"', 'HouseType code="14"'), "dwelling_type", "apartment"),
        (('value="1961"', 'value="2021"'), "test_year", 2021),
        (
            ("<Weather", "<Client><Name><First>A.</First><Last>Roy</Last></Name></Client><Weather"),
            "client",
            "A. Roy",
        ),
    ],
)
def test_other_types_dates_and_the_client(h2k, change, name, expected):
    assert read_house(h2k(a=change))[name] == expected


def test_fan_pressures_leave_the_stored_result(h2k):
    house = read_house(h2k(a=("measuredFlow", "fanPressure")))
    assert (house["ach50"], house["ela_10pa_cm2"], house.get("depressurisation")) == (
        5,
        705.3,
        None,
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"a": ('Test code="x"', 'Test code="B"')},
        {"a": ("DataPoint", "Unused"), "b": ('Rate="5.0"', 'Rate="4.55"')},
    ],
)
def test_a_software_default_is_no_measurement(h2k, changes):
    assert with_its_test(read_house(h2k(**changes))).number("ach50") is None


def test_a_broken_file_does_not_stop_a_folder(run, h2k):
    h2k("1.h2k")
    h2k("2.h2k", a=("</HouseFile>", ""))
    h2k("3.h2k", a=('rValue="2"', 'rValue="thick"'))
    h2k("4.h2k", a=("HouseFile", "Other"))
    last = h2k("inner/10.H2K")
    status, rows, _ = run("airtightness", last.parents[1])
    assert (status, [row["house_id"] for row in rows]) == (0, ["1", "2", "3", "4", "10"])
    assert [bool(row["ach50_estimate"]) for row in rows] == [True, False, False, False, True]
    assert "2.h2k is damaged" in rows[1]["problems"]
    assert run("airtightness", last.parents[1] / "2.h2k")[0] == 2


@pytest.mark.parametrize("name", ["a.h2k", "Café & &lt;b&gt;.h2k"])
def test_a_broken_file_keeps_its_reason_through_a_workbook(run, h2k, tmp_path, name):
    h2k("1.h2k")
    folder = h2k(name, a=("</HouseFile>", "")).parent
    first, second = tmp_path / "first.xlsx", tmp_path / "second.xlsx"
    run("airtightness", folder, "-o", first)
    run("airtightness", first, "-o", second)
    good, broken = run("airtightness", second)[1]
    assert "damaged" not in good["problems"]
    assert broken["problems"].count(f"{name} is damaged") == 1


def test_the_real_files_give_their_expected_values(shared):
    folder = shared / "airtightness" / "hot2000"
    for _, expected in pd.read_csv(folder / "expected_values.csv").iterrows():
        house = read_house(folder / expected["file"])
        record = with_its_test(house)
        assert not record.problems
        words = {"province": "region", "dwelling_type": "house_type"}
        for name in (
            "province",
            "dwelling_type",
            "storeys",
            "plan_shape",
            "ventilation",
            "heating_system",
        ):
            assert house[name] == HOUSE[name].parse(expected[words.get(name, name)])
        numbers = ["year_built", "volume_m3", "hdd18", "envelope_area_m2"]
        numbers += ["ceiling_rsi", "wall_rsi", "foundation_rsi"]
        assert [house[n] for n in numbers] == pytest.approx(expected[numbers].tolist(), abs=2e-4)
        found = [record.number("ach50"), record.number("ela_10pa_cm2")]
        if expected["air_tightness_code"] == "x":
            assert found == pytest.approx([expected["ach50"], expected["ela_cm2"]], rel=1e-4)
        else:
            assert found == [None, None]
        if pd.notna(expected["fit_n"]):
            assert record.number("n") == pytest.approx(expected["fit_n"], abs=1e-4)
        elif not expected["readings"]:
            assert record.number("n") is None


@pytest.mark.parametrize(
    "change", [("<?xml", "\n<?xml"), ("<HouseFile ", '<HouseFile xmlns="urn:house" ')]
)
def test_a_file_that_another_program_saved_reads_the_same(h2k, change):
    assert read_house(h2k(a=change)) == read_house(h2k())


@pytest.mark.parametrize("true", ["true", "True", "1"])
def test_a_flag_in_any_spelling(h2k, true):
    assert read_house(h2k(a=('Wall="false"', f'Wall="{true}"')))["pony_wall"] == "yes"


@pytest.mark.parametrize("value", ["NaN", "INF"])
def test_a_component_without_a_number_is_not_passed_over(h2k, value):
    house = read_house(h2k(a=('rValue="2"', f'rValue="{value}"')))
    assert f"{value} is no measurement" in house["source_file"].message
