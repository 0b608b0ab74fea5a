"""What the trees see of a house."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from engine.airtightness.estimate.places import AREA, REGION
from engine.airtightness.fields import HOUSE
from engine.inputs.fields import Choice
from engine.inputs.frames import Flags, look_up

# Periods of construction and ages at the test, for grouping houses.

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


# Houses as the numbers that the boosted trees read. A blank is NaN, which the trees know.

Matrix = NDArray[np.float32]
Codes = dict[str, dict[str, float]]

# In the order in which an estimate is explained: each step adds its inputs to those before.
BASIC_STEPS = {
    "age": ("year_built", "youth"),
    "province": ("province",),
    "dwelling_type": ("dwelling_type",),
    "storeys": ("storeys",),
    "volume_m3": ("volume_m3",),
}
OPTIONAL_STEPS = {
    "place": REGION + AREA,
    "wall_rsi": ("wall_rsi",),
    "ceiling_rsi": ("ceiling_rsi",),
    "foundation_rsi": ("foundation_rsi",),
    "foundation": ("foundation_type", "pony_wall"),
    "heating": ("heating_fuel", "heating_system", "heating_equipment", "has_heat_pump"),
    "windows": ("window_glazing", "window_low_e", "window_type", "window_frame"),
}
STEPS = BASIC_STEPS | OPTIONAL_STEPS
DETAILS = tuple(name for step, names in OPTIONAL_STEPS.items() if step != "place" for name in names)
DATES = ("test_year", "age")
NAMES = (*(name for names in STEPS.values() for name in names), *DATES)
INSULATION = ("wall_rsi", "ceiling_rsi", "foundation_rsi")
NEVER_LEAKIER_WITH_MORE = (*INSULATION, "window_glazing", "window_low_e", "volume_m3")
TERRITORIES = ("NT", "NU", "YT")

_ORDERED = ("pony_wall", "has_heat_pump", "window_glazing", "window_low_e")
_CHOICES = {f.name: f for f in HOUSE if isinstance(f, Choice) and f.name in NAMES}
TYPES = tuple("c" if name in _CHOICES and name not in _ORDERED else "q" for name in NAMES)
SPREAD_TYPES = (*TYPES, "q")
_YOUTH_YEARS = 4


def at(*names: str) -> list[int]:
    return [NAMES.index(name) for name in names]


def category_codes() -> Codes:
    """A model keeps its own copy, so later changes to the choices cannot shift its meaning."""
    codes: Codes = {
        name: {code: index for index, code in enumerate(field.labels)}
        for name, field in _CHOICES.items()
    }
    # The territories have too few houses to tell apart.
    codes["province"] |= dict.fromkeys(TERRITORIES, codes["province"]["NT"])
    return codes


def to_matrix(houses: pd.DataFrame, codes: Codes) -> Matrix:
    """From located houses. A house as built is read as one of the youngest: a year old."""
    built = houses["year_built"].to_numpy()
    age = np.maximum(houses["test_year"].to_numpy() - built, 1)
    derived = {
        "age": age,
        "test_year": built + age,
        "youth": np.maximum(_YOUTH_YEARS - age, 0),
        "area_year_built": built - houses["area_year_built"].to_numpy(),
    }
    matrix = np.empty((len(houses), len(NAMES)), np.float32)
    for index, name in enumerate(NAMES):
        if name in codes:
            matrix[:, index] = look_up(houses[name], codes[name])
        else:
            matrix[:, index] = derived[name] if name in derived else houses[name].to_numpy()
    return drop_idle_dates(matrix)


def drop_idle_dates(matrix: Matrix) -> Matrix:
    """The test year tells how details were recorded then. Alone, it would only tell which houses
    that year's grant programme attracted, so it is blanked where there are no details."""
    _blank(matrix, detail_count(matrix) == 0, DATES)
    return matrix


def _blank(matrix: Matrix, rows: Flags, names: Sequence[str]) -> None:
    for column in at(*names):
        matrix[rows, column] = np.nan


def up_to(matrix: Matrix, steps: int) -> Matrix:
    """A copy that knows only the first so many steps, and no dates."""
    later = (name for names in list(STEPS.values())[steps:] for name in names)
    blanked = matrix.copy()
    blanked[:, at(*later, *DATES)] = np.nan
    return blanked


def basic_form(matrix: Matrix) -> Matrix:
    return up_to(matrix, len(BASIC_STEPS))


def partial_form(matrix: Matrix, random: np.random.Generator) -> Matrix:
    """A copy with optional inputs blanked at random, as an auditor might leave them."""
    blanked, count = matrix.copy(), len(matrix)
    rate = random.random(count)
    for names in list(OPTIONAL_STEPS.values())[1:]:
        whole = random.random(count) < rate
        for column in at(*names):
            alone = random.random(count) < rate
            blanked[np.where(random.random(count) < 0.6, whole, alone), column] = np.nan
    _blank(blanked, random.random(count) < 0.3, DATES)
    place = random.random(count)
    for names, share in ((AREA, 0.7), (REGION[:2], 0.4), (REGION[2:], 0.35)):
        _blank(blanked, place < share, names)
    return drop_idle_dates(blanked)


def detail_count(matrix: Matrix) -> NDArray[np.intp]:
    return np.asarray((~np.isnan(matrix[:, at(*DETAILS)])).sum(axis=1))


def spread_inputs(matrix: Matrix) -> Matrix:
    """The range knows whether insulation is given but not how much, so that more insulation
    cannot raise either of its ends. It also knows how many details are given."""
    inputs = matrix.copy()
    inputs[:, at(*INSULATION)] = np.isnan(matrix[:, at(*INSULATION)])
    return np.column_stack([inputs, detail_count(matrix).astype(np.float32)])


def range_groups(houses: pd.DataFrame, matrix: Matrix) -> dict[str, NDArray[Any]]:
    """The groups within which the range is made to hold 80 %."""
    form = np.array(["basic ", "partial ", "full "], object)[
        np.digitize(detail_count(matrix), [1, 9])
    ]
    return {
        "vintage": form + vintage(houses["year_built"]),
        "dwelling_type": form + houses["dwelling_type"].to_numpy(),
        "province": form + houses["province"].to_numpy(),
    }
