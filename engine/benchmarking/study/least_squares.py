"""Least squares with an intercept: its F and t tests, and each row's influence."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc, stdtr

from engine.inputs.frames import Floats, Rows


def effective_count(weights: Floats, buildings: Rows) -> float:
    """How many independent, equally weighted buildings the rows are worth (Kish, 1965)."""
    totals = np.bincount(buildings, weights)
    return float(totals.sum() ** 2 / (totals @ totals))


@dataclass(frozen=True)
class Tested:
    coefficients: Floats
    """The intercept comes first, here and in `errors`."""
    errors: Floats
    freedom: float
    r2: float
    """Centred, on the rows that were fitted."""
    adjusted_r2: float
    f: float
    f_p: float

    @property
    def t(self) -> Floats:
        return self.coefficients / self.errors

    @property
    def p(self) -> Floats:
        return np.asarray(2 * stdtr(self.freedom, -np.abs(self.t)))


def is_plain(weights: Floats, buildings: Rows) -> bool:
    """Whether each row is one building, and all count alike."""
    return not np.ptp(weights) and len(np.unique(buildings)) == len(buildings)


def tested(inputs: Floats, outcome: Floats, weights: Floats, buildings: Rows) -> Tested:
    """With survey weights or repeated buildings the errors are the sandwich's, by building."""
    count, width = inputs.shape
    sizes = np.r_[1, inputs.std(axis=0)]
    design = np.column_stack([np.ones(count), inputs]) / sizes
    solver = np.linalg.pinv(design * np.sqrt(weights)[:, None]) * np.sqrt(weights)
    coefficients = solver @ outcome
    residuals = outcome - design @ coefficients
    freedom = count - width - 1
    total = weights @ (outcome - np.average(outcome, weights=weights)) ** 2
    unexplained = max(weights @ residuals**2 / total, 1e-15)
    adjusted = 1 - unexplained * (count - 1) / freedom
    if is_plain(weights, buildings):
        covariance = solver @ solver.T * unexplained * total / weights[0] / freedom
    else:
        distinct, members = np.unique(buildings, return_inverse=True)
        pulls = np.zeros((len(distinct), width + 1))
        np.add.at(pulls, members, (solver * residuals).T)
        covariance = pulls.T @ pulls * len(distinct) / (len(distinct) - 1) * (count - 1) / freedom
        freedom = len(distinct) - 1
    slopes = coefficients[1:]
    f = slopes @ np.linalg.pinv(covariance[1:, 1:]) @ slopes / width if width else np.nan
    errors = np.sqrt(np.maximum(np.diag(covariance), 1e-300))
    return Tested(
        coefficients / sizes,
        errors / sizes,
        freedom,
        1 - unexplained,
        adjusted,
        float(f),
        float(fdtrc(width, freedom, f)),
    )


@dataclass(frozen=True)
class Influence:
    without: Floats
    """Each row's estimate when it is left out of the fit."""
    deleted: Floats
    """The deleted studentized residuals."""
    cook: Floats


def influence(inputs: Floats, outcome: Floats) -> Influence:
    """A row that alone decides a coefficient cannot be judged, and gets zeros."""
    count, width = len(outcome), inputs.shape[1] + 1
    axes = np.linalg.qr(np.column_stack([np.ones(count), inputs - inputs.mean(axis=0)]))[0]
    leverage = (axes**2).sum(axis=1)
    free = np.where(leverage < 1 - 1e-8, 1 - leverage, np.inf)
    residuals = outcome - axes @ (axes.T @ outcome)
    total = max(residuals @ residuals, 1e-12)
    variance_without = np.maximum(total - residuals**2 / free, 1e-12) / (count - width - 1)
    return Influence(
        outcome - residuals / free,
        residuals / np.sqrt(variance_without * free),
        residuals**2 * leverage / free**2 / (width * total / (count - width)),
    )
