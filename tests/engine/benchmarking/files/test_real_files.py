import numpy as np
import openpyxl
import pandas as pd
import pytest

from engine.benchmarking.files.sources import read_portfolio
from engine.inputs.problems import Problem
from engine.site.bills import bills_in

SITE = "site_eui_kwh_m2"


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_a_portfolio_manager_download(run, shared):
    path = shared / "user_files" / "portfolio_manager_property_download.xlsx"
    entries = pd.read_excel(path, "Meter Entries", header=5, engine="calamine")
    kbtu = entries[entries["Start Date"].dt.year == 2021]["Usage/Quantity"].sum()
    (row,) = run("benchmark", path)[1]
    assert float(row[SITE]) == pytest.approx(kbtu / 127_991 * 3.154591)
    assert row["epa_2018_score"]
    assert not row["problems"]


@pytest.mark.parametrize(
    ("name", "buildings", "bills"),
    [
        ("portfolio_manager_meter_entries.xlsx", 2, 8),
        ("portfolio_manager_report_with_monthly_usage.xlsx", 11, 2),
        ("better_bill_template.xlsx", 32, 768),
        ("green_button_nist_daily_one_year.xml", 1, 15),
    ],
)
def test_files_with_bills(shared, name, buildings, bills):
    found = read_portfolio(shared / "user_files" / name)
    assert (len(found.buildings), found.bills) == (buildings, bills)


@pytest.mark.parametrize(
    ("name", "sheet", "amount"),
    [
        ("portfolio_manager_meter_entries", "Meter Entries", "Usage/Quantity"),
        ("portfolio_manager_property_download", "Meter Entries", "Usage/Quantity"),
        ("portfolio_manager_report_with_monthly_usage", "Monthly Usage", "Electricity Use"),
        ("better_bill_template", "Utility", "Energy Consumption"),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_amount_is_the_one_that_another_library_reads(shared, name, sheet, amount):
    path = shared / "user_files" / f"{name}.xlsx"
    columns = openpyxl.load_workbook(path, data_only=True)[sheet].iter_cols(values_only=True)
    cells = next(its for its in columns if any(str(cell).startswith(amount) for cell in its))
    written = pd.to_numeric(pd.Series(cells), errors="coerce").dropna()
    bills = [bill for one in read_portfolio(path).buildings for bill in bills_in(one.get("bills"))]
    assert {bill.row - 1: bill.amount for bill in bills} == pytest.approx(written.to_dict())


@pytest.mark.parametrize(
    ("name", "above"),
    [("portfolio_manager_report_toronto_200_rows.csv", 5), ("disclosure_calgary_200_rows.csv", 0)],
)
def test_reports_give_their_published_euis_and_no_others(run, shared, name, above):
    path = shared / "user_files" / name
    published = pd.read_csv(path, skiprows=above, na_values="Not Available")
    rows = run("benchmark", path)[1]
    for kind in ("site", "source"):
        ours = [float(row[f"{kind}_eui_kwh_m2"] or "nan") * 0.0036 for row in rows]
        theirs = published[f"{kind.capitalize()} EUI (GJ/m²)"].tolist()
        parking = (
            published["Primary Property Type - Self Selected"] == "Parking"
        )  # has no EUI there
        assert np.where(parking, np.nan, ours) == pytest.approx(
            np.array(theirs), abs=0.006, rel=0.01, nan_ok=True
        )


@pytest.mark.parametrize(
    "name",
    [
        "cbecs2018_all", "cbecs2012_energy_star_peers", "washington_dc_2012_2024", "ontario_ewrb",
        "san_francisco_2011_2021", "calgary_2019_2023", "singapore_bca_2017_2020",
    ],
)  # fmt: skip
def test_every_category_of_the_reference_tables_is_understood(shared, tmp_path, name):
    whole = pd.read_csv(shared / "benchmarking" / f"{name}.csv.gz")
    kinds = whole.select_dtypes(exclude="number").drop(columns="all_uses", errors="ignore")
    whole[(~kinds.apply(pd.Series.duplicated)).any(axis=1)].to_csv(path := tmp_path / "kinds.csv")
    refused = {
        cell.text
        for building in read_portfolio(path).buildings
        for cell in building.values()
        if isinstance(cell, Problem) and not cell.text.lstrip("-")[:1].isdigit()
    }
    assert not refused
