"""What a benchmarking study would do with a table, and what the user may decide."""

from dataclasses import replace

import pandas as pd

from engine.benchmarking.own.columns import PREFIX
from engine.benchmarking.study.contest import FOLDS
from engine.benchmarking.study.design import design_of, terms_for
from engine.benchmarking.study.inputs import CITY
from engine.benchmarking.study.labels import column_label
from engine.benchmarking.study.outcomes import outcome_pick, outcomes_of
from engine.benchmarking.study.sample import FEWEST_BUILDINGS, Prepared, prepare
from engine.benchmarking.study.selection import find_outliers, suspects
from engine.inputs.frames import Rows
from engine.inputs.problems import InputError
from engine.inputs.words import counted, some_of
from engine.learning.own_records import OwnRecords
from engine.learning.scoring import linked_groups
from engine.learning.study import SPLIT_BY, Choices, Pick, Plan

OWN_COLUMNS = Pick(
    "own_columns",
    "Columns of your own",
    {"use": "The predicted EUI may use them", "omit": "Leave them out of the model"},
    "They are imported with the buildings while the model is in use. The expected EUI never "
    "uses them.",
)
_BY_BUILDING = "building"


def _split_options(prepared: Prepared) -> dict[str, pd.Series]:
    buildings = prepared.sample.buildings
    columns = {name: buildings[name] for name in (CITY, "state", "postal_code")}
    columns |= {name: buildings[PREFIX + name] for name in prepared.others}
    return {
        name: column.mask(column == "")
        for name, column in columns.items()
        if (column.dtype == object or (column.dropna() % 1 == 0).all())
        and FOLDS <= column.nunique() <= len(column) / 2
        and column.value_counts(dropna=False).max() <= len(column) / 2
    }


def _split_pick(records: OwnRecords, prepared: Prepared) -> Pick:
    return Pick(
        SPLIT_BY,
        "Hold out by",
        {_BY_BUILDING: "Building, with all its years"}
        | {name: records.header(name) for name in _split_options(prepared)},
        "Buildings that share this are held out together. By city or owner, the figures tell how "
        "the model does for a new one.",
    )


def groups_of(records: OwnRecords, prepared: Prepared, choices: Choices) -> tuple[Rows, str]:
    """Rows that are held out together, and the header of the column that the user chose."""
    chosen, identities = choices.of(_split_pick(records, prepared)), prepared.sample.identities
    if chosen == _BY_BUILDING:
        return identities, ""
    groups = linked_groups([identities, _split_options(prepared)[chosen]])
    sizes = pd.Series(identities).groupby(groups).nunique()
    if len(sizes) < FOLDS or sizes.sum() - sizes.max() < FEWEST_BUILDINGS / 2:
        raise InputError(
            f"Too few groups to hold out by {records.header(chosen)}: buildings that appear in "
            f"several of them leave {len(sizes)}."
        )
    return groups, records.header(chosen)


def own_columns(prepared: Prepared) -> list[str]:
    return [name for name in prepared.predicted if name.startswith(PREFIX)]


def as_chosen(prepared: Prepared, choices: Choices) -> Prepared:
    own = own_columns(prepared)
    if not own or choices.of(OWN_COLUMNS) == "use":
        return prepared
    return replace(
        prepared,
        predicted=[name for name in prepared.predicted if name not in own],
        notes=[*prepared.notes, f"Left out as you chose: {some_of(list(map(column_label, own)))}."],
    )


def _knows(prepared: Prepared) -> list[str]:
    more = [name for name in prepared.predicted if name not in prepared.expected]
    return [
        f"{start} {some_of(list(map(column_label, names)))}."
        for start, names in (
            ("The expected EUI may know:", prepared.expected),
            ("The predicted EUI may also know:", more),
        )
        if names
    ]


def plan(records: OwnRecords, choices: Choices) -> Plan:
    whole = prepare(records, choices)
    prepared = as_chosen(whole, choices)
    sample = prepared.sample
    design = design_of(sample, terms_for(sample, prepared.predicted))
    summary = f"{len(sample):,} of the table's {counted(records.count, 'row')} can be used"
    summary += f": {sample.distinct:,} buildings." if sample.distinct < len(sample) else "."
    if prepared.weighted:
        summary += f" With their survey weights they are worth {sample.count:,.0f} equal ones."
    picks = [outcome_pick(outcomes_of(records)), _split_pick(records, prepared)]
    return Plan(
        summary,
        3 + len(sample) * (3e-4 + 1.2e-5 * len(design.terms)),
        [*prepared.notes, *_knows(prepared)],
        picks + [OWN_COLUMNS] * bool(own_columns(whole)),
        suspects=suspects(prepared, find_outliers(prepared, design), choices.units),
    )
