"""Periods of construction and ages at the test, for grouping houses."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from engine.inputs.frames import Flags

_FIRST_YEARS = (1920, 1946, 1961, 1971, 1981, 1991, 2001, 2011)
VINTAGES = (
    f"before {_FIRST_YEARS[0]}",
    *(f"{first} to {after - 1}" for first, after in pairwise(_FIRST_YEARS)),
    f"{_FIRST_YEARS[-1]} or later",
)
YOUNG_YEARS = 2
"""Houses tested within this age stand in for new ones: the data hold no tests at completion."""


def vintage(year_built: ArrayLike) -> NDArray[Any]:
    return np.array(VINTAGES, object)[
        np.searchsorted(_FIRST_YEARS, np.asarray(year_built), "right")
    ]


def is_as_built(houses: pd.DataFrame) -> Flags:
    return np.asarray(houses["test_year"].to_numpy() == houses["year_built"].to_numpy())


def young_houses(houses: pd.DataFrame) -> pd.DataFrame:
    return houses[houses["test_year"] - houses["year_built"] <= YOUNG_YEARS]
