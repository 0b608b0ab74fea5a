"""Reading CSV text, whatever its separator."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import cast

from charset_normalizer import from_bytes

from engine.inputs.problems import InputError
from engine.sheets.grid import Grid, check_size

_SEPARATORS = ",;\t|"
_GUARDED_FORMULA = re.compile(r"'+[=+\-@]")


def decode(content: bytes, name: str) -> str:
    matches = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Windows-1252 comes last, since nearly any bytes fit it.
    decoded = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    text = str(decoded or "")
    if decoded is None or "\0" in text:
        raise InputError(f"{name} is not a workbook, or CSV text in UTF-8, UTF-16 or Windows-1252.")
    return text


def separator_of(text: str) -> str:
    return max(_SEPARATORS, key=lambda s: _regularity(text[:60_000], s))


def read_delimited(content: bytes, name: str) -> Grid:
    check_size(name, content.count(b"\n"), 1)
    text = decode(content, name)
    separator = separator_of(text)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows: list[list[str]] = []
    try:
        for row in reader:
            rows.append(row)
    except csv.Error as error:
        raise InputError(
            f"{name}, row {len(rows) + 1}: a quotation mark is not closed, or text follows it."
        ) from error
    check_size(name, len(rows), max(map(len, rows), default=0))
    if _GUARDED_FORMULA.search(text):
        rows = [list(map(unguarded, row)) for row in rows]
    return Grid(name, cast("list[list[object]]", rows), separator)


def unguarded(cell: str) -> str:
    """Without the apostrophe that keeps text from being run as a formula."""
    return cell[1:] if _GUARDED_FORMULA.match(cell) else cell


def _regularity(sample: str, separator: str) -> int:
    """How many cells lie in rows of one common width. Titles and decimal commas lose by it."""
    rows = islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), 100)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max((count * count * width for width, count in widths.items()), default=0)
