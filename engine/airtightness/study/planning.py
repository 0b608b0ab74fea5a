"""What an airtightness study would do with a table, and what the user may decide."""

from engine.airtightness.fields import HOUSE
from engine.airtightness.study import aging
from engine.airtightness.study.forest import QUICK_ROWS
from engine.airtightness.study.sample import Sample, sample_of
from engine.inputs.fields import as_text
from engine.inputs.words import counted
from engine.learning.own_records import OwnRecords
from engine.learning.study import SPLIT_BY, Choices, Extra, Pick, Plan, Suspect

AGING = Pick(
    "aging",
    "Aging curve",
    {
        "auto": "From these records, if they are enough to be sure",
        "own": "From these records",
        "published": "The published curve",
    },
    "The curve with which the model projects a house's ACH50.",
)
FULL_FOREST = "full_forest"
_BY_HOUSE = "house"
_PLAUSIBLE_ACH50 = (0.1, 40)
_FEWEST_GROUPS = 5


def split_pick(records: OwnRecords, sample: Sample) -> Pick:
    columns = [
        name
        for name in (*records.others, "city", "fsa", "province", "state", "test_year")
        if name in sample.others
        and _FEWEST_GROUPS <= sample.others[name].nunique() <= len(sample) / 2
    ]
    return Pick(
        SPLIT_BY,
        "Hold out by",
        {_BY_HOUSE: "House, with its look-alikes"} | {n: records.header(n) for n in columns},
        "Houses that share this are held out together. By builder or city, the figures tell how "
        "the model does for a new builder or city.",
    )


def split_column(records: OwnRecords, sample: Sample, choices: Choices) -> str:
    chosen = choices.of(split_pick(records, sample))
    return "" if chosen == _BY_HOUSE else chosen


def plan(records: OwnRecords, choices: Choices) -> Plan:
    sample = sample_of(records)
    houses, count = sample.houses, len(sample)
    no_aging = aging.why_not(houses)
    new, later = (int(rows.sum()) for rows in aging.populations(houses))
    summary = f"{count:,} of the table's {counted(records.count, 'row')} can be used."
    if abroad := int((houses["abroad_in"] != "").sum()):
        summary += f" Outside Canada: {abroad:,}."
    if not no_aging:
        summary += f" The aging study will compare {later:,} later tests with {new:,} as built."
    seconds = 1 + 0.4 * (count / 1_000) ** 1.25
    extra = Extra(FULL_FOREST, "Check the forest on all rows, at full size", seconds)
    return Plan(
        summary,
        3 + min(count, QUICK_ROWS) * 4e-4 + count * 5e-4,
        sample.notes,
        [split_pick(records, sample), *([] if no_aging else [AGING])],
        [extra],
        _suspects(sample),
    )


def _suspects(sample: Sample) -> list[Suspect]:
    low, high = _PLAUSIBLE_ACH50
    odd = sample.houses[~sample.houses["ach50"].between(low, high)]
    return [
        Suspect(
            row,
            name or f"Test {row + 1}",
            f"{HOUSE['ach50'].label} is {as_text(ach50)}; real houses lie from {low} to {high}.",
        )
        for row, name, ach50 in zip(odd.index, odd["house_id"], odd["ach50"], strict=True)
    ]
