"""From the user's table to the tested houses that a model may learn from."""

import datetime as dt
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.airtightness.custom_model import place_keys
from engine.airtightness.estimate.houses import is_blank, located
from engine.airtightness.fields import DESCRIPTION, HOUSE
from engine.airtightness.hot2000 import PRESETS_ACH50
from engine.airtightness.model import bundled_model
from engine.airtightness.study import GROUP, STAGE
from engine.inputs.frames import Flags, to_frame
from engine.inputs.problems import Columns, InputError
from engine.inputs.words import counted, some_of
from engine.learning import screening
from engine.learning.records import TrainingTable
from engine.learning.scoring import linked_groups
from engine.learning.validation import FEWEST_CASES, FOLDS, require_groups
from engine.readers.headers import meanings

NOT_INPUTS = ("house_id", "address", "ach50", GROUP.name, STAGE.name)
_NEARLY_ALL = 0.9
"""An input that this share of the records has is required, which loses at most a tenth of them."""
_NEAR_A_PRESET, _TIMES_AS_COMMON = 1.5, 5
"""A preset is not taken for a measurement when it is five times as common as the common results
within a factor of 1.5."""
_SIZES = ("volume_m3", "heated_floor_area_m2")
_FROM_THE_TEST = ("ach50", "post_ach50", "ela_10pa_cm2")


@dataclass(frozen=True)
class HouseSample:
    houses: pd.DataFrame
    """Located, and indexed by their rows in the records. `dated` tells a given year of the test."""
    others: pd.DataFrame
    """The same rows as the table has them."""
    needed: list[str]
    notes: list[str]

    def __len__(self) -> int:
        return len(self.houses)

    def without(self, rows: frozenset[int]) -> "HouseSample":
        kept = ~self.houses.index.isin(rows)
        if kept.all():
            return self
        screening.require_rows(int(kept.sum()), FEWEST_CASES, "house", "without the outliers")
        note = f"Left out as confirmed outliers: {counted(int((~kept).sum()), 'test')}."
        return HouseSample(self.houses[kept], self.others[kept], self.needed, [*self.notes, note])

    def groups(self, also_by: str = "") -> NDArray[np.intp]:
        """Tests of one house stay together, and so do houses of one place, year and size."""
        houses = self.houses
        alike = houses.assign(place=place_keys(houses), size=houses["volume_m3"].round())
        looks = alike.groupby(["place", "city", "fsa", "year_built", "size"]).ngroup()
        keys = [looks.where(looks >= 0)]
        for name in ("house_id", GROUP.name, also_by):
            if name in self.others:
                column = self.others[name].mask(self.others[name] == "")
                keys += [column] if name == also_by or column.nunique() >= FOLDS else []
        groups = linked_groups(keys)
        require_groups(groups, np.arange(len(groups)), "house")
        return groups


