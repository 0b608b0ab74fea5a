"""What a single cell of a table of readings looks like: a number, a date, or a word for a time."""

import datetime as dt
import re

from engine.inputs.numbers import PLAIN
from engine.inputs.words import phrase_of
from engine.readers.series.moments import read_moment

_TIME_WORD = re.compile(
    r"\b(date|time|datetime|timestamp|dttm|day|hour|heure|jour|horodat\w+|ts|year|annee|month|"
    r"start|end|ending|debut|fin|period|interval|epoch|unix|utc|dt|\w+(date|time))\b"
)
_NUMBER = re.compile(r"\W{0,2}\d[\d.,\s']*(e[-+]?\d+)?\s*[^\d\s]{0,8}\s*", re.IGNORECASE)
_HOUR_OF_DAY = re.compile(r"(?i)\s*\d\d?\s?[ap]\.?m\.?\s*")


def names_a_time(cell: object) -> bool:
    return isinstance(cell, str) and bool(_TIME_WORD.search(phrase_of(cell[:60])))


def is_number(cell: object) -> bool:
    if isinstance(cell, str):
        if len(cell) < 40 and PLAIN(cell):
            return True
        written = len(cell) < 40 and _NUMBER.fullmatch(cell.strip())
        return bool(written) and not _HOUR_OF_DAY.fullmatch(cell) and not is_date(cell)
    return isinstance(cell, float | int) and cell == cell


def is_date(cell: object) -> bool:
    if isinstance(cell, str):
        plain = cell.strip().replace(".", "", 1).replace(",", "", 1).isdigit()
        return 5 < len(cell) < 70 and not plain and bool(read_moment(cell).dates)
    return isinstance(cell, dt.date)
