"""The benchmarking model: the bundled one, or a user's with the bundled one behind it.

A file's tables hold the survey's regressions as `expected` and `predicted` (see `survey`), or
a user's fits as `own_expected` and `own_predicted` (see `custom`), each with a booster of its
name if it is made of trees. Whatever a file lacks or cannot answer falls to the bundled model.
"""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np
import pandas as pd

import resources
from engine.analysis import Model
from engine.benchmarking import SUBJECT, walk_through_fields
from engine.benchmarking.custom.columns import CustomColumns
from engine.benchmarking.custom.model import CustomFit
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.peers import CUSTOM, SURVEY
from engine.benchmarking.survey import regression
from engine.benchmarking.survey.regression import ESTIMATE, Inputs, Regression
from engine.benchmarking.uses import USES
from engine.inputs.fields import Field
from engine.inputs.frames import Floats, to_frame
from engine.learning.card import Card
from engine.learning.model_file import ModelFile, load_model, on_trial, read_model

BUNDLED = resources.ROOT / "models" / "benchmarking.wwmodel"
SURVEY_NAME = "US survey CBECS 2018"
_SURVEY_INPUTS = (
    *(BUILDING[name] for names in regression.USE_INPUTS.values() for name in names),
    BUILDING["desktops"],
    BUILDING["year_built"],
    *walk_through_fields.FIELDS,
)


def as_frame(buildings: Inputs) -> pd.DataFrame:
    """As a user's model takes them. Words stay plain objects."""
    if isinstance(buildings, pd.DataFrame):
        return buildings
    return pd.DataFrame({name: pd.Series(one, dtype=one.dtype) for name, one in buildings.items()})


@dataclass(frozen=True)
class Estimates:
    """For each row, curves in kWh/m², or NaN."""

    site: Floats
    source: Floats
    predicted: Floats
    shares: Floats
    """Of site energy: heating, then cooling."""
    peers: list[str]
    tables: list[str]
    """The code of where they come from. Empty without peers."""


@dataclass(frozen=True)
class BenchmarkModel:
    file: ModelFile

    @property
    def id(self) -> str:
        return self.file.id

    @property
    def card(self) -> Card:
        return self.file.card

    @property
    def survey(self) -> ModelFile:
        """The file with the survey's regressions."""
        return self.file if "expected" in self.file.tables else bundled_model().file

    def own(self, role: str) -> CustomFit | None:
        table = self.file.tables.get(f"own_{role}")
        return CustomFit(table, self.file.boosters.get(f"own_{role}")) if table else None

    @property
    def own_columns(self) -> CustomColumns:
        """The user's columns that it reads."""
        return own.columns if (own := self.own("predicted")) else {}

    @property
    def takes_any_type(self) -> bool:
        return bool((own := self.own("expected")) and own.takes_any_type)

    @property
    def fields(self) -> tuple[Field, ...]:
        """The entries that it may read."""
        return (
            BUILDING.fields
            if self.survey is not self.file or self.own("predicted")
            else _SURVEY_INPUTS
        )

    @cached_property
    def _expected(self) -> Regression:
        return Regression(self.survey.tables["expected"])

    @cached_property
    def _predicted(self) -> Regression:
        return Regression(self.survey.tables["predicted"])

    def survey_curves(self, outcome: str, buildings: Inputs, use: str) -> Floats:
        """Of the expected `site` or `source` EUI, for buildings of one use."""
        return self._expected.curves(
            outcome, [use] * len(buildings["floor_area_m2"]), regression.use_terms(buildings)
        )

    def estimate(self, buildings: Inputs) -> Estimates:
        """`buildings` holds a column for each field, each row's `use` and its building's `mix`."""
        count, tables = len(buildings["use"]), self.survey.tables
        site, source, predicted = np.full((3, count, ESTIMATE + 1), np.nan)
        shares, peers = np.full((count, 2), np.nan), np.full(count, "", object)
        covered = np.array([use in tables["expected"]["means"] for use in buildings["use"]], bool)
        origins = np.where(covered, SURVEY, "").astype(object)
        if covered.any():
            names = ("use", *(field.name for field in _SURVEY_INPUTS))
            part = {name: np.asarray(buildings[name])[covered] for name in names}
            uses, basic = part["use"].tolist(), regression.use_terms(part)
            seen = regression.walk_through_terms(part)
            site[covered] = self._expected.curves("site", uses, basic)
            source[covered] = self._expected.curves("source", uses, basic)
            predicted[covered] = self._predicted.curves(
                "site", uses, seen, self._expected.scale("site", uses, basic)
            )
            ends = [self._predicted.centre(end, uses, seen)[0] for end in ("heating", "cooling")]
            served = np.column_stack([seen["heated"] != 0, seen["cooled"] != 0])
            shares[covered] = np.clip(np.column_stack(ends), 0.01, [0.8, 0.5]) * served
            peers[covered] = list(map(cache(self._peers), uses))
        if own := self.own("expected"):
            curves = own.curves(as_frame(buildings))
            rows = ~np.isnan(curves[:, 0])
            site[rows], source[rows], peers[rows] = curves[rows], np.nan, own.table["peers"]
            origins[rows] = CUSTOM
        if own := self.own("predicted"):
            curves = own.curves(as_frame(buildings))
            predicted = np.where(np.isnan(curves), predicted, curves)
            # The survey's end uses would be those of a US climate.
            no_climate = np.isnan(regression.column(buildings, "hdd_base65f"))
            shares[~np.isnan(curves[:, 0]) & no_climate] = np.nan
        return Estimates(site, source, predicted, shares, peers.tolist(), origins.tolist())

    def _peers(self, use: str) -> str:
        kind = USES[USES[use].survey_type]
        return (
            f"{self.survey.tables['peers'][kind.code]:,} buildings of type “{kind.label}” in the "
            f"{SURVEY_NAME}, adjusted to this one's use, size and climate"
        )


@cache
def bundled_model() -> BenchmarkModel:
    return BenchmarkModel(load_model(BUNDLED, SUBJECT))


@lru_cache(maxsize=4)
def model_of(model: Model) -> BenchmarkModel:
    """A user's file is tried on one building, so that a damaged one is refused before any work."""
    if model is None:
        return bundled_model()
    opened = BenchmarkModel(read_model(model, SUBJECT))
    trial = to_frame(BUILDING, {"floor_area_m2": [1000.0]})
    trial = trial.assign(use="office", mix=pd.Series([[("office", 1.0)]]))
    with on_trial(f"{model.name} is damaged: it cannot estimate an EUI."):
        if not {"expected", "own_expected", "own_predicted"} & set(opened.file.tables):
            raise LookupError
        opened.estimate(trial)
        for own in filter(None, map(opened.own, ("expected", "predicted"))):
            own.remarks(trial)
    return opened
