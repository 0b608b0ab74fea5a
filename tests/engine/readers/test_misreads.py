"""Tables that could be read as something that they are not."""

import pytest

from engine.airtightness.blower_door.readings import READING
from engine.airtightness.fields import HOUSE
from engine.benchmarking.fields import BUILDING
from engine.inputs.problems import InputError
from engine.readers.answers import TableAnswers
from engine.readers.bills import bill_layouts, bills_from, read_bills
from engine.readers.grid import Grid, Merge
from engine.readers.importing import import_file, import_layouts
from engine.readers.layout import find_layouts

HOUSES = "ID,Province,Type,Storeys,Year built"
PLAIN = "ON,detached,2,1975"


@pytest.fixture
def saved(text_file):
    return lambda *lines: text_file("\n".join(lines))


def only(read):
    (bills,) = read.bills.values()
    return bills


@pytest.mark.parametrize("between", [(), ("", "Second batch")])
def test_a_second_table_is_read_under_its_own_header(saved, between):
    first = f"{HOUSES},Volume (m³),ACH50,Wall RSI", f"A,{PLAIN},500,3,2"
    second = f"{HOUSES},Volume (ft³),Wall RSI,ACH50", f"B,{PLAIN},9000,4,5"
    found = import_file(saved(*first, *between, *second), HOUSE)
    assert found.columns["volume_m3"] == pytest.approx([500, 254.85], abs=0.01)
    assert (found.columns["ach50"], found.rows) == ([3, 5], [2, 4 + len(between)])


def test_a_house_with_nothing_but_a_name_stays_and_a_remark_is_named(saved):
    rows = f"Max,{PLAIN},500", "Smith", "", "12 Main Street East", "", "All figures are as surveyed"
    found = import_file(saved(f"{HOUSES},Volume (m³)", *rows), HOUSE)
    assert found.columns["house_id"] == ["Max", "Smith", "12 Main Street East"]
    assert found.notes == ["a.csv: left out as remarks: row 7."]


def test_feet_and_inches_are_told_from_cubic_feet(saved):
    found = import_file(
        saved(f"{HOUSES},Volume (m³),Ceiling height", f"A,{PLAIN},18000 ft3,8' 6\""), HOUSE
    )
    assert found.columns["ceiling_height_m"] == pytest.approx([2.5908])
    assert found.columns["volume_m3"] == pytest.approx([509.7], abs=0.01)


def test_sheets_of_readings_without_ids_are_not_one_test():
    rows = [["Pressure (Pa)", "Flow (L/s)"], [-50.0, 900.0]]
    found = import_layouts(find_layouts([Grid("A", rows), Grid("B", rows)], READING), READING)
    assert found.columns["house_id"] == ["A", "B"]


def test_three_digits_after_a_mark(saved):
    tabs = import_file(saved("Type\tFloor area (m²)", "Office\t5.000"), BUILDING)
    assert tabs.columns["floor_area_m2"] == [5000]
    large = import_file(
        saved("Type;Floor area (m²);Electricity (MWh)", "Office;90;1,250"), BUILDING
    )
    assert "1.25 or 1250" in large.columns["electricity_kwh"][0].message


@pytest.mark.parametrize(
    ("written", "read"), [(["1", "1", "1", "5"], [1, 1, 1, 5]), (["1", "0.4"], [100, 40])]
)
def test_a_share_of_1_is_read_by_the_others(saved, written, read):
    lines = (f"Office,90,{share}" for share in written)
    found = import_file(saved("Type,floor_area_m2,cooled_pct", *lines), BUILDING)
    assert found.columns["cooled_pct"] == read


@pytest.mark.parametrize(
    "lines",
    [
        ("Date,Usage (kWh),Amount", "2024-01-31,1200,$150.00"),
        ("Date,Usage,Unit,Amount", "2024-01-31,1200,kWh,150"),
        ("Date,kWh,Amount", "2024-01-31,1200,150"),
        ("Date,kWh,Amount ($)", "2024-01-31,1200,150"),
        ("Month,Electricity,", ",kWh,$", "Jan-24,1200,150"),
        ("Year,Month,Electricity (kWh),Electricity ($)", "2024,January,1200,150"),
    ],
)
def test_money_is_never_taken_for_energy(saved, lines):
    (bill,) = only(read_bills(saved(*lines)))
    assert (bill.end, bill.amount, bill.unit, bill.cost) == ("2024-01-31", 1200, "kWh", 150)


def test_a_cost_merged_over_two_bills_is_paid_once():
    rows = [["End", "kWh", "Cost"], ["2024-01-31", 9.0, 150.0], ["2024-02-29", 8.0, None]]
    bills = only(bills_from(bill_layouts([Grid("S", rows, merges=[Merge(2, 1, 2)])])))
    assert [bill.cost for bill in bills] == [150, None]


def test_a_building_named_on_its_first_bill_alone_has_them_all(saved):
    lines = "A,2024-01-31,1", ",2024-02-29,2", "B,2024-01-31,3"
    found = read_bills(saved("ID,End,kWh", *lines)).bills
    assert {name: len(bills) for (name, _), bills in found.items()} == {"A": 2, "B": 1}


def test_a_header_may_state_the_order_of_a_date(saved):
    (bill,) = only(read_bills(saved("End (mm/dd/yyyy),kWh", "03/04/2024,5")))
    assert bill.end == "2024-03-04"


def test_a_year_that_could_stand_at_either_end_is_asked_about(saved):
    with pytest.raises(InputError, match="“23-01-15” begin or end with its year"):
        read_bills(saved("End,kWh", *(f"23-0{month}-15,5" for month in range(1, 8))))


@pytest.mark.parametrize("months", [(1,), range(1, 13)])
def test_bills_of_several_years_on_the_first_of_the_month_end_with_their_year(saved, months):
    days = [(year, month) for year in range(19, 24) for month in months]
    path = saved("End,kWh", *(f"01/{month:02}/{year},5" for year, month in days))
    ends = [bill.end for bill in only(read_bills(path, TableAnswers(order="day first")))]
    assert ends == [f"20{year}-{month:02}-01" for year, month in days]
