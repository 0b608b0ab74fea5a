"""Fitting the expected and the predicted EUI to a survey, and cross-validating them beside two
baselines with the survey's weights."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.benchmarking.survey.regression import (
    ESTIMATE,
    HIGH,
    LEVELS,
    LOW,
    Regression,
    Terms,
    by_key,
    types_of,
    use_terms,
    walk_through_terms,
)
from engine.benchmarking.uses import USES
from engine.inputs.frames import Flags, Floats
from engine.inputs.units import FOOT_M
from engine.learning.ridge import least_squares, solve_normal_equations
from engine.learning.scoring import r_squared, weighted_quantiles

WEIGHT_POWER = 0.3
"""Full survey weights let a few small buildings decide the slopes. Ranges use them in full.
A type whose buildings scatter widely counts for less as well."""
PENALTIES = {"type": 0.01, "subtype": 5.0, "slope": 10.0, "slope of a type": 1000.0}
_FREER = {"large area": 50, "worker density": 5, "cooled": 3}
"""Terms whose slope differs more between types, each with what divides its penalty."""
_ROWS_FOR_HALF_TRUST = 20
_ROWS_FOR_COVARIANCE = 50
_OWN_SHAPE_FROM_ROWS = 150
_OWN_SHAPE = np.interp(np.abs(LEVELS - 0.5), [0, 0.4, 0.49], [0, 1, 0.5])
"""How far a type's own errors shape its curve: fully at the ends of the range, and not at the
median, where they would only add noise."""


@dataclass(frozen=True)
class Survey:
    """Buildings with every input known, each with its narrowest `use`."""

    buildings: pd.DataFrame
    weights: Floats
    outcomes: dict[str, Floats]
    """`site` and `source` EUI in kWh/m², and the `heating` and `cooling` shares of site energy."""

    def part(self, rows: Flags) -> "Survey":
        outcomes = {name: values[rows] for name, values in self.outcomes.items()}
        return Survey(self.buildings[rows].reset_index(drop=True), self.weights[rows], outcomes)


def fit_tables(survey: Survey) -> dict[str, Any]:
    """The tables of a model file."""
    buildings, weights = survey.buildings, survey.weights
    types = pd.Series(types_of(buildings["use"].tolist()))
    zones = buildings[buildings["climate_zone"] != ""].groupby("climate_zone")
    return {
        "expected": fit_regression(survey, use_terms(buildings), ("site", "source")),
        "predicted": fit_regression(
            survey, walk_through_terms(buildings), ("site",), ("heating", "cooling")
        ),
        "peers": {code: int(count) for code, count in types.value_counts().items()},
        "zones": {
            str(zone): [
                round(np.average(rows[name], weights=weights[rows.index]))
                for name in ("hdd_base65f", "cdd_base65f")
            ]
            for zone, rows in zones
        },
    }


def fit_regression(
    survey: Survey, terms: Terms, euis: tuple[str, ...], shares: tuple[str, ...] = ()
) -> dict[str, Any]:
    """A `Regression`'s table. The first term is the area. `euis` are fitted as logs."""
    return _Fit(survey, terms).table(euis, shares)


def _rounded(values: Floats | float) -> Any:  # noqa: ANN401
    return np.round(values, 5).tolist()


def _trust(rows: Flags, rows_for_half: float) -> float:
    return float(rows.sum() / (rows.sum() + rows_for_half))


