"""Days counted from 1970-01-01, as charts and stored results count them."""

import datetime as dt

from engine.inputs.dates import in_words

DAYS_IN_MONTH = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_DAY_ZERO = dt.date(1970, 1, 1)


def date_of(day: float) -> dt.date:
    return _DAY_ZERO + dt.timedelta(int(day))


def day_of(date: dt.date) -> int:
    return date.toordinal() - _DAY_ZERO.toordinal()


def day_in_words(day: float) -> str:
    return in_words(date_of(day))


def period_in_words(first: float, after: float) -> str:
    """With its last day, as people name a period."""
    return " to ".join(dict.fromkeys(map(day_in_words, (first, after - 1))))
