"""Heat, mass and flow as reports write them: rounded to what the method can tell."""

from collections.abc import Callable

from engine.inputs import units
from engine.inputs.units import Quantity, Unit, UnitSystem
from engine.results.wording import roughly

HEAT = Quantity((Unit("GJ"), Unit("MMBtu", 1.055056)))
MASS = Quantity((Unit("kg"), Unit("lb", 0.45359237)))


def rounded_in(unit: Unit) -> Callable[[float], str]:
    return lambda si: roughly(unit.from_si(si))


def flow(l_s: float, system: UnitSystem) -> str:
    return f"{units.FLOW.shown_in(system).from_si(l_s):.0f}"
