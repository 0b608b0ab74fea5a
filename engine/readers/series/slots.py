"""The intervals of a day, where a table gives each a column or a number."""

import re
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from engine.inputs.words import words
from engine.readers.series.moments import read_moment
from engine.readers.series.table import Column, Table
from engine.site.series.channel import DAY, HOUR, Floats
from engine.site.series.units import is_known_unit, unit_in

_NUMBERED = re.compile(r"(\D*?)[\s_#-]*(\d{1,4})\W*(\D*)")
_HALF = r"[ap]\.?m\b\.?"
_TIMED = re.compile(
    rf"(?i)(\D*?)\[?(\d{{1,2}}\s?(?:[:h]\d\d(?::00)?\s?(?:{_HALF})?|{_HALF}))\]?"
    rf"(?:\s*(?:-|to)\s*[\d:]+\s?(?:{_HALF})?)?(\D*)"
)
_OF_AN_INTERVAL = frozenset(
    words(
        "h hh he hr hour heure int intv intvl interval i p per period sp slot end ending beginning "
        "start starting v val value read reading usage use qty quantity"
    )
)
"""The words that stand beside an interval's number, and name no meter."""
_OF_A_QUANTITY = frozenset(words("consumption energy demand load delivered received net"))
_STEPS = (HOUR, 1_800, 900, 600, 300)
_LEAST_COLUMNS = 12
_Digits = TypeVar("_Digits", int, Floats)


@dataclass(frozen=True)
class Slots:
    """The columns of one quantity, in the order of the day."""

    name: str
    columns: list[Column]
    step: int
    clocks: Floats | None = None
    """When each interval starts. None where they are only numbered."""


def slot_times(slots: Floats, counts: Floats, step: int) -> Floats:
    """The time of day of numbered intervals, from zero. A day with too many repeats 01:00, until
    its zone tells better."""
    seconds = slots * step
    return np.where((counts * step > DAY) & (seconds >= 2 * HOUR), seconds - HOUR, seconds)


def find_slots(table: Table, taken: frozenset[int]) -> list[Slots]:
    timed: dict[str, list[tuple[Column, float]]] = {}
    numbered: dict[str, list[tuple[Column, int]]] = {}
    for column in (c for c in table.columns if c.index not in taken):
        header = re.sub(r"^1 day, 0:00:00$|^1899-12-3\d$|^1900-01-01$", "24:00", column.header)
        if found := _TIMED.fullmatch(header):
            name = f"{found[1]} {found[3]}".strip(" _-")
            timed.setdefault(name, []).append((column, read_moment(found[2]).clock))
        elif found := _NUMBERED.fullmatch(header):
            name = f"{found[1]} {found[3]}".strip(" _-()")
            numbered.setdefault(name, []).append((column, int(found[2])))
    groups = [_timed(*group) for group in timed.items()]
    groups += [_numbered(*group) for group in numbered.items()]
    return [group for group in groups if group]


def _timed(name: str, members: list[tuple[Column, float]]) -> Slots | None:
    if [clock for _, clock in members[-2:]] == [23 * HOUR, 12 * HOUR]:  # midnight written `12 pm`
        members = [*members[:-1], (members[-1][0], 0)]
    closing = members[-1][1] == 0 and members[0][1] < HOUR * 2  # a last 00:00 is 24:00
    last = members[-1:] if closing else []
    members = sorted(members[: len(members) - len(last)], key=lambda m: m[1]) + last
    clocks = np.array([clock for _, clock in members])
    if len(members) < _LEAST_COLUMNS or np.isnan(clocks).any():
        return None
    step = int(np.median(np.diff(clocks)))
    if step <= 0:
        return None
    clocks = rounded_up(np.append(clocks[:-1], clocks[-1] or DAY), step)
    starts = clocks - step if clocks[-1] == DAY and clocks[0] > 0 else clocks
    return Slots(_named(name), [column for column, _ in members], step, starts)


def _numbered(name: str, members: list[tuple[Column, int]]) -> Slots | None:
    """From 1 to 24, 48 or 96, or times of day like 0130. `Meter 1` to `Meter 24` are meters."""
    step = next((s for s in _STEPS if len(members) * s in (DAY, DAY + HOUR)), 0)
    if not step:
        return None
    timed = _timed(name, [(column, clock_of_digits(n)) for column, n in members])
    if timed and timed.clocks is not None and (np.diff(timed.clocks) == step).all():
        return timed
    members = sorted(members, key=lambda member: member[1])
    numbers = [number for _, number in members]
    in_order = numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    others = set(words(name)) - _OF_AN_INTERVAL - _OF_A_QUANTITY
    if not in_order or not (all(map(is_known_unit, others)) or unit_in(name) == name):
        return None
    return Slots(_named(name), [column for column, _ in members], step)


def _named(name: str) -> str:
    return "" if set(words(name)) <= _OF_AN_INTERVAL else name


def clock_of_digits(digits: _Digits) -> _Digits:
    """The seconds since midnight of a time like 1530."""
    return digits // 100 * HOUR + digits % 100 * 60


def numbered_in_words(column: Column) -> Column | None:
    """`HE07` and `Hour 7` as 7."""
    named = (
        _NUMBERED.fullmatch(cell) if isinstance(cell, str) else None for cell in column.sample()
    )
    if not any(found and found[1] and not _named(found[1]) for found in named):
        return None
    digits = pd.Series(column.cells).astype(str).str.extract(r"(\d+)")[0]
    return replace(column, cells=pd.to_numeric(digits).to_numpy(float))


def slot_length(count: float) -> int:
    """The seconds in an interval, from how many a day has. One hour more is a clock change."""
    return next((s for s in (HOUR, 1_800, 900, 600) if count <= (DAY + HOUR) / s), 300)


def rounded_up(seconds: Floats, step: float) -> Floats:
    """An interval that ends at 00:14 or 00:14:59 ends at a quarter past."""
    short = -seconds % 300
    return np.where(np.isin(short, (1, 60)) & (step >= 240), seconds + short, seconds)
