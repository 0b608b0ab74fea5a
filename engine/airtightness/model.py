"""The airtightness model: boosted trees on log ACH50, small adjustments, and an 80 % range."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

import resources
from engine.airtightness import SUBJECT
from engine.airtightness.aging import PUBLISHED, YEARS_OF_DATA
from engine.airtightness.estimate import features
from engine.airtightness.estimate.features import Matrix, is_as_built
from engine.airtightness.estimate.peers import Peers
from engine.airtightness.estimate.places import Places
from engine.airtightness.fields import HOUSE
from engine.analysis import MODEL_SUFFIX
from engine.inputs.frames import Flags, Floats, Remarks, look_up
from engine.inputs.problems import Row
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from engine.learning import ranges
from engine.learning.model_file import ModelFile, load_model

BUNDLED = resources.ROOT / "models" / f"{SUBJECT}{MODEL_SUFFIX}"
THIN_HOUSES, THINNEST_HOUSES = 1_000, 30
THIN_YOUNG_HOUSES = 100
_WIDER_WHEN_THIN, _WIDER_WHEN_THINNEST = 1.25, 1.5
STAND_INS: Row = {"province": "ON", "dwelling_type": "single_detached", "storeys": "two"}


@dataclass(frozen=True)
class Estimate:
    ach50: Floats
    low: Floats
    high: Floats


class AirtightnessModel:
    """Its methods take complete, located houses, as `houses.prepare` gives them."""

    needed = tuple(field.name for field in HOUSE if field.needed)
    knows_canada = True
    curve = PUBLISHED

    def __init__(self, file: ModelFile) -> None:
        self.file = file
        self.id, self.card = file.id, file.card
        self.places = Places(file.tables["places"])
        self.peers = Peers(file.tables["peers"])

    def estimate(self, houses: pd.DataFrame) -> Estimate:
        matrix = features.to_matrix(houses, self.file.tables["codes"])
        centre, (below, above) = self.centre(houses, matrix), self.limits(houses, matrix)
        return Estimate(np.exp(centre), np.exp(centre - below), np.exp(centre + above))

    def centre(self, houses: pd.DataFrame, matrix: Matrix) -> Floats:
        """The logarithm of the estimate."""
        return self.trees(matrix) + sum(self.adjustments(houses, matrix).values())

    def limits(self, houses: pd.DataFrame, matrix: Matrix) -> tuple[Floats, Floats]:
        """How far the range reaches below and above the centre."""
        below, above = ranges.spread(self.file.boosters["spread"], features.spread_inputs(matrix))
        scale = ranges.scale_of(
            self.file.tables["stretches"], features.range_groups(houses, matrix)
        )
        scale *= self._widening(houses)
        as_built, new = self.file.tables["as_built"], is_as_built(houses)
        # Builders who aim at a programme's level often beat the estimate by far.
        more_below, more_above = as_built.get("below", as_built["doubt"]), as_built["doubt"]
        return np.hypot(below * scale, more_below * new), np.hypot(above * scale, more_above * new)

    def trees(self, matrix: Matrix) -> Floats:
        """Like houses go through together, since they take the same branches: a fifth quicker."""
        order, logs = np.lexsort(matrix.T[::-1]), np.empty(len(matrix))
        logs[order] = self.file.boosters["estimate"].inplace_predict(matrix[order])
        return logs

    def adjustments(self, houses: pd.DataFrame, matrix: Matrix) -> dict[str, Floats]:
        """What is added to the trees' log ACH50, by the step that it explains."""
        tables, built = self.file.tables, houses["year_built"].to_numpy()
        added = {"province": look_up(houses["province"], tables["territories"], 0)}
        for name, table in tables["extras"].items():
            usual = np.interp(built, table["years"], table["usual"])  # so that a blank is average
            added[name] = np.nan_to_num(look_up(houses[name], table["effects"]) - usual)
        basic, detailed = (
            look_up(houses["province"], tables["as_built"][form], 0)
            for form in ("basic", "detailed")
        )
        shift = np.where(features.detail_count(matrix) > 0, detailed, basic)
        # In the territories the new homes are nearly all that is known of recent houses.
        fading = np.clip(1 - (houses["test_year"].to_numpy() - built) / YEARS_OF_DATA, 0, 1)
        northern = np.isin(houses["province"].to_numpy(), features.TERRITORIES)
        return added | {"as_built": shift * np.where(northern, fading, is_as_built(houses))}

    def explain(self, house: pd.DataFrame) -> tuple[float, dict[str, float]]:
        """For one house: the estimate when nothing is known, and the factor that each step of
        inputs then puts on it. Their product is the house's estimate."""
        matrix = features.to_matrix(house, self.file.tables["codes"])
        known = [features.up_to(matrix, steps) for steps in range(len(features.STEPS) + 1)]
        rows = np.vstack([*known, matrix])
        # A step that was left blank repeats the row before it, and is not worth asking the trees.
        same = (rows[1:] == rows[:-1]) | (np.isnan(rows[1:]) & np.isnan(rows[:-1]))
        new = np.concatenate([[True], ~same.all(axis=1)])
        logs = self.trees(rows[new])[np.cumsum(new) - 1]
        steps = dict(zip([*features.STEPS, "dates"], np.diff(logs), strict=True))
        for name, added in self.adjustments(house, matrix).items():
            steps[name] = steps.get(name, 0.0) + added[0]
        return float(np.exp(logs[0])), {name: float(np.exp(step)) for name, step in steps.items()}

    def out_of_reach(self, houses: pd.DataFrame) -> Flags:
        """The houses of a land that the model knows nothing of."""
        return np.asarray(houses["abroad"])

    def remark_on_places(self, houses: pd.DataFrame, complete: Flags, remarks: Remarks) -> None:
        seen, young = self.houses_seen(houses), self.young_houses_seen(houses)
        thin = complete & (seen < THIN_HOUSES)
        thin_new = complete & ~thin & is_as_built(houses) & (young < THIN_YOUNG_HOUSES)
        provinces = houses["province"].tolist()
        for where, counts, noun in (
            (thin, seen, "tested house"),
            (thin_new, young, "newly built house"),
        ):
            for row in np.flatnonzero(where).tolist():
                remarks.add_at(
                    row,
                    f"The data are thin in {HOUSE['province'].show(provinces[row], UnitSystem.SI)} "
                    f"({counted(int(counts[row]), noun)}), so the range is widened.",
                )

    def houses_seen(self, houses: pd.DataFrame) -> Floats:
        """How many tested houses the model learned from in each house's province."""
        return look_up(houses["province"], self.file.tables["counts"]["all"], 0)

    def young_houses_seen(self, houses: pd.DataFrame) -> Floats:
        return look_up(houses["province"], self.file.tables["counts"]["young"], 0)

    def _widening(self, houses: pd.DataFrame) -> Floats:
        """A judgement, not a fit: these places have too few houses to calibrate a range on."""
        seen = self.houses_seen(houses)
        thin_new = is_as_built(houses) & (self.young_houses_seen(houses) < THIN_YOUNG_HOUSES)
        return np.select(
            [seen < THINNEST_HOUSES, (seen < THIN_HOUSES) | thin_new],
            [_WIDER_WHEN_THINNEST, _WIDER_WHEN_THIN],
            1.0,
        )


@cache
def bundled_model() -> AirtightnessModel:
    return AirtightnessModel(load_model(BUNDLED, SUBJECT))
