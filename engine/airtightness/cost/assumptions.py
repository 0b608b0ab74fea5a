"""What a house's cost rests on, with all that was assumed marked as such."""

from dataclasses import replace

from engine.airtightness.cost import aim2, exposure, fuels
from engine.airtightness.cost.wording import HEAT
from engine.airtightness.fields import HOUSE
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.results.blocks import Table, facts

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
    terrain = chosen("terrain", "used_roughness_m", exposure.ROUGHNESS_M)
    price = record.number("used_price_per_gj")
    heat = HEAT.shown_in(system)
    per_heat = f"${(price or 0) * heat.in_si:.2f} per {heat.symbol}"
    pairs = [
        ("Climate", record.text("climate")),
        said("highest_ceiling_m", "height_m"),
        terrain,
        chosen("shelter", "used_shelter", exposure.SHELTER),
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
            + " (assumed)" * (record.number("used_n") == aim2.USUAL_EXPONENT),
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
