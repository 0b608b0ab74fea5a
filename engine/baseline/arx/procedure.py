"""From training readings to a chosen model: candidates, searches, regressions, filters."""

import operator
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from engine.baseline.arx import searches
from engine.baseline.arx.candidates import FEWEST_ROWS, candidates
from engine.baseline.arx.choice import MOST_VIF, Choice, choose
from engine.baseline.arx.rehearsal import Rehearsal, chance_fit, rehearse
from engine.baseline.arx.searches import Objectives, Subset, partial_correlation
from engine.baseline.arx.terms import Channels, Moments, Term
from engine.baseline.arx.trials import Training, Trial, trials
from engine.inputs.problems import InputError
from engine.progress import Progress, silent

_MOST_TERMS = 12
_MOST_ROWS = 300_000
_SHORT_RECORD_DAYS, _SHORT_RECORD_ROWS = 14, 200
_ROWS_FOR_A_TERM = 15
_PERIODS, _EARLY_PERIODS = 8, 6
_DRIFT_WEIGHT = 0.2


@dataclass(frozen=True)
class Identified:
    training: Training
    objectives: Objectives
    trials: list[Trial]
    choice: Choice
    rehearsal: Rehearsal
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
    training = Training(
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
    rehearsal = rehearse(training, _by_partial_correlation(periods[:_EARLY_PERIODS], most_terms))
    days = len(rows) * step_hours / 24
    short = days < _SHORT_RECORD_DAYS or len(rows) < _SHORT_RECORD_ROWS
    choice, veto = choose(tried), ""
    if choice.chosen is not None and short:
        veto = chance_fit(training, tried[choice.chosen], rehearsal, days)
        choice = choose(tried, veto)
    return Identified(
        training, objectives, tried, choice, rehearsal, short, veto, seconds, offered.notes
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
        from engine.baseline.arx.searches import nsga2

        return nsga2(objectives, progress)
    return searches.gcs(objectives) if method == "gcs" else searches.grasp(objectives, progress)


def _by_partial_correlation(periods: Sequence[Moments], most_terms: int) -> list[Subset]:
    """What holds within each period counts for more than what only drifts with the season."""
    whole = _joined(periods)
    products = _DRIFT_WEIGHT * whole.products + sum(period.products for period in periods)
    steady = replace(whole, products=products)
    return partial_correlation(steady.correlations, whole.correlations, most_terms, MOST_VIF)
