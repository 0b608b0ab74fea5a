"""What was learned from the user's records: a regression, trees on its errors, and a range."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.airtightness.estimate.features import Matrix
from engine.airtightness.model import Estimate
from engine.airtightness.own.inputs import NAMES, TYPES, Inputs
from engine.inputs.frames import Floats
from engine.learning import ranges
from engine.learning.boosting import xgboost
from engine.learning.ridge import Ridge, Term

RIDGE_TYPES = (*TYPES, "q")
SPREAD_TYPES = (*TYPES, "q")
_INSULATION = [NAMES.index(f"{part}_rsi") for part in ("wall", "ceiling", "foundation")]


def ridge_inputs(inputs: Inputs, *, adapts: bool) -> Matrix:
    """An adapted model may also stretch or flatten the bundled estimate."""
    base = inputs.base if adapts else np.full(len(inputs.base), np.nan)
    return np.column_stack([inputs.matrix, base]).astype(np.float32)


def spread_inputs(inputs: Inputs) -> Matrix:
    """As in the bundled model, the range knows whether insulation is given but not how much."""
    matrix = np.column_stack([inputs.matrix, inputs.details]).astype(np.float32)
    matrix[:, _INSULATION] = np.isnan(matrix[:, _INSULATION])
    return matrix


@dataclass(frozen=True)
class OwnFit:
    adapts: bool
    """Whether it corrects the bundled model, or stands alone."""
    ridge: Ridge
    trees: xgboost.Booster | None = None
    spread: xgboost.Booster | None = None
    stretches: tuple[float, float] = (1.0, 1.0)
    """On the range of a house with only the basic inputs, and with as many as the records had."""
    usual_details: float = 0.0

    def own_part(self, inputs: Inputs) -> Floats:
        part = self.ridge.predict(ridge_inputs(inputs, adapts=self.adapts))
        return part if self.trees is None else part + self.trees.inplace_predict(inputs.matrix)

    def centre(self, inputs: Inputs) -> Floats:
        return self.own_part(inputs) + (inputs.base if self.adapts else 0)

    def shape(self, inputs: Inputs) -> tuple[Floats, Floats]:
        """The error's limits before they are stretched."""
        if self.adapts:
            return -inputs.below, inputs.above
        if self.spread is not None:
            return ranges.spread(self.spread, spread_inputs(inputs))
        return np.full(len(inputs.matrix), -1.0), np.full(len(inputs.matrix), 1.0)

    def stretch(self, inputs: Inputs) -> Floats:
        return np.asarray(np.interp(inputs.details, (0, self.usual_details), self.stretches))

    def estimate(self, inputs: Inputs, stretch: Floats | None = None) -> Estimate:
        centre, (below, above) = self.centre(inputs), self.shape(inputs)
        stretch = self.stretch(inputs) if stretch is None else stretch
        return Estimate(*(np.exp(centre + end * stretch) for end in (0, below, above)))

    def stored(self) -> tuple[dict[str, Any], dict[str, xgboost.Booster]]:
        table = {
            "adapts": self.adapts,
            "intercept": self.ridge.intercept,
            "terms": [list(term) for term in self.ridge.terms],
            "stretches": self.stretches,
            "usual_details": self.usual_details,
        }
        boosters = {"own_estimate": self.trees, "own_spread": self.spread}
        held = {name: booster for name, booster in boosters.items() if booster is not None}
        return table | {"boosters": list(held)}, held

    @classmethod
    def from_stored(cls, table: dict[str, Any], boosters: dict[str, xgboost.Booster]) -> "OwnFit":
        held = {name: boosters[name] for name in table["boosters"]}
        basic, usual = table["stretches"]
        return cls(
            table["adapts"],
            Ridge(table["intercept"], [Term(*term) for term in table["terms"]]),
            held.get("own_estimate"),
            held.get("own_spread"),
            (basic, usual),
            table["usual_details"],
        )
