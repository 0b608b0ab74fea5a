import datetime as dt

from engine.inputs.dates import date_of, day_of, period_in_words


def test_a_period_is_named_by_its_last_day():
    first = day_of(dt.date(2024, 2, 1))
    assert (first, date_of(first + 0.5)) == (19_754, dt.date(2024, 2, 1))
    assert period_in_words(first, first + 29) == "1 February 2024 to 29 February 2024"
    assert period_in_words(first, first + 1) == "1 February 2024"
