"""The paper's aging study: later tests against what the same houses leaked as built."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import sem

from engine.airtightness import aging
from engine.airtightness.study.forest import Forest
from engine.airtightness.study.regression import GROUPINGS, labelled
from engine.inputs.frames import Flags
from engine.inputs.problems import Value
from engine.learning.ridge import least_squares
from engine.learning.scoring import Z_95
from engine.progress import Tick
from engine.results.axes import around
from engine.results.blocks import Axis, Block, Chart, Column, Line, Message, Points, Table, series

FEWEST = 30
_SURE_WITHIN_POINTS = 10
"""The 95 % margin of the mean rise within which the records' curve replaces the published one."""
_MOST_AS_BUILT_TESTS = 3
"""An identifier with more tests in its first year names a plan or a placeholder, not a house."""
_SMOOTHING = 0.1
"""Where the ages cannot tell the three rises apart, this weak pull makes them alike."""


@dataclass(frozen=True)
class AgingStudy:
    later: pd.DataFrame
    """The later tests, with `age`, `as_built`, `retested` and equation 4's `increase_pct`."""
    as_built_count: int
    control_pct: float
    """Equation 4 on the as-built tests themselves, out of bag. It would be zero without error."""
    curve: aging.Curve
    margin_points: float
    """Half the 95 % interval of the mean increase."""

    @property
    def is_sure(self) -> bool:
        return self.margin_points <= _SURE_WITHIN_POINTS


def populations(houses: pd.DataFrame) -> tuple[Flags, Flags]:
    """The as-built tests, and the later tests of houses from the same years: another period's
    workmanship would pass for aging."""
    built = houses["year_built"]
    age = (houses["test_year"] - built).where(houses["dated"])
    new = age == 0
    later = age.between(1, aging.YEARS_OF_DATA) & built.between(built[new].min(), built[new].max())
    return new.to_numpy(), later.to_numpy()


def why_not(houses: pd.DataFrame) -> str:
    """Empty when the records allow the study."""
    new, later = (int(rows.sum()) for rows in populations(houses))
    if min(new, later) >= FEWEST:
        return ""
    return (
        f"The aging study needs {FEWEST} tests made in the year of construction, and {FEWEST} made "
        f"1 to {aging.YEARS_OF_DATA} years later in houses of the same years. These records hold "
        f"{new:,} and {later:,}, so the published curve stays."
    )


def study_aging(houses: pd.DataFrame, numbers: pd.DataFrame, tick: Tick) -> AgingStudy:
    """A house's own as-built test is used where the records have it, else the forest's estimate."""
    new, aged = populations(houses)
    ach50, inputs = houses["ach50"].to_numpy(), numbers.to_numpy()
    forest = Forest(inputs[new], ach50[new], tick)
    control = aging.increase_pct(ach50[new], forest.out_of_bag()[0])
    later, first = houses[aged].copy(), houses[new & (houses["house_id"] != "")]
    same_house = ["house_id", "year_built"]
    tests = first.groupby(same_house)["ach50"].agg(["median", "size"])
    tests = tests[tests["size"] <= _MOST_AS_BUILT_TESTS]
    tested = later[same_house].join(tests, same_house)["median"]
    later["age"], later["retested"] = later["test_year"] - later["year_built"], tested.notna()
    later["as_built"] = tested.fillna(pd.Series(forest.predict(inputs[aged]), later.index))
    later["increase_pct"] = aging.increase_pct(later["ach50"], later["as_built"])
    control_pct, estimated = float(np.nanmean(control)), ~later["retested"]
    rises = (100 + later["increase_pct"]) / (100 + control_pct * estimated) - 1
    standard_error = np.hypot(
        sem(later["increase_pct"]), sem(control, nan_policy="omit") * estimated.mean()
    )
    curve = fit_curve(later["age"], rises)
    return AgingStudy(later, int(new.sum()), control_pct, curve, Z_95 * float(standard_error))


def fit_curve(ages: pd.Series, rises: pd.Series) -> aging.Curve:
    """The paper's three rises, by least squares. None is below zero."""
    steps = np.column_stack(
        [aging.aging_factor(ages, aging.Curve(a, b, c)) - 1 for a, b, c in np.eye(3).tolist()]
    )
    alike = _SMOOTHING * np.array([[1, -1, 0], [0, 1, -1]])
    design, targets = np.vstack([steps, alike]), np.append(rises, [0, 0])
    first, second, later = least_squares(design, targets, nonnegative=True).round(4)
    if ages.max() < 4:  # no rate can be told from one year or none
        later = min(later, aging.PUBLISHED.later_years)
    if ages.max() < 2:
        second = min(second, aging.PUBLISHED.second_year)
    return aging.Curve(float(first), float(second), float(later), int(ages.max()))


# The aging study as the paper shows it: Table 4 and Figures 15 to 17.

_FEWEST_IN_A_CELL, _MOST_GROUPS = 5, 30
_AGES = {"1 year": (1, 1), "2 years": (2, 2), "3 to 6": (3, 6), "7 to 12": (7, 12), "All": (1, 12)}


def curve_sentence(study: AgingStudy, *, used: bool) -> str:
    rise = (
        f"In these records leakage rises {study.curve.in_words()}, up to "
        f"{study.curve.years_of_data} years of age; the mean rise is known to within "
        f"{study.margin_points:.0f} points. "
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
        "whatever else sets the two groups apart counts as aging. The same sum on the as-built "
        f"tests, which should be zero, is {study.control_pct:+.1f} %: the curve is corrected for "
        "that.",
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
