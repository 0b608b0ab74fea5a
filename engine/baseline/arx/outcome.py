"""What a job stores of an ARX model: enough to print the same figures without a new fit."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
import pandas as pd

from engine.baseline.arx.statistics import Adf
from engine.baseline.arx.terms import Term
from engine.baseline.stored import packed, unpacked
from engine.inputs.attachments import Attachment
from engine.inputs.frames import Floats
from engine.inputs.records import Record
from engine.site.series.channel import times_at
from engine.site.series.fields import zone_of

OUTCOME, REMARKS = "arx_outcome", "arx_remarks"
Use = Literal["virtual", "one_step", "last_reading", "free_running", "day_ahead", "day_before"]


@dataclass(frozen=True)
class Tried:
    """One model of a search. Its figures are those of `identification.Trial`."""

    method: str
    terms: list[int]
    """Places in the outcome's `terms`."""
    overlap: float
    relevance: float
    later_r2: float
    training_r2: float
    later_rmse: float
    vif: float
    p: float
    autocorrelation: float
    ljung_box_p: float
    failed: list[str]
    reason: str
    """Why it lost; empty for the chosen model."""


@dataclass(frozen=True)
class Search:
    method: str
    hypervolume: float
    seconds: float


@dataclass(frozen=True)
class Score:
    """On rows that neither the fit nor the choice saw."""

    use: Use
    rows: int
    rmse: float
    bias: float
    r2: float | None
    """None where the target did not change."""
    coverage: float | None = None


@dataclass(frozen=True)
class Chosen:
    intercept: float
    slopes: list[float]
    standard_errors: list[float]
    p_values: list[float]
    vif: list[float]
    rehearsal_r2: float
    rehearsal_rmse: float
    """Both are of the hold-out check within the training rows."""
    residual_adf: Adf | None
    scores: list[Score]
    alarms: list[tuple[int, int]]
    forecast_start: int | None
    assumed: list[str]
    never_negative: bool
    bias_is_reading_less_model: bool = False
    """As in Guideline 14. Results of job format 2 have the other sign, and print as they did."""

    def score(self, use: Use) -> Score | None:
        return next((score for score in self.scores if score.use == use), None)


@dataclass(frozen=True, eq=False)
class ArxOutcome:
    target: str
    units: dict[str, str]
    zone: str
    step_hours: float
    virtual: bool
    length: int
    end: int
    rows: int
    """That were used for training."""
    terms: list[Term]
    """Every candidate."""
    searches: list[Search]
    tried: list[Tried]
    """The chosen model first, then by error on the later rows."""
    adf: Adf | None
    chosen: Chosen | None
    verdict: str
    """Whether a model passes the filters, in a sentence or two."""
    notes: list[str]
    series: dict[str, Floats]
    """`time`, `measured` and, of a chosen model, `predicted`, `half_range`, `alarm_limit`,
    `free_running`; `forecast` and `forecast_half_range` count from the forecast's start."""

    @property
    def times(self) -> pd.DatetimeIndex:
        return times_at(self.series["time"].astype(np.int64), self.zone and zone_of(self.zone))

    def terms_of(self, tried: Tried) -> list[Term]:
        return [self.terms[place] for place in tried.terms]

    def ends(self, values: Floats, half_range: Floats) -> tuple[Floats, Floats]:
        """Of the range about some of the model's values."""
        floor = 0 if self.chosen and self.chosen.never_negative else -np.inf
        return np.maximum(values - half_range, floor), values + half_range

    def attachment(self) -> Attachment:
        return packed(f"ARX model of {self.target}", vars(self) | {"series": None}, self.series)


def outcome_of(record: Record) -> ArxOutcome | None:
    return _opened(stored) if (stored := record.attachment(OUTCOME)) else None


@lru_cache(maxsize=4)
def _opened(stored: Attachment) -> ArxOutcome:
    saved, arrays = unpacked(stored, "an ARX model")
    saved["series"] = arrays
    for name, kind in (("terms", Term), ("searches", Search), ("tried", Tried)):
        saved[name] = [kind(**one) for one in saved[name]]
    saved["adf"] = saved["adf"] and Adf(**saved["adf"])
    if chosen := saved["chosen"]:
        chosen["scores"] = [Score(**score) for score in chosen["scores"]]
        chosen["residual_adf"] = chosen["residual_adf"] and Adf(**chosen["residual_adf"])
        saved["chosen"] = Chosen(**chosen)
    return ArxOutcome(**saved)
