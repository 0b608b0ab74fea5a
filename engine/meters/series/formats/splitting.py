"""Delimited text into columns, a piece at a time so that no step holds up the window."""

import io
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from engine.meters.series.formats.numbers import NO_READING
from engine.meters.series.formats.table import Cells
from engine.sheets.grid import check_size

_CELLS_AT_A_TIME = 500_000


class _Rest(io.TextIOBase):
    """A text from some place on, without a copy of it."""

    def __init__(self, text: str, start: int) -> None:
        self._text, self._at = text, start

    def read(self, size: int | None = -1, /) -> str:
        start = self._at
        self._at = len(self._text) if size is None or size < 0 else start + size
        return self._text[start : self._at]


def split(
    text: str, start: int, separator: str, width: int, decimal: str | None, names: Collection[int]
) -> list[Cells]:
    """Numbers stay text in the columns of `names`, and where the decimal mark is not known yet."""

    def read(width: int) -> list[Cells]:
        check_size("The file", 1, width)
        with pd.read_csv(
            _Rest(text, start),
            sep=separator,
            names=range(width),
            index_col=False,
            dtype=dict.fromkeys(names, object) if decimal else object,
            decimal=decimal or ".",
            na_values=NO_READING,
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=_CELLS_AT_A_TIME // width,
        ) as frames:
            pieces = [[_cells(column) for _, column in frame.items()] for frame in frames]
        return [_joined(column) for column in zip(*pieces, strict=True)]

    try:
        return read(width)
    except pd.errors.ParserError:  # a longer row further down
        return read(max(line.count(separator) for line in text.splitlines()) + 1)


def _joined(pieces: Sequence[Cells]) -> Cells:
    whole, at = np.empty(sum(map(len, pieces)), np.result_type(*pieces)), 0
    for piece in pieces:
        whole[at : at + len(piece)] = piece
        at += len(piece)
    return whole


def _cells(column: "pd.Series[float]") -> Cells:
    return column.to_numpy(float if column.dtype.kind in "fiub" else object)
