"""The hourly baseline. It predicts from the calendar and the weather alone, never from readings."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

import resources
from engine.baseline.hourly import regression, seasons, trees
from engine.baseline.hourly.hours import Hours
from engine.baseline.hourly.likeness import WAYS
from engine.baseline.meter.days import place_of
from engine.inputs.frames import Floats
from engine.learning.boosting import xgboost

WEIGHTS = resources.ROOT / "models" / "baseline_weights.json"
_SMALLEST_SCALE = 0.05


@dataclass(frozen=True)
class Weights:
    ways: Floats
    trees: float
    seasons: float


@cache
def bundled_weights() -> Weights:
    stored = json.loads(WEIGHTS.read_text("utf-8"))
    ways = np.array([stored["ways"][way] for way in WAYS]).T
    return Weights(ways, stored["trees"], stored["seasons"])


@dataclass(frozen=True)
class HourlyModel:
    place: str
    size: float
    """The parts are fitted to use divided by this, so that its unit changes nothing."""
    least: float
    regression: regression.Regression
    trees: xgboost.Booster
    seasons: seasons.Seasons

    @property
    def parameters(self) -> int:
        """Those of the regression. Among thousands of hours the others change no statistic."""
        return len(self.regression.levels) + len(self.regression.coefficients)

    def predict(self, outdoor_c: "pd.Series[float]") -> "pd.Series[float]":
        """For each hour of a regular series; NaN where it has no temperature."""
        hours, weights = Hours.of(outdoor_c, self.place), bundled_weights()
        usual = self.regression.predict(hours)
        use = (
            usual
            + weights.trees * (trees.predict(self.trees, hours) - usual)
            + weights.seasons * scale(hours, usual) * self.seasons.predict(hours)
        )
        predicted = pd.Series(np.maximum(use * self.size, self.least), outdoor_c.index)
        return predicted.where(outdoor_c.notna())


def scale(hours: Hours, usual: Floats) -> Floats:
    """Departures grow with a day's use: a boiler that ran hard in winter adds little in July."""
    return np.asarray(np.maximum(hours.daily(np.abs(usual)), _SMALLEST_SCALE)[hours.day])


def fit(
    use: "pd.Series[float]", outdoor_c: "pd.Series[float]", place: str | None = None
) -> HourlyModel:
    """From two series on one regular hourly index, with NaN for what is missing.

    `place` names the public holidays (see `days.describe`); without it they are looked for.
    """
    place = place_of(use) if place is None else place
    hours, known = Hours.of(outdoor_c, place), np.asarray(use.where(outdoor_c.notna()), float)
    size = float(np.nanmean(np.abs(known))) or 1
    relative = known / size
    fitted = regression.fit(hours, relative)
    usual = fitted.predict(hours)
    left = seasons.fit(hours, (relative - usual) / scale(hours, usual), bundled_weights().ways)
    least = min(float(np.nanmin(known)), 0)
    return HourlyModel(place, size, least, fitted, trees.fit(hours, relative), left)
