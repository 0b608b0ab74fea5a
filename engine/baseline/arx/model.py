"""The chosen model at work: its values over a record, their range, and a free run."""

import math
from dataclasses import dataclass

import numpy as np

from engine.baseline.arx.procedure import Identified
from engine.baseline.arx.terms import Channels, Term, feedback, table
from engine.baseline.arx.trials import Trial
from engine.inputs.frames import Floats

COVERAGE = 0.9
_ALARM_QUANTILE = 0.99
_LEAST_ALARM_RATIO = 1.5
# What a range's variance is made of. The weights were set on real sensors: docs/arx-method.md.
_BASE = 0.5
_UNUSUAL_INPUTS = {"one-step": 0.3, "static": 0.5}
_DRIFT = {"one-step": 0.0, "static": 1.0}
_SHORT_RECORD_DRIFT, _SHORT_RECORD_WIDENING = 4, 1.25
_MOST_SPANS_AWAY = 3


@dataclass(frozen=True)
class Estimate:
    values: Floats
    half_range: Floats
    alarm_limit: Floats


@dataclass(frozen=True)
class Model:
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

    def estimate(self, channels: Channels) -> Estimate:
        """For every interval. The range widens with unusual inputs and with time from training."""
        training, fit = self.found.training, self.trial.model
        rows, places = training.rows, np.arange(len(channels[self.target]))
        inputs = table(self.trial.terms, channels, places)
        values = fit.slopes @ inputs + fit.intercept
        inputs -= inputs[:, rows].mean(axis=1, keepdims=True)
        unusual = (inputs * (fit.inverse_products @ inputs)).sum(axis=0) * len(rows) / len(inputs)
        away = np.maximum(places - rows[-1], rows[0] - places) / len(rows)
        case, short = "one-step" if self.feedback else "static", self.found.short
        drift = _DRIFT[case] * away.clip(0, _MOST_SPANS_AWAY) * _SHORT_RECORD_DRIFT**short
        variance = _BASE + _UNUSUAL_INPUTS[case] * unusual + drift
        widening = np.sqrt(variance) * _SHORT_RECORD_WIDENING**short
        usual, rare = np.max(
            [
                np.quantile(np.abs(errors), [COVERAGE, _ALARM_QUANTILE])
                for errors in (self.found.rehearsal.errors, (channels[self.target] - values)[rows])
            ],
            axis=0,
        )
        limit = max(rare, _LEAST_ALARM_RATIO * usual, 1e-6 * self.trial.spread)
        return Estimate(values, usual * widening, limit * np.maximum(widening, 1))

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
