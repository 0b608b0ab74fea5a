"""Tables of bills in the words of utilities and clients."""

import pytest

from engine.inputs.problems import InputError
from engine.readers.answers import TableAnswers
from engine.readers.bills import read_bills
from engine.readers.contents import holds_bills
from engine.site.billing_year import year_of
from engine.site.ledger import ledger

THERM, CCF = 29.307107, 30.069092
DAYS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
NAMES = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
USE = (9, 8, 7, 5, 4, 3, 3, 4, 5, 6, 8, 10)  # 72 in all


def table(head, *rows):
    lines = [
        row.format(
            s=f"2023-{m:02}-01", e=f"2023-{m:02}-{days}", m=m, name=NAMES[m - 1], u=use,
            u10=10 * use, u30=30 * use, u40=40 * use, before=500 + sum(USE[: m - 1]),
            dial=500 + sum(USE[:m]),
        )
        for m, (days, use) in enumerate(zip(DAYS, USE, strict=True), 1)
        for row in rows
    ]  # fmt: skip
    return "\n".join([head, *lines])


@pytest.fixture
def read(text_file):
    def of(text, name="download.csv", **answers):
        found = read_bills(text_file(text, name), TableAnswers(**answers))
        return [bill for bills in found.bills.values() for bill in bills]

    return of


ACROSS = ",".join(map(str, USE))
KWH, GAS = {"electricity": 72}, {"gas": 72 * THERM}
YEARS = {
    "water by its meter": (
        table("From,To,Meter,Usage,Unit", "{s},{e},Power,{u},kWh", "{s},{e},City water,9,m3"), KWH),
    "water by its vendor": (
        table("From,To,Vendor,Use,Unit", "{s},{e},Elm Hydro,{u},kWh", "{s},{e},Elm Water,9,m3"),
        KWH),
    "gas in kWh by its meter": (
        table("From,To,Meter,Usage (kWh)", "{s},{e},Kitchen gas,{u}"), {"gas": 72}),
    "a water heater is no water": (
        table("From,To,Meter,Usage (ccf)", "{s},{e},Water heater,{u}"), {"gas": 72 * CCF}),
    "a fuel in a column of descriptions": (
        table("From,To,Description,Qty,UOM", "{s},{e},LP gas,{u},kWh"), {"propane": 72}),
    "a type that is no fuel": (table("Type,From,To,kWh", "Invoice,{s},{e},{u}"), KWH),
    "a title": (table("Gas use in therms\n\nFrom,To,Usage", "{s},{e},{u}"), GAS),
    "a labelled fuel": (table("Service,Natural gas\n\nFrom,To,kWh", "{s},{e},{u}"), {"gas": 72}),
    "an address is no fuel": (table("4 Gas Works Road\n\nFrom,To,kWh", "{s},{e},{u}"), KWH),
    "therms over ccf": (table("From,To,CCF,Billed therms", "{s},{e},{u}.2,{u}"), GAS),
    "gas in m³ and kWh": (table("From,To,m3,kWh", "{s},{e},{u},{u10}.5"), {"gas": 726}),
    "two fuels": (
        table("From,To,ccf,kWh", "{s},{e},{u},1000"), {"electricity": 12e3, "gas": 72 * CCF}),
    "a total by its values": (
        table("From,To,East kWh,West kWh,Site kWh", "{s},{e},{u10},{u30},{u40}"),
        {"electricity": 2880}),
    "parts without a total": (
        table("From,To,kWh Tier 1,kWh Tier 2", "{s},{e},{u10},{u30}"), {"electricity": 2880}),
    "a row for each time of use": (
        table("From,To,TOU,kWh", "{s},{e},Peak,{u10}", "{s},{e},Off-peak,{u30}"),
        {"electricity": 2880}),
    "both directions and their net": (
        table("From,To,kWh delivered,kWh received,Net kWh", "{s},{e},{u40},{u10},{u30}"),
        {"electricity": 2880, "export": 720}),
    "last year's beside this year's": (
        table("From,To,kWh,Prior year kWh,kWh/day,Budget kWh", "{s},{e},{u},5,1,7"), KWH),
    "two readings and a multiplier": (
        table("From,To,Prev rdg (kWh),Current rdg (kWh),Mult", "{s},{e},{before},{dial},40"),
        {"electricity": 2880}),
    "dollars under Amount": (
        table("Date,Fuel,Unit,Amount,Litres", "{e},Heating oil,L,{u40}.25,{u}"),
        {"fuel_oil": 72 * 139.21 / 3.785411784 / 3.412142}),
    "a heat content in Btu": (
        table("From,To,CCF,BTU factor", "{s},{e},{u},1.050"), {"gas": 72 * 1.05 * THERM}),
    "a period without its first year": (
        table("Service period,kWh", "{name} 1 - {e},{u}"), KWH),
    "flags": (table("From,To,Therms", "{s},{e},{u} A"), GAS),
    "a year beside month numbers": (table("Year,Month,kWh", "2023,{m},{u}"), KWH),
    "a column for each year": (table("Electricity (kWh)\nMonth,2022,2023", "{name},5,{u}"), KWH),
    "years in the headers": (table(",2022 therms,2023 therms,2023 cost", "{name},5,{u},9"), GAS),
    "a column for each month": (
        f",{'-23,'.join(NAMES)}-23,Total\nElectricity (kWh),{ACROSS},72\nGas (therms),{ACROSS},72",
        KWH | GAS),
    "months beside a year": (
        f"Fuel,Unit,Year,{','.join(NAMES)}\nGas,therms,2023,{ACROSS}\nWater,m3,2023,{ACROSS}", GAS),
}  # fmt: skip


