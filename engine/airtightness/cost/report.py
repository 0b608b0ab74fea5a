"""The cost of leakage on a page, with all that it rests on."""

import calendar
from collections.abc import Callable
from dataclasses import replace

from engine.airtightness.cost import assess, infiltration
from engine.airtightness.energy.fields import EMISSION_FACTORS
from engine.airtightness.energy.report import heating_fuel
from engine.airtightness.fields import HOUSE
from engine.airtightness.present import PresentFigure, present_figure
from engine.airtightness.retrofit.fields import PACKAGES
from engine.airtightness.wording import HEAT, MASS, ach50_text, flow, rounded_in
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
from engine.results.wording import money, rough_money, roughly, span
from engine.site.prices import typed_price

_TABULATED = (
    "As reported with the tabulated form of AIM-2, which runs higher than the full form. "
    "Recalculate the job to use the full form."
)


def assumptions_table(record: Record, system: UnitSystem) -> Table:
    def said(field: str, used: str, *others: str) -> tuple[str, str]:
        value = record.number(f"used_{used}")
        unit = HOUSE[field].unit(system)
        text = (
            ""
            if value is None
            else f"{HOUSE[field].show(value, system)} {unit.symbol if unit else ''}"
        )
        return HOUSE[field].label, text and text + assumed(record, field, *others)

    def chosen(field: str, used: str, codes: dict[str, float]) -> tuple[str, str]:
        code = next((c for c, v in codes.items() if round(v, 3) == record.number(used)), None)
        text = HOUSE[field].show(code, system).partition(":")[0]
        return HOUSE[field].label, text and text + assumed(record, field)

    flue = record.number("used_flue_mm") or record.number("used_flue")
    terrain = chosen("terrain", "used_roughness_m", assess.ROUGHNESS_M)
    fans = record.number("used_fans_l_s")
    exponent = record.number("used_n")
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
            "Net exhaust by fans",
            ""
            if fans is None
            else f"{flow(fans, system)} {units.FLOW.shown_in(system).symbol}"
            + assumed(record, "fans_mean_exhaust_l_s", "fans_mean_supply_l_s"),
        ),
        (
            "Exponent n",
            f"{exponent:.2f}" + (" (assumed)" if exponent == infiltration.USUAL_EXPONENT else ""),
        ),
        said("heating_efficiency_pct", "efficiency_pct"),
        ("Fuel price", _fuel_price(record, system)),
        said(
            "emission_factor_g_kwh", "emissions_g_kwh", *(f.name for f in EMISSION_FACTORS.values())
        ),
    ]
    table = facts("What this rests on", (pair for pair in pairs if pair[1]), narrow=True)
    return table if terrain[1] else replace(table, note=_TABULATED)


def _fuel_price(record: Record, system: UnitSystem) -> str:
    """As it was typed, and for a unit of heat where that is another unit."""
    if (per_gj := record.number("used_price_per_gj")) is None:
        return ""
    heat, fuel = HEAT.shown_in(system), heating_fuel(record)
    per_heat = f"{money(per_gj * heat.in_si, 2)} per {heat.symbol}"
    typed = typed_price(record.values.get(f"{fuel}_price"), fuel)
    return f"{typed}\n({per_heat})" if typed and typed.unit != heat.symbol else per_heat


def assumed(record: Record, *fields: str) -> str:
    typed = any(field in record.values and field not in record.problems for field in fields)
    return "" if typed else " (assumed)"


def cost_blocks(record: Record, system: UnitSystem) -> list[Block]:
    """What the leaks alone cost. Empty without a price or an entry about the exposure."""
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
    return [
        _headline(record, now, system),
        *notes,
        *charts,
        assumptions_table(record, system),
        *_ventilation(record, now, system),
    ]


def _headline(record: Record, now: PresentFigure, system: UnitSystem) -> Headline:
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
        f"The leaks alone: at the {now.basis} {now.text} ACH50, they change the air about "
        f"{roughly(record.number('natural_ach') or 0)} times an hour.",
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


def _ventilation(record: Record, now: PresentFigure | None, system: UnitSystem) -> list[Block]:
    total, leaks = record.number("ventilation_total_l_s"), record.number("ventilation_leaks_l_s")
    if now is None or leaks is None or total is None:
        return []
    cases = {f"Now, {now.basis}": now.ach50}
    cases |= {"Now, at the tight end of the range": now.low} if now.basis == "estimated" else {}
    later = {
        f"After package {letter}": f"{p}ach50"
        if record.number(f"{p}ach50")
        else f"{p}ach50_estimate"
        for letter, p in PACKAGES.items()
    }
    later["Sealed to the target"] = "target_ach50"
    cases |= {case: ach50 for case, name in later.items() if (ach50 := record.number(name))}
    unit = units.FLOW.shown_in(system).symbol

    def fans(*, balanced: bool) -> list[str]:
        needs = (assess.fan_needed_l_s(record, one, balanced=balanced) for one in cases.values())
        return [flow(need or 0, system) for need in needs]

    origin = (
        "the standard’s for its nearest station"
        if record.number("used_fans_l_s") is not None
        else "derived from the climate"
    )
    origin = origin if assumed(record, "weather_factor") else "as typed"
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
        f"{origin}. For "
        "planning: size fans from a test after the work. A new house's cap on the credit is not "
        "applied.",
    )
    return [table]
