"""A house's planned packages and suggested measures, as the measures that every site has."""

import math

from engine.airtightness.energy import suggestions
from engine.airtightness.energy.balance import PARTS
from engine.airtightness.energy.report import heating_fuel, stored
from engine.airtightness.fields import HOUSE
from engine.airtightness.present import present_figure
from engine.airtightness.retrofit.fields import PACKAGES
from engine.airtightness.wording import (
    HEAT,
    ach50_text,
    change_text,
    insulation_text,
    rounded_in,
    tighter_pct,
)
from engine.inputs.problems import Row, with_cells
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import capitalised, listed
from engine.measures.measure import WHOLE, Loads, Measure, saving_cells
from engine.site.fuels import KWH_PER_GJ
from engine.site.heating_price import HEATING_FUELS

PACKAGED = ("air", "ceiling", "walls", "foundation", "windows_doors", "heating")
SUGGESTED = {
    "air": "Air sealing", "ceiling": "Attic insulation", "foundation": "Foundation insulation",
    "walls": "Wall insulation", "windows_doors": "New windows", "heating": "A condensing burner",
    "heat_pump": "A heat pump",
}  # fmt: skip
_RSI = {"ceiling": "ceiling_rsi", "walls": "wall_rsi", "foundation": "foundation_rsi"}
_LIFE_YEARS = {"air": 20.0, "windows_doors": 25.0, "heating": 20.0, "heat_pump": 15.0}
_INSULATION_LIFE_YEARS = 30.0
"""Like the other lives, a round assumption for the net present value."""
_SOURCE = "A heat balance of this house, fitted to HOT2000's results for real retrofits."


def planned_packages(record: Record) -> dict[str, str]:
    """The prefix of each package that has a result, by its letter."""
    return {
        letter: prefix
        for letter, prefix in PACKAGES.items()
        if record.number(f"{prefix}ach50_estimate") or stored(record, f"{prefix}saving")
    }


def measures(record: Record, system: UnitSystem) -> list[Measure]:
    """Air sealing comes first, since insulation buries the leaks. The plans follow by their
    payback, and then what else suits the house. Only the first package counts in the total, and
    the others come last, as alternatives."""
    packages = planned_packages(record)
    first = next(iter(packages), "")
    covered = _parts(record, packages[first]) if first else []
    by_payback = sorted(
        packages, key=lambda one: record.number(f"{packages[one]}payback_years") or math.inf
    )
    planned = [m for one in by_payback for m in _planned(record, one, system, counts=one == first)]
    # One price for several measures makes them one, whose overlap with others cannot be told.
    counts = not first or (len(covered) < 2 or record.number(f"{packages[first]}cost") is None)
    names = [
        n for n in suggested_names(record) if ("heating" if n == "heat_pump" else n) not in covered
    ]
    suggested = [_suggested(record, name, system, counts=counts) for name in names]
    sealing = int(names[:1] == ["air"])
    ordered = [*suggested[:sealing], *planned, *suggested[sealing:]]
    return sorted(ordered, key=lambda one: not one.in_package) if counts else ordered


def suggested_names(record: Record) -> list[str]:
    """Air sealing, the envelope by its saving, and then the heating, which is sized last."""
    saved = {name: gj for name in SUGGESTED if (gj := record.number(f"suggested_{name}_gj"))}
    return sorted(saved, key=lambda name: (name != "air", name not in PARTS, -saved[name]))


def _parts(record: Record, prefix: str) -> list[str]:
    return [part for part in PACKAGED if record.number(f"{prefix}{part}_gj")]


def _by_fuel(record: Record, gj: float) -> dict[str, float]:
    """Heat that is saved comes off each fuel as the heating uses them."""
    burnt, electric = (record.number(f"heating_{one}_gj") or 0 for one in ("fuel", "electricity"))
    return _fuels(record, gj * burnt / (burnt + electric or 1), gj)


def _fuels(record: Record, fuel_gj: float, total_gj: float) -> dict[str, float]:
    return {heating_fuel(record): fuel_gj, "electricity": total_gj - fuel_gj}


def _switched(record: Record, prefix: str, stem: str) -> dict[str, float]:
    """Of a heating system or a whole package, which may burn another fuel."""
    fuel_gj, electric, new_gj = (
        record.number(f"{prefix}{stem}_{one}_gj") or 0
        for one in ("fuel", "electricity", "new_fuel")
    )
    new_fuel = HEATING_FUELS.get(record.text(f"{prefix}heating_fuel"), "")
    return _fuels(record, fuel_gj, fuel_gj + electric) | ({new_fuel: -new_gj} if new_gj else {})


