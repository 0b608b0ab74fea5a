"""A record's channels on the target's own grid of times, split where training ends."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.baseline.arx import fields
from engine.baseline.arx.candidates import clock
from engine.baseline.arx.forecast import horizon
from engine.baseline.arx.terms import Channels
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Row
from engine.inputs.words import listed
from engine.site.series.channel import on_the_clock
from engine.site.series.readings import Readings
from engine.site.series.units import CELSIUS, is_amount

_TRAINING_SHARE = 0.8
_RESTING_SHARE = 0.01
_LONGEST_STEP = pd.Timedelta(days=7)


@dataclass(frozen=True)
class Grid:
    target: str
    step: pd.Timedelta
    times: pd.DatetimeIndex
    """The record's intervals, then those that a forecast may need."""
    channels: Channels
    units: dict[str, str]
    length: int
    """Of the record."""
    end: int
    """The first interval that is not for training."""
    notes: list[str]

    @property
    def step_hours(self) -> float:
        return self.step.total_seconds() / 3600

    @property
    def never_negative(self) -> bool:
        """Whether the target is an amount, or rests at zero as a flow does, and is never less."""
        values = self.training[self.target]
        values, unit = values[np.isfinite(values)], self.units[self.target]
        rests = unit != CELSIUS and np.mean(values == 0) >= _RESTING_SHARE
        return bool(values.min() >= 0 and (rests or is_amount(unit)))

    @property
    def training(self) -> Channels:
        return {name: values[: self.end] for name, values in self.channels.items()}


def grid_of(values: Row, readings: Readings) -> Grid:
    target = readings[as_text(values[fields.TARGET.name])]
    if target.values.count() < 2:
        raise InputError(f"“{target.name}” has no readings outside the excluded periods.")
    if target.step > _LONGEST_STEP:
        raise InputError(f"“{target.name}” is read too seldom for an ARX model: use a baseline.")
    named = as_text(values.get(fields.LEFT_OUT.name)).split(";")
    left_out = {readings[name.strip()].name for name in named if name.strip()} - {target.name}
    coarse = [c.name for c in readings if c.is_amount and c.step > target.step]
    notes = [f"Left out, as read less often than the target: {listed(coarse)}."] if coarse else []
    names = [name for name in readings.names if name not in left_out and name not in coarse]
    frame = readings.frame(names, target.step)

    hours = target.step.total_seconds() / 3600
    ahead = horizon(hours)
    times = _extended(pd.DatetimeIndex(frame.index), target.step, ahead)
    channels = {name: np.append(frame[name].to_numpy(float), [np.nan] * ahead) for name in names}
    if day := as_text(values.get(fields.TRAIN_END.name)):
        end = int(frame.index.searchsorted(readings.moment(day)))
    else:
        known = np.flatnonzero(np.isfinite(channels[target.name]))
        end = int(known[int(_TRAINING_SHARE * len(known))]) if len(known) else 0
    units = {name: readings[name].unit for name in names}
    return Grid(
        target.name,
        target.step,
        times,
        channels | clock(times, hours),
        units,
        len(frame),
        end,
        notes,
    )


def _extended(times: pd.DatetimeIndex, step: pd.Timedelta, count: int) -> pd.DatetimeIndex:
    daily = step >= pd.Timedelta(days=1)  # calendar days, whatever the clock does
    last = times[-1].tz_localize(None) if daily else times[-1]
    more = pd.date_range(last, periods=count + 1, freq=step)[1:]
    return pd.DatetimeIndex(times.append(on_the_clock(more, times.tz) if daily else more))
