"""What each column of a sheet holds, judged by its header, its values and what stands around it."""

import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from engine.inputs import numbers
from engine.inputs.dates import date_readings
from engine.inputs.fields import Choice, Code, Field, as_text, means_not_known
from engine.inputs.numeric_fields import FRACTION, Amount, Number, Share, Year
from engine.inputs.problems import column_letter
from engine.inputs.schema import Schema
from engine.inputs.terms import each_term, terms
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import has_letters, listed
from engine.readers.grid import Grid
from engine.readers.headers import (
    AMONG_UNKNOWN_WORDS,
    BY_VALUES,
    BY_WORDS,
    OWN_NAME,
    Meaning,
    is_vague,
    likely_meanings,
    unit_of,
    units_of,
    vocabulary,
    without_namespaces,
)

_ROWS_SAMPLED, _ROWS_TRIED = 300, 30
_FIRST_COLUMNS = 2
"""Where an ID of the owner's own naming, like `EWRB_ID`, stands."""
_HALF, MOST = 0.5, 0.8
"""The share of its cells that must suit a field: where the header's words point to it, and where
they say little. The rest may be slips, totals or remarks."""
_ROUNDING, _HEAT_CONTENT = 0.005, 0.06
"""How far apart one quantity may be in two units: any two, and a fuel's volume and its energy."""
_is_yes_or_no = re.compile(r"(?i)y|n|yes|no|true|false").fullmatch
_has_digits = re.compile(r"\d").search
_is_address = re.compile(
    r"(?i)\d+[a-z]?,? (?:.+ )?(?:st(?:reet)?|ave?(?:nue)?|r(?:oa)?d|dr(?:ive)?|blvd|boul|la?ne?|way"
    r"|cres(?:cent)?|c(?:our)?t|pl(?:ace)?|h(?:igh)?wa?y|rue|ch(?:emin)?)\b"
).match
_UNIT_WORDS = each_term("unit uom unite")
_TITLE_CLAUSE_ENDS = re.compile(r"[,;]|\. (?=[A-Z][a-z]{2})|\band\b|\bet\b| [-–] ")
_stated_unit = re.compile(r"(?i)(.*)(?:\b(?:in|en|units?(?::| are))\s|\()([^()]+)\)?\.?").fullmatch
Sample = list[object]


@dataclass(frozen=True)
class Match:
    """What one column is taken to hold."""

    header: str
    field: Field | None = None
    unit: Unit | None = None
    question: str = ""
    """What only the user can settle. A column with a question is not read."""
    note: str = ""
    given: bool = False
    """The user said so: no rule may change it."""
    rank: int = OWN_NAME
    """How its field was told, as in `Meaning`."""
    yes: str = ""
    """The option that `yes` stands for in its cells."""
    per: str = ""
    """What follows each of its bare numbers, as in `Meaning`."""
    unit_inferred: bool = False
    """Nothing in the file names the unit."""
    unit_column: int | None = None
    """The column that names the unit, row by row."""
    rival: int | None = None
    """The column that was taken first for the field that this one also holds."""
    added: bool = False
    """It is read together with its rival: amounts are summed, and one yes is a yes."""
    spent: bool = False
    """It has no field, but what it says is read from another column, or with one."""


def sample_of(grid: Grid, first_row: int, column: int) -> Sample:
    cells = (row[column] for row in islice(grid.rows, first_row, None) if column < len(row))
    return list(islice(filter(as_text, cells), _ROWS_SAMPLED))


def on_the_same_topic(field: Field, schema: Schema) -> list[Choice]:
    topic = field.topic if isinstance(field, Choice) else ""
    choices = (one for one in schema if isinstance(one, Choice) and one is not field)
    return [one for one in choices if one.topic == topic] if topic else []


def priced(raw: object, per: str) -> object:
    """A bare price with the unit of its header. A cell that names a unit of its own keeps it."""
    text = as_text(raw)
    return f"{text}{per}" if per and text[-1:].isdigit() and "/" not in text else raw


