"""The tests that models and series are put to. Series lie on the grid, with NaN in their gaps.

statsmodels' ADF and Ljung-Box tests take no gaps, and importing them would nearly double the time
of the whole command. So these are written on numpy, and the project's tests check each against it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from engine.baseline.arx.terms import shifted
from engine.inputs.frames import Floats

_ADF_CRITICAL_5_PCT = (-2.86154, -2.8903, -4.234, -40.040)
"""MacKinnon (2010), with a constant: a polynomial in one over the count of rows."""
_FEWEST_ADF_ROWS, _MOST_ADF_LAGS = 20, 48


def ljung_box(residuals: Floats, count: int, lags: int) -> tuple[Floats, float]:
    """Autocorrelations from lag 1, and the chance of ones so large if there were none (Ljung
    and Box, 1978).

    The `count` residuals have a mean of zero. Zeros fill their gaps, so no pair spans one.
    """
    total = residuals @ residuals
    if not total:
        return np.zeros(lags), 1.0
    steps = np.arange(1, lags + 1)
    correlations = np.array([residuals[lag:] @ residuals[:-lag] for lag in steps]) / total
    statistic = count * (count + 2) * (correlations**2 / (count - steps)).sum()
    return correlations, float(chdtrc(lags, statistic))


def block_covariance(scores: Floats, inverse_products: Floats, rows: int) -> Floats:
    """Of the slopes, allowing for any autocorrelation within blocks of time (cluster-robust).

    `scores` holds, for each term and block, the sum of the centred term times the residual.
    """
    terms, blocks = scores.shape
    half = inverse_products @ scores
    small_sample = blocks / (blocks - 1) * (rows - 1) / (rows - terms - 1)
    covariance: Floats = half @ half.T * small_sample
    return covariance


def stable(feedbacks: Sequence[Mapping[int, float]]) -> list[bool]:
    """For each model, whether every root of its own lags lies inside the unit circle.

    By the Schur-Cohn step-down, for all at once: roots of degree 144 take far longer to find.
    """
    verdicts = [sum(map(abs, weights.values())) < 1 for weights in feedbacks]
    undecided = [
        i for i, sure in enumerate(verdicts) if not sure and sum(feedbacks[i].values()) < 1
    ]
    for degree in {max(feedbacks[i]) for i in undecided}:
        alike = [i for i in undecided if max(feedbacks[i]) == degree]
        a = np.zeros((len(alike), degree))
        for line, i in zip(a, alike, strict=True):
            line[np.array(list(feedbacks[i])) - 1] = list(feedbacks[i].values())
        inside = np.ones(len(alike), dtype=bool)
        for _ in range(degree):
            inside &= np.abs(a[:, -1]) < 1
            reflection, a = np.where(inside, a[:, -1], 0)[:, None], a[:, :-1]
            a = (a + reflection * a[:, ::-1]) / (1 - reflection**2)
        for i, verdict in zip(alike, inside.tolist(), strict=True):
            verdicts[i] = verdict
    return verdicts


@dataclass(frozen=True)
class Adf:
    statistic: float
    critical: float
    """At 5 %. A statistic below it says that the series is stationary."""
    lags: int


def adf(series: Floats) -> Adf | None:
    """The augmented Dickey-Fuller test with a constant, its lags chosen by AIC from up to
    12 (n / 100)^¼ (Schwert, 1989)."""
    known = np.flatnonzero(np.isfinite(series))
    if len(known) < _FEWEST_ADF_ROWS:
        return None
    series = series[known[0] : known[-1] + 1]
    change = series - shifted(series, 1)
    most = min(int(np.ceil(12 * (len(known) / 100) ** 0.25)), len(known) // 2 - 2, _MOST_ADF_LAGS)
    columns = [shifted(series, 1), *(shifted(change, lag) for lag in range(1, most + 1))]
    whole = np.logical_and.accumulate(np.isfinite([change, *columns]))[1:]
    most = max(0, int((whole.sum(axis=1) >= len(known) / 2).sum()) - 1)  # gaps may afford fewer

    def triangle(lags: int) -> tuple[Floats, int]:
        values = np.array([column[whole[lags]] for column in (*columns[: lags + 1], change)])
        values -= values.mean(axis=1, keepdims=True)
        return np.linalg.cholesky(values @ values.T), values.shape[1]

    if whole[most].sum() < max(_FEWEST_ADF_ROWS, most + 4):
        return None
    try:
        lower, rows = triangle(most)
        errors = np.cumsum(lower[-1, ::-1] ** 2)[::-1][1:]
        lags = int(np.argmin(rows * np.log(errors) + 2 * np.arange(most + 1)))
        lower, rows = triangle(lags)
    except np.linalg.LinAlgError:  # a ramp or an exact cycle: there is no noise to test
        return None
    level = np.linalg.inv(lower[:-1, :-1])[:, 0]
    noise = lower[-1, -1] / np.sqrt(rows - lags - 2)
    statistic = level @ lower[-1, :-1] / np.linalg.norm(level) / noise
    return Adf(float(statistic), float(np.polyval(_ADF_CRITICAL_5_PCT[::-1], 1 / rows)), lags)
