"""Opening any table file as grids of raw cells."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from engine.files import MAX_FILE_BYTES, check_bytes, most_bytes, read_file, too_large, unpack
from engine.inputs.problems import InputError
from engine.readers.delimited import read_delimited
from engine.readers.grid import Grid
from engine.readers.importing import tables_of
from engine.readers.workbook import read_workbook

_COMPRESSED: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_grids(path: Path) -> list[Grid]:
    content = read_content(path)
    if not content or content.isspace():
        raise InputError(f"{path.name} is empty.")
    if is_workbook(content):
        sheets = read_workbook(content, path.name)
    else:
        sheets = [read_delimited(content, path.name)]
    return [table for sheet in sheets for table in tables_of(sheet)]


def is_workbook(content: bytes) -> bool:
    return content.startswith(_WORKBOOK_SIGNATURES)


def read_content(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's bytes, decompressed if its name says so, and refused past the limit."""
    content, ending = read_file(path), path.suffix.lower()
    if ending == ".zip":
        with unpack(content, path.name, "a zip archive of one table") as archive:
            (table,) = (
                m for m in archive.namelist() if not m.endswith("/") and "__MACOSX" not in m
            )
            if archive.getinfo(table).file_size > limit:
                raise too_large(path.name, limit)
            content = archive.read(table)
    elif ending in _COMPRESSED:
        packed = len(content)
        try:
            stream = _COMPRESSED[ending](io.BytesIO(content))
            content = stream.read(min(limit, most_bytes(packed)) + 1)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise InputError(f"{path.name} is damaged, or is not a {ending} file.") from error
        check_bytes(path.name, packed, len(content))
    if len(content) > limit:
        raise too_large(path.name, limit)
    return content
