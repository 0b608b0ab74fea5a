"""Dates and times of day as files of readings write them."""

import datetime as dt
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.inputs.dates import (
    ORDERS,
    SERIAL_DAYS,
    SPREADSHEET_DAY_ZERO,
    YEARS,
    Order,
    date_readings,
    day_of,
    in_words,
    order_stated,
)
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError
from engine.readers.series.questions import Question
from engine.readers.series.table import Cells, Column, Table
from engine.site.series.channel import DAY, HOUR, Floats, ticks, times_at

_CLOCK = re.compile(
    r"(?i)(?<![\d:+])T?(?P<h>\d{1,2})(?:(?::|\s?h\s?)(?P<m>\d\d)(?::(?P<s>\d\d(?:[.,]\d+)?))?"
    r"|(?=\s?[ap]\.?m\b)|\s?h\b)\s*(?:(?P<half>[ap])\.?\s?m\b\.?)?\s*"
    r"(?P<zone>(?:utc|gmt|z)?\s?[-+]\d\d(?::?\d\d)?$|[a-z]{1,2}[sd]t\b|utc|gmt|cet|z\b)?"
)
_UNTIL = re.compile(
    r"(?i)(?<=[\dm.])\s+(?:to|à|[-–])\s+(?=\d).*"
    r"|(?:(?<=^\d\d:\d\d)|(?<=^\d:\d\d))[-–]\d\d?:\d\d$|(?<=[ap]m)[-–]\d[\d:]* ?[ap]m$"
)
"""The second half of `01:00 to 02:00`."""
_ZONE_AFTER_OFFSET = re.compile(r"(?:(?<=[-+]\d\d:\d\d)|(?<=\dZ))[ \[][A-Za-z_/]+$")
"""Project Haystack and Java name the zone as well: `-04:00 New_York`."""
_IN_WORDS = re.compile(r"(?i)\b(?:12(?::00)?\s*)?(?:(noon|midi)|midnight|minuit)\b")
_PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?")
_MONTH = re.compile(r"\d{4}[-/]\d\d?|\d\d?/\d{4}|[^\W\d]{3,9}\.?[- ]\d{4}")
_NAMED_OFFSETS = {"z": 0, "utc": 0, "gmt": 0, "bst": HOUR}
_CHUNK = 200_000
_DAYS, _TIME_OF_DAY, _OFFSET, _PARTS = slice(0, 2), 2, 3, 4
"""The columns of an array of moments: the day under each of `ORDERS`, the time and the offset."""


class Moment(NamedTuple):
    dates: dict[Order, dt.date]
    clock: float = np.nan
    offset: float = np.nan


@dataclass(frozen=True)
class Moments:
    """Seconds, and NaN where a cell does not say."""

    days: dict[Order, Floats]
    clock: Floats
    offset: Floats


def offset_in(text: str) -> float:
    """Of `GMT+01:00`, `-0500` or `Z`. Names like EST are left to `titles.clock_named`."""
    if found := re.search(r"([-+−])\s?(\d{1,2}):?(\d\d)?\b", text):
        return (int(found[2]) * HOUR + int(found[3] or 0) * 60) * (1 if found[1] == "+" else -1)
    return _NAMED_OFFSETS.get(text.strip().lower(), np.nan)


