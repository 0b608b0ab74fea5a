"""Reading a workbook's visible sheets without losing error cells or uncalculated formulas."""

import io

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, PasswordError
from python_calamine import SheetTypeEnum as SheetType
from python_calamine import SheetVisibleEnum as Visibility

from engine import apart
from engine.inputs.problems import InputError
from engine.sheets.expansion import Allowance, unpack_table
from engine.sheets.grid import MAX_ROWS, Grid, Merge, put
from engine.sheets.scans import Scan, ods, xlsx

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
    with unpack_table(content, allowance.name, "a workbook") as archive:
        if "content.xml" in archive.namelist():
            return ods.scan(archive, allowance)
        return xlsx.scan(archive, allowance)


def _merges(sheet: CalamineSheet) -> list[Merge]:
    return [Merge(left, top, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges]


def _grid(sheet: CalamineSheet, scan: Scan) -> Grid:
    rows: list[list[object]] = [
        [cell.value if type(cell) is CellError else cell for cell in row]
        for row in sheet.to_python(False, preserve_errors=True, empty_as_none=True)
    ]
    for (row, column), cell in scan.cells.items():
        put(rows, row, column, cell)
    return Grid(sheet.name, rows, merges=scan.merges)
