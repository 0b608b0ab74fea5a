"""What each column of a table of bills holds, by the words of its header and by its values.

Where several columns could serve, the values settle it: the total over its parts, therms over the
same gas in ccf.
"""

import math
import re
from dataclasses import dataclass, replace
from itertools import combinations

from engine.inputs.fields import Field, as_text
from engine.inputs.numeric_fields import ANY_AMOUNT
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import key, words
from engine.readers.bill_dates import match_dates
from engine.readers.bill_sheet import BillColumn, BillSheet, figure_in, headers_of
from engine.readers.bill_words import words_of
from engine.readers.columns import MOST, Match
from engine.readers.layout import Layout
from engine.site import fuels
from engine.site.bills import BILL, FUEL_COLUMNS, unit_named
from engine.site.fuels import FUEL_OF_UNIT, FUELS, WATER, fuels_named, kwh_per_unit

_USES: dict[Field | None, str] = {use: code for code, (use, _) in FUEL_COLUMNS.items()}
_JUDGED_HERE = {
    *(field for pair in FUEL_COLUMNS.values() for field in pair),
    *(BILL[name] for name in ("start", "end", "delivered", "amount", "cost", "demand_kw")),
    *(BILL[name] for name in ("demand_cost", "previous_reading", "reading", "heat_content")),
}


def with_columns_judged(spelled: Layout) -> Layout:
    """From the matching that the headers' exact spellings gave."""
    sheet = BillSheet(spelled)
    sheet.matches = [Match(m.header) if m.field in _JUDGED_HERE else m for m in sheet.matches]
    _match_labels(sheet)
    match_dates(sheet)
    _match_weather_and_factors(sheet)
    _match_costs(sheet, billed := _match_uses(sheet))
    _match_demand(sheet)
    _ask_about_lost_fuels(sheet, billed)
    return replace(sheet.layout, matches=tuple(sheet.matches))


# Fuels, meters and flags.


def _names_a_fuel(cell: object) -> bool:
    return len(fuels_named(as_text(cell))) == 1


def _match_labels(sheet: BillSheet) -> None:
    fuel, unit = sheet.matched("fuel"), sheet.matched("unit")
    if fuel and _is_a_type_of_something_else(fuel):
        sheet.release(fuel)
    if unit and unit.mostly(lambda cell: isinstance(ANY_AMOUNT.parse(cell), float)):
        sheet.release(unit)  # `Units` are the use
        unit.words = replace(unit.words, kinds=frozenset({"use"}))
    for column in sheet.free():
        if name := _label_in(column):
            sheet.take(column, name)
    if (note := sheet.matched("note")) and note.words.has("type") and _label_in(note) == "reading":
        sheet.take(note, "reading")


def _is_a_type_of_something_else(column: BillColumn) -> bool:
    """`Type` or `Service`, over cells that name no fuel."""
    if column.words.has("energy") or "fuel" in key(column.match.header):
        return False
    return bool(column.filled) and not any(fuels_named(as_text(cell)) for cell in column.filled)


def _label_in(column: BillColumn) -> str:
    said, is_text = column.words, not column.mostly(lambda cell: figure_in(cell) is not None)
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


def _match_weather_and_factors(sheet: BillSheet) -> None:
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
    "rate", "mean", "aside", "factor", "multiplier", "temperature", "days", "date", "year", "due",
)  # fmt: skip
_SAME_FUEL = 0.1
"""Gas by volume and the same gas as energy differ by this share with its heat content."""
_SAME_FIGURE = 0.005


@dataclass(eq=False)
class _Use:
    column: BillColumn
    fuel: str
    """That its header names."""
    unit: Unit | None
    is_previous_reading: bool = False

    @property
    def likely_fuel(self) -> str:
        return self.fuel or FUEL_OF_UNIT.get(self.unit.symbol if self.unit else "", "")

    @property
    def is_energy(self) -> bool:
        return bool(self.unit and fuels.ENERGY.find(self.unit.symbol))


