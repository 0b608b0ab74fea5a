"""A sheet as it is to be read: its header, its columns' fields, and what is left to ask."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

from engine.inputs.dates import (
    SHORTEST_BILL_DAYS,
    Date,
    Order,
    day_order,
    is_ambiguous,
    order_stated,
    place_of_the_year,
    with_year_first,
)
from engine.inputs.fields import Field, as_text
from engine.inputs.numeric_fields import Amount
from engine.inputs.problems import InputError, Problem, column_letter
from engine.inputs.schema import Schema
from engine.inputs.terms import pieces
from engine.inputs.units import Unit
from engine.inputs.words import key
from engine.readers.answers import NO_ANSWERS, TableAnswers
from engine.readers.columns import (
    Match,
    Sample,
    match_columns,
    match_of,
    sample_of,
    unit_question,
)
from engine.readers.grid import Grid, Rows, column_of
from engine.readers.header_row import find_header
from engine.readers.headers import (
    OWN_NAME,
    Meaning,
    likely_meanings,
    meanings,
    unit_among,
    unit_of,
    units_of,
)

# How a sheet writes its dates, as far as its own cells and headers tell.


@dataclass(frozen=True)
class DateStyle:
    order: Order | None = None
    year_first: bool = False
    unclear_day: str = ""
    """A date whose day and month could be either way round."""
    unclear_year: str = ""
    """One like 23-01-15, whose year could be at either end."""


def date_style(headers: Mapping[int, str], rows: Rows) -> DateStyle:
    """`headers` are those of the columns of dates."""
    columns = [list(dict.fromkeys(column_of(rows, at))) for at in headers]
    places = {place_of_the_year(cells, SHORTEST_BILL_DAYS) for cells in columns}
    if "first" in places:
        return DateStyle(year_first=True)
    cells, stated = set().union(*columns), order_stated(" ".join(headers.values()))
    order = day_order(cells) or stated
    unclear_day = unclear_year = ""
    if not order:
        unclear_day = min((as_text(c) for c in cells if is_ambiguous(c)), default="")
    if "either" in places and not stated:
        unclear_year = min((as_text(c) for c in cells if with_year_first(c) != c), default="")
    return DateStyle(order, unclear_day=unclear_day, unclear_year=unclear_year)


# A sheet with its header found and its columns matched.


Rules = Callable[["Layout"], "Layout"]


class SheetQuestion(NamedTuple):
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
    read_otherwise: bool = False
    """It is not wanted here, but is read as another kind of table."""
    rules: Rules | None = None
    """Those that it was found with, for when the user moves its header."""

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
    def needed_count(self) -> int:
        return sum(one.needed for one in self.fields)

    @property
    def has_records(self) -> bool:
        """Whether several fields were matched, with something under them."""
        return len(self.fields) > 1 and self.grid.has_cells(self.first_row)

    @property
    def questions(self) -> list[str]:
        return [question.text for question in self.asked]

    @property
    def asked(self) -> list[SheetQuestion]:
        sheet = self.grid.name
        asked = [
            SheetQuestion(
                f"{sheet}, column {column_letter(at)} (“{match.header}”): {match.question}",
                self._column_options(at),
            )
            for at, match in enumerate(self.matches)
            if match.question
        ]
        asked += [
            SheetQuestion(
                f"{sheet} does not name the {one.label.lower()}. Which is it?",
                f"--for-all {one.name}={one.name.upper()}",
            )
            for one in self.lacking
            if one.name not in self.names
        ]
        return [*asked, self.date_question] if self.date_question else asked

    @property
    def date_question(self) -> SheetQuestion | None:
        if self.dates.unclear_year and self.chosen_year_first is None:
            text = f"does “{self.dates.unclear_year}” begin or end with its year?"
            options = "--year-first, --day-first or --month-first"
        elif self.unclear_date and not self.chosen_order:
            text = f"is “{self.unclear_date}” day first or month first?"
            options = "--day-first or --month-first"
        else:
            return None
        return SheetQuestion(f"{self.grid.name}: {text} No date in the sheet tells.", options)

    def _column_options(self, column: int) -> str:
        match = self.matches[column]
        name = match.header
        if [one.header for one in self.matches].count(name) > 1 or set(name) & set('"$`\\'):
            name = column_letter(column)
        ways = [f'--column "{name}=" to leave it out']
        if can_be_added(match):
            ways.insert(0, f'--column "{name}=+" to add it')
        if not match.field:
            ways.insert(0, f'--column "{name}=FIELD:UNIT"')
        elif match.rival is None:
            needs_unit = units_of(match.field) and not match.unit and not match.unit_column
            ways.insert(0, f'--column "{name}={"UNIT" if needs_unit else match.field.name}"')
        return ", or ".join(ways)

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
        old = self.matches[column]
        if field is None or unit:
            match = Match(old.header, field, unit)
        elif field is old.field and (old.unit or old.unit_column or old.yes or old.per):
            match = replace(old, question="", rival=None, added=False)
        else:
            meaning = Meaning(field, OWN_NAME, unit_among(field, pieces(old.header))[0])
            match = match_of(old.header, meaning, self.sample(column))
        matches[column] = replace(match, given=True, rank=OWN_NAME)
        return replace(self, matches=tuple(map(partial(_without_lost_rival, matches), matches)))

    def added(self, column: int) -> "Layout":
        """The user has said that the column is to be summed with its rival."""
        matches = list(self.matches)
        matches[column] = replace(matches[column], question="", added=True, given=True)
        return replace(self, matches=tuple(matches))

    def sample(self, column: int) -> Sample:
        """Its first filled cells."""
        return sample_of(self.grid, self.first_row, column)


def _without_lost_rival(matches: list[Match], match: Match) -> Match:
    """A column whose rival was given up has nothing left to ask."""
    if match.field and match.rival is not None and matches[match.rival].field is not match.field:
        lacks_unit = (
            len(units := units_of(match.field)) > 1 and not match.unit and not match.unit_column
        )
        question = unit_question(units[:2]) if lacks_unit else ""
        return replace(match, question=question, rival=None, added=False)
    return match


def can_be_added(match: Match) -> bool:
    is_known = bool(match.unit or match.unit_column)
    return match.rival is not None and isinstance(match.field, Amount) and is_known


def find_layouts(
    grids: list[Grid], schema: Schema, answers: TableAnswers = NO_ANSWERS
) -> list[Layout]:
    """One layout for each sheet with cells. Those as complete as the best one are wanted."""
    layouts = [find_layout(grid, schema, answers=answers) for grid in grids if grid.has_cells()]
    most = max((layout.needed_count for layout in layouts if layout.has_records), default=0)
    enough = max(most - 1, min(most, 2))  # one needed field may be missing

    def is_wanted(layout: Layout) -> bool:
        complete = layout.needed_count > 0 and not schema.lacks(layout.names)
        return layout.has_records and (layout.needed_count >= enough or complete)

    return [replace(layout, wanted=is_wanted(layout)) for layout in layouts]


def find_layout(
    grid: Grid,
    schema: Schema,
    header_row: int | None = None,
    answers: TableAnswers = NO_ANSWERS,
    rules: Rules | None = None,
) -> Layout:
    """`header_row` is the index of the header's last row, when the user names it. `rules` correct
    the matching for one kind of table, before the user's answers do."""
    if header_row is None and answers.header_row:
        header_row = min(answers.header_row, len(grid.rows)) - 1
    row, headers = find_header(grid, schema, header_row)
    layout = Layout(grid, row + 1, tuple(match_columns(grid, row + 1, headers, schema)))
    layout = replace(rules(layout), rules=rules) if rules else layout
    return layout if answers is NO_ANSWERS else _answered(layout, schema, answers)


