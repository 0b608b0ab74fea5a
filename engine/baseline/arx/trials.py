"""One regression for each subset that a search found, with the figures that the filters judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from engine.baseline.arx import statistics
from engine.baseline.arx.searches import Subset
from engine.baseline.arx.terms import Channels, Moments, Regression, Term, feedback, table
from engine.inputs.frames import Floats
from engine.progress import Progress

BLOCKS = 20
MOST_P = 0.05
_TINY = 1e-200
_LJUNG_BOX_LAGS = 10


@dataclass(frozen=True)
class Trial:
    method: str
    subset: Subset
    terms: tuple[Term, ...]
    model: Regression
    """Fitted to all the training rows."""
    standard_errors: Floats
    p_values: Floats
    training_r2: float
    later_r2: float
    """Both are adjusted for the count of terms."""
    later_rmse: float
    spread: float
    """The target's standard deviation over all the training rows."""
    autocorrelation: float
    """The largest in size among the first lags."""
    ljung_box_p: float
    stable: bool = True


@dataclass(frozen=True)
class Training:
    """The candidates, with the target last, on the earlier and the later training rows."""

    terms: Sequence[Term]
    channels: Channels
    rows: NDArray[np.intp]
    early: Moments
    later: Moments


def trials(
    training: Training, found: Mapping[str, Sequence[Subset]], progress: Progress
) -> list[Trial]:
    """A model of the partial-correlation search is also tried without its insignificant terms."""
    tried = [(method, subset) for method, subsets in found.items() for subset in subsets]
    fitter, seen = _Fitter(training, [subset for _, subset in tried]), set(tried)
    results = []
    for done, (method, subset) in enumerate(tried):  # the list grows on the way
        progress(done / len(tried), "Fitting a model for each point")
        results.append(trial := fitter.fit(method, subset))
        weakest = int(trial.p_values.argmax())
        pruned = method, subset[:weakest] + subset[weakest + 1 :]
        if method == "partial" and trial.p_values[weakest] > MOST_P and pruned[1]:
            tried += {pruned} - seen
            seen.add(pruned)
    target = training.terms[-1].channel
    stable = statistics.stable(
        [feedback(t.terms, t.model.slopes.tolist(), target) for t in results]
    )
    return [replace(trial, stable=one) for trial, one in zip(results, stable, strict=True)]


class _Fitter:
    def __init__(self, training: Training, subsets: Sequence[Subset]) -> None:
        self._training, rows = training, training.rows
        self._whole = training.early + training.later
        self._goal = len(training.terms) - 1
        used = sorted({self._goal}.union(*subsets))
        self._place = {candidate: i for i, candidate in enumerate(used)}
        self._centred = table([training.terms[i] for i in used], training.channels, rows)
        self._centred -= self._whole.mean[used, None]
        parts = np.array_split(self._centred, BLOCKS, axis=1)
        self._blocks = np.array([part @ part.T for part in parts])
        # Gaps are kept between the residuals, but none longer than the test can look across.
        self._lags = min(_LJUNG_BOX_LAGS, len(rows) // 5)
        self._positions = np.append(0, np.cumsum(np.minimum(np.diff(rows), self._lags + 1)))
        self._spaced = np.zeros(self._positions[-1] + 1)

    def fit(self, method: str, subset: Subset) -> Trial:
        members, size = (*subset, self._goal), len(subset)
        whole, later = self._whole.only(members), self._training.later.only(members)
        model = whole.regression()
        at, weights = np.array([self._place[m] for m in members]), np.append(-model.slopes, 1)
        self._spaced[self._positions] = weights @ self._centred[at]
        correlations, ljung_box_p = statistics.ljung_box(self._spaced, whole.count, self._lags)
        scores = (self._blocks[:, at[:-1, None], at] @ weights).T
        covariance = statistics.block_covariance(scores, model.inverse_products, whole.count)
        errors = np.sqrt(np.maximum(covariance.diagonal(), _TINY))
        later_error = later.squared_error(self._training.early.only(members).regression())
        return Trial(
            method,
            subset,
            tuple(self._training.terms[i] for i in subset),
            model,
            errors,
            2 * stdtr(BLOCKS - 1, -np.abs(model.slopes) / errors),
            whole.adjusted_r2(whole.squared_error(model), size),
            later.adjusted_r2(later_error, size),
            float(np.sqrt(later_error / later.count)),
            float(np.sqrt(whole.products[-1, -1] / whole.count)),
            float(np.abs(correlations).max()),
            ljung_box_p,
        )
