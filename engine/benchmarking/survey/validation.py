"""Cross-validating the survey's regressions beside the two baselines, with survey weights."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.benchmarking.survey import terms
from engine.benchmarking.survey.regression import ESTIMATE, HIGH, LOW, Regression, types_of
from engine.benchmarking.survey.training import Survey, fit_tables
from engine.inputs.frames import Flags, Floats
from engine.inputs.units import FOOT_M
from engine.learning.scoring import r_squared, weighted_quantiles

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
        for name, table, its_terms in (
            (EXPECTED, "expected", terms.use_terms(unseen)),
            (BASIC, "expected", terms.use_terms(bare)),
            (PREDICTED, "predicted", terms.walk_through_terms(unseen)),
        ):
            curves = Regression(tables[table]).curves("site", uses, its_terms)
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
        root = np.sqrt(weights)
        slopes = np.linalg.lstsq(inputs[rows] * root[:, None], eui * root)[0]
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
