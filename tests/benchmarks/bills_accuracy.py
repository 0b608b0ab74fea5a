"""Real monthly bills through the ledger: python tests/benchmarks/bills_accuracy.py

New York's libraries have two years of two fuels. Their second year is given whole, and again with
some months taken out, to see how well a gap is filled from the town's weather alone.
"""

import datetime as dt
import statistics
from collections import Counter
from functools import partial

import pandas as pd
from harness import DATA, show

from engine.benchmarking.energy.weather import likely_use
from engine.site.bill_history import outliers
from engine.site.billing_year import year_of
from engine.site.bills import Bill
from engine.site.ledger import ledger

BY_WEATHER = partial(likely_use, {"city": "New York, NY"})
GAPS = {"January": (1,), "December to February": (12, 1, 2), "June to August": (6, 7, 8)}


def bills_of(rows):
    for row in rows.dropna(subset="kwh_per_m2_day").itertuples():
        start = dt.date.fromisoformat(f"{row.month}-01")
        end = (start + dt.timedelta(31)).replace(day=1)
        fuel = "electricity" if row.fuel == "electricity" else "gas"
        yield Bill(fuel, str(start), str(end), row.kwh_per_m2_day * (end - start).days, "kWh")


def show_whole_years(meters):
    changed, odd = Counter(), 0
    for bills in meters:
        book = ledger(bills)
        year, billed = year_of(book, None, BY_WEATHER), sum(bill.amount for bill in bills[-12:])
        kwh = sum(year.kwh.values())
        changed[
            "withheld"
            if not year.whole
            else "same"
            if abs(kwh - billed) <= billed / 100
            else "other"
        ] += 1
        odd += len(outliers(book, (year.start, year.end)))
    show(
        "Years within 1 % of their bills' sum; changed; withheld",
        "{same}; {other}; {withheld}".format_map(changed),
    )
    show("Bills that stand out", f"{odd / 12 / len(meters):.1%}")


def show_gap(meters, name, months):
    errors = []
    for bills in meters:
        kept = [bill for bill in bills if int(bill.start[5:7]) not in months]
        book, whole = ledger(kept), year_of(ledger(bills))
        window = whole.start, whole.end
        if sum(whole.kwh.values()) > 0 and not whole.estimated and book.meters[0].reach == window:
            filled = sum(year_of(book, None, BY_WEATHER).kwh.values())
            errors.append(abs(filled / sum(whole.kwh.values()) - 1) if filled else None)
    given = sorted(error for error in errors if error is not None)
    figures = f"{statistics.median(given):.1%}; {given[int(0.9 * len(given))]:.1%}"
    show(
        f"  without {name}: median error; 9 in 10 under",
        figures,
        f"{len(given)} of {len(errors)} given",
    )


if __name__ == "__main__":
    table = pd.read_csv(DATA.parent / "audit" / "nyc_libraries_monthly.csv.gz").sort_values("month")
    for fuel, of_fuel in table.groupby("fuel"):
        meters = [list(bills_of(rows)) for _, rows in of_fuel.groupby("building_id")]
        meters = [bills for bills in meters if len(bills) == 24]
        print(f"{fuel}, {len(meters)} meters")
        show_whole_years(meters)
        for name, months in GAPS.items():
            # Twelve months that hold the gap inside them, with no year before to copy from.
            first = 6 if 7 in months else 12
            show_gap([bills[first : first + 12] for bills in meters], name, months)
