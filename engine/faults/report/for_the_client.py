"""What the summary page of a report says about the diagnoses."""

from collections.abc import Sequence

from engine.faults import wording
from engine.faults.checks import OUTSIDE_HOURS
from engine.faults.fields import BUILDING
from engine.faults.finding import Finding, diagnosis_of
from engine.inputs.records import Record
from engine.inputs.words import counted, listed
from engine.results.entry_tables import named
from engine.results.wording import rough_money
from engine.subject import Action


def gist(records: Sequence[Record]) -> list[str]:
    diagnoses = [diagnosis for record in records if (diagnosis := diagnosis_of(record))]
    findings = [finding for diagnosis in diagnoses for finding in diagnosis.findings]
    unchecked = sum(finding.status == "not_checked" for finding in findings)
    if unchecked == len(findings):
        return ["The readings were not enough to look for faults."]
    where = f" in {counted(len(diagnoses), 'building')}" * (len(records) > 1)
    sentences = [
        f"{opening}{where}: {listed(titles)}."
        for status, opening in (("likely", "Likely problems"), ("possible", "Also possible"))
        if (
            titles := dict.fromkeys(
                wording.title(f).lower() for f in findings if f.status == status
            )
        )
    ]
    if sentences and sentences[0].startswith("Also"):
        sentences[0] = sentences[0].replace("Also possible", "Possible problems")
    rest = f"{unchecked} of {len(findings)} checks could not be made from these readings."
    return (sentences or [f"The readings show no fault{where}."]) + [rest] * bool(unchecked)


def actions(records: Sequence[Record]) -> list[Action]:
    return [
        _action(name, finding, wording.price_of(record))
        for name, record in named(BUILDING, records)
        if (diagnosis := diagnosis_of(record))
        for finding in diagnosis.found
        if finding.status == "likely"
    ]


def _action(where: str, finding: Finding, price: float | None) -> Action:
    """Use outside opening hours is not all waste, so it is given no yearly worth."""
    what, excess = (
        f"{wording.title(finding)} is likely. {wording.next_step(finding)}".strip(),
        finding.excess,
    )
    if not excess or excess.kwh <= 0:
        return Action(where, what, note="No saving claimed")
    year = wording.yearly(finding) if finding.check != OUTSIDE_HOURS else None
    if year and price:
        worth, low, high = (max(kwh, 0) * price for kwh in year)
        return Action(where, what, worth, (low, high))
    if year:
        return Action(where, what, note=f"About {wording.rough_kwh(year[0])} kWh a year")
    amount = rough_money(excess.kwh * price) if price else f"{wording.rough_kwh(excess.kwh)} kWh"
    so_far = excess.kwh * price * 365 / max(excess.days, 365) if price else None
    note = f"About {amount} in {counted(excess.days, 'day')}"
    return Action(where, what, note=note, so_far=so_far)
