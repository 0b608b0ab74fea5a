"""The user's table as buildings to learn from: their inputs, EUI, weights and identities."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.benchmarking.assess import describe
from engine.benchmarking.expectation import Described, frame_of
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.model import bundled_model
from engine.benchmarking.own.columns import PREFIX, plain_word
from engine.benchmarking.own.regression import AREA, MIX, kinds_of
from engine.benchmarking.study import WEIGHT, inputs
from engine.benchmarking.study.inputs import CITY, YEAR
from engine.benchmarking.study.least_squares import effective_count
from engine.benchmarking.study.outcomes import Outcome, chosen_outcome
from engine.inputs.frames import Flags, Floats, Rows, to_frame
from engine.inputs.problems import InputError
from engine.inputs.schema import to_rows
from engine.inputs.words import counted, key
from engine.learning import screening
from engine.learning.own_records import OwnRecords
from engine.learning.scoring import linked_groups
from engine.learning.study import Choices
from engine.progress import Progress, silent

FEWEST_BUILDINGS, MOST_ROWS = 20, 50_000
NO_CLIMATE = "The records give no climate, so the model holds only where these buildings are."
_LEAST_WORTH = 5
_IDENTITY = ("building_id", "building_name", "address")


@dataclass(frozen=True)
class Sample:
    buildings: pd.DataFrame
    """As a model takes them. The index is each one's row in the records."""
    eui: Floats
    weights: Floats
    identities: Rows
    """Rows of one building share a number."""

    def __len__(self) -> int:
        return len(self.eui)

    @cached_property
    def kinds(self) -> NDArray[np.str_]:
        return np.array(kinds_of(self.buildings), str)

    @property
    def count(self) -> float:
        return effective_count(self.weights, self.identities)

    @property
    def distinct(self) -> int:
        return len(np.unique(self.identities))

    def part(self, rows: Flags | Rows) -> "Sample":
        return Sample(
            self.buildings.iloc[rows], self.eui[rows], self.weights[rows], self.identities[rows]
        )


@dataclass(frozen=True)
class Prepared:
    sample: Sample
    described: list[Described]
    outcome: Outcome
    expected: list[str]
    """The columns that the expected EUI may know."""
    predicted: list[str]
    others: list[str]
    """The user's own columns, whether they are used or not."""
    spellings: dict[str, dict[str, str]]
    """For each column of free text, how the table writes each of its words."""
    weighted: bool
    with_eui: int
    """How many of the table's rows have one."""
    notes: list[str]

    def names(self) -> list[str]:
        """For people, with the year where a building comes more than once."""
        buildings = self.sample.buildings
        given = buildings["building_id"].where(lambda ids: ids != "", buildings["building_name"])
        names = [name or f"Building {row + 1}" for row, name in given.items()]  # type: ignore[operator]
        for suffixes in (buildings[YEAR], [f"no. {row + 1}" for row in buildings.index]):
            times = Counter(names)
            names = [
                f"{name} ({str(suffix).removesuffix('.0')})"
                if times[name] > 1 and suffix == suffix
                else name
                for name, suffix in zip(names, suffixes, strict=True)
            ]
        return names


def prepare(records: OwnRecords, choices: Choices, progress: Progress = silent) -> Prepared:
    if records.count > MOST_ROWS:
        raise InputError(f"{records.name} has {records.count:,} rows; the limit is {MOST_ROWS:,}.")
    outcome, model = chosen_outcome(records, choices), bundled_model()
    columns, known = outcome.put_in(records.columns), {field.name for field in BUILDING}
    described = []
    for row, values in enumerate(to_rows({n: c for n, c in columns.items() if n in known})):
        if not row % 2_000:
            progress(row / records.count, "Checking the records")
        described.append(describe(values, model))
    eui = np.array([one.record.number("site_eui_kwh_m2") for one in described], float)
    weighted = any(isinstance(cell, float) for cell in records.columns.get(WEIGHT.name, ()))
    weights = np.ones(len(eui))
    if weighted:
        weights = to_frame([WEIGHT], records.columns)[WEIGHT.name].to_numpy(float)
    typed = np.array([bool(one.mix) for one in described])
    kept, notes = _usable(eui, weights, typed)
    described = [described[row] for row in kept]
    buildings = frame_of([one.record for one in described]).set_axis(kept)
    typeless = not typed[kept].all()
    buildings[MIX] = pd.Series([[] if typeless else one.mix for one in described], kept, object)
    others = to_frame((records.schema[name] for name in records.others), records.columns)
    others = others.reindex(kept)
    buildings, spellings = _with_plain_words(buildings.join(others.add_prefix(PREFIX)))
    sample = Sample(buildings, eui[kept], weights[kept], _identities(buildings))
    screening.require_rows(sample.distinct, FEWEST_BUILDINGS, "building", "can be told apart")
    if sample.count < _LEAST_WORTH:
        raise InputError(
            "A few buildings carry nearly all the weight or rows, so the table is worth only "
            f"{counted(round(sample.count), 'building')}: too few to train on."
        )
    with_eui, own = int((eui > 0).sum()), records.others
    found = Prepared(sample, described, outcome, [], [], own, spellings, weighted, with_eui, notes)
    return _screened(found, records)


