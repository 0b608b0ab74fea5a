"""Checked columns as a data frame to calculate on, and the remarks made about its rows."""

from collections.abc import Callable, Iterable, Mapping
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.inputs.fields import Field
from engine.inputs.numeric_fields import Number, Year
from engine.inputs.problems import Cell, Columns, Problem

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ints = NDArray[np.int64]
Rows = NDArray[np.intp]
"""Places in a table."""


def to_frame(fields: Iterable[Field], columns: Columns) -> pd.DataFrame:
    """Every field's column. Blanks and problems are NaN among numbers and `""` among words."""
    count = len(next(iter(columns.values()), ()))
    frame = {}
    for field in fields:
        blank, kind = (np.nan, float) if isinstance(field, Number | Year) else ("", object)
        cells = columns.get(field.name)
        values = (
            np.full(count, blank, kind)
            if cells is None
            else np.array([blank if c is None or type(c) is Problem else c for c in cells], kind)
        )
        frame[field.name] = pd.Series(values, dtype=kind)
    return pd.DataFrame(frame)


def to_cells(values: Floats, decimals: int = 3) -> list[Cell]:
    cells, known = np.full(len(values), None, object), ~np.isnan(values)
    cells[known] = values[known].round(decimals)
    return list(cells.tolist())


def any_given(fields: Iterable[Field], columns: Columns) -> Flags | None:
    """Which rows hold a usable entry in any of the fields. None if the table lacks them all."""
    present = [columns[field.name] for field in fields if field.name in columns]
    usable = [
        [cell is not None and type(cell) is not Problem for cell in cells] for cells in present
    ]
    return np.asarray(np.any(usable, axis=0)) if present else None


def look_up(keys: Iterable[Any], table: Mapping[Any, float], default: float = np.nan) -> Floats:
    keys = keys.tolist() if isinstance(keys, pd.Series | np.ndarray) else keys
    return np.array(list(map(table.get, keys, repeat(default))), float)


def distinct(*columns: Iterable[Any]) -> tuple[list[tuple[Any, ...]], Rows]:
    """The different rows of some columns, and which of them each row is. What is worked out once
    for each of the first reaches every row when it is indexed with the second."""
    places: dict[tuple[Any, ...], int] = {}
    rows = [places.setdefault(row, len(places)) for row in zip(*columns, strict=True)]
    return list(places), np.array(rows, np.intp)


def figures_in(results: Columns, name: str, count: int) -> Floats:
    """A result column as numbers, also where no row has it."""
    return np.array(results[name], float) if name in results else np.full(count, np.nan)


class Remarks:
    """Sentences about each row of a table, gathered column by column."""

    def __init__(self, count: int) -> None:
        self._rows: list[list[str]] = [[] for _ in range(count)]

    def add(self, where: Flags | pd.Series, sentence: str | Callable[[int], str]) -> None:
        for row in np.flatnonzero(where).tolist():
            self._rows[row].append(sentence if isinstance(sentence, str) else sentence(row))

    def add_at(self, row: int, sentence: str) -> None:
        self._rows[row].append(sentence)

    def lines(self) -> list[Cell]:
        """Each row's sentences, one to a line."""
        return ["\n".join(sentences) or None for sentences in self._rows]


def spells(flags: Flags) -> Rows:
    """A row for each unbroken run of true values: its first place, and the one after its last."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
