"""The survey's regressions as they are served: plain coefficients that take any set of inputs.

An input that was not given is replaced by what buildings of that use with the other inputs
usually have, and the doubt about it widens the range.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.benchmarking.survey.terms import Terms
from engine.benchmarking.uses import USES
from engine.inputs.frames import Floats

LEVELS = np.array([1, 2, *range(5, 100, 5), 98, 99]) / 100
"""A curve is the EUI below which each of these shares of peers lies, and then the estimate."""
ESTIMATE = len(LEVELS)
LOW, BEST_QUARTER, MEDIAN, HIGH = (LEVELS.tolist().index(p) for p in (0.1, 0.25, 0.5, 0.9))


def by_key(table: dict[str, Any], keys: Sequence[str]) -> Floats:
    """A row of the table for each key."""
    at = {name: index for index, name in enumerate(table)}
    return np.array(list(table.values()), float)[[at[key] for key in keys]]


def types_of(uses: Sequence[str]) -> list[str]:
    return [USES[use].survey_type for use in uses]


@dataclass(frozen=True)
class Regression:
    """`table` holds `terms`; their `means` by use, `limits` and `covariance` by type; and for
    each of its `outcomes` a `level` and its `doubt` by use and `slopes` by type. An outcome with
    a range adds a `scatter` by type, which `narrows` with area, and its `shape` by type."""

    table: dict[str, Any]

    @cached_property
    def _covariances(self) -> dict[str, Floats]:
        return {kind: np.array(matrix) for kind, matrix in self.table["covariance"].items()}

    def centre(self, outcome: str, uses: Sequence[str], terms: Terms) -> tuple[Floats, Floats]:
        """The outcome's mean, and the variance that unknown inputs add."""
        fitted, types = self.table["outcomes"][outcome], types_of(uses)
        limits, slopes = by_key(self.table["limits"], types), by_key(fitted["slopes"], types)
        given = np.column_stack([terms[name] for name in self.table["terms"]])
        given = np.clip(given, limits[:, 0], limits[:, 1]) - by_key(self.table["means"], uses)
        variance = by_key(fitted["doubt"], uses)
        alike: dict[tuple[str, bytes], list[int]] = {}
        for row, (kind, blanks) in enumerate(zip(types, np.isnan(given), strict=True)):
            alike.setdefault((kind, blanks.tobytes()), []).append(row)
        for (kind, _), rows in alike.items():
            if (unknown := np.isnan(given[rows[0]])).any():
                covariance, known = self._covariances[kind], ~unknown
                across = covariance[np.ix_(known, unknown)]
                carried = np.linalg.solve(covariance[np.ix_(known, known)], across)
                given[np.ix_(rows, unknown)] = given[np.ix_(rows, known)] @ carried
                left = covariance[np.ix_(unknown, unknown)] - across.T @ carried
                open_slopes = slopes[np.ix_(rows, unknown)]
                variance[rows] += ((open_slopes @ left) * open_slopes).sum(axis=1)
        return by_key(fitted["level"], uses) + (given * slopes).sum(axis=1), variance

    def scatter(self, outcome: str, uses: Sequence[str], terms: Terms) -> Floats:
        """Of the log EUI among buildings alike in every input. Large ones scatter less."""
        fitted, types = self.table["outcomes"][outcome], types_of(uses)
        limits = by_key(self.table["limits"], types)[:, :, 0]
        area = np.clip(terms["area"], limits[:, 0], limits[:, 1])
        area = np.where(np.isnan(area), by_key(self.table["means"], uses)[:, 0], area)
        return np.asarray(np.exp(by_key(fitted["scatter"], types) - fitted["narrows"] * area))

    def scale(self, outcome: str, uses: Sequence[str], terms: Terms) -> Floats:
        """The scatter, with the doubt about unknown inputs."""
        variance = self.centre(outcome, uses, terms)[1]
        return np.asarray(np.sqrt(self.scatter(outcome, uses, terms) ** 2 + variance))

    def curves(
        self, outcome: str, uses: Sequence[str], terms: Terms, widest: Floats | float = np.inf
    ) -> Floats:
        """For each building, its curve in kWh/m². The estimate is its peers' geometric mean.
        Unknown inputs widen it no further than the scale `widest`."""
        centre, variance = self.centre(outcome, uses, terms)
        scatter = self.scatter(outcome, uses, terms)
        scale = np.minimum(np.sqrt(scatter**2 + variance), np.maximum(scatter, widest))
        shapes = by_key(self.table["outcomes"][outcome]["shape"], types_of(uses))
        logs = np.column_stack([centre[:, None] + scale[:, None] * shapes, centre])
        return np.asarray(np.exp(logs))
