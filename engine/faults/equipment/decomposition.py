"""The paper's split of a series into trend, seasonal pattern and residual."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from engine.inputs.frames import Floats


class Components(NamedTuple):
    trend: Floats
    seasonal: Floats
    residual: Floats


def decompose(values: Floats, period: int = 24) -> Components:
    """Classical additive decomposition of regular readings. The three parts add up to `values`.

    The trend is a centred mean over one period, and the seasonal part is the mean departure from
    it at each step of the period. Gaps are passed over, and stay gaps in the residual.
    """
    known = np.isfinite(values)

    def smooth(series: Floats) -> Floats:
        origins = (0, period % 2 - 1)  # an even window is centred by taking it twice
        return np.asarray(sum(uniform_filter1d(series, period, origin=o) for o in origins))

    share = smooth(known.astype(float))
    trend = smooth(np.where(known, values, 0.0)) / np.where(share > 1e-9, share, np.nan)
    step = np.arange(len(values)) % period
    counts = np.maximum(np.bincount(step[known], minlength=period), 1)
    pattern = np.bincount(step[known], (values - trend)[known], period) / counts
    seasonal = (pattern - pattern.mean())[step]
    return Components(trend, seasonal, values - trend - seasonal)