def match_columns(grid: Grid, first_row: int, headers: list[str], schema: Schema) -> list[Match]:
    return _Judge(grid, first_row, headers, schema).matches()


class _Judge:
    def __init__(self, grid: Grid, first_row: int, headers: list[str], schema: Schema) -> None:
        self._grid, self._first_row, self._schema = grid, first_row, schema
        self._written = headers
        self._headers = without_namespaces(schema, headers) if schema.lists_sites else headers
        self._samples = [sample_of(grid, first_row, column) for column in range(len(headers))]
        self._tried = [
            list(islice((raw for raw in sample if not means_not_known(as_text(raw))), _ROWS_TRIED))
            for sample in self._samples
        ]
        self._claims = [self._claims_of(column) for column in range(len(headers))]
        self._matches = [Match(header) for header in headers]

    def matches(self) -> list[Match]:
        for column in range(len(self._headers)):
            if self._claims[column] and not self._matches[column].spent:
                self._take(column, self._claims[column][0])
        for field in dict.fromkeys(self._fields()):
            self._choose_among([at for at, m in enumerate(self._matches) if m.field is field])
        if self._schema.lists_sites:
            self._take_second_meanings()
            self._ask_about_doubtful_numbers()
            self._take_by_values()
            self._take_addresses()
            self._take_first_column_as_names()
        self._compare_like_columns()
        return [
            match if match.header == header else replace(match, header=header)
            for match, header in zip(self._matches, self._written, strict=True)
        ]

    def _fields(self) -> list[Field]:
        return [match.field for match in self._matches if match.field]

    # A column's own claims.

    def _claims_of(self, column: int) -> list[Meaning]:
        """Best first. A header with two meanings, like `Foundation`, takes the one that its cells
        suit."""
        found = likely_meanings(self._schema, self._headers[column])
        kept = [m for m in found if self._bears_out(column, m) and not self._is_coded(column, m)]
        if len(kept) < 2:
            return kept
        return sorted(kept, key=lambda m: (self._fit(column, m), -m.rank, m.merit), reverse=True)

    def _fit(self, column: int, meaning: Meaning) -> float:
        """The share of the column's cells that suit the field."""
        field, cells = meaning.field, self._tried[column]
        units = [meaning.unit] if meaning.unit else [None, *units_of(field)[1:2]]
        suited = [
            any(field.suits(priced(raw, meaning.per), unit) for unit in units)
            or bool(meaning.yes and _is_yes_or_no(as_text(raw)))
            for raw in cells
        ]
        return sum(suited) / len(suited) if suited else 0

    def _bears_out(self, column: int, meaning: Meaning) -> bool:
        field = meaning.field
        if meaning.rank < BY_WORDS or meaning.remark:
            # A `Price` of 749,000 is the house's, and no slip in the price of its fuel; a `Roof` of
            # metal is no insulation.
            is_optional = isinstance(field, Number) and not isinstance(field, Amount)
            has_figures = any(_has_digits(as_text(raw)) for raw in self._tried[column])
            is_unlikely = is_vague(self._headers[column]) or not (
                has_figures or meaning.rank == OWN_NAME
            )
            doubted = self._schema.lists_sites and is_optional and is_unlikely
            return not (doubted and self._tried[column]) or self._fit(column, meaning) > 0
        if meaning.rank == BY_WORDS:
            return self._fit(column, meaning) >= _HALF or self._speaks_of_the_topic(column, field)
        if field is self._schema.identity:
            cells = self._tried[column]
            return column < _FIRST_COLUMNS and 0 < len(set(cells)) == len(cells)
        is_told_by_values = isinstance(field, Code) or bool(
            isinstance(field, Choice) and field.topic
        )
        stands_in = any(field.name in names for names in (self._schema.stand_ins or {}).values())
        is_a_figure = isinstance(field, Number) and stands_in
        return (field.needed or is_a_figure or is_told_by_values) and (
            self._fit(column, meaning) >= MOST
        )

    def _is_coded(self, column: int, meaning: Meaning) -> bool:
        """A roll's `Basement` of 5 is a code, and a `Blower door test` of 1 is a yes. Neither is
        the measurement that its header could also mean."""
        field, header = meaning.field, self._headers[column]
        is_measured = isinstance(field, Number) and field.quantity and not isinstance(field, Amount)
        if not (self._schema.lists_sites and is_measured) or isinstance(field, Share):
            return False
        if meaning.unit or meaning.rank == OWN_NAME or _has_digits(header):
            return False
        texts = set(map(as_text, self._tried[column]))
        if not texts or not all(len(text) == 1 and text.isdigit() for text in texts):
            return False
        if "1" in texts and texts <= {"0", "1"}:
            return True
        said = vocabulary(self._schema).terms
        return any(said(other) == said(header) | {"description"} for other in self._headers)

    def _speaks_of_the_topic(self, column: int, field: Field) -> bool:
        """`Heat` over `Gas` and `Oil` names fuels alone, and is about the heating all the same."""
        others = on_the_same_topic(field, self._schema)
        texts = list(map(as_text, self._tried[column]))
        spoken = sum(any(other.cued(text) for other in others) for text in texts)
        return not field.needed and spoken > 0 and spoken >= MOST * len(texts)

    def _take(self, column: int, meaning: Meaning) -> None:
        header, field = self._headers[column], meaning.field
        lacks_unit = isinstance(field, Number) and not field.unit_beside and not meaning.unit
        if lacks_unit and not meaning.remark and len(units_of(field)) > 1:
            if (beside := self._unit_column(column, field)) is not None:
                self._matches[column] = Match(header, field, rank=meaning.rank, unit_column=beside)
                self._matches[beside] = Match(self._headers[beside], spent=True)
                return
            meaning = replace(meaning, unit=self._unit_in_titles(column, field))
        self._matches[column] = match_of(header, meaning, self._samples[column])

    # Units that are stated around a column.

    def _unit_column(self, column: int, field: Field) -> int | None:
        beside = column + 1
        if beside == len(self._headers) or not terms(self._headers[beside]) & _UNIT_WORDS:
            return None
        cells = self._tried[beside]
        named = sum(bool(unit_of(field, as_text(raw))) for raw in cells)
        return beside if named and named >= _HALF * len(cells) else None

    def _unit_in_titles(self, column: int, field: Field) -> Unit | None:
        """`Areas in sq ft` speaks of this column, or of all if it names none."""
        own = terms(self._headers[column]) | terms(field.label)
        others = frozenset().union(*map(terms, self._headers)) - own
        stated = [
            (subject, unit)
            for subject, text in self._statements()
            if (unit := unit_of(field, text))
        ]
        units = {unit for subject, unit in stated if terms(subject) & own} or {
            unit for subject, unit in stated if not terms(subject) & others
        }
        return units.pop() if len(units) == 1 else None

    def _statements(self) -> Iterator[tuple[str, str]]:
        for cells in self._grid.rows[: self._first_row - 1]:
            if len(texts := list(filter(None, map(as_text, cells)))) <= 2:
                clauses = _TITLE_CLAUSE_ENDS.split(" ".join(texts)[:500])
                stated = (_stated_unit(clause.strip()) for clause in clauses)
                yield from ((found[1], found[2]) for found in stated if found)

    def _compare_like_columns(self) -> None:
        """Whoever gives the attic in R gives the walls in R. A bare wall of 5 looks like RSI, but
        beside such an attic it may be an old wall's R-5."""
        found = list(self._matches)
        for column, match in enumerate(found):
            field, is_open = match.field, bool(match.question) and not match.unit
            is_sure = match.rival is None and match.rank < AMONG_UNKNOWN_WORDS
            if not isinstance(field, Number) or not is_sure or not (is_open or match.unit_inferred):
                continue
            units = self._units_of_like_columns(found, column, field)
            figures = figures_in(self._samples[column])
            if len(units) != 1 or units[0] is match.unit or not figures:
                continue
            if is_open and _likely_units(field, _bare(self._samples[column]), units):
                note = f"names no unit; it was read in {units[0].symbol} like the others"
                self._matches[column] = replace(match, unit=units[0], question="", note=note)
            elif not is_open and field.low <= units[0].to_si(max(figures)) <= field.high:
                question = unit_question(units_of(field)[:2])
                self._matches[column] = Match(match.header, field, question=question)

    def _units_of_like_columns(
        self, matches: list[Match], column: int, field: Number
    ) -> tuple[Unit, ...]:
        """A unit that was inferred from nothing but zeros tells nothing."""
        units = set()
        for at, other in enumerate(matches):
            is_like = isinstance(other.field, Number) and other.field.quantity is field.quantity
            if at == column or not is_like or not other.unit:
                continue
            if not other.unit_inferred or figures_in(self._samples[at]):
                units.add(other.unit)
        return tuple(units)

    # Several columns for one field.

    def _choose_among(self, columns: list[int]) -> None:
        if len(columns) < 2:
            return
        claims = {column: self._claim(column, columns) for column in columns}
        first, *others = sorted(columns, key=claims.__getitem__, reverse=True)
        first = next((other for other in others if self._is_the_energy_of(other, first)), first)
        taken = self._matches[first]
        for column in (column for column in columns if column != first):
            match = self._matches[column]
            if self._is_repeated(first, column):
                self._matches[column] = Match(match.header, rival=first, spent=True)
            elif claims[column] == claims[first] and taken.field and self._must_ask(taken.field):
                question = (
                    f"another column, {column_letter(first)}, also holds {taken.field.label}."
                )
                self._matches[column] = replace(match, question=question, rival=first)
            else:
                self._matches[column] = Match(match.header, rival=first)

    def _must_ask(self, field: Field) -> bool:
        """Between equal claims to a site's description, the first column will do."""
        return not self._schema.lists_sites or isinstance(field, Number | Year)

    def _claim(self, column: int, rivals: Sequence[int]) -> tuple[object, ...]:
        meaning = self._claims[column][0]
        if not self._schema.lists_sites:
            return bool(self._samples[column]), -meaning.rank
        fits = [self._fit(at, self._claims[at][0]) for at in (column, *rivals)]
        is_readable = not isinstance(meaning.field, Choice) or fits[0] >= MOST * max(fits)
        if meaning.field is self._schema.identity:
            is_readable = len(set(self._tried[column])) == len(self._tried[column])
        by_words = vocabulary(self._schema).meanings(self._headers[column])
        merits = [m.merit for m in by_words if m.field is meaning.field and meaning.rank > OWN_NAME]
        return bool(self._tried[column]), is_readable, -meaning.rank, merits

    def _is_repeated(self, first: int, second: int) -> bool:
        rows, cell = range(self._first_row, len(self._grid.rows)), self._grid.cell
        if all(cell(row, first) == cell(row, second) for row in rows):
            return True
        return self._share_apart(first, second) < _HEAT_CONTENT

    def _is_the_energy_of(self, column: int, volume: int) -> bool:
        """Therms beside ccf hold the gas's true heat content. A field lists its energies first."""
        own, other = self._matches[column].unit, self._matches[volume].unit
        units = units_of(self._matches[column].field)
        is_earlier = bool(own and other and units.index(own) < units.index(other))
        return is_earlier and _ROUNDING < self._share_apart(column, volume) < _HEAT_CONTENT

    def _share_apart(self, first: int, second: int) -> float:
        """Of two columns in different units. 1 where they cannot be compared."""
        one, other = self._matches[first], self._matches[second]
        if not one.field or one.unit is other.unit:
            return 1
        rows = range(self._first_row, min(len(self._grid.rows), self._first_row + _ROWS_SAMPLED))
        cells = (
            [one.field.parse(self._grid.cell(row, at), self._matches[at].unit, ".") for row in rows]
            for at in (first, second)
        )
        pairs = [
            (a, b) for a, b in zip(*cells, strict=True) if type(a) is float and type(b) is float
        ]
        size = sum(abs(a) for a, _ in pairs)
        return sum(abs(a - b) for a, b in pairs) / size if size else 1

    # What a table of sites gives beyond the plain claims.

    def _take_second_meanings(self) -> None:
        """`Heating type and fuel`, beside a column of fuels, is the heating system."""
        for column, claims in enumerate(self._claims):
            if self._matches[column].rival is not None and not self._matches[column].field:
                free = (m for m in claims[1:] if m.field not in self._fields())
                if meaning := next((m for m in free if getattr(m.field, "topic", "")), None):
                    self._take(column, meaning)
        for column, claims in enumerate(self._claims):  # `Conditioned area`, and no other area
            taken = self._matches[column].field
            missing = self._schema.missing([one.name for one in self._fields()])
            wanted = (m for m in claims[1:] if m.field in missing and m.rank <= BY_WORDS)
            if taken and not taken.needed and (meaning := next(wanted, None)):
                self._take(column, meaning)

    def _ask_about_doubtful_numbers(self) -> None:
        """A figure under a header with unknown words is offered only for want of any other."""
        doubtful = [
            (column, match, match.field)
            for column, match in enumerate(self._matches)
            if match.rank == AMONG_UNKNOWN_WORDS and isinstance(match.field, Number | Year)
        ]
        sure = {one.name for one in self._fields()} - {field.name for *_, field in doubtful}
        stand_ins = self._schema.stand_ins or {}
        wanted = [(one.name, *stand_ins.get(one.name, ())) for one in self._schema.missing(sure)]
        for column, match, field in doubtful:
            is_wanted = any(field.name in names for names in wanted)
            is_wanted = is_wanted or (field.needed and field.name in self._schema.enough)
            if is_wanted and match.rival is None:
                question = f"is it the {field.label[0].lower()}{field.label[1:]}?"
                question += f" If so, {match.question}" if match.question else ""
                self._matches[column] = replace(match, question=question)
            else:
                self._matches[column] = Match(match.header)

    def _take_by_values(self) -> None:
        """A needed choice may stand under any header that does not deny it. Such a column serves
        where no header names the choice, or where the named one says less: `Single family` or
        `2 storey`, beside `Semi-detached`."""
        if len(self._fields()) < 2:
            return
        missing = self._schema.missing([one.name for one in self._fields()])
        for field in (one for one in self._schema if isinstance(one, Choice) and one.needed):
            named = next((at for at, m in enumerate(self._matches) if m.field is field), None)
            if field in missing:
                found = self._column_listing(field, field.cued if field.topic else field.readings)
            elif named is not None and field.topic and not self._says_outright(named, field):
                found = self._column_listing(field, partial(field.cued, hints=False))
            else:
                continue
            if found is not None:
                self._take(found, Meaning(field, BY_VALUES))
                if named is not None:
                    self._matches[named] = Match(self._headers[named], rival=found)

    def _says_outright(self, column: int, field: Choice) -> bool:
        texts = map(as_text, self._tried[column])
        return any(field.cued(text, hints=False) or text in field.labels for text in texts)

    def _column_listing(self, field: Field, read: Callable[[str], object]) -> int | None:
        known = vocabulary(self._schema)
        for column in (at for at, m in enumerate(self._matches) if not m.field and not m.spent):
            texts = list(map(as_text, self._tried[column]))
            named = sum(bool(has_letters(text) and read(text)) for text in texts)
            is_listing = named and named >= MOST * len(texts)
            if is_listing and not known.is_about_something_else(self._headers[column], field):
                return column
        return None

    def _take_addresses(self) -> None:
        """`12 Elm St` is an address under any header that does not make it someone else's."""
        field = next((one for one in self._schema if one.name == "address"), None)
        is_wanted = field not in self._fields() and len(self._fields()) > 1
        if field and is_wanted and (found := self._column_listing(field, _is_address)) is not None:
            self._take(found, Meaning(field, BY_VALUES))

    def _take_first_column_as_names(self) -> None:
        """Under `School` or `Store`, different words on each row name the sites."""
        cells, labels = list(map(as_text, self._tried[0])), self._schema.fields[:2]
        is_free = not (self._matches[0].field or self._matches[0].spent)
        is_named = any(field in labels for field in self._fields())
        are_names = len(set(cells)) == len(cells) > 0 and all(map(has_letters, cells))
        has_sites = len(self._fields()) > 2 and any(field.needed for field in self._fields())
        if is_free and has_sites and are_names and not is_named and not date_readings(cells[0]):
            self._take(0, Meaning(self._schema.identity, BY_VALUES))


