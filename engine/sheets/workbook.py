"""Reading a workbook's visible sheets without losing error cells or uncalculated formulas."""

import io
import re

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError
from python_calamine import SheetTypeEnum as SheetType
from python_calamine import SheetVisibleEnum as Visibility

from engine.files import unpack
from engine.inputs.problems import InputError, Problem, column_index
from engine.sheets.grid import MAX_ROWS, Grid, check_size

_FILLED_CELL_PAST_Z = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>')
_ROW_OF_CELL = re.compile(rb'<c r="[A-Z]+(\d+)"')
_FORMULA_WITHOUT_VALUE = re.compile(
    rb'<c (?![^>]*t="str")[^>]*><f[^>]*>(?:[^<]*</f>)?(?!<v>[^<])<[v/][^f]'
)


def read_workbook(content: bytes, name: str, max_rows: int = MAX_ROWS) -> list[Grid]:
    uncalculated = content.startswith(b"PK") and _inspect(content, name, max_rows)
    grids = []
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            for about in book.sheets_metadata:
                if about.typ == SheetType.WorkSheet and about.visible == Visibility.Visible:
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                    check_size(f"{name}, sheet {about.name},", sheet.height, sheet.width, max_rows)
                    rows = sheet.to_python(False, preserve_errors=True, empty_as_none=True)
                    cells: list[list[object]] = [
                        [c.value if type(c) is CellError else c for c in row] for row in rows
                    ]
                    grids.append(Grid(about.name, cells))
    except PasswordError as error:
        raise InputError(f"{name} has a password. Save a copy without one.") from error
    except CalamineError as error:
        raise InputError(f"{name} is damaged, or is not a workbook.") from error
    if uncalculated:
        _mark_uncalculated(content, grids)
    return grids


def _inspect(content: bytes, name: str, max_rows: int) -> bool:
    """Refuse a sheet too large to lay out in memory; tell whether a formula lacks its value."""
    uncalculated = False
    with unpack(content, name, "a workbook") as archive:
        for member in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member):
                xml = archive.read(member)
                last_cell = xml.rfind(b"<c ", 0, max(xml.rfind(b"</c>"), 0))
                last_row = _ROW_OF_CELL.match(xml, max(last_cell, 0))
                far = set(_FILLED_CELL_PAST_Z.findall(xml))
                widest = max((column_index(letters.decode()) + 1 for letters in far), default=26)
                check_size(name, int(last_row[1]) if last_row else 0, widest, max_rows)
                uncalculated |= b"<f" in xml and bool(_FORMULA_WITHOUT_VALUE.search(xml))
    return uncalculated


def _mark_uncalculated(content: bytes, grids: list[Grid]) -> None:
    """The fast reader shows these cells as blank; the slower one can find them."""
    import openpyxl

    formulas, saved = (
        openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=values)
        for values in (False, True)
    )
    message = "the formula has no saved value. Open the workbook in Excel and save it again."
    for grid in grids:
        pairs = zip(formulas[grid.name].iter_rows(), saved[grid.name].iter_rows(), strict=True)
        for row, (formula_cells, saved_cells) in enumerate(pairs):
            for column, (cell, result) in enumerate(zip(formula_cells, saved_cells, strict=True)):
                if cell.data_type == "f" and result.value is None and result.data_type != "str":
                    grid.rows.extend([] for _ in range(row + 1 - len(grid.rows)))
                    grid.rows[row].extend([None] * (column + 1 - len(grid.rows[row])))
                    grid.rows[row][column] = Problem(str(cell.value), message)
