"""Baselines and savings in an auditor's words. The window imports this at its start."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.inputs.dates import day_in_words
from engine.inputs.units import Unit
from engine.inputs.words import capitalised, listed
from engine.results.wording import number, rounded

if TYPE_CHECKING:
    from engine.baseline.shifts import Shift

SAVING, RISE, CANNOT_TELL = "saving", "increase", "cannot tell"
INTERVALS = {"hourly": "hour", "daily": "day", "bills": "bill"}
_KINDS_OF_DAY = (
    "Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays", "Sundays", "holidays",
)  # fmt: skip


def verdict(low_pct: float, high_pct: float) -> str:
    return SAVING if low_pct > 0 else RISE if high_pct < 0 else CANNOT_TELL


def change(saving_pct: float) -> str:
    return f"{abs(saving_pct):.1f} % {'below' if saving_pct >= 0 else 'above'} the baseline"


def method_name(kind: str, shapes: Sequence[str]) -> str:
    return "Hourly" if kind == "hourly" else f"{kind.capitalize()}, {' + '.join(shapes)}"


def percent_range(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None else f"{number(low, 1)} to {number(high, 1)} %"


def amount(value: float, unit: Unit) -> str:
    return f"{rounded(unit.from_si(value))} {unit.symbol or 'units'}"


def days_in_words(kinds: Sequence[int], *, holidays: bool) -> str:
    """`Weekends and holidays`."""
    left = {kind for kind in kinds if holidays or kind < 7}
    if len(left) == 7 + holidays:
        return "All days"
    names = []
    for name, group in (("weekdays", set(range(5))), ("weekends", {5, 6})):
        if group <= left:
            names.append((min(group), name))
            left -= group
    text = listed(name for _, name in sorted([*names, *((k, _KINDS_OF_DAY[k]) for k in left)]))
    return capitalised(text)


def step_in_words(shift: Shift) -> str:
    way, size = "rose" if shift.size > 0 else "fell", f"about {abs(100 * shift.size):.0f} %"
    if shift.dip_from is None:
        return f"Around {day_in_words(shift.day)} use {way} by {size}"
    back = f"Around {day_in_words(shift.day)} use came back from a dip"
    return f"{back}, to {size} above its earlier level" if shift.is_lasting else back


def shift_in_baseline(shift: Shift) -> str:
    return (
        f"{step_in_words(shift)}, inside the baseline. Unless that happens every year, find out "
        "why: the baseline should describe the building as it was just before the measure."
    )


def shift_in_reporting(shift: Shift, unit: Unit) -> str:
    if not shift.is_lasting:
        return (
            f"{step_in_words(shift)}. If the dip was a closure or a breakdown, exclude it. If it "
            "was the measure, the saving has been lost."
        )
    a_day = f" ({amount(abs(shift.per_day), unit)} a day)" if unit.symbol else ""
    return (
        f"{step_in_words(shift)}{a_day}, which the weather does not explain. Unless the measure "
        "caused it, the saving needs a non-routine adjustment."
    )
