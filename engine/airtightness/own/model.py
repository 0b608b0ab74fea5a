"""A model from the user's records. An adapted one carries the bundled model that it corrects, so
it gives the same figures in every later release."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.airtightness import aging
from engine.airtightness.estimate import features
from engine.airtightness.estimate.features import Codes
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import AirtightnessModel, Estimate
from engine.airtightness.own import inputs
from engine.airtightness.own.fit import OwnFit
from engine.airtightness.own.inputs import Inputs
from engine.inputs.frames import Flags, Floats, Remarks
from engine.inputs.units import UnitSystem
from engine.learning.model_file import ModelFile

_WIDER_WHEN_ADAPTED, _WIDER_WHEN_ALONE = 1.25, 1.5
_YEARS_ALIKE, _AGES_ALIKE = 10, 5


@dataclass(frozen=True)
class Reach:
    """What the records covered."""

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


class OwnModel(AirtightnessModel):
    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        self.reach = Reach(**file.tables["reach"])
        self.fit = OwnFit.from_stored(file.tables["own"], file.boosters)
        self.needed, self.knows_canada = tuple(self.reach.needed), self.reach.canada
        self.curve = aging.Curve.read(file.tables["aging"])

    def _inputs(self, houses: pd.DataFrame) -> Inputs:
        own = inputs.own_matrix(houses, self.reach.codes, self.reach.ages[1])
        if not self.fit.adapts:
            return inputs.without_base(own)
        read = self._as_the_base_reads(houses)
        return inputs.inputs_of(
            own, self, read, features.to_matrix(read, self.file.tables["codes"])
        )

    def _as_the_base_reads(self, houses: pd.DataFrame) -> pd.DataFrame:
        if not self.knows_canada:  # it was adapted without a place, so it must do without one
            houses = houses.assign(province="", **dict.fromkeys(features.STEPS["place"], np.nan))
        return inputs.with_stand_ins(houses, self.reach.volume_m3)

    def estimate(self, houses: pd.DataFrame) -> Estimate:
        given = self._inputs(houses)
        stretch = self.fit.stretch(given)
        wider = (
            _WIDER_WHEN_ADAPTED * np.maximum(stretch, 1)
            if self.fit.adapts
            else _WIDER_WHEN_ALONE * stretch
        )
        unlike = np.any(self._unlike_the_records(houses), axis=0)
        found = self.fit.estimate(given, np.where(unlike, wider, stretch))
        aged = self._aging_past_the_records(houses)
        return Estimate(found.ach50 * aged, found.low * aged, found.high * aged)

    def _aging_past_the_records(self, houses: pd.DataFrame) -> Floats:
        """Records of new houses alone do not show how they age. The bundled model has seen it."""
        age, oldest = (houses["test_year"] - houses["year_built"]).to_numpy(), self.reach.ages[1]
        if self.fit.adapts or oldest >= aging.YEARS_OF_DATA:
            return np.ones(len(houses))
        return aging.growth(oldest, np.maximum(age - oldest, 0), self.curve)

    def explain(self, house: pd.DataFrame) -> tuple[float, dict[str, float]]:
        given = self._inputs(house)
        if self.fit.adapts:
            typical, factors = super().explain(self._as_the_base_reads(house))
            return typical, factors | {"own_records": float(np.exp(self.fit.own_part(given)[0]))}
        steps = features.STEPS | {"place": (*features.STEPS["place"], "city")}
        steps |= {name: (name,) for name in inputs.EXTRAS} | {"dates": ("age_at_test",)}
        known = np.full((len(steps) + 1, len(inputs.NAMES)), np.nan, np.float32)
        for step, names in enumerate(steps.values(), 1):
            columns = [inputs.NAMES.index(name) for name in names]
            known[step:, columns] = given.matrix[0, columns]
        logs = self.fit.centre(inputs.without_base(known))
        factors = dict(zip(steps, np.exp(np.diff(logs)).tolist(), strict=True))
        factors["dates"] *= float(self._aging_past_the_records(house)[0])
        return float(np.exp(logs[0])), factors

    def out_of_reach(self, houses: pd.DataFrame) -> Flags:
        covered = np.where(houses["abroad"], self.reach.abroad, self.reach.canada)
        return np.asarray(~covered & self.reach.has_places)

    def _unlike_the_records(self, houses: pd.DataFrame) -> tuple[Flags, Flags, Flags]:
        """By place, by year built and by age."""
        places, (first, last) = inputs.place_keys(houses), self.reach.built
        built = houses["year_built"].to_numpy()
        age, (youngest, oldest) = houses["test_year"].to_numpy() - built, self.reach.ages
        return (
            np.asarray(~places.isin(["", *self.reach.codes["province"]]) & self.reach.has_places),
            (built < first - _YEARS_ALIKE) | (built > last + _YEARS_ALIKE),
            ((age == 0) & (youngest > 2))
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