def _is_money(column: BillColumn) -> bool:
    said = column.words
    if said.has("money", "tax") or column.mostly(lambda cell: re.search("[$€£]", as_text(cell))):
        return True
    return said.has("bill", "due", "issued") and not (
        said.unit or said.has("use", "demand", "days")
    )


def _possible_uses(sheet: BillSheet) -> list[_Use]:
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
        if WATER in said.fuels or (len(said.fuels) > 1 and not spelled):
            sheet.matches[column.at] = Match(column.match.header, note="not one fuel")
        elif said.names_readings and said.has("earlier", "start"):
            uses.append(_Use(column, "", None, is_previous_reading=True))
        else:
            uses.append(_Use(column, spelled or said.fuel, said.unit))
    return uses


def _match_uses(sheet: BillSheet) -> list[str]:
    """Returns the fuel of each column of use, or nothing for one whose fuel is told otherwise."""
    uses = _without_lesser(sheet, _possible_uses(sheet))
    if any(use.column.size for use in uses):  # one form for all accounts has zeros for other fuels
        bought = {use.likely_fuel for use in uses if use.column.size}
        uses = [use for use in uses if use.likely_fuel in bought or sheet.is_sampled]
    groups: dict[str, list[_Use]] = {}
    for use in _without_equivalents(sheet, uses):
        groups.setdefault(use.likely_fuel, []).append(use)
    for fuel, group in groups.items():
        alone = len(groups) == 1 and not any(use.fuel for use in group)
        _take_use(sheet, group, "amount" if alone or not fuel else f"{fuel}_use")
        only, *others = group
        is_a_bare_volume = not (others or only.fuel or only.is_energy)
        if len(groups) > 1 and is_a_bare_volume and only.column.words.strange:
            sheet.ask(only.column, "is it gas? Its header names no fuel.")
    return list(groups)


def _without_lesser(sheet: BillSheet, uses: list[_Use]) -> list[_Use]:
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
        for previous in (use for use in readings if use.is_previous_reading):
            sheet.take(previous.column, "previous_reading")
        uses = [use for use in readings if not use.is_previous_reading] or amounts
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


def _without_equivalents(sheet: BillSheet, uses: list[_Use]) -> list[_Use]:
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


def _is_same_energy(first: _Use, second: _Use, fuel: str, sheet: BillSheet) -> bool:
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
    return bool(pairs) and close >= MOST * len(pairs) and (not two_fuels or len(set(pairs)) > 1)


def _take_use(sheet: BillSheet, group: list[_Use], name: str) -> None:
    """One fuel's columns: its total, or else the sum of its parts."""
    group = [use for use in group if use.column.filled] or group[:1]
    gross = [use for use in group if not use.column.words.has("net")] or group
    # Beside `Therms`, a bare `Total gas` may as well be dollars, unless it is the sum of the rest.
    among = [use.column for use in gross]
    sure = [u for u in gross if u.unit or _is_sum(u.column, among)]
    gross = sure if any(use.unit for use in sure) else gross
    columns = [use.column for use in gross]
    units = {use.unit for use in gross}
    whole = [c for c in columns if not c.words.has("part", "purpose") and not c.words.strange]
    summed = [c for c in columns if _is_sum(c, columns)]
    best = (
        summed
        or [c for c in whole if c.words.has("total")]
        or [c for c in whole if c.words.has("billed")]
        or whole
    )
    are_meters = all(c.words.has("meter", "account") for c in columns)
    are_parts = are_meters or all(c.words.has("part") for c in columns)
    if are_parts and len(columns) > 1 and len(units) == 1 and not summed:
        sheet.add_up(columns, name, gross[0].unit)
        return
    first, *rivals = best or columns
    unit = next(use.unit for use in gross if use.column is first)
    passed = [use.column for use in group if use.column is not first]
    note = f"was taken as the use, and not {headers_of(passed)}" if passed else ""
    sheet.take(first, name, unit, note, first.words.unclear_unit)
    for column in passed:
        sheet.spend(column)
    for rival in (c for c in rivals if c.cells != first.cells):
        ask = f"another column, “{first.match.header}”, also holds this use. Keep one."
        sheet.matches[rival.at] = Match(
            rival.match.header, BILL[name], rival.words.unit, ask, rival=first.at
        )


