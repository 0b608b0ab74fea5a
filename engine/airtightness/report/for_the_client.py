"""What the summary page of a report says about the houses."""

import statistics
from collections.abc import Sequence

from engine.airtightness.cost.likely import likely_range
from engine.airtightness.fields import HOUSE
from engine.airtightness.retrofit import wording
from engine.airtightness.retrofit.fields import PACKAGES
from engine.airtightness.wording import ach50_text, rank_text, span_text
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from engine.results.entry_tables import named
from engine.results.wording import money, rough_money, span
from engine.subject import Action

_UNIT = "air changes an hour at test pressure (ACH50)"


def gist(records: Sequence[Record]) -> list[str]:
    if len(records) == 1:
        return _one_house(records[0])
    tested = [ach50 for r in records if (ach50 := r.number("ach50"))]
    untested = [a for r in records if not r.number("ach50") and (a := r.number("ach50_estimate"))]
    sentences = [
        f"{counted(len(values), 'house')} {how}: "
        f"{'it' if len(values) == 1 else 'the middle one'} leaks {about}"
        f"{ach50_text(statistics.median(values))} {unit}."
        for values, how, about, unit in (
            (tested, "had a blower-door test", "", _UNIT),
            (untested, "had only an estimate", "about ", "ACH50" if tested else _UNIT),
        )
        if values
    ]
    if left := len(records) - len(tested) - len(untested):
        sentences.append(f"{counted(left, 'house')} could not be answered.")
    if priced := [r for r in records if r.number("leakage_cost") is not None]:
        priced.sort(key=lambda record: record.number("leakage_cost") or 0)
        which = "the one house" if len(priced) == 1 else f"the middle one of {len(priced):,} houses"
        sentences.append(
            f"In {which} with a fuel price, heating the air that leaks in costs "
            f"{_cost(priced[len(priced) // 2])}."
        )
    return sentences


def _cost(record: Record) -> str:
    ends = span(likely_range(record, "leakage_cost"), rough_money)
    return f"roughly {rough_money(record.number('leakage_cost') or 0)} a year ({ends})"


def _one_house(record: Record) -> list[str]:
    measured, estimate = record.number("ach50"), record.number("ach50_estimate")
    if measured:
        sentences = [f"A blower-door test found that the house leaks {measured:.2f} {_UNIT}."]
    elif estimate:
        reach = span_text(record.number("ach50_low"), record.number("ach50_high"))
        sentences = [
            f"The house was not tested. Houses like it leak about {ach50_text(estimate)} {_UNIT}; "
            f"four in five leak {reach}."
        ]
    else:
        return ["Too little is known about the house to say how much it leaks."]
    tighter = record.number("tighter_peers_pct")
    if measured and tighter is not None:
        sentences.append(f"That is {rank_text(tighter)} of similar houses.")
    if record.number("leakage_cost") is not None:
        sentences.append(f"Heating the air that leaks in costs {_cost(record)}.")
    return sentences


def actions(records: Sequence[Record], system: UnitSystem) -> list[Action]:
    """A house's packages are alternatives. In a survey, only each house's tightest is named."""
    found = []
    for name, record in named(HOUSE, records):
        planned = sorted(
            (after, letter)
            for letter, prefix in PACKAGES.items()
            if (after := record.number(f"{prefix}ach50_estimate"))
        )
        shown = planned if len(records) == 1 else planned[:1]
        found += [_package(name, record, letter, system) for _, letter in shown]
    return found


def _package(house: str, record: Record, letter: str, system: UnitSystem) -> Action:
    prefix = PACKAGES[letter]
    after, cost, saving = (record.number(prefix + n) for n in ("ach50_estimate", "cost", "saving"))
    return Action(
        house,
        f"Package {letter}: {wording.measures(record, prefix, system)}"
        f"{'' if cost is None else f', for {money(cost)}'}. Expect about {ach50_text(after)} ACH50 "
        f"({wording.ach50_after_span(record, prefix)})."
        + " The worth counts air leakage only."
        * (saving is not None),
        saving,
        wording.saving_ends(record, prefix),
    )
