"""Benchmarks, end uses and emissions of buildings, against public surveys and disclosures."""

from unittest.mock import patch

import benchmarking as recipe
import end_uses as end_use_recipe
import numpy as np
import ontario_public
import pandas as pd
from cbecs import load_cbecs
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import GroupKFold

from engine.benchmarking import end_uses as uses
from engine.benchmarking import peers
from engine.benchmarking.assess import calculated
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.files.sources import read_portfolio
from engine.benchmarking.survey.training import EXPECTED, FOLDS, PREDICTED, folds
from engine.inputs.records import Record
from engine.inputs.units import FOOT_M
from engine.site.fuels import KWH_PER_KBTU
from tests.benchmarks.harness import DATA, number, percent, span

FOLDER = DATA / "benchmarking"
EIGHT_TYPES = [
    "Office", "Hotel", "K-12 School", "Retail Store", "Supermarket/Grocery Store",
    "Non-Refrigerated Warehouse", "Distribution Center", "Worship Facility",
]  # fmt: skip
CITIES = {
    "Washington, DC": "washington_dc_2012_2024.csv.gz",
    "San Francisco, CA": "san_francisco_2011_2021.csv.gz",
}
MANY_OF_A_TYPE = 100


def _boosting(surveyed, raw, seed):
    inputs = raw.loc[:, "building_type":"uses_solar"]
    inputs = inputs.astype(dict.fromkeys(inputs.select_dtypes(exclude="number"), "category"))
    fold, found = folds(len(raw), seed), np.full((len(raw), 3), np.nan)
    for seen in (fold != at for at in range(FOLDS)):
        model = HistGradientBoostingRegressor(random_state=0).fit(
            inputs[seen], np.log(surveyed.outcomes["site"][seen]), np.sqrt(surveyed.weights[seen])
        )
        found[~seen, 1] = np.exp(model.predict(inputs[~seen]))
    return found


def survey():
    surveyed, raw = load_cbecs(FOLDER)
    found = recipe.cross_validated(surveyed)
    boosted = [_boosting(surveyed, raw, seed) for seed in recipe.SEEDS]
    found["Untuned boosted trees, on every column but energy"] = boosted
    overall, by_type = recipe.evidence(surveyed, raw, found)
    untuned, everyone = (number(sample.sum()) for sample in recipe.samples(raw))
    inside = {
        name: span([row[column] / 100 for row in by_type.rows])
        for name, column in ((EXPECTED, 3), (PREDICTED, 4))
    }
    yield (
        "Estimate", f"R², {untuned} buildings not tuned on", "Their median error",
        f"R², all {everyone}", f"Inside the 80 % range, by type ({len(by_type.rows)} types)",
    )  # fmt: skip
    for name, r2, error_pct, _, r2_of_all in overall.rows:
        yield name, number(r2, 3), f"{error_pct:.0f} %", number(r2_of_all, 3), inside.get(name, "")


def _city(place, file):
    table = pd.read_csv(FOLDER / file)
    wanted = (table["year"] == 2019) & table["property_type"].isin(EIGHT_TYPES)
    wanted &= table["energy_star_score"].notna()
    rows = np.array(read_portfolio(FOLDER / file).buildings)[wanted]
    records, table = calculated([Record(row | {"city": place}) for row in rows]), table[wanted]
    ours = pd.DataFrame([record.result for record in records], index=table.index)
    plain = -table.groupby("property_type")["source_eui_kbtu_ft2"].rank(pct=True)
    ranks = [r.corr(table["energy_star_score"], "spearman") for r in (ours["percentile"], plain)]
    error = ours["expected_site_eui_kwh_m2"] / ours["site_eui_kwh_m2"] - 1
    inside = ours["site_eui_kwh_m2"].between(ours["expected_low"], ours["expected_high"])
    return {
        "2019": place,
        "Buildings ranked": f"{ours['percentile'].count()} of {len(table)}",
        "Rank correlation of the percentile with the ENERGY STAR score": number(ranks[0], 2),
        "The same for a plain ranking by source EUI": number(ranks[1], 2),
        "Median error of the expected site EUI": percent(error.abs().median(), 1),
        "Its median bias": percent(error.median(), 0, "+"),
        "Inside the 80 % range": percent(inside.mean()),
    }


def cities():
    columns = [_city(place, file) for place, file in CITIES.items()]
    return [(label, *(column[label] for column in columns)) for label in columns[0]]


