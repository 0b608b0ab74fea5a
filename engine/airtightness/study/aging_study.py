"""The paper's aging study: later tests against what the same houses leaked as built."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from scipy.stats import sem

from engine.airtightness import aging
from engine.airtightness.study.forest import Forest
from engine.inputs.frames import Flags
from engine.learning.scoring import Z_95
from engine.progress import Tick

FEWEST = 30
_SURE_WITHIN_POINTS = 10
_STEADY = 0.1
"""Where the ages cannot tell the three rises apart, this weak pull makes them alike."""


@dataclass(frozen=True)
class AgingStudy:
    later: pd.DataFrame
    """The later tests, with `age`, `as_built`, `retested` and equation 4's `increase_pct`."""
    as_built_count: int
    control_pct: float
    """Equation 4 on the as-built tests themselves, out of bag. It would be zero without error."""
    curve: aging.Curve
    doubt_points: float
    """Half the 95 % interval of the mean increase."""

    @property
    def is_sure(self) -> bool:
        return self.doubt_points <= _SURE_WITHIN_POINTS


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
    own = later[same_house].join(tests[tests["size"] <= 3], same_house)["median"]
    later["age"], later["retested"] = later["test_year"] - later["year_built"], own.notna()
    later["as_built"] = own.fillna(pd.Series(forest.predict(inputs[aged]), later.index))
    later["increase_pct"] = aging.increase_pct(later["ach50"], later["as_built"])
    control_pct, estimated = float(np.nanmean(control)), ~later["retested"]
    rises = (100 + later["increase_pct"]) / (100 + control_pct * estimated) - 1
    doubt = np.hypot(sem(later["increase_pct"]), sem(control, nan_policy="omit") * estimated.mean())
    curve = fit_curve(later["age"], rises)
    return AgingStudy(later, int(new.sum()), control_pct, curve, Z_95 * float(doubt))


def fit_curve(ages: pd.Series, rises: pd.Series) -> aging.Curve:
    """The paper's three rises, by least squares. None is below zero."""
    steps = np.column_stack(
        [aging.aging_factor(ages, aging.Curve(a, b, c)) - 1 for a, b, c in np.eye(3).tolist()]
    )
    alike = _STEADY * np.array([[1, -1, 0], [0, 1, -1]])
    first, second, later = nnls(np.vstack([steps, alike]), np.append(rises, [0, 0]))[0].round(4)
    if ages.max() < 4:  # no rate can be told from one year or none
        later = min(later, aging.PUBLISHED.later_years)
    if ages.max() < 2:
        second = min(second, aging.PUBLISHED.second_year)
    return aging.Curve(float(first), float(second), float(later), int(ages.max()))
