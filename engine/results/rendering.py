"""A result as the content of the file that an ending names. Each writer loads when it is needed."""

from collections.abc import Callable

from engine.inputs.problems import InputError
from engine.progress import Progress
from engine.results.blocks import Report, Section, Table, sheet_of
from engine.results.limits import ROWS_OF_A_SHEET
from engine.results.to_csv import to_csv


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
    from engine.results.to_pdf import to_pdf

    return to_pdf(pdf(), progress)


def table_file(table: Table, ending: str) -> bytes:
    """`ending` is `.csv` or `.xlsx`."""
    if ending == ".csv":
        return to_csv(table).encode()
    if len(table.columns[0].values) > ROWS_OF_A_SHEET:
        raise InputError(f"A sheet holds {ROWS_OF_A_SHEET:,} rows. Write a .csv file instead.")
    from engine.results.to_xlsx import to_xlsx

    return to_xlsx(Report("", [sheet_of(table)]))