def _usable(eui: Floats, weights: Floats, typed: Flags) -> tuple[Rows, list[str]]:
    kept, notes = np.ones(len(eui), bool), []
    typeless = typed[eui > 0].sum() < (eui > 0).sum() / 2
    for wanted, what in (
        (eui > 0, "a site EUI"),
        (weights > 0, "a survey weight above zero"),
        (typed | typeless, "a known type and floor area"),
    ):
        if lost := int((kept & ~wanted).sum()):
            notes.append(f"Left out for lack of {what}: {counted(lost, 'row')}.")
        kept &= wanted
        screening.require_rows(int(kept.sum()), FEWEST_BUILDINGS, "row", f"with {what}")
    screening.require_variety(pd.Series(eui[kept].round(1)), "The site EUI")
    if typeless:
        notes.append("Most rows have no known type, so the model treats every type alike.")
    return np.flatnonzero(kept), notes


def _with_plain_words(buildings: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, dict[str, str]]]:
    free = [n for n in buildings.select_dtypes(object).columns if n.startswith(PREFIX) or n == CITY]
    plain = {name: {text: plain_word(text) for text in buildings[name].unique()} for name in free}
    changed = {name: buildings[name].map(plain[name]).astype(object) for name in free}
    spellings = {name: {word: text for text, word in plain[name].items()} for name in free}
    return buildings.assign(**changed), spellings


def _identities(buildings: pd.DataFrame) -> Rows:
    """By name or address. Where an identity is missing or changes from year to year, by a type,
    floor area and year built that are all the same."""
    keys = [buildings[name].map(key).replace("", np.nan) for name in _IDENTITY]
    # A text that a tenth of a long table shares is a placeholder, not a name.
    common = max(len(buildings) / 10, 40)
    keys[1:] = [one.mask(one.map(one.value_counts()) > common) for one in keys[1:]]
    if not keys[0].dropna().duplicated().any() or keys[0].isna().any():
        fixed = ["building_type", "building_subtype", AREA, "year_built", "floors", CITY]
        if buildings[YEAR].nunique() < 2:
            fixed = [n for n in buildings.columns if n not in (*_IDENTITY, *inputs.ENERGY, MIX)]
        alike = buildings.groupby(fixed, dropna=False, sort=False).ngroup()
        keys.append(alike.where(buildings[AREA].notna()))
    return linked_groups(keys)


def _screened(found: Prepared, records: OwnRecords) -> Prepared:
    buildings = found.sample.buildings
    fields = [
        name
        for name in (*inputs.USE_SIZE_AND_CLIMATE, *inputs.EQUIPMENT_AND_ENVELOPE)
        if name != MIX
        and (name in records.columns or buildings[name].replace("", None).nunique() > 1)
    ]
    if CITY in fields and buildings["hdd_base65f"].notna().mean() > 0.5:
        fields.remove(CITY)  # it has given its degree-days
    own = [
        PREFIX + name for name in sorted(records.others, key=key) if name != found.outcome.column
    ]
    leaks = [
        name
        for name in own
        if inputs.tells_the_answer(
            name.removeprefix(PREFIX),
            amounts=name not in found.spellings and buildings[name].nunique() > 2,
        )
    ]
    screened = screening.screen(
        buildings[fields + own],
        pd.Series(found.sample.eui, buildings.index),
        trusted=fields,
        scales=[AREA],
        known_leaks=leaks,
    )
    energy = dict.fromkeys((n for n in inputs.ENERGY if n in records.columns), screening.GIVES_AWAY)
    if not found.outcome.column:
        energy.pop("reported_site_eui_kwh_m2", None)
    screened = replace(screened, left_out=energy | screened.left_out)
    predicted = [MIX] * bool(buildings[MIX].iat[0]) + screened.kept
    climate = [NO_CLIMATE] * bool(buildings["hdd_base65f"].isna().all())
    return replace(
        found,
        expected=[name for name in predicted if name in inputs.USE_SIZE_AND_CLIMATE],
        predicted=predicted,
        notes=found.notes
        + climate
        + screened.notes(lambda name: records.header(name.removeprefix(PREFIX))),
    )
