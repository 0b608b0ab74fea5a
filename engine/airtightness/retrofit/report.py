"""Planned packages on a page."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from engine.airtightness.energy.measures import PACKAGED, planned_packages, work_text, work_texts
from engine.airtightness.energy.report import priced, stored
from engine.airtightness.present import PresentFigure, present_figure
from engine.airtightness.retrofit.assess import ANY_RETROFIT
from engine.airtightness.retrofit.fields import PACKAGES
from engine.airtightness.wording import HEAT, MASS, ach50_text, change_text, rounded_in, span_text
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import capitalised
from engine.measures.economics import simple_payback_years
from engine.results.blocks import Block, Column, Figure, Headline, Message, Table, facts, from_rows
from engine.results.wording import (
    LONGEST_PAYBACK_YEARS,
    money,
    payback_text,
    rough_money,
    span,
)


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
    years = record.number(f"{prefix}payback_years")
    return payback_text(math.inf if years is None else years)


def payback_span(record: Record, prefix: str) -> str:
    """From the ends of the saving's range. Blank where even the best is out of sight."""
    cost, ends = record.number(f"{prefix}cost"), saving_ends(record, prefix)
    if cost is None or ends is None:
        return ""
    other = _other_saving(record, prefix) or 0
    longest, shortest = (simple_payback_years(cost, end + other) for end in ends)
    return "" if shortest > LONGEST_PAYBACK_YEARS else span((shortest, longest), payback_text)


def _other_saving(record: Record, prefix: str) -> float | None:
    """It counts only beside a saving on leakage alone."""
    return None if stored(record, f"{prefix}saving") else record.number(f"{prefix}other_saving")


def retrofit_blocks(record: Record, system: UnitSystem) -> list[Block]:
    """Empty for a house with no entry about a retrofit, or no figure to start from."""
    now = present_figure(record)
    if now is None or not record.text("retrofit_model"):
        return []
    planned = {f"Package {letter}": p for letter, p in planned_packages(record).items()}
    blocks: list[Block] = []
    if planned:
        blocks += [_headline(record, now, planned, system), _outcomes(record, now, planned, system)]
    for name, prefix in planned.items():
        blocks += _each_alone(record, name, prefix, system)
    blocks += [
        Message(f"Package {letter} has a cost but no measure, so it saves nothing yet.", "warning")
        for letter, prefix in PACKAGES.items()
        if record.number(f"{prefix}cost") is not None and prefix not in planned.values()
    ]
    if record.number(f"{ANY_RETROFIT}peers") is not None:
        blocks.append(_reached(record, now))
    return blocks


def _headline(
    record: Record, now: PresentFigure, planned: dict[str, str], system: UnitSystem
) -> Headline:
    """Of the package that pays back soonest, or else of the first."""
    name, prefix = min(
        planned.items(), key=lambda item: record.number(f"{item[1]}payback_years") or math.inf
    )
    gj, unit, cards = stored(record, f"{prefix}saving"), HEAT.shown_in(system), []
    if dollars := priced(gj, record.number(f"{prefix}saving")):
        ends = f"80 % range: {dollars.ends(rough_money)}"
        cards.append(
            Figure(f"{name} saves", rough_money(dollars.middle), "a year", "estimated", ends)
        )
    if gj:
        show, label = rounded_in(unit), "Energy saved" if cards else f"{name} saves"
        ends = f"80 % range: {gj.ends(show)}" if gj.ends(show) else "No change"
        cards.append(Figure(label, show(gj.middle), f"{unit.symbol} a year", "estimated", ends))
    if (after := record.number(f"{prefix}ach50_estimate")) and not record.number(f"{prefix}ach50"):
        ends = f"80 % range: {ach50_after_span(record, prefix)}"
        cards.append(
            Figure(
                name.replace("Package", "After package"),
                ach50_text(after),
                "ACH50",
                "estimated",
                ends,
            )
        )
    years = record.number(f"{prefix}payback_years")
    is_in_sight = years is not None and years <= LONGEST_PAYBACK_YEARS
    pays = f" It pays back in about {payback(record, prefix)} years." if is_in_sight else ""
    return Headline(tuple(cards), f"{name} is {work_text(record, prefix, system)}.{pays}")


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


