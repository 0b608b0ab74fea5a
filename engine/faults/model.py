"""The bundled classifiers: for each fault, one says whether it is there and one how badly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy.special import expit, softmax

from engine.analysis import Model
from engine.faults import SUBJECT
from engine.faults.custom.model import CustomFaultModel, custom_model
from engine.inputs.frames import Floats
from engine.learning.model_file import ModelFile, load_model, read_model
from resources import ROOT

BUNDLED = ROOT / "models" / "faults.wwmodel"
Features = Mapping[str, float]


def matrix(rows: Sequence[Features], names: Sequence[str]) -> Floats:
    """A sign that a record lacks is missing, never zero."""
    values = np.array([[row.get(name, np.nan) for name in names] for row in rows], float)
    return np.asarray(np.clip(values, -100, 1000))


@dataclass(frozen=True)
class FaultModel:
    file: ModelFile
    custom: CustomFaultModel | None = None
    """A model from the user's records, which answers in place of everything below."""

    def _margins(self, booster: str, rows: Sequence[Features]) -> Floats:
        inputs = matrix(rows, self.file.tables[booster]["inputs"])
        margins = self.file.boosters[booster].inplace_predict(inputs, predict_type="margin")
        return np.asarray(margins, float)

    def probability(self, fault: str, rows: Sequence[Features]) -> Floats:
        slope, shift = self.file.tables[fault]["calibration"]
        return np.asarray(expit(slope * self._margins(fault, rows) + shift))

    def severity(self, fault: str, rows: Sequence[Features]) -> Floats:
        """The chances of low, medium and high, given the fault."""
        name = f"{fault}_severity"
        (slope,) = self.file.tables[name]["calibration"]
        return np.asarray(softmax(slope * self._margins(name, rows), axis=1))

    def unlike_training(self, fault: str, row: Features) -> list[str]:
        """The signs that lie outside what the simulated cases of this fault showed."""
        seen: dict[str, list[float]] = self.file.tables[fault]["seen"]
        values = {name: row.get(name, np.nan) for name in seen}
        return [n for n, (low, high) in seen.items() if values[n] < low or values[n] > high]


@cache
def bundled_model() -> FaultModel:
    return FaultModel(load_model(BUNDLED, SUBJECT))


@lru_cache(maxsize=2)
def model_of(file: Model) -> FaultModel:
    """A user's model file, or the bundled model."""
    if not file:
        return bundled_model()
    return FaultModel(read := read_model(file, SUBJECT), custom_model(read))
