"""End uses, Ontario's peers, suggested measures and Boston's emissions against public data.

python tests/benchmarks/audit_accuracy.py DATA [end_uses|ontario|libraries|boston]...
"""

import calendar
import sys
from pathlib import Path

import harness  # noqa: F401  (it puts the recipes on the path)
import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import GroupKFold

# isort: split
import end_uses as end_use_recipe
import ontario_public

from engine.benchmarking import end_uses, peers
from engine.benchmarking.assess import calculated
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.suggestions import suggested
from engine.benchmarking.survey.training import FOLDS, folds
from engine.benchmarking.wording import Units
from engine.inputs.records import Record
from engine.inputs.units import FOOT_M, UnitSystem
from engine.site.bills import Bill, bills_cell
from engine.site.fuels import KWH_PER_KBTU


def end_use_errors(data):
    survey, intensities = end_use_recipe.load(data)
    fold, found = folds(len(survey.weights), 11), np.zeros((3, *survey.shares.shape))
    for number in range(FOLDS):
        out = fold == number
        table, unseen = end_use_recipe.fit(survey.part(~out), intensities), survey.part(out)
        fuels = (unseen.kwh / unseen.kwh.sum(axis=1, keepdims=True))[:, :, None]
        for known in range(3):
            shares = end_uses.survey_shares(table, unseen.types, unseen.terms(known))
            found[known, out] = (shares * fuels).sum(axis=1)
    offices = ~np.isnan(survey.shares[:, -1])
    print(f"End uses, {len(fold):,} buildings and {offices.sum():,} offices")
    labels = ("type, area, climate, bills", "and use, heating fuel", "and equipment")
    for label, shares in zip(labels, found, strict=True):
        errors = 100 * (shares - survey.shares)
        heating, cooling = np.average(np.abs(errors[:, :2]), axis=0, weights=survey.weights)
        ten, seven = (
            np.average(np.abs(one).sum(axis=1) / 2, weights=survey.weights[offices])
            for one in (errors[offices], errors[offices] @ end_uses.TO_REPORTED)
        )
        worst = np.quantile(
            np.abs(errors[:, 0]), 0.9, weights=survey.weights, method="inverted_cdf"
        )
        print(
            f"  {label}: heating {heating:.1f} (one in ten over {worst:.0f}), cooling "
            f"{cooling:.1f} points; misplaced {ten:.1f} % of ten uses, {seven:.1f} % of seven"
        )


def ontario(data):
    """Through the product, from type, area and city, with peers fitted on other organisations."""
    path = data / "audit/ontario_public_2021_2023.csv.gz"
    training, rows = ontario_public.load(path), pd.read_csv(path).query("usable and year == 2023")
    found, shipped = np.full((len(rows), 3), np.nan), peers.ontario_public
    for _, out in GroupKFold(10).split(rows, groups=rows["organisation"]):
        unseen = rows.iloc[out]
        table = ontario_public.fit(training[~training["organisation"].isin(unseen["organisation"])])
        peers.ontario_public = lambda table=table: table
        peers.ontario_type.cache_clear()
        records = [
            Record({
                "building_type": BUILDING["building_type"].parse(row.property_type),
                "floor_area_m2": row.floor_area_m2, "city": row.city, "state": "ON",
            })
            for row in unseen.itertuples()
        ]  # fmt: skip
        names = ("expected_low", "expected_site_eui_kwh_m2", "expected_high")
        found[out] = np.array([list(map(one.number, names)) for one in calculated(records)], float)
    peers.ontario_public = shipped
    peers.ontario_type.cache_clear()
    actual = rows["site_eui_kwh_m2"]
    rows = rows.assign(
        bias=100 * (found[:, 1] / actual - 1), inside=actual.between(found[:, 0], found[:, 2])
    ).dropna(subset="bias")
    print(f"Ontario, {len(rows):,} of {len(actual):,} buildings answered")
    large = [(name, of) for name, of in rows.groupby("property_type") if len(of) >= 100]
    for name, of in [("All", rows), *large]:
        print(
            f"  {name} ({len(of):,}): median error {of['bias'].abs().median():.1f} %, bias "
            f"{of['bias'].median():+.1f} %, inside {100 * of['inside'].mean():.0f} %"
        )


def library(months, area_m2=1000.0):
    """The data give no floor area, so each library is taken to be of one size."""
    bills = []
    for row in months.itertuples():
        days = calendar.monthrange(*map(int, row.month.split("-")))[1]
        dates, kwh = (f"{row.month}-01", f"{row.month}-{days}"), row.kwh_per_m2_day * days * area_m2
        fuel = "gas" if row.fuel == "fuel" else row.fuel
        bills.append(Bill(fuel, *dates, kwh, "kWh", None, None, row.temp_c))
    return {
        "building_type": "library", "floor_area_m2": area_m2, "city": "New York", "state": "NY",
        "bills": bills_cell(bills),
    }  # fmt: skip


def whole_libraries(data):
    rows = pd.read_csv(data / "audit/nyc_libraries_monthly.csv.gz").dropna()
    return [
        of.sort_values(["fuel", "month"]) for _, of in rows.groupby("building_id") if len(of) == 48
    ]


def libraries(data):
    years = []
    for of in whole_libraries(data):
        first = of["month"] < sorted(set(of["month"]))[12]
        done = calculated([Record(library(of[half])) for half in (first, ~first)])
        if all(one.number("percentile") for one in done):
            years.append([{m.key for m in suggested(one, Units(UnitSystem.SI))} for one in done])
    counts = [len(keys) for pair in years for keys in pair]
    print(f"Libraries, {len(years)}: a median of {np.median(counts):g} measures a year")
    kappas = []
    for key in sorted(set().union(*(keys for pair in years for keys in pair))):
        flags = np.array([[key in keys for keys in pair] for pair in years])
        kappas.append(cohen_kappa_score(*flags.T))
        print(f"  {key}: for {100 * flags.mean():.0f} %, kappa {kappas[-1]:.2f}")
    print(f"  mean kappa {np.mean(kappas):.2f}")


def boston(data):
    rows = pd.read_csv(data / "audit/boston_2022.csv.gz").query(
        "ghg_kg > 0 and electricity_kbtu > 0"
    )
    others = rows.loc[:, "onsite_renewable_kbtu":"kerosene_kbtu"].fillna(0).any(axis=1)
    rows = rows[~others & (rows["floor_area_ft2"] > 0)].fillna({"gas_kbtu": 0})
    records = [
        Record({
            "building_type": BUILDING["building_type"].parse(row.property_type),
            "floor_area_m2": row.floor_area_ft2 * FOOT_M**2, "city": "Boston", "law_year": 2022,
            "electricity_kwh": row.electricity_kbtu * KWH_PER_KBTU,
            "gas_kwh": row.gas_kbtu * KWH_PER_KBTU,
        })
        for row in rows.itertuples()
    ]  # fmt: skip
    found = np.array([one.number("law_emissions_t") for one in calculated(records)], float)
    errors = (100 * (1000 * found / rows["ghg_kg"] - 1)).abs().dropna()
    print(
        f"Boston, {len(errors):,} of {len(rows):,} answered: median error {errors.median():.3f} %, "
        f"{100 * (errors <= 1).mean():.1f} % within 1 %"
    )


if __name__ == "__main__":
    checks = {
        "end_uses": end_use_errors,
        "ontario": ontario,
        "libraries": libraries,
        "boston": boston,
    }
    for name in sys.argv[2:] or checks:
        checks[name](Path(sys.argv[1]))
