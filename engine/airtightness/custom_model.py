"""An airtightness model trained on a user's tests, as it is served. `study` fits it.

It is a ridge regression of log ACH50, with trees on its errors if there were tests enough. It
either stands alone or adapts the bundled model. An adapted one carries the model that it corrects,
so it gives the same figures in every later release.
"""

from dataclasses import astuple, dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from engine.airtightness import SUBJECT, aging
from engine.airtightness.estimate import features
from engine.airtightness.estimate.features import Codes, Matrix
from engine.airtightness.estimate.houses import prepare
from engine.airtightness.estimate.places import AREA, REGION, city_key
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import STAND_INS, AirtightnessModel, Estimate, bundled_model
from engine.inputs.attachments import Attachment
from engine.inputs.frames import Flags, Floats, Remarks, Rows, look_up
from engine.inputs.units import UnitSystem
from engine.inputs.words import key
from engine.learning import ranges
from engine.learning.boosting import xgboost
from engine.learning.model_file import ModelFile, on_trial, read_model
from engine.learning.ridge import BasisFunction, Ridge

# Its inputs: the bundled model's, and a few more.

EXTRAS = ("ventilation", "plan_shape")
NAMES = (*features.NAMES, "city", *EXTRAS, "age_at_test")
TYPES = (*features.TYPES, "c", "c", "c", "q")
# The year of a test would not carry over to later years, and the averages of a postal area are
# not the user's own.
_NOT_READ = (*features.DATES, "youth", *AREA[2:])
_PLACE_ABROAD = dict(zip(REGION, ("latitude", "longitude", "hdd18"), strict=True))
_FEWEST_IN_A_CITY, _MOST_CITIES = 5, 200


@dataclass(frozen=True)
class Inputs:
    matrix: Matrix
    """The columns of `NAMES`."""
    base: Floats
    """The log ACH50 of the model that is adapted, with its range below; NaN without one."""
    below: Floats
    above: Floats

    def __getitem__(self, rows: Rows | slice) -> "Inputs":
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


def custom_matrix(houses: pd.DataFrame, codes: Codes, oldest: float) -> Matrix:
    """`oldest` is the age up to which the model knows aging."""
    abroad = houses["abroad"]
    place = {name: houses[name].mask(abroad, houses[by]) for name, by in _PLACE_ABROAD.items()}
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


def inputs_of(
    custom: Matrix, base: AirtightnessModel, houses: pd.DataFrame, matrix: Matrix
) -> Inputs:
    """`houses` and `matrix` are as the base reads them."""
    below, above = base.limits(houses, matrix)
    return Inputs(custom, base.centre(houses, matrix), below, above)


def without_base(custom: Matrix) -> Inputs:
    blank = np.full(len(custom), np.nan)
    return Inputs(custom, blank, blank, blank)


# What was learned from the records.

RIDGE_TYPES = (*TYPES, "q")
SPREAD_TYPES = (*TYPES, "q")
_INSULATION = [NAMES.index(f"{part}_rsi") for part in ("wall", "ceiling", "foundation")]


def ridge_inputs(inputs: Inputs, *, adapts: bool) -> Matrix:
    """An adapted model may also steepen or flatten the bundled estimate."""
    base = inputs.base if adapts else np.full(len(inputs.base), np.nan)
    return np.column_stack([inputs.matrix, base]).astype(np.float32)


def spread_inputs(inputs: Inputs) -> Matrix:
    """As in the bundled model, the range knows whether insulation is given but not how much."""
    matrix = np.column_stack([inputs.matrix, inputs.details]).astype(np.float32)
    matrix[:, _INSULATION] = np.isnan(matrix[:, _INSULATION])
    return matrix


