"""Scanning an OpenDocument spreadsheet, where one element may stand for a million cells."""

import re
from xml.parsers import expat
from zipfile import ZipFile

from engine.inputs.problems import InputError, Problem
from engine.sheets.expansion import Allowance
from engine.sheets.grid import Merge
from engine.sheets.scans import NO_SAVED_VALUE, Scan

_CELLS = ("table:table-cell", "table:covered-table-cell")
_is_padded = re.compile(r"0\d+").fullmatch


def scan(archive: ZipFile, allowance: Allowance) -> dict[str, Scan]:
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise InputError(f"{allowance.name} has a password. Save a copy without one.")
    walk, parser = _Walk(allowance), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = walk.start, walk.end
    parser.CharacterDataHandler = walk.text
    try:
        parser.ParseFile(archive.open("content.xml"))
    except expat.ExpatError as error:
        raise InputError(f"{allowance.name} is damaged, or is not a workbook.") from error
    return walk.scans


class _Walk:
    """Follows the row and column through the elements, repeats included."""

    def __init__(self, allowance: Allowance) -> None:
        self.scans: dict[str, Scan] = {}
        self._allowance, self._sheet = allowance, ""
        self._row = self._column = self._width = self._reached = 0
        self._rows = self._columns = 1
        self._cell: dict[str, str] = {}
        self._shown = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _CELLS:
            self._cell, self._shown = attributes, ""
            self._columns = int(attributes.get("table:number-columns-repeated", 1))
        elif tag == "table:table-row":
            self._column, self._rows = 0, int(attributes.get("table:number-rows-repeated", 1))
        elif tag == "text:s":
            self._add_text(int(attributes.get("text:c", 1)))
        elif tag == "table:table":
            self._sheet = attributes.get("table:name", "")
            self._row = self._width = self._reached = 0
            self.scans[self._sheet] = Scan()

    def text(self, text: str) -> None:
        self._shown = text
        self._add_text(len(text))

    def _add_text(self, characters: int) -> None:
        if characters > 100:
            self._allowance.add_text(characters * self._rows * self._columns)

    def end(self, tag: str) -> None:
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
        if (spanned := int(cell.get("table:number-rows-spanned", 1))) > 1:
            found.merges.append(Merge(column, row, row + spanned - 1))
        kind = cell.get("office:value-type")
        if "table:formula" in cell and not kind and "calcext:value-type" not in cell:
            found.cells[row, column] = Problem(cell["table:formula"], NO_SAVED_VALUE)
        elif kind == "float" and _is_padded(self._shown):
            places = ((r, c) for r in range(row, bottom) for c in range(column, right))
            found.cells |= dict.fromkeys(places, self._shown)
