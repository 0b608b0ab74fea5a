"""The retrofit model: ACH50 after the measures, as a share of ACH50 before, with an 80 % range."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import resources
from engine.airtightness.estimate import features
from engine.airtightness.estimate.features import Matrix
from engine.airtightness.estimate.peers import PeerGroup
from engine.airtightness.estimate.places import AREA
from engine.airtightness.model import Estimate
from engine.airtightness.retrofit.fields import INSULATED, REPLACED
from engine.analysis import MODEL_SUFFIX
from engine.inputs.frames import Floats
from engine.learning import ranges
from engine.learning.model_file import ModelFile, load_model

SUBJECT = "retrofit"
BUNDLED = resources.ROOT / "models" / f"{SUBJECT}{MODEL_SUFFIX}"
SMALLEST_GAIN_RSI = 0.1
# The averages of a postal area belong to the other model, which a user may replace.
_DESCRIPTION = [i for i, name in enumerate(features.NAMES) if name not in AREA[2:]]
MEASURES = (*INSULATED, *REPLACED)
TYPES = (*(features.TYPES[i] for i in _DESCRIPTION), *["q"] * (1 + len(MEASURES)))
_BANDS_ACH50 = (2, 2.5, 3, 3.5, 4, 5, 6, 7, 8.5, 10, 12, 15, 20)


def measure_matrix(houses: pd.DataFrame, planned: pd.DataFrame, prefix: str) -> Floats:
    """One column for each of MEASURES: the RSI gained, or 1 for a measure taken. A gain is NaN when
    only the insulation afterwards is known, and what is not planned is 0."""
    columns = []
    for part in INSULATED:
        after = planned[f"{prefix}{part}_rsi"].to_numpy()
        gain = after - houses[f"{part}_rsi"].to_numpy()
        columns.append(
            np.where(np.isnan(after) | (after == 0) | (gain < SMALLEST_GAIN_RSI), 0, gain)
        )
    return np.column_stack(
        [*columns, *(planned[prefix + name].to_numpy() == "yes" for name in REPLACED)]
    )


def inputs(description: Matrix, before: Floats, measures: Floats) -> Matrix:
    return np.column_stack([description[:, _DESCRIPTION], before, measures]).astype(np.float32)


def peer_keys(before: Floats, measures: Floats | None) -> list[str]:
    """Similar retrofits started about as leaky and, if `measures` are given, took the same ones."""
    bands = np.searchsorted(_BANDS_ACH50, before).tolist()
    if measures is None:
        return [f"{band}/" for band in bands]
    kinds = ((measures != 0) @ 2 ** np.arange(len(MEASURES))).tolist()
    return [f"{band}/{kind}" for band, kind in zip(bands, kinds, strict=True)]


def range_groups(
    houses: pd.DataFrame, description: Matrix, measures: Floats
) -> dict[str, NDArray[Any]]:
    taken = np.minimum((measures != 0).sum(axis=1), 3).astype(str)
    return features.range_groups(houses, description) | {"measures": taken}


class RetrofitModel:
    def __init__(self, file: ModelFile) -> None:
        self.file = file
        self.id, self.card = file.id, file.card

    def shares(self, houses: pd.DataFrame, before: Floats, measures: Floats) -> Estimate:
        """ACH50 after over ACH50 before, with its range when `before` is exact."""
        description = features.to_matrix(houses, self.file.tables["codes"])
        matrix = inputs(description, before, measures)
        centre = np.asarray(self.file.boosters["estimate"].inplace_predict(matrix), float)
        below, above = ranges.spread(self.file.boosters["spread"], matrix)
        scale = ranges.scale_of(
            self.file.tables["stretches"], range_groups(houses, description, measures)
        )
        return Estimate(
            np.exp(centre), np.exp(centre + below * scale), np.exp(centre + above * scale)
        )

    def after(self, before: Estimate, shares: Estimate) -> Estimate:
        """`before` is a measurement when its range has no width."""
        # Leakier houses gain more, so only a part of the doubt about the start carries over.
        carried, centre = self.file.tables["doubt_carried"], before.ach50 * shares.ach50
        below = np.hypot(
            np.log(shares.low / shares.ach50), carried * np.log(before.low / before.ach50)
        )
        above = np.hypot(
            np.log(shares.high / shares.ach50), carried * np.log(before.high / before.ach50)
        )
        return Estimate(centre, centre * np.exp(-below), centre * np.exp(above))

    def peers(self, key: str) -> PeerGroup:
        """Its `ach50` are shares of the figure before. Rare sets of measures fall back on all."""
        table = self.file.tables["peers"]
        key = key if key in table else key.split("/")[0] + "/"
        return PeerGroup(key, table[key][0], np.array(table[key][1]))


@cache
def bundled_retrofit_model() -> RetrofitModel:
    return RetrofitModel(load_model(BUNDLED, SUBJECT))
