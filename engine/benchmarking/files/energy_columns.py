"""What a table of buildings says of its energy beyond each column's own header."""

import re
import statistics
from dataclasses import replace
from functools import cache
from itertools import product

from engine.benchmarking.fields import BUILDING
from engine.inputs.fields import Field
from engine.inputs.problems import column_letter
from engine.inputs.terms import Terms, each_term, terms
from engine.inputs.units import AREA, Unit
from engine.inputs.words import IN_BRACKETS
from engine.readers.columns import Match, figures_in, unit_question
from engine.readers.headers import BY_WORDS, is_a_year, unit_among, units_of, vocabulary
from engine.readers.layout import Layout
from engine.site import fuels

_TOTALS = {BUILDING[f"{code}_kwh"]: fuel for code, fuel in fuels.FUELS.items()}
_AREA, _ELECTRICITY = BUILDING["floor_area_m2"], BUILDING["electricity_kwh"]
_GAS = BUILDING["gas_kwh"]
_OF_ANY_UNIT = [BUILDING[f"{code}_kwh"] for code in ("gas", "fuel_oil", "chilled_water")]
"""Between them they have the units of energy and of volume."""
_EUI, _SOURCE_EUI = BUILDING["reported_site_eui_kwh_m2"], BUILDING["reported_source_eui_kwh_m2"]
_ENERGY, _SHORT_YEAR = BUILDING["reported_site_kwh"], BUILDING["short_year"]

_NOT_A_YEARS_USE = each_term(
    "cost price rate pct intensity eui emission ghg co factor normalized demand kw peak capacity "
    "green renewable saving saved target baseline predicted expected previous day daily median"
)
_A_PART_OF_IT = each_term(
    "heat cooling lighting fan pump ventilation cooking water refrigeration equipment office "
    "computing other plug month monthly january february march april may june july august "
    "september october november december jan feb mar apr jun jul aug sep oct nov dec"
)
_NO_FUEL = each_term(
    "sewer wastewater irrigation volume tank total ekwh equivalent source gasoline"
)
_OF_A_TOTAL = each_term("annual total use year building site")
_FEW_WORDS = 4
_ROWS_COMPARED = 50
_AGREEING = 0.8, 1.25
"""Energy over area, against the EUI. Wide enough for a minor fuel to be missing."""
_SAME_FIGURE = 0.03
_ONLY_IN_GJ = 0.2, 3
"""A median EUI in this range is 55 to 830 kWh/m² in GJ/m², and too small in any other unit."""


def with_energy_judged(layout: Layout) -> Layout:
    """The rules of a table of buildings, for `find_layout`."""
    table = _Table(layout)
    table.name_fuels_by_their_units()
    table.count_solar_once()
    table.join_alerts()
    table.settle_units()
    table.ask_about_lost_fuels()
    return replace(layout, matches=tuple(table.matches))


@cache
def _fuel_names() -> list[tuple[Terms, Field]]:
    """The longest first: `fuel oil 4` before `oil`."""
    names = [
        (said, field)
        for field, fuel in _TOTALS.items()
        for name in (fuel.code, fuel.label, *fuel.spellings.split("|"))
        if (said := terms(name))
    ]
    return sorted(names, key=lambda name: -len(name[0]))


