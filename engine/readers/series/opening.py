"""From a file of readings to a table of raw columns under its header."""

import csv
import datetime as dt
import io
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from engine.inputs.dates import (
    READ_YEAR_FIRST,
    SPREADSHEET_DAY_ZERO,
    YEARS,
    place_of_the_year,
    with_year_first,
)
from engine.inputs.fields import as_text
from engine.inputs.numbers import is_zero_padded
from engine.inputs.problems import InputError
from engine.inputs.words import listed, words
from engine.readers.delimited import decode, separator_of, unguarded
from engine.readers.grid import MAX_CELLS, MAX_COLUMNS, Grid, Rows, check_size, is_filled
from engine.readers.opening import Member
from engine.readers.series.cells import is_date, is_number
from engine.readers.series.header_row import Header, find_header, upright
from engine.readers.series.labels import is_bookkeeping, is_label
from engine.readers.series.numbers import NO_READING, settle_decimal, stated_decimal
from engine.readers.series.questions import SeriesAnswers
from engine.readers.series.table import Cells, Column, FileRemarks, Table
from engine.readers.series.titles import units_defined
from engine.site.series.channel import check_count

# Delimited text into columns, a piece at a time so that no step holds up the window.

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


# A CSV file or a workbook as tables. Text is split by pandas, so it may be very long.

_TOP_ROWS = MAX_COLUMNS + 200
"""A legend over the header has a row for each column."""
_TOP_CHARACTERS = 12_000_000
_ROWS_SAMPLED = 60
_DATES_SAMPLED = 2_000
_SIX_DIGITS = 10_100, 999_999
_ROWS_OF_A_SHEET = 1_048_576
_SHIFTED = "lies past the last column, so its row may have shifted"


def text_of(member: Member) -> str:
    name, content = member
    check_count(name, content.count(b"\n") - _TOP_ROWS)
    return decode(content, name)


def workbook_tables(member: Member, answers: SeriesAnswers, remarks: FileRemarks) -> list[Table]:
    from engine.readers.workbook import read_workbook  # slow to load, and text does without

    name, content = member
    tables, skipped = [], []
    for grid in read_workbook(content, name, _ROWS_OF_A_SHEET):
        sheet = replace(grid, name=f"{name}, sheet {grid.name}")
        if table := _grid_table(_turned(sheet, remarks) or sheet, answers, remarks):
            tables.append(table)
        elif any(map(is_filled, grid.rows[:_TOP_ROWS])):
            skipped.append(grid.name)
    if skipped:
        remarks.notes.append(f"{name}: sheets without readings: {listed(skipped)}.")
    return tables


def _turned(grid: Grid, remarks: FileRemarks) -> Grid | None:
    if len(grid.rows) >= _TOP_ROWS or not (rows := upright(grid.rows)):
        return None
    remarks.notes.append(
        f"{grid.name} has its dates along a row, so it was turned on its side. Any cell is named "
        "by its place after turning."
    )
    return replace(grid, rows=rows, merges=())


def _grid_table(grid: Grid, answers: SeriesAnswers, remarks: FileRemarks) -> Table | None:
    top = grid.rows[:_TOP_ROWS]
    if not (header := find_header(top)):
        return None
    _check_size(grid.name, top, header, len(grid.rows))
    labels = {m.column for m in grid.merges if type(grid.cell(m.first, m.column)) is not float}
    rows = grid.unmerged(header.first_row, labels).rows
    body = pd.DataFrame(rows[header.first_row :], dtype=object)
    table = _table(grid.name, [_of_workbook(body[column]) for column in body], top, header, remarks)
    return replace(table, decimal=settle_decimal(table, answers.decimal, grid.separator))


def _of_workbook(column: "pd.Series[float]") -> Cells:
    if pd.api.types.infer_dtype(column) in ("floating", "integer", "mixed-integer-float", "empty"):
        return column.to_numpy(float, na_value=np.nan)
    return column.mask(column.isna() | (column == ""), np.nan).to_numpy(object)


def text_tables(text: str, name: str, answers: SeriesAnswers, remarks: FileRemarks) -> list[Table]:
    if text.startswith("LOCATION,") and "DESIGN CONDITIONS" in text[:1_000]:
        raise InputError(
            f"{name} is a typical year. Readings need the weather that really occurred: "
            "download it from Environment Canada or NOAA."
        )
    stream = io.StringIO(text[:_TOP_CHARACTERS], newline="")
    try:
        separator = separator_of(text)
        reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
        top: Rows = []
        ends = [0]
        for row in islice(reader, _TOP_ROWS):
            top.append(list(row))
            ends.append(stream.tell())
        is_whole = len(text) <= _TOP_CHARACTERS
        if is_whole and (turned := _turned(Grid(name, top, separator), remarks)):
            return list(filter(None, [_grid_table(turned, answers, remarks)]))
        if not (header := find_header(top)):
            return []
        _check_size(name, top, header, text.count("\n") or text.count("\r"))
        sample = top[header.first_row :][:_ROWS_SAMPLED]
        decimal = stated_decimal([str(cell) for row in sample for cell in row], separator)
        width = max(map(len, top[header.top :]))
        padded = {at for row in sample for at, cell in enumerate(row) if is_zero_padded(str(cell))}
        names = [at for at, title in enumerate(header.names) if at in padded and is_label(title)]
        cells = split(text, ends[header.first_row], separator, width, decimal, names)
    except (csv.Error, pd.errors.ParserError) as error:
        found = re.search(r"row (\d+)", str(error))
        where = f", row {int(found[1]) + header.first_row + 1}" if found and header else ""
        raise InputError(f"{name}{where}: a quotation mark is not closed.") from error
    table = _table(name, cells, top, header, remarks)
    table = replace(table, decimal=decimal or settle_decimal(table, answers.decimal, separator))
    return [_without_shifted(table, header.width)]