@lru_cache(maxsize=16_384)
def read_moment(text: str) -> Moment:
    """Anything that is not wholly a date, a time or both gives neither."""
    text = _IN_WORDS.sub(lambda found: "12:00" if found[1] else "00:00", text)
    text = _UNTIL.sub("", _ZONE_AFTER_OFFSET.sub("", text.strip().strip("[]'")))
    text = re.sub(r"(?<=\s)(\d{1,2})\.(\d\d)(?:\.00(?:\.0+)?)?(?=(?: [AP]M)?$)", r"\1:\2", text)
    text = re.sub(r"^(\d{8})[T ]?(\d\d)(\d\d)(\d\d)?(?=Z?$)", r"\1 \2:\3", text)
    clock = offset = np.nan
    if found := _CLOCK.search(text):
        hour, minute = int(found["h"]), int(found["m"] or 0)
        second = round(float((found["s"] or "0").replace(",", ".")))
        if found["half"] and hour <= 12:
            hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
        clock, offset = hour * HOUR + minute * 60 + second, offset_in(found["zone"] or "")
        if clock > DAY or minute > 59 or second > 60:
            return Moment({})
        text = f"{text[: found.start()]} {text[found.end() :]}"
    if not (text := re.sub(r"\s(at|à)$", "", text.strip(" ,_@-").rstrip("T ,"))):
        return Moment({}, clock, offset)
    if _MONTH.fullmatch(text):
        text = f"{text}-01" if text[:4].isdigit() else f"1 {text}"
        dates = date_readings(text).get(ORDERS[0])
        return Moment(dict.fromkeys(ORDERS, dates) if dates else {})
    found_dates = {order: d for order, d in date_readings(text).items() if d.year in YEARS}
    return Moment(found_dates, clock, offset) if found_dates else Moment({})


def _of_cell(cell: object) -> tuple[float, ...]:
    """The day under each order, the time of day and the offset."""
    if isinstance(cell, dt.timedelta):
        return np.nan, np.nan, round(cell.total_seconds()), np.nan
    if isinstance(cell, dt.date | dt.time):
        day = day_of(cell) * DAY if isinstance(cell, dt.date) else np.nan
        if not isinstance(cell, dt.datetime | dt.time):
            return day, day, np.nan, np.nan
        clock = cell.hour * HOUR + cell.minute * 60 + cell.second + round(cell.microsecond / 1e6)
        return day, day, clock, np.nan
    dates, clock_s, offset = read_moment(as_text(cell)[:80])
    days = (day_of(dates[o]) * DAY if o in dates else np.nan for o in ORDERS)
    return *days, clock_s, offset


def _each_once(cells: Cells | list[str]) -> Floats:
    codes, distinct = pd.factorize(np.asarray(cells, object))
    return np.array([*map(_of_cell, distinct), (np.nan,) * _PARTS])[codes]


def _of_texts(texts: list[str]) -> Floats:
    """Cut before the hour, a year of times has few distinct days and few distinct times of day."""
    cuts = [max(text.find(":") - 2, 0) for text in texts]
    found = _each_once([text[cut:] for text, cut in zip(texts, cuts, strict=True)])
    days = _each_once([text[:cut] for text, cut in zip(texts, cuts, strict=True)])
    parted = np.array(cuts) > 0
    found[parted, _DAYS] = days[parted, _DAYS]
    other = np.flatnonzero(
        parted & (np.isnan(found[:, _DAYS]).all(1) | np.isnan(found[:, _TIME_OF_DAY]))
    )
    found[other] = _each_once([texts[at] for at in other])
    return found


