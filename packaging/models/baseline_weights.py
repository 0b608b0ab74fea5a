"""Rebuild the hourly baseline's weights: python packaging/models/baseline_weights.py METERS

One year cannot tell what returns each year from what lasts or passes, so those shares are learned
here, from how the meters of the tuning sites went on. Baselines that end in spring and in summer
count too, so that the weights do not rest on New Year alone.
"""

import json
import sys
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
from baseline_meters import TUNING_SITES, is_tuning, meters
from scipy import linalg, optimize

from engine.baseline import hourly
from engine.baseline.hourly import KERNELS, PASSING, Hours, kernels
from engine.inputs.frames import Floats
from engine.site.days import holidays_of

_STARTS = {"2016-01-01": 1.0, "2016-04-01": 0.2, "2016-07-01": 0.2}
_LEAN = 0.03  # pulls each log weight towards its start
_START = {"same day": 1, "weather": 3, "year end": 3, "spell": 3, "lasting": 3}


@dataclass(frozen=True)
class Case:
    """A site's meters, with one baseline year. Arrays run by day, meter and hour."""

    weight: float
    kernels: np.ndarray
    parts: tuple[Floats, ...]
    error: Floats
    by_trees: Floats
    scale: Floats


def case(site: list[pd.DataFrame], start: str, weight: float) -> Case:
    outdoor_c = site[0]["outdoor_c"].loc[start:]
    hours = Hours.of(outdoor_c, holidays_of(site[0]["use"]))
    count = (pd.Timestamp(start) + pd.DateOffset(years=1) - pd.Timestamp(start)).days
    first = Hours.of(outdoor_c[hours.day < count], holidays_of(site[0]["use"]))
    found = []
    for meter in site:
        use = meter["use"].loc[start:].to_numpy()
        use = use / np.nanmean(use[hours.day < count])
        usual = hourly.fit_regression(first, use[hours.day < count]).predict(hours)
        boosted = hourly.predict_trees(hourly.fit_trees(first, use[hours.day < count]), hours)
        found.append(
            list(map(hours.by_day, (usual - use, boosted - usual, hourly.scale(hours, usual))))
        )
    error, by_trees, scale = np.array(found).transpose(1, 2, 0, 3)
    left = pd.DataFrame((-error / scale)[:count].reshape(count, -1))
    filled = left.interpolate(limit_direction="both").to_numpy().reshape(-1, 24)
    parts = tuple(part.reshape(count, -1) for part in hourly.level_and_shape(filled))
    matrices = kernels(hours, np.arange(len(error)), first, np.arange(count))
    matrices[PASSING, count:] = 0
    return Case(weight, matrices, parts, error[count:], by_trees[count:], scale[count:])


def loss(values: Floats, one: Case) -> tuple[float, Floats]:
    """The meters' log errors against the regression's, with their gradient. The logarithm is
    squashed, so that a few buildings that changed altogether do not decide."""
    weights, (of_trees, of_seasons) = np.exp(values[:-2]).reshape(2, -1), values[-2:]
    count, later = one.kernels.shape[2], len(one.error)
    links = np.tensordot(weights.astype("f4"), one.kernels, 1).astype(float)
    factors = [linalg.cho_factor(link[:count] + hourly.JITTER * np.eye(count)) for link in links]
    carry = [linalg.cho_solve(f, link[count:].T).T for f, link in zip(factors, links, strict=True)]
    level, shape = (c @ part for c, part in zip(carry, one.parts, strict=True))
    carried = one.scale * (level[:, :, None] + shape.reshape(one.error.shape))
    error = np.nan_to_num(one.error + of_trees * one.by_trees + of_seasons * carried)
    squares = (error**2).sum(axis=(0, 2))
    ratio = 0.5 * np.log(squares / np.nansum(one.error**2, axis=(0, 2)))
    squashed = np.tanh((ratio + 0.03) / 0.12)
    slope = error * ((0.85 * (1 - squashed**2) + 0.15) / squares)[:, None]
    inner = of_seasons * slope * np.nan_to_num(one.scale)
    gradient = []
    for i, outer in enumerate((inner.sum(axis=2), inner.reshape(later, -1))):
        ahead = linalg.cho_solve(factors[i], one.parts[i] @ outer.T).T
        by_link = np.vstack([-carry[i].T @ ahead, ahead]).astype("f4")
        gradient += list(weights[i] * np.tensordot(one.kernels, by_link, 2))
    gradient += [np.nansum(slope * one.by_trees), np.nansum(slope * carried)]
    total = (0.85 * 0.12 * squashed + 0.15 * ratio).sum()
    return one.weight * total, one.weight * np.array(gradient)


def tuned(cases: list[Case]) -> Floats:
    start = np.append(np.log([_START.get(name, 0.3) for name in KERNELS] * 2), [0.25, 0.9])

    def total(values: Floats) -> tuple[float, Floats]:
        losses, gradients = zip(*(loss(values, one) for one in cases), strict=True)
        away = np.append((values - start)[:-2], [0, 0]) * _LEAN
        return sum(losses) + away @ away, np.sum(gradients, axis=0) + 2 * _LEAN * away

    bounds = [(-6, 5)] * (len(start) - 2) + [(0, 1)] * 2
    found = optimize.minimize(total, start, jac=True, bounds=bounds, options={"maxfun": 60})
    return np.asarray(found.x)


def cases_of(folder: Path) -> list[Case]:
    tuning = (meter for meter in meters(folder) if is_tuning(meter[0]))
    sites = [
        [hours for _, hours in site] for _, site in groupby(tuning, lambda m: m[0].split("_")[0])
    ]
    return [case(site, start, weight) for site in sites for start, weight in _STARTS.items()]


if __name__ == "__main__":
    best = tuned(cases_of(Path(sys.argv[1])))
    by_kernel = np.exp(best[:-2]).reshape(2, -1).T.round(3).tolist()
    stored = {
        "source": f"Fitted to Building Data Genome 2 (CC BY-SA 4.0): {', '.join(TUNING_SITES)}.",
        "trees": round(best[-2], 3),
        "seasons": round(best[-1], 3),
        "ways": dict(zip(KERNELS, by_kernel, strict=True)),
    }
    hourly.WEIGHTS.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")
