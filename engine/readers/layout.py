"""How a sheet's columns match a schema's fields, and the matchings that a user has made before."""

import hashlib
import re
import statistics
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from engine.inputs import numbers
from engine.inputs.dates import (
    ORDERS,
    Date,
    Order,
    day_order,
    is_ambiguous,
    order_stated,
    place_of_the_year,
    with_year_first,
)
from engine.inputs.fields import Field, as_text
from engine.inputs.numeric_fields import FRACTION, Number, Share
from engine.inputs.problems import InputError, Problem, column_letter
from engine.inputs.schema import Schema
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import key, listed
from engine.readers.answers import NO_ANSWERS, TableAnswers
from engine.readers.grid import Grid
from engine.readers.headers import Meaning, find_header, meanings, unit_in_header, unit_of, units_of

# How a sheet writes its dates, as far as its own cells and headers tell.

_DAYS_BETWEEN_BILLS = 7


@dataclass(frozen=True)
class DateStyle:
    order: Order | None = None
    year_first: bool = False
    unclear_day: str = ""
    """A date whose day and month could be either way round."""
    unclear_year: str = ""
    """One like 23-01-15, whose year could be at either end."""


def date_style(headers: Mapping[int, str], rows: list[list[object]]) -> DateStyle:
    """`headers` are those of the columns of dates."""
    columns = [list(dict.fromkeys(row[at] for row in rows if at < len(row))) for at in headers]
    places = {place_of_the_year(cells, _DAYS_BETWEEN_BILLS) for cells in columns}
    if "first" in places:
        return DateStyle(year_first=True)
    cells, stated = set().union(*columns), order_stated(" ".join(headers.values()))
    order = day_order(cells) or stated
    days = () if order else filter(is_ambiguous, cells)
    years = (
        (c for c in cells if with_year_first(c) != c) if "either" in places and not stated else ()
    )
    return DateStyle(order, False, *(min(map(as_text, some), default="") for some in (days, years)))


# Finding a grid's header and matching its columns to fields and units.

YES_OR_NO_NOTE = "yes or no, not a number"
_ROWS_SAMPLED = 300
_is_yes_or_no = re.compile(r"(?i)y|n|yes|no|true|false").fullmatch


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


class Question(NamedTuple):
    text: str
    options: str
    """What settles it on the command line."""


