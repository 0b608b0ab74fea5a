"""The user's table as buildings to learn from: their inputs, EUI, weights and identities."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.benchmarking import walk_through_fields
from engine.benchmarking.assess import describe
from engine.benchmarking.custom.columns import PREFIX, plain_word
from engine.benchmarking.custom.regression import AREA, DENSITY_AREA_M2, MIX, Term, kinds_of
from engine.benchmarking.energy import fields as energy_fields
from engine.benchmarking.energy.fields import EUI
from engine.benchmarking.epa import fields as epa_fields
from engine.benchmarking.expectation import Described, frame_of
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.model import bundled_model
from engine.benchmarking.study import WEIGHT
from engine.benchmarking.uses import USES
from engine.inputs.fields import Choice
from engine.inputs.frames import Flags, Floats, Rows, to_frame
from engine.inputs.numeric_fields import Number, Share
from engine.inputs.problems import Columns, InputError
from engine.inputs.schema import to_rows
from engine.inputs.units import Quantity, Unit, UnitSystem
from engine.inputs.words import counted, key, listed, words
from engine.learning import screening
from engine.learning.records import TrainingTable
from engine.learning.scoring import effective_count, linked_groups
from engine.learning.study import OUTCOME, Choices, Pick
from engine.learning.validation import FEWEST_CASES
from engine.progress import Progress, silent
from engine.site import fuels

# Which columns each figure may know, which give the answer away, and which way they should act.

YEAR, CITY = "year", "city"
_OF_USE = (
    "hdd_base65f", "cdd_base65f", "weekly_hours", "workers", "computers", "cooled_pct",
    "heated_pct", *(field.name for field in epa_fields.FIELDS if field.name != "desktops"),
)  # fmt: skip
_OF_PLANT = ("hvac_hours_per_day", "cooling_capacity_kw", "window_u_w_m2k")
USE_SIZE_AND_CLIMATE = (MIX, AREA, "floors", *_OF_USE, CITY, YEAR)
EQUIPMENT_AND_ENVELOPE = (
    "year_built", *_OF_PLANT, *(field.name for field in walk_through_fields.FIELDS),
)  # fmt: skip
COUNTS = frozenset((
    "workers", "computers", "cooling_capacity_kw",
    *(f.name for f in epa_fields.FIELDS if isinstance(f, Number) and not isinstance(f, Share)),
))  # fmt: skip
"""They grow with the building, so they count for each unit of its area."""
SIGNS = dict.fromkeys((*_OF_USE, *_OF_PLANT, "lit_when_open_pct", "lit_off_hours_pct"), 1) | {
    "led_pct": -1
}
"""How the EUI moves with a column, all else being equal, where physics tells."""
ENERGY = tuple(
    field.name
    for field in energy_fields.FIELDS
    if isinstance(field, Number) and field not in energy_fields.FACTOR_FIELDS
)

_JUDGEMENT = re.compile(
    r"\b(eui|eei|epi|bei|scores?|rating|star|grade|label|percentile|rank(ing)?|quartile|epc|leed"
    r"|breeam|nabers|green mark|certifi\w*|compliance|status|alert|end ?use|intensity|index)\b"
)
_AMOUNT = re.compile(
    r"\b(energy|energie|consumption|usage|demand|peak|costs?|bills?|spend\w*|expenditures?|usd|cad"
    r"|ghg|co2\w*|[mk]?tco2\w*|carbon|emissions?|e?[kmg]wh\d*|[km]*btus?|therms?|[mg]j|[cm]cf"
    r"|electric(ity)?|elec|gas|steam|fuel|oil|savings?|median|target|previous|prior|last year)\b"
    r"|^(fy|year)? ?(19|20)\d\d$"
)
_OF_EQUIPMENT = re.compile(r"\b(efficiency|cop|eer|capacity|age|per ton|h|hr)\b")


def tells_the_answer(header: str, *, amounts: bool) -> bool:
    """By its name: another year's EUI, a cost, emissions, a score or a rating.

    `amounts` are numbers that are more than a yes or a no.
    """
    text = " ".join(words(header))
    amount = amounts and _AMOUNT.search(text) and not _OF_EQUIPMENT.search(text)
    return bool(amount or _JUDGEMENT.search(text))


# The columns of a table that could be the site EUI to learn.

REPORTED_EUI, _REPORTED = "reported_site_eui_kwh_m2", "reported_site_kwh"
_SITE = (REPORTED_EUI, _REPORTED, *(f"{code}_kwh" for code in fuels.FUELS))
_NAMED = re.compile(r"\b(eui|energy|intensity|consumption)\b")
_NOT_THE_WHOLE = re.compile(
    r"\b(source|primary|end use|heating|cooling|lighting|electricity|gas|water|median|target"
    r"|expected|predicted|savings?)\b"
)
_YEAR_IN_HEADER = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass(frozen=True)
class EuiColumn:
    label: str
    column: str = ""
    """Empty for the site EUI as the Benchmarking tab works it out."""
    field: str = ""
    unit: Unit = EUI.si

    def put_in(self, columns: Columns) -> Columns:
        """With the chosen column as the only energy."""
        if not self.column:
            return columns
        cells = columns[self.column]
        chosen = [self.unit.to_si(c) if isinstance(c, float) and c > 0 else None for c in cells]
        return {n: c for n, c in columns.items() if n not in ENERGY} | {self.field: list(chosen)}


def _filled(records: TrainingTable, name: str) -> int:
    return sum(isinstance(cell, float) and cell > 0 for cell in records.columns.get(name, ()))


def _unit_in(header: str, quantity: Quantity) -> Unit | None:
    parts = words(header)
    spans = ((start, size) for size in range(5, 0, -1) for start in range(len(parts) - size + 1))
    return next(filter(None, (quantity.find("".join(parts[a : a + n])) for a, n in spans)), None)


def _among_others(records: TrainingTable) -> list[EuiColumn]:
    """The latest year comes first, unless it is mostly blank."""
    found = []
    for name in records.others:
        text = " ".join(words(name))
        if not _NAMED.search(text) or _NOT_THE_WHOLE.search(text) or not _filled(records, name):
            continue
        if unit := _unit_in(name, EUI):
            found.append(EuiColumn(name, name, REPORTED_EUI, unit))
        elif not re.search(r"\b(eui|intensity|per|m2|ft2)\b", text) and (
            unit := _unit_in(name, fuels.ENERGY)
        ):
            found.append(EuiColumn(name, name, _REPORTED, unit))
    fullest = max((_filled(records, one.column) for one in found), default=0)

    def rank(one: EuiColumn) -> tuple[bool, bool, int]:
        year = max(map(int, _YEAR_IN_HEADER.findall(" ".join(words(one.column)))), default=0)
        return 2 * _filled(records, one.column) < fullest, one.field == _REPORTED, -year

    return sorted(found, key=rank)


def outcomes_of(records: TrainingTable) -> dict[str, EuiColumn]:
    """By the value of the pick. A whole EUI in a column of the user's comes before a sum of
    fuels, which may lack one."""
    others = {one.column: one for one in _among_others(records)}
    given = [name for name in _SITE if _filled(records, name)]
    if not given and not others:
        raise InputError(_nothing_to_learn(records))
    if not given:
        return others
    if given[0] in (REPORTED_EUI, _REPORTED):
        return {records.header(given[0]): EuiColumn("Site EUI, as the table gives it")} | others
    return others | {"site_eui": EuiColumn("Site EUI, from the energy by fuel")}


def _nothing_to_learn(records: TrainingTable) -> str:
    near = [h for h in records.headers.values() if _NAMED.search(" ".join(words(h)))]
    hint = (
        f" {listed(f'“{header}”' for header in near[:4])} cannot serve: it must hold numbers above "
        "zero, be of site energy rather than source or primary, and name its unit."
        if near
        else ""
    )
    return (
        f"{records.name} has no site EUI to learn from. Give a column such as “Site EUI (kWh/m²)”, "
        f"or a year's energy by fuel, such as electricity_kwh.{hint}"
    )


def outcome_pick(outcomes: dict[str, EuiColumn]) -> Pick:
    return Pick(
        OUTCOME,
        "EUI to learn",
        {value: one.label for value, one in outcomes.items()},
        "A row without it is left out: it is never imputed.",
    )


def chosen_outcome(records: TrainingTable, choices: Choices) -> EuiColumn:
    outcomes = outcomes_of(records)
    return outcomes[choices.of(outcome_pick(outcomes))]


# The rows and columns that are kept.

MOST_ROWS = 50_000
NO_CLIMATE = "The records give no climate, so the model holds only where these buildings are."
_LEAST_EFFECTIVE_COUNT = 5
"""One building for each fold."""
_IDENTITY = ("building_id", "building_name", "address")


@dataclass(frozen=True)
class BuildingSample:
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

    def part(self, rows: Flags | Rows) -> "BuildingSample":
        return BuildingSample(
            self.buildings.iloc[rows], self.eui[rows], self.weights[rows], self.identities[rows]
        )


@dataclass(frozen=True)
class BuildingRecords:
    sample: BuildingSample
    described: list[Described]
    outcome: EuiColumn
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

    @property
    def has_climate(self) -> bool:
        return bool(self.sample.buildings["hdd_base65f"].notna().any())

    def names(self) -> list[str]:
        """For people, with the year where a building comes more than once."""
        buildings = self.sample.buildings
        given = buildings["building_id"].where(lambda ids: ids != "", buildings["building_name"])
        names = [name or f"Building {row + 1}" for row, name in given.items()]  # type: ignore[operator]
        for suffixes in (buildings[YEAR], [f"no. {row + 1}" for row in buildings.index]):
            times = Counter(names)
            names = [
                f"{name} ({str(suffix).removesuffix('.0')})"
                if times[name] > 1 and pd.notna(suffix)
                else name
                for name, suffix in zip(names, suffixes, strict=True)
            ]
        return names


def prepare(
    records: TrainingTable, choices: Choices, progress: Progress = silent
) -> BuildingRecords:
    if records.count > MOST_ROWS:
        raise InputError(f"{records.name} has {records.count:,} rows; the limit is {MOST_ROWS:,}.")
    outcome = chosen_outcome(records, choices)
    if outcome.column not in records.prepared:
        records.prepared[outcome.column] = _prepared(records, outcome, progress)
    prepared: BuildingRecords = records.prepared[outcome.column]
    return prepared


def _prepared(records: TrainingTable, outcome: EuiColumn, progress: Progress) -> BuildingRecords:
    model = bundled_model()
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
    sample = BuildingSample(buildings, eui[kept], weights[kept], _identities(buildings))
    screening.require_rows(sample.distinct, FEWEST_CASES, "building", "can be told apart")
    if sample.count < _LEAST_EFFECTIVE_COUNT:
        raise InputError(
            "A few buildings carry nearly all the weight or rows, so the table is worth only "
            f"{counted(round(sample.count), 'building')}: too few to train on."
        )
    with_eui, own = int((eui > 0).sum()), records.others
    found = BuildingRecords(
        sample, described, outcome, [], [], own, spellings, weighted, with_eui, notes
    )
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
        screening.require_rows(int(kept.sum()), FEWEST_CASES, "row", f"with {what}")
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
            fixed = [n for n in buildings.columns if n not in (*_IDENTITY, *ENERGY, MIX)]
        alike = buildings.groupby(fixed, dropna=False, sort=False).ngroup()
        keys.append(alike.where(buildings[AREA].notna()))
    return linked_groups(keys)


def _screened(found: BuildingRecords, records: TrainingTable) -> BuildingRecords:
    buildings = found.sample.buildings
    fields = [
        name
        for name in (*USE_SIZE_AND_CLIMATE, *EQUIPMENT_AND_ENVELOPE)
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
        if tells_the_answer(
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
    energy = dict.fromkeys((n for n in ENERGY if n in records.columns), screening.GIVES_AWAY)
    if not found.outcome.column:
        energy.pop(REPORTED_EUI, None)
    screened = replace(screened, left_out=energy | screened.left_out)
    predicted = [MIX, *screened.kept] if buildings[MIX].iat[0] else screened.kept
    climate = [] if found.has_climate else [NO_CLIMATE]
    return replace(
        found,
        expected=[name for name in predicted if name in USE_SIZE_AND_CLIMATE],
        predicted=predicted,
        notes=found.notes
        + climate
        + screened.notes(lambda name: records.header(name.removeprefix(PREFIX))),
    )


# Columns and terms in an auditor's words.


def column_label(name: str) -> str:
    if name.startswith(PREFIX):
        return name.removeprefix(PREFIX)
    return BUILDING["building_type" if name == MIX else name].label.partition(", ")[0]


def term_label(term: Term, spellings: Mapping[str, Mapping[str, str]]) -> str:
    """With its SI unit. `spellings` are those of `BuildingRecords`."""
    field = None if term.column == MIX or term.column.startswith(PREFIX) else BUILDING[term.column]
    if term.column == MIX:
        return f"Type: {USES[term.level].label}"
    if term.level:
        words = field.labels if isinstance(field, Choice) else spellings[term.column]
        return f"{column_label(term.column)}: {words[term.level]}"
    label = field.header(UnitSystem.SI) if field else column_label(term.column)
    if term.per_area:
        label += f" per {DENSITY_AREA_M2} m²"
    if term.log_after is None:
        return label
    return f"ln({label} + {term.log_after:g})" if term.log_after else f"ln({label})"
