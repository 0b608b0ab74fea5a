"""The paper's linear regression (equation 2, Table 3) for new houses as built, as a cross-check."""

import numpy as np
import pandas as pd

from engine.airtightness.fields import HOUSE
from engine.inputs.frames import Floats, look_up
from engine.inputs.words import listed

INTERCEPT = 42.7182
# Field: coefficient, and the paper's number for each category.
_CODED: dict[str, tuple[float, dict[str, float]]] = {
    "province": (
        -0.0075,
        {"AB": 1, "BC": 2, "MB": 3, "NB": 4, "NL": 5, "NS": 6, "NT": 7, "NU": 8, "ON": 9},
    ),
    "dwelling_type": (
        0.1851,
        {"single_detached": 1, "row_end": 2, "row_middle": 3, "semi_detached": 4, "mobile_home": 5},
    ),
    "storeys": (
        0.5437,
        {"one": 1, "split_level": 1.25, "one_and_half": 1.5, "split_entry": 1.75, "two": 2,
         "two_and_half": 2.5, "three": 3},
    ),
    "plan_shape": (
        0.0099,
        {"t_shape": 1, "l_shape": 3, "rectangular": 4, "corners_5_6": 6, "corners_7_8": 8,
         "corners_9_10": 10, "corners_11_plus": 11},
    ),
    "ventilation": (
        -0.3064,
        {"none": 0, "fans_no_heat_recovery": 1, "hrv": 2, "hrv_hvi_certified": 3, "ims": 4},
    ),
}  # fmt: skip
# Field: coefficient, and the span of the paper's data (Table 2).
_MEASURED = {
    "year_built": (-0.0191, 2004, 2018),
    "volume_m3": (-0.0010, 100, 3100),
    "foundation_rsi": (-0.2350, 0, 9.8),
    "wall_rsi": (-0.0189, 0, 10.8),
    "ceiling_rsi": (-0.1551, 0, 20.7),
}
COEFFICIENTS = {n: term[0] for n, term in _CODED.items()} | {n: t[0] for n, t in _MEASURED.items()}
BELOW_ZERO = "Does not apply: it falls below zero for this house."


def coded(houses: pd.DataFrame) -> pd.DataFrame:
    """The ten inputs as the paper's numbers. NaN where one is missing or has no code."""
    codes = {name: look_up(houses[name], numbers) for name, (_, numbers) in _CODED.items()}
    return pd.DataFrame(codes | {name: houses[name].to_numpy() for name in _MEASURED}, houses.index)


def equation_2(houses: pd.DataFrame) -> Floats:
    """As printed, whatever the sign. NaN where an input is missing or has no code."""
    return np.asarray(INTERCEPT + coded(houses).to_numpy() @ list(COEFFICIENTS.values()))


def cross_check(houses: pd.DataFrame) -> tuple[Floats, list[str | None]]:
    """The regression where it is valid, and elsewhere the first reason that it is not."""
    ach50 = equation_2(houses)
    reasons = np.full(len(houses), None, object)
    reasons[ach50 <= 0] = BELOW_ZERO
    names = [*_CODED, *_MEASURED]
    blank = np.array(
        [houses[n].to_numpy() == "" if n in _CODED else houses[n].isna() for n in names]
    )
    patterns = 2 ** np.arange(len(names)) @ blank  # one number for each set of blanks
    for pattern, example in zip(*np.unique(patterns, return_index=True), strict=True):
        if pattern:
            missing = listed(
                [HOUSE[name].label.lower() for name in np.array(names)[blank[:, example]]]
            )
            reasons[patterns == pattern] = f"Needs the {missing}."
    for name, (_, codes) in _CODED.items():
        uncoded = np.isnan(look_up(houses[name], {"": 0, **codes}))
        reasons[uncoded] = f"Does not apply: it has no code for this {HOUSE[name].label.lower()}."
    for name, (_, low, high) in reversed(_MEASURED.items()):
        values = houses[name].to_numpy()
        reasons[(values < low) | (values > high)] = (
            f"Does not apply: it covers houses built from {low} to {high}."
            if name == "year_built"
            else f"Does not apply: the {HOUSE[name].label.lower()} is outside its data."
        )
    return np.where(pd.isna(reasons), ach50, np.nan), reasons.tolist()
