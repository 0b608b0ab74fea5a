"""What a house's leakage costs, as blocks."""

import calendar
from collections.abc import Callable

from engine.airtightness import aging
from engine.airtightness.cost import likely, ventilation
from engine.airtightness.cost.assumptions import assumed, assumptions_table, price_text
from engine.airtightness.cost.wording import HEAT, MASS, flow, rounded_in
from engine.airtightness.retrofit.fields import PACKAGES
from engine.airtightness.standing import Standing, present_figure, standing
from engine.airtightness.wording import ach50_text
from engine.inputs import units
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.results.blocks import (
    Axis,
    Bars,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Message,
    Table,
    series,
)
from engine.results.wording import rough_money, roughly, span


def cost_blocks(record: Record, system: UnitSystem) -> list[Block]:
    """Empty for a house with no entry about cost."""
    notes: list[Block] = [
        Message(note, "warning") for note in record.text("cost_notes").splitlines()
    ]
    now, heat = present_figure(record), record.number("leakage_heat_gj")
    if now is None or heat is None:
        return notes + _ventilation(record, now, system)
    charts = [
        _by_month(record, "natural_ach", "Natural air change", "Air changes per hour", 1),
        _by_month(
            record,
            "leakage_heat_gj",
            "Heat lost to leaks",
            HEAT.shown_in(system).symbol,
            HEAT.shown_in(system).from_si(1),
        ),
    ]
    dated = standing(record)
    blocks = [_headline(record, now, system), *notes, *charts]
    blocks += [_with_age(record, dated, system)] if dated else []
    return [
        *blocks,
        assumptions_table(record, system),
        *_ventilation(record, now, system),
    ]


def _headline(record: Record, now: Standing, system: UnitSystem) -> Headline:
    def figure(label: str, name: str, show: Callable[[float], str], unit: str) -> list[Figure]:
        value, ends = record.number(name), likely.likely_range(record, name)
        if value is None:
            return []
        detail = f"Likely {span(ends, show)}"
        return [
            Figure(
                f"{label}, estimated", show(value), f"{unit} a year".strip(), "estimated", detail
            )
        ]

    heat, mass = HEAT.shown_in(system), MASS.shown_in(system)
    return Headline(
        (
            *figure("Cost of leaks", "leakage_cost", rough_money, ""),
            *figure("Heat lost", "leakage_heat_gj", rounded_in(heat), heat.symbol),
            *figure("CO₂e emitted", "leakage_co2e_kg", rounded_in(mass), mass.symbol),
        ),
        f"At the {now.basis} {now.text} ACH50, leaks change the air about "
        f"{roughly(record.number('natural_ach') or 0)} times an hour."
        + " A fuel price gives the cost." * (record.number("fuel_price") is None)
        + f" Fuel is priced at {price_text(record)}." * (record.number("leakage_cost") is not None),
    )


def _by_month(record: Record, name: str, title: str, label: str, scale: float) -> Chart:
    values = [float(value) * scale for value in record.text(f"{name}_by_month").split()]
    months = tuple((month, calendar.month_abbr[month][0]) for month in range(1, 13))
    return Chart(
        title,
        Axis("Month", 0.4, 12.6, ticks=months),
        Axis(label, 0, 1.1 * max(*values, 0.01)),
        (Bars(series(range(1, 13)), series(values), "estimated"),),
    )


def _with_age(record: Record, now: Standing, system: UnitSystem) -> Table:
    years_on, unit, mass = (
        [0, 5, 10, 25, aging.HORIZON_YEARS],
        HEAT.shown_in(system),
        MASS.shown_in(system),
    )
    growth, lows, highs = (values / now.ach50 for values in now.project(years_on))
    heat, cost, co2e = (record.number(f"leakage_{name}") for name in ("heat_gj", "cost", "co2e_kg"))
    columns = [Column("Year", [str(now.year + years) for years in years_on])]
    columns.append(
        Column(unit.symbol, [roughly(unit.from_si(heat or 0) * g) for g in growth], right=True)
    )
    if co2e is not None:
        columns.append(
            Column(
                f"{mass.symbol} CO₂e", [roughly(mass.from_si(co2e) * g) for g in growth], right=True
            )
        )
    lead, show = (unit.from_si(heat or 0), roughly) if cost is None else (cost, rough_money)
    if cost is not None:
        columns.append(Column("Cost", [rough_money(cost * g) for g in growth], right=True))
    spans = [
        span((lead * g * end for end in likely.factors(g, low, high)), show)
        for g, low, high in zip(growth, lows, highs, strict=True)
    ]
    columns.append(
        Column(f"Likely {unit.symbol}" if cost is None else "Likely cost", spans, right=True)
    )
    return Table(
        "Each year, as the house ages", tuple(columns), "At today's price and climate.", narrow=True
    )


def _ventilation(record: Record, now: Standing | None, system: UnitSystem) -> list[Block]:
    total, leaks = record.number("ventilation_total_l_s"), record.number("ventilation_leaks_l_s")
    if now is None or leaks is None:
        return []
    if total is None:
        return [Message("The number of bedrooms gives the ventilation that ASHRAE 62.2 asks for.")]
    cases = {f"Now, {now.basis}": now.ach50}
    cases |= {"Now, at the tight end of the range": now.low} if now.basis == "estimated" else {}
    later = {
        f"After package {letter}": f"{prefix}ach50_estimate" for letter, prefix in PACKAGES.items()
    }
    later["Sealed to the target"] = "target_ach50"
    cases |= {case: ach50 for case, name in later.items() if (ach50 := record.number(name))}
    share, unit = (
        (record.number("used_exterior_pct") or 100) / 100,
        units.FLOW.shown_in(system).symbol,
    )

    def fans(*, balanced: bool) -> list[str]:
        needs = (
            ventilation.fan_l_s(total, leaks * a / now.ach50, share, balanced=balanced)
            for a in cases.values()
        )
        return [flow(float(need), system) for need in needs]

    typed = not assumed(record, "weather_factor")
    table = Table(
        "Fan flow that ASHRAE 62.2-2019 asks for",
        (
            Column("When", list(cases)),
            Column("ACH50", [ach50_text(ach50) for ach50 in cases.values()], right=True),
            Column(f"Balanced, {unit}", fans(balanced=True), right=True),
            Column(f"Exhaust or supply only, {unit}", fans(balanced=False), right=True),
        ),
        f"{flow(total, system)} {unit} in all, less the credit for leakage. Weather factor "
        f"{record.number('used_weather_factor'):.2f}, "
        f"{'as typed' if typed else 'derived from the climate, not the standard’s own'}. For "
        "planning: size fans from a test after the work. A new house's cap on the credit is not "
        "applied.",
    )
    return [table]
