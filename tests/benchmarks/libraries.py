"""Two years of real monthly bills of New York's libraries: gaps, baselines and measures."""

import datetime as dt
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd

from engine.baseline.assess import assess
from engine.benchmarking.assess import calculated
from engine.benchmarking.energy.weather import likely_use
from engine.benchmarking.suggestions import suggested
from engine.benchmarking.wording import Units
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.site.bill_history import outliers
from engine.site.billing_year import year_of
from engine.site.bills import Bill, bills_cell
from engine.site.ledger import ledger
from tests.benchmarks.harness import DATA, number, percent

PLACE = {"city": "New York", "state": "NY"}
AREA_M2 = 1_000.0
"""The data give no floor area, so every library is taken to be of one size."""
FUELS = ("electricity", "gas")
BY_WEATHER = partial(likely_use, PLACE)
GAPS = {"January": (1,), "December to February": (12, 1, 2), "June to August": (6, 7, 8)}


def _months():
    table = pd.read_csv(DATA / "audit" / "nyc_libraries_monthly.csv.gz")
    table = table.replace({"fuel": {"fuel": "gas"}}).dropna(subset="kwh_per_m2_day")
    return table.sort_values(["fuel", "month"])


def _meters(fuel):
    meters = _months().query("fuel == @fuel").groupby("building_id")
    return [months for _, months in meters if len(months) == 24]


def _bills(months, *, true_weather=False):
    bills = []
    for row in months.itertuples():
        start = dt.date.fromisoformat(f"{row.month}-01")
        end = (start + dt.timedelta(31)).replace(day=1)
        kwh = AREA_M2 * row.kwh_per_m2_day * (end - start).days
        outdoor_c = row.temp_c if true_weather else None
        bills.append(Bill(row.fuel, str(start), str(end), kwh, "kWh", None, None, outdoor_c))
    return bills


def whole_libraries():
    """The months of those with two years of both fuels."""
    return [months for _, months in _months().dropna().groupby("building_id") if len(months) == 48]


def library(months):
    bills = bills_cell(_bills(months, true_weather=True))
    return {"building_type": "library", "floor_area_m2": AREA_M2, "bills": bills, **PLACE}


def years():
    yield "Fuel", "Meters", "Within 1 % of the bills", "Changed", "Withheld", "Bills that stand out"
    for fuel in FUELS:
        meters, count, odd = list(map(_bills, _meters(fuel))), Counter(), 0
        for bills in meters:
            year = year_of(book := ledger(bills), None, BY_WEATHER)
            billed = sum(bill.amount for bill in bills[-12:])
            same = abs(sum(year.kwh.values()) - billed) <= billed / 100
            count[("same" if same else "changed") if year.whole else "withheld"] += 1
            odd += len(outliers(book, (year.start, year.end)))
        counts = (count[name] for name in ("same", "changed", "withheld"))
        yield fuel.capitalize(), len(meters), *counts, percent(odd / 12 / len(meters), 1)


def _errors_without(months, meters):
    """None where the year is withheld."""
    # Twelve months that hold the gap inside them, with no year before to copy from.
    first = 6 if 7 in months else 12
    for bills in (bills[first : first + 12] for bills in meters):
        book = ledger([bill for bill in bills if int(bill.start[5:7]) not in months])
        whole = year_of(ledger(bills))
        kwh = sum(whole.kwh.values())
        if kwh > 0 and not whole.estimated and book.meters[0].reach == (whole.start, whole.end):
            filled = sum(year_of(book, None, BY_WEATHER).kwh.values())
            yield abs(filled / kwh - 1) if filled else None


def gaps():
    yield "Fuel", "Months taken out", "Years given", "Median error", "Nine in ten are under"
    for fuel in FUELS:
        meters = list(map(_bills, _meters(fuel)))
        for name, months in GAPS.items():
            errors = list(_errors_without(months, meters))
            given = [error for error in errors if error is not None]
            sizes = (percent(size, 1) for size in np.quantile(given, [0.5, 0.9]))
            yield fuel.capitalize(), name, f"{len(given)} of {len(errors)}", *sizes


def baselines():
    def result(months, true_weather):
        bills = _bills(months, true_weather=true_weather)
        return assess({"bills": bills_cell(bills), "baseline_end": bills[12].start, **PLACE})

    yield (
        "Fuel", "Meters fitted", "CV(RMSE) from the town alone", "With the true weather",
        "The 90 % range holds zero", "The town's weather moves the saving by",
    )  # fmt: skip
    for fuel in FUELS:
        meters = _meters(fuel)
        town, true = (pd.DataFrame([result(one, given) for one in meters]) for given in (0, 1))
        shift = (town["savings_pct"] - true["savings_pct"]).abs().median()
        yield (
            fuel.capitalize(), f"{town['cvrmse_pct'].count()} of {len(meters)}",
            *(f"{found['cvrmse_pct'].median():.1f} %" for found in (town, true)),
            percent((town["verdict"].dropna() == "cannot tell").mean()), f"{shift:.1f} points",
        )  # fmt: skip


def measures():
    from sklearn.metrics import cohen_kappa_score

    pairs = []
    for months in whole_libraries():
        first = months["month"] < sorted(set(months["month"]))[12]
        done = calculated([Record(library(months[half])) for half in (first, ~first)])
        if all(one.number("percentile") for one in done):
            pairs.append([{m.key for m in suggested(one, Units(UnitSystem.SI))} for one in done])
    each = [keys for pair in pairs for keys in pair]
    kappas = [
        cohen_kappa_score(*np.array([[key in keys for keys in pair] for pair in pairs]).T)
        for key in set().union(*each)
    ]
    yield "Libraries", "Measures suggested, median", "Kappa, mean", "Kappa, by measure"
    yield (
        len(pairs), f"{np.median(list(map(len, each))):g}", number(np.mean(kappas), 2),
        f"{min(kappas):.2f} to {max(kappas):.2f}",
    )  # fmt: skip
