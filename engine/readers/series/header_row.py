"""Finding the header of a table of readings, by the times and the values under it."""

import re
from dataclasses import dataclass
from itertools import zip_longest

from engine.inputs.fields import as_text
from engine.inputs.words import key
from engine.readers.grid import Rows, cell_at, is_filled
from engine.readers.series.cells import is_date, is_number, names_a_time
from engine.site.series.units import is_known_unit

_TITLE_ROWS, _CELLS_JUDGED = 30, 40
_STATE = re.compile(r"(?i)on|off|true|false")
_PROCESSING = frozenset(("avg", "smp", "tot", "min", "max", "ts", "rn"))


@dataclass(frozen=True)
class Header:
    top: int
    first_row: int
    """Indexes of its first row, and of the first row under it."""
    names: list[str]
    units: list[str]
    width: int = 0
    """How many cells its longest row has."""


def find_header(rows: Rows) -> Header | None:
    """None if no rows look like readings: a time with a value beside it, row after row."""
    filled = [at for at, row in enumerate(rows) if is_filled(row)]
    timed: set[int] = set()
    for place, at in enumerate(filled):
        row, following = rows[at], [rows[n] for n in filled[place + 1 : place + 4]]
        values = [n for n, c in enumerate(row) if is_number(c) or _STATE.fullmatch(as_text(c))]
        for column in range(min(len(row), 40)) if values else ():
            test = is_number if column in timed and column in values else is_date
            repeats = not following or any(test(cell_at(other, column)) for other in following)
            if following and _is_header(following[0]) and not (column in timed and test is is_date):
                break  # a line of the preamble, such as a station's latitude and offset
            if values != [column] and test(row[column]) and (repeats or column in timed):
                return _header_over(rows, filled[:place], at, column)
        for column in timed if len(following) == 3 else ():  # the readings may begin much later
            if all(is_date(cell_at(one, column)) for one in (row, *following)):
                return _header_over(rows, filled[:place], at, column)
        if not values or len(row) > 12:
            named = {n for n, cell in enumerate(row) if names_a_time(cell)}
            timed = named if sum(map(bool, map(as_text, row))) > 1 and named else timed
    return None


def upright(rows: Rows) -> Rows | None:
    """A table whose dates run along a row, turned so that they run down. None for any other."""
    filled = (at for at, row in enumerate(rows[:_TITLE_ROWS]) if is_filled(row))
    for at in filled:
        cells = list(filter(as_text, rows[at]))
        if len(cells) < 3 or sum(map(is_date, cells[-3:])) < 2:  # the last may be a total
            continue
        dated = [n for n, cell in enumerate(rows[at][:_CELLS_JUDGED]) if is_date(cell)]
        below = [row for row in rows[at + 1 :] if is_filled(row)]
        under = [cell_at(row, n) for row in below[:_TITLE_ROWS] for n in dated]
        if any(map(is_number, cells[:_CELLS_JUDGED])) or any(map(is_date, under)):
            return None
        if 2 * sum(map(is_number, under)) > len(under):
            turned = zip_longest(rows[at], *below, fillvalue="")
            return [*rows[:at], *map(list, turned)]
    return None


def _is_header(row: list[object]) -> bool:
    texts = [cell for cell in row if as_text(cell)]
    worded = not any(is_number(cell) or is_date(cell) for cell in texts)
    return worded and len(texts) > 1 and any(map(names_a_time, texts))


def _header_over(rows: Rows, before: list[int], first: int, time: int) -> Header:
    width = max(map(len, rows[first : first + 50]))
    texts = {at: [as_text(c) for c in rows[at]] for at in before}
    texts = {at: row + [""] * (width - len(row)) for at, row in texts.items()}
    near = [
        at
        for at in before
        if not is_date(cell_at(rows[at], time))
        and sum(map(bool, texts[at][time + 1 :] + texts[at][:time]))
    ][-6:]
    near = [at for at in near if not next(filter(None, texts[at])).endswith(":")]
    timed = [
        at for at in near if any(map(names_a_time, texts[at])) and not _is_units(texts[at], time)
    ]
    timed = [at for at in timed if sum(map(bool, texts[at])) > 1] or timed  # not a title
    worded = [at for at in near if not any(map(is_number, rows[at])) or width > 12]
    if timed and worded and not texts[timed[-1]][time] and texts[worded[-1]][time]:
        timed = timed if sum(map(bool, texts[timed[-1]])) > 1 else []
    if not timed + worded:
        return Header(first, first, [], [])
    main = (timed or [at for at in worded if not _is_units(texts[at], time)] or worded)[-1]
    if len(timed) > 1 and timed[-2] == main - 1 and texts[main][time] == texts[main - 1][time]:
        main -= 1
    names, units, top, last = texts[main], [""] * len(texts[main]), main, main
    for at in (at for at in worded if at > main and not any(map(is_number, rows[at]))):
        last = at
        if _is_units(texts[at], time):
            units = [cell.strip("()[] -–") for cell in texts[at]]
        elif not {key(cell) for cell in texts[at]} <= _PROCESSING | {""}:
            names = _joined(names, texts[at])
    upper = texts.get(main - 1)
    if upper and main - 1 in near and (not upper[time] or names_a_time(upper[time])):
        own = [name for n, name in enumerate(names) if n != time and name]
        if own and all(map(_is_unit, own)):
            over = _joined(upper, [""] * len(names))
            names, units, top = [o or n for o, n in zip(over, names, strict=False)], names, main - 1
            names[time] = units[time]
        elif len(set(own)) < len(own):
            names, top = _joined(upper, names), main - 1
    width = max(map(len, rows[top : last + 1]))
    return Header(top, last + 1, names, units + [""] * (len(names) - len(units)), width)


def _is_unit(text: str) -> bool:
    return is_known_unit(text.strip("()[] "))


def _is_units(row: list[str], time: int) -> bool:
    """A row of units under the names. Over `Time, kWh` there may be none, so it keeps its word."""
    cells = [cell for n, cell in enumerate(row) if cell and n != time]
    own_time = names_a_time(row[time]) and not re.search(r"[(\[]|yy|^ts$|^utc", row[time].lower())
    return not own_time and 3 * sum(map(_is_unit, cells)) >= len(cells) > 0


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """A merged heading stands over the names that follow it."""
    names, heading = [], ""
    for above, below in zip(upper, lower + [""] * len(upper), strict=False):
        heading = above or heading
        own = above if not below and any(lower) else heading
        names.append(own if own == below else f"{own} {below}".strip())
    return names