# One column's unit, from its header or its values.


def match_of(header: str, meaning: Meaning, sample: Sample) -> Match:
    field = meaning.field
    match = Match(header, field, meaning.unit, rank=meaning.rank, yes=meaning.yes, per=meaning.per)
    if not isinstance(field, Number):
        return match
    if sample and all(map(_is_yes_or_no, map(as_text, sample))):
        return Match(header, note="yes or no, not a number")
    if isinstance(field, Share) and not meaning.remark:
        return replace(
            match, unit=FRACTION if _are_fractions(sample) else field.unit(UnitSystem.SI)
        )
    if meaning.remark and field.quantity and not meaning.unit:
        return Match(header, note=f"“{meaning.remark}” is not a unit of {field.label}")
    if not field.quantity or meaning.unit or field.unit_beside:
        return match
    return _with_unit_from_values(match, field, field.quantity.units, sample)


def _with_unit_from_values(
    match: Match, field: Number, units: tuple[Unit, ...], sample: Sample
) -> Match:
    if len(units) == 1:
        return replace(match, unit=units[0])
    if not (bare := _bare(sample)):
        written = filter(None, (numbers.split_unit(as_text(raw)) for raw in sample))
        return replace(match, unit=next((unit_of(field, text) for _, text in written), None))
    usual = tuple(dict.fromkeys(units[:2]))
    if len(likely := _likely_units(field, bare, usual)) == 1:
        note = f"names no unit; it was read in {likely[0].symbol}" if _not_zero(bare) else ""
        return replace(match, unit=likely[0], note=note, unit_inferred=True)
    return replace(match, question=unit_question(usual))


