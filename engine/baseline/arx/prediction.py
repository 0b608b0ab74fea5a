"""The chosen ARX model at work: its values and their range, a forecast, alarms and its accuracy."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.baseline.arx.candidates import TimeGrid, horizon
from engine.baseline.arx.identification import Identified, Trial
from engine.baseline.arx.outcome import Chosen, Score, Use
from engine.baseline.arx.statistics import adf
from engine.baseline.arx.terms import Channels, Term, feedback, shifted, table
from engine.inputs.frames import Floats
from engine.inputs.words import listed
from engine.learning.scoring import mean_bias, r_squared, rmse
from engine.results.wording import percent

COVERAGE = 0.9
_ALARM_QUANTILE = 0.99
_LEAST_ALARM_RATIO = 1.5
# What a range's variance is made of, beside that of the held-out errors. The weights were set so
# that nine in ten later readings of real sensors fell in the range.
_BASE = 0.5
_UNUSUAL_INPUTS = {"one-step": 0.3, "static": 0.5}
_DRIFT = {"one-step": 0.0, "static": 1.0}
_SHORT_RECORD_DRIFT, _SHORT_RECORD_WIDENING = 4, 1.25
_MOST_SPANS_AWAY = 3


@dataclass(frozen=True)
class Prediction:
    values: Floats
    half_range: Floats
    alarm_limit: Floats


@dataclass(frozen=True)
class ArxModel:
    found: Identified
    trial: Trial

    @property
    def target(self) -> str:
        return self.found.training.terms[-1].channel

    @property
    def feedback(self) -> dict[int, float]:
        return feedback(self.trial.terms, self.trial.model.slopes.tolist(), self.target)

    @property
    def inputs(self) -> list[tuple[Term, float]]:
        """The terms that are not the target's own past, with their coefficients."""
        pairs = zip(self.trial.terms, self.trial.model.slopes.tolist(), strict=True)
        return [(term, slope) for term, slope in pairs if term.channel != self.target]

    def drive(self, channels: Channels) -> Floats:
        """The part of the equation that does not depend on the target."""
        total = np.full(channels[self.target].shape, self.trial.model.intercept)
        for term, slope in self.inputs:
            total += slope * term.values(channels)
        return total

    def estimate(self, channels: Channels) -> Prediction:
        """For every interval. The range widens with unusual inputs and with time from training."""
        training, fit = self.found.training, self.trial.model
        rows, places = training.rows, np.arange(len(channels[self.target]))
        inputs = table(self.trial.terms, channels, places)
        values = fit.slopes @ inputs + fit.intercept
        inputs -= inputs[:, rows].mean(axis=1, keepdims=True)
        # The squared Mahalanobis distance from the training rows, over the number of terms.
        unusual = (inputs * (fit.inverse_products @ inputs)).sum(axis=0) * len(rows) / len(inputs)
        away = np.maximum(places - rows[-1], rows[0] - places) / len(rows)
        case = "one-step" if self.feedback else "static"
        drift, factor = _DRIFT[case] * away.clip(0, _MOST_SPANS_AWAY), 1.0
        if self.found.short:
            drift, factor = drift * _SHORT_RECORD_DRIFT, _SHORT_RECORD_WIDENING
        widening = factor * np.sqrt(_BASE + _UNUSUAL_INPUTS[case] * unusual + drift)
        usual, rare = np.max(
            [
                np.quantile(np.abs(errors), [COVERAGE, _ALARM_QUANTILE])
                for errors in (self.found.holdout.errors, (channels[self.target] - values)[rows])
            ],
            axis=0,
        )
        limit = max(rare, _LEAST_ALARM_RATIO * usual, 1e-6 * self.trial.spread)
        return Prediction(values, usual * widening, limit * np.maximum(widening, 1))

    def free_run(self, channels: Channels, start: int) -> Floats:
        """From `start` on, the model feeds on its own output. Only after a gap in its inputs,
        where it has none, does it take a measured value to start again."""
        weights = list(self.feedback.items())
        past, run = channels[self.target].tolist(), self.drive(channels).tolist()
        start = max([start, *self.feedback])
        for now in range(start, len(run)):
            for lag, weight in weights:
                run[now] += weight * past[now - lag]
            if not math.isnan(run[now]):
                past[now] = run[now]
        return np.where(np.arange(len(run)) >= start, run, np.nan)


# A day ahead, with a range from the same forecast made at many earlier moments.

_MOST_ORIGINS = 200
_FEWEST_ORIGINS = 10
_MOST_WIDENING = 2


@dataclass(frozen=True)
class Forecast:
    start: int
    values: Floats
    half_range: Floats
    assumed: list[str]
    """The inputs whose future is not in the readings."""
    tested: tuple[Floats, Floats, Floats]
    """Forecasts from moments after training, what was then measured, and what was a day before."""


