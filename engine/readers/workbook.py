"""Workbooks as grids of raw cells, with what the fast reader does not tell."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import cast
from xml.sax import ContentHandler, SAXException
from xml.sax.xmlreader import AttributesImpl
from zipfile import ZipFile

from defusedxml import ElementTree
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, PasswordError
from python_calamine import SheetTypeEnum as SheetType
from python_calamine import SheetVisibleEnum as Visibility

from engine import apart
from engine.files import BYTES_OF_ANY_FILE, MAX_FILE_BYTES, check_bytes, unpack
from engine.inputs.numbers import is_zero_padded
from engine.inputs.problems import InputError, Problem, column_index
from engine.readers.grid import MAX_ROWS, Grid, Merge, Rows, check_size, put

# How far a small file may expand. What goes further is refused before it is laid out.

_CELLS_OF_ANY_FILE, _CELLS_PER_BYTE = 2_000_000, 20


@dataclass
class Allowance:
    """What the sheets of one workbook may hold together."""

    name: str
    file_bytes: int
    max_rows: int
    _cells: dict[str, int] = field(default_factory=dict)
    _characters: int = 0

    def reach(self, sheet: str, rows: int, columns: int) -> None:
        where = f"{self.name}, sheet {sheet},"
        check_size(where, rows, columns, self.max_rows)
        self._cells[sheet] = rows * columns
        if sum(self._cells.values()) > max(_CELLS_OF_ANY_FILE, _CELLS_PER_BYTE * self.file_bytes):
            raise InputError(
                f"{where} reaches row {rows:,}, far more than a file of its size can fill. "
                "Delete stray cells and repeated rows, or copy the table to a new file."
            )

    def add_text(self, characters: int) -> None:
        """A workbook stores a repeated text once."""
        self._characters += characters
        check_bytes(self.name, min(self.file_bytes, MAX_FILE_BYTES // 50), self._characters)


# A first pass over a workbook's XML: its size, and what the fast reader does not tell.

NO_SAVED_VALUE = "the formula has no saved value. Open the workbook in Excel and save it again."


@dataclass
class Scan:
    """Of one sheet."""

    cells: dict[tuple[int, int], str | Problem] = field(default_factory=dict)
    """By row and column: formulas with no saved value, and a 7 that is shown as 007."""
    merges: list[Merge] = field(default_factory=list)


# Scanning an OpenDocument spreadsheet, where one element may stand for a million cells.

_CELLS = ("table:table-cell", "table:covered-table-cell")


def scan_ods(archive: ZipFile, allowance: Allowance) -> dict[str, Scan]:
    from defusedxml import sax  # slow to load

    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise InputError(f"{allowance.name} has a password. Save a copy without one.")
    walk = _Walk(allowance)
    try:
        sax.parse(archive.open("content.xml"), walk, forbid_dtd=True)
    except SAXException as error:
        raise InputError(f"{allowance.name} is damaged, or is not a workbook.") from error
    return walk.scans


class _Walk(ContentHandler):
    """Follows the row and column through the elements, repeats included."""

    def __init__(self, allowance: Allowance) -> None:
        super().__init__()
        self.scans: dict[str, Scan] = {}
        self._allowance, self._sheet = allowance, ""
        self._row = self._column = self._width = self._reached = 0
        self._rows = self._columns = 1
        self._cell = AttributesImpl({})
        self._shown = ""

    def startElement(self, tag: str, attributes: AttributesImpl) -> None:
        if tag in _CELLS:
            self._cell, self._shown = attributes, ""
            self._columns = int(attributes.get("table:number-columns-repeated", "1"))
        elif tag == "table:table-row":
            self._column, self._rows = 0, int(attributes.get("table:number-rows-repeated", "1"))
        elif tag == "text:s":
            self._add_text(int(attributes.get("text:c", "1")))
        elif tag == "table:table":
            self._sheet = attributes.get("table:name", "")
            self._row = self._width = self._reached = 0
            self.scans[self._sheet] = Scan()

    def characters(self, text: str) -> None:
        self._shown = text
        self._add_text(len(text))

    def _add_text(self, characters: int) -> None:
        if characters > 100:
            self._allowance.add_text(characters * self._rows * self._columns)

    def endElement(self, tag: str) -> None:
        if tag in _CELLS:
            if self._shown or "office:value-type" in self._cell or "table:formula" in self._cell:
                self._note_cell()
            self._column += self._columns
            self._columns = 1
        elif tag == "table:table-row":
            self._row += self._rows
            self._rows = 1

    def _note_cell(self) -> None:
        row, column, cell, found = self._row, self._column, self._cell, self.scans[self._sheet]
        bottom, right = row + self._rows, column + self._columns
        if bottom > self._reached or right > self._width:
            self._reached, self._width = bottom, max(right, self._width)
            self._allowance.reach(self._sheet, bottom, self._width)
        if (spanned := int(cell.get("table:number-rows-spanned", "1"))) > 1:
            found.merges.append(Merge(column, row, row + spanned - 1))
        kind = cell.get("office:value-type")
        if "table:formula" in cell and not kind and "calcext:value-type" not in cell:
            found.cells[row, column] = Problem(cell["table:formula"], NO_SAVED_VALUE)
        elif kind == "float" and is_zero_padded(self._shown):
            places = ((r, c) for r in range(row, bottom) for c in range(column, right))
            found.cells |= dict.fromkeys(places, self._shown)


# Scanning an Excel workbook. Patterns search its sheets, as parsing them twice would be slow.

_PREFIX = re.compile(rb"<(\w+:)(?:worksheet|sst)\b")
_PLACE = re.compile(rb' r="([A-Z]+)(\d+)"')
_FILLED_CELL_PAST_Z = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_FORMULA = re.compile(rb"<f(?: [^>]*?)?(?:/>|>([^<]*)</f>)\s*(?:<v>([^<]*))?")
_MERGE = re.compile(rb'<mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_SHARED_TEXT = re.compile(rb't="s"[^>]*>\s*<v>(\d+)')


def scan_xlsx(archive: ZipFile, allowance: Allowance) -> dict[str, Scan]:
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
        scans[name] = found = Scan(merges=_xlsx_merges(xml))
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
    if not lengths or max(lengths) * xml.count(b't="s"') < BYTES_OF_ANY_FILE:
        return 0
    return sum(lengths[int(at)] * uses for at, uses in Counter(_SHARED_TEXT.findall(xml)).items())


def _xlsx_merges(xml: bytes) -> list[Merge]:
    return [
        Merge(column_index(letters.decode()), int(first) - 1, int(last) - 1)
        for letters, first, last in _MERGE.findall(xml, max(xml.rfind(b"</sheetData>"), 0))
    ]


def _uncalculated(xml: bytes, to_calculate: bool) -> list[tuple[bytes, Problem]]:
    """Programs that cannot calculate save no value, or 0 for all, and ask Excel to calculate."""
    unsaved, zeros = [], []
    for formula in _FORMULA.finditer(xml):
        if not formula[2]:
            unsaved.append(formula)
        elif to_calculate := to_calculate and formula[2] == b"0":
            zeros.append(formula)
    return [
        (tag, Problem(f"={html.unescape((formula[1] or b'').decode())}", NO_SAVED_VALUE))
        for formula in unsaved + (zeros if to_calculate else [])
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


# Reading a workbook's visible sheets without losing error cells or uncalculated formulas.

_MANY_BYTES = 400_000


def read_workbook(content: bytes, name: str, max_rows: int = MAX_ROWS) -> list[Grid]:
    return apart.call(len(content) > _MANY_BYTES, _read, content, name, max_rows)


def _read(content: bytes, name: str, max_rows: int) -> list[Grid]:
    allowance = Allowance(name, len(content), max_rows)
    scans = _scans(content, allowance)
    grids = []
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            for about in book.sheets_metadata:
                if about.typ == SheetType.WorkSheet and about.visible == Visibility.Visible:
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=not scans)
                    if sheet.end:
                        allowance.reach(about.name, sheet.end[0] + 1, sheet.end[1] + 1)
                    scan = scans.get(about.name, Scan()) if scans else Scan(merges=_merges(sheet))
                    grids.append(_grid(sheet, scan))
    except PasswordError as error:
        raise InputError(f"{name} has a password. Save a copy without one.") from error
    except CalamineError as error:
        raise InputError(f"{name} is damaged, or is not a workbook.") from error
    return grids


def _scans(content: bytes, allowance: Allowance) -> dict[str, Scan]:
    """None for the binary formats."""
    if not content.startswith(b"PK"):
        return {}
    with unpack(content, allowance.name, "a workbook") as archive:
        if "content.xml" in archive.namelist():
            return scan_ods(archive, allowance)
        return scan_xlsx(archive, allowance)


def _merges(sheet: CalamineSheet) -> list[Merge]:
    return [Merge(left, top, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges]


def _grid(sheet: CalamineSheet, scan: Scan) -> Grid:
    rows = cast("Rows", sheet.to_python(False, preserve_errors=True, empty_as_none=True))
    if CellError in map(type, chain.from_iterable(rows)):
        rows = [[cell.value if type(cell) is CellError else cell for cell in row] for row in rows]
    for (row, column), cell in scan.cells.items():
        put(rows, row, column, cell)
    return Grid(sheet.name, rows, merges=scan.merges)
