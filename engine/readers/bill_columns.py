"""What each column of a table of bills holds, by the words of its header and by its values.

Where several columns could serve, the values settle it: the total over its parts, therms over the
same gas in ccf.
"""

import datetime as dt
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations

from engine.inputs import numbers
from engine.inputs.dates import ORDERS, Date, date_readings
from engine.inputs.fields import Field, as_text, means_not_known
from engine.inputs.numeric_fields import Amount
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import key, listed, words
from engine.readers.bill_words import Words, words_of
from engine.readers.grid import put
from engine.readers.importing import is_total
from engine.readers.layout import Layout, Match
from engine.site import fuels
from engine.site.bills import BILL, FUEL_COLUMNS, unit_named
from engine.site.fuels import FUEL_OF_UNIT, FUELS, WATER, fuels_named, kwh_per_unit

# A sheet's columns, with their values.

_ROWS_JUDGED, _CELLS_JUDGED = 200, 30
_MOST = 0.8
"""Of a column's cells: the rest may be slips, totals or remarks."""
_FIGURE = Amount("", "", low=-math.inf, high=math.inf)
_USES: dict[Field | None, str] = {use: code for code, (use, _) in FUEL_COLUMNS.items()}
_JUDGED_HERE = {
    *(field for pair in FUEL_COLUMNS.values() for field in pair),
    *(BILL[name] for name in ("start", "end", "delivered", "amount", "cost", "demand_kw")),
    *(BILL[name] for name in ("demand_cost", "previous_reading", "reading", "heat_content")),
}


@dataclass(eq=False)
class _Column:
    at: int
    match: Match
    """What the header's spelling alone gave."""
    words: Words
    cells: list[object]

    @cached_property
    def filled(self) -> list[object]:
        return [cell for cell in self.cells if as_text(cell)]

    def mostly(self, suits: Callable[[object], object]) -> bool:
        """Apart from the header, where it is repeated down the sheet."""
        cells = [cell for cell in self.filled[:_CELLS_JUDGED] if as_text(cell) != self.match.header]
        unsuited = sum(not suits(cell) for cell in cells)
        return unsuited < len(cells) and unsuited <= round((1 - _MOST) * len(cells))

    def holds(self, field: Field) -> bool:
        return self.mostly(lambda cell: isinstance(field.parse(cell), str | float))

    def figures(self, decimal: str | None = None) -> list[float | None]:
        return [_figure(cell, decimal) for cell in self.cells]

    @property
    def size(self) -> float:
        return sum(abs(figure or 0) for figure in self.figures())

    @property
    def is_figures(self) -> bool:
        """A spelled header is trusted over cells that are all blank or bad."""
        if self.match.field and isinstance(self.match.field, Amount):
            return not self.mostly(lambda cell: fuels_named(as_text(cell)))
        return self.mostly(lambda cell: _figure(cell) is not None)


def _figure(cell: object, decimal: str | None = None) -> float | None:
    parsed = BILL["amount"].parse(cell, None, decimal)
    if isinstance(parsed, str):
        return float(parsed.split()[0])
    parsed = parsed if isinstance(parsed, float) else BILL["cost"].parse(cell, None, decimal)
    return parsed if isinstance(parsed, float) else None