def forecast(model: ArxModel, channels: Channels, end: int, steps: int) -> Forecast | None:
    """From the target's last reading. `channels` run `steps` past it, and training ends at `end`.

    None when the readings that it starts from have gaps, or too few moments can give it a range.
    """
    measured, rows = channels[model.target], model.found.training.rows
    start = int(np.flatnonzero(np.isfinite(measured))[-1]) + 1
    names = dict.fromkeys(term.channel for term, _ in model.inputs)
    assumed = [name for name in names if np.isnan(channels[name][start : start + steps]).any()]
    earlier = _evenly_spaced(rows[rows <= end - steps])
    later = _evenly_spaced(np.arange(end, start - steps + 1))
    origins = np.concatenate([earlier, later, [start]])
    made = _run(model, channels, origins, steps, assumed, end)
    actual = _windows(measured, origins, 0, steps)
    again = _as_yesterday(_windows(measured, origins, -steps - 1, 0), measured[:end], steps)
    share = _share((actual - again)[: len(earlier)], (made - again)[: len(earlier)])
    made = again + share * (made - again)
    errors = np.abs(actual - made)[: len(earlier)]
    if np.isnan(made[-1]).any() or np.isfinite(errors).sum(axis=0).min() < _FEWEST_ORIGINS:
        return None
    # The model was fitted to those rows; the hold-out check tells how much that flatters it.
    fitted = model.trial.spread * np.sqrt(max(1 - model.trial.training_r2, 1e-12))
    widening = np.clip(model.found.holdout.rmse / fitted, 1, _MOST_WIDENING)
    half_range = widening * np.maximum.accumulate(np.nanquantile(errors, COVERAGE, axis=0))
    tested = slice(len(earlier), -1)
    before = _windows(measured, later, -steps, 0)
    return Forecast(start, made[-1], half_range, assumed, (made[tested], actual[tested], before))


def _share(wanted: Floats, offered: Floats) -> Floats:
    """For each step ahead, the equation's weight beside the day before, by least squares. An
    equation chosen for one step can drift within a day; the blend then leans on the day before."""
    offered = np.where(np.isnan(wanted), np.nan, offered)
    size = np.nansum(offered**2, axis=0)
    share: Floats = np.nansum(wanted * offered, axis=0) / np.where(size, size, 1)
    return share.clip(0, 1)


def _evenly_spaced(places: NDArray[np.intp]) -> NDArray[np.intp]:
    count = min(len(places), _MOST_ORIGINS)
    return np.asarray(places[np.linspace(0, len(places) - 1, count).astype(int)])


def _windows(values: Floats, origins: NDArray[np.intp], first: int, last: int) -> Floats:
    places = origins[:, None] + np.arange(first, last)
    return np.where(places >= 0, values[places.clip(0)], np.nan)


def _run(
    model: ArxModel,
    channels: Channels,
    origins: NDArray[np.intp],
    steps: int,
    assumed: Collection[str],
    end: int,
) -> Floats:
    back = max(steps + 1, *(term.reach for term in model.trial.terms))
    names = {model.target, *(term.channel for term in model.trial.terms)}
    seen = {name: _windows(channels[name], origins, -back, steps) for name in names}
    for name in assumed:
        seen[name][:, back:] = _as_yesterday(seen[name][:, :back], channels[name][:end], steps)
    drive, run = model.drive(seen), seen[model.target]
    feedback = model.feedback
    lags, weights = np.array(list(feedback), dtype=int), np.array(list(feedback.values()))
    for now in range(back, back + steps):
        run[:, now] = drive[:, now] + run[:, now - lags] @ weights
    return run[:, back:]


def _as_yesterday(past: Floats, training: Floats, steps: int) -> Floats:
    """The last day again, plus today's departure from it, fading as such departures did."""
    departures = training - shifted(training, steps)
    fading = np.nansum(departures[1:] * departures[:-1]) / (np.nansum(departures**2) or 1)
    latest = past[:, -1:]
    again = past[:, -steps:] + (latest - past[:, [-steps - 1]]) * fading ** np.arange(1, steps + 1)
    within = again.clip(
        np.fmin(np.nanmin(training), np.fmin.reduce(past, axis=1, keepdims=True)),
        np.fmax(np.nanmax(training), np.fmax.reduce(past, axis=1, keepdims=True)),
    )
    return np.where(np.isnan(within), latest, within)


# Spells in which the target departs from its model by more than the model's own errors.

IN_A_ROW = 3
ALONE = 3


def alarms(residuals: Floats, limit: Floats) -> list[tuple[int, int]]:
    """Each one's first interval and the one after its last: a run beyond the limit on one side,
    either long enough or, at some point, several times the limit."""
    excess = np.nan_to_num(residuals / limit)
    side = np.where(np.abs(excess) > 1, np.sign(excess), 0)
    edges = np.flatnonzero(np.diff(side, prepend=0, append=0)).tolist()
    found: list[tuple[int, int]] = []
    for start, end in pairwise(edges):
        if side[start] and (end - start >= IN_A_ROW or np.abs(excess[start:end]).max() > ALONE):
            joins = found and start - found[-1][1] <= IN_A_ROW
            found.append((found.pop()[0] if joins else start, end))
    return found