@dataclass(frozen=True)
class CustomFit:
    adapts: bool
    """Whether it corrects the bundled model, or stands alone."""
    ridge: Ridge
    trees: xgboost.Booster | None = None
    spread: xgboost.Booster | None = None
    scales: tuple[float, float] = (1.0, 1.0)
    """Conformal scales on the range: of a house with only the basic inputs, and of one with as
    many as the records had."""
    usual_details: float = 0.0

    def learned_part(self, inputs: Inputs) -> Floats:
        part = self.ridge.predict(ridge_inputs(inputs, adapts=self.adapts))
        return part if self.trees is None else part + self.trees.inplace_predict(inputs.matrix)

    def centre(self, inputs: Inputs) -> Floats:
        return self.learned_part(inputs) + (inputs.base if self.adapts else 0)

    def shape(self, inputs: Inputs) -> tuple[Floats, Floats]:
        """The error's limits before the conformal scale."""
        if self.adapts:
            return -inputs.below, inputs.above
        if self.spread is not None:
            return ranges.spread(self.spread, spread_inputs(inputs))
        return np.full(len(inputs.matrix), -1.0), np.full(len(inputs.matrix), 1.0)

    def scale(self, inputs: Inputs) -> Floats:
        return np.asarray(np.interp(inputs.details, (0, self.usual_details), self.scales))

    def estimate(self, inputs: Inputs, scale: Floats | None = None) -> Estimate:
        centre, (below, above) = self.centre(inputs), self.shape(inputs)
        scale = self.scale(inputs) if scale is None else scale
        return Estimate(*(np.exp(centre + end * scale) for end in (0, below, above)))

    def stored(self) -> tuple[dict[str, Any], dict[str, xgboost.Booster]]:
        table = {
            "adapts": self.adapts,
            "intercept": self.ridge.intercept,
            "terms": [list(term) for term in self.ridge.terms],
            "stretches": self.scales,
            "usual_details": self.usual_details,
        }
        boosters = {"own_estimate": self.trees, "own_spread": self.spread}
        held = {name: booster for name, booster in boosters.items() if booster is not None}
        return table | {"boosters": list(held)}, held

    @classmethod
    def from_stored(
        cls, table: dict[str, Any], boosters: dict[str, xgboost.Booster]
    ) -> "CustomFit":
        held = {name: boosters[name] for name in table["boosters"]}
        basic, usual = table["stretches"]
        return cls(
            table["adapts"],
            Ridge(table["intercept"], [BasisFunction(*term) for term in table["terms"]]),
            held.get("own_estimate"),
            held.get("own_spread"),
            (basic, usual),
            table["usual_details"],
        )


# The model at work.

_WIDER_WHEN_ADAPTED, _WIDER_WHEN_ALONE = 1.25, 1.5
"""On the range of a house unlike the records. Judgements: by definition no record can test them."""
_YEARS_ALIKE, _AGES_ALIKE = 10, 5
"""How far beyond the records' years built, and their ages at the test, a house still counts as
like them."""
_NEARLY_NEW_YEARS = 2
_PLAIN_HOUSE = STAND_INS | {"year_built": 1980, "volume_m3": 500.0}


@dataclass(frozen=True)
class HouseDomain:
    """The applicability domain: what the records covered. Its fields are the file's keys."""

    needed: list[str]
    codes: Codes
    canada: bool
    abroad: bool
    built: list[float]
    """The first and the last year."""
    ages: list[float]
    """The least and the greatest age at the test, up to the years that aging is known for."""
    volume_m3: float
    """Stands in for a blank where the records had too few volumes to ask for one."""

    @property
    def has_places(self) -> bool:
        return bool(self.codes["province"])