def _measure(
    record: Record, key: str, stem: str, by_fuel: dict[str, float], cells: Row, system: UnitSystem
) -> Measure:
    """Without the heating fuel, its saving can only be told in words."""
    gj, unit = stored(record, stem), HEAT.shown_in(system)
    if gj and heating_fuel(record):
        kwh = {fuel: one * KWH_PER_GJ for fuel, one in by_fuel.items() if abs(one) > 0.002}
        cells |= saving_cells(kwh, (gj.low * KWH_PER_GJ, gj.high * KWH_PER_GJ)) | {
            "source": _SOURCE
        }
    elif gj:
        saves = f"It saves about {gj.text(rounded_in(unit), f'{unit.symbol} a year')}."
        cells["description"] = f"{cells.get('description') or ''} {saves}".strip()
    return Measure(f"airtightness:{key}", with_cells({}, cells))


def _common(part: str, *, counts: bool) -> Row:
    return {
        "end_use": f"heating.{part}" if part in PARTS else "heating",
        "life_years": _LIFE_YEARS.get(part, _INSULATION_LIFE_YEARS),
        "tier": "low_cost" if part == "air" else "capital",
        "in_package": None if counts else "no",
    }


def _planned(record: Record, letter: str, system: UnitSystem, *, counts: bool) -> list[Measure]:
    """A measure for each part, so that they add up as the heat balance does. A package with one
    price, or one that is an alternative, stays whole."""
    prefix, key = PACKAGES[letter], f"package_{letter}"
    parts, cost = _parts(record, prefix), record.number(f"{prefix}cost")
    if counts and len(parts) > 1 and cost is None:
        return [_planned_part(record, prefix, part, f"{key}_{part}", system) for part in parts]
    cells: Row = _common(parts[0], counts=counts) if len(parts) == 1 else {"end_use": "heating"}
    if parts:
        cells["life_years"] = min(_LIFE_YEARS.get(p, _INSULATION_LIFE_YEARS) for p in parts)
    work = work_text(record, prefix, system)
    cells |= {
        "name": f"Package {letter}: {work}",
        "description": _airtightness_after(record, prefix),
        "cost": cost,
        "in_package": None if counts else "no",
    }
    if stored(record, f"{prefix}saving") is None:  # only the leakage was priced
        leaks, other = (record.number(prefix + name) for name in ("saving", "other_saving"))
        cells["other_saving"] = None if other is None or leaks is None else leaks + other
    by_fuel = _switched(record, prefix, "saving")
    return [_measure(record, key, f"{prefix}saving", by_fuel, cells, system)]


def _planned_part(record: Record, prefix: str, part: str, key: str, system: UnitSystem) -> Measure:
    words = work_texts(record, prefix, system).get(part, SUGGESTED[part])
    cells = _common(part, counts=True) | {"name": capitalised(words)}
    by_fuel = (
        _by_fuel(record, record.number(f"{prefix}{part}_gj") or 0)
        if part in PARTS
        else _switched(record, prefix, "heating")
    )
    return _measure(record, key, prefix + part, by_fuel, cells, system)


def _airtightness_after(record: Record, prefix: str) -> str | None:
    after = record.number(f"{prefix}ach50_estimate")
    if after is None or record.number(f"{prefix}ach50"):
        return None
    now = present_figure(record)
    if now is None or tighter_pct(now.ach50, after) <= 0:
        return None
    gain = change_text(now.ach50, after)
    return f"With the sealing that owners usually add, such work leaves a house about {gain}."


def work_texts(record: Record, prefix: str, system: UnitSystem) -> dict[str, str]:
    """What a package does, for each of its parts."""

    def said(name: str) -> str:
        return HOUSE[prefix + name].show(record.text(prefix + name), system).lower()

    def is_taken(part: str, flag: str) -> bool:
        if stored(record, f"{prefix}saving"):
            return bool(record.number(f"{prefix}{part}_gj"))
        return record.text(prefix + flag) == "yes"

    texts = {}
    if ach50 := record.number(f"{prefix}ach50"):
        texts["air"] = f"air sealing to {ach50_text(ach50)} ACH50"
    for part, name in _RSI.items():
        after, before = record.number(prefix + name), record.number(name)
        if after is not None and (before is None or after > before):
            texts[part] = (
                f"{name.removesuffix('_rsi')} insulation to {insulation_text(after, system)}"
            )
    if record.text(f"{prefix}floor_insulated") == "yes":
        texts["floor"] = "floor insulation"
    if is_taken("windows_doors", "windows_changed"):
        glazing = said("window_glazing")
        texts["windows_doors"] = f"new {glazing}-glazed windows" if glazing else "new windows"
    if is_taken("heating", "heating_changed"):
        pump = record.text(f"{prefix}has_heat_pump") == "yes" or said("heat_pump_source")
        pump = pump and (record.text("has_heat_pump") != "yes" or said("heat_pump_source"))
        burner = " ".join(filter(None, ("new", said("heating_fuel"), "heating")))
        changed = not pump or record.text(f"{prefix}heating_changed") == "yes"
        texts["heating"] = listed(
            [one for one, has in ((burner, changed), ("a heat pump", pump)) if has]
        )
    return texts