def _outcomes(
    record: Record, now: PresentFigure, planned: dict[str, str], system: UnitSystem
) -> Table:
    def amount(name: str, show: Callable[[float], str]) -> Callable[[str], str]:
        return lambda p: "" if (value := record.number(p + name)) is None else show(value)

    def energy(prefix: str) -> str:
        gj = stored(record, f"{prefix}saving")
        return gj.text(rounded_in(heat)) if gj else ""

    def share(gj: float) -> str:
        return f"{100 * gj / (record.number('energy_gj') or gj):z.0f} %"

    heat, mass = HEAT.shown_in(system), MASS.shown_in(system)
    whole = record.number("energy_gj") is not None
    rows: dict[str, Callable[[str], str]] = {
        f"Energy saved a year, {heat.symbol}": energy,
        "Share of the house's energy": amount("saving_gj", share),
        "Money saved a year" if whole else "Yearly saving on leakage": amount(
            "saving", rough_money
        ),
        "Range of that saving": partial(saving_span, record),
        "Other yearly saving, as typed": lambda p: (
            "" if whole else amount("other_saving", money)(p)
        ),
        f"CO₂e saved a year, {mass.symbol}": amount("co2e_kg", rounded_in(mass)),
        "Cost": amount("cost", money),
        "Simple payback, years": partial(payback, record),
        "Range of the payback": partial(payback_span, record),
        "ACH50 aimed at": amount("ach50", ach50_text),
        "Usual ACH50 after such work": amount("ach50_estimate", ach50_text),
        "80 % range": partial(ach50_after_span, record),
        "Change": amount("ach50_estimate", partial(change_text, now.ach50)),
    }
    note = (
        "The water heater is taken to stay as it is. An insulated floor's saving is not counted."
        if whole
        else "The saving counts air leakage alone. What the insulation, windows or heating save by "
        "themselves is in the payback only if typed as other saving."
    )
    return _side_by_side("Packages", planned, rows, note)


def _each_alone(record: Record, name: str, prefix: str, system: UnitSystem) -> list[Block]:
    heat, mass = HEAT.shown_in(system), MASS.shown_in(system)
    texts, rows = work_texts(record, prefix, system), []
    for part in PACKAGED:
        if (gj := stored(record, prefix + part)) and (words := texts.get(part)):
            dollars = priced(gj, record.number(f"{prefix}{part}_cost"))
            kg = record.number(f"{prefix}{part}_co2e_kg")
            rows.append((
                capitalised(words),
                gj.text(rounded_in(heat)),
                dollars.text(rough_money) if dollars else "",
                "" if kg is None else rounded_in(mass)(kg),
            ))  # fmt: skip
    if len(rows) < 2:
        return []
    heads = (heat.symbol, "Money", f"{mass.symbol} CO₂e")
    overlap = (
        "Better heating saves less in a better envelope, so the package saves less than their sum."
    )
    table = from_rows(
        f"{name}: what each measure would save alone, in a year",
        ("Measure", *(Column(head, right=True) for head in heads)),
        rows,
        overlap if "heating" in texts else "",
    )
    return [replace(table, columns=tuple(column for column in table.columns if any(column.values)))]


def _reached(record: Record, now: PresentFigure) -> Table:
    def figure(name: str) -> float | None:
        return record.number(ANY_RETROFIT + name)

    pairs = [
        ("The best quarter", f"{ach50_text(figure('best_quarter'))} ACH50 or less"),
        ("The best tenth", f"{ach50_text(figure('best_tenth'))} ACH50 or less"),
    ]
    share, target = figure("reached_pct"), record.number("target_ach50")
    if share is not None and target and target < now.ach50:
        reached = "under 1 %" if share < 1 else f"{min(share, 99):.0f} %"
        pairs.append((f"Reached {target:g} ACH50", reached))
    return facts(
        "How tight retrofits left houses that leaked as much",
        pairs,
        f"Of {figure('peers'):,.0f} retrofits of every kind, applied to the {now.basis} {now.text} "
        "ACH50. Many of them included no air sealing.",
        narrow=True,
    )