@pytest.mark.parametrize("name", YEARS)
def test_a_column_is_judged_by_its_words_its_values_and_its_labels(read, name):
    text, kwh = YEARS[name]
    assert year_of(ledger(read(text))).kwh == pytest.approx(kwh, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "unit", "kwh"),
    [("gas 2023.csv", "GJ", {"gas": 20_000}), ("no_gas.csv", "kWh", KWH), ("water.csv", "m3", {})],
)
def test_a_files_name_tells_only_what_its_unit_leaves_open(read, name, unit, kwh):
    bills = read(table(f"From,To,Usage ({unit})", "{s},{e},{u}"), name)
    assert year_of(ledger(bills)).kwh == pytest.approx(kwh)


@pytest.mark.parametrize(
    ("head", "asked", "answer", "kwh"),
    [
        ("kWh,Gas (MCF)", "a thousand on many bills", {"Gas (MCF)": "kcf"}, 720 * CCF),
        ("kWh,Boiler (ccf)", "is it gas", {"Boiler (ccf)": "gas_use"}, 72 * CCF),
        ("kWh,Source gas (ccf)", "use of each bill", {"Source gas (ccf)": "gas_use"}, 72 * CCF),
        ("kWh,Gas", "which unit", {"Gas": "therms"}, 72 * THERM),
        ("kWh,Gas (1000 ft3)", "scales the unit", {"Gas (1000 ft3)": "kcf"}, 720 * CCF),
    ],
)
def test_a_fuel_in_an_unclear_unit_is_asked_about_and_never_dropped(read, head, asked, answer, kwh):
    text = table(f"From,To,{head}", "{s},{e},100,{u}")
    with pytest.raises(InputError, match=asked):
        read(text)
    year = year_of(ledger(read(text, columns=answer)))
    assert year.kwh == pytest.approx({"electricity": 1200, "gas": kwh})


def test_two_columns_that_may_be_two_meters_are_asked_about(read):
    text = table("From,To,Hall kWh,Annex kWh", "{s},{e},{u10},{u30}")
    with pytest.raises(InputError, match="also holds this use"):
        read(text)
    assert year_of(ledger(read(text, columns={"Annex kWh": "+"}))).kwh == {"electricity": 2880}


def test_a_fiscal_year_across_the_page_is_not_taken_for_a_calendar_one(read):
    rows = "".join(f"\n{name},5" for name in NAMES[6:] + NAMES[:6])
    assert not year_of(ledger(read(f"Month,2023 kWh{rows}"))).kwh


def test_demand_its_charges_and_an_estimate_are_kept(read):
    head = "Meter no: 77\n\nFrom,To,kWh,Billed kW,Actual kW,Energy charge,Demand charge,Tax"
    first, *_ = read(table(head, "{s},{e},{u10} E,50,42,9.50,400,3"))
    assert (first.amount, first.reading, first.meter) == (90, "estimated", "77")
    assert (first.demand_kw, first.demand_cost, first.cost) == (42, 400, 412.5)


def test_readings_give_their_differences_and_pass_over_an_estimate(read):
    rows = ("2023-01-01,99700,A", "2023-02-01,99900,A", "2023-03-01,5,E", "2023-04-01,250,A")
    (meter,) = ledger(read("\n".join(["Date,Meter reading (kWh),Read type", *rows]))).meters
    assert [(period.days, period.kwh) for period in meter.periods] == [(31, 200), (59, 350)]


def test_one_bad_word_is_told_once(read):
    book = ledger(read(table("Fuel,From,To,Usage (kWh)", "Peat,{s},{e},{u}")))
    (remark,) = book.remarks
    assert "row 2, column A" in remark
    assert "11 more rows" in remark


def test_a_day_in_each_row_by_the_hour_is_no_table_of_bills(text_file):
    hours = ",".join(f"[{hour:02}:00]" for hour in range(1, 25))
    text = table(f"Date,Type,Unit,Total units,{hours}", "{s},Electricity,kWh,24" + ",1" * 24)
    assert not holds_bills(text_file(text, "days.csv"))


@pytest.mark.parametrize(
    ("head", "costs"),
    [
        ("kWh,Cost,Therms,Cost", {"electricity": 60, "gas": 84}),
        ("kWh,Cost,Water (m3),Cost", {"electricity": 60}),
        ("kWh,Days in arrears,Water (m3),Cost", {}),
    ],
)
def test_a_cost_belongs_to_the_use_beside_it(read, head, costs):
    year = year_of(ledger(read(table(f"From,To,{head}", "{s},{e},{u},5,{u},7"))))
    assert year.cost == pytest.approx(costs)