class _Sheet:
    """Matches the columns one kind at a time. A column that is worked out joins the grid."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.matches = list(layout.matches)
        rows = layout.grid.rows[layout.first_row :]
        step = len(rows) // _ROWS_JUDGED + 1
        self.columns = [
            _Column(at, match, words_of(match.header), [_at(row, at) for row in rows[::step]])
            for at, match in enumerate(layout.matches)
        ]

    def free(self) -> list[_Column]:
        return [
            c for c in self.columns if not (self.matches[c.at].field or self.matches[c.at].spent)
        ]

    def matched(self, name: str) -> _Column | None:
        return next((c for c in self.columns if self.matches[c.at].field is BILL[name]), None)

    def has(self, name: str) -> bool:
        return any(m.field is BILL[name] for m in self.matches) or BILL[name] in self.layout.for_all

    def take(
        self, column: _Column, name: str, unit: Unit | None = None, note: str = "", ask: str = ""
    ) -> None:
        if not any(match.field is BILL[name] for match in self.matches):
            self.matches[column.at] = Match(column.match.header, BILL[name], unit, ask, note)

    def ask(self, column: _Column, question: str) -> None:
        self.matches[column.at] = replace(self.matches[column.at], question=question)

    def release(self, column: _Column) -> None:
        self.matches[column.at] = Match(column.match.header)

    def spend(self, column: _Column) -> None:
        """What it says is read from another column."""
        self.matches[column.at] = Match(column.match.header, spent=True)

    def derive(self, match: Match, cell_of: Callable[[list[object]], object]) -> None:
        """Add a column whose cells follow from their rows."""
        grid, first, at = self.layout.grid, self.layout.first_row, len(self.matches)
        rows = list(grid.rows)
        put(rows, first - 1, at, match.header)
        for row in range(first, len(rows)):
            if (cell := cell_of(rows[row])) is not None:
                put(rows, row, at, cell)
        self.layout = replace(self.layout, grid=replace(grid, rows=rows))
        self.matches.append(match)

    def add_up(self, parts: Sequence[_Column], name: str, unit: Unit | None = None) -> None:
        texts = (as_text(cell) for part in parts for cell in part.filled)
        decimal = self.layout.answers.decimal or numbers.decimal_mark(texts)

        def total(row: list[object]) -> object:
            cells = [
                cell for part in parts if not means_not_known(as_text(cell := _at(row, part.at)))
            ]
            figures = [_figure(cell, decimal) for cell in cells]
            if None in figures:
                return cells[figures.index(None)]
            return math.fsum(filter(None, figures)) if figures else None

        note = f"is the sum of {_headers(parts)}"
        self.derive(Match(BILL[name].label, BILL[name], unit, note=note), total)
        for part in parts:
            self.spend(part)


def _at(row: list[object], column: int) -> object:
    return row[column] if column < len(row) else None


def _headers(columns: Iterable[_Column]) -> str:
    return listed(f"“{column.match.header}”" for column in columns)


def with_columns_judged(spelled: Layout) -> Layout:
    """From the matching that the headers' exact spellings gave."""
    sheet = _Sheet(spelled)
    sheet.matches = [Match(m.header) if m.field in _JUDGED_HERE else m for m in sheet.matches]
    _match_labels(sheet)
    _match_dates(sheet)
    _match_weather_and_factors(sheet)
    _match_costs(sheet, billed := _match_uses(sheet))
    _match_demand(sheet)
    _ask_about_lost_fuels(sheet, billed)
    return replace(sheet.layout, matches=tuple(sheet.matches))


# Fuels, meters and flags.


def _names_a_fuel(cell: object) -> bool:
    return len(fuels_named(as_text(cell))) == 1


def _match_labels(sheet: _Sheet) -> None:
    fuel, unit = sheet.matched("fuel"), sheet.matched("unit")
    of_anything = (
        fuel
        and not words_of(fuel.match.header).has("energy")
        and "fuel" not in key(fuel.match.header)
    )
    if (
        fuel
        and of_anything
        and fuel.filled
        and not any(map(fuels_named, map(as_text, fuel.filled)))
    ):
        sheet.release(fuel)  # `Type` or `Service` may be of something else
    if unit and unit.mostly(lambda cell: isinstance(_FIGURE.parse(cell), float)):
        sheet.release(unit)  # `Units` are the use
        unit.words = replace(unit.words, kinds=frozenset({"use"}))
    for column in sheet.free():
        if name := _label_in(column):
            sheet.take(column, name)
    if (note := sheet.matched("note")) and note.words.has("type") and _label_in(note) == "reading":
        sheet.take(note, "reading")


