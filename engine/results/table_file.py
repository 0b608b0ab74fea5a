"""One table as a file of its own."""

from engine.inputs.problems import InputError
from engine.results.blocks import Report, Table, sheet_of
from engine.results.limits import ROWS_OF_A_SHEET
from engine.results.to_csv import to_csv


def table_file(table: Table, ending: str) -> bytes:
    """`ending` is `.csv` or `.xlsx`."""
    if ending == ".csv":
        return to_csv(table).encode()
    if len(table.columns[0].values) > ROWS_OF_A_SHEET:
        raise InputError(f"A sheet holds {ROWS_OF_A_SHEET:,} rows. Write a .csv file instead.")
    from engine.results.to_xlsx import to_xlsx

    return to_xlsx(Report("", [sheet_of(table)]))