def unit_question(units: Sequence[Unit]) -> str:
    return f"is it in {listed([unit.symbol for unit in units], 'or')}? The file names no unit."


def _bare(sample: Sample) -> list[str]:
    """The numbers that name no unit."""
    split = (numbers.split_unit(as_text(raw)) for raw in sample)
    return [parts[0] for parts in split if parts and not parts[1]]


def _not_zero(bare: list[str]) -> list[float]:
    return [v for digits in bare if (v := max(numbers.readings(digits).values(), default=0))]


def figures_in(sample: Sample) -> list[float]:
    """Its bare numbers other than zero."""
    return _not_zero(_bare(sample))


def _are_fractions(sample: Sample) -> bool:
    """Whatever its header says: a spreadsheet holds 100 % as 1. A 1 speaks for neither."""
    values = figures_in(sample)
    return bool(values) and sum(v > 1 for v in values) <= sum(v < 1 for v in values)


def _likely_units(field: Number, bare: list[str], units: tuple[Unit, ...]) -> list[Unit]:
    """The units in which a column's median is a usual value."""
    if not (values := _not_zero(bare)):
        return list(units[:1])  # zeros are zeros in any of them
    low, high = field.usual or (field.low, field.high)
    return [unit for unit in units if low <= unit.to_si(statistics.median(values)) <= high]
