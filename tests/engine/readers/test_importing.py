import gzip
import io
import zipfile

import openpyxl
import pytest

from engine import files
from engine.airtightness.fields import HOUSE
from engine.inputs.problems import InputError, Place, Problem
from engine.inputs.schema import to_rows
from engine.inputs.units import UnitSystem
from engine.readers.headers import meanings
from engine.readers.importing import import_file
from engine.readers.template import blank_template

HEADER = ["ID", "Province", "Type", "Storeys", "Year built", "Volume (m³)", "Wall RSI"]
ROWS = [["007", "Québec", "detached", 1.5, 1975, 1250.5, 2.1], ["B", "ON", "semi", 2, 2001, 410, 3]]
CLEAN = "\n".join(",".join(map(str, row)) for row in [HEADER, *ROWS]) + "\n"
FRENCH = CLEAN.replace(",", ";").replace(".", ",")
EXPECTED = [
    {"house_id": "007", "province": "QC", "dwelling_type": "single_detached",
     "storeys": "one_and_half", "year_built": 1975, "volume_m3": 1250.5, "wall_rsi": 2.1},
    {"house_id": "B", "province": "ON", "dwelling_type": "semi_detached", "storeys": "two",
     "year_built": 2001, "volume_m3": 410, "wall_rsi": 3},
]  # fmt: skip


@pytest.fixture
def read(tmp_path):
    def imported(content, name="survey.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_file(path, HOUSE)

    return imported


def rows(imported):
    return to_rows(imported.columns)


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    return saved(book)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        FRENCH,
        "sep=;\n" + FRENCH.replace("1250,5", "1.250,5"),
        CLEAN.replace("1250.5", '"1,250.5"'),
        "Survey of houses, autumn\n\n" + CLEAN.replace("\nB", "\n,,,\n\nB"),
        CLEAN + "Total,,,,,1660.5,\n",
        CLEAN.replace("\nB", "\n" + ",".join(HEADER) + "\nB"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n007", "\n---,---,---\n007"),
        CLEAN.replace("\n007", "\n,,,,-,m3,RSI\n007"),
        CLEAN.replace("Year built", "YEAR_BUILT").replace("detached", "DETACHED"),
        CLEAN.replace("Volume (m³),Wall RSI\n", "Volume,Wall\n,,,,,m3,RSI\n"),
    ],
)
def test_csv_as_people_save_it(read, content):
    assert rows(read(content)) == EXPECTED


@pytest.mark.parametrize("name", ["城函稻界", "Ελένη", "Łódź", "🏠"])
def test_utf_8_is_never_taken_for_windows_text(read, name):
    first, _ = rows(read(CLEAN.replace("007", name)))
    assert first == EXPECTED[0] | {"house_id": name}


def test_compressed_files(read):
    assert rows(read(gzip.compress(CLEAN.encode()), "a.CSV.GZ")) == EXPECTED
    assert rows(read(files.pack({"a.xlsx": workbook(S=[HEADER, *ROWS])}), "a.zip")) == EXPECTED


def test_a_table_away_from_a1_on_a_later_sheet(read):
    moved = [["Title"], [], *([None, None, *row] for row in [HEADER, *ROWS])]
    imported = read(workbook(Cover=[["Made for", "a client"]], Data=moved), "a.xlsx")
    assert rows(imported) == EXPECTED
    assert "Sheets not read: Cover." in imported.notes


def test_every_sheet_of_houses_comes_in(read):
    content = workbook(East=[HEADER, ROWS[0]], West=[HEADER, ROWS[1]])
    assert rows(read(content, "a.xlsx")) == EXPECTED


def test_a_merged_heading_over_its_columns(read):
    top = [*[None] * 6, "Insulation (R)", None]
    content = workbook(S=[top, [*HEADER[:6], "Wall", "Ceiling"], [*ROWS[1][:6], 20, 40]])
    (house,) = rows(read(content, "a.xlsx"))
    assert (house["wall_rsi"], house["ceiling_rsi"]) == pytest.approx((3.522, 7.044), abs=1e-3)


def test_error_cells_and_uncalculated_formulas_are_placed(read):
    cells = [["Title"], HEADER, [*ROWS[0][:5], "#DIV/0!", None], [*ROWS[1][:6], "=1+2"]]
    first, second = rows(read(workbook(Data=cells), "a.xlsx"))
    assert first["volume_m3"].place == Place("Data", 3, "F")
    assert "#DIV/0!" in first["volume_m3"].message
    assert "wall_rsi" not in first
    assert second["wall_rsi"].place == Place("Data", 4, "G")
    assert "no saved value" in second["wall_rsi"].message


def test_a_row_shifted_by_a_stray_separator_is_not_misread(read):
    first, second = rows(read(CLEAN.replace("1250.5", "1,250.5")))
    assert isinstance(first["volume_m3"], Problem)
    assert isinstance(first["wall_rsi"], Problem)
    assert second == EXPECTED[1]