def field_named(schema: Schema, text: str) -> Field | None:
    """By its name, its label or any header that means it."""
    named = (one for one in schema if key(text) in (key(one.name), key(one.label)))
    return next(named, None) or next((m.field for m in meanings(schema, text)), None)


def _answered(layout: Layout, schema: Schema, answers: TableAnswers) -> Layout:
    for name, answer in answers.columns.items():
        columns = [at for at, m in enumerate(layout.matches) if key(m.header) == key(name)]
        lettered = [at for at in _open_columns(layout) if column_letter(at) == name]
        for column in columns[:1] or lettered:
            if answer == "+" and can_be_added(layout.matches[column]):
                layout = layout.added(column)
                answers.used.add(("--column", name))
            elif read_as := _read_as(answer, layout.matches[column], schema):
                layout = layout.matched(column, *read_as)
                answers.used.add(("--column", name))
    for_all = {}
    for name, text in answers.for_all.items():
        if its_field := field_named(schema, name):
            if not isinstance(cell := its_field.parse(text), Problem):
                for_all[its_field] = text
                answers.used.add(("--for-all", name))
            elif its_field.name == name:  # under another name, it may be another table's field
                raise InputError(f"--for-all {name}: {cell.message}")
    said = answers.year_first or answers.order
    return replace(
        layout,
        answers=answers,
        for_all=for_all,
        chosen_order=answers.order,
        chosen_year_first=answers.year_first if said else None,
    )


def _open_columns(layout: Layout) -> list[int]:
    """Those that a letter may name. It must not take a good column from a command's other files."""
    contested = {match.rival for match in layout.matches if match.question}
    return [
        at for at, m in enumerate(layout.matches) if m.question or not m.field or at in contested
    ]


def _read_as(answer: str, match: Match, schema: Schema) -> tuple[Field | None, Unit | None] | None:
    """None if the answer is not for this kind of table."""
    if not answer:
        return None, None
    name, _, unit_text = answer.partition(":")
    found = (
        [match.field] if match.field else [m.field for m in likely_meanings(schema, match.header)]
    )
    for its_field in () if unit_text else found:
        if name != "+" and (unit := unit_of(its_field, name)):
            return its_field, unit
    if not (named := field_named(schema, name)):
        return None
    unit = unit_of(named, unit_text)
    return (named, unit) if unit or not unit_text else None
