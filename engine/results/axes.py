"""Axes that fit their data."""

import numpy as np
from numpy.typing import ArrayLike

from engine.results.blocks import Axis

_ROOM = 0.05


def around(label: str, *parts: ArrayLike, from_zero: bool = False) -> Axis:
    """With a little room beyond the values. NaN is passed over."""
    values = np.concatenate([*map(np.ravel, parts), [0] if from_zero else []])
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    room = _ROOM * (high - low) or 1
    return Axis(label, low if from_zero and not low else low - room, high + room)


def over_days(days: ArrayLike) -> Axis:
    return Axis("", float(np.nanmin(days)), float(np.nanmax(days)), dates=True)