def _label_in(column: _Column) -> str:
    said, is_text = column.words, not column.mostly(lambda cell: _figure(cell) is not None)
    spelled_out = column.mostly(lambda cell: len(as_text(cell)) >= len("actual"))
    may_flag = said.has("estimate") or (is_text and (spelled_out or said.has("read", "type")))
    if may_flag and column.holds(BILL["reading"]):
        return "reading"
    if is_text and column.mostly(lambda cell: unit_named(as_text(cell))):
        return "unit"
    if is_text and column.mostly(_names_a_fuel):
        # An address or a firm's name may hold the word for a fuel too.
        of_a_kind = said.has("type", "energy") and said.has_only(
            "type", "energy", "use", "bill", "meter"
        )
        if of_a_kind or column.mostly(lambda cell: not words_of(as_text(cell)).strange):
            return "fuel"
    if is_text and all(words_of(as_text(cell)).has_only("part") for cell in column.filled or [""]):
        return "account"  # each time of use is a register of its own
    of_water = {fuels_named(as_text(cell)) == (WATER,) for cell in column.filled}
    if is_text and of_water == {True, False} and not said.has("address"):
        return "account"  # a vendor or a name that tells the water from the gas
    return next((name for name in ("meter", "account") if said.has_only(name)), "")


# Dates.

_OF_A_BILL = ("issued", "bill", "billed")
_BETWEEN_DATES = re.compile(
    r"(?i)\s+(?:to|thru|through|au|[-–—])\s+|\s*[–—~]\s*|(?<=/\d\d)-|(?<=/\d{4})-"
)


def _two_dates(cell: object) -> list[str]:
    parts = _BETWEEN_DATES.split(re.sub(r"(?i)^(from|du) ", "", as_text(cell)))
    if len(parts) != 2 or not date_readings(parts[1]):
        return []
    if not date_readings(parts[0]):  # `Dec 15 - Jan 14, 2024`
        last = min(date_readings(parts[1]).values())
        firsts = (f"{parts[0]} {year}" for year in (last.year, last.year - 1))
        parts[0] = next(
            (t for t in firsts if min(date_readings(t).values(), default=last) < last), ""
        )
    return parts if parts[0] else []


def _holds_dates(column: _Column) -> bool:
    """A spreadsheet's day is a number of five digits, so those need a header that says so."""
    if isinstance(column.match.field, Date) and not column.holds(BILL["month"]):
        return True
    bare = column.mostly(lambda cell: as_text(cell).isdigit())
    named = column.words.has("date") or isinstance(column.match.field, Date)
    return (named or not bare) and column.mostly(date_readings)


def _match_dates(sheet: _Sheet) -> None:
    _split_periods(sheet)
    _join_parts_of_dates(sheet)
    dated = []
    for column in sheet.free():
        said = column.words
        aside = said.strange or said.has("due", "money", "aside", "year", "rate")
        if aside and not isinstance(column.match.field, Date):
            continue
        if said.has("days") and column.is_figures:
            sheet.take(column, "days")
        elif _holds_dates(column):
            dated.append(column)
        elif said.has(*_OF_A_BILL, "date", "period", "month") and column.holds(BILL["month"]):
            sheet.take(column, "month")
    for name, columns in _roles_of_dates(dated, has_month=sheet.has("month")).items():
        if columns:
            sheet.take(min(columns, key=lambda column: not column.filled), name)