class _Table:
    def __init__(self, layout: Layout) -> None:
        self._layout, self.matches = layout, list(layout.matches)

    def _column(self, field: Field) -> int | None:
        return next((at for at, match in enumerate(self.matches) if match.field is field), None)

    def _unread(self) -> list[tuple[int, Match]]:
        return [(at, m) for at, m in enumerate(self.matches) if not (m.field or m.spent)]

    def _has_a_total(self) -> bool:
        """A reported total counts wherever the fuels disagree with it, so they need no question."""
        return any(match.field in (_EUI, _ENERGY) for match in self.matches)

    def name_fuels_by_their_units(self) -> None:
        """`2023 kWh` is electricity, and `Therms` or `G (therms)` is gas."""
        for column, match in sorted(self._unread(), key=lambda one: -_year_of(one[1].header)):
            parts = vocabulary(BUILDING).lexicon.read(match.header)
            for field in (_ELECTRICITY, _GAS) if len(parts) <= _FEW_WORDS else ():
                unit, rest = unit_among(field, parts)
                tells = unit and fuels.FUEL_OF_UNIT.get(unit.symbol) == _TOTALS[field].code
                others = terms(" ".join(rest)) - _OF_A_TOTAL - {field.name[0]}
                is_alone = others <= {str(_year_of(match.header))} and self._column(field) is None
                # Equivalent kWh are of every fuel, and a bare volume may be water.
                if tells and is_alone and not re.search(r"(?i)ekwh|m[3³]|ft|cu", match.header):
                    self.matches[column] = Match(match.header, field, unit, rank=BY_WORDS)

    def count_solar_once(self) -> None:
        """An older report's electricity is `Grid Purchase and Generated from Onsite...`."""
        bought, solar = self._column(_ELECTRICITY), self._column(BUILDING["solar_kwh"])
        if bought is not None and solar is not None and "enerated" in self.matches[bought].header:
            self.matches[solar] = Match(self.matches[solar].header, note="is in the electricity")

    def join_alerts(self) -> None:
        for column, match in self._unread():
            if match.rival is not None and self.matches[match.rival].field is _SHORT_YEAR:
                self.matches[column] = replace(match, field=_SHORT_YEAR, added=True)

    # Units that no header names.

    def settle_units(self) -> None:
        if not self._has_a_total():
            self._doubt_bare_electricity()
        area, eui = self._column(_AREA), self._column(_EUI)
        if area is not None and eui is not None:
            self._check_bare_electricity(area, eui)
            self._confirm_area(area, eui)
            settled, per_area = self._settled_by_arithmetic(area, eui), self.matches[eui].unit
            if per_area and not settled and not self._ratios(area, eui):
                unit = AREA.find("ft²") if "ft²" in per_area.symbol else AREA.si
                self._settle(area, unit, "as in the EUI")
        for column in (eui, self._column(_SOURCE_EUI)):
            figures = [] if column is None else figures_in(self._layout.sample(column))
            middle = statistics.median(figures) if figures else 0
            if column is not None and _ONLY_IN_GJ[0] <= middle <= _ONLY_IN_GJ[1]:
                in_gj = next(unit for unit in units_of(_EUI) if unit.symbol == "GJ/m²")
                self._settle(column, in_gj, "which alone fits its values")
        if eui is not None and (source := self._column(_SOURCE_EUI)) is not None:
            self._settle(source, self.matches[eui].unit, "like the site EUI")

    def _check_bare_electricity(self, area: int, eui: int) -> None:
        """A portal may cut `(kBtu)` off a long header. The EUI shows which unit was meant."""
        column, per_area = self._column(_ELECTRICITY), self.matches[eui].unit
        if column is None or not per_area or not (bare := self.matches[column]).unit_inferred:
            return
        areas = [unit] if (unit := self.matches[area].unit) else AREA.units[:2]
        for unit in (one for one in units_of(_ELECTRICITY) if one.symbol in ("kWh", "kBtu")):
            note = f"names no unit; it was read in {unit.symbol}, in which it agrees with the EUI"
            self.matches[column] = replace(bare, unit=unit, note=note)
            ratio = statistics.median(self._ratios(area, eui, by_fuel=True) or [0])
            if any(abs(ratio / (one.in_si * per_area.in_si) - 1) < _SAME_FIGURE for one in areas):
                return
        self.matches[column] = bare

    def _confirm_area(self, area: int, eui: int) -> None:
        """An area under a doubtful header is the right one if the EUI was worked out from it."""
        match, per_area = self.matches[area], self.matches[eui].unit
        if match.question and match.unit and per_area and (ratios := self._ratios(area, eui)):
            ratio = statistics.median(ratios) / (match.unit.in_si * per_area.in_si)
            if abs(ratio - 1) < _SAME_FIGURE:
                self.matches[area] = replace(match, question="")

    def _lacks_unit(self, column: int) -> bool:
        match = self.matches[column]
        return bool(match.question) and not match.unit and match.rival is None

    def _settle(self, column: int, unit: Unit | None, reason: str) -> None:
        if unit and self._lacks_unit(column) and self.matches[column].rank <= BY_WORDS:
            note = f"names no unit; it was read in {unit.symbol}, {reason}"
            self.matches[column] = replace(self.matches[column], unit=unit, question="", note=note)

    def _doubt_bare_electricity(self) -> None:
        """It is in kWh, unless the table may give every fuel in one unit of heat."""
        column = self._column(_ELECTRICITY)
        if column is None or not (self.matches[column].unit_inferred and self.matches[column].note):
            return
        others = [m for m in self.matches if m.field in _TOTALS and m.field is not _ELECTRICITY]
        heat = [m.unit for m in others if m.unit and m.unit.symbol in ("kBtu", "MMBtu")]
        if heat or any(match.question for match in others):
            units = [units_of(_ELECTRICITY)[0], *(heat[:1] or fuels.ENERGY.units[1:2])]
            self.matches[column] = Match(
                self.matches[column].header, _ELECTRICITY, question=unit_question(units)
            )

    def _number(self, row: int, column: int, unit: Unit | None) -> float:
        field = self.matches[column].field
        cell = field.parse(self._layout.grid.cell(row, column), unit) if field else None
        return cell if isinstance(cell, float) else 0

    def _ratios(self, area: int, eui: int, *, by_fuel: bool = False) -> list[float]:
        """Each building's energy in kWh, over the product of the two as they are written."""
        summed = [at for at, m in enumerate(self.matches) if m.field is _ENERGY and m.unit]
        if by_fuel or not summed:
            summed = [at for at, m in enumerate(self.matches) if m.field in _TOTALS]
        if not all(self.matches[at].unit for at in summed):
            return []
        ratios, first = [], self._layout.first_row
        for row in range(first, first + _ROWS_COMPARED):
            kwh = sum(self._number(row, at, self.matches[at].unit) for at in summed)
            if kwh and (written := self._number(row, area, None) * self._number(row, eui, None)):
                ratios.append(kwh / written)
        return ratios

    def _settled_by_arithmetic(self, area: int, eui: int) -> bool:
        """Energy is area times EUI in only one pair of their units."""
        if not (self._lacks_unit(area) or self._lacks_unit(eui)):
            return True
        if not (ratios := self._ratios(area, eui)):
            return False
        possible = (
            [unit] if (unit := self.matches[at].unit) else units_of(self.matches[at].field)
            for at in (area, eui)
        )
        ratio = statistics.median(ratios)
        shares = {pair: ratio / (pair[0].in_si * pair[1].in_si) for pair in product(*possible)}
        agreeing = [pair for pair, share in shares.items() if _AGREEING[0] < share < _AGREEING[1]]
        if len(agreeing) > 1:
            # A kBtu is only 5 % more than an MJ. Fuels may fall short of a total, not pass it.
            agreeing = [pair for pair in agreeing if shares[pair] < 1 + _SAME_FIGURE]
        if len(agreeing) != 1:
            return False
        for column, unit in zip((area, eui), agreeing[0], strict=True):
            self._settle(column, unit, "in which the energy, the area and the EUI agree")
        return True

    # A fuel that was not read would shorten the total, and flatter the building.

    def ask_about_lost_fuels(self) -> None:
        if self._has_a_total():
            return
        for column, match in self._unread():
            if figures_in(self._layout.sample(column)) and (asked := self._lost_fuel(match)):
                self.matches[column] = asked

    def _lost_fuel(self, match: Match) -> Match | None:
        header, known = match.header, vocabulary(BUILDING)
        said, parts = known.terms(header), known.lexicon.read(header)
        years = [_year_of(one.header) for one in self.matches if one.field in _TOTALS]
        is_earlier = 0 < _year_of(header) < max(years, default=0)
        if said & _NOT_A_YEARS_USE or is_earlier or unit_among(_AREA, parts)[0]:
            return None
        name, field = next((one for one in _fuel_names() if one[0] <= said), (frozenset(), None))
        unit = unit_among(field or _ENERGY, parts)[0]
        if field is None:
            return (
                Match(header, question="which fuel is it?") if _may_be_a_fuel(said, parts) else None
            )
        foreign = _foreign_unit(header)
        if not (unit or foreign or match.rival is not None):
            return None
        if (first := self._column(field)) is None:
            if (said - name) & _A_PART_OF_IT:
                return Match(header, question=f"it is only a part of the {field.label.lower()}.")
            question = f"is it a year's {field.label.lower()}?" if unit else _unit_doubt(foreign)
            return Match(header, field, unit, question=question)
        if (said - name) & _A_PART_OF_IT or "total" in known.terms(self.matches[first].header):
            return None
        question = f"another column, {column_letter(first)}, also holds {field.label}."
        return Match(header, field, unit, question=question, rival=first)


def _may_be_a_fuel(said: Terms, parts: tuple[str, ...]) -> bool:
    """By its unit, under a header that names no fuel and no end use."""
    if "fuel" in said and unit_among(_ENERGY, parts)[0]:
        return True
    is_other = said & (_A_PART_OF_IT | _NO_FUEL)
    return not is_other and any(unit_among(field, parts)[0] for field in _OF_ANY_UNIT)


def _year_of(header: str) -> int:
    return max((int(term) for term in terms(header) if is_a_year(term)), default=0)


def _foreign_unit(header: str) -> str:
    """What stands where a unit would, though it is none of this fuel's."""
    last = re.split(r"[\W_]+", header.strip(" )]."))[-1]
    if fuels.why_ambiguous(last) or fuels.UNITS.find(last):
        return last
    bracket = IN_BRACKETS.search(header)
    return bracket[1] if bracket else ""


def _unit_doubt(written: str) -> str:
    return fuels.why_ambiguous(written) or f"“{written}” is no unit of this fuel."
