"""Stretches in which the target departs from its model by more than the model's own errors."""

from itertools import pairwise

import numpy as np

from engine.inputs.frames import Floats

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
