"""A fitted model as a model file, with its card."""

from typing import Any

import pandas as pd

from engine.airtightness import SUBJECT, aging
from engine.airtightness.estimate import peers, training
from engine.airtightness.estimate.houses import is_blank
from engine.airtightness.fields import DESCRIPTION
from engine.airtightness.model import bundled_model
from engine.airtightness.own.fit import OwnFit
from engine.airtightness.own.inputs import codes_for
from engine.airtightness.own.model import Reach
from engine.airtightness.study.sample import Sample
from engine.learning.card import Card
from engine.learning.model_file import ModelFile

_USUAL_VOLUME_M3 = 500.0
_NO_INPUTS = ("house_id", "address", "ach50")


def reach_of(sample: Sample) -> Reach:
    houses = sample.houses
    ages = (houses["test_year"] - houses["year_built"]).clip(upper=aging.YEARS_OF_DATA)
    ages = ages[houses["dated"]] if houses["dated"].any() else pd.Series([0, aging.YEARS_OF_DATA])
    volumes, canada = houses["volume_m3"].dropna(), bool((~houses["abroad"]).any())
    return Reach(
        sample.needed,
        codes_for(houses),
        canada,
        bool((houses["abroad_in"] != "").any()) or not canada,
        [float(houses["year_built"].min()), float(houses["year_built"].max())],
        [float(ages.min()), float(ages.max())],
        float(volumes.median()) if len(volumes) else _USUAL_VOLUME_M3,
    )


def model_file(
    houses: pd.DataFrame,
    reach: Reach,
    name: str,
    fitted: OwnFit,
    curve: aging.Curve,
    aging_note: str,
) -> ModelFile:
    """Canadian houses keep the bundled model's places and peers, which are far more complete."""
    base, (own, boosters) = bundled_model(), fitted.stored()
    tables: dict[str, Any] = (
        dict(base.file.tables) if fitted.adapts else {"places": base.file.tables["places"]}
    )
    tables |= {
        "peers": base.file.tables["peers"] | peers.tabulate(houses[houses["abroad"]]),
        "reach": vars(reach),
        "own": own,
        "aging": "" if curve is aging.PUBLISHED else str(curve),
    }
    years = houses["test_year"][houses["dated"]]
    span = dict.fromkeys(f"{year:.0f}" for year in (years.min(), years.max()))
    when = f" of {' to '.join(span)}" if len(years) else ""
    start = f" It corrects “{base.card.name}”, version {base.id}." * fitted.adapts
    card = Card(
        SUBJECT,
        name,
        f"{name}: fitted to {len(houses):,} blower-door tests{when}.{start}",
        base.card.sources if fitted.adapts or reach.canada else [],
        "The records are their owner's. For the bundled model's parts in this file: "
        + base.card.licence,
        [
            "Its accuracy holds for houses like those of the records. Wattwalk did not check the "
            "tests themselves.",
            *filter(None, [aging_note]),
        ],
        [
            field.name
            for field in DESCRIPTION
            if field.name not in _NO_INPUTS
            and (fitted.adapts or not is_blank(houses[field.name]).all())
        ],
        base.card.ranges_seen if fitted.adapts else training.spans_seen(houses),
    )
    return ModelFile(card, tables, (base.file.boosters if fitted.adapts else {}) | boosters)
