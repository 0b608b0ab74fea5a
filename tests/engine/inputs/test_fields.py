import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.airtightness.fields import HOUSE
from engine.inputs.fields import Choice, as_text
from engine.inputs.numeric_fields import Number
from engine.inputs.problems import Problem, column_index, column_letter
from engine.inputs.units import UnitSystem

NUMBERS = [field for field in HOUSE if isinstance(field, Number)]


@pytest.mark.parametrize(
    ("name", "raw", "value"),
    [
        ("volume_m3", "1,850", 1850),
        ("volume_m3", "1\u202f850,5", 1850.5),
        ("volume_m3", "1.850,5", 1850.5),
        ("volume_m3", "1,850.5", 1850.5),
        ("volume_m3", "1'850", 1850),
        ("volume_m3", "5.2E+02", 520),
        ("volume_m3", "10000 cu. ft.", 283.16846592),
        ("heated_floor_area_m2", "1,850 sq ft", 171.870624),
        ("ceiling_height_m", "8'", 2.4384),
        ("wall_rsi", "R-20", 3.522203674),
        ("wall_rsi", "RSI 3,5", 3.5),
        ("wall_rsi", "2,125", 2.125),
        ("foundation_rsi", "None", 0),
        ("longitude", "−75.7", -75.7),
        ("heating_efficiency_pct", 0.92, 92),
        ("heating_efficiency_pct", "92%", 92),
        ("post_cost", "$19,000", 19000),
        ("inside_c", "68 °F", 20),
        ("year_built", 1975.0, 1975),
        ("year_built", "1,975", 1975),
        ("test_year", "03/04/2021", 2021),
        ("test_year", "March 4, 2021", 2021),
        ("test_year", "20210304", 2021),
        ("test_year", "3/4/21", 2021),
        ("test_year", "4-Mar-21", 2021),
        ("test_year", 44259.0, 2021),
        ("test_year", dt.datetime(2021, 3, 4, 15, 30), 2021),
        ("province", "québec", "QC"),
        ("province", "P.E.I.", "PE"),
        ("dwelling_type", "Row House - End Unit", "row_end"),
        ("storeys", 1.5, "one_and_half"),
        ("storeys", "1,5", "one_and_half"),
        ("storeys", "1½ storey", "one_and_half"),
        ("storeys", "2 Stories", "two"),
        ("ventilation", "None", "none"),
        ("plan_shape", "Other, 9-10 corners", "corners_9_10"),
        ("has_heat_pump", True, "yes"),
        ("fsa", "k1a 0b1", "K1A 0B1"),
        ("house_id", "007", "007"),
        ("house_id", "NA", "NA"),
        ("house_id", 7.0, "7"),
    ],
)
def test_reads_what_people_write(name, raw, value):
    assert HOUSE[name].parse(raw) == pytest.approx(value)


@pytest.mark.parametrize("raw", [None, "", "  ", "n/a", "Unknown", "-", "?"])
def test_not_known_is_missing_and_never_zero(raw):
    assert HOUSE["foundation_rsi"].parse(raw) is None
    assert HOUSE["ventilation"].parse(raw) is None


@pytest.mark.parametrize(
    ("name", "raw", "words"),
    [
        ("volume_m3", "#DIV/0!", "spreadsheet error"),
        ("volume_m3", "#N/A", "spreadsheet error"),
        ("volume_m3", 18000.0, "cubic feet"),
        ("volume_m3", "-500", "outside"),
        ("volume_m3", "1e999", "outside"),
        ("volume_m3", "400-500", "not a number"),
        ("volume_m3", "500 kg", "not a number"),
        ("volume_m3", "1,2,3", "not a number"),
        ("volume_m3", True, "not a number"),
        ("volume_m3", dt.date(2020, 5, 2), "not a number"),
        ("ach50", "1500", "cfm"),
        ("ach50", 0.0, "outside"),
        ("wall_rsi", "40", "R-value"),
        ("year_built", "75", "four digits"),
        ("year_built", "1900s", "one year"),
        ("year_built", "1900-1945", "one year"),
        ("year_built", "1970-71", "one year"),
        ("year_built", "pre-1946", "one year"),
        ("year_built", 1975.5, "one year"),
        ("test_year", 20015.0, "format the cell"),
        ("test_year", "24-03-14", "one year"),
        ("year_built", "1/1/65", "one year"),
        ("storeys", "15", "choices"),
        ("storeys", "-1", "choices"),
        ("dwelling_type", "duplex", "Attached duplex"),
        ("province", "Ontaro", "Did you mean Ontario?"),
        ("fsa", "90210", "K1A"),
    ],
)
def test_a_bad_entry_is_kept_with_its_reason(name, raw, words):
    problem = HOUSE[name].parse(raw)
    assert isinstance(problem, Problem)
    assert words in problem.message
    assert problem.text


def test_a_number_with_two_possible_readings_is_not_guessed():
    field = Number("flow", "Flow", low=0, high=5000)
    assert "1.234 or 1234" in field.parse("1,234").message
    assert field.parse("1,234", decimal=",") == 1.234
    assert field.parse("1,234", decimal=".") == 1234


def test_no_spelling_means_two_answers():
    for field in (field for field in HOUSE if isinstance(field, Choice)):
        for option in field.options:
            for spelling in filter(None, [option.code, option.label, *option.spellings.split("|")]):
                assert field.parse(spelling) == option.code, (field.name, spelling)


@given(st.sampled_from(NUMBERS), st.sampled_from(list(UnitSystem)), st.floats(0, 1))
def test_changing_units_changes_no_value(field, system, share):
    value = round(field.low + share * (field.high - field.low), 4)
    assert field.parse(float(field.export(value, system)), field.unit(system)) == value


@given(st.sampled_from(HOUSE.fields), st.text(max_size=12) | st.text("019.,-+e R'", max_size=8))
def test_any_text_gives_a_blank_a_problem_or_a_valid_value(field, text):
    cell = field.parse(text)
    if isinstance(cell, Problem):
        assert cell.text == as_text(text)
    elif cell is not None and isinstance(field, Number):
        assert field.low <= cell <= field.high


def test_column_letters():
    assert [column_letter(i) for i in (0, 25, 26, 701, 702)] == ["A", "Z", "AA", "ZZ", "AAA"]
    assert [column_index(name) for name in ("A", "Z", "AA", "AAA")] == [0, 25, 26, 702]