@dataclass(frozen=True)
class Layout:
    grid: Grid
    first_row: int
    """Index of the first row under the header."""
    matches: tuple[Match, ...]
    wanted: bool = True
    chosen_order: Order | None = None
    """Of day and month, when the user has said which comes first."""
    chosen_year_first: bool | None = None
    answers: TableAnswers = NO_ANSWERS
    for_all: Mapping[Field, str] = field(default_factory=dict)
    """The entry of every row that has none."""
    lacking: tuple[Field, ...] = ()
    """Fields without a column, each of which is one question for the whole sheet."""

    @property
    def names(self) -> list[str]:
        """Of the fields that its rows will have."""
        return [one.name for one in (*self.fields, *self.for_all)]

    def asking(self, *fields: Field) -> "Layout":
        return replace(self, lacking=tuple(dict.fromkeys((*self.lacking, *fields))))

    @property
    def fields(self) -> list[Field]:
        return [match.field for match in self.matches if match.field]

    @property
    def questions(self) -> list[str]:
        return [question.text for question in self.asked]

    @property
    def asked(self) -> list[Question]:
        sheet = self.grid.name
        asked = [
            Question(
                f"{sheet}, column {column_letter(at)} (“{match.header}”): {match.question}",
                self._column_options(at),
            )
            for at, match in enumerate(self.matches)
            if match.question
        ]
        asked += [
            Question(
                f"{sheet} does not name the {one.label.lower()}. Which is it?",
                f"--for-all {one.name}={one.name.upper()}",
            )
            for one in self.lacking
            if one.name not in self.names
        ]
        if self.dates.unclear_year and self.chosen_year_first is None:
            text = f"does “{self.dates.unclear_year}” begin or end with its year?"
            options = "--year-first, --day-first or --month-first"
            asked.append(Question(f"{sheet}: {text} No date in the sheet tells.", options))
        elif self.unclear_date and not self.chosen_order:
            text = f"is “{self.unclear_date}” day first or month first?"
            options = "--day-first or --month-first"
            asked.append(Question(f"{sheet}: {text} No date in the sheet tells.", options))
        return asked

    def _column_options(self, column: int) -> str:
        match = self.matches[column]
        name = match.header
        if [one.header for one in self.matches].count(name) > 1 or set(name) & set('"$`\\'):
            name = column_letter(column)
        leave_out = f'--column "{name}=" to leave it out'
        if match.question.startswith(_RIVAL) or not units_of(match.field):
            return leave_out
        return f'--column "{name}=UNIT", or {leave_out}'

    @property
    def order(self) -> Order | None:
        return self.dates.order or self.chosen_order

    @property
    def unclear_date(self) -> str:
        return self.dates.unclear_day

    @property
    def year_first(self) -> bool:
        return self.dates.year_first or bool(self.dates.unclear_year and self.chosen_year_first)

    @cached_property
    def dates(self) -> DateStyle:
        headers = {i: m.header for i, m in enumerate(self.matches) if isinstance(m.field, Date)}
        return date_style(headers, self.grid.rows[self.first_row :] if headers else [])

    def matched(self, column: int, field: Field | None, unit: Unit | None = None) -> "Layout":
        """The user's own choice for a column. Any other column gives that field up."""
        matches = [Match(m.header) if field and m.field is field else m for m in self.matches]
        header, meaning = self.matches[column].header, Meaning(field, 0) if field else None
        if field and not unit:
            meaning = Meaning(field, 0, unit_in_header(field, header))
        match = (
            Match(header, field, unit) if unit else _match(header, meaning, self._sample(column))
        )
        matches[column] = replace(match, given=True)
        return replace(self, matches=tuple(matches))._with_rivals_settled()

    def _sample(self, column: int) -> list[object]:
        cells = (self.grid.cell(row, column) for row in range(self.first_row, len(self.grid.rows)))
        return list(islice(filter(as_text, cells), _ROWS_SAMPLED))

    def _with_rivals_settled(self) -> "Layout":
        """A column whose rival was given up has nothing left to ask."""
        fields = self.fields
        matches = (
            replace(m, question="")
            if m.field and m.question.startswith(_RIVAL) and fields.count(m.field) == 1
            else m
            for m in self.matches
        )
        return replace(self, matches=tuple(matches))


_RIVAL = "another column"


def has_cells(grid: Grid) -> bool:
    return any(as_text(cell) for row in grid.rows for cell in row)


def find_layouts(
    grids: list[Grid], schema: Schema, answers: TableAnswers = NO_ANSWERS
) -> list[Layout]:
    """One layout for each sheet with cells. Those as complete as the best one are wanted."""
    layouts = [find_layout(g, schema, answers=answers) for g in grids if has_cells(g)]

    def worth(layout: Layout) -> tuple[bool, int]:
        has_rows = any(as_text(c) for row in layout.grid.rows[layout.first_row :] for c in row)
        return has_rows and len(layout.fields) > 1, sum(field.needed for field in layout.fields)

    best = max(map(worth, layouts), default=(False, 0))
    enough = max(best[1] - 1, min(best[1], 2))  # one needed field may be missing

    def is_wanted(layout: Layout) -> bool:
        has_records, needed = worth(layout)
        complete = needed > 0 and not schema.lacks(layout.names)
        return has_records and (needed >= enough or complete)

    return [replace(layout, wanted=is_wanted(layout)) for layout in layouts]


def find_layout(
    grid: Grid, schema: Schema, header_row: int | None = None, answers: TableAnswers = NO_ANSWERS
) -> Layout:
    """`header_row` is the index of the header's last row, when the user names it."""
    if header_row is None and answers.header_row:
        header_row = min(answers.header_row, len(grid.rows)) - 1
    row, headers = find_header(grid, schema, header_row)
    layout = _match_columns(Layout(grid, row + 1, ()), headers, schema)
    return layout if answers is NO_ANSWERS else _answered(layout, schema, answers)


def field_named(schema: Schema, text: str) -> Field | None:
    """By its name, its label or any header that means it."""
    named = (one for one in schema if key(text) in (key(one.name), key(one.label)))
    return next(named, None) or next((m.field for m in meanings(schema, text)), None)


