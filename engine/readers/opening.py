"""Opening any table file as grids of raw cells."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from engine.files import MAX_FILE_BYTES, check_bytes, most_bytes, read_file, too_large, unpack
from engine.inputs.fields import as_text
from engine.inputs.numbers import starts_like_a_number
from engine.inputs.problems import InputError
from engine.inputs.words import key, natural_order
from engine.readers.answers import NO_ANSWERS, TableAnswers
from engine.readers.delimited import read_delimited
from engine.readers.grid import Grid

_COMPRESSED: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_is_not_data = re.compile(
    r"(?i)(?:^|/)(?:__MACOSX/|[.~]|(?:read[ _-]?me|lisez[ _-]?moi|licen[cs]e)[^/]*$)"
    r"|\.(?:pdf|docx?|rtf|html?|md|xslt?|xsd|css|js|json|png|jpe?g|gif|ini|db|url)$"
).search
"""What an archive holds beside its data: instructions, style sheets and a system's own files."""


class Member(NamedTuple):
    """A file, or one of the files in an archive."""

    name: str
    content: bytes


def read_grids(path: Path, answers: TableAnswers = NO_ANSWERS) -> list[Grid]:
    """Every sheet of every table in the file, or those that the user has named."""
    tables = read_tables(path)
    sheets = [sheet for member in tables for sheet in _sheets_of(member, among=len(tables))]
    named = {
        name: sheet for name in answers.sheets for sheet in sheets if key(sheet.name) == key(name)
    }
    answers.used.update(("--sheet", name) for name in named)
    return [table for sheet in named.values() or sheets for table in tables_of(sheet)]


def read_tables(path: Path) -> list[Member]:
    """A file, or an archive's tables. XML beside them, as Green Button's is, only repeats them."""
    members = read_members(path)
    tables = [one for one in members if not one.name.lower().endswith(".xml")] or members
    for name, content in tables:
        if not content or content.isspace():
            raise InputError(f"{name} is empty.")
    return tables


def _sheets_of(member: Member, among: int) -> list[Grid]:
    name, content = member
    if not is_workbook(content):
        return [read_delimited(content, name)]
    from engine.readers.workbook import read_workbook  # slow to load, and text does without

    sheets = read_workbook(content, name)
    return [replace(one, name=f"{name}: {one.name}") for one in sheets] if among > 1 else sheets


def is_workbook(content: bytes) -> bool:
    return content.startswith(_WORKBOOK_SIGNATURES)


def read_content(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """The bytes of a file that is to hold one table."""
    first, *others = read_members(path, limit)
    if others:
        raise InputError(f"{path.name} holds {len(others) + 1} files. Unpack it, and give them.")
    return first.content


def read_members(path: Path, limit: int = MAX_FILE_BYTES) -> list[Member]:
    """A file, decompressed if its name says so, or a zip archive's files of data in the order of
    their names. There is at least one. They are refused past the limit."""
    content, ending = read_file(path), path.suffix.lower()
    if ending == ".zip":
        return _unzipped(content, path.name, limit)
    if ending in _COMPRESSED:
        packed = len(content)
        try:
            stream = _COMPRESSED[ending](io.BytesIO(content))
            content = stream.read(min(limit, most_bytes(packed)) + 1)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise InputError(f"{path.name} is damaged, or is not a {ending} file.") from error
        check_bytes(path.name, packed, len(content))
    if len(content) > limit:
        raise too_large(path.name, limit)
    return [Member(path.name, content)]


def _unzipped(content: bytes, name: str, limit: int) -> list[Member]:
    with unpack(content, name, "a zip archive") as archive:
        files = [
            one for one in archive.infolist() if one.file_size and not _is_not_data(one.filename)
        ]
        if sum(one.file_size for one in files) > limit:
            raise too_large(name, limit)
        files.sort(key=lambda one: natural_order(one.filename))
        members = [Member(one.filename, archive.read(one)) for one in files]
    if not members:
        raise InputError(f"{name} holds no table.")
    return members if len(members) > 1 else [Member(name, members[0].content)]


# Tables one under another in a sheet, where the later ones have other columns or units.

_MOST_HEADERS = 200
Header = list[list[str]]
"""The keys of its one or two rows."""


def tables_of(grid: Grid) -> list[Grid]:
    """Each keeps the sheet's row numbers. Under the same header again, a table simply goes on."""
    headers: list[Header] = []
    first_cells: list[object] = []
    starts, gap = [0], 0
    for row, cells in enumerate(grid.rows):
        opens_filled = len(cells) > 1 and cells[0] and cells[1]  # nearly always, and quicker
        if not opens_filled and len(cells) - cells.count(None) - cells.count("") < 2:
            continue
        if (gap < row or not row or cells[0] in first_cells) and (header := _header_at(grid, row)):
            like = [earlier for earlier in headers if _resembles(header[0], earlier[0])]
            if like and header != like[-1]:
                starts.append(gap)
            if len(headers) < _MOST_HEADERS and like[-1:] != [header]:
                headers.append(header)
                first_cells += filter(None, cells[:1])
        gap = row + 1
    if len(starts) == 1:
        return [grid]
    return [_part(grid, start, end) for start, end in pairwise([*starts, len(grid.rows)])]


def _header_at(grid: Grid, row: int) -> Header:
    """One or two rows of words alone, over a row with numbers."""
    rows = [[as_text(cell) for cell in cells] for cells in grid.rows[row : row + 3]]
    numeric = [any(map(starts_like_a_number, texts)) for texts in rows]
    words = rows[: numeric.index(True)] if any(numeric) else []
    return [list(map(key, texts)) for texts in words if any(texts)]


def _resembles(row: list[str], earlier: list[str]) -> bool:
    own, other = set(row) - {""}, set(earlier) - {""}
    return 2 * len(own & other) >= max(len(own), len(other), 3)


def _part(grid: Grid, start: int, end: int) -> Grid:
    name = f"{grid.name} from row {start + 1}" if start else grid.name
    return replace(grid, name=name, rows=[[] for _ in range(start)] + grid.rows[start:end])
