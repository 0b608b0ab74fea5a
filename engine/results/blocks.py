"""The blocks that results are made of. Plain data: nothing here draws."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

from engine.inputs.problems import Value

Basis = Literal["measured", "estimated"]
Role = Literal["measured", "estimated", "context", "warning", "a", "b", "c", "d", "e", "f"]
KINDS: tuple[Role, ...] = ("a", "b", "c", "d", "e", "f")
"""Roles for things that only differ in kind, such as fuels. Their bars differ in print too."""
Series = tuple[float, ...]


def series(values: Iterable[float]) -> Series:
    """Rounded, so that charts which would look the same compare equal and are not drawn again."""
    return tuple(round(float(value), 4) for value in values)


@dataclass(frozen=True)
class Figure:
    """One number, with its range and where it comes from."""

    label: str
    value: str
    unit: str
    basis: Basis
    detail: str


@dataclass(frozen=True)
class Headline:
    """The first figure leads; the others stand beside it."""

    figures: tuple[Figure, ...]
    sentence: str


@dataclass(frozen=True)
class Message:
    text: str
    level: Literal["text", "warning", "small"] = "text"


@dataclass(frozen=True)
class Subheading:
    text: str


@dataclass(frozen=True)
class Column:
    header: str
    values: Sequence[Value | None] = ()
    decimals: int | None = None
    """How many to show. A workbook keeps the rest."""
    right: bool = False
    help: str = ""
    titled: bool = False
    """The first line of each cell is its title."""

    @property
    def aligned_right(self) -> bool:
        return self.right or self.decimals is not None

    def texts(self) -> list[str]:
        return [show(value, self.decimals) for value in self.values]


def show(value: Value | None, decimals: int | None) -> str:
    if value is None:
        return ""
    return str(value) if decimals is None or isinstance(value, str) else f"{value:z,.{decimals}f}"


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[Column, ...]
    note: str = ""
    narrow: bool = False
    """Fits half a page, so it may stand beside another narrow block."""
    total: bool = False
    """Its last row sums up the others."""

    @property
    def has_header(self) -> bool:
        return any(column.header for column in self.columns)

    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.texts() for column in self.columns), strict=True))


def from_rows(
    title: str,
    heads: Iterable[str | Column],
    rows: Sequence[Sequence[Value | None]],
    note: str = "",
    *,
    narrow: bool = False,
) -> Table:
    """A head is a header, or an empty column that says how its cells are shown."""
    empty = (Column(head) if isinstance(head, str) else head for head in heads)
    columns = (replace(one, values=[row[at] for row in rows]) for at, one in enumerate(empty))
    return Table(title, tuple(columns), note, narrow)


def facts(
    title: str, pairs: Iterable[tuple[str, str]], note: str = "", *, narrow: bool = False
) -> Table:
    """A table of labels and what they say."""
    return from_rows(title, ("", ""), list(pairs), note, narrow=narrow)


@dataclass(frozen=True)
class Line:
    x: Series
    y: Series
    role: Role
    label: str = ""
    dashed: bool = False
    thin: bool = False
    """For hundreds of points or more. NaN breaks a line."""


@dataclass(frozen=True)
class Points:
    x: Series
    y: Series
    role: Role
    label: str = ""
    marker: str = "o"


@dataclass(frozen=True)
class Band:
    x: Series
    low: Series
    high: Series
    role: Role
    label: str = ""


@dataclass(frozen=True)
class Histogram:
    edges: Series
    heights: Series
    role: Role
    label: str = ""


@dataclass(frozen=True)
class Bars:
    places: Series
    ends: Series
    role: Role
    label: str = ""
    starts: Series = ()
    """Zero if empty. Stacks and timelines start elsewhere."""
    width: float = 0.8
    horizontal: bool = False


@dataclass(frozen=True)
class Spans:
    """Stretches of the x axis, shaded from bottom to top."""

    starts: Series
    ends: Series
    role: Role
    label: str = ""


@dataclass(frozen=True)
class Heatmap:
    """Cells that fill both axes, the first row at the bottom. Higher is stronger; NaN is blank."""

    rows: tuple[Series, ...]
    low: float
    high: float
    label: str = ""
    """What the strongest colour means."""
    role: Role = "measured"


@dataclass(frozen=True)
class Labels:
    """Words on the chart, centred on their places or, with `beside`, to the right of them."""

    x: Series
    y: Series
    texts: tuple[str, ...]
    beside: bool = False
    label: str = ""


Layer = Line | Points | Band | Histogram | Bars | Spans | Heatmap | Labels


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    whole: bool = False
    """Ticks fall on whole numbers, as years and counts need."""
    ticks: tuple[tuple[float, str], ...] = ()
    """Places and labels, for months, names and logarithmic scales."""
    dates: bool = False
    """Places are days since 1970-01-01 on the local clock."""


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    note: str = ""
    narrow: bool = True


@dataclass(frozen=True)
class Picture:
    content: bytes
    caption: str


@dataclass(frozen=True)
class Pictures:
    pictures: tuple[Picture, ...]


Block = Headline | Message | Subheading | Table | Chart | Pictures


def in_rows(blocks: Iterable[Block]) -> list[list[Block]]:
    """Blocks as the rows of a page: narrow neighbours stand two to a row."""
    rows: list[list[Block]] = []
    for narrow, run in groupby(blocks, lambda block: getattr(block, "narrow", False)):
        members, step = list(run), 2 if narrow else 1
        rows += [members[start : start + step] for start in range(0, len(members), step)]
    return rows


def is_half_width(row: Sequence[Block]) -> bool:
    """A narrow table stays narrow when alone; a chart takes the room."""
    return len(row) > 1 or (isinstance(row[0], Table) and row[0].narrow)


@dataclass(frozen=True)
class Section:
    """A heading of a report, or a sheet of a workbook."""

    title: str
    blocks: Sequence[Block]
    new_page: bool = False
    part: str = ""
    """The name under which an auditor can leave it out of a report, or `METHOD`."""
    chapter: str = ""
    signed: bool = False
    """With a cover, the signature stands here rather than at the end."""


def sheet_of(table: Table) -> Section:
    """A workbook's plain data sheet."""
    return Section(table.title, [table])


METHOD = "Method and sources"
"""The part that ends a report and is never left out."""


@dataclass(frozen=True)
class Letterhead:
    firm: str = ""
    contact: str = ""
    logo: bytes = b""


@dataclass(frozen=True)
class Report:
    title: str
    sections: Sequence[Section]
    details: dict[str, str] = field(default_factory=dict)
    """Client, address, auditor and date, by label."""
    letterhead: Letterhead = Letterhead()
    paper: Literal["us-letter", "a4"] = "us-letter"
    cover: bool = False
    site: str = ""
    client: str = ""
    """With the site, it heads every page."""
