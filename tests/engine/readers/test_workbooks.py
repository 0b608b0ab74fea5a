"""Workbooks of each format, and small files that expand hugely."""

import bz2
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from engine import files
from engine.airtightness.sources import read_houses
from engine.files import pack
from engine.inputs.problems import InputError, Place
from engine.readers.opening import read_grids

HEADER = ["ID", "Province", "Type", "Storeys", "Year built", "Volume (m³)"]
SHEET = "xl/worksheets/sheet1.xml"


def cell(text, more=""):
    kind = f'"float" office:value="{int(text)}"' if text.isdigit() else '"string"'
    shown = f"<text:p>{text}</text:p>"
    return f"<table:table-cell office:value-type={kind} {more}>{shown}</table:table-cell>"


def row(*cells, times=1):
    written = "".join(one if one.startswith("<") else cell(one) for one in cells)
    return f'<table:table-row table:number-rows-repeated="{times}">{written}</table:table-row>'


def ods(*rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Houses">{"".join(rows)}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return pack({
        "mimetype": b"application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": b"<manifest/>",
        "content.xml": content.encode(),
    })  # fmt: skip


def xlsx(*rows, **cells):
    """The members of a workbook, to be changed and packed."""
    book = openpyxl.Workbook()
    for one in rows:
        book.active.append(one)
    for place, value in cells.items():
        book.active[place] = value
    book.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_prefix(members):
    """As Microsoft's Open XML library writes a sheet."""
    xml = members[SHEET].replace(b"<", b"<x:").replace(b"<x:/", b"</x:").replace(b"<x:?", b"<?")
    return members | {SHEET: xml.replace(b"xmlns=", b"xmlns:x=")}


@pytest.fixture
def saved(tmp_path):
    def save(content, name):
        (tmp_path / name).write_bytes(pack(content) if isinstance(content, dict) else content)
        return tmp_path / name

    return save


def test_an_old_workbook_keeps_zeros_merged_cells_and_errors():
    first, second = read_houses([Path(__file__).with_name("made_up_houses.xls")])[0]
    assert (first["house_id"], first["volume_m3"], second["province"]) == ("007", 500, "QC")
    assert second["volume_m3"].place == Place("Houses", 4, "F")
    assert "#DIV/0!" in second["volume_m3"].message


def test_so_does_an_opendocument_sheet_with_blanks_to_its_far_corner(saved):
    blanks = '<table:table-cell table:number-columns-repeated="16000"/>'
    content = ods(
        row(blanks, times=2),
        row(*HEADER, blanks),
        row("007", cell("Québec", 'table:number-rows-spanned="2"'), "semi", "2", "1975", "500"),
        row("B", "<table:covered-table-cell/>", "semi", "1", "2001",
            '<table:table-cell table:formula="of:=2*250"/>'),
        row(blanks, times=1_000_000),
    )  # fmt: skip
    first, second = read_houses([saved(content, "a.ods")])[0]
    assert (first["house_id"], first["volume_m3"], second["province"]) == ("007", 500, "QC")
    assert second["volume_m3"].place == Place("Houses", 5, "F")
    assert "no saved value" in second["volume_m3"].message


@pytest.mark.parametrize("written", [dict, with_prefix])
@pytest.mark.parametrize(
    ("values", "read"), [((b"", b""), None), ((b"0", b"0"), None), ((b"0", b"3"), [0, 3])]
)
def test_formulas_saved_as_nothing_or_all_as_zero_have_no_value(saved, written, values, read):
    members = xlsx(["=1-1", "=1+2"])
    sheet = members[SHEET].replace(b"<v />", b"<v/>").replace(b"<v></v>", b"<v/>")
    members[SHEET] = sheet.replace(b"<v/>", b"<v>%s</v>") % values
    (cells,) = read_grids(saved(written(members), "a.xlsx"))[0].rows
    assert cells == read if read else [one.text for one in cells] == ["=1-1", "=1+2"]


def one_long_text_in_many_cells():
    members = xlsx(["x"])
    head, _, rest = members[SHEET].partition(b"<sheetData>")
    rows = b"".join(b'<row><c r="A%d" t="s"><v>0</v></c></row>' % n for n in range(1, 5_000))
    members[SHEET] = head + b"<sheetData>" + rows + rest[rest.index(b"</sheetData>") :]
    return members | {"xl/sharedStrings.xml": b"<sst><si><t>%s</t></si></sst>" % (b"x" * 32_000)}


WIDE = 'table:number-columns-repeated="{}"'.format
HUGE = {
    "rows.ods": lambda: ods(row(*HEADER), row("1", "2", times=1_000_000)),
    "columns.ods": lambda: ods(row(cell("1", WIDE(16_000)))),
    "both.ods": lambda: ods(row(cell("1", WIDE(60)), times=400_000)),
    "text.ods": lambda: ods(row(cell("x" * 5_000, WIDE(100)), times=1_000)),
    "spaces.ods": lambda: ods(row(cell('x<text:s text:c="2000000000"/>'))),
    "stray.xlsx": lambda: xlsx(HEADER, BZ300000=1),
    "prefixed.xlsx": lambda: with_prefix(xlsx(HEADER, XFD1048576=1)),
    "text.xlsx": one_long_text_in_many_cells,
}


@pytest.mark.parametrize("name", HUGE)
def test_a_small_workbook_that_expands_hugely_is_never_laid_out(saved, monkeypatch, name):
    monkeypatch.setattr("engine.readers.workbook.CalamineWorkbook", None)
    path = saved(HUGE[name](), name)
    assert path.stat().st_size < 30_000
    with pytest.raises(InputError, match=r"reaches row|times its size"):
        read_grids(path)


@pytest.mark.parametrize("name", ["a.csv.bz2", "a.zip", "a.xlsx"])
def test_nor_is_an_archive_unpacked(saved, monkeypatch, name):
    text = b"0," * 1_000_000
    content = bz2.compress(text) if name.endswith("bz2") else {"a.csv": text}
    path = saved(content, name)
    monkeypatch.setattr(files, "BYTES_OF_ANY_FILE", 1_000)
    with pytest.raises(InputError, match="200 times its size"):
        read_grids(path)


def test_a_web_page_under_a_workbooks_name_is_called_that(saved):
    with pytest.raises(InputError, match=r"web page.*save it as \.xlsx"):
        read_grids(saved(b"<html><table><tr><td>1</td></tr></table></html>", "a.xls"))
