"""How buildings scatter about a user's model, from its errors on buildings that it had not seen."""

from dataclasses import dataclass

import numpy as np

from engine.benchmarking.survey.regression import HIGH, LEVELS, LOW
from engine.inputs.frames import Floats, look_up
from engine.learning.scoring import weighted_quantiles

_BUILDINGS_FOR_HALF_TRUST = {"type": 30, "area": 150}
_NARROWEST, _TAMED_ABOVE = 0.005, 0.95


@dataclass(frozen=True)
class Spread:
    scatter: dict[str, float]
    """By broad type, as a standard deviation of the log EUI. Other types are under `""`."""
    narrows: float
    log_areas: list[float]
    """The lowest, the usual and the highest."""
    shape: list[float]
    """The errors at each of `LEVELS`, in units of the scale."""

    def scale(self, kinds: list[str], log_areas: Floats) -> Floats:
        low, usual, high = self.log_areas
        apart = np.nan_to_num(np.clip(log_areas, low, high) - usual)
        by_kind = look_up(kinds, self.scatter, self.scatter[""])
        return np.asarray(by_kind * np.exp(-self.narrows * apart))

    def curves(
        self, centre: Floats, kinds: list[str], log_areas: Floats, doubt: Floats | float = 0.0
    ) -> Floats:
        scale = np.sqrt(self.scale(kinds, log_areas) ** 2 + doubt)
        return np.asarray(np.exp(centre[:, None] + np.outer(scale, [*self.shape, 0])))


def fit_spread(
    errors: Floats, kinds: list[str], log_areas: Floats, weights: Floats, count: float
) -> Spread:
    """`count` is how many independent buildings the rows are worth."""
    sizes = np.clip(np.abs(errors), 0, np.quantile(np.abs(errors), _TAMED_ABOVE)) + _NARROWEST
    known = log_areas[~np.isnan(log_areas)]
    limits = [known.min(), known.mean(), known.max()] if len(known) else [0.0] * 3
    apart = np.nan_to_num(log_areas - limits[1])
    slope = apart @ np.log(sizes + sizes.mean() / 5) / (apart @ apart + 1)
    narrows = -float(slope) * count / (count + _BUILDINGS_FOR_HALF_TRUST["area"])
    sizes = sizes * np.exp(narrows * apart) * np.sqrt(np.pi / 2)
    pooled = float(np.average(sizes, weights=weights))
    scatter, of_row = {"": pooled}, np.array(kinds)
    for kind in sorted(set(kinds) - {""}):
        rows = of_row == kind
        worth = rows.mean() * count
        own = np.average(sizes[rows], weights=weights[rows])
        trust = worth / (worth + _BUILDINGS_FOR_HALF_TRUST["type"])
        scatter[kind] = float(pooled + trust * (own - pooled))
    spread = Spread(scatter, narrows, [float(limit) for limit in limits], [])
    levels = (LEVELS * (count + 1) - 0.5) / count  # the next building may lie beyond those seen
    shape = weighted_quantiles(errors / spread.scale(kinds, log_areas), weights, levels)
    shape = np.where(LEVELS[LOW] >= LEVELS, np.minimum(shape, 0), shape)
    shape = np.where(LEVELS[HIGH] <= LEVELS, np.maximum(shape, 0), shape)
    shape += _NARROWEST * (LEVELS - 0.5)  # so that it rises, and the range holds the estimate
    return Spread(scatter, narrows, spread.log_areas, shape.tolist())