def _roles_of_dates(dated: list[_Column], *, has_month: bool) -> dict[str, list[_Column]]:
    """The day on which a bill was issued stands for its end only where nothing else can."""
    starts = [c for c in dated if c.words.has("start", "earlier")]
    others = [c for c in dated if c not in starts]
    ends = [c for c in others if c.words.has("end")] or [c for c in others if c.words.has("read")]
    if not starts and len(ends) == 2 and ends[0].cells != ends[1].cells:
        ends.sort(key=_first_date)  # `Last read` and `Current read`
        starts, ends = ends[:1], ends[1:]
    drops = [c for c in others if c.words.has("delivery")]
    months = [c for c in others if c.words.has("month", "period") and c not in ends]
    if not (ends or drops or months or has_month):
        issued = [c for c in others if c.words.has(*_OF_A_BILL)]
        ends = [c for c in others if c.words.kinds and c not in issued] or (
            [] if starts else issued
        )
    return {"start": starts, "end": ends, "delivered": drops, "month": months}


def _first_date(column: _Column) -> dt.date:
    dates = (date for cell in column.filled[:1] for date in date_readings(cell).values())
    return min(dates, default=dt.date.max)


def _split_periods(sheet: _Sheet) -> None:
    """`2024-01-01 to 2024-01-31` in one cell."""
    for column in filter(None, (sheet.matched("month"), *sheet.free())):
        if not sheet.has("end") and column.mostly(_two_dates):
            sheet.spend(column)
            for side, name in enumerate(("start", "end")):
                sheet.derive(Match(BILL[name].label, BILL[name]), partial(_side, column.at, side))


def _side(column: int, side: int, row: list[object]) -> object:
    cell = _at(row, column)
    if dates := _two_dates(cell):
        return dates[side]
    return cell if side and re.search(r"\d", as_text(cell)) else None


def _join_parts_of_dates(sheet: _Sheet) -> None:
    """A year in a column of its own, perhaps written only once, joins its months and days."""

    def headed(*keys: str) -> _Column | None:
        return next((c for c in sheet.columns if key(c.match.header) in keys), None)

    years, months, days = headed("year", "annee"), headed("month", "mois"), headed("day", "jour")
    if not years or not months or months.holds(BILL["month"]):
        return
    year = ""

    def date_in(row: list[object]) -> object:
        nonlocal year
        year, month = as_text(_at(row, years.at)) or year, as_text(_at(row, months.at))
        day = as_text(_at(row, days.at)) if days else "1"
        if date := date_readings(f"{year} {month} {day}").get(ORDERS[0]):
            return date.isoformat()
        return _at(row, months.at) if month and not is_total(month) else None

    for part in filter(None, (years, months, days)):
        sheet.spend(part)
    name = "end" if days else "month"
    if not sheet.has("end"):
        sheet.derive(Match(BILL[name].label, BILL[name]), date_in)


def _match_weather_and_factors(sheet: _Sheet) -> None:
    for column in sheet.free():
        said = column.words
        content = said.has("heat") and said.has("factor") and not said.has("money")
        if column.match.field is BILL["heat_content"] or (
            content and column.holds(BILL["heat_content"])
        ):
            sheet.take(column, "heat_content")
        elif said.has("multiplier") and column.is_figures:
            sheet.take(column, "multiplier")
        elif said.has_only("temperature", "mean") and not sheet.has("temperature_c"):
            chosen = replace(sheet.layout, matches=tuple(sheet.matches))
            match = chosen.matched(column.at, BILL["temperature_c"]).matches[column.at]
            sheet.matches[column.at] = replace(match, given=False)


# Use.

_NOT_USE = (
    "rate",
    "mean",
    "aside",
    "factor",
    "multiplier",
    "temperature",
    "days",
    "date",
    "year",
    "due",
)
_SAME_FUEL = 0.1
"""Gas by volume and the same gas as energy differ by this share with its heat content."""
_SAME_FIGURE = 0.005


@dataclass(eq=False)
class _Use:
    column: _Column
    fuel: str
    """That its header names."""
    unit: Unit | None

    @property
    def likely_fuel(self) -> str:
        return self.fuel or FUEL_OF_UNIT.get(self.unit.symbol if self.unit else "", "")

    @property
    def is_energy(self) -> bool:
        return bool(self.unit and fuels.ENERGY.find(self.unit.symbol))