def _check_size(name: str, top: Rows, header: Header, rows: int) -> None:
    """From the first rows alone, so that the refusal is quick."""
    sample = top[header.first_row :][:_ROWS_SAMPLED]
    width = max(map(len, sample))
    numeric = {at for row in sample for at, cell in enumerate(row) if is_number(cell)}
    numeric -= {at for at, title in enumerate(header.names) if is_bookkeeping(title)}
    check_count(name, (rows - header.first_row - _ROWS_SAMPLED) * len(numeric))
    check_size(name, 1, width)
    if rows * width > 2 * MAX_CELLS:
        raise InputError(f"{name} has more than {2 * MAX_CELLS:,} cells. Export fewer columns.")


def _table(name: str, cells: list[Cells], top: Rows, header: Header, remarks: FileRemarks) -> Table:
    above = top[: header.top]
    legend = {
        texts[0].rstrip(":"): ":".join(filter(None, texts[1:3] if len(texts) > 3 else texts[1:2]))
        for row in above
        if len(texts := [as_text(cell) for cell in row]) > 1
        if re.fullmatch(r"(?i)point[ _]?\d+:?", texts[0])
    }
    blanks = [""] * len(cells)
    names = (unguarded(" ".join((legend.get(n) or n).split())) for n in header.names + blanks)
    cells = list(map(_with_dates_parted, cells, header.names + blanks))
    cells = [_with_full_years(its, name, remarks) for its in cells]
    defined = units_defined(above)
    written = zip(header.units + blanks, header.names + blanks, strict=False)
    units = (unit or defined.get(title, "") for unit, title in written)
    columns = list(map(Column, range(len(cells)), names, cells, units))
    rows = np.arange(len(cells[0])) + header.first_row + 1
    return Table(name, columns, rows, top, remarks, above)


def _with_dates_parted(cells: Cells, header: str) -> Cells:
    """071524 as 07/15/24. It looks like a spreadsheet's day, but its days are a hundred apart, or
    it is far in the future."""
    if cells.dtype != float or "date" not in words(header):
        return cells
    days = np.unique(cells[~np.isnan(cells)])
    if not len(days) or (days % 1).any() or days[0] < _SIX_DIGITS[0] or days[-1] > _SIX_DIGITS[1]:
        return cells
    if np.isin(days // 100, YEARS).all() and np.isin(days % 100, range(1, 13)).all():
        return cells  # 201207 is a month
    next_year = (dt.date.today() - SPREADSHEET_DAY_ZERO).days + 366
    if days[0] < next_year and not (len(days) > 1 and np.mean(np.diff(days) % 100 == 0) > 0.8):
        return cells
    parted = {day: "/".join(re.findall("..", f"{day:06.0f}")) for day in days}
    return np.array([parted.get(cell, np.nan) for cell in cells], object)


def _with_full_years(cells: Cells, name: str, remarks: FileRemarks) -> Cells:
    sample = cells[:: len(cells) // _DATES_SAMPLED + 1]
    dated = cells.dtype == object and any(map(is_date, sample[sample == sample][:_ROWS_SAMPLED]))
    if not dated or place_of_the_year(sample) != "first":
        return cells
    remarks.notes.append(f"{name}: {READ_YEAR_FIRST}")
    return np.array(list(map(with_year_first, cells)), object)


def _without_shifted(table: Table, width: int) -> Table:
    """A few rows that are longer than the header hold a stray separator."""
    shifted = np.zeros(len(table.rows), bool)
    for column in table.columns[width:] if width else ():
        if (stray := column.filled & ~shifted).sum() * 2 > len(shifted):
            if all(as_text(c).lstrip("-").isdigit() for c in _last_two(table, width)):
                raise InputError(
                    f"{table.place(int(stray.argmax()), column)}: the rows are longer than the "
                    "header. If commas are decimal marks, save the file with semicolons."
                )
            return table
        table.remarks.bad_cells(table, column, stray, _SHIFTED)
        shifted |= stray
    return table.part(~shifted) if shifted.any() else table


def _last_two(table: Table, width: int) -> list[object]:
    """Some cells on either side of the header's end."""
    return [cell for column in table.columns[width - 1 : width + 1] for cell in column.sample()]
