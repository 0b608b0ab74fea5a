"""The fields of one kind of record, such as a house."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.inputs.fields import Field, as_text
from engine.inputs.problems import Columns, Row
from engine.inputs.records import Record
from engine.inputs.words import listed


@dataclass(frozen=True)
class Topic:
    """Some groups of fields with the result that they lead to: a page, and a report's section."""

    title: str
    groups: tuple[str, ...]
    welcome: str
    """What to do while there is no result."""


@dataclass(frozen=True)
class Mirror:
    """A tick box on the form that keeps one field equal to another."""

    label: str
    target: str
    source: str


@dataclass(frozen=True, eq=False)
class Schema:
    noun: str
    fields: tuple[Field, ...]
    """The first one names the record."""
    stand_ins: Mapping[str, tuple[str, ...]] | None = None
    """For a needed field, others that can take its place."""
    enough: tuple[str, ...] = ()
    """Fields that give some answer without the needed ones."""
    mirrors: tuple[Mirror, ...] = ()
    unique_names: bool = True
    """Whether a name on two rows deserves a note."""
    named_by_sheet: bool = False
    """Whether each of several sheets without a column of names gives its own name to its rows."""
    naming: Callable[[Row], str] | None = None
    """A record's name, where that is more than its first field."""

    def __iter__(self) -> Iterator[Field]:
        return iter(self.fields)

    def __getitem__(self, name: str) -> Field:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    @property
    def identity(self) -> Field:
        return self.fields[0]

    @property
    def lists_sites(self) -> bool:
        """One to a row, as a survey does. Its headers are judged by their words."""
        return self.unique_names

    def name_of(self, values: Row) -> str:
        return self.naming(values) if self.naming else as_text(values.get(self.identity.name))

    @property
    def groups(self) -> dict[str, list[Field]]:
        groups: dict[str, list[Field]] = {}
        for field in self.fields:
            groups.setdefault(field.group, []).append(field)
        return groups

    def to_columns(self, rows: Sequence[Row]) -> Columns:
        """Never without a column, so the count of rows survives. The form is a table of one row."""
        used = {self.identity.name}.union(*rows)
        return {f.name: [row.get(f.name) for row in rows] for f in self.fields if f.name in used}

    def missing(self, names: Collection[str]) -> list[Field]:
        """The needed fields that are not among these, and have no stand-in among them."""
        given = set(names)
        return [
            field
            for field in self.fields
            if field.needed
            and not given & {field.name, *(self.stand_ins or {}).get(field.name, ())}
        ]

    def lacks(self, names: Collection[str]) -> str:
        """Why no row of a table with these columns could be answered; empty if one could."""
        missing = [f"{field.label.lower()} ({field.name})" for field in self.missing(names)]
        if not missing or (self.enough and set(names).issuperset(self.enough)):
            return ""
        return f"no column for the {listed(missing)}"

    def problems(self, record: Record) -> list[str]:
        """A sentence for each bad entry, then the remarks on the result."""
        known = self._by_name
        bad = [one.describe(known[n].label) for n, one in record.problems.items() if n in known]
        return bad + record.remarks


def to_rows(columns: Columns) -> list[Row]:
    """Rows that hold only what was entered."""
    return [
        {name: cell for name, cell in zip(columns, cells, strict=True) if cell is not None}
        for cells in zip(*columns.values(), strict=True)
    ]
