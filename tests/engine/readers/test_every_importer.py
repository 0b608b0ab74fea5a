"""Each importer gives the clean table's result for the same table as people lay it out."""

import csv
import datetime as dt
import re
from itertools import pairwise

import openpyxl
import pytest

from engine.airtightness.sources import read_houses
from engine.benchmarking.files.sources import read_portfolio
from engine.inputs.problems import Problem
from engine.inputs.schema import to_rows
from engine.learning.study import study_of
from engine.readers.bills import read_bills
from engine.readers.series.moments import read_moment
from tests.series_files import read_series

READS = [dt.date(2023, month, 12 + month * 7 % 5) for month in range(1, 6)]
HOURS = [dt.datetime(2024, 3, 12, 18) + dt.timedelta(hours=hour) for hour in range(36)]
HOUSES = [
    ["House ID", "Province", "Type", "Storeys", "Year built", "Volume (m³)", "Ventilation"],
    ["007", "Québec", "Single detached", 1.5, 1975, 1250.5, "None"],
    ["Total retrofit", "Québec", "Semi-detached", 2, 2001, 410, "HRV"],
    ["C", "Nova Scotia", "Mobile home", 1, 1988, 215.25, "None"],
]  # fmt: skip
READINGS = [
    ["House ID", "Volume (m³)", "Pressure (Pa)", "Flow (L/s)"],
    *([name, volume, -pa, 25 * pa + 0.5] for name, volume in (("007", 1250.5), ("B", 410))
      for pa in (50, 40, 30, 20)),
]  # fmt: skip
BUILDINGS = [
    ["Building ID", "Building type", "Floor area (m²)", "Year built", "Electricity (kWh)"],
    ["007", "Office", 12500.5, 1975, 1850000],
    ["Total Fitness", "Hotel", 4100, 2001, 910500.25],
    ["C", "Place of worship", 950, 1988, 88000],
]
BILLS = [
    ["Building ID", "Start date", "End date", "Electricity (kWh)", "Cost ($)"],
    *([name, start, end, 12500.5 + end.month, 1200.25 + end.month]
      for name in ("007", "Total Fitness") for start, end in pairwise(READS)),
]  # fmt: skip
SERIES = [
    ["Time", "Meter", "Value (kWh)"],
    *([time, name, 1200.5 + time.hour * 7 % 31] for name in ("007", "012") for time in HOURS),
]
FAULTS = [
    ["Time", "Fault", "Fan (W)"],
    *([time, "None" if time.hour < 9 else "Minimum damper", 1200.5 + time.hour] for time in HOURS),
]
FRENCH = {
    "House ID": "No de dossier", "Type": "Type de logement", "Storeys": "Étages",
    "Year built": "Année de construction", "Single detached": "Maison individuelle", "HRV": "VRC",
    "Nova Scotia": "Nouvelle-Écosse", "Pressure (Pa)": "Pression (Pa)", "Office": "Bureau",
    "Flow (L/s)": "Débit (L/s)", "Building ID": "Identifiant", "Place of worship": "Église",
    "Building type": "Type de bâtiment", "Floor area (m²)": "Superficie (m²)", "Fault": "Défaut",
    "Electricity (kWh)": "Électricité (kWh)", "Start date": "Du", "End date": "Au",
    "Cost ($)": "Montant ($)", "Time": "Horodatage", "Meter": "Compteur",
}  # fmt: skip


def bills(path):
    found = read_bills(path).bills.items()
    return [b._asdict() | {"row": owner} for owner, its in found for b in its]


def series(path):
    return [{c.name: (c.unit, c.values.to_dict())} for c in read_series([path])]


def training(subject):
    def read(path):
        study = study_of(subject)
        rows = to_rows(study.records_in(path).columns)
        return [row | {"time": read_moment(row.get("time", "")).clock > 40_000} for row in rows]

    return read


IMPORTERS = {
    "houses": (HOUSES, lambda path: read_houses([path])[0]),
    "readings": (READINGS, lambda path: read_houses([path], readings=True)[0]),
    "buildings": (BUILDINGS, lambda path: read_portfolio(path).buildings),
    "bills": (BILLS, bills),
    "series": (SERIES, series),
    "train airtightness": (HOUSES, training("airtightness")),
    "train benchmarking": (BUILDINGS, training("benchmarking")),
    "train faults": (FAULTS, training("faults")),
}


def each(kind, change):
    return lambda rows: [[change(c) if isinstance(c, kind) else c for c in row] for row in rows]


