"""What a firm gains by training on 30, 300 and 3,000 of its own blower-door tests.

No real firm's records were at hand. Each "firm" is cut from the tenth of the EnerGuide table that
the bundled model never saw; every figure in it is a real measurement. A firm's model is judged on
2,000 more of its houses, which share no look-alike with those that it was trained on.
"""

import numpy as np
import pandas as pd
from harness import DATA

# isort: split
import energuide

from engine.airtightness import aging
from engine.airtightness.assess import assess
from engine.airtightness.custom_model import CustomModel
from engine.airtightness.study import TESTED_HOUSE
from engine.airtightness.study.training import model_file, select
from engine.airtightness.study.training_set import sample_of
from engine.learning.records import TrainingTable
from engine.learning.scoring import score
from engine.progress import silent

JUDGED_ON = 2_000
DRAWS = {30: 20, 300: 4, 3_000: 2}


def firms():
    houses = energuide.read_houses(DATA).held_out
    after = houses[(houses["province"] == "ON") & houses["post_ach50"].between(0.2, 40)]
    after = after.assign(
        ach50=after["post_ach50"],
        **{f"{p}_rsi": after[f"post_{p}_rsi"] for p in ("ceiling", "wall", "foundation")},
    )
    british_columbia = houses[houses["province"] == "BC"]
    unplaced = {"province": "", "fsa": "", "latitude": np.nan, "longitude": np.nan, "hdd18": np.nan}
    return {
        "Ordinary audits in Quebec": (houses[houses["province"] == "QC"], {}),
        "Tests after a retrofit, Ontario": (after, {}),
        "British Columbia, named as abroad": (
            british_columbia.assign(**unplaced, country="Elsewhere"),
            {"province": "ON", "country": "", "city": ""},
        ),
    }


def figures(model, houses):
    found = assess(energuide.as_columns(houses), model)
    ends = (np.array(found[f"ach50_{end}"], float) for end in ("estimate", "low", "high"))
    estimate, low, high = ends
    measured = houses["ach50"].to_numpy()
    scores = score(measured, estimate, low, high)
    mean_error = 100 * np.expm1(np.abs(np.log(estimate / measured)).mean())
    return [mean_error, scores.median_error_pct, scores.r2, scores.inside_pct]


def trained(houses):
    """The model that `-o` writes, and whether it is recommended."""
    sample = sample_of(TrainingTable("firm", TESTED_HOUSE, energuide.as_columns(houses)))
    no_forest = pd.DataFrame(index=sample.houses.index)
    selected = select(sample, no_forest, "", "", silent)
    file = model_file(sample.houses, selected, aging.PUBLISHED, [])
    return CustomModel(file), selected.comparison.recommended.kind == "own"


def main():
    rows = []
    for firm, (houses, as_canadian) in firms().items():
        judged = houses.sample(JUDGED_ON, random_state=100)
        pool = houses[~houses["group_id"].isin(judged["group_id"])]
        rows.append([firm, "bundled", *figures(None, judged.assign(**as_canadian)), "", ""])
        for size, draws in DRAWS.items():
            models = [trained(pool.sample(size, random_state=100 + draw)) for draw in range(draws)]
            each = np.array([figures(model, judged) for model, _ in models])
            span = f"{each[:, 0].min():.1f} to {each[:, 0].max():.1f}"
            advised = f"{sum(recommended for _, recommended in models)} of {draws}"
            rows.append([firm, size, *each.mean(axis=0), span, advised])
    headers = ["Firm", "Tests", "Mean error %", "Median error %", "R²", "In range %"]
    table = pd.DataFrame(rows, columns=[*headers, "Mean error by draw", "Recommended"])
    print(table.round(2).to_string(index=False))


if __name__ == "__main__":
    main()
