"""Numbers and money as every report writes them. The window imports this at its start."""

import math
from collections.abc import Callable, Iterable

from engine.inputs.units import CURRENCY

LONGEST_PAYBACK_YEARS = 100


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def decimals_for(value: float, digits: int) -> int:
    """How many decimals show so many significant digits."""
    if not value or not math.isfinite(value):
        return 0
    return max(digits - 1 - math.floor(math.log10(abs(value))), 0)


def number(value: float, decimals: int = 0) -> str:
    """With a true minus sign, which a rounded zero does not get."""
    return f"{value:z,.{decimals}f}".replace("-", "−")


def rounded(value: float, digits: int = 3, most_decimals: int = 3) -> str:
    """To so many significant digits: an estimate must not look exact."""
    kept = significant(value, digits)
    return number(kept, min(decimals_for(kept, digits), most_decimals))


def roughly(value: float) -> str:
    return rounded(value, 2)


def percent(share: float) -> str:
    """`75 %` for 0.75."""
    return f"{number(100 * share)} %"


def money(value: float, decimals: int = 0) -> str:
    digits = number(value, decimals)
    sign = "−" if digits.startswith("−") else ""
    return f"{sign}{CURRENCY.get()}{digits.removeprefix('−')}"


def rough_money(value: float, digits: int = 2) -> str:
    """An estimate, in whole dollars."""
    return money(significant(value, digits) if abs(value) >= 10 ** (digits - 1) else value)


def span(ends: Iterable[float] | None, show: Callable[[float], str] = roughly) -> str:
    """`3 to 5`. Empty without ends."""
    return " to ".join(map(show, ends or ()))


def payback_text(years: float) -> str:
    """Infinite years are those of a measure that saves nothing."""
    if years > LONGEST_PAYBACK_YEARS:
        return "never" if math.isinf(years) else f"over {LONGEST_PAYBACK_YEARS}"
    return rounded(years, 2, most_decimals=1)


def p_text(p: float) -> str:
    return "" if math.isnan(p) else f"{p:.3f}" if p >= 0.001 else "< 0.001"
