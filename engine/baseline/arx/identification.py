"""Identifying an ARX model from its training rows: the searches' regressions, the filters, the
choice, and a hold-out check. `identify`, at the end, runs them in that order.
"""

import operator
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from engine.baseline.arx import searches, statistics
from engine.baseline.arx.candidates import FEWEST_ROWS, candidates
from engine.baseline.arx.searches import Objectives, Subset, partial_correlation
from engine.baseline.arx.terms import Channels, LinearFit, Moments, Term, feedback, table
from engine.inputs.frames import Floats
from engine.inputs.problems import InputError
from engine.progress import Progress, silent

# One regression for each subset that a search found, with the figures that the filters judge.

BLOCKS = 20
"""Of time, within which errors may be autocorrelated. Fewer make clustered errors unreliable."""
MOST_P = 0.05
_TINY = 1e-200
_LJUNG_BOX_LAGS = 10


@dataclass(frozen=True)
class Trial:
    method: str
    subset: Subset
    terms: tuple[Term, ...]
    model: LinearFit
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
class TrainingSet:
    """The candidates, with the target last, on the earlier and the later training rows."""

    terms: Sequence[Term]
    channels: Channels
    rows: NDArray[np.intp]
    early: Moments
    later: Moments


def trials(
    training: TrainingSet, found: Mapping[str, Sequence[Subset]], progress: Progress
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
    def __init__(self, training: TrainingSet, subsets: Sequence[Subset]) -> None:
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


# The filters, and the choice among the models that pass them.

LEAST_R2 = 0.3
MOST_VIF = 10
MOST_AUTOCORRELATION = 0.2
"""The paper names these three filters, but its limits were not available. A VIF of 10 is the
customary one, and the others are judgements."""
_LJUNG_BOX_P = 0.01
_TIE = 1.01
NEGLIGIBLE_ERROR = 0.1
"""Of the target's spread. R² says little where the later rows sit at a set point."""

ACCURACY = "Adjusted R² on later rows"
COLLINEARITY = "Collinearity"
SIGNIFICANCE = "Significance"
STABILITY = "Stability"
AUTOCORRELATION = "Residual autocorrelation"


def failures(trial: Trial) -> dict[str, str]:
    """The filters that a model fails, each with its reason."""
    vif, p = trial.model.vif.max(), trial.p_values.max()
    failed = {}
    if trial.later_r2 < LEAST_R2 and trial.later_rmse > NEGLIGIBLE_ERROR * trial.spread:
        failed[ACCURACY] = f"adjusted R² on later rows is {trial.later_r2:.2f}, under {LEAST_R2}"
    if vif > MOST_VIF:
        size = f"{vif:.1f}" if vif < 1000 else "over 1000"
        failed[COLLINEARITY] = f"its terms are collinear (VIF {size})"
    if p > MOST_P:
        failed[SIGNIFICANCE] = f"a term is not significant (p = {p:.3f})"
    if not trial.stable:
        failed[STABILITY] = "it is unstable when it runs on its own output"
    # With thousands of rows the test alone rejects autocorrelation too small to matter.
    if trial.ljung_box_p < _LJUNG_BOX_P and trial.autocorrelation > MOST_AUTOCORRELATION:
        failed[AUTOCORRELATION] = f"its residuals are autocorrelated ({trial.autocorrelation:.2f})"
    return failed


@dataclass(frozen=True)
class Selection:
    chosen: int | None
    failed: list[dict[str, str]]
    reasons: list[str]
    """Why each model lost; empty for the chosen one."""


def choose(trials: Sequence[Trial], veto: str = "") -> Selection:
    """The smallest model whose error on the later rows is within 1 % of the least.

    Autocorrelated residuals leave a model usable, so that filter alone is waived when none
    passes it. `veto` is a reason that rules out every model.
    """
    failed = [failures(trial) for trial in trials]
    waived = set() if {} in failed else {AUTOCORRELATION}
    open_to = [] if veto else [i for i, one in enumerate(failed) if one.keys() <= waived]
    least = min((trials[i].later_rmse for i in open_to), default=0)
    chosen = min(
        (i for i in open_to if trials[i].later_rmse <= least * _TIE),
        key=lambda i: (len(trials[i].terms), trials[i].later_rmse),
        default=None,
    )
    reasons = []
    for i, (trial, one) in enumerate(zip(trials, failed, strict=True)):
        causes = [why for name, why in one.items() if name not in waived or chosen is None]
        if causes or chosen is None:
            reasons.append(f"Rejected: {'; '.join(causes or [veto])}.")
        else:
            reasons.append("" if i == chosen else _beaten(trial, trials[chosen]))
    return Selection(chosen, failed, reasons)


def _beaten(trial: Trial, winner: Trial) -> str:
    if trial.subset == winner.subset:
        return "The same model as the chosen one."
    excess = trial.later_rmse / max(winner.later_rmse, 1e-12) - 1
    if len(trial.terms) > len(winner.terms) and excess < _TIE - 1:
        return "No more accurate on later rows, to within 1 %, and has more terms."
    return f"Its error on later rows is {100 * excess:.1f} % larger than the chosen model's."


# A check that the search cannot flatter. The trials' terms are found on all the training rows,
# which gives better models but too small an error on the later rows. So the search is repeated on
# the earlier rows alone, with the later ones held out.

_DAYS, _LEAST_STATIC_R2 = (5, 7, 14), (0.8, 0.5, LEAST_R2)
"""The shorter the record, the more a model without the target's own past must show."""
_LEAST_T = 3


@dataclass(frozen=True)
class Holdout:
    """Of a model whose terms and coefficients both came from the earlier training rows."""

    errors: Floats
    """On the later rows."""
    r2: float

    @property
    def rmse(self) -> float:
        return float(np.sqrt(np.mean(self.errors**2)))


def holdout_check(training: TrainingSet, subsets: Sequence[Subset]) -> Holdout:
    """The earlier rows pick one subset of each size; the later rows pick only the size."""
    early, later, goal = training.early, training.later, len(training.terms) - 1
    models = {(*s, goal): early.only((*s, goal)).regression() for s in subsets}
    worst_first = sorted(models, key=lambda m: -early.only(m).squared_error(models[m]))
    best_of_size = {len(members): members for members in worst_first}
    members = min(best_of_size.values(), key=lambda m: later.only(m).squared_error(models[m]))
    rows, model = training.rows[early.count :], models[members]
    values = table([training.terms[i] for i in members], training.channels, rows)
    errors = values[-1] - model.slopes @ values[:-1] - model.intercept
    return Holdout(errors, float(1 - errors @ errors / later.products[-1, -1]))


def chance_fit(training: TrainingSet, trial: Trial, holdout: Holdout, days: float) -> str:
    """Why a model of a short record may fit by chance; empty if there is no sign of it."""
    opening, target = "in so short a record the fit may be chance:", training.terms[-1]
    own_past = any(term.channel == target.channel for term in trial.terms)
    least = LEAST_R2 if own_past else np.interp(days, _DAYS, _LEAST_STATIC_R2)
    if holdout.r2 < least and holdout.rmse > NEGLIGIBLE_ERROR * trial.spread:
        figures = f"R² {holdout.r2:.2f} on the later ones, and {least:.2f} is needed"
        return f"{opening} terms found on the earlier rows reach {figures}"
    if own_past:
        return ""
    # Unrelated series that drift can match in level, but not in their rises and falls.
    values = table([*trial.terms, target], training.channels, training.rows)
    changes = np.diff(values)[:, np.diff(training.rows) == 1]
    modelled, measured = trial.model.slopes @ changes[:-1], changes[-1]
    size = np.linalg.norm(modelled) * np.linalg.norm(measured)
    if modelled @ measured * np.sqrt(len(measured)) < _LEAST_T * size:
        return f"{opening} the best model follows the target's drift but not its rises and falls"
    return ""


# The whole procedure.

_MOST_TERMS = 12
_MOST_ROWS = 300_000
_SHORT_RECORD_DAYS, _SHORT_RECORD_ROWS = 14, 200
_ROWS_FOR_A_TERM = 15
"""Of the earlier rows: the usual rule against overfitting (Harrell, 2001)."""
_PERIODS, _EARLY_PERIODS = 8, 6
_DRIFT_WEIGHT = 0.2


@dataclass(frozen=True)
class Identified:
    training: TrainingSet
    objectives: Objectives
    trials: list[Trial]
    choice: Selection
    holdout: Holdout
    short: bool
    """Whether the training rows are so few that a model must pass further checks."""
    veto: str
    seconds: dict[str, float]
    """Of each search."""
    notes: list[str]


def identify(
    channels: Channels,
    target: str,
    step_hours: float,
    *,
    own_past: bool,
    methods: Sequence[str] = ("gcs", "partial"),
    lags: Sequence[int] | None = None,
    temperatures: Collection[str] = (),
    progress: Progress = silent,
) -> Identified:
    """`channels` hold the training rows and nothing later."""
    _require_rows(int(np.isfinite(channels[target]).sum()), target)
    progress(0, "Building the candidate terms")
    offered = candidates(
        channels, target, step_hours, own_past=own_past, lags=lags, temperatures=temperatures
    )
    terms, rows = [*offered.terms, Term(target)], offered.rows
    periods = [Moments.of(terms, channels, part) for part in np.array_split(rows, _PERIODS)]
    early, later = _joined(periods[:_EARLY_PERIODS]), _joined(periods[_EARLY_PERIODS:])
    if not (early.varies[-1] and later.varies[-1]):
        part = "last quarter" if early.varies[-1] else "first three quarters"
        raise InputError(
            f"{target} does not change in the {part} of the training rows, so a model cannot be "
            "both fitted and checked. Choose another end of training, or exclude the flat period."
        )
    usable = np.flatnonzero(early.varies).tolist()
    if len(usable) < 2:
        raise InputError(f"No other channel has enough changing readings beside those of {target}.")
    periods = [period.only(usable) for period in periods]
    training = TrainingSet(
        [terms[i] for i in usable], channels, rows, early.only(usable), later.only(usable)
    )
    most_terms = min(_MOST_TERMS, early.count // _ROWS_FOR_A_TERM)
    objectives = Objectives.of((training.early + training.later).correlations, most_terms)
    found, seconds = {}, {}
    for method in methods:
        started = time.perf_counter()
        found[method] = _search(method, objectives, periods, progress)
        seconds[method] = time.perf_counter() - started
    tried = trials(training, found, progress)
    holdout = holdout_check(training, _by_partial_correlation(periods[:_EARLY_PERIODS], most_terms))
    days = len(rows) * step_hours / 24
    short = days < _SHORT_RECORD_DAYS or len(rows) < _SHORT_RECORD_ROWS
    choice, veto = choose(tried), ""
    if choice.chosen is not None and short:
        veto = chance_fit(training, tried[choice.chosen], holdout, days)
        choice = choose(tried, veto)
    return Identified(
        training, objectives, tried, choice, holdout, short, veto, seconds, offered.notes
    )


def _require_rows(count: int, target: str) -> None:
    if count < FEWEST_ROWS:
        raise InputError(
            f"{target} has {count} usable readings before the end of training. A model needs at "
            f"least {FEWEST_ROWS}."
        )
    if count > _MOST_ROWS:
        raise InputError(
            f"{target} has {count:,} readings before the end of training, and the limit is "
            f"{_MOST_ROWS:,}. End the training earlier, or exclude a period."
        )


def _joined(periods: Sequence[Moments]) -> Moments:
    return reduce(operator.add, periods)


def _search(
    method: str, objectives: Objectives, periods: Sequence[Moments], progress: Progress
) -> list[Subset]:
    if method == "partial":
        return _by_partial_correlation(periods, objectives.most_terms)
    if method == "nsga2":
        from engine.baseline.arx.nsga2 import nsga2

        return nsga2(objectives, progress)
    return searches.gcs(objectives) if method == "gcs" else searches.grasp(objectives, progress)


def _by_partial_correlation(periods: Sequence[Moments], most_terms: int) -> list[Subset]:
    """What holds within each period counts for more than what only drifts with the season."""
    whole = _joined(periods)
    products = _DRIFT_WEIGHT * whole.products + sum(period.products for period in periods)
    steady = replace(whole, products=products)
    return partial_correlation(steady.correlations, whole.correlations, most_terms, MOST_VIF)
