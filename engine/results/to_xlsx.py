"""A report as a workbook: one sheet for each section."""

import io
import math
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxturbo

from engine import apart
from engine.inputs.problems import Value, column_letter
from engine.results.blocks import (
    Block,
    Chart,
    Column,
    Headline,
    Message,
    Pictures,
    Report,
    Subheading,
    Table,
)
from engine.results.palette import LIGHT

_HEADER = {"bold": True, "font_color": LIGHT.paper, "bg_color": LIGHT.estimated, "wrap_text": True}
_TITLE: dict[str, Any] = {"bold": True, "font_size": 12, "font_color": LIGHT.estimated}
_PAGE_WIDTHS = (42, 22, 20, 20, 20, 20)
_CHART_INCHES, _CHART_ROWS = (6.4, 3.0), 15
_LONGEST_CELL = 32_767
_MANY_CELLS = 80_000


def to_xlsx(report: Report) -> bytes:
    """A section that is one table becomes a plain data sheet, with its header in row 1."""
    tables = [b for section in report.sections for b in section.blocks if isinstance(b, Table)]
    cells = sum(len(column.values) for table in tables for column in table.columns)
    return apart.call(cells > _MANY_CELLS, _write, report)


def _write(report: Report) -> bytes:
    sheets: list[Any] = []
    with tempfile.TemporaryDirectory() as folder:
        for section in report.sections:
            if len(section.blocks) == 1 and isinstance(table := section.blocks[0], Table):
                frame, options = _data_sheet(table)
            else:
                page = _Page(Path(folder) / str(len(sheets)))
                for block in section.blocks:
                    page.add(block)
                frame, options = pd.DataFrame(), page.options
            sheets.append((frame, section.title, options))
        buffer = io.BytesIO()
        xlsxturbo.dfs_to_xlsx(sheets, buffer, compression_level=2)
    return buffer.getvalue()


def _number_format(decimals: int) -> str:
    return f"#,##0.{'0' * decimals}".rstrip(".")


def _fitted(value: Value | None) -> Value | None:
    return value[:_LONGEST_CELL] if type(value) is str else value


def _cells(column: Column) -> Sequence[Value | None]:
    has_text = str in set(map(type, column.values))
    return list(map(_fitted, column.values)) if has_text else column.values


def _width(column: Column) -> int:
    longest = max((len(v) for v in column.values[:500] if isinstance(v, str)), default=0)
    return min(max(longest, min(len(column.header), 24), 8) + 4, 90)


def _data_sheet(table: Table) -> tuple[pd.DataFrame, dict[str, Any]]:
    columns = table.columns
    frame = pd.DataFrame({c.header: _cells(c) for c in columns}, dtype=object)
    return frame, {
        "header_format": _HEADER | {"align_horizontal": "center"},
        "freeze_panes": (1, 1),
        "autofilter": not frame.empty,
        "column_widths": {index: _width(column) for index, column in enumerate(columns)},
        "column_formats": {
            c.header: {"num_format": _number_format(c.decimals)}
            for c in columns
            if c.decimals is not None and c.values.count(None) < len(c.values)
        },
        "comments": {f"{column_letter(i)}1": c.help for i, c in enumerate(columns) if c.help},
    }


class _Page:
    """Blocks set one under another on a sheet."""

    def __init__(self, picture_stem: Path) -> None:
        self._picture_stem = picture_stem
        self._row = 0
        self.options: dict[str, Any] = {
            "header": False,
            "column_widths": dict(enumerate(_PAGE_WIDTHS)),
            "row_heights": {},
            "merged_ranges": [],
            "cells": {},
            "images": {},
        }

    def add(self, block: Block) -> None:
        if isinstance(block, Message):
            self._prose(
                block.text, font_color=LIGHT.warning if block.level == "warning" else LIGHT.ink
            )
        elif isinstance(block, Subheading):
            self._prose(block.text, **_TITLE)
        elif isinstance(block, Pictures):
            self._prose("Photos: " + "; ".join(picture.caption for picture in block.pictures))
        elif isinstance(block, Headline):
            for figure in block.figures:
                self._cell(0, figure.label, bold=True)
                self._cell(1, f"{figure.value} {figure.unit}", bold=True)
                self._prose(figure.detail, first_column=2)
            self._prose(block.sentence)
        else:
            self._prose(block.title, **_TITLE)
            if isinstance(block, Chart):
                self._chart(block)
            else:
                self._table(block)
            self._prose(block.note, font_color=LIGHT.muted)
        self._row += 1

    def _cell(self, column: int, value: Value | None, **style: object) -> None:
        cell = {"value": _fitted(value), "format": {"align_vertical": "top", **style}}
        self.options["cells"][f"{column_letter(column)}{self._row + 1}"] = cell

    def _prose(self, text: str, first_column: int = 0, **style: object) -> None:
        if text:
            row, last = self._row + 1, column_letter(len(_PAGE_WIDTHS) - 1)
            cells = f"{column_letter(first_column)}{row}:{last}{row}"
            style = {
                "wrap_text": True,
                "align_vertical": "top",
                "align_horizontal": "left",
                **style,
            }
            self.options["merged_ranges"].append((cells, _fitted(text), style))
            lines = math.ceil(len(text) / sum(_PAGE_WIDTHS[first_column:]))
            self.options["row_heights"][self._row] = min(15 * lines + 2, 400)
            self._row += 1

    def _table(self, table: Table) -> None:
        if not table.has_header:
            for label, text in table.rows():
                self._cell(0, label, font_color=LIGHT.muted, wrap_text=True)
                self._prose(text or " ", first_column=1)
            return
        for index, column in enumerate(table.columns):
            side = "right" if column.aligned_right else "left"
            self._cell(index, column.header, align_horizontal=side, **_HEADER)
        self._end_row([column.header for column in table.columns])
        for values in zip(*(column.values for column in table.columns), strict=True):
            for index, (column, value) in enumerate(zip(table.columns, values, strict=True)):
                style = {"align_horizontal": "right" if column.aligned_right else "left"}
                if column.decimals is not None:
                    style["num_format"] = _number_format(column.decimals)
                self._cell(index, value, wrap_text=True, **style)
            self._end_row([value if isinstance(value, str) else "" for value in values])

    def _end_row(self, texts: list[str]) -> None:
        """Spreadsheets do not fit a row to its wrapped text until it is edited."""
        lines = max(
            math.ceil((len(text) + 2) / width)
            for text, width in zip(texts, _PAGE_WIDTHS, strict=False)
        )
        self.options["row_heights"][self._row] = 15 * lines
        self._row += 1

    def _chart(self, chart: Chart) -> None:
        from engine.results import charts  # a survey's workbook has none: spare it the import

        picture = self._picture_stem.with_suffix(f".{self._row}.png")
        picture.write_bytes(charts.to_png(chart, _CHART_INCHES))
        self.options["images"][f"A{self._row + 1}"] = {
            "path": str(picture),
            "alt_text": chart.title,
        }
        self._row += _CHART_ROWS
