"""Every method's estimates for buildings that it did not see, and their scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.benchmarking.own.fit import is_covered, log_areas
from engine.benchmarking.own.regression import Spread, fit_spread, kinds_of
from engine.benchmarking.study.design import FEWEST_FOR_A_TERM
from engine.benchmarking.study.fitting import PLAIN, Fitter, methods_for
from engine.benchmarking.study.least_squares import effective_count
from engine.benchmarking.study.sample import Sample
from engine.benchmarking.survey.regression import ESTIMATE, HIGH, LOW
from engine.inputs.frames import Flags, Floats, Rows, look_up
from engine.learning.scoring import r_squared, weighted_quantiles
from engine.progress import Progress

FOLDS = 5
BUNDLED, TYPE_MEDIAN = "Bundled model", "Median of the type"
ENDS = [LOW, ESTIMATE, HIGH]
CLOSE = 0.2


def kinds_known(sample: Sample) -> list[str] | None:
    """The broad types with enough buildings to answer for. None if the records name no types."""
    counts = pd.Series(sample.identities).groupby(sample.kinds).nunique()
    return counts.index[counts >= FEWEST_FOR_A_TERM].tolist() if sample.kinds[0] else None


@dataclass(frozen=True)
class Contest:
    sample: Sample
    folds: Rows
    centres: dict[str, Floats]
    """For each method, each row's log EUI when its fold was held out."""
    answered: Flags
    """Where the rest of the records had the row's type. Elsewhere the bundled model answers."""
    bundled: Floats
    """The low, middle and high EUI of each row, or NaN."""

    def spread(self, method: str, rows: Flags | None = None) -> Spread:
        rows = self.answered & (True if rows is None else rows)
        rows = rows if rows.sum() >= FOLDS else np.ones(len(rows), bool)
        sample = self.sample
        return fit_spread(
            (np.log(sample.eui) - self.centres[method])[rows],
            sample.kinds[rows].tolist(),
            log_areas(sample.buildings)[rows],
            sample.weights[rows],
            effective_count(sample.weights[rows], sample.identities[rows]),
        )

    def estimates(self, method: str) -> Floats:
        """Like `bundled`. A fold's range comes from the errors of the other folds."""
        if method == BUNDLED:
            return self.bundled
        found = np.empty_like(self.bundled)
        kinds, areas = self.sample.kinds, log_areas(self.sample.buildings)
        for fold in range(FOLDS):
            out = self.folds == fold
            spread = self.spread(method, ~out)
            curves = spread.curves(self.centres[method][out], kinds[out].tolist(), areas[out])
            found[out] = curves[:, ENDS]
        return np.where(self.answered[:, None] | np.isnan(self.bundled), found, self.bundled)


def hold_contest(
    sample: Sample,
    columns: Sequence[str],
    role: str,
    folds: Rows,
    taught: Flags,
    progress: Progress,
) -> tuple[dict[str, Floats], Flags]:
    """A contest's `centres` and `answered`. Rows that are not `taught` are scored all the same."""
    methods = methods_for(sample)
    centres = {method: np.empty(len(sample)) for method in (*methods, TYPE_MEDIAN)}
    answered, step = np.empty(len(sample), bool), f"Comparing models of the {role} EUI"
    for fold in range(FOLDS):
        progress(fold / FOLDS, step)
        out = folds == fold
        seen, unseen = sample.part(~out & taught), sample.buildings[out]
        fitter = Fitter(seen, columns, role)
        read = fitter.design.read(unseen)
        for index, method in enumerate(methods):
            progress((fold + index / len(methods)) / FOLDS, step)
            fitted = fitter.fit(method)
            whole = fitter.design_for(method).read(unseen) if method == PLAIN else read
            start = fitted.start.centre(unseen)[0] if fitted.start else 0.0
            centres[method][out] = fitted.centre(whole, start)
        centres[TYPE_MEDIAN][out] = _type_medians(seen, kinds_of(unseen))
        answered[out] = is_covered(kinds_of(unseen), kinds_known(seen))
    return centres, answered


def _type_medians(seen: Sample, asked: list[str]) -> Floats:
    logs, kinds = np.log(seen.eui), seen.kinds

    def median(rows: Flags) -> float:
        return float(weighted_quantiles(logs[rows], seen.weights[rows], 0.5))

    medians = {kind: median(kinds == kind) for kind in set(kinds)}
    return look_up(asked, medians, median(np.ones(len(logs), bool)))


def scores(sample: Sample, estimates: Floats, rows: Flags) -> dict[str, float]:
    """Weighted. Each R² is centred, and an error is relative to the measured EUI."""
    eui, weights, (low, middle, high) = sample.eui[rows], sample.weights[rows], estimates[rows].T

    def mean(values: Floats | Flags) -> float:
        return float(np.average(values, weights=weights))

    errors = np.abs(middle / eui - 1)
    return {
        "mean_error_pct": 100 * float(np.expm1(mean(np.abs(np.log(middle / eui))))),
        "median_error_pct": 100 * float(weighted_quantiles(errors, weights, 0.5)),
        "within_20_pct": 100 * mean(errors <= CLOSE),
        "r2": r_squared(eui, middle, weights),
        "r2_log": r_squared(np.log(eui), np.log(middle), weights),
        "inside_pct": 100 * mean((low <= eui) & (eui <= high)),
    }
