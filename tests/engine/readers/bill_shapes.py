"""A made-up year of bills under the headers of utilities' downloads and of people's own tables."""

import datetime as dt
from typing import NamedTuple

KWH = (9100, 8400, 8000, 7300, 7900, 9600, 11200, 11000, 9300, 7700, 8100, 9000)
THERMS = (620, 560, 430, 250, 110, 45, 40, 42, 60, 210, 400, 580)
THERM_KWH = 29.307107
ELECTRIC = {"electricity": (sum(KWH), 0.12 * sum(KWH))}
GAS = {"gas": (sum(THERMS) * THERM_KWH, 1.1 * sum(THERMS))}


class Shape(NamedTuple):
    head: str
    row: str
    year: dict
    """The kWh and the cost of each fuel. The cost is None where the file gives none."""
    answers: tuple = ()
    """The fuel and the unit, where the file cannot tell."""


def unpriced(year):
    return {fuel: (kwh, None) for fuel, (kwh, _) in year.items()}


def text_of(shape):
    rows, dial = [], 41_250
    for at, (kwh, therms) in enumerate(zip(KWH, THERMS, strict=True)):
        first = dt.date(2022, 1 + at, 17)
        after = dt.date(2022 + (at == 11), 1 + (at + 1) % 12, 17)
        days, celsius = (after - first).days, 22 - therms / 25
        cells = {
            "first": first, "after": after, "last": after - dt.timedelta(1), "days": days,
            "sent": after + dt.timedelta(4), "due": after + dt.timedelta(25), "n": at + 1,
            "kwh": kwh, "on": kwh // 4, "off": kwh - kwh // 4, "kw": 30 + kwh // 500,
            "paid": 0.12 * kwh, "supply": 0.12 * kwh - 40, "a_day": kwh / days,
            "therms": therms, "ccf": therms / 1.026, "gj": therms * 0.1055056,
            "m3": therms * 2.7, "gas_paid": 1.1 * therms, "gas_supply": 1.1 * therms - 12,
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
        "{first:%d/%m/%Y},{last:%d/%m/%Y},{days},{gj:.3f},{c:.0f}", unpriced(GAS), ("gas", "")),
    "FortisBC invoices": Shape(
        "Invoice Date,From Date,To Date,Billing Days,Billed GJ,Basic charge,"
        "Delivery charges,Amount",
        "{sent},{first},{last},{days},{gj:.3f},12.00,{gas_supply:.2f},{gas_paid:.2f}", GAS,
        ("gas", "")),
    "National Grid": Shape(
        ACCOUNT + "TYPE,START DATE,END DATE,USAGE,UNITS,COST,NOTES",
        "Natural gas billing,{first:%m/%d/%Y},{last:%m/%d/%Y},{therms},therms,${gas_paid:.2f} ,",
        GAS),
    "ComEd": Shape(
        ACCOUNT + "TYPE,START DATE,END DATE,USAGE (kWh),COST,NOTES",
        'Electric billing,{first},{last},"{kwh:,.2f}","${paid:,.2f}"', ELECTRIC),
    "Eversource history": Shape(
        "4 Wood Lane, Salem MA\nData from 1/17/2022 to 1/17/2023\nMeter No: ,\n\nAccount,Read Date,"
        "Usage,Number of Days,Usage per day,Charge,Read Type,Average Temperature",
        "5550001,{after:%m/%d/%Y},{kwh}.00,{days},{a_day:.2f},${paid:.2f},Actual Read,{f:.1f}",
        ELECTRIC, ("", "kWh")),
    "Xcel": Shape(
        "Last Read Date,Gas Usage (Therms),Average Temperature",
        "{after:%m/%d/%Y},{therms},{f:.0f} °F", unpriced(GAS)),
    "a household's log": Shape(
        "month,day,year,temp,kwh,ccf,thermsPerDay,billingDays,totalbill,gasbill,elecbill,notes",
        "{after.month},17,{after.year},{f:.0f},{kwh},{ccf:.1f},3.5,{days},{both_paid:.2f},"
        "{gas_paid:.2f},{paid:.2f},", ELECTRIC | GAS),
    "a calibration table": Shape(
        "billing_start,billing_end,days,kwh,kw_demand,therms,cost_elec,cost_gas",
        "{first},{last},{days},{kwh},{kw},{therms},{paid:.2f},{gas_paid:.2f}", ELECTRIC | GAS),
    "readings beside the use": Shape(
        "Facility ID,Billing Period Start,Billing Period End,Previous Reading,Current Reading,"
        "Multiplier,Consumption (kWh),Total Amount Due,Currency",
        "F1,{first},{last},{before},{dial},20,{kwh},{paid:.2f},USD", ELECTRIC),
    "service dates": Shape(
        "Account Number,Meter Number,Service Start Date,Service End Date,Usage (kWh),Demand (kW),"
        "Current Charges ($)", "A1,M1,{first},{last},{kwh},{kw},${paid:.2f}", ELECTRIC),
    "cost named by its unit": Shape(
        "start_date,end_date,therms,therm_cost", "{first},{after},{therms},{gas_paid:.2f}", GAS),
    "charges in parts": Shape(
        "month,days,kwh,energyCharge,otherCharges", "{first:%Y-%m},{days},{kwh},{supply:.2f},40",
        ELECTRIC),
    "a flag for estimates": Shape(
        "Meter ID,Service Start Date,Service End Date,Usage,Units,Invoice Number,Facility,"
        "Estimated Read", "M1,{first:%m/%d/%Y},{last:%m/%d/%Y},{kwh},kWh,INV-{n},Depot,No",
        unpriced(ELECTRIC)),
}  # fmt: skip
