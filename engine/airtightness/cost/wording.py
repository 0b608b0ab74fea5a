"""Money, heat and flow as reports write them: rounded to what the method can tell."""

import math
from collections.abc import Callable, Iterable

from engine.inputs import units
from engine.inputs.units import Quantity, Unit, UnitSystem

HEAT = Quantity((Unit("GJ"), Unit("MMBtu", 1.055056)))
MASS = Quantity((Unit("kg"), Unit("lb", 0.45359237)))


def _decimals(value: float) -> int:
    return min(1 - math.floor(math.log10(abs(value))), 3) if value else 0


def two_digits(value: float) -> float:
    return round(value, _decimals(value)) + 0.0


def rounded(value: float) -> str:
    """Two significant digits."""
    return f"{two_digits(value):,.{max(_decimals(value), 0)}f}"


def rounded_in(unit: Unit) -> Callable[[float], str]:
    return lambda si: rounded(unit.from_si(si))


def dollars(value: float) -> str:
    sign = "−" if value < -0.5 else ""
    return f"{sign}${rounded(abs(value)) if abs(value) >= 10 else round(abs(value))}"


def span(ends: Iterable[float] | None, show: Callable[[float], str] = rounded) -> str:
    return " to ".join(map(show, ends or ()))


def flow(l_s: float, system: UnitSystem) -> str:
    return f"{units.FLOW.shown_in(system).from_si(l_s):.0f}"
