"""How a finding's figures are put into words."""

from engine.faults.checks import OUTSIDE_HOURS, check_named
from engine.faults.finding import Diagnosis, Excess, Finding
from engine.faults.trends.roles import ROLES
from engine.inputs.dates import day_in_words, period_in_words
from engine.inputs.units import TEMPERATURE, UnitSystem
from engine.inputs.words import listed
from engine.results.wording import number, percent, rough_money, rounded

STATUS_WORDS = {
    "likely": "Likely",
    "possible": "Possible",
    "clear": "Not found",
    "not_checked": "Not checked",
}


def title(finding: Finding) -> str:
    return check_named(finding.check).title


def titled(finding: Finding) -> str:
    """With its equipment, as it stands inside a sentence."""
    words = title(finding).lower()
    return f"{words} ({finding.equipment})" if finding.equipment else words


def evidence(finding: Finding, system: UnitSystem) -> str:
    """What was seen, or why it could not be checked."""
    if finding.size is None:
        return finding.note
    unit, roles = TEMPERATURE.shown_in(system), finding.plot.curves if finding.plot else ()
    return check_named(finding.check).seen.format(
        kelvin=f"{number(finding.size / unit.in_si, 1)} {unit.symbol}",
        degrees=f"{number(unit.from_si(finding.size))} {unit.symbol}",
        percent=percent(finding.size),
        count=f"{finding.size:.0f}",
        points=listed([ROLES[role].label.lower() for role in roles] or ["point"]),
    )


def next_step(finding: Finding) -> str:
    return (finding.next_step or check_named(finding.check).next_step) if finding.found else ""


def rough_kwh(value: float) -> str:
    """Two significant figures: no estimate here is better than that."""
    return rounded(value, 2, most_decimals=1)


def energy_range(excess: Excess) -> str:
    return f"{rough_kwh(excess.low)} to {rough_kwh(excess.high)}"


def cost_range(excess: Excess, price: float) -> str:
    return f"{rough_money(excess.low * price)} to {rough_money(excess.high * price)}"


def chance_text(chance: float) -> str:
    """Simulation cannot vouch for certainty."""
    if chance > 0.95:
        return "over 95 %"
    return "under 5 %" if chance < 0.05 else percent(chance)


def period(span: tuple[int, int]) -> str:
    return period_in_words(*span)


def when(finding: Finding, diagnosis: Diagnosis) -> str:
    """A change that is there on the first checked day may be older."""
    compared = diagnosis.healthy and not diagnosis.own_model and not finding.equipment
    if not finding.span or not compared or finding.check == OUTSIDE_HOURS:
        dates = period(finding.span or diagnosis.checked)
        return f"{dates}; it has ended" if finding.ended else dates
    if not diagnosis.continues(finding):
        return period(finding.span) + ("; it has ended" if finding.ended else "")
    start = day_in_words(finding.span[0])
    return (
        f"Since {start}" if finding.span[0] > diagnosis.checked[0] else f"Since {start} or before"
    )