def _of_numbers(values: Floats) -> Floats:
    """Seconds or milliseconds since 1970, a spreadsheet's days, or digits like 202403011530."""
    found = np.full((len(values), _PARTS), np.nan)
    size = np.nanmedian(values) if np.isfinite(values).any() else 0
    digits = f"{size:.0f}"
    # Ten digits from 1990010100 on are a date and an hour. As seconds they would be past 2032.
    if len(digits) in (8, 12, 14) or (len(digits) == 10 and size >= 1.99e9):
        minutes = "00" if len(digits) == 10 else ""
        return _each_once([f"{v:.0f}{minutes}" for v in values.tolist()])
    if int(size) in SERIAL_DAYS:
        seconds = np.round((values + day_of(SPREADSHEET_DAY_ZERO)) * DAY / 6) * 6
    elif len(digits) in (9, 10, 13):
        seconds, found[:, _OFFSET] = np.round(values / (1_000 if len(digits) == 13 else 1)), 0
    else:
        return found
    seconds = np.where(np.abs(seconds) < 7e9, seconds, np.nan)
    found[:, _DAYS] = (seconds // DAY * DAY)[:, None]
    found[:, _TIME_OF_DAY] = seconds % DAY
    return found


def read_moments(cells: Cells) -> Moments:
    first = as_text(next((cell for cell in cells[:100] if cell == cell), ""))
    if cells.dtype == float or re.fullmatch(r"\d{5,14}([.,]\d+)?", first):
        texts = (
            cells if cells.dtype == float else pd.Series(cells).astype(str).str.replace(",", ".")
        )
        found = _of_numbers(np.asarray(pd.to_numeric(texts, errors="coerce"), float))
    else:
        chunks = range(0, len(cells) or 1, _CHUNK)
        found = np.vstack([_of_chunk(cells[at : at + _CHUNK], first) for at in chunks])
    days = {order: found[:, at] for at, order in enumerate(ORDERS)}
    return Moments(days, found[:, _TIME_OF_DAY], found[:, _OFFSET])


def _of_chunk(cells: Cells, first: str) -> Floats:
    found = np.full((len(cells), _PARTS), np.nan)
    left = np.asarray(cells == cells)
    if _PLAIN_ISO.fullmatch(first):  # the commonest, and pandas is quicker
        form = f"%Y-%m-%d{first[10]}%H:%M{':%S' if len(first) > 16 else ''}"
        usual = [c if isinstance(c, str | dt.datetime) else None for c in cells]
        times = pd.to_datetime(np.array(usual, object), format=form, errors="coerce", cache=False)
        read = np.asarray((times.year >= YEARS.start) & (times.year < YEARS.stop))
        days, clock = np.divmod(ticks(times[read].round("s")), DAY)
        found[read, _DAYS], found[read, _TIME_OF_DAY] = (days * DAY)[:, None], clock
        left &= ~read
    texts = left & np.fromiter((type(cell) is str for cell in cells), bool, len(cells))
    found[texts] = _of_texts(cells[texts].tolist())
    found[left & ~texts] = _each_once(cells[left & ~texts])
    return found


# Whether a file writes the day or the month first.

_SLIPS = 0.02
"""Up to this share of a file's telling dates may be typing slips."""


def order_of(table: Table, column: Column, moments: Moments, answer: Order | None) -> Order:
    first, second = (moments.days[order] for order in ORDERS)
    only = {
        o: np.isnan(moments.days[other]) & ~np.isnan(moments.days[o])
        for o, other in (ORDERS, ORDERS[::-1])
    }
    fewer, more = sorted(ORDERS, key=lambda order: int(only[order].sum()))
    agreeing = int(only[more].sum())
    if only[fewer].sum() > (max(_SLIPS * agreeing, 1) if agreeing > 1 else 0):
        a, b = (int(only[order].argmax()) for order in ORDERS)
        raise InputError(
            f"{table.place(a, column)} (“{as_text(column.cells[a])}”) has the day first, and row "
            f"{table.rows[b]} (“{as_text(column.cells[b])}”) the month. Write them all one way."
        )
    unclear = np.abs(first - second) > 0
    if only[more].any() or not unclear.any():
        return more
    titles = " ".join(as_text(cell) for row in table.above for cell in row) + f" {column.header}"
    if told := answer or order_stated(f"{titles} {column.unit}"):
        return told
    if unbroken := _unbroken(moments):
        table.remarks.notes.append(
            f"{table.name}: dates were read {unbroken}, the only way in which its days follow on."
        )
        return unbroken
    at = int(unclear.argmax())
    days = times_at(np.array([first[at], second[at]], np.int64))
    one, other = (in_words(day) for day in days.date)
    raise Question(
        f"{table.place(at, column)}: “{as_text(column.cells[at])}” could be {one} or {other}.",
        "dates",
        {ORDERS[0]: f"Day first: {one}", ORDERS[1]: f"Month first: {other}"},
        "--day-first or --month-first",
    )


def _unbroken(moments: Moments) -> Order | None:
    """Readings that run on through midnight do not leap a month at it. One reading for each date
    proves nothing: it could be days or months."""
    days = {order: np.unique(its[~np.isnan(its)]) for order, its in moments.days.items()}
    count = len(days[ORDERS[0]])
    hours = np.unique(moments.clock[~np.isnan(moments.clock)] // HOUR)
    following = [order for order, its in days.items() if (np.diff(its) == DAY).all()]
    return following[0] if count > 1 and len(following) == 1 and len(hours) >= 24 else None
