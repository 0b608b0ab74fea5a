"""A made-up year of bills under the headers of utilities' downloads and of people's own tables."""

import datetime as dt
from typing import NamedTuple

import pytest

from engine.inputs.problems import InputError
from engine.readers.answers import TableAnswers
from engine.readers.bills import read_bills
from engine.readers.contents import holds_bills
from engine.site.billing_year import year_of
from engine.site.ledger import ledger

THERM = 29.307107
MONTHLY_KWH = (9100, 8400, 8000, 7300, 7900, 9600, 11200, 11000, 9300, 7700, 8100, 9000)
THERMS = (620, 560, 430, 250, 110, 45, 40, 42, 60, 210, 400, 580)
ELECTRIC = {"electricity": (sum(MONTHLY_KWH), 0.12 * sum(MONTHLY_KWH))}
GAS = {"gas": (sum(THERMS) * THERM, 1.1 * sum(THERMS))}


class Shape(NamedTuple):
    head: str
    row: str
    year: dict
    """The kWh and the cost of each fuel. The cost is None where the file gives none."""
    answers: dict | None = None
    """What the file cannot tell."""


def unpriced(year):
    return {fuel: (kwh, None) for fuel, (kwh, _) in year.items()}


def text_of(shape):
    rows, dial = [], 41_250
    for at, (kwh, therms) in enumerate(zip(MONTHLY_KWH, THERMS, strict=True)):
        first = dt.date(2022, 1 + at, 17)
        after = dt.date(2022 + (at == 11), 1 + (at + 1) % 12, 17)
        days, celsius = (after - first).days, 22 - therms / 25
        cells = {
            "first": first, "after": after, "last": after - dt.timedelta(1), "days": days,
            "sent": after + dt.timedelta(4), "due": after + dt.timedelta(25), "n": at + 1,
            "kwh": kwh, "on": kwh // 4, "off": kwh - kwh // 4, "kw": 30 + kwh // 500,
            "paid": 0.12 * kwh, "supply": 0.12 * kwh - 40, "a_day": kwh / days,
            "therms": therms, "ccf": therms / 1.026, "gj": therms * 0.1055056,
            "m3": therms * 2.7453, "gas_kwh": therms * THERM, "mwh": kwh / 1000,
            "paid_fr": f"{0.12 * kwh:.2f}".replace(".", ","),
            "gas_paid": 1.1 * therms, "gas_supply": 1.1 * therms - 12,
            "both_paid": 0.12 * kwh + 1.1 * therms, "c": celsius, "f": 32 + 1.8 * celsius,
            "before": dial, "dial": (dial := dial + kwh // 20),
        }  # fmt: skip
        rows.append(shape.row.format(**cells))
    return "\n".join([shape.head, *rows]) + "\n"


ACCOUNT = (
    'Name,PAT DOE\nAddress,"4 Wood Lane, Salem MA"\nAccount Number,5550001\nService,Service 1\n\n'
)
SHAPES = {
    "FortisBC consumption": Shape(
        "Bill from date,Bill to date,# of days,Billed GJ,Average temperature",
        "{first:%d/%m/%Y},{last:%d/%m/%Y},{days},{gj:.3f},{c:.0f}",
        unpriced(GAS),
        {"fuel": "gas"},
    ),
    "FortisBC invoices": Shape(
        "Invoice Date,From Date,To Date,Billing Days,Billed GJ,Basic charge,"
        "Delivery charges,Amount",
        "{sent},{first},{last},{days},{gj:.3f},12.00,{gas_supply:.2f},{gas_paid:.2f}",
        GAS,
        {"fuel": "gas"},
    ),
    "National Grid": Shape(
        ACCOUNT + "TYPE,START DATE,END DATE,USAGE,UNITS,COST,NOTES",
        "Natural gas billing,{first:%m/%d/%Y},{last:%m/%d/%Y},{therms},therms,${gas_paid:.2f} ,",
        GAS,
    ),
    "ComEd": Shape(
        ACCOUNT + "TYPE,START DATE,END DATE,USAGE (kWh),COST,NOTES",
        'Electric billing,{first},{last},"{kwh:,.2f}","${paid:,.2f}"',
        ELECTRIC,
    ),
    "Eversource history": Shape(
        "4 Wood Lane, Salem MA\nData from 1/17/2022 to 1/17/2023\nMeter No: ,\n\nAccount,Read Date,"
        "Usage,Number of Days,Usage per day,Charge,Read Type,Average Temperature",
        "5550001,{after:%m/%d/%Y},{kwh}.00,{days},{a_day:.2f},${paid:.2f},Actual Read,{f:.1f}",
        ELECTRIC,
        {"unit": "kWh"},
    ),
    "Xcel": Shape(
        "Last Read Date,Gas Usage (Therms),Average Temperature",
        "{after:%m/%d/%Y},{therms},{f:.0f} °F",
        unpriced(GAS),
    ),
    "a household's log": Shape(
        "month,day,year,temp,kwh,ccf,thermsPerDay,billingDays,totalbill,gasbill,elecbill,notes",
        "{after.month},17,{after.year},{f:.0f},{kwh},{ccf:.1f},3.5,{days},{both_paid:.2f},"
        "{gas_paid:.2f},{paid:.2f},",
        ELECTRIC | GAS,
    ),
    "a calibration table": Shape(
        "billing_start,billing_end,days,kwh,kw_demand,therms,cost_elec,cost_gas",
        "{first},{last},{days},{kwh},{kw},{therms},{paid:.2f},{gas_paid:.2f}",
        ELECTRIC | GAS,
    ),
    "readings beside the use": Shape(
        "Facility ID,Billing Period Start,Billing Period End,Previous Reading,Current Reading,"
        "Multiplier,Consumption (kWh),Total Amount Due,Currency",
        "F1,{first},{last},{before},{dial},20,{kwh},{paid:.2f},USD",
        ELECTRIC,
    ),
    "service dates": Shape(
        "Account Number,Meter Number,Service Start Date,Service End Date,Usage (kWh),Demand (kW),"
        "Current Charges ($)",
        "A1,M1,{first},{last},{kwh},{kw},${paid:.2f}",
        ELECTRIC,
    ),
    "cost named by its unit": Shape(
        "start_date,end_date,therms,therm_cost", "{first},{after},{therms},{gas_paid:.2f}", GAS
    ),
    "charges in parts": Shape(
        "month,days,kwh,energyCharge,otherCharges",
        "{first:%Y-%m},{days},{kwh},{supply:.2f},40",
        ELECTRIC,
    ),
    "a flag for estimates": Shape(
        "Meter ID,Service Start Date,Service End Date,Usage,Units,Invoice Number,Facility,"
        "Estimated Read",
        "M1,{first:%m/%d/%Y},{last:%m/%d/%Y},{kwh},kWh,INV-{n},Depot,No",
        unpriced(ELECTRIC),
    ),
    "a tariff and a region": Shape(
        "Utility Account,Meter Number,Bill Start Date,Bill End Date,Consumption,Unit,"
        "Tariff / Rate Class,Region",
        "909-2,M8,{first},{after},{kwh},kWh,E-19,US",
        unpriced(ELECTRIC),
    ),
    "a commodity": Shape(
        "account_number,meter_id,site,commodity,unit,bill_start_date,bill_end_date,usage,"
        "demand,cost",
        "A1,M1,Depot,electric,kwh,{first},{after},{kwh},{kw},{paid:.2f}",
        ELECTRIC,
    ),
    "a multiplier beside the use": Shape(
        "account_number,meter_number,service_address,rate_schedule,bill_start_date,bill_end_date,"
        "bill_days,consumption_kwh,demand_kw,meter_multiplier,reading_type,total_charge",
        "A1,M1,9 Coal Harbour,HT-1,{first:%d/%m/%Y},{last:%d/%m/%Y},{days},{kwh},{kw},40,actual,"
        "{paid:.2f}",
        ELECTRIC,
    ),
    "a period and MWh": Shape(
        "Service Address,Billing Period,Usage (MWh),Demand (kW),Rate Schedule,Amount Due ($)",
        "Depot,{first} - {last},{mwh},{kw},IND-A,{paid:.2f}",
        ELECTRIC,
    ),
    "targets and water": Shape(
        "Month,Electricity (kWh),Electricity Target (kWh),Water (Litres),Water Target (Litres),"
        "Paper (Sheets),Paper Target (Sheets),Waste (kg),Diverted Waste (kg)",
        "{first:%B %Y},{kwh},9000,52000,50000,800,700,310,120",
        unpriced(ELECTRIC),
    ),
    "emissions": Shape(
        "Month,Electricity (kWh),Gas (kWh),Scope 1 tCO2e (Gas),Scope 2 tCO2e (Electricity),"
        "Total tCO2e",
        "{first:%Y-%m},{kwh},{gas_kwh:.0f},1.4,1.9,3.3",
        unpriced(ELECTRIC | GAS),
    ),
    "one cost for two fuels": Shape(
        "Month,Electricity (kWh),Gas (kWh),Cost",
        "{first:%b %Y},{kwh},{gas_kwh:.0f},£{both_paid:.0f}",
        unpriced(ELECTRIC | GAS),
    ),
    "paper in reams": Shape(
        "Month,Electricity (kWh),Calculated Scope 2 MT CO2e,Water (kL),Calculated Water CO2e,"
        "Paper (Reams),Waste Generated (Tons),Diverted (Tons)",
        "{first:%b %Y},{kwh},3.4,52,0.1,14,1.2,0.4",
        unpriced(ELECTRIC),
    ),
    "a housing authority": Shape(
        "Development Name,Borough,Account Name,Location,Meter AMR,Meter Scope,TDS #,Vendor Name,"
        "UMIS BILL ID,Revenue Month,Service Start Date,Service End Date,# days,Meter Number,"
        "Estimated,Current Charges,Rate Class,Bill Analyzed,Consumption (KWH),KWH Charges,"
        "Consumption (KW),KW Charges,Other charges",
        "ELM,BRONX,ELM,BLD 05,NONE,,118,NEW YORK POWER AUTHORITY,88{n},{after:%Y-%m},"
        "{first:%m/%d/%Y},{after:%m/%d/%Y},{days},7223256,N,{paid:.2f},GOV/NYC/068,Yes,{kwh},"
        "{supply:.2f},{kw},25,15",
        ELECTRIC,
    ),
    "in French": Shape(
        "Contrat;Date de début;Date de fin;Jour;Date de prélèvement;Kwh;Montant ($);"
        "Moyenne $/j;Moyenne kwh/j;Température moyenne (°C);Tarif",
        "0312;{first};{last};{days};{due};{kwh};{paid_fr};35,1;290;{c:.0f};D",
        ELECTRIC,
    ),
    "an Ontario gas account": Shape(
        "Account Number,Name,Invoice Date,Billing Period,Consumption (m³),Gas Charge,"
        "Invoice Amount",
        "91001,ELM INC,{sent:%m/%d/%Y},{first:%m/%d/%Y} - {last:%m/%d/%Y},{m3:.0f},"
        "${gas_supply:.2f},${gas_paid:.2f}",
        GAS,
    ),
    "times of use alone": Shape(
        "Reading Date,Days,Off-Peak Usage (kWh),Mid-Peak Usage (kWh),On-Peak Usage (kWh),"
        "Total Bill",
        '"{after:%b %d, %Y}",{days},{off},0,{on},{paid:.2f}',
        ELECTRIC,
    ),
    "PG&E business": Shape(
        "Billing Name,Account #,Meter #,SA ID,Year of Bill End Date,Bill End Date,Rate,"
        "Tot Bill Amt (PG&E),Days,Charges/(kWh or Therm usage),PG&E Revenue Amount ($),"
        "Tax Amount ($),Total Bill Amount ($),On Peak (kWh),Off Peak Usage (kWh),"
        "Total Usage (kWh),Total Usage (Therms),Hours,Max. Max Demand (kW),On Peak (kW)",
        "ELM,1,2,3,{after:%Y},{after:%m/%d/%Y},B19,{paid:.2f},{days},0.12,{supply:.2f},"
        "40,{paid:.2f},{on},{off},{kwh},0,720,{kw},20",
        ELECTRIC,
    ),
    "California's commission": Shape(
        "keyacctid,premiseID,rate,readDate,lastReadDate,readDays,kWh,kWhOn,kWhSemi,kWhOff,billAmnt",
        "1,2,A10,{after},{first},{days},{kwh},{on},0,{off},{paid:.2f}",
        ELECTRIC,
    ),
    "Con Edison": Shape(
        "From Date,To Date,Elec Use (kWh),Elec Demand (kW),Electric Bill Amt,"
        "Gas Use (therms),Gas Bill Amt,Total Bill",
        "{first:%m/%d/%Y},{after:%m/%d/%Y},{kwh},{kw},${paid:.2f},{therms},"
        "${gas_paid:.2f},${both_paid:.2f}",
        ELECTRIC | GAS,
    ),
    "Duke": Shape(
        "Bill Month,Bill Year,Electric Usage,# of Days,Electric Charges,Avg kWh per day",
        "{first:%B},{first:%Y},{kwh} kWh,{days},${paid:.2f},{a_day:.1f}",
        ELECTRIC,
    ),
    "Manitoba Hydro": Shape(
        "Service,Meter number,Reading date,Days,Reading type,Meter reading,Multiplier,"
        "Consumption (kW.h),Amount ($)",
        "Electricity,123,{after:%b %d %Y},{days},Actual,{dial},20,{kwh},{paid:.2f}",
        ELECTRIC,
    ),
    "Xcel, both fuels": Shape(
        "Bill Date,Electric Charges,Gas Charges,Electric Usage (kWh),"
        "Gas Usage (Therms),Total Charges",
        '"{after:%m/%d/%Y}","{paid:.2f}","{gas_paid:.2f}","{kwh}","{therms}","{both_paid:.2f}"',
        ELECTRIC | GAS,
    ),
    "a read date beside the period": Shape(
        "Account Reference,Meter Serial Number,Read Date,Period Start,Period End,"
        "Read Type,Consumption (kWh),Cost (GBP),Tariff,Site",
        "A1,M1,{last:%d/%m/%Y},{first:%d/%m/%Y},{last:%d/%m/%Y},Actual,{kwh},"
        "{paid:.2f},Business Standard,Elm Plant",
        ELECTRIC,
    ),
    "kWh or MWh": Shape(
        "Account Number,Meter MPAN,Site Name,Billing Period Start,Billing Period End,"
        "kWh Consumed,MWh Consumed,Total Cost (GBP)",
        "1,M1,HQ,{first},{last},{kwh},,{paid:.2f}",
        ELECTRIC,
    ),
    "units before the use": Shape(
        "Meter ID,Account Number,Meter Description,Period Start,Period End,Units,"
        "Consumption,Rate Code,Tariff Type,Cost",
        "M1,A1,Main Building A,{first},{last},kWh,{kwh},STD-PEAK,Time of Use,{paid:.2f}",
        ELECTRIC,
    ),
    "amount due": Shape(
        "Service Address,Billing Period,Usage (MWh),Demand (kW),Rate Schedule,Amount Due ($)",
        "Elm,{first} - {last},{mwh},{kw},IND,{paid:.2f}",
        ELECTRIC,
    ),
    "EnergyCAP": Shape(
        "Account Code,Meter Code,Commodity,Billing Period,Start Date,End Date,Days,Use,"
        "UOM,Cost,Cost/Day,Use/Day,Unit Cost",
        "A1,M1,Natural Gas,{last:%Y%m},{first:%m/%d/%Y},{after:%m/%d/%Y},{days},"
        "{therms},THERM,{gas_paid:.2f},3,4,1.1",
        GAS,
    ),
    "Urjanet": Shape(
        "Account Number,Meter Number,Billing Start Date,Billing End Date,Usage kWh,Total Cost",
        "A1,M1,{first},{last},{kwh},{paid:.2f}",
        ELECTRIC,
    ),
    "a rate schedule": Shape(
        "Account Number,Meter Number,Service Address,Billing Period Start,"
        "Billing Period End,Usage (kWh),Demand (kW),Rate Schedule,Total Charges",
        "A1,M1,HQ - Building A,{first},{last},{kwh},{kw},B-10 Large,{paid:.2f}",
        ELECTRIC,
    ),
    "SDG&E's gas statements": Shape(
        "statement_date,period,period_end_month,therms,total_gas_service,billed_amount,"
        "baseline_rate,nonbaseline_rate,baseline_allowance_therms,"
        "gas_energy_charge_rate",
        '{sent},"{first:%b} {first.day}, {first:%Y} - {last:%b} {last.day}, {last:%Y}",'
        "{last:%b-%Y},{therms},"
        "{gas_paid:.2f},{gas_paid:.2f},1.9,2.2,11,0.4",
        GAS,
    ),
    "a meter reader's book": Shape(
        "Reading ID,Customer ID,Meter Number,Reading Date,Previous Reading (kWh),"
        "Current Reading (kWh),Consumed (kWh),Bill Month,Reading User",
        "{n},C1,M1,{after},{before},{dial},{kwh},{last:%Y-%m},pat",
        unpriced(ELECTRIC),
    ),
    "Enmax": Shape(
        "Site ID,Service,Bill Period From,Bill Period To,Use (GJ),Energy Charge,"
        "Admin Charge,Delivery Charges,Carbon Tax,GST,Total",
        "0001,Natural Gas,{first:%Y %b %d},{last:%Y %b %d},{gj:.3f},{gas_supply:.2f},4,"
        "5,2,1,{gas_paid:.2f}",
        GAS,
    ),
    "a bookkeeper": Shape(
        "Inv Date,Vendor,Memo,Service From,Service To,KWH Used,KW,Amount Paid,Check #",
        "{sent:%m/%d/%y},City Light,Main St,{first:%m/%d/%y},{after:%m/%d/%y},"
        '"{kwh:,}",{kw},"${paid:,.2f}",10{n}',
        ELECTRIC,
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_download_gives_its_year_and_its_cost(text_file, name):
    shape = SHAPES[name]
    path = text_file(text_of(shape), "download.csv")
    (bills,) = read_bills(path, TableAnswers(for_all=shape.answers or {})).bills.values()
    year = year_of(ledger(bills))
    assert year.kwh == pytest.approx({f: kwh for f, (kwh, _) in shape.year.items()}, rel=2e-3)
    assert year.cost == pytest.approx({f: c for f, (_, c) in shape.year.items() if c}, rel=2e-3)
    assert holds_bills(path)
    if shape.answers:
        with pytest.raises(InputError, match=f"--for-all {min(shape.answers)}="):
            read_bills(path)
