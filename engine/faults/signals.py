"""A daily measure of change, its healthy scatter, and the window in which it stands out."""

from dataclasses import dataclass

import numpy as np

from engine.inputs.frames import Flags, Floats

_COARSE_PLACES = 60  # a long record is searched at so many places first, and then day by day
_EDGE_PENALTY = 8.0  # in variances: a start inside the period must stand out by nearly 3 sigma
_END_PENALTY = 1.5  # and an end by more, since faults seldom mend themselves
_LEAST_GAIN = 0.02  # of the whole period's score, so that noiseless readings get no false edge


@dataclass(frozen=True, eq=False)
class Signal:
    """Over any days, the change is the sum of `amount` over the sum of `weight`."""

    amount: Floats
    weight: Floats
    known: Flags
    """The days that were measured. A closed day may be known and still have no weight."""

    @classmethod
    def of(cls, amount: Floats, weight: Floats) -> "Signal":
        """From tables by day and hour, or by day. A day with a gap has no weight."""
        if amount.ndim == 2:
            amount = amount.sum(axis=1)
        if weight.ndim == 2:
            weight = weight.sum(axis=1)
        known = np.isfinite(amount) & np.isfinite(weight)
        return cls(np.where(known, amount, 0.0), np.where(known, weight, 0.0), known)

    def over(self, days: Flags) -> float:
        weight = self.weight[days].sum()
        return float(self.amount[days].sum() / weight) if weight > 1e-9 else np.nan

    def shifted(self, zero: float) -> "Signal":
        return Signal(self.amount - zero * self.weight, self.weight, self.known)

    def counts(self, days: Flags) -> Flags:
        return days & (self.weight > 1e-9)

    def scatter(self, healthy: Flags, block: int = 7) -> float:
        """The standard deviation of the change over healthy weeks, or blocks of other lengths."""
        days = np.flatnonzero(self.counts(healthy))
        if len(days) < 3:
            return np.nan
        if len(days) < 3 * block:
            return self.scatter(healthy, 1)
        blocks = np.arange(len(days)) * (len(days) // block) // len(days)
        amounts, weights = (np.bincount(blocks, one[days]) for one in (self.amount, self.weight))
        errors = amounts - weights * amounts.sum() / weights.sum()
        return float(errors.std(ddof=1) / weights.mean())

    def fault_window(self, healthy: Flags, checked: Flags, sign: int, shortest: int) -> Flags:
        """The checked days in which it stands furthest above zero (below, or either, by `sign`).

        This is a least-squares search for two change points, with a penalty for each.
        A later start or an earlier end must fit clearly better than the whole period does.
        """
        days = np.flatnonzero(self.counts(checked))
        if len(days) <= shortest:
            return checked
        amounts, weights = (np.r_[0, one[days].cumsum()] for one in (self.amount, self.weight))
        daily, weekly = self.scatter(healthy, 1), self.scatter(healthy)
        variance = np.nan_to_num(max(daily**2, 3 * weekly**2)) * weights[-1] / len(days)
        penalty = (
            max(_EDGE_PENALTY * variance, _LEAST_GAIN * amounts[-1] ** 2 / weights[-1]) + 1e-12
        )

        def best(starts: Floats, ends: Floats) -> tuple[int, int]:
            start, end = starts.astype(int)[:, None], ends.astype(int)
            amount = amounts[end] - amounts[start]
            size = np.maximum(sign * amount, 0) if sign else amount
            score = size**2 / np.maximum(weights[end] - weights[start], 1e-12)
            score -= penalty * ((start > 0) + _END_PENALTY * (end < len(days)))
            score[end - start < shortest] = -np.inf
            row, column = np.unravel_index(score.argmax(), score.shape)
            return int(start[row, 0]), int(end[column])

        coarse = np.linspace(0, len(days), min(len(days), _COARSE_PLACES) + 1).round()
        start, end = best(coarse, coarse)
        if len(days) > _COARSE_PLACES:
            every = np.arange(len(days) + 1.0)
            start, end = best(every, np.array([end], float))
            start, end = best(np.array([start], float), every)
        window = checked.copy()
        if start:
            window[: days[start]] = False
        if end < len(days):
            window[days[end - 1] + 1 :] = False
        return window