class _Fit:
    """Ridge regression in which each subtype's level and each type's slopes lean on the rest."""

    def __init__(self, survey: Survey, terms: Terms) -> None:
        self._survey, self._terms = survey, terms
        self._uses = survey.buildings["use"].to_numpy()
        self._types = np.array(types_of(self._uses.tolist()))
        scatter = pd.Series(np.log(survey.outcomes["site"])).groupby(self._types).transform("std")
        weights = survey.weights**WEIGHT_POWER / scatter.fillna(1).clip(lower=0.3).to_numpy()
        self._weights = weights / weights.mean()
        self._values = np.column_stack(list(terms.values()))
        self._of_type = {code: self._types == code for code in sorted(set(self._types))}
        surveyed = [use for use in USES.values() if use.survey_type and not use.counts_as]
        self._leaves = [use for use in surveyed if not use.parts]
        self._of_use = {
            use.code: np.isin(self._uses, [*use.parts, use.code])
            for use in surveyed
            if use.survey_type in self._of_type
        }
        self._centres = {code: self._mean(self._values, of) for code, of in self._of_type.items()}
        centred = self._values - by_key(self._centres, self._types.tolist())
        self._sizes = np.maximum(centred.std(axis=0), 0.3)
        in_type = np.column_stack(list(self._of_type.values()))
        in_leaf = np.column_stack([self._uses == use.code for use in self._leaves])
        scaled = centred / self._sizes
        of_types = (in_type[:, :, None] * scaled[:, None, :]).reshape(len(scaled), -1)
        blocks = in_type, in_leaf, scaled, of_types
        self._design = np.hstack(blocks, dtype=float)
        self._ends = np.cumsum([block.shape[1] for block in blocks])
        penalties = np.repeat(list(PENALTIES.values()), np.diff(self._ends, prepend=0))
        freer = [_FREER.get(name, 1.0) for name in terms]
        penalties[self._ends[2] :] /= np.tile(freer, len(self._of_type))
        weighted = self._design.T * self._weights
        self._solver = solve_normal_equations(weighted @ self._design, weighted, penalties)

    def _mean(self, values: Floats, rows: Flags) -> Floats:
        return np.asarray(np.average(values[rows], axis=0, weights=self._weights[rows]))

    def _means(self, code: str) -> Floats:
        """A rare subtype leans on its type."""
        rows, of_type = self._of_use[code], self._centres[USES[code].survey_type]
        trust = _trust(rows, _ROWS_FOR_HALF_TRUST / 4)
        return of_type + trust * (self._mean(self._values, rows) - of_type) if trust else of_type

    def table(self, euis: tuple[str, ...], shares: tuple[str, ...] = ()) -> dict[str, Any]:
        means = {code: self._means(code) for code in self._of_use}
        within = self._values - by_key(means, self._uses.tolist())
        outcomes = self._survey.outcomes
        targets = {name: np.log(outcomes[name]) for name in euis} | {n: outcomes[n] for n in shares}
        table = {
            "terms": list(self._terms),
            "means": {code: _rounded(values) for code, values in means.items()},
            "limits": {
                code: _rounded(np.array([self._values[of].min(0), self._values[of].max(0)]))
                for code, of in self._of_type.items()
            },
            "covariance": self._covariances(within),
            "outcomes": {name: self._line(target, means) for name, target in targets.items()},
        }
        for name in euis:
            self._add_range(Regression(table), name, targets[name])
        return table

    def _covariances(self, within: Floats) -> dict[str, Any]:
        """Each type's own, leaning on that of all."""

        def of(rows: Flags | slice) -> Floats:
            weights = self._weights[rows] / self._weights[rows].sum()
            return np.asarray((within[rows].T * weights) @ within[rows])

        common, floor = of(slice(None)), 1e-3 * np.eye(within.shape[1])
        return {
            code: _rounded(
                common + floor + (of(rows) - common) * _trust(rows, _ROWS_FOR_COVARIANCE)
            )
            for code, rows in self._of_type.items()
        }

    def _line(self, target: Floats, means: dict[str, Floats]) -> dict[str, Any]:
        overall = float(np.average(target, weights=self._weights))
        of_type, of_leaf, common, own = np.split(self._solver @ (target - overall), self._ends[:-1])
        all_slopes = (common + own.reshape(len(of_type), -1)) / self._sizes
        slopes = dict(zip(self._of_type, all_slopes, strict=True))
        levels = dict(zip(self._of_type, overall + of_type, strict=True))
        steps = {use.code: step for use, step in zip(self._leaves, of_leaf, strict=True)}
        step_of_row = by_key(dict.fromkeys(USES, 0.0) | steps, self._uses.tolist())
        level, doubt = {}, {}
        for code, rows in self._of_use.items():
            kind = USES[code].survey_type
            step = self._mean(step_of_row, rows) if rows.any() else np.zeros(())
            level[code] = levels[kind] + step + slopes[kind] @ (means[code] - self._centres[kind])
            doubt[code] = self._mean((step_of_row - step) ** 2, rows) if rows.any() else 0.0
        return {
            name: {code: _rounded(value) for code, value in values.items()}
            for name, values in (("level", level), ("doubt", doubt), ("slopes", slopes))
        }

    def _add_range(self, regression: Regression, outcome: str, target: Floats) -> None:
        """From each building's error when it is left out of the fit, which ridge gives at once."""
        uses, fitted = self._uses.tolist(), regression.table["outcomes"][outcome]
        leverage = np.einsum("ij,ji->i", self._design, self._solver)
        errors = (target - regression.centre(outcome, uses, self._terms)[0]) / (1 - leverage)
        sizes, area = np.log(np.abs(errors) + 0.05), self._terms["area"]
        deviation = area - by_key(self._centres, self._types.tolist())[:, 0]
        weighted = deviation * self._weights
        fitted["narrows"] = _rounded(-(weighted @ sizes) / (weighted @ deviation))
        level = np.abs(errors) * np.exp(fitted["narrows"] * area)
        pooled = float(np.average(level, weights=self._weights))
        fitted["scatter"] = {}
        for code, rows in self._of_type.items():
            mean = pooled + _trust(rows, _ROWS_FOR_HALF_TRUST) * (self._mean(level, rows) - pooled)
            fitted["scatter"][code] = _rounded(np.log(mean * np.sqrt(np.pi / 2)))
        scores, weights = (
            errors / regression.scatter(outcome, uses, self._terms),
            self._survey.weights,
        )
        common = weighted_quantiles(scores, weights, LEVELS)
        fitted["shape"] = {}
        for code, rows in self._of_type.items():
            own = weighted_quantiles(scores[rows], weights[rows], LEVELS)
            trust = min(rows.sum() / _OWN_SHAPE_FROM_ROWS, 1) * _OWN_SHAPE
            fitted["shape"][code] = _rounded(np.sort(common + trust * (own - common)))


