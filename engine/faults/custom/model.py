"""A fault model trained on a user's records: its features, its classifiers and its limits.

It needs no scikit-learn. The fields of its dataclasses are the keys of the model file's tables.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from engine.faults.levels import SEVERITIES
from engine.inputs.frames import Flags, Floats, Ints
from engine.learning.boosting import xgboost
from engine.learning.model_file import ModelFile, on_trial
from engine.site.series.channel import DAY, HOUR, Channel, ticks
from engine.site.series.readings import Readings
from engine.site.series.units import CELSIUS

PARTS = ("this hour", "day's mean", "against the day's mean", "day's spread")
CLOCK = "Hour of the day"
_MOST_TEMPERATURES_PAIRED = 8
"""Eight make 28 differences. More would outnumber the days of a usual table."""
_LARGEST_STANDARD_SCORE = 8.0
"""So that one wild reading does not decide a linear classifier's answer."""
_LONGEST_INTERVAL_IN_STEPS = 1.5
"""An amount over a longer interval spans a gap, and its rate is not that of any one hour."""


def hourly(channels: Mapping[str, Channel]) -> pd.DataFrame:
    """Hourly means by seconds on the wall clock, for the hours that have any. Amounts are rates."""
    rates = Readings(tuple(_as_rate(name, channel) for name, channel in channels.items()))
    frame = rates.frame(step="1h").dropna(how="all")
    frame.index = pd.Index(ticks(pd.DatetimeIndex(frame.index).tz_localize(None)))
    return frame[~frame.index.duplicated()]


def _as_rate(name: str, channel: Channel) -> Channel:
    if channel.is_amount:
        seconds = channel.ends - channel.starts
        whole = seconds <= _LONGEST_INTERVAL_IN_STEPS * max(channel.step.total_seconds(), HOUR)
        channel = replace(channel, values=channel.values * HOUR / seconds).keeping(whole)
    return replace(channel, name=name, unit="")


@dataclass(frozen=True)
class Feature:
    name: str
    channels: tuple[str, ...]