def sample_of(records: TrainingTable) -> HouseSample:
    if missing := records.schema.lacks(records.columns):
        raise InputError(f"{records.name} has {missing}.")
    table = to_frame(records.fields, records.columns)
    measured = table["ach50"].notna()
    screening.require_rows(int(measured.sum()), FEWEST_CASES, "house", "with a measured ACH50")
    screening.require_variety(table["ach50"], "Measured ACH50")
    leaks, notes = _screen(records, table[measured])
    columns = {name: cells for name, cells in records.columns.items() if name not in leaks}
    stage = table.get(STAGE.name, pd.Series("", table.index))
    houses = _located(_as_built_when_new(columns, stage))
    kept = np.ones(len(table), bool)

    def leave_out(rows: Flags | pd.Series, why: str) -> None:
        if count := int((kept & rows).sum()):
            notes.append(f"Left out: {counted(count, 'row')} {why}.")
            kept[np.asarray(rows)] = False

    leave_out(stage == "planned", "made from plans, with no test")
    leave_out(~measured, "without a measured ACH50")
    leave_out(
        _is_preset(table["ach50"]) | (stage == "assumed"), "with a software default for ACH50"
    )
    if (kept & (stage != "retrofitted")).sum() >= FEWEST_CASES:
        leave_out(stage == "retrofitted", "tested after a retrofit")
    leave_out(houses["year_built"].isna(), "without a year built")
    leave_out(houses["test_year"].isna(), "with an unusable year of the test")
    needed = _needed(houses[kept])
    for name in needed:
        leave_out(is_blank(houses[name]), f"without the {HOUSE[name].label.lower()}")
    try:
        screening.require_rows(int(kept.sum()), FEWEST_CASES, "house", "can be used")
    except InputError as refusal:
        raise InputError(" ".join([str(refusal), *notes])) from refusal
    screening.require_variety(table["ach50"][kept], "Measured ACH50")
    sample = HouseSample(houses[kept], table[kept], needed, notes)
    if "province" not in needed:  # a house of no known place is not taken to be Canadian
        unplaced = sample.houses["abroad"] | (sample.houses["province"] == "")
        sample = replace(sample, houses=sample.houses.assign(abroad=unplaced))
    return sample


def _screen(records: TrainingTable, table: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The columns that give the answer away, and notes on all that are not used."""
    others = records.others
    found = screening.screen(
        table.drop(columns=list(NOT_INPUTS), errors="ignore"),
        table["ach50"],
        trusted=[field.name for field in DESCRIPTION],
        scales=_SIZES,
        known_leaks=[
            name
            for name in others
            if any(m.field.name in _FROM_THE_TEST for m in meanings(HOUSE, records.header(name)))
            or "ach50" in name.lower()
        ],
    )
    notes = found.notes(records.header)
    if unused := [records.header(name) for name in found.kept if name in others]:
        notes.append(f"Unused columns, which no house form has: {some_of(unused)}.")
    return [name for name, why in found.left_out.items() if why == screening.GIVES_AWAY], notes


def _as_built_when_new(columns: Columns, stage: pd.Series) -> Columns:
    if not (new := (stage == "new").tolist()) or not any(new):
        return columns
    blank = [None] * len(new)
    built, tested = (columns.get(name, blank) for name in ("year_built", "test_year"))
    built = [b if b is not None or not n else t for n, b, t in zip(new, built, tested, strict=True)]
    tested = [b if n else t for n, b, t in zip(new, built, tested, strict=True)]
    return columns | {"year_built": built, "test_year": tested}


def _located(columns: Columns) -> pd.DataFrame:
    """A table that names only cities is Canadian if most of its cities are."""
    places, this_year = bundled_model().places, dt.date.today().year
    houses, _ = located(columns, places, this_year, usually_canada=True)
    if (houses["province"] != "").mean() <= 0.5:
        houses, _ = located(columns, places, this_year, usually_canada=False)
    years = columns.get("test_year")
    return houses.assign(dated=[year is not None for year in years] if years else False)


def _is_preset(ach50: pd.Series) -> pd.Series:
    """One of HOT2000's defaults, where it is far more common than the results around it."""
    counts = ach50.value_counts()

    def stands_out(preset: float) -> bool:
        near = counts[
            (counts.index > preset / _NEAR_A_PRESET) & (counts.index < preset * _NEAR_A_PRESET)
        ]
        usual = near.drop(preset, errors="ignore").quantile(0.9)
        return bool(counts.get(preset, 0) >= _TIMES_AS_COMMON * usual)

    return ach50.isin(list(filter(stands_out, PRESETS_ACH50)))


def _needed(houses: pd.DataFrame) -> list[str]:
    """The basic inputs that nearly every record has. The model will ask for no others."""
    abroad = bool((houses["abroad_in"] != "").any())
    return [
        field.name
        for field in HOUSE
        if field.needed
        and len(houses)
        and (~is_blank(houses[field.name])).mean() >= _NEARLY_ALL
        and not (abroad and field.name == "province")
    ]