FOLDS = 5
EXPECTED, BASIC, PREDICTED = "Expected", "Expected, from type, area and climate", "Predicted"
REGRESSION, TYPE_MEDIAN = "ENERGY STAR style regression", "Median of the type"
_OPERATION = ["floors", "weekly_hours", "workers", "computers", "cooled_pct", "heated_pct"]


def folds(count: int, seed: int) -> NDArray[np.int64]:
    return np.random.default_rng(seed).permutation(count) % FOLDS


def held_out(survey: Survey, seed: int) -> dict[str, Floats]:
    """For each way of estimating, each building's low, middle and high site EUI when it was left
    out. A baseline has only the middle."""
    fold = folds(len(survey.weights), seed)
    found = {
        name: np.full((len(fold), 3), np.nan)
        for name in (EXPECTED, BASIC, PREDICTED, REGRESSION, TYPE_MEDIAN)
    }
    for number in range(FOLDS):
        out = fold == number
        seen, unseen = survey.part(~out), survey.part(out).buildings
        tables, uses = fit_tables(seen), unseen["use"].tolist()
        bare = unseen.assign(**dict.fromkeys(_OPERATION, np.nan))
        for name, table, terms in (
            (EXPECTED, "expected", use_terms(unseen)),
            (BASIC, "expected", use_terms(bare)),
            (PREDICTED, "predicted", walk_through_terms(unseen)),
        ):
            curves = Regression(tables[table]).curves("site", uses, terms)
            found[name][out] = curves[:, [LOW, ESTIMATE, HIGH]]
        found[REGRESSION][out, 1], found[TYPE_MEDIAN][out, 1] = _baselines(seen, unseen)
    return found


def _epa_style(buildings: pd.DataFrame) -> Floats:
    """The variables of EPA's office equation, and heating."""
    area = buildings["floor_area_m2"] / FOOT_M**2 / 1000
    return np.column_stack([
        np.ones(len(area)),
        np.minimum(area, 100),
        buildings["weekly_hours"],
        buildings["workers"] / area,
        buildings["computers"] / area,
        buildings["cooled_pct"] / 100 * np.log(buildings["cdd_base65f"]),
        buildings["heated_pct"] / 100 * buildings["hdd_base65f"] / 1000,
        (buildings["use"] == "bank") & (area <= 50),
    ]).astype(float)  # fmt: skip


def _baselines(seen: Survey, unseen: pd.DataFrame) -> tuple[Floats, Floats]:
    """For each type: weighted least squares held above its 5th percentile, and its median."""
    known, asked = (np.array(types_of(b["use"].tolist())) for b in (seen.buildings, unseen))
    inputs, new_inputs = _epa_style(seen.buildings), _epa_style(unseen)
    line, middle = np.zeros((2, len(unseen)))
    for kind in set(asked):
        rows, new = known == kind, asked == kind
        eui, weights = seen.outcomes["site"][rows], seen.weights[rows]
        slopes = least_squares(inputs[rows], eui, weights=weights)
        line[new] = np.maximum(new_inputs[new] @ slopes, np.quantile(eui, 0.05))
        middle[new] = weighted_quantiles(eui, weights, 0.5)
    return line, middle


@dataclass(frozen=True)
class Accuracy:
    r2_log: float
    median_error_pct: float
    inside_pct: float | None


def accuracy(survey: Survey, repeats: list[Floats], rows: Flags) -> Accuracy:
    """Survey-weighted, and averaged over the repeats."""
    eui, weights = survey.outcomes["site"][rows], survey.weights[rows]
    figures = [
        (
            r_squared(np.log(eui), np.log(middle), weights),
            100 * float(weighted_quantiles(np.abs(middle / eui - 1), weights, 0.5)),
            100 * np.average((low <= eui) & (eui <= high), weights=weights),
        )
        for low, middle, high in (found[rows].T for found in repeats)
    ]
    r2, error, inside = np.mean(figures, axis=0).tolist()
    return Accuracy(r2, error, None if np.isnan(repeats[0][0, 0]) else inside)