def features_of(
    frame: pd.DataFrame, units: Mapping[str, str], *, timed: bool
) -> tuple[list[Feature], Floats]:
    """`frame` is as `hourly` gives it, with a column for each of `units`.

    An hour is described by its own day alone. A trend or a seasonal pattern drawn from the days
    around it would carry held-out days into training, and would name the run, not the fault.
    """
    warm = [name for name, unit in units.items() if unit == CELSIUS]
    pairs = list(combinations(warm, 2)) if len(warm) <= _MOST_TEMPERATURES_PAIRED else []
    bases = [Feature(name, (name,)) for name in units]
    bases += [Feature(f"{a} − {b}", (a, b)) for a, b in pairs]
    columns = [*(frame[name] for name in units), *(frame[a] - frame[b] for a, b in pairs)]
    values = pd.DataFrame(np.column_stack(columns))
    if not timed:
        return bases, values.to_numpy()
    seconds = frame.index.to_numpy()
    by_day = values.groupby(seconds // DAY)
    trend = by_day.transform("mean")
    residual = values - trend
    spread = (residual**2).groupby(seconds // DAY).transform("mean") ** 0.5
    named = [replace(base, name=f"{base.name}, {part}") for part in PARTS for base in bases]
    table = np.column_stack([values, trend, residual, spread, seconds % DAY / HOUR])
    return [*named, Feature(CLOCK, ())], table


@dataclass(frozen=True)
class Scaling:
    """To standard scores. A gap stands at the mean, where it speaks for no class."""

    centres: Sequence[float]
    spreads: Sequence[float]

    @classmethod
    def of(cls, table: Floats) -> "Scaling":
        known = np.ma.masked_invalid(table)
        spreads = known.std(axis=0).filled(0)
        return cls(
            known.mean(axis=0).filled(0).tolist(), np.where(spreads > 1e-9, spreads, 1).tolist()
        )

    def __call__(self, table: Floats) -> Floats:
        scores = np.nan_to_num((table - self.centres) / self.spreads)
        return np.asarray(np.clip(scores, -_LARGEST_STANDARD_SCORE, _LARGEST_STANDARD_SCORE))


def shares_by_day(days: Ints, codes: Ints, count: int) -> Floats:
    """For each day, in the order of their numbers, the share of its hours in each class."""
    places = np.unique(days, return_inverse=True)[1]
    counts = np.zeros((places.max() + 1, count))
    np.add.at(counts, (places, codes), 1)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


# The applicability domain: the readings that the model has seen.

_RANGE_MARGIN, _SHARE_OF_HOURS_OUTSIDE = 0.25, 0.25
"""A channel is out of range on a day when six hours lie a quarter of its range beyond it."""
_USUAL_SET = 0.02
"""The share of the days that must have had a combination of channels for it to be usual."""


@dataclass(frozen=True)
class Novelty:
    """How far days lie outside a model's domain, by day and channel."""

    lacking: Flags
    outside: Flags
    weights: Floats

    @property
    def share(self) -> Floats:
        """Of what the model leans on, how much each day lacks or has out of range."""
        return np.asarray((self.lacking | self.outside) @ self.weights)


@dataclass(frozen=True)
class ChannelDomain:
    units: dict[str, str]
    """By channel. The lists below are in its order."""
    ranges: list[list[float]]
    """Of the hourly means."""
    weights: list[float]
    """How much the model leans on each. They add up to one."""
    sets: list[list[bool]]
    """The combinations of channels that the records' days had: units differ in their sensors."""
    timed: bool
    step_s: int
    fewest_hours: int

    def novelty(self, frame: pd.DataFrame) -> Novelty:
        weights, (low, high) = np.array(self.weights, float), np.array(self.ranges, float).T
        room = _RANGE_MARGIN * (high - low)
        beyond = (frame < low - room) | (frame > high + room)
        outside = beyond.groupby(frame.index // DAY).mean().to_numpy() >= _SHARE_OF_HOURS_OUTSIDE
        gaps = np.array(self.sets, bool)[None] & ~_present(frame)[:, None]
        nearest = (gaps @ weights).argmin(axis=1)
        return Novelty(gaps[np.arange(len(gaps)), nearest], outside, weights)


def _present(frame: pd.DataFrame) -> Flags:
    return frame.notna().groupby(frame.index // DAY).any().to_numpy()


def usual_sets(frame: pd.DataFrame) -> list[list[bool]]:
    """A day on which a logger happened to fail does not make its channel optional."""
    sets, counts = np.unique(_present(frame), axis=0, return_counts=True)
    usual: list[list[bool]] = sets[
        counts >= min(max(_USUAL_SET * counts.sum(), 3), counts.max())
    ].tolist()
    return usual


# How the model did on held-out days, and so what it may claim.

_Z_ONE_SIDED_90 = 1.28
_FEWEST_DAYS = 3
"""One or two days can be right by luck."""
_LEAST_PRECISION_FOR_LIKELY, _LEAST_RECALL_FOR_CLEAR = 0.7, 0.8


@dataclass(frozen=True)
class DayCounts:
    """One fault's held-out days: true positives, false negatives, false positives and true
    negatives."""

    found: int
    missed: int
    false: int
    quiet: int
    share: float
    """The fault is named on a day when this share of its hours is given to it."""

    @property
    def probability(self) -> float:
        """That the fault is there on a day when it is named (Laplace's rule of succession)."""
        return (self.found + 1) / (self.found + self.false + 2)

    @property
    def false_rate(self) -> float:
        """With Jeffreys' prior, so that it is never zero."""
        return (self.false + 0.5) / (self.false + self.quiet + 1)

    def can_be_likely(self) -> bool:
        """Right clearly more often than wrong, by a score test, and on at least three days."""
        named = self.found + self.false
        return (
            self.found >= _FEWEST_DAYS
            and self.found - self.false > _Z_ONE_SIDED_90 * math.sqrt(named)
            and self.probability >= _LEAST_PRECISION_FOR_LIKELY
        )

    def can_be_cleared(self) -> bool:
        days = self.found + self.missed
        return days >= _FEWEST_DAYS and self.found >= _LEAST_RECALL_FOR_CLEAR * days


@dataclass(frozen=True)
class TrackRecord:
    faults: dict[str, DayCounts]
    held_out_by: str
    weakness: str
    """Why nothing that the model says is likely or clear. Empty for a sound model."""
    severity_accuracy: float | None = None
    """The share of held-out faulty days that were graded rightly."""


# The classifiers, as a model file holds them.

_OWN, _FAULT, _SEVERITY = "own", "own_fault", "own_severity"


@dataclass(frozen=True)
class Predictor:
    """XGBoost's trees, or for each class an intercept and then a coefficient for each feature."""

    scaling: Scaling
    codes: list[int]
    """The classes that it was shown."""
    coefficients: list[list[float]]
    booster: xgboost.Booster | None = None

    def predict(self, table: Floats) -> Ints:
        scores = self.scaling(table)
        if self.booster:
            margins = self.booster.inplace_predict(scores, predict_type="margin")
        else:
            weights = np.array(self.coefficients, float)
            margins = weights[:, 0] + scores @ weights[:, 1:].T
        return np.asarray(np.take(self.codes, margins.argmax(axis=1)))

    def importance(self) -> Floats:
        """Each feature's share of the trees' gain, or of the coefficients' size."""
        if self.booster:
            gains = self.booster.get_score(importance_type="total_gain")
            sizes = np.array([gains.get(f"f{i}", 0) for i in range(len(self.scaling.centres))])
        else:
            sizes = np.abs(self.coefficients)[:, 1:].sum(axis=0)
        return np.asarray(sizes / (sizes.sum() or 1), float)

    def stored(self) -> dict[str, Any]:
        return {**asdict(self.scaling), "codes": self.codes, "coefficients": self.coefficients}

    @classmethod
    def restored(cls, saved: dict[str, Any], booster: xgboost.Booster | None) -> "Predictor":
        scaling = Scaling(saved["centres"], saved["spreads"])
        return cls(scaling, saved["codes"], saved["coefficients"], booster)


def with_fault(table: Floats, codes: Ints, count: int) -> Floats:
    """What the severity model reads: the features, and which fault it is."""
    return np.column_stack([table, np.eye(count)[codes]])


@dataclass(frozen=True)
class CustomFaultModel:
    classes: list[str]
    domain: ChannelDomain
    record: TrackRecord
    fault: Predictor
    severity: Predictor | None

    def stored(self) -> tuple[dict[str, Any], dict[str, xgboost.Booster]]:
        parts = {_FAULT: self.fault} | ({_SEVERITY: self.severity} if self.severity else {})
        own = {"classes": self.classes, "reach": asdict(self.domain), "record": asdict(self.record)}
        boosters = {name: part.booster for name, part in parts.items() if part.booster}
        return {_OWN: own} | {name: part.stored() for name, part in parts.items()}, boosters

    def features(self, frame: pd.DataFrame) -> Floats:
        return features_of(frame, self.domain.units, timed=self.domain.timed)[1]

    def grade(self, table: Floats, code: int) -> str | None:
        """The severity of most of these hours, given the fault."""
        if not self.severity:
            return None
        inputs = with_fault(table, np.full(len(table), code), len(self.classes))
        return SEVERITIES[int(np.bincount(self.severity.predict(inputs)).argmax())]


def custom_model(file: ModelFile) -> CustomFaultModel | None:
    """None for a file of the bundled model's kind. One that cannot answer is refused."""
    with on_trial(f"The model “{file.card.name}” is damaged."):
        return _restored(file) if _OWN in file.tables else None


def _restored(file: ModelFile) -> CustomFaultModel:
    own = file.tables[_OWN]
    fault, severity = (
        Predictor.restored(file.tables[name], file.boosters.get(name))
        if name in file.tables
        else None
        for name in (_FAULT, _SEVERITY)
    )
    day_counts = {name: DayCounts(**counts) for name, counts in own["record"]["faults"].items()}
    record = TrackRecord(**own["record"] | {"faults": day_counts})
    if (
        not fault
        or not {*day_counts} <= {*own["classes"]}
        or max(fault.codes) >= len(own["classes"])
    ):
        raise ValueError("The classes do not agree.")
    model = CustomFaultModel(own["classes"], ChannelDomain(**own["reach"]), record, fault, severity)
    blank = pd.DataFrame(np.nan, [0], list(model.domain.units))
    model.domain.novelty(blank)
    fault.predict(model.features(blank))
    model.grade(model.features(blank), 0)
    for counts in day_counts.values():
        counts.can_be_likely()
    return model
