"""A user's fault model, as a model file holds it. It needs no scikit-learn."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.faults.levels import SEVERITIES
from engine.faults.study.features import Scaling, features_of
from engine.faults.study.reach import Reach
from engine.faults.study.track_record import Tally, TrackRecord
from engine.inputs.frames import Floats, Ints
from engine.learning.boosting import xgboost
from engine.learning.model_file import ModelFile, on_trial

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
    def revived(cls, saved: dict[str, Any], booster: xgboost.Booster | None) -> "Predictor":
        scaling = Scaling(saved["centres"], saved["spreads"])
        return cls(scaling, saved["codes"], saved["coefficients"], booster)


def with_fault(table: Floats, codes: Ints, count: int) -> Floats:
    """What the severity model reads: the features, and which fault it is."""
    return np.column_stack([table, np.eye(count)[codes]])


@dataclass(frozen=True)
class OwnModel:
    classes: list[str]
    reach: Reach
    record: TrackRecord
    fault: Predictor
    severity: Predictor | None

    def stored(self) -> tuple[dict[str, Any], dict[str, xgboost.Booster]]:
        parts = {_FAULT: self.fault} | ({_SEVERITY: self.severity} if self.severity else {})
        own = {"classes": self.classes, "reach": asdict(self.reach), "record": asdict(self.record)}
        boosters = {name: part.booster for name, part in parts.items() if part.booster}
        return {_OWN: own} | {name: part.stored() for name, part in parts.items()}, boosters

    def features(self, frame: pd.DataFrame) -> Floats:
        return features_of(frame, self.reach.units, timed=self.reach.timed)[1]

    def grade(self, table: Floats, code: int) -> str | None:
        """The severity of most of these hours, given the fault."""
        if not self.severity:
            return None
        inputs = with_fault(table, np.full(len(table), code), len(self.classes))
        return SEVERITIES[int(np.bincount(self.severity.predict(inputs)).argmax())]


def own_model(file: ModelFile) -> OwnModel | None:
    """None for a file of the bundled model's kind. One that cannot answer is refused."""
    with on_trial(f"The model “{file.card.name}” is damaged."):
        return _revived(file) if _OWN in file.tables else None


def _revived(file: ModelFile) -> OwnModel:
    own = file.tables[_OWN]
    fault, severity = (
        Predictor.revived(file.tables[name], file.boosters.get(name))
        if name in file.tables
        else None
        for name in (_FAULT, _SEVERITY)
    )
    tallies = {name: Tally(**tally) for name, tally in own["record"]["faults"].items()}
    record = TrackRecord(**own["record"] | {"faults": tallies})
    if not fault or not {*tallies} <= {*own["classes"]} or max(fault.codes) >= len(own["classes"]):
        raise ValueError("The classes do not agree.")
    model = OwnModel(own["classes"], Reach(**own["reach"]), record, fault, severity)
    blank = pd.DataFrame(np.nan, [0], list(model.reach.units))
    model.reach.strangeness(blank)
    fault.predict(model.features(blank))
    model.grade(model.features(blank), 0)
    for tally in tallies.values():
        tally.can_be_likely()
    return model
