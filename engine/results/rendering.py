"""A result as the content of the file that an ending names. Each writer loads when it is needed."""

import codecs
import csv
import io
import re
from collections.abc import Callable

from engine.inputs.problems import InputError, Value
from engine.progress import Progress
from engine.results.blocks import Report, Section, Table, sheet_of

ROWS_OF_A_SHEET = 1_048_575
"""Under its header."""


def check_pdf_size(count: int, most: int, things: str) -> None:
    if count > most:
        raise InputError(
            f"A PDF holds at most {most:,} {things}, and this one would have {count:,}. "
            "Export a workbook instead."
        )


_READ_AS_FORMULA = re.compile(r"(?![-+]?\d*\.?\d+$)'*[=+\-@\t\r]")


def to_csv(table: Table) -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(column.header for column in table.columns)
    writer.writerows(zip(*(map(_as_data, column.values) for column in table.columns), strict=True))
    return buffer.getvalue()


def for_a_spreadsheet(content: bytes, ending: str) -> bytes:
    """Excel reads a CSV file's accents only if the file starts with a byte-order mark."""
    return codecs.BOM_UTF8 + content if ending == ".csv" and not content.isascii() else content


def _as_data(value: Value | None) -> Value | None:
    """An apostrophe keeps a spreadsheet from running a user's text; importing takes it off."""
    return f"'{value}" if isinstance(value, str) and _READ_AS_FORMULA.match(value) else value


def as_file(
    ending: str,
    summary: Callable[[], Table],
    workbook: Callable[[], list[Section]],
    pdf: Callable[[], Report],
    progress: Progress,
) -> bytes:
    if ending == ".csv":
        return to_csv(summary()).encode()
    if ending == ".xlsx":
        from engine.results.to_xlsx import to_xlsx

        progress(0.6, "Writing the workbook")
        return to_xlsx(Report("", workbook()))
    return document(pdf(), ending, progress)


def document(report: Report, ending: str, progress: Progress) -> bytes:
    """`ending` is `.pdf` or `.docx`."""
    if ending == ".docx":
        from engine.results.to_docx import to_docx

        return to_docx(report, progress)
    from engine.results.to_pdf import to_pdf

    return to_pdf(report, progress)


def table_file(table: Table, ending: str) -> bytes:
    """`ending` is `.csv` or `.xlsx`."""
    if ending == ".csv":
        return to_csv(table).encode()
    if len(table.columns[0].values) > ROWS_OF_A_SHEET:
        raise InputError(f"A sheet holds {ROWS_OF_A_SHEET:,} rows. Write a .csv file instead.")
    from engine.results.to_xlsx import to_xlsx

    return to_xlsx(Report("", [sheet_of(table)]))
