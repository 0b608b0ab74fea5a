"""A user's expected or predicted EUI: its curves, and what to say of a building beyond them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.benchmarking.climate import ASKS_FOR_CLIMATE, US_AVERAGE
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.mixes import AS_OTHER, Mix
from engine.benchmarking.own.columns import ENTRY, PREFIX, OwnColumns, plain_word, unfolded
from engine.benchmarking.own.estimator import Estimator
from engine.benchmarking.own.regression import AREA, MIX, Spread, kind_of, kinds_of
from engine.benchmarking.uses import USES
from engine.inputs.fields import as_text
from engine.inputs.frames import Flags, Floats, Remarks
from engine.inputs.words import listed, some_of
from engine.learning.boosting import xgboost

REACH = {AREA: (0.5, 2.0, 0), "hdd_base65f": (0.8, 1.2, 500), "cdd_base65f": (0.8, 1.2, 500)}
"""How far beyond the records' lowest and highest a building may lie: two factors and a margin."""


def log_areas(buildings: pd.DataFrame) -> Floats:
    return np.asarray(np.log(buildings[AREA].to_numpy(float)))


def is_covered(kinds: list[str], known: list[str] | None) -> Flags:
    return np.ones(len(kinds), bool) if known is None else np.isin(kinds, known)


@dataclass(frozen=True)
class OwnFit:
    """`table` holds an `estimator`, its `spread` and the `usual_doubt` that the spread includes;
    the `kinds` that it answers for (None if the records named no types); the user's `columns`;
    the lowest and highest `seen` of each of `REACH`; and `peers`, which names its buildings."""

    table: dict[str, Any]
    booster: xgboost.Booster | None = None

    @cached_property
    def _estimator(self) -> Estimator:
        return Estimator.restored(self.table["estimator"], self.booster)

    @property
    def columns(self) -> OwnColumns:
        columns: OwnColumns = self.table["columns"]
        return columns

    @property
    def takes_any_type(self) -> bool:
        return self.table["kinds"] is None

    def _with_own_columns(self, buildings: pd.DataFrame) -> pd.DataFrame:
        rows = [unfolded(entry, self.columns)[0] if entry else {} for entry in buildings[ENTRY]]
        own: dict[str, Any] = {
            PREFIX + header: [row.get(PREFIX + header, "" if words else np.nan) for row in rows]
            for header, words in self.columns.items()
        }
        return buildings.assign(city=buildings["city"].map(plain_word), **own)

    def curves(self, buildings: pd.DataFrame) -> Floats:
        """In kWh/m². NaN for a type that the records lacked."""
        centre, doubt = self._estimator.estimate(self._with_own_columns(buildings))
        kinds = kinds_of(buildings)
        centre = np.where(is_covered(kinds, self.table["kinds"]), centre, np.nan)
        doubt = np.maximum(doubt - self.table["usual_doubt"], 0)
        return Spread(**self.table["spread"]).curves(centre, kinds, log_areas(buildings), doubt)

    def reworded(self, mix: Mix, remarks: list[str]) -> list[str]:
        """Without what is true only of the bundled model."""
        if not (self.takes_any_type or kind_of(mix) in self.table["kinds"]):
            return remarks
        knows_climate = "hdd_base65f" in self.table["seen"]
        return [
            remark.replace(US_AVERAGE, "the usual climate of your records")
            for remark in remarks
            if remark != AS_OTHER and (knows_climate or not remark.endswith(ASKS_FOR_CLIMATE))
        ]

    def remarks(self, buildings: pd.DataFrame) -> list[list[str]]:
        mixes, remarks = buildings[MIX].tolist(), Remarks(len(buildings))
        typed = np.array([bool(mix) for mix in mixes], bool)
        covered = is_covered(kinds_of(buildings), self.table["kinds"]) & typed
        remarks.add(
            typed & ~covered,
            lambda row: (
                f"Your model's records have too few of type “{USES[mixes[row][0][0]].label}”, so "
                "the bundled model is asked instead."
            ),
        )
        for name, (low, high) in self.table["seen"].items():
            below, above, margin = REACH[name]
            values = buildings[name].to_numpy(float)
            remarks.add(
                covered & ((values < below * low - margin) | (values > above * high + margin)),
                f"{BUILDING[name].label} is far outside your model's records, so its figures and "
                "ranges may not hold here.",
            )
        for row in np.flatnonzero(covered).tolist() if self.columns else ():
            cells, unused = unfolded(buildings[ENTRY].iat[row], self.columns)
            if unused:
                remarks.add_at(row, f"Not known to your model: {listed(f'“{u}”' for u in unused)}.")
            elif not cells:
                remarks.add_at(
                    row, f"Your model's prediction can also use {some_of(list(self.columns))}."
                )
        return [as_text(lines).splitlines() for lines in remarks.lines()]