def dates(form):
    return each(dt.date, lambda d: d.strftime(form + " %H:%M" * isinstance(d, dt.datetime)))


def total(rows, label):
    numeric = (all(isinstance(c, int | float) for c in its) and its for its in zip(*rows[1:]))  # noqa: B905
    return [label, *(sum(its) if its else None for its in list(numeric)[1:])]


def units_below(rows):
    names, units = zip(*(re.match(r"([^(]*)\(?([^)]*)", h).groups() for h in rows[0]), strict=True)
    return [list(names), list(units), *rows[1:]]


LAYOUTS = {
    "titles": lambda r: [["Audit"], ["Date:", dt.date(2024, 5, 1)], ["Total area", 9], [], *r],
    "away from A1": lambda r: [[], [None, "Title"], *([None, None, *row] for row in r)],
    "units below": units_below,
    "units again": lambda r: [r[0], units_below(r)[1], *r[1:]],
    "three rows": lambda r: [["General", None, "Details"], *units_below(r)],
    "totals": lambda r: [*r, [], *(total(r, word) for word in ("Annual total:", "Average", "Max"))],
    "subtotals": lambda r: [*r[:3], total(r[:3], "007 Total"), *r[3:], total(r, "Grand Total")],
    "a total without a label": lambda r: [*r, total(r, None)],
    "pages": lambda r: [*r[:3], [], ["Page 2"], r[0], *r[3:], [], ["Source: visits"], ["* Rough"]],
    "French": each(str, lambda text: FRENCH.get(text, text)),
    "pasted": each(str, lambda t: t.replace(" ", "\u00a0").replace("é", "e\u0301")),
    "1,250.5": each(float, "{:,}".format),
    "1 250,5": each(float, lambda n: f"{n:,}".replace(",", " ").replace(".", ",")),
    "month first": dates("%m/%d/%y"),
    "year first": dates("%y-%m-%d"),
    "weekdays": dates("%A, %B %d, %Y"),
}


def save_csv(path, rows, separator=",", encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def save_workbook(path, *sheets, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Type"])
    book.active.append(["A note", "before the table"])
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        change(sheet)
    book.save(path)
    return path


@pytest.fixture(params=IMPORTERS)
def case(request, tmp_path):
    """The clean rows, and a check that a file reads as they do."""
    rows, read = IMPORTERS[request.param]
    clean = read(save_csv(tmp_path / "clean.csv", rows))
    assert len(clean) > 1
    assert not [cell for row in clean for cell in row.values() if isinstance(cell, Problem)]
    assert "'007'" in str(clean) or "'None'" in str(clean)

    def check(path):
        assert read(path) == clean

    return rows, check


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_and_spellings(case, layout, tmp_path):
    rows, check = case
    check(save_csv(tmp_path / "a.csv", LAYOUTS[layout](rows)))
    check(save_workbook(tmp_path / "a.xlsx", LAYOUTS[layout](rows)))


def test_as_windows_saves_text(case, tmp_path):
    rows, check = case
    french = each(float, lambda number: str(number).replace(".", ","))(rows)
    check(save_csv(tmp_path / "a.csv", LAYOUTS["weekdays"](french), ";", "cp1252"))
    check(save_csv(tmp_path / "a.txt", french, "\t", "utf-16"))
    check(save_csv(tmp_path / "b.csv", each(str, lambda t: t.replace("007", '="007"'))(rows)))


def test_a_training_column_with_its_unit_in_each_cell_holds_numbers(tmp_path):
    rows = [[*row, f"{at}.5 m" if at else "Duct"] for at, row in enumerate(HOUSES)]
    houses = training("airtightness")(save_csv(tmp_path / "a.csv", rows))
    assert [house["Duct"] for house in houses] == [1.5, 2.5, 3.5]


def test_several_sheets(case, tmp_path):
    rows, check = case
    half = len(rows) // 2 + 1
    check(save_workbook(tmp_path / "a.xlsx", rows[:half], rows[:1] + rows[half:]))


def test_cells_merged_down_and_zeros_that_only_the_format_shows(case, tmp_path):
    rows, check = case

    def change(sheet):
        for column in sheet.iter_cols(max_col=2, min_row=2):
            for cell in (cell for cell in column if cell.value == "007"):
                cell.value, cell.number_format = 7, "000"
            if column[0].value == column[1].value:
                sheet.merge_cells(f"{column[0].coordinate}:{column[1].coordinate}")

    check(save_workbook(tmp_path / "a.xlsx", rows, change=change))
