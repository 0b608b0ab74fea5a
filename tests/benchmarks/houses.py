"""The bundled models of houses, on houses that they never saw and beside HOT2000's results."""

from xml.etree import ElementTree

import airtightness_card as card
import energuide
import house_energy
import house_energy_data
import numpy as np
import pandas as pd
import retrofit

from engine.airtightness import sources
from engine.airtightness.assess import calculated
from engine.airtightness.blower_door.analysis import tested
from engine.airtightness.energy.model import bundled_energy_model
from engine.airtightness.estimate.training import fit_new_home_range
from engine.airtightness.model import bundled_model
from engine.airtightness.retrofit.model import bundled_retrofit_model
from engine.inputs.frames import Remarks
from engine.inputs.records import Record
from tests.benchmarks.harness import DATA, number, percent, rows_of, span
from tests.benchmarks.rivals import plain_forest

FOLDER = DATA / "airtightness"
LARGE_GROUP = 2_000


def estimate():
    split, model = energuide.read_houses(FOLDER), bundled_model()
    houses = split.held_out
    groups = [
        members
        for grouping in card.groupings(houses).values()
        for group in grouping.categories
        if (members := np.asarray(grouping == group)).sum() >= LARGE_GROUP
    ]

    def row(label, found, *, ranged=True, grouped=True):
        scores = card.scores(found)
        inside = found["ach50"].between(found["ach50_low"], found["ach50_high"])
        return (
            label, number(len(found)), number(scores.r2, 3), f"{scores.median_error_pct:.1f} %",
            percent(inside.mean(), 1) if ranged else "",
            span([inside[one].mean() for one in groups], 1) if ranged and grouped else "",
        )  # fmt: skip

    yield "Inputs", "Houses", "R²", "Median error", "Inside the 80 % range", "The same, by group"
    found = {form: card.predictions(model, houses, names) for form, names in card.FORMS.items()}
    yield from (row(form, one) for form, one in found.items())
    archetypes = card.predictions(model, energuide.read_archetypes(FOLDER).held_out, None)
    yield row("NRCan's archetypes, which come from other audits", archetypes, grouped=False)
    full = found["All inputs"]
    forest = full.assign(ach50_estimate=plain_forest.fit(split.fitted).predict(houses))
    yield row("For comparison: the paper's random forest", forest, ranged=False)
    # The one band gets the advantage of being fitted to these very houses.
    low, high = (full["ach50"] / full["ach50_estimate"]).quantile([0.1, 0.9])
    middle = full["ach50_estimate"]
    banded = full.assign(ach50_low=low * middle, ach50_high=high * middle)
    yield row("For comparison: all inputs, with one band for every house", banded)


def new_homes():
    """The range is set on this sample, so each half is scored with the other half's setting."""
    model, homes, inside = bundled_model(), energuide.read_new_homes(FOLDER), []
    homes = model.places.locate(homes.assign(test_year=homes["year_built"]), Remarks(len(homes)))
    for half in (0, 1):
        fit_new_home_range(model, homes[homes.index % 2 != half])
        scored = homes[homes.index % 2 == half]
        found = model.estimate(scored)
        inside += list((found.low <= scored["ach50"]) & (scored["ach50"] <= found.high))
    yield "New houses tested at completion", "Inside the 80 % range"
    yield len(homes), percent(np.mean(inside))


def retrofits():
    houses = retrofit.retested(energuide.read_houses(FOLDER).held_out)
    scored = houses[retrofit.scored_part(houses)]
    return rows_of(retrofit.accuracy(bundled_retrofit_model(), scored))


def energy():
    houses = house_energy_data.read(FOLDER).held_out
    return rows_of(house_energy.accuracy(bundled_energy_model(), houses))


def losses():
    archetypes = house_energy_data.read_archetypes(FOLDER)[1]
    return rows_of(house_energy.archetype_accuracy(bundled_energy_model(), archetypes))


def blower_door():
    path = FOLDER / "blower_door_readings.csv.gz"
    stored = pd.read_csv(path, dtype={"house_id": str}).groupby("house_id", sort=False).first()
    records = [tested(house) for house in sources.read_houses([path], readings=True)[0]]
    yield "Figure", "Tests", "Largest difference from HOT2000"
    for label, ours, theirs in (
        ("ACH50", "ach50", "hot2000_ach50"),
        ("Equivalent leakage area", "ela_10pa_cm2", "hot2000_ela_cm2"),
    ):
        worst = ([r.number(ours) for r in records] / stored[theirs] - 1).abs().max(skipna=False)
        yield label, number(len(records)), percent(worst, 4)


def air_change():
    files, pairs = sources.files_in([FOLDER / "hot2000"]), []
    for path, house in zip(files, sources.read_houses(files)[0], strict=True):
        root = ElementTree.parse(path)
        stored = float(root.find("AllResults/Results/Annual/AirChangeRate").get("natural"))
        # HOT2000 uses its default where there was no test.
        alike = {"ach50": float(root.find(".//BlowerTest").get("airChangeRate"))}
        pairs.append((calculated([Record(house | alike)])[0].number("natural_ach"), stored))
    ours, theirs = np.array(pairs).T
    yield "House", *range(1, len(files) + 1), "Mean"
    for label, values in (("Wattwalk", ours), ("HOT2000", theirs), ("Ratio", ours / theirs)):
        yield label, *(number(value, 2) for value in (*values, values.mean()))