def work_text(record: Record, prefix: str, system: UnitSystem) -> str:
    return listed(list(work_texts(record, prefix, system).values()) or ["no measures"])


def _suggested(record: Record, name: str, system: UnitSystem, *, counts: bool) -> Measure:
    stem = f"suggested_{name}"
    gj, (title, description) = record.number(f"{stem}_gj") or 0, _advice(record, name, system)
    by_fuel = (
        _by_fuel(record, gj)
        if name in PARTS
        else _fuels(record, record.number(f"{stem}_fuel_gj") or 0, gj)
    )
    cells = _common(name, counts=counts) | {"name": title, "description": description}
    return _measure(record, name, stem, by_fuel, cells, system)


def _advice(record: Record, name: str, system: UnitSystem) -> tuple[str, str]:
    """A suggestion's name, and what it involves."""

    def level(rsi: float) -> str:
        return insulation_text(rsi, system)

    if name == "air":
        now = present_figure(record)
        start = f"From {'' if record.number('ach50') else 'an estimated '}{now.text if now else ''}"
        return (
            f"Seal the air leaks, to {ach50_text(record.number('suggested_ach50'))} ACH50",
            f"{start} ACH50. Seal the attic floor, the top of the foundation and around pipes and "
            "frames before any insulation covers them.",
        )
    if name == "ceiling":
        return (
            f"Insulate the attic to {level(suggestions.ATTIC_RSI)}",
            f"It has about {level(record.number('ceiling_rsi') or 0)}. Keep the roof vents clear. "
            "A flat or sloped ceiling may not have the room.",
        )
    if name == "foundation":
        below = "crawlspace" if record.text("foundation_type") == "crawlspace" else "basement"
        return (
            f"Insulate the {below} walls to {level(suggestions.FOUNDATION_RSI)}",
            "They have little or no insulation. Cure any dampness first.",
        )
    if name == "walls":
        rsi = record.number("wall_rsi") or 0
        after = level(float(suggestions.wall_rsi_after(rsi)))
        if rsi < suggestions.EMPTY_WALL_RSI:
            return f"Fill the walls, to {after}", "Blow insulation in, once the wiring is checked."
        return f"Insulate the walls to {after}", "Add rigid insulation when the siding is replaced."
    if name == "windows_doors":
        return (
            "Replace the single-glazed windows",
            "Choose low-e double or triple glazing, or add storm windows for less.",
        )
    if name == "heating":
        appliance = "boiler" if record.text("heating_system") == "boiler" else "furnace"
        return (
            f"Fit a condensing {appliance}",
            "When the present one wears out. Have it sized for the house after the other work.",
        )
    return (
        "Add a cold-climate heat pump",
        "The present heating stays as its back-up. Have it sized after the other work.",
    )


def loads(record: Record) -> Loads:
    """A part's load is the fuel that its loss takes, and never less than a measure on it saves."""
    demand, total = record.number("heat_demand_gj"), record.number("energy_gj")
    if not demand or not total or not heating_fuel(record):
        return {}
    heating = sum(record.number(f"heating_{one}_gj") or 0 for one in ("fuel", "electricity"))
    uses = {
        WHOLE: _fuels(record, record.number("fuel_gj") or 0, total),
        "heating": _by_fuel(record, heating),
    }
    for part in PARTS:
        saved = (record.number(f"{p}{part}_gj") or 0 for p in ("suggested_", *PACKAGES.values()))
        lost = (record.number(f"loss_{part}_gj") or 0) * heating / demand
        uses[f"heating.{part}"] = _by_fuel(record, min(max(lost, *saved), heating))
    return {
        (fuel, use): gj * KWH_PER_GJ
        for use, by_fuel in uses.items()
        for fuel, gj in by_fuel.items()
        if gj > 0.002
    }
