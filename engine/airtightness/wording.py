"""ACH50 figures as every table, chart and sentence writes them."""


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