def _is_money(column: _Column) -> bool:
    said = column.words
    if said.has("money", "tax") or column.mostly(lambda cell: re.search("[$€£]", as_text(cell))):
        return True
    return said.has("bill", "due", "issued") and not (
        said.unit or said.has("use", "demand", "days")
    )


def _possible_uses(sheet: _Sheet) -> list[_Use]:
    uses = []
    for column in sheet.free():
        said, spelled = column.words, _USES.get(column.match.field)
        if spelled and not said.fuels and said.unit:
            spelled = None  # `kWh` alone names no fuel
        named = said.unit or said.unclear_unit or said.fuel or said.names_readings
        if not (spelled or named or said.has("use", "energy", "amount")):
            continue
        aside = said.has(*_NOT_USE) or (said.has("demand") and not said.unit)
        aside = aside or (said.has("earlier", "start") and not said.names_readings)
        if (
            (aside and not spelled)
            or said.numbers_something
            or _is_money(column)
            or not column.is_figures
        ):
            continue
        if WATER in said.fuels or (said.fuels[1:] and not spelled):
            sheet.matches[column.at] = Match(column.match.header, note="not one fuel")
        elif said.names_readings and said.has("earlier", "start"):
            uses.append(_Use(column, "previous", None))
        else:
            uses.append(_Use(column, spelled or said.fuel, said.unit))
    return uses


def _match_uses(sheet: _Sheet) -> list[str]:
    """Returns the fuel of each column of use, or nothing for one whose fuel is told otherwise."""
    uses = _without_lesser(sheet, _possible_uses(sheet))
    groups: dict[str, list[_Use]] = {}
    for use in _without_equivalents(sheet, uses):
        groups.setdefault(use.likely_fuel, []).append(use)
    for fuel, group in groups.items():
        alone = len(groups) == 1 and not any(use.fuel for use in group)
        _take_use(sheet, group, "amount" if alone or not fuel else f"{fuel}_use")
        only, *others = group
        if (
            len(groups) > 1
            and not (others or only.fuel or only.is_energy)
            and only.column.words.strange
        ):
            sheet.ask(only.column, "is it gas? Its header names no fuel.")
    return list(groups)


def _without_lesser(sheet: _Sheet, uses: list[_Use]) -> list[_Use]:
    """Use stands before a dial's readings, and a column that says more before a vaguer one."""
    readings = [use for use in uses if use.column.words.names_readings]
    amounts = [
        use
        for use in uses
        if use.column.words.kinds - {"", "total"} == {"amount"} and not (use.unit or use.fuel)
    ]
    uses = [use for use in uses if use not in readings and use not in amounts]
    if (units := sheet.matched("unit")) and amounts:
        # Beside a column of units `Amount` is the use, unless another column is in those units.
        symbols = {unit_named(as_text(cell)) for cell in units.filled}
        if not any(use.unit is None or {use.unit} == symbols for use in uses):
            return amounts
    if not uses:
        for previous in (use for use in readings if use.fuel == "previous"):
            sheet.take(previous.column, "previous_reading")
        uses = [use for use in readings if use.fuel != "previous"] or amounts
    vague = [
        use for use in uses if not use.unit and not use.fuel and not use.column.words.unclear_unit
    ]
    if vague and units:
        return vague + [use for use in uses if use.fuel and not sheet.has("fuel")]
    foreign = [u for u in uses if u.column.words.strange and u.unit and not (u.is_energy or u.fuel)]
    if len(foreign) < len(uses):  # `Diverted (tons)` beside the fuels
        uses = [use for use in uses if use not in foreign or use.likely_fuel]
    if any(use.unit and not use.fuel for use in uses):
        return [use for use in uses if use not in vague]
    return [use for use in uses if use not in vague or not use.column.words.strange] or uses


