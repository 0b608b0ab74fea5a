"""The heat that leaking air carries off."""

import numpy as np
from numpy.typing import ArrayLike

from engine.inputs.day_numbers import DAYS_IN_MONTH
from engine.inputs.frames import Floats

_HEATING_BASE_C = 18.0
_DAILY_SCATTER_K = 3.5
_AIR_J_M3_K = 1206


def heating_degree_days(mean_c: Floats) -> Floats:
    """For each month. Days scatter about the month's mean, so a mild month has a few."""
    scale = _DAILY_SCATTER_K * np.sqrt(3) / np.pi  # of a logistic distribution
    return np.asarray(
        np.array(DAYS_IN_MONTH) * scale * np.log1p(np.exp((_HEATING_BASE_C - mean_c) / scale))
    )


def heat_gj(flow_m3_s: ArrayLike, degree_days: ArrayLike) -> Floats:
    return np.asarray(_AIR_J_M3_K * np.multiply(flow_m3_s, degree_days) * 86_400 / 1e9)
