"""The aging study as the paper shows it: Table 4 and Figures 15 to 17."""

import numpy as np
import pandas as pd

from engine.airtightness import aging
from engine.airtightness.study.aging_study import AgingStudy
from engine.airtightness.study.descriptive import GROUPINGS
from engine.airtightness.study.predictors import labelled
from engine.inputs.problems import Value
from engine.learning.scoring import Z_95
from engine.results.axes import around
from engine.results.blocks import Axis, Block, Chart, Column, Line, Message, Points, Table, series

_FEWEST_IN_A_CELL, _MOST_GROUPS = 5, 30
_AGES = {"1 year": (1, 1), "2 years": (2, 2), "3 to 6": (3, 6), "7 to 12": (7, 12), "All": (1, 12)}


def curve_sentence(study: AgingStudy, *, used: bool) -> str:
    rise = (
        f"In these records leakage rises {study.curve.in_words()}, up to "
        f"{study.curve.years_of_data} years of age; the mean rise is known to within "
        f"{study.doubt_points:.0f} points. "
    )
    if used:
        return f"{rise}The model projects aging with this curve in place of the published one."
    why = "" if study.is_sure else ", since that is too unsure"
    return f"{rise}The model keeps the published curve{why}."


def aging_blocks(study: AgingStudy, *, used: bool) -> list[Block]:
    later = study.later
    by_age = later.groupby("age").agg(
        size=("ach50", "size"),
        measured=("ach50", "mean"),
        as_built=("as_built", "mean"),
        increase=("increase_pct", "mean"),
        error=("increase_pct", "sem"),
    )
    groups = {t: labelled(later, name) for name, t in GROUPINGS.items()}
    return [
        Message(curve_sentence(study, used=used)),
        _curves(study, by_age),
        _levels(by_age),
        _table_4(study, by_age),
        *(_by_group(title, later, one) for title, one in groups.items() if one.notna().any()),
    ]


def _ages(by_age: pd.DataFrame) -> Axis:
    return Axis("Age at the test, years", 0, float(by_age.index.max()) + 0.5, whole=True)


def _curves(study: AgingStudy, by_age: pd.DataFrame) -> Chart:
    ages = np.arange(study.curve.years_of_data + 1)
    own, published = (
        100 * (aging.aging_factor(ages, c) - 1) for c in (study.curve, aging.PUBLISHED)
    )
    return Chart(
        "Increase over as built",
        _ages(by_age),
        around("Increase, %", own, published, by_age["increase"]),
        (
            Points(series(by_age.index), series(by_age["increase"]), "measured", "Your tests"),
            Line(series(ages), series(own), "estimated", "Their curve"),
            Line(series(ages), series(published), "context", "Published curve", dashed=True),
        ),
    )


def _levels(by_age: pd.DataFrame) -> Chart:
    ages = series(by_age.index)
    return Chart(
        "Later tests and the same houses as built",
        _ages(by_age),
        Axis("Mean ACH50", 0, 1.15 * float(by_age[["measured", "as_built"]].to_numpy().max())),
        (
            Points(ages, series(by_age["measured"]), "measured", "Measured later"),
            Points(ages, series(by_age["as_built"]), "estimated", "As built"),
        ),
    )


def _table_4(study: AgingStudy, by_age: pd.DataFrame) -> Table:
    ages, increase = by_age.index.to_numpy(), by_age["increase"].to_numpy()
    limits = [
        f"{mean - Z_95 * error:.1f} to {mean + Z_95 * error:.1f}"
        if size >= _FEWEST_IN_A_CELL
        else ""
        for size, mean, error in zip(by_age["size"], increase, by_age["error"], strict=True)
    ]
    yearly = np.diff(increase, prepend=0) / np.diff(ages, prepend=0)
    return Table(
        "Increase between as-built and later ACH50",
        (
            Column("Age, years", [f"{age:.0f}" for age in ages]),
            Column("Houses", by_age["size"].tolist(), 0),
            Column("Mean increase, %", increase.tolist(), 1),
            Column("95 % limits", limits, right=True),
            Column("Points a year", yearly.tolist(), 1),
            Column("Published curve, %", (100 * (aging.aging_factor(ages) - 1)).tolist(), 1),
        ),
        f"Equation 4: 100 × (later − as built) / as built. Of these {len(study.later):,} houses, "
        f"{int(study.later['retested'].sum()):,} have their own as-built test. For any others it "
        f"is the estimate of a forest fitted to {study.as_built_count:,} as-built tests, and "
        "whatever else "
        "sets the two groups apart counts as aging. The same sum on the as-built tests, which "
        f"should be zero, is {study.control_pct:+.1f} %: the curve is corrected for that.",
    )


def _by_group(title: str, later: pd.DataFrame, groups: pd.Series) -> Table:
    counts = groups.value_counts(sort=False)
    counts = counts[counts.rank(method="first", ascending=False) <= _MOST_GROUPS]

    def means(first: int, last: int) -> list[Value | None]:
        increases = later["increase_pct"].where(later["age"].between(first, last))
        found = increases.groupby(groups, observed=True).agg(["count", "mean"]).loc[counts.index]
        return [mean if n >= _FEWEST_IN_A_CELL else None for n, mean in found.to_numpy().tolist()]

    return Table(
        f"Mean increase by {title.lower()} and age, %",
        (
            Column(title, list(counts.index)),
            Column("Houses", counts.tolist(), 0),
            *(Column(header, means(*ages), 1) for header, ages in _AGES.items()),
        ),
        f"Blank with fewer than {_FEWEST_IN_A_CELL} houses.",
    )
