"""A blank survey workbook with drop-downs, units and help, made from the field declarations."""

import io
from dataclasses import replace

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from engine.inputs.fields import Choice, Field
from engine.inputs.numeric_fields import Number, Year
from engine.inputs.problems import column_letter
from engine.inputs.schema import Schema
from engine.inputs.units import UnitSystem

_LAST_CHECKED_ROW = 20_001


def blank_template(schema: Schema, system: UnitSystem) -> bytes:
    schema = replace(schema, fields=tuple(field for field in schema if field.in_template))
    book = Workbook()
    entries = book.worksheets[0]
    entries.title = f"{schema.noun.capitalize()}s"
    _write_help(book.create_sheet("Help"), schema, system)
    lists = book.create_sheet("Lists")
    lists.sheet_state = "hidden"
    _write_header(entries, [f.header(system) for f in schema], [f.needed for f in schema])
    for index, field in enumerate(schema):
        letter = column_letter(index)
        labels = list(field.labels.values()) if isinstance(field, Choice) else []
        for row, label in enumerate(labels, 1):
            lists[f"{letter}{row}"] = label
        check = _check(field, system, f"Lists!${letter}$1:${letter}${len(labels)}")
        check.add(f"{letter}2:{letter}{_LAST_CHECKED_ROW}")
        entries.add_data_validation(check)
        column = entries.column_dimensions[letter]
        column.width = max(15, *(len(text) + 2 for text in (field.label, *labels)))
        if not isinstance(field, Number | Year | Choice):
            column.number_format = "@"  # so that 007 stays 007
    entries.freeze_panes = "B2"
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _check(field: Field, system: UnitSystem, choices: str) -> DataValidation:
    check = DataValidation(
        allow_blank=True,
        showInputMessage=True,
        showErrorMessage=True,
        errorStyle="warning",
        promptTitle=field.label[:32],
        prompt=field.help[:255],
        error=f"Expected: {field.accepts(system)}"[:255],
    )
    if isinstance(field, Choice):
        check.type, check.formula1 = "list", choices
    elif isinstance(field, Number | Year):
        check.type, check.operator = "decimal", "between"
        check.formula1, check.formula2 = (
            str(field.export(float(limit), system)) for limit in (field.low, field.high)
        )
    return check


def _write_header(sheet: Worksheet, labels: list[str], strong: list[bool]) -> None:
    sheet.append(labels)
    sheet.row_dimensions[1].height = 32
    for cell, is_strong in zip(sheet[1], strong, strict=True):
        cell.font = Font(bold=True, color="FFFFFF" if is_strong else "1D2A30")
        cell.fill = PatternFill("solid", fgColor="14606E" if is_strong else "DCE9EC")
        cell.alignment = Alignment(wrap_text=True, vertical="center")


def _write_help(sheet: Worksheet, schema: Schema, system: UnitSystem) -> None:
    _write_header(sheet, ["Column", "Needed", "What it is", "What to enter"], [True] * 4)
    for field in schema:
        needed = "Yes" if field.needed else None
        sheet.append([field.header(system), needed, field.help, field.accepts(system)])
    sheet.append([])
    advice = f"One {schema.noun} a row. Fill the dark columns; leave blank what you do not know."
    sheet.append([None, None, advice])
    for letter, width in zip("ABCD", (28, 10, 64, 64), strict=True):
        sheet.column_dimensions[letter].width = width
    for row in sheet.iter_rows(min_row=2):
        for cell in row:
            cell.alignment = Alignment(wrap_text=True, vertical="top")
    sheet.freeze_panes = "A2"
