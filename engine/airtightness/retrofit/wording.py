"""A package's measures and figures, as every table and sentence writes them."""

from engine.airtightness.fields import HOUSE
from engine.airtightness.retrofit.fields import INSULATED, REPLACED
from engine.airtightness.wording import span_text
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import listed
from engine.results.wording import rough_money, roughly, span

_NEVER_YEARS = 100


def measures(record: Record, prefix: str, system: UnitSystem) -> str:
    def level(name: str) -> str:
        unit = HOUSE[name].unit(system)
        value = unit.from_si(record.number(name) or 0) if unit else 0
        return f"R-{value:.0f}" if system is UnitSystem.US else f"RSI {value:.1f}"

    insulated = [
        f"{part} insulation to {level(name)}"
        for part in INSULATED
        if record.number(name := f"{prefix}{part}_rsi") is not None
    ]
    replaced = [words for name, words in REPLACED.items() if record.text(prefix + name) == "yes"]
    return listed([*insulated, *replaced] or ["no measures"])


def ach50_after_span(record: Record, prefix: str) -> str:
    return span_text(record.number(f"{prefix}ach50_low"), record.number(f"{prefix}ach50_high"))


def saving_ends(record: Record, prefix: str) -> tuple[float, float] | None:
    low, high = (record.number(f"{prefix}saving_{end}") for end in ("low", "high"))
    return None if low is None or high is None else (low, high)


def saving_span(record: Record, prefix: str) -> str:
    return span(saving_ends(record, prefix), rough_money)


def payback(record: Record, prefix: str) -> str:
    if record.number(f"{prefix}cost") is None or record.number(f"{prefix}saving") is None:
        return ""
    return _years(record.number(f"{prefix}payback_years"))


def payback_span(record: Record, prefix: str) -> str:
    """From the ends of the saving's range. Blank where even the best is out of sight."""
    cost, ends = record.number(f"{prefix}cost"), saving_ends(record, prefix)
    if cost is None or ends is None:
        return ""
    least, most = (end + (record.number(f"{prefix}other_saving") or 0) for end in ends)
    if most <= 0 or cost / most > _NEVER_YEARS:
        return ""
    return f"{_years(cost / most)} to {_years(cost / least if least > 0 else None)}"


def _years(years: float | None) -> str:
    if years is None:
        return "never"
    return f"over {_NEVER_YEARS}" if years > _NEVER_YEARS else roughly(years)