def _without_equivalents(sheet: _Sheet, uses: list[_Use]) -> list[_Use]:
    """Of one fuel in two units, the energy is taken: it holds the utility's own heat content."""
    kept = sorted(uses, key=lambda use: not use.is_energy)
    for first, second in combinations(list(kept), 2):
        fuel = second.fuel or first.fuel or _fuel_of_units(first, second)
        if first in kept and second in kept and _is_same_energy(first, second, fuel, sheet):
            kept.remove(second)
            first.fuel = "" if sheet.matched("fuel") else fuel
            note = f"the same energy as “{first.column.match.header}”"
            sheet.matches[second.column.at] = Match(second.column.match.header, note=note)
    return sorted(kept, key=lambda use: use.column.at)


def _fuel_of_units(first: _Use, second: _Use) -> str:
    implied = {first.likely_fuel, second.likely_fuel} - {""}
    return "gas" if "gas" in implied else next(iter(implied), "")


def _is_same_energy(first: _Use, second: _Use, fuel: str, sheet: _Sheet) -> bool:
    if not (first.unit and second.unit) or first.unit is second.unit:
        return False
    if {first.fuel, second.fuel} - {"", fuel}:
        return False
    both = zip(first.column.figures(), second.column.figures(), strict=True)
    pairs = [(a, b) for a, b in both if a and b]
    if pairs and sheet.matched("fuel") and not first.fuel and not second.fuel:
        return True  # a row is of one fuel
    sizes = [kwh_per_unit(fuel or "gas", unit.symbol) or 0 for unit in (first.unit, second.unit)]
    tolerance = _SAME_FIGURE if second.is_energy else _SAME_FUEL
    close = sum(
        abs(a * sizes[0] - b * sizes[1]) <= tolerance * abs(a) * sizes[0] + sizes[1]
        for a, b in pairs
    )
    two_fuels = len({first.likely_fuel, second.likely_fuel} - {""}) > 1
    return bool(pairs) and close >= _MOST * len(pairs) and (not two_fuels or len(set(pairs)) > 1)


def _take_use(sheet: _Sheet, group: list[_Use], name: str) -> None:
    """One fuel's columns: its total, or else the sum of its parts."""
    group = [use for use in group if use.column.filled] or group[:1]
    gross = [use for use in group if not use.column.words.has("net")] or group
    columns = [use.column for use in gross]
    units = {use.unit for use in gross}
    whole = [c for c in columns if not c.words.has("part", "purpose") and not c.words.strange]
    summed = [c for c in columns if columns[2:] and _is_sum(c, columns)]
    best = (
        summed
        or [c for c in whole if c.words.has("total")]
        or [c for c in whole if c.words.has("billed")]
        or whole
    )
    meters = all(c.words.has("meter", "account") for c in columns)
    if (
        columns[1:]
        and len(units) == 1
        and not summed
        and (meters or all(c.words.has("part") for c in columns))
    ):
        sheet.add_up(columns, name, gross[0].unit)
        return
    first, *rivals = best or columns
    unit = next(use.unit for use in gross if use.column is first)
    passed = [use.column for use in group if use.column is not first]
    note = f"was taken as the use, and not {_headers(passed)}" if passed else ""
    sheet.take(first, name, unit, note, first.words.unclear_unit)
    for column in passed:
        sheet.spend(column)
    for rival in (c for c in rivals if c.cells != first.cells):
        ask = f"another column, “{first.match.header}”, also holds this use. Keep one."
        sheet.matches[rival.at] = Match(
            rival.match.header, BILL[name], rival.words.unit, ask, rival=first.at
        )


def _ask_about_lost_fuels(sheet: _Sheet, billed: list[str]) -> None:
    """A column that names a fuel and a unit, and was not understood, would shorten the total."""
    for column in sheet.free() if billed and not sheet.has("fuel") else ():
        said = column.words
        lost = said.fuel in FUELS and said.fuel not in (*billed, "solar", "export")
        if lost and said.unit and not _is_money(column) and column.is_figures and column.size:
            sheet.take(column, f"{said.fuel}_use", said.unit, ask="is it the use of each bill?")


