import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.inputs.dates import Date, date_readings, day_order

FIELD = Date(name="end", label="End")


@pytest.mark.parametrize(
    "raw",
    [
        "2024-03-14", "2024/3/14", "20240314", "14.03.2024", "3/14/24", "14-Mar-24", "14MAR2024",
        "March 14th, 2024", "Thu, 14 Mar 2024", "jeudi 14 mars 2024", "2024-03-14T23:30:00-08:00",
        "3/14/2024 11:00 PM", "3/14/2024 11 PM", "2024-03-14 at 10:00", "14 mars 2024 à 9 h 30",
        45365.0, dt.datetime(2024, 3, 14, 23),
    ],
)  # fmt: skip
def test_spellings_of_one_day(raw):
    assert FIELD.parse(raw) == "2024-03-14"


@pytest.mark.parametrize("raw", ["2024-02-30", "2024", "soon", "13/13/2024", "1.5", "Jan-16"])
def test_what_is_no_day_is_a_problem(raw):
    assert "is not a date" in FIELD.parse(raw).message


def test_an_ambiguous_date_names_both_days():
    assert "4 March 2024 or 3 April 2024" in FIELD.parse("03/04/2024").message


def test_other_dates_settle_the_order_unless_they_disagree():
    assert day_order(["03/04/2024", "13/04/2024", "2024-01-01"]) == "day first"
    assert day_order(["03/04/2024"]) is None
    assert day_order(["04/13/2024", "13/04/2024"]) is None


@given(st.dates(dt.date(1970, 1, 1), dt.date(2069, 12, 31)))
def test_a_date_is_among_its_own_readings(day):
    assert date_readings(day.strftime("%d/%m/%y"))["day first"] == day
    assert date_readings(day.strftime("%m-%d-%Y"))["month first"] == day
