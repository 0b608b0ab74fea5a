"""How well estimates match measurements, and whether one model's lead may be chance."""

from dataclasses import dataclass

import numpy as np

from engine.inputs.frames import Floats, Rows

Z_95 = 1.96
"""Standard errors either side of a 95 % interval."""


def weighted_quantiles(values: Floats, weights: Floats, levels: Floats | float) -> Floats:
    order = np.argsort(values)
    reached = np.cumsum(weights[order]) - weights[order] / 2
    return np.asarray(np.interp(levels, reached / weights.sum(), values[order]))


def r_squared(measured: Floats, estimate: Floats, weights: Floats | None = None) -> float:
    """Centred. NaN where the measurements do not vary."""
    if not np.ptp(measured):
        return np.nan
    variance = np.average((measured - np.average(measured, weights=weights)) ** 2, weights=weights)
    return float(1 - np.average((estimate - measured) ** 2, weights=weights) / variance)


def lead(gains: Floats, groups: Rows, weights: Floats | None = None) -> float:
    """The mean of one model's gains on another, in standard errors. A group's rows count as one."""
    shares = np.full(len(gains), 1 / len(gains)) if weights is None else weights / weights.sum()
    gain = shares @ gains
    return float(gain / max(np.linalg.norm(np.bincount(groups, (gains - gain) * shares)), 1e-12))


@dataclass(frozen=True)
class Scores:
    count: int
    r2: float
    median_error_pct: float
    inside_pct: float


def score(measured: Floats, estimate: Floats, low: Floats, high: Floats) -> Scores:
    """R² is centred and on the measured scale; an error is relative to the measurement."""
    return Scores(
        count=len(measured),
        r2=r_squared(measured, estimate),
        median_error_pct=float(100 * np.median(np.abs(estimate / measured - 1))),
        inside_pct=float(100 * np.mean((low <= measured) & (measured <= high))),
    )


def fit_figures(measured: Floats, estimate: Floats) -> dict[str, float]:
    """Centred R², RMSE, CV(RMSE) and the mean bias, which is positive for estimates too high."""
    rmse = float(np.sqrt(np.mean((estimate - measured) ** 2)))
    return {
        "r2": r_squared(measured, estimate),
        "rmse": rmse,
        "cvrmse_pct": 100 * rmse / float(np.mean(measured)),
        "mbe": float(np.mean(estimate - measured)),
    }