def _answered(layout: Layout, schema: Schema, answers: TableAnswers) -> Layout:
    for name, answer in answers.columns.items():
        columns = [at for at, m in enumerate(layout.matches) if key(m.header) == key(name)]
        lettered = [at for at in range(len(layout.matches)) if column_letter(at) == name]
        for column in columns[:1] or lettered:
            if read_as := _read_as(answer, layout.matches[column], schema):
                layout = layout.matched(column, *read_as)
                answers.used.add(("--column", name))
    for_all = {}
    for name, text in answers.for_all.items():
        if its_field := field_named(schema, name):
            if isinstance(cell := its_field.parse(text), Problem):
                raise InputError(f"--for-all {name}: {cell.message}")
            for_all[its_field] = text
            answers.used.add(("--for-all", name))
    said = answers.year_first or answers.order
    return replace(
        layout,
        answers=answers,
        for_all=for_all,
        chosen_order=answers.order,
        chosen_year_first=answers.year_first if said else None,
    )


def _read_as(answer: str, match: Match, schema: Schema) -> tuple[Field | None, Unit | None] | None:
    """None if the answer is not for this kind of table."""
    if not answer:
        return None, None
    name, _, unit_text = answer.partition(":")
    found = [match.field] if match.field else [m.field for m in meanings(schema, match.header)]
    for its_field in () if unit_text else found:
        if unit := unit_of(its_field, name):
            return its_field, unit
    if not (named := field_named(schema, name)):
        return None
    unit = unit_of(named, unit_text)
    return (named, unit) if unit or not unit_text else None


def _match_columns(layout: Layout, headers: list[str], schema: Schema) -> Layout:
    samples = [layout._sample(column) for column in range(len(headers))]
    chosen = [
        max(meanings(schema, header), key=lambda m: _fit(m, sample), default=None)
        for header, sample in zip(headers, samples, strict=True)
    ]
    matches = [_match(*column) for column in zip(headers, chosen, samples, strict=True)]
    rivals: dict[Field, list[tuple[bool, int, int]]] = {}
    for column, meaning in enumerate(chosen):
        if meaning:
            rivals.setdefault(meaning.field, []).append((not samples[column], meaning.rank, column))
    for wanted, columns in rivals.items():
        best, *others = sorted(columns)
        for other in others:
            first, second = best[2], other[2]
            alike = _same_cells(layout, first, second) or _same_amounts(
                *((matches[column], samples[column]) for column in (first, second))
            )
            if other[:2] == best[:2] and not alike:
                question = f"{_RIVAL}, {column_letter(first)}, also holds {wanted.label}. Keep one."
                matches[second] = replace(matches[second], question=question)
            else:
                matches[second] = Match(headers[second])
    return replace(layout, matches=tuple(matches))


def _same_cells(layout: Layout, first: int, second: int) -> bool:
    rows = range(layout.first_row, len(layout.grid.rows))
    return all(layout.grid.cell(row, first) == layout.grid.cell(row, second) for row in rows)


def _same_amounts(*columns: tuple[Match, list[object]]) -> bool:
    """One quantity in two units, as Portfolio Manager's reports give it, apart from rounding."""
    first, second = (
        [match.field.parse(raw, match.unit, ".") for raw in sample] if match.field else []
        for match, sample in columns
    )
    pairs = [
        (a, b)
        for a, b in zip(first, second, strict=False)
        if isinstance(a, float) and isinstance(b, float)
    ]
    apart, size = sum(abs(a - b) for a, b in pairs), sum(abs(a) for a, _ in pairs)
    return columns[0][0].unit is not columns[1][0].unit and apart < 0.005 * size


def _fit(meaning: Meaning, sample: list[object]) -> tuple[int, int]:
    """A header with two meanings, like `Foundation`, takes the one that its cells suit."""
    return sum(meaning.field.suits(raw, meaning.unit) for raw in sample[:30]), -meaning.rank


