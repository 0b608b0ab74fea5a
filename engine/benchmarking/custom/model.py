"""A custom model of the expected or the predicted EUI, and the buildings that it answers for.

The log of the EUI is a base regression of the bundled kind, plus a line, plus trees.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.benchmarking.custom.columns import ENTRY, PREFIX, CustomColumns, plain_word, unfolded
from engine.benchmarking.custom.regression import (
    AREA,
    MIX,
    Imputer,
    Spread,
    Term,
    kind_of,
    kinds_of,
    values_of,
)
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.mixes import Mix
from engine.benchmarking.survey.regression import Regression, Terms, use_terms, walk_through_terms
from engine.benchmarking.uses import USES
from engine.inputs.fields import as_text
from engine.inputs.frames import Flags, Floats, Remarks
from engine.inputs.words import listed, some_of
from engine.learning.boosting import xgboost

EXPECTED, PREDICTED = "expected", "predicted"


def survey_terms(role: str, buildings: pd.DataFrame) -> Terms:
    return use_terms(buildings) if role == EXPECTED else walk_through_terms(buildings)


@dataclass(frozen=True)
class BaseRegression:
    """A regression of the bundled kind, which the rest corrects."""

    role: str
    table: dict[str, Any]
    hidden: Sequence[str]
    """Terms that the records lacked. The correction already holds what they would add."""
    otherwise: float
    """For a use that the table lacks."""

    def centre(self, buildings: pd.DataFrame, given: Terms) -> tuple[Floats, Floats]:
        """And the variance that unknown inputs add. `given` is the buildings' `survey_terms`."""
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
            name: np.full(len(rows), np.nan) if name in self.hidden else values[rows]
            for name, values in given.items()
        }
        centre, variance = Regression(self.table).centre("site", uses.tolist(), terms)
        deviation = np.bincount(rows, shares * (centre - self.otherwise), count)
        added = np.bincount(rows, shares * variance, count)
        return self.otherwise + deviation.astype(float), added.astype(float)


@dataclass(frozen=True)
class Estimator:
    terms: Sequence[Term]
    imputer: Imputer
    intercept: float
    slopes: Floats
    start: BaseRegression | None = None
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
        start, variance = np.zeros((2, len(buildings)))
        if self.start:
            start, variance = self.start.centre(buildings, survey_terms(self.start.role, buildings))
        centre = self.centre(self.fill(values), start)
        added = self.imputer.variance(values, self.slopes)
        return centre, variance + (added if self.floor is None else added / np.exp(2 * centre))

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
            BaseRegression(**table["start"]) if table["start"] else None,
            booster,
            table["floor"],
        )


def filled(terms: Sequence[Term], imputer: Imputer, values: Floats) -> Floats:
    lows, highs = [term.low for term in terms], [term.high for term in terms]
    return np.asarray(np.clip(imputer.fill(values), lows, highs))


DOMAIN_MARGINS = {
    AREA: (0.5, 2.0, 0),
    "hdd_base65f": (0.8, 1.2, 500),
    "cdd_base65f": (0.8, 1.2, 500),
}
"""How far beyond the records' lowest and highest a building may lie: two factors and a margin.
Weather alone moves a year's degree-days by about a fifth."""


def log_areas(buildings: pd.DataFrame) -> Floats:
    return np.asarray(np.log(buildings[AREA].to_numpy(float)))


def is_covered(kinds: list[str], known: list[str] | None) -> Flags:
    return np.ones(len(kinds), bool) if known is None else np.isin(kinds, known)


@dataclass(frozen=True)
class CustomFit:
    """`table` holds an `estimator` and its `spread`; `usual_doubt`, the variance from blanks that
    the spread includes; the `kinds` that it answers for (None if the records named no types); the
    user's `columns`; the lowest and highest `seen` of each of `DOMAIN_MARGINS`; and `peers`, which
    names its buildings."""

    table: dict[str, Any]
    booster: xgboost.Booster | None = None

    @cached_property
    def _estimator(self) -> Estimator:
        return Estimator.restored(self.table["estimator"], self.booster)

    @property
    def columns(self) -> CustomColumns:
        columns: CustomColumns = self.table["columns"]
        return columns

    @property
    def takes_any_type(self) -> bool:
        return self.table["kinds"] is None

    @property
    def knows_climate(self) -> bool:
        return "hdd_base65f" in self.table["seen"]

    def answers_for(self, mix: Mix) -> bool:
        return self.takes_any_type or kind_of(mix) in self.table["kinds"]

    def _outside(self, name: str, buildings: pd.DataFrame) -> Flags:
        low, high = self.table["seen"].get(name, (-np.inf, np.inf))
        (below, above, margin), values = DOMAIN_MARGINS[name], buildings[name].to_numpy(float)
        return np.asarray((values < below * low - margin) | (values > above * high + margin))

    def _in_another_climate(self, buildings: pd.DataFrame) -> Flags:
        """There the records' buildings are no peers, and the bundled model adjusts for climate.
        It needs a type, though, so a model without types goes on answering, with a remark."""
        outside = self._outside("hdd_base65f", buildings) | self._outside("cdd_base65f", buildings)
        return outside & (not self.takes_any_type)

    def _with_own_columns(self, buildings: pd.DataFrame) -> pd.DataFrame:
        rows = [unfolded(entry, self.columns)[0] if entry else {} for entry in buildings[ENTRY]]
        own: dict[str, Any] = {
            PREFIX + header: [row.get(PREFIX + header, "" if words else np.nan) for row in rows]
            for header, words in self.columns.items()
        }
        return buildings.assign(city=buildings["city"].map(plain_word), **own)

    def curves(self, buildings: pd.DataFrame) -> Floats:
        """In kWh/m². NaN for a type or a climate that the records lacked."""
        centre, added = self._estimator.estimate(self._with_own_columns(buildings))
        kinds = kinds_of(buildings)
        answered = is_covered(kinds, self.table["kinds"]) & ~self._in_another_climate(buildings)
        centre = np.where(answered, centre, np.nan)
        added = np.maximum(added - self.table["usual_doubt"], 0)
        return Spread(**self.table["spread"]).curves(centre, kinds, log_areas(buildings), added)

    def remarks(self, buildings: pd.DataFrame) -> list[list[str]]:
        mixes, remarks = buildings[MIX].tolist(), Remarks(len(buildings))
        typed = np.array([bool(mix) for mix in mixes], bool)
        covered = is_covered(kinds_of(buildings), self.table["kinds"]) & typed
        remarks.add(
            typed & ~covered,
            lambda row: (
                f"Your model's records have too few of type “{USES[mixes[row][0][0]].label}”, so "
                "the bundled model is asked instead."
            ),
        )
        elsewhere = covered & self._in_another_climate(buildings)
        remarks.add(
            elsewhere,
            "This climate is far from that of your model's records, so the bundled model is asked "
            "instead.",
        )
        covered &= ~elsewhere
        for name in self.table["seen"]:
            remarks.add(
                covered & self._outside(name, buildings),
                f"{BUILDING[name].label} is far outside your model's records, so its figures and "
                "ranges may not hold here.",
            )
        for row in np.flatnonzero(covered).tolist() if self.columns else ():
            cells, unused = unfolded(buildings[ENTRY].iat[row], self.columns)
            if unused:
                remarks.add_at(row, f"Not known to your model: {listed(f'“{u}”' for u in unused)}.")
            elif not cells:
                remarks.add_at(
                    row, f"Your model's prediction can also use {some_of(list(self.columns))}."
                )
        return [as_text(lines).splitlines() for lines in remarks.lines()]
