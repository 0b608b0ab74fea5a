"""What the functions and the commands are given, checked as a form would check it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from engine.analysis import Model
from engine.files import read_attachment
from engine.inputs.attachments import Attachment
from engine.inputs.dates import Order
from engine.inputs.fields import Field
from engine.inputs.problems import Cell, InputError, Problem
from engine.readers.answers import TableAnswers

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "pd.DataFrame | str | os.PathLike[str]"
ModelSource: TypeAlias = "Attachment | str | os.PathLike[str] | None"


class Say(Protocol):
    """Takes the notes of an import."""

    def __call__(self, *lines: str) -> None: ...


@dataclass(frozen=True, kw_only=True)
class DateOptions:
    day_first: bool = False
    month_first: bool = False

    @property
    def date_order(self) -> Order | None:
        return "day first" if self.day_first else "month first" if self.month_first else None


@dataclass(frozen=True, kw_only=True)
class AnswerOptions(DateOptions):
    """The answers to a table's questions. Pairs are a mapping, or `NAME=VALUE` texts."""

    column: Mapping[str, str] | Sequence[str] = ()
    means: Mapping[str, str] | Sequence[str] = ()
    for_all: Mapping[str, str] | Sequence[str] = ()
    sheet: Sequence[str] = ()
    header_row: int | None = None
    year_first: bool = False
    decimal: str | None = None

    @contextmanager
    def answering(self) -> Iterator[TableAnswers]:
        """Read every table inside the block. An answer that fitted none of them is refused."""
        if self.header_row is not None and self.header_row < 1:
            raise InputError("--header-row: rows are counted from 1.")
        answers = TableAnswers(
            columns=_pairs("column", self.column),
            words=_pairs("means", self.means),
            for_all=_pairs("for_all", self.for_all),
            order=self.date_order,
            year_first=self.year_first,
            decimal=self.decimal,
            header_row=self.header_row,
            sheets=tuple(several(self.sheet)),
        )
        yield answers
        if unused := answers.unused():
            raise InputError(" ".join(unused))


def _pairs(name: str, given: object) -> dict[str, str]:
    pairs = [str(pair).rpartition("=") for pair in several(given)]
    if unpaired := [value for left, _, value in pairs if not left.strip()]:
        raise InputError(f"{flag(name)}: write “{unpaired[0]}” as NAME=VALUE.")
    return {left.strip(): value.strip() for left, _, value in pairs}


def flag(name: str) -> str:
    """The command's option for a keyword."""
    return f"--{name.replace('_', '-')}"


def entry(field: Field, name: str, given: object) -> Cell:
    """The cell for the option of that name. None if it was not given."""
    cell = field.parse(given)
    if isinstance(cell, Problem):
        raise InputError(f"{flag(name)}: {cell.message}")
    if cell is None and given is not None:
        raise InputError(f"{flag(name)} needs a value.")
    return cell


def several(given: object) -> list[Any]:
    """An option that may be repeated: one value, a list, or a mapping for `NAME=VALUE` pairs."""
    if isinstance(given, Mapping):
        return [f"{name}={'' if value is None else value}" for name, value in given.items()]
    return list(given) if isinstance(given, list | tuple) else [] if given is None else [given]


def model_file(given: ModelSource) -> Model:
    return given if given is None or isinstance(given, Attachment) else read_attachment(Path(given))


def as_files(sources: Sequence[Source], folder: Path) -> list[Path]:
    """A DataFrame is written to the folder, so that it is read by the very rules of a file."""
    paths = []
    for number, source in enumerate(sources, 1):
        if isinstance(source, str | os.PathLike):
            paths.append(Path(source))
        else:
            paths.append(folder / f"table{f' {number}' if number > 1 else ''}.csv")
            has_index = any(source.index.names) or source.index.dtype.kind == "M"
            labels = [name or "time" for name in source.index.names]
            source.to_csv(paths[-1], index=has_index, index_label=labels, float_format=_plainly)
    return paths


def _plainly(number: object) -> str:
    """`1.850` could be 1850 to a reader of files, and `1.8500` cannot."""
    text = str(number)
    return f"{text}0" if text[-4:-3] == "." else text