class CustomModel(AirtightnessModel):
    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        self.domain = HouseDomain(**file.tables["reach"])
        self.fit = CustomFit.from_stored(file.tables["own"], file.boosters)
        self.needed, self.knows_canada = tuple(self.domain.needed), self.domain.canada
        self.curve = aging.Curve.read(file.tables["aging"])

    def _inputs(self, houses: pd.DataFrame) -> Inputs:
        custom = custom_matrix(houses, self.domain.codes, self.domain.ages[1])
        if not self.fit.adapts:
            return without_base(custom)
        read = self._as_the_base_reads(houses)
        return inputs_of(custom, self, read, features.to_matrix(read, self.file.tables["codes"]))

    def _as_the_base_reads(self, houses: pd.DataFrame) -> pd.DataFrame:
        if not self.knows_canada:  # it was adapted without a place, so it must do without one
            houses = houses.assign(province="", **dict.fromkeys(features.STEPS["place"], np.nan))
        return with_stand_ins(houses, self.domain.volume_m3)

    def estimate(self, houses: pd.DataFrame) -> Estimate:
        given = self._inputs(houses)
        scale = self.fit.scale(given)
        wider = (
            _WIDER_WHEN_ADAPTED * np.maximum(scale, 1)
            if self.fit.adapts
            else _WIDER_WHEN_ALONE * scale
        )
        unlike = np.any(self._unlike_the_records(houses), axis=0)
        found = self.fit.estimate(given, np.where(unlike, wider, scale))
        aged = self._aging_past_the_records(houses)
        return Estimate(found.ach50 * aged, found.low * aged, found.high * aged)

    def _aging_past_the_records(self, houses: pd.DataFrame) -> Floats:
        """Records of new houses alone do not show how they age. The bundled model has seen it."""
        age, oldest = (houses["test_year"] - houses["year_built"]).to_numpy(), self.domain.ages[1]
        if self.fit.adapts or oldest >= aging.YEARS_OF_DATA:
            return np.ones(len(houses))
        return aging.growth(oldest, np.maximum(age - oldest, 0), self.curve)

    def explain(self, house: pd.DataFrame) -> tuple[float, dict[str, float]]:
        given = self._inputs(house)
        if self.fit.adapts:
            typical, factors = super().explain(self._as_the_base_reads(house))
            return typical, factors | {
                "own_records": float(np.exp(self.fit.learned_part(given)[0]))
            }
        steps = features.STEPS | {"place": (*features.STEPS["place"], "city")}
        steps |= {name: (name,) for name in EXTRAS} | {"dates": ("age_at_test",)}
        known = np.full((len(steps) + 1, len(NAMES)), np.nan, np.float32)
        for step, names in enumerate(steps.values(), 1):
            columns = [NAMES.index(name) for name in names]
            known[step:, columns] = given.matrix[0, columns]
        logs = self.fit.centre(without_base(known))
        factors = dict(zip(steps, np.exp(np.diff(logs)).tolist(), strict=True))
        factors["dates"] *= float(self._aging_past_the_records(house)[0])
        return float(np.exp(logs[0])), factors

    def out_of_reach(self, houses: pd.DataFrame) -> Flags:
        covered = np.where(houses["abroad"], self.domain.abroad, self.domain.canada)
        return np.asarray(~covered & self.domain.has_places)

    def _unlike_the_records(self, houses: pd.DataFrame) -> tuple[Flags, Flags, Flags]:
        """By place, by year built and by age."""
        places, (first, last) = place_keys(houses), self.domain.built
        built = houses["year_built"].to_numpy()
        age, (youngest, oldest) = houses["test_year"].to_numpy() - built, self.domain.ages
        return (
            np.asarray(~places.isin(["", *self.domain.codes["province"]]) & self.domain.has_places),
            (built < first - _YEARS_ALIKE) | (built > last + _YEARS_ALIKE),
            ((age == 0) & (youngest > _NEARLY_NEW_YEARS))
            | (np.minimum(age, aging.YEARS_OF_DATA) > oldest + _AGES_ALIKE),
        )

    def remark_on_places(self, houses: pd.DataFrame, complete: Flags, remarks: Remarks) -> None:
        def place(row: int) -> str:
            province = HOUSE["province"].show(houses["province"].iloc[row], UnitSystem.SI)
            return province or str(houses["abroad_in"].iloc[row])

        def say(what: str) -> str:
            return f"The records behind this model hold no house {what}, so the range is widened."

        elsewhere, other_years, other_age = self._unlike_the_records(houses)
        remarks.add(complete & elsewhere, lambda row: say(f"in {place(row)}"))
        remarks.add(complete & other_years, say("built around that year"))
        remarks.add(complete & other_age & ~other_years, say("tested at about that age"))


@lru_cache(maxsize=3)
def model_of(attached: Attachment | None) -> AirtightnessModel:
    """A custom model, or the bundled one. One that cannot estimate a plain house is refused."""
    if attached is None:
        return bundled_model()
    file = read_model(attached, SUBJECT)
    with on_trial(f"{attached.name} is damaged: a part of the model is missing or wrong."):
        model = CustomModel(file) if "own" in file.tables else AirtightnessModel(file)
        house = prepare(HOUSE.to_columns([_PLAIN_HOUSE]), model, 2020).houses
        if not np.isfinite(astuple(model.estimate(house))).all():
            raise ValueError("It gives no figure.")
        model.peers.place(house, np.ones(1))
    return model
