"""Reading CSV text, whatever its separator."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple, cast

from engine.inputs.problems import InputError
from engine.readers.grid import MAX_CELLS, Grid, check_size

_STRAY_NULS = 0.01
"""Of the characters. A database may leave one in a cell; a file with more is not text."""
_SEPARATORS = ",;\t|"
_GUARDED_FORMULA = re.compile(r"'+[=+\-@]")
_QUOTED_TEXT = re.compile(r'="([^"]*)"')
_MARKUP = re.compile(r"(?i)\s*<(\?xml|!doctype|html|table|head|meta|div|style)\b")


def decode(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes  # slow to load, and a workbook does without

    matches = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Windows-1252 comes last, since nearly any bytes fit it.
    decoded = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    text = str(decoded or "")
    if decoded is None or text.count("\0") > _STRAY_NULS * len(text):
        raise InputError(f"{name} is not a workbook, or CSV text in UTF-8, UTF-16 or Windows-1252.")
    if _MARKUP.match(text):
        raise InputError(
            f"{name} is a web page or XML, not a table. Open it in Excel and save it as .xlsx."
        )
    return text


def separator_of(text: str) -> str:
    """The one that puts most cells in rows of one width. Commas also stand in numbers and dates,
    so they yield to any other that holds for as many rows."""
    shapes = {separator: _commonest_shape(text[:60_000], separator) for separator in _SEPARATORS}
    enough_rows = max(shapes[","].rows, 2)
    rivals = [s for s in _SEPARATORS if s != "," and shapes[s].rows >= enough_rows]
    return max(rivals or _SEPARATORS, key=lambda separator: shapes[separator].worth)


def read_delimited(content: bytes, name: str) -> Grid:
    check_size(name, content.count(b"\n") or content.count(b"\r"), 1)
    text = decode(content, name)
    separator = separator_of(text)
    if text.count(separator) > MAX_CELLS:
        raise InputError(f"{name} has more than {MAX_CELLS:,} cells, which is the limit. Split it.")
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
    if ("'" in text and _GUARDED_FORMULA.search(text)) or '="' in text:
        rows = [list(map(unguarded, row)) for row in rows]
    return Grid(name, cast("list[list[object]]", rows), separator)


def unguarded(cell: str) -> str:
    """Without the apostrophe that keeps text from being run as a formula, or the `="007"` that
    keeps its zeros."""
    if quoted := _QUOTED_TEXT.fullmatch(cell):
        return quoted[1]
    return cell[1:] if _GUARDED_FORMULA.match(cell) else cell


class _Shape(NamedTuple):
    """So many rows of one width."""

    rows: int
    width: int

    @property
    def worth(self) -> int:
        """Many rows of one width tell more than a few wide ones."""
        return self.rows**2 * self.width


def _commonest_shape(sample: str, separator: str) -> _Shape:
    rows = islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), 100)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    shapes = (_Shape(count, width) for width, count in widths.items())
    return max(shapes, key=lambda shape: shape.worth, default=_Shape(0, 0))
