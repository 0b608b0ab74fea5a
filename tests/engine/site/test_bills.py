"""The numbered cases are those of the faults reported against other products."""

import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.inputs.problems import InputError, Problem
from engine.readers.answers import TableAnswers
from engine.readers.bills import pasted_bills, read_bills
from engine.site.bill_history import by_month
from engine.site.billing_year import year_of
from engine.site.bills import Bill, bills_cell, bills_in, merged, superseded
from engine.site.fuels import kwh_per_unit
from engine.site.ledger import ledger


def first(month, year=2023):
    return dt.date(year + (month - 1) // 12, (month - 1) % 12 + 1, 1)


def monthly(months=range(1, 13), a_day=100.0, inside=False, fuel="electricity", **more):
    spans = [(first(month), first(month + 1)) for month in months]
    return [
        Bill(fuel, str(a), str(b - dt.timedelta(inside)), a_day * (b - a).days, "kWh", **more)
        for a, b in spans
    ]


def year(bills, *more):
    found = year_of(ledger(bills), *more)
    return found, " ".join(found.remarks)


@pytest.fixture
def read(text_file):
    def of(text, *more):
        owners = read_bills(text_file(text, "bills.csv"), *more).bills
        return [bill for bills in owners.values() for bill in bills]

    return of


@pytest.mark.parametrize("inside", [False, True])
def test_both_ways_of_writing_the_end_give_the_same_year(inside):
    found, said = year(monthly(inside=inside))
    assert (found.kwh, found.estimated, said) == ({"electricity": 36_500}, False, "")


def test_case_4_a_header_that_resembles_two_fuels_makes_one_meter(read):
    rows = "".join(f"2023-{month:02},10\n" for month in range(1, 13))
    (meter,) = ledger(read(f"Month,Diesel #2 Use (GJ)\n{rows}")).meters
    assert (meter.fuel, len(meter.periods)) == ("diesel", 12)


@pytest.mark.parametrize("end", [None, "2023-01-05", "2023-01-06"])
def test_case_6_deliveries_on_one_day_add_up(end):
    drops = [Bill("propane", "2023-01-05", end, size, "L") for size in (100.0, 150.0, 50.0)]
    found, said = year(drops)
    assert found.kwh["propane"] == pytest.approx(300 * 23.989 / 3.412, rel=1e-3)
    assert "overlap" not in said


def test_case_7_two_figures_for_one_period_are_named_and_never_added():
    bills = monthly()
    bills[0:1] = [bills[0]._replace(amount=900.0), bills[0]._replace(amount=950.0)]
    found, said = year(bills)
    assert not found.kwh
    assert "rows 1 and 2" in said
    assert "900 kWh and 950 kWh" in said
    for chosen in (
        [bills[0], bills[1]._replace(note="Corrected bill"), *bills[2:]],
        [bills[0]._replace(note="leave out"), *bills[1:]],
        [bills[0]._replace(amount=-900.0), *bills],
    ):
        assert year(chosen)[0].kwh == {"electricity": 33_400 + 950}


def test_a_bill_entered_twice_counts_once():
    found, said = year(monthly() + monthly([3]))
    assert found.kwh == {"electricity": 36_500}
    assert "duplicate" in said


def test_case_8_a_corrected_bill_replaces_the_old_one():
    old, new = monthly([2, 3]), [monthly([3])[0]._replace(amount=950.0)]
    assert superseded(old, new) == old[1:]
    assert merged(old, new) == [old[0], *new]
    assert merged(old, new, replace=False) == [*old, *new]
    assert merged(old, old, replace=False) == old


def test_case_9_a_bill_is_shared_among_months_by_day():
    (meter,) = ledger([Bill("electricity", "2023-01-15", "2023-02-14", 3000.0, "kWh")]).meters
    assert [(m.kwh, m.whole) for m in by_month(meter).values()] == [(1700, False), (1300, False)]


def test_case_10_a_missing_month_is_named_and_is_not_zero():
    bills = monthly([m for m in range(1, 13) if m != 7])
    found, said = year(bills)
    assert found.kwh["electricity"] == pytest.approx(36_500)
    assert found.estimated
    assert "1 July 2023 to 31 July 2023" in said
    assert "334 of 365 days" in said
    assert first(7) not in by_month(ledger(bills).meters[0])


def test_a_gap_takes_the_same_month_of_the_year_before():
    bills = monthly([m for m in range(1, 25) if m not in (7, 19)]) + monthly([7], a_day=300.0)
    assert year(bills)[0].kwh["electricity"] == pytest.approx(36_600 + 31 * 200, rel=0.006)


def test_half_a_year_cannot_tell():
    found, said = year(monthly(range(1, 7)))
    assert not found.kwh
    assert "181 of 365" in said


def test_case_11_each_bill_has_its_own_days():
    bills = [
        Bill("electricity", "2023-01-01", "2023-01-29", 2800.0, "kWh"),
        Bill("electricity", "2023-01-29", "2023-03-05", 3500.0, "kWh"),
    ]
    assert [p.kwh / p.days for p in ledger(bills).meters[0].periods] == [100, 100]


def test_case_15_a_negative_month_is_kept_as_an_export():
    bills = monthly()
    bills[5] = bills[5]._replace(amount=-200.0)
    found, said = year(bills)
    assert found.kwh == {"electricity": 36_500 - 3000 - 200}
    assert "net export" in said


def test_exports_in_summer_alone_leave_no_gap():
    found, said = year(monthly() + monthly([6, 7], fuel="export"))
    assert (found.kwh, said) == ({"electricity": 36_500, "export": 6100}, "")


def test_case_16_an_unknown_fuel_stops_the_total_but_water_does_not(read):
    head = "fuel,start,end,amount,unit\nElectricity,2023-01-01,2024-01-01,5000,kWh\n"
    assert year(read(f"{head}Potable Indoor,2023-01-01,2024-01-01,9,m3\n"))[0].kwh
    found, said = year(read(f"{head}Peat,2023-01-01,2024-01-01,9,kg\n"))
    assert not found.kwh
    assert "“Peat” cannot be counted" in said


def test_overlapping_days_count_once_and_two_unnamed_meters_cannot_tell():
    bills = monthly()
    bills[3] = bills[3]._replace(start="2023-03-27", amount=3500.0)
    found, said = year(bills)
    assert found.kwh["electricity"] == pytest.approx(36_500)
    assert "rows 3 and 4: the bills overlap on 27 March 2023 to 31 March 2023" in said
    shifted = [b._replace(start=b.start[:-1] + "9", end=b.end[:-1] + "9") for b in monthly()]
    assert not year(monthly() + shifted)[0].kwh


def test_meters_side_by_side_add_and_a_replaced_meter_does_not():
    assert year(monthly(meter="A") + monthly(meter="B"))[0].kwh == {"electricity": 73_000}
    found, said = year(monthly(range(1, 6), meter="A") + monthly(range(6, 13), meter="B"))
    assert (found.kwh, said) == ({"electricity": 36_500}, "")


def test_the_year_is_the_latest_that_all_fuels_cover_unless_one_is_asked_for():
    bills = (
        monthly(range(1, 13)) + monthly(range(13, 28), 200.0) + monthly(range(1, 25), fuel="gas")
    )
    assert year(bills)[0].kwh == {"electricity": 73_200, "gas": 36_600}
    assert year(bills, 2023)[0].kwh == {"electricity": 36_500, "gas": 36_500}


def test_read_dates_alone_give_the_periods_and_show_a_gap():
    bills = [bill._replace(start=None) for bill in monthly([m for m in range(1, 14) if m != 7])]
    found, said = year(bills)
    assert found.kwh["electricity"] == pytest.approx(36_500, rel=0.005)
    assert "no bill for 1 July 2023" in said


def test_cost_is_scaled_from_the_bills_that_have_one():
    bills = [bill._replace(cost=bill.amount / 10) for bill in monthly()]
    bills[4] = bills[4]._replace(cost=None)
    assert year(bills)[0].cost["electricity"] == pytest.approx(3650)
    assert year(monthly())[0].cost == {}


@pytest.mark.parametrize(
    ("fuel", "unit", "country", "kbtu"),
    [
        ("gas", "ccf", "US", 102.6),
        ("gas", "m³", "CA", 36.425),
        ("fuel_oil", "L", "US", 36.456),
        ("propane", "L", "CA", 23.989),
        ("steam", "kg", "US", 2.632),
        ("chilled_water", "ton-hours", "", 12),
        ("wood", "GJ", "", 947.817),
    ],
)
def test_heat_contents_are_epas(fuel, unit, country, kbtu):
    assert kwh_per_unit(fuel, unit, country) * 3.412142 == pytest.approx(kbtu, rel=2e-4)


@pytest.mark.parametrize(
    "text",
    [
        "fuel,start,end,amount,unit,cost\ngas,2023-01-13,2023-02-13,1850.5,m3,700",
        "Our bills\n\nFuel;From;To;Usage (m³);Cost ($)\nGaz;13/01/2023;13/02/2023;1.850,5;700,00",
        'Start,End,Usage,Cost\n1/13/2023,2/13/2023,"1,850.5 m3",$700.00\nTotal,,1850.5,700',
        "Start\tEnd\tNatural gas (m3)\tGas cost\n13 Jan 2023\tFeb 13, 2023\t1850.5\t700",
    ],
)
def test_a_bill_reads_the_same_however_it_is_written(read, text):
    ((period,),) = (meter.periods for meter in ledger(read(text)).meters)
    assert period.bill[1:6] == ("2023-01-13", "2023-02-13", 1850.5, "m³", 700)
    assert period.kwh == pytest.approx(1850.5 * 36.425 / 3.412142)


def test_what_is_ambiguous_is_asked_and_not_guessed(read):
    text = "start,end,amount,unit\n03/04/2023,05/06/2023,1,kWh"
    with pytest.raises(InputError, match="day first or month first"):
        read(text)
    assert read(text, TableAnswers(order="day first"))[0].start == "2023-04-03"
    months = "".join(f"01/{m:02}/2023,01/{m + 1:02}/2023,1,kWh\n" for m in range(1, 12))
    assert read(f"start,end,amount,unit\n{months}")[1].start == "2023-02-01"
    assert (
        "kcf or MMcf" in read("start,end,amount,unit\n2023-01-01,2023-02-01,1,Mcf")[0].unit.message
    )
    european = read("start;end;amount;unit\n2023-01-01;2023-02-01;1.850;kWh")
    assert "could be 1.85 or 1850" in european[0].amount.message


def test_a_bad_cell_is_placed_kept_and_leaves_a_gap(read):
    rows = [
        f"{b.start},{b.end},{'#VALUE!' if i == 2 else b.amount},kWh"
        for i, b in enumerate(monthly())
    ]
    bills = read("\n".join(["start,end,amount,unit", *rows]))
    assert bills_in(bills_cell(bills)) == bills
    assert isinstance(bills[2].amount, Problem)
    found, said = year(bills)
    assert "row 4, column C" in said
    assert found.kwh["electricity"] == pytest.approx(36_500)


def test_pasted_text_needs_a_header_to_be_a_table():
    assert pasted_bills("End\tkWh\n2023-02-01\t900")[0][:5] == (
        "electricity", None, "2023-02-01", 900, "kWh",
    )  # fmt: skip
    assert pasted_bills("2023-02-01\t900\n2023-03-01\t950") is None


@given(st.lists(st.tuples(st.integers(2, 14), st.floats(1, 1e6)), min_size=2, max_size=20))
def test_sharing_among_months_conserves_energy(spans):
    day, bills = first(1), []
    for days, kwh in spans:
        bills.append(Bill("gas", str(day), str(day := day + dt.timedelta(days)), kwh, "kWh"))
    shared = sum(month.kwh for month in by_month(ledger(bills).meters[0]).values())
    assert shared == pytest.approx(sum(kwh for _, kwh in spans), abs=1e-4)
