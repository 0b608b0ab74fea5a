"""Houses as a user's own model reads them: the bundled model's inputs, and a few more."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.airtightness.estimate import features
from engine.airtightness.estimate.features import Codes, Matrix
from engine.airtightness.estimate.places import AREA, REGION, city_key
from engine.airtightness.model import STAND_INS, AirtightnessModel
from engine.inputs.frames import Floats, look_up
from engine.inputs.words import key

EXTRAS = ("ventilation", "plan_shape")
NAMES = (*features.NAMES, "city", *EXTRAS, "age_at_test")
TYPES = (*features.TYPES, "c", "c", "c", "q")
# The year of a test would not carry over to later years, and the averages of a postal area are
# not the user's own.
_NOT_READ = (*features.DATES, "youth", *AREA[2:])
_OWN_PLACE = dict(zip(REGION, ("latitude", "longitude", "hdd18"), strict=True))
_FEWEST_IN_A_CITY, _MOST_CITIES = 5, 200


@dataclass(frozen=True)
class Inputs:
    matrix: Matrix
    """The columns of `NAMES`."""
    base: Floats
    """The log ACH50 of the model that is adapted, with its range below; NaN without one."""
    below: Floats
    above: Floats

    def __getitem__(self, rows: NDArray[np.intp]) -> "Inputs":
        return Inputs(*(getattr(self, part.name)[rows] for part in fields(self)))

    @property
    def details(self) -> Floats:
        """How many optional inputs each house has."""
        extras = self.matrix[:, [NAMES.index(name) for name in EXTRAS]]
        return np.asarray(features.detail_count(self.matrix) + (~np.isnan(extras)).sum(1), float)


def place_keys(houses: pd.DataFrame) -> pd.Series:
    """A province's code is in capitals and a foreign place's key is not, so they never meet."""
    return houses["province"].mask(houses["abroad"], houses["abroad_in"].map(key)).astype(object)


def _city_keys(houses: pd.DataFrame) -> pd.Series:
    keys = {city: city_key(city) for city in houses["city"].unique()}
    cities = houses["city"].map(keys).astype(object)
    return (place_keys(houses) + "/" + cities).mask(cities == "", "")


def codes_for(houses: pd.DataFrame) -> Codes:
    cities = _city_keys(houses).value_counts().drop("", errors="ignore")
    named = {
        "province": sorted(set(place_keys(houses)) - {""}),
        "city": sorted(cities[cities >= _FEWEST_IN_A_CITY].index[:_MOST_CITIES]),
        **{name: sorted(set(houses[name]) - {""}) for name in EXTRAS},
    }
    return features.category_codes() | {
        name: {str(code): index for index, code in enumerate(codes)}
        for name, codes in named.items()
    }


def own_matrix(houses: pd.DataFrame, codes: Codes, oldest: float) -> Matrix:
    """`oldest` is the age up to which the model knows aging."""
    abroad = houses["abroad"]
    place = {name: houses[name].mask(abroad, houses[own]) for name, own in _OWN_PLACE.items()}
    shared = features.to_matrix(houses.assign(province=place_keys(houses), **place), codes)
    shared[:, features.at(*_NOT_READ)] = np.nan
    shared[:, features.at("volume_m3")] = np.log(shared[:, features.at("volume_m3")])
    more = [
        look_up(_city_keys(houses), codes["city"]),
        *(look_up(houses[name], codes[name]) for name in EXTRAS),
        np.minimum(houses["test_year"] - houses["year_built"], oldest),
    ]
    return np.column_stack([shared, *more]).astype(np.float32)


def with_stand_ins(houses: pd.DataFrame, volume_m3: float) -> pd.DataFrame:
    """Complete for the bundled model: a house abroad is read as one somewhere in Ontario."""
    filled = {name: houses[name].mask(houses[name] == "", one) for name, one in STAND_INS.items()}
    return houses.assign(**filled, volume_m3=houses["volume_m3"].fillna(volume_m3))


def inputs_of(own: Matrix, base: AirtightnessModel, houses: pd.DataFrame, matrix: Matrix) -> Inputs:
    """`houses` and `matrix` are as the base reads them."""
    below, above = base.limits(houses, matrix)
    return Inputs(own, base.centre(houses, matrix), below, above)


def without_base(own: Matrix) -> Inputs:
    blank = np.full(len(own), np.nan)
    return Inputs(own, blank, blank, blank)
