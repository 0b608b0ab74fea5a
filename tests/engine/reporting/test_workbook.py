import codecs

import openpyxl
import pytest


def test_the_first_sheet_is_for_people_and_the_results_keep_their_names(run, tmp_path):
    (tmp_path / "a.csv").write_text(
        "Name,Address,Type,Floor area (m2),Electricity (kWh)\nHall,1 Main St,Office,1000,200000"
    )
    run("benchmark", tmp_path / "a.csv", "--units", "US", "-o", tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    row = dict(zip(*book.worksheets[0].values, strict=True))
    assert (row["Address"], row["Site EUI (kBtu/ft²)"]) == ("1 Main St", pytest.approx(63.4, 1e-3))
    assert None not in row.values()
    assert dict(zip(*book["Results"].values, strict=True))["site_eui_kwh_m2"] == 200


def test_a_csv_file_with_accents_is_marked_for_excel(run, survey, tmp_path):
    run("airtightness", survey, "-o", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(codecs.BOM_UTF8 + b"house_id")
