"""The log of a building's EUI: a start, a line and trees, each added to the one before."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.benchmarking.own.regression import MIX, Imputer, Term, values_of
from engine.benchmarking.survey.regression import Regression, Terms, use_terms, walk_through_terms
from engine.inputs.frames import Floats
from engine.learning.boosting import xgboost

EXPECTED, PREDICTED = "expected", "predicted"


def survey_terms(role: str, buildings: pd.DataFrame) -> Terms:
    return use_terms(buildings) if role == EXPECTED else walk_through_terms(buildings)


@dataclass(frozen=True)
class Start:
    """A regression of the bundled kind, which the rest corrects."""

    role: str
    table: dict[str, Any]
    hidden: Sequence[str]
    """Terms that the records lacked. The correction already holds what they would add."""
    otherwise: float
    """For a use that the table lacks."""

    def centre(self, buildings: pd.DataFrame) -> tuple[Floats, Floats]:
        """And the variance that unknown inputs add."""
        parts = [
            (row, use, share)
            for row, mix in enumerate(buildings[MIX])
            for use, share in mix
            if use in self.table["means"]
        ]
        count = len(buildings)
        if not parts:
            return np.full(count, self.otherwise), np.zeros(count)
        rows, uses, shares = map(np.array, zip(*parts, strict=True))
        terms = {
            name: values[rows] * (np.nan if name in self.hidden else 1)
            for name, values in survey_terms(self.role, buildings).items()
        }
        centre, variance = Regression(self.table).centre("site", uses.tolist(), terms)
        apart = np.bincount(rows, shares * (centre - self.otherwise), count)
        doubt = np.bincount(rows, shares * variance, count)
        return self.otherwise + apart.astype(float), doubt.astype(float)


@dataclass(frozen=True)
class Estimator:
    terms: Sequence[Term]
    imputer: Imputer
    intercept: float
    slopes: Floats
    start: Start | None = None
    booster: xgboost.Booster | None = None
    floor: float | None = None
    """If given, the line is one of the EUI itself, and is held above this."""

    def fill(self, values: Floats) -> Floats:
        return filled(self.terms, self.imputer, values)

    def centre(self, whole: Floats, start: Floats | float) -> Floats:
        """From the terms with no blanks, and the start's centre."""
        line = start + self.intercept + whole @ self.slopes
        if self.floor is not None:
            return np.asarray(np.log(np.maximum(line, self.floor)))
        return np.asarray(line + self.booster.inplace_predict(whole) if self.booster else line)

    def estimate(self, buildings: pd.DataFrame) -> tuple[Floats, Floats]:
        """The log of the EUI in kWh/m², and the variance that blank inputs add to it."""
        values = values_of(self.terms, buildings)
        start, variance = self.start.centre(buildings) if self.start else (0.0, 0.0)
        centre = self.centre(self.fill(values), start)
        doubt = self.imputer.doubt(values, self.slopes)
        return centre, variance + (doubt if self.floor is None else doubt / np.exp(2 * centre))

    def stored(self) -> dict[str, Any]:
        return {
            "terms": [asdict(term) for term in self.terms],
            "imputer": self.imputer.stored(),
            "intercept": self.intercept,
            "slopes": self.slopes.tolist(),
            "start": vars(self.start) if self.start else None,
            "trees": self.booster is not None,
            "floor": self.floor,
        }

    @classmethod
    def restored(cls, table: dict[str, Any], booster: xgboost.Booster | None) -> "Estimator":
        if table["trees"] != (booster is not None):
            raise ValueError("The trees do not belong to the line.")
        return cls(
            [Term(**term) for term in table["terms"]],
            Imputer.restored(table["imputer"]),
            float(table["intercept"]),
            np.array(table["slopes"], float),
            Start(**table["start"]) if table["start"] else None,
            booster,
            table["floor"],
        )


def filled(terms: Sequence[Term], imputer: Imputer, values: Floats) -> Floats:
    lows, highs = [term.low for term in terms], [term.high for term in terms]
    return np.asarray(np.clip(imputer.fill(values), lows, highs))
