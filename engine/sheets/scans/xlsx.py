"""Scanning an Excel workbook. Patterns search its sheets, as parsing them twice would be slow."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from engine.inputs.problems import InputError, Problem, column_index
from engine.sheets.expansion import BYTES_OF_ANY_FILE, Allowance
from engine.sheets.grid import Merge
from engine.sheets.scans import NO_SAVED_VALUE, Scan

_PREFIX = re.compile(rb"<(\w+:)(?:worksheet|sst)\b")
_PLACE = re.compile(rb' r="([A-Z]+)(\d+)"')
_FILLED_CELL_PAST_Z = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_FORMULA = re.compile(rb"<f(?: [^>]*?)?(?:/>|>([^<]*)</f>)\s*(?:<v>([^<]*))?")
_MERGE = re.compile(rb'<mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_SHARED_TEXT = re.compile(rb't="s"[^>]*>\s*<v>(\d+)')


def scan(archive: ZipFile, allowance: Allowance) -> dict[str, Scan]:
    members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

    def part(name: str) -> bytes:
        xml = archive.read(members[name.lower()]) if name.lower() in members else b"<none/>"
        if prefix := _PREFIX.search(xml, 0, 1_000):
            return xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
        return xml

    book = part("xl/workbook.xml")
    try:
        sheets = list(_sheets(book, part("xl/_rels/workbook.xml.rels")))
        padded = _padded_styles(part("xl/styles.xml"))
    except ElementTree.ParseError as error:
        raise InputError(f"{allowance.name} is damaged, or is not a workbook.") from error
    lengths = list(map(len, part("xl/sharedStrings.xml").split(b"<si")[1:]))
    scans = {}
    for name, member in sheets:
        xml = part(member)
        allowance.reach(name, *_extent(xml))
        allowance.add_text(_shared_characters(xml, lengths))
        scans[name] = found = Scan(merges=_merges(xml))
        cells: list[tuple[bytes, str | Problem]] = [*_padded(xml, padded)]
        cells += _uncalculated(xml, b"fullCalcOnLoad" in book)
        for tag, cell in cells:
            if place := _PLACE.search(tag):
                found.cells[int(place[2]) - 1, column_index(place[1].decode())] = cell
            elif isinstance(cell, Problem):
                raise InputError(f"{allowance.name}, sheet {name}, “{cell.text}”: {cell.message}")
    return scans


def _sheets(book: bytes, links: bytes) -> Iterator[tuple[str, str]]:
    """The name and the member of each visible one."""
    targets = {link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(links)}
    for sheet in ElementTree.fromstring(book).iterfind("{*}sheets/{*}sheet"):
        if sheet.get("state", "visible") == "visible":
            target = targets[next((v for k, v in sheet.items() if k.endswith("}id")), None)]
            yield sheet.get("name", ""), f"xl/{target.lstrip('/').removeprefix('xl/')}"


def _tag_before(xml: bytes, at: int) -> bytes:
    """The opening tag of the cell that holds that byte."""
    start = max(xml.rfind(opening, max(at - 1_000, 0), at) for opening in (b"<c ", b"<c>"))
    return xml[start : xml.find(b">", start)] if start >= 0 else b""


def _extent(xml: bytes) -> tuple[int, int]:
    """Of the cells that hold something. Up to Z, the width does not matter."""
    last = _PLACE.search(xml, max(xml.rfind(b"<c ", 0, max(xml.rfind(b"</c>"), 0)), 0))
    rows = int(last[2]) if last and b"</c>" in xml else xml.count(b"<row>")
    far = set(_FILLED_CELL_PAST_Z.findall(xml))
    return rows, max((column_index(letters.decode()) + 1 for letters in far), default=26)


def _shared_characters(xml: bytes, lengths: list[int]) -> int:
    """Counted only where they could be too many."""
    if max(lengths, default=0) * xml.count(b't="s"') < BYTES_OF_ANY_FILE:
        return 0
    return sum(lengths[int(at)] * uses for at, uses in Counter(_SHARED_TEXT.findall(xml)).items())


def _merges(xml: bytes) -> list[Merge]:
    return [
        Merge(column_index(letters.decode()), int(first) - 1, int(last) - 1)
        for letters, first, last in _MERGE.findall(xml, max(xml.rfind(b"</sheetData>"), 0))
    ]


def _uncalculated(xml: bytes, to_calculate: bool) -> list[tuple[bytes, Problem]]:
    """Programs that cannot calculate save no value, or 0 for all, and ask Excel to calculate."""
    unsaved, zeros = [], []
    for formula in _FORMULA.finditer(xml) if b"<f" in xml else ():
        if not formula[2]:
            unsaved.append(formula)
        elif to_calculate := to_calculate and formula[2] == b"0":
            zeros.append(formula)
    return [
        (tag, Problem(f"={html.unescape((formula[1] or b'').decode())}", NO_SAVED_VALUE))
        for formula in unsaved + zeros * to_calculate
        if b't="str"' not in (tag := _tag_before(xml, formula.start()))
    ]


def _padded_styles(styles: bytes) -> dict[int, int]:
    """The digits shown by each style with a format like 000."""
    root = ElementTree.fromstring(styles)
    digits = {
        form.get("numFmtId"): len(code)
        for form in root.iterfind("{*}numFmts/{*}numFmt")
        if re.fullmatch("00+", code := form.get("formatCode", ""))
    }
    formats = enumerate(style.get("numFmtId") for style in root.iterfind("{*}cellXfs/{*}xf"))
    return {at: digits[form] for at, form in formats if form in digits}


def _padded(xml: bytes, styles: dict[int, int]) -> Iterator[tuple[bytes, str]]:
    for style, digits in styles.items():
        for cell in re.finditer(rb' s="%d"[^>/]*><v>(\d{1,%d})</v>' % (style, digits - 1), xml):
            tag = _tag_before(xml, cell.start(1))
            if b' t="' not in tag or b' t="n"' in tag:
                yield tag, cell[1].decode().zfill(digits)
