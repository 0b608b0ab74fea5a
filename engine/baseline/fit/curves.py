"""Change-point curves of daily use or of bills: one for all days, or one for each routine."""

from dataclasses import dataclass

import numpy as np

from engine.baseline.fit.guideline14 import autocorrelation, independent_share
from engine.baseline.meter.days import HOLIDAY
from engine.inputs.frames import Flags, Floats, Ints
from engine.meters import change_point
from engine.meters.change_point import ChangePoint

EVERY_KIND = tuple(range(HOLIDAY + 1))
_FEWEST_DAYS = 8


@dataclass(frozen=True)
class Curve:
    kinds: tuple[int, ...]
    """The kinds of day that it is for."""
    model: ChangePoint


@dataclass(frozen=True)
class Rates:
    """Use a day and its weather, for days or bills."""

    per_day: Floats
    temperatures_c: Floats
    days: Floats
    kind: Ints
    """Of the day. Bills all have the same."""

    def only(self, kept: Flags) -> "Rates":
        return Rates(*(values[kept] for values in vars(self).values()))


def parameters(curves: list[Curve]) -> int:
    return sum(curve.model.parameters for curve in curves)


def predict(curves: list[Curve], rates: Rates) -> Floats:
    predicted = np.full(len(rates.kind), np.nan)
    for curve in curves:
        its = np.isin(rates.kind, curve.kinds)
        predicted[its] = curve.model.predict(rates.temperatures_c[its])
    return predicted


def totals(curves: list[Curve], rates: Rates) -> Floats:
    """Base load, heating and cooling over all the periods."""
    parts = np.zeros(3)
    for curve in curves:
        its = rates.only(np.isin(rates.kind, curve.kinds))
        split = curve.model.split(its.temperatures_c)
        parts += np.array([split.base, split.heating, split.cooling]) @ its.days
    return parts


def fit(rates: Rates) -> list[Curve]:
    """The days of the week are grouped by their use: a shop may be quiet on Mondays."""
    whole = _fitted(rates, [EVERY_KIND], 1)
    left = rates.per_day - predict(whole, rates)
    seen = np.unique(rates.kind)
    if len(seen) == 1:
        return whole
    offsets = np.array([left[rates.kind == kind].mean() for kind in seen])
    worth = independent_share(autocorrelation(left - offsets[np.searchsorted(seen, rates.kind)]))
    rivals = [_fitted(rates, groups, worth) for groups in _groupings(rates.kind, seen, offsets)]

    def criterion(curves: list[Curve]) -> float:
        variance = np.mean((rates.per_day - predict(curves, rates)) ** 2)
        floor = 1e-12 * np.mean(rates.per_day**2) + np.finfo(float).tiny
        return float(len(left) * np.log(variance + floor) + parameters(curves) * np.log(len(left)))

    return min(rivals, key=criterion)


def _groupings(kind: Ints, seen: Ints, offsets: Floats) -> list[list[tuple[int, ...]]]:
    """All days together, then parted at the widest gap between their levels, then at two."""
    order = np.argsort(-offsets)
    cuts = np.argsort(np.diff(offsets[order]))[:2] + 1
    groupings = [[EVERY_KIND]]
    for count in range(1, len(cuts) + 1):
        groups = [part.tolist() for part in np.split(seen[order], np.sort(cuts[:count]))]
        if all(np.isin(kind, group).sum() >= _FEWEST_DAYS for group in groups):
            like_sunday = next((group for group in groups if HOLIDAY - 1 in group), groups[0])
            like_sunday += set(EVERY_KIND) - set(seen.tolist())
            groupings.append([tuple(sorted(group)) for group in groups])
    return groupings


def _fitted(rates: Rates, groups: list[tuple[int, ...]], worth: float) -> list[Curve]:
    parts = ((kinds, rates.only(np.isin(rates.kind, kinds))) for kinds in groups)
    return [
        Curve(kinds, change_point.fit(its.temperatures_c, its.per_day, its.days, worth))
        for kinds, its in parts
    ]
