"""A day ahead, with a range from the same forecast made at many earlier moments."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.baseline.arx.model import COVERAGE, Model
from engine.baseline.arx.terms import Channels, shifted
from engine.inputs.frames import Floats

_MOST_ORIGINS = 200
_FEWEST_ORIGINS = 10
_MOST_STEPS = 1440
_MOST_WIDENING = 2


def horizon(step_hours: float) -> int:
    """The intervals in a day; in a week, for daily readings."""
    return min(_MOST_STEPS, max(1, round((24 if step_hours < 24 else 168) / step_hours)))


@dataclass(frozen=True)
class Forecast:
    start: int
    values: Floats
    half_range: Floats
    assumed: list[str]
    """The inputs whose future is not in the readings."""
    tested: tuple[Floats, Floats, Floats]
    """Forecasts from moments after training, what was then measured, and what was a day before."""


def forecast(model: Model, channels: Channels, end: int, steps: int) -> Forecast | None:
    """From the target's last reading. `channels` run `steps` past it, and training ends at `end`.

    None when the readings that it starts from have gaps, or too few moments can give it a range.
    """
    measured, rows = channels[model.target], model.found.training.rows
    start = int(np.flatnonzero(np.isfinite(measured))[-1]) + 1
    names = dict.fromkeys(term.channel for term, _ in model.inputs)
    assumed = [name for name in names if np.isnan(channels[name][start : start + steps]).any()]
    earlier = _spread(rows[rows <= end - steps])
    later = _spread(np.arange(end, start - steps + 1))
    origins = np.concatenate([earlier, later, [start]])
    made = _run(model, channels, origins, steps, assumed, end)
    came = _windows(measured, origins, 0, steps)
    again = _as_yesterday(_windows(measured, origins, -steps - 1, 0), measured[:end], steps)
    share = _share((came - again)[: len(earlier)], (made - again)[: len(earlier)])
    made = again + share * (made - again)
    errors = np.abs(came - made)[: len(earlier)]
    if np.isnan(made[-1]).any() or np.isfinite(errors).sum(axis=0).min() < _FEWEST_ORIGINS:
        return None
    # The model was fitted to those rows; the rehearsal tells how much that flatters it.
    fitted = model.trial.spread * np.sqrt(max(1 - model.trial.training_r2, 1e-12))
    widening = np.clip(model.found.rehearsal.rmse / fitted, 1, _MOST_WIDENING)
    half_range = widening * np.maximum.accumulate(np.nanquantile(errors, COVERAGE, axis=0))
    tested = slice(len(earlier), -1)
    before = _windows(measured, later, -steps, 0)
    return Forecast(start, made[-1], half_range, assumed, (made[tested], came[tested], before))


def _share(wanted: Floats, offered: Floats) -> Floats:
    """For each step ahead, the equation's weight beside the day before, by least squares. An
    equation chosen for one step can drift within a day; the blend then leans on the day before."""
    offered = np.where(np.isnan(wanted), np.nan, offered)
    size = np.nansum(offered**2, axis=0)
    share: Floats = np.nansum(wanted * offered, axis=0) / np.where(size, size, 1)
    return share.clip(0, 1)


def _spread(places: NDArray[np.intp]) -> NDArray[np.intp]:
    count = min(len(places), _MOST_ORIGINS)
    return np.asarray(places[np.linspace(0, len(places) - 1, count).astype(int)])


def _windows(values: Floats, origins: NDArray[np.intp], first: int, last: int) -> Floats:
    places = origins[:, None] + np.arange(first, last)
    return np.where(places >= 0, values[places.clip(0)], np.nan)


def _run(
    model: Model,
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