def _ask_about_lost_fuels(sheet: BillSheet, billed: list[str]) -> None:
    """A column that names a fuel and a unit, and was not understood, would shorten the total."""
    for column in sheet.free() if billed and not sheet.has("fuel") else ():
        said = column.words
        lost = said.fuel in FUELS and said.fuel not in (*billed, "solar", "export")
        if lost and said.unit and not _is_money(column) and column.is_figures and column.size:
            sheet.take(column, f"{said.fuel}_use", said.unit, ask="is it the use of each bill?")


def _is_sum(column: BillColumn, among: list[BillColumn]) -> bool:
    """Whether one of three or more columns is the sum of the others."""
    size_of_all = sum(one.size for one in among)
    return len(among) > 2 and math.isclose(2 * column.size, size_of_all, rel_tol=_SAME_FIGURE)


# Money and demand.


def _is_a_charge(column: BillColumn) -> bool:
    said, parts = column.words, words(column.match.header)
    if said.has("rate", "mean", "aside", "earlier", "date", "year", "factor") or "unit" in parts:
        return False
    if WATER in said.fuels or said.numbers_something:
        return False
    return (_is_money(column) or said.has_only("amount", "total", "billed")) and column.is_figures


def _match_costs(sheet: BillSheet, billed: list[str]) -> None:
    """Each fuel's own cost. One that names no fuel is of the use on its left, where uses and costs
    alternate, or else of the only thing that is bought."""
    charges = list(filter(_is_a_charge, sheet.free()))
    uses = {
        at: _USES[match.field] for at, match in enumerate(sheet.matches) if match.field in _USES
    }
    uses |= {c.at: WATER for c in sheet.free() if c.words.fuel == WATER and c.words.unit}
    if (amount := sheet.matched("amount")) and len(billed) == 1:
        uses[amount.at] = billed[0]
    bought = {fuel for fuel in (*billed, *uses.values()) if fuel not in ("solar", "export")}
    alternate = any(min(uses) < column.at < max(uses) for column in charges if uses)
    groups: dict[str, list[BillColumn]] = {}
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


def _take_cost(sheet: BillSheet, columns: list[BillColumn], name: str) -> None:
    """The bill's total, or else the sum of its charges. An amount due may hold arrears."""
    filled = [column for column in columns if column.filled] or columns[:1]
    parts = list(filter(_is_a_part_of_the_cost, filled))
    wholes = [c for c in filled if c not in parts] or [c for c in parts if _is_sum(c, parts)]
    if wholes:
        sheet.take(max(wholes, key=lambda c: (not c.words.has("due"), c.size)), name)
    elif len(parts) > 1:
        demand = sheet.matched("demand_cost")
        sheet.add_up(parts, name)
        if demand:
            sheet.take(demand, "demand_cost")
    elif not parts[0].words.has("demand", "tax"):
        sheet.take(parts[0], name)


def _is_a_part_of_the_cost(column: BillColumn) -> bool:
    said = column.words
    names_a_charge = said.strange or said.has("energy", "demand", "delivery", "part")
    return said.has("tax") or (names_a_charge and not said.has("total"))


def _is_demand(column: BillColumn) -> bool:
    said = column.words
    is_named = said.has("demand") or column.match.field is BILL["demand_kw"]
    if not (is_named and column.is_figures):
        return False
    return not (said.unit or said.has("rate", "mean", "aside", "date") or _is_money(column))


def _match_demand(sheet: BillSheet) -> None:
    """The measured peak comes before the billed one, which a contract may hold up."""
    if peaks := list(filter(_is_demand, sheet.free())):
        best = max(peaks, key=lambda c: (bool(c.filled), not c.words.has("billed"), c.size))
        sheet.take(best, "demand_kw", BILL["demand_kw"].unit(UnitSystem.SI))