def ontario():
    """Through the product, from type, area and city, with peers fitted on other organisations."""
    path = DATA / "audit/ontario_public_2021_2023.csv.gz"
    training, rows = ontario_public.load(path), pd.read_csv(path).query("usable and year == 2023")
    found = np.full((len(rows), 3), np.nan)
    for _, out in GroupKFold(10).split(rows, groups=rows["organisation"]):
        unseen = rows.iloc[out]
        table = ontario_public.fit(training[~training["organisation"].isin(unseen["organisation"])])
        records = [
            Record({
                "building_type": BUILDING["building_type"].parse(row.property_type),
                "floor_area_m2": row.floor_area_m2, "city": row.city, "state": "ON",
            })
            for row in unseen.itertuples()
        ]  # fmt: skip
        peers.ontario_type.cache_clear()
        with patch.object(peers, "ontario_public", lambda table=table: table):
            done = calculated(records)
        names = ("expected_low", "expected_site_eui_kwh_m2", "expected_high")
        found[out] = np.array([list(map(one.number, names)) for one in done], float)
    actual = rows["site_eui_kwh_m2"]
    rows = rows.assign(
        bias=found[:, 1] / actual - 1, inside=actual.between(found[:, 0], found[:, 2])
    ).dropna(subset="bias")
    large = [(name, of) for name, of in rows.groupby("property_type") if len(of) >= MANY_OF_A_TYPE]
    yield "Type", "Buildings", "Median error", "Median bias", "Inside the 80 % range"
    for name, of in [(f"All that were answered, of {len(actual):,}", rows), *large]:
        errors = percent(of["bias"].abs().median(), 1), percent(of["bias"].median(), 1, "+")
        yield name, number(len(of)), *errors, percent(of["inside"].mean())


def end_uses():
    surveyed, intensities = end_use_recipe.load(DATA)
    weights = surveyed.weights
    fold, found = folds(len(weights), 11), np.zeros((3, *surveyed.shares.shape))
    for out in (fold == at for at in range(FOLDS)):
        table, unseen = end_use_recipe.fit(surveyed.part(~out), intensities), surveyed.part(out)
        fuels = (unseen.kwh / unseen.kwh.sum(axis=1, keepdims=True))[:, :, None]
        for known in range(3):
            shares = uses.survey_shares(table, unseen.types, unseen.terms(known))
            found[known, out] = (shares * fuels).sum(axis=1)
    offices = ~np.isnan(surveyed.shares[:, -1])
    yield (
        f"Knowing, of {len(fold):,} buildings", "Heating, points", "One in ten is out by over",
        "Cooling, points", f"Energy put in the wrong use, {offices.sum():,} offices",
    )  # fmt: skip
    labels = (
        "Type, area, climate and each fuel's year", "Also its use and heating fuel",
        "Also its equipment",
    )  # fmt: skip
    for label, shares in zip(labels, found, strict=True):
        errors = 100 * np.abs(shares - surveyed.shares)
        heating, cooling = np.average(errors[:, :2], axis=0, weights=weights)
        misplaced = np.average(errors[offices].sum(axis=1) / 2, weights=weights[offices])
        worst = np.quantile(errors[:, 0], 0.9, weights=weights, method="inverted_cdf")
        yield label, number(heating, 1), number(worst), number(cooling, 1), f"{misplaced:.1f} %"


def boston():
    rows = pd.read_csv(DATA / "audit/boston_2022.csv.gz")
    others = rows.loc[:, "onsite_renewable_kbtu":"kerosene_kbtu"].fillna(0).any(axis=1)
    rows = rows[~others].query("ghg_kg > 0 and electricity_kbtu > 0 and floor_area_ft2 > 0")
    records = [
        Record({
            "building_type": BUILDING["building_type"].parse(row.property_type),
            "floor_area_m2": row.floor_area_ft2 * FOOT_M**2, "city": "Boston", "law_year": 2022,
            "electricity_kwh": row.electricity_kbtu * KWH_PER_KBTU,
            "gas_kwh": row.gas_kbtu * KWH_PER_KBTU,
        })
        for row in rows.fillna({"gas_kbtu": 0}).itertuples()
    ]  # fmt: skip
    found = np.array([one.number("law_emissions_t") for one in calculated(records)], float)
    errors = (1000 * found / rows["ghg_kg"] - 1).abs().dropna()
    yield "Buildings", "Answered", "Within 1 % of the city's figure"
    yield number(len(rows)), number(len(errors)), number((errors <= 0.01).sum())
