"""What the summary page of a report says about the houses."""

import statistics
from collections.abc import Sequence

from engine.airtightness.fields import HOUSE
from engine.airtightness.retrofit.fields import PACKAGES
from engine.airtightness.wording import ach50_text, span_text
from engine.inputs.records import Record
from engine.inputs.words import counted
from engine.results.entry_tables import names
from engine.subject import Action

_UNIT = "air changes an hour at test pressure (ACH50)"


def gist(records: Sequence[Record]) -> list[str]:
    if len(records) == 1:
        return _one_house(records[0])
    tested = [ach50 for r in records if (ach50 := r.number("ach50"))]
    untested = [a for r in records if not r.number("ach50") and (a := r.number("ach50_estimate"))]
    sentences = [
        f"{counted(len(values), 'house')} {how}: the middle one leaks {about}"
        f"{ach50_text(statistics.median(values))} {_UNIT}."
        for values, how, about in (
            (tested, "had a blower-door test", ""),
            (untested, "had no test, only an estimate", "about "),
        )
        if values
    ]
    if left := len(records) - len(tested) - len(untested):
        sentences.append(f"{counted(left, 'house')} could not be answered.")
    return sentences


def _one_house(record: Record) -> list[str]:
    measured, estimate = record.number("ach50"), record.number("ach50_estimate")
    if measured:
        sentences = [f"A blower-door test found that the house leaks {measured:.2f} {_UNIT}."]
    elif estimate:
        span = span_text(record.number("ach50_low"), record.number("ach50_high"))
        sentences = [
            f"The house was not tested. Houses like it leak about {ach50_text(estimate)} {_UNIT}; "
            f"four in five leak {span}."
        ]
    else:
        return ["Too little is known about the house to say how much it leaks."]
    cost, low, high = (record.number(f"leakage_cost{end}") for end in ("", "_low", "_high"))
    if cost is not None and low is not None and high is not None:
        sentences.append(
            f"Heating that air costs roughly ${cost:,.0f} a year (${low:,.0f} to ${high:,.0f})."
        )
    return sentences


def actions(records: Sequence[Record]) -> list[Action]:
    """A house's packages are alternatives, so only the one that leaves it tightest is named."""
    found = []
    for name, record in zip(names(HOUSE, records), records, strict=True):
        planned = [
            (after, letter, prefix)
            for letter, prefix in PACKAGES.items()
            if (after := record.number(f"{prefix}ach50_estimate"))
        ]
        if planned:
            after, letter, prefix = min(planned)
            saving, low, high = (record.number(f"{prefix}saving{e}") for e in ("", "_low", "_high"))
            reach = span_text(*(record.number(f"{prefix}ach50_{end}") for end in ("low", "high")))
            found.append(
                Action(
                    name,
                    f"Carry out retrofit package {letter}, for about {ach50_text(after)} ACH50 "
                    f"({reach}). Its worth counts air leakage only.",
                    saving,
                    None if low is None or high is None else (low, high),
                )
            )
    return found
