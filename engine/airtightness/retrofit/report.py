"""Planned packages on a page."""

from collections.abc import Callable
from functools import partial

from engine.airtightness.fields import HOUSE
from engine.airtightness.retrofit.assess import ANY_RETROFIT
from engine.airtightness.retrofit.fields import INSULATED, PACKAGES, REPLACED
from engine.airtightness.standing import Standing, present_figure
from engine.airtightness.wording import ach50_text, span_text
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import listed
from engine.results.blocks import Block, Column, Figure, Headline, Table
from engine.results.wording import money, rough_money, roughly, span

# A package's measures and figures, as every table and sentence writes them.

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


# A house's retrofit packages side by side, as blocks.


def retrofit_blocks(record: Record, system: UnitSystem) -> list[Block]:
    """Empty for a house with no entry about a retrofit, or no figure to start from."""
    now = present_figure(record)
    if now is None or record.number(f"{ANY_RETROFIT}peers") is None:
        return []
    planned = {
        f"Package {letter}": p
        for letter, p in PACKAGES.items()
        if record.number(f"{p}ach50_estimate")
    }
    blocks: list[Block] = []
    if planned:
        blocks += [_headline(record, now, planned), _outcomes(record, now, planned, system)]
    return [
        *blocks,
        _similar(record, now, planned | {"Any retrofit": ANY_RETROFIT}),
    ]


def _change(record: Record, prefix: str, now: Standing) -> str:
    gain = round(100 * (1 - (record.number(f"{prefix}ach50_estimate") or 0) / now.ach50))
    return f"{abs(gain)} % {'tighter' if gain > 0 else 'leakier'}" if gain else "no change"


def _headline(record: Record, now: Standing, planned: dict[str, str]) -> Headline:
    name, prefix = min(
        planned.items(), key=lambda item: record.number(f"{item[1]}ach50_estimate") or 0
    )
    figure = Figure(
        f"Estimate after {name[0].lower()}{name[1:]}",
        ach50_text(record.number(f"{prefix}ach50_estimate")),
        "ACH50",
        "estimated",
        f"80 % range: {ach50_after_span(record, prefix)}",
    )
    return Headline(
        (figure,),
        f"From the {now.basis} {now.text} ACH50, the usual outcome for houses like "
        f"this one that took these measures: {_change(record, prefix, now)}.",
    )


def _side_by_side(
    title: str, cases: dict[str, str], rows: dict[str, Callable[[str], str]], note: str
) -> Table:
    """One column for each case. A row that is blank for all of them is left out."""
    cells = {label: [text(prefix) for prefix in cases.values()] for label, text in rows.items()}
    cells = {label: texts for label, texts in cells.items() if any(texts)}
    columns = (
        Column(name, [texts[i] for texts in cells.values()], right=True)
        for i, name in enumerate(cases)
    )
    return Table(title, (Column("", list(cells)), *columns), note)


def _outcomes(record: Record, now: Standing, planned: dict[str, str], system: UnitSystem) -> Table:
    def entry(name: str) -> Callable[[str], str]:
        return lambda p: (
            ""
            if p + name in record.problems
            else HOUSE[p + name].show(record.values.get(p + name), system)
        )

    def amount(name: str, show: Callable[[float], str] = money) -> Callable[[str], str]:
        return lambda p: "" if (value := record.number(p + name)) is None else show(value)

    unit = "R" if system is UnitSystem.US else "RSI"
    rows = {f"{part.capitalize()} after, {unit}": entry(f"{part}_rsi") for part in INSULATED}
    rows |= {words.capitalize(): entry(name) for name, words in REPLACED.items()}
    rows |= {
        "ACH50 after": lambda p: ach50_text(record.number(f"{p}ach50_estimate")),
        "80 % range": partial(ach50_after_span, record),
        "Change": lambda p: _change(record, p, now),
        "Yearly saving on leakage": amount("saving", rough_money),
        "Range of that saving": partial(saving_span, record),
        "Other yearly saving, as typed": amount("other_saving"),
        "Cost": amount("cost"),
        "Simple payback, years": partial(payback, record),
        "Range of the payback": partial(payback_span, record),
    }
    note = (
        "The saving counts air leakage alone, at today's heating efficiency. What the insulation, "
        "windows or heating save by themselves is in the payback only if typed as other saving."
        if record.number("leakage_cost") is not None
        else "Savings and payback need the cost of the leakage: give a fuel price and a place."
    )
    return _side_by_side("Packages", planned, rows, note)


def _similar(record: Record, now: Standing, cases: dict[str, str]) -> Table:
    def reached(prefix: str) -> str:
        share = record.number(f"{prefix}reached_pct")
        return "" if share is None else "under 1 %" if share < 1 else f"{min(share, 99):.0f} %"

    def count(prefix: str) -> str:
        return f"{record.number(f'{prefix}peers'):,.0f}" + " *" * (
            not record.number(f"{prefix}same_measures")
        )

    rows = {
        "Similar retrofits": count,
        "The best quarter, ACH50 or less": lambda p: ach50_text(record.number(f"{p}best_quarter")),
        "The best tenth, ACH50 or less": lambda p: ach50_text(record.number(f"{p}best_tenth")),
        f"Share that reached {record.number('target_ach50') or 0:g} ACH50": reached,
    }
    rare = any(count(prefix).endswith("*") for prefix in cases.values())
    return _side_by_side(
        "What the best of similar retrofits reached",
        cases,
        rows,
        "The data do not record air sealing, so its effect is not claimed. These houses started "
        f"about as leaky and took the same measures; their gains are applied to the {now.basis} "
        f"{now.text} ACH50." + " * Too few took these measures, so all are counted." * rare,
    )
