"""The statistics of ASHRAE Guideline 14, as CalTRACK 2.0 (section 4.3.2.4) states them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from engine.inputs.frames import Floats
from engine.learning.scoring import cv_rmse, nmbe, r_squared

_BY_MONTHS = {"daily": (-0.00024, 0.03535, 1.00286), "bills": (-0.00022, 0.03306, 0.94054)}
"""Sun and Baltazar's (2013) polynomials. Hourly data take a constant."""
_HOURLY_FACTOR = 1.26
_MOST_MONTHS = 60
"""The polynomials turn down soon after."""
MOST_UNCERTAINTY = 0.5
"""Of the saving, at 68 % confidence."""


@dataclass(frozen=True)
class Fit:
    points: int
    parameters: int
    cvrmse: float
    nmbe: float
    """Positive when the model is too low."""
    r2: float
    autocorrelation: float


def autocorrelation(errors: Floats) -> float:
    centred = errors - errors.mean()
    return float(centred[1:] @ centred[:-1] / (centred @ centred or 1))


def independent_share(rho: float) -> float:
    """n′ / n, from the errors' autocorrelation. Errors that alternate earn no credit."""
    return min((1 - rho) / (1 + rho), 1)


def fit_of(measured: Floats, predicted: Floats, parameters: int) -> Fit:
    fitted = min(parameters, len(measured) - 1)
    return Fit(
        len(measured),
        parameters,
        cv_rmse(measured, predicted, fitted),
        nmbe(measured, predicted, fitted),
        r_squared(measured, predicted) if np.ptp(measured) else 0,
        autocorrelation(measured - predicted),
    )


def uncertainty(fit: Fit, kind: str, points: int, months: float, confidence: float) -> float:
    """Half of the saving's band, as a share of the adjusted baseline, for a reporting period of
    so many points. Divided by the saving's share, it is the fractional savings uncertainty."""
    independent = fit.points * independent_share(fit.autocorrelation)
    t = stdtrit(max(fit.points - fit.parameters, 1), (1 + confidence) / 2)
    factor = np.polyval(_BY_MONTHS.get(kind, [_HOURLY_FACTOR]), min(months, _MOST_MONTHS))
    spread = np.sqrt(fit.points / independent * (1 + 2 / independent) / points)
    return float(t * factor * fit.cvrmse * spread)


def most_cvrmse(months: float) -> float:
    """The guideline's limit for a baseline of energy, by the length of the reporting period."""
    if round(months) < 12:
        return 0.20
    return 0.25 if months <= _MOST_MONTHS else 0.30