def _is_sum(column: _Column, among: list[_Column]) -> bool:
    return math.isclose(2 * column.size, sum(one.size for one in among), rel_tol=_SAME_FIGURE)


# Money and demand.


def _is_a_charge(column: _Column) -> bool:
    said, parts = column.words, words(column.match.header)
    if said.has("rate", "mean", "aside", "earlier", "date", "year", "factor") or "unit" in parts:
        return False
    if WATER in said.fuels or said.numbers_something:
        return False
    return (_is_money(column) or said.has_only("amount", "total")) and column.is_figures


def _match_costs(sheet: _Sheet, billed: list[str]) -> None:
    """Each fuel's own cost. One that names no fuel is of the use on its left, where uses and costs
    alternate, or else of the only thing that is bought."""
    charges = list(filter(_is_a_charge, sheet.free()))
    uses = {
        at: _USES[match.field] for at, match in enumerate(sheet.matches) if match.field in _USES
    }
    uses |= {c.at: WATER for c in sheet.free() if c.words.fuel == WATER and c.words.unit}
    uses |= {c.at: billed[0] for c in [sheet.matched("amount")] if c and not billed[1:]}
    bought = {fuel for fuel in (*billed, *uses.values()) if fuel not in ("solar", "export")}
    alternate = any(min(uses) < column.at < max(uses) for column in charges if uses)
    groups: dict[str, list[_Column]] = {}
    for column in charges:
        said = column.words
        fuel = said.fuel or FUEL_OF_UNIT.get(said.unit.symbol if said.unit else "", "")
        if said.has("demand"):
            sheet.take(column, "demand_cost")
            fuel = fuel or ("electricity" if "electricity" in bought else "")
        if not fuel and alternate and not said.has("total") and column.at > min(uses):
            fuel = uses[max(at for at in uses if at < column.at)]
        fuel = fuel or (min(bought) if len(bought) == 1 else WATER)
        if len(billed) == 1 and billed[0] in (fuel, "") and fuel != WATER:
            groups.setdefault("cost", []).append(column)
        elif fuel in FUELS:
            groups.setdefault(f"{fuel}_cost", []).append(column)
    for name, columns in groups.items():
        _take_cost(sheet, columns, name)


def _take_cost(sheet: _Sheet, columns: list[_Column], name: str) -> None:
    """The bill's total, or else the sum of its charges. An amount due may hold arrears."""
    filled = [column for column in columns if column.filled] or columns[:1]
    parts = [
        c
        for c in filled
        if c.words.has("tax")
        or (
            (c.words.strange or c.words.has("energy", "demand", "delivery", "part"))
            and not c.words.has("total")
        )
    ]
    wholes = [c for c in filled if c not in parts] or [
        c for c in parts[2:] and parts if _is_sum(c, parts)
    ]
    if wholes:
        sheet.take(max(wholes, key=lambda c: (not c.words.has("due"), c.size)), name)
    elif parts[1:]:
        demand = sheet.matched("demand_cost")
        sheet.add_up(parts, name)
        if demand:
            sheet.take(demand, "demand_cost")
    elif not parts[0].words.has("demand", "tax"):
        sheet.take(parts[0], name)


def _match_demand(sheet: _Sheet) -> None:
    """The measured peak comes before the billed one, which a contract may hold up."""
    peaks = [
        c for c in sheet.free()
        if (c.words.has("demand") or c.match.field is BILL["demand_kw"]) and c.is_figures
        and not (c.words.unit or c.words.has("rate", "mean", "aside", "date") or _is_money(c))
    ]  # fmt: skip
    if peaks:
        best = max(peaks, key=lambda c: (bool(c.filled), not c.words.has("billed"), c.size))
        sheet.take(best, "demand_kw", BILL["demand_kw"].unit(UnitSystem.SI))
