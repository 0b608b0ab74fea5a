"""The benchmarking targets: python tests/benchmarks/benchmarking_accuracy.py [--boosting]

--boosting adds untuned boosting on every column that is not energy, on the same folds.
"""

import sys

import numpy as np
import pandas as pd
from harness import DATA, show

from engine.benchmarking.assess import calculated
from engine.benchmarking.files.sources import read_portfolio
from engine.benchmarking.survey import training
from engine.inputs.records import Record

FOLDER = DATA.parent / "benchmarking"
EIGHT_TYPES = [
    "Office", "Hotel", "K-12 School", "Retail Store", "Supermarket/Grocery Store",
    "Non-Refrigerated Warehouse", "Distribution Center", "Worship Facility",
]  # fmt: skip
TARGETS = {training.EXPECTED: "at least 0.52", training.PREDICTED: "at least 0.58"}


def boosting(survey, raw, seed):
    from sklearn.ensemble import HistGradientBoostingRegressor

    inputs = raw.loc[:, "building_type":"uses_solar"]
    inputs = inputs.astype(dict.fromkeys(inputs.select_dtypes(exclude="number"), "category"))
    fold, found = training.folds(len(raw), seed), np.full((len(raw), 3), np.nan)
    for number in range(training.FOLDS):
        seen = fold != number
        model = HistGradientBoostingRegressor(random_state=0).fit(
            inputs[seen], np.log(survey.outcomes["site"][seen]), np.sqrt(survey.weights[seen])
        )
        found[~seen, 1] = np.exp(model.predict(inputs[~seen]))
    return found


def survey_targets():
    import benchmarking as recipe
    from cbecs import load_cbecs

    survey, raw = load_cbecs(FOLDER)
    found = recipe.cross_validated(survey)
    if "--boosting" in sys.argv:
        found["Untuned boosting, every column"] = [boosting(survey, raw, s) for s in recipe.SEEDS]
    overall, by_type = recipe.evidence(survey, raw, found)
    print(f"CBECS 2018, R² of the log: never scored in tuning / all. {overall.note}")
    for name, untuned, _, _, everyone in overall.rows:
        show(name, f"{untuned:.3f} / {everyone:.3f}", TARGETS.get(name, ""))
    for name, count, _, expected, predicted in by_type.rows:
        what = f"Inside the range, expected / predicted: {name} ({count})"
        show(what, f"{expected:.1f} / {predicted:.1f} %", "76 to 84 %")


def city(file, place, year, targets=("", "")):
    """The table as it is, with its city named. Only the eight types, and only scored buildings."""
    table = pd.read_csv(FOLDER / file)
    wanted = (table["year"] == year) & table["property_type"].isin(EIGHT_TYPES)
    wanted &= table["energy_star_score"].notna()
    rows = np.array(read_portfolio(FOLDER / file).buildings)[wanted]
    records, table = calculated([Record(row | {"city": place}) for row in rows]), table[wanted]
    ours = pd.DataFrame([record.result for record in records], index=table.index)
    plain = -table.groupby("property_type")["source_eui_kbtu_ft2"].rank(pct=True)
    ranks = [
        one.corr(table["energy_star_score"], "spearman") for one in (ours["percentile"], plain)
    ]
    error = ours["expected_site_eui_kwh_m2"] / ours["site_eui_kwh_m2"] - 1
    inside = ours["site_eui_kwh_m2"].between(ours["expected_low"], ours["expected_high"]).mean()
    print(f"{place}, {year}: {ours['percentile'].count()} of {len(table)} buildings ranked")
    show(
        "Rank correlation with published scores / plain EUI rank",
        "{:.3f} / {:.3f}".format(*ranks),
        targets[0],
    )
    show("Median error of the expected site EUI", f"{100 * error.abs().median():.1f} %", targets[1])
    show("Its bias; share inside the range", f"{100 * error.median():+.1f} %; {100 * inside:.0f} %")


if __name__ == "__main__":
    survey_targets()
    city(
        "washington_dc_2012_2024.csv.gz", "Washington, DC", 2019, ("at least 0.82", "at most 20 %")
    )
    city("san_francisco_2011_2021.csv.gz", "San Francisco, CA", 2019)