def test_a_repeated_id_is_kept_and_named(read):
    imported = read(CLEAN.replace("\nB", "\n007"))
    assert (imported.count, imported.notes) == (2, ["On more than one row, all kept: 007."])


def test_a_house_named_like_a_total_is_kept(read):
    assert rows(read(CLEAN.replace("\nB", "\nTotal retrofit")))[1]["house_id"] == "Total retrofit"
    assert len(rows(read(CLEAN.replace("\nB", "\nTotal retrofit").replace("410", "")))) == 2


@pytest.mark.parametrize(
    ("header", "name", "unit"),
    [
        ("Volume (cu ft)", "volume_m3", "ft³"),
        ("volume_ft3", "volume_m3", "ft³"),
        ("Volume in m3", "volume_m3", "m³"),
        ("R-value walls", "wall_rsi", "R"),
        ("Ceiling RSI (m²·K/W)", "ceiling_rsi", "RSI"),
        ("Floor area [sq. ft.]", "listed_area_m2", "ft²"),
        ("Année de construction", "year_built", None),
        ("YearBuilt", "year_built", None),
    ],
)
def test_headers_name_a_field_and_a_unit(header, name, unit):
    (meaning,) = meanings(HOUSE, header)
    assert (meaning.field.name, meaning.unit and meaning.unit.symbol) == (name, unit)


@pytest.mark.parametrize("header", ["Area", "Year", "hot2000_ach50", "wall_area_m2", "window_rsi"])
def test_near_misses_match_nothing(header):
    assert not meanings(HOUSE, header)


def test_a_remark_in_brackets_keeps_a_column_out(read):
    imported = read(CLEAN.replace("Wall RSI", "ACH50 (garage)"))
    assert "ach50" not in imported.columns
    assert "ACH50 (garage)" in imported.notes[0]


def test_a_missing_unit_is_taken_only_when_the_values_allow_one(read):
    imported = read(CLEAN.replace(" (m³)", "").replace("1250.5", "21000").replace("410", "15000"))
    assert imported.columns["volume_m3"] == pytest.approx([594.65, 424.75], abs=0.01)
    assert "ft³" in imported.notes[0]
    with pytest.raises(InputError, match=r"column G.*RSI or R"):
        read(CLEAN.replace("Wall RSI", "Wall").replace("2.1", "5.5").replace(",3\n", ",5.5\n"))


def test_two_columns_for_one_field_are_not_chosen_between(read):
    with pytest.raises(InputError, match=r"column G.*another column, F"):
        read(CLEAN.replace("Wall RSI", "Heated volume (m³)"))


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        ("", "a.csv", "empty"),
        ("a,b\n1,2\n", "a.csv", "no header row"),
        (",".join(HEADER), "a.csv", "no houses under it"),
        (CLEAN.replace("Volume (m³)", "Size"), "a.csv", r"no column for the heated volume.*Size"),
        (CLEAN.replace("007", '"007'), "a.csv", "row 2: a quotation mark"),
        (b"\x89PNG\0\0\0\x81\x90", "a.csv", "not a workbook"),
        (b"PK\x03\x04 cut short", "a.xlsx", "damaged"),
        (b"not gzip", "a.csv.gz", "damaged"),
        ("a\n" * 600_000, "a.csv", "500,000 rows"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(read, content, name, words):
    with pytest.raises(InputError, match=words):
        read(content, name)


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_laid_out(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "ID", 1
    with pytest.raises(InputError, match="stray cells"):
        read(saved(book), "a.xlsx")


def test_a_small_workbook_that_unpacks_hugely_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 1_000_000)
    buffer = io.BytesIO(workbook(S=[HEADER, *ROWS]))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 2_000_000)
    with pytest.raises(InputError, match="more than 1 MB"):
        read(buffer.getvalue(), "a.xlsx")


@pytest.mark.parametrize("system", list(UnitSystem))
def test_a_filled_template_imports_every_field(read, system):
    book = openpyxl.load_workbook(io.BytesIO(blank_template(HOUSE, system)))
    sheet = book["Houses"]
    province = next(c for c in sheet.data_validations.dataValidation if "C2" in c.sqref)
    assert province.type == "list"
    assert book["Lists"]["C9"].value == "Ontario"
    fields = [field for field in HOUSE if field.in_template]
    assert book["Help"].max_row > len(fields)
    for column, field in enumerate(fields, 1):
        sheet.cell(2, column, field.export(EXPECTED[0].get(field.name), system))
    imported = read(saved(book), "a.xlsx")
    assert set(imported.columns) == {field.name for field in fields}
    assert rows(imported) == EXPECTED[:1]


def test_every_category_of_the_reference_data_is_understood(shared):
    imported = import_file(shared / "airtightness" / "nrcan_archetypes.csv.gz", HOUSE)
    assert imported.count == 6249
    assert not [c for cells in imported.columns.values() for c in cells if isinstance(c, Problem)]
