"""The bundled airtightness model's card, with its accuracy measured on held-out houses."""

from dataclasses import replace

import numpy as np
import pandas as pd
from energuide import Split, as_columns

from engine.airtightness.assess import assess
from engine.airtightness.estimate import features
from engine.airtightness.estimate.features import VINTAGES, vintage
from engine.airtightness.estimate.training import as_built_sample
from engine.airtightness.fields import DESCRIPTION, HOUSE
from engine.airtightness.model import AirtightnessModel
from engine.inputs.problems import Value
from engine.inputs.units import UnitSystem
from engine.learning.card import Card, Evidence
from engine.learning.scoring import Scores, score

BASIC = [field.name for field in HOUSE if field.needed]
FORMS = {
    "All inputs": None,
    "Basic, postal code, insulation and year": [*BASIC, "fsa", *features.INSULATION, "test_year"],
    "Basic and city": [*BASIC, "city"],
    "The five basic inputs": BASIC,
}
_FEWEST_TO_SCORE = 20


def predictions(
    model: AirtightnessModel, houses: pd.DataFrame, names: list[str] | None
) -> pd.DataFrame:
    """By the path of a user's survey. Where no year is given, it is the one after the data end."""
    results = assess(as_columns(houses, names), model, int(houses["test_year"].max()) + 1)
    figures = {name: results[name] for name in ("ach50_estimate", "ach50_low", "ach50_high")}
    return pd.DataFrame({"ach50": houses["ach50"].to_numpy(), **figures}, dtype=float)


def scores(predicted: pd.DataFrame) -> Scores:
    return score(*predicted.to_numpy().T)


def groupings(houses: pd.DataFrame) -> dict[str, "pd.Categorical[str]"]:
    labelled = {
        HOUSE[name].label: pd.Categorical(
            [HOUSE[name].show(v, UnitSystem.SI) for v in houses[name]]
        )
        for name in ("province", "dwelling_type")
    }
    return labelled | {"Year built": pd.Categorical(vintage(houses["year_built"]), VINTAGES)}


def write_card(
    model: AirtightnessModel,
    houses: Split,
    located: pd.DataFrame,
    archetypes: Split,
    medians: pd.DataFrame,
) -> Card:
    predicted = {form: predictions(model, houses.held_out, names) for form, names in FORMS.items()}
    audited = predictions(model, archetypes.held_out, None)
    years = houses.fitted["test_year"]
    return replace(
        model.card,
        name="Canadian houses",
        summary=f"Boosted trees fitted to the blower-door tests of {len(houses.fitted):,} houses, "
        f"made from {years.min():.0f} to {years.max():.0f} before a retrofit; "
        f"{len(houses.held_out):,} more were held out. Ventilation, plan shape and Yukon are "
        f"adjusted from {len(archetypes.fitted):,} other audited houses.",
        sources=[
            "Natural Resources Canada, EnerGuide Rating System Open Data, through the copy at "
            "github.com/OttawaVisuals/Energy",
            "Natural Resources Canada, housing archetypes, "
            "github.com/canmet-energy/housing-archetypes",
        ],
        licence="Contains information licensed under the Open Government Licence – Canada. "
        "Natural Resources Canada does not endorse Wattwalk, and this is not an EnerGuide rating.",
        limits=[
            "The owners of these houses chose a retrofit, so they are not a random sample.",
            "The data hold no tests at completion: as-built estimates are calibrated to provincial "
            "medians of new homes, and their range is set on about a hundred such homes.",
        ],
        inputs=[f.name for f in DESCRIPTION if f.name not in ("house_id", "address", "ach50")],
        evidence=[
            _overall(predicted | {"Other audited houses, city but no windows": audited}),
            *(
                _by_group(title, groups, predicted)
                for title, groups in groupings(houses.held_out).items()
            ),
            _calibration(model, located, medians),
        ],
    )


def _overall(predicted: dict[str, pd.DataFrame]) -> Evidence:
    rows: list[list[Value | None]] = [
        [form, (s := scores(one)).count, s.r2, s.median_error_pct, s.inside_pct]
        for form, one in predicted.items()
    ]
    return Evidence(
        "Accuracy on houses that the model never saw",
        "Look-alike houses were held out together. The basic inputs are province, type, storeys, "
        "year built and volume.",
        ["Inputs given", "Houses", "R²", "Median error, %", "Inside the 80 % range, %"],
        [None, 0, 3, 2, 1],
        rows,
    )


def _by_group(
    title: str, groups: "pd.Categorical[str]", predicted: dict[str, pd.DataFrame]
) -> Evidence:
    rows: list[list[Value | None]] = []
    for group in groups.categories:
        members = np.asarray(groups == group)
        if members.sum() >= _FEWEST_TO_SCORE:
            full, *_, basic = (scores(one[members]) for one in predicted.values())
            rows.append([group, full.count, full.median_error_pct, full.inside_pct])
            rows[-1] += [basic.median_error_pct, basic.inside_pct]
    return Evidence(
        f"Held-out accuracy by {title.lower()}",
        "",
        [
            title,
            "Houses",
            "All inputs: error, %",
            "Inside, %",
            "Basic inputs: error, %",
            "Inside, %",
        ],
        [None, 0, 1, 1, 1, 1],
        rows,
    )


def _calibration(
    model: AirtightnessModel, located: pd.DataFrame, medians: pd.DataFrame
) -> Evidence:
    rows: list[list[Value | None]] = []
    for province, homes, median in medians.sort_index()[["homes", "median_ach50"]].itertuples():
        after = float(np.median(model.estimate(as_built_sample(located, province)).ach50))
        before = after / float(np.exp(model.file.tables["as_built"]["detailed"][province]))
        rows.append([HOUSE["province"].show(province, UnitSystem.SI), homes, median, before, after])
    return Evidence(
        "New houses as built: calibration, not accuracy",
        "Median ACH50 of new homes tested at completion, and the model's median for the youngest "
        "houses before and after it was moved toward that figure.",
        ["Province", "New homes", "Their median", "Model before", "Model after"],
        [None, 0, 2, 2, 2],
        rows,
    )
