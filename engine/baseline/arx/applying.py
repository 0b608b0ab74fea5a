"""The chosen model over the whole record, and its accuracy after the end of training."""

import numpy as np

from engine.baseline.arx.alarms import alarms
from engine.baseline.arx.forecast import forecast, horizon
from engine.baseline.arx.grid import Grid
from engine.baseline.arx.model import Model
from engine.baseline.arx.outcome import Chosen, Score, Use
from engine.baseline.arx.statistics import adf
from engine.baseline.arx.terms import shifted
from engine.inputs.frames import Floats
from engine.learning.scoring import r_squared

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
