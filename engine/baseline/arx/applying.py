"""Using an ARX model: its estimates, its alarms, and the conditions that it holds for."""

from itertools import pairwise

import numpy as np

from engine.baseline.arx.forecast import forecast, horizon
from engine.baseline.arx.grid import Grid
from engine.baseline.arx.model import Model
from engine.baseline.arx.outcome import Chosen, Score, Use
from engine.baseline.arx.statistics import adf
from engine.baseline.arx.terms import shifted
from engine.inputs.frames import Floats
from engine.inputs.words import listed
from engine.learning.scoring import r_squared

# Stretches in which the target departs from its model by more than the model's own errors.

IN_A_ROW = 3
ALONE = 3


def alarms(residuals: Floats, limit: Floats) -> list[tuple[int, int]]:
    """Each one's first interval and the one after its last: a run beyond the limit on one side,
    either long enough or, at some point, several times the limit."""
    excess = np.nan_to_num(residuals / limit)
    side = np.sign(excess) * (np.abs(excess) > 1)
    edges = np.flatnonzero(np.diff(side, prepend=0, append=0)).tolist()
    found: list[tuple[int, int]] = []
    for start, end in pairwise(edges):
        if side[start] and (end - start >= IN_A_ROW or np.abs(excess[start:end]).max() > ALONE):
            joins = found and start - found[-1][1] <= IN_A_ROW
            found.append((found.pop()[0] if joins else start, end))
    return found


# The chosen model over the whole record, and its accuracy after the end of training.

_FEWEST_TO_SCORE = 10


def applied(model: Model, grid: Grid, *, virtual: bool) -> tuple[Chosen, dict[str, Floats]]:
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
        made, came, before = ahead.tested
        came = np.where(np.isnan(made + before), np.nan, came)
        scores += [
            _score("day_ahead", came, np.maximum(made, floor), ahead.half_range),
            _score("day_before", came, before),
        ]
    residuals, trial = measured - predicted, model.trial
    chosen = Chosen(
        trial.model.intercept,
        trial.model.slopes.tolist(),
        trial.standard_errors.tolist(),
        trial.p_values.tolist(),
        trial.model.vif.tolist(),
        model.found.rehearsal.r2,
        model.found.rehearsal.rmse,
        adf(residuals[: grid.end]),
        [score for score in scores if score],
        alarms(residuals, estimate.alarm_limit),
        ahead.start if ahead else None,
        ahead.assumed if ahead else [],
        grid.never_negative,
    )
    return chosen, series


def _score(
    use: Use, measured: Floats, predicted: Floats, half_range: Floats | None = None
) -> Score | None:
    both = np.isfinite(measured - predicted)
    errors, known = (predicted - measured)[both], measured[both]
    if len(errors) < _FEWEST_TO_SCORE:
        return None
    square = float(np.mean(errors**2))
    r2 = r_squared(known, predicted[both]) if np.ptp(known) else None
    coverage = None
    if half_range is not None:
        coverage = float((np.abs(predicted - measured) <= half_range)[both].mean())
    return Score(use, len(errors), square**0.5, float(errors.mean()), r2, coverage)


# Notes on the parts of a record that the chosen model does not reach.

_BLANK_SHARE = 0.1
_BEYOND_SHARE, _MARGIN = 0.05, 0.25


def blanks(model: Model, grid: Grid, predicted: Floats, *, virtual: bool) -> list[str]:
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


def beyond_training(model: Model, grid: Grid) -> list[str]:
    """The inputs that often lie well outside what the training rows held."""
    shares = {}
    for name in dict.fromkeys(term.channel for term, _ in model.inputs if term.kind != "clock"):
        values = grid.channels[name]
        seen = values[: model.found.training.rows[-1] + 1][model.found.training.rows[0] :]
        low, high = np.nanmin(seen), np.nanmax(seen)
        beyond = np.abs(values - (low + high) / 2) > (0.5 + _MARGIN) * (high - low)
        shares[name] = beyond.sum() / np.isfinite(values).sum()
    often = [
        f"{name} ({100 * s:.0f} % of readings)" for name, s in shares.items() if s > _BEYOND_SHARE
    ]
    return [f"Far outside the values seen in training: {listed(often)}."] if often else []