# The chosen model over the whole record, and its accuracy after the end of training.

_FEWEST_TO_SCORE = 10


def applied(model: ArxModel, grid: TimeGrid, *, virtual: bool) -> tuple[Chosen, dict[str, Floats]]:
    """What an outcome holds of the model, and the model's series."""
    measured, estimate = grid.channels[grid.target], model.estimate(grid.channels)
    floor = 0 if grid.never_negative else -np.inf
    predicted = np.maximum(estimate.values, floor)
    series = {
        "predicted": predicted,
        "half_range": estimate.half_range,
        "alarm_limit": estimate.alarm_limit,
    }
    test = slice(grid.end, None)
    use: Use = "virtual" if virtual else "one_step"
    scores = [_score(use, measured[test], predicted[test], estimate.half_range[test])]
    ahead = None
    if not virtual:
        start = int(np.flatnonzero(np.isfinite(measured[: grid.end]))[-1]) + 1
        series["free_running"] = np.maximum(model.free_run(grid.channels, start), floor)
        same_rows = np.where(np.isnan(predicted), np.nan, shifted(measured, 1))
        scores.append(_score("last_reading", measured[test], same_rows[test]))
        scores.append(_score("free_running", measured[test], series["free_running"][test]))
        ahead = forecast(model, grid.channels, grid.end, horizon(grid.step_hours))
    if ahead:
        series |= {
            "forecast": np.maximum(ahead.values, floor),
            "forecast_half_range": ahead.half_range,
        }
        made, actual, before = ahead.tested
        actual = np.where(np.isnan(made + before), np.nan, actual)
        scores += [
            _score("day_ahead", actual, np.maximum(made, floor), ahead.half_range),
            _score("day_before", actual, before),
        ]
    residuals, trial = measured - predicted, model.trial
    chosen = Chosen(
        trial.model.intercept,
        trial.model.slopes.tolist(),
        trial.standard_errors.tolist(),
        trial.p_values.tolist(),
        trial.model.vif.tolist(),
        model.found.holdout.r2,
        model.found.holdout.rmse,
        adf(residuals[: grid.end]),
        [score for score in scores if score],
        alarms(residuals, estimate.alarm_limit),
        ahead.start if ahead else None,
        ahead.assumed if ahead else [],
        grid.never_negative,
        bias_is_reading_less_model=True,
    )
    return chosen, series


def _score(
    use: Use, measured: Floats, predicted: Floats, half_range: Floats | None = None
) -> Score | None:
    both = np.isfinite(measured - predicted)
    measured, predicted = measured[both], predicted[both]
    if len(measured) < _FEWEST_TO_SCORE:
        return None
    r2 = r_squared(measured, predicted) if np.ptp(measured) else None
    coverage = None
    if half_range is not None:
        limits = np.broadcast_to(half_range, both.shape)[both]
        coverage = float((np.abs(predicted - measured) <= limits).mean())
    bias = mean_bias(measured, predicted)
    return Score(use, len(measured), rmse(measured, predicted), bias, r2, coverage)


# Notes on the parts of a record that the chosen model does not reach.

_BLANK_SHARE = 0.1
_BEYOND_SHARE, _MARGIN = 0.05, 0.25


def blanks(model: ArxModel, grid: TimeGrid, predicted: Floats, *, virtual: bool) -> list[str]:
    """Why the model has no value for much of a record that other channels cover."""
    covered = np.any([np.isfinite(grid.channels[name]) for name in grid.units], axis=0)
    names = dict.fromkeys(term.channel for term in model.trial.terms)
    lacking = [n for n in names if np.isnan(grid.channels[n][covered]).mean() > _BLANK_SHARE]
    if not lacking:
        return []
    cure = "Leave such channels out to cover more."
    if grid.target in lacking and not virtual:
        cure = "To fill the target's own gaps, make the model a virtual sensor."
    share = 100 * np.isnan(predicted[covered]).mean()
    return [f"{share:.0f} % of the record has no estimate, for lack of {listed(lacking)}. {cure}"]


def beyond_training(model: ArxModel, grid: TimeGrid) -> list[str]:
    """The inputs that often lie well outside what the training rows held."""
    shares = {}
    for name in dict.fromkeys(term.channel for term, _ in model.inputs if term.kind != "clock"):
        values = grid.channels[name]
        seen = values[: model.found.training.rows[-1] + 1][model.found.training.rows[0] :]
        low, high = np.nanmin(seen), np.nanmax(seen)
        beyond = np.abs(values - (low + high) / 2) > (0.5 + _MARGIN) * (high - low)
        shares[name] = beyond.sum() / np.isfinite(values).sum()
    often = [
        f"{name} ({percent(s)} of readings)" for name, s in shares.items() if s > _BEYOND_SHARE
    ]
    return [f"Far outside the values seen in training: {listed(often)}."] if often else []