def _match(header: str, meaning: Meaning | None, sample: list[object]) -> Match:
    if meaning is None:
        return Match(header)
    field = meaning.field
    if isinstance(field, Number) and sample and all(map(_is_yes_or_no, map(as_text, sample))):
        return Match(header, note=YES_OR_NO_NOTE)
    if isinstance(field, Share) and not meaning.remark:
        return Match(
            header, field, FRACTION if _are_fractions(sample) else field.unit(UnitSystem.SI)
        )
    if not isinstance(field, Number) or not field.quantity or meaning.unit:
        return Match(header, field, meaning.unit)
    units = field.quantity.units
    if meaning.remark:
        return Match(header, note=f"“{meaning.remark}” is not a unit of {field.label}")
    if field.unit_beside:
        return Match(header, field)
    bare = _bare(sample)
    if len(units) == 1:
        return Match(header, field, units[0])
    if not bare:
        written = (numbers.split_unit(as_text(raw)) for raw in sample)
        return Match(header, field, next((unit_of(field, p[1]) for p in written if p), None))
    likely = _likely_units(field, bare, tuple(dict.fromkeys(units[:2])))
    if len(likely) == 1:
        note = f"names no unit; its values fit only {likely[0].symbol}"
        return Match(header, field, likely[0], note=note)
    symbols = listed([unit.symbol for unit in units[:2]], "or")
    return Match(header, field, question=f"is it in {symbols}? Its header must name the unit.")


def _bare(sample: list[object]) -> list[str]:
    """The numbers that name no unit."""
    split = (numbers.split_unit(as_text(raw)) for raw in sample)
    return [parts[0] for parts in split if parts and not parts[1]]


def _not_zero(bare: list[str]) -> list[float]:
    return [v for digits in bare if (v := max(numbers.readings(digits).values(), default=0))]


def _are_fractions(sample: list[object]) -> bool:
    """Whatever its header says: a spreadsheet holds 100 % as 1. A 1 speaks for neither."""
    values = _not_zero(_bare(sample))
    return bool(values) and sum(v > 1 for v in values) <= sum(v < 1 for v in values)


def _likely_units(field: Number, bare: list[str], units: tuple[Unit, ...]) -> list[Unit]:
    """The units in which a column's median is a usual value."""
    if not (values := _not_zero(bare)):
        return list(units[:1])  # zeros are zeros in any of them
    low, high = field.usual or (field.low, field.high)
    return [unit for unit in units if low <= unit.to_si(statistics.median(values)) <= high]


# What a user chose for a sheet's columns, as plain data to apply to the next sheet like it.


class Pick(NamedTuple):
    """For one column."""

    field: str
    """Its name, or nothing for a column that is not used."""
    unit: str = ""
    in_place_of: str = ""
    """The unit that the values suggested. Where they suggest another, `unit` is not applied."""


@dataclass
class Matching:
    picks: dict[int, Pick] = field(default_factory=dict)
    """By column, in the order in which they were made."""
    order: Order | None = None

    def __bool__(self) -> bool:
        return bool(self.picks or self.order)

    def plain(self) -> dict[str, Any]:
        return {"picks": [[at, *pick] for at, pick in self.picks.items()], "order": self.order}


def likeness(layout: Layout, schema: Schema) -> str:
    """The same for sheets of one kind of record with the same headers."""
    parts = (schema.noun, schema.identity.name, *(key(match.header) for match in layout.matches))
    return hashlib.sha256("|".join(parts).encode()).hexdigest()[:20]


def matching_from(plain: Any) -> Matching:  # noqa: ANN401 - whatever the settings held
    try:
        picks = {int(at): Pick(*map(str, pick)) for at, *pick in plain["picks"]}
        return Matching(picks, plain["order"] if plain["order"] in ORDERS else None)
    except (TypeError, ValueError, LookupError, OverflowError):
        return Matching()


def applied(matching: Matching, layout: Layout, schema: Schema) -> Layout:
    """What the sheet itself tells comes first. A field or unit that is gone is passed over."""
    fields = {one.name: one for one in schema}
    for column, pick in matching.picks.items():
        its_field = fields.get(pick.field)
        if column not in range(len(layout.matches)) or (pick.field and not its_field):
            continue
        if layout.matches[column].field is not its_field or layout.matches[column].question:
            layout = replace(layout.matched(column, its_field), wanted=True)
        suggested = layout.matches[column].unit
        unit = next((one for one in units_of(its_field) if one.symbol == pick.unit), None)
        if unit and (not suggested or suggested.symbol == pick.in_place_of):
            layout = layout.matched(column, its_field, unit)
    if matching.order and layout.unclear_date and not layout.chosen_order:
        layout = replace(layout, chosen_order=matching.order)
    return layout
