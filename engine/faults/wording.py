"""How a finding's figures are put into words."""

from engine.faults.checks import OUTSIDE_HOURS, check_named
from engine.faults.finding import Diagnosis, Excess, Finding
from engine.inputs.dates import day_in_words, period_in_words
from engine.inputs.records import Record
from engine.results.wording import rough_money, rounded

STATUS_WORDS = {
    "likely": "Likely",
    "possible": "Possible",
    "clear": "Clear",
    "not_checked": "Not checked",
}


def title(finding: Finding) -> str:
    return check_named(finding.check).title


def next_step(finding: Finding) -> str:
    return (finding.next_step or check_named(finding.check).next_step) if finding.found else ""


def price_of(record: Record) -> float | None:
    return record.number("price_per_kwh")


def rough_kwh(value: float) -> str:
    """Two significant figures: no estimate here is better than that."""
    return rounded(value, 2, most_decimals=1)


def energy_range(excess: Excess) -> str:
    return f"{rough_kwh(excess.low)} to {rough_kwh(excess.high)}"


def cost_range(excess: Excess, price: float) -> str:
    return f"{rough_money(excess.low * price)} to {rough_money(excess.high * price)}"


def percent(chance: float) -> str:
    """Simulation cannot vouch for certainty."""
    return (
        "over 95 %" if chance > 0.95 else "under 5 %" if chance < 0.05 else f"{100 * chance:.0f} %"
    )


def period(span: tuple[int, int]) -> str:
    return period_in_words(*span)


def when(finding: Finding, diagnosis: Diagnosis) -> str:
    """A change that is there on the first checked day may be older."""
    if finding.span and diagnosis.own_model:
        return period(finding.span)
    if not finding.span or not diagnosis.healthy or finding.check == OUTSIDE_HOURS:
        return period(finding.span or diagnosis.checked)
    first, end = finding.span
    start = day_in_words(first)
    if end < diagnosis.checked[1] - 6:
        return period(finding.span)
    return f"Since {start}" + " or before" * (first <= diagnosis.checked[0])


def yearly(finding: Finding) -> tuple[float, float, float] | None:
    """kWh a year with its range. None where a few weeks say too little about the other seasons."""
    excess = finding.excess
    if not excess or excess.days < (330 if check_named(finding.check).follows_weather else 14):
        return None
    scale = 365 / excess.days
    return excess.kwh * scale, excess.low * scale, excess.high * scale
