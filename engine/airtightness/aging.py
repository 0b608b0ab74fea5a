"""How leakage grows with age, and how much the evidence disagrees about it.

The curve is that of "Airtightness evaluation of Canadian dwellings and influencing factors based
on measured data and predictive models". Ages are years since construction.
"""

from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.inputs.frames import Floats
from engine.results.wording import percent

YEARS_OF_DATA = 12
HORIZON_YEARS = 50


@dataclass(frozen=True)
class Curve:
    """Yearly rises, as shares of the as-built ACH50."""

    first_year: float = 0.25
    second_year: float = 0.037
    later_years: float = 0.003
    years_of_data: int = YEARS_OF_DATA

    def __str__(self) -> str:
        """As a stored result and a model file hold it."""
        return " ".join(map(str, astuple(self)))

    @classmethod
    def read(cls, text: str) -> "Curve":
        if not text:
            return PUBLISHED
        first, second, later, years = text.split()
        return cls(float(first), float(second), float(later), int(years))

    def in_words(self) -> str:
        return (
            f"{percent(self.first_year)} in the first year, {100 * self.second_year:.1f} points "
            f"in the second and {100 * self.later_years:.1f} points a year after that"
        )


PUBLISHED = Curve()
# Upper 95 % limit of the first year's rise when the paper's comparison is made on EnerGuide data.
_STEEPEST = Curve(first_year=0.29)
# Chan, Walker and Sherman (2015): 15 % in ten years. From 34 houses, so not compounded.
_DECADE, _RISE_IN_A_DECADE = 10, 0.15
# Median change of 227 EnerGuide houses tested in their first year and again later.
_RETESTED = -0.01


def increase_pct(aged_ach50: ArrayLike, as_built_ach50: ArrayLike) -> Floats:
    """The paper's equation 4."""
    return np.asarray(100 * np.subtract(aged_ach50, as_built_ach50) / as_built_ach50)


def aging_factor(age: ArrayLike, curve: Curve = PUBLISHED) -> Floats:
    """ACH50 at an age, over ACH50 as built."""
    years = np.asarray(age, float)
    rise = (
        curve.first_year * np.clip(years, 0, 1)
        + curve.second_year * np.clip(years - 1, 0, 1)
        + curve.later_years * np.maximum(years - 2, 0)
    )
    return np.asarray(1 + rise)


def growth(age: ArrayLike, years_on: ArrayLike, curve: Curve = PUBLISHED) -> Floats:
    """The factor on today's figure. Today's figure already holds the aging up to `age`."""
    return aging_factor(np.add(age, years_on), curve) / aging_factor(age, curve)


def growth_limits(
    age: ArrayLike, years_on: ArrayLike, curve: Curve = PUBLISHED
) -> tuple[Floats, Floats]:
    """The least and the most growth that any of the evidence supports.

    Like houses compared across ages (flat to five years, 10 % leakier at twelve, 2 % at twenty)
    agree with no aging on the low side and with Chan's rate on the high side.
    """
    years = np.asarray(years_on, float)
    within = np.minimum(years, _DECADE)
    chan = (1 + _RISE_IN_A_DECADE * within / _DECADE) * growth(np.add(age, within), years - within)
    most = np.max(
        [chan, *(growth(age, years, one) for one in (PUBLISHED, _STEEPEST, curve))], axis=0
    )
    return np.broadcast_to(1 + _RETESTED * np.minimum(years, 1), most.shape), most


def as_built_ach50(ach50: ArrayLike, age: ArrayLike, curve: Curve = PUBLISHED) -> Floats:
    """What the curve implies at completion. NaN for a house older than the curve's data."""
    covered = np.less_equal(age, curve.years_of_data)
    return np.where(covered, np.divide(ach50, aging_factor(age, curve)), np.nan)
