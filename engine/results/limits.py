"""How much a PDF and a sheet may hold."""

from engine.inputs.problems import InputError

ROWS_OF_A_SHEET = 1_048_575
"""Under its header."""


def check_pdf_size(count: int, most: int, things: str) -> None:
    if count > most:
        raise InputError(
            f"A PDF holds at most {most:,} {things}, and this one would have {count:,}. "
            "Export a workbook instead."
        )
