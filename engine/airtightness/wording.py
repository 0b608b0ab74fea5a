"""A house's figures as every table, chart and sentence writes them."""

from collections.abc import Callable

from engine.inputs import units
from engine.inputs.units import Quantity, Unit, UnitSystem
from engine.results.wording import rounded

HEAT = Quantity((Unit("GJ"), Unit("MMBtu", 1.055056)))
POWER = Quantity((Unit("kW"), Unit("Btu/h", 0.00029307107)))
MASS = Quantity((Unit("kg"), Unit("lb", 0.45359237)))
PART_NAMES = {
    "ceiling": "Ceiling", "walls": "Walls", "foundation": "Foundation",
    "windows_doors": "Windows and doors", "air": "Leaks and ventilation",
}  # fmt: skip


def ach50_text(value: float | None) -> str:
    """An estimate to the precision that it deserves."""
    if value is None:
        return ""
    return f"{value:.2f}" if value < 0.995 else f"{value:.1f}"


def rank_text(tighter_pct: float) -> str:
    """A measured house's place, given the share of its peers that are tighter."""
    side = "leakier" if tighter_pct >= 50 else "tighter"
    return f"{side} than {min(max(tighter_pct, 100 - tighter_pct), 99):.0f} %"


def span_text(low: float | None, high: float | None) -> str:
    return "" if low is None else f"{ach50_text(low)} to {ach50_text(high)}"


def tighter_pct(before: float, after: float) -> int:
    return round(100 * (1 - after / before))


def change_text(before: float, after: float) -> str:
    gain = tighter_pct(before, after)
    return f"{abs(gain)} % {'tighter' if gain > 0 else 'leakier'}" if gain else "no change"


def chance_text(percent: float) -> str:
    """To the nearest five, and never certain."""
    if not 5 <= percent <= 95:
        return "under 5 %" if percent < 5 else "over 95 %"
    return f"about {5 * round(percent / 5)} %"


def rounded_in(unit: Unit, digits: int = 2) -> Callable[[float], str]:
    return lambda si: rounded(unit.from_si(si), digits)


def flow(l_s: float, system: UnitSystem) -> str:
    return f"{units.FLOW.shown_in(system).from_si(l_s):,.0f}"


def insulation_text(rsi: float, system: UnitSystem) -> str:
    unit = units.THERMAL_RESISTANCE.shown_in(system)
    return f"R-{unit.from_si(rsi):.0f}" if unit.symbol == "R" else f"RSI {rsi:.1f}"
