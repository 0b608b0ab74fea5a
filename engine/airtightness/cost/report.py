"""The cost of leakage on a page, with all that it rests on."""

import calendar
from collections.abc import Callable
from dataclasses import replace

from engine.airtightness import aging
from engine.airtightness.cost import assess, fuels, infiltration
from engine.airtightness.cost.wording import HEAT, MASS, flow, rounded_in
from engine.airtightness.fields import HOUSE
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
    facts,
    series,
)
from engine.results.wording import rough_money, roughly, span

# What a house's cost rests on, with all that was assumed marked as such.

_TABULATED = (
    "As reported with the tabulated form of AIM-2, which runs higher than the full form. "
    "Recalculate the job to use the full form."
)


def price_text(record: Record) -> str:
    """As it was typed, with the unit that it was taken to be for."""
    unit = record.text("fuel_price_per") or fuels.USUAL_UNIT.get(record.text("heating_fuel"), "")
    label = HOUSE["fuel_price_per"].show(unit, UnitSystem.SI)
    price = record.number("fuel_price") or 0
    amount = f"{price:,.2f}" if round(price, 2) == price else f"{price:g}"
    return f"${amount} per {label.lower() if label.istitle() else label}"


def assumptions_table(record: Record, system: UnitSystem) -> Table:
    def said(field: str, used: str) -> tuple[str, str]:
        value = record.number(f"used_{used}")
        unit = HOUSE[field].unit(system)
        text = (
            ""
            if value is None
            else f"{HOUSE[field].show(value, system)} {unit.symbol if unit else ''}"
        )
        return HOUSE[field].label, text and text + assumed(record, field)

    def chosen(field: str, used: str, codes: dict[str, float]) -> tuple[str, str]:
        code = next((c for c, v in codes.items() if round(v, 3) == record.number(used)), None)
        text = HOUSE[field].show(code, system).partition(":")[0]
        return HOUSE[field].label, text and text + assumed(record, field)

    flue = record.number("used_flue_mm") or record.number("used_flue")
    terrain = chosen("terrain", "used_roughness_m", assess.ROUGHNESS_M)
    price = record.number("used_price_per_gj")
    heat = HEAT.shown_in(system)
    per_heat = f"${(price or 0) * heat.in_si:.2f} per {heat.symbol}"
    pairs = [
        ("Climate", record.text("climate")),
        said("highest_ceiling_m", "height_m"),
        terrain,
        chosen("shelter", "used_shelter", assess.SHELTER),
        said("heating_flue_mm", "flue_mm")
        if record.number("used_flue_mm")
        else (
            "Open flue",
            ("Yes" if flue else "No") + assumed(record, "has_flue", "heating_flue_mm"),
        ),
        said("exterior_share_pct", "exterior_pct"),
        (
            "Exponent n",
            f"{record.number('used_n'):.2f}"
            + " (assumed)" * (record.number("used_n") == infiltration.USUAL_EXPONENT),
        ),
        said("heating_efficiency_pct", "efficiency_pct"),
        ("Fuel price", "" if price is None else f"{price_text(record)}\n({per_heat})"),
        said("emission_factor_g_kwh", "emissions_g_kwh"),
    ]
    table = facts("What this rests on", (pair for pair in pairs if pair[1]), narrow=True)
    return table if terrain[1] else replace(table, note=_TABULATED)


def assumed(record: Record, *fields: str) -> str:
    typed = any(field in record.values and field not in record.problems for field in fields)
    return "" if typed else " (assumed)"


# What a house's leakage costs, as blocks.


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
        value, ends = record.number(name), assess.likely_range(record, name)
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
        span((lead * g * end for end in assess.factors(g, low, high)), show)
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
            infiltration.fan_l_s(total, leaks * a / now.ach50, share, balanced=balanced)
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
