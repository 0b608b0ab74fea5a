"""The regressions on the US survey as they are served: plain coefficients for any set of inputs.

An input that was not given takes its conditional mean: what buildings of that use with the other
inputs usually have. Its conditional variance widens the range.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.benchmarking.uses import USES
from engine.benchmarking.walk_through_fields import GLASS_SHARES, PERIODS_BUILT
from engine.inputs.frames import Floats, look_up

Inputs = pd.DataFrame | Mapping[str, NDArray[Any]]
"""Buildings' entries by name. Plain arrays are many times quicker for a few buildings."""
Terms = dict[str, Floats]
"""The numbers that a regression takes, by name. Unknown is NaN."""
USE_INPUTS = {
    "Floor area": ("floor_area_m2",),
    "Climate": ("hdd_base65f", "cdd_base65f"),
    "Hours a week": ("weekly_hours",),
    "Workers": ("workers",),
    "Computers": ("computers",),
    "Cooled share": ("cooled_pct",),
    "Heated share": ("heated_pct",),
    "Floors": ("floors",),
}
"""All that the expectation knows beside the type, in the order in which a report adds them."""


def column(buildings: Inputs, name: str) -> Floats:
    return np.asarray(buildings[name], float)


def use_terms(buildings: Inputs) -> Terms:
    """Use, size and climate. The divisors only bring the terms near 1, and the offsets keep the
    logarithm of zero finite."""
    area = column(buildings, "floor_area_m2") / 100
    cooled, heated = (column(buildings, f"{name}_pct") / 100 for name in ("cooled", "heated"))
    heated = np.minimum(2 * heated, 1)  # the survey only says whether a building is heated
    cold, warm = column(buildings, "hdd_base65f") / 5000, column(buildings, "cdd_base65f") / 2000
    density = np.log((column(buildings, "workers") + 0.5) / area)
    return {
        "area": np.log(area),
        "small area": np.minimum(np.log(area), 1.5),
        "large area": np.maximum(np.log(area / 20), 0),
        "floors": np.log(np.minimum(column(buildings, "floors"), 15)),
        "hours": np.log(column(buildings, "weekly_hours") + 10),
        "staffed": np.minimum(column(buildings, "workers"), 1),
        "worker density": density,
        "crowded": np.maximum(density, 0),
        "any computer": np.minimum(column(buildings, "computers"), 1),
        "computer density": np.log((column(buildings, "computers") + 0.5) / area),
        "cooled": cooled,
        "heated": heated,
        "heated and cooled": heated * cooled,
        "cold": cold,
        "cold squared": cold**2,
        "warm": warm,
        "heated by cold": heated * cold,
        "cooled by warm": cooled * warm,
    }


def _is(buildings: Inputs, name: str, *codes: str) -> Floats:
    return look_up(buildings[name], {"": np.nan} | dict.fromkeys(codes, 1.0), 0.0)


def walk_through_terms(buildings: Inputs) -> Terms:
    """Those of `use_terms`, then equipment and envelope."""
    fuel, cooling = (np.asarray(buildings[name]) for name in ("main_heating_fuel", "main_cooling"))
    heated = column(buildings, "heated_pct")
    heated = np.where((fuel != "") & np.isnan(heated), 100, heated)
    burns_gas = (fuel == "gas") | (np.asarray(buildings["water_heating_gas"]) == "yes")
    implied = {
        "heated_pct": np.where(fuel == "none", 0, heated),
        "cooled_pct": np.where(cooling == "none", 0, column(buildings, "cooled_pct")),
    }
    given = {name: column(buildings, name) for names in USE_INPUTS.values() for name in names}
    terms = use_terms(given | implied)
    built = column(buildings, "year_built")
    built = np.where(np.isnan(built), look_up(buildings["year_built_band"], PERIODS_BUILT), built)
    electric = _is(buildings, "main_heating_fuel", "electricity")
    return terms | {
        "gas meter": np.where(burns_gas, 1, _is(buildings, "uses_gas", "yes")),
        "electric heat": electric,
        "electric heat by cold": electric * terms["cold"],
        "district heat": _is(buildings, "main_heating_fuel", "district"),
        "oil heat": _is(buildings, "main_heating_fuel", "oil", "propane"),
        "boiler": _is(buildings, "boiler", "yes"),
        "propane tank": _is(buildings, "uses_propane", "yes") * (fuel != "propane"),
        "oil tank": _is(buildings, "uses_fuel_oil", "yes"),
        "reheat": _is(buildings, "reheat", "yes"),
        "light scheduling": _is(buildings, "light_scheduling", "yes"),
        "gas water heating": _is(buildings, "water_heating_gas", "yes"),
        "chiller": _is(buildings, "main_cooling", "chiller"),
        "packaged cooling": _is(buildings, "main_cooling", "packaged"),
        "room cooling": _is(buildings, "main_cooling", "room"),
        "led": column(buildings, "led_pct") / 100,
        "lit when open": column(buildings, "lit_when_open_pct") / 100,
        "lit when closed": np.sqrt(column(buildings, "lit_off_hours_pct") / 100),
        "glass": np.log(look_up(buildings["glass_share_band"], GLASS_SHARES)),
        "single glazing": _is(buildings, "window_glass", "single"),
        "metal roof": _is(buildings, "roof_material", "metal"),
        "shingle roof": _is(buildings, "roof_material", "shingles"),
        "age": (2018 - built) / 50,
    }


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
        """The scatter, with the variance of unknown inputs."""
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
